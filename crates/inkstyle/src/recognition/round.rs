//! Progress through a job that trains several times.

use crate::base::Progress;

/// Says in each stage's name which round it belongs to.
pub(crate) struct Round<'a> {
    pub progress: &'a dyn Progress,
    /// From 0.
    pub index: usize,
    pub of: usize,
}

impl Progress for Round<'_> {
    fn begin(&self, stage: &str, steps: u64) {
        self.progress.begin(&format!("{stage} ({}/{})", self.index + 1, self.of), steps);
    }

    fn advance(&self, steps: u64) {
        self.progress.advance(steps);
    }

    fn cancelled(&self) -> bool {
        self.progress.cancelled()
    }
}
