"""Which rows and columns a source gives to its methods, against pandas and statsmodels."""
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import harness
from harness import ROOT, call, changed, csv, run, table, write

SLOPE = {"slope": {"kind": "regression", "estimate": ["x"]}}
OLS = {"ols": {"kind": "ols"}}
LINE = {"train": 40, "test": 10, "inputs": {"x": "normal(0, 1)"}, "mean": "x",
        "noise": "normal(0, 1)"}
PANEL = {"train": 500, "burn_in": 100, "group": "firm",
         "let": {"firm": "ceil(row / 5)", "year": "mod(row - 1, 5) + 1",
                 "effect": "per(firm, normal(0, 1))", "u": "effect + normal(0, 1)",
                 "level": "u + effect + normal(0, 1)"},
         "inputs": {"x": "u - u_lag1"}, "target": "level - level_lag1", "estimands": {"x": 1}}


def study(source, methods=SLOPE, **more):
    return {"data": {"d": source}, "methods": methods, **more}


def sample(source, methods=SLOPE):
    return csv("sample", write(study(source, methods)))


def refusal(source, methods=SLOPE, **more):
    return harness.refusal(study(source, methods, **more))


def estimate(source, methods=SLOPE):
    return table(run(study(source, methods), "out.h5", "--overwrite"), "estimates").estimate[0]


def slope(frame, inputs):
    return sm.OLS(frame.y, sm.add_constant(frame[inputs])).fit().params["x"]


@pytest.fixture
def trial():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"arm": rng.choice(["none", "letter", "home visit"], 60),
                          "x": rng.normal(size=60)})
    frame["y"] = frame.x + rng.normal(size=60)
    frame.to_csv("d.csv", index=False)
    return frame


FILE = {"file": "d.csv", "target": "y"}


def test_rows_of_a_file_that_are_left_out_count_for_nothing(trial):
    trial.loc[trial.arm == "home visit", "x"] = np.nan
    trial.to_csv("d.csv", index=False)
    kept = trial[trial.arm != "home visit"].assign(none=lambda d: 1.0 * (d.arm == "none"))
    source = {**FILE, "keep": 'arm != "home visit"'}
    assert list(sample(source).columns) == ["arm=none", "x", "y", "mean", "set"]
    assert estimate(source) == pytest.approx(slope(kept, ["x", "none"]))


def test_a_file_takes_its_lags_before_it_keeps_rows(trial):
    drawn = sample({**FILE, "let": {"z": "log(x)"}, "inputs": ["x", "z", "x_lag1"],
                    "keep": "x > 0"})
    kept = trial.assign(x_lag1=trial.x.shift()).query("x > 0").dropna()
    np.testing.assert_allclose(drawn[["x_lag1", "z"]], np.c_[kept.x_lag1, np.log(kept.x)])


def test_keep_follows_the_vary_values(trial):
    results = run(study({**FILE, "keep": "row <= n"}, vary={"n": [20, 50]}))
    assert list(table(results, "scenarios").train_rows) == [20, 50]


def test_generated_rows_are_kept_on_both_sides_of_the_split():
    kept = sample(LINE).query("x > 0").reset_index(drop=True)
    pd.testing.assert_frame_equal(sample({**LINE, "keep": "x > 0"}), kept)
    assert estimate({**LINE, "keep": "x > 0"}) == pytest.approx(
        slope(kept[kept.set == "train"], ["x"]))


def test_a_window_has_the_kept_rows():
    source = {**LINE, "horizon": 1, "split": {"window": "rolling"}, "keep": "row > 40 - 25"}
    pairs = sample(source, OLS).to_numpy()[:, :3].astype(float)
    fit = sm.OLS(pairs[:-10, 2], sm.add_constant(pairs[:-10, :2])).fit()
    first = table(run(study(source, OLS)), "predictions").predicted[0]
    assert len(pairs) == 34 and first == pytest.approx(fit.params @ [1, *pairs[-10, :2]])


