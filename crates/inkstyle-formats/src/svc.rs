//! SVC: a count, then x, y, time, pen state, azimuth, altitude and pressure on each line; one sample a file.

use inkstyle_core::base::with_commas;

use super::YAxis;
use super::draft::Findings;
use super::fault::Fault;
use super::points::{Layout, push_numbers};
use super::time::{MILLISECONDS, TimeSteps};

const CHANNELS: [&str; 7] = ["x", "y", "t", "pen", "azimuth", "altitude", "pressure"];
const TIME: usize = 2;
const PEN: usize = 3;
const PRESSURE: usize = 6;

fn rows(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.lines().zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty())
}

/// The signature competition's first task has only the first four channels.
fn is_point(row: &[f64]) -> bool {
    matches!(row.len(), 4 | 7) && row[PEN].fract() == 0.0 && (0.0..256.0).contains(&row[PEN])
}

/// The pen state is a set of bits: the lowest is the tip, and the others are the buttons on the barrel.
fn touches(point: &[f64]) -> bool {
    point[PEN] % 2.0 == 1.0
}

pub fn recognises(head: &str) -> bool {
    let (mut rows, mut first) = (rows(head), Vec::new());
    rows.next().is_some_and(|(count, _)| count.trim().parse::<u64>().is_ok())
        && rows.next().is_some_and(|(row, _)| push_numbers(row, &mut first).is_ok() && is_point(&first))
}

pub fn read(text: &str, y_axis: Option<YAxis>, findings: &mut Findings) -> Result<(), Fault> {
    let mut rows = rows(text).peekable();
    let declared =
        rows.next_if(|(row, _)| row.trim().parse::<usize>().is_ok()).and_then(|(row, _)| row.trim().parse().ok());
    let (mut values, mut width) = (Vec::with_capacity(text.len() / 5), None);
    for (row, line) in rows {
        let start = values.len();
        push_numbers(row, &mut values).map_err(|(_, message)| Fault::new(line, message))?;
        if !is_point(&values[start..]) || *width.get_or_insert(values.len() - start) != values.len() - start {
            return Err(Fault::new(line, "expected x, y, time, the pen's state, azimuth, altitude and pressure"));
        }
    }
    let Some(width) = width else { return Ok(()) };
    let points = values.chunks_exact(width);
    if let Some(declared) = declared.filter(|&declared: &usize| declared != points.len()) {
        let [declared, held] = [declared, points.len()].map(with_commas);
        findings.warn(1, format!("the file declares {declared} points and holds {held}; all were read"));
    }
    let mut steps = TimeSteps::default();
    steps.observe(points.clone().map(|point| point[TIME]));
    let ticks = steps.ticks(MILLISECONDS);
    let mut layout = Layout::of(CHANNELS[..width].iter().copied(), "pressure", ticks).map_err(Fault::at(0))?;
    layout.others.retain(|&(at, _)| at != PEN);
    let mut draft = findings.draft(0);
    // The signature competition records no hover, and marks a stroke's first point as if the pen were still up. Without
    // pressure to show it, that is told by the pen's never being up for two points in a row.
    let points: Vec<&[f64]> = points.collect();
    let marks_starts =
        points.iter().zip(&points[1..]).all(|(point, next)| touches(point) || touches(next)) && !touches(points[0]);
    let starts =
        |point: &[f64]| !touches(point) && point.get(PRESSURE).map_or(marks_starts, |&pressure| pressure > 0.0);
    for run in points.chunk_by(|_, next| !starts(next)) {
        draft.add_runs(&layout, &run.concat(), |point| touches(point) || starts(point));
    }
    if y_axis != Some(YAxis::Down) {
        super::points::negate_y(&mut draft.sample.ink);
    }
    findings.add(Ok(draft));
    Ok(())
}
