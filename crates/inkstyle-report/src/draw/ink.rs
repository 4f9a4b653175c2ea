//! Ink as SVG paths.

use std::fmt::{self, Display, Write};

use inkstyle_core::ink::{Bounds, Kind, Sample, Shape};
use inkstyle_core::math::median;

use super::{Svg, category};

/// Later strokes share the last marker.
const NUMBERED_STROKES: usize = 6;

/// Points joined by straight lines.
pub type Polyline = Vec<[f64; 2]>;

/// A sample's pen-down strokes in square units.
pub fn polylines(sample: &Sample) -> Vec<Polyline> {
    let aspect = sample.ink.aspect();
    sample.ink.strokes.iter().map(|stroke| stroke.points.iter().map(|&[x, y]| [x, y * aspect]).collect()).collect()
}

/// Short path data for a polyline, rounded to whole units. Points less than `tolerance` off the line are left out.
pub fn path_data(points: impl IntoIterator<Item = [f64; 2]>, tolerance: f64) -> String {
    let points: Polyline = points.into_iter().collect();
    let Some(&first) = points.first() else { return String::new() };
    let mut at = first.map(|value| value.round() as i64);
    let mut data = format!("M{} {}l", at[0], at[1]);
    let mut anchor = 0;
    for end in 1..points.len() {
        // Looks a short way back only, so that a long straight line stays linear work.
        let skippable = |next: &[f64; 2]| {
            end - anchor < 16
                && points[anchor + 1..=end].iter().all(|&p| off_line(p, points[anchor], *next) < tolerance)
        };
        let to = points[end].map(|value| value.round() as i64);
        if to != at && !points.get(end + 1).is_some_and(skippable) {
            for step in [to[0] - at[0], to[1] - at[1]] {
                let _ = write!(data, "{}{step}", if step < 0 || data.ends_with('l') { "" } else { " " });
            }
            (at, anchor) = (to, end);
        }
    }
    if data.ends_with('l') { data + "0 0" } else { data }
}

fn off_line(point: [f64; 2], from: [f64; 2], to: [f64; 2]) -> f64 {
    let ([x, y], [dx, dy]) = ([point[0] - from[0], point[1] - from[1]], [to[0] - from[0], to[1] - from[1]]);
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
    ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt()
}

/// Ink fitted into at most `width` x `height` pixels, as it looked on the tablet.
///
/// `marked` polylines, in the same coordinates, are drawn over it in their colours.
pub fn handwriting(
    strokes: &[Polyline],
    marked: &[(&[[f64; 2]], &str)],
    [width, height]: [f64; 2],
    title: &str,
) -> Svg {
    const FINE: f64 = 4.0;
    const MARGIN: f64 = 4.0;
    let bounds = Bounds::of(strokes.iter().flatten().copied());
    let scale =
        ((width - 2.0 * MARGIN) / bounds.width().max(1e-9)).min((height - 2.0 * MARGIN) / bounds.height().max(1e-9));
    let mut svg = Svg::new(bounds.width() * scale + 2.0 * MARGIN, height, title);
    let origin = [bounds.low[0], bounds.centre()[1]];
    let data = |points: &[[f64; 2]]| {
        path_data(points.iter().map(|p| [0, 1].map(|axis| (p[axis] - origin[axis]) * scale * FINE)), 0.7)
    };
    svg.group([MARGIN, height / 2.0], FINE.recip(), |svg| {
        svg.line(strokes.iter().map(|stroke| data(stroke)).collect::<String>(), "currentColor", 1.4 * FINE);
        marked.iter().for_each(|(points, colour)| svg.line(data(points), colour, 3.0 * FINE));
    });
    svg
}

