import json
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._arrays import Strokes
from ._corpus import Kind, Path, Sample, inks_of
from ._settings import seed_of
from ._targets import accuracy, ink_tags, names, targets

Query: TypeAlias = Sample | Strokes | Iterable[Sample]


class WriterIdentifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Names the writer of some ink among the enrolled ones.

    An item of ``X`` is a ``Sample`` or a list of strokes, which is taken as of ``kind``. When predicting, it may also
    be several ``Sample``s by one writer. ``paper`` uses the plain stroke histogram. ``effort`` is how long the encoder
    trains, as a multiple of the usual; 0 leaves it out.
    """

    def __init__(
        self,
        *,
        paper: bool = False,
        kind: Kind = "text",
        effort: float = 1.0,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.paper = paper
        self.kind = kind
        self.effort = effort
        self.random_state = random_state

    def fit(
        self, X: Iterable[Sample | Strokes], y: ArrayLike | None = None, background: Iterable[Sample] = ()
    ) -> "WriterIdentifier":
        """Enrols the writers ``y``; by default each sample's own. Other people's ``background`` helps the encoder."""
        items, others = list(X), list(background)
        writers = targets(items, y, "writer")
        self._gallery = _core.Gallery.enroll(
            (inks_of(items, self.kind), names(writers)),
            (inks_of(others, self.kind), [str(sample.writer) for sample in others]),
            bool(self.paper),
            seed_of(self.random_state),
            float(self.effort),
        )
        self.classes_ = np.unique(writers)
        return self

    def predict(self, X: Iterable[Query]) -> NDArray[Any]:
        """The best candidate for each query, however poor; ``identify`` can say "none of these"."""
        best: NDArray[Any] = self._by_class(X, 1).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def decision_function(self, X: Iterable[Query]) -> NDArray[np.float64]:
        """Each query's score for each of ``classes_``; with two classes, the second's less the first's."""
        scores = self._by_class(X, 1)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def log10_lr(self, X: Iterable[Query]) -> NDArray[np.float64]:
        """Each query's log10 likelihood ratio for each of ``classes_``; NaN if the gallery is too small."""
        return self._by_class(X, 2)

    def identify(self, query: Query, top: int = 5) -> dict[str, Any]:
        """One query's ``candidates``, ``match`` and ``finding``, as ``inkstyle identify --json`` gives them."""
        [inks] = self._inks([query])
        return dict(json.loads(self._gallery.identify(inks, top)))

    def compare(self, a: Query, b: Query) -> dict[str, Any]:
        """Whether two inks have one writer, as ``inkstyle compare --json`` gives it."""
        inks = self._inks([a, b])
        return dict(json.loads(self._gallery.compare(*inks)))

    def score(self, X: Iterable[Query], y: ArrayLike | None = None, sample_weight: ArrayLike | None = None) -> float:
        """The share of the predictions that are ``y``, by default each sample's own writer."""
        return accuracy(self, X, y, sample_weight, "writer")

    def save(self, path: Path, *, replace: bool = False, force: bool = False) -> None:
        """Writes the gallery that ``inkstyle identify`` takes. One with other ink gives way only with ``replace``."""
        check_is_fitted(self)
        self._gallery.save(path, bool(replace), bool(force))

    @classmethod
    def load(cls, path: Path) -> "WriterIdentifier":
        """Opens a gallery from ``save`` or ``inkstyle enroll``."""
        gallery = _core.Gallery.load(path)
        paper, seed, effort = gallery.settings()
        identifier = cls(paper=paper, effort=effort, random_state=seed)
        identifier._gallery, identifier.classes_ = gallery, np.array(gallery.writers(), dtype=object)
        return identifier

    def _inks(self, X: Iterable[Query]) -> list[list[_core.Ink]]:
        check_is_fitted(self)
        queries: list[list[Any]] = []
        for query in X:
            parts: Any = list(query) if isinstance(query, Iterable) else query
            queries.append(parts if isinstance(parts, list) and parts and isinstance(parts[0], Sample) else [parts])
        inks = iter(inks_of((part for query in queries for part in query), self.kind))
        return [[next(inks) for _ in query] for query in queries]

    def _by_class(self, X: Iterable[Query], field: int) -> NDArray[np.float64]:
        queries = self._inks(X)
        answers = self._gallery.rank(queries)
        columns = {name: column for column, name in enumerate(names(self.classes_))}
        values = np.full((len(answers), len(columns)), -np.inf)
        for row, candidates in zip(values, answers, strict=True):
            row[[columns[found[0]] for found in candidates]] = np.array([found[field] for found in candidates], float)
        return values

    def __sklearn_tags__(self) -> Any:
        return ink_tags(super().__sklearn_tags__())
