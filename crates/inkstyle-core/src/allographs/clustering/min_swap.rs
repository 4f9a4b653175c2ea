//! MinSwap's choice among merges.

use super::closest::Pair;
use super::partition::Partition;

/// The merges tried at each step; the paper says only "several".
pub(super) const TRIES: usize = 4;

/// Tries each merge, closest first, and keeps the first that swaps fewest samples. `spares` is scratch space.
pub(super) fn merge_least_disturbing<'a>(
    partition: &mut Partition<'a>,
    spares: &mut [Partition<'a>; 2],
    pairs: &[Pair],
) {
    let [trial, best] = spares;
    let mut fewest = usize::MAX;
    for pair in pairs {
        trial.copy_from(partition);
        let swaps = trial.merge_and_stabilise(pair.ends());
        if swaps < fewest {
            fewest = swaps;
            std::mem::swap(trial, best);
        }
        if fewest == 0 {
            break;
        }
    }
    std::mem::swap(partition, best);
}
