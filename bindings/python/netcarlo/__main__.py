"""The command `netcarlo`, which hands its process over to the executable."""
import os
import signal
import sys

from ._command import EXECUTABLE


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that is inherited.
    os.environ.setdefault("NETCARLO_PYTHON", sys.executable)
    os.execv(EXECUTABLE, [EXECUTABLE, *sys.argv[1:]])


if __name__ == "__main__":
    main()
