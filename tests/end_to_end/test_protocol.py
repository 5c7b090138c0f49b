"""What an external method is told, and how its answers and its deaths are read."""
import json
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
import yaml

from harness import SMALL, assert_same_tables, call, changed, run, start, table, wait_for, write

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


def test_answers_carry_errors_and_measures():
    run(study("answer.update({'error': 'singular'} if seed % 2 else {'measures': {'k': seed}})\n"
              + ANSWER))
    fits, measures = table("out.h5", "fits"), table("out.h5", "measures").query("measure == 'k'")
    assert set(fits.message[fits.status == "failed"]) == {"singular"}
    assert list(measures.value) == list(table("out.h5", "predictions").predicted[::30])


@pytest.mark.parametrize("stray", ["*[0] * 30", "'done'"])
def test_stray_output_after_a_plain_answer_is_charged_to_its_fit(stray):
    plain = "print(*answer['predictions'])"
    seeds = table(run(study(plain), "plain.h5"), "predictions").predicted[::30].to_numpy()
    noisy = study(f"{plain}\nif seed % 2: print({stray})")
    fits = table(run(noisy, "out.h5", "--threads", 1), "fits")
    assert list(fits.status == "failed") == list(seeds % 2 == 1)
    np.testing.assert_equal(table("out.h5", "predictions").predicted[::30], seeds[seeds % 2 == 0])
    assert_same_tables("out.h5", run(noisy, "threads.h5", "--threads", 3))


def test_a_script_that_changes_during_a_run_ends_it():
    editing = study("open('mine.py', 'a').write('# edited\\n'); sys.exit(1)")
    done = call("run", write(editing), "--threads", 1, status=1)
    assert "mine.py has changed since the run started" in done.stderr


def test_the_whole_error_can_be_read():
    failing = study("sys.exit('there is no package called mgcv\\nExecution halted')", 1)
    assert "there is no package called mgcv" in call("run", write(failing)).stderr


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
