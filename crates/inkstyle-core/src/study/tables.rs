//! A study's tables.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{CharacterStudy, Study};
use crate::allographs::Correlation;
use crate::math::Matrix;
use crate::strokes::Alphabet;

/// One column's values. NaN and `None` are missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Numbers.
    Numbers(Vec<f32>),
    /// Numbers that keep all their digits.
    Exact(Vec<f64>),
    /// Text.
    Text(Vec<Option<String>>),
}

/// Columns of values, most often about writers.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The file's stem, such as `style-vectors`.
    pub name: &'static str,
    /// The name of the first column, and its values, such as the writers.
    pub keys: (&'static str, Vec<Arc<str>>),
    /// Each column's name and values.
    pub columns: Vec<(String, Values)>,
}

impl Table {
    fn of_matrix(
        name: &'static str,
        writers: &[Arc<str>],
        names: impl Iterator<Item = String>,
        values: &Matrix,
    ) -> Self {
        let columns = names.enumerate().map(|(column, name)| (name, Values::Numbers(values.column(column).collect())));
        Self { name, keys: ("writer", writers.to_vec()), columns: columns.collect() }
    }

    fn of_pairs(name: &'static str, pairs: &[Correlation], part: &CharacterStudy) -> Self {
        let prototypes = part.prototypes();
        let names =
            |side: usize| pairs.iter().map(|pair| prototypes[pair.styles[side]].name.clone()).collect::<Vec<_>>();
        let numbers = |value: fn(&Correlation) -> f32| Values::Numbers(pairs.iter().map(value).collect());
        let columns = [
            ("b", Values::Text(names(1).into_iter().map(Some).collect())),
            ("r", numbers(|pair| pair.r() as f32)),
            ("writers", numbers(|pair| pair.writers as f32)),
            ("both", numbers(|pair| pair.both as f32)),
            // Tables have five decimals, and a p is never 0.
            ("p_adjusted", numbers(|pair| pair.p_adjusted.max(1e-5) as f32)),
        ];
        Self {
            name,
            keys: ("a", names(0).into_iter().map(Arc::from).collect()),
            columns: columns.map(|(name, values)| (name.to_owned(), values)).into(),
        }
    }
}

impl Study {
    /// `writers`, then `style-vectors`, `style-usage`, `correlations` and `exclusions` if there are characters, and
    /// `stroke-histograms` if text, with `stroke-letters` if it has labels; then `measures` with its dictionary, and `comparisons` if groups were compared.
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![self.writers_table()];
        if let Some(part) = &self.characters {
            let (prototypes, writers) = (part.prototypes(), &part.styles.writers);
            let shared = part.shared.iter().map(|&at| prototypes[at].name.clone());
            tables.push(Table::of_matrix(
                "style-vectors",
                writers,
                shared,
                &part.styles.similarities.select_columns(&part.shared),
            ));
            tables.push(Table::of_matrix(
                "style-usage",
                writers,
                prototypes.iter().map(|p| p.name.clone()),
                &part.styles.usage,
            ));
            tables.push(Table::of_pairs("correlations", &part.correlations.together, part));
            tables.push(Table::of_pairs("exclusions", &part.correlations.apart, part));
        }
        if let Some(part) = &self.text {
            let writers = &part.analysis.writers;
            let counts =
                Matrix::from_fn(writers.len(), Alphabet::CELLS, |row, cell| writers[row].histogram.counts[cell] as f32);
            let lattice = part.analysis.alphabet.lattice();
            let names = Vec::from_iter(
                (0..Alphabet::CELLS)
                    .map(|cell| lattice.cell(cell))
                    .map(|(row, column)| format!("row{row}_column{column}")),
            );
            tables.push(Table::of_matrix(
                "stroke-histograms",
                &writers.iter().map(|w| w.id.clone()).collect::<Vec<_>>(),
                names.iter().cloned(),
                &counts,
            ));
            let both = self.letters.as_ref().zip(self.characters.as_ref());
            tables.extend(both.map(|(letters, part)| Table::of_strokes_in_styles(&letters.strokes, &names, part)));
        }
        if !self.measures.is_empty() {
            tables.extend([Table::of_measures(&self.measures, &self.attributes), Table::dictionary(&self.measures)]);
        }
        tables.extend(self.comparison.iter().map(Table::of_comparison));
        tables
    }

    fn writers_table(&self) -> Table {
        let writers = &self.census.writers;
        let mut columns = Vec::new();
        for (kind, name) in ["characters", "texts"].into_iter().enumerate() {
            columns.push((
                name.to_owned(),
                Values::Numbers(self.census.counts.iter().map(|counts| counts[kind] as f32).collect()),
            ));
        }
        // The plain names go to the first map that there is.
        for (map, prefix) in self.maps().into_iter().flatten().zip(["", "text_"]) {
            let rows = || writers.iter().map(|writer| map.row_of(writer));
            let place = |row: usize| {
                let (map_row, map_column) = map.map.lattice().cell(map.units[row]);
                [map_row, map_column, map.cluster_of(row) + 1]
            };
            for (part, name) in ["row", "column", "cluster"].into_iter().enumerate() {
                let values = rows().map(|row| row.map_or(f32::NAN, |row| place(row)[part] as f32));
                columns.push((format!("{prefix}{name}"), Values::Numbers(values.collect())));
            }
            let nearest = rows().map(|row| Some(map.writers[*map.nearest[row?].first()?].to_string()));
            columns.push((format!("{prefix}nearest"), Values::Text(nearest.collect())));
        }
        for name in self.attributes.values().flat_map(|known| known.keys()).collect::<BTreeSet<_>>() {
            let taken = name == "writer"
                || name == "joined_share"
                || name.trim_start_matches("text_").starts_with("axis_")
                || columns.iter().any(|(other, _)| other == name);
            let values = writers.iter().map(|writer| self.attributes.get(writer)?.get(name).cloned()).collect();
            columns.push((if taken { format!("given_{name}") } else { name.clone() }, Values::Text(values)));
        }
        for (map, prefix) in self.maps().into_iter().flatten().zip(["", "text_"]) {
            for (number, axis) in (1..).zip(&map.axes) {
                let places = writers.iter().map(|writer| map.row_of(writer).map_or(f32::NAN, |row| axis.places[row]));
                columns.push((format!("{prefix}axis_{number}"), Values::Numbers(places.collect())));
            }
        }
        if let Some(letters) = &self.letters {
            let joined =
                writers.iter().map(|writer| letters.of(writer).and_then(|own| own.joined()).unwrap_or(f32::NAN));
            columns.push(("joined_share".into(), Values::Numbers(joined.collect())));
        }
        Table { name: "writers", keys: ("writer", writers.clone()), columns }
    }
}
