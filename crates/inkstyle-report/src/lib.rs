//! inkstyle's results as HTML and SVG. This crate makes pages and answers them; the methods are the core's.

pub mod atlas;
pub mod audit;
pub mod collect;
pub mod draw;
pub mod evidence;
pub mod figures;
mod links;
pub mod pad;
pub mod results;
mod script;
pub mod sheet;
pub mod tables;
mod unread;
