//! The values on a line, parsed without a detour through `serde_json::Value`.

use std::borrow::Cow;
use std::fmt;

use inkstyle_core::ink::Stroke;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::limits;

/// A string, or a number as it was typed: `7` is as good an id as `"7"`, and pandas writes it as `7.0`.
pub struct Text<'a>(pub Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?.get();
        match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => Ok(Self(plain.into())),
            Some(_) => serde_json::from_str::<String>(raw).map(|text| Self(text.into())).map_err(de::Error::custom),
            None if raw.starts_with(['[', '{']) => Err(de::Error::custom("found a list or object, expected text")),
            None => Ok(Self(raw.strip_suffix(".0").unwrap_or(raw).into())),
        }
    }
}

/// A list of points.
pub struct Run(pub Stroke);

impl<'de> Deserialize<'de> for Run {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(RunVisitor)
    }
}

struct RunVisitor;

impl<'de> Visitor<'de> for RunVisitor {
    type Value = Run;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a stroke: a list of points")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Run, A::Error> {
        let mut rows = Vec::with_capacity(128);
        while let Some(Point(row)) = list.next_element()? {
            // One past the limit is enough to get the sample refused.
            if rows.len() <= limits::POINTS_A_STROKE {
                rows.push(row);
            }
        }
        let column = |at: usize| match rows.iter().any(|row| !row[at].is_nan()) {
            true => rows.iter().map(|row| row[at]).collect(),
            false => Vec::new(),
        };
        let points = rows.iter().map(|row| [row[0], row[1]]).collect();
        Ok(Run(Stroke { points, times: column(2), pressures: column(3), channels: Vec::new() }))
    }
}

struct Point([f64; 4]);

impl<'de> Deserialize<'de> for Point {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(PointVisitor)
    }
}

struct PointVisitor;

impl<'de> Visitor<'de> for PointVisitor {
    type Value = Point;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a point: [x, y], [x, y, t] or [x, y, t, pressure]")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Point, A::Error> {
        let mut row = [f64::NAN; 4];
        for (count, value) in row[..2].iter_mut().enumerate() {
            *value = list.next_element()?.ok_or_else(|| de::Error::invalid_length(count, &self))?;
        }
        for at in 2..4 {
            let Some(value) = list.next_element::<Option<f64>>()? else { return Ok(Point(row)) };
            row[at] = value.unwrap_or(f64::NAN);
        }
        match list.next_element::<de::IgnoredAny>()? {
            Some(_) => {
                Err(de::Error::custom(format_args!("found over 4 values, expected {}", &self as &dyn de::Expected)))
            }
            None => Ok(Point(row)),
        }
    }
}
