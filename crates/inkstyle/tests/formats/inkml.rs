use inkstyle_core::ink::Kind::{Character, Text};

use super::*;

fn ink(body: &str) -> Corpus {
    read("f.xml", format!("<ink>{body}</ink>"))
}

#[test]
fn wildcards_repeat_the_value_or_its_difference() {
    assert_eq!(
        outlines(&ink("<trace>1 1,* '2,'1 *,\"1 *,* *,!#A !-.5</trace>")),
        ["f -: 1 1, 1 3, 2 5, 4 7, 7 9, 10 -0.5"]
    );
}

#[test]
fn intermittent_channels_keep_their_value_and_a_tip_switch_lifts_the_pen() {
    let corpus = ink(r#"<traceFormat><channel name="X"/><channel name="Y" orientation="-ve"/><intermittentChannels>
        <channel name="S" type="boolean" default="T"/><channel name="F" default="7"/></intermittentChannels></traceFormat>
        <trace>0 1, 1 1 * 3, 2 1 F, 3 1, 4 1 T ?</trace><trace type="penUp">9 9</trace>"#);
    let sample = &corpus.samples[0];
    assert_eq!(outline(sample), "f -: 0 -1, 1 -1 | 4 -1");
    assert_eq!(sample.ink.strokes[0].pressures, [7.0, 3.0]);
    assert_eq!(sample.ink.hover.iter().map(|hover| hover.before).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn an_affine_canvas_transform_is_applied_and_any_other_is_told_of() {
    let with = |orientation: &str, mapping: &str| {
        ink(&format!(
            r##"<definitions><traceFormat><channel name="X" units="mm"/><channel name="Y" units="cm" {orientation}/>
            <channel name="F"/></traceFormat><canvasTransform xml:id="t">{mapping}</canvasTransform></definitions>
            <context canvasTransformRef="#t"/><trace>1 2 9, 3 4 9</trace>"##
        ))
    };
    let affine = |matrix: &str| format!(r#"<mapping type="affine"><affine>{matrix}</affine></mapping>"#);
    for matrix in ["0 -2 10, 1 0 0,", "0 -2 0 10, 1 0 0 0, 0 0 1 0"] {
        let turned = with("", &affine(matrix));
        assert_eq!(outlines(&turned), ["f -: 6 1, 2 3"]);
        assert_eq!(turned.samples[0].ink.resolution, Some([0.2, 1.0]));
    }
    assert_eq!(outlines(&with(r#"orientation="-ve""#, &affine("1 0 0, 0 -1 5"))), ["f -: 1 3, 3 1"]);
    for (mapping, is_told) in
        [(r#"<mapping type="unknown"/>"#, false), (r#"<mapping type="mathml"/>"#, true), (&affine("1 2"), true)]
    {
        let corpus = with("", mapping);
        assert!(outlines(&corpus) == ["f -: 1 2, 3 4"] && warns(&corpus, "canvas transform") == is_told);
    }
}

#[test]
fn contexts_inherit_and_give_rate_and_resolution() {
    let corpus = ink(r##"<definitions><traceFormat xml:id="unused"/><inkSource xml:id="s">
        <traceFormat><channel name="Y" units="cm"/><channel name="X"/><channel name="T" units="s"/></traceFormat>
        <sampleRate value="200"/><channelProperties><channelProperty channel="X" name="resolution" value="254" units="1/in"/>
        </channelProperties></inkSource><context xml:id="a" inkSourceRef="#s"/><context xml:id="b" contextRef="#a"/></definitions>
        <traceGroup contextRef="#b"><trace timeOffset="500">1 2 0, 3 4 0.25</trace></traceGroup>"##);
    let sample = &corpus.samples[0];
    assert_eq!(outline(sample), "f -: 2 1, 4 3");
    assert_eq!((sample.ink.rate, sample.ink.resolution), (Some(200.0), Some([10.0, 0.1])));
    assert_eq!(sample.ink.strokes[0].times, [0.5, 0.75]);
}

#[test]
fn views_select_points_and_continuations_join() {
    let corpus = ink(
        r##"<definitions><traceGroup xml:id="g"><trace>0 0,1 1,2 2</trace><trace>3 3,4 4</trace></traceGroup></definitions>
        <traceView><annotation type="transcription">ab</annotation><traceView traceDataRef="#g" from="1:2" to="2:1"/></traceView>
        <traceGroup><trace continuation="begin">5 5,'1'1</trace><trace continuation="end">1 1</trace></traceGroup>"##,
    );
    assert_eq!(outlines(&corpus), ["f ab: 1 1, 2 2 | 3 3", "f -: 5 5, 6 6, 7 7"]);
}

#[test]
fn a_formula_gives_its_symbols_and_itself() {
    let corpus = ink(r#"<annotation type="writer">w</annotation><annotation type="truth">$\sin x$</annotation>
        <annotation type="gender">F</annotation><trace id="0">0 0</trace><trace id="1">1 1</trace>
        <traceGroup xml:id="0"><annotation type="truth">Segmentation</annotation>
        <traceGroup><annotation type="truth">sin</annotation><traceView traceDataRef="0"/></traceGroup>
        <traceGroup><annotation type="truth">x</annotation><traceView traceDataRef="1"/></traceGroup></traceGroup>"#);
    assert_eq!(outlines(&corpus), ["w sin: 0 0", "w x: 1 1", r"w $\sin x$: 0 0 | 1 1"]);
    assert_eq!(corpus.samples.iter().map(|sample| sample.kind).collect::<Vec<_>>(), [Character, Character, Text]);
    assert_eq!(corpus.attributes["w"]["sex"], "female");
}

#[test]
fn a_file_without_groups_takes_its_own_label_and_id() {
    let corpus =
        ink(r#"<annotation type="label">a&lt;b</annotation><annotation type="normalizedLabel">other</annotation>
        <annotation type="sampleId">00ff</annotation><trace>0 0</trace>"#);
    assert_eq!((outline(&corpus.samples[0]).as_str(), corpus.samples[0].id.as_str()), ("f a<b: 0 0", "00ff"));
}

#[test]
fn ink_outside_the_groups_is_kept_and_a_bad_trace_spoils_one_sample() {
    let group = |points| {
        format!("<traceGroup><annotation type=\"truth\">ab</annotation><trace>{points}</trace></traceGroup>\n")
    };
    let text = format!("<ink>{}{}<trace>7 7</trace></ink>", group("0 0"), group("1 1, 2 2 3 3"));
    let corpus = read_with("f.inkml", text, &ReadOptions::default()).unwrap();
    assert_eq!(outlines(&corpus), ["f ab: 0 0", "f -: 7 7"]);
    assert!(corpus.skipped[0].to_string().starts_with("f.inkml:2: point "));
}
