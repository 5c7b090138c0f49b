"""The batch scripts, on a real one-node Slurm in a network namespace of its own."""
import contextlib
import os
import re
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import (NETCARLO, ROOT, SMALL, assert_same_tables, changed, journal_records, run, slow,
                     table, wait_for, write)
from namespaces import add_dead_end, inside, namespace, needs, sh

pytestmark = needs("munged", "slurmctld", "slurmd", "sbatch")

SCRIPT = ROOT / "slurm" / "run.sbatch"
CONFIGURATION = """\
ClusterName=netcarlo
SlurmctldHost={host}(127.0.0.1)
NodeName={host} NodeAddr=127.0.0.1 CPUs=16
PartitionName=all Nodes={host} Default=YES
SlurmdParameters=config_overrides
SlurmUser=root
AuthInfo=socket={folder}/munge,cred_expire=5
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
KillWait=5
"""


class Slurm:
    def __init__(self, name, folder):
        self.prefix = [*inside(name), "env", f"SLURM_CONF={folder}/slurm.conf",
                       f"NETCARLO={NETCARLO}"]

    def __call__(self, *command):
        return sh(*self.prefix, *command).strip()

    def submit(self, *arguments, env=()):
        return self(*env, "sbatch", "--parsable", "--output=log", *arguments)

    def show(self, job, key):
        return re.search(rf"\b{key}=(\S+)", self("scontrol", "show", "job", job))[1]

    def drain(self):
        wait_for(lambda: not self("squeue", "--noheader"), seconds=280)


@contextlib.contextmanager
def daemon(*command):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def slurm():
    with contextlib.ExitStack() as stack:
        name = stack.enter_context(namespace("slurm"))
        add_dead_end(name, "eth0", "10.99.0.1/24")  # Slurm resolves no name with only loopback
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        host = socket.gethostname().split(".")[0]
        (folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, folder=folder))
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        cluster = Slurm(name, folder)
        stack.enter_context(daemon(
            *cluster.prefix, "munged", "--foreground", f"--key-file={folder}/key",
            f"--socket={folder}/munge", f"--pid-file={folder}/munge.pid",
            f"--seed-file={folder}/seed"))
        wait_for((folder / "munge").exists)
        stack.enter_context(daemon(*cluster.prefix, "slurmctld", "-D"))
        stack.enter_context(daemon(*cluster.prefix, "slurmd", "-D"))
        wait_for(lambda: cluster("sinfo", "--noheader", "--format=%t") == "idle")
        yield cluster
        cluster("scancel", "--partition=all")
        cluster.drain()


def log():
    return Path("log").read_text()


def test_a_signalled_job_requeues_and_outlives_a_rank(slurm):
    study = slow(700)
    job = slurm.submit("--ntasks=3", SCRIPT, write(study), "--overwrite")
    wait_for(lambda: len(journal_records("small.h5")) > 50)
    slurm("scancel", "--batch", "--signal=USR1", job)
    wait_for(lambda: "requeueing" in log())
    wait_for(lambda: len(journal_records("small.h5")) > 50, seconds=200)
    coordinator = int(Path("small.h5.lock").read_text().split()[0])
    assert str(coordinator) in slurm("scontrol", "listpids", job).split()
    os.kill(coordinator, signal.SIGKILL)
    slurm.drain()
    assert (slurm.show(job, "JobState"), slurm.show(job, "Restarts")) == ("COMPLETED", "1")
    assert "stopped by SIGUSR1" in log() and "launching again" in log()
    assert list(table("small.h5", "provenance/runs").ranks) == [3, 3, 3]
    assert_same_tables("small.h5", run(study, "plain.h5"))


def test_a_job_stops_before_its_time_limit_and_requeues_are_bounded(slurm):
    job = slurm.submit("--time=1", "--ntasks=2", SCRIPT, write(changed(slow(), {
        "training.epochs": 10**8})), env=["NETCARLO_REQUEUES=0", "nice"])
    slurm.drain()
    assert "stopped by Slurm's time limit" in log() and "submit the job again" in log()
    assert slurm.show(job, "ExitCode") == "75:0"


def test_srun_with_pmix_and_threads(slurm):
    slurm.submit("--ntasks=2", "--cpus-per-task=3", SCRIPT, write(SMALL),
                 env=["NETCARLO_LAUNCHER=srun --mpi=pmix"])
    slurm.drain()
    launch = table("small.h5", "provenance/runs").iloc[0]
    assert (launch.ranks, launch.threads) == (2, 6)
    assert_same_tables("small.h5", run(SMALL, "plain.h5"))


def test_separate_worlds_and_bad_studies_are_refused_once(slurm):
    job = slurm.submit("--ntasks=2", SCRIPT, write(SMALL), env=["NETCARLO_LAUNCHER=srun"])
    slurm.drain()
    assert "2 separate copies" in log() and "srun --mpi=pmix" in log()
    assert slurm.show(job, "ExitCode") == "2:0" and "again" not in log()
    assert not Path("small.h5").exists()


def test_an_array_and_its_merge(slurm):
    study = changed(SMALL, {"name": "my study; $x", "replications": 5})
    slurm(ROOT / "slurm" / "submit-array", 3, write(study), "--cpus-per-task=2",
          "--", "--replications", 10)
    slurm.drain()
    assert sorted(table("my study; $x.h5", "provenance/runs").shard) == ["1/3", "2/3", "3/3"]
    assert_same_tables("my study; $x.h5", run(study, "plain.h5", "--replications", 10))
