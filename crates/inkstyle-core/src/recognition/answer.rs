//! What is asked of a recogniser, and what it answers.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use crate::base::{Error, Result};
use crate::math::softmax;

/// The samples that go through a network together.
pub(super) const BATCH: usize = 16;

/// What a recogniser makes of one character, before any class is ruled out.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// The log odds of each class, then of "none of these".
    pub scores: Vec<f32>,
    /// Where the method has one, a vector of length 1 that is near those of like characters.
    pub embedding: Vec<f32>,
}

/// Which classes an answer may name, and how many.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices {
    /// The most candidates in an answer; `usize::MAX` gives every class.
    pub top: usize,
    /// The only classes to consider; `None` is all.
    pub classes: Option<BTreeSet<String>>,
}

impl Default for Choices {
    fn default() -> Self {
        Self { top: 5, classes: None }
    }
}

/// A class that some ink may be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassCandidate {
    /// The class.
    pub label: Arc<str>,
    /// Its probability, given that the ink is one of the classes considered: over them all these sum to 1.
    pub probability: f32,
}

/// What a recogniser makes of one sample.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Answer {
    /// The likeliest classes, best first.
    pub candidates: Vec<ClassCandidate>,
    /// The probability of "none of these": a scribble, two characters at once, or a sign that was never learnt.
    pub none: f32,
}

impl Answer {
    /// The likeliest class.
    pub fn label(&self) -> Option<&Arc<str>> {
        self.candidates.first().map(|candidate| &candidate.label)
    }
}

impl Choices {
    /// Fails if a class asked for is not among `known`.
    pub(super) fn check<'a>(&self, known: impl Iterator<Item = &'a Arc<str>>) -> Result<()> {
        let Some(classes) = &self.classes else { return Ok(()) };
        let known: BTreeSet<&str> = known.map(|label| &**label).collect();
        match classes.iter().find(|class| !known.contains(class.as_str())) {
            Some(class) => Err(Error::Settings(format!("the recogniser has no class {class:?}").into())),
            None if classes.is_empty() => Err(Error::Settings("the list of classes to choose from is empty".into())),
            None => Ok(()),
        }
    }

    pub(super) fn allowed(&self, labels: &[Arc<str>]) -> Vec<bool> {
        labels.iter().map(|label| self.classes.as_ref().is_none_or(|classes| classes.contains(&**label))).collect()
    }

    /// From each class's score and that of "none of these".
    pub(super) fn answer<'a>(&self, scores: impl Iterator<Item = (&'a Arc<str>, f32)>, none: f32) -> Answer {
        let considered =
            scores.filter(|(label, _)| self.classes.as_ref().is_none_or(|classes| classes.contains(&***label)));
        let (labels, scores): (Vec<_>, Vec<f32>) = considered.unzip();
        let mut shares = scores.clone();
        let total = softmax(&mut shares);
        let best_first = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
        let mut order: Vec<usize> = (0..labels.len()).collect();
        if self.top < order.len() {
            order.select_nth_unstable_by(self.top, best_first);
            order.truncate(self.top);
        }
        order.sort_unstable_by(best_first);
        let candidate = |&class: &usize| ClassCandidate { label: labels[class].clone(), probability: shares[class] };
        Answer {
            candidates: order.iter().map(candidate).collect(),
            none: (1.0 + (total - none).min(40.0).exp()).recip(),
        }
    }
}
