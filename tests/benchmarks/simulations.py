"""Times ordinary studies in netcarlo, NumPy, Numba and base R, on one core.

It needs SciPy and h5py, and Numba 0.57 or later for that peer. Give NumPy and R a fast BLAS, such
as OpenBLAS. Each is timed from the start of its process to its results file, and the best of three
runs counts. The mean test error or standard error is printed too, to show that all do the same
work. Numba and R skip the regressions.
"""
import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np

HERE = Path(__file__).resolve().parent / "simulations"
NETCARLO = Path(os.environ.get("NETCARLO", HERE.parents[2] / "build" / "netcarlo")).resolve()
REPLICATIONS = {"wide": 20000, "small": 200000, "garch": 20000, "robust": 200000, "long": 10000}
REGRESSIONS = ["robust", "long"]
PEERS = ["numpy", "batched", "numba", "r"]

# Runs a study, and returns the seconds and the mean test error or standard error.
Runner = Callable[[str], tuple[float, float]]


def timed(*command: object) -> float:
    began = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, capture_output=True)
    return time.perf_counter() - began


def netcarlo(program: Path) -> Runner:
    def run(study: str) -> tuple[float, float]:
        Path("out.h5").unlink(missing_ok=True)
        seconds = timed(program, "run", HERE / f"{study}.yaml", "-o", "out.h5", "--threads", 1,
                        "--replications", REPLICATIONS[study])
        table, column = ("estimates", "se") if study in REGRESSIONS else ("fits", "mse")
        with h5py.File("out.h5") as file:
            return seconds, file[table][column].mean()
    return run


def peer(name: str) -> Runner:
    def run(study: str) -> tuple[float, float]:
        script, column = ("regressions.py", 1) if study in REGRESSIONS else ("loops.py", 0)
        command = (["Rscript", HERE / "loops.R"] if name == "r"
                   else [sys.executable, HERE / script, name])
        seconds = timed(*command, study, REPLICATIONS[study], "out.bin")
        return seconds, np.fromfile("out.bin").reshape(REPLICATIONS[study], -1)[:, column].mean()
    return run


def compare(study: str, rivals: dict[str, Runner]) -> None:
    ours = 0.0
    for name, run in rivals.items():
        if study in REGRESSIONS and name in ["numba", "r"]:
            continue
        seconds, error = run(study)
        if seconds < 5:  # A long run varies little.
            seconds = min(seconds, *(run(study)[0] for _ in range(2)))
        ours = ours or seconds
        print(f"{study},{name},{1e6 * seconds / REPLICATIONS[study]:.2f},{seconds / ours:.2f},"
              f"{error:.4f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", nargs="+", choices=REPLICATIONS, default=list(REPLICATIONS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--other", type=Path, help="another build of netcarlo to time")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    rivals = {"netcarlo": netcarlo(NETCARLO)} | {name: peer(name) for name in arguments.peers}
    if arguments.other:
        rivals["other"] = netcarlo(arguments.other.resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print("study,program,us_a_replication,ratio,error")
        for study in arguments.studies:
            compare(study, rivals)


if __name__ == "__main__":
    main()
