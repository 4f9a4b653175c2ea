//! Drawing that every page shares. Figures use `currentColor`, so they follow a page's light or dark theme and are
//! black in a file of their own.

mod chart;
mod colour;
mod ink;
mod svg;

pub(crate) use chart::tick_label;
pub use chart::{Axis, Chart, Series};
pub use colour::{Ramp, category};
pub use ink::{Glyph, Polyline, handwriting, legible, markers, path_data, polylines};
pub use svg::{Anchor, Svg, escaped};
