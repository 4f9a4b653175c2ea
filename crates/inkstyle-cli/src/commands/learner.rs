use std::path::{Path, PathBuf};

use inkstyle_core::ink::{Corpus, Sample};
use inkstyle_core::recognition::{Adapter, Profile, Recognizer};
use inkstyle_core::{Error, Silent};
use inkstyle_storage::{Output, Revision, Saved};

/// A profile, and where to save it if it is to learn. One that is to learn may be new.
pub fn open_profile(path: &Path, learns: bool) -> Result<(Profile, Option<Output>), Error> {
    // The output notes the file's revision before it is read, but the reading says better what is wrong with it.
    let output = learns.then(|| Profile::output(path, false));
    let profile = if learns && !path.exists() { Profile::default() } else { Profile::load(path)? };
    Ok((profile, output.transpose()?))
}

/// The pad's recogniser, in step with its profile's file, which other runs may teach too.
pub struct Learner {
    pub adapter: Adapter,
    file: Option<(PathBuf, Output)>,
}

impl Learner {
    /// Fails now if the profile could not be saved later.
    pub fn new(recognizer: &Recognizer, profile: Option<PathBuf>) -> Result<Self, Error> {
        let file = profile.map(|path| Profile::output(&path, false).map(|output| (path, output))).transpose()?;
        let mut learner = Self { adapter: Adapter::new(recognizer, Profile::default()), file };
        learner.reload().map(|()| learner)
    }

    pub fn catch_up(&mut self) -> Result<(), Error> {
        let is_behind = self.file.as_ref().is_some_and(|(path, output)| Revision::of(path) != output.based_on);
        if is_behind { self.reload() } else { Ok(()) }
    }

    fn reload(&mut self) -> Result<(), Error> {
        let Some((path, output)) = &mut self.file else { return Ok(()) };
        let revision = Revision::of(path);
        let profile = if path.exists() { Profile::load(&*path)? } else { Profile::default() };
        (self.adapter, output.based_on) = (Adapter::new(self.adapter.recognizer(), profile), revision);
        Ok(())
    }

    /// Gives the number of prototypes. Another writer starts afresh, unless the profile has a file to be lost.
    pub fn learn(&mut self, corpus: &Corpus) -> Result<usize, Error> {
        let (samples, labels): (Vec<&Sample>, Vec<_>) =
            corpus.samples.iter().filter_map(|sample| Some((sample, sample.class()?))).unzip();
        let writers = self.adapter.profile().writer().zip(samples.first().and_then(|sample| sample.named_writer()));
        if self.file.is_none() && writers.is_some_and(|(known, new)| known != new) {
            self.adapter = Adapter::new(self.adapter.recognizer(), Profile::default());
        }
        self.adapter.learn_all(samples, labels, &Silent)?;
        self.file.iter_mut().try_for_each(|(_, output)| output.write_bytes(&self.adapter.profile().to_bytes()))?;
        Ok(self.adapter.profile().len())
    }
}