def test_a_program_keeps_rows_by_text(trial):
    write("import netcarlo, pandas\nnetcarlo.serve(lambda rows: pandas.read_csv('d.csv'))", "d.py")
    source = {"command": ["python3", "d.py"], "inputs": ["x"], "train": 60, "keep": "arm == 'none'"}
    np.testing.assert_allclose(sample(source).x, trial.x[trial.arm == "none"])


@pytest.mark.parametrize("source, message", [
    ({**FILE, "keep": 'arm == "leter"'}, 'no row has "leter" in the column arm'),
    ({**FILE, "keep": "arm == letter"}, 'compare text as in arm == "'),
    ({**FILE, "keep": 'x < "a"'}, "text can only be compared with a column"),
    ({**FILE, "keep": 'arm == "a'}, "never closed"),
    ({**FILE, "keep": "x > 99"}, "`keep` leaves no row"),
    ({**FILE, "keep": "row != 55", "split": {"window": "expanding", "last": 9}}, "at most 5"),
    ({**LINE, "keep": "row > 40"}, "`keep` leaves 0 training and 10 test rows"),
    ({**LINE, "keep": "row > 38"}, "3 folds need at least as many training rows"),
    ({**LINE, "keep": "row != 45", "horizon": 1}, "no row that is forecast may be left out"),
])
def test_mistakes_in_keep(trial, source, message):
    assert message in refusal(source, {"ols": {"kind": "ols", "folds": 3}})


@pytest.mark.parametrize("changes", [
    {}, {"inputs.x": "u > u_lag1", "target": "level"},
    {"inputs.x": "max(0, u_lag1)", "target": "level"},
    {"let.u": "u_lag1 / 2 + normal(0, 1)", "target": "level"},
    {"inputs.x": "y_lag1", "target": "level"},
    {"inputs.x": "u", "target": "level", "estimands.x": "u_lag1"},
])
def test_a_row_that_needs_a_lag_from_before_its_group_is_refused(changes):
    assert "`keep`" in refusal(changed(PANEL, changes))


def test_first_differences_cover_without_each_first_row():
    methods = changed(SLOPE, {"slope.cluster": "firm"})
    rows = table(run(study({**PANEL, "keep": "year > 1"}, methods, replications=1000)), "estimates")
    # Each tolerance is about 3.5 standard errors.
    assert rows.estimate.mean() == pytest.approx(1, abs=0.007)
    assert ((rows.low < 1) & (1 < rows.high)).mean() == pytest.approx(0.95, abs=0.025)


