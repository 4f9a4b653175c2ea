//! Cutting labelled text into letters, and reading it.

use inkstyle_core::Silent;
use inkstyle_core::base::grouped;
use inkstyle_core::ink::{Corpus, Ink, Sample};
use inkstyle_core::recognition::{Profile, Training};
use inkstyle_core::study::StrokeInStyle;
use inkstyle_core::synthetic::Population;
use inkstyle_core::text::{
    Cutter, Letter, Lexicon, Piece, Reader, ReaderTraining, Reading, ReadingChoices, Uncut, pieces,
};
use inkstyle_storage::Saved;

use crate::analysed;
use crate::common::move_points;

fn words(writers: usize, words: usize) -> Corpus {
    Population { writers, words, samples_per_class: 0, ..Population::default() }.corpus()
}

/// Two lines of two words.
fn page(words: &[Sample]) -> Sample {
    let mut words = words[..4].to_vec();
    for (word, at) in words.iter_mut().zip(0..) {
        move_points(word, |[x, y]| [x + 3500.0 * f64::from(at % 2), y + 1200.0 * f64::from(at / 2)]);
    }
    let label = Vec::from_iter(words.iter().map(|word| word.label.as_deref().unwrap())).join(" ");
    let strokes = words.iter().flat_map(|word| &word.ink.strokes).map(|stroke| stroke.points.clone());
    Sample { label: Some(label.into()), ..Sample::new(Ink::new(strokes).unwrap()) }
}

#[test]
fn every_point_goes_to_one_letter_and_a_late_dot_to_its_own() {
    let corpus = words(3, 30);
    for (word, cut) in corpus.samples.iter().zip(Cutter::built_in().cut(&corpus, &Silent).unwrap()) {
        let letters = cut.unwrap();
        assert_eq!(Some(String::from_iter(letters.iter().map(|letter| &*letter.label)).into()), word.label);
        let mut points = Vec::from_iter(
            letters
                .iter()
                .flat_map(|letter| &letter.spans)
                .flat_map(|span| span.points.clone().map(|at| (span.stroke, at))),
        );
        points.sort_unstable();
        assert_eq!(
            points,
            Vec::from_iter(
                (0..)
                    .zip(&word.ink.strokes)
                    .flat_map(|(stroke, own)| (0..own.points.len()).map(move |at| (stroke, at)))
            )
        );
        let has_dot =
            |letter: &&Letter| letter.spans.iter().any(|span| word.ink.strokes[span.stroke].points.len() <= 2);
        assert!(letters.iter().filter(has_dot).all(|letter| "ij".contains(&*letter.label)), "{:?}", word.label);
    }
}

#[test]
fn a_wrong_or_missing_label_leaves_its_word_uncut() {
    let mut corpus = words(1, 10);
    (corpus.samples[0].label, corpus.samples[1].label) = (Some("QX7ZK".into()), None);
    let cuts = Cutter::built_in().cut(&corpus, &Silent).unwrap();
    assert_eq!(cuts[..2], [Err(Uncut::Misfit), Err(Uncut::NoLabel)]);
    assert!(cuts[2..].iter().all(Result::is_ok));
}

#[test]
fn a_page_is_cut_into_lines_and_words_with_or_without_its_label() {
    let corpus = words(1, 4);
    let page = page(&corpus.samples);
    let letters = Cutter::built_in().cut([&page], &Silent).unwrap().remove(0).unwrap();
    let strokes = |samples: &[Sample]| Vec::from_iter(samples.iter().map(|sample| sample.ink.strokes.len()));
    for letters in [Some(&letters[..]), None] {
        assert_eq!(pieces(&page, letters, Piece::Lines)[0].len(), 2);
        let [found, drawings] = pieces(&page, letters, Piece::Words);
        assert_eq!((strokes(&found), drawings.len()), (strokes(&corpus.samples), 0));
        assert_eq!(found[2].label, letters.and(corpus.samples[2].label.clone()));
    }
}

#[test]
fn words_alone_give_letter_forms_how_joined_each_writer_is_and_a_place() {
    let corpus = words(12, 20);
    let study = analysed(&corpus);
    let (letters, summary) = (study.letters.as_ref().unwrap(), study.summary().characters.unwrap());
    assert!(
        summary.cut_letters == summary.samples
            && summary.samples > 1000
            && letters.in_words.iter().all(|words| !words.is_empty())
    );
    for writer in &letters.writers {
        let joined = writer.joined().unwrap();
        match &*corpus.attributes[&writer.writer]["style"] {
            "print" => assert!(joined < 0.1),
            style => assert!(joined > if style == "cursive" { 0.6 } else { 0.02 }, "{style}: {joined}"),
        }
    }
    for placed in study.model().place(&corpus).unwrap() {
        assert_eq!(placed.by_characters.unwrap().nearest[0], placed.writer);
    }
}

