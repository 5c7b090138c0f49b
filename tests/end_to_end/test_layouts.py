"""How `summary` lays out its tables, for a terminal and for a paper."""
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from harness import call, changed, csv, output_of, run, table, write
from paper import assert_tables_fit, typeset

SLOPES = {
    "replications": 200, "vary": {"n": [20, 80], "rho": [-0.5, 0.25]},
    "labels": {"rho": "ρ", "x": "β₁"},
    "data": {"fan": {"train": "$n", "inputs": {"w": "normal(0, 1)", "x": "rho * w + normal(0, 1)"},
                     "mean": "x + w", "noise": "normal(0, 1 + abs(x))", "estimands": {"x": 1}}},
    "methods": {"plain": {"kind": "regression", "estimate": ["x"], "se": "classical"},
                "short": {"kind": "regression", "estimate": ["x"], "inputs": ["x"]}}}

LARGE = changed(SLOPES, {
    "replications": 20,
    "vary": {"n": [20, 400], "rho": [-0.5, 0.25], "s": [0.01, 300], "m": [0, 1]},
    "labels": {"n": "Observations N₁ + N₂", "rho": "Correlation ρ(xᵢ, wᵢ)", "s": "Noise σ² × 10⁻³",
               "m": "Shift μ ≥ Δ", "x": "β̂₁ − θ₀", "bias": "Bias of β̂"},
    "data.fan.label": "Heteroskedastic design with ε ∼ χ²", "data.fan.noise": "normal(0, s)",
    "data.fan.mean": "m + x + w",
    "methods": {f"m{i}": {"kind": "regression", "estimate": ["x"], "se": se,
                          "label": f"Sandwich Ω̂{'₀₁₂₃₄₅'[i]} with λ → ∞, α ≤ ½ and {se}"}
                for i, se in enumerate(["classical", "hc0", "hc1", "hc2", "hc3", "hc1"])}})


@pytest.fixture(scope="module")
def slopes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slopes")
    call("run", write(SLOPES, folder / "study.yaml"), "-o", folder / "out.h5")
    return folder / "out.h5"


def summary(path, *options):
    return call("summary", path, *options).stdout


def prose(text):
    return " ".join(text.split())


def assert_rounded(printed, stored):
    assert len(printed) == len(stored) > 0
    for text, value in zip(printed, stored):
        assert text.lstrip("-") == f"{abs(value):.{len(text.partition('.')[2])}f}"
        assert float(text) * value >= 0


def test_a_large_table_fits_and_loses_nothing():
    run(LARGE)
    for options in [], ["--wide"], ["--measure", "coverage"], ["--errors", "beside"]:
        page = assert_tables_fit("out.h5", *options)
        assert "Sandwich" in page and "λ" in page and "20 replications" in prose(page)
    printed = summary("out.h5", "--measure", "rmse", "--columns", "measure")
    assert_rounded(re.findall(r"hc3  +(\S+)", printed), table("out.h5", "summaries").query(
        "summary == 'rmse' and method == 'm4'").value)


@pytest.mark.parametrize("errors", ["beside", "below", "note", "none"])
def test_cells_have_the_stored_summaries(slopes, errors):
    _, grid, note = summary(slopes, "--rows", "rho,n", "--columns", "measure,method", "--measure",
                            "bias,coverage", "--errors", errors).split("\n\n")[:3]
    body = "\n".join(line[10:] for line in grid.splitlines()[3:])
    stored = table(slopes, "summaries").query("summary in ['bias', 'coverage']").sort_values(
        ["rho", "n", "summary", "method"])
    assert_rounded(re.findall(r"(?<![(\d-])-?\d\.\d+", body), stored.value)
    in_brackets = re.findall(r"\((.*?)\)", body)
    if errors in ("beside", "below"):
        assert_rounded(in_brackets, stored.mcse[stored.mcse > 0])
    else:
        assert not in_brackets and ("Monte Carlo" in note) == (errors == "note")
    if errors == "note":
        assert_rounded(re.findall(r"(\S+) for ", prose(note)), stored.groupby("summary").mcse.max())
    assert len(body.splitlines()) == (8 if errors == "below" else 4)


def test_what_is_constant_goes_into_the_note(slopes):
    _, grid, note = summary(slopes, "--where", "n=80").split("\n\n")[:3]
    assert grid.split()[:2] == ["ρ", "method"] and grid.count("-0.5 ") == 1
    for words in ("The estimand is β₁. Throughout, n = 80.", "200 replications", "level of 95%",
                  "No replication failed", "The true value is 1."):
        assert words in prose(note)


