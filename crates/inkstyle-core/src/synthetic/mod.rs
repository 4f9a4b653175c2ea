//! Seeded synthetic writers, for the demo and as a ground truth for tests.
//!
//! Each writer belongs to a family, which teaches a form of each class, a slant and a way of joining letters.

pub(crate) mod characters;
mod forms;
mod hand;
mod haste;
mod pen;
pub(crate) mod spelling;

pub use characters::varied_characters;

use std::sync::Arc;

use rand::RngExt;
use rayon::prelude::*;

use self::forms::CLASSES;
use self::hand::{Hand, RATE, RESOLUTION};
use crate::ink::{Attributes, Corpus, Ink, Kind, Recording, Sample};

/// The `source` attribute of every synthetic writer.
pub const SOURCE: &str = "synthetic";

/// Whether an id is one that [`Population`] gives.
pub(crate) fn is_writer(id: &str) -> bool {
    id.strip_prefix(SOURCE)
        .and_then(|rest| rest.strip_prefix('-'))
        .is_some_and(|number| number.parse::<usize>().is_ok())
}

const WORDS: &str = "quiet river garden window yellow market forest bridge candle jacket winter harbour pencil orange \
    meadow violin puzzle ladder button silver thunder basket mirror valley copper saddle kitchen blanket journey \
    feather oxygen lantern whisper compass village morning breeze autumn pocket island castle ribbon cherry engine \
    flower hammer jungle marble needle pepper rabbit shadow ticket velvet walnut anchor bottle desert fabric guitar";

/// A group of synthetic writers and what each of them writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Population {
    /// The number of writers.
    pub writers: usize,
    /// The number of families. Writer n is of family n modulo this, named in the attribute `family`.
    pub families: usize,
    /// The classes that each writes as characters: any of the digits and Latin letters. `None` is all 62.
    pub classes: Option<String>,
    /// The characters of each class by each writer.
    pub samples_per_class: usize,
    /// The words by each writer.
    pub words: usize,
    /// The same seed gives the same ink.
    pub seed: u64,
}

impl Default for Population {
    fn default() -> Self {
        Self { writers: 60, families: 4, classes: None, samples_per_class: 3, words: 40, seed: 0 }
    }
}

impl Population {
    /// Writes the corpus. Sex, hand and age are drawn by chance, and have nothing to do with the ink.
    pub fn corpus(&self) -> Corpus {
        let writers: Vec<_> = (0..self.writers).into_par_iter().map(|number| self.writer(number)).collect();
        let mut corpus = Corpus::default();
        corpus.samples.reserve_exact(writers.iter().map(|(.., samples)| samples.len()).sum());
        for (id, attributes, samples) in writers {
            corpus.attributes.insert(id, attributes);
            corpus.samples.extend(samples);
        }
        corpus
    }

    fn writer(&self, number: usize) -> (Arc<str>, Attributes, Vec<Sample>) {
        let family = number % self.families.max(1);
        let mut hand = Hand::new(self.seed, number, family);
        let id: Arc<str> = format!("{SOURCE}-{:03}", number + 1).into();
        let attributes = [
            ("source", SOURCE.to_owned()),
            ("family", format!("family {}", family + 1)),
            ("style", hand.style().to_owned()),
            ("sex", if hand.random.random() { "female" } else { "male" }.to_owned()),
            ("hand", if hand.random.random_bool(0.12) { "left" } else { "right" }.to_owned()),
            ("age", hand.random.random_range(18..70).to_string()),
        ];
        let wanted =
            CLASSES.iter().filter(|class| self.classes.as_ref().is_none_or(|only| only.contains(&*class.label)));
        let characters = wanted
            .flat_map(|class| std::iter::repeat_n((Kind::Character, class.label.clone()), self.samples_per_class));
        let vocabulary: Vec<&str> = WORDS.split_whitespace().collect();
        let words: Vec<_> = (0..self.words)
            .map(|_| (Kind::Text, vocabulary[hand.random.random_range(0..vocabulary.len())].into()))
            .collect();
        let sample = |(count, (kind, label)): (usize, (Kind, Arc<str>))| {
            let class = |letter: u8| CLASSES.partition_point(|class| class.label.as_bytes()[0] < letter);
            let strokes = hand.write(&label.bytes().map(class).collect::<Vec<_>>());
            let recording =
                Recording { strokes, hover: Vec::new(), rate: Some(RATE), resolution: Some([RESOLUTION; 2]) };
            Sample {
                id: format!("{id}-{count}"),
                writer: id.clone(),
                kind,
                label: Some(label),
                ..Sample::new(Ink::trusted(recording))
            }
        };
        let samples = (1..).zip(characters.chain(words)).map(sample).collect();
        (id, attributes.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(), samples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_62_classes_with_alternative_forms() {
        assert_eq!(CLASSES.len(), 62);
        assert!(CLASSES.iter().all(|class| class.forms.len() >= 2));
    }

    #[test]
    fn a_writers_ink_depends_on_the_seed_and_not_on_the_other_writers() {
        let ink = |writers, seed| Population { writers, seed, ..Population::default() }.corpus().samples;
        let alone = ink(1, 0);
        assert_eq!(alone, ink(3, 0)[..alone.len()]);
        assert_ne!(alone, ink(1, 1));
    }

    #[test]
    fn the_pen_moves_at_a_human_pace() {
        let corpus = Population { writers: 6, samples_per_class: 0, ..Population::default() }.corpus();
        let letters: usize = corpus.samples.iter().map(|word| word.label.as_ref().unwrap().len()).sum();
        let seconds = corpus.samples.iter().flat_map(|word| word.ink.square_points()).count() as f64 / RATE;
        assert!((0.2..0.6).contains(&(seconds / letters as f64)), "{seconds} s for {letters} letters");
    }
}
