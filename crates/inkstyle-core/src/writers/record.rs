//! A word as a gallery keeps it: its pen-down ink in four bytes a point. Queries take the same form first, so that
//! both sides are rounded alike.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ink::layout::words;
use crate::ink::{Fingerprint, Ink, Kind, Recording, Sample, Stroke};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// The id of the sample that this is, or is a piece of.
    pub sample: String,
    pub kind: Kind,
    /// The class of a character. No transcription is kept.
    pub class: Option<Arc<str>>,
    pub session: Option<Arc<str>>,
    /// Whether it was cut from the same sample as the word before it.
    #[serde(default)]
    pub continues: bool,
    rate: Option<f64>,
    /// Steps a millimetre.
    resolution: Option<f64>,
    /// The number of points in each run.
    runs: Vec<u32>,
    /// As [`Recording::on_grid`] gives them.
    #[serde(with = "serde_bytes")]
    points: Vec<u8>,
    /// Empty, or a little-endian f32 a point: seconds from the first known time of its run.
    #[serde(with = "serde_bytes")]
    times: Vec<u8>,
    /// Empty, or a little-endian f32 a point.
    #[serde(with = "serde_bytes")]
    pressures: Vec<u8>,
}

impl Record {
    /// A character or word, or the words of a line or page.
    pub fn all_of(sample: &Sample) -> Vec<Self> {
        words(sample).iter().enumerate().map(|(index, word)| Self::of(word, index > 0)).collect()
    }

    fn of(word: &Sample, continues: bool) -> Self {
        let channel = |of: fn(&Stroke) -> &[f64], is_relative: bool| {
            let run = |run: &Stroke| {
                let zero = of(run).iter().find(|value| is_relative && value.is_finite()).unwrap_or(&0.0);
                let value = |index: usize| of(run).get(index).map_or(f32::NAN, |value| (value - zero) as f32);
                (0..run.points.len()).flat_map(|index| value(index).to_le_bytes()).collect::<Vec<u8>>()
            };
            let is_known = word.ink.strokes.iter().flat_map(of).any(|value| value.is_finite());
            if is_known { word.ink.strokes.iter().flat_map(run).collect() } else { Vec::new() }
        };
        Self {
            sample: word.id.clone(),
            kind: word.kind,
            class: word.class().cloned(),
            session: word.session.clone(),
            continues,
            rate: word.ink.rate,
            resolution: word.ink.resolution.map(|[x, _]| x * Recording::GRID / word.ink.frame().side),
            runs: word.ink.strokes.iter().map(|run| run.points.len() as u32).collect(),
            points: word.ink.on_grid(),
            times: channel(|run| &run.times, true),
            pressures: channel(|run| &run.pressures, false),
        }
    }

    pub fn ink(&self) -> Ink {
        let point = |&[a, b, c, d]: &[u8; 4]| [[a, b], [c, d]].map(|bytes| f64::from(u16::from_le_bytes(bytes)));
        let value = |&bytes: &[u8; 4]| f64::from(f32::from_le_bytes(bytes));
        let mut points = self.points.as_chunks().0.iter().map(point);
        let [mut times, mut pressures] = [&self.times, &self.pressures].map(|all| all.as_chunks().0.iter().map(value));
        let run = |&count: &u32| Stroke {
            points: points.by_ref().take(count as usize).collect(),
            times: times.by_ref().take(count as usize).collect(),
            pressures: pressures.by_ref().take(count as usize).collect(),
            channels: Vec::new(),
        };
        let (strokes, resolution) = (self.runs.iter().map(run).collect(), self.resolution.map(|steps| [steps; 2]));
        Ink::trusted(Recording { strokes, hover: Vec::new(), rate: self.rate, resolution })
    }

    /// `None` if there is too little ink to tell a copy.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        Fingerprint::of_grid(&self.points)
    }

    pub fn is_sound(&self) -> bool {
        let bytes = 4 * self.runs.iter().map(|&points| u64::from(points)).sum::<u64>();
        let fits = |channel: &Vec<u8>| channel.len() as u64 == bytes;
        let optional = [&self.times, &self.pressures].iter().all(|channel| channel.is_empty() || fits(channel));
        bytes > 0 && !self.runs.contains(&0) && fits(&self.points) && optional
    }
}
