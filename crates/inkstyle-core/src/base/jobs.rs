use rayon::prelude::*;

use super::{Progress, Result};

/// Runs jobs that each use all cores, one [`Progress`] step a job, and hands their results to `take` in order. Small
/// jobs cannot keep the cores busy, so they run side by side; large ones run in turn, to hold one's memory at a time.
pub(crate) fn run_jobs<J: Copy + Sync, R: Send>(
    jobs: &[J],
    are_small: bool,
    progress: &dyn Progress,
    run: impl Fn(J) -> Result<R> + Sync,
    mut take: impl FnMut(R),
) -> Result<()> {
    for group in jobs.chunks(if are_small { jobs.len().max(1) } else { 1 }) {
        let results = group.par_iter().with_max_len(1).map(|&job| run(job).and_then(|r| progress.step(1).and(Ok(r))));
        results.collect::<Result<Vec<R>>>()?.into_iter().for_each(&mut take);
    }
    Ok(())
}
