//! The text of a trace to numbers.

use super::context::Format;
use crate::fault::quoted;
use crate::limits;
use crate::points::leading_number;

/// Where a channel stands; a trace that continues another starts from there.
#[derive(Clone, Copy, Default)]
pub struct ChannelState {
    /// 0 for explicit values, 1 for first differences, 2 for second.
    order: usize,
    /// The value, then its first and second differences.
    terms: [f64; 3],
}

impl ChannelState {
    pub fn starting_at(value: f64) -> Self {
        Self { order: 0, terms: [value, 0.0, 0.0] }
    }

    #[inline]
    fn advance(&mut self, given: f64) -> f64 {
        let [value, step, _] = self.terms;
        self.terms = match self.order {
            0 => [given, given - value, given - value - step],
            1 => [value + given, given, given - step],
            _ => [value + step + given, step + given, given],
        };
        self.terms[0]
    }
}

/// `format.layout.width` numbers a point, NaN where unknown; and whether the points had values beyond those.
pub fn decode(text: &str, format: &Format, states: &mut [ChannelState]) -> Result<(Vec<f64>, bool), String> {
    let (bytes, width) = (text.as_bytes(), states.len());
    let mut values = Vec::with_capacity(bytes.len() / 4);
    let (mut at, mut count, mut first_count) = (0, 0, None);
    let mut spare = ChannelState::default();
    while at <= bytes.len() {
        let state = states.get_mut(count).unwrap_or(&mut spare);
        let (value, length) = match bytes.get(at).unwrap_or(&b',') {
            b',' if count > 0 => {
                end_point(count, *first_count.get_or_insert(count), format, states, &mut values)?;
                count = 0;
                (None, 1)
            }
            b',' | b' ' | b'\t' | b'\n' | b'\r' => (None, 1),
            prefix @ (b'!' | b'\'' | b'"') => {
                state.order = usize::from(*prefix == b'\'') + 2 * usize::from(*prefix == b'"');
                (None, 1)
            }
            b'?' => (Some(f64::NAN), 1),
            b'*' => (Some(state.advance(state.terms[state.order])), 1),
            truth @ (b'T' | b'F') => (Some(state.advance(f64::from(*truth == b'T'))), 1),
            _ => {
                let (given, length) =
                    leading_number(&bytes[at..]).or_else(|| hexadecimal(&text[at..])).ok_or_else(|| {
                        format!(
                            "a trace holds {}, expected a number",
                            quoted(text[at..].split([',', ' ']).next().unwrap_or(""))
                        )
                    })?;
                (Some(state.advance(given)), length)
            }
        };
        if let Some(value) = value {
            values.extend((count < width).then_some(value));
            count += 1;
        }
        at += length;
    }
    Ok((values, first_count.is_some_and(|count| count > width)))
}

/// Fills up a point of `count` values. Files do declare channels that they never give, but not in some points only.
fn end_point(
    count: usize,
    first: usize,
    format: &Format,
    states: &[ChannelState],
    values: &mut Vec<f64>,
) -> Result<(), String> {
    let (layout, allowed) = (&format.layout, format.regular..=states.len());
    if count <= layout.x.max(layout.y) && count < format.regular
        || count != first && !(allowed.contains(&count) && allowed.contains(&first))
    {
        let point = values.len().saturating_sub(1) / states.len() + 1;
        return Err(format!("point {point} of a trace does not fit the {} channels that are declared", format.regular));
    }
    // An intermittent channel keeps its value until it gets another.
    values.extend((count..states.len()).map(|at| if at < format.regular { f64::NAN } else { states[at].terms[0] }));
    if values.len() > limits::POINTS_A_STROKE * states.len() {
        return Err(limits::too_many_points());
    }
    Ok(())
}

fn hexadecimal(text: &str) -> Option<(f64, usize)> {
    let (sign, digits) =
        text.strip_prefix("-#").map(|rest| (-1.0, rest)).or_else(|| Some((1.0, text.strip_prefix('#')?)))?;
    let length = digits.bytes().take_while(u8::is_ascii_hexdigit).count();
    Some((sign * u64::from_str_radix(&digits[..length], 16).ok()? as f64, text.len() - digits.len() + length))
}
