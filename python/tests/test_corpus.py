import pickle

import numpy as np
import pandas as pd
import pytest

import inkstyle
from inkstyle import Corpus, InputError, Sample

LINE = np.array([[0, 0], [3, 4], [6, 1]])


def described(corpus):
    return [(s.id, s.writer, s.label, s.kind, s.session, [k.tolist() for k in s.strokes]) for s in corpus]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, ">f4", np.float64, np.longdouble, object])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, lambda a: np.repeat(a, 2, axis=0)[::2]])
def test_any_numeric_type_and_layout_gives_the_same_ink(dtype, layout):
    stroke = layout(LINE.astype(dtype))
    assert Sample([stroke]).strokes[0].tolist() == LINE.tolist()
    assert inkstyle.dtw_matrix([[stroke]], [[LINE + 1]])[0, 0] == 2


@pytest.mark.parametrize(
    "ink", [[], 7, LINE, [[]], [LINE[:, :1]], [LINE * np.nan], [LINE * 1j], [[["a", "b"]]], [[[1], [1, 2]]]]
)
def test_bad_ink_is_an_input_error(ink):
    with pytest.raises(InputError):
        Sample(ink)
    with pytest.raises(InputError):
        inkstyle.dtw_matrix([ink])


@pytest.mark.filterwarnings("ignore:.*was taken for one writer")
def test_arrays_frames_pickles_and_files_give_back_what_went_in(tmp_path):
    timed = np.array([[0.1, 0.2, 0.0, 0.5], [1 / 3, 4.0, 0.01, 0.25]])
    corpus = Corpus.from_arrays(
        [[LINE], [timed, timed + 1]], writers=["007", "NA"], labels=["=1", "'+"], kind="character"
    )
    assert corpus.to_arrays()[1][0].tolist() == timed.tolist()
    frame = corpus.to_frame()
    assert list(frame["writer"].unique()) == ["007", "NA"] and list(frame["label"].unique()) == ["=1", "'+"]
    corpus.save(tmp_path / "ink.jsonl")
    for copy in (Corpus.from_frame(frame), pickle.loads(pickle.dumps(corpus)), inkstyle.read(tmp_path), Corpus(corpus)):
        assert described(copy) == described(corpus)
    assert described([pickle.loads(pickle.dumps(corpus[-1]))]) == described(corpus[1:])
    assert corpus[0]._repr_svg_().startswith("<svg")


def test_hover_tilt_and_attributes_go_through_frames_and_csv(tmp_path):
    tilt = {"azimuth": [[1, 2, 3], [4, 5, 6]]}
    given = dict(hover=[(1, LINE + 9)], channels=tilt, attributes={"group": "a"}, resolution=40)
    corpus = Corpus([Sample([LINE, LINE + 20], writer="ann", kind="text", **given)])
    corpus.save(tmp_path / "ink.csv")
    for [sample] in (corpus, Corpus.from_frame(corpus.to_frame()), inkstyle.read(tmp_path)):
        assert [(before, path.tolist()) for before, path in sample.hover] == [(1, (LINE + 9).tolist())]
        assert [values.tolist() for values in sample.channels["azimuth"]] == tilt["azimuth"]
        assert (sample.attributes, sample.resolution) == ({"group": "a"}, (40, 40))
    assert inkstyle.read(tmp_path, rotate=180, where={"group": "a*"})[0].strokes[0].tolist() == (-LINE).tolist()


def test_a_frame_may_have_the_headers_of_a_table():
    frame = pd.DataFrame({"Participant": "p", "X": [0, 1, 2, 3], "Y": [0, 1, 5, 6], "pen": [1, 1, 0, 1]})
    [sample] = Corpus.from_frame(frame.set_index("Participant"), kind="text")
    assert (sample.writer, [len(stroke) for stroke in sample.strokes]) == ("p", [2, 1])


@pytest.mark.parametrize("dtype", ["int64", "uint8", "float32", "Int64", "Float64", "category", "object", "str"])
def test_a_frame_may_have_any_dtype(dtype):
    frame = pd.DataFrame({"stroke": 1, "x": [0, 1, 2], "y": [4, 2, 7]}).astype(dtype)
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta([0, 10, 20], "ms")
    [sample] = Corpus.from_frame(frame.assign(writer=2**60 + 1, label=None, time=times), kind="text")
    assert (sample.writer, sample.label) == (str(2**60 + 1), None)
    [stroke] = sample.strokes
    assert stroke - [0, 0, stroke[0, 2]] == pytest.approx(np.array([[0, 4, 0], [1, 2, 0.01], [2, 7, 0.02]]), abs=1e-5)


def test_reading_warns_or_stops_and_names_the_place(tmp_path):
    path = tmp_path / "ink.jsonl"
    path.write_text('{"writer": "w", "kind": "text", "strokes": [[[0, 0]]]}\n{"strokes": 3}\n')
    with pytest.warns(inkstyle.InkWarning, match="ink.jsonl:2"):
        assert len(inkstyle.read(path).skipped) == 1
    with pytest.raises(InputError, match=r"ink\.jsonl:2"):
        inkstyle.read(path, on_error="stop")
    with pytest.raises(FileNotFoundError):
        inkstyle.read(tmp_path / "absent")
    with pytest.raises(inkstyle.SettingsError, match="skip"):
        inkstyle.read(path, on_error="ignore")
    with pytest.raises(inkstyle.OverwriteError):
        Corpus([Sample([LINE])]).save(path)


def test_ink_in_memory_is_not_taken_for_paths():
    corpus = Corpus.from_arrays([[LINE]], kind="text")
    for data in (corpus.to_frame(), list(corpus)):
        with pytest.raises(InputError, match="from_frame"):
            inkstyle.analyze(data)


def test_a_frames_time_may_be_a_duration():
    frame = pd.DataFrame({"writer": "w", "stroke": 1, "x": [0, 1], "y": 0, "t": pd.to_timedelta([0, 10], "ms")})
    assert Corpus.from_frame(frame, kind="text")[0].strokes[0][:, 2].tolist() == [0, 0.01]


def test_samples_are_found_again(corpus):
    some = corpus[:6]
    assert some.index(corpus[3]) == 3
    assert [sample for sample in corpus[:8] if sample not in set(some)] == [corpus[6], corpus[7]]
    assert inkstyle.Sample([[[0, 0]]], id="a") != inkstyle.Sample([[[0, 1]]], id="a")


def test_an_empty_choice_does_not_choose_everything(corpus, tmp_path):
    corpus[:2].save(tmp_path / "ink.jsonl")
    with pytest.raises(inkstyle.SettingsError, match="no value for writer"):
        inkstyle.read(tmp_path / "ink.jsonl", where={"writer": []})


def test_masked_values_are_not_ink():
    stroke = np.ma.masked_equal([[0, 0, 1], [-999, 5, 2], [6, 1, -999]], -999)
    np.testing.assert_equal(Sample([stroke]).strokes[0], [[0, 0, 1], [6, 1, np.nan]])


def test_remedies_are_keywords(tmp_path):
    Corpus([Sample([LINE])]).save(tmp_path / "ink.jsonl")
    other = Corpus([Sample([LINE + 1])])
    with pytest.raises(inkstyle.OverwriteError, match="pass force=True"):
        other.save(tmp_path / "ink.jsonl")
    other.save(tmp_path / "ink.jsonl", force=True)
    with pytest.raises(InputError, match='pass kind="text"'):
        Sample([LINE] * 200, kind="character")
