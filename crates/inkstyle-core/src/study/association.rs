//! Which of the writers' attributes their styles follow.

/// The clusters follow an attribute that is significant and has this Cramér's V with them.
const FOLLOWS: f64 = 0.5;

/// One attribute against one map.
#[derive(Clone, Debug, PartialEq)]
pub struct Association {
    /// An index into [`Study::traits`](super::Study::traits).
    pub attribute: usize,
    /// The writers whose value is known.
    pub writers: usize,
    /// Whether values were shuffled only among writers of one data source.
    pub within_source: bool,
    /// The share of the variance along the first principal directions that it explains, beyond chance.
    pub explained: f64,
    /// The permutation p-value, with Holm's correction for all tests of the study.
    /// `None` if the attribute never varies within a data source, and so cannot be told from it.
    pub p: Option<f64>,
    /// Cramér's V between the attribute and the clusters.
    pub cluster_agreement: f64,
}

impl Association {
    /// Whether chance is an unlikely cause.
    pub fn is_significant(&self) -> bool {
        self.p.is_some_and(|p| p <= 0.05)
    }

    /// Whether the clusters are largely this attribute's values.
    pub fn clusters_follow(&self) -> bool {
        self.is_significant() && self.cluster_agreement >= FOLLOWS
    }
}
