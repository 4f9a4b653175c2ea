//! Fields that a study keeps in its files' names.

use std::collections::BTreeSet;
use std::path::Path;
use std::str::FromStr;

const FIELDS: [&str; 4] = ["writer", "session", "task", "label"];

/// A pattern such as `{writer}_s{session}_{task}.svc`, matched against the end of a path.
///
/// A field or `*` stands for as little as it can of one file's or folder's name.
#[derive(Clone, Debug)]
pub struct PathPattern {
    parts: Vec<Part>,
    text: String,
}

#[derive(Clone, Debug)]
enum Part {
    Literal(String),
    /// An index into `FIELDS`, or none for `*`.
    Field(Option<usize>),
}

impl FromStr for PathPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
        let mut rest = text.trim_start_matches("./");
        while let Some(start) = rest.find(['{', '*']) {
            parts.push(Part::Literal(rest[..start].into()));
            if let Some(after) = rest[start..].strip_prefix('*') {
                parts.push(Part::Field(None));
                rest = after;
                continue;
            }
            let (name, after) = rest[start + 1..].split_once('}').ok_or("a { has no }")?;
            let unknown = || format!("{{{name}}} is no field; use {{writer}}, {{session}}, {{task}}, {{label}} or *");
            parts.push(Part::Field(Some(FIELDS.iter().position(|&field| field == name).ok_or_else(unknown)?)));
            rest = after;
        }
        parts.push(Part::Literal(rest.into()));
        if !parts.iter().any(|part| matches!(part, Part::Field(Some(_)))) {
            return Err("it names no field, such as {writer}".into());
        }
        Ok(Self { parts, text: text.into() })
    }
}

impl std::fmt::Display for PathPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl PathPattern {
    /// The writer, session, task and label in `path`, if it matches with or without its `.gz`; and whether a longer
    /// writer would match as well.
    pub(super) fn fields(&self, path: &Path) -> Option<([Option<String>; 4], bool)> {
        let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        let depth = self.text.trim_start_matches("./").split('/').count();
        let end = names[names.len().saturating_sub(depth)..].join("/");
        let mut tries = [end.trim_end_matches(".gz"), &end].into_iter().flat_map(|end| [(end, true), (end, false)]);
        tries.find_map(|(end, wants_digits)| {
            let (mut fields, shortest) = ([None; 4], Rules { wants_digits, shortest_writer: 1 });
            fit(&self.parts, end, shortest, &mut fields).then(|| {
                let longer = |writer: &str| Rules { shortest_writer: writer.len() + 1, ..shortest };
                let is_open = fields[0].is_some_and(|writer| fit(&self.parts, end, longer(writer), &mut [None; 4]));
                (fields.map(|field| field.map(String::from)), is_open)
            })
        })
    }
}

#[derive(Clone, Copy)]
struct Rules {
    /// A field that follows a letter must start with a digit: the `_s` of `anna_smith_s1` marks no session.
    wants_digits: bool,
    shortest_writer: usize,
}

fn fit<'a>(parts: &[Part], text: &'a str, rules: Rules, fields: &mut [Option<&'a str>; 4]) -> bool {
    match parts.split_first() {
        None => text.is_empty(),
        Some((Part::Literal(literal), later)) => {
            let is_mark = literal.ends_with(char::is_alphabetic) && matches!(later.first(), Some(Part::Field(Some(_))));
            text.split_at_checked(literal.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(literal)
                    && (!(rules.wants_digits && is_mark) || rest.starts_with(|sign: char| sign.is_ascii_digit()))
                    && fit(later, rest, rules, fields)
            })
        }
        Some((Part::Field(field), later)) => {
            let room = text.find('/').unwrap_or(text.len());
            let shortest = if *field == Some(0) { rules.shortest_writer } else { usize::from(field.is_some()) };
            let mut ends = (shortest..=room).filter(|&end| text.is_char_boundary(end));
            let end = ends.find(|&end| fit(later, &text[end..], rules, fields));
            if let (Some(field), Some(end)) = (field, end) {
                fields[*field] = Some(&text[..end]);
            }
            end.is_some()
        }
    }
}

