import json
import operator
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Strokes, name_of, stroke_arrays
from ._settings import seed_of
from .errors import InkWarning, InputError, SettingsError, TooLittleDataError

if TYPE_CHECKING:
    import pandas as pd

Path: TypeAlias = str | os.PathLike[str]
Kind: TypeAlias = Literal["character", "text"]

_MOST_WARNINGS = 10


class Reading(TypedDict, total=False):
    """How to read; each is the command line's option of that name, and ``kind`` is ``--as``."""

    on_error: Literal["skip", "stop"]
    kind: Kind | None
    writers_table: Path | None
    path_pattern: str | None
    where: Mapping[str, str | Iterable[str]]
    exclude: Path | None
    rate: float | None
    resolution: float | None
    swap_axes: bool
    y_axis: Literal["up", "down"] | None
    rotate: Literal[90, 180, 270] | None
    columns: Mapping[str, str]


def reading_json(given: Reading) -> str:
    if unknown := given.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    if not all(isinstance(given.get(name), str | os.PathLike | None) for name in ("writers_table", "exclude")):
        raise InputError("writers_table and exclude are paths of files")
    conditions: list[tuple[str, str]] = []
    for field, wanted in given.get("where", {}).items():
        values = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        if not values and not field.endswith("!"):
            raise SettingsError(f"where has no value for {field}, so no sample would be left")
        conditions += [(field.lower(), value if isinstance(value, str) else name_of(value)) for value in values]
    columns = [(field.lower(), header) for field, header in given.get("columns", {}).items()]
    options = {**given, "conditions": conditions, "columns": columns}
    options.pop("where", None)
    return json.dumps(
        options, default=lambda value: os.fspath(value) if isinstance(value, os.PathLike) else float(value)
    )


def path_list(paths: Path | Iterable[Path]) -> list[Path]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if hasattr(paths, "columns") or not all(isinstance(path, str | os.PathLike) for path in listed):
        raise InputError("expected paths; Corpus(samples) and Corpus.from_frame(frame) take ink that is in memory")
    return listed


def report_reading(facts: dict[str, Any]) -> None:
    """Warns of what was skipped or assumed, and fails if nothing is left."""
    for notes in ([f"skipped {problem}" for problem in facts["skipped"]], facts["warnings"]):
        more = [f"and {len(notes) - _MOST_WARNINGS} more"] if len(notes) > _MOST_WARNINGS else []
        for note in notes[:_MOST_WARNINGS] + more:
            warnings.warn(note, InkWarning, stacklevel=3)
    if not facts["writers"]:
        raise TooLittleDataError(f"no sample is left: {facts['skipped'][0]}" if facts["skipped"] else "found no ink")


def _arrays(ink: Strokes) -> list[NDArray[np.float64]]:
    return [np.ascontiguousarray(stroke, np.float64) for stroke in stroke_arrays(ink, (2, 3, 4))]


def _from_arrays(
    inks: Iterable[Strokes], fields: Sequence[Mapping[str, object]], extras: Sequence[object] = ()
) -> _core.Samples:
    arrays = [_arrays(ink) for ink in inks]

    def plain(name: str, value: Any) -> object:
        if name == "resolution" and value is not None:
            return [float(units) for units in np.broadcast_to(value, 2)]
        if value is None or value != value:
            return None
        return float(value) if name == "rate" else name_of(value)

    given = [{name: plain(name, value) for name, value in own.items()} for own in fields]
    return _core.Samples.from_arrays(arrays, json.dumps(given), extras)


