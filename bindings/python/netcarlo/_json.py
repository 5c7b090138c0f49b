"""JSON from the values that users have at hand."""
import json
import os
import re
from collections.abc import Mapping
from typing import Any


def plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):  # as the numbers and arrays of NumPy and pandas have
        return value.tolist()
    raise TypeError(f"netcarlo takes numbers, text, lists and dicts, and not {value!r}")


def dumps(value: object, indent: int | None = None) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False, indent=indent)


def as_yaml(value: object) -> str:
    """JSON is YAML too, but for the numbers that are not finite."""
    text = dumps(value, indent=1)
    return re.sub(r'("(?:[^"\\]|\\.)*")|(Infinity)|NaN',
                  lambda found: found[1] or (".inf" if found[2] else ".nan"), text)
