"""Tells the user's own modules from installed packages, and finds what the former import."""
import ast
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType

# It gets the globals of a saved session. It is the runner's `__main__`, since a pool of processes
# looks there for the session's functions.
SESSION = ModuleType("__main__")


@cache
def holds_packages(folder: Path) -> bool:
    """Whether this place on `sys.path` is Python's own, or one where packages are installed."""
    return (folder.is_relative_to(sysconfig.get_path("stdlib"))
            or not {"site-packages", "dist-packages"}.isdisjoint(folder.parts)
            or any(folder.glob("*.dist-info")))


def locate(name: str) -> ModuleSpec | None:
    """Finds a module without running it, or its parents."""
    parent = name.rpartition(".")[0]
    if not parent:
        return getattr(sys.modules[name], "__spec__", None) if name in sys.modules \
            else find_spec(name)
    above = locate(parent)
    places = above and above.submodule_search_locations
    # Under its whole name, a folder without __init__.py would need its parent to be imported.
    return PathFinder.find_spec(name.rpartition(".")[2], list(places)) if places else None


def is_installed(name: str) -> bool:
    top = name.partition(".")[0]
    spec = None if top == "__main__" else locate(top)
    if spec is None:
        return False
    place = next(iter(spec.submodule_search_locations or ()), spec.has_location and spec.origin)
    return top == __package__ or not place or holds_packages(Path(place).absolute().parent)


def version_of(package: str) -> str:
    version = getattr(import_module(package), "__version__", None)
    if isinstance(version, str):
        return version
    from importlib import metadata  # It is slow to import, and slower to ask.
    return " ".join(sorted(set(map(metadata.version,
                                   metadata.packages_distributions().get(package, [])))))


def imported_by(module: str, level: int, members: Iterable[str], package: str | None) -> list[str]:
    """The modules that an import statement in a package may run."""
    if level and not package:
        return []
    parts = resolve_name("." * level + module, package).split(".")
    whole = ".".join(parts)
    return [".".join(parts[:n + 1]) for n in range(len(parts))] + \
        [f"{whole}.{member}" for member in members]


def imports_in(tree: ast.AST, package: str | None) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from imported_by(alias.name, 0, [], package)
        elif isinstance(node, ast.ImportFrom):
            yield from imported_by(node.module or "", node.level,
                                   [alias.name for alias in node.names], package)


def without_docstrings(tree: ast.AST) -> ast.AST:
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)) \
                and ast.get_docstring(node) is not None:
            del node.body[0]
    return tree


def follow_imports(names: Iterable[str]) -> tuple[dict[str, bytes], set[str]]:
    """Returns the user's files among these modules and all that they import, and the packages.

    A file is named as from `sys.path`. Its code comes without comments and layout.
    """
    files, packages, seen, waiting = {}, set(), {"__main__"}, list(names)
    while waiting:
        name = waiting.pop()
        if name in seen:
            continue
        seen.add(name)
        if is_installed(name):
            packages.add(name.partition(".")[0])
        elif (spec := locate(name)) and spec.has_location:
            path, is_package = Path(spec.origin or ""), bool(spec.submodule_search_locations)
            code = path.read_bytes()
            if path.suffix == ".py":
                tree = ast.parse(code, path)
                waiting += imports_in(tree, name if is_package else name.rpartition(".")[0])
                code = ast.unparse(without_docstrings(tree)).encode()
            files["/".join(path.parts[-1 - is_package - name.count("."):])] = code
    return files, packages