class Sample:
    """One character, word, line or page.

    Each stroke is an array with the columns x and y, and perhaps time in seconds and pressure (NaN if unknown).
    Y grows downwards. Without ``kind``, it is told from the label and the ink. The other arguments are as the
    properties of their names give them.
    """

    def __init__(
        self,
        strokes: Strokes,
        *,
        writer: str | None = None,
        label: str | None = None,
        kind: Kind | None = None,
        session: str | None = None,
        task: str | None = None,
        rate: float | None = None,
        id: str | None = None,
        resolution: float | tuple[float, float] | None = None,
        hover: Iterable[tuple[int, ArrayLike]] = (),
        channels: Mapping[str, Iterable[ArrayLike]] | None = None,
        attributes: Mapping[str, object] | None = None,
    ) -> None:
        fields = dict(writer=writer, label=label, kind=kind, session=session, task=task, rate=rate, id=id)
        arrays = _arrays(strokes)
        in_air = [(before, _arrays([path])[0]) for before, path in hover]
        further = {name: [np.asarray(own, np.float64) for own in values] for name, values in (channels or {}).items()}
        if any(len(values) != len(arrays) for values in further.values()):
            raise InputError("a channel needs one array for each stroke")
        extras = (in_air, list(further.items()))
        self._ink = _from_arrays([arrays], [{**fields, "resolution": resolution}], [extras]).get(0)
        if attributes:
            self._ink = Corpus([self], {self.writer: attributes})[0]._ink

    @classmethod
    def _of(cls, ink: _core.Ink) -> "Sample":
        sample = cls.__new__(cls)
        sample._ink = ink
        return sample

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return dict(json.loads(self._ink.fields()))

    @property
    def id(self) -> str:
        return str(self._fields["id"])

    @property
    def writer(self) -> str:
        return str(self._fields["writer"])

    @property
    def kind(self) -> Kind:
        return "text" if self._fields["kind"] == "text" else "character"

    @property
    def label(self) -> str | None:
        return self._fields.get("label")

    @property
    def session(self) -> str | None:
        return self._fields.get("session")

    @property
    def task(self) -> str | None:
        return self._fields.get("task")

    @property
    def rate(self) -> float | None:
        return self._fields.get("rate")

    @property
    def strokes(self) -> list[NDArray[np.float64]]:
        """A copy of the pen-down ink."""
        return self._ink.strokes()

    @property
    def resolution(self) -> tuple[float, float] | None:
        """Units a millimetre along x and y."""
        units = self._fields.get("resolution")
        return None if units is None else (units[0], units[1])

    @property
    def hover(self) -> list[tuple[int, NDArray[np.float64]]]:
        """The pen's paths in the air, each with the index of the stroke that it comes before."""
        return self._ink.hover()

    @property
    def channels(self) -> dict[str, list[NDArray[np.float64]]]:
        """Whatever else was recorded on paper, such as ``azimuth`` and ``altitude``: one array for each stroke."""
        return self._ink.channels()

    @property
    def attributes(self) -> dict[str, str]:
        """What is known of the writer."""
        return self._ink.attributes()

    def prepared(self) -> list[NDArray[np.float32]]:
        """The strokes scaled, resampled and centred, as the character analysis compares them."""
        return self._ink.prepared()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sample):
            return NotImplemented
        return self._fields == other._fields and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self.id)

    def _values(self) -> list[tuple[int, bytes]]:
        return [(len(stroke), stroke.tobytes()) for stroke in self.strokes]

    def __repr__(self) -> str:
        return f"<Sample {self.id!r}: {self.kind} {self.label!r} by {self.writer!r}>"

    def _repr_svg_(self) -> str:
        return self._ink.svg()


def inks_of(items: Iterable[Sample | Strokes], kind: Kind | None) -> list[_core.Ink]:
    """Samples and lists of strokes, in any mix, as the extension takes them."""
    items = list(items)
    raw = [item for item in items if not isinstance(item, Sample)]
    made, numbers = _from_arrays(raw, [{"kind": kind}] * len(raw)), iter(range(len(raw)))
    return [item._ink if isinstance(item, Sample) else made.get(next(numbers)) for item in items]


