"""Three hosts on a switch, each also with an interface that the others cannot reach."""
import contextlib
import time
from pathlib import Path

import pytest

from harness import (SMALL, assert_same_tables, call, journal_records, run, slow, start, table,
                     wait_for, write)
from namespaces import add_dead_end, inside, namespace, needs, sh

pytestmark = needs("nft", "hostname")

PORT = 7411
AGENT = """\
#!/bin/sh
number=${{1##*.}}
shift
exec ip netns exec {prefix}$number unshare --uts sh -c "hostname host$number; $*"
"""


@pytest.fixture
def hosts():
    """Gives the first host's namespace, and a launcher for one rank on each host."""
    with contextlib.ExitStack() as stack:
        switch, *names = (stack.enter_context(namespace(label)) for label in ("switch", 1, 2, 3))
        sh("ip", "-n", switch, "link", "add", "bridge0", "up", "type", "bridge")
        for number, name in enumerate(names, 1):
            add_dead_end(name, "docker0", f"10.88.0.{number}/24")
            sh("ip", "-n", name, "link", "add", "eth0", "up", "type", "veth",
               "peer", "name", f"port{number}", "netns", switch)
            sh("ip", "-n", name, "address", "add", f"10.77.0.{number}/24", "dev", "eth0")
            sh("ip", "-n", switch, "link", "set", f"port{number}", "master", "bridge0", "up")
        agent = Path("agent").resolve()
        agent.write_text(AGENT.format(prefix=names[0][:-1]))
        agent.chmod(0o755)
        yield names[0], [
            *inside(names[0]), "unshare", "--uts", "sh", "-c", 'hostname host1; exec "$@"', "-",
            "mpirun", "--host", "10.77.0.1,10.77.0.2,10.77.0.3", "--bind-to", "none",
            "--mca", "plm_rsh_agent", str(agent), "--mca", "plm_rsh_no_tree_spawn", "1",
            "--mca", "oob_tcp_if_include", "eth0", "--mca", "btl_tcp_if_include", "eth0"]


def test_a_cut_link_loses_nothing(hosts):
    first, launcher = hosts
    study = slow(300)
    process = start("run", write(study), "-o", "cut.h5", "--port", PORT, launcher=launcher)
    wait_for(lambda: len(journal_records("cut.h5")) > 50)
    sh(*inside(first), "nft", "add table inet cut; "
       "add chain inet cut in { type filter hook input priority 0; }; "
       f"add rule inet cut in iif eth0 tcp dport {PORT} drop")
    time.sleep(25)  # longer than a connection waits, so the workers must make new ones
    assert process.poll() is None
    sh(*inside(first), "nft", "delete table inet cut")
    stderr = process.communicate(timeout=200)[1]
    assert process.returncode == 0, stderr
    assert table("cut.h5", "provenance/runs").hosts[0] == "host1 host2 host3"
    assert_same_tables("cut.h5", run(study, "plain.h5"))


def test_the_interface_can_be_chosen(hosts):
    _, launcher = hosts
    failure = call("run", write(slow(10**5)), "-o", "out.h5", "--interface", "docker0",
                   "--port", PORT, launcher=launcher, status=1)
    assert "cannot reach rank 0 on host1" in failure.stderr
    assert f"tried tcp://10.88.0.1:{PORT}" in failure.stderr
    run(SMALL, "out.h5", "--interface", "eth0", "--overwrite", launcher=launcher)
    assert_same_tables("out.h5", run(SMALL, "plain.h5"))
