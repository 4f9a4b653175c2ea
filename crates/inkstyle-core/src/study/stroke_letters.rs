//! The link that the 1994 paper looks forward to: which letters, and which of their forms, each stroke is a part of.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{CharacterStudy, Table, Values};
use crate::base::{Progress, Result, Unseen, grouped, spread};
use crate::dtw::Targets;
use crate::ink::{Sample, Shape};
use crate::strokes::Alphabet;
use crate::text::{self, Cut, Cutter};

/// The link is counted on about this many letters at most: some hundred strokes for each cell.
const MOST_LETTERS: usize = 25_000;

/// How often one cell of the stroke alphabet is a part of one style of a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StrokeInStyle {
    /// The cell.
    pub cell: usize,
    /// The prototype's number in the study.
    pub style: usize,
    /// The strokes that were counted.
    pub strokes: usize,
}

impl StrokeInStyle {
    /// Over some of the labelled `texts`, sorted by cell and style.
    pub(super) fn count(
        texts: &[Sample],
        cutter: &Cutter,
        alphabet: &Alphabet,
        part: &CharacterStudy,
        progress: &dyn Progress,
    ) -> Result<Vec<Self>> {
        let letters: usize =
            texts.iter().filter_map(|text| text.label.as_deref()).map(|label| label.chars().count()).sum();
        let texts = spread(&Vec::from_iter(texts), (texts.len() * MOST_LETTERS).div_ceil(letters.max(1)));
        let classes = BTreeMap::from_iter(part.classes.iter().enumerate().map(|(at, class)| {
            (&class.label, (part.class_of.partition_point(|&other| other < at), Targets::new(class.shapes())))
        }));
        let style_of = |form: &Sample| {
            let (first, prototypes) = classes.get(form.label.as_ref()?)?;
            let distances = prototypes.distances(&Shape::of(&form.ink)).into_iter().enumerate();
            Some(first + distances.filter(|(_, distance)| distance.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?.0)
        };
        let pairs = |(text, cut): (&&Sample, Cut)| {
            let letters = cut.unwrap_or_default();
            let styles = BTreeMap::from_iter(
                text::forms(&letters, text).iter().filter_map(|(letter, form)| Some((*letter, style_of(form)?))),
            );
            Vec::from_iter(
                alphabet
                    .steps(text)
                    .iter()
                    .filter_map(|step| Some(((step.cell, *styles.get(&text::owner(&letters, step.source)?)?), ()))),
            )
        };
        let found: Vec<_> = texts.par_iter().zip(cutter.cut(&texts, &Unseen(progress))?).flat_map_iter(pairs).collect();
        Ok(grouped(found)
            .into_iter()
            .map(|((cell, style), all)| Self { cell: cell.into(), style, strokes: all.len() })
            .collect())
    }
}

impl Table {
    pub(super) fn of_strokes_in_styles(links: &[StrokeInStyle], cells: &[String], part: &CharacterStudy) -> Self {
        let prototypes = part.prototypes();
        let texts =
            |text: &dyn Fn(usize) -> String| Values::Text(links.iter().map(|link| Some(text(link.style))).collect());
        let shares = |key: fn(&StrokeInStyle) -> usize| {
            let totals = grouped(links.iter().map(|link| (key(link), link.strokes)));
            Values::Numbers(
                links
                    .iter()
                    .map(|link| link.strokes as f32 / totals[&key(link)].iter().sum::<usize>() as f32)
                    .collect(),
            )
        };
        let columns = [
            ("letter", texts(&|style| part.classes[part.class_of[style]].label.to_string())),
            ("style", texts(&|style| prototypes[style].name.clone())),
            ("strokes", Values::Numbers(links.iter().map(|link| link.strokes as f32).collect())),
            ("share_of_stroke", shares(|link| link.cell)),
            ("share_of_style", shares(|link| link.style)),
        ];
        Self {
            name: "stroke-letters",
            keys: ("stroke", links.iter().map(|link| cells[link.cell].as_str().into()).collect()),
            columns: columns.map(|(name, values)| (name.to_owned(), values)).into(),
        }
    }
}
