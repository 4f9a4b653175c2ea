"""Users' arrays, of any numeric type and layout, in the form that the extension takes."""

import unicodedata
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Strokes: TypeAlias = Iterable[ArrayLike]


def stroke_array(stroke: ArrayLike, widths: tuple[int, ...]) -> NDArray[Any]:
    """One stroke as a numeric array of one point a row. A point with a masked x or y is left out."""
    try:
        array = np.asarray(stroke)
        if array.dtype.kind == "O":
            array = array.astype(np.float64)
    except (TypeError, ValueError) as cause:
        raise InputError(f"a stroke must be an array of numbers: {cause}") from cause
    if array.dtype.kind not in "biuf":
        raise InputError(f"a stroke must hold real numbers, not {array.dtype}")
    if np.ma.isMaskedArray(stroke) and array.ndim == 2:
        mask = np.ma.getmaskarray(stroke)
        array = np.where(mask, np.nan, array)[~mask[:, :2].any(axis=1)]
    if array.ndim != 2 or array.shape[1] not in widths or len(array) == 0:
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise InputError(f"ink is a list of strokes, each of shape {shapes} with n > 0; got a stroke of {array.shape}")
    return array


def stroke_arrays(strokes: Strokes, widths: tuple[int, ...]) -> list[NDArray[Any]]:
    """The strokes of one character or word; there is at least one."""
    arrays = [stroke_array(stroke, widths) for stroke in strokes] if isinstance(strokes, Iterable) else []
    if not arrays:
        raise InputError("ink is a list of one stroke or more")
    return arrays


def name_of(value: object) -> str:
    """A label or id as a file would give it. NumPy and pandas turn whole numbers into floats, so 4.0 is "4"."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return unicodedata.normalize("NFC", f"{value:.0f}" if is_whole else str(value))
