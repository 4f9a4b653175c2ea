//! Xournal and Xournal++ notebooks. They record no time.

use super::erasing::{Page, Point};
use crate::draft::Findings;
use crate::fault::Fault;
use crate::points::push_numbers;
use crate::xml::{self, Element};

/// They count typographic points.
const UNITS_A_MILLIMETRE: f64 = 72.0 / 25.4;

pub fn read(text: &str, findings: &mut Findings) -> Result<(), Fault> {
    for sheet in xml::parse(text)?.children.iter().filter(|child| child.name() == "page") {
        let mut page = Page::default();
        for stroke in sheet.descendants().filter(|element| element.name() == "stroke") {
            let (points, width) = points_and_width(stroke)?;
            match stroke.attribute("tool").as_deref() {
                Some("eraser") => page.erase_along(&points, width)?,
                Some("highlighter") => {}
                _ => page.draw(points),
            }
        }
        page.add_to(findings, sheet.line, Some(UNITS_A_MILLIMETRE));
    }
    Ok(())
}

/// `width` has the pen's own, and with a tablet then that of each step, which goes by the pressure.
fn points_and_width(stroke: &Element) -> Result<(Vec<Point>, f64), Fault> {
    let numbers = |text: &str| {
        let mut values = Vec::new();
        // Old versions wrote the decimal mark of the user's language.
        push_numbers(&text.replace(',', "."), &mut values)
            .map(|()| values)
            .map_err(|(_, message)| Fault::new(stroke.line, message))
    };
    let (places, widths) = (numbers(&stroke.text)?, numbers(&stroke.attribute("width").unwrap_or_default())?);
    let (places, []) = places.as_chunks() else { return Err(Fault::new(stroke.line, "a stroke has an x without a y")) };
    let (&width, steps) = widths.split_first().unwrap_or((&1.0, &[]));
    let pressure =
        |at: usize| steps.get(at).or(steps.last()).filter(|_| width > 0.0).map_or(f64::NAN, |step| step / width);
    Ok((places.iter().enumerate().map(|(at, &[x, y])| [x, y, f64::NAN, pressure(at)]).collect(), width))
}
