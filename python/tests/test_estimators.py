import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import inkstyle
from inkstyle import Corpus, Recognizer, Som, WriterIdentifier

CASE = Path(__file__).parents[2] / "crates/inkstyle-core/tests/cases/som-toolbox.json"


@parametrize_with_checks([Som(4, 3), Som()])
def test_som_follows_scikit_learn(estimator, check):
    check(estimator)


def test_som_agrees_with_som_toolbox():
    case = json.loads(CASE.read_text())
    data = np.array(case["data"], float)
    som = Som(6, 4, radii=case["radii"], init=case["initial_codebook"]).fit(np.asfortranarray(data))
    np.testing.assert_allclose(som.codebook_, case["codebook"], atol=1e-4)
    np.testing.assert_allclose(som.u_matrix_, case["u_matrix"], atol=1e-4)
    assert np.column_stack(divmod(som.predict(data), 4)).tolist() == case["best_units"]
    assert som.transform(data).argmin(axis=1).tolist() == som.predict(data).tolist()
    errors = [som.quantization_error_, -som.score(data), som.topographic_error_]
    assert errors == pytest.approx([case["quantization_error"]] * 2 + [case["topographic_error"]], abs=1e-4)


@pytest.mark.parametrize(
    "wrong", [{"rows": 0}, {"rows": -1}, {"radii": [0]}, {"init": "pca"}, {"init": [[1]]}, {"metric": "l7"}]
)
def test_a_wrong_setting_is_a_settings_error(wrong):
    with pytest.raises(inkstyle.SettingsError):
        Som(**wrong).fit(np.eye(3))


def test_som_works_in_a_pipeline_with_groups():
    y = np.arange(90) % 3
    X = np.random.default_rng(0).normal(size=(90, 4)) + 6 * np.eye(4)[y]
    pipeline = make_pipeline(StandardScaler(), Som(4, 3), LogisticRegression())
    assert cross_val_score(pipeline, X, y, groups=np.arange(90) // 9, cv=GroupKFold(3)).min() > 0.9


@pytest.fixture(scope="module")
def digits(corpus):
    return Corpus(sample for sample in corpus if sample.label in list("0237"))


@pytest.fixture(scope="module")
def words(corpus):
    return Corpus(sample for sample in corpus if sample.kind == "text")


def test_the_recognizer_cross_validates_on_unseen_writers_from_plain_arrays(digits):
    y, writers = [int(sample.label) for sample in digits], [sample.writer for sample in digits]
    pipeline = make_pipeline(FunctionTransformer(), Recognizer())
    assert cross_val_score(pipeline, digits.to_arrays(), y, groups=writers, cv=GroupKFold(2)).min() > 0.9


def test_the_recognizer_adapts_pickles_and_shares_its_files(digits, corpus, command, tmp_path):
    with pytest.raises(NotFittedError):
        Recognizer().predict(digits)
    recognizer = clone(Recognizer()).fit(digits)
    new = [sample for sample in corpus if sample.label == "W"][:2]
    recognizer.partial_fit(new[:1] * 2)
    assert list(recognizer.classes_) == list("0237W") and recognizer.predict(new[1:])[0] == "W"
    probabilities = recognizer.predict_proba(digits)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(recognizer)).predict_proba(digits), probabilities, atol=1e-6)

    recognizer.save(tmp_path / "r")
    recognizer.save_profile(tmp_path / "p")
    Corpus(new).save(tmp_path / "new.jsonl")
    lines = command("recognize", tmp_path / "r", tmp_path / "new.jsonl", "--profile", tmp_path / "p", "--json")
    assert json.loads(lines.splitlines()[1])["candidates"][0]["label"] == "W"
    assert Recognizer.load(tmp_path / "r", tmp_path / "p").predict(new[1:])[0] == "W"
    assert set(recognizer.set_params(classes=["2", "3"]).predict(digits)) == {"2", "3"}
    with pytest.raises(inkstyle.SavedFileError, match="gallery"):
        WriterIdentifier.load(tmp_path / "r")


def test_the_identifier_cross_validates_pickles_and_shares_its_files(words, command, tmp_path):
    y, groups = [sample.writer for sample in words], np.arange(len(words)) % 3
    pipeline = make_pipeline(FunctionTransformer(), WriterIdentifier(effort=0))
    assert cross_val_score(pipeline, words, y, groups=groups, cv=GroupKFold(3)).min() > 0.7

    query = words[:4]
    identifier = pickle.loads(pickle.dumps(WriterIdentifier(effort=0.1).fit(words[4:])))
    assert identifier.predict([query, list(query)]).tolist() == [y[0], y[0]]
    assert identifier.log10_lr([query]).argmax() == identifier.decision_function([query]).argmax() == 0
    identifier.save(tmp_path / "g")
    query.save(tmp_path / "query.jsonl")
    printed = json.loads(command("identify", tmp_path / "g", tmp_path / "query.jsonl", "--json"))
    answer = WriterIdentifier.load(tmp_path / "g").identify(query)
    assert (answer["match"], answer["calibration"]) == (printed["match"], printed["calibration"])
    assert answer["candidates"][0]["log10_lr"] == pytest.approx(printed["candidates"][0]["log10_lr"], abs=1e-3)
    assert answer["finding"] == printed["finding"]
    assert answer["synthetic_gallery"]
    assert identifier.compare(query, query)["withheld"] == "copy"


