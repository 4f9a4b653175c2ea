//! A word's cuts, the stroke alphabet, and the strokes that each writer uses most.

use inkstyle_core::ink::Bounds;
use inkstyle_core::strokes::{Alphabet, CellShape, SegmentedWord, StrokeAnalysis};
use inkstyle_core::study::Study;

use super::names::{ShortIds, clipped};
use crate::draw::{Anchor, Svg, category, path_data};

/// The side of the square that holds a cell's stroke.
const CELL: f64 = 40.0;
/// Strokes are drawn in units this many times finer than pixels.
const FINE: f64 = 4.0;

/// A cell's stroke in a square of `CELL * FINE` units.
pub(crate) struct Drawn {
    path: String,
    dashed: bool,
}

impl Drawn {
    /// All cells at one scale, except that the few largest shrink to fit.
    pub fn all(alphabet: &Alphabet) -> Vec<Self> {
        let shapes = alphabet.shapes();
        let mut sides: Vec<f64> = shapes.iter().map(|shape| Bounds::of(shape.points).longer_side()).collect();
        sides.sort_by(f64::total_cmp);
        let usual = sides[sides.len() * 3 / 4].max(1e-6);
        let drawn = |shape: &CellShape| {
            let bounds = Bounds::of(shape.points);
            let scale = 0.75 * CELL * FINE / bounds.longer_side().max(usual);
            let place =
                |point: [f64; 2]| [0, 1].map(|axis| (point[axis] - bounds.centre()[axis]) * scale + CELL * FINE / 2.0);
            Self { path: path_data(shape.points.map(place), 0.0), dashed: shape.pen_up }
        };
        shapes.iter().map(drawn).collect()
    }

    pub fn figure(&self) -> Svg {
        let mut svg = Svg::new(CELL, CELL, "");
        self.draw(&mut svg, [0.0, 0.0]);
        svg
    }

