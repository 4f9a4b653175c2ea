"""Synthetic inputs of awkward shapes, written as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

import numpy as np

import inkstyle

Line = dict[str, Any]
# No default was chosen on this seed.
SEED = 41


def synthetic(path: Path, writers: int, each: int = 0, words: int = 0) -> Path:
    path.unlink(missing_ok=True)
    inkstyle.synthetic_corpus(writers, samples_per_class=each, words=words, seed=SEED).save(path)
    return path


def lines(path: Path) -> Iterator[Line]:
    with path.open() as file:
        yield from map(json.loads, file)


def written(path: Path, samples: Iterable[Line]) -> Path:
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        file.writelines(json.dumps(sample) + "\n" for sample in samples)
    return path


def with_points(samples: Iterable[Line], points: int) -> Iterator[Line]:
    for sample in samples:
        strokes = []
        for stroke in map(np.array, sample["strokes"]):
            at = np.linspace(0, len(stroke) - 1, points)
            strokes.append(
                np.column_stack([np.interp(at, range(len(stroke)), axis) for axis in stroke.T]).round(1).tolist()
            )
        yield {**sample, "strokes": strokes}


def pairs_as_classes(samples: list[Line], classes: int) -> Iterator[Line]:
    """Each writer's characters side by side, two at a time, as one class each."""
    for writer in sorted({sample["writer"] for sample in samples}):
        own = [sample for sample in samples if sample["writer"] == writer]
        for left, right in islice(product(own, own), classes):
            moved = [[[x + 300, y] for x, y in stroke] for stroke in right["strokes"]]
            label = left["label"] + right["label"]
            yield {"writer": writer, "kind": "character", "label": label, "strokes": left["strokes"] + moved}
