//! The U-matrix, and the writers in their cells.

use inkstyle_core::base::counted;
use inkstyle_core::study::{Study, WriterMap};

use super::sheet::{PITCH, Sheet};
use crate::draw::{Anchor, Ramp, Svg, category, escaped};
use crate::links;

const ROOM: [f64; 2] = [400.0, 560.0];
const LEGEND_WIDTH: f64 = 200.0;
/// Successive dots turn by this angle, which packs any number of them evenly.
const GOLDEN_ANGLE: f64 = 2.399_963;

/// A figure with the sheet at its top and `below` pixels of room under it; also the sheet's scale and foot.
fn framed(sheet: Sheet, below: f64, title: &str) -> (Svg, f64, f64) {
    let scale = sheet.fit(ROOM).min(2.0);
    let [width, height] = sheet.size().map(|side| side * scale);
    (Svg::new(width.max(LEGEND_WIDTH), height + below, title), scale, height)
}

/// The paper's figure 1.
pub(crate) fn u_matrix(map: &WriterMap) -> Svg {
    let (sheet, heights) = (Sheet(map.map.lattice()), &map.u_matrix);
    let (mut svg, scale, foot) = framed(sheet, 40.0, "U-matrix: the distances between neighbouring units");
    let ramp = Ramp::over(heights.values().iter().copied());
    let cell = |at: usize| {
        let (row, column) = (at / heights.columns(), at % heights.columns());
        let [above, below] = [row / 2, row.div_ceil(2)].map(|row| sheet.centre(row * sheet.0.columns));
        ([above[0].midpoint(below[0]) + column as f64 * PITCH / 2.0, above[1].midpoint(below[1])], heights.values()[at])
    };
    svg.group([0.0, 0.0], scale, |svg| sheet.paint(svg, (0..heights.values().len()).map(cell), true, ramp));
    Ramp::legend(&mut svg, [4.0, foot + 8.0], [&format!("{:.2} alike", ramp.low), &format!("unlike {:.2}", ramp.high)]);
    svg
}

/// Each writer as a dot in their cell, and each cell tinted by its cluster. `basis` names the map in links.
pub(crate) fn writers(study: &Study, map: &WriterMap, basis: &str) -> Svg {
    let sheet = Sheet(map.map.lattice());
    let (mut svg, scale, foot) =
        framed(sheet, 12.0 + 18.0 * map.structure.count().div_ceil(3) as f64, "The writers on the map");
    let mut residents = vec![Vec::new(); sheet.0.units()];
    map.units.iter().enumerate().for_each(|(row, &unit)| residents[unit].push(row));
    svg.group([0.0, 0.0], scale, |svg| {
        for (unit, rows) in residents.iter().enumerate() {
            let (colour, (row, column), [x, y]) = (category(map.cluster_of_unit[unit]), sheet.0.cell(unit), sheet.centre(unit));
            svg.link(&format!("cell={basis}:{row},{column}"), &format!("Row {row}, column {column}: {}", counted(rows.len(), "writer")), |svg| {
                let data = sheet.cell(unit);
                svg.raw(format_args!(r##"<path class="cell" d="{data}" fill="{colour}" fill-opacity=".16" stroke="#8886" stroke-width=".6"/>"##));
            });
            let radius = (12.5 / (rows.len() as f64).sqrt()).min(4.0);
            for (rank, &row) in rows.iter().enumerate() {
                let reach = if rows.len() == 1 { 0.0 } else { 1.25 * radius * (rank as f64 + 0.6).sqrt() };
                let (sin, cos) = (rank as f64 * GOLDEN_ANGLE).sin_cos();
                writer_dot(svg, study, &map.writers[row], [x + reach * cos, y + reach * sin], radius, category(map.cluster_of(row)));
            }
        }
    });
    let pitch = (svg.size[0] / 3.0).min(96.0);
    cluster_key(&mut svg, map, basis, |cluster| {
        [6.0 + (cluster % 3) as f64 * pitch, foot + 18.0 * (1 + cluster / 3) as f64]
    });
    svg
}

/// The page hides this key when it colours by an attribute.
pub(super) fn cluster_key(svg: &mut Svg, map: &WriterMap, basis: &str, place: impl Fn(usize) -> [f64; 2]) {
    svg.raw(r#"<g class="cluster-key">"#);
    for cluster in 0..map.structure.count() {
        let ([x, y], name) = (place(cluster), format!("Cluster {}", cluster + 1));
        svg.link(&links::cluster(basis, cluster), &name, |svg| {
            svg.dot([x + 5.0, y - 4.0], 5.0, category(cluster));
            svg.text([x + 14.0, y], Anchor::Start, &name);
        });
    }
    svg.raw("</g>");
}

/// A dot that links to its writer, and that the page can colour by an attribute.
pub(super) fn writer_dot(svg: &mut Svg, study: &Study, writer: &str, [x, y]: [f64; 2], radius: f64, colour: &str) {
    let (number, name, link) = (study.census.number(writer), escaped(writer), links::writer(writer));
    // The keyboard reaches a writer through their cell or the search, and is spared a stop at every dot.
    svg.raw(format_args!(
        r##"<a href="#{link}" tabindex="-1"><title>{name}</title><circle data-writer="{number}" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{colour}"/></a>"##
    ));
}
