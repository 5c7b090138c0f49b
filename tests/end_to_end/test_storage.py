"""Trouble with files gives a clear message or is recovered from, and damages nothing stored."""
import os
import re
import resource
import shutil
import socket
import subprocess
import threading
import time
from pathlib import Path

import h5py
import pytest

from harness import (NETCARLO, SANITIZED, SMALL, assert_same_tables, attribute, call, changed,
                     journal_records, kill_midway, mpirun, run, slow, start, table, wait_for, write)


def flip(path, at):
    data = bytearray(Path(path).read_bytes())
    data[at] ^= 0x10
    Path(path).write_bytes(data)


@pytest.mark.parametrize("damage, message", [
    ("torn", "already"), ("garbage", "already"), ("middle", "damaged bytes"),
    ("header", "keeping it as out.h5.journal.unused"), ("no results file", "already"),
])
def test_a_damaged_journal_is_recovered_from(damage, message):
    study = slow(60)
    kill_midway(study, "out.h5", records=40)
    journal = Path("out.h5.journal")
    data = journal.read_bytes()
    if damage == "torn":
        journal.write_bytes(data[:-7])
    elif damage == "garbage":
        journal.write_bytes(data + b"\xf5NCR" + bytes(5000))
    elif damage == "middle":  # the first trial, on which a later record builds
        flip(journal, data.index(journal_records("out.h5")[0][:20]) + 30)
    elif damage == "header":
        flip(journal, 100)
    else:
        Path("out.h5").unlink()
    assert message in call("run", "study.yaml", "-o", "out.h5").stderr
    assert_same_tables("out.h5", run(study, "fresh.h5"))


def test_readers_see_the_journal_and_repair_nothing():
    kill_midway(slow(), "out.h5", records=60)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert re.match("incomplete, and not running: [1-9]", call("status", "out.h5").stdout)
    assert "is incomplete" in call("summary", "out.h5").stderr
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_another_files_journal_is_not_used():
    kill_midway(slow(), "other.h5")
    shutil.copy(run(SMALL), "copy.h5")
    shutil.copy("other.h5.journal", "out.h5.journal")
    assert "is not the journal of out.h5" in call("run", "study.yaml", "-o", "out.h5").stderr
    assert_same_tables("out.h5", "copy.h5")


