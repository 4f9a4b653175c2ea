use std::path::PathBuf;

use inkstyle::Error;
use inkstyle::base::{Revision, Saved};
use inkstyle::ink::Corpus;
use inkstyle::recognition::{Adapter, Profile, Recognizer};

/// The recogniser, in step with its profile's file, which other runs may teach too.
pub struct Learner {
    recognizer: Recognizer,
    pub adapter: Adapter,
    profile: Option<PathBuf>,
    revision: Revision,
}

impl Learner {
    pub fn new(recognizer: Recognizer, profile: Option<PathBuf>) -> Result<Self, Error> {
        let adapter = Adapter::new(&recognizer, Profile::default());
        let mut learner = Self { recognizer, adapter, profile, revision: Revision::default() };
        learner.catch_up().map(|()| learner)
    }

    pub fn catch_up(&mut self) -> Result<(), Error> {
        let Some(path) = &self.profile else { return Ok(()) };
        let revision = Revision::of(path);
        if revision != self.revision || revision == Revision::default() {
            let profile = if path.exists() { Profile::load(path)? } else { Profile::default() };
            (self.adapter, self.revision) = (Adapter::new(&self.recognizer, profile), revision);
        }
        Ok(())
    }

    /// Gives the number of prototypes.
    pub fn learn(&mut self, corpus: &Corpus) -> Result<usize, Error> {
        let labelled = corpus.samples.iter().filter_map(|sample| Some((sample, sample.class()?)));
        labelled.for_each(|(sample, label)| self.adapter.learn(sample, label));
        if let Some(path) = &self.profile {
            self.revision = self.adapter.profile().save_after(path, &self.revision)?;
        }
        Ok(self.adapter.profile().len())
    }
}
