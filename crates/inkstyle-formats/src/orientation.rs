//! Bringing ink upright as the user says, and noticing text that is not.

use inkstyle_core::base::{Message, Setting};
use inkstyle_core::ink::{Recording, Sideways};

use crate::detect::Format;
use crate::{ReadOptions, YAxis};

/// Undoes the reader's own idea of the axes where the options have another.
pub fn orient(ink: &mut Recording, format: Option<Format>, options: &ReadOptions) {
    let is_up = options.y_axis.map_or(format.is_some_and(Format::has_y_up), |way| way == YAxis::Up);
    let was_negated = if format == Some(Format::Svc) { is_up } else { format.is_some_and(Format::has_y_up) };
    let quarters = options.rotate.map_or(0, |turn| turn as usize);
    if is_up != was_negated || options.swap_axes || quarters > 0 {
        // Subtracting, unlike negating, makes no negative zero.
        let flipped = |[x, y]: [f64; 2], flips: bool| [x, if flips { 0.0 - y } else { y }];
        for point in ink.paths_mut().flat_map(|path| &mut path.points) {
            let [x, y] = flipped(*point, was_negated);
            let upright = flipped(if options.swap_axes { [y, x] } else { [x, y] }, is_up);
            *point = (0..quarters).fold(upright, |[x, y], _| [0.0 - y, x]);
        }
    }
    if options.swap_axes != (quarters % 2 == 1) {
        ink.resolution.iter_mut().for_each(|units| units.reverse());
    }
    ink.resolution = options.resolution.map(|units| [units; 2]).or(ink.resolution);
}

/// What to do about text that runs vertically in `files`, in which y grows upwards if `is_up`.
pub fn advice(
    Sideways { runs_down, is_mirrored }: Sideways,
    is_up: bool,
    files: &str,
    options: &ReadOptions,
) -> Message {
    let found = Message::new(format!(
        "the text runs {} the page in {files}, so it may have been read sideways",
        if runs_down { "down" } else { "up" }
    ));
    if options.swap_axes || options.rotate.is_some() {
        return found.after("with the axes swapped or the ink turned as given, ");
    }
    let turn = |message: Message, purpose: &str| {
        message.remedy(Setting::Rotate, if runs_down { "270" } else { "90" }, purpose)
    };
    // Swapping sends the y axis to the right; text that runs against it then runs to the left.
    let and_turn = if runs_down == is_up { "and turn it by 180 degrees " } else { "" };
    let swap =
        |message: Message, purpose: &str| message.remedy(Setting::SwapAxes, "true", format!("{and_turn}{purpose}"));
    let (first, second) = ("to mend it", "if that mirrors the letters");
    if is_mirrored { turn(swap(found, first), second) } else { swap(turn(found, first), second) }
}
