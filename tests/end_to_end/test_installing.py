"""The installed product, away from the checkout."""
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from harness import NETCARLO, ROOT, SANITIZED, attribute, call, mpirun, output_of

pytestmark = pytest.mark.skipif(SANITIZED, reason="these are about the build that users get")
BUILD = Path(NETCARLO).parent


def check_installation(prefix):
    program, shared = prefix / "bin" / "netcarlo", prefix / "share" / "netcarlo"
    assert str(BUILD) not in output_of("readelf", "--dynamic", program)
    output_of(*mpirun(2), program, "run", shared / "configs" / "boston.yaml", "--replications", "1")
    assert attribute("boston.h5", "complete") == 1
    assert yaml.safe_load(attribute("boston.h5", "study"))["folder"] == str(shared / "configs")
    assert "EXIT STATUS" in output_of("man", "-M", prefix / "share" / "man", "netcarlo")
    assert (prefix / "share" / "bash-completion" / "completions" / "netcarlo").exists()
    assert os.access(shared / "slurm" / "submit-array", os.X_OK)
    settings = {"PKG_CONFIG_PATH": ":".join(map(str, prefix.glob("**/pkgconfig"))),
                "LD_LIBRARY_PATH": str(next(prefix.glob("**/libnetcarlo.so")).parent)}
    options = {"env": {**os.environ, **settings}}
    flags = shlex.split(output_of("pkg-config", "--cflags", "--libs", "netcarlo", **options))
    output_of("cc", shared / "docs" / "examples" / "fit.c", *flags, "-lm", "-o", "fit")
    predicted = output_of("./fit", **options)
    assert float(predicted) == pytest.approx(0.75, abs=0.05)  # |-0.5| + 0.25
    for page in [shared / "README.md", *shared.glob("docs/*.md")]:
        for link in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), (page, link)


def test_any_prefix():
    output_of("cmake", "--install", BUILD, "--prefix", Path.cwd() / "first")
    check_installation(Path("first").rename("moved there").resolve())


def test_the_debian_package():
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake")
    package, = Path().glob("netcarlo_*.deb")
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    for needed in ("openmpi-bin", "gnuplot-nox", "libhdf5", "libzmq", "libcsv", "libgsl",
                   "libjansson", "libreadstat"):
        assert needed in depends
    output_of("dpkg-deb", "--extract", package, "root")
    check_installation(Path("root/usr").resolve())


def test_a_sites_blas_is_never_called():
    routines = ("daxpy", "ddot", "dgemv", "dnrm2", "dscal", "dtrsv")
    Path("blas.c").write_text("".join(f"void cblas_{name}(void) {{ __builtin_trap(); }}\n"
                                      for name in routines))
    output_of("cc", "-shared", "-fPIC", "blas.c", "-o", "blas.so")
    call("run", ROOT / "configs" / "demo.yaml", "--replications", 1, "-o", "out.h5",
         env={"LD_PRELOAD": str(Path("blas.so").resolve())})
    assert attribute("out.h5", "complete") == 1


def symbols(which):
    lines = output_of("nm", "--dynamic", which, BUILD / "libnetcarlo.so").splitlines()
    return {line.split()[-1].split("@")[0] for line in lines}


def test_the_library_exports_its_header_and_imports_nothing_that_disturbs_its_host():
    header = (ROOT / "bindings" / "c" / "netcarlo.h").read_text()
    declared = set(re.findall(r"^(?!typedef)\w[^(\n]*\b(netcarlo_\w+)\(", header, re.M))
    assert symbols("--defined-only") == declared
    forbidden = (r"std(out|err)|f?printf|puts|_?exit|abort|signal|sigaction|set(locale|rlimit|env)"
                 r"|chdir|fork|H5dont_atexit|gsl_set_error.*|(cblas|gsl_(blas|linalg|eigen))_.*"
                 r"|g_(print|spawn|thread_new).*|MPI_.*|zmq_.*")
    imported = symbols("--undefined-only")
    assert "pthread_create" in imported
    assert [name for name in imported if re.fullmatch(forbidden, name)] == []


