//! Prints each writer's place on the map and their nearest writers: `cargo run --release --example map_writers DATA...`

use inkstyle::formats::{ReadOptions, read};
use inkstyle::study::{Settings, Study};
use inkstyle::{Result, Silent};

fn main() -> Result<()> {
    let corpus = read(std::env::args_os().skip(1), &ReadOptions::default(), &Silent)?;
    corpus.skipped.iter().for_each(|problem| eprintln!("skipped {problem}"));
    let study = Study::run(&corpus, &Settings::default(), &Silent)?;
    for placement in study.model().place(&corpus)? {
        if let Some(spot) = placement.spot() {
            let others: Vec<&str> =
                spot.nearest.iter().filter(|&other| *other != placement.writer).map(|id| &**id).collect();
            println!("{}: row {}, column {}, near {}", placement.writer, spot.row, spot.column, others.join(", "));
        }
    }
    Ok(())
}
