"""Input past a limit, too large for the memory, or at the edge of what makes sense."""
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import (SANITIZED, SMALL, assert_same_tables, call, changed, csv, mpirun, run, table,
                     write)

OLS = changed(SMALL, {"vary": None, "methods": {"ols": {"kind": "ols"}}})
EVERY_KIND = {
    "ols": {"kind": "ols"}, "kernel": {"kind": "kernel"}, "splines": {"kind": "splines"},
    "network": {"kind": "network", "architecture": [6], "ensemble": 2},
    "sparse": {"kind": "sparse", "active": 20}, "auto": {"kind": "auto", "size": 30},
    "tenas": {"kind": "network", "architecture": "random", "size": 60, "depth": 2,
              "candidates": 2, "select": "tenas"}}


def capped(gigabytes=1):
    """A cap on memory and processor time. Sanitizers reserve terabytes, so they get only one."""
    def cap():
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (int(gigabytes * 1e9),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60 if SANITIZED else 10,) * 2)
    return {"preexec_fn": cap}


def alias_bomb():
    return "a0: &a0 [x, x]\n" + "".join(
        f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 25))


def network(**settings):
    return {"methods.ols": {"kind": "network", "size": 9, **settings}}


MANY = list(range(1, 401))
PAST_A_LIMIT = {
    "4 MiB": "#" * 5_000_000,
    "nested more than 32 deep": "a: " + "[" * 100_000,
    "counting what aliases repeat": alias_bomb(),
    "at most 4000 characters": {"data.bent.mean": "x1" + " + 1" * 100_000},
    "train must be a whole number from 2 to 10000000": {"data.bent.train": 10**12},
    "at most 5000 names": {"data.bent.inputs": {"x1..x2000000000": "1"}},
    "rows times columns": {"data.bent.train": 10**7, "data.bent.inputs": {"x1..x5000": "1"}},
    "a lag runs from 1 to 100000": {"data.bent.mean": "y_lag99999999999999999999"},
    "size must be a whole number from 1 to 20000": network(size=10**9),
    "add up to at most 20000": network(architecture=[20000, 20000]),
    "ensemble must be a whole number from 1 to 1000": network(ensemble=10**6),
    "more than 10000 scenarios": {"vary": {name: MANY[:] for name in "abcdefghij"}},
    "candidates must be a whole number": network(architecture="random", candidates=10**9),
    "more than 100000 combinations": network(
        tune={key: MANY[:] for key in ("epochs", "batch", "size", "depth")}),
    "is more than the limit of 100000000": {"vary": {"a": MANY}, "replications": 10**7},
    "`search` has more than": {"search": {key: MANY[:] for key in ("inputs", "size", "depth")}},
    "variables, tuned settings and comparisons": {
        "vary": {"a": MANY, "b": MANY[:25]}, "data.bent.inputs": {"x1..x5000": "1"}},
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_past_a_limit(message):
    study = PAST_A_LIMIT[message]
    path = write(study if isinstance(study, str) else changed(OLS, study))
    assert message in call("run", path, "-o", "out.h5", status=2, **capped()).stderr
    assert not Path("out.h5").exists()


def test_a_huge_data_file_is_refused_unread():
    with open("data.csv", "wb") as file:
        file.truncate(2**31)
    done = call("fit", "data.csv", "--target", "y", status=2, **capped())
    assert "larger than the limit of 1024 MiB" in done.stderr


WIDE = {"data.bent.inputs": {"x1..x50": "1"}}


@pytest.mark.skipif(SANITIZED, reason="a sanitizer cannot run under a cap on memory")
@pytest.mark.parametrize("changes, options, message", [
    ({**WIDE, "data.bent.train": 9 * 10**6}, [], "study.yaml:6:5: one replication would take"),
    (network(architecture=[10000, 10000]), [], "one replication would take about 1.6 GB"),
    ({"replications": 10**7, "methods": {name: {"kind": "ols"} for name in "abcd"}}, [],
     "the results would take"),
    ({**WIDE, "data.bent.train": 250_000}, ["--threads", 4], "4 threads on"),
    ({**WIDE, "methods.ols": {"kind": "splines", "knots": 75}, "replications": 9},
     ["--threads", 9], "9 threads on"),
    ({**WIDE, "methods.ols": {"kind": "auto"}, "data.bent.train": 700_000}, [], "one replication"),
    ({"methods.ols": {"kind": "sparse", "depth": 2, "width": 7000, "active": 99}}, [],
     "one replication would take about 1.4 GB"),
])
def test_what_cannot_fit_in_memory_never_starts(changes, options, message):
    done = call("run", write(changed(OLS, changes)), "-o", "out.h5", *options, status=2, **capped())
    assert message in done.stderr and "there is 1.0 GB" in done.stderr
    assert not Path("out.h5").exists()


def test_ranks_on_one_host_share_its_memory():
    study = changed(OLS, {**network(architecture=[5000, 5000], ensemble=10), "replications": 10**4})
    done = call("run", write(study), "--threads", 1000, launcher=mpirun(2), status=2)
    assert "2000 threads on" in done.stderr and "use fewer --threads" in done.stderr


def every_kind(**changes):
    return changed(SMALL, {"vary": None, "replications": 1, "methods": EVERY_KIND,
                           "data.bent.train": 24, **changes})


def test_a_constant_target_is_predicted_exactly():
    fits = table(run(every_kind(**{"data.bent.mean": 0.1, "data.bent.noise": 0})), "fits")
    assert set(fits.status) == {"ok"} and fits.mse.max() < 1e-30
    assert "undecided" in call("summary", "out.h5").stdout
    call("report", "out.h5")


def test_constant_inputs_give_the_mean():
    run(every_kind(**{"data.bent.inputs": {"x1..x2": "3"}}))
    fits, rows = table("out.h5", "fits"), csv("sample", "study.yaml")
    assert set(fits.status) == {"collapsed"}
    predicted = table("out.h5", "predictions").groupby("method").predicted.first()
    np.testing.assert_allclose(predicted[["ols", "kernel", "splines"]], rows.y[:24].mean(), 1e-6)


@pytest.mark.parametrize("train", [3, 12])
def test_more_inputs_than_rows(train):
    study = every_kind(**{"data.bent.train": train, "data.bent.inputs": {"x1..x25": "normal(0,1)"}})
    fits = table(run(study), "fits")
    assert np.isfinite(fits.mse).all() and fits.set_index("method").train_mse["ols"] < 1e-20


def test_huge_and_tiny_scales_change_only_the_units():
    study = every_kind(**{
        "vary": {"unit": [1, 2.0**-300, 2.0**300]}, "data.bent.let": {"a": "normal(0, 1)"},
        "data.bent.inputs": {"x1": "a * unit", "x2": "uniform(-1, 1) / unit"},
        "data.bent.mean": "unit * abs(a)", "data.bent.noise": "unit * normal(0, 0.3)"})
    fits = table(run(study), "fits")
    assert set((fits.mse / fits.unit**2).groupby(fits.method).nunique()) == {1}
    call("report", "out.h5")


def test_a_comma_decimal_locale_changes_nothing():
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"], check=True)
    german = {"LOCPATH": str(Path.cwd()), "LC_ALL": "de_DE.UTF-8",
              "ASAN_OPTIONS": "detect_leaks=0"}  # glibc leaks its copy of LOCPATH
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=german) == b"1,0"
    assert_same_tables(run(SMALL), run(SMALL, "german.h5", env=german))
    for command in (["summary", "out.h5"], ["summary", "out.h5", "--format", "csv"],
                    ["sample", "study.yaml"]):
        assert call(*command, env=german).stdout == call(*command).stdout
    call("report", "out.h5", "-o", "german.html", env=german)
    call("report", "out.h5")
    assert Path("german.html").read_text() == Path("out.html").read_text()
