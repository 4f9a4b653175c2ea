//! Making the built-in reader, from synthetic writing alone.

use rayon::prelude::*;

use super::Reader;
use super::decoding::Balance;
use super::reader::Calibration;
use crate::base::{Progress, Result, seeded};
use crate::ink::{Ink, Sample};
use crate::recognition::Training;
use crate::synthetic::{SOURCE, spelling};

/// Held-out synthetic writing is read too well to say how far real ink may be trusted, so these are set by hand.
const BALANCE: Balance = Balance { language: 0.6, bonus: 1.4 };
const CALIBRATION: Calibration = Calibration { temperature: 1.7, doubt: 0.15 };
/// The phrases from which its language model is made.
const PHRASES_KNOWN: usize = 12_000;

impl Reader {
    /// Trains on so many synthetic phrases, half of them English and half of random signs. `latin` was made so.
    pub fn from_synthetic_writing(phrases: usize, effort: f32, progress: &dyn Progress) -> Result<Self> {
        let words = Vec::from_iter(spelling::ENGLISH.split_whitespace());
        let sample = |number: usize| {
            let mut random = seeded(number as u64, "synthetic phrase");
            let label = if number.is_multiple_of(2) {
                spelling::english_label(&words, &mut random)
            } else {
                spelling::label(&mut random)
            };
            let spelt = spelling::phrase(label, &mut random);
            // A backslash in a label would escape the sign after it.
            let label = Some(spelt.label.into()).filter(|label: &std::sync::Arc<str>| !label.contains('\\'));
            Sample {
                writer: format!("{SOURCE}-{}", number / 100).into(),
                label,
                ..Sample::new(Ink::trusted(spelt.ink))
            }
        };
        let samples: Vec<Sample> = (0..phrases).into_par_iter().map(sample).collect();
        let trained = Self::train(&samples, Training { effort, ..Training::default() }.into(), progress)?;
        let english = samples.iter().step_by(2).take(PHRASES_KNOWN).filter_map(|sample| sample.label.as_deref());
        let some_others =
            samples.iter().skip(1).step_by(2).take(PHRASES_KNOWN / 20).filter_map(|sample| sample.label.as_deref());
        let reader =
            Self { texts: Default::default(), balance: BALANCE, calibration: CALIBRATION, error: None, ..trained };
        Ok(reader.knowing_labels(english.chain(some_others).chain(words.iter().copied())))
    }
}
