"""What the two classifiers share: ``y`` of any type, named by text in the library and its files."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import accuracy_score
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from ._arrays import name_of
from ._corpus import Sample
from .errors import InputError


def targets(items: Sequence[object], y: ArrayLike | None, field: str) -> NDArray[Any]:
    """``y`` checked against ``items``; without it, each sample's own ``field``."""
    if y is None:
        own = [getattr(item, field) if isinstance(item, Sample) else None for item in items]
        if None in own:
            raise InputError(f"item {own.index(None)} has no {field}; pass y")
        y = np.array(own, dtype=object)
    values: NDArray[Any] = column_or_1d(y)
    if len(values) != len(items):
        raise InputError(f"X has {len(items)} items and y has {len(values)}")
    if values.dtype.kind in "OU":
        for index, value in enumerate(np.asarray(y, dtype=object).ravel()):
            if value is None or (isinstance(value, float) and np.isnan(value)):
                raise InputError(f"item {index} has no {field} in y")
    if values.dtype.kind == "f":
        check_classification_targets(values)
    return values


def names(values: NDArray[Any]) -> list[str]:
    return [name_of(value) for value in values.tolist()]


def accuracy(estimator: Any, X: Iterable[Any], y: ArrayLike | None, weights: ArrayLike | None, field: str) -> float:
    items = list(X)
    truth, found = targets(items, y, field), estimator.predict(items)
    if y is None and 2 * np.isin(names(truth), names(estimator.classes_)).sum() < len(items):
        raise InputError(
            f"most of these {field}s were not fitted; in cross-validation pass y, so that each fold has every {field}"
        )
    # A saved file names its classes by text, whatever they were fitted as.
    if found.dtype.kind in "OU":
        return float(accuracy_score(names(truth), names(found), sample_weight=weights))
    return float(accuracy_score(truth, found, sample_weight=weights))


def ink_tags(tags: Any) -> Any:
    """Tells scikit-learn that X is a list of inks, and that samples may carry their own y."""
    tags.input_tags.two_d_array = False
    tags.target_tags.required = False
    return tags
