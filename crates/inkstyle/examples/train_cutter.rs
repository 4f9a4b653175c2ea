//! Makes the built-in cutter's weights anew, from synthetic writing alone. It takes about two minutes on two cores:
//!
//! `cargo run --release --example train_cutter -- crates/inkstyle-core/src/text/latin-cutter.weights`

use inkstyle::Silent;
use inkstyle::text::Cutter;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write")?;
    Ok(std::fs::write(path, Cutter::from_synthetic_writing(200_000, &Silent)?.into_weights())?)
}
