//! Permutation tests of the writers' attributes against the maps.

use rayon::prelude::*;

use super::{Association, Census, Trait, WriterMap};
use crate::base::seeded;
use crate::math::{cramers_v, group_difference, holm};

/// Fills in the associations of the map from the characters and the one from the text.
pub(super) fn test_all(mut maps: [Option<&mut WriterMap>; 2], census: &Census, traits: &[Trait], seed: u64) {
    for (map, of_the_other_kind) in maps.iter_mut().zip([Trait::COPIED_TEXT, Trait::CLASSES_WRITTEN]) {
        let Some(map) = map else { continue };
        let relevant = (0..traits.len()).into_par_iter().filter(|&at| traits[at].name != of_the_other_kind);
        map.associations = relevant.filter_map(|attribute| test(map, census, traits, attribute, seed)).collect();
    }
    let mut p_values: Vec<&mut f64> =
        maps.iter_mut().flatten().flat_map(|map| &mut map.associations).flat_map(|found| &mut found.p).collect();
    let corrected = holm(&p_values.iter().map(|p| **p).collect::<Vec<_>>());
    p_values.iter_mut().zip(corrected).for_each(|(p, corrected)| **p = corrected);
}

fn test(map: &WriterMap, census: &Census, traits: &[Trait], attribute: usize, seed: u64) -> Option<Association> {
    let tested = &traits[attribute];
    let value = |of: &Trait, row: usize| of.of_writer[census.number(&map.writers[row])];
    let (rows, groups): (Vec<usize>, Vec<usize>) =
        (0..map.writers.len()).filter_map(|row| Some((row, value(tested, row)?))).unzip();
    let varies = |values: &[usize]| values.iter().any(|&value| value != values[0]);
    if !varies(&groups) {
        return None;
    }
    let source = traits.iter().find(|other| other.name == Trait::SOURCE && tested.name != Trait::SOURCE);
    let strata: Vec<usize> =
        rows.iter().map(|&row| source.and_then(|source| value(source, row)).unwrap_or(usize::MAX)).collect();
    let difference =
        group_difference(&map.coordinates.select_rows(&rows), &groups, &strata, &mut seeded(seed, &tested.name));
    let pairs: Vec<[usize; 2]> = rows.iter().zip(&groups).map(|(&row, &group)| [map.cluster_of(row), group]).collect();
    Some(Association {
        attribute,
        writers: rows.len(),
        within_source: varies(&strata),
        explained: difference.map_or(0.0, |found| found.explained),
        p: difference.map(|found| found.p),
        cluster_agreement: cramers_v(&pairs),
    })
}