/// A sample in a size that suits its shape: a word gets one line, a paragraph or a spiral as much as keeps its strokes
/// apart. It is at most `widest` pixels wide.
pub fn legible(sample: &Sample, widest: f64, title: &str) -> Svg {
    /// More would not show, and would slow the page.
    const MOST_POINTS: usize = 20_000;
    /// Pixels of height for each width's worth of ink; it leaves about a tenth of the figure dark.
    const HEIGHT_A_CROSSING: f64 = 16.0;
    /// Pixels; the median stroke is drawn no smaller, for the sake of sparse pages.
    const USUAL_STROKE: f64 = 18.0;
    let step = sample.ink.strokes.iter().map(|stroke| stroke.points.len()).sum::<usize>().div_ceil(MOST_POINTS);
    let thinned = |stroke: Polyline| stroke.iter().step_by(step).chain(stroke.last()).copied().collect();
    let strokes: Vec<Polyline> = polylines(sample).into_iter().take(MOST_POINTS).map(thinned).collect();
    if sample.kind == Kind::Character {
        return handwriting(&strokes, &[], [72.0, 56.0], title);
    }
    let steps = strokes.iter().flat_map(|stroke| stroke.windows(2));
    let length: f64 = steps.map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1])).sum();
    let bounds = Bounds::of(strokes.iter().flatten().copied());
    let [width, height] = [bounds.width(), bounds.height()].map(|side| side.max(1e-9));
    let sides = strokes.iter().map(|stroke| Bounds::of(stroke.iter().copied()).longer_side() as f32);
    let by_strokes = median(sides).map_or(0.0, |side| USUAL_STROKE * height / f64::from(side).max(1e-9));
    let wanted =
        (HEIGHT_A_CROSSING * length / width).max(by_strokes).clamp(64.0, 720.0).min(8.0 + widest * height / width);
    handwriting(&strokes, &[], [widest, wanted.max(24.0).round()], title)
}

/// A prepared character in a square of [`Glyph::SIDE`] units, as path data for each stroke.
///
/// Displayed, each stroke has its colour, its start and an arrow at its end, given [`markers`] in the same document.
#[derive(Clone, Debug)]
pub struct Glyph(pub Vec<String>);

impl Glyph {
    /// The side of the square, margin included.
    pub const SIDE: f64 = 128.0;

    /// Centres a shape in the square.
    pub fn new(shape: &Shape) -> Self {
        let [x, y] = Bounds::of(shape.points().iter().map(|point| point.map(f64::from))).centre();
        let place =
            |p: &[f32; 2]| [f64::from(p[0]) - x, f64::from(p[1]) - y].map(|offset| Self::SIDE / 2.0 + 100.0 * offset);
        Self(shape.strokes().map(|stroke| path_data(stroke.iter().map(place), 0.9)).collect())
    }

    /// The glyph as a figure of its own, `side` pixels square.
    pub fn figure(&self, side: f64, title: &str) -> Svg {
        let mut svg = Svg::new(side, side, title);
        svg.group([0.0, 0.0], side / Self::SIDE, |svg| svg.raw(self));
        svg
    }
}

impl Display for Glyph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"<g class="pen" fill="none" stroke-width="4">"#)?;
        for (index, data) in self.0.iter().enumerate() {
            let order = index.min(NUMBERED_STROKES);
            let start = if self.0.len() == 1 { "start".to_owned() } else { format!("start{order}") };
            write!(f, r#"<path d="{data}" stroke="{}" marker-start="url(#{start})""#, category(order))?;
            if data.ends_with("l0 0") { f.write_str("/>")? } else { write!(f, r#" marker-end="url(#end{order})"/>"#)? }
        }
        f.write_str("</g>")
    }
}

/// The definitions that [`Glyph`]s refer to: numbered starts and arrowheads.
pub fn markers() -> String {
    let marker = |id: &str, turn: &str, body: &str| {
        format!(
            r#"<marker id="{id}" viewBox="-12 -12 24 24" markerWidth="6" markerHeight="6" orient="{turn}">{body}</marker>"#
        )
    };
    let dot = |radius: u8, order: usize| format!(r#"<circle r="{radius}" fill="{}"/>"#, category(order));
    let mut markers = marker("start", "0", &dot(7, 0));
    for order in 0..=NUMBERED_STROKES {
        let number = if order < NUMBERED_STROKES { (order + 1).to_string() } else { "+".into() };
        let text = format!(
            r##"<text y="5.5" text-anchor="middle" font-size="16" font-weight="700" fill="#fff">{number}</text>"##
        );
        markers += &marker(&format!("start{order}"), "0", &(dot(10, order) + &text));
        markers += &marker(
            &format!("end{order}"),
            "auto",
            &format!(r#"<path d="M-7-7 7 0-7 7z" fill="{}"/>"#, category(order)),
        );
    }
    format!("<defs>{markers}</defs>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_data_keeps_corners_and_retraced_lines_and_shows_a_dot() {
        assert_eq!(path_data([[0.0, 0.0], [5.0, 0.1], [10.0, 0.0], [10.0, -8.0]], 1.0), "M0 0l10 0 0-8");
        assert_eq!(path_data([[0.0, 0.0], [10.0, 0.0], [4.0, 0.0]], 1.0), "M0 0l10 0-6 0");
        assert_eq!(path_data([[3.2, 4.0], [3.3, 4.0]], 1.0), "M3 4l0 0");
    }
}
