//! Permutation tests of the writers' attributes against the maps.

use rayon::prelude::*;

use super::cohort::Cohort;
use super::{Association, Settings, Trait, Untestable, WriterMap};
use crate::base::seeded;
use crate::math::{cramers_v, group_difference, holm};

/// Fills in the associations of the map from the characters and the one from the text.
pub(super) fn test_all(mut maps: [Option<&mut WriterMap>; 2], cohort: &Cohort, settings: &Settings) {
    for (map, of_the_other_kind) in maps.iter_mut().zip([Trait::COPIED_TEXT, Trait::CLASSES_WRITTEN]) {
        let Some(map) = map else { continue };
        let relevant =
            (0..cohort.traits.len()).into_par_iter().filter(|&at| cohort.traits[at].name != of_the_other_kind);
        map.associations = relevant.filter_map(|attribute| test(map, cohort, attribute, settings)).collect();
    }
    let mut p_values: Vec<&mut f64> =
        maps.iter_mut().flatten().flat_map(|map| &mut map.associations).flat_map(|found| &mut found.p).collect();
    let corrected = holm(&p_values.iter().map(|p| **p).collect::<Vec<_>>());
    p_values.iter_mut().zip(corrected).for_each(|(p, corrected)| **p = corrected);
}

/// `None` if no writer on the map has the attribute.
fn test(map: &WriterMap, cohort: &Cohort, attribute: usize, settings: &Settings) -> Option<Association> {
    let tested = &cohort.traits[attribute];
    let given = Vec::from_iter(map.writers.iter().filter_map(|writer| tested.of_writer[cohort.census.number(writer)]));
    let values = cohort.values(&tested.name, &map.writers).filter(|_| !given.is_empty())?;
    let (rows, groups): (Vec<usize>, Vec<usize>) =
        (0..values.len()).filter_map(|row| Some((row, values[row]?))).unzip();
    let sources = cohort.sources(&map.writers);
    let strata = Vec::from_iter(rows.iter().map(|&row| if tested.name == Trait::SOURCE { 0 } else { sources[row] }));
    let varies = |values: &[usize]| values.iter().any(|&value| value != values[0]);
    let difference = match () {
        _ if !varies(&given) => Err(Untestable::OneValue),
        _ if !varies(&groups) => Err(Untestable::TooFewShare),
        _ if settings.adjust_for.as_ref().is_some_and(|name| tested.is_named(name)) => Err(Untestable::TakenOut),
        _ => group_difference(
            &map.coordinates.select_rows(&rows),
            &groups,
            &strata,
            &mut seeded(settings.seed, &tested.name),
        )
        .ok_or(Untestable::SameAsSource),
    };
    let pairs: Vec<[usize; 2]> = rows.iter().zip(&groups).map(|(&row, &group)| [map.cluster_of(row), group]).collect();
    let p = difference.ok().map(|found| found.p);
    Some(Association {
        attribute,
        writers: rows.len(),
        within_source: varies(&strata),
        explained: difference.map_or(0.0, |found| found.explained),
        p,
        p_alone: p,
        untested: difference.err(),
        cluster_agreement: cramers_v(&pairs),
    })
}
