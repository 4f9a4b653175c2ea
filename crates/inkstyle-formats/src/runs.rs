//! A sample as formats with one list of channels write it.

use std::collections::BTreeSet;

use inkstyle_core::ink::{Recording, Stroke};

/// Strokes and hover in writing order, each with whether the pen is down.
pub fn runs(ink: &Recording) -> impl Iterator<Item = (&Stroke, bool)> {
    let (mut hover, mut strokes) = (ink.hover.iter().peekable(), ink.strokes.iter().enumerate().peekable());
    std::iter::from_fn(move || match hover.next_if(|hover| strokes.peek().is_none_or(|&(at, _)| hover.before <= at)) {
        Some(hover) => Some((&hover.path, false)),
        None => strokes.next().map(|(_, stroke)| (stroke, true)),
    })
}

/// Something recorded at points besides their position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity<'a> {
    Time,
    Pressure,
    Other(&'a str),
}

impl<'a> Quantity<'a> {
    /// Those that every point has, and those that only some have.
    pub fn all_in(ink: &'a Recording) -> (Vec<Self>, Vec<Self>) {
        let others = runs(ink).flat_map(|(run, _)| &run.channels).map(|channel| Self::Other(&channel.name));
        let all: BTreeSet<_> = [Self::Time, Self::Pressure].into_iter().chain(others).collect();
        let recorded = all.into_iter().filter(|quantity| runs(ink).any(|(run, _)| !quantity.values(run).is_empty()));
        let is_whole = |values: &[f64]| !values.is_empty() && values.iter().all(|value| value.is_finite());
        recorded.partition(|quantity| runs(ink).all(|(run, _)| is_whole(quantity.values(run))))
    }

    /// Empty if the run lacks it.
    pub fn values(self, run: &Stroke) -> &[f64] {
        match self {
            Self::Time => &run.times,
            Self::Pressure => &run.pressures,
            Self::Other(name) => run.channels.iter().find(|channel| *channel.name == *name).map_or(&[], |c| &c.values),
        }
    }

    /// One word that no reader takes for another channel.
    pub fn channel_name(self, pressure: &str) -> String {
        match self {
            Self::Time => "T".into(),
            Self::Pressure => pressure.into(),
            Self::Other(name) if ["", "x", "y", "t", "s", "f", "p"].contains(&&*name.to_lowercase()) => {
                format!("{name}_")
            }
            Self::Other(name) => name.replace(|sign: char| !sign.is_alphanumeric(), "_"),
        }
    }
}
