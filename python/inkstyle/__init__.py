"""Handwriting style analysis for pen data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._core import VERSION as __version__

if TYPE_CHECKING:
    from ._corpus import Corpus, Sample, read, synthetic_corpus
    from ._dtw import dtw_matrix
    from ._measures import measure
    from ._recognizer import Recognizer
    from ._som import Som
    from ._study import Figure, Prototype, Study, analyze, place
    from ._text import Reader, segment
    from ._threads import set_threads
    from ._writers import WriterIdentifier

from .errors import (
    InkstyleError,
    InkWarning,
    InputError,
    LimitError,
    OverwriteError,
    SavedFileError,
    SettingsError,
    TooLittleDataError,
)

__all__ = [
    "Corpus",
    "Figure",
    "InkWarning",
    "InkstyleError",
    "InputError",
    "LimitError",
    "OverwriteError",
    "Prototype",
    "Reader",
    "Recognizer",
    "Sample",
    "SavedFileError",
    "SettingsError",
    "Som",
    "Study",
    "TooLittleDataError",
    "WriterIdentifier",
    "__version__",
    "analyze",
    "dtw_matrix",
    "measure",
    "place",
    "read",
    "segment",
    "set_threads",
    "synthetic_corpus",
]

# Imported on first use, so that the command starts without NumPy, and a script without scikit-learn.
_HOMES = {
    "_corpus": ("Corpus", "Sample", "read", "synthetic_corpus"),
    "_dtw": ("dtw_matrix",),
    "_measures": ("measure",),
    "_recognizer": ("Recognizer",),
    "_som": ("Som",),
    "_study": ("Figure", "Prototype", "Study", "analyze", "place"),
    "_text": ("Reader", "segment"),
    "_threads": ("set_threads",),
    "_writers": ("WriterIdentifier",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{home}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
