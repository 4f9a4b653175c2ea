//! Vuori's paper from start to end.

use super::cohort::Cohort;
use super::{Outcome, Settings, Task, Workers, WriterMap};
use crate::allographs::{ClassPrototypes, ClassScores, Correlations, Prototype, SetAside, Similarity, StyleVectors};
use crate::base::{Message, Progress, Result, Setting, counted, grouped, some_of};

/// The paper looks further at the component planes with at least this range.
const WIDE_PLANE: f32 = 0.3;

/// The styles of a corpus's characters, and the map of their writers. Prototypes are numbered class after class.
#[derive(Clone, Debug)]
pub struct CharacterStudy {
    /// The samples that were set aside before all else, class after class.
    pub set_aside: Vec<SetAside>,
    /// Each class's prototypes.
    pub classes: Vec<ClassPrototypes>,
    /// How each class's writers stand to them.
    pub scores: Vec<ClassScores>,
    /// The fitted similarity.
    pub similarity: Similarity,
    /// The style vectors over all prototypes.
    pub styles: StyleVectors,
    /// Each prototype's class.
    pub class_of: Vec<usize>,
    /// Each prototype's count of writers with a mean similarity above 0.05.
    pub users: Vec<usize>,
    /// Each prototype's count of writers with a sample that it matches best.
    pub adopters: Vec<usize>,
    /// The prototypes with more than one user: the components of the map.
    pub shared: Vec<usize>,
    /// The styles of different classes that go together, and those that exclude each other.
    pub correlations: Correlations,
    /// The map, if enough writers share styles.
    pub map: Option<WriterMap>,
}

impl CharacterStudy {
    pub(super) fn run(
        workers: &dyn Workers,
        cohort: &Cohort,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let specimens = (!settings.keep_all)
            .then(|| workers.run(&Task::Survey, progress))
            .transpose()?
            .map(|found| found.specimens);
        let Outcome { set_aside, prototypes: classes, .. } =
            workers.run(&Task::Select(settings.selection(), specimens), progress)?;
        let best_distances = classes.iter().flat_map(|class| &class.best_distances).copied().collect();
        let similarity = Similarity::fit(best_distances, settings.paper.then_some(0.5));
        let mut unwanted = grouped(set_aside.iter().map(|sample| (&sample.label, sample.place)));
        let shapes = classes
            .iter()
            .map(|class| (class.label.clone(), (class.shapes(), unwanted.remove(&class.label).unwrap_or_default())))
            .collect();
        let scores = workers.run(&Task::Score(shapes, similarity), progress)?.scores;
        let styles = StyleVectors::new(&scores);
        let shared = styles.shared();

        let class_of: Vec<usize> =
            classes.iter().enumerate().flat_map(|(at, class)| vec![at; class.prototypes.len()]).collect();
        let (vectors, class_of_component) =
            (styles.similarities.select_columns(&shared), Vec::from_iter(shared.iter().map(|&at| class_of[at])));
        let map = WriterMap::train(&styles.writers, &vectors, Some(&class_of_component), cohort, settings, progress)?;
        let people = styles.writers.iter().zip(cohort.sources(&styles.writers));
        let sources =
            Vec::from_iter(people.map(|(id, source)| Some(source).filter(|_| !cohort.second_ids.contains(id))));
        let correlations = Correlations::find(&styles, &class_of, &sources, settings.seed, progress)?;
        Ok(Self {
            set_aside,
            classes,
            scores,
            similarity,
            class_of,
            users: styles.users(),
            adopters: styles.adopters(),
            styles,
            shared,
            correlations,
            map,
        })
    }

    /// All prototypes, in their order.
    pub fn prototypes(&self) -> Vec<&Prototype> {
        self.classes.iter().flat_map(|class| &class.prototypes).collect()
    }

    /// The number of labelled characters, with those set aside.
    pub fn samples(&self) -> usize {
        self.scores.iter().map(|class| class.summed.len()).sum::<usize>() + self.set_aside.len()
    }

    /// The number of styles that match a sample best for more than one writer.
    pub fn styles_with_several_writers(&self) -> usize {
        self.adopters.iter().filter(|&&writers| writers > 1).count()
    }

    /// The map's components, widest range first, and how many of them the paper would call wide.
    pub fn components_by_range(&self) -> (Vec<usize>, usize) {
        let ranges = self.map.as_ref().map_or(&[][..], |map| &map.ranges);
        let mut order: Vec<usize> = (0..ranges.len()).collect();
        order.sort_by(|&a, &b| ranges[b].total_cmp(&ranges[a]));
        (order, ranges.iter().filter(|&&range| range >= WIDE_PLANE).count())
    }

    /// Among the writers of a prototype's class, the share who ever write it that way.
    pub fn adoption(&self, prototype: usize) -> f32 {
        self.adopters[prototype] as f32 / self.scores[self.class_of[prototype]].writers.len() as f32
    }

    /// The styles of the writer in a row of [`styles`](Self::styles), with their counts, rarest first.
    pub fn habits(&self, row: usize) -> Vec<(usize, usize)> {
        let used = self.styles.usage.row(row).iter().enumerate().filter(|(_, count)| **count > 0.0);
        let mut habits: Vec<(usize, usize)> = used.map(|(prototype, &count)| (prototype, count as usize)).collect();
        habits.sort_by(|a, b| self.adoption(a.0).total_cmp(&self.adoption(b.0)).then(b.1.cmp(&a.1)));
        habits
    }

    pub(super) fn gaps(&self) -> Vec<Message> {
        let writers = self.styles.writers.len();
        let mut gaps = Vec::new();
        let bare = Vec::from_iter(
            self.classes.iter().filter(|class| class.prototypes.is_empty()).map(|class| format!("“{}”", class.label)),
        );
        if !bare.is_empty() {
            gaps.push(
                format!(
                    "No prototype was chosen for {}, which the analysis therefore leaves out: {}",
                    counted(bare.len(), "class"),
                    some_of(&bare)
                )
                .into(),
            );
        }
        if !self.similarity.is_fitted {
            gaps.push("Too few characters share a style to fit the similarity, so a usual scale was taken".into());
        }
        match &self.map {
            None if writers < WriterMap::FEWEST_WRITERS => gaps.push(WriterMap::too_few("characters", writers)),
            None => {
                let gap =
                    Message::new("There is no map from the characters: too few writers of each class share a style");
                gaps.push(gap.remedy(Setting::StyleDistance, "SHARE", "with a larger share, for coarser styles"));
            }
            Some(map) if map.writers.len() < writers => {
                gaps.push(
                    format!(
                        "The map from the characters leaves out {} who wrote no class with a shared style",
                        counted(writers - map.writers.len(), "writer")
                    )
                    .into(),
                );
            }
            Some(_) => {}
        }
        gaps
    }
}
