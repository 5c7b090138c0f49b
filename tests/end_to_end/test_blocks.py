"""Quick work goes out in blocks, which change no number and lose no row."""
import random
import re
import signal
import struct
import time
from pathlib import Path

import pytest

from harness import (SANITIZED, assert_same_tables, attribute, call, changed, journal_records,
                     mpirun, run, slow, start, table, wait_for, write)

# With 12 rows, one regression in 40 fails, and so ends a run of alike replications.
QUICK = {
    "replications": 2000 if SANITIZED else 20000, "vary": {"n": [12, 40]}, "predictions": 3,
    "data": {"d": {"train": "$n", "test": 3, "inputs": {"t": "bernoulli(0.4)"}, "mean": "t",
                   "noise": "normal(0, 1)", "estimands": {"t": 1}}},
    "methods": {"ols": {"kind": "ols"}, "zero": {"kind": "formula", "predict": 0},
                "slope": {"kind": "regression", "estimate": ["t"], "se": "hc3"}},
}


def test_any_launch_gives_the_same_tables():
    run(QUICK, "one.h5", "--threads", 1)
    assert 0 < (table("one.h5", "estimates").status == "failed").mean() < 0.1
    assert table("one.h5", "provenance/runs").tasks[0] < QUICK["replications"] / 4
    assert_same_tables("one.h5", run(QUICK, "ranks.h5", launcher=mpirun(3)))
    shards = [run(QUICK, f"{i}.h5", "--shard", f"{i}/3") for i in (1, 2, 3)]
    call("merge", *shards, "-o", "merged.h5")
    assert_same_tables("one.h5", "merged.h5")
    assert_same_tables("one.h5", run(QUICK, "2.h5"))
    run(changed(QUICK, {"methods.slope": None, "replications": 1500}), "grown.h5")
    assert_same_tables("one.h5", run(QUICK, "grown.h5"))


def test_kills_lose_no_replication():
    run(QUICK, "one.h5")
    rng, stored = random.Random(1), 0
    for _ in range(3):
        before = journal_records("killed.h5")[:1]
        process = start("run", "study.yaml", "-o", "killed.h5", "--threads", 1)
        wait_for(lambda: journal_records("killed.h5")[:1] not in ([], before)
                 or process.poll() is not None)
        time.sleep(rng.uniform(0, 0.05))
        process.kill()
        process.communicate()
        done = int(re.search(r": (\d+) of", call("status", "killed.h5").stdout)[1])
        if process.returncode != 0 and Path("killed.h5.journal").exists():
            assert done == stored + len(journal_records("killed.h5"))
        stored = done
    assert_same_tables("one.h5", run(QUICK, "killed.h5"))


def test_a_shared_record_has_the_documented_bytes():
    study = changed(QUICK, {"methods.ols": None, "methods.zero": None, "vary.n": [40],
                            "data.d.test": None, "replications": 10**7})
    process = start("run", write(study), "-o", "killed.h5", "--threads", 1)
    wait_for(lambda: Path("killed.h5.journal").exists()
             and Path("killed.h5.journal").stat().st_size > 10**5)
    process.kill()
    process.communicate()
    # A row ends with seven doubles, of which the estimate is the second.
    found = {struct.unpack_from("<i", record, 16)[0]: struct.unpack("<7d", record[-56:])[1]
             for record in journal_records("killed.h5")}
    assert Path("killed.h5.journal").stat().st_size < 75 * len(found)
    expected = table(run(changed(study, {"replications": 1000})), "estimates").estimate
    assert [found[r] for r in range(1, 1001)] == list(expected)


def test_quick_origins_share_tasks():
    study = {"data": {"d": {"train": 50, "test": 3000, "inputs": {"x": "normal(0, 1)"}, "mean": "x",
                            "noise": "normal(0, 1)", "split": {"window": "rolling", "size": 50}}},
             "methods": {"ols": {"kind": "ols"}}}
    assert len(table(run(study), "origins")) == 3000
    assert table("out.h5", "provenance/runs").tasks[0] < 600


def test_a_few_long_messages_hardly_grow_the_file():
    study = changed(QUICK, {"methods.ols": None, "methods.zero": None, "replications": 5000})
    run(changed(study, {"vary.n": [14]}), "some.h5")
    run(changed(study, {"vary.n": [60]}), "none.h5")
    assert table("some.h5", "estimates").message.str.len().max() > 50
    assert table("none.h5", "estimates").message.str.len().max() == 0
    assert Path("some.h5").stat().st_size < Path("none.h5").stat().st_size + 10000


def test_a_last_snapshot_that_is_too_late_is_left_to_the_next_launch():
    """The run is suspended until its job is nearly over. Without a PATH it finds no squeue."""
    study, end = slow(300), time.time() + 8
    process = start("run", write(study), "-o", "late.h5", "--threads", 1,
                    env={"PATH": "", "SLURM_JOB_ID": "1", "SLURM_JOB_END_TIME": str(int(end))})
    wait_for(lambda: journal_records("late.h5") or process.poll() is not None)
    process.send_signal(signal.SIGSTOP)
    journaled = len(journal_records("late.h5"))
    if journaled == 0:
        process.kill()
        process.communicate()
        pytest.skip("this machine took seconds to start the run")
    time.sleep(max(end - time.time(), 0))
    process.send_signal(signal.SIGCONT)
    stderr = process.communicate()[1]
    assert process.returncode == 75 and "kept in late.h5 and its journal" in stderr
    assert len(journal_records("late.h5")) >= journaled and attribute("late.h5", "complete") == 0
    assert_same_tables(run(study, "late.h5"), run(study, "plain.h5"))


def test_progress_moves_during_one_long_fit():
    study = {"data": {"d": {"train": 50, "test": 5, "inputs": {"x": "normal(0, 1)"}, "mean": "x"}},
             "methods": {"net": {"kind": "network", "architecture": [8], "epochs": 10**8}}}
    stderr = call("run", write(study), "--time-limit", "6s", status=75).stderr
    assert re.search(r"\d+%, 0 of 1 replications, about .* left", stderr)


def test_a_limit_that_storing_uses_up_is_a_stall():
    run(changed(QUICK, {"replications": 5000}), "stored.h5")
    before = len(table("stored.h5", "fits"))
    done = call("run", "study.yaml", "-o", "stored.h5", "--replications", 9000, "--time-limit",
                "0.02s", "--require-progress", status=76)
    assert "allow" in done.stderr and len(table("stored.h5", "fits")) == before
