//! The stages of a study as functions of bytes, for Dask to run anywhere. The library's own run calls the same ones.
//!
//! Workers read batches of files and keep the ink. From their outlines, the [`Plan`] sends each sample to a shard:
//! some whole classes, or some writers' whole texts.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use inkstyle::allographs::{Class, ClassPrototypes, ClassScores, select_prototypes};
use inkstyle::formats::{self, Batch, HeldInk};
use inkstyle::ink::{Corpus, Kind, Sample};
use inkstyle::strokes::{Alphabet, StrokeAnalysis, WriterPart, WriterText};
use inkstyle::study::{self, CharacterStudy, Settings, TextStudy};
use inkstyle::{Progress, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes as Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::convert::{packed, settings, unpacked};
use crate::corpus::{Samples, read_options};
use crate::runtime::run;
use crate::study::{Study, study_settings};

/// A sample's shard, its place in the corpus, and the sample.
type Slip = (usize, usize, Sample);

fn joined<T: DeserializeOwned>(parts: &[Bytes]) -> Result<Vec<T>> {
    Ok(parts.iter().map(|part| unpacked::<Vec<T>>(part)).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Runs a stage on a shard, which comes as one part from each batch.
fn on_shard<T: Serialize>(
    py: Python<'_>,
    parts: &[Bytes],
    stage: impl FnOnce(&Corpus, &dyn Progress) -> Result<T> + Send,
) -> PyResult<Vec<u8>> {
    run(py, |progress| {
        let mut slips: Vec<Slip> = joined(parts)?;
        slips.sort_by_key(|&(_, place, _)| place);
        packed(&stage(
            &Corpus { samples: slips.into_iter().map(|(.., sample)| sample).collect(), ..Corpus::default() },
            progress,
        )?)
    })
}

#[pyfunction]
pub fn batches(py: Python<'_>, paths: Vec<PathBuf>, options: &str, fewest: usize) -> PyResult<Vec<Vec<u8>>> {
    let options = read_options(options)?;
    run(py, |_| Batch::split(&paths, &options, fewest)?.iter().map(packed).collect())
}

/// The batch's outline, and its ink.
#[pyfunction]
pub fn read_batch(py: Python<'_>, batch: &[u8], options: &str) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let options = read_options(options)?;
    run(py, |progress| {
        let (outline, ink) = unpacked::<Batch>(batch)?.read(&options, progress)?;
        Ok((packed(&outline)?, packed(&ink)?))
    })
}

/// A batch's part of each shard.
#[pyfunction]
pub fn deal(py: Python<'_>, ink: &[u8], slips: &[u8], shards: usize) -> PyResult<Vec<Vec<u8>>> {
    run(py, |_| {
        let (mut ink, mut parts): (HeldInk, _) = (unpacked(ink)?, vec![Vec::new(); shards]);
        for mut slip in unpacked::<Vec<Slip>>(slips)? {
            ink.restore(&mut slip.2)?;
            parts[slip.0].push(slip);
        }
        parts.iter().map(packed).collect()
    })
}

#[pyfunction]
pub fn select(py: Python<'_>, shard: Vec<Bytes>, json: &str) -> PyResult<Vec<u8>> {
    let selection = settings::<Settings>(json)?.selection();
    on_shard(py, &shard, |corpus, progress| select_prototypes(&Class::split(&corpus.samples), &selection, progress))
}

#[pyfunction]
pub fn score(py: Python<'_>, shard: Vec<Bytes>, prototypes: &[u8], similarity: &[u8]) -> PyResult<Vec<u8>> {
    on_shard(py, &shard, |corpus, progress| {
        CharacterStudy::score(
            &Class::split(&corpus.samples),
            &unpacked::<Vec<_>>(prototypes)?,
            &unpacked(similarity)?,
            progress,
        )
    })
}

#[pyfunction]
pub fn count_words(py: Python<'_>, shard: Vec<Bytes>) -> PyResult<Vec<u8>> {
    on_shard(py, &shard, |corpus, _| {
        Ok(WriterText::all(corpus).iter().map(|text| text.words().len()).collect::<Vec<_>>())
    })
}

/// The words that the alphabet learns from, each with its turn. A pick is a turn, a writer and one of their words.
#[pyfunction]
pub fn pick_words(py: Python<'_>, shard: Vec<Bytes>, picks: Vec<(usize, usize, usize)>) -> PyResult<Vec<u8>> {
    on_shard(py, &shard, |corpus, _| {
        let texts = WriterText::all(corpus);
        Ok(picks.iter().map(|&(turn, writer, word)| (turn, texts[writer].words()[word].clone())).collect::<Vec<_>>())
    })
}

#[pyfunction]
pub fn describe_writers(py: Python<'_>, shard: Vec<Bytes>, alphabet: &[u8], json: &str) -> PyResult<Vec<u8>> {
    let settings = settings::<Settings>(json)?.strokes();
    on_shard(py, &shard, |corpus, progress| {
        let texts = WriterText::all(corpus);
        let parts = WriterPart::all(&texts, &unpacked(alphabet)?, &settings, progress)?;
        Ok(parts.into_iter().zip(texts.iter().map(TextStudy::words_to_show)).collect::<Vec<_>>())
    })
}

/// The corpus without its ink, and the steps of a study that need every shard.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Plan {
    corpus: Arc<Corpus>,
    settings: Settings,
    /// The shard of each class, then of each writer's texts.
    shard_of: [BTreeMap<Arc<str>, usize>; 2],
    /// The shards of classes come first.
    #[pyo3(get)]
    class_shards: usize,
    #[pyo3(get)]
    shards: usize,
}

fn key(sample: &Sample) -> Option<&Arc<str>> {
    if sample.kind == Kind::Text { Some(&sample.writer) } else { sample.class() }
}

#[pymethods]
impl Plan {
    /// Each kind gets `fewest` shards or more, of like sizes, as far as classes and writers can be kept whole.
    #[new]
    fn new(
        py: Python<'_>,
        outlines: Vec<Bytes>,
        options: &str,
        json: &str,
        prototypes: Option<PathBuf>,
        anonymize: bool,
        fewest: usize,
    ) -> PyResult<Self> {
        const MOST_SAMPLES: usize = 50_000;
        let (options, settings) = (read_options(options)?, study_settings(json, prototypes)?);
        run(py, |_| {
            let mut corpus = formats::join_outlines(
                outlines.iter().map(|outline| unpacked(outline)).collect::<Result<_>>()?,
                &options,
            )?;
            if anonymize {
                study::anonymize(&mut corpus);
            }
            settings.check_against(&corpus)?;
            let mut shard_of: [BTreeMap<Arc<str>, usize>; 2] = Default::default();
            for (sample, key) in corpus.samples.iter().filter_map(|sample| Some((sample, key(sample)?))) {
                *shard_of[sample.kind as usize].entry(key.clone()).or_default() += 1;
            }
            let mut shards = 0;
            let [class_shards, _] = shard_of.each_mut().map(|sizes| {
                let (room, mut filled) =
                    (sizes.values().sum::<usize>().div_ceil(fewest.max(1)).min(MOST_SAMPLES), usize::MAX);
                for size in sizes.values_mut() {
                    if filled >= room {
                        (shards, filled) = (shards + 1, 0);
                    }
                    filled += std::mem::replace(size, shards - 1);
                }
                shards
            });
            Ok(Self { corpus: Arc::new(corpus), settings, shard_of, class_shards, shards })
        })
    }

    fn facts(&self) -> String {
        Samples(self.corpus.clone()).facts()
    }

    fn settings(&self) -> String {
        serde_json::json!(self.settings).to_string()
    }

    /// For each batch, where its samples go.
    fn slips(&self, py: Python<'_>, batches: usize) -> PyResult<Vec<Vec<u8>>> {
        run(py, |_| {
            let mut slips = vec![Vec::new(); batches];
            for (place, sample) in self.corpus.samples.iter().enumerate() {
                let slip = key(sample).map(|key| (self.shard_of[sample.kind as usize][key], place, sample));
                slips[HeldInk::batch_of(sample)].extend(slip);
            }
            slips.iter().map(packed).collect()
        })
    }

    fn fit_similarity(&self, py: Python<'_>, prototypes: Vec<Bytes>) -> PyResult<Vec<u8>> {
        run(py, |_| packed(&CharacterStudy::fit_similarity(&joined(&prototypes)?, &self.settings)))
    }

    /// For each shard of texts, its picks.
    fn picks(&self, py: Python<'_>, counts: Vec<Bytes>) -> PyResult<Vec<Vec<(usize, usize, usize)>>> {
        run(py, |_| {
            let shard_of: Vec<usize> = self.shard_of[Kind::Text as usize].values().copied().collect();
            let mut picks = vec![Vec::new(); counts.len()];
            for (turn, (writer, word)) in
                Alphabet::training_words(&joined(&counts)?, self.settings.seed).into_iter().enumerate()
            {
                let first = shard_of.partition_point(|&shard| shard < shard_of[writer]);
                picks[shard_of[writer] - self.class_shards].push((turn, writer - first, word));
            }
            Ok(picks)
        })
    }

    fn train_alphabet(&self, py: Python<'_>, words: Vec<Bytes>) -> PyResult<Vec<u8>> {
        run(py, |progress| {
            let words: BTreeMap<usize, Sample> = joined(&words)?.into_iter().collect();
            packed(&Alphabet::learn(
                &words.values().collect::<Vec<_>>(),
                self.settings.paper,
                self.settings.seed,
                progress,
            )?)
        })
    }

    /// `characters` is the prototypes, the similarity and the scores; `text` is the alphabet and the writers.
    fn finish(
        &self,
        py: Python<'_>,
        characters: Option<(Vec<Bytes>, Bytes, Vec<Bytes>)>,
        text: Option<(Bytes, Vec<Bytes>)>,
    ) -> PyResult<Study> {
        run(py, |progress| {
            let characters = characters.map(|(prototypes, similarity, scores)| {
                let (prototypes, scores): (Vec<ClassPrototypes>, Vec<ClassScores>) =
                    (joined(&prototypes)?, joined(&scores)?);
                CharacterStudy::assemble(prototypes, unpacked(&similarity)?, scores, &self.settings, progress)
            });
            let text = text.map(|(alphabet, writers)| {
                let (parts, words) = joined::<(WriterPart, Vec<Sample>)>(&writers)?.into_iter().unzip();
                let analysis =
                    StrokeAnalysis::assemble(unpacked(&alphabet)?, parts, &self.settings.strokes(), progress)?;
                TextStudy::assemble(analysis, words, &self.settings, progress)
            });
            study::Study::assemble(&self.corpus, characters.transpose()?, text.transpose()?, &self.settings).map(Study)
        })
    }
}
