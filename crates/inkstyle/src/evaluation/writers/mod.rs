//! How well writers are named, against the amount of ink.
//!
//! Each writer's samples fall into two halves. Each half is enrolled in turn and the other gives the queries: once
//! with every writer in the gallery, and once with a quarter of them left out as strangers.

mod figures;
mod split;

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use self::figures::Answer;
pub use self::figures::Figures;
use self::split::Halves;
use crate::base::{Error, Progress, Result, Silent, run_jobs};
use crate::ink::{Corpus, Kind, Sample, first_of_its_ink};
use crate::strokes::SplitBy;
use crate::writers::{FEW_WORDS, Gallery, GallerySettings};

/// The numbers of words or characters in a query.
const SIZES: [usize; 5] = [1, 2, 5, 10, 20];
/// The half that is enrolled, and whether some writers are left out.
const ROUNDS: [(usize, bool); 4] = [(0, false), (1, false), (0, true), (1, true)];
/// The most words or characters asked from one half.
const MOST_ASKED: usize = 40;
/// With more writers than this, all are enrolled but only some are asked.
const MOST_WRITERS_ASKED: usize = 300;

/// What a user may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WriterEvaluationSettings {
    /// The most words or characters enrolled for a writer; by default 20 words or 60 characters.
    pub enrolled: Option<usize>,
    /// Enrol and query from different sessions or tasks.
    pub split_by: Option<SplitBy>,
    /// Evaluate the paper's stroke histograms alone.
    pub paper_only: bool,
    /// Seeds every random choice.
    pub seed: u64,
}

/// The evaluation on one kind of ink.
#[derive(Clone, Debug, PartialEq)]
pub struct WriterEvaluation {
    /// Text or characters.
    pub kind: Kind,
    /// The number of writers who took part.
    pub writers: usize,
    /// Those who have this kind of ink, but not two halves of it.
    pub left_out: Vec<Arc<str>>,
    /// The writers whose halves share a sitting, or name none. They are easier to name than on another day.
    pub sharing_a_sitting: usize,
    /// By method, the default first, and then by the size of the query.
    pub figures: Vec<Figures>,
}

impl WriterEvaluation {
    /// One evaluation for each kind of ink of which two writers have two halves. Fails if there is none.
    pub fn run(corpus: &Corpus, settings: &WriterEvaluationSettings, progress: &dyn Progress) -> Result<Vec<Self>> {
        if settings.enrolled == Some(0) {
            return Err(Error::Settings("at least one word or character must be enrolled".into()));
        }
        let kinds = [Kind::Text, Kind::Character].map(|kind| Self::of_kind(corpus, kind, settings, progress));
        let evaluations: Vec<Self> = kinds.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        if evaluations.is_empty() {
            let parts = settings.split_by.map_or("samples".into(), |field| format!("{field}s"));
            return Err(Error::TooLittleData(format!("evaluating needs two writers with two {parts} each")));
        }
        Ok(evaluations)
    }

    fn of_kind(
        corpus: &Corpus,
        kind: Kind,
        settings: &WriterEvaluationSettings,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let (mut writers, mut left_out) = (Vec::new(), Vec::new());
        for (id, mut samples) in corpus.by_writer(|sample| sample.kind == kind) {
            let mut is_first = first_of_its_ink();
            samples.retain(|sample| is_first(sample));
            match Halves::of(&samples, settings.split_by) {
                Some(halves) => writers.push(halves),
                None => left_out.push(id.clone()),
            }
        }
        if writers.len() < 2 {
            return Ok(None);
        }
        let enrolled = settings.enrolled.unwrap_or(if kind == Kind::Text { 20 } else { 60 });
        let methods: &[bool] = if settings.paper_only { &[true] } else { &[false, true] };
        progress.begin("Enrolling and asking", (ROUNDS.len() * methods.len()) as u64);
        // One more than a multiple of 4, so that strangers are among those asked.
        let step = 4 * ((writers.len() - 1) / MOST_WRITERS_ASKED).div_ceil(4) + 1;
        let run = |(paper, half, open): (bool, usize, bool)| {
            let is_known = |number: usize| !open || number % 4 != half;
            let known = writers.iter().enumerate().filter(|&(number, _)| is_known(number));
            let samples: Vec<&Sample> = known.flat_map(|(_, writer)| writer.first(half, enrolled)).collect();
            let gallery = Gallery::enroll(&samples, GallerySettings { paper, seed: settings.seed }, &Silent)?;
            let ask = |writer: &Halves<'_>| -> Vec<Answer> {
                let asked = gallery.identify_stretches(&writer.first(1 - half, MOST_ASKED), &SIZES);
                asked.iter().map(|answer| Answer::new(answer, writer.id, open)).collect()
            };
            Ok((paper, writers.par_iter().step_by(step).map(ask).collect::<Vec<_>>()))
        };
        let rounds: Vec<_> = methods.iter().flat_map(|&paper| ROUNDS.map(|(half, open)| (paper, half, open))).collect();
        let words: usize = writers.iter().map(|writer| writer.first(0, enrolled).len()).sum();
        // By method, then by writer.
        let mut answers = [(); 2].map(|()| vec![Vec::new(); writers.len()]);
        run_jobs(&rounds, 2 * words <= FEW_WORDS, progress, run, |(paper, round)| {
            answers[usize::from(paper)].iter_mut().step_by(step).zip(round).for_each(|(all, more)| all.extend(more));
        })?;
        let of_method =
            |&paper: &bool| SIZES.map(|size| Figures::of(&answers[usize::from(paper)], size, paper, settings.seed));
        let figures: Vec<Figures> = methods.iter().flat_map(of_method).flatten().collect();
        if figures.is_empty() {
            return Err(Error::TooLittleData("every query is a copy of enrolled ink, moved or scaled".into()));
        }
        let sharing_a_sitting = writers.iter().filter(|writer| writer.share_a_sitting).count();
        Ok(Some(Self { kind, writers: writers.len(), left_out, sharing_a_sitting, figures }))
    }
}
