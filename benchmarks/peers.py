"""inkstyle beside dtaidistance, aeon, XPySom and handwriting-features, on the same work and the same cores."""

import io
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
from aeon.distances import dtw_pairwise_distance
from dtaidistance import dtw_ndim
from handwriting_features import HandwritingFeatures
from numpy.typing import NDArray
from xpysom import XPySom

import inkstyle
from timing import Cost, command, function, heading, real_data, row

Stroke = NDArray[np.floating]


def cells(strokes: list[Stroke]) -> float:
    lengths = np.array([len(stroke) for stroke in strokes], float)
    return float(lengths.sum() ** 2 - (lengths**2).sum()) / 2


def compare_dtw(name: str, strokes: list[Stroke]) -> None:
    inkstyle.set_threads(1)
    wide, transposed = [np.array(s, float) for s in strokes], [np.ascontiguousarray(s.T, float) for s in strokes]
    items = [[stroke] for stroke in strokes]
    ours = function(lambda: inkstyle.dtw_matrix(items))
    row(f"`dtw_matrix`, {name}", ours, f"{cells(strokes) / ours.seconds / 1e9:.1f} G cells/s")
    dtw_pairwise_distance(transposed[:3])  # Compiles.
    peers: dict[str, Callable[[], object]] = {
        "dtaidistance": lambda: dtw_ndim.distance_matrix_fast(wide, parallel=False),
        "aeon": lambda: dtw_pairwise_distance(transposed),
    }
    for peer, work in peers.items():
        theirs = function(work)
        row(f"{peer}, the same", theirs, f"**{theirs.seconds / ours.seconds:.0f} x** ours")
    inkstyle.set_threads(None)


def dtw(scratch: Path) -> None:
    heading("DTW: all pairs of strokes on one core, then the whole job on all cores")
    groups: dict[tuple[str | None, int, int], list[Stroke]] = defaultdict(list)
    for sample in inkstyle.read(real_data("unipen-characters")):
        strokes = sample.prepared()
        for number, stroke in enumerate(strokes):
            groups[sample.label, len(strokes), number].append(stroke)
    random = np.random.default_rng(0)
    every = [stroke for group in groups.values() for stroke in group]
    mixed = [every[index] for index in random.choice(len(every), 1500, replace=False)]
    compare_dtw("1,500 UNIPEN strokes of all classes", mixed)
    compare_dtw("1,000 UNIPEN strokes of one class", groups["a", 1, 0][:1000])
    for points, count in ((5, 2000), (500, 96)):
        compare_dtw(
            f"{count:,} random walks of {points} points", list(random.normal(size=(count, points, 2)).cumsum(1))
        )

    largest = [np.array(stroke, float) for stroke in max(groups.values(), key=len)[:1200]]
    rate = cells(largest) / function(lambda: dtw_ndim.distance_matrix_fast(largest, parallel=True)).seconds
    theirs = row(
        "dtaidistance, all groups' matrices alone",
        Cost(sum(map(cells, groups.values())) / rate),
        "from its rate on 1,200 strokes",
    )
    for options in ([], ["--paper"]):
        ours = command("analyze", real_data("unipen-characters"), "-o", scratch / "out", *options)
        row(
            f"`{' '.join(['analyze', *options])}`, UNIPEN characters, files to report",
            ours,
            f"**{theirs.seconds / ours.seconds:.0f} x** faster",
        )


def som(_: Path) -> None:
    heading("The paper's map: 728 x 1,764 values, 20 x 10 units, 160 epochs")
    random = np.random.default_rng(0)
    data = np.clip(
        random.normal(size=(728, 12)) @ random.normal(size=(12, 1764)) / 30 + random.normal(0.1, 0.1, (728, 1764)), 0, 1
    )
    data = data.astype(np.float32)
    # XPySom's Gaussian has a deviation of half its sigma, and falls in a straight line.
    radii = np.linspace(10, 1, 160)
    peer = XPySom(
        20, 10, 1764, sigma=20, sigmaN=2, learning_rate=1, learning_rateN=1, decay_function="linear", random_seed=0
    )
    start = peer.get_weights().copy()

    def train_peer() -> None:
        peer.get_weights()[:] = start
        peer.train(data, 160)

    theirs = row(
        "XPySom, complete data", function(train_peer), f"quantisation error {peer.quantization_error(data):.3f}"
    )
    by_class = np.repeat(random.random((728, 63)) < 0.11, 28, axis=1)
    for name, missing in (
        ("complete data", np.zeros(data.shape, bool)),
        ("11% missing by class", by_class),
        ("11% missing at random", random.random(data.shape) < 0.11),
    ):
        for schedule, ours in (
            ("the same radii", inkstyle.Som(radii=radii, lattice="rectangular")),
            ("the paper's", inkstyle.Som()),
        ):
            cost = function(partial(ours.fit, np.where(missing, np.float32("nan"), data)))
            error = "" if missing.any() else f"; quantisation error {ours.quantization_error_:.3f}"
            row(f"`Som`, {name}, {schedule}", cost, f"**{theirs.seconds / cost.seconds:.1f} x** faster{error}")


def their_measures(path: Path) -> None:
    """The features that handwriting-features can compute for every page. Crossings, its slowest, are left out."""
    features = HandwritingFeatures.from_svc(str(path), validate=False)
    statistics = ["mean", "std", "cv_parametric", "median", "iqr", "cv_nonparametric", "quartile_1", "quartile_3"]
    statistics += ["percentile_5", "percentile_95", "slope_of_linear_regression"]
    for in_air in (False, True):
        for name in ("velocity", "acceleration", "jerk"):
            for axis in ("x", "y", "xy"):
                getattr(features, name)(axis=axis, in_air=in_air, statistics=statistics)
        for name in ("azimuth", "tilt", "stroke_length", "stroke_width", "stroke_height", "stroke_duration"):
            getattr(features, name)(in_air=in_air, statistics=statistics)
        for name in ("writing_length", "writing_width", "writing_height", "writing_duration"):
            getattr(features, name)(in_air=in_air)
    features.pressure(statistics=statistics)


def measures(scratch: Path) -> None:
    heading("Measures of 120 children's pages, files to table")
    folder = real_data("dysgraphia")
    row("`measure`", command("measure", folder, "-o", scratch / "usual.csv", "--force"))
    ours = row(
        "`measure --statistics`", command("measure", folder, "-o", scratch / "all.csv", "--statistics", "--force")
    )
    pages = [path for path in sorted(folder.rglob("*.svc")) if path.stat().st_size > 1000]
    some = pages[::20]
    share = sum(path.stat().st_size for path in some) / sum(path.stat().st_size for path in pages)
    for path in some:
        # It takes the space at the end of each of these files' lines for one more column.
        (scratch / path.name).write_text(path.read_text().replace(" \n", "\n"))
    copies = [scratch / path.name for path in some]
    with redirect_stdout(io.StringIO()):
        theirs = Cost(function(lambda: list(map(their_measures, copies))).seconds / share)
    row(
        "handwriting-features, a part of those", theirs, f"**{theirs.seconds / ours.seconds:.0f} x** ours; from 6 pages"
    )
