//! What the numbers of a trace mean.

use std::collections::HashMap;

use super::ids::Ids;
use super::transform::Affine;
use crate::limits;
use crate::points::{Layout, number, positive};
use crate::time::{self, SECONDS};
use crate::xml::Element;

pub fn holds_ink(element: &&Element) -> bool {
    matches!(element.name(), "trace" | "traceGroup" | "traceView")
}

/// The trace format, ink source and canvas transform in force.
#[derive(Clone, Copy, Default)]
pub struct Context<'e> {
    pub format: Option<&'e Element<'e>>,
    pub source: Option<&'e Element<'e>>,
    pub transform: Option<&'e Element<'e>>,
}

/// Finds the context that an element has or makes.
pub struct Contexts<'e> {
    pub ids: Ids<'e>,
    /// What holds where nothing else is said.
    pub initial: Context<'e>,
    /// What each `context` among the traces came to where it stood.
    in_stream: HashMap<*const Element<'e>, Context<'e>>,
}

impl<'e> Contexts<'e> {
    pub fn of(root: &'e Element<'e>) -> Self {
        let (ids, initial) = rayon::join(|| Ids::of(root), || Context::implied_in(root));
        Self { ids, initial, in_stream: HashMap::new() }
    }

    /// The context of a trace or group: the one it refers to, or else the `current` one.
    pub fn referred(&self, element: &Element, current: Context<'e>, depth: usize) -> Result<Context<'e>, String> {
        match self.ids.follow(element, "contextRef")? {
            Some(_) if depth >= limits::XML_DEPTH => Err("contexts refer to each other without end".into()),
            // A definition inherits nothing from the place where it is used.
            Some(context) => match self.in_stream.get(&std::ptr::from_ref(context)) {
                Some(&known) => Ok(known),
                None => self.made_by(context, self.initial, depth + 1),
            },
            None if element.attribute("contextRef").is_some() => Ok(Context::default()),
            None => Ok(current),
        }
    }

    /// The `current` context as a `context` among the traces changes it.
    pub fn enter(&mut self, element: &'e Element<'e>, current: Context<'e>) -> Result<Context<'e>, String> {
        let context = self.made_by(element, current, 0)?;
        self.in_stream.insert(element, context);
        Ok(context)
    }

    fn made_by(&self, element: &'e Element<'e>, current: Context<'e>, depth: usize) -> Result<Context<'e>, String> {
        // The outer `None` leaves a part as it is, and the inner one is the default.
        let part = |name, reference| match element.child(name) {
            None if element.attribute(reference).is_some() => self.ids.follow(element, reference).map(Some),
            own => Ok(own.map(Some)),
        };
        let (base, source) = (self.referred(element, current, depth)?, part("inkSource", "inkSourceRef")?);
        let format = part("traceFormat", "traceFormatRef")?.or_else(|| source??.child("traceFormat").map(Some));
        let transform = part("canvasTransform", "canvasTransformRef")?.unwrap_or(base.transform);
        Ok(Context { format: format.unwrap_or(base.format), source: source.unwrap_or(base.source), transform })
    }
}

impl<'e> Context<'e> {
    /// Files often define one format or source and never bring it into force. One that they do bring into force holds
    /// only there.
    fn implied_in(root: &'e Element<'e>) -> Self {
        let named = |name| root.descendants().filter(move |element| element.name() == name);
        let only = |name, reference| {
            let mut all = named(name);
            let only = all.next().filter(|_| all.next().is_none())?;
            let binds = |context: &Element| {
                context.attribute(reference).is_some()
                    || context.attribute("inkSourceRef").is_some()
                    || context.descendants().any(|part| part.name() == name)
            };
            let uses_contexts = || {
                root.child("context").is_some()
                    || root.descendants().filter(holds_ink).any(|ink| ink.attribute("contextRef").is_some())
            };
            Some(only).filter(|_| !(named("context").any(binds) && uses_contexts()))
        };
        Self {
            format: only("traceFormat", "traceFormatRef"),
            source: only("inkSource", "inkSourceRef"),
            transform: None,
        }
    }

    /// Equal for contexts that are made of the same elements.
    pub fn key(self) -> [Option<usize>; 3] {
        [self.format, self.source, self.transform].map(|part| part.map(|element| std::ptr::from_ref(element).addr()))
    }
}

pub struct Format {
    pub layout: Layout,
    /// How many channels every point has; the intermittent ones follow.
    pub regular: usize,
    pub defaults: Vec<f64>,
    /// The channels that grow against the usual direction, and that the transform leaves so.
    pub reversed: Vec<usize>,
    /// `None` if the canvas transform is of a kind that is not read.
    pub to_page: Option<Affine>,
    /// The channel that says whether the pen touches.
    pub tip_switch: Option<usize>,
    /// Units of time in a second, if the format says.
    pub ticks: Option<f64>,
    /// Whether times count from a timestamp, and not from their trace's start.
    pub has_absolute_times: bool,
    pub rate: Option<f64>,
    pub resolution: Option<[f64; 2]>,
}

impl Format {
    pub fn of<'e>(Context { format, source, transform }: Context<'e>, ids: &Ids<'e>) -> Result<Self, String> {
        let is_channel = |element: &&Element| element.name() == "channel";
        let regular = format.map_or(2, |format| format.children.iter().filter(is_channel).count());
        let parents = format.into_iter().chain(format.and_then(|format| format.child("intermittentChannels")));
        let channels: Vec<_> = parents.flat_map(|parent| &parent.children).filter(is_channel).collect();
        let names: Vec<_> = match format {
            Some(_) => channels.iter().map(|channel| channel.attribute("name").unwrap_or_default()).collect(),
            None => vec!["X".into(), "Y".into()],
        };
        let mut layout = Layout::of(names.iter().map(|name| &**name), "F", SECONDS)?;
        let tip_switch = names.iter().position(|name| name == "S");
        layout.others.retain(|&(at, _)| Some(at) != tip_switch);

        let attribute = |at: usize, name| channels.get(at).and_then(|channel| channel.attribute(name));
        // Units of a channel in a millimetre or a second, from its resolution or else its own units.
        let density = |at: usize, size: fn(&str) -> Option<f64>| {
            let properties = source.and_then(|source| source.child("channelProperties"));
            let stated = properties.iter().flat_map(|all| &all.children).find_map(|property| {
                let is_wanted =
                    property.attribute("channel")? == names[at] && property.attribute("name")? == "resolution";
                let value = positive(&property.attribute("value")?).filter(|_| is_wanted)?;
                let units =
                    property.attribute("units").or_else(|| Some(format!("1/{}", attribute(at, "units")?).into()))?;
                units
                    .strip_prefix("1/")
                    .map_or_else(|| Some(1.0 / (value * size(&units)?)), |unit| Some(value / size(unit)?))
            });
            stated.or_else(|| Some(1.0 / size(&attribute(at, "units")?)?))
        };

        let default = |at| attribute(at, "default").and_then(|text| number(&text.replace('T', "1"))).unwrap_or(0.0);
        let to_page = transform.map_or(Some(Affine::IDENTITY), |transform| Affine::of(transform, &layout, ids));
        let (applied, axes) = (to_page.unwrap_or(Affine::IDENTITY), [layout.x, layout.y]);
        let is_reversed = |&axis: &usize| {
            attribute(axes[axis], "orientation").is_some_and(|way| way == "-ve") && !applied.reverses(axis)
        };
        let resolution = density(layout.x, millimetres).zip(density(layout.y, millimetres));
        Ok(Self {
            regular,
            defaults: (0..layout.width).map(default).collect(),
            reversed: (0..2).filter(is_reversed).map(|axis| axes[axis]).collect(),
            to_page,
            tip_switch,
            ticks: layout.time.and_then(|at| density(at, |unit| Some(time::ticks(unit)?.recip()))),
            has_absolute_times: layout.time.is_some_and(|at| attribute(at, "respectTo").is_some()),
            rate: source.and_then(|source| positive(&source.child("sampleRate")?.attribute("value")?)),
            resolution: resolution.map(|resolution| applied.resolution(resolution.into())),
            layout,
        })
    }
}

fn millimetres(unit: &str) -> Option<f64> {
    let sizes = [("m", 1000.0), ("cm", 10.0), ("mm", 1.0), ("in", 25.4), ("himetric", 0.01)];
    sizes.into_iter().find(|&(name, _)| name == unit).map(|(_, size)| size)
}
