use super::*;

const INK: &str = ".WRITER_ID w\n.PEN_DOWN\n0 0\n.PEN_UP\n1 1\n.PEN_DOWN\n2 2\n";

#[test]
fn a_release_is_read_once_from_any_folder() {
    let data = ".INCLUDE lab/ink.dat\n.SEGMENT CHARACTER 0 ? \"a\"\n";
    let release = folder(&[
        ("data/1/lab/ink.dat", data),
        ("data/2/lab/ink.dat", &format!("{data}.SEGMENT WORD 0-2 ? \"ab\"\n")),
        ("data/3/lab/ink.dat", ".INCLUDE lab/ink.dat\n.SEGMENT LINE 0-3 ? \"ab c\"\n"),
        ("include/lab/ink.dat", &format!(".INCLUDE lab.doc\n{INK}.PEN_DOWN\n3 3\n")),
        ("include/lab/lab.doc", ".POINTS_PER_SECOND 200\n.DATE 6 28 94\n.AGE 0\n.STYLE PRINTED\n"),
        ("include/lab/unused.dat", INK),
    ]);
    let corpus = read_path(release.path(), &strict()).unwrap();
    assert_eq!(outlines(&corpus), ["w a: 0 0", "w ab: 0 0 | 2 -2"]);
    assert_eq!((corpus.samples[0].ink.rate, corpus.samples[0].session.as_deref()), (Some(200.0), Some("1994-06-28")));
    assert_eq!(corpus.attributes["w"], [("style".into(), "print".into())].into());
    assert_eq!(
        outlines(&read_path(release.path().join("data/3/lab"), &strict()).unwrap()),
        ["w ab c: 0 0 | 2 -2 | 3 -3"]
    );
}

#[test]
fn files_in_memory_read_as_a_folder_does() {
    let files =
        [("a/data/1.dat", ".INCLUDE ink.dat\n.SEGMENT WORD 0 ? \"a\"\n"), ("a/include/ink.dat", INK), ("b.unp", "")];
    let source = formats::NamedBytes(files.map(|(name, text)| (name.into(), text.as_bytes())).into());
    assert_eq!(outlines(&formats::read_from(&source, &["a".into()], &strict(), &Silent).unwrap()), ["w a: 0 0"]);
}

#[test]
fn declarations_may_follow_the_ink() {
    let corpus = read("f", ".PEN_DOWN\n20 1 2\n.COORD T X Y\n.WRITER_ID w\n.SEGMENT DIGIT ? ? \"1\"\n");
    assert_eq!(outlines(&corpus), ["w 1: 1 -2"]);
    assert_eq!(corpus.samples[0].ink.strokes[0].times, [0.02]);
}

#[test]
fn writers_keep_their_own_attributes_and_namesakes_stay_apart() {
    let set = |header: &str| format!(".START_SET\n{header}\n.SEGMENT CHAR 0 ? \"a\"\n.PEN_DOWN\n0 0\n");
    let sets = [".DATA_SOURCE p\n.WRITER_ID 1\n.SEX F", ".WRITER_ID 2", ".DATA_SOURCE q\n.WRITER_ID 1"].map(set);
    let corpus = read("f", sets.concat());
    assert_eq!(outlines(&corpus), ["p/1 a: 0 0", "2 a: 0 0", "q/1 a: 0 0"]);
    assert_eq!(["p/1", "2"].map(|writer| corpus.attributes[writer].contains_key("sex")), [true, false]);
}

#[test]
fn includes_are_relative_shallow_and_needed_only_for_their_ink() {
    assert!(warns(&read("f", format!(".INCLUDE absent.doc\n{INK}.SEGMENT WORD 0")), "\"absent.doc\" was not found"));
    assert_refused("f", ".INCLUDE absent.dat\n.SEGMENT WORD 0", "f:1: the include \"absent.dat\" was not found");
    assert_refused("f", ".INCLUDE /absent.dat", "absolute path");
    let chain: Vec<_> = (0..12).map(|level| (level.to_string(), format!(".INCLUDE {}", level + 1))).collect();
    let chain = folder(&chain.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
    assert_fails(read_path(chain.path().join("0"), &strict()), "deeper than the limit of 8");
}

#[test]
fn bad_points_are_named_by_line() {
    assert_refused("f", ".SEGMENT WORD 0\n.PEN_DOWN\n0 0\n1 x\n", "f:4: a value is \"x\"");
    assert_refused("f", ".SEGMENT WORD 0\n.PEN_DOWN\n0 0 0\n1 1 1\n", "f:2: the points do not have the 2 values");
}
