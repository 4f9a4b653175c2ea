//! A path pattern for files whose names seem to hold more than a writer.

use std::collections::BTreeSet;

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
}
