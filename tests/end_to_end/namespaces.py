"""Network namespaces that lead nowhere, for tests that need hosts or a Slurm of their own."""
import contextlib
import os
import shutil
import subprocess

import pytest

from harness import SANITIZED


def sh(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, text=True,
                          stdout=subprocess.PIPE, timeout=300, **options).stdout


def needs(*programs):
    missing = [program for program in ("ip", "unshare", *programs) if not shutil.which(program)]
    if SANITIZED:
        reason = "these run once, without the sanitizers"
    elif missing:
        reason = f"needs {', '.join(missing)}"
    elif os.geteuid() != 0 or subprocess.run(["unshare", "-nmu", "true"]).returncode:
        reason = "making network namespaces needs root"
    else:
        reason = ""
    return pytest.mark.skipif(bool(reason), reason=reason)


@contextlib.contextmanager
def namespace(label):
    name = f"netcarlo-test-{os.getpid()}-{label}"
    sh("ip", "netns", "add", name)
    try:
        sh("ip", "-n", name, "link", "set", "lo", "up")
        yield name
    finally:
        sh("ip", "netns", "delete", name)


def inside(name):
    return ["ip", "netns", "exec", name]


def add_dead_end(name, interface, address):
    """An interface whose cable ends in the same namespace."""
    sh("ip", "-n", name, "link", "add", interface, "type", "veth", "peer", "name", f"{interface}x")
    sh("ip", "-n", name, "address", "add", address, "dev", interface)
    for end in (interface, f"{interface}x"):
        sh("ip", "-n", name, "link", "set", end, "up")
