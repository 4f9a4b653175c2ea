import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from . import _core
from ._corpus import Corpus, Sample
from ._settings import measure_options, seed_of

if TYPE_CHECKING:
    import pandas as pd


def measure(
    samples: Iterable[Sample],
    per: Literal["sample", "word", "letter", "stroke", "writer"] = "sample",
    *,
    cutoff: float | None = None,
    pause: float | None = None,
    statistics: bool = False,
    seed: int = 0,
) -> "pd.DataFrame":
    """The table that ``inkstyle measure`` writes; ``cutoff`` is in Hz and ``pause`` in seconds. Needs pandas."""
    import pandas as pd

    corpus = samples if isinstance(samples, Corpus) else Corpus(samples)
    options = measure_options(cutoff, pause) | {"statistics": bool(statistics)}
    writers, columns = _core.measure(corpus._samples, json.dumps([per, options]), seed_of(seed))
    return pd.DataFrame({"writer": writers, **dict(columns)})
