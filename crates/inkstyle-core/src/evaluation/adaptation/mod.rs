//! What a recogniser gains by learning its writer, and the claims that Vuori's paper leaves untested.

mod learning;
mod population;
mod prediction;
mod search;

pub use self::learning::Learning;
use self::population::KnownStyles;

pub use self::prediction::Prediction;
pub use self::search::{Ordering, Pruning};
use super::Validation;
use crate::base::{Progress, Result, Round};
use crate::ink::Samples;
use crate::recognition::Recognizer;

/// The results over all folds. A row that no writer had enough ink for is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Adaptation {
    /// Does adapting help?
    pub learning: Vec<Learning>,
    /// Do some classes tell how a writer writes the others?
    pub prediction: Vec<Prediction>,
    /// Does ordering the prototypes by the estimated style vector speed the search up?
    pub ordering: Vec<Ordering>,
    /// What does pruning by it cost?
    pub pruning: Vec<Pruning>,
}

/// Cross-validates on the labelled characters among `samples`.
pub fn evaluate<'a>(samples: impl Samples<'a>, validation: &Validation, progress: &dyn Progress) -> Result<Adaptation> {
    let (folds, seed) = (validation.split(samples)?, validation.training.seed);
    let (mut learning, mut prediction, mut search) =
        (learning::Trials::default(), prediction::Trials::default(), search::Trials::default());
    for (index, fold) in folds.iter().enumerate() {
        let round = Round { progress, index, of: folds.len() };
        for (method, training) in validation.methods() {
            let recognizer = Recognizer::train(&fold.train, &training, &round)?;
            learning.add(method, &recognizer, &fold.test, seed, &round)?;
        }
        let population = KnownStyles::new(&fold.train, seed, &round)?;
        prediction.add(&population, &fold.test, seed);
        search.add(&population, &fold.test, seed, &round)?;
    }
    Ok(Adaptation {
        learning: learning.rows(),
        prediction: prediction.rows(),
        ordering: search.ordering(),
        pruning: search.pruning(),
    })
}
