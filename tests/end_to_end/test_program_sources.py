"""Data that the user's own program draws."""
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from harness import (ROOT, SANITIZED, assert_same_tables, call, changed, csv, mpirun, run, table,
                     write)

SCRIPT = """\
import json, os, random, sys, time
for line in sys.stdin:
    request = json.loads(line)
    seed, rows, header = request["seed"], request["rows"], "firm,x,y"
    answer = {"id": request["id"]}
    exec(request["options"].get("first", ""))
    random.seed(seed)
    lines = [f"f{i % 4},{random.random()},{random.random()}" for i in range(rows)]
    exec(request["options"].get("then", "") if seed % 2 else "")
    with open(request["output"], "w") as output:
        print(header, *lines, sep="\\n", file=output)
    print(json.dumps(answer))
"""


def study(timeout=100, **options):
    Path("dgp.py").write_text(SCRIPT)
    return {"replications": 6, "methods": {"ols": {"kind": "ols", "folds": 2}}, "data": {"d": {
        "command": ["python3", "dgp.py"], "inputs": ["x"], "train": "4 * 5", "test": 5,
        "group": "firm", "test_groups": "known", "options": options, "timeout": timeout}}}


def test_the_methods_get_the_programs_rows_however_the_study_is_run():
    rows = csv("sample", write(study()), "--replication", 2)
    line = np.polyfit(rows.x[:20], rows.y[:20], 1)
    fits = table(run(study()), "fits")
    assert fits.mse[1] == pytest.approx(((np.polyval(line, rows.x) - rows.y)[20:] ** 2).mean())
    assert fits.risk.isna().all() and table("out.h5", "samples").sha256.nunique() == 6

    more = changed(study(), {"methods.net": {"kind": "network", "architecture": "random", "size": 6,
                                             "depth": 2, "epochs": 9, "candidates": 3}})
    run(more)
    parts = [run(more, f"{i}.h5", "--shard", f"{i}/2", launcher=mpirun(2)) for i in (1, 2)]
    call("merge", "-o", "merged.h5", *parts)
    assert_same_tables("out.h5", "merged.h5")


@pytest.mark.parametrize("then, cause", [
    ("1 / 0", "ZeroDivisionError"), ("time.sleep(99)", "no answer within the timeout"),
    ("lines.pop()", "wrote 24 rows, and was asked for 25"),
    ("header = 'firm,z,y'", 'no column "x"'),
    ("header, *lines = [row.replace(',', ';') for row in [header, *lines]]", "with commas"),
    ("header = 'A title\\n' + header", "and start with the header"),
    ("header, lines = '', []", "has no rows"),
    ("lines[2] = 'f1,NA,1'", ':4: column 2 (x): "NA" is not a number'),
    ("answer['error'] = 'singular'", "singular")])
def test_a_sample_that_goes_wrong_is_a_failed_replication(then, cause):
    fits = table(run(study(2 if "sleep" in then else 100, then=then)), "fits")
    assert set(fits.status) == {"ok", "failed"}
    assert all(cause in message for message in fits.message[fits.status == "failed"])


@pytest.mark.parametrize("first_name", ['"",', ""])
def test_the_file_may_have_row_names_as_r_writes_them(first_name):
    plain = csv("sample", write(study(first="seed = 1")))
    named = (f"""header = '{first_name}"firm","x","y"'\n"""
             """lines = [f'"{i}",{line}\\r' for i, line in enumerate(lines, 1)]""")
    assert csv("sample", write(study(first="seed = 1", then=named))).equals(plain)


@pytest.mark.parametrize("line", ["''", "0", "'done'", "request['output']"])
def test_a_plain_line_is_no_answer(line):
    design = study(first=f"json.dumps = lambda answer: {line}")
    assert 'print one such as {"id": 7}' in call("sample", write(design), status=1).stderr


def test_a_program_that_ignores_its_seed_is_caught():
    unseeded = write(study(first="seed = 2 * time.time_ns()"))
    assert "two different samples" in call("run", unseeded, status=2).stderr
    fixed = write(study(first="seed = 2"))
    assert "same sample for every seed" in call("run", fixed, "--replications", 2, status=2).stderr


def test_data_that_change_behind_the_script_are_never_mixed():
    design = study(first="seed += os.path.exists('moved')")
    before = table(run(design), "fits")
    Path("moved").touch()
    more = changed(design, {"methods.again": {"kind": "ols"}})
    assert "now gives other data" in call("run", write(more), "-o", "out.h5", status=1).stderr
    assert table("out.h5", "fits").mse.equals(before.mse)


def test_an_edited_script_cannot_extend_old_results():
    run(design := study())
    Path("dgp.py").write_text(SCRIPT + "# edited\n")
    assert "dgp.py" in call("run", write(design), "-o", "out.h5", status=2).stderr


@pytest.mark.skipif(SANITIZED, reason="a sanitized build has no packages")
@pytest.mark.parametrize("language", ["python", "r"])
def test_the_shipped_examples(language):
    if language == "r" and not shutil.which("Rscript"):
        pytest.skip("needs R")
    design = yaml.safe_load((ROOT / "configs" / "programs.yaml").read_text())
    design.update(folder=str(ROOT / "configs"), data={"d": design["data"][language]})
    rows = csv("sample", write(design), "--vary", "rho=0.8")
    assert rows.x1.corr(rows.x2) == pytest.approx(0.8, abs=0.05)
    np.testing.assert_allclose(rows["mean"], rows.x1 * rows.x2, rtol=1e-12)


@pytest.mark.parametrize("mean, status", [(0.5, 0), (0.2, 2)])
def test_the_column_of_means_must_be_the_true_mean(mean, status):
    """The script's y is uniform between 0 and 1."""
    design = study()
    Path("dgp.py").write_text(SCRIPT.replace('x,y"', 'x,y,mean"').replace(
        '{random.random()}"', f'{{random.random()}},{mean}"'))
    said = call("run", write(design), status=status).stderr
    assert ("y - mean averages about 0.3" in said.replace("0.29", "0.3")) == (status == 2)
