//! A paragraph for a paper's methods, with the settings that a study really had.

use inkstyle_core::allographs::Correlations;
use inkstyle_core::base::{counted, with_commas};
use inkstyle_core::measures::GroupComparison;
use inkstyle_core::som::{Metric, Topology, Updates};
use inkstyle_core::study::{Association, CharacterStudy, Settings, Structure, Study, TextStudy, WriterMap};

use super::listed;

pub(super) fn paragraph(study: &Study) -> String {
    let (settings, writers) = (
        &study.settings,
        counted(study.census.writers.len(), if study.is_synthetic() { "synthetic writer" } else { "writer" }),
    );
    let variant = if settings.paper { ", with its settings closest to the cited papers" } else { "" };
    let start = format!(
        "The handwriting of {writers} was analysed with inkstyle {} (seed {}){variant}.",
        env!("CARGO_PKG_VERSION"),
        settings.seed
    );
    let maps = Vec::from_iter(study.maps().into_iter().flatten());
    let parts = [
        Some(start), study.comparison.as_ref().map(|comparison| groups(comparison, settings)),
        study.letters.as_ref().map(|letters| {
    let [found, analysed] = letters.counts().map(with_commas);
    format!("Labelled text was cut into {found} letters by forced alignment with a convolutional network, of which {analysed} were kept as characters, without their ligatures.")
}),
study.characters.as_ref().map(|part| characters(part, settings)),
        study.text.as_ref().map(|part| text(part, settings)),
        (!maps.is_empty()).then(|| of_maps(&maps, settings)),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

fn groups(GroupComparison { question, is_paired, differences, .. }: &GroupComparison, settings: &Settings) -> String {
    let covariates = if question.covariates.is_empty() {
        String::new()
    } else {
        format!(", adjusted for {}", listed(&question.covariates))
    };
    format!(
        "Pen positions were resampled to 100 Hz and low-pass filtered at {} Hz (second-order Butterworth, forwards and backwards) before derivatives were taken; pauses were stops of over {} s. \
         Each measure was averaged by writer and task over up to 50 samples a session, and {} by {} in an ordinary least-squares model{covariates}, of the logarithm where all values were positive. \
         The {} were corrected for the false discovery rate (Benjamini and Hochberg 1995).",
        settings.measures.cutoff,
        settings.measures.pause,
        if *is_paired { "compared within writers" } else { "compared" },
        question.groups,
        counted(differences.len(), "test"),
    )
}

fn characters(part: &CharacterStudy, settings: &Settings) -> String {
    let cleaning = match settings.keep_all {
        true => "none was set aside".into(),
        false => format!(
            "{} were set aside automatically as fragments or as another class",
            with_commas(part.set_aside.len())
        ),
    };
    let choice = match settings.prototypes {
        Some(_) => "by hand".into(),
        None => format!("automatically at a style distance of {}", settings.style_distance),
    };
    format!(
        "Of {} in {}, {cleaning}. Following Vuori (2002), characters were normalised in size, compared by dynamic time warping (DTW) and clustered within each class and \
         stroke count, and {} were chosen {choice}. Each writer was described by their mean similarity, exp(−{:.3} D^{:.2}) of the DTW distance D, to the {} with more than one user. \
         Pairs among the {} with most writers were tested for co-occurrence against {} permutations of the writers within data source and number of samples, at a false \
         discovery rate of {} and with at least {} writers using both.",
        counted(part.samples(), "character"),
        counted(part.classes.len(), "class"),
        counted(part.users.len(), "prototype"),
        part.similarity.alpha,
        part.similarity.exponent,
        counted(part.shared.len(), "prototype"),
        counted(part.correlations.styles_tested, "style"),
        Correlations::PERMUTATIONS,
        Correlations::FALSE_DISCOVERY_RATE,
        Correlations::FEWEST_WRITERS,
    )
}

fn text(TextStudy { analysis, .. }: &TextStudy, settings: &Settings) -> String {
    let untimed = match analysis.untimed_samples {
        0 => String::new(),
        count => format!(" (at curvature maxima in {} without usable timing)", counted(count, "sample")),
    };
    let halves = settings.split_by.map_or("odd and even words".into(), |field| format!("from two {field}s"));
    let test = match analysis.test.writers.len() {
        0 => String::new(),
        count => format!(
            " For {}, two halves of up to 20 words ({halves}) were compared by average-linkage clustering and linear discriminant analysis.",
            counted(count, "writer")
        ),
    };
    format!(
        "Following Schomaker, Abbink and Selen (1994), {} were cut into {} at minima of pen speed{untimed}, and each writer was described by a histogram over a 20 × 20 self-organizing map of strokes.{test}",
        counted(analysis.samples, "text sample"),
        counted(analysis.strokes, "stroke"),
    )
}

fn of_maps(maps: &[&WriterMap], Settings { map: options, adjust_for, .. }: &Settings) -> String {
    let sizes =
        Vec::from_iter(maps.iter().map(|map| format!("{} × {}", map.map.lattice().rows, map.map.lattice().columns)));
    let lattice = if options.topology == Topology::Hexagonal { "hexagonal" } else { "rectangular" };
    let start = if options.random_start { "random" } else { "linear" };
    let training = if options.training == Updates::Batch { "batch" } else { "sequential" };
    let metric = if options.metric == Metric::Euclidean { "Euclidean distance" } else { "angle" };
    let adjusted = adjust_for
        .as_ref()
        .map_or(String::new(), |name| format!(", after the mean of each value of {name} was subtracted"));
    let mut text = format!(
        "Writers were placed on a {lattice} self-organizing map (Kohonen 2001; {} units, {start} initialisation, {training} training, {metric}){adjusted}. Clusters are a consensus (Monti et al. 2003) of Ward \
         and k-means divisions of the first ten principal components in {} resamples of 80% of the writers and of the classes or strokes. Their stability is the mean Jaccard overlap (Hennig 2007), and their \
         silhouette was compared with that of Gaussian clouds of the same variances.",
        listed(&sizes),
        Structure::RESAMPLES,
    );
    if maps.iter().flat_map(|map| &map.associations).any(|found| found.p.is_some()) {
        let within = if maps.iter().flat_map(|map| &map.associations).any(|found| found.within_source) {
            " within data source"
        } else {
            ""
        };
        let count = with_commas(Association::PERMUTATIONS);
        text += &format!(
            " Attributes were tested on the same components by {count} permutations{within}, with Holm's (1979) correction; numbers with more than six values were put in quartiles."
        );
    }
    text
}
