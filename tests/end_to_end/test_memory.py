"""Memory does not grow with the rows, `plan` forecasts it, and what a run admits fits."""
import os
import re
import sys
from pathlib import Path

import pytest

from harness import SANITIZED, attribute, call, changed, start, wait_for, write

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitizers take memory of their own")

REGRESSION = {"kind": "regression", "estimate": ["x1", "x2"]}
ESTIMATES = {"replications": 100000,
             "data": {"d": {"train": 6, "inputs": {"x1..x2": "normal(0, 1)"}, "mean": "x1",
                            "noise": "normal(0, 1)", "estimands": {"x1": 1, "x2": 0}}},
             "methods": {se: {**REGRESSION, "se": se} for se in ["classical", "hc0"]}}
PREDICTIONS = {"replications": 1000, "predictions": "all",
               "data": {"d": {"train": 10, "test": 500, "inputs": {"x": "normal(0, 1)"},
                              "mean": "x", "noise": "normal(0, 1)"}},
               "methods": {"a": {"kind": "ols"}, "b": {"kind": "formula", "predict": "x"}}}
STUDIES = {
    "many estimates": ESTIMATES,
    "many predictions": PREDICTIONS,
    "many scenarios": changed(ESTIMATES, {"replications": 20, "vary": {"a": list(range(1000))}}),
    "large replications": changed(PREDICTIONS, {"replications": 8, "data.d.test": 50000})}
RUN = ["run", "study.yaml", "-o", "out.h5", "--threads", "1"]


def peak_bytes(*arguments):
    """A child of this large process would inherit its peak, so a small one stands between."""
    script = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
              "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    return 1024 * int(call(*arguments, launcher=[sys.executable, "-c", script]).stdout.split()[-1])


def sizes_in(text):
    return [float(number) * {"k": 1e3, "M": 1e6, "G": 1e9}[unit]
            for number, unit in re.findall(r"([\d.]+) ([kMG])B", text)]


@pytest.mark.parametrize("name", STUDIES)
def test_plan_forecasts_the_memory_and_the_file(name):
    file, fixed, thread = sizes_in(call("plan", write(STUDIES[name])).stdout)
    assert (fixed + thread) / 2.5 < peak_bytes(*RUN) < fixed + thread
    assert os.path.getsize("out.h5") == pytest.approx(file, rel=0.05)


def test_memory_does_not_grow_with_the_rows():
    peaks = []
    for replications in 500, 2000:  # The second file is larger by 66 MB.
        write(changed(PREDICTIONS, {"replications": replications}))
        peaks.append([peak_bytes(*RUN, "--overwrite"),
                      peak_bytes("merge", "out.h5", "-o", "merged.h5", "--overwrite")])
    (run_few, merge_few), (run_many, merge_many) = peaks
    assert merge_many < merge_few + 5e6
    assert run_many < run_few + 40e6  # The queues fill up while the disk is busy.


@pytest.mark.parametrize("limit", ["data", "as"])
@pytest.mark.parametrize("name", ["many estimates", "many predictions"])
def test_what_is_just_admitted_runs_and_resumes_under_its_cap(name, limit):
    def capped(size):
        return {"launcher": ["prlimit", f"--{limit}={size:.0f}"]}

    write(STUDIES[name])
    refusal = call(*RUN, status=2, **capped({"data": 95e6, "as": 140e6}[limit])).stderr
    cap = sizes_in(refusal)[0] + 1e6  # It says what the run would take.
    process = start(*RUN, **capped(cap))
    journal = Path("out.h5.journal")
    wait_for(lambda: journal.exists() and journal.stat().st_size > 15e6)
    process.kill()
    process.communicate()
    assert "incomplete" in call("status", "out.h5", **capped(cap)).stdout
    assert "already" in call(*RUN, **capped(cap)).stderr
    assert call("status", "out.h5", **capped(cap)).stdout.startswith("complete")
    call(*RUN, "--overwrite", **capped(cap))
    assert attribute("out.h5", "complete")
