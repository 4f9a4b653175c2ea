//! Where the cells of a map lie in a figure.

use std::fmt::Write;

use inkstyle_core::som::{Lattice, Topology};

use crate::draw::{Ramp, Svg};

/// Neighbours are this far apart, so that whole numbers are fine enough.
pub(crate) const PITCH: f64 = 40.0;

#[derive(Clone, Copy)]
pub(crate) struct Sheet(pub Lattice);

impl Sheet {
    fn is_hexagonal(self) -> bool {
        self.0.topology == Topology::Hexagonal
    }

    pub fn centre(self, unit: usize) -> [f64; 2] {
        let [x, y] = self.0.position(unit);
        [(x + 0.5) * PITCH, (y + 0.6) * PITCH]
    }

    pub fn size(self) -> [f64; 2] {
        let overhang = if self.is_hexagonal() && self.0.rows > 1 { 0.5 } else { 0.0 };
        [(self.0.columns as f64 + overhang) * PITCH, self.centre(self.0.units() - 1)[1] + 0.6 * PITCH]
    }

    /// The scale at which the sheet fits a box.
    pub fn fit(self, [width, height]: [f64; 2]) -> f64 {
        (width / self.size()[0]).min(height / self.size()[1])
    }

    /// Path data for a cell, after a move to its centre. A half cell is for the U-matrix.
    pub fn outline(self, half: bool) -> &'static str {
        match (self.is_hexagonal(), half) {
            (true, false) => "m0-23 20 11v24l-20 11-20-11v-24z",
            (true, true) => "m0-12 10 6v12l-10 6-10-6v-12z",
            (false, false) => "m-20-20h40v40h-40z",
            (false, true) => "m-10-10h20v20h-20z",
        }
    }

    pub fn cell(self, unit: usize) -> String {
        let [x, y] = self.centre(unit);
        format!("M{x:.0} {y:.0}{}", self.outline(false))
    }

    /// Colours cells, given as centre and value, with one path for each step of the ramp.
    pub fn paint(self, svg: &mut Svg, cells: impl Iterator<Item = ([f64; 2], f32)>, half: bool, ramp: Ramp) {
        let mut paths = vec![String::new(); Ramp::STEPS];
        for ([x, y], value) in cells {
            let _ = write!(paths[ramp.step(value)], "M{x:.0} {y:.0}{}", self.outline(half));
        }
        for (step, data) in paths.iter().enumerate().filter(|(_, data)| !data.is_empty()) {
            // The outline closes the hairlines between cells.
            let colour = Ramp::colour(step);
            svg.raw(format_args!(
                r#"<path d="{data}" fill="{colour}" stroke="{colour}" stroke-width="{}"/>"#,
                if half { 1 } else { 4 }
            ));
        }
    }
}
