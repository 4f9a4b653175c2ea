from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._arrays import Strokes, name_of
from ._corpus import Path, Sample, inks_of
from ._profiles import revisions_of, save_profile
from ._settings import seed_of
from ._targets import accuracy, ink_tags, names, targets


class Recognizer(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Names isolated characters, and with ``partial_fit`` adapts to one writer.

    An item of ``X`` is a ``Sample`` or a list of strokes. ``paper`` takes the nearest of Vuori's prototypes, ``effort``
    scales the training time, and ``classes`` holds the answers to some classes.
    """

    def __init__(
        self,
        *,
        paper: bool = False,
        effort: float = 1.0,
        classes: Iterable[object] | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.paper = paper
        self.effort = effort
        self.classes = classes
        self.random_state = random_state

    def fit(self, X: Iterable[Sample | Strokes], y: ArrayLike | None = None) -> "Recognizer":
        """Trains on the labels ``y``, by default each sample's own, and forgets any adaptation."""
        items = list(X)
        labels = targets(items, y, "label")
        inks, seed = inks_of(items, "character"), seed_of(self.random_state)
        self._recognizer = _core.Recognizer.train(inks, names(labels), bool(self.paper), self.effort, seed)
        self._revisions: frozenset[bytes] = frozenset()
        self.classes_ = np.unique(labels)
        return self

    def partial_fit(
        self, X: Iterable[Sample | Strokes], y: ArrayLike | None = None, classes: ArrayLike | None = None
    ) -> "Recognizer":
        """Adapts to one writer's confirmed samples, which may be of new classes. Before any ``fit``, it fits.

        Samples that name another writer than the earlier ones are refused.
        """
        if hasattr(self, "classes_"):
            items = list(X)
            labels = targets(items, y, "label")
            self._recognizer = self._recognizer.taught(inks_of(items, "character"), names(labels))
            self._add_classes(labels)
        else:
            self.fit(X, y)
        if classes is not None:
            self._add_classes(np.asarray(classes))
        return self

    def predict(self, X: Iterable[Sample | Strokes]) -> NDArray[Any]:
        """The likeliest class of each item."""
        best: NDArray[Any] = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[Sample | Strokes]) -> NDArray[np.float64]:
        """The probability of each of ``classes_``, given that the ink is one of them."""
        found = self._probabilities(X)
        columns = {name: column for column, name in enumerate(names(self.classes_))}
        probabilities = np.zeros((len(found), len(columns)))
        probabilities[:, [columns[label] for label in self._recognizer.labels()]] = found[:, :-1]
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def predict_none(self, X: Iterable[Sample | Strokes]) -> NDArray[np.float64]:
        """The probability of "none of these": a scribble, or a sign that was never learnt."""
        return self._probabilities(X)[:, -1].astype(np.float64)

    def score(
        self, X: Iterable[Sample | Strokes], y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """The share of the predictions that are ``y``, by default each sample's own label."""
        return accuracy(self, X, y, sample_weight, "label")

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes the recogniser that ``inkstyle recognize`` takes; ``save_profile`` keeps the adaptation."""
        check_is_fitted(self)
        self._recognizer.save(path, bool(force))

    def save_profile(self, path: Path, *, replace: bool = False, force: bool = False) -> None:
        """Writes what ``partial_fit`` has learnt, as ``--profile`` takes it.

        A profile that this recogniser did not load or save gives way only with ``replace``.
        """
        check_is_fitted(self)
        self._revisions = save_profile(self._recognizer, path, self._revisions, replace, force)

    @classmethod
    def load(cls, path: Path, profile: Path | None = None) -> "Recognizer":
        """Opens a recogniser from ``save`` or ``inkstyle train``, perhaps with a writer's profile."""
        recognizer = cls()
        recognizer._revisions = revisions_of(profile)
        recognizer._recognizer = _core.Recognizer.load(path, profile)
        recognizer.paper = recognizer._recognizer.is_paper()
        recognizer.classes_ = np.array(recognizer._recognizer.labels(), dtype=object)
        return recognizer

    def _add_classes(self, labels: NDArray[Any]) -> None:
        known = set(names(self.classes_))
        if (new := labels[[name not in known for name in names(labels)]]).size:
            self.classes_ = np.union1d(self.classes_, names(new) if self.classes_.dtype.kind in "OU" else new)

    def _probabilities(self, X: Iterable[Sample | Strokes]) -> NDArray[np.float32]:
        check_is_fitted(self)
        classes = None if self.classes is None else {name_of(label) for label in self.classes}
        return self._recognizer.probabilities(inks_of(X, "character"), classes)

    def __sklearn_tags__(self) -> Any:
        return ink_tags(super().__sklearn_tags__())
