"""The problems on which `auto` is measured. Each is a data frame whose last column is `y`.

The real ones come from R's packages MASS, carData, ggplot2 and mlbench. Four more have
standard splits. They are read from NAME.csv and NAME-test-rows.txt, in the folder that the variable
UCI names, if it is set.
"""
import io
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

import numpy as np
import pandas as pd

# The package and the data set, the target, and then the inputs or the columns to leave out.
REAL = {
    "cpus": "MASS::cpus perf . -name -estperf",
    "gilgais": "MASS::gilgais e80 .",
    "nlschools": "MASS::nlschools lang . -class",
    "ome": "MASS::OME Correct . -ID",
    "salaries": "carData::Salaries salary .",
    "slid": "carData::SLID wages .",
    "un": "carData::UN infantMortality . -region",
    "wong": "carData::Wong piq . -id",
    "diamonds": "ggplot2::diamonds price .",
    "midwest": "ggplot2::midwest percollege state area poptotal popdensity percwhite percblack "
               "perchsd percbelowpoverty percelderlypoverty inmetro",
    "mpg": "ggplot2::mpg hwy displ year cyl drv fl class",
    "ozone": "mlbench::Ozone V4 V5 V6 V7 V8 V10 V11 V12 V13",
    "servo": "mlbench::Servo Class .",
}
UCI = ["boston", "concrete", "energy", "yacht"]
# These six were kept for the final report, and played no part in the design of the recipe.
UNSEEN = {
    "chile": "carData::Chile statusquo .",
    "prestige": "carData::Prestige prestige . -census",
    "crabs": "MASS::crabs CW . -index",
    "sitka": "MASS::Sitka89 size .",
    "economics": "ggplot2::economics uempmed . -date",
    "txhousing": "ggplot2::txhousing median . -date -volume",
}
OTHER_OBJECTIVES: dict[str, tuple[str, dict]] = {
    "pima": ("mlbench::PimaIndiansDiabetes diabetes .", {"objective": "logistic"}),
    "glass": ("mlbench::Glass Type .", {"objective": "logistic"}),
    "ionosphere": ("mlbench::Ionosphere Class . -V2", {"objective": "logistic"}),
    "vehicle": ("mlbench::Vehicle Class .", {"objective": "logistic"}),
    "ornstein": ("carData::Ornstein interlocks .", {"objective": "poisson"}),
    "epil": ("MASS::epil y trt base age period", {"objective": "poisson"}),
    "boston90": ("MASS::Boston medv .", {"objective": "quantile", "quantile": 0.9}),
    "slid10": ("carData::SLID wages .", {"objective": "quantile", "quantile": 0.1}),
}
MOST_ROWS, SPLITS = 2000, 20


@dataclass
class Problem:
    rows: pd.DataFrame
    tests: list[np.ndarray]  # The test rows of each split count from 0.
    keys: dict = field(default_factory=dict)  # These go to the study's source.


def from_r(recipe: str, keys: dict) -> Problem:
    """Rows with a missing value are dropped. Each split tests on a fifth of the rest."""
    source, target, *inputs = recipe.split()
    package, name = source.split("::")
    script = f"data({name}, package = '{package}'); write.csv({name}, row.names = FALSE)"
    rows = pd.read_csv(io.BytesIO(subprocess.check_output(["Rscript", "-e", script])))
    if inputs[0] == ".":
        inputs = [column for column in rows if column != target and f"-{column}" not in inputs]
    rows = rows[[*inputs, target]].dropna().rename(columns={"y": "y_input", target: "y"})
    random = np.random.default_rng(1)
    rows = rows.iloc[random.permutation(len(rows))[:MOST_ROWS]]
    return Problem(rows, [random.permutation(len(rows))[:len(rows) // 5] for _ in range(SPLITS)],
                   keys)


def from_uci(name: str) -> Problem:
    """These have the standard splits of Hernandez-Lobato and Adams (2015)."""
    folder = Path(os.environ["UCI"])
    rows = pd.read_csv(folder / f"{name}.csv")
    lines = (folder / f"{name}-test-rows.txt").read_text().splitlines()
    return Problem(rows.rename(columns={rows.columns[-1]: "y"}),
                   [np.array(line.split(), int) - 1 for line in lines])


def friedman(x: np.ndarray) -> np.ndarray:
    return (10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3]
            + 5 * x[:, 4])


def steps(x: np.ndarray) -> np.ndarray:
    return 3.0 * (x[:, 0] > 0.3) + 4 * (x[:, 1] > 0.6) * (x[:, 2] < 0.5) + np.floor(4 * x[:, 3])


def decaying(x: np.ndarray) -> np.ndarray:
    return 4 * x @ (1 / np.arange(1, x.shape[1] + 1))


# The training rows, the uniform inputs, the mean, and the noise's standard deviation.
SIMULATED: dict[str, tuple[int, int, Callable, float]] = {
    "friedman": (1000, 10, friedman, 1),
    "small": (100, 6, friedman, 1),
    "large": (8000, 10, friedman, 3),
    "clean": (1000, 5, friedman, 0.05),
    "sparse": (600, 300, friedman, 1),
    "steps": (1000, 8, steps, 0.5),
    "linear": (500, 20, decaying, 1),
    "outliers": (1000, 8, friedman, 1),
}


def simulate(name: str) -> Problem:
    """Each split is the same: the targets of the last rows are the true mean, without noise."""
    train, inputs, mean, sd = SIMULATED[name]
    random = np.random.default_rng(2)
    x = random.uniform(size=(train + 1000, inputs))
    y = mean(x)
    y[:train] += sd * random.normal(size=train)
    if name == "outliers":
        y[:train] += random.standard_t(1.5, train)
        x[:train] *= np.where(random.uniform(size=(train, inputs)) < 0.003, 1000, 1)
    rows = pd.DataFrame(x).add_prefix("x").assign(y=y)
    return Problem(rows, [np.arange(train, len(y))] * 3)


def load(name: str) -> Problem:
    if name in SIMULATED:
        return simulate(name)
    if name in UCI:
        return from_uci(name)
    return from_r(*OTHER_OBJECTIVES[name]) if name in OTHER_OBJECTIVES else from_r(
        {**REAL, **UNSEEN}[name], {})


GROUPS = {"real": [*REAL, *(UCI if "UCI" in os.environ else [])], "simulated": list(SIMULATED),
          "objectives": list(OTHER_OBJECTIVES), "unseen": list(UNSEEN)}
