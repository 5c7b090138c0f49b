"""Functions and estimators that the packages serve to a study."""
from pathlib import Path

import numpy as np
import pytest

from harness import SANITIZED, assert_same_tables, call, changed, run, table, write

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build has no packages")

STUDY = {"replications": 3,
         "data": {"line": {"train": 40, "test": 10, "inputs": {"x": "normal(0, 1)"}, "mean": "x",
                           "noise": "normal(0, 1)", "estimands": {"slope": 1}}}}


def script(name, code, **keys):
    is_r = name.endswith(".R")
    first_line = "library(netcarlo)" if is_r else "from netcarlo import serve"
    Path(name).write_text(f"{first_line}\n{code}")
    return {"command": ["Rscript" if is_r else "python3", name], **keys}


def method(name, code, **keys):
    return {"kind": "external", **script(name, code, **keys)}


def by_method(path, name, column):
    return table(path, name).groupby("method")[column].apply(np.array)


def test_noisy_predictors_equal_ols():
    methods = {
        "ols": {"kind": "ols"},
        "python": method("noisy.py", """
import os, numpy as np
print("half a line", end="", flush=True)
def predict(tr, te, opt):
    print(1, 2, 3); os.system("echo 4; cat"); print('{"id": 1, "predictions": []}')
    line = np.polyfit(tr.x, tr.y, opt["degree"])
    return {"predictions": np.polyval(line, te.x), "measures": {"rows": np.int64(len(tr))}}
serve(predict)""", options={"degree": 1}),
        "estimator": method("estimator.py", """
from sklearn.linear_model import Ridge
serve(Ridge(alpha=100))""", options={"alpha": 0}),
        "r": method("noisy.R", """
cat("half a line")
serve(function(train, test, options) {
  cat(1, 2, 3, "\\n"); system("echo 4"); print(summary(train))
  list(predictions = predict(lm(y ~ ., train), test), measures = c(rows = nrow(train)))
})""")}
    errors = by_method(run({**STUDY, "methods": methods}), "fits", "mse")
    for name in methods:
        np.testing.assert_allclose(errors[name], errors["ols"], rtol=1e-12)
    assert table("out.h5", "measures").query("measure == 'rows'").value.tolist() == [40] * 6


def test_procedures_equal_the_regression():
    methods = {
        "own": {"kind": "regression", "estimate": {"slope": "x"}},
        "python": method("slope.py", """
from scipy.stats import linregress
def estimate(train, level, test):
    assert level == 0.95 and test is None
    fit = linregress(train.x, train.y)
    return {"estimate": fit.slope, "se": fit.stderr}
serve(estimate)""", estimate=["slope"]),
        "r": method("slope.R", """
serve(function(rows_given) {
  fit <- coef(summary(lm(y ~ x, rows_given)))
  c(estimate = fit[2, 1], se = fit[2, 2])
})""", estimate=["slope"])}
    run({**STUDY, "methods": methods})
    for column in ("estimate", "se"):
        values = by_method("out.h5", "estimates", column)
        np.testing.assert_allclose([values["python"], values["r"]], [values["own"]] * 2, rtol=1e-12)


def test_classifiers_equal_the_logit():
    methods = {
        "glm": {"kind": "glm"},
        "python": method("logit.py", """
from sklearn.linear_model import LogisticRegression
serve(LogisticRegression(C=1e12, tol=1e-10))"""),
        "r": method("logit.R", 'serve(function(train, test) '
                    'predict(glm(y ~ x, binomial, train), test, "response"))')}
    run(changed(STUDY, {"methods": methods, "data.line.noise": None, "data.line.mean": None,
                        "data.line.target": "bernoulli(logistic(x))",
                        "data.line.objective": "logistic"}))
    predicted = by_method("out.h5", "predictions", "predicted")
    np.testing.assert_allclose([predicted["python"], predicted["r"]], [predicted["glm"]] * 2,
                               atol=1e-5)  # That is where their solvers stop.


