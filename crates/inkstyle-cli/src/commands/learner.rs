//! Profiles in their files, which other runs may teach too.

use std::path::{Path, PathBuf};

use inkstyle_core::Result;
use inkstyle_core::recognition::Profile;
use inkstyle_report::pad::{Pad, Question};
use inkstyle_storage::{Output, Revision, Saved};
use serde_json::Value;

/// A profile, and where to save it if it is to learn. One that is to learn may be new.
pub fn open_profile(path: &Path, learns: bool) -> Result<(Profile, Option<Output>)> {
    // The output notes the file's revision before it is read, but the reading says better what is wrong with it.
    let output = learns.then(|| Profile::output(path, false));
    let profile = if learns && !path.exists() { Profile::default() } else { Profile::load(path)? };
    Ok((profile, output.transpose()?))
}

/// The pad, in step with its profile's file.
pub struct Learner {
    pad: Pad,
    file: Option<(PathBuf, Output)>,
}

impl Learner {
    /// Fails now if the profile could not be saved later.
    pub fn new(pad: Pad, profile: Option<PathBuf>) -> Result<Self> {
        let mut learner = Self { pad, file: None };
        profile.into_iter().try_for_each(|path| learner.load(path)).map(|()| learner)
    }

    fn load(&mut self, path: PathBuf) -> Result<()> {
        let (profile, output) = open_profile(&path, true)?;
        (self.pad.saved, self.file) = (Some(self.pad.adapter(profile)), output.map(|output| (path, output)));
        Ok(())
    }

    pub fn answer(&mut self, question: Question, body: &[u8]) -> Result<Value> {
        if let Some((path, _)) = self.file.as_ref().filter(|(path, output)| Revision::of(path) != output.based_on) {
            self.load(path.clone())?;
        }
        let answer = self.pad.answer(question, body)?;
        if let (Question::Learn | Question::Unlearn, Some((_, output)), Some(saved)) =
            (question, &mut self.file, &self.pad.saved)
        {
            output.write_bytes(&saved.profile().to_bytes())?;
        }
        Ok(answer)
    }
}
