//! The ink inside PowerPoint and Word files: parts in InkML, which Office often makes for every few strokes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use inkstyle_core::ink::{Bounds, Kind};

use crate::draft::{Draft, Findings, Item};
use crate::fault::Fault;
use crate::inkml;
use crate::points::number;
use crate::sources::{Archive, inside};
use crate::xml::{self, Element};

/// A slide's units of length in one of the ink's.
const SLIDE_UNITS: f64 = 360.0;

pub fn is_ink(part: &Path) -> bool {
    part.parent().is_some_and(|folder| folder.ends_with("ink"))
        && part.extension().is_some_and(|extension| extension == "xml")
}

/// The unlabelled ink of a slide is one sample, laid out as on the slide. Word places ink by the text around it, which
/// is not laid out here, so each of its parts stays a sample.
pub fn read(archive: &Archive, findings: &mut Findings) -> Result<(), Fault> {
    let mut parts: Vec<&PathBuf> = archive.files.keys().filter(|part| is_ink(part)).collect();
    // ink2.xml comes before ink10.xml.
    parts.sort_by_key(|part| (part.as_os_str().len(), *part));
    let (places, mut pages) = (if parts.len() > 1 { places(archive)? } else { HashMap::new() }, HashMap::new());
    for part in parts {
        let first = findings.items.len();
        let in_part = |fault: Fault| {
            Fault::new(0, fault.message.after(format_args!("in {}, line {}: ", part.display(), fault.line)))
        };
        inkml::read(&xml::decode(archive.read(part)?), true, findings).map_err(in_part)?;
        let Some((slide, corner)) = places.get(part) else { continue };
        let mut items = findings.items.split_off(first);
        let low =
            Bounds::of(items.iter().filter_map(Item::draft).flat_map(|draft| draft.sample.ink.square_points())).low;
        for path in items.iter_mut().filter_map(Item::draft_mut).flat_map(|draft| draft.sample.ink.paths_mut()) {
            path.points.iter_mut().for_each(|point| *point = [0, 1].map(|axis| point[axis] - low[axis] + corner[axis]));
        }
        for item in items {
            let is_unlabelled = item.draft().is_some_and(|draft| draft.sample.label.is_none());
            let page = is_unlabelled.then(|| *pages.entry(slide).or_insert(findings.items.len()));
            match (page.and_then(|page| findings.items.get_mut(page)?.draft_mut()), item) {
                (Some(page), Item::Draft(Draft { sample, .. })) => {
                    page.sample.ink.strokes.extend(sample.ink.strokes);
                    page.kind = Some(Kind::Text);
                }
                (_, item) => findings.items.push(item),
            }
        }
    }
    Ok(())
}

/// For each part of ink, its slide and its top left corner there.
fn places(archive: &Archive) -> Result<HashMap<PathBuf, (PathBuf, [f64; 2])>, Fault> {
    let (folder, mut places) = (Path::new("ppt/slides"), HashMap::new());
    for slide in archive.files.keys().filter(|part| part.parent() == Some(folder)) {
        let links = folder.join("_rels").join(slide.file_name().unwrap_or_default()).with_extension("xml.rels");
        let [text, links] = [slide, &links].map(|part| xml::decode(archive.read(part).unwrap_or_default()));
        let (Ok(shapes), Ok(links)) = (xml::parse(&text), xml::parse(&links)) else { continue };
        let target = |link: &Element| {
            let target = link.attribute("Target")?;
            let path = target.strip_prefix('/').map_or_else(|| folder.join(&*target), PathBuf::from);
            Some((link.attribute("Id")?.into_owned(), inside(&path)?))
        };
        let targets: HashMap<String, PathBuf> = links.children.iter().filter_map(target).collect();
        let place = |shape: &Element| {
            let corner = shape.child("xfrm")?.child("off")?;
            let [x, y] = ["x", "y"].map(|axis| Some((number(&corner.attribute(axis)?)? / SLIDE_UNITS).round()));
            Some((targets.get(&*shape.attribute("id")?)?.clone(), (slide.clone(), [x?, y?])))
        };
        places.extend(shapes.descendants().filter(|shape| shape.name() == "contentPart").filter_map(place));
    }
    Ok(places)
}
