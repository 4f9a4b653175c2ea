//! How groups differ: a forest plot of ratios, each writer as a dot, and typical ink.

use inkstyle_core::base::grouped;
use inkstyle_core::ink::Bounds;
use inkstyle_core::math::median;
use inkstyle_core::measures::{Difference, GroupComparison, MEASURES, Replay, Scale};
use inkstyle_core::study::Study;

use super::names::clipped;
use crate::draw::{Anchor, Axis, Chart, Series, Svg, category, path_data, tick_label};

const MOST_ROWS: usize = 24;
const LINE: f64 = 20.0;
const LEFT: f64 = 400.0;
const WIDTH: f64 = 340.0;
/// Of a figure of dots, without its title.
const SIZE: [f64; 2] = [300.0, 220.0];
/// Ratios that can be ticks.
const TICKS: [f64; 15] = [0.05, 0.1, 0.25, 0.5, 0.67, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0, 4.0, 10.0, 20.0];

/// The surest ratios with their intervals; `None` if nothing was modelled as a ratio.
pub(crate) fn forest(comparison: &GroupComparison) -> Option<Svg> {
    let mut rows = Vec::from_iter(comparison.differences.iter().filter(|found| found.scale == Scale::Ratio));
    rows.sort_by(|a, b| a.p.total_cmp(&b.p));
    rows.truncate(MOST_ROWS);
    rows.sort_by(|a, b| b.estimate.total_cmp(&a.estimate));
    let (first, ends) = (rows.first()?, || rows.iter().flat_map(|found| found.interval).map(f64::ln));
    let (low, high) = (ends().fold(-0.01, f64::min), ends().fold(0.01, f64::max));
    let (place, foot) =
        (|ratio: f64| LEFT + 8.0 + WIDTH * (ratio.ln() - low) / (high - low), LINE * (rows.len() as f64 + 0.5));
    let is_one_pair = rows.iter().all(|found| found.groups == first.groups);
    let mut svg = Svg::new(LEFT + WIDTH + 150.0, foot + 44.0, "Ratios between the groups, with 95% intervals");
    let mut last = f64::MIN;
    for tick in TICKS.into_iter().filter(|tick| (low..=high).contains(&tick.ln())) {
        if tick == 1.0 || (place(tick) - last > 30.0 && (place(tick) - place(1.0)).abs() > 30.0) {
            last = place(tick);
            svg.line(format_args!("M{last:.1} 4V{foot}"), if tick == 1.0 { "#888" } else { "#8883" }, 1.0);
            svg.text([last, foot + 14.0], Anchor::Middle, &tick.to_string());
        }
    }
    for (found, line) in rows.iter().zip(1_u8..) {
        let (y, [low, high], colour) =
            (LINE * f64::from(line) - 4.0, found.interval, if found.is_clear() { category(1) } else { "#888" });
        let which =
            found.groups.iter().filter(|_| !is_one_pair).map(|[group, _]| &**group).chain(task(found, comparison));
        let label = Vec::from_iter([&*found.words].into_iter().chain(which)).join(", ");
        svg.text([LEFT, y + 4.0], Anchor::End, &clipped(&label, 60));
        svg.line(format_args!("M{:.1} {y}H{:.1}", place(low), place(high)), colour, 1.6);
        svg.dot([place(found.estimate), y], 4.0, colour);
        svg.text(
            [LEFT + WIDTH + 18.0, y + 4.0],
            Anchor::Start,
            &format!("{:.2} ({low:.2} to {high:.2})", found.estimate),
        );
    }
    let title = match &first.groups {
        Some([group, against]) => format!(
            "Ratio of {} to {}",
            if is_one_pair { clipped(group, 20) } else { "each group".into() },
            clipped(against, 20)
        ),
        None => format!("Ratio for one more of {}", clipped(&comparison.question.groups, 20)),
    };
    svg.text([LEFT + WIDTH / 2.0, foot + 34.0], Anchor::Middle, &title);
    Some(svg)
}

fn task<'a>(found: &'a Difference, comparison: &GroupComparison) -> Option<&'a str> {
    found.task.as_deref().filter(|_| comparison.has_several_tasks)
}

/// Its unit, unless that depends on the tablet.
pub(crate) fn unit(found: &Difference) -> &'static str {
    let unit = MEASURES.iter().find(|measure| measure.name == found.measure).map_or("", |measure| measure.unit);
    if unit.starts_with('L') || unit == "tablet" { "" } else { unit }
}

/// Each writer's value, by group or against their number, under the variable's name.
pub(crate) fn dots(found: &Difference, comparison: &GroupComparison) -> Svg {
    let unit = Some(unit(found)).filter(|unit| !unit.is_empty());
    let title = Vec::from_iter([Some(&*found.words), unit, task(found, comparison)].into_iter().flatten()).join(", ");
    let (plot, mut svg) = (plot(found, &comparison.question.groups), Svg::new(SIZE[0], SIZE[1] + LINE, &title));
    svg.text([SIZE[0] / 2.0, 13.0], Anchor::Middle, &clipped(&title, 48));
    svg.group([0.0, LINE], 1.0, |svg| svg.raw(plot));
    svg
}

