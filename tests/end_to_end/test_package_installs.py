"""The packages, installed as users install them.

They take the finished build, through NETCARLO_BUILD, as each compilation takes a minute.
With NETCARLO_ALL_BUILDS set, every route compiles, and to save time optimises only the kernels.
"""
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from harness import NETCARLO, ROOT, SANITIZED, SMALL, assert_same_tables, csv, output_of, run

pytestmark = pytest.mark.skipif(SANITIZED, reason="these are about the build that users get")
BOSTON = ROOT / "configs" / "data" / "boston.csv"
COMPILING = {"CMAKE_ARGS": "-DCMAKE_BUILD_TYPE=None", "CMAKE_BUILD_PARALLEL_LEVEL": "2"}
REUSING = {"NETCARLO_BUILD": str(Path(NETCARLO).parent)}
BUILDING = COMPILING if "NETCARLO_ALL_BUILDS" in os.environ else REUSING

# Each host has a tuned BLAS that every library can see, and has HDF5 in use.
IN_PYTHON = f"""
import ctypes
ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
import h5py, netcarlo, pandas as pd, sys
assert netcarlo.__file__.startswith(sys.prefix)
with h5py.File("out.h5") as file:
    netcarlo.run("study.yaml", "package.h5")
    rows = pd.read_csv("{BOSTON}", float_precision="round_trip")
    netcarlo.Regressor().fit(rows.drop(columns="medv"), rows.medv).save("package-model.h5")
    assert len(file["fits"][:]) == 24
"""
IN_R = f"""
dyn.load(Sys.glob("/usr/lib/*/libopenblas.so.0"), local = FALSE)
file <- hdf5r::H5File$new("out.h5", "r")
library(netcarlo, lib.loc = commandArgs(TRUE))
run_study("study.yaml", "package.h5")
save_model(fit_network(medv ~ ., read.csv("{BOSTON}"), folds = 0), "package-model.h5")
stopifnot(nrow(file[["fits"]][]) == 24)
"""


@pytest.fixture
def clone(monkeypatch):
    """A repository with the working tree's files. The test's own packages are out of sight."""
    for name, value in BUILDING.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.delenv("R_LIBS")
    names = output_of("git", "-C", ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0")
    for name in names:
        if name and os.path.lexists(ROOT / name):
            Path("clone", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path("clone", name), follow_symlinks=False)
    output_of("sh", "-c", "git init -q && git add . && "
              "git -c user.name=test -c user.email=test commit -qm test", cwd="clone")
    return Path("clone").resolve()


def sources_of(project):
    shutil.rmtree("configured", ignore_errors=True)
    output_of("cmake", "-S", project, "-B", "configured")
    commands = json.loads(Path("configured", "compile_commands.json").read_text())
    return {os.path.relpath(command["file"], project) for command in commands}


def check_without_the_clone(*command):
    shutil.rmtree("clone")
    run(SMALL)
    output_of(*command)
    assert_same_tables("out.h5", "package.h5")
    output_of(NETCARLO, "fit", BOSTON, "--target", "medv", "--folds", "0")
    assert csv("predict", "model.h5", BOSTON).equals(csv("predict", "package-model.h5", BOSTON))


@pytest.mark.parametrize("route", ["git", "wheel"])
def test_pip(clone, route):
    output_of(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    pip, offline = ["venv/bin/python", "-m", "pip"], ["--no-index", "--no-deps"]
    if route == "git":
        output_of(*pip, "install", "--no-build-isolation", *offline, f"git+file://{clone}")
    else:
        output_of(*pip, "wheel", "--no-build-isolation", *offline, clone)
        assert output_of("git", "-C", clone, "status", "--short") == ""
        output_of(*pip, "install", *offline, *Path().glob("netcarlo-*-py3-none-linux_*.whl"))
    check_without_the_clone("venv/bin/python", "-c", IN_PYTHON)
    assert output_of("venv/bin/netcarlo", "--version") == output_of(NETCARLO, "--version")
    assert list(Path("venv").glob("**/netcarlo/py.typed"))
    metadata, = Path("venv").glob("lib/**/netcarlo-*.dist-info/METADATA")
    assert re.search(r"Requires-Dist: h5py[ >]", metadata.read_text())


@pytest.mark.parametrize("route", ["check", "git"])
def test_r(clone, monkeypatch, route):
    if route == "check":  # It installs the built package, and runs its examples and its tests.
        output_of("R", "CMD", "build", clone / "bindings" / "r")
        # Without a repository of its own, it would ask CRAN about cycles.
        Path("empty/src/contrib").mkdir(parents=True)
        Path("empty/src/contrib/PACKAGES").touch()
        repository = Path("empty").resolve().as_uri()
        Path("profile.R").write_text(f"options(repos = c(CRAN = '{repository}'))")
        monkeypatch.setenv("R_PROFILE_USER", str(Path("profile.R").resolve()))
        log = output_of("R", "CMD", "check", "--no-manual", *Path().glob("netcarlo_*.tar.gz"))
        assert "Status: OK" in log, log
        # The built package must carry every source that the checkout compiles.
        assert sources_of("netcarlo.Rcheck/00_pkg_src/netcarlo/tools/netcarlo") == sources_of(clone)
    else:
        Path("netcarlo.Rcheck").mkdir()
        output_of("Rscript", "-e", f'remotes::install_git("file://{clone}", subdir = "bindings/r", '
                  'lib = "netcarlo.Rcheck", dependencies = FALSE, git = "external")')
    Path("use.R").write_text(IN_R)
    check_without_the_clone("Rscript", "use.R", "netcarlo.Rcheck")
