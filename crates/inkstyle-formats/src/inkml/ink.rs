//! A document's traces, and the parts of them that groups and views select.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;

use super::context::{Context, Format};
use super::ids::Ids;
use super::trace::{ChannelState, decode};
use super::transform::Affine;
use crate::draft::Draft;
use crate::fault::{Fault, quoted};
use crate::limits::{self, Budget};
use crate::points::number;
use crate::xml::Element;

pub fn holds_ink(element: &&Element) -> bool {
    matches!(element.name(), "trace" | "traceGroup" | "traceView")
}

struct Trace {
    values: Vec<f64>,
    format: Rc<Format>,
    pen_down: bool,
    /// It is the rest of the trace before it.
    continues: bool,
}

/// A trace's index, and some of its points.
pub type Piece = (usize, Range<usize>);

/// The ink under an element, nested as a view's `from` and `to` count it.
enum Selection {
    Points(Piece),
    Group(Vec<Selection>),
}

pub struct Ink<'e> {
    ids: Ids<'e>,
    /// In document order. A bad trace spoils only the samples that use it.
    traces: Vec<Result<Trace, Fault>>,
    indices: HashMap<*const Element<'e>, usize>,
    formats: HashMap<[Option<usize>; 3], Rc<Format>>,
    states: Vec<ChannelState>,
    pub budget: Budget,
    /// The line of a trace with more values than channels.
    pub surplus: Option<u32>,
    /// The line of a canvas transform that could not be applied.
    pub unapplied: Option<u32>,
}

impl<'e> Ink<'e> {
    pub fn of(root: &'e Element<'e>, budget: Budget) -> Result<Self, Fault> {
        // Files often define one format or source and never refer to it.
        let only = |name| {
            let mut all = root.descendants().filter(|element| element.name() == name);
            all.next().filter(|_| all.next().is_none())
        };
        let (ids, context) = rayon::join(
            || Ids::of(root),
            || Context { format: only("traceFormat"), source: only("inkSource"), transform: None },
        );
        let (traces, indices, formats, states) = Default::default();
        let mut ink = Self { ids, traces, indices, formats, states, budget, surplus: None, unapplied: None };
        ink.gather(root, context)?;
        Ok(ink)
    }

    fn gather(&mut self, parent: &'e Element<'e>, mut context: Context<'e>) -> Result<(), Fault> {
        let only_defines = parent.name() == "definitions";
        for element in &parent.children {
            let fault = Fault::at(element.line);
            match element.name() {
                "trace" => {
                    let trace = self.trace(element, context).map_err(fault);
                    self.indices.insert(element, self.traces.len());
                    self.traces.push(trace);
                }
                "traceGroup" | "definitions" => self.gather(element, context.of(element, &self.ids).map_err(fault)?)?,
                "context" if !only_defines => context = context.changed_by(element, &self.ids, 0).map_err(fault)?,
                "traceFormat" if !only_defines => context.format = Some(element),
                _ => {}
            }
        }
        Ok(())
    }

    fn trace(&mut self, element: &Element, context: Context<'e>) -> Result<Trace, String> {
        let context = context.of(element, &self.ids)?;
        let format = match self.formats.entry(context.key()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => slot.insert(Rc::new(Format::of(context, &self.ids)?)).clone(),
        };
        let follows = matches!(self.traces.last(), Some(Ok(last)) if Rc::ptr_eq(&last.format, &format));
        let continues = follows && element.attribute("continuation").is_some_and(|part| part != "begin");
        if !continues {
            self.states.clear();
            self.states.extend(format.defaults.iter().copied().map(ChannelState::starting_at));
        }
        let (mut values, has_surplus) = decode(&element.text, &format, &mut self.states)?;
        self.budget.spend(values.len())?;
        self.surplus = self.surplus.or(has_surplus.then_some(element.line));
        if format.to_page.is_none() {
            self.unapplied = self.unapplied.or(context.transform.map(|transform| transform.line));
        }
        let (layout, to_page) = (&format.layout, format.to_page.filter(|&affine| affine != Affine::IDENTITY));
        // Times that start at 0 count from the trace's own start.
        let restarts = layout.time.filter(|&at| values.get(at) == Some(&0.0));
        let offset = restarts.and_then(|at| Some((at, number(&element.attribute("timeOffset")?)?)));
        for point in values.chunks_exact_mut(layout.width) {
            if let Some(affine) = &to_page {
                [point[layout.x], point[layout.y]] = affine.apply([point[layout.x], point[layout.y]]);
            }
            format.reversed.iter().for_each(|&at| point[at] = 0.0 - point[at]);
            offset.inspect(|&(at, milliseconds)| point[at] += milliseconds * layout.ticks / 1000.0);
        }
        let pen_down = element.attribute("type").is_none_or(|kind| kind != "penUp");
        Ok(Trace { values, format, pen_down, continues })
    }

