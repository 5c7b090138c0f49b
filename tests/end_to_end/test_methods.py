"""Estimators and selection, against NumPy on the rows that `sample` prints."""
import json

import numpy as np
import pytest

from harness import SMALL, call, changed, csv, run, table, write


def ols(train, test, columns):
    design = [np.column_stack([np.ones(len(rows)), rows[columns]]) for rows in (train, test)]
    return design[1] @ np.linalg.lstsq(design[0], train.y, rcond=1e-11)[0]


def only_method(method, **changes):
    return changed(SMALL, {"replications": 1, "vary": None, "methods": {"m": method}, **changes})


def split_sample():
    rows = csv("sample", "study.yaml")
    return rows[rows.set == "train"], rows[rows.set == "test"]


@pytest.mark.parametrize("extra, rank", [
    ({}, 3), ({"x3": "2*x1 - x2", "x4": "7"}, 3), ({"x3": "1e6 * x1^2", "x4": "x3"}, 4)])
def test_ols(extra, rank):
    inputs = {**SMALL["data"]["bent"]["inputs"], **extra}
    fit = table(run(only_method({"kind": "ols"}, **{"data.bent.inputs": inputs})), "fits").iloc[0]
    train, test = split_sample()
    expected = ols(train, test, list(inputs))
    stored = table("out.h5", "predictions")
    assert list(stored.row) == list(range(71, 101)) and list(stored.observed) == list(test.y)
    np.testing.assert_allclose(stored.predicted, expected, atol=1e-8)
    np.testing.assert_allclose(
        [fit.mse, fit.mae, fit.risk, fit.train_mse],
        [np.mean((expected - test.y)**2), np.mean(abs(expected - test.y)),
         np.mean((expected - test["mean"])**2),
         np.mean((ols(train, train, list(inputs)) - train.y)**2)], rtol=1e-8)
    assert fit.parameters == rank and np.isnan(fit.cv_mse)


def test_ols_with_more_inputs_than_rows_interpolates():
    study = only_method({"kind": "ols"}, **{
        "data.bent.train": 10, "data.bent.inputs": {"x1..x25": "normal(0, 1)"}})
    fit = table(run(study), "fits").iloc[0]
    assert fit.train_mse < 1e-20 and fit.parameters == 10


def test_folds_are_contiguous_and_inputs_restrict():
    fit = table(run(only_method({"kind": "ols", "folds": 4, "inputs": ["x2"]})), "fits").iloc[0]
    train, _ = split_sample()
    errors = [ols(train.drop(held), train.loc[held], ["x2"]) - train.y[held]
              for held in np.array_split(train.index, 4)]
    assert fit.cv_mse == pytest.approx(np.mean([np.mean(e**2) for e in errors]), rel=1e-12)
    assert fit.cv_mae == pytest.approx(np.mean([np.mean(abs(e)) for e in errors]), rel=1e-12)


@pytest.mark.parametrize("settings, widths", [
    ({"size": 40}, "12-12-8-8"),
    ({"size": 60, "depth": 2}, "28-32"),
    ({"size": 60, "max_depth": 3}, "20-20-20"),
    ({"size": 40, "architecture": "shallow"}, "40"),
    ({"size": 42, "architecture": "equal"}, "11-11-10-10"),
    ({"size": 5, "architecture": "equal", "depth": 3}, "2-2-1"),
    ({"architecture": [3, 9]}, "3-9"),
    ({"size": 30, "inputs": ["x1..x2"], "depth": 1}, "30"),
])
def test_architectures_and_their_flops(settings, widths):
    study = only_method({"kind": "network", **settings},
                        **{"data.bent.inputs": {"x1..x4": "normal(0, 1)"}})
    done = call("run", write(study), "-o", "out.h5")
    fit = table("out.h5", "fits").iloc[0]
    assert fit.widths == widths and f"m {widths}" in done.stderr
    assert ("max_depth 3 binds" in done.stderr) == ("max_depth" in settings)
    sizes = np.array([2 if "inputs" in settings else 4, *map(int, widths.split("-")), 1])
    weights = sizes[:-1] * sizes[1:]
    assert fit.flops == (6 * weights.sum() - 2 * weights[0]) * 70 * 15 + 2 * weights.sum() * 100
    assert weights.sum() < fit.parameters <= weights.sum() + sizes[1:].sum()


def test_a_network_learns_what_ols_cannot_at_any_scale():
    study = changed(SMALL, {"replications": 1, "vary": {"unit": [1, 2.0**-200, 2.0**200]},
                            "training.epochs": 100, "data.bent.train": 500,
                            "data.bent.mean": "unit * (x1 * x2 + abs(x1))",
                            "data.bent.noise": "unit * normal(0, 0.3)",
                            "methods": {"net": {"kind": "network", "size": 24, "depth": 2},
                                        "ols": {"kind": "ols"}}})
    fits = table(run(study), "fits")
    net, linear = (fits.risk / fits.unit**2).values.reshape(3, 2).T
    assert len(set(net)) == 1 and net[0] < linear[0] / 10
    assert table("out.h5", "tests").statistic.nunique() == 1


def test_the_winner_has_the_lowest_error_among_sound_candidates():
    grid = [{"learning_rate": [0.001, 0.03], "epochs": [2, 20]},
            {"optimizer": "sgd", "learning_rate": 1e6}]
    study = only_method({"kind": "network", "architecture": "random", "size": 12, "depth": 2,
                         "candidates": 2, "tune": grid})
    trials, fit = table(run(study), "trials"), table("out.h5", "fits").iloc[0]
    assert list(trials.candidate) == list(range(1, 11)) and trials.widths.nunique() == 2
    assert [json.loads(text) for text in trials.settings[::2]] == [
        *({"learning_rate": rate, "epochs": n} for rate in (0.001, 0.03) for n in (2, 20)),
        grid[1]]
    assert "ok" not in set(trials.status[8:])
    best = trials.loc[trials.query("status == 'ok'").cv_mse.idxmin()]
    assert (fit.widths, fit.settings, fit.cv_mse) == (best.widths, best.settings, best.cv_mse)
    assert fit.flops > trials.flops.sum()


def test_unsound_fits_are_rows():
    study = changed(SMALL, {"vary": None, "methods": {
        "flat": {"kind": "network", "size": 8, "init": {"mean": 0, "sd": 0}},
        "wild": {"kind": "network", "size": 8, "init": {"mean": 1e15, "sd": 1}}}})
    fits = table(run(study), "fits").groupby("method").first()
    assert list(fits.status) == ["collapsed", "diverged"]
    assert fits.dead_units["flat"] == 8 and fits.mse["flat"] > 0 and np.isnan(fits.mse["wild"])
    assert set(table("out.h5", "predictions").method) == {"flat"}


def test_only_decides_where_methods_and_comparisons_run():
    study = changed(SMALL, {"data.other": SMALL["data"]["bent"],
                            "methods.cv.only": {"data": ["other"], "z": 12}})
    run(study)
    assert table("out.h5", "summary").query("method == 'cv'")[["data", "z"]].values.tolist() == [
        ["other", 12]]
    assert table("out.h5", "comparisons").comparison.value_counts().to_dict() == {
        "optimal vs ols": 4, "optimal vs cv": 1}


def test_random_warns_when_there_is_no_choice():
    study = only_method({"kind": "network", "architecture": "random", "size": 4})
    assert "`random` has nothing to choose from" in call("run", write(study)).stderr
