"""Timing a command or a function, with its peak memory, and printing the result as a table row."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = ROOT / "target/release/inkstyle"
# Short runs are repeated until they have taken this long, and the best counts.
PATIENCE = 2.0
MOST_RUNS = 5


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float | None = None


def best_of(once: Callable[[], Cost]) -> Cost:
    costs = [once()]
    while sum(cost.seconds for cost in costs) < PATIENCE and len(costs) < MOST_RUNS:
        costs.append(once())
    return min(costs, key=lambda cost: cost.seconds)


def command(*words: object) -> Cost:
    """GNU time reports the memory, because a child of this process would count this process's too."""

    def once() -> Cost:
        with tempfile.NamedTemporaryFile("r") as peak:
            line = ["/usr/bin/time", "-f", "%M", "-o", peak.name, str(COMMAND), *map(str, words)]
            start = time.perf_counter()
            run = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            seconds = time.perf_counter() - start
            if run.returncode:
                sys.exit(f"{' '.join(line[5:])}\n{run.stderr}")
            return Cost(seconds, int(peak.read()) / 1024)

    return best_of(once)


def function(work: Callable[[], object]) -> Cost:
    """The memory is that of the whole process, at its peak during the call."""

    def once() -> Cost:
        Path("/proc/self/clear_refs").write_text("5")
        start = time.perf_counter()
        work()
        seconds = time.perf_counter() - start
        return Cost(seconds, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024)

    return best_of(once)


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| Work | Time | Peak MiB | |\n|---|--:|--:|---|", flush=True)


def row(work: str, cost: Cost, remark: str = "") -> Cost:
    shown = f"{cost.seconds * 1000:.3g} ms" if cost.seconds < 0.9995 else f"{cost.seconds:.3g} s"
    print(f"| {work} | {shown} | {'' if cost.mebibytes is None else f'{cost.mebibytes:.0f}'} | {remark} |", flush=True)
    return cost


def real_data(name: str) -> Path:
    if "INKSTYLE_DATA" not in os.environ:
        sys.exit("this part needs INKSTYLE_DATA; docs/data.md says how to get the corpora")
    return Path(os.environ["INKSTYLE_DATA"]) / name
