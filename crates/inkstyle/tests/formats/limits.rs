use super::*;

#[test]
fn compression_bombs_are_refused() {
    let padding = gzipped(&vec![b' '; 1 << 20]).repeat(2000);
    for start in ["<ink>", "{\"strokes\": ["] {
        assert_refused("bomb.gz", [gzipped(start.as_bytes()), padding.clone()].concat(), "past the limit");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = folder(&[("huge.inkml", "<ink>")]);
    let path = folder.path().join("huge.inkml");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(2 << 30).unwrap();
    assert_fails(read_path(path, &strict()), "larger than the limit of 1 GiB");
}

#[test]
fn xml_cannot_nest_expand_or_fetch() {
    assert_refused("f.inkml", format!("<ink>{}", "<traceGroup>".repeat(100_000)), "deeper than the limit of 64");
    let entity = r#"<!DOCTYPE ink [<!ENTITY e SYSTEM "other.txt">]><ink><trace>&e;</trace></ink>"#;
    assert_refused("f.inkml", entity, "the entity \"e\"");
    assert_refused(
        "f.inkml",
        r#"<ink><traceGroup id="g"><traceView traceDataRef="g"/></traceGroup></ink>"#,
        "without end",
    );
    let view = |level| format!(r#"<traceView traceDataRef="g{level}"/>"#).repeat(2);
    let groups: String =
        (0..40).map(|level| format!(r#"<traceGroup id="g{}">{}</traceGroup>"#, level + 1, view(level))).collect();
    assert_refused("f.inkml", format!(r#"<ink><trace id="g0">0 0</trace>{groups}</ink>"#), "more often than the limit");
}

#[test]
fn segments_cannot_multiply_ink_without_bound() {
    let text = format!(".PEN_DOWN\n{}{}", "1 1\n".repeat(10_000), ".SEGMENT WORD 0\n".repeat(10_000));
    assert_refused("f.unp", text, "more often than the limit");
}

#[test]
fn enormous_strokes_characters_and_coordinates_are_refused() {
    let line = |strokes: String| format!(r#"{{"kind": "character", "strokes": [{strokes}[[0, 0]]]}}"#);
    assert_refused("f.jsonl", line(format!("[{}[0,0]],", "[0,0],".repeat(1_000_000))), "more points than the limit");
    assert_refused("f.jsonl", line("[[0,0]],".repeat(100)), "a character has 101 strokes");
    assert_refused("f.jsonl", line("[[1e300,0]],".into()), "a coordinate is 1e300");
}

#[test]
fn a_flood_of_bad_lines_is_one_fault() {
    let corpus = read_with("f.jsonl", "x\n".repeat(200_000), &ReadOptions::default()).unwrap();
    assert_eq!(corpus.skipped.len(), 1);
}