#[test]
fn a_briefly_trained_reader_reads_a_new_writer_and_can_be_saved_refined_and_held_to_a_lexicon() {
    let corpus = words(25, 20);
    let (new, known) = corpus.samples.split_at(20);
    let (brief, mut kept) = (|effort| Training { effort, ..Training::default() }, 0);
    let how = ReaderTraining {
        keep: Some(&mut |_| {
            kept += 1;
            Ok(())
        }),
        ..brief(0.2).into()
    };
    let reader = Reader::from_bytes(&Reader::train(known, how, &Silent).unwrap().to_bytes()).unwrap();
    assert!(kept > 1);
    let right = |reader: &Reader, lexicon| {
        let readings = reader.transcribe(new, &ReadingChoices { top: 3, lexicon }, &Silent).unwrap();
        assert!(readings.iter().all(|reading| reading.iter().map(|text| text.probability).sum::<f32>() <= 1.0001));
        new.iter()
            .zip(readings)
            .filter(|(word, reading)| reading.first().map(|best| &*best.label) == word.label.as_deref())
            .count()
    };
    assert!(right(&reader, None) >= 16);
    assert!(right(&reader, Lexicon::new(new.iter().map(|word| word.label.as_deref().unwrap())).ok()) >= 19);
    assert_eq!(right(&reader, Lexicon::new(["tree"]).ok()), 0);
    let other = [Sample { label: Some("café".into()), ..known[0].clone() }];
    let refined = Reader::train(
        known[..40].iter().chain(&other),
        ReaderTraining { start: Some(&reader), ..brief(0.02).into() },
        &Silent,
    );
    assert!(right(&refined.unwrap(), None) >= 15);
}

#[test]
fn the_papers_recogniser_reads_the_words_that_it_knows_whole_or_narrowed_to_a_style_group() {
    let corpus = words(25, 40);
    let (new, known) = corpus.samples.split_at(40);
    let trained = Reader::train(known, Training { paper: true, ..Training::default() }.into(), &Silent).unwrap();
    let (reader, choices) = (Reader::from_bytes(&trained.to_bytes()).unwrap(), ReadingChoices::default());
    for readings in [reader.transcribe(new, &choices, &Silent), reader.transcribe_adapting(new, &choices, 0, &Silent)] {
        let right = new
            .iter()
            .zip(readings.unwrap())
            .filter(|(word, found)| word.label.as_deref() == found.first().map(|best| &*best.label));
        assert!(right.count() >= 32);
    }
    assert!(
        Reader::train(known, ReaderTraining { start: Some(&reader), ..Training::default().into() }, &Silent).is_err()
    );
}

#[test]
fn a_writers_own_spelling_is_learnt_from_labels_only_after_answering_and_is_kept_in_a_profile() {
    let (first, all) = (words(1, 80), words(13, 40));
    let (new, known) = (&first.samples[..], &all.samples[40..]);
    let reader = Reader::train(known, Training { effort: 0.15, ..Training::default() }.into(), &Silent).unwrap();
    // This writer's e is everyone else's o.
    let own = Vec::from_iter(new.iter().map(|word| Sample {
        label: word.label.as_deref().map(|label| label.replace('o', "e").into()),
        ..word.clone()
    }));
    let choices = ReadingChoices::default();
    let with_o = |readings: &[Reading]| readings.iter().filter(|reading| reading[0].label.contains('o')).count();
    let (followed, plain) = (
        reader.transcribe_adapting(&own, &choices, 0, &Silent).unwrap(),
        reader.transcribe_adapting(new, &choices, 0, &Silent).unwrap(),
    );
    assert_eq!(followed[..8], plain[..8]);
    assert!(with_o(&followed) < with_o(&plain));

    let mut profile = Profile::default();
    profile.add_texts(own.iter().chain(&own)).unwrap();
    assert!(profile.texts().len() == 80 && profile.add_texts(&known[..1]).is_err());
    let adapted = reader.adapted(&Profile::from_bytes(&profile.to_bytes()).unwrap(), 0, &Silent).unwrap();
    assert!(2 * with_o(&adapted.transcribe(new, &choices, &Silent).unwrap()) < with_o(&plain));
}

#[test]
fn the_strokes_of_the_alphabet_are_tied_to_few_letters_each() {
    let study = analysed(&words(12, 20));
    let (links, part) = (&study.letters.as_ref().unwrap().strokes, study.characters.as_ref().unwrap());
    let commonest = |links: &[StrokeInStyle]| {
        let letters = grouped(links.iter().map(|link| (part.class_of[link.style], link.strokes)));
        letters.values().map(|counts| counts.iter().sum::<usize>()).max().unwrap()
    };
    assert!(links.chunk_by(|a, b| a.cell == b.cell).map(commonest).sum::<usize>() > 3 * commonest(links));
}

#[test]
fn a_pretrained_reader_lends_its_weights_but_not_its_signs() {
    let corpus = words(6, 10);
    let (new, known) = corpus.samples.split_at(10);
    let read = |pretrained| {
        let how = ReaderTraining { pretrained, ..Training { effort: 0.05, ..Training::default() }.into() };
        Reader::train(known, how, &Silent).unwrap().transcribe(new, &ReadingChoices::default(), &Silent).unwrap()
    };
    let right = |readings: &[Reading]| {
        let best = readings.iter().map(|reading| reading.first().map(|best| &*best.label));
        best.zip(new).filter(|(label, word)| *label == word.label.as_deref()).count()
    };
    let (helped, alone) = (read(Some(inkstyle_storage::latin_reader())), read(None));
    assert!(right(&helped) > right(&alone));
    assert!(helped.iter().flatten().all(|text| text.label.chars().all(|sign| sign.is_ascii_lowercase())));
}
