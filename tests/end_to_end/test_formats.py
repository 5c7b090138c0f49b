"""Formats can grow: a later release, with a new column, table and function, opens today's files."""
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

import harness
from harness import ROOT, SANITIZED, SMALL, assert_same_tables, call, changed, csv, run, table

FOLDERS = sorted((ROOT / "tests" / "formats").glob("results-*"))
LATER = Path(harness.NETCARLO).parent / "tests" / "later_netcarlo"


@pytest.fixture(params=["this release", "a later release"])
def later(request, monkeypatch):
    if request.param == "this release":
        return False
    if SANITIZED:
        pytest.skip("the later release is built without sanitizers")
    monkeypatch.setattr(harness, "NETCARLO", str(LATER))
    return True


def assert_holds(now, then):
    """Every old column is there with its old values."""
    pd.testing.assert_frame_equal(now[then.columns], then, check_dtype=False, rtol=1e-9)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("journal_alone", [False, True])
def test_a_killed_run_opens_whole_and_resumes(folder, journal_alone, later):
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    stored_fits = len(pd.read_csv("rows-fits.csv"))
    for printed in folder.glob("rows-*.csv"):
        name = printed.stem.removeprefix("rows-")
        assert_holds(csv("summary", "killed.h5", "--table", name, "--format", "csv"),
                     pd.read_csv(printed))
    if journal_alone:
        Path("killed.h5").unlink()
    assert "already" in call("run", "study.yaml", "-o", "killed.h5").stderr
    with h5py.File("finished.h5") as file:
        for name in set(file) - {"provenance"}:
            assert_holds(table("killed.h5", name), table("finished.h5", name))
    if later:  # The stored fits have the new column's default, and the new fits their own value.
        bias = table("killed.h5", "fits").filter(like="bias").iloc[:, -1]
        assert (bias == -1).sum() == stored_fits and set(bias) == {-1, 0}
        assert len(table("killed.h5", "power")) == 0


def test_a_vary_name_keeps_its_column_and_a_newer_column_gives_way(later):
    shutil.copytree(ROOT / "tests" / "formats" / "results-1-names", ".", dirs_exist_ok=True)
    call("run", "study.yaml", "-o", "finished.h5", "--replications", 7)
    fits, measures = table("finished.h5", "fits"), table("finished.h5", "measures")
    assert set(fits.bias) == {0.5} and ("bias_" in fits) == later
    assert set(measures.value) == {"a"} and set(measures.measure) == {3}
    assert list(measures.value_[measures.measure_ == "mse"]) == list(fits.mse)
    assert "median_" in table("finished.h5", "measure_summary")
    assert "complete" in call("status", "finished.h5").stdout


@pytest.mark.skipif(SANITIZED, reason="the later release is built without sanitizers")
def test_a_later_release_reads_this_journal_and_this_one_refuses_its_files(monkeypatch):
    study = harness.slow(60)
    harness.kill_midway(study, "out.h5")
    stored = csv("summary", "out.h5", "--table", "fits", "--format", "csv")
    with monkeypatch.context() as patch:
        patch.setattr(harness, "NETCARLO", str(LATER))
        assert_holds(csv("summary", "out.h5", "--table", "fits", "--format", "csv"), stored)
        run(study, "out.h5")
    assert_holds(table("out.h5", "fits"), table(run(study, "fresh.h5"), "fits"))
    assert "use a newer one" in call("summary", "out.h5", status=2).stderr


def test_measures_have_the_errors_of_fits_and_those_asked_for():
    from sklearn.metrics import r2_score
    study = changed(SMALL, {"predictions": "all", "methods.ols.measures": ["rmse", "r_squared"]})
    fits, measures = table(run(study), "fits"), table("out.h5", "measures")
    keys = ["data", "z", "replication", "method"]
    assert list(measures.columns) == [*keys, "measure", "value"]
    wide = measures.pivot(index=keys, columns="measure", values="value")
    for name in ("mse", "mae", "risk", "train_mse"):
        assert wide[name].equals(fits.set_index(keys)[name].sort_index())
    predictions = table("out.h5", "predictions").query("method == 'ols'").groupby(keys)
    np.testing.assert_allclose(wide.r_squared.dropna(), predictions.apply(
        lambda rows: r2_score(rows.observed, rows.predicted)), rtol=1e-12)
    np.testing.assert_allclose(wide.rmse.dropna() ** 2, wide.mse[wide.rmse.notna()], rtol=1e-14)

    keys = ["data", "z", "method", "measure"]
    expected = measures.groupby(keys).value.agg(["count", "mean", "sem", "median"])
    summary = table("out.h5", "measure_summary").set_index(keys).sort_index()
    assert list(summary.columns) == ["replications", "mean", "mcse", "median"]
    np.testing.assert_allclose(summary, expected, rtol=1e-12)


def test_a_measure_can_be_added_to_stored_fits():
    more = changed(SMALL, {"methods.cv.measures": "rmse"})
    run(SMALL)
    assert_same_tables(run(more), run(more, "fresh.h5"))
