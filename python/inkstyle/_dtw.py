from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Strokes, stroke_arrays


def _flattened(items: Iterable[Strokes]) -> tuple[NDArray[np.float32], list[int], list[int]]:
    checked = [stroke_arrays(item, (2,)) for item in items]
    strokes = [stroke for item in checked for stroke in item]
    with np.errstate(over="ignore"):
        points = np.concatenate([np.empty((0, 2)), *strokes], dtype=np.float32, casting="unsafe")
    return points.ravel(), [len(stroke) for stroke in strokes], [len(item) for item in checked]


def dtw_matrix(a: Iterable[Strokes], b: Iterable[Strokes] | None = None) -> NDArray[np.float32]:
    """Vuori's distance D from each item of ``a`` to each of ``b``, or between all of ``a``.

    An item is a list of (n, 2) arrays, one a stroke, taken as given and rounded to float32. Items with different
    stroke counts are infinitely far apart. ``Sample.prepared()`` gives the form that ``analyze`` compares.
    """
    return _core.dtw_matrix(_flattened(a), None if b is None else _flattened(b))
