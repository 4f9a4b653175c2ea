//! Prototypes and their component planes.

use inkstyle_core::study::{CharacterStudy, WriterMap};

use super::names::clipped;
use super::sheet::Sheet;
use crate::draw::{Anchor, Axis, Chart, Glyph, Ramp, Series, Svg};

const WIDTH: f64 = 864.0;
const GLYPH: f64 = 64.0;
/// If fewer planes than this are wide, the widest of the others are shown too.
const FEWEST_PLANES: usize = 12;
/// The most cells in all planes together, which bounds the figure's bytes.
const MOST_CELLS: usize = 30_000;

/// How many planes a figure of at most `most` shows.
pub(crate) fn planes_shown(part: &CharacterStudy, map: &WriterMap, most: usize) -> usize {
    let (order, wide) = part.components_by_range();
    wide.min(most).min(MOST_CELLS / map.map.lattice().units()).max(FEWEST_PLANES).min(order.len())
}

/// The paper's figure 2: the widest component planes, each beside its prototype.
pub(crate) fn planes(part: &CharacterStudy, map: &WriterMap, most: usize) -> Svg {
    const ACROSS: usize = 6;
    let (sheet, prototypes, shown) = (Sheet(map.map.lattice()), part.prototypes(), planes_shown(part, map, most));
    let scale = sheet.fit([64.0, 104.0]);
    let pitch = [WIDTH / ACROSS as f64, (sheet.size()[1] * scale).max(GLYPH + 32.0) + 16.0];
    let foot = pitch[1] * shown.div_ceil(ACROSS) as f64;
    let mut svg = Svg::new(WIDTH, foot + 32.0, "The widest component planes, each beside its prototype");
    for (slot, &component) in part.components_by_range().0[..shown].iter().enumerate() {
        let (number, plane) = (part.shared[component], map.map.codebook().column(component));
        let (prototype, ramp) = (prototypes[number], Ramp::over(plane.clone()));
        let [x, y] = [(slot % ACROSS) as f64 * pitch[0], (slot / ACROSS) as f64 * pitch[1]];
        svg.link(&crate::links::prototype(prototype), &prototype.name, |svg| {
            svg.area(format_args!("M{x:.0} {y:.0}h{:.0}v{:.0}H{x:.0}z", pitch[0], pitch[1]), "#0000");
            svg.group([x, y], GLYPH / Glyph::SIDE, |svg| svg.raw(Glyph::new(&prototype.example.shape)));
            svg.text([x + GLYPH / 2.0, y + GLYPH + 12.0], Anchor::Middle, &clipped(&prototype.name, 9));
            svg.group([x + GLYPH / 2.0, y + GLYPH + 25.0], 0.8, |svg| {
                svg.text([0.0, 0.0], Anchor::Middle, &format!("{:.2}–{:.2}", ramp.low.max(0.0), ramp.high));
            });
            let cells = plane.enumerate().map(|(unit, value)| (sheet.centre(unit), value));
            svg.group([x + GLYPH + 2.0, y + 2.0], scale, |svg| sheet.paint(svg, cells, false, ramp));
        });
    }
    Ramp::legend(&mut svg, [4.0, foot + 2.0], ["least used", "most used"]);
    svg
}

/// The paper's figure 3.
pub(crate) fn ranges(part: &CharacterStudy, map: &WriterMap) -> Svg {
    let order = part.components_by_range().0;
    let points =
        order.iter().enumerate().map(|(rank, &component)| [(rank + 1) as f64, f64::from(map.ranges[component])]);
    let chart = Chart {
        x: Axis::new("Component planes, widest first"),
        y: Axis::new("Range on the map"),
        series: vec![Series { points: points.collect(), ..Series::default() }],
        level: Some((0.3, "wide".into())),
        ..Chart::default()
    };
    chart.figure([640.0, 280.0], "The ranges of the component planes, in falling order")
}

/// Every prototype, class after class.
pub(crate) fn prototypes(part: &CharacterStudy) -> Svg {
    const ACROSS: usize = 20;
    const PITCH: [f64; 2] = [GLYPH, GLYPH + 20.0];
    let prototypes = part.prototypes();
    let rows = prototypes.len().div_ceil(ACROSS).max(1);
    let mut svg = Svg::new(PITCH[0] * ACROSS as f64, PITCH[1] * rows as f64, "Every prototype");
    for (slot, prototype) in prototypes.iter().enumerate() {
        let [x, y] = [(slot % ACROSS) as f64 * PITCH[0], (slot / ACROSS) as f64 * PITCH[1]];
        svg.group([x, y], GLYPH / Glyph::SIDE, |svg| svg.raw(Glyph::new(&prototype.example.shape)));
        svg.text([x + GLYPH / 2.0, y + GLYPH + 10.0], Anchor::Middle, &clipped(&prototype.name, 9));
    }
    svg
}