@pytest.mark.parametrize("damage", ["cut", "row", "study"])
def test_a_damaged_results_file_is_named_and_left(damage):
    data = Path(run(SMALL)).read_bytes()
    if damage == "cut":
        Path("out.h5").write_bytes(data[:len(data) // 2])
    else:
        mse = table("out.h5", "fits").mse.values[:1].tobytes()
        flip("out.h5", data.index(mse if damage == "row" else b"11\n"))
    data = Path("out.h5").read_bytes()
    for command in (["summary"], ["status"], ["run", "study.yaml", "-o"]):
        assert "damaged" in call(*command, "out.h5", status=2).stderr
    assert Path("out.h5").read_bytes() == data


def test_an_unrelated_file_is_never_overwritten():
    Path("notes.txt").write_text("precious")
    with h5py.File("theirs.h5", "w") as file:
        file["fits"] = [1, 2]
    for path in ("notes.txt", "theirs.h5", write(SMALL)):
        before = Path(path).read_bytes()
        for flags in ([], ["--overwrite"]):
            refusal = call("run", "study.yaml", "-o", path, *flags, status=2)
            assert "is not a netcarlo results file" in refusal.stderr
        assert Path(path).read_bytes() == before


def test_a_reader_that_holds_the_file_keeps_its_version():
    with h5py.File(run(SMALL)) as held:
        call("run", "study.yaml", "-o", "out.h5", "--replications", 6)
        assert len(held["fits"][:]) == 24
    assert len(table("out.h5", "fits")) == 36


def test_a_link_is_followed():
    Path("link.h5").symlink_to(run(SMALL))
    process = start("run", write(changed(SMALL, {"replications": 10**5})), "-o", "link.h5")
    wait_for(lambda: journal_records("out.h5"))
    assert call("status", "link.h5").stdout.startswith("running")
    process.terminate()
    process.communicate()
    assert Path("link.h5").is_symlink() and len(table("out.h5", "fits")) > 24


def test_a_second_run_is_turned_away():
    first = start("run", write(slow(10**5)))
    wait_for(lambda: journal_records("small.h5"))
    assert f"is being written by process {first.pid}" in call("run", "study.yaml", status=1).stderr
    first.terminate()
    first.communicate()
    assert first.returncode == 75


def test_a_lock_from_another_host_holds_while_it_beats():
    lock = Path("out.h5.lock")
    lock.write_text("12\nnode7\nanother machine\n1")
    beat = threading.Timer(3, lock.touch)
    beat.start()
    assert "process 12 on node7" in call("run", write(SMALL), "-o", "out.h5", status=1).stderr
    beat.join()
    os.utime(lock, (time.time() - 600,) * 2)
    assert attribute(run(SMALL), "complete") == 1


@pytest.mark.skipif(SANITIZED, reason="the sanitizers must be loaded first")
def test_a_filesystem_without_locks():
    Path("no_locks.c").write_text(
        "#include <errno.h>\nint flock(int file, int how) { errno = ENOLCK; return -1; }")
    subprocess.run(["cc", "-shared", "-fPIC", "no_locks.c", "-o", "no_locks.so"], check=True)
    for replications in (4, 5):
        run(SMALL, "out.h5", "--replications", replications, env={"LD_PRELOAD": "./no_locks.so"})
    assert len(table("out.h5", "fits")) == 30


def test_a_missing_folder():
    assert "cannot write no/out.h5: No such file" in call(
        "run", write(SMALL), "-o", "no/out.h5", status=1).stderr


BULKY = changed(SMALL, {"replications": 150, "predictions": "all"})


@pytest.mark.parametrize("kilobytes", [10, 200, 900])
def test_a_file_size_limit(kilobytes):
    """Hit by the first snapshot, by the journal, and by the last snapshot."""
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)

    failure = call("run", write(BULKY), "-o", "out.h5", status=1, preexec_fn=limit,
                   env={"ASAN_OPTIONS": "detect_leaks=0"})  # HDF5 cannot close the file
    assert "File too large" in failure.stderr and not Path("out.h5.netcarlo-draft").exists()
    if kilobytes == 900:
        assert "only in the journal" in call("status", "out.h5").stdout
    resumed = call("run", "study.yaml", "-o", "out.h5")
    assert ("already" in resumed.stderr) == (kilobytes > 10)
    assert_same_tables("out.h5", run(BULKY, "fresh.h5"))


@pytest.mark.skipif(os.geteuid() != 0 or subprocess.run(["unshare", "-m", "true"]).returncode,
                    reason="mounting a small disk needs root")
def test_a_full_disk_and_a_read_only_folder():
    Path("disk").mkdir()
    write(BULKY)
    script = """
        mount -t tmpfs -o size=300k none disk
        "$0" run study.yaml -o disk/out.h5; echo $?
        mount -o remount,ro disk
        "$0" run study.yaml -o disk/out.h5; echo $?
        cp disk/* ."""
    done = subprocess.run(["unshare", "-m", "sh", "-c", script, NETCARLO], capture_output=True,
                          text=True, env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    assert done.stdout.split() == ["1", "1"]
    assert "No space left on device" in done.stderr and "Read-only file system" in done.stderr
    assert "already" in call("run", "study.yaml", "-o", "out.h5").stderr
    assert_same_tables("out.h5", run(BULKY, "fresh.h5"))


def test_one_host_listens_on_loopback_only():
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        taken.listen()
        port = taken.getsockname()[1]
        assert "choose another --port" in call("run", write(slow(10**5)), "--port", port,
                                               status=1).stderr
    process = start("run", "study.yaml", "--port", port, launcher=mpirun(2))
    wait_for(lambda: journal_records("small.h5"))
    listeners = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()
                 if line.split()[3] == "0A" and line.split()[1].endswith(f":{port:04X}")]
    with socket.create_connection(("127.0.0.1", port)) as stray:
        stray.sendall(b"GET / HTTP/1.0\r\n\r\n")
    count = len(journal_records("small.h5"))
    wait_for(lambda: len(journal_records("small.h5")) > count)
    process.send_signal(10)
    process.communicate()
    assert listeners == [f"0100007F:{port:04X}"] and process.returncode == 75
    assert "has no interface ib9" in call("run", "study.yaml", "--interface", "ib9",
                                          status=2).stderr


def test_a_later_format_is_refused():
    with h5py.File(run(SMALL), "r+") as file:
        file.attrs.modify("format_version", 99)
    assert "use a newer one" in call("summary", "out.h5", status=2).stderr


def test_a_repacked_file_reads_and_a_hollow_one_does_not():
    subprocess.run(["h5repack", "-f", "GZIP=9", run(SMALL), "small.h5"], check=True)
    assert call("summary", "small.h5").stdout == call("summary", "out.h5").stdout
    with h5py.File("out.h5", "r+") as file:
        columns = file["provenance/runs"].dtype
        del file["provenance/runs"]
        file.create_dataset("provenance/runs", (2**36,), columns)
    assert "damaged in /provenance/runs" in call("summary", "out.h5", status=2).stderr
