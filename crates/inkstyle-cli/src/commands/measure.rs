use std::path::PathBuf;

use inkstyle_core::base::counted;
use inkstyle_core::measures::{self, MeasureSettings, Per};
use inkstyle_core::study::Table;
use inkstyle_report::tables::write_csv;
use inkstyle_storage::FileKind;

use crate::context::Context;
use crate::input::{Input, choice};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The table to write; its data dictionary goes beside it
    #[arg(short, long, value_name = "FILE.csv")]
    output: PathBuf,
    /// What gets a row
    #[arg(long, value_name = "UNIT", default_value = "sample", value_parser = choice::<Per>())]
    per: Per,
    #[command(flatten)]
    measuring: Measuring,
}

#[derive(clap::Args)]
pub struct Measuring {
    /// Filter out faster movement than this before taking derivatives
    #[arg(long, value_name = "HZ", default_value_t = MeasureSettings::default().cutoff)]
    cutoff: f64,
    /// Count a longer rest or gap than this as a pause
    #[arg(long, value_name = "SECONDS", default_value_t = MeasureSettings::default().pause)]
    pause: f64,
    /// Add the median, quartiles, percentiles and trend of speed, pressure and each other quantity with many values
    #[arg(long)]
    statistics: bool,
}

impl Measuring {
    pub fn settings(&self) -> inkstyle_core::Result<MeasureSettings> {
        let settings = MeasureSettings { cutoff: self.cutoff, pause: self.pause, statistics: self.statistics };
        settings.check().map(|()| settings)
    }
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let settings = self.measuring.settings()?;
        let beside = self
            .output
            .with_file_name(format!("{}-dictionary.csv", self.output.file_stem().unwrap_or_default().display()));
        let [table, dictionary] = [&self.output, &beside].map(|path| self.input.output(path, FileKind::Plain, context));
        let (mut table, mut dictionary) = (table?, dictionary?);
        let corpus =
            if self.per == Per::Writer { self.input.read_with_writers(context)? } else { self.input.read(context)? };
        let rows = measures::measure(&corpus, self.per, &settings, context.seed, &context.terminal)?;
        anyhow::ensure!(
            !rows.is_empty(),
            "there is nothing to measure; letters can be found only in text that has labels"
        );
        table.write(|out| write_csv(&Table::of_measures(&rows, &corpus.attributes), out))?;
        dictionary.write(|out| write_csv(&Table::dictionary(&rows), out))?;
        if rows.iter().any(|row| row.in_millimetres != Some(true)) {
            context
                .terminal
                .note("note: some lengths are in their tablet's units; pass --resolution UNITS_PER_MM for millimetres");
        }
        if context.json {
            return Ok(context.terminal.json_lines([serde_json::json!({"rows": rows.len(), "settings": settings})])?);
        }
        let (rows, table) = (counted(rows.len(), "row"), self.output.display());
        Ok(context.terminal.line(format_args!(
            "Wrote {rows} to {table}, filtered at {} Hz; {} explains the columns",
            settings.cutoff,
            beside.display()
        ))?)
    }
}
