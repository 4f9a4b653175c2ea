"""The order of a study's stages on a Dask cluster. Every task is a pure function, so a lost one is simply run again."""

import json
import operator
import uuid
from collections.abc import Callable
from typing import Any

from . import _core
from ._corpus import Path, report_reading

# Several tasks a worker even out their unequal sizes.
_TASKS_A_WORKER = 4


def _stage(name: str, *arguments: Any) -> Any:
    return getattr(_core, name)(*arguments)


def _deal(batch: tuple[bytes, bytes], slips: bytes, shards: int) -> list[bytes]:
    return _core.deal(batch[1], slips, shards)


def analyze_on(
    client: Any, paths: list[Path], reading: str, settings: str, prototypes: Path | None, anonymize: bool
) -> _core.Study:
    def submit(label: str, function: Callable[..., Any], *arguments: Any) -> Any:
        return client.submit(function, *arguments, key=f"{label}-{uuid.uuid4().hex}")

    def stage(name: str, *arguments: Any) -> Any:
        return submit(name, _stage, name, *arguments)

    tasks = _TASKS_A_WORKER * max(len(client.nthreads()), 1)
    batches = [stage("read_batch", batch, reading) for batch in _core.batches(paths, reading, tasks)]
    outlines = client.gather([submit("outline", operator.getitem, batch, 0) for batch in batches])
    plan = _core.Plan(outlines, reading, settings, prototypes, anonymize, tasks)
    report_reading(json.loads(plan.facts()))
    settings = plan.settings()

    slips = plan.slips(len(batches))
    dealt = [submit("deal", _deal, batch, own, plan.shards) for batch, own in zip(batches, slips, strict=True)]
    shards = [[submit("part", operator.getitem, parts, shard) for parts in dealt] for shard in range(plan.shards)]
    del batches, dealt, outlines, slips  # The workers may now free the ink's earlier copies.
    classes, texts = shards[: plan.class_shards], shards[plan.class_shards :]

    selected = [stage("select", shard, settings) for shard in classes]
    text = characters = None
    if texts:
        picks = plan.picks(client.gather([stage("count_words", shard) for shard in texts]))
        words = [stage("pick_words", shard, own) for shard, own in zip(texts, picks, strict=True)]
        alphabet = plan.train_alphabet(client.gather(words))
        text = (alphabet, client.gather([stage("describe_writers", shard, alphabet, settings) for shard in texts]))
    if classes:
        found = client.gather(selected)
        similarity = plan.fit_similarity(found)
        scores = [stage("score", shard, own, similarity) for shard, own in zip(classes, selected, strict=True)]
        characters = (found, similarity, client.gather(scores))
    return plan.finish(characters, text)
