"""What an external method is told, and how its answers and its deaths are read."""
import json
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
import yaml

from harness import SMALL, call, changed, run, start, table, wait_for, write

LOOP = """\
import json, os, sys, time
for line in sys.stdin:
    request = json.loads(line)
    seed, answer = request["seed"], {"id": request["id"], "predictions": [request["seed"]] * 30}
"""


def study(body, replications=8, **settings):
    Path("mine.py").write_text(LOOP + "".join(f"    {line}\n" for line in body.splitlines()))
    return changed(SMALL, {"replications": replications, "vary": None, "training": None,
                           "predictions": "all", "methods": {"mine": {
                               "kind": "external", "command": ["python3", "mine.py"], **settings}}})


ANSWER = "print(json.dumps(answer))"


def test_options_keep_the_types_that_yaml_gives():
    options = ("{a: 1.0, b: 1, c: False, d: ~, e: .inf, f: 9007199254740993, g: '1', h: [-.inf, "
               "true, null, 1.0e+3, text, 'null']}")
    text = yaml.safe_dump(study(f"open('seen', 'w').write(line)\n{ANSWER}", 1, options="OPTIONS"))
    run(text.replace("OPTIONS", options))
    assert repr(json.loads(Path("seen").read_text())["options"]) == repr(yaml.safe_load(options))


def test_answers_with_ids_survive_any_other_output():
    run(study(ANSWER), "quiet.h5")
    run(study(f"print('Loading')\n{ANSWER}\nprint(*[2] * 30)"), "out.h5", "--threads", 1)
    assert set(table("out.h5", "fits").status) <= {"ok", "collapsed"}
    assert table("out.h5", "predictions").equals(table("quiet.h5", "predictions"))


def test_neither_a_long_stray_line_nor_a_slow_start_fails_a_fit():
    design = study(f"print('x' * 10**6)\n{ANSWER}", 1, timeout=2)
    Path("mine.py").write_text("import time; time.sleep(2.5)\n" + Path("mine.py").read_text())
    assert "failed" not in set(table(run(design, "out.h5", "--threads", 1), "fits").status)


def test_a_program_may_print_and_then_work_in_a_thread():
    fits, _ = run_promptly(study(f"""import threading
print("Fitting", flush=True)
worker = threading.Thread(target=time.sleep, args=[1.5])
worker.start(); worker.join()
{ANSWER}""", 1))
    assert "failed" not in set(fits.status)


def test_answers_carry_errors_and_measures():
    run(study("answer.update({'error': 'singular'} if seed % 2 else {'measures': {'k': seed}})\n"
              + ANSWER))
    fits, measures = table("out.h5", "fits"), table("out.h5", "measures").query("measure == 'k'")
    assert set(fits.message[fits.status == "failed"]) == {"singular"}
    assert list(measures.value) == list(table("out.h5", "predictions").predicted[::30])


UPGRADE = 'never a plain line; print one such as {"id": 7, "predictions": [1.5, 2.25]}'


def run_promptly(design, status=0):
    """Returns the fits and the warnings. The study keeps the timeout of ten minutes."""
    began = time.monotonic()
    done = call("run", write(design), "-o", "out.h5", "--threads", 1, status=status)
    assert time.monotonic() - began < 60
    return table("out.h5", "fits"), done.stderr


@pytest.mark.parametrize("body, shown", [
    ("print(*[1.5] * 30)", '"1.5 1.5 '),
    ("print('nan', '-inf', '1e-3', sep='\\t', end='\\r\\n')", '1e-3"'),
    ("print(*[1.5] * 30, end='')", '"1.5 1.5 '),
    ("print(*[1.5] * 30); break", '"1.5 1.5 '),
    ("print('Loading'); print(2)", '"2"'),
    ("print('error: singular')", '"error: singular"'),
    ("print(request['test'])", '"/proc/'),
    ("print()", 'ends with ""'),
    ("print(answer)", "invalid JSON"),
    ("print(json.dumps(answer, indent=1))", '"}"'),
    ("print(json.dumps({**answer, 'id': 0}))", "it lacks the `id` of the request")])
def test_any_other_line_in_place_of_an_answer_says_how_to_answer(body, shown):
    fits, warnings = run_promptly(study(body, 3), status=1)
    assert list(fits.status) == ["failed"] * 3 and all(UPGRADE in text for text in fits.message)
    assert shown in warnings and warnings.count(UPGRADE) == 2  # Once more, as the first failure.


@pytest.mark.parametrize("loop", [
    ["python3", "-c", "while True: input(); print(*[1.5] * 30)"],
    ["sh", "-c", "while true; do read -r line; echo " + "1.5 " * 200 + "; done"],
    ["python3", "-c", "import sys\nwhile True:\n    if sys.stdin.readline(): print(*[1.5] * 30)"]],
    ids=["crashes", "floods", "spins"])
