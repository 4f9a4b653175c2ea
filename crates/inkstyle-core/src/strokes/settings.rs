use serde::{Deserialize, Serialize};

use crate::ink::SplitBy;

/// What a user may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StrokeSettings {
    /// Train the alphabet the original way, and also try the discriminants on 40 random cells.
    pub paper: bool,
    /// Take the halves from two sessions or tasks, in place of the odd and even words.
    pub split_by: Option<SplitBy>,
    /// Seeds every random choice.
    pub seed: u64,
}
