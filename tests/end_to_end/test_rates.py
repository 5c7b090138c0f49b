"""Sparse networks, the two smoothers, and the rates of convergence."""
import json
from math import ceil, inf, log

import numpy as np
import pytest
from scipy.interpolate import BSpline
from statsmodels.nonparametric.kernel_regression import KernelReg

from harness import SMALL, assert_same_tables, call, changed, csv, run, table, write

ADDITIVE = [{"smoothness": 2, "variables": 1}, {"smoothness": inf, "variables": 2}]


def alone(method, **changes):
    return changed(SMALL, {"replications": 1, "vary": None, "methods": {"m": method}, **changes})


def predictions_and_rows(method, **changes):
    predicted = table(run(alone(method, **changes)), "predictions").predicted
    rows = csv("sample", "study.yaml")
    return predicted, rows[rows.set == "train"], rows[rows.set == "test"]


@pytest.mark.parametrize("bandwidth", [0.15, 0.6, 5])
def test_kernel_matches_statsmodels(bandwidth):
    predicted, train, test = predictions_and_rows({"kind": "kernel", "bandwidth": bandwidth},
                                                  **{"data.bent.train": 203})
    inputs = ["x1", "x2"]
    smoother = KernelReg(train.y, train[inputs], "cc", "lc",
                         bw=bandwidth * train[inputs].std(ddof=0).values)
    # Distances are in single precision, and a narrow kernel magnifies their rounding.
    np.testing.assert_allclose(predicted, smoother.fit(test[inputs])[0], atol=2e-5)


def test_a_tiny_bandwidth_gives_the_nearest_neighbour():
    predicted, train, test = predictions_and_rows({"kind": "kernel", "bandwidth": 1e-6,
                                                   "inputs": "x1"})
    nearest = abs(test.x1.values[:, None] - train.x1.values).argmin(axis=1)
    np.testing.assert_allclose(predicted, train.y.values[nearest], atol=1e-6)


@pytest.mark.parametrize("knots", [0, 4])
def test_splines_match_scipy(knots):
    predicted, train, test = predictions_and_rows(
        {"kind": "splines", "knots": knots},
        **{"data.bent.train": 200, "data.bent.inputs.flag": "bernoulli(0.3)",
           "data.bent.inputs.constant": "2"})

    def design(rows):
        blocks = [rows[["flag"]].values]
        for name in ("x1", "x2"):
            breaks = np.quantile(train[name], np.linspace(0, 1, knots + 2))
            blocks.append(BSpline.design_matrix(rows[name].clip(breaks[0], breaks[-1]).values,
                                                np.pad(breaks, 3, "edge"), 3).toarray())
        return np.hstack(blocks)

    expected = design(test) @ np.linalg.lstsq(design(train), train.y, rcond=1e-10)[0]
    np.testing.assert_allclose(predicted, expected, atol=1e-6)
    assert table("out.h5", "fits").parameters[0] == np.linalg.matrix_rank(design(train))


@pytest.mark.parametrize("kind, key", [("kernel", "bandwidth"), ("splines", "knots"),
                                       ("sparse", "active")])
def test_what_is_not_given_is_cross_validated(kind, key):
    study = alone({"kind": kind})
    trials, fit = table(run(study), "trials"), table("out.h5", "fits").iloc[0]
    assert len({json.loads(text)[key] for text in trials.settings}) == len(trials) > 4
    assert fit.settings == trials.settings[trials.query("status == 'ok'").cv_mse.idxmin()]
    assert_same_tables("out.h5", run(study, "portable.h5", env={"NETCARLO_KERNEL": "portable"}))


def test_a_tune_grows_around_an_estimators_own_choice():
    run(alone({"kind": "sparse"}), "grown.h5")
    tuned = alone({"kind": "sparse", "tune": {"limit": [2, 1]}})
    assert_same_tables(run(tuned, "grown.h5"), run(tuned, "fresh.h5"))


@pytest.mark.parametrize("kind, key, value", [("kernel", "bandwidth", 7), ("splines", "knots", 4),
                                              ("sparse", "active", 50)])