def test_a_recursion_and_what_feeds_it_start_from_zero():
    drawn = sample(changed(PANEL, {
        "inputs": {"x": "u", "last": "u_lag1", "guarded": "if(year > 1, level_lag1, 7)"},
        "target": "y_lag1 / 2 + last"}))
    firms = drawn.groupby(drawn.index // 5)
    np.testing.assert_allclose(drawn.y, (firms.y.shift() / 2 + firms.x.shift()).fillna(0))
    assert (drawn.guarded[::5] == 7).all()


@pytest.mark.parametrize("changes, inputs", [
    ({"let": {"t": "exp(y)"}, "target": "t"}, ["x"]),
    ({"let": {"share": "y / x", "twice": "2 * share", "square": "x^2"}}, ["x", "square"]),
    ({"let": {"a": "exp(y)", "t": "a + 1", "sibling": "y * x"}, "target": "t"}, ["x"]),
    ({"let": {"last": "y_lag1", "t": "y - y_lag1"}, "target": "t"}, ["x", "last"]),
    ({"let": {"t": "y / x"}, "target": "t", "inputs": ["x"]}, ["x"]),
    ({"let": {"t": "exp(y)"}, "target": "t", "horizon": 1}, ["x", "y_input", "t"]),
])
def test_the_default_inputs_do_not_give_the_target_away(trial, changes, inputs):
    assert list(sample({**FILE, "exclude": ["arm"], **changes}, OLS).columns[:-3]) == inputs


def test_a_horizon_gives_a_procedure_no_relative_of_the_target(trial):
    source = {**FILE, "exclude": ["arm"], "let": {"t": "2 * y"}, "target": "t", "horizon": 1}
    later = trial.assign(y=2 * trial.y.shift(-1)).dropna()
    assert estimate(source, {**SLOPE, **OLS}) == pytest.approx(slope(later, ["x"]))


def test_a_target_that_takes_every_column_needs_listed_inputs(trial):
    trial[["x", "y"]].to_csv("d.csv", index=False)
    assert "list the `inputs`" in refusal({**FILE, "let": {"t": "y / x"}, "target": "t"})


@pytest.mark.parametrize("changes, tested, is_last", [
    ({"date": "year"}, 12, True), ({"inputs": ["x_lag1"]}, 12, True),
    ({"let": {"z": "x - x_lag20"}, "inputs": ["z"]}, 8, True), ({"horizon": 2}, 12, True),
    ({}, 12, False), ({"keep": "row > 10"}, 10, False)])
def test_a_series_is_tested_on_its_last_fifth(trial, changes, tested, is_last):
    trial.assign(year=range(1901, 1961)).to_csv("d.csv", index=False)
    rows = table(run(study({**FILE, "inputs": ["x"], **changes}, OLS)), "predictions").row
    assert (list(rows) == list(range(61 - tested, 61))) == is_last


@pytest.mark.parametrize("changes, rows", [({}, 60), ({"date": "year"}, 60),
                                           ({"split": {"last": 10}}, 50)])
def test_a_predictor_takes_no_rows_from_a_procedure(trial, changes, rows):
    trial.assign(year=range(1901, 1961)).to_csv("d.csv", index=False)
    assert estimate({**FILE, "inputs": ["x"], **changes}, {**SLOPE, **OLS}) == pytest.approx(
        slope(trial[:rows], ["x"]))


@pytest.mark.parametrize("firm", ["mod(row, 5)", "ceil(row / 7)"])
def test_a_group_on_both_sides_of_the_split_must_be_asked_for(firm):
    source = {**LINE, "group": "firm", "let": {"firm": firm}}
    assert "row 41 is a test row" in refusal(source, OLS)
    assert list(table(run(study({**source, "test_groups": "known"}, OLS)), "fits").status) == ["ok"]


def test_a_file_can_be_split_within_its_groups(trial):
    source = {**FILE, "group": "arm"}
    assert "`test_groups: known`" in refusal({**source, "split": {"last": 5}}, OLS)
    rows = table(run(study({**source, "test_groups": "known"}, OLS)), "predictions").row
    assert len(rows) == 12 and trial.arm[rows - 1].nunique() > 1
    assert "needs a `group`" in refusal({**FILE, "test_groups": "known"})


IV = {"iv": {"kind": "regression", "estimate": ["x"], "instruments": {"x": ["arm"]}}}


@pytest.mark.parametrize("as_codes", [False, True])
def test_an_instrument_has_its_dummies_though_it_is_no_input(trial, as_codes):
    source = {**FILE, "inputs": ["x"]}
    if as_codes:
        trial.assign(arm=trial.arm.factorize()[0]).to_csv("d.csv", index=False)
        source["categorical"] = ["arm"]
    first_stage = trial.groupby("arm").x.transform("mean")
    assert estimate(source, IV) == pytest.approx(slope(trial.assign(x=first_stage), ["x"]))


@pytest.mark.parametrize("changes, has_risk", [
    ({}, True), ({"noise": "exponential(1) - 1"}, True), ({"keep": "x > 0"}, True),
    ({"noise": "exponential(1)"}, False), ({"keep": "y > 0"}, False),
    ({"burn_in": 20000}, True), ({"noise": "exponential(1)", "burn_in": 20000}, False)])
def test_the_risk_needs_centred_noise(changes, has_risk):
    source, methods = {**LINE, **changes}, {**OLS, "true": {"kind": "formula", "predict": "x"}}
    assert ("risk" in set(table(run(study(source, methods)), "measures").measure)) == has_risk
    compare = [{"method": "ols", "baseline": "true", "loss": "risk"}]
    call("plan", write(study(source, methods, compare=compare)), status=0 if has_risk else 2)


def test_only_the_stored_risks_of_noise_that_is_not_centred_are_stale():
    shutil.copytree(ROOT / "tests" / "formats" / "uncentred", ".", dirs_exist_ok=True)
    again = ["run", "study.yaml", "-o", "finished.h5"]
    assert table("finished.h5", "fits").risk.notna().all()
    assert "the noise of d, shift=1 is not centred" in call(*again, status=2).stderr
    assert "computing 1 of 2" in call(*again, "--update").stderr
    assert list(table("finished.h5", "fits").risk.notna()) == [True, False]
    call(*again, "--replications", 2)


def test_a_sample_has_every_column_that_a_method_sees():
    let = {"firm": "ceil(row / 5)", "town": "ceil(row / 10)", "arm": "row^2", "a1..a2": "-row",
           "hidden": 1}
    methods = {**changed(IV, {"iv.cluster": "town"}), "f": {"kind": "formula", "predict": "x + a2"}}
    drawn = sample({**LINE, "let": let, "group": "firm"}, methods)
    assert set(drawn.columns) == {"x", "firm", "town", "arm", "a2", "y", "mean", "set"}
    row = np.arange(1, 51)
    np.testing.assert_array_equal(drawn[["firm", "town", "arm", "a2"]].T,
                                  [np.ceil(row / 5), np.ceil(row / 10), row**2, -row])


@pytest.mark.parametrize("method, status", [
    ({"kind": "lasso"}, 2), ({"kind": "splines"}, 2), ({"kind": "ols"}, 0),
    ({"kind": "lasso", "objective": "squared"}, 0)])
def test_a_mean_does_not_pass_for_a_quantile(method, status):
    said = call("run", write(study({**LINE, "quantile": 0.1}, {"m": method})), status=status).stderr
    assert ("`objective: squared`" in said) == ("objective" not in method)


def test_known_groups_of_a_series_need_a_written_split(trial):
    """At random, a training row's lag would be a test row's target."""
    trial.assign(firm=np.arange(60) // 10).to_csv("d.csv", index=False)
    source = {**FILE, "inputs": ["y_lag1"], "group": "firm", "test_groups": "known"}
    assert "write a `split`" in refusal(source, OLS)
    run(study({**source, "split": {"test": 0.2}}, OLS))


def test_plan_counts_the_rows_that_are_kept():
    plan = call("plan", write(study({**LINE, "keep": "mod(row, 5) > 0"}, OLS))).stdout
    assert re.search(r"^d +1 +32 +8 ", plan, re.M)


def test_merged_results_and_their_report_list_the_regressors():
    wider = changed(LINE, {"inputs.w": "normal(0, 1)"})
    parts = [run({"data": {name: source}, "methods": SLOPE}, f"{name}.h5")
             for name, source in [("a", LINE), ("b", wider)]]
    call("merge", "-o", "both.h5", *parts)
    call("report", "both.h5")
    for text in call("summary", "both.h5").stdout, Path("both.html").read_text():
        assert "In a, slope regresses y on x." in text
        assert "In b, slope regresses y on x, w." in text


def test_the_studys_estimands_serve_each_source_that_has_none():
    sources = {"a": LINE, "b": {**LINE, "estimands": {"x": 5}}, "c": {**LINE, "estimands": {}}}
    design = {"vary": {"k": [2]}, "estimands": {"x": "k / 2"}, "data": sources, "methods": SLOPE}
    np.testing.assert_array_equal(table(run(design), "estimates").truth, [1, 5, np.nan])
    edited = write(changed(design, {"estimands.x": 2}))
    assert "data.a.estimands.x was" in call("run", edited, "-o", "out.h5", status=2).stderr
