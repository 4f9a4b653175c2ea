//! An answer in whole sentences. The page, the terminal and JSON all take their words from here.

use inkstyle_core::base::{counted, grouped, some_of};
use inkstyle_core::writers::{
    Calibration, Comparison, Gallery, IdenticalInk, Identification, Margin, SameText, Verdict, Withheld,
};
use serde::Serialize;

use super::strength::{grade, support};

const FOREIGN: &str = "Another tablet, another script, or ink that is turned or is no writing can all cause this, and such \
    ink can look like one hand for that reason alone. Check that it is upright, and use a gallery from the same tablet and script.";
const TOO_FEW: &str =
    "A ratio takes a gallery of at least five other writers, with four words or characters each of this kind of ink.";
const COPY: &str = "No hand repeats itself exactly, so a copy says nothing about the hand.";

/// What an answer says, and what it does not.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Statement {
    /// The finding, in a sentence.
    pub finding: String,
    /// What the ratio weighs against each other; a positive log10 ratio favours the first. `None` if the finding rests
    /// on no ratio.
    pub hypotheses: Option<[String; 2]>,
    /// The grade of support on the ENFSI verbal scale, if there is any.
    pub strength: Option<&'static str>,
    /// What the finding rests on, or why there is no ratio and what would help.
    pub reasons: Vec<String>,
    /// What the ratio is not, and whom it holds for.
    pub cautions: Vec<String>,
    /// Whether the gallery has synthetic writers. The first caution then says so.
    pub synthetic_gallery: bool,
}

impl Statement {
    /// For one query. The answer must have its best candidate.
    pub fn of_identification(answer: &Identification, gallery: &Gallery) -> Self {
        let (best, writers) = (&answer.candidates[0], gallery.writers().len());
        let (name, mut statement) = (format!("writer “{}”", best.writer), Self::about(Some(gallery)));
        let hypotheses = [format!("{name} wrote it"), "someone else wrote it".to_owned()];
        let (finding, reason) = match answer.verdict {
            Verdict::Match => {
                let [finding, ratio] = support(best.evidence, &hypotheses);
                (statement.hypotheses, statement.strength) = (Some(hypotheses), grade(best.evidence));
                (format!("Match: {name}. {finding}"), ratio)
            }
            Verdict::NotEnrolled => (
                "No match: the writer is probably not enrolled.".into(),
                format!("The nearest of the {writers} is {name}. Someone is always nearest, so that writer's ratio alone names nobody."),
            ),
            Verdict::OutsideVariation => (
                format!("No match: the ink resembles the specimens by {name}, but lies outside their own variation."),
                "It may be an imitation, or their way of writing it may have changed, so no ratio is above 1. Newer specimens would help.".into(),
            ),
            Verdict::OutsidePopulation => {
                ("No match, and no support for or against anyone: the ink is unlike the gallery's.".into(), FOREIGN.into())
            }
            Verdict::Copy => ("No match, and no support for or against anyone: the ink is a copy of the gallery's.".into(), COPY.into()),
            Verdict::TooLittleInk => ("No match: there is too little ink to name anyone.".into(), "A few words would help.".into()),
            Verdict::Uncalibrated => ("No ratio and no match: the gallery can only rank its writers.".into(), TOO_FEW.into()),
        };
        statement.finding = finding;
        statement.reasons.push(reason);
        statement.reasons.extend(answer.same_text.map(|text| closer_look(text, "The ink")));
        statement.reasons.extend(answer.margin.filter(|_| answer.verdict != Verdict::OutsideVariation).map(margin));
        statement.reasons.extend(copies(&answer.identical));
        if matches!(answer.verdict, Verdict::Match | Verdict::NotEnrolled | Verdict::TooLittleInk) {
            statement.add_scope(counted(writers, "writer"), answer.calibration, answer.same_text);
        }
        statement
    }