/// A file that names no writer.
pub struct Unnamed {
    pub folder: String,
    pub stem: String,
    pub extension: String,
}

/// A pattern, if taking each file's stem for its writer would split one person or merge several.
pub fn suggest(files: &[Unnamed]) -> Option<String> {
    let extension = match &files.first()?.extension {
        extension if files.iter().any(|file| file.extension != *extension) => ".*".into(),
        extension if extension.is_empty() => String::new(),
        extension => format!(".{extension}"),
    };
    let distinct = |part: &dyn Fn(&Unnamed) -> String| files.iter().map(part).collect::<BTreeSet<_>>().len();
    if let Some(pattern) = suggest_for_stems(files).or_else(|| suggest_for_joined(files)) {
        Some(pattern + &extension)
    } else if distinct(&|file| file.stem.clone()) < distinct(&|file| format!("{}/{}", file.folder, file.stem)) {
        let (outer, inner) =
            if files.iter().all(|file| is_session(&file.folder)) { ("session", "writer") } else { ("writer", "task") };
        Some(format!("{{{outer}}}/{{{inner}}}{extension}"))
    } else {
        None
    }
}

/// Stems such as `U1S2`, whose parts have nothing between them.
fn suggest_for_joined(files: &[Unnamed]) -> Option<String> {
    let marks = files.iter().map(|file| {
        let before = letters_before_number(&file.stem)?;
        let writer = before.trim_end_matches(char::is_alphabetic);
        let field = [(is_session as fn(&str) -> bool, "session"), (is_task, "task")];
        let (_, field) = field.into_iter().find(|(test, _)| test(&file.stem[writer.len()..]))?;
        writer
            .ends_with(|sign: char| sign.is_ascii_digit())
            .then(|| format!("{{writer}}{}{{{field}}}", &before[writer.len()..]))
    });
    marks.reduce(|a, b| a.filter(|a| Some(a) == b.as_ref()))?.filter(|_| files.len() > 1)
}

