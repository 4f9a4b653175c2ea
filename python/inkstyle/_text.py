import json
from collections.abc import Iterable
from typing import Any, Self

from . import _core
from ._arrays import Strokes
from ._corpus import Path, Sample, inks_of
from ._profiles import Revisions, revisions_of, save_profile
from ._settings import seed_of
from .errors import SettingsError


class Reader:
    """Reads words and lines. Make one with ``train`` or ``load``."""

    def __init__(self, reader: _core.Reader, revisions: Revisions = frozenset()) -> None:
        self._reader = reader
        self._revisions = revisions

    @classmethod
    def train(
        cls,
        samples: Iterable[Sample],
        *,
        paper: bool = False,
        effort: float = 1.0,
        seed: int = 0,
        start: "Reader | None" = None,
    ) -> Self:
        """Learns from labelled text, or refines the reader ``start`` on it. ``paper`` is the 1994 recogniser."""
        earlier = None if start is None else start._reader
        return cls(_core.Reader.train(inks_of(samples, "text"), earlier, bool(paper), float(effort), seed_of(seed)))

    @classmethod
    def load(cls, path: Path, profile: Path | None = None) -> Self:
        """Opens what ``save`` or ``inkstyle train --text`` wrote, perhaps with a writer's profile."""
        revisions = revisions_of(profile)
        return cls(_core.Reader.load(path, profile), revisions)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes the reader as it was trained; ``save_profile`` keeps what ``learn`` has added."""
        self._reader.save(path, bool(force))

    def learn(self, samples: Iterable[Sample]) -> Self:
        """Adapts to one writer's labelled text. Samples that name another writer than the earlier ones are refused."""
        self._reader = self._reader.taught(inks_of(samples, "text"))
        return self

    def save_profile(self, path: Path, *, replace: bool = False, force: bool = False) -> None:
        """A profile that this reader did not load or save gives way only with ``replace``."""
        self._revisions = save_profile(self._reader, path, self._revisions, replace, force)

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
