//! Groups to samples: the characters, and the finest level above them as text.

use inkstyle_core::ink::Kind;

use super::annotations::{Annotations, Circumstances, LastAttributes};
use super::context::holds_ink;
use super::ink::{Ink, Piece};
use super::quirks::{OFFICE_RESOLUTION, is_by_office, lists_symbols};
use crate::draft::{Draft, Findings};
use crate::fault::Fault;
use crate::limits::Budget;
use crate::xml::{self, Element};

/// `is_in_office` says that the document is a part of an Office file.
pub fn read(text: &str, is_in_office: bool, findings: &mut Findings) -> Result<(), Fault> {
    let root = xml::parse(text)?;
    let mut ink = Ink::of(&root, Budget::for_bytes(text.len()))?;
    ink.resolution = (is_in_office || is_by_office(&root)).then_some(OFFICE_RESOLUTION);
    if let Some(line) = ink.surplus {
        findings.warn(line, "the points have more values than there are channels; the surplus was left out");
    }
    if let Some(line) = ink.unapplied {
        findings.warn(line, "the canvas transform is no plain affine matrix, so the ink is as the tablet gave it");
    }
    let mut reader = Reader { used: vec![false; ink.trace_count()], ink, findings, last: LastAttributes::default() };
    let whole = Annotations::of(&root, &Circumstances::default(), reader.findings, &mut reader.last);
    let coarsest = reader.visit_groups(&root, &whole, false)?;
    let is_sample = coarsest.is_none() || (coarsest == Some(Kind::Character) && whole.label.is_some());
    let mut pieces = Vec::new();
    for element in root.children.iter().filter(holds_ink) {
        // A bad view was reported with its own sample.
        match reader.ink.pieces(element) {
            Err(fault) if coarsest.is_none() => return Err(fault),
            outcome => pieces.extend(outcome.into_iter().flatten()),
        }
    }
    // Views show again the traces that stand beside them.
    let mut taken = if is_sample { vec![false; reader.used.len()] } else { reader.used.clone() };
    pieces.retain(|(trace, _)| !std::mem::replace(&mut taken[*trace], true));
    if is_sample && !pieces.is_empty() {
        reader.add(&root, Ok(pieces), &whole, whole.level.or(coarsest.and(Some(Kind::Text))))?;
    } else if !pieces.is_empty() {
        reader.add_rest(&root, &pieces, whole.circumstances);
    }
    Ok(())
}

struct Reader<'e, 'f> {
    ink: Ink<'e>,
    findings: &'f mut Findings,
    last: LastAttributes,
    /// Whether each trace is in some sample.
    used: Vec<bool>,
}

impl<'e> Reader<'e, '_> {
    /// Adds the samples within `parent`, and gives the coarsest of their kinds.
    fn visit_groups(
        &mut self,
        parent: &'e Element<'e>,
        outer: &Annotations,
        labelled: bool,
    ) -> Result<Option<Kind>, Fault> {
        let labelled = labelled || outer.label.is_some();
        let mut coarsest = None;
        for group in parent.children.iter().filter(holds_ink).filter(|child| !child.children.is_empty()) {
            let own = Annotations::of(group, &outer.circumstances, self.findings, &mut self.last);
            let within = self.visit_groups(group, &own, labelled)?;
            let is_marked = own.label.is_some() || own.level.is_some();
            let is_sample = match within {
                // Unmarked groups within labelled ink only bundle its strokes.
                None => is_marked || !labelled,
                Some(Kind::Character) => is_marked && !lists_symbols(group, own.label.as_deref()),
                Some(Kind::Text) => false,
            };
            coarsest = coarsest.max(within);
            if is_sample {
                let is_symbol = parent.name() != "ink" && lists_symbols(parent, outer.label.as_deref());
                let implied = within.map(|_| Kind::Text).or(is_symbol.then_some(Kind::Character));
                let pieces = self.ink.pieces(group);
                coarsest = coarsest.max(self.add(group, pieces, &own, own.level.or(implied))?);
            }
        }
        Ok(coarsest)
    }

    /// Adds a sample, unless it has no trace at all, and gives its kind.
    fn add(
        &mut self,
        element: &Element,
        pieces: Result<Vec<Piece>, Fault>,
        annotations: &Annotations,
        level: Option<Kind>,
    ) -> Result<Option<Kind>, Fault> {
        if pieces.as_ref().is_ok_and(Vec::is_empty) && annotations.label.is_none() {
            return Ok(None);
        }
        let level = level.or(annotations.circumstances.content);
        match pieces.and_then(|pieces| self.draft(element, &pieces, annotations, level)) {
            Err(fault) if self.ink.budget.is_spent() => Err(fault),
            outcome => {
                let kind = level
                    .or_else(|| Some(Kind::guess(annotations.label.as_deref(), &outcome.as_ref().ok()?.sample.ink)));
                self.findings.add_with_id(outcome, annotations.id.clone());
                Ok(kind.or(Some(Kind::Text)))
            }
        }
    }

    /// Ink outside every sample is kept as one more, unless it is only hover.
    fn add_rest(&mut self, root: &Element, pieces: &[Piece], circumstances: Circumstances) {
        let outcome =
            self.draft(root, pieces, &Annotations { circumstances, ..Annotations::default() }, Some(Kind::Text));
        if !outcome.as_ref().is_ok_and(|draft| draft.sample.ink.strokes.is_empty()) {
            self.findings.add(outcome);
            self.findings.warn(0, "the traces outside all groups were taken for one more text, without a label");
        }
    }

    fn draft(
        &mut self,
        element: &Element,
        pieces: &[Piece],
        known: &Annotations,
        kind: Option<Kind>,
    ) -> Result<Draft, Fault> {
        pieces.iter().for_each(|(trace, _)| self.used[*trace] = true);
        let Circumstances { writer, session, task, rate, attributes, .. } = known.circumstances.clone();
        let mut draft = Draft { kind, attributes, ..self.findings.draft(element.line) };
        let sample = &mut draft.sample;
        (sample.writer, sample.label) = (writer.unwrap_or_default(), known.label.clone());
        (sample.session, sample.task, sample.ink.rate) = (session, task, rate);
        self.ink.add_to(&mut draft, pieces)?;
        Ok(draft)
    }
}
