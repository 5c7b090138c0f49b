"""Seeded random inputs, each checked against Python or against another way to the same result."""
import csv as csv_module
import math
import random

import numpy as np
import pytest

from harness import SMALL, assert_same_tables, attribute, call, changed, csv, run, table, write

LEAVES = ["a", "b", "2", "0.25", "3e-1"]
FORMS = ["{} + {}", "{} - {}", "{} * {}", "({}) / (1 + abs({}))", "(-{})", "({})^2", "abs({})^0.5",
         "(({}) < ({}))", "min({}, {})", "max({}, {})", "sin({})", "tanh({})", "({})"]


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(LEAVES)
    return rng.choice(FORMS).format(*(random_formula(rng, rng.randrange(depth)) for _ in range(2)))


@pytest.mark.parametrize("seed", range(3))
def test_formulas_mean_what_they_do_in_python(seed):
    rng = random.Random(seed)
    formulas = {f"f{i}": f"0 + {random_formula(rng, 6)}".replace("(-", "(-1 * ", i % 2)
                for i in range(150)}
    write(changed(SMALL, {"data.bent.train": 4, "data.bent.test": 1, "data.bent.mean": "a",
                          "data.bent.inputs": {"a": "normal(0, 1)", "b": "uniform(0, 1)",
                                               **formulas}}))
    for row in csv("sample", "study.yaml").to_dict("records"):
        for name, formula in formulas.items():
            expected = eval(formula.replace("^", "**"), {**vars(math), **row})
            assert row[name] == pytest.approx(expected, rel=1e-9, abs=1e-12), formula


@pytest.mark.parametrize("seed", range(20))
def test_any_dialect_reads_back_to_the_bit(seed):
    rng = random.Random(seed)
    delimiter, mark = rng.choice([(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","),
                                  ("|", ".")])
    names = rng.sample(["a b", 'say "x"', "é", "p,q", "r;s", "x1", "two\nlines"], 3) + ["y"]
    values = [[rng.gauss(0, 1) * 10.0**rng.randint(-30, 30) for _ in names] for _ in range(6)]
    with open("data.csv", "w", newline="", encoding=rng.choice(["utf-8", "utf-8-sig"])) as file:
        writer = csv_module.writer(file, delimiter=delimiter,
                                   lineterminator=rng.choice(["\n", "\r\n"]),
                                   quoting=rng.choice([csv_module.QUOTE_ALL,
                                                       csv_module.QUOTE_MINIMAL]))
        writer.writerows([names, *([repr(v).replace(".", mark) for v in row] for row in values)])
    write(changed(SMALL, {"data.bent": {"file": "data.csv", "target": "y", "split": {"last": 1}}}))
    rows = csv("sample", "study.yaml")
    assert list(rows.columns[:4]) == names and rows[names].values.tolist() == values


def random_method(rng):
    training = {"optimizer": rng.choice(["adam", "sgd", "rmsprop"]), "epochs": rng.randint(1, 9),
                "batch": rng.choice([1, 7, 33, "full"]), "dropout": rng.choice([0, 0.3]),
                "warmup": rng.choice([0, 0.5])}
    return rng.choice([
        {"kind": "ols", "folds": rng.randint(2, 5)}, {"kind": "kernel"}, {"kind": "splines"},
        {"kind": "sparse", "active": 15, **training},
        {"kind": "network", "size": "$z", "ensemble": rng.randint(1, 3), **training},
        {"kind": "network", "size": "$z", "architecture": "random", "depth": 2, "candidates": 4,
         "select": rng.choice(["kfold", "halving", "naswot", "tenas"]), **training}])


@pytest.mark.parametrize("seed", range(8))
def test_a_study_grown_in_any_order_equals_its_stored_text(seed):
    rng = random.Random(seed)
    methods = {name: random_method(rng) for name in "abcd"}
    study = changed(SMALL, {"seed": rng.getrandbits(64), "methods": methods, "compare": [],
                            "data.bent.train": rng.randint(10, 70)})
    part = {name: methods[name] for name in rng.sample(list(methods), 2)}
    run(changed(study, {"methods": part, "vary.z": [12], "replications": 2}), "grown.h5")
    study["compare"] = [dict(zip(["method", "baseline"], rng.sample(list(methods), 2)))]
    run(study, "grown.h5", "--threads", rng.randint(1, 5))
    call("run", write(attribute("grown.h5", "study"), "stored.yaml"), "-o", "fresh.h5")
    assert_same_tables("grown.h5", "fresh.h5")
    fits = table("fresh.h5", "fits").dropna(subset="mse")
    assert len(fits) > 0 and (fits.mae <= np.sqrt(fits.mse)).all()
