//! Each character's label against a recogniser that never saw it, and each transcription against its ink.

use rand::seq::SliceRandom;

use super::Finding;
use crate::allographs::Class;
use crate::base::{Progress, Result, Round, Silent, seeded};
use crate::ink::splits::{Fold, dealt};
use crate::ink::{Kind, Sample};
use crate::recognition::{Answer, Choices, Recognizer, Training, WRONG_LABELS};
use crate::text::{Cutter, Uncut};

const FOLDS: usize = 3;
/// A label less probable than this is listed.
const DOUBTFUL: f32 = 0.1;
/// Bad segments are taken to be about half as common as the non-characters in training.
const BAD_SEGMENTS: f32 = 0.5;
/// A recogniser that finds a greater share of faults than this had too little to learn from, and is believed less.
const MOST_FAULTS: f32 = 0.1;
/// Bounds the memory for answers that name every class.
const ANSWERED_TOGETHER: usize = 1024;

/// The suspects, worst first, and the number of samples judged.
pub(super) fn suspects(
    samples: &[&Sample],
    training: &Training,
    progress: &dyn Progress,
) -> Result<(Vec<Finding>, usize)> {
    let mut classes = Class::split(samples);
    classes.retain(|class| class.samples.len() >= FOLDS);
    if classes.len() < 2 {
        return Ok((Vec::new(), 0));
    }
    // A writer's samples of a class go to different folds, so that an odd but steady habit vouches for itself.
    let (mut random, mut in_turn) = (seeded(training.seed, "audit folds"), Vec::new());
    for Class { mut samples, .. } in classes {
        samples.shuffle(&mut random);
        samples.sort_by_key(|sample| &sample.writer);
        in_turn.extend(samples);
    }
    let training = Training { effort: (training.effort / FOLDS as f32).max(0.01), ..training.clone() };
    let (choices, mut suspects) = (Choices { top: usize::MAX, classes: None }, Vec::new());
    for (index, Fold { train, test: judged }) in Fold::each_of(&dealt(&in_turn, FOLDS)).into_iter().enumerate() {
        let round = Round { progress, index, of: FOLDS };
        let recognizer = Recognizer::train(train, &training, &round)?;
        round.begin("Checking labels", judged.len() as u64);
        for some in judged.chunks(ANSWERED_TOGETHER) {
            let answers = recognizer.recognize_all(some, &choices, &Silent)?;
            suspects.extend(some.iter().zip(&answers).filter_map(|(sample, answer)| judge(sample, answer)));
            round.step(some.len() as u64)?;
        }
    }
    // The odds keep an order among findings whose probabilities all round to 1.
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut suspects: Vec<Finding> = suspects.into_iter().map(|(_, finding)| finding).collect();
    let scale = (MOST_FAULTS * in_turn.len() as f32 / suspects.iter().map(Finding::probability).sum::<f32>()).min(1.0);
    for suspect in &mut suspects {
        if let Finding::Label { probability, .. } = suspect {
            *probability *= scale;
        }
    }
    Ok((suspects, in_turn.len()))
}

/// The texts whose letters cannot be found, and the number of texts judged.
pub(super) fn misfits(samples: &[&Sample], seed: u64, progress: &dyn Progress) -> Result<(Vec<Finding>, usize)> {
    let texts =
        Vec::from_iter(samples.iter().copied().filter(|sample| sample.kind == Kind::Text && sample.label.is_some()));
    let cuts = Cutter::built_in().refined(&texts, seed, progress)?.cut(&texts, progress)?;
    let misfits = texts.iter().zip(&cuts).filter(|(_, cut)| **cut == Err(Uncut::Misfit));
    let findings = misfits
        .filter_map(|(text, _)| Some(Finding::Transcription { id: text.id.clone(), label: text.label.clone()? }));
    Ok((findings.collect(), if texts.len() < FOLDS { 0 } else { texts.len() }))
}

/// The odds against a doubtful label, with its finding.
fn judge(sample: &Sample, answer: &Answer) -> Option<(f32, Finding)> {
    let label = sample.class()?;
    let own = answer.candidates.iter().find(|candidate| candidate.label == *label)?.probability;
    let is_character = 1.0 - answer.none;
    let likely = answer.label().filter(|_| is_character > 0.5);
    if own * is_character >= DOUBTFUL || likely == Some(label) {
        return None;
    }
    let mislabelled = WRONG_LABELS * is_character * (1.0 - own) / (answer.candidates.len() - 1) as f32;
    let odds = (mislabelled + BAD_SEGMENTS * answer.none) / (own * is_character).max(1e-30);
    let (id, label, likely) = (sample.id.clone(), label.clone(), likely.cloned());
    Some((odds, Finding::Label { id, label, likely, probability: odds / (1.0 + odds) }))
}
