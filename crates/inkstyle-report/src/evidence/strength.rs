//! A likelihood ratio in figures and in words.

use inkstyle_core::base::with_commas;
use inkstyle_core::writers::Evidence;

/// The verbal scale of the ENFSI Guideline for Evaluative Reporting in Forensic Science (2015): the ratio at which
/// each grade starts.
const GRADES: [(f64, &str); 6] = [
    (2.0, "weak"),
    (10.0, "moderate"),
    (100.0, "moderately strong"),
    (1e3, "strong"),
    (1e4, "very strong"),
    (1e6, "extremely strong"),
];

/// A log10 likelihood ratio, marked if it reached its bound.
pub fn ratio(evidence: Evidence) -> String {
    match evidence.log10_lr {
        None => "none".into(),
        Some(0.0) => "0".into(),
        Some(ratio) if evidence.at_bound => format!("{} {ratio:+.2}", if ratio > 0.0 { "at least" } else { "at most" }),
        Some(ratio) => format!("{ratio:+.2}"),
    }
}

/// How many times as likely the findings are under the favoured hypothesis: two figures, or the bound itself.
fn times(evidence: Evidence) -> f64 {
    let size = evidence.log10_lr.unwrap_or(0.0).abs();
    let step = if evidence.at_bound { 1.0 } else { 10_f64.powi((size.floor() as i32 - 1).max(0)) };
    (10_f64.powf(size) / step).round() * step
}

/// The grade of support; `None` if there is none. It goes by the rounded ratio, so that the two never disagree.
pub(super) fn grade(evidence: Evidence) -> Option<&'static str> {
    GRADES.iter().rev().find(|(least, _)| times(evidence) >= *least).map(|&(_, grade)| grade)
}

/// The finding and the ratio behind it. The first hypothesis is the one that a positive ratio favours.
pub(super) fn support(evidence: Evidence, [first, second]: &[String; 2]) -> [String; 2] {
    let Some(grade) = grade(evidence) else {
        return ["The ink supports neither hypothesis.", "This degree of likeness is about as likely under either."]
            .map(String::from);
    };
    let (favoured, other) = if evidence.log10_lr > Some(0.0) { (first, second) } else { (second, first) };
    let (about, cap) = match evidence.at_bound {
        true => ("at least", " That is the most that a gallery of this size can show."),
        false => ("about", ""),
    };
    let times = with_commas(times(evidence) as usize);
    [
        format!("The ink gives {grade} support for the hypothesis that {favoured}."),
        format!("This degree of likeness is {about} {times} times as likely if {favoured} as if {other}.{cap}"),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_worded_in_two_figures_on_the_scale_and_the_right_way_round() {
        let evidence = |ratio: f64| Evidence { log10_lr: Some(ratio), at_bound: ratio == 729_f64.log10() };
        let worded = |ratio| support(evidence(ratio), &["one".into(), "two".into()]).join(" ");
        for (ratio, grade, times) in [
            (3.088, "gives strong support for the hypothesis that one", "about 1,200 times as likely if one as if two"),
            (-0.7, "weak support for the hypothesis that two", "about 5 times as likely if two as if one"),
            (0.99, "moderate support", "about 10 times"),
            (729_f64.log10(), "moderately strong support", "at least 729 times"),
            (0.1, "supports neither", "about as likely"),
        ] {
            assert!(worded(ratio).contains(grade) && worded(ratio).contains(times), "{}", worded(ratio));
        }
        assert_eq!(
            [evidence(729_f64.log10()), evidence(-0.7), Evidence::default()].map(ratio),
            ["at least +2.86", "-0.70", "none"]
        );
    }
}
