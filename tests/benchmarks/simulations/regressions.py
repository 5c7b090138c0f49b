"""usage: regressions.py numpy|batched robust|long REPLICATIONS OUTPUT

The regressions beside this file, as fast as we can write them. Each replication gives the estimate
of the first slope, its HC1 standard error, interval, statistic and p-value, which netcarlo stores.
`batched` does many replications in each array operation.
"""
import math
import sys

import numpy as np
from scipy.special import stdtr, stdtrit

style, study, replications, output = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
rng = np.random.Generator(np.random.SFC64(1))
ROWS, INPUTS, BATCH = {"robust": (60, 2, 500), "long": (2000, 8, 5)}[study]
FREEDOM = ROWS - INPUTS - 1


def target(z: np.ndarray) -> np.ndarray:
    """Takes the noise's standard draws, and then the inputs."""
    if study == "robust":
        return z[1] + 0.5 * z[2] + (0.5 + np.abs(z[1])) * z[0]
    return z[1] + 0.5 * z[2] + np.exp(0.5 * z[3]) - z[4] * z[5] + np.exp(0.5 * z[1]) * z[0]


def by_numpy(results: np.ndarray) -> None:
    from scipy.linalg.lapack import dposv
    x, sides = np.empty((INPUTS + 1, ROWS)), np.zeros((2, INPUTS + 1))
    sides[1, 1] = 1
    for r in range(replications):
        rng.standard_normal(out=x)
        y = target(x)
        x[0] = 1
        x.dot(y, out=sides[0])
        solved = dposv(x.dot(x.T), sides.T)[1]
        fitted, weights = solved.T.dot(x)
        scores = (y - fitted) * weights
        results[r] = solved[1, 0], scores.dot(scores)


def by_batches(results: np.ndarray) -> None:
    columns, sides = np.empty((INPUTS + 1, BATCH, ROWS)), np.zeros((BATCH, INPUTS + 1, 2))
    x = columns.transpose(1, 0, 2)
    sides[:, 1, 1] = 1
    for part in results.reshape(-1, BATCH, 2):
        rng.standard_normal(out=columns)
        y = target(columns)
        columns[0] = 1
        sides[:, :, :1] = x @ y[:, :, None]
        solved = np.linalg.solve(x @ x.transpose(0, 2, 1), sides)
        fitted, weights = (solved.transpose(0, 2, 1) @ x).transpose(1, 0, 2)
        scores = (y - fitted) * weights
        part[:, 0], part[:, 1] = solved[:, 1, 0], np.einsum("ij,ij->i", scores, scores)


table = np.empty((replications, 2))
{"numpy": by_numpy, "batched": by_batches}[style](table)
estimate, se = table[:, 0], np.sqrt(table[:, 1]) * math.sqrt(ROWS / FREEDOM)
margin, statistic = stdtrit(FREEDOM, 0.975) * se, estimate / se
np.column_stack([estimate, se, estimate - margin, estimate + margin, statistic,
                 2 * stdtr(FREEDOM, -np.abs(statistic))]).tofile(output)
