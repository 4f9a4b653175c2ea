"""Times inkstyle and its peers, and prints Markdown tables. `scripts/benchmark` builds what this needs."""

import argparse
import logging
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import inkstyle
import interfaces
import peers
from timing import ROOT


def bench(name: str, _: Path) -> None:
    """What is timed after loading, or without a file, is timed inside the library."""
    print(f"\n## {name}\n", flush=True)
    subprocess.run(["cargo", "bench", "--quiet", "--package", "inkstyle", "--bench", name], cwd=ROOT, check=True)


PARTS: dict[str, Callable[[Path], None]] = {
    "dtw": peers.dtw,
    "map": peers.som,
    "measures": peers.measures,
    "commands": interfaces.commands,
    "shapes": interfaces.shapes,
    "scale": interfaces.scale,
    "python": interfaces.python,
    "dask": interfaces.dask,
    "web": interfaces.web,
    **{name: partial(bench, name) for name in ("reading", "writers", "recognition")},
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    warnings.simplefilter("ignore", UserWarning)
    logging.disable(logging.INFO)  # Importing handwriting-features turns on the debugging log of every library.
    print(f"# inkstyle {inkstyle.__version__} on {os.cpu_count()} cores")
    for part in parts:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))


if __name__ == "__main__":
    main()