    pub fn trace_count(&self) -> usize {
        self.traces.len()
    }

    /// The ink of a trace, group or view.
    pub fn pieces(&mut self, element: &'e Element<'e>) -> Result<Vec<Piece>, Fault> {
        let (mut pending, mut pieces) = (vec![self.select(element, 0)?], Vec::new());
        while let Some(selection) = pending.pop() {
            match selection {
                Selection::Points(piece) => pieces.push(piece),
                Selection::Group(parts) => pending.extend(parts.into_iter().rev()),
            }
        }
        Ok(pieces)
    }

    fn select(&mut self, element: &'e Element<'e>, depth: usize) -> Result<Selection, Fault> {
        let fault = Fault::at(element.line);
        self.budget.spend(element.children.len()).map_err(&fault)?;
        if depth > 2 * limits::XML_DEPTH {
            return Err(fault("trace views refer to each other without end".into()));
        }
        if let Some(&index) = self.indices.get(&std::ptr::from_ref(element)) {
            let count = self.traces[index].as_ref().map_or(0, |trace| trace.values.len() / trace.format.layout.width);
            return Ok(Selection::Points((index, 0..count)));
        }
        let Some(target) = self.ids.follow(element, "traceDataRef").map_err(&fault)? else {
            let parts = element.children.iter().filter(holds_ink).map(|child| self.select(child, depth + 1));
            return parts.collect::<Result<_, _>>().map(Selection::Group);
        };
        let [from, to] =
            ["from", "to"].map(|end| positions(&element.attribute(end).unwrap_or_default()).map_err(&fault));
        let mut selection = self.select(target, depth + 1)?;
        // The end goes first, for both count from the start.
        let fits = selection.cut(&to?, false).and(selection.cut(&from?, true));
        fits.map(|()| selection).ok_or_else(|| fault("a trace view points past its ink".into()))
    }

    pub fn add_to(&mut self, draft: &mut Draft, pieces: &[Piece]) -> Result<(), Fault> {
        let continues =
            |a: &Piece, b: &Piece| b.0 == a.0 + 1 && self.traces[b.0].as_ref().is_ok_and(|trace| trace.continues);
        let mut values = Vec::new();
        for joined in pieces.chunk_by(continues) {
            let Trace { format, pen_down, .. } = self.traces[joined[0].0].as_ref().map_err(Fault::clone)?;
            let width = format.layout.width;
            values.clear();
            for (index, points) in joined {
                values.extend(
                    self.traces[*index]
                        .iter()
                        .flat_map(|trace| &trace.values[points.start * width..points.end * width]),
                );
            }
            self.budget.spend(values.len()).map_err(Fault::at(draft.sample.origin.line))?;
            // A switch that never closes was not recorded.
            let switch = format.tip_switch.filter(|&at| values.chunks_exact(width).any(|point| point[at] > 0.0));
            draft.add_runs(&format.layout, &values, |point| *pen_down && switch.is_none_or(|at| point[at] != 0.0));
            draft.sample.ink.rate = draft.sample.ink.rate.or(format.rate);
            draft.sample.ink.resolution = draft.sample.ink.resolution.or(format.resolution);
        }
        Ok(())
    }
}

/// `3:1:15`, counted from 0.
fn positions(text: &str) -> Result<Vec<usize>, String> {
    let parts = text.split_terminator(':').map(|part| part.trim().parse::<usize>().ok()?.checked_sub(1));
    parts
        .collect::<Option<_>>()
        .ok_or_else(|| format!("a trace view has the bound {}, expected positions from 1", quoted(text)))
}

impl Selection {
    /// Drops what lies before `place` if it `starts` there, and else what lies after it.
    fn cut(&mut self, place: &[usize], starts: bool) -> Option<()> {
        let Some((&index, within)) = place.split_first() else { return Some(()) };
        match self {
            Self::Points((_, points)) if index >= points.len() => return None,
            Self::Points((_, points)) if starts => points.start += index,
            Self::Points((_, points)) => points.end = points.start + index + 1,
            Self::Group(parts) => {
                parts.get_mut(index)?.cut(within, starts)?;
                if starts { drop(parts.drain(..index)) } else { parts.truncate(index + 1) }
            }
        }
        Some(())
    }
}
