//! A checksum on the first line of a page or a list.

use xxhash_rust::xxh3::xxh3_64;

/// A kind of text whose first line, a comment, has its name and the checksum of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    /// HTML.
    Page(&'static str),
    /// Lines, in which `#` starts a comment.
    List(&'static str),
}

impl Seal {
    /// `body` under its first line.
    pub(crate) fn on(self, body: &str) -> String {
        match self {
            Self::Page(name) => format!("<!-- inkstyle {name} {} -->\n{body}", checksum(body.as_bytes())),
            Self::List(name) => format!("# inkstyle {name} {}\n{body}", checksum(body.as_bytes())),
        }
    }

    /// Whether a file that starts so claims to have any seal.
    pub(crate) fn starts(bytes: &[u8]) -> bool {
        bytes.starts_with(b"<!-- inkstyle ") || bytes.starts_with(b"# inkstyle ")
    }

    /// For text whose seal is unbroken, whether it is this one.
    pub(crate) fn is_on(self, text: &str) -> Option<bool> {
        let (first_line, body) = text.split_once('\n')?;
        first_line.contains(&checksum(body.as_bytes())).then(|| self.on(body) == text)
    }
}

pub(crate) fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
