use proptest::prelude::*;
use rand::RngExt;

use super::kernel::{CAPACITY, FEWEST_QUANTA, FEWEST_STEPS, LONGEST, QUANTUM, ROUNDER, SCALE_BITS};
use super::*;
use crate::base::{Error, Random, Silent, seeded};
use crate::ink::Shape;

/// The kernel's plain twin: the same rounding, with sum and length kept apart and no limit on either.
fn rounded(a: &[[f32; 2]], b: &[[f32; 2]]) -> f32 {
    let low = [0, 1].map(|axis| a.iter().chain(b).map(|point| point[axis]).fold(f32::MAX, f32::min));
    let side = |axis: usize| a.iter().chain(b).map(|point| point[axis]).fold(f32::MIN, f32::max) - low[axis];
    let reach = (side(0) * side(0) + side(1) * side(1)) * a.len().max(b.len()).max(FEWEST_STEPS as usize) as f32;
    let scale = f32::from_bits((CAPACITY / reach).sqrt().to_bits() & SCALE_BITS);
    let on_grid = |point: &[f32; 2], axis: usize| (point[axis] - low[axis]).mul_add(scale, ROUNDER).to_bits();
    let mut paths = vec![vec![(u64::MAX, 0_u64); b.len() + 1]; a.len() + 1];
    paths[0][0] = (0, 0);
    for (i, p) in a.iter().enumerate() {
        for (j, q) in b.iter().enumerate() {
            let gap = |axis: usize| on_grid(p, axis).abs_diff(on_grid(q, axis));
            let cost = (gap(0).pow(2) + gap(1).pow(2) + QUANTUM / 2 - 1) / QUANTUM;
            let (sum, length) = paths[i][j].min(paths[i][j + 1]).min(paths[i + 1][j]);
            paths[i + 1][j + 1] = (sum + u64::from(cost), length + 1);
        }
    }
    let (sum, length) = paths[a.len()][b.len()];
    if (sum as f32) < length as f32 * FEWEST_QUANTA || a.len().max(b.len()) > LONGEST {
        return plain::stroke_distance(a, b) as f32;
    }
    sum as f32 / (length as f32 * scale * scale / QUANTUM as f32)
}

fn twin(a: &Shape, b: &Shape) -> f32 {
    if a.stroke_count() != b.stroke_count() {
        return f32::INFINITY;
    }
    a.strokes().zip(b.strokes()).map(|(p, q)| (a.stroke_count() as f32).recip() * rounded(p, q)).sum()
}

fn walk(random: &mut Random, points: usize, scale: f32) -> Vec<[f32; 2]> {
    let (mut at, mut heading) = ([random.random::<f32>(), random.random()], random.random_range(0.0..6.3_f32));
    let mut step = |_| {
        heading += random.random_range(-0.7..0.7);
        at = [at[0] + 0.08 * heading.cos(), at[1] + 0.08 * heading.sin()];
        at.map(|value| value * scale)
    };
    (0..points).map(&mut step).collect()
}

fn line(xs: &[f32]) -> Shape {
    Shape::from_strokes([xs.iter().map(|&x| [x, 0.0])])
}

fn assert_pruning_changes_nothing(targets: &Targets, query: &Shape) {
    // Without the query itself, whose D of 0 would prune all else.
    let among = || (0..targets.shapes().len()).rev().filter(|&index| targets.shapes()[index] != *query);
    let distances = targets.distances(query);
    let mut all: Vec<_> = among().map(|index| (index, distances[index])).filter(|(_, d)| d.is_finite()).collect();
    all.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    for (order, reach) in [(Order::ByBound, 1.0), (Order::AsGiven, 1.0), (Order::ByBound, 2.0)] {
        let within: Vec<_> = all.iter().copied().filter(|&(_, distance)| distance <= reach * all[0].1).collect();
        assert_eq!(targets.search(query, among(), order, reach).matches, within);
    }
}

fn assert_every_width_matches_the_twin(shapes: &[Shape]) {
    let expected: Vec<Vec<f32>> = shapes.iter().map(|a| shapes.iter().map(|b| twin(a, b)).collect()).collect();
    for vectors in Vectors::available() {
        let targets = Targets::with_vectors(shapes.to_vec(), vectors);
        assert_eq!(cross(shapes, &targets, &Silent).unwrap().values(), expected.concat(), "{vectors:?}");
        shapes.iter().for_each(|query| assert_pruning_changes_nothing(&targets, query));
        let pairs = all_pairs(&targets, &Silent).unwrap();
        assert_eq!(pairs, pairs.transposed());
        for (&found, &wanted) in pairs.values().iter().zip(&expected.concat()) {
            assert!(found == wanted || (found - wanted).abs() < 1e-6 * wanted, "{found} is not {wanted}");
        }
    }
}

