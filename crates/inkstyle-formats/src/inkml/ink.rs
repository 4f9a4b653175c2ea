//! A document's traces, and the parts of them that groups and views select.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;

use super::context::{Context, Contexts, Format, holds_ink};
use super::trace::{ChannelState, decode};
use super::transform::Affine;
use crate::draft::Draft;
use crate::fault::{Fault, quoted};
use crate::limits::{self, Budget};
use crate::points::number;
use crate::time::{MILLISECONDS, TimeSteps};
use crate::xml::Element;

struct Trace {
    values: Vec<f64>,
    format: Rc<Format>,
    pen_down: bool,
    /// The index of the trace that it is the rest of.
    prior: Option<usize>,
    /// Where its channels end, if another trace may be the rest of it.
    end: Vec<ChannelState>,
    /// The seconds from the document's start to its own.
    offset: Option<f64>,
}

/// A trace's index, and some of its points.
pub type Piece = (usize, Range<usize>);

/// The ink under an element, nested as a view's `from` and `to` count it.
enum Selection {
    Points(Piece),
    Group(Vec<Selection>),
}

pub struct Ink<'e> {
    contexts: Contexts<'e>,
    /// In document order. A bad trace spoils only the samples that use it.
    traces: Vec<Result<Trace, Fault>>,
    indices: HashMap<*const Element<'e>, usize>,
    formats: HashMap<[Option<usize>; 3], Rc<Format>>,
    states: Vec<ChannelState>,
    pub budget: Budget,
    /// Overrides what the document declares.
    pub resolution: Option<[f64; 2]>,
    /// The line of a trace with more values than channels.
    pub surplus: Option<u32>,
    /// The line of a canvas transform that could not be applied.
    pub unapplied: Option<u32>,
}

impl<'e> Ink<'e> {
    pub fn of(root: &'e Element<'e>, budget: Budget) -> Result<Self, Fault> {
        let (contexts, (traces, indices, formats, states, resolution, surplus, unapplied)) =
            (Contexts::of(root), Default::default());
        let mut ink = Self { contexts, traces, indices, formats, states, budget, resolution, surplus, unapplied };
        ink.gather(root, ink.contexts.initial)?;
        ink.make_seconds();
        Ok(ink)
    }

    /// Brings all times to seconds from the document's start.
    fn make_seconds(&mut self) {
        let mut steps = TimeSteps::default();
        for Trace { values, format, .. } in self.traces.iter().flatten().filter(|trace| trace.format.ticks.is_none()) {
            format
                .layout
                .time
                .inspect(|&at| steps.observe(values.iter().skip(at).step_by(format.layout.width).copied()));
        }
        let guessed = steps.ticks(MILLISECONDS);
        for Trace { values, format, offset, .. } in self.traces.iter_mut().flatten() {
            let (Some(at), ticks) = (format.layout.time, format.ticks.unwrap_or(guessed)) else { continue };
            // Some files give each trace its offset, and count its times from the document's start all the same.
            let is_relative = |offset: &f64| {
                !format.has_absolute_times && values.get(at).is_some_and(|first| first / ticks < *offset)
            };
            let start = offset.filter(is_relative).unwrap_or(0.0) * ticks;
            values.iter_mut().skip(at).step_by(format.layout.width).for_each(|time| *time = (*time + start) / ticks);
        }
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
                "traceGroup" | "definitions" => {
                    self.gather(element, self.contexts.referred(element, context, 0).map_err(fault)?)?
                }
                "context" if !only_defines => context = self.contexts.enter(element, context).map_err(fault)?,
                "traceFormat" if !only_defines => context.format = Some(element),
                _ => {}
            }
        }
        Ok(())
    }

    fn trace(&mut self, element: &Element, context: Context<'e>) -> Result<Trace, String> {
        let context = self.contexts.referred(element, context, 0)?;
        let format = match self.formats.entry(context.key()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => slot.insert(Rc::new(Format::of(context, &self.contexts.ids)?)).clone(),
        };
        let continuation = element.attribute("continuation");
        let named = self
            .contexts
            .ids
            .follow(element, "priorRef")
            .ok()
            .flatten()
            .and_then(|prior| self.indices.get(&std::ptr::from_ref(prior)));
        let prior = named
            .copied()
            .or(self.traces.len().checked_sub(1))
            .filter(|_| continuation.as_ref().is_some_and(|part| part != "begin"));
        let prior = prior
            .and_then(|index| Some((index, self.traces[index].as_ref().ok()?)))
            .filter(|(_, prior)| Rc::ptr_eq(&prior.format, &format));
        match prior {
            Some((_, prior)) if !prior.end.is_empty() => self.states.clone_from(&prior.end),
            Some((index, _)) if index + 1 == self.traces.len() => {}
            _ => self.states = format.defaults.iter().copied().map(ChannelState::starting_at).collect(),
        }
        let prior = prior.map(|(index, _)| index);
        let (mut values, has_surplus) = decode(&element.text, &format, &mut self.states)?;
        self.budget.spend(values.len())?;
        self.surplus = self.surplus.or(has_surplus.then_some(element.line));
        if format.to_page.is_none() {
            self.unapplied = self.unapplied.or(context.transform.map(|transform| transform.line));
        }
        let (layout, to_page) = (&format.layout, format.to_page.filter(|&affine| affine != Affine::IDENTITY));

        for point in values.chunks_exact_mut(layout.width) {
            if let Some(affine) = &to_page {
                [point[layout.x], point[layout.y]] = affine.apply([point[layout.x], point[layout.y]]);
            }
            format.reversed.iter().for_each(|&at| point[at] = 0.0 - point[at]);
        }
        let pen_down = element.attribute("type").is_none_or(|kind| kind != "penUp");
        let offset =
            element.attribute("timeOffset").and_then(|offset| number(&offset)).map(|offset| offset / MILLISECONDS);
        let end = if continuation.is_some() { self.states.clone() } else { Vec::new() };
        Ok(Trace { values, format, pen_down, prior, end, offset })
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
        let Some(target) = self.contexts.ids.follow(element, "traceDataRef").map_err(&fault)? else {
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
        // Each stroke's pieces, and for each trace that ends one so far, which.
        let (mut strokes, mut ends) = (Vec::<Vec<&Piece>>::new(), HashMap::new());
        for piece in pieces {
            let prior = self.traces[piece.0].as_ref().ok().and_then(|trace| ends.remove(&trace.prior?));
            let stroke = prior.unwrap_or(strokes.len());
            strokes.resize_with(strokes.len().max(stroke + 1), Vec::new);
            strokes[stroke].push(piece);
            ends.insert(piece.0, stroke);
        }
        let mut values = Vec::new();
        for joined in strokes {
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
            draft.sample.ink.resolution = self.resolution.or(draft.sample.ink.resolution).or(format.resolution);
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
