//! What the numbers of a trace mean.

use super::ids::Ids;
use super::transform::Affine;
use crate::limits;
use crate::points::{Layout, number, positive};
use crate::xml::Element;

/// The trace format, ink source and canvas transform in force.
#[derive(Clone, Copy, Default)]
pub struct Context<'e> {
    pub format: Option<&'e Element<'e>>,
    pub source: Option<&'e Element<'e>>,
    pub transform: Option<&'e Element<'e>>,
}

impl<'e> Context<'e> {
    /// The context of a trace or group: the one it refers to, or else this one.
    pub fn of(self, element: &Element, ids: &Ids<'e>) -> Result<Self, String> {
        self.referred(element, ids, 0)
    }

    /// This context as a `context` element changes it.
    pub fn changed_by(self, element: &'e Element<'e>, ids: &Ids<'e>, depth: usize) -> Result<Self, String> {
        let part =
            |name, reference| element.child(name).map_or_else(|| ids.follow(element, reference), |own| Ok(Some(own)));
        let (base, source) = (self.referred(element, ids, depth)?, part("inkSource", "inkSourceRef")?);
        let format = part("traceFormat", "traceFormatRef")?.or_else(|| source?.child("traceFormat"));
        let transform = part("canvasTransform", "canvasTransformRef")?.or(base.transform);
        Ok(Self { format: format.or(base.format), source: source.or(base.source), transform })
    }

    fn referred(self, element: &Element, ids: &Ids<'e>, depth: usize) -> Result<Self, String> {
        match ids.follow(element, "contextRef")? {
            Some(_) if depth >= limits::XML_DEPTH => Err("contexts refer to each other without end".into()),
            Some(context) => self.changed_by(context, ids, depth + 1),
            None if element.attribute("contextRef").is_some() => Ok(Self::default()),
            None => Ok(self),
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
        let mut layout = Layout::of(names.iter().map(|name| &**name), "F", 1000.0)?;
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
        layout.ticks = layout.time.and_then(|at| density(at, seconds)).unwrap_or(1000.0);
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

fn seconds(unit: &str) -> Option<f64> {
    [("s", 1.0), ("ms", 1e-3), ("us", 1e-6)].into_iter().find(|&(name, _)| name == unit).map(|(_, size)| size)
}
