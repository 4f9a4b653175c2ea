//! What single corpora do that the standard does not say.

use super::set::Segment;

/// Pendigits follows each segment with `.COMMENT digit writer sample`, and numbers the writers anew in each file.
pub fn pendigits_writer(segment: &Segment, label: &str) -> Option<u32> {
    match segment.comment?.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        [digit, writer, sample] if digit == label && sample.parse::<u32>().is_ok() => writer.parse().ok(),
        _ => None,
    }
}
