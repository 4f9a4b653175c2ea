//! Remakes the built-in models from synthetic writing alone, all of them or those named. Run it in the root of the
//! repository: `cargo run --release --example train_latin -- [cutter] [recognizer] [reader]`.

use inkstyle::recognition::{Recognizer, Training};
use inkstyle::text::{Cutter, Reader};
use inkstyle::{Saved, Silent};
use inkstyle_core::synthetic::varied_characters;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let named = Vec::from_iter(std::env::args().skip(1));
    for model in if named.is_empty() { ["cutter", "recognizer", "reader"].map(String::from).into() } else { named } {
        let (path, bytes) = match model.as_str() {
            "cutter" => {
                ("core/src/text/latin-cutter.weights", Cutter::from_synthetic_writing(200_000, &Silent)?.into_weights())
            }
            "recognizer" => (
                "storage/latin/recognizer.inkstyle",
                Recognizer::train(&varied_characters(2000, 0), &Training::default(), &Silent)?.to_bytes(),
            ),
            "reader" => {
                ("storage/latin/reader.inkstyle", Reader::from_synthetic_writing(100_000, 0.6, &Silent)?.to_bytes())
            }
            _ => return Err("the models are cutter, recognizer and reader".into()),
        };
        std::fs::write(format!("crates/inkstyle-{path}"), bytes)?;
    }
    Ok(())
}
