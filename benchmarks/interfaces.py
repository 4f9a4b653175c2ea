"""Every command, Python entry point and browser job, on small, large and awkward inputs."""

import shutil
import subprocess
import time
import urllib.request
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from distributed import Client

import inkstyle
from inputs import lines, pairs_as_classes, synthetic, with_points, written
from timing import COMMAND, ROOT, Cost, command, function, heading, real_data, row


def first_page(results: Path) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([COMMAND, "serve", results], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.stdout.readline().decode()).read()
        server.kill()
    return Cost(time.perf_counter() - start)


def every_command(scratch: Path, data: Path, query: Path) -> None:
    out, gallery, recognizer, copy = (scratch / name for name in ("out", "gallery", "recognizer", "copy.csv"))
    for stale in (copy, scratch / "reader"):
        stale.unlink(missing_ok=True)
    commands: dict[str, list[object]] = {
        "inspect": [data],
        "convert": [data, "-o", copy],
        "analyze": [data, "-o", out],
        "place": [out, query],
        "measure": [data, "-o", scratch / "measures.csv", "--force"],
        "segment": [data],
        "collect": ["-o", scratch / "collect.html"],
        "enroll": [data, "-o", gallery, "--replace"],
        "identify": [gallery, query],
        "compare": [gallery, query, query],
        "train": [data, "-o", recognizer],
        "recognize": [recognizer, query],
        "train --text": [data, "-o", scratch / "reader"],
        "transcribe": [scratch / "reader", query],
        "audit": [data],
        "evaluate writers": [data],
        "evaluate recognition": [data],
        "evaluate adaptation": [data],
        "evaluate reading": [data],
    }
    for name, words in commands.items():
        row(f"`{name}`", command(*name.split(), *words))
    row("`serve`, to the first page", first_page(out))


def commands(scratch: Path) -> None:
    for title, writers, labels, words in (
        ("10 writers, 100 characters and 40 words", 10, "01237", 4),
        ("60 writers, 7,440 characters and 1,200 words", 60, None, 20),
    ):
        heading(f"Every command: {title}")
        all_lines = lines(synthetic(scratch / "all.jsonl", writers + 1, 2, words))
        wanted = [s for s in all_lines if s["kind"] == "text" or labels is None or s["label"] in labels]
        stranger = wanted[-1]["writer"]
        data = written(scratch / "data.jsonl", (s for s in wanted if s["writer"] != stranger))
        every_command(
            scratch, data, written(scratch / "query.jsonl", [s for s in wanted if s["writer"] == stranger][-10:])
        )
    row("`demo`", command("demo", "-o", scratch / "demo"))


def shapes(scratch: Path) -> None:
    heading("`analyze` on inputs of awkward shapes")

    def analyze(name: str, path: Path, *options: str) -> None:
        row(name, command("analyze", path, "-o", scratch / "out", *options))

    usual = synthetic(scratch / "usual.jsonl", 80, 2)
    analyze("9,920 characters in one file", usual)
    for number, sample in enumerate(lines(usual)):
        written(scratch / "files" / f"{number}.jsonl", [sample])
    analyze("The same in 9,920 files", scratch / "files")
    for points in (5, 500):
        analyze(
            f"The same with {points} points a stroke",
            written(scratch / "data.jsonl", with_points(lines(usual), points)),
        )
    for size in ("100x4", "4x100"):
        analyze(f"The same on a map of {size}", usual, "--map-size", size)
    few = list(lines(synthetic(scratch / "data.jsonl", 10, 1)))
    analyze("3,000 classes of 10 characters", written(scratch / "data.jsonl", pairs_as_classes(few, 3000)))
    many = synthetic(scratch / "many.jsonl", 3000, 1, 10)
    analyze("3,000 writers, 186,000 characters and 30,000 words", many)
    lumped = ({**sample, "label": "a"} for sample in lines(many) if sample["label"] in list("abcdefghijklmnopq"))
    analyze("One class of 51,000 characters, in 17 letters' forms", written(scratch / "data.jsonl", lumped))


