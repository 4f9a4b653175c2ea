//! inkstyle's results as HTML and SVG. This crate draws; it computes nothing.

pub mod audit;
pub mod draw;
pub mod evidence;
pub mod sheet;
