//! The pages behind `identify`, `compare` and `evaluate writers`.

mod case;
mod digest;
mod evaluation;

pub use case::{Query, Source, Sources, comparison, identification};
pub use digest::{digest, ink_digest};
pub use evaluation::{FigureTable, evaluation};
use inkstyle_core::base::with_commas;
use inkstyle_core::writers::Evidence;

/// A log10 likelihood ratio, marked if it reached its bound.
pub fn ratio(evidence: Evidence) -> String {
    match evidence.log10_lr {
        None => "none".into(),
        Some(ratio) if evidence.at_bound => format!("{ratio:+.2} (bound)"),
        Some(ratio) => format!("{ratio:+.2}"),
    }
}

/// What a ratio says, in words.
pub fn support(evidence: Evidence) -> String {
    let Some(ratio) = evidence.log10_lr else {
        return "No ratio: the gallery has too few other writers with this kind of ink to calibrate one.".into();
    };
    let times = 10_f64.powf(ratio.abs());
    let step = 10_f64.powi((ratio.abs().floor() as i32 - 1).max(0));
    let times = with_commas(((times / step).round() * step) as usize);
    match (times.as_str(), ratio > 0.0) {
        ("1", _) => "This degree of likeness is about as likely from one writer as from two.".into(),
        (_, true) => format!("This degree of likeness is about {times} times as likely from one writer as from two."),
        (_, false) => format!("This degree of likeness is about {times} times as likely from two writers as from one."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_are_worded_in_two_figures_and_the_right_way_round() {
        let evidence = |ratio| Evidence { log10_lr: Some(ratio), at_bound: ratio > 3.0 };
        assert!(support(evidence(3.088)).contains("1,200 times as likely from one writer"));
        assert!(support(evidence(-0.7)).contains("5 times as likely from two writers"));
        assert!(support(evidence(0.1)).contains("about as likely"));
        assert_eq!(
            [evidence(3.088), evidence(-0.7), Evidence::default()].map(ratio),
            ["+3.09 (bound)", "-0.70", "none"]
        );
    }
}
