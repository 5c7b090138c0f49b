"""Double machine learning, against the scores of Chernozhukov et al. computed in NumPy."""
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit
from scipy.stats import norm, t

from harness import (ROOT, SANITIZED, assert_same_tables, call, changed, csv, mpirun, run, table,
                     write)

CONTROLS = ["x1", "x2"]
SOURCE = {"train": 203, "let": {"v": "normal(0, 1)", "firm": "ceil(row / 7)"},
          "inputs": {"x1..x2": "normal(0, 1)", "z": "bernoulli(logistic(x2 / 2))",
                     "d": "x1 / 2 + 2 * z - 1 + v > 0"},
          "mean": "d * (1 + x1 * fixed(per(1, uniform(1, 2)))) + x2", "noise": "normal(v / 2, 1)",
          "estimands": {"effect": 1}}


def study_of(model, **settings):
    columns = {"instrument": "z"} if model in ("pliv", "late") else {"inputs": CONTROLS}
    return {"data": {"s": SOURCE}, "methods": {"m": {
        "kind": "dml", "model": model, "estimate": {"effect": "d"}, "learner": {"kind": "glm"},
        **columns, **settings}}}


def predictions(path, repeat=1):
    rows = table(path, "nuisances").query("repeat == @repeat")
    return rows.pivot(index="row", columns="nuisance", values="predicted").reset_index(drop=True)


def contrast(value, p, name, arm, m):
    g0, g1 = p[f"{name}_0"], p[f"{name}_1"]
    return g1 - g0 + arm * (value - g1) / m - (1 - arm) * (value - g0) / (1 - m)


def scores(model, effect, data, p, trim):
    y, d, z = data.y, data.d, data.z
    if model in ("plr", "pliv"):
        weight = d - p.treatment if model == "plr" else z - p.instrument
        return -(d - p.treatment) * weight, weight * (y - p.outcome)
    if model == "late":
        m = p.instrument.clip(trim, 1 - trim)
        return -contrast(d, p, "treatment", z, m), contrast(y, p, "outcome", z, m)
    m = p.treatment.clip(trim, 1 - trim)
    if effect == "ate":
        return 0 * d - 1, contrast(y, p, "outcome", d, m)
    share, u = d.mean(), y - p.outcome_0
    return -d / share, d * u / share - m * (1 - d) * u / (share * (1 - m))


@pytest.mark.parametrize("settings", [{}, {"repeats": 4, "folds": 3, "trim": 0.35},
                                      {"cluster": "firm"}, {"folds": 1},
                                      {"learner": {"kind": "network", "size": 8, "epochs": 5}}])
@pytest.mark.parametrize("model, effect", [("plr", "ate"), ("irm", "ate"), ("irm", "att"),
                                           ("pliv", "ate"), ("late", "ate")])
def test_the_estimate_solves_the_score(model, effect, settings):
    row = table(run(study_of(model, effect=effect, **settings)), "estimates").iloc[0]
    data = csv("sample", "study.yaml")
    units = np.arange(203) // (7 if "cluster" in settings else 1)
    thetas, variances = [], []
    for repeat in range(1, settings.get("repeats", 1) + 1):
        a, b = scores(model, effect, data, predictions("out.h5", repeat), settings.get("trim", .01))
        thetas.append(-b.mean() / a.mean())
        variances.append(np.sum(np.bincount(units, a * thetas[-1] + b)**2) / a.sum()**2)
    theta, reference = np.median(thetas), norm
    if "cluster" in settings:
        variances, reference = np.array(variances) * 29 / 28, t(28)
    se = np.sqrt(np.median(np.array(variances) + (np.array(thetas) - theta)**2))
    assert len(set(thetas)) == len(thetas)
    np.testing.assert_allclose(
        row[["estimate", "se", "low", "high", "p_value"]].astype(float),
        [theta, se, *(theta + se * reference.ppf([0.025, 0.975])),
         2 * reference.sf(abs(theta / se))], rtol=1e-9)


def test_each_prediction_comes_from_the_other_folds_of_its_arm():
    rows = table(run(study_of("late")), "nuisances")
    data = csv("sample", "study.yaml")
    assert rows.groupby("nuisance").row.apply(sorted).tolist() == [list(range(1, 204))] * 5
    assert (rows.groupby("row").fold.nunique() == 1).all()
    fold = rows.groupby("row").fold.first().to_numpy()
    assert np.ptp(np.bincount(fold)[1:]) == 1 and np.ptp(np.bincount(fold, data.z)[1:]) <= 1
    assert np.ptp(pd.crosstab(fold, [data.z, data.d]).to_numpy(), axis=0).max() <= 1
    for (name, held), own in rows.groupby(["nuisance", "fold"]):
        role, _, arm = name.partition("_")
        train = data[(fold != held) & (data.z == int(arm) if arm else True)]
        model, target = {"outcome": (smf.ols, "y"), "treatment": (smf.logit, "d"),
                         "instrument": (smf.logit, "z")}[role]
        expected = model(f"{target} ~ x1 + x2", train).fit().predict(data.loc[own.row - 1])
        np.testing.assert_allclose(own.predicted, expected, atol=1e-7)