def test_a_classifier_without_probabilities_is_sure_of_its_class():
    svm = method("svm.py", "from sklearn.svm import SVC\nserve(SVC())")
    run(changed(STUDY, {"data.line.noise": None, "data.line.mean": None,
                        "data.line.target": "x > 0", "data.line.objective": "logistic",
                        "methods.svm": svm}))
    predictions = table("out.h5", "predictions")
    assert set(predictions.predicted) == {0, 1}
    assert (predictions.predicted == predictions.observed).mean() > 0.8


def test_an_error_fails_only_its_fit():
    methods = {
        "python": method("fails.py", """
def predict(train, test):
    return test.x if train.y[0] > 0 else {}["gone"]
serve(predict)"""),
        "r": method("fails.R", 'serve(function(train, test) '
                    'if (train$y[1] > 0) test$x else stop("it is \\u00e9pouvantable"))'),
        "factor": method("factor.R", "serve(function(test) factor(test$x))")}
    fits = table(run({**STUDY, "replications": 8, "methods": methods}, status=1), "fits")
    assert set(zip(fits.method, fits.status, fits.message.str[:28])) == {
        ("python", "ok", ""), ("python", "failed", "KeyError: 'gone'"), ("r", "ok", ""),
        ("r", "failed", "it is épouvantable"), ("factor", "failed", "the predictions must be numb")}


def test_random_sources_and_methods_are_seeded_and_lose_no_digit():
    keys = {"inputs": ["x"], "train": 30, "test": 10}
    study = {"replications": 3, "data": {
        "python": script("draw.py", """
import numpy as np
serve(lambda n: {"x": np.random.normal(size=n) > 0, "y": np.full(n, 0.1 + 0.2)})""", **keys),
        "r": script("draw.R", "serve(function(n) list(x = rnorm(n) > 0, y = 0.1 + 0.2))", **keys)},
        "methods": {"tree": method("tree.py", """
from sklearn.linear_model import SGDRegressor
from sklearn.pipeline import make_pipeline
serve(make_pipeline(SGDRegressor()))""")}}
    assert_same_tables(run(study, "one.h5", "--threads", 1), run(study, "two.h5", "--threads", 2))
    assert set(table("one.h5", "predictions").observed) == {0.1 + 0.2}
    assert table("one.h5", "samples").sha256.is_unique


def test_an_estimator_can_ask_for_hidden_variables_and_shows_what_it_printed():
    methods = {
        "own": {"kind": "regression", "estimate": {"slope": "x"}, "instruments": {"x": ["z"]}},
        "wald": method("wald.R", "serve(function(train) with(train, "
                       "list(estimate = cov(y, z) / cov(x, z), se = 1)))", estimate=["slope"],
                       inputs=["x", "z"]),
        "lost": method("lost.R", 'serve(function(train) { print(names(train)); stop("no z") })',
                       estimate=["slope"])}
    study = changed(STUDY, {"methods": methods, "data.line.let": {"z": "normal(0, 1)"},
                            "data.line.inputs.x": "z + normal(0, 1)"})
    assert '[1] "x" "y"' in call("run", write(study), "-o", "out.h5", status=1).stderr
    estimates = by_method("out.h5", "estimates", "estimate")
    np.testing.assert_allclose(estimates["wald"], estimates["own"], rtol=1e-12)


def test_options_are_never_dropped_in_silence():
    keys = {"options": {"k": 2}}
    run({**STUDY, "methods": {
        "python": method("a.py", "serve(lambda tr, te, opts=None: te.x)", **keys),
        "r": method("a.R", "serve(function(tr, te, opts = NULL) te$x)", **keys),
        "kept": method("b.R", "serve(function(test, level = 2) test$x * level)")}}, status=1)
    fits = table("out.h5", "fits")
    assert (fits.message.str.contains("needs a parameter") == (fits.method != "kept")).all()
