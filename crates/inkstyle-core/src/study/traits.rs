//! What is known of the writers, as small sets of values that can be coloured and tested.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use crate::ink::{Attributes, Kind, Sample};

/// A number with more values than this is put in ranges.
const MOST_NUMBERS: usize = 6;
const RANGES: usize = 4;
/// Two writers copied the same if this share of their labels is common.
const SAME_TEXT: f64 = 0.6;
/// Past this many different texts, each writer probably has their own.
const MOST_TEXTS: usize = 100;

/// Who wrote what, without the ink.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Census {
    /// The writers, sorted.
    pub writers: Vec<Arc<str>>,
    /// Each writer's number of characters, and of texts.
    pub counts: Vec<[usize; 2]>,
    /// Each writer's classes, and the words of their texts (or their tasks, for texts without a label).
    labels: Vec<[BTreeSet<String>; 2]>,
    /// Characters that belong to no class.
    pub unlabelled_characters: usize,
}

impl Census {
    pub(super) fn of<I>(samples: &[Sample<I>]) -> Self {
        type Tally<'a> = ([usize; 2], [BTreeSet<&'a str>; 2]);
        let mut found: BTreeMap<&Arc<str>, Tally<'_>> = BTreeMap::new();
        for sample in samples {
            let (counts, labels) = found.entry(&sample.writer).or_default();
            counts[sample.kind as usize] += 1;
            match sample.kind {
                Kind::Character => labels[0].extend(sample.label.as_deref()),
                Kind::Text => labels[1].extend(
                    sample.label.as_deref().or(sample.task.as_deref()).into_iter().flat_map(str::split_whitespace),
                ),
            }
        }
        let owned = |labels: &BTreeSet<&str>| labels.iter().map(|&label| label.to_owned()).collect();
        Self {
            writers: found.keys().map(|&writer| writer.clone()).collect(),
            counts: found.values().map(|(counts, _)| *counts).collect(),
            labels: found.values().map(|(_, labels)| labels.each_ref().map(owned)).collect(),
            unlabelled_characters: samples
                .iter()
                .filter(|sample| sample.kind == Kind::Character && sample.label.is_none())
                .count(),
        }
    }

    /// A writer's number.
    pub fn number(&self, writer: &str) -> usize {
        self.writers.partition_point(|other| **other < *writer)
    }

    /// Groups the writers who copied the same, by the labels of one kind.
    fn copied(&self, kind: Kind, noun: &str) -> Vec<Option<String>> {
        let (mut texts, mut groups): (Vec<&BTreeSet<String>>, Vec<_>) = Default::default();
        for own in self.labels.iter().map(|labels| &labels[kind as usize]) {
            let alike = |text: &&BTreeSet<String>| {
                let common = text.intersection(own).count();
                common as f64 >= SAME_TEXT * (text.len() + own.len() - common) as f64
            };
            let mut group = texts.iter().position(alike);
            if group.is_none() && !own.is_empty() && texts.len() < MOST_TEXTS {
                group = Some(texts.len());
                texts.push(own);
            }
            groups.push(group.map(|number| format!("{noun} {}", number + 1)));
        }
        groups
    }
}

/// One attribute over all writers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trait {
    /// Its name.
    pub name: String,
    /// Its values: commonest first, or ranges in their order.
    pub values: Vec<String>,
    /// Each writer's value.
    pub of_writer: Vec<Option<usize>>,
}

impl Trait {
    /// The data source: the contributor, and with it the tablet.
    pub const SOURCE: &str = "source";
    /// Which text a writer copied, told from the labels.
    pub const COPIED_TEXT: &str = "copied text";
    /// Which set of classes a writer gave.
    pub const CLASSES_WRITTEN: &str = "classes written";

    /// Every attribute, and those derived from the labels that divide the writers.
    pub(super) fn all(census: &Census, attributes: &BTreeMap<Arc<str>, Attributes>) -> Vec<Self> {
        let names: BTreeSet<&String> = attributes.values().flat_map(Attributes::keys).collect();
        let values =
            |name: &String| census.writers.iter().map(|writer| attributes.get(writer)?.get(name).cloned()).collect();
        let derived = [
            (Self::COPIED_TEXT, census.copied(Kind::Text, "text")),
            (Self::CLASSES_WRITTEN, census.copied(Kind::Character, "set")),
        ];
        let derived = derived.into_iter().filter(|(name, _)| !names.iter().any(|given| given == name));
        let divides = |found: &Self| found.of_writer.iter().filter(|&&value| value == Some(1)).count() > 1;
        let derived = derived.map(|(name, values)| Self::new(name, values)).filter(divides);
        names
            .iter()
            .map(|name| Self::new(name, values(name)))
            .filter(|found| !found.values.is_empty())
            .chain(derived)
            .collect()
    }

    /// Whether a user who types this means it.
    pub fn is_named(&self, typed: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().replace([' ', '-'], "_");
        plain(&self.name) == plain(typed)
    }

    /// An attribute that is a number with many values, in quartiles.
    pub(super) fn in_ranges(name: &str, given: &[Option<String>]) -> Option<Self> {
        let number = |value: &String| value.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
        let mut numbers: Vec<f64> = given.iter().flatten().filter_map(number).collect();
        numbers.sort_by(f64::total_cmp);
        let mostly_numbers = 2 * numbers.len() > given.iter().flatten().count();
        if name == Self::SOURCE || !mostly_numbers || numbers.chunk_by(|a, b| a == b).count() <= MOST_NUMBERS {
            return None;
        }
        let mut tops: Vec<f64> = (1..=RANGES).map(|range| numbers[range * numbers.len() / RANGES - 1]).collect();
        tops.dedup();
        let range = |number: f64| tops.partition_point(|&top| top < number);
        let label = |own: &[f64]| match (own[0], own[own.len() - 1]) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low} to {high}"),
        };
        Some(Self {
            name: name.to_owned(),
            values: numbers.chunk_by(|&a, &b| range(a) == range(b)).map(label).collect(),
            of_writer: given.iter().map(|value| Some(range(number(value.as_ref()?)?))).collect(),
        })
    }

    fn new(name: &str, given: Vec<Option<String>>) -> Self {
        if let Some(ranges) = Self::in_ranges(name, &given) {
            return ranges;
        }
        let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
        given.iter().flatten().for_each(|value| *counts.entry(value).or_default() += 1);
        let mut values: Vec<&String> = counts.keys().copied().collect();
        values.sort_by_key(|value| std::cmp::Reverse(counts[value]));
        let numbers: BTreeMap<&String, usize> = values.iter().copied().zip(0..).collect();
        let of_writer = given.iter().map(|value| Some(numbers[value.as_ref()?])).collect();
        Self { name: name.to_owned(), values: values.into_iter().cloned().collect(), of_writer }
    }
}
