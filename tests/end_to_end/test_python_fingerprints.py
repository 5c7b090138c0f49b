"""What the Python package saves of a session's functions, and which edits it notices."""
import importlib
import json
import sys
from pathlib import Path

import pytest

from harness import SANITIZED, output_of

if SANITIZED:
    pytest.skip("a sanitized build has no packages", allow_module_level=True)
import netcarlo  # noqa: E402
from netcarlo._fingerprint import fingerprint_of  # noqa: E402
from netcarlo._functions import Loader  # noqa: E402

SESSION = '''
import dataclasses, enum, functools, numpy as np, pandas as pd
from scipy import stats
from sklearn.linear_model import Ridge
import tools.scales
k, unused = 2, 3
names = {"a", "b", "c", "d"}
weights = np.arange(2000.0)
real = pd.DataFrame({"x": [1.5, 2.5], "g": pd.Categorical(["u", "v"]), "t": ["one", "two"]})
noise, model = stats.t(3), Ridge(alpha=1.0)

class Side(enum.Enum):
    LEFT = 10

@dataclasses.dataclass
class Trimmer:
    share: float = 0.1
    @property
    def twice(self):
        return 2 * self.share

@functools.cache
def factorial(n):
    return n * factorial(n - 1) if n else 1

def shifted(by):
    return lambda x: x + by

def in_formula(x):
    return x ** 2

def not_reached():
    return 77

first, second = shifted(11), np.vectorize(shifted(12))

def f(data, trim=0.25):
    """Its text."""
    import late
    try:
        ordered = np.sort(data, axis=0)
    except ValueError:
        ordered = "y ~ in_formula(x)"
    return [ordered, k, data in {"p", "q", "r"}, names, weights, real, noise, model, Side.LEFT,
            Trimmer(), factorial(3), first, second, tools.scales.UNIT, late, [v for v in data]]
'''
FILES = {"tools/__init__.py": "", "tools/scales.py": "UNIT = 100\n", "tools/other.py": "A = 41\n",
         "late.py": "def g():\n    from deep import DEPTH\n", "deep.py": "DEPTH = 55\n"}


@pytest.fixture(autouse=True)
def own_modules(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    for name in ("tools", "tools.scales", "late", "deep", "script"):
        sys.modules.pop(name, None)


def write_files(old="", new=""):
    Path("tools").mkdir(exist_ok=True)
    for name, text in FILES.items():
        Path(name).write_text(text.replace(old, new))
    importlib.invalidate_caches()


def saved(code):
    """The function `f` of a session, as a runner gets it."""
    session = {"__name__": "__main__"}
    exec(code, session)
    netcarlo.write({"methods": {"mine": session["f"]}}, "study.yaml")
    return Loader().find("study-functions.pkl:methods.mine")


def in_file(code):
    Path("script.py").write_text(code)
    return Loader().find("script.py:f")


def changed_parts(before, after):
    return {part for part in {*before, *after} if before.get(part) != after.get(part)}


@pytest.mark.parametrize("load", [saved, in_file])
@pytest.mark.parametrize("old, new, part", [
    ("axis=0", "axis=1", "its code"),
    ("axis=0", "kind=0", "its code"),
    ("trim=0.25", "trim=0.5", "its code"),
    ("2, 3", "2.0, 3", "the value of k"),
    ('"c", "d"', '"c", "e"', "the value of names"),
    ("arange(2000.0)", "arange(2000.0); weights[1000] = 0", "the value of weights"),
    ("2.5]", "2.6]", "the value of real"),
    ('["u", "v"]', '["u", "v"], ["v", "u"]', "the value of real"),
    ('"two"', '"three"', "the value of real"),
    ("t(3)", "t(4)", "the value of noise"),
    ("alpha=1.0", "alpha=2.0", "the value of model"),
    ("LEFT = 10", "LEFT = 20", "the code of Side"),
    ("2 * self", "3 * self", "the code of Trimmer"),
    ("else 1", "else 2", "the code of factorial"),
    ("shifted(12)", "shifted(13)", "the value of by"),
    ("** 2", "** 3", "the code of in_formula"),
    ("UNIT = 100", "UNIT = 200", "the file tools/scales.py"),
    ("DEPTH = 55", "DEPTH = 56", "the file deep.py"),
    ("2, 3", "2, 4", None),
    ("return 77", "return 78", None),
    ("A = 41", "A = 42", None),
    ("Its text.", "Another\n    text.", None),
    ("DEPTH = 55", '"""Text."""\n\nDEPTH = (55)  # A comment.', None),
    ("    try:\n", "    # A comment.\n\n    try:\n", None),
    ('"t": ["one", "two"]})', '}); real["t"] = ["one", "two"]', None)])
def test_an_edit_changes_only_its_own_part(load, old, new, part):
    write_files()
    before = fingerprint_of(load(SESSION))
    write_files(old, new)
    assert changed_parts(before, fingerprint_of(load(SESSION.replace(old, new)))) == {part} - {None}


def test_a_notebook_and_a_script_give_the_same_fingerprint(monkeypatch):
    """In the notebook, the imports are a cell of their own, which changes the byte code."""
    write_files()
    imports, rest = SESSION.split("k, unused")
    cells = [imports, "k, unused" + rest, "import netcarlo\n"
             "netcarlo.write({'methods': {'other': f}}, 'notebook.yaml')"]
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    monkeypatch.setenv("IPYTHONDIR", ".")
    printed = output_of(sys.executable, "-c", f"""if True:
        import json, IPython
        for cell in {cells!r}:
            IPython.InteractiveShell.instance().run_cell(cell).raise_error()
        from netcarlo import _fingerprint, _functions
        function = _functions.Loader().find("notebook-functions.pkl:methods.other")
        print(json.dumps(_fingerprint.fingerprint_of(function)))""")
    fingerprint = fingerprint_of(saved(SESSION))
    assert json.loads(printed) == fingerprint
    assert fingerprint["the package sklearn"] == sys.modules["sklearn"].__version__


@pytest.mark.parametrize("code, message", [
    ("import threading\nlock = threading.Lock()\ndef helper(): return lock\nf = lambda d: helper()",
     "at methods.mine: helper uses `lock`, which cannot be saved"),
    ("def make(rows): return lambda d: next(rows)\nf = make(row for row in [1])",
     "<lambda> uses `rows`, which cannot be saved .*generator"),
    ("import numpy\nrng = numpy.random.default_rng(1)\nf = lambda d: rng.normal()",
     "`rng`, a generator that netcarlo cannot seed"),
    ("from sklearn.svm import SVR as f", r"at methods.mine: give an estimator, as in SVR\(\)")])
def test_what_cannot_be_saved_is_named(code, message):
    with pytest.raises(netcarlo.InputError, match=message):
        fingerprint_of(saved(code))


def test_a_package_is_needed_unless_the_function_does_without():
    with pytest.raises(ModuleNotFoundError, match="absent"):
        fingerprint_of(saved("def f(d):\n import absent.part"))
    assert fingerprint_of(saved("def f(d):\n try: import absent\n except ImportError: pass"))