@pytest.mark.parametrize("changes", [{"methods.m.cluster": "firm"}, {"data.s.group": "firm"}])
def test_folds_keep_clusters_and_groups_whole(changes):
    rows = table(run(changed(study_of("irm"), changes)), "nuisances")
    assert (rows.groupby((rows.row - 1) // 7).fold.nunique() == 1).all() and rows.fold.max() == 5


def test_an_oracle_is_evaluated_in_each_arm():
    study = study_of("irm", learner={"kind": "formula", "predict": "mean"},
                     treatment_learner={"kind": "formula", "predict": "logistic(x1)"})
    p, data = predictions(run(study)), csv("sample", "study.yaml")
    slope = ((data["mean"] - data.x2 - 1) / data.x1)[data.d == 1].median()
    np.testing.assert_allclose(p.outcome_0, data.x2, atol=1e-12)
    np.testing.assert_allclose(p.outcome_1, 1 + slope * data.x1 + data.x2, atol=1e-12)
    np.testing.assert_allclose(p.treatment, expit(data.x1), atol=1e-12)


def test_one_sided_noncompliance_needs_no_fit():
    study = changed(study_of("late"), {"data.s.inputs.d": "z * (x1 + v > 0)"})
    assert (predictions(run(study)).treatment_0 == 0).all()
    assert table("out.h5", "estimates").status[0] == "ok"


def test_any_learner_serves_and_any_launch_gives_the_same_tables():
    forest = {"kind": "external", "options": {"n_estimators": 3},
              "command": ["python3", str(ROOT / "configs" / "external" / "forest.py")]}
    study = study_of("plr", learner={"kind": "network", "architecture": "random", "size": 8,
                                     "depth": 2, "candidates": 2},
                     treatment_learner={"kind": "lasso"})
    if not SANITIZED:  # The script needs the Python package.
        study["methods"]["forest"] = {**study["methods"]["m"], "learner": forest, "folds": 2}
    study["methods"]["auto"] = {"kind": "dml", "estimate": {"effect": "d"}, "folds": 2,
                                "learner": {"kind": "auto", "size": 8, "ensemble": 1}}
    study.update(replications=2, training={"epochs": 5})
    run(study, "alone.h5", "--threads", 1)
    assert set(table("alone.h5", "estimates").status) == {"ok"}
    run(study, "ranks.h5", launcher=mpirun(3), env={"NETCARLO_KERNEL": "portable"})
    assert_same_tables("alone.h5", "ranks.h5")
    assert table("alone.h5", "provenance/runs").tasks[0] == 2
    assert table("ranks.h5", "provenance/runs").tasks[0] > 18  # the parts of one replication


@pytest.mark.parametrize("model, changes, message", [
    ("irm", {"data.s.inputs.d": "x1 + v"}, "needs a binary treatment, and d is"),
    ("late", {"data.s.inputs.z": "1 + bernoulli(0.5)"}, "needs a binary instrument"),
    ("pliv", {"methods.m.instrument": None}, "needs one instrument"),
    ("pliv", {"methods.m.instrument": "zz"}, 'unknown name "zz"'),
    ("plr", {"methods.m.instrument": "z"}, "needs `model: pliv`"),
    ("plr", {"methods.m.effect": "att"}, "needs `model: irm`"),
    ("plr", {"methods.m.estimate": {"efect": "d"}}, "did you mean effect"),
    ("plr", {"methods.m.inputs": []}, "no controls"),
    ("plr", {"methods.m.cluster": "z"}, "too few clusters: the rows have 2"),
    ("plr", {"methods.m.learner": "lasso"}, "such as {kind: lasso}"),
    ("plr", {"methods.m.learner": {"kind": "network"}}, "size"),
    ("plr", {"methods.m.learner": {"kind": "ols", "interval": 0.9}}, "predicts a mean"),
    ("plr", {"methods.m.learner": {"kind": "formula", "predict": "x1"}}, "own `treatment_learner`"),
    ("plr", {"methods.m.repeats": 100000}, "more than 100000"),
])
def test_mistakes_are_refused_with_their_place(model, changes, message):
    error = call("run", write(changed(study_of(model), changes)), status=2).stderr
    assert message in error and "study.yaml:" in error


@pytest.mark.parametrize("model, treatment, kind, message", [
    ("irm", "x1 > 0", "lasso", "no overlap"),
    ("irm", "x1 > 0", "ols", "no overlap"),
    ("irm", "x1 > 0", "glm", "perfect separation"),
    ("irm", "0", "ols", "no overlap: the treatment d is 0 in every row"),
    ("irm", "row == 1", "ols", None),
    ("plr", "x1 - x2", "ols", "the controls explain all of the treatment"),
])
def test_a_sample_without_overlap_fails_under_any_launch(model, treatment, kind, message):
    study = changed(study_of(model, learner={"kind": kind}), {"data.s.inputs.d": treatment})
    row = table(run(study, "one.h5", "--threads", 1, status=1), "estimates").iloc[0]
    assert row.status == "failed" and (message or "no overlap") in row.message
    assert_same_tables("one.h5", run(study, "two.h5", "--threads", 2, status=1), complete=0)
