"""A study's steps on a Dask cluster. Every task is a pure function, so a lost one is simply run again."""

import json
import operator
import uuid
from collections.abc import Callable
from typing import Any

from distributed import wait

from . import _core
from ._corpus import Path, report_reading
from .errors import InkstyleError

# Several tasks a worker even out their unequal sizes.
_TASKS_A_WORKER = 4
# Seconds between looks at whether the user has pressed Ctrl-C.
_PATIENCE = 0.2


def _step(name: str, *arguments: Any) -> Any:
    return getattr(_core, name)(*arguments)


def analyze_on(
    client: Any, paths: list[Path], reading: str, settings: str, prototypes: Path | None, anonymize: bool
) -> _core.Study:
    def submit(label: str, function: Callable[..., Any], *arguments: Any) -> Any:
        return client.submit(function, *arguments, key=f"{label}-{uuid.uuid4().hex}")

    tasks = _TASKS_A_WORKER * max(len(client.nthreads()), 1)
    batches = [submit("read", _step, "read_batch", batch, reading) for batch in _core.batches(paths, reading, tasks)]
    outlines = client.gather([submit("outline", operator.getitem, batch, 0) for batch in batches])
    study = _core.PlannedStudy(outlines, reading, settings, prototypes, anonymize, tasks)
    report_reading(json.loads(study.facts()))

    inks, count = [submit("inks", operator.getitem, batch, 1) for batch in batches], study.shards()
    dealt = [submit("deal", _step, "deal", *batch, count) for batch in zip(inks, study.routes(), strict=True)]
    shards = [[submit("part", operator.getitem, parts, shard) for parts in dealt] for shard in range(count)]
    del batches, inks, dealt, outlines  # The workers may now free the ink's earlier copies.
    running: list[Any] = []

    def outcomes() -> list[bytes] | None:
        try:
            wait(running, timeout=_PATIENCE)  # type: ignore[no-untyped-call]
        except TimeoutError:
            return None
        return list(client.gather(running))

    def start(name: str, task: bytes, numbers: list[int]) -> Callable[[], list[bytes] | None]:
        running[:] = [submit(name, _step, "run_task", task, shards[number]) for number in numbers]
        return outcomes

    try:
        return study.run(start)
    except InkstyleError:
        # If a worker's exception stopped the study, that is the one to raise.
        client.gather(running)
        raise