fn plot(found: &Difference, attribute: &str) -> Svg {
    if found.groups.is_none() {
        let marks = Vec::from_iter(
            found.observations.iter().filter_map(|own| Some([own.group.replace(',', ".").parse().ok()?, own.value])),
        );
        let mut sorted = marks.clone();
        sorted.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let middle = |some: &[[f64; 2]]| [0, 1].map(|axis| median(some.iter().map(|point| point[axis])).unwrap_or(0.0));
        let medians = Series {
            points: sorted.chunks(sorted.len().div_ceil(5).max(1)).map(middle).collect(),
            ..Series::default()
        };
        return Chart { x: Axis::new(attribute), series: vec![medians], marks, ..Chart::default() }.figure(SIZE, "");
    }
    let ticks = Axis::default().ticks(found.observations.iter().map(|own| own.value));
    let (low, high) = (ticks[0], ticks[ticks.len() - 1]);
    let (level, mut svg) = (
        |value: f64| 10.0 + (SIZE[1] - 54.0) * (high - value) / (high - low).max(1e-12),
        Svg::new(SIZE[0], SIZE[1], ""),
    );
    for &value in &ticks {
        svg.line(format_args!("M62 {:.1}H{}", level(value), SIZE[0]), "#8883", 1.0);
        svg.text([58.0, level(value) + 4.0], Anchor::End, &tick_label(value));
    }
    let groups = grouped(found.observations.iter().map(|own| (&own.group, own.value)));
    let room = (SIZE[0] - 64.0) / groups.len() as f64;
    for (number, (group, values)) in groups.iter().enumerate() {
        let middle = 64.0 + room * (number as f64 + 0.5);
        for (&value, turn) in values.iter().zip(0_u32..) {
            // Multiples of the golden ratio spread any number of dots evenly.
            svg.dot(
                [middle + 0.6 * room * ((f64::from(turn) * 0.618_034).fract() - 0.5), level(value)],
                2.6,
                &format!("{}b0", category(number)),
            );
        }
        let usual = level(median(values.iter().copied()).unwrap_or(low));
        svg.line(format_args!("M{:.1} {usual:.1}h{:.1}", middle - 0.38 * room, 0.76 * room), "currentColor", 2.0);
        svg.text([middle, SIZE[1] - 24.0], Anchor::Middle, &clipped(group, (room / 7.0).max(3.0) as usize));
    }
    svg.text([32.0 + SIZE[0] / 2.0, SIZE[1] - 6.0], Anchor::Middle, &clipped(attribute, 30));
    svg
}

/// A column for each group, with the ink of its most typical writers at one scale.
pub(crate) fn typical_ink(study: &Study) -> Option<Svg> {
    const WIDE: f64 = 860.0;
    const TALLEST: f64 = 300.0;
    const FINE: f64 = 4.0;
    let comparison = study.comparison.as_ref()?;
    let field = comparison.question.field().filter(|_| comparison.is_paired);
    let groups = Vec::from_iter(comparison.typical_writers().into_iter().take(4).map(|(group, writers)| {
        let of_writer = |writer| {
            let is_meant = |replay: &&Replay| {
                replay.writer == writer && field.is_none_or(|at| replay.fields[at].as_deref() == Some(&group))
            };
            study
                .replays
                .iter()
                .find(is_meant)
                .map(|replay| (replay, Bounds::of(replay.strokes().into_iter().flatten())))
        };
        let shown = Vec::from_iter(writers.into_iter().filter_map(of_writer).take(2));
        (format!("{}: {group}", comparison.question.groups), shown)
    }));
    let all = || groups.iter().flat_map(|(_, shown)| shown);
    let first = all().next()?.0;
    if all().any(|(replay, _)| replay.in_millimetres != first.in_millimetres) {
        return None;
    }
    let [width, height] =
        [Bounds::width, Bounds::height].map(|side| all().map(|(_, bounds)| side(bounds)).fold(1e-9, f64::max));
    let room = WIDE / groups.len() as f64;
    // A word or a character needs less room than a page.
    let zoom = ((room - LINE) / width).min(if first.runs.len() > 20 { TALLEST } else { TALLEST / 4.0 } / height);
    let (row, rows) = (height * zoom + LINE, groups.iter().map(|(_, shown)| shown.len()).max()?);
    let mut svg = Svg::new(WIDE, 1.5 * LINE + row * rows as f64, "Typical ink of each group");
    for (column, (group, shown)) in groups.iter().enumerate() {
        let middle = room * (column as f64 + 0.5);
        svg.text([middle, 14.0], Anchor::Middle, &clipped(group, (room / 7.0) as usize));
        for (line, (replay, bounds)) in shown.iter().enumerate() {
            let place = |point: [f64; 2]| [0, 1].map(|axis| (point[axis] - bounds.centre()[axis]) * zoom * FINE);
            let data = String::from_iter(
                replay.strokes().into_iter().map(|stroke| path_data(stroke.into_iter().map(place), 0.7)),
            );
            svg.link(&crate::links::writer(&replay.writer), "Replay this writer", |svg| {
                svg.group([middle, 1.5 * LINE + row * (line as f64 + 0.5)], FINE.recip(), |svg| {
                    svg.line(data, category(column), FINE)
                });
            });
        }
    }
    Some(svg)
}

/// To three significant digits, or to a whole number.
pub(crate) fn rounded(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 8.0) };
    format!("{value:.0$}", decimals as usize)
}
