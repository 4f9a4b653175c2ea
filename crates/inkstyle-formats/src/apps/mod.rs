//! What note-taking apps and writing widgets save. A page is one sample, without a label.

mod erasing;
mod office;
pub mod remarkable;
pub mod stroke_json;
pub mod xournal;

use crate::draft::Findings;
use crate::fault::Fault;
use crate::sources::Archive;
use crate::xml;

/// Reads a zip that is one document, and no workbook.
pub fn read_package(archive: &Archive, findings: &mut Findings) -> Result<(), Fault> {
    if archive.has("[Content_Types].xml") || archive.files.keys().any(|part| office::is_ink(part)) {
        office::read(archive, findings)
    } else if archive.has("mimetype") {
        // A Xournal++ notebook with attachments is laid out as an OpenDocument file is.
        let content = xml::decode(archive.read("content.xml").unwrap_or_default());
        if xml::root_name(&content).as_deref() == Some("xournal") { xournal::read(&content, findings) } else { Ok(()) }
    } else {
        Err(Fault::new(0, "this is a zip; end its name with .zip to have it read as a folder"))
    }
}