def test_so_does_a_program_that_does_not_end_with_its_input(loop):
    fits, warnings = run_promptly(study("", 1, command=loop), status=1)
    assert list(fits.status) == ["failed"] and UPGRADE in warnings


def test_a_plain_line_among_answers_fails_only_its_fit():
    seeds = table(run(study(ANSWER, 4), "quiet.h5"), "predictions").predicted[::30].to_numpy()
    fits, _ = run_promptly(study(f"print('singular') if seed == {seeds[2]} else {ANSWER}", 4))
    assert [UPGRADE in text for text in fits.message] == [False, False, True, False]


@pytest.mark.parametrize("chatter", ["'Fitting'", "1", "*[2] * 30", "", "'.', end='\\r'"])
def test_a_slow_program_may_print_while_it_works(chatter):
    fits, warnings = run_promptly(study(
        "print(os.getpid(), file=open('pids', 'a'))\n"
        f"print({chatter}); time.sleep(1.5); print()\n{ANSWER}", 3))
    assert "failed" not in set(fits.status) and UPGRADE not in warnings
    assert len(set(Path("pids").read_text().split()[-2:])) == 1  # It is not started for each fit.


def test_a_crash_after_progress_is_still_a_crash():
    fits, _ = run_promptly(study("print(1); sys.exit('out of memory')", 1), status=1)
    assert list(fits.message) == ["the command exited with status 1: out of memory"]


def test_a_program_can_open_its_input_by_name():
    design = study(ANSWER, 2)
    script = Path("mine.py")
    script.write_text(script.read_text().replace("sys.stdin", "open('/dev/stdin')"))
    assert "failed" not in set(table(run(design), "fits").status)


@pytest.mark.parametrize("escaped", [True, False])
def test_answers_may_hold_any_text(escaped):
    text = 'bad \xe9 \U0001F600 \x7f \x1b[31m \u2028 "NaN" \\ / \n\t'
    run(study(f"answer.update({{'error': {ascii(text)}}} if seed % 2 else\n"
              "              {'measures': {'\\U0001D6FD': 1}})\n"
              f"sys.stdout.buffer.write(json.dumps(answer, ensure_ascii={escaped}).encode())\n"
              "print()"))
    fits = table("out.h5", "fits")
    assert set(fits.message[fits.status == "failed"]) == {text}
    assert "\U0001D6FD" in set(table("out.h5", "measures").measure)


@pytest.mark.parametrize("low, high", [("-1e999", "1e999"), ("-Infinity", "Infinity"),
                                       ('"-Inf"', '["Inf"]')])
def test_an_interval_may_be_infinite(low, high):
    own = f'{{"estimate": 0.30000000000000004, "low": {low}, "high": {high}, "p_value": NaN}}'
    design = study(f"""print('{{"id": %d, "estimates": {{"d": {own}}}}}' % request['id'])""", 2,
                   estimate=["d"])
    rows = table(run(changed(design, {"data.bent.estimands": {"d": 1}})), "estimates")
    assert rows[["status", "estimate", "low", "high"]].values.tolist() == [
        ["ok", 0.1 + 0.2, -np.inf, np.inf]] * 2
    assert rows.p_value.isna().all()


def test_a_script_that_changes_during_a_run_ends_it():
    editing = study("open('mine.py', 'a').write('# edited\\n'); sys.exit(1)")
    done = call("run", write(editing), "--threads", 1, status=1)
    assert "mine.py has changed since the run started" in done.stderr


def test_the_whole_error_can_be_read():
    failing = study("sys.exit('there is no package called mgcv\\nExecution halted')", 1)
    assert "there is no package called mgcv" in call("run", write(failing), status=1).stderr


def sleeper_started(**settings):
    sleeper = study(f"open('pid', 'w').write(str(os.getpid())); time.sleep(0.5)\n{ANSWER}", 2,
                    **settings)
    process = start("run", write(sleeper), "--threads", 1)
    wait_for(lambda: Path("pid").exists() and Path("pid").read_text())
    return process, int(Path("pid").read_text())


def test_a_stop_that_reaches_the_command_first_is_no_failure():
    process, child = sleeper_started()
    os.kill(child, signal.SIGTERM)
    time.sleep(0.2)
    process.terminate()
    process.communicate()
    assert process.returncode == 75 and "failed" not in set(table("small.h5", "fits").status)


def test_a_suspension_does_not_count_toward_the_timeout():
    process, child = sleeper_started(timeout=3)
    for pid in (child, process.pid):
        os.kill(pid, signal.SIGSTOP)
    time.sleep(4)
    for pid in (process.pid, child):
        os.kill(pid, signal.SIGCONT)
        time.sleep(0.2)
    process.communicate()
    assert process.returncode == 0 and "failed" not in set(table("small.h5", "fits").status)
