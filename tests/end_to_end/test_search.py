"""Architecture searches, in a study and from `architect`."""
import itertools
from math import comb, log10

import h5py
import pytest

from harness import (assert_same_tables, call, csv, journal_records, kill_midway, mpirun, run,
                     table, write)


def montufar(inputs, widths):
    regions = sum(comb(widths[-1], j) for j in range(inputs + 1))
    for width in widths[:-1]:
        regions *= (width // inputs)**inputs
    return regions


def test_a_search_alone_with_an_infeasible_cell():
    rows = table(run({"search": {"inputs": [13, 40], "size": 130, "depth": ["optimal", 4]}}),
                 "architectures")
    assert rows[["inputs", "depth", "widths"]].values.tolist() == [
        [13, 3, "39-39-52"], [13, 4, "39-26-26-39"], [40, 1, "130"], [40, 4, ""]]
    assert rows.regions[0] == str(montufar(13, [39, 39, 52]))
    assert rows.log10_regions[0] == pytest.approx(log10(int(rows.regions[0])), rel=1e-14)
    with h5py.File("out.h5") as file:
        assert set(file) == {"architectures", "provenance"} and file.attrs["complete"] == 1
    assert "infeasible" in call("summary", "out.h5").stdout


def test_goal_all_lists_every_architecture():
    rows = table(run({"search": {"inputs": 3, "size": 20, "depth": 3, "goal": "all"}}),
                 "architectures")
    expected = {"-".join(map(str, widths)): str(montufar(3, widths))
                for widths in itertools.product(range(3, 20), repeat=3) if sum(widths) == 20}
    assert len(rows) == len(expected) and dict(zip(rows.widths, rows.regions)) == expected


def test_an_enumeration_spreads_over_ranks_and_resumes():
    study = {"search": {"inputs": 2, "size": 72, "depth": 8, "solver": ["exact", "enumerate"]}}
    rows = table(run(study, "mpi.h5", launcher=mpirun(3)), "architectures")
    assert (rows.widths[0], rows.regions[0]) == (rows.widths[1], rows.regions[1])
    assert table("mpi.h5", "provenance/runs").tasks[0] > 10
    kill_midway(study, "killed.h5", records=5)
    call("run", "study.yaml", "-o", "killed.h5", "--time-limit", "0s", status=75)
    stored = set(table("killed.h5", "pieces").piece)
    assert len(stored) >= 4
    kill_midway(study, "killed.h5", records=2)
    # A row of /pieces is the table's number, an empty method, and then the piece's number.
    made = {int.from_bytes(record[26:30], "little") for record in journal_records("killed.h5")
            if record[25] == 0}
    assert made and not made & stored
    assert_same_tables("mpi.h5", run(study, "killed.h5"))


@pytest.mark.parametrize("search, message", [
    ({"bound": "serra_upper"}, "only the solver `enumerate` can optimise"),
    ({"goal": "all"}, "`goal: all` lists at most"),
    ({"size": 900, "solver": "enumerate"}, "or use the solver `exact`"),
])
def test_searches_past_a_limit_are_refused(search, message):
    study = write({"search": {"inputs": 2, "size": 60, **search}})
    assert message in call("run", study, status=2).stderr


def test_architect_prints_a_row_of_the_table():
    stored = table(run({"search": {"inputs": 4, "size": 60}}), "architectures")
    printed = csv("architect", "--inputs", 4, "--size", 60, "--format", "csv")
    assert printed.astype(str).values.tolist() == stored.astype(str).values.tolist()
    assert csv("architect", "--inputs", 4, "--widths", "8,8,14", "--format", "csv").regions[0] == (
        376576)


def test_architect_shows_each_depth_beside_the_shallow_network():
    lines = [line.split() for line in
             call("architect", "--inputs", 4, "--size", 60).stdout.splitlines()]
    assert ["1", "60", "523686", "523686", "361", "shallow"] in lines
    assert ["5", "12-12-12-12-12", "34179096474", "315574942776224", "697", "the",
            "optimum"] in lines


def test_architect_is_exact_at_any_size():
    row = csv("architect", "--inputs", 10, "--size", 2000, "--max-depth", 200, "--format", "csv")
    widths = [int(width) for width in row.widths[0].split("-")]
    best = [0] * 10 + [sum(comb(units, j) for j in range(11)) for units in range(10, 2001)]
    for units in range(20, 2001):  # a layer that is not the last wastes units beyond a multiple
        best[units] = max(best[units], *(q**10 * best[units - 10 * q]
                                         for q in range(1, units // 10)))
    assert sum(widths) == 2000 and montufar(10, widths) == best[2000]


@pytest.mark.parametrize("arguments, status, message", [
    ("--inputs 4 --widths 7,23", 0, "Lemma 1 applies to 7-23"),
    ("--inputs 4 --size 30 --depth 3 --goal min", 0, "Lemma 2 applies to 7-7-16"),
    ("--inputs 10 --size 35", 0, "shallow, and the optimum"),
    ("--inputs 2 --size 200", 0, "as deep as --max-depth allows"),
    ("--inputs 13 --size 50 --depth 4", 2, "use a size of at least 52, or a depth of at most 3"),
    ("--inputs 4 --size 9 --widths 8,8", 2, "--widths has size 16, not 9"),
])
def test_architect_explains(arguments, status, message):
    done = call("architect", *arguments.split(), status=status)
    assert message in done.stdout + done.stderr