    /// For two inks, called A and B.
    pub fn of_comparison(comparison: &Comparison, gallery: Option<&Gallery>) -> Self {
        let Comparison { evidence, withheld, same_text, left_out, .. } = comparison;
        let hypotheses = ["A and B have the same writer", "A and B have different writers"].map(String::from);
        let mut statement = Self::about(gallery);
        let none = |why: &str, reason: &str| [format!("No ratio: {why}."), reason.into()];
        let [finding, reason] = match withheld {
            None => support(*evidence, &hypotheses),
            Some(Withheld::NoGallery) => none(
                "there is no gallery to hold A and B against",
                "How much a likeness counts depends on how often other people share it. Enrol five or more writers from the \
                 same tablet and script, the more the better, and compare again with that gallery.",
            ),
            Some(Withheld::Uncalibrated) => none("the gallery is too small", TOO_FEW),
            Some(Withheld::Copy) => none("all of one ink is a copy of the other", COPY),
            Some(Withheld::OutsidePopulation) => match comparison.outside_population {
                [true, true] => none("A and B are unlike the gallery's ink", FOREIGN),
                [is_a, _] => none(&format!("{} is unlike the gallery's ink", if is_a { "A" } else { "B" }), FOREIGN),
            },
            Some(Withheld::OutsideVariation) => none(
                "one ink lies outside the variation of the other's specimens",
                "It may be another person's or an imitation, or the way of writing it may have changed. The gallery holds no \
                 imitations to tell which.",
            ),
            Some(Withheld::TooFewSpecimens) => none(
                "one signature does not show its writer's own variation",
                "An imitation would pass for the same hand. Give at least three specimens of the known signature as A.",
            ),
        };
        statement.finding = finding;
        statement.reasons.push(reason);
        statement.reasons.extend(same_text.map(|text| closer_look(text, "One ink")));
        if comparison.lowered_for_one_text {
            let lowered = "A and B seem to be the same words, which makes any two hands more alike, so the ratio was lowered tenfold.";
            statement.reasons.push(lowered.into());
        }
        statement.reasons.extend(copies(&comparison.identical));
        if withheld.is_none() {
            let without = if left_out.is_empty() { String::new() } else { format!(" (without {})", some_of(left_out)) };
            statement.add_scope(
                counted(comparison.population, "writer") + &without,
                comparison.calibration,
                *same_text,
            );
            (statement.hypotheses, statement.strength) = (Some(hypotheses), grade(*evidence));
        }
        statement
    }

    fn about(gallery: Option<&Gallery>) -> Self {
        let caution = gallery.and_then(synthetic);
        Self { synthetic_gallery: caution.is_some(), cautions: Vec::from_iter(caution), ..Self::default() }
    }

    fn add_scope(&mut self, population: String, calibration: Calibration, same_text: Option<SameText>) {
        let untested = if same_text.is_some() { "disguise" } else { "disguise or imitation" };
        self.cautions.push("A ratio weighs the ink alone. It is not the probability that someone wrote it.".into());
        self.cautions.push(format!(
            "It holds for people like the gallery's {population}, with the same tablet and script, and not for {untested}."
        ));
        if calibration == Calibration::SameSession {
            self.cautions
                .push("The gallery shows each writer in one sitting, and people vary more from day to day.".into());
        }
    }
}

/// The caution that a gallery with synthetic writers needs.
fn synthetic(gallery: &Gallery) -> Option<String> {
    let (count, all) = (gallery.synthetic_writers(), gallery.writers().len());
    let who = if count == all {
        "The gallery's writers are".into()
    } else {
        format!("{count} of the gallery's {all} writers are")
    };
    (count > 0).then(|| format!("{who} synthetic, so this says nothing about real people."))
}

fn margin(Margin { found, threshold }: Margin) -> String {
    format!(
        "A match takes ink within the writer's own variation, and a margin over the other writers above {0:.2}, where about 1 is \
         usual for a writer's own ink. This ink has {found:.2}. In the gallery's own trials, strangers passed {0:.2} in {1} of {2}.",
        threshold.needed,
        threshold.strangers_reaching,
        counted(threshold.stranger_trials, "attempt"),
    )
}

fn closer_look(text: SameText, subject: &str) -> String {
    let SameText { specimens, distance, limit } = text;
    format!(
        "{subject} was aligned with {specimens} specimens of one text. It lies {distance:.1} times as far from them as they usually \
         do from each other, and up to {limit:.1} counts as the writer's own variation."
    )
}

fn copies(identical: &[IdenticalInk]) -> Option<String> {
    let IdenticalInk { sample, same_as, writer } = identical.first()?;
    let more = if identical.len() > 1 {
        format!(", and there are {} more copies", identical.len() - 1)
    } else {
        String::new()
    };
    Some(format!("Copies are not weighed: sample “{sample}” has the same ink as “{same_as}” by “{writer}”{more}."))
}

/// A query's verdict in a few words, for a table.
pub fn outcome(answer: &Identification) -> String {
    answer
        .matched()
        .map_or_else(|| format!("no match: {}", answer.verdict), |writer| format!("match: writer “{writer}”"))
}

/// Many queries' verdicts in a sentence.
pub fn summary<'a>(answers: impl IntoIterator<Item = &'a Identification>) -> String {
    let verdicts: Vec<Verdict> = answers.into_iter().map(|answer| answer.verdict).collect();
    let others =
        grouped(verdicts.iter().filter(|&&verdict| verdict != Verdict::Match).map(|verdict| (verdict.to_string(), ())));
    let matched = verdicts.len() - others.values().map(Vec::len).sum::<usize>();
    let reasons = Vec::from_iter(others.iter().map(|(why, all)| format!("{} ({why})", all.len()))).join(", ");
    let rest = if reasons.is_empty() { reasons } else { format!(" Without one: {reasons}.") };
    format!("{matched} of {} queries got a match.{rest}", verdicts.len())
}
