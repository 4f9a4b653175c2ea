import json
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._settings import map_options, seed_of
from .errors import SettingsError


class Som(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A self-organizing map of any numeric matrix, with NaN for missing values. It computes in float32.

    ``radii`` is the neighbourhood radius of each epoch; by default Vuori's 160 epochs, scaled to the map.
    ``init`` is ``"linear"``, ``"random"`` or a codebook of shape (rows, columns, components).

    After ``fit`` it has ``codebook_``, ``u_matrix_``, ``quantization_error_`` and ``topographic_error_``.
    """

    # Taken off the data first: in float32, values near 1.7e9 lie 128 apart.
    _origin: NDArray[np.float64] | float = 0.0

    def __init__(
        self,
        rows: int = 20,
        columns: int = 10,
        *,
        radii: ArrayLike | None = None,
        init: Literal["linear", "random"] | ArrayLike = "linear",
        lattice: Literal["hexagonal", "rectangular"] = "hexagonal",
        training: Literal["batch", "sequential"] = "batch",
        metric: Literal["euclidean", "city-block", "angle"] = "euclidean",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.radii = radii
        self.init = init
        self.lattice = lattice
        self.training = training
        self.metric = metric
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> "Som":
        """Trains the map on the rows of ``X``."""
        data, _ = self._validated(X, reset=True)
        init, start = "linear", None
        if isinstance(self.init, str):
            init = self.init
        else:
            given, shape = np.asarray(self.init, np.float64), (self.rows, self.columns, data.shape[1])
            if given.shape != shape or not np.isfinite(given).all():
                raise SettingsError(f"init must hold finite values in the shape {shape}; it has {given.shape}")
            start = np.ascontiguousarray(given.reshape(-1, data.shape[1]) - self._origin, np.float32)
        options = json.dumps(map_options((self.rows, self.columns), self.lattice, init, self.training, self.metric))
        radii = None if self.radii is None else np.asarray(self.radii, np.float64).ravel().tolist()
        trained = _core.Map.train(data, options, radii, start, seed_of(self.random_state))
        self._map, self.quantization_error_, self.topographic_error_ = trained
        self.codebook_ = (self._map.codebook() + self._origin).reshape(*self._map.shape(), -1)
        self.u_matrix_ = self._map.u_matrix()
        self._n_features_out = self.rows * self.columns
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """Each row's best unit, numbered row by row: ``divmod(unit, columns)`` is its row and column.

        A row that is all NaN has no unit, and gets -1.
        """
        check_is_fitted(self)
        return self._map.winners(self._validated(X, reset=False)[0])

    def transform(self, X: ArrayLike) -> NDArray[np.floating]:
        """The distance from each row to each unit, over the components that the row knows; NaN if it knows none."""
        check_is_fitted(self)
        data, dtype = self._validated(X, reset=False)
        return self._map.distances(data).astype(dtype, copy=False)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """Minus the quantisation error on the rows of ``X`` that know anything."""
        return -float(np.nanmean(np.asarray(self.transform(X)).min(axis=1)))

    def _validated(self, X: ArrayLike, reset: bool) -> tuple[NDArray[np.float32], Any]:
        if isinstance(X, np.ma.MaskedArray):
            X = np.ma.filled(X.astype(np.result_type(X.dtype, np.float32)), np.nan)
        data = validate_data(self, X, reset=reset, dtype=[np.float64, np.float32], ensure_all_finite="allow-nan")
        if reset:
            # Angles are measured about the data's own origin, so that must stay.
            some = data[:: len(data) // 1000 + 1].astype(np.float64)
            middle = np.nanmedian(np.where(np.isnan(some).all(axis=0), 0.0, some), axis=0)
            self._origin = 0.0 if self.metric == "angle" else middle
        return np.ascontiguousarray(data - self._origin, np.float32), data.dtype

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
