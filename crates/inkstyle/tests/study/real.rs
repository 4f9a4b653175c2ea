use inkstyle_core::Silent;
use inkstyle_core::allographs::{Class, Selection, select_prototypes};
use inkstyle_core::dtw::{Targets, distance};
use inkstyle_core::ink::{Corpus, Shape};
use inkstyle_formats as formats;

use crate::analysed;

fn unipen(folder: &str) -> Option<Corpus> {
    let path = crate::common::real_data("unipen-characters")?.join(folder);
    Some(formats::read(&[path], &Default::default(), &Silent).unwrap())
}

#[test]
fn unipen_gives_a_paper_like_number_of_styles_even_similarities_and_an_ordered_map() {
    let Some(corpus) = unipen("") else { return };
    let study = analysed(&corpus);
    let (found, part) = (study.summary().characters.unwrap(), study.characters.unwrap());
    let is_a_line = |shape: &Shape| {
        let (points, apart) = (shape.points(), |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]));
        shape.stroke_count() == 1
            && apart(points[0], points[points.len() - 1])
                > 0.85 * points.windows(2).map(|ends| apart(ends[0], ends[1])).sum::<f32>()
    };
    let others = part.classes.iter().filter(|class| !"1lIij".contains(&*class.label));
    assert!(others.flat_map(|class| class.shapes()).filter(is_a_line).count() <= 3);
    assert!(
        found.set_aside < 3000
            && found.correlations > 0
            && part.correlations.together.iter().all(|pair| pair.both >= 5)
    );
    assert_eq!((found.samples, found.classes), (105_382, 62));
    assert!((1500..=3000).contains(&found.prototypes), "{found:?}");
    assert!(found.evenness_ks.unwrap() <= 0.10 && found.map.as_ref().unwrap().topographic_error <= 0.02, "{found:?}");
}

#[test]
fn the_kernel_is_within_a_thousandth_of_f64_for_nineteen_in_twenty_real_pairs() {
    let Some(corpus) = unipen("data/1a") else { return };
    let mut errors = Vec::new();
    for class in Class::split(&corpus.samples) {
        let shapes: Vec<_> = class.shapes().into_iter().step_by(10).collect();
        let found = Targets::new(shapes.clone()).distances(&shapes[0]);
        let plain = shapes.iter().map(|shape| distance(&shapes[0], shape));
        errors.extend(
            plain
                .zip(found)
                .filter(|(plain, _)| plain.is_normal())
                .map(|(plain, found)| (f64::from(found) / plain - 1.0).abs()),
        );
    }
    errors.sort_by(f64::total_cmp);
    assert!(
        errors[errors.len() * 19 / 20] < 1e-3 && errors[errors.len() - 1] < 0.1,
        "{:?}",
        &errors[errors.len() * 19 / 20..]
    );
}

#[test]
fn clustering_by_rounds_fits_as_well_as_all_pairs() {
    let Some(corpus) = unipen("data/1c") else { return };
    let classes: Vec<_> =
        Class::split(&corpus.samples).into_iter().filter(|class| "ahr".contains(&*class.label)).collect();
    let count_and_distance = |selection: Selection| {
        let found = select_prototypes(&classes, &selection, &Silent).unwrap();
        let matched: usize = found.iter().flat_map(|class| &class.prototypes).map(|prototype| prototype.samples).sum();
        let total: f32 = found.iter().flat_map(|class| &class.best_distances).sum();
        (found.iter().map(|class| class.prototypes.len()).sum::<usize>(), total / matched as f32)
    };
    let usual = Selection::default();
    let (count, by_all_pairs) = count_and_distance(Selection { all_pairs: true, ..usual.clone() });
    let coarser = |step| Selection { style_distance: usual.style_distance + 0.004 * f64::from(step), ..usual.clone() };
    let (_, by_rounds) = (0..).map(coarser).map(count_and_distance).find(|&(found, _)| found <= count).unwrap();
    assert!(by_rounds <= 1.02 * by_all_pairs, "{by_rounds} against {by_all_pairs}");
}
