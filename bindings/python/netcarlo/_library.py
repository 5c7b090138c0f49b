"""libnetcarlo through ctypes, which releases the GIL during every call."""
import ctypes
import json
import os
import re
import threading
import warnings
import weakref
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_ssize_t
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ._json import dumps
from .errors import Error, InputError

PROGRESS = CFUNCTYPE(c_int, c_double)  # It has no use for the pointer that follows.
WARNING = CFUNCTYPE(None, c_char_p, pointer)
BAD_INPUT = 2
Progress = Callable[[float], None] | None

# Each function of netcarlo.h that is used, with its result and then its arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "context_new": (pointer,),
    "context_free": (None, pointer),
    "message": (c_char_p, pointer),
    "on_progress": (None, pointer, PROGRESS, pointer),
    "on_warning": (None, pointer, WARNING, pointer),
    "table_new": (pointer, c_size_t),
    "table_free": (None, pointer),
    "table_add": (None, pointer, c_char_p, pointer, c_ssize_t, POINTER(c_char_p)),
    "fit": (c_int, pointer, pointer, c_char_p, POINTER(pointer)),
    "model_free": (None, pointer),
    "model_describe": (c_char_p, pointer),
    "model_outputs": (c_int, pointer),
    "model_find_class": (c_int, pointer, c_char_p),
    "predict": (c_int, pointer, pointer, pointer, c_char_p, pointer),
    "explain": (c_int, pointer, pointer, pointer, c_char_p, POINTER(c_char_p)),
    "partial_dependence": (c_int, pointer, pointer, pointer, c_char_p, POINTER(c_char_p)),
    "save": (c_int, pointer, pointer, c_char_p),
    "load": (c_int, pointer, c_char_p, POINTER(pointer)),
    "to_bytes": (c_int, pointer, pointer, POINTER(pointer), POINTER(c_size_t)),
    "from_bytes": (c_int, pointer, c_char_p, c_size_t, POINTER(pointer)),
    "architect": (c_int, pointer, c_char_p, POINTER(c_char_p)),
}
library = ctypes.CDLL(str(Path(__file__).with_name("lib") / "libnetcarlo.so.0"))
for _name, (_result, *_arguments) in SIGNATURES.items():
    _function = getattr(library, f"netcarlo_{_name}")
    _function.restype, _function.argtypes = _result, _arguments

# A child that was forked while another thread is inside HDF5 would wait for that thread for ever.
STORAGE_LOCK = threading.RLock()
os.register_at_fork(before=STORAGE_LOCK.acquire, after_in_parent=STORAGE_LOCK.release,
                    after_in_child=STORAGE_LOCK.release)


class Column(NamedTuple):
    name: str
    values: np.ndarray  # aligned doubles, with NaN for a missing value
    categories: Sequence[str] | None = None
    is_declared: bool = False  # Its type says that it has categories, which text alone does not.


def encoded(text: str) -> bytes:
    if "\0" in text:  # C would take it for the end.
        raise InputError(f"{text!r} has a NUL character")
    return text.encode()


def reworded(message: bytes) -> str:
    """The library writes `missing: drop` where Python has missing="drop"."""
    return re.sub(r"`(\w+): (\w+)`", r'\1="\2"', message.decode(errors="replace"))


