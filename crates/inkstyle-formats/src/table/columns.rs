//! Which column holds what.

use inkstyle_core::base::{Message, Setting, with_commas};

use crate::attributes::{ATTRIBUTE_PREFIX, plain_name};
use crate::fault::quoted;
use crate::time::ticks;
use crate::{Assignment, limits};

/// Marks a column as a quantity that is recorded at each point, whatever its name.
pub const CHANNEL_PREFIX: &str = "channel:";

/// Each field, then its other usual headers from the surest down, in lower case and without gaps.
const FIELDS: [&str; 27] = [
    "writer writerid participant participantid subject subjectid subj user userid person author pid",
    "session sessionid sitting visit day",
    "task taskid exercise",
    "sample sampleid samplenumber sampleno trial trialid trialnumber item itemid repetition rep attempt id",
    "label character char letter class digit symbol word text transcription truth stimulus prompt",
    "sample_name",
    "kind",
    "stroke strokeid strokenumber strokeno strokenum strokeindex strokeidx trace traceid",
    "pen pendown penstate penstatus isdown down ondown onsurface contact touch button buttonstatus state status",
    "pen_up inair hover",
    "point pointid pointnumber pointno pointnum pointindex pointidx pt seq sequence",
    "x posx xpos positionx xposition xcoord xcoordinate coordx penx",
    "y posy ypos positiony yposition ycoord ycoordinate coordy peny",
    "t time timestamp elapsed elapsedtime datetime",
    "pressure penpressure normalpressure force press p",
    "azimuth",
    "altitude elevation",
    "tilt_x xtilt",
    "tilt_y ytilt",
    "z",
    "rate samplingrate samplerate",
    "x_resolution",
    "y_resolution",
    "sex gender",
    "hand handedness",
    "age",
    "country",
];

/// What is read from every row. The first five have a place in each point, recorded or not.
pub const QUANTITIES: [&str; 10] = ["x", "y", "t", "pressure", "point", "azimuth", "altitude", "tilt_x", "tilt_y", "z"];
/// The writers' attributes that need no mark.
pub const ATTRIBUTES: [&str; 4] = ["sex", "hand", "age", "country"];

fn field_of(spellings: &str) -> &str {
    spellings.split(' ').next().unwrap_or("")
}

/// A header without gaps or unit, and its unit.
fn name_and_unit(header: &str) -> (String, String) {
    let name = plain_name(header);
    let is_unit =
        |unit: &str| ticks(unit).is_some() || ["mm", "cm", "px", "pixels", "deg", "hz", "years"].contains(&unit);
    let joined = || name.strip_suffix("ms").filter(|rest| rest.starts_with("time")).map(|rest| (rest, "ms"));
    let (name, unit) = name.rsplit_once('_').filter(|(_, unit)| is_unit(unit)).or_else(joined).unwrap_or((&name, ""));
    (name.replace('_', ""), unit.into())
}

/// Whether a header says itself what its column is.
pub fn is_marked(header: &str) -> bool {
    header.starts_with(ATTRIBUTE_PREFIX) || header.starts_with(CHANNEL_PREFIX)
}

/// The columns whose headers start so, and the rest of each header.
pub fn marked<'a>(header: &'a [String], prefix: &str) -> Vec<(&'a str, usize)> {
    header.iter().zip(0..).filter_map(|(cell, at)| Some((cell.strip_prefix(prefix)?, at))).collect()
}

pub struct Columns {
    found: Vec<(&'static str, usize)>,
    /// Units of time in a second, if a header or the user says.
    pub ticks: Option<f64>,
    /// Why the header cannot be used as it is.
    pub doubt: Option<Message>,
}

impl Columns {
    pub fn of(header: &[String], chosen: &[Assignment]) -> Self {
        let names: Vec<_> =
            header.iter().map(|cell| if is_marked(cell) { Default::default() } else { name_and_unit(cell) }).collect();
        let mut columns = Self { found: Vec::new(), ticks: None, doubt: None };
        if header.len() > limits::TABLE_COLUMNS {
            columns.doubt =
                Some(format!("there are more columns than the limit of {}", with_commas(limits::TABLE_COLUMNS)).into());
        }
        if marked(header, CHANNEL_PREFIX).len() > limits::CHANNELS - QUANTITIES.len() {
            columns.doubt = Some(format!("there are more channels than the limit of {}", limits::CHANNELS).into());
        }
        let is_chosen = |at: usize, choice: &Assignment| {
            !choice.value.is_empty() && header[at].to_lowercase() == choice.value.to_lowercase()
        };
        for spellings in FIELDS {
            let field = field_of(spellings);
            let choice = chosen.iter().find(|choice| chosen_field(choice) == field);
            let all = |test: &dyn Fn(usize) -> bool| (0..header.len()).filter(|&at| test(at)).collect::<Vec<_>>();
            let mut matches = choice.map_or_else(Vec::new, |choice| all(&|at| is_chosen(at, choice)));
            match choice {
                Some(choice) if choice.value.is_empty() => continue,
                Some(choice) if matches.is_empty() => {
                    columns.doubt = Some(
                        format!("no column has the header {}, which was given for {field}", quoted(&choice.value))
                            .into(),
                    );
                }
                Some(_) => {}
                None => {
                    let is_free = |at| !chosen.iter().any(|choice| is_chosen(at, choice));
                    let named = |spelling: String| all(&|at| names[at].0 == spelling && is_free(at));
                    let mut by_spelling = spellings.split(' ').map(|spelling| named(spelling.replace('_', "")));
                    matches = by_spelling.find(|matches| !matches.is_empty()).unwrap_or_default();
                }
            }
            if let [first, second, ..] = matches[..] {
                let [first, second] = [first, second].map(|at| quoted(&header[at]));
                let doubt = Message::new(format!("both {first} and {second} could be {field}; rename one"));
                columns.doubt = Some(doubt.remedy(Setting::Columns, format!("{field}=HEADER"), "to choose"));
            }
            if let Some(&at) = matches.first() {
                columns.found.push((field, at));
                if field == "t" {
                    columns.ticks =
                        choice.and_then(|choice| ticks(choice.field.strip_prefix("t_")?)).or(ticks(&names[at].1));
                }
            }
        }
        columns
    }

    pub fn get(&self, field: &str) -> Option<usize> {
        self.found.iter().find(|&&(name, _)| name == field).map(|&(_, at)| at)
    }

    pub fn is_used(&self, column: usize) -> bool {
        self.found.iter().any(|&(_, at)| at == column)
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }
}

/// The field that the user means: `t_ms` and `time` are `t`.
fn chosen_field(choice: &Assignment) -> &'static str {
    let name = name_and_unit(&choice.field).0;
    let has_name = |spellings: &&str| spellings.split(' ').any(|spelling| spelling.replace('_', "") == name);
    FIELDS.into_iter().find(has_name).map_or("", field_of)
}

pub fn check_choices(chosen: &[Assignment]) -> Result<(), String> {
    let Some(unknown) = chosen.iter().find(|choice| chosen_field(choice).is_empty()) else { return Ok(()) };
    Err(format!(
        "{} is no field that a column can hold; there are {}, t_s, t_ms",
        quoted(&unknown.field),
        FIELDS.map(field_of).join(", ")
    ))
}
