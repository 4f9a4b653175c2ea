//! A file in a folder that is not read as ink. If it looks like data, someone's ink may be lost with it, and it is a
//! fault; anything else is passed over.

use crate::detect::SPREADSHEETS;
use crate::fault::Fault;
use crate::points::number;
use crate::table;

/// Formats that often hold pen data, but are not read.
const OTHER_DATA: [&str; 20] = [
    "7z",
    "bz2",
    "feather",
    "goodnotes",
    "h5",
    "hdf5",
    "isf",
    "mat",
    "note",
    "npy",
    "npz",
    "one",
    "parquet",
    "pkl",
    "rar",
    "rds",
    "tar",
    "tgz",
    "will",
    "xz",
];
/// The numbers in two rows of a table, and those that make any other file more than a note.
const FEWEST_NUMBERS: [usize; 2] = [4, 12];

pub const UNKNOWN_FORMAT: &str = "this is not ink in a known format: JSON Lines, a table with x and y columns, InkML, UNIPEN, SVC, \
    UJI, IAM-OnDB, QuickDraw, an Office document, Xournal++, reMarkable, signature_pad or MyScript";

/// Whether a file that starts so is among the results of `analyze` or `audit`, wherever it was copied to.
pub fn is_own_result(head: &str, extension: &str) -> bool {
    let first_line = head.lines().next().unwrap_or_default();
    let has_all = |text: &str, keys: &[&str]| keys.iter().all(|key| text.contains(&format!("\"{key}\":")));
    head.starts_with("INKSTYLE")
        || head.starts_with("# inkstyle ")
        || extension == "nwk"
        || has_all(first_line, &["best_match_of", "found_by"])
        || has_all(first_line, &["finding", "id"])
        || has_all(first_line, &["set_aside", "id"])
        || has_all(head, &["writers", "skipped", "synthetic", "settings"])
        || [
            "a,b,r,writers,both,",
            "measure,group,against,",
            "column,unit,meaning,",
            "stroke,letter,style,",
            "writer,session,task,id,label,samples,",
        ]
        .iter()
        .any(|header| first_line.starts_with(header))
}

/// Why a file of no known format is passed over, or its fault if it looks like data.
pub fn reason(head: &str, extension: &str) -> Result<&'static str, Fault> {
    if OTHER_DATA.contains(&extension) {
        return Err(Fault::new(
            0,
            format!("a .{extension} file is not read; if it holds ink, unpack it or export it as CSV"),
        ));
    } else if head.contains('\0') && SPREADSHEETS.contains(&extension) {
        return Err(Fault::new(0, "this is no table that can be read: it is damaged, or has a password"));
    } else if head.contains('\0') {
        return Ok("it is not ink");
    } else if table::lists_people(head) {
        return Ok("it is a table with one row for each writer");
    }
    let is_table = SPREADSHEETS.contains(&extension);
    let tokens =
        head.split(|sign: char| !(sign.is_alphanumeric() || "._-".contains(sign))).filter(|token| !token.is_empty());
    let (numbers, all) =
        tokens.fold((0, 0), |(numbers, all), token| (numbers + usize::from(number(token).is_some()), all + 1));
    // Each coordinate may have a key, and each row of a table some names.
    let is_data = numbers >= FEWEST_NUMBERS[usize::from(!is_table)] && numbers * if is_table { 4 } else { 3 } >= all;
    match (is_data, is_table) {
        (false, _) => Ok("it is not ink"),
        (true, true) => Err(table::what_is_lacking(head)),
        (true, false) => Err(Fault::new(0, UNKNOWN_FORMAT)),
    }
}
