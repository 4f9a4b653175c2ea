//! The figures of `summary.json`.

use serde::Serialize;

use super::{Association, CharacterStudy, Grouping, Settings, Study, TextStudy, WriterMap};
use crate::math::median;

/// A study in figures. It holds no time, thread count or path, so equal runs give equal bytes.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The number of writers.
    pub writers: usize,
    /// The number of files and samples left out.
    pub skipped: usize,
    /// The number of files that do not look like data.
    pub passed_over: usize,
    /// Whether the ink is synthetic.
    pub synthetic: bool,
    /// The character analysis, if it ran.
    pub characters: Option<CharacterSummary>,
    /// The stroke analysis, if it ran.
    pub text: Option<TextSummary>,
    /// What could not be computed, and why.
    pub notes: Vec<String>,
    /// The limits of the methods that apply to this data.
    pub limits: Vec<String>,
    /// What it was run with.
    pub settings: Settings,
    /// The version of inkstyle.
    pub version: &'static str,
}

/// The character analysis in figures. Those that could not be computed are `None`.
#[derive(Clone, Debug, Serialize)]
pub struct CharacterSummary {
    /// Labelled characters.
    pub samples: usize,
    /// Those of them that were cut from labelled text.
    pub cut_letters: usize,
    /// Those of them that were left out as fragments, or as plainly another class.
    pub set_aside: usize,
    /// Classes.
    pub classes: usize,
    /// Prototypes.
    pub prototypes: usize,
    /// Prototypes that match a sample best for more than one writer.
    pub styles_with_several_writers: usize,
    /// Pairs of styles that go together.
    pub correlations: usize,
    /// Pairs of styles that exclude each other.
    pub exclusions: usize,
    /// Prototypes with more than one user by the paper's rule, a mean similarity above 0.05.
    pub shared_prototypes: usize,
    /// The mean number of users of a shared prototype.
    pub mean_users: Option<f64>,
    /// The mean D from a sample to its best prototype.
    pub mean_best_distance: Option<f64>,
    /// The similarity's scale.
    pub alpha: f64,
    /// The similarity's power of D.
    pub exponent: f64,
    /// The Kolmogorov-Smirnov distance of the best similarities from even.
    pub evenness_ks: Option<f64>,
    /// The median over samples of the summed similarity to the prototypes of their class.
    pub median_summed_similarity: f64,
    /// The share of the style vectors' values that are missing.
    pub missing_share: Option<f64>,
    /// The share of the component planes with a range of 0.3 or more.
    pub wide_planes_share: Option<f64>,
    /// The map.
    pub map: Option<MapSummary>,
}

/// The stroke analysis in figures.
#[derive(Clone, Debug, Serialize)]
pub struct TextSummary {
    /// Words, lines and pages.
    pub samples: usize,
    /// Those cut at curvature maxima, for want of timing.
    pub untimed_samples: usize,
    /// Strokes between cuts.
    pub strokes: usize,
    /// Writers with two halves.
    pub writers_tested: usize,
    /// The words in those halves.
    pub words_tested: usize,
    /// Writers whose halves were joined first.
    pub halves_paired: usize,
    /// Writers whom the discriminants named.
    pub discriminant_correct: usize,
    /// How often guessing would name as many.
    pub discriminant_p: f64,
    /// The same on 40 random cells, under the paper's settings.
    pub random_cells_correct: Option<usize>,
    /// The map.
    pub map: Option<MapSummary>,
}

/// A map of writers in figures.
#[derive(Clone, Debug, Serialize)]
pub struct MapSummary {
    /// Rows of units.
    pub rows: usize,
    /// Columns of units.
    pub columns: usize,
    /// The mean distance from a writer to their best unit.
    pub quantization_error: f64,
    /// The share of writers whose two best units are not neighbours.
    pub topographic_error: f64,
    /// The number of clusters.
    pub clusters: usize,
    /// Whether they are groups.
    pub verdict: Grouping,
    /// The clusters' mean silhouette under resampling.
    pub silhouette: f64,
    /// That of a continuum which is divided in the same way.
    pub continuum_silhouette: f64,
    /// The main axes' shares of the variance between writers.
    pub axes: Vec<f64>,
    /// Every attribute's test.
    pub attributes: Vec<AttributeSummary>,
    /// Each cluster's stability under resampling.
    pub stability: Vec<f64>,
    /// How often a continuum divides as cleanly.
    pub continuum_p: f64,
    /// The attributes that the styles follow beyond chance.
    pub significant_attributes: Vec<String>,
}

/// One attribute against one map; see [`Association`].
#[derive(Clone, Debug, Serialize)]
pub struct AttributeSummary {
    /// Its name.
    pub name: String,
    /// The writers tested.
    pub writers: usize,
    /// Its share of the differences between them.
    pub explained: Option<f64>,
    /// The permutation p-value.
    pub p: Option<f64>,
    /// The same with Holm's correction.
    pub p_adjusted: Option<f64>,
    /// Its agreement with the clusters.
    pub cramers_v: f64,
    /// Whether it was shuffled only within each data source.
    pub within_source: bool,
    /// Why it was not tested.
    pub untested: Option<String>,
}

