"""Calls a user's function, and answers with its result or error, its warnings and its time."""
import os
import traceback
import warnings
from collections.abc import Callable
from time import process_time
from typing import Any

from ._answers import to_json
from ._functions import Function

PACKAGE_FOLDER = os.path.dirname(__file__)


class Unreadable(Exception):
    """The function returned, and its value cannot be sent."""


def error_members(error: BaseException) -> dict[str, Any]:
    """The traceback starts in the user's code. A message of this package needs none."""
    start = error.__traceback__
    while start and os.path.dirname(start.tb_frame.f_code.co_filename) == PACKAGE_FOLDER:
        start = start.tb_next
    message = " ".join(str(error).split())
    if isinstance(error, Unreadable):
        return {"error": message, "unreadable": True}
    if type(error).__module__.startswith(f"{__package__}.") and not start:
        return {"error": message}
    return {"error": f"{type(error).__name__}: {message}".removesuffix(": "),
            "traceback": "".join(traceback.format_exception(type(error), error, start))}


def sendable(encode: Callable[[Any], Any], value: Any) -> Any:
    try:
        return encode(value)
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise Unreadable(error) from None


class Recorder:
    """It takes over the warnings of the process, so there is only one."""

    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}
        self.seconds: float | None = None
        self.is_forked = False
        os.register_at_fork(after_in_child=lambda: setattr(self, "is_forked", True))
        warnings.showwarning = self.note_warning
        self.keep_filters()
        self.renew_filters()

    def note_warning(self, message: Warning | str, category: type[Warning], *_: Any,
                     **__: Any) -> None:
        self.warnings[f"{category.__name__}: {' '.join(str(message).split())}"] = None

    def keep_filters(self) -> None:
        """Each call starts with the filters of this moment."""
        self.filters = list(warnings.filters)

    def renew_filters(self) -> None:
        """Any new filter makes Python forget which warnings it has shown, and would not repeat."""
        warnings.filters[:] = self.filters  # type: ignore[index]
        warnings.simplefilter("default", append=True)
        self.warnings = {}
        self.keep_filters()

    def call(self, function: Function, arguments: dict[str, Any]) -> Any:
        """Only the user's own code counts toward the time."""
        start = process_time()
        try:
            return function.call(arguments)
        finally:
            self.seconds = process_time() - start

    def answer(self, work: Callable[[Any], str | None], request: Any) -> list[str]:
        """Returns the members of a JSON object. The work returns the JSON of its result, if any."""
        if self.warnings or warnings.filters != self.filters:
            self.renew_filters()
        self.seconds = None
        try:
            result = work(request)
            members = [] if result is None else [f'"result":{result}']
        except BaseException as error:
            if self.is_forked:
                raise
            members = [to_json(error_members(error))[1:-1]]
        if self.is_forked:  # A child that the function forked has returned from it too.
            os._exit(0)
        if self.seconds is not None:
            members.append(f'"seconds":{self.seconds:.7f}')
        if self.warnings:
            members.append(f'"warnings":{to_json(list(self.warnings))}')
        return members
