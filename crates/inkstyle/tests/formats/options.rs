//! The reading options, on every format.

use inkstyle_formats::{Rotation, YAxis};

use super::*;

/// The points (1, 2) and (3, 5) as each file has them, and whether its format has y up.
const FILES: [(&str, &str, bool); 6] = [
    ("f.csv", "x,y\n1,2\n3,5", false),
    ("f.jsonl", r#"{"strokes": [[[1, 2], [3, 5]]]}"#, false),
    ("f.inkml", "<ink><trace>1 2, 3 5</trace></ink>", false),
    ("f.json", r#"[{"points": [{"x": 1, "y": 2}, {"x": 3, "y": 5}]}]"#, false),
    ("f.unp", ".COORD X Y\n.SEGMENT WORD 0\n.PEN_DOWN\n1 2\n3 5\n", true),
    ("f.svc", "2\n1 2 0 1 0 0 1\n3 5 9 1 0 0 1\n", true),
];

#[test]
fn the_axes_and_the_resolution_can_be_set_for_every_format() {
    for (name, text, has_y_up) in FILES {
        let ink = |options: ReadOptions| read_with(name, text, &options).unwrap().samples.remove(0).ink;
        let first = |options: ReadOptions| ink(options).strokes[0].points[0];
        let down = ReadOptions { y_axis: Some(YAxis::Down), ..strict() };
        assert_eq!(first(strict()), [1.0, if has_y_up { -2.0 } else { 2.0 }], "{name}");
        assert_eq!(first(down.clone()), [1.0, 2.0], "{name}");
        assert_eq!(first(ReadOptions { y_axis: Some(YAxis::Up), ..strict() }), [1.0, -2.0], "{name}");
        assert_eq!(first(ReadOptions { swap_axes: true, ..down.clone() }), [2.0, 1.0], "{name}");
        assert_eq!(first(ReadOptions { rotate: Some(Rotation::Quarter), ..down }), [-2.0, 1.0], "{name}");
        assert_eq!(ink(ReadOptions { resolution: Some(40.0), ..strict() }).resolution, Some([40.0; 2]), "{name}");
    }
}

#[test]
fn an_option_that_was_not_used_is_named() {
    let (name, text, _) = FILES[1];
    let columns = vec!["x=a".parse().unwrap()];
    assert!(warns(
        &read_with(name, text, &ReadOptions { columns, ..strict() }).unwrap(),
        "columns given were not used"
    ));
}

#[test]
fn any_name_in_a_pattern_is_an_attribute_to_select_by_with_ranges_and_wildcards() {
    let files = ["8/ann_copy1.csv", "12/bob_copy2.csv", "30/cy_free.csv"].map(|name| (name, FILES[0].1));
    let study = folder(&files);
    let kept = |conditions: &[&str]| {
        let conditions = conditions.iter().map(|condition| condition.parse().unwrap()).collect();
        read_path(
            study.path(),
            &ReadOptions { conditions, path_pattern: "{age}/{writer}_{task}.csv".parse().ok(), ..strict() },
        )
        .unwrap()
    };
    for (condition, writers) in
        [("age=8..12", "ann bob"), ("age>=12", "bob cy"), ("age!=9..", "ann"), ("task=copy*", "ann bob")]
    {
        assert_eq!(kept(&[condition]).writers().join(" "), writers, "{condition}");
    }
    assert!(warns(&kept(&["task=free", "task=fre"]), "no sample has the task \"fre\""));
}

#[test]
fn ids_are_joined_to_the_writers_table_only_where_one_can_be_meant() {
    let study = folder(&[("ink.csv", "writer,x,y\n007,0,0\n01,1,1\n001,2,2"), ("people.csv", "id,group\n7,a\n1,b")]);
    let options = ReadOptions { writers_table: Some(study.path().join("people.csv")), ..strict() };
    let corpus = read_path(study.path(), &options).unwrap();
    assert_eq!(corpus.attributes["007"]["group"], "a");
    assert_eq!(corpus.without_attributes.join(" "), "001 01");
}
