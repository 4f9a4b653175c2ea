//! Fields that a study keeps in its files' names.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use regex::Regex;
use serde::Deserialize;

use crate::attributes::usual_name;

/// A pattern such as `{writer}_s{session}_{task}.svc`, matched against the end of a path.
///
/// A field or `*` stands for as little as it can of one file's or folder's name. A field other than `writer`, `session`,
/// `task` and `label` is an attribute of the writer.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct PathPattern {
    text: String,
    /// The name of each group of the expressions.
    fields: Vec<String>,
    /// In the first pair, a field that follows a letter starts with a digit: the `_s` of `anna_smith_s1` marks no
    /// session. In each pair, one expression takes the shortest writer and one the longest.
    expressions: Vec<[Regex; 2]>,
}

impl FromStr for PathPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut fields, mut parts, mut rest) = (Vec::new(), Vec::new(), text.trim_start_matches("./"));
        while let Some((literal, after)) = rest.split_once('{') {
            let (name, after) = after.split_once('}').ok_or("a { has no }")?;
            if !name.starts_with(char::is_alphabetic) {
                return Err(format!("{{{name}}} needs a name: writer, session, task, label, or that of an attribute"));
            }
            fields.push(usual_name(name));
            parts.push((literal, name));
            rest = after;
        }
        if fields.is_empty() {
            return Err("it names no field, such as {writer}".into());
        }
        let escaped = |literal: &str| literal.split('*').map(regex::escape).collect::<Vec<_>>().join("[^/]*?");
        let expression = |wants_digits: bool, is_greedy: bool| {
            let part = |&(literal, name): &(&str, &str)| {
                let first = if wants_digits && literal.ends_with(char::is_alphabetic) { "[0-9]" } else { "[^/]" };
                format!(
                    "{}({first}[^/]*{})",
                    escaped(literal),
                    if is_greedy && usual_name(name) == "writer" { "" } else { "?" }
                )
            };
            let start: String = parts.iter().map(part).collect();
            Regex::new(&format!("(?i)(?:^|/){start}{}$", escaped(rest))).map_err(|fault| fault.to_string())
        };
        let pair = |wants_digits| Ok([expression(wants_digits, false)?, expression(wants_digits, true)?]);
        Ok(Self {
            text: text.into(),
            fields,
            expressions: [true, false].map(pair).into_iter().collect::<Result<_, String>>()?,
        })
    }
}

impl TryFrom<String> for PathPattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl std::fmt::Display for PathPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl PathPattern {
    /// The fields of a sample that a pattern can give.
    pub(crate) const FIELDS: [&str; 4] = ["writer", "session", "task", "label"];

    pub(crate) fn gives(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field == name)
    }

    /// The fields in `path`, if it matches with or without its `.gz`; and whether a longer writer would match as well.
    pub(super) fn fields(&self, path: &Path) -> Option<(BTreeMap<&str, String>, bool)> {
        let path = path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
        let fields = |expression: &Regex, path: &str| {
            let (groups, mut found) = (expression.captures(path)?, BTreeMap::new());
            for (field, group) in self.fields.iter().zip(groups.iter().skip(1).flatten()) {
                found.entry(field.as_str()).or_insert_with(|| group.as_str().to_owned());
            }
            Some(found)
        };
        let mut tries = [path.trim_end_matches(".gz"), &path]
            .into_iter()
            .flat_map(|path| self.expressions.iter().map(move |pair| (pair, path)));
        tries.find_map(|([shortest, longest], path)| {
            let found = fields(shortest, path)?;
            let is_open = fields(longest, path)?.get("writer") != found.get("writer");
            Some((found, is_open))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_at_its_mark_or_else_is_in_doubt() {
        let writer = |pattern: &str, name: &str| {
            let pattern: PathPattern = pattern.parse().unwrap();
            let (fields, is_open) = pattern.fields(Path::new(name)).unwrap();
            (fields["writer"].clone(), is_open)
        };
        assert_eq!(writer("{writer}_s{session}_{task}", "anna_smith_s1_copy_text"), ("anna_smith".into(), false));
        assert_eq!(writer("{writer}_s{session}", "anna_sB"), ("anna".into(), false));
        assert_eq!(writer("{writer}_{task}", "anna_smith_loops"), ("anna".into(), true));
    }

    #[test]
    fn fields_come_from_the_end_of_the_path() {
        let pattern: PathPattern = "{Gender}/{writer}/s{session}_*_{task}.svc".parse().unwrap();
        let (fields, _) = pattern.fields(Path::new("study/f/007/s2_x_copy_text.svc.gz")).unwrap();
        assert_eq!(["writer", "session", "task", "sex"].map(|name| &fields[name]), ["007", "2", "copy_text", "f"]);
        assert_eq!(pattern.fields(Path::new("study/007/notes.svc")), None);
        assert!("{1}.svc".parse::<PathPattern>().is_err());
    }
}
