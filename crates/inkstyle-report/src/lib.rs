//! inkstyle's results as HTML and SVG. This crate draws; it computes nothing.

pub mod atlas;
pub mod audit;
pub mod draw;
pub mod evidence;
pub mod figures;
mod links;
pub mod results;
mod script;
pub mod sheet;
pub mod tables;
mod unread;