class Corpus(Sequence[Sample]):
    """Samples in order, with what is known of their writers. It never changes."""

    def __init__(self, samples: Iterable[Sample], attributes: Mapping[str, Mapping[str, object]] | None = None) -> None:
        inks = [sample._ink if isinstance(sample, Sample) else None for sample in samples]
        if None in inks:
            raise InputError("a Corpus holds Samples; Corpus.from_arrays takes lists of strokes")
        if not isinstance(attributes, Mapping | None):
            raise InputError("attributes maps each writer to a dict, as frame.to_dict('index') does")
        known = {
            name_of(who): {k: str(v) for k, v in own.items() if v is not None}
            for who, own in (attributes or {}).items()
        }
        self._samples = _core.Samples.from_samples([ink for ink in inks if ink is not None], json.dumps(known))

    @classmethod
    def _of(cls, samples: _core.Samples) -> "Corpus":
        corpus = cls.__new__(cls)
        corpus._samples = samples
        return corpus

    @classmethod
    def from_arrays(
        cls,
        inks: Iterable[Strokes],
        *,
        writers: Iterable[object] | None = None,
        labels: Iterable[object] | None = None,
        sessions: Iterable[object] | None = None,
        kind: Kind | None = None,
        rate: float | None = None,
    ) -> "Corpus":
        """A corpus of inks, each a list of strokes as ``Sample`` takes them."""
        inks = list(inks)
        fields: list[dict[str, object]] = [{"kind": kind, "rate": rate} for _ in inks]
        for name, given in (("writer", writers), ("label", labels), ("session", sessions)):
            values = [None] * len(inks) if given is None else list(given)
            if len(values) != len(inks):
                raise InputError(f"there are {len(inks)} inks and {len(values)} {name}s")
            for own, value in zip(fields, values, strict=True):
                own[name] = value
        return cls._of(_from_arrays(inks, fields))

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", **reading: Unpack[Reading]) -> "Corpus":
        """A corpus from one point a row, with the columns that a CSV file has. A bad row is an error by default."""
        from ._frames import columns_of

        corpus = cls._of(_core.Samples.from_columns(columns_of(frame), reading_json({"on_error": "stop", **reading})))
        report_reading(corpus._facts)
        return corpus

    def to_arrays(self) -> list[list[NDArray[np.float64]]]:
        """Each sample's strokes."""
        return [sample.strokes for sample in self]

    def to_frame(self) -> "pd.DataFrame":
        """One point a row, as in the CSV that ``save`` writes. Needs pandas."""
        from ._frames import frame_of

        return frame_of(self._samples.columns())

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes JSON Lines, CSV, InkML or UNIPEN, by extension, and warns of what the format cannot hold.

        A file that is there gives way only with ``force``.
        """
        if losses := self._samples.save(path, bool(force)):
            warnings.warn(f"{os.fspath(path)} cannot hold {', '.join(losses)}", InkWarning, stacklevel=2)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return dict(json.loads(self._samples.facts()))

    @property
    def writers(self) -> list[str]:
        """The distinct writers, sorted."""
        return list(self._facts["writers"])

    @property
    def attributes(self) -> dict[str, dict[str, str]]:
        """What is known of each writer."""
        return {writer: dict(known) for writer, known in self._facts["attributes"].items()}

    @property
    def skipped(self) -> list[str]:
        """The files and samples that were left out, and why."""
        return list(self._facts["skipped"])

    @property
    def passed_over(self) -> list[str]:
        """The files in folders that did not look like data."""
        return list(self._facts["passed_over"])

    def __len__(self) -> int:
        return len(self._samples)

    def __iter__(self) -> Iterator[Sample]:
        return (Sample._of(self._samples.get(index)) for index in range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "Sample | Corpus":
        if isinstance(index, slice):
            return Corpus(self[at] for at in range(len(self))[index])
        return Sample._of(self._samples.get(range(len(self))[operator.index(index)]))

    def __repr__(self) -> str:
        counts = self._facts["counts"]
        return "<Corpus: " + ", ".join(f"{counts[name]:,} {name}" for name in ("writers", "characters", "texts")) + ">"


def read(paths: Path | Iterable[Path], **reading: Unpack[Reading]) -> Corpus:
    """Reads ink files, folders and zips in any known format. What is skipped or assumed gives an ``InkWarning``."""
    corpus = Corpus._of(_core.Samples.read(path_list(paths), reading_json(reading)))
    report_reading(corpus._facts)
    return corpus


def synthetic_corpus(
    writers: int = 60, *, families: int = 4, samples_per_class: int = 3, words: int = 40, seed: int = 0
) -> Corpus:
    """The demo's synthetic writers: 62 classes of character, and words. No person wrote them."""
    if min(writers, families) < 1 or min(samples_per_class, words) < 0:
        raise SettingsError("there must be a writer and a family, and no count below zero")
    if writers * (62 * samples_per_class + 6 * words) > 10**7:
        raise SettingsError("a synthetic corpus holds at most ten million letters")
    return Corpus._of(_core.Samples.synthetic(writers, families, samples_per_class, words, seed_of(seed)))
