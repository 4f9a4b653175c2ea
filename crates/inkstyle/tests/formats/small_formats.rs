//! JSON Lines, QuickDraw, SVC and IAM-OnDB.

use inkstyle_core::ink::Kind::{Character, Text};
use inkstyle_formats::YAxis;

use super::*;

#[test]
fn skipped_lines_keep_their_place_and_id() {
    let text = "{\"id\": 7, \"strokes\": [[[0]]]}\n{\"writer\": 7, \"other\": {}, \"strokes\": [[], [[1, 2, null, 3]]]}\n\n{\"strokes\": []}";
    let corpus = read_with("f.jsonl", text, &ReadOptions::default()).unwrap();
    let order: Vec<_> = corpus.input_order().map(|entry| entry.map_err(|gap| gap.id.as_deref())).collect();
    assert_eq!(order, [Err(Some("7")), Ok(0), Err(None)]);
    assert_eq!(outlines(&corpus), ["7 -: 1 2"]);
    assert_eq!(corpus.skipped[1].location.line, 4);
}

#[test]
fn lines_are_counted_across_blocks() {
    let line = format!("{{\"pad\": \"{}\", \"strokes\": [[[0, 0]]]}}\n\n", "é".repeat(5000));
    let corpus = read("f.jsonl", line.repeat(1000));
    assert!(corpus.samples.iter().map(|sample| sample.origin.line).eq((1..2000).step_by(2)));
}

#[test]
fn a_page_labelled_1_is_not_a_character() {
    let kind = |label: &str, turns: usize| {
        let points: Vec<_> = (0..=turns).map(|step| [step, step % 2 * 10]).collect();
        read("f.jsonl", serde_json::json!({"label": label, "strokes": [points]}).to_string()).samples[0].kind
    };
    assert_eq!([kind("1", 2), kind("e\u{301}", 4), kind("\\alpha", 3), kind("鬱", 30)], [Character; 4]);
    assert_eq!([kind("1", 200), kind("of", 4), kind("", 2)], [Text; 3]);
}

#[test]
fn quickdraw_lists_axes_and_milliseconds() {
    let corpus = read("cat.ndjson", r#"{"word":"cat","key_id":"51","drawing":[[[1,2],[3,4],[0,20]],[[5],[6]]]}"#);
    let sample = &corpus.samples[0];
    assert_eq!((outline(sample).as_str(), &*sample.id, sample.kind), ("cat cat: 1 3, 2 4 | 5 6", "51", Character));
    assert_eq!(sample.ink.strokes[0].times, [0.0, 0.02]);
}

#[test]
fn svc_is_y_up_in_milliseconds_or_seconds_and_may_be_gzipped() {
    let text =
        |times: [&str; 3]| format!("2\n1 2 {} 1 5 6 9\n2 3 {} 0 5 6 0\n3 4 {} 1 5 6 8\n", times[0], times[1], times[2]);
    for content in [text(["0", "8", "16"]).into_bytes(), gzipped(text(["0", "0.008", "0.016"]).as_bytes())] {
        let corpus = read("ann.txt.gz", content);
        let sample = &corpus.samples[0];
        assert_eq!(outline(sample), "ann -: 1 -2 | 3 -4");
        assert_eq!(
            (sample.ink.strokes[1].times[0], sample.ink.strokes[1].pressures[0], sample.ink.hover.len()),
            (0.016, 8.0, 1)
        );
        assert!(warns(&corpus, "declares 2 points and holds 3"));
    }
    let down = ReadOptions { y_axis: Some(YAxis::Down), ..strict() };
    assert_eq!(outlines(&read_with("a.svc", text(["0", "8", "16"]), &down).unwrap()), ["a -: 1 2 | 3 4"]);
    assert_refused("a.svc", "2\n1 2 0 1 5 6 9\n2 3 8 1", "a.svc:3: expected x, y");
    let packed = gzipped(text(["0", "8", "16"]).as_bytes());
    assert_refused("a.svc.gz", &packed[..packed.len() - 9], "cut short");
}

#[test]
fn iam_gives_one_text() {
    let corpus = read(
        "f.xml",
        r#"<WhiteboardCaptureSession><General><Form writerID="10"/></General><Transcription><Text> hi </Text></Transcription>
        <StrokeSet><Stroke><Point x="1" y="2" time="0.5"/></Stroke><Stroke><Point y="4" x="3"/></Stroke></StrokeSet>
        </WhiteboardCaptureSession>"#,
    );
    assert_eq!(outlines(&corpus), ["10 hi: 1 2 | 3 4"]);
    assert_eq!(corpus.samples[0].ink.strokes[0].times, [0.5]);
}

#[test]
fn json_times_in_a_finer_unit_are_seconds() {
    let times = |[a, b]: [f64; 2]| {
        read("f.jsonl", format!(r#"{{"strokes": [[[0, 0, {a}], [1, 1, {b}]]]}}"#)).samples[0].ink.strokes[0]
            .times
            .clone()
    };
    for ticks in [1.0, 1e3, 1e6, 1e9] {
        assert_eq!(times([2.0 * ticks, 2.03125 * ticks]), [2.0, 2.03125]);
    }
    assert_eq!([times([0.0, 1.0]), times([0.0, 200.0])], [[0.0, 1.0], [0.0, 0.2]]);
    let stated = read("f.jsonl", r#"{"time_unit": "ms", "strokes": [[[0, 0, 0], [1, 1, 1]]]}"#);
    assert_eq!(stated.samples[0].ink.strokes[0].times, [0.0, 0.001]);
}

#[test]
fn names_that_look_the_same_are_one() {
    let line = |(writer, label)| format!(r#"{{"writer": "{writer}", "label": {label}, "strokes": [[[0, 0]]]}}"#);
    let names = [("Jos\u{e9}", "1"), ("Jose\u{301} ", "1.0"), ("Jos\u{e9}", "\"1\u{200b}\""), ("Bo", "2")];
    let options = ReadOptions { conditions: vec!["writer=Jose\u{301}".parse().unwrap()], ..strict() };
    let corpus = read_with("f.jsonl", names.map(line).join("\n"), &options).unwrap();
    assert_eq!(outlines(&corpus), ["Jos\u{e9} 1: 0 0"; 3]);
}