def test_score_takes_the_samples_own_labels_and_survives_saving(tmp_path):
    digits = [sample for sample in inkstyle.synthetic_corpus(4, words=0) if sample.label in "01"]
    assert cross_val_score(Recognizer(), digits, cv=2, error_score="raise").min() > 0.9
    numbers = [int(sample.label) for sample in digits]
    Recognizer().fit(digits, numbers).save(tmp_path / "digits")
    assert Recognizer.load(tmp_path / "digits").score(digits, numbers) == 1
    with pytest.raises(inkstyle.OverwriteError, match="this is a recogniser"):
        WriterIdentifier().fit(digits).save(tmp_path / "digits")


def test_saving_loses_no_ink_unless_told_to(digits, words, tmp_path):
    gallery, profile, trained = (tmp_path / name for name in ("gallery", "profile", "trained"))
    few, more = (WriterIdentifier().fit(words[:count]) for count in (24, 36))
    few.save(gallery)
    more.save(gallery)
    with pytest.raises(inkstyle.OverwriteError, match="replace=True"):
        few.save(gallery)
    few.save(gallery, replace=True)
    assert len(WriterIdentifier.load(gallery).classes_) == 2

    taught = Recognizer().fit(digits)
    taught.save(trained)
    taught.partial_fit(digits[:4]).save_profile(profile)
    taught.partial_fit(digits[4:6]).save_profile(profile)
    Recognizer.load(trained, profile).partial_fit(digits[6:8]).save_profile(profile)
    whole, fresh = profile.read_bytes(), Recognizer.load(trained).partial_fit(digits[:1])
    for stale in (fresh, taught):
        with pytest.raises(inkstyle.OverwriteError):
            stale.save_profile(profile)
    assert profile.read_bytes() == whole
    fresh.save_profile(profile, replace=True)
    assert profile.read_bytes() != whole


def test_a_whole_float_is_the_same_class_as_its_integer(digits, tmp_path):
    floats = np.array([sample.label for sample in digits], float)
    assert [sample.label for sample in Corpus.from_arrays(digits.to_arrays(), labels=floats)] == [
        sample.label for sample in digits
    ]
    Recognizer().fit(digits, floats).save(tmp_path / "trained")
    assert Recognizer.load(tmp_path / "trained").score(digits) > 0.9
    assert Recognizer().fit(digits, floats.astype(int)).partial_fit(digits[:2], floats[:2]).score(digits, floats) > 0.9
    with pytest.raises(inkstyle.InputError, match="item 1 has no label"):
        Recognizer().fit(digits[:2], ["a", np.nan])


def test_a_decomposed_accent_is_the_same_class_as_in_a_file(digits, tmp_path):
    labels = ["e\u0301" if sample.label == "2" else sample.label for sample in digits]
    Corpus.from_arrays(digits.to_arrays(), labels=labels).save(tmp_path / "ink.jsonl")
    assert Recognizer().fit(digits, labels).score(inkstyle.read(tmp_path / "ink.jsonl")) > 0.9


def test_folds_that_lack_their_writers_are_refused(words):
    with pytest.raises(inkstyle.InputError, match="pass y"):
        cross_val_score(WriterIdentifier(), words[:48], cv=2, error_score="raise")


def test_som_gives_missing_rows_no_unit_and_maps_data_far_from_zero():
    data = np.random.default_rng(0).normal(size=(60, 3))
    som, unknown = Som(4, 3).fit(data), np.full((1, 3), np.nan)
    assert som.predict(unknown).tolist() == [-1] and np.isnan(som.transform(unknown)).all()
    assert som.predict(np.ma.masked_all((1, 3))).tolist() == [-1]
    with pytest.raises(inkstyle.TooLittleDataError):
        Som(4, 3).fit(unknown)
    far = Som(4, 3).fit(data + 1.7e9)
    assert far.predict(data + 1.7e9).tolist() == som.predict(data).tolist()
    np.testing.assert_allclose(far.codebook_ - 1.7e9, som.codebook_, atol=1e-4)


def test_a_loaded_recognizer_knows_its_method_and_its_profile_refuses_another_writer(digits, tmp_path):
    Recognizer(paper=True).fit(digits).save(tmp_path / "trained")
    recognizer = Recognizer.load(tmp_path / "trained").partial_fit(digits[:2])
    assert recognizer.paper
    with pytest.raises(inkstyle.SettingsError, match="profile of"):
        recognizer.partial_fit(digits[-2:])