@contextmanager
def table_of(columns: Sequence[Column]) -> Iterator[int]:
    table = library.netcarlo_table_new(len(columns[0].values))
    try:
        for name, values, categories, _ in columns:
            names = categories and (c_char_p * (len(categories) + 1))(*map(encoded, categories))
            library.netcarlo_table_add(table, encoded(name), values.ctypes.data,
                                       values.strides[0] // values.itemsize, names or None)
        yield table
    finally:
        library.netcarlo_table_free(table)


def watcher(progress: Progress, raised: list[BaseException]) -> Generator[bool, float, None]:
    """The progress callback, which answers whether to interrupt the work.

    Python raises KeyboardInterrupt as soon as it next runs. In a function that would be before any
    `try`, and ctypes would discard it. A generator resumes inside its `try`.
    """
    try:
        while True:
            share = yield False
            if progress:
                progress(share)
    except BaseException as error:
        if not isinstance(error, GeneratorExit):
            raised.append(error)
            yield True


class Context:
    """Makes one call, and turns its status and warnings into Python's."""

    def __init__(self) -> None:
        self.handle = library.netcarlo_context_new()
        weakref.finalize(self, library.netcarlo_context_free, self.handle).atexit = False
        # This callback runs no Python code, so a Ctrl-C cannot be lost in it.
        self.warnings: dict[bytes, None] = {}
        self.on_warning = WARNING(self.warnings.setdefault)
        library.netcarlo_on_warning(self.handle, self.on_warning, None)

    def check(self, status: int) -> None:
        for warning in self.warnings:
            warnings.warn(reworded(warning), stacklevel=5)
        if status != 0:
            message = reworded(library.netcarlo_message(self.handle))
            raise (InputError if status == BAD_INPUT else Error)(message)

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        self.check(function(self.handle, *arguments))

    def watch(self, progress: Progress, function: Callable[..., int], *arguments: object) -> int:
        """Makes a call that Ctrl-C can interrupt, and returns its status."""
        raised: list[BaseException] = []
        generator = watcher(progress, raised)
        next(generator)
        self.on_progress = PROGRESS(generator.send)
        library.netcarlo_on_progress(self.handle, self.on_progress, None)
        status = function(self.handle, *arguments)
        if raised:
            raise raised.pop()
        return status


class Model:
    """A fitted model, which pickles as the bytes of its file."""

    def __init__(self, handle: pointer) -> None:
        self.handle = handle
        weakref.finalize(self, library.netcarlo_model_free, handle).atexit = False
        self.description: dict[str, Any] = json.loads(library.netcarlo_model_describe(handle))

    def find_class(self, name: str) -> int:
        return library.netcarlo_model_find_class(self.handle, encoded(name))

    def predict(self, columns: Sequence[Column], settings: Mapping[str, object]) -> np.ndarray:
        """Returns a row for each row, and a column for each output."""
        outputs = np.empty((library.netcarlo_model_outputs(self.handle), len(columns[0].values)))
        with table_of(columns) as table:
            Context().call(library.netcarlo_predict, self.handle, table, dumps(settings).encode(),
                           outputs.ctypes.data)
        return outputs.T

    def explain(self, how: str, columns: Sequence[Column],
                settings: Mapping[str, object]) -> list[dict[str, Any]]:
        context, answer = Context(), c_char_p()
        with table_of(columns) as table:
            context.check(context.watch(None, getattr(library, f"netcarlo_{how}"), self.handle,
                                        table, dumps(settings).encode(), byref(answer)))
        return json.loads(answer.value or b"")

    def save(self, path: str | os.PathLike[str]) -> None:
        with STORAGE_LOCK:
            Context().call(library.netcarlo_save, self.handle, os.fsencode(path))

    def __reduce__(self) -> tuple[Callable[[bytes], "Model"], tuple[bytes]]:
        start, size = pointer(), c_size_t()
        with STORAGE_LOCK:
            Context().call(library.netcarlo_to_bytes, self.handle, byref(start), byref(size))
        return from_bytes, (ctypes.string_at(start, size.value),)


# Stored pickles name this function, so it must keep its name and its module.
def from_bytes(contents: bytes) -> Model:
    handle = pointer()
    with STORAGE_LOCK:
        Context().call(library.netcarlo_from_bytes, contents, len(contents), byref(handle))
    return Model(handle)


def load(path: str | os.PathLike[str]) -> Model:
    handle = pointer()
    with STORAGE_LOCK:
        Context().call(library.netcarlo_load, os.fsencode(path), byref(handle))
    return Model(handle)


def fit(columns: Sequence[Column], settings: Mapping[str, object], progress: Progress) -> Model:
    context, handle = Context(), pointer()
    with table_of(columns) as table:
        context.check(context.watch(progress, library.netcarlo_fit, table, dumps(settings).encode(),
                                    byref(handle)))
    return Model(handle)


def architect(settings: Mapping[str, object]) -> dict[str, Any]:
    context, answer = Context(), c_char_p()
    context.call(library.netcarlo_architect, dumps(settings).encode(), byref(answer))
    return json.loads(answer.value or b"")
