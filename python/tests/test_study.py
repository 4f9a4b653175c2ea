import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import inkstyle


def test_a_study_saves_the_command_lines_own_files(corpus, command, contents, tmp_path):
    corpus.save(tmp_path / "ink.jsonl")
    command("analyze", tmp_path / "ink.jsonl", "-o", tmp_path / "command", "--seed", 3, "--map-size", "5x3")
    study = inkstyle.analyze(inkstyle.read(tmp_path / "ink.jsonl"), seed=3, map_size=(5, 3))
    study.save(tmp_path / "python")
    assert contents(tmp_path / "python") == contents(tmp_path / "command")
    assert study.summary == json.loads((tmp_path / "command/summary.json").read_text())

    saved = pd.read_csv(tmp_path / "command/style-vectors.csv", index_col="writer")
    pd.testing.assert_frame_equal(study.frame("style-vectors"), saved, check_dtype=False, atol=1e-5)
    values, writers, names = study.array("style-vectors")
    assert (writers, names, study.codebook().shape) == (list(saved.index), list(saved), (5, 3, len(names)))
    np.testing.assert_allclose(values, saved, atol=1e-5)
    printed = command("place", tmp_path / "command", tmp_path / "ink.jsonl", "--json").splitlines()
    assert (
        inkstyle.place(study, corpus) == inkstyle.place(tmp_path / "python", corpus) == list(map(json.loads, printed))
    )


def test_figures_and_prototypes_display_and_prototypes_can_be_chosen(corpus):
    study = inkstyle.analyze(corpus)
    assert all(shown._repr_svg_().startswith("<svg") for shown in (study.figures["u-matrix"], study.prototypes[0]))
    assert study._repr_html_().startswith("<iframe sandbox")
    chosen = {prototype.id for prototype in study.prototypes[::2]}
    assert {prototype.id for prototype in inkstyle.analyze(corpus, prototypes=chosen).prototypes} == chosen


def test_too_little_data_warns_and_says_what_is_missing(corpus):
    with pytest.warns(inkstyle.InkWarning) as notes:
        study = inkstyle.analyze(corpus[:5])
    assert any("needs 3 writers" in str(note.message) for note in notes)
    for missing in (study.u_matrix, lambda: study.frame("stroke-histograms"), lambda: inkstyle.analyze(corpus[:0])):
        with pytest.raises(inkstyle.TooLittleDataError):
            missing()


@pytest.mark.parametrize(
    "example", sorted((Path(__file__).parents[2] / "examples").glob("*.py")), ids=lambda path: path.stem
)
def test_an_example_runs(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [str(example)])
    runpy.run_path(str(example), run_name="__main__")
    assert "synthetic" in capsys.readouterr().out


def test_a_dot_has_no_place():
    corpus = inkstyle.synthetic_corpus(8, samples_per_class=0, words=6)
    dot = inkstyle.Sample([[[0, 0]]], writer="dot", kind="text")
    places = inkstyle.place(inkstyle.analyze(corpus), [dot, corpus[0]])
    assert [place["row"] is None for place in places] == [True, False]


def test_text_is_cut_and_read(tmp_path):
    words = inkstyle.synthetic_corpus(4, samples_per_class=0, words=10)
    assert ["".join(letter["label"] for letter in cut) for cut in inkstyle.segment(words)] == [w.label for w in words]
    inkstyle.Reader.train(words, effort=0.3).save(tmp_path / "reader")
    reader = inkstyle.Reader.load(tmp_path / "reader")
    [[best, *_]] = reader.transcribe([words[0].strokes], lexicon=[word.label for word in words], adapt=True)
    assert best["label"] == words[0].label
    reader.learn(words[:10]).save_profile(tmp_path / "profile")
    assert inkstyle.Reader.load(tmp_path / "reader", tmp_path / "profile").transcribe(words) == reader.transcribe(words)
    assert len(inkstyle.measure(words, "letter")) == sum(len(word.label) for word in words)


def test_the_developers_guide_reads_its_seven(capsys):
    guide = (Path(__file__).parents[2] / "docs/guides/developer.md").read_text(encoding="utf-8")
    exec(guide.split("```python\n")[1].split("```")[0])
    assert capsys.readouterr().out == "7\n"
