"""Running out of threads or memory is a message, and a stored table prints in little memory."""
import resource
import subprocess

import pytest

from harness import NETCARLO, SANITIZED, assert_same_tables, call, changed, run, write

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitizers need more address space")

STUDY = {"replications": 200,
         "data": {"d": {"train": 40, "inputs": {"x": "normal(0, 1)"}, "mean": "x",
                        "noise": "normal(0, 1)", "estimands": {"x": 1}}},
         "methods": {"ols": {"kind": "regression", "estimate": ["x"]}}}


def limited(*arguments, megabytes, stack_megabytes=8):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (int(megabytes * 2**20),) * 2)
        resource.setrlimit(resource.RLIMIT_STACK, (int(stack_megabytes * 2**20),) * 2)
    return subprocess.run([NETCARLO, *map(str, arguments)], capture_output=True, text=True,
                          preexec_fn=limit, timeout=100)


def least_megabytes(*arguments):
    return next(megabytes for megabytes in range(20, 1000, 2)
                if limited(*arguments, megabytes=megabytes).returncode == 0)


def test_a_thread_that_cannot_start_is_a_message():
    done = limited("merge", run(STUDY), "-o", "limited.h5", megabytes=2000, stack_megabytes=4000)
    assert done.returncode == 1 and "cannot start a thread" in done.stderr


def test_a_run_counts_the_stacks_of_its_threads():
    """Each thread's stack is huge, so that each limit has room for one more of them."""
    for stacks in range(30):
        done = limited("run", write(STUDY), "--threads", 2, "-o", "limited.h5",
                       megabytes=4000 * stacks + 2000, stack_megabytes=4000)
        if done.returncode == 0:
            break
        assert "use fewer --threads" in done.stderr
        assert done.returncode == 2 or stacks == 0  # One thread starts before the study is read.
    assert stacks > 4
    assert_same_tables("limited.h5", run(STUDY))


def test_a_fit_makes_do_with_the_threads_that_it_gets():
    write("x,y\n" + "".join(f"{i % 7},{i * 3 % 11}\n" for i in range(60)), "rows.csv")
    fit = ["fit", "rows.csv", "--target", "y", "--kind", "network", "--size", 4, "--epochs", 2,
           "--threads", 4, "-o", "model.h5"]
    done = limited(*fit, megabytes=2000, stack_megabytes=4000)
    assert done.returncode == 0 and done.stdout == call(*fit).stdout


@pytest.mark.parametrize("command", [
    ["run", "study.yaml", "--threads", 1, "-o", "limited.h5", "--overwrite"],
    ["merge", "out.h5", "-o", "limited.h5", "--overwrite"],
    ["summary", "out.h5", "--table", "estimates"]], ids=lambda command: command[0])
def test_no_limit_on_memory_is_a_crash(command):
    run(changed(STUDY, {"replications": 10000}))
    least, messages = least_megabytes("--version"), ""
    for step in range(40):
        done = limited(*command, megabytes=least + step * step / 4, stack_megabytes=0.5)
        assert done.returncode in (0, 1, 2), done.stderr
        if done.returncode == 0:
            break
        assert done.stderr.splitlines()[-1].startswith("netcarlo: ")
        messages += done.stderr
    expected = "would take about" if command[0] == "run" else "netcarlo: out of memory; allow more"
    assert done.returncode == 0 and expected in messages


def test_printing_a_table_holds_no_rows():
    run(changed(STUDY, {"replications": 30000}))  # The cells of its estimates would take 20 MB.
    least = least_megabytes("summary", "out.h5", "--table", "fits")
    for form in "csv", "text", "markdown", "latex":
        done = limited("summary", "out.h5", "--table", "estimates", "--format", form,
                       megabytes=least + 8)
        assert done.returncode == 0 and done.stdout.count("\n") > 30000
