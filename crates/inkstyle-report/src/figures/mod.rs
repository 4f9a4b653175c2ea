//! The figures of a study.

pub(crate) mod groups;
pub(crate) mod maps;
pub(crate) mod names;
pub(crate) mod sheet;
pub(crate) mod strokes;
pub(crate) mod styles;
pub(crate) mod tree;

use inkstyle_core::study::Study;

use crate::draw::{Anchor, Svg, markers};

/// The most component planes and writers in a figure of its own.
const MOST_IN_A_FILE: usize = 200;

/// Every figure that the study allows, by name, each complete in itself.
pub fn all(study: &Study) -> Vec<(&'static str, Svg)> {
    let mut figures = Vec::new();
    if let Some(part) = &study.characters {
        figures.push(("prototypes", styles::prototypes(part)));
        if let Some(map) = &part.map {
            figures.push(("u-matrix", maps::u_matrix(map)));
            figures.push(("writer-map", maps::writers(study, map, "characters")));
            figures.push(("component-planes", styles::planes(part, map, MOST_IN_A_FILE)));
            figures.push(("component-ranges", styles::ranges(part, map)));
        }
    }
    if let Some(part) = &study.text {
        figures.push(("segmentation", strokes::segmentation(&part.analysis.example)));
        figures.push(("stroke-alphabet", strokes::alphabet(&part.analysis.alphabet)));
        if !part.analysis.test.writers.is_empty() {
            figures.push(("top-strokes", strokes::top_strokes(study, &part.analysis, 0..MOST_IN_A_FILE)));
            figures.push(("dendrogram", tree::dendrogram(study, &part.analysis)));
        }
        if let Some(map) = &part.map {
            figures.push(("text-u-matrix", maps::u_matrix(map)));
            figures.push(("text-writer-map", maps::writers(study, map, "text")));
        }
    }
    if let Some(comparison) = &study.comparison {
        figures.extend(groups::forest(comparison).map(|figure| ("group-ratios", figure)));
        figures.extend(comparison.clear().first().map(|found| ("group-dots", groups::dots(found, comparison))));
        figures.extend(groups::typical_ink(study).map(|figure| ("group-ink", figure)));
    }
    for (_, figure) in &mut figures {
        figure.raw(markers());
        if study.is_synthetic() {
            figure.size[1] += 18.0;
            figure.text([figure.size[0] - 4.0, figure.size[1] - 4.0], Anchor::End, "Synthetic data");
        }
    }
    figures
}
