use rand::RngExt;
use rand_distr::StandardNormal;
use serde_json::Value;

use super::*;
use crate::base::{Silent, seeded};
use crate::math::Matrix;

fn numbers(value: &Value) -> Vec<f32> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        other => vec![other.as_f64().map_or(f32::NAN, |number| number as f32)],
    }
}

fn farthest(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).map(|(x, y)| (x - y).abs()).fold(0.0, f32::max)
}

fn gaussian(rows: usize, deviations: &[f32]) -> Matrix {
    let mut random = seeded(1, "data");
    Matrix::from_fn(rows, deviations.len(), |_, column| deviations[column] * random.sample::<f32, _>(StandardNormal))
}

#[test]
fn agrees_with_som_toolbox() {
    let case: Value = serde_json::from_str(include_str!("../../tests/cases/som-toolbox.json")).unwrap();
    let data = Matrix::new(60, 6, numbers(&case["data"]));
    let toolbox_start = Matrix::new(24, 6, numbers(&case["initial_codebook"]));
    let settings = MapSettings { radii: Vec::new(), ..MapSettings::new(Lattice::hexagonal(6, 4)) };

    // The signs of principal directions are arbitrary, so the toolbox's start is ours up to a mirroring.
    let start = settings.train(&data, &Silent).unwrap();
    let mirrored = |(down, across): (bool, bool)| {
        let unit = |unit: usize| {
            (if down { 5 - unit / 4 } else { unit / 4 }) * 4 + if across { 3 - unit % 4 } else { unit % 4 }
        };
        farthest(start.codebook().select_rows(&(0..24).map(unit).collect::<Vec<_>>()).values(), toolbox_start.values())
    };
    assert!([(false, false), (false, true), (true, false), (true, true)].into_iter().any(|flip| mirrored(flip) < 1e-4));

    let radii = numbers(&case["radii"]).into_iter().map(f64::from).collect();
    let map = MapSettings { radii, start: Start::Codebook(toolbox_start), ..settings }.train(&data, &Silent).unwrap();
    assert!(farthest(map.codebook().values(), &numbers(&case["codebook"])) < 1e-4);
    assert!(farthest(map.u_matrix().values(), &numbers(&case["u_matrix"])) < 1e-4);
    let cells: Vec<f32> = map.winners(&data).iter().flat_map(|unit| [(unit / 4) as f32, (unit % 4) as f32]).collect();
    assert_eq!(cells, numbers(&case["best_units"]));
    let quality = map.quality(&data);
    assert!((quality.quantization_error - case["quantization_error"].as_f64().unwrap()).abs() < 1e-4);
    assert!((quality.topographic_error - case["topographic_error"].as_f64().unwrap()).abs() < 1e-4);
}

