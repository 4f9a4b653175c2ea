//! MinSwap's choice among merges.

use super::closest::Pair;
use super::partition::Partition;

/// The merges tried at each step; the paper says only "several".
pub(super) const TRIES: usize = 4;

/// Tries each merge, closest first, and keeps the first that swaps fewest samples. `trial` is scratch space.
pub(super) fn merge_least_disturbing<'a>(partition: &mut Partition<'a>, trial: &mut Partition<'a>, pairs: &[Pair]) {
    let mut best: Option<(usize, Pair)> = None;
    for &pair in pairs {
        trial.copy_from(partition);
        let swaps = trial.merge_and_stabilise(pair.ends());
        if swaps == 0 {
            return std::mem::swap(partition, trial);
        }
        best = best.filter(|&(fewest, _)| fewest <= swaps).or(Some((swaps, pair)));
    }
    if let Some((_, pair)) = best {
        partition.merge_and_stabilise(pair.ends());
    }
}
