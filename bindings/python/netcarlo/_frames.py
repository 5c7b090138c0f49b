"""Data frames from and to the binary columns of the executable.

pandas takes half a second to import, so that waits until a frame is needed.
"""
import json
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

NUMBERS = ("floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty")


def is_frame(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def is_pandas(value: Any) -> bool:
    pd = sys.modules.get("pandas")
    return pd is not None and isinstance(
        value, (pd.DataFrame, pd.Series, pd.Index, pd.api.extensions.ExtensionArray))


class Layout:
    """Columns of doubles, one after another. A column with `levels` has their codes."""

    def __init__(self, columns: Sequence[Mapping[str, Any]]) -> None:
        import pandas as pd
        self.pd, self.columns = pd, columns
        self.names = pd.Index([column["name"] for column in columns])
        self.rows = pd.RangeIndex(0)
        self.categories = {column["name"]: pd.CategoricalDtype(column["levels"])
                           for column in columns if "levels" in column}

    def read(self, descriptor: int, at: int, rows: int) -> Any:
        values = np.empty((len(self.columns), rows))
        if (done := os.preadv(descriptor, [values.data], at)) < values.nbytes:
            read_rest(descriptor, values.reshape(-1).view(np.uint8)[done:], at + done)
        if len(self.rows) != rows:
            self.rows = self.pd.RangeIndex(rows)
        # A view of an index has its own name, and shares the table in which labels are looked up.
        frame = self.pd.DataFrame(values.T, self.rows.view(), self.names.view(), copy=False)
        for name, dtype in self.categories.items():
            codes = np.nan_to_num(frame[name].to_numpy(), nan=-1).astype(int)
            frame[name] = self.pd.Categorical.from_codes(codes, dtype=dtype)
        return frame


def read_rest(descriptor: int, rest: np.ndarray, at: int) -> None:
    """Linux reads at most 2 GB at once."""
    while rest.size:
        done = os.preadv(descriptor, [rest.data], at)
        if done == 0:
            raise EOFError("the sample's columns are cut short")
        rest, at = rest[done:], at + done


def exported(sample: Any) -> tuple[list[dict[str, Any]], np.ndarray]:
    """Returns a sample's columns and their values, as a Layout reads them."""
    import pandas as pd
    if not isinstance(sample, (pd.DataFrame, Mapping)):
        raise TypeError("a built-in method, or one in another language, needs a data frame, and "
                        f"the sample is of class {type(sample).__name__}")
    frame = sample if isinstance(sample, pd.DataFrame) else pd.DataFrame(sample)
    columns: list[dict[str, Any]] = [{"name": str(name)} for name in frame.columns]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes):
        return columns, np.ascontiguousarray(frame.to_numpy(np.float64).T)
    values = np.empty(frame.shape[::-1])
    for column, row, (_, cells) in zip(columns, values, frame.items()):
        if pd.api.types.infer_dtype(cells) in NUMBERS:
            row[:] = cells.to_numpy(np.float64, na_value=np.nan)
        else:
            if not isinstance(cells.dtype, pd.CategoricalDtype):
                cells = cells.astype(str).where(cells.notna()).astype("category")
            column["levels"] = list(map(str, cells.cat.categories))
            row[:] = np.where(cells.isna(), np.nan, cells.cat.codes)
    return columns, values


def write_columns_file(frame: Any, path: Path) -> None:
    """The executable reads it as a source's `file`."""
    columns, values = exported(frame)
    header = json.dumps({"rows": len(frame), "columns": columns}, ensure_ascii=False)
    path.write_bytes(f"netcarlo columns 1\n{header}\n".encode() + values.astype("<f8").tobytes())
