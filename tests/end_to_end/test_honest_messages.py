"""Verdicts, warnings and errors say what is so, and advise only what can be done."""
import os
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from harness import (NETCARLO, ROOT, SANITIZED, SMALL, assert_same_tables, call, changed, mpirun,
                     run, table, write)

IGNORE_LEAKS = {"ASAN_OPTIONS": "detect_leaks=0"}  # Open MPI does not free all that it takes.
LINEAR = {"replications": 8, "methods": {"ols": {"kind": "ols"}}, "data": {"d": {
    "train": 100, "test": 50, "inputs": {"x": "normal(0, 1)", "z": "normal(0, 1)", "w": "x + z"},
    "mean": "x + 2*z + 5", "noise": "normal(0, 1)"}}}


def on_boston(split, replications, **rival):
    return {"replications": replications, "data": {"d": {
        "file": str(ROOT / "configs" / "data" / "boston.csv"), "target": "medv", "split": split}},
        "methods": {"all": {"kind": "ols"}, "few": {"kind": "ols", **rival}}}


def verdict_line():
    (line,) = re.findall(r".*all vs few.*", call("summary", "out.h5").stdout)
    return line


def test_no_test_on_rounding_noise():
    run(changed(LINEAR, {"replications": 100, "methods": {
        "a": {"kind": "ols", "inputs": ["x", "z"]}, "b": {"kind": "ols", "inputs": ["x", "w"]}}}))
    assert table("out.h5", "tests").p_value.isna().all()
    assert table("out.h5", "comparisons").verdict[0] == "undecided"


def test_a_rival_that_never_ran_is_not_beaten():
    run(changed(LINEAR, {"methods.rival": {"kind": "external", "command": ["false"]}}), status=1)
    row = table("out.h5", "comparisons").iloc[0]
    assert (row.pairs, row.failed_pairs) == (0, 8) and row.verdict not in ("better", "worse")
    assert np.isnan([row.ratio_median, row.win_rate]).all()
    call("report", "out.h5")
    for text in (call("summary", "out.h5").stdout, Path("out.html").read_text()):
        assert "failed in every pair" in text and "is more accurate" not in text


def test_an_unused_vary_name_brings_a_warning():
    study = changed(LINEAR, {"vary": {"rho": [0.1, 0.9]}})
    assert "nothing uses the vary name rho" in call("run", write(study)).stderr
    used = changed(study, {"data.d.mean": "rho * x"})
    assert "warning" not in call("run", write(used), "--overwrite").stderr


def test_a_fixed_split_shows_its_test():
    run(on_boston({"last": 100}, 1, inputs=["chas"]))
    assert table("out.h5", "tests").p_value[0] < 0.05
    assert "test rejects, p" in verdict_line()


def test_listed_splits_are_not_asked_for_more_than_the_list_has():
    rng = np.random.default_rng(1)
    np.savetxt("rows.txt", [rng.permutation(506)[:50] + 1 for _ in range(10)], "%d")
    run(on_boston({"rows": "rows.txt"}, 10, inputs=["lstat", "rm", "ptratio", "dis", "nox"]))
    assert verdict_line().endswith("undecided")

    mse = table("out.h5", "fits").mse.to_numpy()
    row = table("out.h5", "comparisons").iloc[0]
    assert row.ratio == pytest.approx(np.exp(np.log(mse[::2] / mse[1::2]).mean()))
    assert row.ratio == pytest.approx(np.sqrt(row.ratio_low * row.ratio_high))


def test_a_lock_is_not_damage():
    run(LINEAR)
    done = call("summary", "out.h5", launcher=["flock", "out.h5"], status=1,
                env={"HDF5_USE_FILE_LOCKING": "TRUE"})
    assert "lock" in done.stderr and "damaged" not in done.stderr


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need more address space")
def test_a_lack_of_memory_is_not_damage():
    run(changed(LINEAR, {"replications": 400, "predictions": "all", "data.d.test": 2000}))
    successes = []
    for megabytes in range(30, 130, 4):
        done = subprocess.run(
            [NETCARLO, "summary", "out.h5", "--table", "fits"], capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2))
        assert "damaged" not in done.stderr
        successes.append(done.returncode == 0)
        if sum(successes) == 3:  # The memory suffices from here on.
            break
    assert set(successes) == {True, False}


@pytest.mark.skipif(SANITIZED, reason="the sanitizers must be the first library")
def test_a_file_that_nfs_replaces_under_a_reader_is_read_again():
    run(LINEAR)
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", "stale.so",
                    ROOT / "tests" / "support" / "stale_handle.c"], check=True)
    done = call("summary", "out.h5", env={"LD_PRELOAD": os.path.abspath("stale.so")})
    assert done.stdout == call("summary", "out.h5").stdout and "stale" in done.stderr


def test_any_rank_with_too_few_cpus_is_named():
    first = [NETCARLO, "run", write(LINEAR), "--threads", "1", ":", "-n", "1", "taskset", "-c", "0"]
    done = call("run", "study.yaml", "--threads", 2, launcher=[*mpirun(1), *first],
                env=IGNORE_LEAKS)
    assert "warning: on rank 1" in done.stderr and "2 threads" in done.stderr


