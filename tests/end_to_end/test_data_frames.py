"""A data frame that the packages have saved, as a source's `file`."""
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from harness import assert_same_tables, call, csv, run, table, write

SLOPE = {"slope": {"kind": "regression", "estimate": ["x"]}}
FRAME = {"file": "d.columns", "target": "y"}


def save(frame):
    columns, values = [], []
    for name, column in frame.items():
        is_factor = column.dtype == "category"
        columns.append({"name": name, **({"levels": list(column.cat.categories)} if is_factor
                                         else {})})
        values.append(column.cat.codes.where(column.notna()) if is_factor else column)
    header = json.dumps({"rows": len(frame), "columns": columns})
    Path("d.columns").write_bytes(f"netcarlo columns 1\n{header}\n".encode()
                                  + np.array(values, "<f8").tobytes())


def study(source, methods=SLOPE):
    return {"replications": 2, "data": {"d": source}, "methods": methods}


@pytest.fixture
def trial():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"firm": np.repeat(np.arange(10.0), 6), "x": rng.normal(size=60),
                          "arm": pd.Categorical(rng.choice(["a", "b", "c"], 60))})
    frame["y"] = frame.x + frame.arm.cat.codes + rng.normal(size=60)
    return frame


@pytest.mark.parametrize("keys", [
    {}, {"group": "firm", "inputs": ["x", "x_lag1", "arm_lag1"]}, {"categorical": ["firm"]},
    {"let": {"z": "x^2 - y_lag1"}, "keep": 'arm != "b"'}, {"missing_values": [3, "b"]},
    {"horizon": 2, "split": {"window": "rolling", "size": 40}}])
def test_it_gives_the_numbers_of_the_same_file(trial, keys):
    if "horizon" not in keys:
        trial.loc[5, "x"] = trial.loc[9, "arm"] = np.nan
    save(trial)
    trial.to_csv("d.csv", index=False)
    methods, source = {**SLOPE, "ols": {"kind": "ols"}}, {**FRAME, "missing": "drop", **keys}
    assert_same_tables(run(study(source, methods)),
                       run(study({**source, "file": "d.csv"}, methods), "text.h5"))


def test_no_digit_or_level_is_lost_and_the_first_level_is_the_base(trial):
    trial["arm"] = trial.arm.cat.rename_categories(["z", "NA", "b"]).cat.add_categories("unused")
    save(trial)
    drawn = csv("sample", write(study(FRAME)))
    assert list(drawn.columns[:4]) == ["firm", "x", "arm=NA", "arm=b"] and drawn.x.equals(trial.x)
    rows = table(run(study(FRAME, {"m": {"kind": "regression", "estimate": {"b": "arm=b"}}})),
                 "estimates")
    used = trial.assign(arm=trial.arm.cat.remove_unused_categories())
    assert rows.estimate[0] == pytest.approx(
        smf.ols("y ~ firm + x + arm", used).fit().params["arm[T.b]"])


@pytest.mark.parametrize("keys, message", [
    ({}, "the data frame, row 6 of x: the value is missing"),
    ({"target": "yy"}, 'no column "yy" to be the `target`'), ({"lines": [1]}, "with `keep`")])
def test_mistakes(trial, keys, message):
    trial.loc[5, "x"] = np.nan
    save(trial)
    assert message in call("run", write(study({**FRAME, **keys})), status=2).stderr


def test_a_file_that_is_cut_short_is_refused(trial):
    save(trial)
    Path("d.columns").write_bytes(Path("d.columns").read_bytes()[:-8])
    assert "damaged" in call("run", write(study(FRAME)), status=2).stderr
