//! A file and all that it includes, as one list of statements.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use inkstyle_core::base::Problem;
use xxhash_rust::xxh3::xxh3_64;

use crate::contents::LineCounter;
use crate::fault::{Fault, quoted};
use crate::limits;
use crate::sources::{InputFile, Source};

pub fn recognises(head: &str) -> bool {
    const KEYWORDS: [&str; 9] =
        ["VERSION", "COORD", "HIERARCHY", "INCLUDE", "COMMENT", "SEGMENT", "PEN_DOWN", "DATA_SOURCE", "WRITER_ID"];
    statement_starts(head).any(|start| KEYWORDS.contains(&keyword_and_argument(&head[start..]).0))
}

/// A keyword starts with a dot and a capital in column 0.
fn statement_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'.', bytes)
        .filter(|&at| (at == 0 || bytes[at - 1] == b'\n') && bytes.get(at + 1).is_some_and(u8::is_ascii_uppercase))
}

fn keyword_and_argument(statement: &str) -> (&str, &str) {
    statement[1..].split_at(statement.bytes().position(|byte| byte <= b' ').unwrap_or(statement.len()) - 1)
}

pub struct File {
    pub name: Arc<str>,
    pub identity: PathBuf,
    /// A hash of `identity`.
    pub key: u64,
    text: String,
}

#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub keyword: &'a str,
    /// All up to the next keyword.
    pub argument: &'a str,
    pub file: &'a File,
    pub line: u32,
}

#[derive(Default)]
pub struct Document {
    /// The file read, then those it includes.
    pub files: Vec<File>,
    pub missing_includes: Vec<Problem>,
    /// Each statement's file, bytes and line.
    places: Vec<(usize, Range<usize>, u32)>,
    pub bytes: usize,
}

impl Document {
    pub fn load(source: &dyn Source, file: &InputFile, text: String) -> Result<Self, Fault> {
        let mut document = Self::default();
        document.expand(source, &file.path, file.identity.clone(), text, &mut Vec::new())?;
        Ok(document)
    }

    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.places.iter().map(|(file, bytes, line)| {
            let file = &self.files[*file];
            let (keyword, argument) = keyword_and_argument(&file.text[bytes.clone()]);
            Statement { keyword, argument, file, line: *line }
        })
    }

    /// `open` holds the indices of the files whose includes led here.
    fn expand(
        &mut self,
        source: &dyn Source,
        path: &Path,
        identity: PathBuf,
        text: String,
        open: &mut Vec<usize>,
    ) -> Result<(), Fault> {
        let index = self.files.len();
        let key = xxh3_64(identity.as_os_str().as_encoded_bytes());
        self.files.push(File { name: path.to_string_lossy().into(), identity, key, text: String::new() });
        self.bytes += text.len();
        open.push(index);
        let mut lines = LineCounter::new(&text);
        let starts: Vec<_> = statement_starts(&text).chain([text.len()]).collect();
        for bytes in starts.windows(2).map(|pair| pair[0]..pair[1]) {
            let line = lines.line_at(bytes.start);
            match keyword_and_argument(&text[bytes.clone()]) {
                ("INCLUDE", argument) => self.include(source, argument, index, line, open).map_err(Fault::at(line))?,
                _ => self.places.push((index, bytes, line)),
            }
        }
        open.pop();
        self.files[index].text = text;
        Ok(())
    }

    fn include(
        &mut self,
        source: &dyn Source,
        argument: &str,
        from: usize,
        line: u32,
        open: &mut Vec<usize>,
    ) -> Result<(), String> {
        let name = argument.split_whitespace().next().unwrap_or("").trim_matches('"').replace('\\', "/");
        let shown = quoted(&name);
        if matches!(Path::new(&name).components().next(), Some(Component::RootDir | Component::Prefix(_))) {
            return Err(format!("the include {shown} is an absolute path, which is not followed; make it relative"));
        }
        if open.len() > limits::INCLUDE_DEPTH {
            return Err(format!("includes nest deeper than the limit of {}", limits::INCLUDE_DEPTH));
        }
        if self.files.len() + self.missing_includes.len() > limits::INCLUDES_A_FILE {
            return Err(format!("there are more includes than the limit of {}", limits::INCLUDES_A_FILE));
        }
        let Some(path) = locate(source, &name, &self.files[from].identity) else {
            let fault = Fault::new(line, format!("the include {shown} was not found"));
            self.missing_includes.push(fault.in_file(&self.files[from].name));
            return Ok(());
        };
        let identity = source.identity(&path);
        if open.iter().any(|&index| self.files[index].identity == identity) {
            return Err(format!("the include {shown} includes itself"));
        }
        let text = source
            .contents(&path)
            .and_then(|contents| contents.into_text())
            .map_err(|cause| format!("{shown}: {cause}"))?;
        if (self.bytes + text.len()) as u64 > limits::WHOLE_BYTES {
            return Err(format!("with its includes, the file {}", limits::too_large(limits::WHOLE_BYTES)));
        }
        let is_repeated = self.files.iter().filter(|file| file.identity.as_os_str() == identity.as_os_str()).count()
            >= limits::INCLUDES_OF_ONE_INK;
        if is_repeated && text.contains(".PEN_") {
            return Err(format!(
                "the ink of {shown} is included more often than the limit of {}",
                limits::INCLUDES_OF_ONE_INK
            ));
        }
        self.expand(source, &path, identity, text, open)
            .map_err(|fault| format!("{shown}:{}: {}", fault.line, fault.message))
    }
}

/// Looks in the `include` folder of the release around `from`, and beside `from` itself.
fn locate(source: &dyn Source, name: &str, from: &Path) -> Option<PathBuf> {
    let folder = from.parent()?;
    let search = |name: &str| {
        let beside = folder.join(name);
        let shelves = folder.ancestors().map(|up| up.join("include").join(name));
        // A release's `data` and `include` mirror each other, so the name may also fit the including file itself.
        let others = Some(beside.clone()).filter(|path| path != from);
        others
            .into_iter()
            .chain(shelves)
            .chain([beside])
            .find(|path| source.may_lead(from, path) && source.is_file(path))
    };
    search(name).or_else(|| search(&format!("{name}.gz")))
}
