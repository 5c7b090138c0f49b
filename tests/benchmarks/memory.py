"""How the peak memory grows with the scenarios, in a run, a resume, a merge and a report.

    python3 tests/benchmarks/memory.py --scenarios 20 200 --replications 500

Each scenario has 6 regressions with 3 estimands. The files go to a temporary folder, under TMPDIR,
and take about 5 kB for each replication of each scenario.
"""
import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

NETCARLO = os.environ.get("NETCARLO", str(Path(__file__).resolve().parents[2] / "build/netcarlo"))
STEPS = ["plan says", "run", "resume", "merge", "report"]
JOURNAL_BYTES_A_REPLICATION = 18 * 7 * 8  # Each estimate has seven numbers.


def study(scenarios: int, replications: int) -> dict[str, object]:
    estimate: dict[str, object] = {"kind": "regression", "estimate": ["x1", "x2", "x3"]}
    methods = {se: dict(estimate, se=se) for se in ["classical", "hc0", "hc1", "hc2", "hc3"]}
    return {"replications": replications,
            "vary": {"b": [i / 10 for i in range(scenarios // 10)], "s": list(range(1, 11))},
            "data": {"d": {"train": 10, "inputs": {"x1..x3": "normal(0, 1)"}, "mean": "b * x1",
                           "noise": "normal(0, s)", "estimands": {"x1": "b", "x2": 0, "x3": 0}}},
            "methods": dict(methods, at90=dict(estimate, level=0.9))}


def start(*arguments: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen([NETCARLO, *arguments], stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL)


def peak_megabytes(*arguments: str) -> float:
    """The largest resident size of the command, or of a child such as gnuplot."""
    _, status, usage = os.wait4(start(*arguments).pid, 0)
    assert status == 0, arguments
    return usage.ru_maxrss * 1024 / 1e6


def planned_megabytes(threads: int) -> float:
    plan = subprocess.run([NETCARLO, "plan", "study.yaml"], capture_output=True, text=True).stdout
    fixed, each = (float(number) * {"M": 1, "G": 1e3}[unit]
                   for number, unit in re.findall(r"([\d.]+) (.)B", plan.split("Memory:")[1]))
    return fixed + threads * each


def kill_halfway(arguments: list[str], items: int) -> None:
    process, journal = start(*arguments), Path("out.h5.journal")
    while not journal.exists() or journal.stat().st_size < items * JOURNAL_BYTES_A_REPLICATION / 2:
        assert process.poll() is None, "the run ended before the kill; give more replications"
        time.sleep(0.002)
    process.kill()
    process.wait()


def measure(scenarios: int, options: argparse.Namespace) -> list[float]:
    Path("study.yaml").write_text(json.dumps(study(scenarios, options.replications)))
    run = ["run", "study.yaml", "--threads", str(options.threads)]
    peak = {"plan says": planned_megabytes(options.threads),
            "run": peak_megabytes(*run, "-o", "out.h5"),
            "report": peak_megabytes("report", "out.h5")}
    os.remove("out.h5")
    kill_halfway([*run, "-o", "out.h5"], scenarios * options.replications)
    peak["resume"] = peak_megabytes(*run, "-o", "out.h5")
    os.remove("out.h5")
    shards = [f"{i + 1}.h5" for i in range(options.shards)]
    for i, shard in enumerate(shards):
        peak_megabytes(*run, "--shard", f"{i + 1}/{options.shards}", "-o", shard)
    peak["merge"] = peak_megabytes("merge", "-o", "out.h5", *shards)
    return [peak[step] for step in STEPS]


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:<16}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scenarios", type=int, nargs="+", default=[20, 200],
                        help="multiples of 10")
    parser.add_argument("--replications", type=int, default=500)
    parser.add_argument("--shards", type=int, default=4)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    print_row("peak MB", STEPS)
    before: list[float] = []
    for scenarios in options.scenarios:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            peaks = measure(scenarios, options)
        print_row(f"{scenarios} scenarios", [f"{peak:.1f}" for peak in peaks])
        if before:
            print_row("  ratio", [f"{now / then:.2f}" for now, then in zip(peaks, before)])
        before = peaks


if __name__ == "__main__":
    main()
