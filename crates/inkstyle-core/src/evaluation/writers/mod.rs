//! How well writers are named, against the amount of ink.
//!
//! Each writer's samples fall into two halves. Each half is enrolled in turn and the other gives the queries: once
//! with every writer in the gallery, and once with a quarter of them left out as strangers.

mod figures;
mod split;

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use self::figures::QueryResult;

pub use self::figures::Figures;
use self::split::Halves;
use crate::base::{Error, Progress, Result, Unseen, grouped, run_jobs};
use crate::ink::{Kind, Sample, Samples, SplitBy, first_of_its_ink};
use crate::writers::{FEW_WORDS, Gallery, GallerySettings};

/// The numbers of words or characters in a query: from a note in the margin to a short letter.
const QUERY_SIZES: [usize; 5] = [1, 2, 5, 10, 20];
/// The most words or characters asked from one half: two queries of the greatest size.
const MOST_ASKED: usize = 40;
/// With more writers than this, all are enrolled but only some are asked: the intervals are narrow enough already.
const MOST_WRITERS_ASKED: usize = 300;
/// In an open-set round, one writer in this many is left out of the gallery.
const STRANGERS_ONE_IN: usize = 4;
/// The words, and the characters, that a writer enrols by default: about the same amount of ink.
const USUALLY_ENROLLED: [usize; 2] = [20, 60];

/// One gallery, with the queries put to it.
#[derive(Clone, Copy)]
struct Round {
    /// Whether the method is the paper's.
    paper: bool,
    /// The half that is enrolled, 0 or 1; the other is asked.
    half: usize,
    /// Whether some of the writers who are asked are not enrolled.
    is_open_set: bool,
}

impl Round {
    /// The results by writer, for every `step`th of them.
    fn run(
        self,
        writers: &[Halves<'_>],
        enrolled: usize,
        step: usize,
        settings: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<QueryResult>>> {
        let is_known = |number: usize| !self.is_open_set || number % STRANGERS_ONE_IN != self.half;
        let known = writers.iter().enumerate().filter(|&(number, _)| is_known(number));
        let samples = known.flat_map(|(_, writer)| writer.first(self.half, enrolled));
        let gallery = Gallery::enroll(samples, GallerySettings { paper: self.paper, ..settings }, progress)?;
        let ask = |writer: &Halves<'_>| {
            let answers = gallery.identify_stretches(&writer.first(1 - self.half, MOST_ASKED), &QUERY_SIZES);
            answers.iter().map(|answer| QueryResult::new(answer, writer.id, self.is_open_set)).collect()
        };
        Ok(writers.par_iter().step_by(step).map(ask).collect())
    }
}

/// What a user may choose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WriterEvaluationSettings {
    /// The most words or characters enrolled for a writer; by default 20 words or 60 characters.
    pub enrolled: Option<usize>,
    /// Enrol and query from different sessions or tasks.
    pub split_by: Option<SplitBy>,
    /// Evaluate the paper's stroke histograms alone.
    pub paper_only: bool,
    /// Seeds every random choice.
    pub seed: u64,
    /// As [`GallerySettings::effort`].
    pub effort: f32,
}

impl Default for WriterEvaluationSettings {
    fn default() -> Self {
        let GallerySettings { paper, seed, effort } = GallerySettings::default();
        Self { enrolled: None, split_by: None, paper_only: paper, seed, effort }
    }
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
    pub fn run<'a>(
        samples: impl Samples<'a>,
        settings: &WriterEvaluationSettings,
        progress: &dyn Progress,
    ) -> Result<Vec<Self>> {
        if settings.enrolled == Some(0) {
            return Err(Error::Settings("at least one word or character must be enrolled".into()));
        }
        let samples = samples.listed();
        let kinds = [Kind::Text, Kind::Character].map(|kind| Self::of_kind(&samples, kind, settings, progress));
        let evaluations: Vec<Self> = kinds.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        if evaluations.is_empty() {
            let parts = settings.split_by.map_or("samples".into(), |field| format!("{field}s"));
            return Err(Error::TooLittleData(format!("evaluating needs two writers with two {parts} each").into()));
        }
        Ok(evaluations)
    }

    fn of_kind(
        samples: &[&Sample],
        kind: Kind,
        settings: &WriterEvaluationSettings,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let (mut writers, mut left_out) = (Vec::new(), Vec::new());
        for (id, mut own) in grouped(samples.iter().filter(|sample| sample.kind == kind).map(|&own| (&own.writer, own)))
        {
            own.retain(first_of_its_ink());
            match Halves::of(&own, settings.split_by) {
                Some(halves) => writers.push(halves),
                None => left_out.push(id.clone()),
            }
        }
        if writers.len() < 2 {
            return Ok(None);
        }
        let enrolled = settings.enrolled.unwrap_or(USUALLY_ENROLLED[usize::from(kind == Kind::Character)]);
        let methods: &[bool] = if settings.paper_only { &[true] } else { &[false, true] };
        let of_galleries = GallerySettings { paper: false, seed: settings.seed, effort: settings.effort };
        let figures = measure(&writers, enrolled, methods, of_galleries, progress)?;
        if figures.is_empty() {
            return Err(Error::TooLittleData("every query is a copy of enrolled ink, moved or scaled".into()));
        }
        let sharing_a_sitting = writers.iter().filter(|writer| writer.share_a_sitting).count();
        Ok(Some(Self { kind, writers: writers.len(), left_out, sharing_a_sitting, figures }))
    }
}

/// Four rounds of each method, and their figures for each size of query. `methods` says which are the paper's.
fn measure(
    writers: &[Halves<'_>],
    enrolled: usize,
    methods: &[bool],
    settings: GallerySettings,
    progress: &dyn Progress,
) -> Result<Vec<Figures>> {
    let rounds_of = |&paper: &bool| {
        [(0, false), (1, false), (0, true), (1, true)].map(|(half, is_open_set)| Round { paper, half, is_open_set })
    };
    let rounds: Vec<Round> = methods.iter().flat_map(rounds_of).collect();
    // One more than a multiple of the strangers' spacing, so that they are among those asked.
    let step = ((writers.len() - 1) / MOST_WRITERS_ASKED).next_multiple_of(STRANGERS_ONE_IN) + 1;
    let words_and_variants = 2 * writers.iter().map(|writer| writer.first(0, enrolled).len()).sum::<usize>();
    let mut by_method = [(); 2].map(|()| vec![Vec::new(); writers.len().div_ceil(step)]);
    progress.begin("Enrolling and asking", rounds.len() as u64);
    let run = |round: Round| Ok((round.paper, round.run(writers, enrolled, step, settings, &Unseen(progress))?));
    run_jobs(&rounds, words_and_variants <= FEW_WORDS, progress, run, |(paper, by_writer)| {
        by_method[usize::from(paper)].iter_mut().zip(by_writer).for_each(|(all, more)| all.extend(more));
    })?;
    let figures_of =
        |&paper: &bool| QUERY_SIZES.map(|size| Figures::of(&by_method[usize::from(paper)], size, paper, settings.seed));
    Ok(methods.iter().flat_map(figures_of).flatten().collect())
}
