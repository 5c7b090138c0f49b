"""The global random generators, which are seeded before each call of a user's function."""
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from hashlib import shake_128
from typing import Any, cast

import numpy as np
from numpy.random.bit_generator import ISpawnableSeedSequence

NUMPYS, PYTHONS = np.random.mtrand._rand, random._inst

# A frozen distribution of SciPy holds one of these, and so does `from random import gauss`. A copy
# would not be seeded, so whatever saves or copies a value must leave them as they are.
GLOBAL_GENERATORS = {"numpy": NUMPYS, "random": PYTHONS}
GENERATOR_TYPES = (np.random.Generator, np.random.RandomState, random.Random)


def name_of_generator(value: Any) -> str | None:
    return next((name for name, known in GLOBAL_GENERATORS.items() if value is known), None)


class HashedSeed(ISpawnableSeedSequence):
    """It starts a generator in a third of the time that NumPy's SeedSequence takes."""

    def __init__(self, entropy: int) -> None:
        self.entropy = entropy

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> np.ndarray:
        return np.frombuffer(shake_128(b"%d" % self.entropy).digest(8 * n_words), dtype, n_words)

    @cached_property
    def sequence(self) -> np.random.SeedSequence:
        return np.random.SeedSequence(self.entropy)

    def spawn(self, n_children: int) -> Any:
        return self.sequence.spawn(n_children)


def new_generator(seed: int) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(cast(Any, HashedSeed(seed))))


def seed_globals(seed: int) -> None:
    np.random.seed(seed)
    random.seed(seed)


@cache
def compiled_seeder() -> Callable[[int], None]:
    import numba
    return numba.njit(seed_globals)


def seed_with_numba(seed: int) -> None:
    """Code that Numba compiles has generators of its own, which only such code can seed."""
    compiled_seeder()(seed)
    seed_globals(seed)


@contextmanager
def keeping_random_state() -> Iterator[None]:
    numpys, pythons = np.random.get_state(), random.getstate()
    try:
        yield
    finally:
        np.random.set_state(numpys)
        random.setstate(pythons)
