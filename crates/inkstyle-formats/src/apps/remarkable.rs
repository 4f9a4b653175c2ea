//! A reMarkable page, in versions 3, 5 and 6 of its format. It records no time.
//!
//! Versions 3 and 5 are layers of lines. Version 6 is a run of blocks, each made of numbered fields; only those of
//! lines and of layers are read, so typed text and whatever later firmware adds are passed over.

use std::collections::{BTreeMap, HashSet};

use super::erasing::{Page, Point};
use crate::draft::Findings;
use crate::fault::Fault;

const HEADER: &[u8] = b"reMarkable .lines file, version=";
const HEADER_BYTES: usize = 43;
/// The screen has 226 pixels an inch.
const UNITS_A_MILLIMETRE: f64 = 226.0 / 25.4;
/// The kinds of block that are read.
const LAYER: u8 = 2;
const LINE: u8 = 5;

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(HEADER)
}

pub fn read(bytes: &[u8], findings: &mut Findings) -> Result<(), Fault> {
    let mut body = bytes.get(HEADER_BYTES..).unwrap_or_default();
    let lines = match bytes.get(HEADER.len()) {
        Some(&version @ (b'3' | b'5')) => layered_lines(&mut body, version == b'5'),
        Some(b'6') => block_lines(body),
        _ => return Err(Fault::new(0, "only versions 3, 5 and 6 of reMarkable's format are read")),
    };
    let mut page = Page::default();
    for Line { tool, points, width } in lines.ok_or_else(|| Fault::new(0, "the page is damaged or cut short"))? {
        match tool {
            6 => page.erase_along(&points, width)?,
            8 => page.erase_within(&points)?,
            9 => page = Page::default(),
            // Highlighters, the shader and the selection tools do not write.
            5 | 10 | 11 | 18 | 23 => {}
            _ => page.draw(points),
        }
    }
    page.add_to(findings, 0, Some(UNITS_A_MILLIMETRE));
    Ok(())
}

struct Line {
    tool: u32,
    points: Vec<Point>,
    /// The greatest, in pixels.
    width: f64,
}

impl Line {
    /// A point is x, y, speed, direction, width and pressure as f32; or, if it `is_packed`, x and y as f32, speed and
    /// four times the width as u16, and direction and pressure as u8.
    fn new(tool: u32, bytes: &[u8], is_packed: bool) -> Option<Self> {
        let mut line = Self { tool, points: Vec::new(), width: 0.0 };
        for point in bytes.chunks(if is_packed { 14 } else { 24 }) {
            let float = |at: usize| Some(f64::from(f32::from_le_bytes(*point.get(4 * at..)?.first_chunk()?)));
            let (width, pressure) = match is_packed {
                true => (
                    f64::from(u16::from_le_bytes(*point.get(10..)?.first_chunk()?)) / 4.0,
                    f64::from(*point.get(13)?) / 255.0,
                ),
                false => (float(4)?, float(5)?),
            };
            line.points.push([float(0)?, float(1)?, f64::NAN, pressure]);
            line.width = line.width.max(width);
        }
        Some(line)
    }
}

fn word(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?))
}

fn layered_lines(body: &mut &[u8], is_fifth: bool) -> Option<Vec<Line>> {
    let mut lines = Vec::new();
    for _layer in 0..word(body)? {
        for _line in 0..word(body)? {
            let tool = word(body)?;
            // The colour, the brush's size, and one or two words of unknown use.
            body.split_off(..if is_fifth { 16 } else { 12 })?;
            let length = (word(body)? as usize).checked_mul(24)?;
            lines.push(Line::new(tool, body.split_off(..length)?, false)?);
        }
    }
    Some(lines)
}

fn block_lines(mut body: &[u8]) -> Option<Vec<Line>> {
    let (mut lines, mut hidden) = (Vec::new(), HashSet::new());
    while !body.is_empty() {
        let length = word(&mut body)? as usize;
        let (&[_, _, version, kind], block) = (body.split_off(..4)?.first_chunk()?, body.split_off(..length)?);
        let parts = if [LAYER, LINE].contains(&kind) { fields(block) } else { continue };
        // Field 1 is the layer. Field 3 of a layer says whether it shows; a line that was erased has no field 6.
        match (kind, parts.get(&3), parts.get(&6)) {
            (LAYER, Some(shows), _) if fields(shows).get(&2) == Some(&&[0][..]) => _ = hidden.insert(*parts.get(&1)?),
            (LINE, _, Some(value)) => {
                let line = fields(value.get(1..)?);
                lines.push((*parts.get(&1)?, Line::new(word(&mut &**line.get(&1)?)?, line.get(&5)?, version > 1)?));
            }
            _ => {}
        }
    }
    Some(lines.into_iter().filter(|(layer, _)| !hidden.contains(layer)).map(|(_, line)| line).collect())
}

/// The bytes of each field by its number, up to the first of an unknown type.
fn fields(mut block: &[u8]) -> BTreeMap<u8, &[u8]> {
    let next = || {
        // The numbers that matter fit in the tag's first byte.
        let tag = *block.split_off_first().filter(|&&tag| tag < 0x80)?;
        let length = match tag & 0xf {
            length @ (1 | 4 | 8) => length.into(),
            0xc => word(&mut block)? as usize,
            // An id: one byte, then a number in as many bytes as have their top bit set, and one more.
            0xf => 2 + block.iter().skip(1).position(|byte| byte & 0x80 == 0)?,
            _ => return None,
        };
        Some((tag >> 4, block.split_off(..length)?))
    };
    std::iter::from_fn(next).collect()
}