#[test]
fn the_plain_distance_divides_the_least_sum_by_the_shortest_path() {
    assert_eq!(distance(&line(&[1.0]), &line(&[0.0, 1.0, 3.0])), 5.0 / 3.0);
    // Paths of 3, 4 and 5 steps all sum to 1.
    assert_eq!(distance(&line(&[0.0, 0.0, 0.0]), &line(&[0.0, 0.0, 1.0])), 1.0 / 3.0);
    let two = |x: f32| Shape::from_strokes([[[0.0, 0.0]], [[x, 0.0]]]);
    assert_eq!(distance(&two(0.0), &two(2.0)), 2.0);
    assert_eq!(distance(&two(0.0), &line(&[0.0, 0.0])), f64::INFINITY);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(40) })]

    #[test]
    fn every_width_matches_the_twin(seed: u64, count in 1..40_usize, longest in 1..40_usize, exponent in -6..6) {
        let mut random = seeded(seed, "shapes");
        let mut shape = |_| {
            let lengths: Vec<usize> = (0..random.random_range(1..=3)).map(|_| random.random_range(1..=longest)).collect();
            Shape::from_strokes(lengths.into_iter().map(|points| walk(&mut random, points, 10_f32.powi(exponent))))
        };
        assert_every_width_matches_the_twin(&(0..count).map(&mut shape).collect::<Vec<_>>());
    }

    /// Small whole numbers make many paths of equal sum, and round to nothing else.
    #[test]
    fn ties_are_broken_as_in_the_plain_version(strokes in prop::collection::vec(prop::collection::vec(0..3_u8, 1..9), 1..20)) {
        let shapes: Vec<Shape> = strokes.iter().map(|xs| line(&xs.iter().map(|&x| f32::from(x)).collect::<Vec<_>>())).collect();
        for vectors in Vectors::available() {
            let targets = Targets::with_vectors(shapes.clone(), vectors);
            for a in &shapes {
                assert_pruning_changes_nothing(&targets, a);
                prop_assert_eq!(targets.distances(a), shapes.iter().map(|b| distance(a, b) as f32).collect::<Vec<_>>());
            }
        }
    }
}

#[test]
fn lengths_at_and_past_the_kernels_limit_match_the_twin() {
    let mut random = seeded(0, "long");
    let mut shapes = [1, 3, 7, 400, LONGEST, LONGEST, LONGEST + 1]
        .map(|n| Shape::from_strokes([walk(&mut random, n, 1.0)]))
        .to_vec();
    // Every step of these costs the most that their box allows.
    shapes.extend([line(&[0.0; LONGEST]), line(&[0.999_999; LONGEST])]);
    assert_every_width_matches_the_twin(&shapes);
}

#[test]
fn half_the_distances_are_within_a_thousandth_of_f64_and_all_within_a_twentieth() {
    let mut random = seeded(0, "error");
    for (points, noise) in [(34, 0.3), (34, 0.05), (34, 1e-4), (500, 0.05), (500, 2.0)] {
        let base = walk(&mut random, points, 1.0);
        let mut copy = |_| {
            Shape::from_strokes([base
                .iter()
                .map(|p| p.map(|x| x + random.random_range(-noise..noise)))
                .collect::<Vec<_>>()])
        };
        let shapes: Vec<Shape> = (0..21).map(&mut copy).collect();
        let found = Targets::new(shapes[1..].to_vec()).distances(&shapes[0]);
        let mut errors: Vec<f64> = found
            .iter()
            .zip(&shapes[1..])
            .map(|(&d, b)| (f64::from(d) / distance(&shapes[0], b) - 1.0).abs())
            .collect();
        errors.sort_by(f64::total_cmp);
        assert!(errors[10] < 1e-3 && errors[19] < 0.05, "{points} points, noise {noise}: {errors:?}");
    }
}

#[test]
fn a_bound_equal_to_the_true_distance_prunes_no_tie_at_any_width() {
    // Against a dot, the ends of a two-point stroke are its whole path.
    let mut shapes = vec![line(&[9.0, 7.0]); 40];
    shapes.extend(vec![line(&[1.0, 3.0]); 40]);
    for vectors in Vectors::available() {
        let targets = Targets::with_vectors(shapes.clone(), vectors);
        assert_eq!(targets.nearest(&line(&[0.0])), Some((40, 5.0)));
        let found = targets.search(&line(&[0.0]), (0..80).rev(), Order::AsGiven, 1.0);
        assert_eq!(found.matches, (40..80).map(|index| (index, 5.0)).collect::<Vec<_>>());
        assert_eq!(found.cells, 2 * 40);
    }
}

#[test]
fn far_shapes_with_near_ends_are_abandoned_early() {
    let bulge = |height: f32| line(&(0..30).map(|step| if step % 29 == 0 { 0.0 } else { height }).collect::<Vec<_>>());
    let shapes: Vec<Shape> = (0..160).map(|index| bulge(if index == 0 { 1.1 } else { 5.0 })).collect();
    for vectors in Vectors::available() {
        let found = Targets::with_vectors(shapes.clone(), vectors).search(&bulge(1.0), 0..160, Order::AsGiven, 1.0);
        assert!(found.matches[0].0 == 0 && found.cells < 160 * 30 * 30 / 4, "{found:?}");
    }
}

#[test]
fn a_matrix_past_the_limit_is_refused_before_it_is_allocated() {
    let dots = Targets::new(vec![line(&[0.0]); 46_342]);
    assert!(matches!(all_pairs(&dots, &Silent), Err(Error::Limit(_))));
    assert_eq!(dots.nearest(&line(&[2.0])), Some((0, 4.0)));
}
