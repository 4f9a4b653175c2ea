//! The one test of whether two inks are the same.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Ink, Recording};

/// Ink whose step changes fewer times than this is a dot or a dash, which anyone may make twice.
const FEWEST_CHANGES: usize = 8;

/// Equal for copies of one ink, wherever they lie and whatever their scale.
///
/// Dots and dashes look alike by chance, so they are equal only if their very coordinates are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    hash: u64,
    is_telling: bool,
}

impl Fingerprint {
    /// Of the bytes that [`Recording::on_grid`] gives; `None` for a dot or a dash.
    pub(crate) fn of_grid(grid: &[u8]) -> Option<Self> {
        let value = |point: &[u8; 4], at: usize| i32::from(u16::from_le_bytes([point[at], point[at + 1]]));
        // Rounding to the grid can change an even step by 2.
        let changes_step = |three: &&[[u8; 4]]| {
            [0, 2].iter().any(|&at| (value(&three[0], at) - 2 * value(&three[1], at) + value(&three[2], at)).abs() > 2)
        };
        let is_telling = grid.as_chunks().0.windows(3).filter(changes_step).nth(FEWEST_CHANGES - 1).is_some();
        is_telling.then(|| Self { hash: xxh3_64(grid), is_telling })
    }

    /// Whether the ink is so particular that no hand would repeat it, and an equal one must be a copy.
    pub fn is_telling(self) -> bool {
        self.is_telling
    }
}

/// Ink, or something that stands in for it.
pub trait Fingerprinted {
    /// The fingerprint of the pen-down coordinates.
    fn fingerprint(&self) -> Fingerprint;
}

impl Fingerprinted for Ink {
    fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of_grid(&self.on_grid()).unwrap_or_else(|| {
            // Adding zero makes -0 and 0 the same.
            let exact = self.square_points().flatten().flat_map(|value| (value + 0.0).to_le_bytes());
            Fingerprint { hash: xxh3_64(&exact.collect::<Vec<u8>>()), is_telling: false }
        })
    }
}

impl Recording {
    /// The steps along the longer side of [`on_grid`](Self::on_grid).
    pub(crate) const GRID: f64 = u16::MAX as f64;

    /// The pen-down points without place or scale: x and y as little-endian u16, from the corner of their square.
    pub(crate) fn on_grid(&self) -> Vec<u8> {
        /// Whole coordinates often fall halfway between two steps. They go up, whatever rounding a move left in them.
        const HALF: f64 = 0.5 + 1e-6;
        let frame = self.frame();
        let mut grid = Vec::with_capacity(4 * self.strokes.iter().map(|stroke| stroke.points.len()).sum::<usize>());
        for point in self.strokes.iter().flat_map(|stroke| frame.fit(stroke)) {
            grid.extend_from_slice(
                point.map(|value| ((value * Self::GRID + HALF) as u16).to_le_bytes()).as_flattened(),
            );
        }
        grid
    }
}
