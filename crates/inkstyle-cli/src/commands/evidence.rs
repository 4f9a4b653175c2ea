//! What `identify`, `compare` and `evaluate writers` share.

use std::collections::BTreeSet;
use std::path::Path;

use inkstyle_core::Error;
use inkstyle_core::base::counted;
use inkstyle_core::ink::Corpus;
use inkstyle_core::writers::{Gallery, GallerySettings};
use inkstyle_report::evidence::{Record, Source, Statement, digest, ink_digest};

use crate::context::Context;
use crate::input::Reading;
use crate::wording::worded;

/// The finding, then each reason and caution as a paragraph.
pub fn print(statement: &Statement, context: &Context) -> std::io::Result<()> {
    let cautions = Some(statement.cautions.join(" ")).filter(|cautions| !cautions.is_empty());
    context.terminal.line(&statement.finding)?;
    statement
        .reasons
        .iter()
        .chain(&cautions)
        .try_for_each(|text| context.terminal.line("").and(context.terminal.line(text)))
}

pub fn describe(GallerySettings { paper, seed, effort }: GallerySettings) -> String {
    if paper {
        format!("the paper's method, seed {seed}")
    } else {
        format!("the default method, seed {seed}, effort {effort}")
    }
}

/// The gallery and each ink by their sums, with all that the reading was told and found.
pub fn record(
    gallery: Option<(&Path, &Gallery)>,
    inks: &[(&'static str, &Corpus)],
    reading: &Reading,
    context: &Context,
) -> anyhow::Result<Record> {
    let file = |(role, path): (&'static str, &Path)| -> inkstyle_core::Result<Source> {
        Ok(Source {
            role,
            name: path.display().to_string(),
            sha256: digest(&std::fs::read(path).map_err(Error::io(path))?),
        })
    };
    let mut record = Record { options: context.options.clone(), ..Record::default() };
    if let Some((path, gallery)) = gallery {
        let writers = counted(gallery.writers().len(), "writer");
        record.settings.push(format!("a gallery of {writers}, learnt by {}", describe(gallery.settings())));
        record.inputs.push(file(("Gallery", path))?);
    }
    for &(role, corpus) in inks {
        // A file in a zip is named by the zip. Standard input and pipes cannot be read again; the sum of the ink covers them.
        let files: BTreeSet<&Path> = corpus.samples.iter().map(|sample| Path::new(&*sample.origin.file)).collect();
        for path in
            BTreeSet::from_iter(files.into_iter().filter_map(|file| file.ancestors().find(|path| path.is_file())))
        {
            record.inputs.push(file((role, path))?);
        }
        let name = format!("the ink as read ({})", counted(corpus.samples.len(), "sample"));
        record.inputs.push(Source { role, name, sha256: ink_digest(&corpus.samples) });
        record.skipped.extend(corpus.skipped.iter().map(|problem| worded(&problem.located())));
        record.warnings.extend(corpus.warnings.iter().map(|warning| format!("{role}: {}", worded(warning))));
    }
    for list in reading.lists().filter(|(_, path)| path.is_file()) {
        record.inputs.push(file(list)?);
    }
    Ok(record)
}
