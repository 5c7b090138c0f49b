"""Runs a study, or writes it for the command."""
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ._command import call, flags
from ._study_file import Study, StudyFile, given_study, temporary_file
from .errors import InputError
from .results import Results, read


def with_keys(study: Study | None, keys: Mapping[str, Any]) -> Study:
    study = given_study({} if study is None else study)
    if isinstance(study, Mapping):
        return {**study, **keys}
    if keys:
        raise InputError(f"a study in a file takes no keys as arguments: {', '.join(keys)}")
    return study


def run(study: Study | None = None, output: str | os.PathLike[str] | None = None, *,
        ranks: int | None = None, replications: int | None = None, threads: int | None = None,
        time_limit: str | None = None, update: bool = False, overwrite: bool = False,
        retry_failed: bool = False, accept_edits: bool = False, quiet: bool = False,
        **keys: Any) -> Results:
    """Runs, resumes or extends a study, and returns its tables.

    The study is the path of a YAML file, or a dict with the same keys, which may also be given as
    arguments. A function or a scikit-learn estimator can stand for a source, a method, a learner or
    the estimands, and a DataFrame for `vary` or for a source's `file`.

        netcarlo.run(name="centre", replications=1000, vary={"n": [30, 60]},
                     data=lambda n, rng: rng.standard_t(3, n), estimands={"centre": 0},
                     methods={"median": lambda data: {"estimate": np.median(data)}})

    The results go to `output`, by default NAME.h5. With `ranks` it runs under mpirun, or under the
    words in the environment variable NETCARLO_MPIRUN. `quiet` hides all messages but the warnings.
    The other arguments are the options of `netcarlo run`.

    Ctrl-C stops the run and keeps what it has finished.
    """
    study = with_keys(study, keys)
    if isinstance(study, Mapping) and replications is not None:
        study = {"replications": replications, **study}
    shared = flags({"replications": replications, "update": update, "overwrite": overwrite,
                    "retry_failed": retry_failed})
    if output is None:
        name = study.get("name", "study") if isinstance(study, Mapping) else \
            call("plan", "--check", *shared, "--", os.fspath(study)).strip()
        output = f"{name}.h5"
    own = flags({"output": os.fspath(output), "threads": threads, "time_limit": time_limit,
                 "accept_edits": accept_edits})
    mpirun = shlex.split(os.environ.get("NETCARLO_MPIRUN", "mpirun"))
    # Other hosts must see the functions, so those are saved beside the results.
    with temporary_file(study, Path(output).absolute().parent if ranks else None) as (path, _):
        call("run", *shared, *own, "--", path,
             launcher=() if ranks is None else [*mpirun, "-n", str(ranks)], quiet=quiet)
    results = read(output)
    results._given = study
    return results


def write(study: Study, path: str | os.PathLike[str], **keys: Any) -> None:
    """Writes a study as a YAML file, for the command `netcarlo run` or for `sbatch`.

    Its functions and data frames go to files beside it, and it extends the results of `run`. The
    command needs a Python of this version with the same packages: `python3`, or the one that the
    environment variable NETCARLO_PYTHON names.
    """
    study = with_keys(study, keys)
    if not isinstance(study, Mapping):
        raise InputError("this study is a file already")
    StudyFile(study, Path(path), is_movable=True).write()
