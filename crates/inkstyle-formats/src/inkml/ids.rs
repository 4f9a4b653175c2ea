use std::collections::HashMap;

use crate::fault::quoted;
use crate::xml::Element;

/// Elements by their ids.
pub struct Ids<'e>(HashMap<String, &'e Element<'e>>);

impl<'e> Ids<'e> {
    pub fn of(root: &'e Element<'e>) -> Self {
        const TARGETS: [&str; 8] =
            ["trace", "traceGroup", "traceView", "context", "traceFormat", "inkSource", "canvasTransform", "mapping"];
        let mut ids = HashMap::new();
        for element in root.descendants().filter(|element| TARGETS.contains(&element.name())) {
            if let Some(id) = element.attribute("id") {
                // CROHME may number its traces and its groups alike, and refers only to traces.
                let known = ids.entry(id.into_owned()).or_insert(element);
                if known.name() != "trace" && element.name() == "trace" {
                    *known = element;
                }
            }
        }
        Self(ids)
    }

    /// What the attribute `name` of `element` refers to, if it has one.
    pub fn follow(&self, element: &Element, name: &str) -> Result<Option<&'e Element<'e>>, String> {
        let Some(reference) = element.attribute(name) else { return Ok(None) };
        let id = reference.trim().trim_start_matches('#');
        match self.0.get(id) {
            None if !id.starts_with("Default") => {
                Err(format!("{name} is {}, which is not in this file", quoted(&reference)))
            }
            target => Ok(target.copied()),
        }
    }
}
