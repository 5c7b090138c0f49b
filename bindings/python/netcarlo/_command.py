"""Starts the executable, which keeps MPI and signal handlers out of the interpreter."""
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from .errors import Error, InputError, Stopped

EXECUTABLE = str(Path(__file__).with_name("bin") / "netcarlo")
PREFIX = "netcarlo: "
ERROR_OF_STATUS = {2: InputError, 75: Stopped, 76: Stopped}


def flags(options: Mapping[str, object]) -> list[str]:
    """Spells retry_failed=True as --retry-failed, and threads=2 as --threads=2."""
    return [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in options.items() if value is not None and value is not False]


def relay(lines: Iterable[str], quiet: bool) -> list[str]:
    """Shows the messages as they come, and returns them all."""
    seen = []
    for line in lines:
        if not quiet or line.startswith(PREFIX + "warning"):
            print(line, end="", file=sys.stderr, flush=True)
        seen.append(line)
    return seen


def last_message(lines: Sequence[str]) -> str:
    """The last message says why a run failed. If a method did, an earlier one has the cause."""
    last = ""
    for line in lines:
        last = line if line.startswith(PREFIX) else last + line
    if last.startswith(PREFIX):  # mpirun adds lines of its own, under a row of dashes.
        last = last.removeprefix(PREFIX).split("\n-----")[0]
    last = re.sub(r"--(update|overwrite|retry-failed|accept-edits)",
                  lambda flag: flag[1].replace("-", "_") + "=True", last)
    method = last.partition(" has failed in every replication")[0]
    causes = [line.removeprefix(PREFIX) for line in lines
              if line.startswith(f"{PREFIX}{method} failed in replication ")]
    return "\n".join([re.sub(r" -o\b", " output=", last).strip(), *causes[:1]]).strip()


def call(*arguments: str, launcher: Sequence[str] = (), quiet: bool = True,
         is_done_once: str | None = None) -> str:
    """Returns what the command prints, or raises its error.

    After a message that starts with `is_done_once`, the exit status only describes the results.
    """
    # A study's `python3` is then this Python, which has this package.
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ.get("PATH", os.defpath)
    # In a session of its own it gets Ctrl-C only from here. A second one would end it at once.
    with TemporaryFile() as output, subprocess.Popen(
            [*launcher, EXECUTABLE, *arguments], stdin=subprocess.DEVNULL, stdout=output,
            stderr=subprocess.PIPE, encoding="utf-8", errors="replace",
            env={**os.environ, "PATH": path, "NETCARLO_PYTHON": sys.executable},
            start_new_session=True) as process:
        assert process.stderr
        try:
            lines = relay(process.stderr, quiet)
        except BaseException:
            process.terminate()
            relay(process.stderr, quiet)
            process.wait()
            raise
        is_done = is_done_once and any(line.startswith(PREFIX + is_done_once) for line in lines)
        if process.wait() != 0 and not is_done:
            error = ERROR_OF_STATUS.get(process.returncode, Error)
            raise error(last_message(lines).split(". To resume:")[0] if process.returncode > 0
                        else f"netcarlo was killed by signal {-process.returncode}")
        output.seek(0)
        return output.read().decode()
