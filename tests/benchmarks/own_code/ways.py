"""usage: python3 ways.py loop|generated|own ROWS INPUTS REPLICATIONS"""
import sys

import numpy as np
import pandas as pd
from ols import ols

way, (rows, inputs, replications) = sys.argv[1], map(int, sys.argv[2:])
names = [f"x{i + 1}" for i in range(inputs)]


def draw(rng: np.random.Generator) -> pd.DataFrame:
    X = rng.standard_normal((rows, inputs))
    y = X[:, 0] + rng.standard_normal(rows)
    return pd.DataFrame(np.column_stack([X, y]), columns=[*names, "y"])


if way == "loop":
    rng = np.random.default_rng(1)
    fits = pd.DataFrame([ols(draw(rng)) for _ in range(replications)])
    coverage = ((fits.estimate - 1).abs() < 1.96 * fits.se).mean()
else:
    import netcarlo
    generated = {"line": {"train": rows, "inputs": dict.fromkeys(names, "normal(0, 1)"),
                          "mean": "x1", "noise": "normal(0, 1)"}}
    results = netcarlo.run(replications=replications, data=draw if way == "own" else generated,
                           estimands={"slope": 1}, methods={"ols": ols}, threads=1, overwrite=True,
                           quiet=True)
    coverage = results.performance.coverage[0]
assert abs(coverage - 0.95) < 0.05