    fn draw(&self, svg: &mut Svg, [x, y]: [f64; 2]) {
        let (path, dashes) = (&self.path, if self.dashed { r#" stroke-dasharray="8 12" opacity=".6""# } else { "" });
        svg.raw(format_args!(
            r#"<path transform="matrix(.25 0 0 .25 {x:.0} {y:.0})" d="{path}" fill="none" stroke="currentColor" stroke-width="5" marker-start="url(#start)"{dashes}/>"#
        ));
    }
}

/// The word above its speed curve; a stroke has the same colour in both.
pub(crate) fn segmentation(word: &SegmentedWord) -> Svg {
    const WIDTH: f64 = 760.0;
    const INK: f64 = 190.0;
    const CURVE: f64 = 100.0;
    const MARGIN: f64 = 24.0;
    let mut svg = Svg::new(WIDTH, INK + CURVE + 74.0, "A word with its cuts, above its speed curve");
    let bounds = Bounds::of(word.strokes.iter().flat_map(|stroke| stroke.points.iter().copied()));
    let scale = ((WIDTH - 2.0 * MARGIN) / bounds.width().max(1e-6)).min((INK - MARGIN) / bounds.height().max(1e-6));
    let on_page =
        |point: &[f64; 2]| [0, 1].map(|axis| (point[axis] - bounds.centre()[axis]) * scale + [WIDTH, INK][axis] / 2.0);
    let steps = word.strokes.iter().map(|stroke| stroke.speeds.len().saturating_sub(1)).sum::<usize>().max(1);
    let fastest = word.strokes.iter().flat_map(|stroke| &stroke.speeds).fold(1e-9, |most: f64, &speed| most.max(speed));
    let floor = INK + CURVE + 30.0;
    let on_curve = |step: usize, speed: f64| {
        [MARGIN + (WIDTH - 2.0 * MARGIN) * step as f64 / steps as f64, floor - CURVE * speed / fastest]
    };
    let mut start = 0;
    for (number, stroke) in word.strokes.iter().enumerate() {
        let ink: Vec<_> = stroke.points.iter().map(on_page).collect();
        let curve: Vec<_> =
            stroke.speeds.iter().enumerate().map(|(step, &speed)| on_curve(start + step, speed)).collect();
        let (colour, dashes) =
            (category(number % 3), if stroke.pen_up > 0.5 { r#" stroke-dasharray="4 16""# } else { "" });
        for points in [ink, curve] {
            let data = path_data(points.iter().map(|point| point.map(|value| value * FINE)), 0.3);
            svg.raw(format_args!(
                r#"<path transform="scale(.25)" d="{data}" fill="none" stroke="{colour}" stroke-width="9"{dashes}/>"#
            ));
            points.first().into_iter().chain(points.last()).for_each(|&cut| svg.dot(cut, 2.6, "currentColor"));
        }
        start += stroke.speeds.len().saturating_sub(1);
    }
    svg.line(format_args!("M{MARGIN} {}V{floor}H{}", floor - CURVE, WIDTH - MARGIN), "#888", 1.0);
    let (height, along) = if word.timed {
        ("Pen speed", "Time")
    } else {
        ("Straightness (the ink has no timing)", "Distance along the ink")
    };
    svg.text([MARGIN, floor - CURVE - 8.0], Anchor::Start, height);
    svg.text([WIDTH / 2.0, floor + 18.0], Anchor::Middle, along);
    if word.timed {
        svg.text([MARGIN, floor + 18.0], Anchor::Middle, "0");
        svg.text(
            [WIDTH - MARGIN, floor + 18.0],
            Anchor::Middle,
            &format!("{:.1} s", steps as f64 * SegmentedWord::INTERVAL),
        );
    }
    svg
}

/// The alphabet as a sheet of strokes.
pub(crate) fn alphabet(alphabet: &Alphabet) -> Svg {
    let lattice = alphabet.lattice();
    let mut svg = Svg::new(CELL * (lattice.columns as f64 + 0.5), CELL * lattice.rows as f64, "The stroke alphabet");
    for (cell, drawn) in Drawn::all(alphabet).iter().enumerate() {
        let (row, column) = lattice.cell(cell);
        svg.link(&format!("stroke={row},{column}"), &format!("Row {row}, column {column}"), |svg| {
            drawn.draw(svg, [lattice.position(cell)[0] * CELL, row as f64 * CELL]);
        });
    }
    svg
}

/// The paper's figure 1, for some of the tested writers. Strokes in the top 15 of both halves are shaded.
pub(crate) fn top_strokes(study: &Study, analysis: &StrokeAnalysis, ranks: std::ops::Range<usize>) -> Svg {
    const LEFT: f64 = 200.0;
    const LINE: f64 = CELL + 14.0;
    const WIDTH: f64 = LEFT + 15.0 * (CELL + 2.0);
    const BLOCK: f64 = 2.0 * LINE + 14.0;
    let (cells, ids) = (Drawn::all(&analysis.alphabet), ShortIds::of(&study.census.writers));
    let tested: Vec<_> = analysis
        .writers
        .iter()
        .filter_map(|writer| Some((writer, writer.halves.as_ref().ok()?)))
        .take(ranks.end)
        .skip(ranks.start)
        .collect();
    let mut svg = Svg::new(WIDTH, BLOCK * tested.len() as f64, "Each writer's 15 most used strokes, in both halves");
    for (slot, (writer, halves)) in tested.into_iter().enumerate() {
        let top = slot as f64 * BLOCK;
        svg.link(&crate::links::writer(&writer.id), &writer.id, |svg| {
            svg.text([0.0, top + LINE + 2.0], Anchor::Start, &ids.clipped(&writer.id, 18));
        });
        let favourites = halves.each_ref().map(|half| half.histogram.top());
        for (side, half) in halves.iter().enumerate() {
            let y = top + side as f64 * LINE;
            svg.text([LEFT - 8.0, y + CELL / 2.0 + 4.0], Anchor::End, &clipped(&half.name, 11));
            for (rank, &(cell, count)) in favourites[side].iter().enumerate() {
                let x = LEFT + rank as f64 * (CELL + 2.0);
                if favourites[1 - side].iter().any(|&(other, _)| other == cell) {
                    svg.area(format_args!("M{x:.0} {y:.0}h{CELL}v{}H{x:.0}z", LINE - 2.0), "#e69f0033");
                }
                cells[cell].draw(&mut svg, [x, y]);
                svg.text([x + CELL / 2.0, y + CELL + 9.0], Anchor::Middle, &count.to_string());
            }
        }
        svg.line(format_args!("M0 {:.0}H{}", top + BLOCK - 8.0, WIDTH), "#8884", 1.0);
    }
    svg
}
