//! Schomaker's analysis, with a map of the writers from their histograms.

use super::cohort::Cohort;
use super::{Settings, Task, Workers, WriterMap};
use crate::base::{Message, Progress, Result, Setting, counted, with_commas};
use crate::ink::Sample;
use crate::math::Matrix;
use crate::strokes::{Alphabet, StrokeAnalysis};

/// The strokes of a corpus's text, and the tree and map of its writers.
#[derive(Clone, Debug)]
pub struct TextStudy {
    /// The paper's results.
    pub analysis: StrokeAnalysis,
    /// A few words of each of the analysis's writers.
    pub words: Vec<Vec<Sample>>,
    /// The map, if there are enough writers.
    pub map: Option<WriterMap>,
}

impl TextStudy {
    pub(super) fn run(
        workers: &dyn Workers,
        cohort: &Cohort,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (writers, counts): (Vec<_>, Vec<_>) =
            workers.run(&Task::CountWords, progress)?.word_counts.into_iter().unzip();
        StrokeAnalysis::check_size(writers.len())?;
        let picks =
            Alphabet::training_words(&counts, settings.seed).into_iter().map(|(at, word)| (writers[at].clone(), word));
        let mut picked = workers.run(&Task::PickWords(picks.collect()), progress)?.words;
        picked.sort_by_key(|&(turn, _)| turn);
        let alphabet = Alphabet::learn(
            &Vec::from_iter(picked.iter().map(|(_, word)| word)),
            settings.paper,
            settings.seed,
            progress,
        )?;
        let (parts, words) =
            workers.run(&Task::Spell(alphabet.clone(), settings.strokes()), progress)?.writers.into_iter().unzip();
        let analysis = StrokeAnalysis::assemble(alphabet, parts, &settings.strokes(), progress)?;
        let vectors =
            Matrix::from_rows(Alphabet::CELLS, analysis.writers.iter().map(|writer| writer.histogram.style_vector()));
        Ok(Self { map: WriterMap::train(&writers, &vectors, None, cohort, settings, progress)?, analysis, words })
    }

    /// The words in the two halves of the tested writers.
    pub fn words_tested(&self) -> usize {
        let halves =
            self.analysis.test.writers.iter().flat_map(|&writer| self.analysis.writers[writer].halves.iter().flatten());
        halves.map(|half| half.words).sum()
    }

    pub(super) fn gaps(&self) -> Vec<Message> {
        let StrokeAnalysis { writers, untimed_samples, samples, test, .. } = &self.analysis;
        let mut gaps = Vec::new();
        if *untimed_samples > 0 {
            let (untimed, all) = (with_commas(*untimed_samples), counted(*samples, "text sample"));
            let gap = Message::new(format!(
                "{untimed} of {all} have no usable time stamps, so their strokes were cut at sharp turns"
            ));
            gaps.push(gap.remedy(Setting::Rate, "HZ", "if the tablet's rate is known"));
        }
        let untested: Vec<_> = writers.iter().filter_map(|writer| writer.halves.as_ref().err()).collect();
        if let Some(why) = untested.first() {
            gaps.push(
                format!("The test of two halves leaves out {} with {why}", counted(untested.len(), "writer")).into(),
            );
        }
        if test.writers.is_empty() {
            gaps.push("There is no tree of writers: it needs two writers with two halves each".into());
        }
        if self.map.is_none() {
            gaps.push(WriterMap::too_few("text", writers.len()));
        }
        gaps
    }
}
