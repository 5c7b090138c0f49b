"""Each numerics version keeps its numbers for ever."""
import shutil
import subprocess
from pathlib import Path

import h5py
import pandas as pd
import pytest

from harness import NETCARLO, ROOT, call, csv, table, write

PINNED = ROOT / "tests" / "formats" / "numerics-1"


@pytest.fixture(autouse=True)
def pinned_files(own_folder):
    shutil.copytree(PINNED, ".", dirs_exist_ok=True)


@pytest.fixture(scope="module")
def tolerance(tmp_path_factory):
    """None, unless this libm rounds some draws otherwise than the one that made the pins."""
    probe = tmp_path_factory.mktemp("libm") / "probe.h5"
    call("run", PINNED / "study.yaml", "-o", probe, "--time-limit", "0s", status=75)
    libms = {table(path, "provenance/runs").libm[0] for path in (probe, PINNED / "pinned.h5")}
    return {"check_exact": True} if len(libms) == 1 else {"rtol": 1e-6}


def assert_pinned(now, then, tolerance, name):
    """Least squares may move by rounding. A plain network may not move at all."""
    pd.testing.assert_frame_equal(now, then, obj=name, rtol=tolerance.get("rtol", 1e-9), atol=1e-12)
    if "method" in then and "comparison" not in then:
        networks = ~then.method.str.contains("ols|auto|blended")
        pd.testing.assert_frame_equal(now[networks], then[networks], obj=name, **tolerance)


def test_a_study_has_its_pinned_tables(tolerance):
    call("run", "study.yaml", "-o", "now.h5")
    with h5py.File("pinned.h5") as file:
        names = set(file) - {"provenance"}
    assert {"fits", "trials", "tests", "predictions", "summary", "architectures"} <= names
    for name in names:
        then = table("pinned.h5", name)
        assert_pinned(table("now.h5", name)[then.columns], then, tolerance, name)


def test_a_sample_has_its_pinned_rows(tolerance):
    now = csv("sample", "study.yaml", "--data", "draws", "--replication", 2)
    pd.testing.assert_frame_equal(now, pd.read_csv("sample.csv", float_precision="round_trip"),
                                  **tolerance)


@pytest.mark.parametrize("kind", ["auto", "network", "ols"])
def test_fit_has_its_pinned_errors_and_predictions(kind, tolerance):
    errors = csv("fit", "data.csv", "--target", "y", "--kind", kind, "--seed", 7, "--folds", 3,
                 "--numerics", 1, "--format", "csv")
    for now, name in ((errors, "fit"), (csv("predict", "model.h5", "data.csv"), "predict")):
        then = pd.read_csv(f"{name}-{kind}.csv", float_precision="round_trip")
        assert_pinned(now, then, tolerance, name)


@pytest.mark.parametrize("kind", ["auto", "network"])
def test_fit_has_its_pinned_predictions_under_numerics_2(kind, tolerance):
    call("fit", "data.csv", "--target", "y", "--kind", kind, "--folds", 0, "--numerics", 2)
    then = pd.read_csv(PINNED.with_name("numerics-2") / f"predict-{kind}.csv",
                       float_precision="round_trip")
    assert_pinned(csv("predict", "model.h5", "data.csv"), then, tolerance, kind)


@pytest.mark.parametrize("version", [1, 2])
def test_the_whole_language_has_its_pinned_draws(version, tolerance):
    folder = PINNED.with_name("numerics-2")
    text = (folder / "study.yaml").read_text().replace("numerics: 2", f"numerics: {version}")
    then = pd.read_csv(folder / f"sample-{version}.csv", float_precision="round_trip")
    pd.testing.assert_frame_equal(csv("sample", write(text), "--replication", 2), then, **tolerance)


@pytest.mark.parametrize("arguments, pinned", [([], "04f32cf8c5f3f95f"),
                                               (["rough"], "bf190438a5a35afa"),
                                               (["vectors"], "f25d04e10db608b5")])
def test_every_kernel_has_the_pinned_hash(arguments, pinned):
    program = Path(NETCARLO).parent / "tests" / "kernel_bits"
    lines = subprocess.check_output([program, *arguments], text=True)
    hashes = dict(line.split() for line in lines.splitlines())
    assert "portable" in hashes and set(hashes.values()) == {pinned}
