"""Monte Carlo studies, and fast training of small ReLU networks.

    results = netcarlo.run(data=draw, methods={"mine": estimate})  # Both are your functions.
    print(results.table())                                         # The table for a paper.
    model = netcarlo.Regressor().fit(X, y)                         # As in scikit-learn.
"""
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import Error, InputError, Stopped

if TYPE_CHECKING:
    from .architectures import Architecture, architect
    from .estimators import Classifier, Regressor, load
    from .replaying import replay, sample
    from .results import Results, read
    from .serving import serve
    from .studies import run, write

__version__ = "0.2.0"
__all__ = ["Architecture", "Classifier", "Error", "InputError", "Regressor", "Results", "Stopped",
           "architect", "load", "read", "replay", "run", "sample", "serve", "write"]

# Importing scikit-learn and pandas takes a second, which the command should not wait for.
_MODULE_OF = {"Architecture": "architectures", "architect": "architectures",
              "Classifier": "estimators", "Regressor": "estimators", "load": "estimators",
              "Results": "results", "read": "results", "serve": "serving", "run": "studies",
              "write": "studies", "replay": "replaying", "sample": "replaying"}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'netcarlo' has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
