//! What is kept of a writer's hand.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Message, Result, Setting, counted};
use crate::ink::{Ink, PenPath, Sample, Samples};

/// One writer's own prototypes of the classes that they have confirmed, and the words and lines that they have.
///
/// It holds ink, not a recogniser's view of it, so it stays good when the recogniser is trained anew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// `None` until it has learnt from ink that names a writer.
    #[serde(default)]
    writer: Option<Arc<str>>,
    pub(super) prototypes: Vec<OwnPrototype>,
    /// Each label with its ink, the oldest first.
    #[serde(default)]
    texts: Vec<(Arc<str>, Ink)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OwnPrototype {
    pub label: Arc<str>,
    #[serde(rename = "trace")]
    pub path: PenPath,
    /// The logs of its width and height on the tablet.
    pub size: [f32; 2],
    /// The samples that shaped it.
    pub samples: u32,
    /// How often it was nearest to a confirmed sample of its class, less how often to one of another.
    pub merit: i32,
}

impl Profile {
    /// The most prototypes of one class.
    pub const MOST_A_CLASS: usize = 12;
    /// The most prototypes in all.
    pub const MOST: usize = 1000;

    /// The most characters in the labels of its texts; older texts give way to newer ones.
    pub const MOST_CHARACTERS: usize = 3000;

    /// Keeps the labelled samples as texts for a [`Reader`](crate::text::Reader). Fails if they name another writer.
    pub fn add_texts<'a>(&mut self, samples: impl Samples<'a>) -> Result<()> {
        let samples = samples.listed();
        self.claim(&samples)?;
        for (sample, label) in samples.iter().filter_map(|sample| Some((sample, sample.label.clone()?))) {
            let ink = sample.ink.bare();
            self.texts.retain(|(_, earlier)| *earlier != ink);
            self.texts.push((label, ink));
        }
        let mut room = Self::MOST_CHARACTERS;
        let fits = |(label, _): &&(Arc<str>, Ink)| {
            room.checked_sub(label.chars().count()).inspect(|&left| room = left).is_some()
        };
        let kept = self.texts.iter().rev().take_while(fits).count();
        self.texts.drain(..self.texts.len() - kept);
        Ok(())
    }

    /// The label and the ink of each text.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = (&str, &Ink)> {
        self.texts.iter().map(|(label, ink)| (&**label, ink))
    }

    /// Whose hand it is, if that is known.
    pub fn writer(&self) -> Option<&Arc<str>> {
        self.writer.as_ref()
    }

    /// Fails unless the samples that name a writer all name the profile's own. One that has none yet takes theirs.
    pub(super) fn claim(&mut self, samples: &[&Sample]) -> Result<()> {
        let writers: BTreeSet<_> = samples.iter().filter_map(|sample| sample.named_writer()).collect();
        let (Some(&first), count) = (writers.first(), writers.len()) else { return Ok(()) };
        let own = self.writer.as_ref().unwrap_or(first);
        if count > 1 {
            let message =
                Message::new(format!("a profile is one writer's, and the ink is by {}", counted(count, "writer")));
            return Err(Error::Settings(message.remedy(Setting::Conditions, format!("writer={own}"), "to choose one")));
        }
        if own != first {
            let advice = "start another profile, or give the ink that writer if they are one person";
            return Err(Error::Settings(
                format!("the ink is by {first:?}, and this is the profile of {own:?}; {advice}").into(),
            ));
        }
        self.writer = Some(first.clone());
        Ok(())
    }

    /// The number of prototypes.
    pub fn len(&self) -> usize {
        self.prototypes.len()
    }

    /// Whether nothing has been learnt.
    pub fn is_empty(&self) -> bool {
        self.prototypes.is_empty() && self.texts.is_empty()
    }

    /// The classes that have a prototype.
    pub fn labels(&self) -> BTreeSet<&Arc<str>> {
        self.prototypes.iter().map(|prototype| &prototype.label).collect()
    }

    /// Checks a profile from a file, so that no use of it can panic.
    pub fn check(&self) -> Result<(), String> {
        let whole =
            |prototype: &OwnPrototype| prototype.samples > 0 && prototype.size.iter().all(|log| log.is_finite());
        if self.len() <= Self::MOST && self.prototypes.iter().all(whole) {
            Ok(())
        } else {
            Err("the profile is malformed".into())
        }
    }
}
