//! The limits of the methods that apply to the data at hand.

use super::Study;
use crate::base::counted;

/// Handwriting is not yet automatic before about this age.
const GROWN_UP: f64 = 16.0;

impl Study {
    /// Whole sentences. What could not be computed is in [`gaps`](Self::gaps).
    pub fn limits(&self) -> Vec<String> {
        let mut limits = vec![
            "The styles and maps leave size, pressure and overall speed aside; measures.csv has those.".to_owned(),
        ];
        let ages = self
            .census
            .writers
            .iter()
            .filter_map(|writer| self.attributes.get(writer)?.get("age")?.parse::<f64>().ok());
        let children = ages.filter(|&age| age < GROWN_UP).count();
        if children > 0 && self.text.is_some() {
            let count = counted(children, "writer");
            limits.push(format!("The data has {count} under {GROWN_UP}. The authors of the stroke method found it unsuited to children's writing, whose movements are less fluent."));
        }
        if self.characters.is_some() {
            limits.push("Characters are compared only with others of the same label and number of strokes, and without their timing.".into());
        }
        limits
    }
}
