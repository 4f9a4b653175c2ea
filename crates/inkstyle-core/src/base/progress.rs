use super::{Error, Result};

/// How long jobs report on themselves, and learn that they should stop. Any thread may call it.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins, and the one before it is over.
    fn begin(&self, _stage: &str, _steps: u64) {}

    /// `steps` more steps of the current stage are done.
    fn advance(&self, _steps: u64) {}

    /// Whether the job should end with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }

    /// Advances, then fails if the job was cancelled.
    fn step(&self, steps: u64) -> Result<()> {
        self.advance(steps);
        if self.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Shows nothing and never cancels.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {}

/// Says in each stage's name which round of a repeated job it belongs to.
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

/// For a part of a job that reports by itself: shows nothing, but is cancelled with the job.
pub(crate) struct Unseen<'a>(pub &'a dyn Progress);

impl Progress for Unseen<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
