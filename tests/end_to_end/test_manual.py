"""Every example in the README and the manual runs, and every link leads somewhere."""
import re
from pathlib import Path

import pytest

from harness import ROOT, SANITIZED, output_of, table
from manual import follow

pytestmark = pytest.mark.skipif(SANITIZED, reason="these are about the build that users get")
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SIMDESIGN = ROOT / "build-simdesign" / "bin" / "Rscript"


def anchors_of(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose, re.M)}


def test_links():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), (page, anchor)
    contents = (ROOT / "docs" / "README.md").read_text()
    assert [page.name for page in PAGES if page.name not in contents + "README.md"] == []


def check_readme():
    assert set(table("medians.h5", "estimates").status) == {"ok"}


def check_recipes():
    # A cluster's mean has the variance 0.1625, so a z test needs 4 * 0.1625 * (2.80 / 0.5)^2.
    found = table("trial.h5", "solutions")
    assert found.low[0] < 20.4 < found.high[0]
    rates = table("selection.h5", "measures").groupby("measure").value.mean()
    assert rates.fdr < 0.12 and rates.tpr > 0.5
    assert set(table("nile.h5", "fits").status) == {"ok"}


def check_tutorial():
    assert Path("figures/loss-ratio-by-n.pdf").exists()
    assert "tabular" in Path("table.tex").read_text()
    verdicts = table("wages.h5", "comparisons").set_index(["comparison", "n"]).verdict
    assert verdicts["network vs ols", 100] != verdicts["network vs ols", 3200] == "better"


def check_inference():
    assert list(Path("figures").glob("zip-*.pdf"))
    assert "rejection rate" in output_of("pdftotext", "power.pdf", "-")
    assert set(table("policy.h5", "estimates").query("method == 'difference'").status) == {"ok"}
    event = table("event.h5", "performance")
    assert event.truth.tolist() == pytest.approx([0, 0, 0.5, 1, 1.5], abs=0.02)
    response = table("projections.h5", "performance")
    assert response["index"].tolist() == list(range(13)) and (response.bias.abs() < 0.2).all()
    assert response.truth[:3].tolist() == pytest.approx([1, 1.3, 1.29])


def check_forecasts():
    # Clark and West (2007) find their test a little under its level, and the plain one far under.
    size = table("nested.h5", "comparisons").query("b == 0").set_index("comparison").reject_05
    assert size["DM"] < 0.01 and 0.025 < size["CW"] < 0.06


def check_steering():
    assert re.search(r"{Robust} *& *\\multicolumn\{2}{c[@{}]*}{Classical}",
                     Path("table.tex").read_text())
    assert table("slopes.h5", "precision").met.all() and Path("slopes.h5.before-update").exists()


def check_inside():
    assert "Partial dependence on rm" in Path("houses.html").read_text()
    assert 'id="plane-' in Path("peak.html").read_text()


def check_summaries():
    assert list(table("groups.h5", "solutions").value) == pytest.approx([63.8, 25.5], rel=0.05)


CHECKS = {"README": check_readme, "tutorial": check_tutorial, "inference": check_inference,
          "forecasts": check_forecasts, "steering": check_steering, "inside": check_inside,
          "summaries": check_summaries, "recipes": check_recipes}
# test_slurm.py follows the first, and the tests of installing take the routes of the second. The
# third has only the code that is compiled below.
ELSEWHERE = ("cluster", "installing", "design")


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in page.read_text()
                                  and page.stem not in ELSEWHERE], ids=lambda page: page.stem)
def test_examples(page):
    follow(page)
    CHECKS.get(page.stem, lambda: None)()


@pytest.mark.skipif(not SIMDESIGN.exists(), reason="`make test-system` installs it with micromamba")
def test_the_example_for_simdesign():
    block = re.search(r"```r\n(.*?)^netcarlo::", (ROOT / "docs" / "coming-from.md").read_text(),
                      re.M | re.S)[1]
    Path("block.R").write_text(block + "set.seed(1); write(with_simdesign()$coverage, 'coverage')")
    output_of(SIMDESIGN, "block.R")
    # The t interval is exact here. 0.03 is over four standard errors of 1,000 replications.
    assert list(map(float, Path("coverage").read_text().split())) == \
        pytest.approx([0.95, 0.95], abs=0.03)


@pytest.mark.parametrize("family", ["measures", "procedures", "learners"])
def test_the_examples_of_the_design_compile(family):
    page = (ROOT / "docs" / "design.md").read_text()
    Path("example.c").write_text(re.search(rf"```c\n(/\* worker/{family}/.*?)```", page, re.S)[1])
    flags = output_of("pkg-config", "--cflags", "glib-2.0", "gsl").split()
    output_of("cc", "-Wall", "-Werror", "-c", "example.c", f"-I{ROOT}", *flags)
