"""Puts the executable and libnetcarlo into the Python package. pyproject.toml has the rest."""
import subprocess
import sysconfig

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithCMake(build_py):
    def run(self) -> None:
        super().run()
        package = "bindings/python" if self.editable_mode else self.build_lib
        subprocess.run(["sh", "cmake/build-for-package", "build-python/cmake",
                        f"{package}/netcarlo"], check=True)


# The library is loaded with ctypes, so the wheel depends on the platform and not on the Python.
setup(cmdclass={"build_py": BuildWithCMake},
      options={"build": {"build_base": "build-python"},
               "bdist_wheel": {"plat_name": sysconfig.get_platform()}})
