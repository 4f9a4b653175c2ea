"""The measures and the comparisons, against statsmodels and handwriting-features."""

import csv
import os
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf
from handwriting_features import HandwritingFeatures
from statsmodels.stats.multitest import multipletests

import inkstyle


@pytest.mark.parametrize(
    ("groups", "covariates", "formula"),
    [
        ("style", ["age", "sex"], "C(style) + age + C(sex)"),
        ("age", ["sex"], "age + C(sex)"),
    ],
)
def test_estimates_intervals_and_p_values_are_those_of_statsmodels(groups, covariates, formula):
    words = inkstyle.synthetic_corpus(36, samples_per_class=0, words=6)
    study = inkstyle.analyze(words, groups=groups, covariates=covariates, no_letters=True)
    table, found = study.frame("measures").astype({"age": float}), study.frame("comparisons")
    assert table["length"].tolist() == pytest.approx(inkstyle.measure(words, "writer")["length"].tolist())
    assert found["p_adjusted"].tolist() == pytest.approx(multipletests(found["p"], method="fdr_bh")[1], abs=1e-9)
    measures = found[found["measure"].isin(table.columns)]
    assert len(measures) > 40 and set(measures["scale"]) == {"ratio", "difference"}
    for row in measures.itertuples():
        fit = smf.ols(f"{'np.log' if row.scale == 'ratio' else ''}({row.measure}) ~ {formula}", table).fit()
        term = "age" if groups == "age" else f"C(style)[T.{row.group}]"
        expected = np.array([fit.params[term], *fit.conf_int().loc[term]])
        expected = np.exp(expected) if row.scale == "ratio" else expected
        assert [row.estimate, row.low, row.high, row.p] == pytest.approx([*expected, fit.pvalues[term]], rel=1e-6)
        assert row.n == fit.nobs


@pytest.mark.skipif("INKSTYLE_DATA" not in os.environ, reason="needs the real corpora")
def test_measures_agree_with_handwriting_features_where_the_definitions_do(tmp_path):
    statistics = {"mean": "mean", "median": "median", "iqr": "iqr", "q1": "quartile_1", "p95": "percentile_95"}
    for path in sorted(Path(os.environ["INKSTYLE_DATA"], "parkinson").rglob("*.svc"))[::8]:
        [ours] = inkstyle.measure(inkstyle.read(path, kind="text", y_axis="down"), statistics=True).to_dict("records")
        # Their strokes leave out the last point of a file, so their copy ends with one more, in the air.
        lines = path.read_text().strip().splitlines()
        x, y, time, _, *angles, _ = lines[-1].split()
        (tmp_path / path.name).write_text("\n".join([*lines, " ".join([x, y, time, "0", *angles, "0"])]))
        theirs = HandwritingFeatures.from_svc(str(tmp_path / path.name), validate=False)
        assert ours["paper_time_s"] == pytest.approx(float(np.squeeze(theirs.writing_duration())) / 1000)
        assert [ours["width"], ours["height"]] == pytest.approx([*theirs.writing_width(), *theirs.writing_height()])
        for name, values, scale in [
            ("stroke_length", theirs.stroke_length, 1),
            ("stroke_width", theirs.stroke_width, 1),
            ("stroke_height", theirs.stroke_height, 1),
            ("stroke_time", theirs.stroke_duration, 1000),
            ("pressure", theirs.pressure, 1),
            ("azimuth", theirs.azimuth, 1),
            ("altitude", theirs.tilt, 1),
        ]:
            expected = values(statistics=list(statistics.values())) / scale
            assert [ours[f"{prefix}_{name}"] for prefix in statistics] == pytest.approx(expected, abs=1e-6), name
        # Theirs is not filtered.
        assert ours["mean_speed"] == pytest.approx(1000 * theirs.velocity(statistics=["mean"])[0], rel=0.2)


def test_the_manual_lists_each_column_as_the_dictionary_does(corpus, tmp_path):
    inkstyle.analyze(corpus).save(tmp_path / "out")
    manual = (Path(__file__).parents[2] / "docs/measures-columns.md").read_text(encoding="utf-8")
    with (tmp_path / "out/measures-dictionary.csv").open(encoding="utf-8-sig") as file:
        _, *rows = csv.reader(file)
    assert len(rows) > 50
    assert [name for name, *cells in rows if " | ".join([f"`{name}`", *cells]) not in manual] == []
