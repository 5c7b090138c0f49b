"""Times OLS as the user's own function against a plain loop, on one core.

Every figure is from a whole process, with its start, its drawing and its summary. The scripts are
in own_code/. The package must be installed, or named by PYTHONPATH or R_LIBS. R also needs
SimDesign.
"""
import argparse
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

SCRIPTS = Path(__file__).resolve().with_suffix("")
SIZES = [(100, 3), (1000, 20)]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Language(NamedTuple):
    interpreter: str
    suffix: str
    library_variable: str
    ways: list[str]  # that its script `ways` knows. The first is the plain loop.


LANGUAGES = {
    "python": Language(sys.executable, ".py", "PYTHONPATH", ["loop", "generated", "own"]),
    "r": Language("Rscript", ".R", "R_LIBS", ["loop", "generated", "own", "simdesign"])}


def run_way(language: Language, way: str, rows: int, inputs: int, replications: int) -> None:
    subprocess.run([language.interpreter, SCRIPTS / f"ways{language.suffix}", way, str(rows),
                    str(inputs), str(replications)], check=True, stdout=subprocess.DEVNULL)


def run_served(language: Language, netcarlo: Path, library: Path | None, rows: int, inputs: int,
               replications: int) -> None:
    source = {"train": rows, "inputs": {f"x{i + 1}": "normal(0, 1)" for i in range(inputs)},
              "mean": "x1", "noise": "normal(0, 1)", "estimands": {"slope": 1}}
    method = {"kind": "external", "estimate": ["slope"],
              "command": [language.interpreter, str(SCRIPTS / f"served{language.suffix}")]}
    Path("served.yaml").write_text(json.dumps({
        "numerics": 2, "replications": replications, "data": {"line": source},
        "methods": {"ols": method}}))
    package = {language.library_variable: str(library)} if library else {}
    subprocess.run([netcarlo, "run", "served.yaml", "--threads=1", "--overwrite"], check=True,
                   env={**os.environ, **package}, capture_output=True)


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name: str, run: Callable[[int], None], least_seconds: float) -> tuple[float, float]:
    """Returns the elapsed and the processor microseconds of a replication, in a long enough run."""
    replications = 500
    while True:
        start, used = time.perf_counter(), processor_seconds()
        run(replications)
        elapsed, used = time.perf_counter() - start, processor_seconds() - used
        if used >= least_seconds:
            break
        replications = int(replications * 1.3 * least_seconds / used)
    print(f"  {name:16} {replications:7,} replications in {elapsed:5.1f} s: "
          f"{1e6 * elapsed / replications:6.0f} µs each", end="")
    return 1e6 * elapsed / replications, 1e6 * used / replications


def race(runs: dict[str, Callable[[int], None]], least_seconds: float) -> None:
    first = None
    for name, run in runs.items():
        times = measure(name, run, least_seconds)
        first = first or times
        print(f", {times[0] / first[0]:.3f} of the first ({times[1] / first[1]:.3f} by processor "
              "time)", flush=True)


def main() -> None:
    def whole_path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--seconds", type=float, default=10, help="the least time of a run")
    parser.add_argument("--serve", nargs=3, type=whole_path,
                        metavar=("NETCARLO", "OLD_NETCARLO", "OLD_LIBRARY"),
                        help="also times a `serve` script under this executable, and under an "
                             "earlier one with the folder in which its package is installed")
    options = parser.parse_args()
    language = LANGUAGES[options.language]
    os.environ.update(ONE_THREAD)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for size in SIZES:
            print("{:,} rows, {} inputs".format(*size))
            race({way: partial(run_way, language, way, *size) for way in language.ways},
                 options.seconds)
            if options.serve:
                new, old, old_library = options.serve
                race({"served, earlier": partial(run_served, language, old, old_library, *size),
                      "served": partial(run_served, language, new, None, *size)}, options.seconds)


if __name__ == "__main__":
    main()