def test_cmake_names_all_that_is_missing():
    done = subprocess.run(["cmake", "-S", ROOT, "-B", "build"], capture_output=True, text=True,
                          env={**os.environ, "PKG_CONFIG_LIBDIR": "/no"})
    assert done.returncode != 0
    for name in ("libgsl-dev", "libyaml-dev"):
        assert name in done.stderr


def fetch(source, sha256):
    """Returns what CMake says of a library `tiny`, whose release is on this disk."""
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(user NONE)
        include("{ROOT}/cmake/fetch.cmake")
        fetch_source(TINY tiny.c "file://{Path.cwd()}/tiny.tar.gz" {sha256})
        file(READ "${{TINY_FOLDER}}/tiny.c" text)
        message("${{text}}")""")
    done = subprocess.run(["cmake", "-B", "build", f"-DNETCARLO_TINY_SOURCE={source}"],
                          capture_output=True, text=True)
    return " ".join(done.stderr.split())


@pytest.mark.parametrize("source, is_intact, said", [
    ("", True, "int tiny;"), ("tiny.tar.gz", True, "int tiny;"), ("tiny 1", False, "int tiny;"),
    ("", False, "has the SHA-256"), ("tiny.tar.gz", False, "has the SHA-256"),
    ("file:///no/such.tar.gz", True, "give CMake -DNETCARLO_TINY_SOURCE=FILE"),
    (".", True, "has no tiny.c")])
def test_cmake_fetches_only_the_pinned_release(source, is_intact, said):
    Path("tiny 1").mkdir()
    Path("tiny 1/tiny.c").write_text("int tiny;")
    output_of("tar", "czf", "tiny.tar.gz", "tiny 1")
    assert said in fetch(source, output_of("sha256sum", "tiny.tar.gz")[:64] if is_intact else "0a")


def test_the_install_without_root_leaves_another_folder_alone():
    Path("mine").mkdir()
    done = subprocess.run([ROOT / "scripts" / "install-without-root", "mine"], text=True,
                          capture_output=True, env={**os.environ, "MAMBA_EXE": "false"})
    assert done.returncode == 1 and "mine exists, and is no environment" in done.stderr


def complete(*words):
    script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_netcarlo "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
    return output_of("bash", "-c", script, ROOT / "scripts" / "completion.bash", NETCARLO,
                     *words).split()


def test_completion_and_the_manual_know_every_option():
    assert sorted(complete("s")) == ["sample", "status", "steps", "summary"]
    assert complete("run", "--o") == ["--output", "--overwrite"]
    assert complete("summary", "--format", "m") == ["markdown"] and complete("run", "") == []
    page = (ROOT / "docs" / "netcarlo.1").read_text().replace("\\-", "-")
    manual = (ROOT / "docs" / "commands.md").read_text()
    for command in complete("")[2:]:
        assert f"## {command}" in manual
        own = call(command, "--help").stdout.split("--omit")[0]  # then come a method's keys
        for option in re.findall(r" (--[a-z-]+)[= ]", own):
            assert option in page and (option in manual or option == "--output"), option


@pytest.mark.parametrize("option", ["--table", "--format", "--errors"])
def test_completion_offers_the_choices_that_the_program_takes(option):
    results = ROOT / "tests" / "formats" / "results-3" / "finished.h5"
    advice = call("summary", results, option, "?", status=2).stderr.split("choose ")[1]
    assert complete("summary", option, "") == re.split(", | or ", advice.strip())


def test_init_writes_a_study_once():
    call("init")
    assert Path("study.yaml").read_text() == (ROOT / "configs" / "starter.yaml").read_text()
    Path("study.yaml").write_text("mine")
    assert "left as it is" in call("init", status=2).stderr
    assert Path("study.yaml").read_text() == "mine"
