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

/// Office counts hundredths of a millimetre on both axes. The resolution that it declares is that of the screen.
pub const OFFICE_RESOLUTION: [f64; 2] = [100.0; 2];

/// Whether Office wrote a document, by its own name for the ink source or by its own namespace.
pub fn is_by_office(root: &Element) -> bool {
    let shows_it = |element: &Element| match element.name() {
        "inkSource" => element
            .attribute("id")
            .is_some_and(|id| id.strip_prefix("inkSrc").is_some_and(|rest| rest.parse::<u32>().is_ok())),
        "context" => element.attributes().any(|(_, value)| value == "http://schemas.microsoft.com/ink/2010/main"),
        _ => false,
    };
    root.descendants().take(200).any(shows_it)
}

/// ImadocSen's `captureTime` has the day in its attributes.
pub fn capture_day(element: &Element) -> Option<String> {
    let [year, month, day] = ["year", "month", "day"].map(|part| element.attribute(part)?.trim().parse::<u32>().ok());
    Some(format!("{}-{:02}-{:02}", year?, month?, day?))
}

/// ImadocSen names its writers anew in each file, as `writer3-sentence12`.
pub fn without_item(name: &str) -> &str {
    name.rsplit_once("-sentence").filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(writer, _)| writer)
}
