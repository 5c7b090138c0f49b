"""Tests and aggregates, against statsmodels and SciPy on the raw rows."""
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from harness import SMALL, changed, csv, run, table


def test_tests_match_statsmodels():
    options = {"plain": {}, "absolute": {"loss": "absolute", "lags": 2},
               "risk": {"loss": "risk", "lags": "auto"}, "small": {"small_sample": True}}
    run(changed(SMALL, {"replications": 1, "vary.z": [8], "compare": [
        {"name": name, "method": "optimal", "baseline": "ols", **chosen}
        for name, chosen in options.items()]}))
    rows = csv("sample", "study.yaml").query("set == 'test'")
    predicted = table("out.h5", "predictions").groupby("method").predicted.apply(np.array)
    tests = table("out.h5", "tests")
    assert list(tests.lags) == [0, 2, 3, 0]
    for test in tests.itertuples():
        truth = rows["mean" if test.loss == "risk" else "y"].values
        power = 1 if test.loss == "absolute" else 2
        gain = abs(predicted["ols"] - truth)**power - abs(predicted["optimal"] - truth)**power
        if test.comparison == "small":
            statistic, p_value = stats.ttest_1samp(gain, 0, alternative="greater")
        else:
            statistic = sm.OLS(gain, np.ones(30)).fit(
                cov_type="HAC", cov_kwds={"maxlags": test.lags, "use_correction": False}).tvalues[0]
            p_value = stats.norm.sf(statistic)
        np.testing.assert_allclose([test.difference, test.statistic, test.p_value],
                                   [gain.mean(), statistic, p_value], rtol=1e-10)


@pytest.fixture
def mixed():
    """Results in which some fits are unsound."""
    return run(changed(SMALL, {
        "replications": 25, "training.epochs": 40,
        "methods.shaky": {"kind": "network", "size": "$z", "optimizer": "sgd", "depth": 2,
                          "learning_rate": 0.3, "batch": "full", "weight_decay": 0,
                          "init": {"mean": 0, "sd": 1.3}},
        "compare": [{"method": "cv", "baseline": "ols"}, {"method": "ols", "baseline": "cv"},
                    {"method": "optimal", "baseline": "shaky", "loss": "absolute"},
                    {"method": "optimal", "baseline": "cv", "loss": "risk"}]}))


def test_summary(mixed):
    fits = table(mixed, "fits")
    assert {"ok", "diverged"} <= set(fits.status[fits.method == "shaky"])
    for row in table(mixed, "summary").to_dict("records"):
        own = fits[(fits.z == row["z"]) & (fits.method == row["method"])]
        expected = {"replications": 25, "flops_mean": own.flops.mean()}
        for status in ("collapsed", "diverged", "failed"):
            expected[status] = (own.status == status).sum()
        for loss in ("mse", "mae", "risk"):
            expected.update({f"{loss}_mean": own[loss].mean(), f"{loss}_mcse": own[loss].sem(),
                             f"{loss}_median": np.median(own[loss].fillna(np.inf))})
        assert {key: row[key] for key in expected} == pytest.approx(expected, nan_ok=True)


def test_comparisons(mixed):
    fits = table(mixed, "fits").set_index(["z", "method"]).sort_index()
    tests, comparisons = table(mixed, "tests"), table(mixed, "comparisons")
    assert set(comparisons.verdict) == {"better", "worse", "undecided"}
    for row in comparisons.to_dict("records"):
        loss = {"squared": "mse", "absolute": "mae", "risk": "risk"}[row["loss"]]
        ours, theirs = (fits.loc[row["z"], row[side]].set_index("replication")
                        for side in ("method", "baseline"))
        ratios = np.sort(ours[loss].fillna(np.inf) / theirs[loss].fillna(np.inf))
        rank = int(stats.binom.ppf(0.025, 25, 0.5))
        low, high, wins = ratios[rank - 1], ratios[-rank], np.mean(ratios < 1)
        expected = {
            "pairs": 25, "method_unsound": (ours.status != "ok").sum(),
            "baseline_unsound": (theirs.status != "ok").sum(),
            "difference_mean": (theirs[loss] - ours[loss]).mean(),
            "difference_mcse": (theirs[loss] - ours[loss]).sem(),
            "ratio_median": np.median(ratios), "ratio_low": low, "ratio_high": high,
            "win_rate": wins, "win_mcse": np.sqrt(wins * (1 - wins) / 25),
            "verdict": "better" if high < 1 else "worse" if low > 1 else "undecided"}
        p = tests.p_value[(tests.z == row["z"]) & (tests.comparison == row["comparison"])].dropna()
        for level in ("10", "05", "01"):
            rate = np.mean(p < int(level) / 100)
            expected.update({f"reject_{level}": rate,
                             f"reject_{level}_mcse": np.sqrt(rate * (1 - rate) / len(p))})
        assert {key: row[key] for key in expected} == pytest.approx(expected, nan_ok=True)


def test_five_pairs_and_equal_methods_are_undecided():
    methods = {"good": {"kind": "ols"}, "bad": {"kind": "ols", "inputs": "x2"},
               "same": {"kind": "ols"}}
    study = changed(SMALL, {"replications": 5, "vary": None, "data.bent.mean": "9 * x1",
                            "methods": methods})
    few = table(run(study, "few.h5"), "comparisons")
    assert list(few.verdict) == ["undecided"] * 2 and list(few.win_rate) == [1, 0]
    enough = table(run(study, "enough.h5", "--replications", 6), "comparisons")
    assert list(enough.verdict) == ["better", "undecided"]
    assert table("enough.h5", "tests").query("baseline == 'same'").statistic.isna().all()
