//! Permutation tests of whether groups of rows differ.

use rand::seq::SliceRandom;

use crate::base::Random;
use crate::math::Matrix;

pub(crate) const PERMUTATIONS: usize = 1999;

/// How groups of rows differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroupDifference {
    /// The share of the variance that the groups explain, beyond what shuffled groups do.
    pub explained: f64,
    /// How often shuffled groups explain as much.
    pub p: f64,
}

/// Tests whether the groups' means differ, shuffling the groups among the rows of each stratum only.
///
/// `None` if no stratum holds two groups, so that no shuffle changes anything.
pub(crate) fn group_difference(
    rows: &Matrix,
    groups: &[usize],
    strata: &[usize],
    random: &mut Random,
) -> Option<GroupDifference> {
    let mut order: Vec<usize> = (0..rows.rows()).collect();
    order.sort_by_key(|&row| strata[row]);
    let blocks: Vec<&[usize]> = order.chunk_by(|&a, &b| strata[a] == strata[b]).collect();
    if blocks.iter().all(|block| block.iter().all(|&row| groups[row] == groups[block[0]])) {
        return None;
    }
    // Centred within strata, so that what the strata explain is not counted again.
    let mut centred = Vec::new();
    for block in &blocks {
        let part = rows.select_rows(block);
        let means = part.column_means();
        centred.extend(part.iter_rows().flat_map(|row| row.iter().zip(&means).map(|(value, mean)| value - mean)));
    }
    let centred = Matrix::new(rows.rows(), rows.columns(), centred);
    let total: f64 = centred.values().iter().map(|&x| f64::from(x * x)).sum();
    let mut labels: Vec<usize> = order.iter().map(|&row| groups[row]).collect();
    let mut sizes = vec![0.0; labels.iter().max()? + 1];
    labels.iter().for_each(|&group| sizes[group] += 1.0);
    let explained = |labels: &[usize]| {
        let mut sums = Matrix::filled(sizes.len(), rows.columns(), 0.0);
        for (row, &group) in centred.iter_rows().zip(labels) {
            sums.row_mut(group).iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        let between =
            |(sums, &size): (&[f32], &f64)| sums.iter().map(|&x| f64::from(x * x)).sum::<f64>() / size.max(1.0);
        sums.iter_rows().zip(&sizes).map(between).sum::<f64>() / total.max(1e-30)
    };
    let observed = explained(&labels);
    let (mut as_great, mut by_chance) = (1, 0.0);
    for _ in 0..PERMUTATIONS {
        let mut start = 0;
        for block in &blocks {
            labels[start..start + block.len()].shuffle(random);
            start += block.len();
        }
        let shuffled = explained(&labels);
        as_great += usize::from(shuffled >= observed * (1.0 - 1e-6));
        by_chance += shuffled / PERMUTATIONS as f64;
    }
    let beyond_chance = (observed - by_chance) / (1.0 - by_chance).max(1e-9);
    Some(GroupDifference { explained: beyond_chance.max(0.0), p: as_great as f64 / (PERMUTATIONS + 1) as f64 })
}

/// Holm's correction for the number of tests.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut floor) = (p_values.to_vec(), 0.0_f64);
    for (rank, &test) in order.iter().enumerate() {
        floor = floor.max(p_values[test] * (order.len() - rank) as f64).min(1.0);
        corrected[test] = floor;
    }
    corrected
}

/// Cramér's V between two labellings: 0 if unrelated, 1 if one determines the other.
pub(crate) fn cramers_v(pairs: &[[usize; 2]]) -> f64 {
    let counts = |side: usize| {
        let mut counts = vec![0.0; pairs.iter().map(|pair| pair[side] + 1).max().unwrap_or(0)];
        pairs.iter().for_each(|pair| counts[pair[side]] += 1.0);
        counts
    };
    let margins = [counts(0), counts(1)];
    let mut sorted = pairs.to_vec();
    sorted.sort_unstable();
    let share = |cell: &[[usize; 2]]| (cell.len() as f64).powi(2) / (margins[0][cell[0][0]] * margins[1][cell[0][1]]);
    let phi_squared = sorted.chunk_by(|a, b| a == b).map(share).sum::<f64>() - 1.0;
    let levels = margins.iter().map(|counts| counts.iter().filter(|&&count| count > 0.0).count()).min().unwrap_or(0);
    (phi_squared.max(0.0) / (levels.max(2) - 1) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seeded;

    #[test]
    fn a_difference_that_only_the_strata_cause_is_not_found_within_them() {
        let strata: Vec<usize> = (0..60).map(|row| row / 30).collect();
        let groups: Vec<usize> = (0..60).map(|row| usize::from((row % 5 == 0) == (row < 30))).collect();
        let rows = Matrix::from_fn(60, 1, |row, _| 10.0 * strata[row] as f32 + (row / 5 % 3) as f32);
        let test = |groups: &[usize], strata: &[usize]| group_difference(&rows, groups, strata, &mut seeded(0, "test"));
        assert!(test(&groups, &[0; 60]).unwrap().p < 0.01);
        assert!(test(&groups, &strata).unwrap().p > 0.5);
        assert_eq!(test(&strata, &strata), None);
    }

    #[test]
    fn holm_and_cramer_match_their_formulas() {
        assert_eq!(holm(&[0.25, 0.0625, 0.75, 0.078125]), [0.5, 0.25, 0.75, 0.25]);
        assert_eq!(cramers_v(&[[0, 2], [0, 2], [1, 0]]), 1.0);
        assert_eq!(cramers_v(&[[0, 0], [0, 1], [1, 0], [1, 1]]), 0.0);
    }
}
