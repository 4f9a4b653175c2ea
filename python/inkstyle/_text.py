import json
from collections.abc import Iterable
from typing import Any, Self

from . import _core
from ._arrays import Strokes
from ._corpus import Path, Sample, inks_of
from ._settings import seed_of
from .errors import SettingsError


class Reader:
    """Reads words and lines. Make one with ``train`` or ``load``."""

    def __init__(self, reader: _core.Reader) -> None:
        self._reader = reader

    @classmethod
    def train(
        cls, samples: Iterable[Sample], *, effort: float = 1.0, seed: int = 0, start: "Reader | None" = None
    ) -> Self:
        """Learns from labelled text, or refines the reader ``start`` on it."""
        earlier = None if start is None else start._reader
        return cls(_core.Reader.train(inks_of(samples, "text"), earlier, float(effort), seed_of(seed)))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Opens what ``save`` or ``inkstyle train --text`` wrote."""
        return cls(_core.Reader.load(path))

    def save(self, path: Path, *, force: bool = False) -> None:
        self._reader.save(path, bool(force))

    @property
    def held_out_error(self) -> float | None:
        """The share of characters misread on the writers who were held out from the training."""
        return self._reader.held_out_error()

    def transcribe(
        self,
        samples: Iterable[Sample | Strokes],
        *,
        top: int = 5,
        lexicon: Iterable[str] | None = None,
        adapt: bool = False,
        seed: int = 0,
    ) -> list[list[dict[str, Any]]]:
        """Each sample's candidates, likeliest first, each with its ``label`` and ``probability``."""
        if top < 1 or isinstance(lexicon, str):
            raise SettingsError("top is at least 1, and a lexicon is a list of words")
        words = None if lexicon is None else list(lexicon)
        found = self._reader.transcribe(inks_of(samples, "text"), top, words, seed_of(seed) if adapt else None)
        return list(json.loads(found))


def segment(samples: Iterable[Sample], *, reader: Reader | None = None, seed: int = 0) -> list[list[dict[str, Any]]]:
    """Each labelled text's letters, with their ``label``, ``spans`` and ``confidence``; none if it was not cut."""
    start = None if reader is None else reader._reader
    return list(json.loads(_core.segment(inks_of(samples, "text"), start, seed_of(seed))))