#[test]
fn batch_training_matches_its_formula_on_every_lattice_and_metric() {
    // With 141 components the winners are tracked from epoch to epoch.
    for (components, rows, columns, topology, metric) in [
        (21, 11, 7, Topology::Hexagonal, Metric::Euclidean),
        (21, 7, 11, Topology::Rectangular, Metric::CityBlock),
        (21, 20, 10, Topology::Hexagonal, Metric::Angle),
        (21, 1, 5, Topology::Hexagonal, Metric::Euclidean),
        (141, 11, 7, Topology::Hexagonal, Metric::Euclidean),
        (141, 3, 11, Topology::Rectangular, Metric::CityBlock),
    ] {
        let mut data = gaussian(50, &vec![1.0; components]);
        (0..data.values().len()).step_by(8).for_each(|index| data.values_mut()[index] = f32::NAN);
        let lattice = Lattice { rows, columns, topology };
        let mut settings = MapSettings { radii: Vec::new(), start: Start::Random, metric, ..MapSettings::new(lattice) };
        let mut plain = settings.train(&data, &Silent).unwrap().codebook().clone();
        settings.radii = vec![2.0, 1.5, 1.0, 1.0, 1.0, 1.0];
        for radius in &settings.radii {
            let winner = |row| {
                let distance = |unit: &usize| metric.between(row, plain.row(*unit));
                (0..lattice.units()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
            };
            let winners: Vec<usize> = data.iter_rows().map(winner).collect();
            plain = Matrix::from_fn(lattice.units(), data.columns(), |unit, column| {
                let (mut sum, mut weight) = (0.0, 0.0);
                for (value, &winner) in data.column(column).zip(&winners).filter(|(value, _)| !value.is_nan()) {
                    let h = (-lattice.squared_distance(unit, winner) / (2.0 * radius * radius)).exp();
                    (sum, weight) = (sum + h * f64::from(value), weight + h);
                }
                (sum / weight) as f32
            });
        }
        assert!(farthest(settings.train(&data, &Silent).unwrap().codebook().values(), plain.values()) < 1e-4);
    }
}

#[test]
fn inner_units_have_six_or_four_neighbours_on_tall_and_wide_sheets() {
    let neighbours = |lattice: Lattice, unit| lattice.neighbours(unit).collect::<Vec<_>>();
    assert_eq!(neighbours(Lattice::hexagonal(11, 7), 8), [1, 2, 7, 9, 15, 16]);
    assert_eq!(neighbours(Lattice::hexagonal(7, 11), 23), [11, 12, 22, 24, 33, 34]);
    assert_eq!(neighbours(Lattice { rows: 7, columns: 11, topology: Topology::Rectangular }, 12), [1, 11, 13, 23]);
}

#[test]
fn the_linear_start_spans_the_first_two_directions() {
    let data = gaussian(2000, &[1.0, 10.0, 10.0_f32.sqrt()]);
    let settings = MapSettings { radii: Vec::new(), ..MapSettings::new(Lattice::hexagonal(5, 3)) };
    let ranges = settings.train(&data, &Silent).unwrap().component_ranges();
    assert!(ranges[0] < 0.3 && (ranges[1] - 20.0).abs() < 1.0 && (ranges[2] - 6.3).abs() < 0.6, "{ranges:?}");
}

#[test]
fn wide_complete_data_starts_as_it_would_with_an_empty_row() {
    let data = gaussian(12, &[5.0, 3.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let padded = Matrix::from_rows(8, data.iter_rows().chain([&[f32::NAN; 8][..]]));
    let settings = MapSettings { radii: Vec::new(), ..MapSettings::new(Lattice::hexagonal(4, 3)) };
    let [thin, whole] = [data, padded].map(|data| settings.train(&data, &Silent).unwrap());
    assert!(farthest(thin.codebook().values(), whole.codebook().values()) < 1e-4);
}

#[test]
fn training_by_products_gives_the_plain_codebook() {
    let data = gaussian(37, &Vec::from_iter((1..=40).map(|rank| 5.0 / rank as f32)));
    // An empty row changes nothing but the way.
    let padded = Matrix::from_rows(40, data.iter_rows().chain([&[f32::NAN; 40][..]]));
    for topology in [Topology::Hexagonal, Topology::Rectangular] {
        let settings = MapSettings::new(Lattice { rows: 7, columns: 4, topology });
        let [fast, plain] = [&data, &padded].map(|data| settings.train(data, &Silent).unwrap());
        assert!(farthest(fast.codebook().values(), plain.codebook().values()) < 1e-4);
    }
}

#[test]
fn degenerate_data_gives_finite_results_with_every_option() {
    let nan = f32::NAN;
    let equal_rows_and_an_empty_column = Matrix::new(2, 3, vec![1.0, nan, 2.0, 1.0, nan, 2.0]);
    let never_known_together = Matrix::new(5, 2, vec![1.0, nan, 3.0, nan, nan, 4.0, nan, 9.0, nan, nan]);
    for data in [equal_rows_and_an_empty_column, never_known_together, Matrix::filled(1, 1, 0.0)] {
        for training in [Updates::Batch, Updates::Sequential(Neighbourhood::Bubble)] {
            for (start, metric) in [(Start::Linear, Metric::Euclidean), (Start::Random, Metric::Angle)] {
                for lattice in [Lattice::hexagonal(1, 1), Lattice::hexagonal(3, 40)] {
                    let settings =
                        MapSettings { lattice, radii: vec![1.0], start: start.clone(), training, metric, seed: 0 };
                    let map = settings.train(&data, &Silent).unwrap();
                    assert!(map.quality(&data).quantization_error.is_finite());
                    assert!(map.u_matrix().values().iter().all(|height| height.is_finite()));
                    assert!(map.completed(&data).values().iter().all(|value| value.is_finite()));
                }
            }
        }
    }
}

#[test]
fn either_training_keeps_planted_clusters_apart() {
    let noise = gaussian(120, &[0.3; 8]);
    let data = Matrix::from_fn(120, 8, |row, column| noise[(row, column)] + if column == row % 5 { 3.0 } else { 0.0 });
    for training in [Updates::Batch, Updates::Sequential(Neighbourhood::Gaussian)] {
        let map = MapSettings { training, ..MapSettings::new(Lattice::hexagonal(8, 5)) }.train(&data, &Silent).unwrap();
        let units = map.winners(&data);
        assert!((0..120).all(|row| (0..row).all(|other| units[row] != units[other] || row % 5 == other % 5)));
    }
}
