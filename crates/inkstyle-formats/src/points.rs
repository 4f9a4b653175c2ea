//! Numbers in text to strokes, and back.

use std::io::Write;
use std::sync::Arc;

use inkstyle_core::ink::{Channel, Ink, Recording, Stroke};

use super::fault::quoted;
use super::limits;

/// Which of the numbers of a point is which.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub width: usize,
    pub x: usize,
    pub y: usize,
    pub time: Option<usize>,
    pub pressure: Option<usize>,
    pub others: Vec<(usize, Arc<str>)>,
    /// Units of time in a second.
    pub ticks: f64,
}

impl Layout {
    /// From the channels' names: `x`, `y`, `t`, the format's own name for pressure, and any others.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>, pressure: &str, ticks: f64) -> Result<Self, String> {
        let names: Vec<_> = names.into_iter().take(limits::CHANNELS + 1).collect();
        if names.len() > limits::CHANNELS {
            return Err(format!("there are more channels than the limit of {}", limits::CHANNELS));
        }
        let known = ["x", "y", "t", pressure].map(|wanted| names.iter().position(|n| n.eq_ignore_ascii_case(wanted)));
        let [Some(x), Some(y), time, pressure] = known else {
            return Err(format!("the channels are {}; expected X and Y among them", quoted(&names.join(" "))));
        };
        let others = (0..names.len()).filter(|&at| !known.contains(&Some(at))).map(|at| (at, names[at].into()));
        Ok(Self { width: names.len(), x, y, time, pressure, others: others.collect(), ticks })
    }

    /// The stroke through `values`, which hold `width` numbers a point, NaN where unknown.
    pub fn stroke(&self, values: &[f64]) -> Stroke {
        let rows = values.chunks_exact(self.width);
        let column = |at: Option<usize>, unit: f64| match at {
            Some(at) if rows.clone().any(|row| !row[at].is_nan()) => rows.clone().map(|row| row[at] / unit).collect(),
            _ => Vec::new(),
        };
        let others =
            self.others.iter().map(|(at, name)| Channel { name: name.clone(), values: column(Some(*at), 1.0) });
        let mut channels: Vec<_> = others.filter(|channel| !channel.values.is_empty()).collect();
        channels.shrink_to_fit();
        Stroke {
            points: rows.clone().map(|row| [row[self.x], row[self.y]]).collect(),
            times: column(self.time, self.ticks),
            pressures: column(self.pressure, 1.0),
            channels,
        }
    }
}

/// The finite number that `text` starts with, and its length.
#[inline]
pub fn leading_number(text: &[u8]) -> Option<(f64, usize)> {
    // Most ink is small integers, which need no general parser.
    let sign = usize::from(text.first() == Some(&b'-'));
    let (mut whole, mut end) = (0_i64, sign);
    while let Some(digit @ b'0'..=b'9') = text.get(end).filter(|_| end < 16) {
        whole = whole * 10 + i64::from(digit - b'0');
        end += 1;
    }
    if end > sign && !matches!(text.get(end), Some(b'0'..=b'9' | b'.' | b'e' | b'E')) {
        return Some((if sign == 1 { -whole } else { whole } as f64, end));
    }
    fast_float2::parse_partial::<f64, _>(text).ok().filter(|(value, _)| value.is_finite())
}

#[inline]
pub fn number(text: &str) -> Option<f64> {
    leading_number(text.as_bytes()).filter(|&(_, length)| length == text.len()).map(|(value, _)| value)
}

/// A rate or a resolution; files write 0 or `?` for an unknown one.
pub fn positive(text: &str) -> Option<f64> {
    number(text.split_whitespace().next()?).filter(|&value| value > 0.0)
}

/// Appends the numbers between white space in `text`; fails with the offset of anything else.
pub fn push_numbers(text: &str, values: &mut Vec<f64>) -> Result<(), (usize, String)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    // Old files end with a control character.
    let is_gap = |byte: &u8| *byte <= b' ';
    while at < bytes.len() {
        if is_gap(&bytes[at]) {
            at += 1;
            continue;
        }
        match leading_number(&bytes[at..]) {
            Some((value, length)) if bytes.get(at + length).is_none_or(is_gap) => {
                values.push(value);
                at += length + 1;
            }
            _ => return Err((at, not_a_number("a value", text[at..].split_ascii_whitespace().next().unwrap_or("")))),
        }
    }
    Ok(())
}

pub fn not_a_number(what: &str, text: &str) -> String {
    format!("{what} is {}, expected a number", quoted(text))
}

/// Appends the shortest text that reads back as `value`.
pub fn write_number(out: &mut Vec<u8>, value: f64) {
    let whole = value as i64;
    if whole as f64 == value && value.abs() < Ink::FARTHEST {
        out.extend(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        let _ = write!(out, "{value}");
    }
}

/// Turns y-up ink into y-down ink.
pub fn negate_y(recording: &mut Recording) {
    // Subtracting, unlike negating, makes no negative zero.
    recording.paths_mut().flat_map(|run| &mut run.points).for_each(|point| point[1] = 0.0 - point[1]);
}
