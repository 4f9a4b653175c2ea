//! Rows that a spreadsheet or a database has put out of order.

use std::collections::HashSet;

use super::gather::{Gathered, POINT, Run, TIME};

/// Each point with its run.
type Rows<'a> = Vec<(Run, &'a [f64])>;

fn rows_of(sample: &Gathered, width: usize) -> Rows<'_> {
    sample.spans().flat_map(|(run, values)| values.chunks_exact(width).map(move |point| (run, point))).collect()
}

fn runs_of(rows: &Rows<'_>, width: usize) -> Vec<Run> {
    let mut runs: Vec<Run> = (0..).step_by(width).zip(rows).map(|(start, &(run, _))| Run { start, ..run }).collect();
    runs.dedup_by_key(|run| (run.stroke, run.pen_down));
    runs
}

/// Puts a sample's points in the order of their numbers, which count through the sample or through each numbered stroke.
/// Not if one number comes twice, as it does in repetitions.
pub fn sort_by_number(sample: &mut Gathered, width: usize) -> bool {
    let mut rows = rows_of(sample, width);
    type Key = fn(&(Run, &[f64])) -> [f64; 2];
    let keys: [Key; 2] =
        [|(_, point)| [0.0, point[POINT]], |(run, point)| [run.number.unwrap_or(f64::NAN), point[POINT]]];
    let mut sorts = |key: &Key| {
        rows.iter().all(|row| !key(row).iter().any(|value| value.is_nan())) && {
            rows.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
            rows.windows(2).all(|pair| key(&pair[0]) < key(&pair[1]))
        }
    };
    let is_sorted = keys.iter().any(&mut sorts);
    if is_sorted {
        (sample.runs, sample.values) =
            (runs_of(&rows, width), rows.iter().flat_map(|(_, point)| *point).copied().collect());
    }
    is_sorted
}

/// Puts a sample's points in the order of their times, if that is plainly the order of writing. A faulty clock, or
/// repetitions that each start at 0, make time run backwards too; but sorting those would lengthen the pen's path,
/// or tear strokes apart.
pub fn sort_by_time(sample: &mut Gathered, width: usize) -> bool {
    let given = rows_of(sample, width);
    if given.iter().any(|(_, point)| point[TIME].is_nan()) || given.is_sorted_by_key(|(_, point)| point[TIME]) {
        return false;
    }
    let mut sorted = given.clone();
    // Where the newest row comes first, so does the newest of two with one time.
    let is_newest_first = given.is_sorted_by_key(|(_, point)| -point[TIME]);
    if is_newest_first {
        sorted.reverse();
    }
    sorted.sort_by(|a, b| a.1[TIME].total_cmp(&b.1[TIME]));
    let length = |rows: &[(Run, &[f64])]| -> f64 {
        rows.windows(2).map(|pair| (pair[1].1[0] - pair[0].1[0]).hypot(pair[1].1[1] - pair[0].1[1])).sum()
    };
    let runs = runs_of(&sorted, width);
    let mut strokes: Vec<u64> = runs.iter().filter(|run| run.pen_down).map(|run| run.stroke).collect();
    strokes.dedup();
    let keeps_strokes_whole = strokes.iter().collect::<HashSet<_>>().len() == strokes.len();
    let moves_whole_runs = runs.len() == sample.runs.len()
        && sample.spans().all(|(_, values)| values.iter().skip(TIME).step_by(width).is_sorted());
    // One step back is what a clock does when it wraps.
    let steps_back = given.windows(2).filter(|pair| pair[1].1[TIME] < pair[0].1[TIME]).count();
    let is_jumbled = is_newest_first || steps_back > 1 || runs.len() < sample.runs.len();
    let is_plain =
        keeps_strokes_whole && (moves_whole_runs || is_jumbled && length(&sorted) <= length(&given) * (1.0 + 1e-9));
    if is_plain {
        (sample.values, sample.runs) = (sorted.iter().flat_map(|(_, point)| *point).copied().collect(), runs);
    }
    is_plain
}
