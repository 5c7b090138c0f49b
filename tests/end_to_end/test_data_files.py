"""Data from files: their dialects, their columns and their splits."""
import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from harness import (ROOT, assert_same_tables, attribute, call, csv, mpirun, run, table, write)

CLEAN = """\
size,town,price
1.5,b,1200.25
-2,a,3
0.125,c,4
7,a,5.5
"""


def study(**source):
    return {"data": {"d": {"file": "d.csv", "target": "price", "split": {"last": 1}, **source}},
            "methods": {"ols": {"kind": "ols"}}}


def sample(content, *arguments, **source):
    Path("d.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return csv("sample", write(study(**source)), *arguments)


def lines(change, text=CLEAN):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")

DIALECTS = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR, and no last one": CLEAN.replace("\n", "\r").rstrip(),
    "quotes": lines(lambda _, line: '"' + line.replace(",", '","') + '"'),
    "spaces after commas": CLEAN.replace(",", " , "),
    "semicolons and decimal commas": SEMICOLONS,
    "semicolons and points": CLEAN.replace(",", ";"),
    "semicolons and thousands": "sep=;\n" + SEMICOLONS.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "quoted decimal commas": lines(lambda _, line: '"' + line.replace(";", '","') + '"',
                                   SEMICOLONS),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": lines(lambda _, line: "".join(f"{cell:>9}" for cell in line.split(","))),
    "title": "House price by town\nSource: survey, 2020\n\n" + CLEAN,
    "title above aligned": "The price list\n" + CLEAN.replace(",", "  "),
    "padded title": "price,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "R's write.csv": lines(lambda n, line: f'"{n or ""}",{line}'),
    "R's write.table": lines(lambda n, line: (f'"{n}" ' if n else "") + line.replace(",", " ")),
    "pandas' index": lines(lambda n, line: f"{n - 1 if n else ''},{line}"),
    "pandas' index, saved twice": lines(
        lambda n, line: f"{n - 1},{n - 1},{line}" if n else f",Unnamed: 0,{line}"),
    "Stata's numbers": CLEAN.replace("0.125", ".125").replace(",3", ",3.00e+00"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects(dialect):
    rows = sample(DIALECTS[dialect])
    assert list(rows.columns) == ["size", "town=b", "town=c", "y", "mean", "set"]
    assert rows.iloc[:, :4].values.tolist() == [
        [1.5, 1, 0, 1200.25], [-2, 0, 0, 3], [0.125, 0, 1, 4], [7, 0, 0, 5.5]]


REFUSALS = [
    (CLEAN.replace("-2", ""), {}, "d.csv:3: column 1 (size): the value is missing"),
    (CLEAN.replace(",c,", ",NA,"), {}, "d.csv:4: column 2 (town): the value is missing"),
    (CLEAN.replace("-2", "n/a"), {}, 'd.csv:3: column 1 (size): "n/a" is not a number'),
    (CLEAN.replace("5.5", "Inf"), {}, 'd.csv:5: column 3 (price): "Inf" is not a number'),
    ("x,price\n5%,1\n6%,2\n5%,3\n", {}, 'd.csv:2: column 1 (x): "5%" is not a number'),
    ("x;price\n1.250;1\n2.500;2\n3;3\n", {}, "d.csv:2: column 1 (x): 1.250 could be a decimal or"),
    ('x,price\n"1,250",1\n2,2\n3,3\n', {}, "d.csv:2: column 1 (x): 1,250 could be a decimal or"),
    ("x;price\n1,5;1\n2.5;2\n3;3\n", {}, "d.csv:3: column 1 (x): the file has both 2.5 and 1,5"),
    (CLEAN.replace("7,a,", "7,"), {}, "d.csv:5: this row has 2 values, and the header has 3"),
    (CLEAN.replace("5.5", "5,5"), {}, "d.csv:5: this row has 4 values, and the header has 3"),
    (CLEAN.replace("size,", ""), {}, "d.csv:1: the header has one name fewer"),
    (CLEAN.replace(",c,", ',"c,'), {}, "d.csv:4: a quote opens in this row and never closes"),
    (CLEAN.replace("town", "size"), {}, "d.csv:1: column 2 (size): column 1 has the same name"),
    (CLEAN.replace("town", ""), {}, "d.csv:2: column 2 (no name): name this column"),
    (CLEAN.replace("7,a", "7,A."), {}, 'd.csv:5: column 2 (town): "a" and "A." look like one'),
    (CLEAN.replace("7,a", "7,d"), {}, "d.csv:1: column 2 (town): this text differs in every row"),
    (CLEAN.replace(",c,", ",é,").encode("cp1252"), {}, "d.csv:4: this is not UTF-8 text"),
    (CLEAN.replace("price", "Price"), {}, 'd.csv has no column "price"; did you mean Price?'),
    ("1,2\n3,4\n", {}, "d.csv has no header"),
    ("", {}, "d.csv is empty"),
    ("size,price\n", {}, "d.csv has no rows below its header"),
    (CLEAN, {"inputs": ["sise"]}, 'unknown column "sise"; did you mean size?'),
    (CLEAN, {"inputs": ["price"]}, "the target price cannot be an input too"),
    (CLEAN, {"split": {"last": 3}}, "leave fewer than 2 to train on"),
    (CLEAN, {"split": {"test": 1.5}}, "test must be a share below 1 or a number of rows"),
    (CLEAN, {"file": "absent.csv"}, "absent.csv: No such file"),
]


@pytest.mark.parametrize("content, source, message", REFUSALS, ids=[r[2][:45] for r in REFUSALS])
def test_refusals(content, source, message):
    Path("d.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert message in call("run", write(study(**source)), status=2).stderr


def test_an_accent_is_one_category_however_it_is_encoded():
    rows = sample("town,price\n\u00e9,1\ne\u0301,2\na,3\na,4\n")
    assert rows.iloc[:, :-3].to_dict("list") == {"town=\u00e9": [1, 1, 0, 0]}


def test_the_decimal_mark_can_be_stated():
    content = "x;price\n1.250;1\n2.500;2\n3;3\n"
    assert list(sample(content, decimal="point").x) == [1.25, 2.5, 3]
    assert list(sample(content, decimal="comma").x) == [1250, 2500, 3]


def test_inputs_categories_constants_and_dropped_rows():
    content = ("note,x1,x2,code,one,price\n,1,5,10,1,1\nx,2,NaN,7,1,2\n,3,6,9.0,1,3\n"
               ",4,7,9,1,4\n,5,8,2,1,5\n")
    rows = sample(content, inputs=["code", "x1..x2", "one"], categorical=["code"], missing="drop")
    assert list(rows.columns[:5]) == ["code=9", "code=10", "x1", "x2", "one"]
    assert rows.iloc[:, :3].values.tolist() == [[0, 1, 1], [1, 0, 3], [1, 0, 4], [0, 0, 5]]
    assert "1 of 5 rows have a missing value" in call("run", "study.yaml", "-o", "out.h5").stderr
    assert list(table("out.h5", "predictions").row) == [5]


def test_inputs_do_not_take_the_names_of_the_last_columns():
    rows = sample("y,y_input,set,price\n1,2,3,4\n5,6,7,8\n9,10,11,12\n")
    assert list(rows.columns) == ["y_input_input", "y_input", "set_input", "y", "mean", "set"]
    assert list(rows.y) == [4, 8, 12]


NUMBERED = "x,price\n" + "".join(f"{row},{row}\n" for row in range(1, 101))


def test_random_splits_are_fresh_and_shuffled():
    first, second = (sample(NUMBERED, "--replication", r, split={"test": 0.07}) for r in (1, 2))
    assert sorted(first.x) == list(range(1, 101)) and list(first.set).count("test") == 7
    assert first.x[93:].is_monotonic_increasing and not first.x[:93].is_monotonic_increasing
    assert set(first.x[93:]) != set(second.x[93:])


def test_listed_splits():
    Path("rows.txt").write_text("9 3\r\n\r\n100,1, 50\r\n")
    rows = sample(NUMBERED, "--replication", 2, split={"rows": "rows.txt"})
    assert list(rows.x[rows.set == "test"]) == [1, 50, 100]
    assert "2 lines for 3 replications" in call("run", "study.yaml", "--replications", 3,
                                                status=2).stderr
    for listed, message in [("1\n0 4", 'rows.txt:2: "0" is not a row'), ("4 4", "listed twice")]:
        Path("rows.txt").write_text(listed)
        assert message in call("run", "study.yaml", status=2).stderr


def boston(split, replications):
    return {"replications": replications, "data": {"boston": {
        "file": str(ROOT / "configs/data/boston.csv"), "target": "medv", "split": split}},
        "methods": {"all": {"kind": "ols"}, "few": {"kind": "ols", "inputs": ["rm", "age"]}}}


def test_resampled_splits_get_nadeau_and_bengios_verdict():
    fits = table(run(boston({"test": 0.2}, 30)), "fits")
    logs = np.log(fits.mse.values[::2] / fits.mse.values[1::2])
    margin = stats.t.ppf(0.975, 29) * np.sqrt(logs.var(ddof=1) * (1 / 30 + 102 / 404))
    row = table("out.h5", "comparisons").iloc[0]
    assert [row.ratio_low, row.ratio_high] == pytest.approx(np.exp(logs.mean() + [-margin, margin]))
    assert row.verdict == "better" and table("out.h5", "summary").risk_median.isna().all()


def test_one_fixed_split_is_undecided_and_boston_has_its_ols_error():
    run(boston({"rows": str(ROOT / "configs/data/boston-test-rows.txt")}, 10))
    fit = table("out.h5", "fits").iloc[0]
    assert (round(fit.mse, 8), round(fit.mae, 8)) == (23.19559926, 3.46418581)
    assert table("out.h5", "comparisons").verdict[0] == "undecided"
    predictions = table("out.h5", "predictions")
    medv = pd.read_csv(ROOT / "configs/data/boston.csv").medv
    assert list(predictions.observed) == list(medv[predictions.row - 1])


def test_files_reach_the_ranks_and_are_known_by_their_checksum():
    Path("sub").mkdir()
    Path("sub/d.csv").write_text(NUMBERED)
    write({**study(split={"test": 0.2}), "replications": 20}, "sub/study.yaml")
    call("run", "sub/study.yaml", "-o", "mpi.h5", launcher=mpirun(3))
    assert attribute("mpi.h5", "sha256:d.csv") == hashlib.sha256(NUMBERED.encode()).hexdigest()
    assert_same_tables("mpi.h5", run(attribute("mpi.h5", "study"), "stored.h5"))

    Path("sub").rename("moved")
    assert "ols" in call("summary", "mpi.h5").stdout
    call("run", "moved/study.yaml", "-o", "mpi.h5", "--replications", 21)
    Path("moved/d.csv").write_text(NUMBERED + "7,7\n")
    refusal = call("run", "moved/study.yaml", "-o", "mpi.h5", "--replications", 21, status=2)
    assert "data.d.file, d.csv, has other contents now" in refusal.stderr
