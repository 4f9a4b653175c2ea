//! What single corpora do that the standard does not say.

use crate::xml::Element;

/// CROHME lists a formula's symbols in a group whose "truth" only says how they were found.
pub fn lists_symbols(group: &Element, label: Option<&str>) -> bool {
    const METHODS: [&str; 4] = ["Segmentation", "From ITF", "Connected Strk", "Closest Strk"];
    let links_to_formula =
        |symbol: &Element| symbol.child("annotationXML").is_some_and(|link| link.attribute("href").is_some());
    let mut symbols = group.children.iter().take(8).filter(|child| child.name() == "traceGroup").peekable();
    symbols.peek().is_some_and(|symbol| symbol.child("traceView").is_some())
        && (label.is_some_and(|label| METHODS.contains(&label)) || symbols.any(links_to_formula))
}

/// ImadocSen names its writers anew in each file, as `writer3-sentence12`.
pub fn without_item(name: &str) -> &str {
    name.rsplit_once("-sentence").filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(writer, _)| writer)
}
