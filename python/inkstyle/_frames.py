"""Between pandas frames and the extension's columns."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from ._core import _Column


def columns_of(frame: pd.DataFrame) -> "list[tuple[str, _Column]]":
    def column(values: "pd.Series[Any]") -> "_Column":
        if pd.api.types.is_timedelta64_dtype(values):
            values = values.dt.total_seconds()
        if pd.api.types.is_float_dtype(values):
            return values.to_numpy(np.float64, na_value=np.nan)
        # Whole numbers go as text too: an id may have more digits than a float holds.
        rows, distinct = pd.factorize(values)
        return list(distinct.astype(str)), rows.astype(np.int64)

    table = frame.reset_index(drop=not any(frame.index.names))
    return [(str(header), column(values)) for header, values in table.items()]


def frame_of(columns: "list[tuple[str, _Column]]") -> pd.DataFrame:
    def values(column: "_Column") -> Any:
        if not isinstance(column, tuple):
            return column
        texts, rows = column
        return pd.Series([text or None for text in texts]).array.take(rows)

    return pd.DataFrame({header: values(column) for header, column in columns}, copy=False).astype({"stroke": np.int64})