def scale(scratch: Path) -> None:
    heading("Ten times the size")
    out = scratch / "out"
    small = row(
        "`analyze`, 100,440 characters by 324 writers",
        command("analyze", synthetic(scratch / "data.jsonl", 324, 5), "-o", out),
    )
    large = command("analyze", synthetic(scratch / "data.jsonl", 3240, 5), "-o", out)
    row("`analyze`, 1,004,400 characters by 3,240 writers", large, f"{large.seconds / small.seconds:.1f} x the time")

    row("`analyze`, UNIPEN words as released", command("analyze", real_data("unipen-words"), "-o", out))
    once, copies = scratch / "words.jsonl", scratch / "words-10.jsonl"
    once.unlink(missing_ok=True)
    inkstyle.read(real_data("unipen-words")).save(once)
    text = once.read_text()
    with copies.open("w") as file:
        file.writelines(
            text.replace('"writer":"', f'"writer":"{copy}').replace('"id":"', f'"id":"{copy}') for copy in range(10)
        )
    small, large = (command("analyze", path, "-o", out) for path in (once, copies))
    row("`analyze`, the same as JSON Lines", small)
    row(
        "`analyze`, ten copies of it as ten times the writers", large, f"{large.seconds / small.seconds:.1f} x the time"
    )

    words = list(lines(synthetic(scratch / "data.jsonl", 3000, 0, 15)))
    enrolled = written(scratch / "data.jsonl", (word for number, word in enumerate(words) if number % 15 < 10))
    asked = [word for number, word in enumerate(words) if number % 15 >= 10]
    row("`enroll`, 3,000 writers of 10 words", command("enroll", enrolled, "-o", scratch / "gallery", "--replace"))
    one, many = (
        command(
            "identify", scratch / "gallery", written(scratch / "query.jsonl", islice(asked, 5 * count)), "--threads", 1
        )
        for count in (1, 501)
    )
    row("`identify`, one query of 5 words, with loading", one)
    row("`identify`, each further query, on one core", Cost((many.seconds - one.seconds) / 500))


def python(scratch: Path) -> None:
    for writers in (10, 100):
        heading(f"Python: {writers} writers, {124 * writers:,} characters and {20 * writers:,} words")
        entry_points(synthetic(scratch / "data.jsonl", writers, 2, 20), scratch)


def entry_points(path: Path, scratch: Path) -> None:
    corpus = inkstyle.read(path)
    characters, words = ([sample for sample in corpus if sample.kind == kind] for kind in ("character", "text"))
    arrays, frame, study = corpus.to_arrays(), corpus.to_frame(), inkstyle.analyze(corpus)
    shapes, vectors = [sample.prepared() for sample in characters[::4]], np.nan_to_num(study.array("style-vectors")[0])
    som, identifier, recognizer = inkstyle.Som(), inkstyle.WriterIdentifier(), inkstyle.Recognizer()
    reader = inkstyle.Reader.load("latin")
    calls: dict[str, Callable[[], object]] = {
        "read": lambda: inkstyle.read(path),
        "Corpus.from_arrays": lambda: inkstyle.Corpus.from_arrays(arrays, kind="text"),
        "Corpus.to_arrays": corpus.to_arrays,
        "Corpus.from_frame": lambda: inkstyle.Corpus.from_frame(frame),
        "Corpus.to_frame": corpus.to_frame,
        "analyze": lambda: inkstyle.analyze(corpus),
        "Study.save": lambda: study.save(scratch / "out"),
        "place": lambda: inkstyle.place(study, corpus),
        "measure": lambda: inkstyle.measure(words),
        "segment": lambda: inkstyle.segment(words),
        "Reader.transcribe": lambda: reader.transcribe(words),
        "dtw_matrix": lambda: inkstyle.dtw_matrix(shapes),
        "Som.fit": lambda: som.fit(vectors),
        "Som.transform": lambda: som.transform(vectors),
        "WriterIdentifier.fit": lambda: identifier.fit(words),
        "WriterIdentifier.predict": lambda: identifier.predict(words),
        "Recognizer.fit": lambda: recognizer.fit(characters),
        "Recognizer.predict": lambda: recognizer.predict(characters),
        "Recognizer.partial_fit": lambda: recognizer.partial_fit(characters[:124]),
    }
    for name, call in calls.items():
        row(f"`{name}`", function(call))


def dask(_: Path) -> None:
    heading("`analyze` of the UNIPEN characters on Dask")
    data = real_data("unipen-characters")
    for workers in (1, 2):
        # Each worker has one core, so that two workers have twice the cores of one.
        with Client(n_workers=workers, threads_per_worker=1, dashboard_address=None) as client:  # type: ignore[no-untyped-call]
            client.run(inkstyle.set_threads, 1)
            row(f"Workers of one core: {workers}", function(partial(inkstyle.analyze, data, client=client)))


def web(scratch: Path) -> None:
    subprocess.run([ROOT / "scripts/build-web"], stdout=subprocess.DEVNULL, check=True)
    heading("JavaScript")
    archive = shutil.make_archive(str(scratch / "unipen"), "zip", real_data("unipen-characters"))
    corpus = synthetic(scratch / "data.jsonl", 10, 1, 20)
    subprocess.run(["node", "benchmarks/browser.js", corpus, archive], cwd=ROOT, check=True)
