"""The same numbers, however a study is launched."""
import os
import pty
import re
import subprocess
from pathlib import Path

import h5py
import pandas as pd
import pytest

from harness import (NETCARLO, SANITIZED, SMALL, assert_same_tables, attribute, call, changed,
                     kill_midway, mpirun, run, slow, table, write)


def assert_h5diff_is_silent(first, second):
    done = subprocess.run(["h5diff", "--exclude-path", "/provenance", first, second],
                          capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("ranks", [1, 2, 5])
def test_ranks(ranks):
    run(SMALL, "plain.h5")
    run(SMALL, "mpi.h5", launcher=mpirun(ranks))
    assert_same_tables("plain.h5", "mpi.h5")
    assert_h5diff_is_silent("plain.h5", "mpi.h5")
    launch = table("mpi.h5", "provenance/runs").iloc[0]
    assert (launch.ranks, launch.threads) == (ranks, ranks)
    assert sorted(path.name for path in Path().iterdir()) == ["mpi.h5", "plain.h5", "study.yaml"]


@pytest.mark.skipif(SANITIZED, reason="64 sanitized ranks need too much memory")
def test_64_ranks_of_which_the_first_only_coordinates():
    study = changed(SMALL, {"replications": 100})
    assert_same_tables(run(study, "mpi.h5", launcher=mpirun(64)), run(study, "plain.h5"))
    assert table("mpi.h5", "provenance/runs").threads[0] == 63


def test_threads():
    run(SMALL, "one.h5", "--threads", 1)
    assert_same_tables("one.h5", run(SMALL, "seven.h5", "--threads", 7))
    assert_same_tables("one.h5", run(SMALL, "both.h5", "--threads", 3, launcher=mpirun(2)))


@pytest.mark.parametrize("kernel, flag", [("avx512", "avx512f"), ("avx2", "avx2"),
                                          ("portable", "")])
def test_kernels(kernel, flag):
    if flag not in Path("/proc/cpuinfo").read_text():
        pytest.skip(f"this processor has no {flag}")
    run(SMALL, "forced.h5", env={"NETCARLO_KERNEL": kernel})
    assert table("forced.h5", "provenance/runs").kernels[0] == kernel
    assert_same_tables("forced.h5", run(SMALL, "default.h5"))


def test_kill_and_resume():
    study = slow(100)
    kill_midway(study, "killed.h5")
    assert attribute("killed.h5", "complete") == 0
    resumed = call("run", "study.yaml", "-o", "killed.h5", launcher=mpirun(2))
    assert re.search(r"has [1-9]\d* of 200 replications already", resumed.stderr)
    assert_same_tables("killed.h5", run(study, "whole.h5"))
    assert_h5diff_is_silent("killed.h5", "whole.h5")


def test_one_replication_spreads_its_trials():
    study = changed(SMALL, {"replications": 1, "vary.z": [30], "methods.cv.candidates": 20})
    run(study, "out.h5", launcher=mpirun(3))
    assert table("out.h5", "provenance/runs").tasks[0] == 21


def test_place_in_the_study_changes_no_number():
    run(SMALL, "all.h5")
    alone = changed(SMALL, {"vary.z": [12], "methods": {"cv": SMALL["methods"]["cv"]},
                            "data": {"first": SMALL["data"]["bent"], **SMALL["data"]}})
    fits = [table(path, "fits").query("data == 'bent' and z == 12 and method == 'cv'")
            for path in ("all.h5", run(alone, "alone.h5"))]
    assert len(fits[0]) == 4
    pd.testing.assert_frame_equal(*(frame.reset_index(drop=True) for frame in fits),
                                  check_exact=True)


def test_the_stored_study_runs_and_has_its_defaults():
    stored = attribute(run(SMALL, "first.h5"), "study")
    for default in ["learning_rate: 0.01", "folds: 3", "max_depth: 10", "small_sample: false"]:
        assert default in stored
    assert_same_tables("first.h5", run(stored, "second.h5"))
    assert attribute("second.h5", "study") == stored


def test_pandas_reads_a_table_in_one_line():
    fits = pd.DataFrame(h5py.File(run(SMALL))["fits"][:])
    assert list(fits.columns) == (
        "data z replication method status message widths settings mse mae risk train_mse cv_mse "
        "cv_mae parameters dead_units flops cv_loss").split()
    assert (fits.z.dtype, fits.replication.dtype) == ("float64", "int32")
    assert list(zip(fits.z, fits.replication, fits.method)) == [
        (z, r, m) for z in (8, 12) for r in (1, 2, 3, 4) for m in (b"optimal", b"cv", b"ols")]


def test_a_mistake_under_mpirun_is_told_once():
    done = call("run", write(changed(SMALL, {"seeds": 1})), status=2, launcher=mpirun(3))
    assert done.stderr.count('unknown key "seeds"') == 1


def test_a_terminal_gets_a_bar_and_a_log_gets_lines():
    ours, theirs = pty.openpty()
    process = subprocess.Popen([NETCARLO, "run", write(slow(10**5)), "--time-limit", "60s"],
                               stderr=theirs, env={**os.environ, "TERM": "xterm"})
    shown = b""
    while b" left" not in shown:
        shown += os.read(ours, 4096)
    process.terminate()
    assert process.wait() == 75
    assert re.search(rb"\r\[[#.]+\] \d+%, \d+ of 200000 replications, about .* left", shown)
    log = call("run", "study.yaml", "--time-limit", "6.5s", status=75).stderr
    assert re.search(r"\d+%, \d+ of 200000 replications, about .* left\n", log)
    assert "\033" not in log