/// The chance that guessing names at least `correct` of so many writers.
fn chance_of_naming(correct: usize, writers: usize) -> f64 {
    let (count, each) = (writers as f64, 1.0 / writers.max(2) as f64);
    let mut exactly = (1.0 - each).powf(count);
    let terms = (0..=writers).map(|named| {
        let next = exactly * (count - named as f64) / (named as f64 + 1.0) * each / (1.0 - each);
        std::mem::replace(&mut exactly, next)
    });
    Vec::from_iter(terms)[correct..].iter().sum::<f64>().clamp(1e-300, 1.0)
}

fn ratio(sum: f64, count: usize) -> Option<f64> {
    (count > 0).then(|| sum / count as f64)
}

impl Study {
    /// The study in figures.
    pub fn summary(&self) -> Summary {
        Summary {
            writers: self.census.writers.len(),
            skipped: self.skipped.len(),
            passed_over: self.passed_over.len(),
            synthetic: self.is_synthetic(),
            characters: self.characters.as_ref().map(|part| self.character_summary(part)),
            text: self.text.as_ref().map(|part| self.text_summary(part)),
            notes: self.gaps.iter().map(ToString::to_string).collect(),
            limits: self.limits(),
            settings: self.settings.clone(),
            version: env!("CARGO_PKG_VERSION"),
        }
    }

    fn character_summary(&self, part: &CharacterStudy) -> CharacterSummary {
        let summed = part.scores.iter().flat_map(|class| &class.summed).copied();
        let distances =
            part.classes.iter().flat_map(|class| &class.best_distances).map(|&distance| f64::from(distance));
        let matched = part.prototypes().iter().map(|prototype| prototype.samples).sum();
        let missing =
            |&prototype: &usize| part.styles.writers.len() - part.scores[part.class_of[prototype]].writers.len();
        let (components, wide) = part.components_by_range();
        CharacterSummary {
            samples: part.samples(),
            cut_letters: self.letters.as_ref().map_or(0, |letters| letters.counts()[1]),
            set_aside: part.set_aside.len(),
            styles_with_several_writers: part.styles_with_several_writers(),
            correlations: part.correlations.together.len(),
            exclusions: part.correlations.apart.len(),
            classes: part.classes.len(),
            prototypes: part.users.len(),
            shared_prototypes: part.shared.len(),
            mean_users: ratio(
                part.shared.iter().map(|&prototype| part.users[prototype] as f64).sum(),
                part.shared.len(),
            ),
            mean_best_distance: ratio(distances.sum::<f64>() + 0.0, matched),
            alpha: part.similarity.alpha,
            exponent: part.similarity.exponent,
            evenness_ks: part.similarity.evenness_ks,
            median_summed_similarity: median(summed).map_or(0.0, f64::from),
            missing_share: ratio(
                part.shared.iter().map(missing).sum::<usize>() as f64,
                part.shared.len() * part.styles.writers.len(),
            ),
            wide_planes_share: ratio(wide as f64, components.len()),
            map: part.map.as_ref().map(|map| self.map_summary(map)),
        }
    }

    fn text_summary(&self, part @ TextStudy { analysis, map, .. }: &TextStudy) -> TextSummary {
        TextSummary {
            samples: analysis.samples,
            untimed_samples: analysis.untimed_samples,
            strokes: analysis.strokes,
            writers_tested: analysis.test.writers.len(),
            words_tested: part.words_tested(),
            halves_paired: analysis.test.halves_paired(),
            discriminant_p: chance_of_naming(analysis.test.discriminant_correct(), analysis.test.writers.len()),
            discriminant_correct: analysis.test.discriminant_correct(),
            random_cells_correct: analysis.test.random_cells_correct(),
            map: map.as_ref().map(|map| self.map_summary(map)),
        }
    }

    fn map_summary(&self, map: &WriterMap) -> MapSummary {
        let significant = map.associations.iter().filter(|association| association.is_significant());
        let tested = |found: &Association| AttributeSummary {
            name: self.traits[found.attribute].name.clone(),
            writers: found.writers,
            explained: found.p.map(|_| found.explained),
            p: found.p_alone,
            p_adjusted: found.p,
            cramers_v: found.cluster_agreement,
            within_source: found.within_source,
            untested: found.untested.map(|why| why.to_string()),
        };
        MapSummary {
            rows: map.map.lattice().rows,
            columns: map.map.lattice().columns,
            quantization_error: map.quality.quantization_error,
            topographic_error: map.quality.topographic_error,
            clusters: map.structure.count(),
            verdict: map.structure.grouping(),
            silhouette: map.structure.silhouettes[0],
            continuum_silhouette: map.structure.silhouettes[1],
            axes: map.axes.iter().map(|axis| axis.share).collect(),
            attributes: map.associations.iter().map(tested).collect(),
            stability: map.structure.stability.clone(),
            continuum_p: map.structure.continuum_p,
            significant_attributes: significant
                .map(|association| self.traits[association.attribute].name.clone())
                .collect(),
        }
    }
}
