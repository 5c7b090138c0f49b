"""Reads rows from one version of a results file, at any later time."""
import os
import weakref
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import h5py
import numpy as np
import pandas as pd

from .errors import Error

BLOCK_BYTES = 1 << 20


class Stamp(NamedTuple):
    size: int
    modified: int


class HeldFile:
    """A descriptor keeps the version that it opened, even once that is replaced or deleted."""

    def __init__(self, path: str) -> None:
        self.path, self.descriptor = path, os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self.descriptor)
        self.first_stamp = self.stamp()

    def stamp(self) -> Stamp:
        status = os.fstat(self.descriptor)
        return Stamp(status.st_size, status.st_mtime_ns)

    @contextmanager
    def open(self) -> Iterator[h5py.File]:
        # Each use has a stream of its own, as threads and forks would share a position. Given a
        # path, HDF5 would want a lock, which some cluster filesystems lack.
        try:
            with open(f"/proc/self/fd/{self.descriptor}", "rb") as stream:
                with h5py.File(stream, "r") as file:
                    yield file
        finally:
            if self.stamp() != self.first_stamp:
                raise Error(f"{self.path} has been overwritten since it was opened; read it again")


def decoded(column: np.ndarray, decode: Callable[[bytes], str]) -> np.ndarray:
    if column.dtype.kind != "S":
        return column
    texts, positions = np.unique(column, return_inverse=True)  # A few names fill many rows.
    return np.array([decode(text) for text in texts], dtype=object)[positions]


@dataclass(frozen=True)
class StoredTable:
    """Some neighbouring rows of a table, which are still in the file."""
    file: HeldFile
    name: str
    rows: range

    def __len__(self) -> int:
        return len(self.rows)

    def load(self) -> pd.DataFrame:
        """The columns are filled a block of rows at a time, so that none is ever held twice."""
        with self.file.open() as file:
            dataset, decode = file[self.name], cache(bytes.decode)
            kind = dataset.dtype
            columns = {name: np.empty(len(self), object if kind[name].kind == "S" else kind[name])
                       for name in kind.names}
            step = BLOCK_BYTES // kind.itemsize + 1
            for first in range(0, len(self), step):
                rows = self.rows[first:first + step]
                block = dataset[rows.start:rows.stop]
                for name, column in columns.items():
                    column[first:first + step] = decoded(block[name], decode)
        return pd.DataFrame(columns, copy=False)

    def of_scenario(self, scenarios: pd.DataFrame, chosen: int) -> "StoredTable":
        """Rows are in the order of their scenarios, so bisection finds one scenario's."""
        with self.file.open() as file:
            dataset = file[self.name]
            names = [name for name in scenarios if name in dataset.dtype.names]
            if "data" not in names:
                return self
            keys = list(scenarios[names].itertuples(index=False, name=None))
            order = {key: place for place, key in enumerate(dict.fromkeys(keys))}

            def place_of(row: int) -> int:
                values = dataset[row][names].item()
                return order[tuple(v.decode() if isinstance(v, bytes) else v for v in values)]

            first, end = (bisect_left(self.rows, order[keys[chosen]] + step, key=place_of)
                          for step in (0, 1))
        return replace(self, rows=self.rows[first:end])
