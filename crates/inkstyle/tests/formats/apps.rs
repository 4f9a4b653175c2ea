//! What note-taking apps and writing widgets save.

use inkstyle_core::base::seeded;
use rand::RngExt;

use super::*;

const NOTEBOOK: &str = r#"<?xml version="1.0"?><xournal><page><layer><text>typed</text>
    <stroke tool="pen" width="1">0 0 10 0 20 0 30 0</stroke><stroke tool="highlighter" width="8">0 0 9 9</stroke>
    <stroke tool="eraser" width="4">20 -5 20 5</stroke></layer></page><page/></xournal>"#;
const PAD: &str =
    r#"[{"penColor": "black", "points": [{"x": 1, "y": 2, "time": 1000}, {"x": 3, "y": 4, "time": 1016}]}]"#;
const MYSCRIPT: &str = r#"{"strokeGroups": [{"strokes": [{"x": [1, 3], "y": [2, 4], "t": [1000, 1016]}]}]}"#;

/// A reMarkable page of version 5 with one line for each tool.
fn remarkable(tools: &[u32]) -> Vec<u8> {
    let mut bytes = format!("{:43}", "reMarkable .lines file, version=5").into_bytes();
    bytes.extend([1, tools.len() as u32].map(u32::to_le_bytes).concat());
    for (&tool, row) in tools.iter().zip(0_u8..) {
        bytes.extend([tool, 0, 0, 0, 0, 2].map(u32::to_le_bytes).concat());
        for x in [1.0, 3.0] {
            bytes.extend([x, 100.0 * f32::from(row), 0.0, 0.0, 2.0, 0.5].map(f32::to_le_bytes).concat());
        }
    }
    bytes
}

fn document() -> Vec<u8> {
    zipped(&[("[Content_Types].xml", "<Types/>"), ("word/ink/ink1.xml", "<ink><trace>1 2, 3 4</trace></ink>")])
}

#[test]
fn a_notebook_gives_what_is_left_of_the_pens_ink_packed_or_not() {
    for (name, bytes) in [("f.xopp", gzipped(NOTEBOOK.as_bytes())), ("f.xoj", NOTEBOOK.into())] {
        assert_eq!(outlines(&read(name, bytes)), ["f -: 0 0, 10 0 | 30 0"]);
    }
}

#[test]
fn widgets_give_their_strokes_with_times_in_seconds() {
    for text in [PAD, MYSCRIPT, &format!("\u{feff}{}\r\n", PAD.replace(", ", ",\r\n  "))] {
        let corpus = read("f.json", text);
        assert_eq!(outlines(&corpus), ["f -: 1 2, 3 4"]);
        assert_eq!(corpus.samples[0].ink.strokes[0].times, [1.0, 1.016]);
    }
}

#[test]
fn a_remarkable_page_gives_its_pens_and_not_its_highlighter() {
    assert_eq!(outlines(&read("f.rm", remarkable(&[15, 18, 17]))), ["f -: 1 0, 3 0 | 1 200, 3 200"]);
}

#[test]
fn a_word_document_gives_its_ink_in_hundredths_of_a_millimetre() {
    let corpus = read("f.docx", document());
    assert_eq!((outlines(&corpus), corpus.samples[0].ink.resolution), (vec!["f -: 1 2, 3 4".into()], Some([100.0; 2])));
}

#[test]
fn a_damaged_file_is_read_or_accounted_for() {
    let mut random = seeded(0, "damage");
    let files = [
        ("f.xopp", NOTEBOOK.into()),
        ("f.json", PAD.into()),
        ("f.rm", remarkable(&[15, 6, 8])),
        ("f.docx", document()),
        ("f.zip", zipped(&[("a.json", PAD)])),
    ];
    for (name, whole) in files {
        for _ in 0..300 {
            let mut bytes: Vec<u8> = whole.clone();
            bytes[random.random_range(0..whole.len())] = random.random();
            bytes.truncate(random.random_range(1..4 * whole.len()));
            let corpus = read_with(name, &bytes, &ReadOptions::default()).unwrap();
            assert!(corpus.samples.len() + corpus.skipped.len() + corpus.passed_over.len() > 0, "{name}: {bytes:?}");
        }
    }
}
