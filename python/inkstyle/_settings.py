"""Keyword arguments in the form that the library's settings take."""

import operator
from typing import Any

import numpy as np

from .errors import SettingsError


def seed_of(random_state: int | np.random.RandomState | None) -> int:
    """A seed, from any of the things that scikit-learn takes for one."""
    if random_state is None:
        return int(np.random.randint(2**31))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if not 0 <= operator.index(random_state) < 2**64:
        raise SettingsError(f"a seed is a whole number from 0 to 2**64 - 1, not {random_state}")
    return int(random_state)


def map_options(size: tuple[int, int] | None, lattice: str, init: str, training: str, metric: str) -> dict[str, Any]:
    if init not in ("linear", "random"):
        raise SettingsError(f"init is 'linear' or 'random', not {init!r}")
    return {
        "size": size and [operator.index(side) for side in size],
        "topology": lattice,
        "random_start": init == "random",
        "training": {"sequential": "gaussian"} if training == "sequential" else training,
        "metric": metric,
    }


def measure_options(cutoff: float | None, pause: float | None) -> dict[str, float]:
    return {name: float(value) for name, value in (("cutoff", cutoff), ("pause", pause)) if value is not None}
