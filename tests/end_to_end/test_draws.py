"""Many draws of each distribution against SciPy, and their independence."""
import io
import os

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from harness import SANITIZED, call, changed, csv, run, table, write

ROWS = int(os.environ.get("NETCARLO_DRAWS", 50000 if SANITIZED else 250000))
DISTRIBUTIONS = {
    "normal(1, 2)": stats.norm(1, 2),
    "per(row, normal(0, 1))": stats.norm(),
    "uniform(-1, 3)": stats.uniform(-1, 4),
    "student_t(3)": stats.t(3),
    "exponential(2)": stats.expon(scale=2),
    "gamma(0.4, 3)": stats.gamma(0.4, scale=3),
    "gamma(7, 0.5)": stats.gamma(7, scale=0.5),
    "beta(0.5, 0.7)": stats.beta(0.5, 0.7),
    "beta(2, 5)": stats.beta(2, 5),
    "chisq(3)": stats.chi2(3),
    "lognormal(1, 0.5)": stats.lognorm(0.5, scale=np.e),
    "laplace(2)": stats.laplace(scale=2),
    "qnorm(uniform(0, 1))": stats.norm(),
    "bernoulli(0.02)": stats.bernoulli(0.02),
    "choice(1, 2, 3)": stats.randint(1, 4),
    "poisson(2.5)": stats.poisson(2.5),
    "poisson(4000)": stats.poisson(4000),
    "binomial(12, 0.3)": stats.binom(12, 0.3),
    "binomial(5000, 0.9)": stats.binom(5000, 0.9),
}


def study(formulas, rows):
    inputs = {f"x{i}": formula for i, formula in enumerate(formulas)}
    return {"methods": {"ols": {"kind": "ols"}},
            "data": {"d": {"train": rows - 1, "test": 1, "inputs": inputs, "mean": 0}}}


def draws(formulas, rows, *arguments):
    printed = call("sample", write(study(formulas, rows)), *arguments).stdout
    return pd.read_csv(io.BytesIO(printed.encode()), usecols=range(len(formulas))).values


def spread_evenly(counts, law):
    """Uniform values, if the counts follow the law."""
    values, position = np.unique(counts, return_inverse=True)
    jitter = np.random.default_rng(1).random(len(counts))
    return law.cdf(values - 1)[position] + jitter * law.pmf(values)[position]


def test_each_distribution_in_its_body_and_its_tails():
    columns = draws(DISTRIBUTIONS, ROWS).T
    for (formula, law), x in zip(DISTRIBUTIONS.items(), columns):
        u = spread_evenly(x, law) if hasattr(law, "pmf") else law.cdf(x)
        assert stats.kstest(u, "uniform", mode="asymp").pvalue > 1e-4, formula
        for share in (1e-2, 1e-3, 1e-4, 1e-5, 1e-8):
            for count in ((u < share).sum(), (u > 1 - share).sum()):
                low, high = stats.binom.interval(1 - 1e-5, ROWS, share)
                assert low <= count <= high, (formula, share)


def test_the_largest_counts():
    x = draws(["binomial(2e9, 0.5)", "binomial(1e7, 0.5)", "poisson(2e9)"], 50000)
    for z in ((x - [1e9, 5e6, 2e9]) / np.sqrt([5e8, 2.5e6, 2e9])).T:
        assert stats.kstest(z, "norm").pvalue > 1e-4 and np.abs(z).max() < 5.5


def test_draws_are_uncorrelated_across_rows_variables_and_replications():
    formulas = ["normal(0, 1)", "normal(0, 1)", "uniform(-1, 1)", "student_t(9)"]
    rows = ROWS // 5
    x = np.hstack([draws(formulas, rows, "--replication", r) for r in (1, 2)])
    # Rows 8 apart are the two halves of one Box-Muller pair, and share a radius.
    shifted = np.hstack([np.roll(x, lag, axis=0) for lag in (0, 1, 2, 8, 16, 256)])
    correlations = np.corrcoef(shifted.T), np.corrcoef(np.abs(shifted).T)
    for matrix in correlations:
        assert np.abs(matrix[:8] - np.eye(8, 48)).max() < 4.5 / np.sqrt(rows)


def test_every_kernel_draws_the_same_bits():
    path = write(study(DISTRIBUTIONS, 700))
    assert call("sample", path).stdout == call("sample", path,
                                               env={"NETCARLO_KERNEL": "portable"}).stdout


def test_samples_nest_as_they_grow():
    formulas = [*DISTRIBUTIONS, "per(ceil(row / 7), normal(0, 1))", "fixed(uniform(0, 1))"]
    assert (draws(formulas, 601)[:13] == draws(formulas, 13)).all()


SERIES = {
    "garch": {"let": {"variance": "0.1 + 0.1*noise_lag1^2 + 0.8*variance_lag1"}, "burn_in": 70,
              "inputs": {"x": "y_lag1 + y_lag300"}, "mean": "0.3*x",
              "noise": "sqrt(variance) * normal(0, 1)"},
    "counts": {"let": {"base": "per(1, gamma(2, 1)) + fixed(uniform(0, 1))"},
               "inputs": {"x": "min(y_lag1, 9)"}, "mean": "base + log1p(x) + row / 100",
               "target": "poisson(mean)"},
    "panel": {"let": {"firm": "ceil(row / 10)", "luck": "per(firm, normal(0, 1))"}, "group": "firm",
              "inputs": {"x": "0.5*x_lag1 + per(round(x_lag1), normal(0, 1)) + uniform(0, 1)"},
              "mean": "luck + x", "noise": "student_t(5)", "keep": "mod(row, 10) != 1"},
}


@pytest.mark.parametrize("name, shard", [("garch", "1/1"), ("counts", "2/2"), ("panel", "1/1")])
def test_a_series_is_the_same_alone_and_beside_other_replications(name, shard):
    design = {"replications": 30, "predictions": "all",
              "data": {name: {"train": 300, "test": 30, **SERIES[name]}},
              "methods": {"input": {"kind": "formula", "predict": "x"}}}
    stored = table(run(design, "out.h5", "--threads", 1, "--shard", shard), "predictions")
    for replication in (2, 6, 10, 12, 30):
        alone = csv("sample", "study.yaml", "--replication", replication).query("set == 'test'")
        together = stored[stored.replication == replication]
        assert list(together.observed) == list(alone.y)
        assert list(together.predicted) == list(alone.x)


def test_a_series_that_breaks_down_spares_the_replications_beside_it():
    source = {"train": 20, "test": 5, "inputs": {"x": "x_lag1 + normal(0, 1)"},
              "mean": "sqrt(x + 7)"}
    design = {"replications": 30, "data": {"d": source}, "methods": {"ols": {"kind": "ols"}}}
    fits = table(run(design, "out.h5", "--threads", 1), "fits")
    write(changed(design, {"data.d.mean": 0}))
    breaks = [csv("sample", "study.yaml", "--replication", r).x.min() < -7 for r in range(1, 31)]
    assert any(breaks) and list(fits.status == "failed") == breaks
