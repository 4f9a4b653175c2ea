import html
import json
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._corpus import Corpus, Path, Reading, Sample, path_list, read, reading_json
from ._settings import map_options, measure_options, seed_of
from .errors import InkWarning, SettingsError, TooLittleDataError

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

TableName: TypeAlias = Literal[
    "writers",
    "style-vectors",
    "style-usage",
    "correlations",
    "exclusions",
    "stroke-histograms",
    "measures",
    "measures-dictionary",
    "comparisons",
]
_FIRST_COLUMNS = {
    "correlations": "a",
    "exclusions": "a",
    "measures": "writer",
    "measures-dictionary": "column",
    "comparisons": "measure",
}
Basis: TypeAlias = Literal["characters", "text"]


@dataclass(frozen=True)
class Figure:
    """A figure that displays in Jupyter."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True, eq=False)
class Prototype(Figure):
    """One way of writing a class: the prepared ink of the sample ``id``."""

    name: str
    label: str
    id: str
    writer: str
    users: int
    strokes: list[NDArray[np.float32]] = field(repr=False)


class Study:
    """What ``analyze`` found. In Jupyter it displays as the whole report."""

    def __init__(self, study: _core.Study) -> None:
        self._study = study

    @property
    def summary(self) -> dict[str, Any]:
        """The contents of ``summary.json``."""
        return dict(json.loads(self._study.summary()))

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The figures, by the names of their files."""
        return {name: Figure(svg) for name, svg in self._study.figures()}

    @cached_property
    def prototypes(self) -> list[Prototype]:
        """The prototypes, class after class."""
        lines, drawn = self._study.prototypes()
        names = ("name", "label", "id", "writer", "users")
        return [
            Prototype(svg=svg, strokes=strokes, **{name: line[name] for name in names})
            for line, (strokes, svg) in zip(map(json.loads, lines.splitlines()), drawn, strict=True)
        ]

    def frame(self, name: TableName = "writers") -> "pd.DataFrame":
        """A table as in the CSV file of that name, indexed by writer if it has one row for each. Needs pandas."""
        import pandas as pd

        keys, columns = self._table(name)
        if name in _FIRST_COLUMNS:
            return pd.DataFrame({_FIRST_COLUMNS[name]: keys, **dict(columns)})
        return pd.DataFrame(dict(columns), index=pd.Index(keys, name="writer"))

    def array(self, name: TableName) -> tuple[NDArray[np.float32], list[str], list[str]]:
        """A table's numbers, with NaN for missing, then its writers and the names of those columns."""
        writers, columns = self._table(name)
        numbers = {column: values for column, values in columns if isinstance(values, np.ndarray)}
        values = np.array(list(numbers.values()), np.float32).reshape(len(numbers), len(writers))
        return np.ascontiguousarray(values.T), writers, list(numbers)

    def codebook(self, basis: Basis = "characters") -> NDArray[np.float32]:
        """A map's units, as (rows, columns, components)."""
        found = self._map(basis)
        return found.codebook().reshape(*found.shape(), -1)

    def u_matrix(self, basis: Basis = "characters") -> NDArray[np.float32]:
        """A map's U-matrix."""
        return self._map(basis).u_matrix()

    def save(self, folder: Path, *, force: bool = False) -> None:
        """Writes the files that ``inkstyle analyze`` writes."""
        self._study.save(folder, bool(force))

    def _table(self, name: str) -> tuple[list[str], list[tuple[str, NDArray[np.float32] | list[str | None]]]]:
        if (table := self._study.table(name)) is None:
            raise TooLittleDataError(f"this study has no table {name!r}")
        return table

    def _map(self, basis: Basis) -> _core.Map:
        if basis not in ("characters", "text") or (found := self._study.map(basis == "text")) is None:
            raise TooLittleDataError(f"this study has no map by {basis!r}")
        return found

    def __repr__(self) -> str:
        return f"<Study of {self.summary['writers']:,} writers>"

    def _repr_html_(self) -> str:
        # In a frame's own document, a link to a fragment would otherwise lead to the notebook's address.
        page = (
            self._study.report()
            .replace("base-uri 'none'; ", "", 1)
            .replace("<title>", '<base href="about:srcdoc"><title>', 1)
        )
        style = "width: 100%; height: 44rem; border: 1px solid #8884"
        return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


def analyze(
    data: Corpus | Path | Iterable[Path],
    *,
    paper: bool = False,
    seed: int = 0,
    style_distance: float = _core.Study.style_distance,
    prototypes: Path | Iterable[str] | None = None,
    groups: str | None = None,
    covariates: Iterable[str] = (),
    cutoff: float | None = None,
    pause: float | None = None,
    keep_all: bool = False,
    no_letters: bool = False,
    adjust_for: str | None = None,
    split_by: Literal["session", "task"] | None = None,
    map_size: tuple[int, int] | None = None,
    lattice: Literal["hexagonal", "rectangular"] = "hexagonal",
    init: Literal["linear", "random"] = "linear",
    training: Literal["batch", "sequential"] = "batch",
    metric: Literal["euclidean", "angle"] = "euclidean",
    anonymize: bool = False,
    client: "Client | None" = None,
    **reading: Unpack[Reading],
) -> Study:
    """Finds the styles in a corpus, or in files and folders, and maps their writers.

    The keywords are the options of ``inkstyle analyze``; ``prototypes`` is a file of ids, or the ids. With a Dask
    ``client``, its workers read and analyse the files, which they must see under the same paths.
    """
    ids_file = prototypes if isinstance(prototypes, str | os.PathLike) else None
    allowed_for = covariates.split(",") if isinstance(covariates, str) else list(covariates)
    if allowed_for and groups is None:
        raise SettingsError("covariates need groups to compare")
    settings = {
        "compare": None if groups is None else {"groups": groups, "covariates": allowed_for},
        "measures": measure_options(cutoff, pause),
        "paper": bool(paper),
        "seed": seed_of(seed),
        "style_distance": float(style_distance),
        "prototypes": None if prototypes is None or isinstance(prototypes, str | os.PathLike) else list(prototypes),
        "map": map_options(map_size, lattice, init, training, metric),
        "split_by": split_by,
        "keep_all": bool(keep_all),
        "no_letters": bool(no_letters),
        "adjust_for": adjust_for,
    }
    if isinstance(data, Corpus) and (reading or client is not None):
        raise SettingsError("a Dask client and the options for reading need paths, not a corpus that is read already")
    if client is not None and not isinstance(data, Corpus):
        from ._dask import analyze_on

        found = analyze_on(client, path_list(data), reading_json(reading), json.dumps(settings), ids_file, anonymize)
    else:
        samples = (data if isinstance(data, Corpus) else read(data, **reading))._samples
        found = _core.Study.run(samples.anonymized() if anonymize else samples, json.dumps(settings), ids_file)
    for note in found.gaps():
        warnings.warn(note, InkWarning, stacklevel=2)
    return Study(found)


def place(study: Study | Path, corpus: Iterable[Sample]) -> list[dict[str, Any]]:
    """Puts new writers on the maps of a study, or of a folder of results; gives what ``place --json`` prints."""
    model = study._study.model() if isinstance(study, Study) else _core.Model.load(study)
    return list(json.loads(model.place((corpus if isinstance(corpus, Corpus) else Corpus(corpus))._samples)))
