//! Remakes the built-in models from synthetic writing alone. Run it in the root of the repository, for one of them:
//! `cargo run --release --example train_latin -- cutter|recognizer|reader`. The reader takes the built-in cutter along.

use inkstyle::recognition::{Recognizer, Training};
use inkstyle::text::{Cutter, Reader};
use inkstyle::{Saved, Silent};
use inkstyle_core::synthetic::varied_characters;

fn knob(name: &str, usual: f32) -> f32 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(usual)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (path, bytes) = match std::env::args().nth(1).as_deref() {
        Some("cutter") => {
            ("core/src/text/latin-cutter.weights", Cutter::from_synthetic_writing(200_000, &Silent)?.into_weights())
        }
        Some("recognizer") => {
            let training = Training { effort: knob("EFFORT", 1.0), ..Training::default() };
            (
                "storage/latin/recognizer.inkstyle",
                Recognizer::train(&varied_characters(knob("EACH", 2000.0) as usize, 0), &training, &Silent)?.to_bytes(),
            )
        }
        Some("reader") => (
            "storage/latin/reader.inkstyle",
            Reader::from_synthetic_writing(knob("EACH", 100_000.0) as usize, knob("EFFORT", 0.6), &Silent)?.to_bytes(),
        ),
        _ => return Err("say which to make: cutter, recognizer or reader".into()),
    };
    Ok(std::fs::write(std::env::var("OUT").unwrap_or(format!("crates/inkstyle-{path}")), bytes)?)
}
