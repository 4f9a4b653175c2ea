//! The main job: both papers' analyses of one corpus, in this process or spread over several.

mod adjustment;
mod anonymize;
mod association;
mod attribute_tests;
mod axes;
mod characters;
mod cohort;
mod limits;
mod markers;
mod model;
mod pipeline;
mod settings;
pub mod sharding;
mod structure;
mod summary;
mod tables;
mod tasks;
mod text;
mod traits;
mod writer_map;

pub use anonymize::anonymize;
pub use association::{Association, Untestable};
pub use axes::StyleAxis;
pub use characters::CharacterStudy;
pub use markers::Marker;
pub use model::{Model, Placement, Spot};
pub use pipeline::Study;
pub use settings::{MapOptions, Settings};
pub use structure::{Grouping, Structure};
pub use summary::{AttributeSummary, CharacterSummary, MapSummary, Summary, TextSummary};
pub use tables::{Table, Values};
pub use tasks::{Outcome, Shard, Task, Workers};
pub use text::TextStudy;
pub use traits::{Census, Trait};
pub use writer_map::WriterMap;