/// Stems are combinations if they have the same parts, and the writer's part recurs or another is named as a task.
fn suggest_for_stems(files: &[Unnamed]) -> Option<String> {
    const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
    let skeleton = |stem: &str| stem.matches(SEPARATORS).collect::<String>();
    let mut skeletons: Vec<_> = files.iter().map(|file| skeleton(&file.stem)).collect();
    skeletons.sort();
    let commonest = &skeletons.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?[0];
    let stems: BTreeSet<&str> =
        files.iter().map(|file| &*file.stem).filter(|stem| skeleton(stem) == *commonest).collect();
    let rows: Vec<Vec<&str>> = stems.iter().map(|stem| stem.split(SEPARATORS).collect()).collect();
    let columns: Vec<BTreeSet<&str>> =
        (0..=commonest.len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect();
    let is_marked = |column: usize| columns[column].iter().all(|part| is_session(part) || is_task(part));
    let varying: Vec<usize> = (0..columns.len()).filter(|&column| columns[column].len() > 1).collect();
    let writer = varying.iter().copied().find(|&column| !is_marked(column)).or_else(|| {
        (0..columns.len()).find(|&column| !is_marked(column) && !columns[column].iter().all(|part| part.is_empty()))
    });
    let writer = writer.or(varying.first().copied().filter(|_| varying.len() > 1))?;
    let is_named = rows.len() > 1 && (0..columns.len()).any(|column| column > writer && is_marked(column));
    let recurs = varying.len() > 1 && 4 * columns[writer].len() <= 3 * rows.len();
    if !is_named && !recurs {
        return None;
    }
    let mut free = vec!["{session}", "{task}"];
    let mut pattern = String::new();
    for (column, parts) in columns.iter().enumerate() {
        let first = parts.first()?;
        let wanted = if parts.iter().all(|part| is_session(part)) { "{session}" } else { "{task}" };
        if column == writer {
            pattern += "{writer}";
        } else if parts.len() == 1 && !is_marked(column) {
            pattern += first;
        } else if let Some(at) = free.iter().position(|&field| field == wanted).or(free.len().checked_sub(1)) {
            let field = free.remove(at);
            let prefix = letters_before_number(first).filter(|_| field == "{session}");
            pattern +=
                prefix.filter(|&p| parts.iter().all(|part| letters_before_number(part) == Some(p))).unwrap_or("");
            pattern += field;
        } else {
            pattern += "*";
        }
        pattern += commonest.get(column..=column).unwrap_or("");
    }
    Some(pattern)
}

fn letters_before_number(part: &str) -> Option<&str> {
    Some(part.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|letters| letters.len() < part.len())
}

fn is_numbered(part: &str, words: &[&str]) -> bool {
    letters_before_number(part).is_some_and(|letters| words.iter().any(|word| word.eq_ignore_ascii_case(letters)))
}

fn is_session(part: &str) -> bool {
    is_numbered(part, &["s", "ses", "sess", "session", "day", "visit", "week"])
}

fn is_task(part: &str) -> bool {
    is_numbered(part, &["t", "task", "trial", "hw", "page", "rep"])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggested(paths: &[&str]) -> Option<String> {
        let file = |path: &&str| {
            let (folder, stem) = path.split_once('/').unwrap_or(("", path));
            Unnamed { folder: folder.into(), stem: stem.into(), extension: "svc".into() }
        };
        suggest(&paths.iter().map(file).collect::<Vec<_>>())
    }

    #[test]
    fn combinations_get_a_pattern() {
        let study = "{writer}_s{session}_{task}.svc";
        assert_eq!(suggested(&["P07_s1_task3", "P07_s2_task3", "P08_s1_task1"]).unwrap(), study);
        assert_eq!(suggested(&["P07_s2_task1", "P07_s2_task2"]).unwrap(), study);
        assert_eq!(suggested(&["01__1_1", "01__2_1", "02__1_1"]).unwrap(), "{writer}__{task}_1.svc");
        assert_eq!(suggested(&["P07_s2_task1", "P08_s1_task2"]).unwrap(), study);
        assert_eq!(suggested(&["U1S1", "U1S2"]).unwrap(), "{writer}S{session}.svc");
        assert_eq!(suggested(&["ann/spiral", "bob/spiral"]).unwrap(), "{writer}/{task}.svc");
        assert_eq!(suggested(&["day1/ann", "day2/ann"]).unwrap(), "{session}/{writer}.svc");
    }

    #[test]
    fn one_file_a_writer_gets_none() {
        for stems in [&["ann", "bob"][..], &["writer_01", "writer_02"], &["ann_lee", "bob_lee", "cy_fox"], &["P07_s2"]]
        {
            assert_eq!(suggested(stems), None, "{stems:?}");
        }
    }

    #[test]
    fn a_name_is_split_at_its_mark_or_else_is_in_doubt() {
        let writer = |pattern: &str, name: &str| {
            let ([writer, ..], is_open) = pattern.parse::<PathPattern>().unwrap().fields(Path::new(name)).unwrap();
            (writer.unwrap(), is_open)
        };
        assert_eq!(writer("{writer}_s{session}_{task}", "anna_smith_s1_copy_text"), ("anna_smith".into(), false));
        assert_eq!(writer("{writer}_s{session}", "anna_sB"), ("anna".into(), false));
        assert_eq!(writer("{writer}_{task}", "anna_smith_loops"), ("anna".into(), true));
    }

    #[test]
    fn fields_come_from_the_end_of_the_path() {
        let pattern: PathPattern = "{writer}/s{session}_*_{task}.svc".parse().unwrap();
        let (fields, _) = pattern.fields(Path::new("study/007/s2_x_copy_text.svc.gz")).unwrap();
        assert_eq!(fields.each_ref().map(Option::as_deref), [Some("007"), Some("2"), Some("copy_text"), None]);
        assert_eq!(pattern.fields(Path::new("study/007/notes.svc")), None);
        assert!("{person}.svc".parse::<PathPattern>().is_err());
    }
}
