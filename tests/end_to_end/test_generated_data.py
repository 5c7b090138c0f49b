"""The formula language, seen through `sample`."""
import random

import numpy as np
import pytest
from scipy import stats

from harness import SMALL, call, changed, csv, run, table, write


def sample(source, *arguments, **top):
    study = {"data": {"d": {"train": 40, "test": 10, **source}}, "methods": {"m": {"kind": "ols"}}}
    return csv("sample", write({**study, **top}), *arguments)


def test_formulas_run_in_order():
    rows = sample({"let": {"hidden": "row^2"},
                   "inputs": {"x1": "hidden + k", "x2..x4": "2 * previous", "e": "normal(0, 1)"},
                   "mean": "x4 - e", "noise": "mean / 2"}, "--vary", "k=5", vary={"k": [1, 5]})
    assert list(rows.columns) == ["x1", "x2", "x3", "x4", "e", "y", "mean", "set"]
    assert list(rows.x4) == [8 * (row**2 + 5) for row in range(1, 51)]
    np.testing.assert_allclose(rows.y, 1.5 * (rows.x4 - rows.e), rtol=1e-15)
    assert list(rows.set) == ["train"] * 40 + ["test"] * 10


def random_formula(rng, depth):
    """One formula in our language and in Python's."""
    if depth == 0 or rng.random() < 0.1:
        return (rng.choice(["a", "a", "b", "0.5", "2", "3", "-a", "-0.25"]),) * 2
    (x, python_x), (y, python_y) = (random_formula(rng, depth - 1) for _ in range(2))
    operator = rng.choice(["+", "-", "*", "+", "-", "*", "/", "^", "&&", "||"])
    if operator in "+-*":
        form = rng.choice(["{} {} {}", "({} {} {})"])
        return form.format(x, operator, y), form.format(python_x, operator, python_y)
    if operator in "/^":
        number = rng.choice("1234")
        return f"({x}){operator}{number}", f"({python_x}){operator.replace('^', '**')}{number}"
    word = "and" if operator == "&&" else "or"
    return f"(a > 1 {operator} -0.5) * {y}", f"bool(a > 1 {word} -0.5) * {python_y}"


def test_random_formulas_agree_with_python():
    rng = random.Random(1)
    formulas = [random_formula(rng, 3) for _ in range(1000)]
    rows = sample({"train": 3, "test": 2, "mean": 0, "inputs": {
        "a": "uniform(0.5, 1.5)", "b": "normal(0, 1)",
        **{f"f{i}": ours for i, (ours, _) in enumerate(formulas)}}})
    for i, (ours, pythons) in enumerate(formulas):
        expected = [eval(pythons, {"a": a, "b": b}) for a, b in zip(rows.a, rows.b)]
        np.testing.assert_allclose(rows[f"f{i}"], expected, rtol=1e-10, atol=1e-12, err_msg=ours)


def test_lags_and_burn_in():
    source = {"inputs": {"a": "y_lag1", "b": "y_lag3", "c1..c2": "previous_lag1", "t": "row"},
              "mean": "0.5 * a + noise_lag2", "noise": "normal(0, 1)"}
    rows = sample(source)
    for column, lag in [("a", 1), ("b", 3), ("c1", 4), ("c2", 5)]:
        assert list(rows[column]) == list(rows.y.shift(lag, fill_value=0))
    noise = rows.y - rows["mean"]
    np.testing.assert_allclose(rows["mean"], 0.5 * rows.a + noise.shift(2, fill_value=0),
                               atol=1e-14)
    burnt = sample({**source, "burn_in": 7})
    assert burnt.iloc[:43, :-1].values.tolist() == rows.iloc[7:, :-1].values.tolist()


def test_draws_have_scipys_distributions():
    laws = {"normal(2, 3)": stats.norm(2, 3), "uniform(-1, 4)": stats.uniform(-1, 5),
            "student_t(3)": stats.t(3), "student_t(1.5)": stats.t(1.5),
            "exponential(2)": stats.expon(scale=2),
            "normal(0, 1) + normal(0, 1)": stats.norm(0, 2**0.5)}
    inputs = {f"x{i}": formula for i, formula in enumerate(laws)}
    rows = sample({"train": 20000, "mean": "0",
                   "inputs": {**inputs, "b": "bernoulli(0.3)", "c": "choice(1, 5, 5, 9)"}})
    for name, law in zip(inputs, laws.values()):
        assert stats.kstest(rows[name], law.cdf).pvalue > 1e-4, name
    assert stats.binomtest(int(rows.b.sum()), len(rows), 0.3).pvalue > 1e-4
    assert stats.chisquare(rows.c.value_counts()[[1, 5, 9]],
                           len(rows) * np.array([0.25, 0.5, 0.25])).pvalue > 1e-4
    ranks = rows[list(inputs)].rank()
    four_errors = 4 / len(rows)**0.5
    assert np.abs(ranks.corr().values - np.eye(len(inputs))).max() < four_errors
    assert abs(ranks.x0.autocorr()) < four_errors


def test_draws_depend_on_names_and_rows_only():
    source = {"inputs": {"x": "normal(0, s)"}, "mean": "x"}
    plain = sample(source, vary={"s": [1, 2]})
    assert list(sample(source, "--vary", "s=2.0", vary={"s": [1, 2]}).x) == list(2 * plain.x)
    longer = sample({"train": 90, "inputs": {"w": "normal(0, 1)", "x": "normal(0, 1)"}, "mean": 0})
    assert list(longer.x[:50]) == list(plain.x)
    assert not set(sample(source, "--replication", 2, vary={"s": [1]}).x) & set(plain.x)
    assert not set(sample(source, vary={"s": [1]}, seed=2).x) & set(plain.x)


def test_vary_values_may_be_text_lists_and_formulas():
    study = changed(SMALL, {
        "replications": 1, "data.bent.noise": "$e",
        "vary": {"e": ["normal(0, 1)", "0"], "shape": [[3, 2], "shallow"]},
        "methods": {"net": {"kind": "network", "architecture": "$shape", "size": 5}}})
    fits = table(run(study), "fits")
    assert fits[["e", "shape", "widths"]].values.tolist() == [
        [e, *shape] for e in ("normal(0, 1)", "0") for shape in (["3-2", "3-2"], ["shallow", "5"])]
    assert list(fits.mse == fits.risk) == [False, False, True, True]


def test_unusable_values_are_refused_at_once_or_recorded():
    always = changed(SMALL, {"data.bent.inputs.x2": "log(x1 - 100)"})
    assert "x2 is NaN in row 1" in call("run", write(always), status=2).stderr
    rarely = changed(SMALL, {"replications": 40, "data.bent.inputs.x2": "sqrt(x1 + 2.9)"})
    fits = table(run(rarely), "fits")
    failed = fits[fits.status == "failed"]
    assert 0 < len(failed) < len(fits)
    assert failed.message.str.match(r"x2 is NaN in row \d+").all() and failed.mse.isna().all()
    assert table("out.h5", "summary").failed.sum() == len(failed)


@pytest.mark.parametrize("arguments, message", [
    (["--data", "bend"], "did you mean bent?"),
    (["--vary", "z=9"], 'unknown value "9"; choose 8 or 12'),
    (["--vary", "z"], "NAME=VALUE"),
    (["--replication", "0"], "--replication must be a whole number from 1"),
])
def test_sample_refuses(arguments, message):
    assert message in call("sample", write(SMALL), *arguments, status=2).stderr
