"""usage: loops.py numpy|batched|numba STUDY REPLICATIONS OUTPUT

The studies beside this file, as fast as we can write them. Each replication gives the mse, mae,
risk and train_mse that netcarlo stores. `batched` does many replications in each array operation.
"""
import math
import sys

import numpy as np

style, study, replications, output = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
rng = np.random.Generator(np.random.SFC64(1))
LAGS = np.abs(np.subtract.outer(np.arange(20), np.arange(20)))
FACTOR = np.linalg.cholesky(0.6 ** LAGS)
SHAPES = {"wide": (1000, 800, 20), "small": (50, 40, 2), "garch": (1000, 800, 1)}
ROWS, TRAIN, INPUTS = SHAPES[study]


def series(z: list[float]) -> list[float]:
    y, noise, variance, values = 0.0, 0.0, 0.0, [0.0]
    for draw in z:
        variance = 0.1 + 0.1 * noise * noise + 0.8 * variance
        noise = math.sqrt(variance) * draw
        y = 0.5 * y + noise
        values.append(y)
    return values


def by_numpy(results: np.ndarray) -> None:
    from scipy.linalg.lapack import dposv
    x, z = np.ones((INPUTS + 1, ROWS)), np.empty((INPUTS + 1, ROWS))
    train, test = x[:, :TRAIN], ROWS - TRAIN
    for r in range(replications):
        if study == "garch":
            values = np.array(series(rng.standard_normal(ROWS).tolist()))
            x[1], y = values[:-1], values[1:]
            mean = 0.5 * x[1]
        else:
            rng.standard_normal(out=z)
            if study == "wide":
                np.matmul(FACTOR, z[1:], out=x[1:])
                mean = x[1] + 0.5 * x[2] - x[3] * x[4]
            else:
                x[1:] = z[1:]
                mean = x[1] + 0.5 * x[2]
            y = mean + z[0]
        fitted = dposv(train.dot(train.T), train.dot(y[:TRAIN]))[1].dot(x)
        errors, gaps = y - fitted, mean[TRAIN:] - fitted[TRAIN:]
        inside, outside = errors[:TRAIN], errors[TRAIN:]
        results[r] = (outside.dot(outside) / test, np.abs(outside).sum() / test,
                      gaps.dot(gaps) / test, inside.dot(inside) / TRAIN)


def batch_of_series(count: int) -> np.ndarray:
    z, values = rng.standard_normal((ROWS, count)), np.zeros((ROWS + 1, count))
    noise, variance = np.zeros(count), np.zeros(count)
    for t in range(ROWS):
        variance = 0.1 + 0.1 * noise * noise + 0.8 * variance
        noise = np.sqrt(variance) * z[t]
        values[t + 1] = 0.5 * values[t] + noise
    return np.ascontiguousarray(values.T)


def by_batches(results: np.ndarray) -> None:
    size = 10 if study == "wide" else 1000
    x = np.ones((size, INPUTS + 1, ROWS))
    for part in results.reshape(-1, size, 4):
        if study == "garch":
            values = batch_of_series(size)
            x[:, 1], y = values[:, :-1], values[:, 1:]
            mean = 0.5 * x[:, 1]
        else:
            z = rng.standard_normal((size, INPUTS + 1, ROWS))
            x[:, 1:] = FACTOR @ z[:, 1:] if study == "wide" else z[:, 1:]
            mean = x[:, 1] + 0.5 * x[:, 2] - (x[:, 3] * x[:, 4] if study == "wide" else 0)
            y = mean + z[:, 0]
        train = x[:, :, :TRAIN]
        slopes = np.linalg.solve(train @ train.transpose(0, 2, 1), train @ y[:, :TRAIN, None])
        fitted = (slopes.transpose(0, 2, 1) @ x)[:, 0]
        errors, gaps = y - fitted, (mean - fitted)[:, TRAIN:]
        part[:] = np.column_stack([(errors[:, TRAIN:] ** 2).mean(1),
                                   np.abs(errors[:, TRAIN:]).mean(1), (gaps ** 2).mean(1),
                                   (errors[:, :TRAIN] ** 2).mean(1)])


def compiled_loop(rng: np.random.Generator, results: np.ndarray, rows: int, train: int,
                  inputs: int) -> None:
    x, y, mean = np.ones((rows, inputs + 1)), np.empty(rows), np.empty(rows)
    for r in range(len(results)):
        last, noise, variance = 0.0, 0.0, 0.0
        for t in range(rows):
            if inputs == 1:
                variance = 0.1 + 0.1 * noise * noise + 0.8 * variance
                noise = math.sqrt(variance) * rng.standard_normal()
                x[t, 1], mean[t] = last, 0.5 * last
            else:
                x[t, 1], noise = rng.standard_normal(), rng.standard_normal()
                for j in range(2, inputs + 1):
                    draw = rng.standard_normal()
                    x[t, j] = 0.6 * x[t, j - 1] + 0.8 * draw if inputs > 2 else draw
                mean[t] = x[t, 1] + 0.5 * x[t, 2] - (x[t, 3] * x[t, 4] if inputs > 2 else 0.0)
            last = y[t] = mean[t] + noise
        fitted = x @ np.linalg.solve(x[:train].T @ x[:train], x[:train].T @ y[:train])
        errors = y - fitted
        results[r, 0], results[r, 1] = (errors[train:] ** 2).mean(), np.abs(errors[train:]).mean()
        results[r, 2] = ((mean[train:] - fitted[train:]) ** 2).mean()
        results[r, 3] = (errors[:train] ** 2).mean()


def by_numba(results: np.ndarray) -> None:
    import numba
    numba.config.CACHE_DIR = "."  # so that the best of several runs has no compiling in it
    numba.njit(cache=True, fastmath=True)(compiled_loop)(rng, results, ROWS, TRAIN, INPUTS)


table = np.empty((replications, 4))
{"numpy": by_numpy, "batched": by_batches, "numba": by_numba}[style](table)
table.tofile(output)
