//! inkstyle's results as HTML and SVG. This crate draws; it computes nothing.

pub mod evidence;
pub mod sheet;
