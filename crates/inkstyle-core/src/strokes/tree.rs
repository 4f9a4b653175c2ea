//! Average linkage over the halves of all writers.

use std::fmt::Write;
use std::sync::Arc;

/// One half of one writer's words.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// An index into [`StrokeAnalysis::writers`](super::StrokeAnalysis::writers).
    pub writer: usize,
    /// An index into that writer's halves.
    pub half: usize,
    /// The writer's id and the half's name, such as `w1-odd`.
    pub name: Arc<str>,
}

/// Two nodes joined. With n leaves, nodes below n are leaves and node n + i is merge i.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The two nodes, in drawing order.
    pub children: [usize; 2],
    /// The mean distance between their leaves.
    pub height: f64,
}

/// The paper's figure 2.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dendrogram {
    /// A writer's two halves are leaves 2i and 2i + 1.
    pub leaves: Vec<Leaf>,
    /// Lowest first.
    pub merges: Vec<Merge>,
}

enum Visit {
    Enter(usize),
    Between,
    Leave(usize),
}

impl Dendrogram {
    /// Joins the leaves, given the distance from each to each later one.
    pub(super) fn average_linkage(leaves: Vec<Leaf>, mut distances: Vec<f32>) -> Self {
        let count = leaves.len();
        let merge = |step: &kodama::Step<f32>| Merge {
            children: [step.cluster1, step.cluster2],
            height: f64::from(step.dissimilarity),
        };
        let merges =
            kodama::linkage(&mut distances, count, kodama::Method::Average).steps().iter().map(merge).collect();
        Self { leaves, merges }
    }

    /// The height of a node; 0 for a leaf.
    pub fn height(&self, node: usize) -> f64 {
        node.checked_sub(self.leaves.len()).map_or(0.0, |merge| self.merges[merge].height)
    }

    /// The leaves in drawing order.
    pub fn order(&self) -> Vec<usize> {
        let leaf = |visit| if let Visit::Enter(node) = visit { Some(node) } else { None };
        self.walk().filter_map(leaf).filter(|&node| node < self.leaves.len()).collect()
    }

    /// The tree in Newick format. Control characters become spaces. A name is quoted only if it must be, because R's
    /// ape keeps the quotes.
    pub fn newick(&self) -> String {
        let mut parent_heights = vec![None; self.leaves.len() + self.merges.len()];
        for merge in &self.merges {
            merge.children.iter().for_each(|&child| parent_heights[child] = Some(merge.height));
        }
        let mut text = String::new();
        for visit in self.walk() {
            match visit {
                Visit::Enter(node) => match self.leaves.get(node) {
                    Some(leaf) => text += &label(&leaf.name.replace(char::is_control, " ")),
                    None => text.push('('),
                },
                Visit::Between => text.push(','),
                Visit::Leave(node) => {
                    text.extend((node >= self.leaves.len()).then_some(')'));
                    if let Some(above) = parent_heights[node] {
                        let _ = write!(text, ":{:.5}", (above - self.height(node)).max(0.0));
                    }
                }
            }
        }
        text + ";\n"
    }

    /// Depth first, without recursion: a tree can be as deep as it has leaves.
    fn walk(&self) -> impl Iterator<Item = Visit> {
        let root = (self.leaves.len() + self.merges.len()).checked_sub(1);
        let mut stack: Vec<Visit> = root.map(Visit::Enter).into_iter().collect();
        std::iter::from_fn(move || {
            let visit = stack.pop()?;
            if let Visit::Enter(node) = visit {
                stack.push(Visit::Leave(node));
                if let Some(merge) = node.checked_sub(self.leaves.len()) {
                    let [first, second] = self.merges[merge].children;
                    stack.extend([Visit::Enter(second), Visit::Between, Visit::Enter(first)]);
                }
            }
            Some(visit)
        })
    }
}

fn label(name: &str) -> String {
    let needs_quotes = name.contains(|sign: char| sign.is_whitespace() || "()[]':;,".contains(sign));
    if needs_quotes { format!("'{}'", name.replace('\'', "''")) } else { name.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_are_mean_distances_and_names_stay_text() {
        let leaves = ["o'neil", "a,b):", "two\nlines"].map(|name| Leaf { writer: 0, half: 0, name: name.into() });
        let tree = Dendrogram::average_linkage(leaves.to_vec(), vec![10.0, 2.0, 8.0]);
        assert_eq!(tree.merges, [Merge { children: [0, 2], height: 2.0 }, Merge { children: [1, 3], height: 9.0 }]);
        assert_eq!(tree.order(), [1, 0, 2]);
        assert_eq!(tree.newick(), "('a,b):':9.00000,('o''neil':2.00000,'two lines':2.00000):7.00000);\n");
        assert_eq!(label("p_07-odd"), "p_07-odd");
    }
}
