//! Names ink as an app gets it from a pen, with no reader of files compiled:
//! `cargo run --release --no-default-features --example recognize_strokes [RECOGNIZER]`

use inkstyle::ink::{Ink, Sample};
use inkstyle::recognition::{Choices, Recognizer, Training};
use inkstyle::synthetic::Population;
use inkstyle::{Result, Saved, Silent};

fn main() -> Result<()> {
    let recognizer = match std::env::args_os().nth(1) {
        Some(path) => Recognizer::load(path)?,
        None => {
            let digits = Population { classes: Some("0123456789".into()), words: 0, ..Population::default() };
            Recognizer::train(&digits.corpus(), &Training::default(), &Silent)?
        }
    };
    let seven = Sample::new(Ink::new([vec![[0.0, 0.0], [60.0, 0.0], [20.0, 100.0]]])?);
    for candidate in recognizer.recognize(&seven, &Choices::default())?.candidates {
        println!("{} {:.3}", candidate.label, candidate.probability);
    }
    Ok(())
}
