//! Which of the writers' attributes their styles follow.

/// The clusters follow an attribute that is significant and has this Cramér's V with them.
const FOLLOWS: f64 = 0.5;

/// Why an attribute was not tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Untestable {
    /// All who have it have one value.
    #[strum(to_string = "every writer who has it has the same value")]
    OneValue,
    /// At most one value is shared.
    #[strum(to_string = "a test needs two values that two writers each have")]
    TooFewShare,
    /// It never varies within a data source.
    #[strum(to_string = "it never varies within a data source, so its effect cannot be told from the source's")]
    SameAsSource,
    /// The map is adjusted for it.
    #[strum(to_string = "its effect was taken out of the map")]
    TakenOut,
}

/// One attribute against one map.
#[derive(Clone, Debug, PartialEq)]
pub struct Association {
    /// An index into [`Study::traits`](super::Study::traits).
    pub attribute: usize,
    /// The writers whose value is known, and is not theirs alone.
    pub writers: usize,
    /// Whether values were shuffled only among writers of one data source.
    pub within_source: bool,
    /// The share of the variance along the first principal directions that it explains, beyond chance.
    pub explained: f64,
    /// The permutation p-value, with Holm's correction for all tests of the study.
    pub p: Option<f64>,
    /// The same without the correction.
    pub p_alone: Option<f64>,
    /// Why there is no p.
    pub untested: Option<Untestable>,
    /// Cramér's V between the attribute and the clusters.
    pub cluster_agreement: f64,
}

impl Association {
    /// The shuffles behind a p.
    pub const PERMUTATIONS: usize = crate::math::PERMUTATIONS;

    /// Whether chance is an unlikely cause.
    pub fn is_significant(&self) -> bool {
        self.p.is_some_and(|p| p <= 0.05)
    }

    /// Whether the clusters are largely this attribute's values.
    pub fn clusters_follow(&self) -> bool {
        self.is_significant() && self.cluster_agreement >= FOLLOWS
    }
}
