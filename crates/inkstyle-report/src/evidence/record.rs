//! All that decided an answer, so that it can be got again.

/// One input, by its sum.
#[derive(Clone, Debug)]
pub struct Source {
    /// What it was used as.
    pub role: &'static str,
    /// Its path as the user gave it.
    pub name: String,
    /// Its SHA-256 sum.
    pub sha256: String,
}

/// The inputs and settings of one run.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The gallery, the inks, and the files that options name.
    pub inputs: Vec<Source>,
    /// The options that the user gave.
    pub options: Vec<String>,
    /// The method and its settings, in a few words each.
    pub settings: Vec<String>,
    /// The files and samples that could not be read, and why.
    pub skipped: Vec<String>,
    /// What the reading assumed or found odd.
    pub warnings: Vec<String>,
}