def test_csv_has_any_layout_in_full_and_under_names(slopes):
    printed = csv("summary", slopes, "--columns", "rho", "--measure", "rmse", "--format", "csv")
    stored = table(slopes, "summaries").query("summary == 'rmse' and rho == 0.25")
    assert list(printed["rho = 0.25 rmse"]) == list(stored.value)
    assert list(printed["rho = 0.25 rmse_mcse"]) == list(stored.mcse)
    assert list(printed.columns[:4]) == ["data", "n", "estimand", "method"]


@pytest.mark.parametrize("options, message", [
    (["--rows", "rh"], "rho"), (["--columns", "N"], 'unknown name "N" in --columns'),
    (["--rows", "n", "--columns", "method"], "n,rho,measure or --columns method,rho,measure"),
    (["--rows", "n", "--columns", "n"], "has n twice"), (["--errors", "above"], "beside, below"),
    (["--show", "2"], "1  Performance"), (["--table", "fits", "--rows", "n"], "as it is stored")])
def test_a_bad_layout_is_refused(slopes, options, message):
    done = call("summary", slopes, *options, status=2)
    assert message in done.stderr and done.stdout == ""


def test_a_latex_file_is_one_table_that_goes_anywhere():
    run(changed(SLOPES, {"replications": 20, "solve": {"for": "n", "rejection": 0.9}}))
    main = call("summary", "out.h5", "--format", "latex")
    assert main.stdout.count("\\toprule") == 1 and "2  Which n meets" in main.stderr
    assert "$\\rho$" in main.stdout and "$-$0.5" in main.stdout
    other = summary("out.h5", "--format", "latex", "--show", 2)
    assert summary("out.h5", "--show", 2).startswith("Which n meets")
    page = typeset(f"\\begin{{table}}\\caption{{Slopes}}{main.stdout}\\end{{table}}"
                   f"\\resizebox{{9cm}}{{!}}{{{other}}}", "\\usepackage{graphicx}")
    assert page.count("Note:") == 2 and page.count("Coverage") >= 1 and "95% interval" in page


def test_a_long_table_gives_up_measures_or_says_that_it_goes_on():
    run(changed(SLOPES, {"replications": 20, "vary.n": list(range(20, 32))}))
    latex = summary("out.h5", "--format", "latex")
    page = prose(typeset(f"\\begin{{table}}\\caption{{Slopes}}{latex}\\end{{table}}"))
    assert latex.count("\\toprule") == 1 and "omits the empirical SE, model SE" in page
    assert "$n$ & " in latex and "Coverage" in latex and "continued" not in latex
    latex = summary("out.h5", "--format", "latex", "--columns", "measure")
    assert latex.count("Note:") == latex.count("(continued)") + 1 > 1 and "omits" not in latex


def test_methods_with_the_same_estimates_keep_their_lengths():
    run(changed(SLOPES, {"replications": 20, "vary.n": list(range(20, 26)),
                         "methods.hc3": {"kind": "regression", "estimate": ["x"], "se": "hc3"},
                         "methods.hc1": {"kind": "regression", "estimate": ["x"], "se": "hc1"},
                         "methods.hc0": {"kind": "regression", "estimate": ["x"], "se": "hc0"}}))
    for methods, kept, lost in ("plain,short", "RMSE", "Length"), ("plain,hc3", "Length", "RMSE"):
        grid = summary("out.h5", "--format", "latex", "--methods", methods + ",hc1,hc0")
        grid = grid.split("Note:")[0]
        assert kept in grid and lost not in grid


def test_a_note_starts_under_the_first_column(slopes):
    typeset(summary(slopes, "--format", "latex", "--measure", "bias,rmse,coverage,length"))
    words = re.findall(r'xMin="([\d.]+)".*>(.*)</word>',
                       output_of("pdftotext", "-bbox", "paper.pdf", "-"))
    left = {word: float(x) for x, word in reversed(words)}
    assert left["Note:"] == pytest.approx(left["20"], abs=0.1)


def test_long_values_are_short_and_a_random_truth_is_called_so():
    run(changed(SLOPES, {"replications": 20, "vary.rho": [1 / 3, 0.3333 + 1e-6 / 3],
                         "data.fan.estimands.x": "1 + w"}))
    printed = summary("out.h5", "--measure", "bias")
    assert "0.33333 " in printed and "0.3333 " in printed and "333333" not in printed
    assert "its own true value" in prose(printed) and "true value is" not in prose(printed)
    assert "0.3333333333333333" in summary("out.h5", "--columns", "rho", "--format", "csv")


