//! Schomaker's figure 2: the tree of the writers' halves, with their attributes.

use std::fmt::Write;

use inkstyle_core::strokes::StrokeAnalysis;
use inkstyle_core::study::Study;

use super::maps::{cluster_key, writer_dot};
use super::names::{ShortIds, clipped};
use crate::draw::{Anchor, Svg, category};

const LINE: f64 = 14.0;
/// Under two lines of key, and the scale.
const TOP: f64 = 84.0;
const BRANCHES: f64 = 360.0;
const LETTER: f64 = 7.0;
/// The attributes beside the leaves, where any writer has them.
const SHOWN: [&str; 5] = ["source", "country", "sex", "hand", "style"];

pub(crate) fn dendrogram(study: &Study, analysis: &StrokeAnalysis) -> Svg {
    let (test, tree) = (&analysis.test, &analysis.test.dendrogram);
    let order = tree.order();
    let id = |leaf: usize| &analysis.writers[tree.leaves[leaf].writer].id;
    let column = |name: &'static str| {
        let value = |&leaf: &usize| {
            study
                .attributes
                .get(id(leaf))
                .and_then(|known| known.get(name))
                .map_or(String::new(), |value| clipped(value, 10))
        };
        (name, order.iter().map(value).collect::<Vec<_>>())
    };
    let mut columns: Vec<_> = SHOWN
        .into_iter()
        .map(column)
        .filter(|(name, values)| {
            values.iter().any(|value| !value.is_empty() && (*name != "source" || *value != values[0]))
        })
        .collect();
    let ids = ShortIds::of(&study.census.writers);
    let name = |&leaf: &usize| ids.clipped(id(leaf), 19) + &clipped(&tree.leaves[leaf].name[id(leaf).len()..], 12);
    columns.push(("writer", order.iter().map(name).collect()));
    let width = |(name, values): &(&str, Vec<String>)| {
        values.iter().map(|value| value.chars().count()).fold(name.len(), usize::max) as f64 * LETTER + 10.0
    };
    let left = columns.iter().map(width).sum::<f64>() + 12.0;
    let mut svg = Svg::new(left + BRANCHES + 24.0, TOP + LINE * order.len() as f64, "The tree of the writers' halves");

    let level = |rank: usize| TOP + LINE * (rank as f64 + 0.5);
    let mut x = 0.0;
    for column in &columns {
        svg.raw(format_args!(r#"<text x="{x:.0}" y="{}" font-weight="600">{}</text>"#, TOP - 10.0, column.0));
        column
            .1
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_empty())
            .for_each(|(rank, value)| svg.text([x, level(rank) + 4.0], Anchor::Start, value));
        x += width(column);
    }

    let greatest = tree.merges.last().map_or(1.0, |merge| merge.height).max(1e-9);
    let depth = |node: usize| left + BRANCHES * tree.height(node) / greatest;
    let mut levels = vec![0.0; order.len()];
    order.iter().enumerate().for_each(|(rank, &leaf)| levels[leaf] = level(rank));
    let mut branches = [String::new(), String::new()];
    for merge in &tree.merges {
        let ([a, b], x) = (merge.children, depth(levels.len()));
        for child in merge.children {
            let strayed = child < order.len() && !test.paired[child / 2];
            let _ = write!(branches[usize::from(strayed)], "M{:.0} {:.0}H{x:.0}", depth(child), levels[child]);
        }
        let _ = write!(branches[0], "M{x:.0} {:.0}V{:.0}", levels[a], levels[b]);
        levels.push(f64::midpoint(levels[a], levels[b]));
    }
    svg.line(&branches[0], "currentColor", 1.0);
    svg.line(&branches[1], category(1), 2.5);
    svg.line(format_args!("M{left:.0} {}v4h{BRANCHES}v-4", TOP - 10.0), "#888", 1.0);
    for (share, label) in [(0.0, "0".to_owned()), (0.5, "Mean distance".to_owned()), (1.0, format!("{greatest:.2}"))] {
        svg.text([left + share * BRANCHES, TOP - 14.0], Anchor::Middle, &label);
    }
    let map = study.text.as_ref().and_then(|text| text.map.as_ref());
    svg.line("M2 10h18", category(1), 2.5);
    svg.text([26.0, 14.0], Anchor::Start, "A half that is not nearest to its writer's other half");
    if let Some(map) = map {
        let pitch = 84.0;
        svg.size[0] = svg.size[0].max(pitch * map.structure.count() as f64);
        cluster_key(&mut svg, map, "text", |cluster| [pitch * cluster as f64, 34.0]);
    }
    for (rank, &leaf) in order.iter().enumerate() {
        let cluster = map.and_then(|map| Some(map.cluster_of(map.row_of(id(leaf))?)));
        writer_dot(&mut svg, study, id(leaf), [left - 6.0, level(rank)], 5.0, category(cluster.unwrap_or(0)));
    }
    svg
}
