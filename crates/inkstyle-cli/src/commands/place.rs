use std::path::PathBuf;

use inkstyle_core::study::{Model, Placement};
use inkstyle_report::results::model_in;
use inkstyle_storage::Saved;

use crate::context::Context;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Arguments {
    /// The results of `analyze`, or the model among them
    #[arg(value_name = "DIR")]
    results: PathBuf,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let model = Model::load(model_in(&self.results))?;
        let placements = model.place(&self.input.read(context)?)?;
        for Placement { writer, .. } in placements.iter().filter(|placement| placement.spot().is_none()) {
            context.terminal.warn(format_args!("{writer} wrote nothing that the maps know, and has no place"));
        }
        if context.json {
            return Ok(context.terminal.json_lines(&placements)?);
        }
        let rows = placements.iter().flat_map(|Placement { writer, by_characters, by_text, .. }| {
            [("characters", by_characters), ("text", by_text)].into_iter().filter_map(move |(basis, spot)| {
                let spot = spot.as_ref()?;
                let numbers = [spot.row, spot.column, spot.cluster].map(|number| number.to_string());
                Some(
                    [writer.to_string(), basis.to_owned()]
                        .into_iter()
                        .chain(numbers)
                        .chain([spot.nearest.join(", ")])
                        .collect(),
                )
            })
        });
        Ok(context.terminal.table(&["Writer", "Map", "Row", "Column", "Cluster", "Nearest writers"], rows)?)
    }
}