def test_a_tuned_auto_gives_way_to_the_value_chosen(kind, key, value):
    run(alone({"kind": kind}), "grown.h5")
    chosen = list(table("grown.h5", "trials").settings)
    tuned = alone({"kind": kind, "tune": {key: [value, "auto"]}})
    assert list(table(run(tuned), "trials").settings) == [json.dumps({key: value}), *chosen]
    assert_same_tables("out.h5", run(tuned, "grown.h5"))


def test_sparse_takes_formulas_and_keeps_within_active():
    fits = table(run(changed(SMALL, {"data.bent.structure": ADDITIVE, "methods": {
        "own": {"kind": "sparse", "depth": "inputs", "width": "z + 0.5", "active": "phi * 700"},
        "usual": {"kind": "sparse"}}})), "fits")
    own, usual = fits[fits.method == "own"], fits[fits.method == "usual"]
    assert list(own.widths.unique()) == ["9-9", "13-13"]
    assert own.parameters.max() == ceil(70**-0.8 * 700)
    assert usual.parameters.max() == ceil((70**0.2 + 14) * log(70))
    assert len(table("out.h5", "trials")) == 0
    other = write(changed(SMALL, {"data.bent.structure": ADDITIVE[:1], "methods": {
        "own": {"kind": "sparse", "depth": "inputs", "width": "z + 0.5", "active": "phi * 700"},
        "usual": {"kind": "sparse"}}}))
    assert "structure was" in call("run", other, "-o", "out.h5", status=2).stderr


@pytest.mark.parametrize("method, message", [
    ({"active": "phi"}, "phi needs a `structure`"),
    ({"width": "rows"}, 'in `width`: unknown name "rows"'),
    ({"depth": "train - 70"}, "`depth` comes to 0"),
])
def test_sparse_refuses(method, message):
    assert message in call("run", write(alone({"kind": "sparse", **method})), status=2).stderr


# Stages as (smoothness, variables), then the two exponents, worked out from the formulas.
STRUCTURES = {
    "additive": ([(2, 1), (inf, 2)], -4 / 5, -4 / 6),
    "rough_outside": ([(3, 2), (0.5, 1), (0.8, 1)], -0.8 / 1.8, -0.8 / 2.8),  # 1.2, 0.4, 0.8
    "wide_inside": ([(1, 2), (0.5, 1)], -1 / 3, -1 / 3),  # 0.5, 0.5
    "analytic": ([(inf, 2), (inf, 1)], -1, -1),
}


def test_rates_match_the_formulas_and_numpy():
    sizes, base = [50, 400, 120], {**SMALL["data"]["bent"], "train": "$n", "mean": "x1 + s * x2"}
    sources = {name: {**base, "structure": [{"smoothness": b, "variables": t} for b, t in stages]}
               for name, (stages, _, _) in STRUCTURES.items()}
    run({"replications": 12, "vary": {"n": sizes, "s": [1, 2]}, "methods": {"ols": {"kind": "ols"}},
         "data": {**sources, "undeclared": base, "fixed": SMALL["data"]["bent"]}})
    rates, fits = table("out.h5", "rates"), table("out.h5", "fits")
    assert list(rates.columns) == ("data s method slope slope_mcse theory theory_with_log "
                                   "classical").split()
    assert len(rates) == 10 and "fixed" not in set(rates.data)
    for row in rates.itertuples():
        risks = fits[(fits.data == row.data) & (fits.s == row.s)].pivot(
            index="replication", columns="n", values="risk")

        def slope(values):
            return np.polyfit(np.log(risks.columns), np.log(values), 1)[0]

        jackknife = [slope(risks.drop(r).mean()) for r in risks.index]
        assert [row.slope, row.slope_mcse] == pytest.approx(
            [slope(risks.mean()), np.sqrt(11 * np.var(jackknife))])
        if row.data == "undeclared":
            assert np.isnan([row.theory, row.theory_with_log, row.classical]).all()
            continue
        _, theory, classical = STRUCTURES[row.data]
        assert [row.theory, row.classical, row.theory_with_log] == pytest.approx(
            [theory, classical, slope(risks.columns**theory * np.log(risks.columns)**2)])
    assert "How fast does the risk fall" in call("summary", "out.h5").stdout
    assert "rough_outside 400 1 1.2, 0.4, 0.8 -0.444" in " ".join(
        call("plan", "study.yaml").stdout.split())