def test_a_method_can_be_added_first():
    run(SMALL)
    more = changed(SMALL, {"methods": {"new": {"kind": "ols", "inputs": "x1"}, **SMALL["methods"]}})
    assert_same_tables(run(more), run(more, "fresh.h5"))


def test_runs_of_different_sources_merge():
    both = changed(LINEAR, {"name": "both", "data.e": LINEAR["data"]["d"]})
    call("merge", "-o", "merged.h5", run(changed(both, {"data.e": None}), "d.h5"),
         run(changed(both, {"data.d": None}), "e.h5"))
    assert_same_tables("merged.h5", run(both))


def test_several_tables_as_csv_come_with_advice():
    run(SMALL)
    assert "--table" in call("summary", "out.h5", "--format", "csv").stderr
    assert not call("summary", "out.h5", "--format", "csv", "--table", "fits").stderr


def test_a_page_takes_any_name_and_is_whole_or_absent():
    run(changed(LINEAR, {"methods": {"f''": {"kind": "ols"},
                                     "'90s": {"kind": "ols", "inputs": "x"}}}))
    call("report", "out.h5", "-o", "page.html")
    page = Path("page.html").read_text()
    assert "svg" in page and "90s" in page
    most = len(page) - 100
    call("report", "out.h5", "-o", "cut.html", status=1,
         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)))
    assert not list(Path().glob("cut.html*"))


def test_a_users_files_beside_the_results_are_left_alone():
    Path("out.h5.tmp").write_text("mine")
    run(LINEAR)
    assert Path("out.h5.tmp").read_text() == "mine"


def test_results_are_not_said_to_be_kept_in_a_deleted_folder():
    os.mkdir("gone")
    remover = {"kind": "external", "command": ["sh", "-c", "sleep 0.5; rm -rf gone"]}
    done = call("run", write(changed(LINEAR, {"methods.rm": remover, "replications": 1})),
                "-o", "gone/out.h5", status=1, env={"TMPDIR": os.getcwd()})
    assert "kept in gone" not in done.stderr
    (rescued,) = Path().rglob("*.h5")
    assert rescued.name in done.stderr and len(table(rescued, "fits")) == 2


def test_separate_copies_under_another_mpi_are_refused():
    done = call("run", write(LINEAR), status=2,
                env={"PMI_SIZE": "4", "PMI_RANK": "0", **IGNORE_LEAKS})
    assert "4 separate copies" in done.stderr and "srun" not in done.stderr


def write_series():
    steps = np.random.default_rng(1).normal(size=150)
    pd.DataFrame({"year": 1800 + np.arange(150), "level": steps.cumsum()}).to_csv(
        "series.csv", index=False)
    return {"data": {"s": {"file": "series.csv", "target": "level", "date": "year",
                           "inputs": ["level_lag1"], "split": {"window": "rolling", "size": 60}}},
            "methods": {"zero": {"kind": "formula", "predict": "level_lag9"},
                        "ar": {"kind": "ols"}}}


def test_an_input_that_is_made_from_the_target_brings_a_warning():
    study = changed(write_series(), {
        "data.s.let": {"step": "level - level_lag1", "twice": "2*step"},
        "data.s.inputs": ["twice", "step_lag1"]})
    warnings = call("plan", write(study), "--check").stderr
    assert "twice is computed from the target" in warnings and "step_lag1 is" not in warnings
    assert call("plan", write(changed(study, {"data.s.horizon": 1})), "--check").stderr == ""


def test_a_race_keeps_its_first_method_as_the_baseline_and_says_when_that_loses():
    run(write_series())
    for options in ([], ["--methods", "ar,zero"], ["--wide"]):
        printed = call("summary", "out.h5", *options).stdout
        assert re.search(r"^ar +0\.\d+\*\*\*$", printed, re.M) and "The baseline is zero" in printed
    assert "the reverse test favours the second" in call("summary", "out.h5").stdout
    assert "(1900)" in call("inspect", "study.yaml", "--method", "ar", "--origin", 1900).stdout


def test_one_huge_figure_does_not_round_the_others_away():
    study = changed(SMALL, {"methods": {"ols": {"kind": "ols"},
                                        "wild": {"kind": "formula", "predict": "5000 * x1"}}})
    mean = table(run(study), "summary").mse_mean[0]
    printed = re.search(r" ols +(\d\S+)", call("summary", "out.h5").stdout)[1]
    assert float(printed) == pytest.approx(mean, rel=0.01) and "e" not in printed


def test_a_misspelt_target_gets_a_suggestion_in_a_file_with_row_names():
    pd.DataFrame({"wage": np.arange(30.0), "age": np.arange(30) % 7}).to_csv("rows.csv")
    assert "did you mean wage?" in call("fit", "rows.csv", "--target", "wgae", status=2).stderr
