"""Makes a function or an estimator a study's external method or source."""
import inspect
import json
import os
import random
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any, TextIO

import numpy as np
import pandas as pd

from ._json import dumps

ANSWER_KEYS = {"predictions", "estimates", "measures"}
# A function gets each of these that it names. One that a request lacks is None by default.
ARGUMENTS = ("train", "test", "rows", "options", "seed", "rng", "objective", "quantile", "classes",
             "estimate", "level", "hypothesis")


def call_with(function: Callable[..., Any], given: Mapping[str, Any], usual: list[str]) -> Any:
    """Parameters of other names take the usual arguments, in order."""
    parameters = inspect.signature(function).parameters
    unclaimed = [name for name in usual if name not in parameters]
    by_position, by_name = [], {}
    for name, parameter in parameters.items():
        if name in ARGUMENTS and (name in given or parameter.default is parameter.empty):
            value = given.get(name)
        elif parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        elif parameter.default is not parameter.empty:
            value = parameter.default
        elif unclaimed:
            value = given[unclaimed.pop(0)]
        else:
            raise TypeError(f"serve has no argument {name}, only {', '.join(ARGUMENTS)}")
        if parameter.kind == parameter.KEYWORD_ONLY:
            by_name[name] = value
        else:
            by_position.append(value)
    if given["options"] and "options" in unclaimed:
        raise TypeError("the study gives options, so the function needs a parameter `options`")
    return function(*by_position, **by_name)


def predictor_from(estimator: Any) -> Callable[..., np.ndarray]:
    """The options are the estimator's parameters, and each fit seeds those that have no seed."""
    from sklearn.base import clone

    def predict(train: pd.DataFrame, test: pd.DataFrame, options: dict[str, Any], seed: int,
                classes: int | None) -> np.ndarray:
        fresh = clone(estimator).set_params(**options)
        parameters = fresh.get_params()
        fresh.set_params(**{name: seed for name, value in parameters.items()
                            if name.split("__")[-1] == "random_state" and value is None
                            and parameters.get(name.removesuffix("random_state") + "seed") is None})
        fresh.fit(train.iloc[:, :-1], train.iloc[:, -1])
        if not classes or not hasattr(fresh, "classes_"):
            return fresh.predict(test)
        if not hasattr(fresh, "predict_proba"):
            return np.eye(classes)[fresh.predict(test).astype(int)]
        probabilities = np.zeros((len(test), classes))
        probabilities[:, fresh.classes_.astype(int)] = fresh.predict_proba(test)
        return probabilities

    return predict


def answer_to(request: dict[str, Any], function: Callable[..., Any]) -> dict[str, Any]:
    random.seed(request["seed"])
    np.random.seed(request["seed"])
    given = {**request, "options": request.get("options") or {},
             "rng": np.random.default_rng(request["seed"])}
    if "rows" in request:
        sample = pd.DataFrame(call_with(function, given, ["rows", "options"]))
        sample.astype({name: int for name in sample.select_dtypes(bool)}).to_csv(
            request["output"], index=False)
        return {}
    frames = [name for name in ("train", "test") if name in request]
    for name in frames:
        given[name] = pd.read_csv(request[name], dtype=float, float_precision="round_trip")
    result = call_with(function, given, [*frames, "options"])
    if isinstance(result, Mapping) and result.keys() <= ANSWER_KEYS:
        answer = dict(result)
    elif "test" in request:
        answer = {"predictions": result}
    elif "estimate" in result and len(request["estimate"]) == 1:
        answer = {"estimates": {request["estimate"][0]: result}}
    else:
        answer = {"estimates": result}
    if "predictions" in answer:
        answer["predictions"] = np.asarray(answer["predictions"], dtype=float)
    return answer


def take_over_streams() -> tuple[TextIO, TextIO]:
    """From here on, all that is printed goes to standard error, even by C code or by a child."""
    requests = open(os.dup(0), encoding="utf-8")
    answers = open(os.dup(1), "w", encoding="utf-8", errors="replace")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return requests, answers


def serve(method: Any) -> None:
    """Answers netcarlo's requests until the run ends. Call it last in a script.

    The method is a scikit-learn estimator, or a function of one of these forms:

        f(train, test, options)  returns a prediction for each test row;
        f(train, options)        returns {ESTIMAND: {"estimate": ..., "se": ...}};
        f(rows, options)         returns a sample, as a DataFrame or a dict of columns.

    `train` and `test` are DataFrames, and the last column of `train` is the target. The function
    may leave arguments out, and may name others, such as `rng`, `seed` or `level`. The global
    generators of NumPy and of `random` are seeded before each call. An exception fails only the
    fit that raised it.
    """
    if not hasattr(method, "fit") and not callable(method):
        raise TypeError(f"serve needs a function or an estimator, and not {method!r}")
    function = predictor_from(method) if hasattr(method, "fit") else method
    if sys.stdin.isatty():
        print("This script waits for netcarlo. Name it in a study's `command`.", file=sys.stderr)
    requests, answers = take_over_streams()
    for line in requests:
        request = json.loads(line)
        try:
            answer = dumps({"id": request["id"], **answer_to(request, function)})
        except Exception as error:
            traceback.print_exc()
            answer = dumps({"id": request["id"], "error": f"{type(error).__name__}: {error}"})
        # A line end precedes the answer, in case the script printed half a line before it served.
        print(f"\n{answer}", file=answers, flush=True)