def test_a_long_list_fits():
    Path("mine.py").write_text("def fail(data):\n    raise ValueError('Z' * 130)\n")
    run(changed(SLOPES, {"replications": 2, "vary.n": list(range(20, 40)),
                         "methods.mine": {"call": "mine.py:fail"}}), status=1)
    assert assert_tables_fit("out.h5").count("Z") % 130 == 0 and "ZZZ" in summary("out.h5")
    assert "failed" in summary("out.h5").split("\n\n")[1]
    stored = summary("out.h5", "--table", "performance", "--format", "latex")
    assert "coverage_mcse" in typeset(stored, "\\usepackage[T1]{fontenc}\\usepackage{lmodern}")


def test_digits_follow_the_errors():
    run(changed(SLOPES, {"vary.rho": [1 - 0.9, 0.5], "vary.n": [20, 900]}))
    assert "0.0999" not in summary("out.h5")
    for options in [], ["--digits", 1]:
        printed = summary("out.h5", "--errors", "beside", *options)
        assert not re.search(r"\(0\.0*\)|\.\d{5}", printed)
    assert "(<0.1)" in printed


def test_labels_change_no_row_and_keep_names_apart(slopes):
    labels = {"bias": "error", "rmse": "error", "n": "\\N&5%"}
    run(changed(SLOPES, {"labels": labels}))
    pd.testing.assert_frame_equal(table("out.h5", "summaries"), table(slopes, "summaries"))
    assert "error (rmse)" in summary("out.h5", "--measure", "bias,rmse")
    assert "\\N&5%" in assert_tables_fit("out.h5")
    assert "labels" in call("run", write({**SLOPES, "labels": ["ρ"]}), status=2).stderr


def test_labels_may_name_a_method_and_one_that_names_nothing_is_pointed_out():
    labels = {"plain": "OLS", "short": "unused", "fan": "Fan", "x": "β", "bias": "Bias", "rh0": "ρ"}
    design = changed(SLOPES, {"labels": labels, "methods.short.label": "Short"})
    done = call("run", write(design), "-o", "out.h5")
    assert all(word in done.stdout for word in ("OLS", "Short", "Fan"))
    assert "unused" not in done.stdout and done.stderr.count("names nothing") == 1
    assert '"rh0", which names nothing in the results; did you mean rho?' in done.stderr
    clashing = changed(SLOPES, {"labels": {"plain": "short"}})
    assert "both be shown" in call("run", write(clashing), status=2).stderr


@pytest.mark.parametrize("count, said", [(50, "200 replications, but 50 for short."),
                                         ("n", "20 to 200 replications.")])
def test_the_note_says_which_method_has_fewer_replications(count, said):
    run(changed(SLOPES, {"methods.short.replications": count}))
    assert f"based on {said}" in " ".join(summary("out.h5").split())


def test_estimates_on_real_data_read_as_in_a_paper():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"t": range(1, 151), "w": rng.normal(size=150)})
    data["d"] = data.w + rng.normal(size=150)
    data["y"] = 2 * data.d + data.w + rng.normal(size=150)
    data.to_csv("wages.csv", index=False)
    effect = {"estimate": {"effect": "d"}}
    run({"data": {"wages": {"file": "wages.csv", "target": "y", "date": "t", "inputs": ["d", "w"]}},
         "methods": {"ols": {"kind": "regression", **effect},
                     "lagged": {"kind": "regression", "inputs": ["d", "w_lag2"], **effect},
                     "dml": {"kind": "dml", "learner": {"kind": "ols"}, **effect}}})
    printed = summary("out.h5")
    stored = table("out.h5", "estimates")
    assert_rounded(re.findall(r"(\S+?)\*\*\* ", printed.replace("\n", " "))[:3], stored.estimate)
    assert_rounded(re.findall(r"\((\d\.\d+)\)", printed), stored.se)
    assert re.search(r"rows +150 +148 +150\n", printed)
    for name, column in ("outcome", data.y), ("treatment", data.d):
        predicted = table("out.h5", "nuisances").query("nuisance == @name").sort_values("row")
        r_squared = 1 - np.mean((column - predicted.predicted.values) ** 2) / np.var(column)
        assert_rounded(re.findall(f"R² of {name} +(\\S+)", printed), [r_squared])
    assert "Monte Carlo" not in assert_tables_fit("out.h5")
