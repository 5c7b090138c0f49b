"""Summaries, verdicts and findings say no more than the replications show."""
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from harness import call, changed, run, table, write

LINE = {"train": 20, "test": 50, "inputs": {"x": "normal(0, 1)"}, "mean": "x",
        "noise": "normal(0, 1)", "estimands": {"x": 1}}


def write_rows(slope):
    rng = np.random.default_rng(3)
    rows = pd.DataFrame(rng.normal(size=(600, 12))).add_prefix("x")
    rows.assign(y=rows.x0 + slope * rows.iloc[:, 1:].sum(axis=1) + rng.normal(size=600)).to_csv(
        "rows.csv", index=False)


def report_of(path):
    call("report", path, "-o", "page.html")
    return Path("page.html").read_text()


def test_a_verdict_is_mixed_where_the_mean_and_the_median_disagree():
    """The expected errors are 1 + 0.3 * 100 and 1.25, but wild has the lower in 70% of cases."""
    study = {"replications": 200, "data": {"d": {**LINE, "let": {"bad": "per(1, bernoulli(0.3))"}}},
             "methods": {"wild": {"kind": "formula", "predict": "x + 10 * bad"},
                         "safe": {"kind": "formula", "predict": "x / 2"},
                         "tame": {"kind": "formula", "predict": "x"}},
             "compare": [{"method": "wild", "baseline": "safe"},
                         {"method": "tame", "baseline": "safe"}]}
    assert "mixed where" in " ".join(call("run", write(study), "-o", "out.h5").stdout.split())
    pairs = table("out.h5", "comparisons")
    assert list(pairs.verdict) == ["mixed", "better"] and (pairs.ratio_high < 1).all()
    page = report_of("out.h5")
    assert "The mean and the median disagree" in page and "<li>wild is more" not in page


@pytest.mark.parametrize("wild, blown_up", [
    ({"kind": "formula", "predict": "x0 + 1 + if(x1 > 2.6, 1e30, 0)"}, range(2, 10)),
    ({"kind": "network", "size": 12, "optimizer": "sgd", "learning_rate": 1e9}, [20])])
def test_a_method_that_loses_every_split_is_worse_though_it_blows_up(wild, blown_up):
    write_rows(0)
    study = {"replications": 20, "data": {"d": {"file": "rows.csv", "target": "y"}},
             "methods": {"wild": wild, "ols": {"kind": "ols"}}}
    assert (~(table(run(study), "fits").mse < 1e9)).sum() in blown_up
    pair = table("out.h5", "comparisons").iloc[0]
    assert (pair.win_rate, pair.verdict) == (0, "worse")


def test_a_two_sided_clark_west_test_favours_the_side_of_its_statistic():
    write_rows(0.1)
    study = {"data": {"d": {"file": "rows.csv", "target": "y", "split": {"last": 540}}},
             "methods": {"big": {"kind": "ols"}, "small": {"kind": "ols", "inputs": ["x0"]}},
             "compare": [{"method": "big", "baseline": "small", "test": "clark_west",
                          "alternative": "two_sided"}]}
    printed = call("run", write(study), "-o", "out.h5").stdout
    test = table("out.h5", "tests").iloc[0]
    assert test.difference < 0 and test.statistic > 2 and "favours the first, p" in printed


def test_the_error_of_the_empirical_se_allows_for_heavy_tails():
    study = {"replications": 2000, "data": {"d": {**LINE, "noise": "per(1, lognormal(0, 0.7)) * "
                                                                   "normal(0, 1)"}},
             "methods": {"ols": {"kind": "regression", "estimate": ["x"]}}}
    found = table(run(study), "performance").iloc[0]
    resampled = stats.bootstrap([table("out.h5", "estimates").estimate], np.std, n_resamples=1000,
                                method="basic", random_state=1).standard_error
    assert found.empirical_se_mcse == pytest.approx(resampled, rel=0.1)
    assert resampled > 2 * found.empirical_se / np.sqrt(2 * 1999)


def test_subsamples_of_a_file_with_a_truth_show_their_performance():
    write_rows(0)
    source = {"file": "rows.csv", "target": "y", "estimands": {"x0": 1}}
    study = {"replications": 30, "data": {"d": {**source, "split": {"test": 0.9}}},
             "methods": {"slope": {"kind": "regression", "estimate": ["x0"]},
                         "ols": {"kind": "ols"}}}
    printed = call("run", write(study), "-o", "out.h5").stdout
    assert "Performance of the estimators" in printed and "in replication 1" not in printed
    whole = call("run", write({**study, "data": {"d": source}}), "-o", "whole.h5").stdout
    assert "Performance of the estimators" not in whole and "Estimates in replication 1" in whole


def test_findings_allow_for_the_number_of_scenarios():
    study = {"replications": 40, "data": {f"d{i}": LINE for i in range(60)},
             "methods": {"sound": {"kind": "regression", "estimate": ["x"]},
                         "over": {"kind": "formula", "predict": "x + 0.3"},
                         "under": {"kind": "formula", "predict": "x - 0.3"}}}
    performance = table(run(study), "performance")
    assert ((performance.bias / performance.bias_mcse).abs() > 2.03).any()
    assert (table("out.h5", "comparisons").verdict != "undecided").any()
    page = report_of("out.h5")
    assert "sound shows no bias" in page and "could be chance" in page

    study = changed(study, {"data.d0": {**LINE, "estimands": {"x": 0.5}, "mean": "x + 0.3"}})
    page = report_of(run(study, "other.h5"))
    assert "is biased in 1 of 60" in page and re.search("over is more accurate.* of 60", page)


def test_values_with_a_very_long_tail_run_to_the_most():
    """Stopping at the first small standard error gave 2.53 for their mean of exp(1.125) = 3.08."""
    source = {"train": 2, "test": 5, "inputs": {"x": 0}, "mean": 0,
              "noise": "per(1, lognormal(0, 0.75)) * normal(0, 1)"}
    study = {"replications": 5000, "precision": {"mse": 0.4}, "predictions": 0,
             "data": {f"d{i}": source for i in range(60)},
             "methods": {"zero": {"kind": "formula", "predict": 0}}}
    summary = table(run(study), "summary")
    assert (summary.replications == 5000).all()
    assert abs(summary.mse_mean.mean() - 3.08) < 3 * summary.mse_mean.sem()


def test_stopping_at_a_precision_leaves_a_skewed_mean_unbiased():
    """Each error is one chi-squared draw, whose mean is 1."""
    source = {"train": 2, "test": 1, "inputs": {"x": 0}, "mean": 0, "noise": "normal(0, 1)"}
    study = {"replications": 20000, "precision": {"mse": 0.2}, "predictions": 0,
             "data": {f"d{i}": source for i in range(400)},
             "methods": {"zero": {"kind": "formula", "predict": 0}}}
    summary = table(run(study), "summary")
    assert summary.replications.median() < 5000
    assert abs(summary.mse_mean.mean() - 1) < 3 * summary.mse_mean.sem()
    # A fixed count covers 94% of the time, and 400 sources measure that to 1.2 points.
    assert ((summary.mse_mean - 1).abs() < 1.96 * summary.mse_mcse).mean() > 0.94 - 3 * 0.012
