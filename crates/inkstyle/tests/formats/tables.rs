use super::*;

const TWO: [&str; 2] = ["007 é: 0 0, 1.5 2 | 3 4", "007 b: 5 6"];

#[test]
fn usual_ways_to_save_a_table_give_the_same_ink() {
    let tables: [&[u8]; 7] = [
        b"Participant ID;Trial;Letter;StrokeID;X (mm);Y (mm)\r007;1;\xe9;0;0;0\r007;1;\xe9;0;1,5;2\r007;1;\xe9;1;3;4\r007;2;b;0;5;6",
        "sep=|\nsubject|label|pen_down|pos_x|pos_y\n007|é|True|0|0\n007|é|True|1.5|2\n007|é|False|9|9\n007|é|True|3|4\n007|b|True|5|6".as_bytes(),
        "writer,sample,label,stroke,x,y\n007,1,é,1,0,0\n,,,,1.5,2\n,,,2,3,4\n,2,b,1,5,6\nTotal,,,,9.5,12\n".as_bytes(),
        ",writer,label,x,y,pressure\n,,,mm,mm,\n0,007,é,0,0,1\n1,007,é,1.5,2,1\n2,007,é,9,9,0\n3,007,é,3,4,1\n4,007,b,5,6,1".as_bytes(),
        "# writer label stroke x y\n007  é 1   0 0\n007  é 1 1.5 2\n007  é 2 3 4\n 007 b 1 5 6".as_bytes(),
        "Pen x, y\nwriter,sample,label,stroke,x,y\n007,1,é,1,0,0\n007,1,é,1,1.5,2\n007,2,b,1,5,6\n007,1,é,2,3,4".as_bytes(),
        "writer,label,stroke,x,y\n=\"007\",é,1,0,0\n007,é,1,1.5,2\n007,é,2,3,4\nwriter,label,stroke,x,y\n007,b,1,5,6".as_bytes(),
    ];
    for table in tables {
        assert_eq!(outlines(&read("f.csv", table)), TWO, "{}", String::from_utf8_lossy(table));
    }
}

#[test]
fn time_is_seconds_whatever_its_unit() {
    let times = |header: &str, [a, b]: [&str; 2]| {
        let corpus = read("f.csv", format!("x,y,{header}\n0,0,{a}\n1,1,{b}"));
        corpus.samples[0].ink.strokes[0].times.clone()
    };
    assert_eq!(times("t", ["1", "1.125"]), [1.0, 1.125]);
    assert_eq!(times("Timestamp", ["1000", "1125"]), [1.0, 1.125]);
    assert_eq!(times("time [ms]", ["0", "1"]), [0.0, 0.001]);
    assert_eq!(times("time", ["1970-01-01 00:00:01", "1970-01-01 00:00:01.125"]), [1.0, 1.125]);
    assert!(warns(&read("f.csv", "x,y,t\n0,0,0\n1,1,1"), "state its unit"));
}

#[test]
fn repetitions_that_only_an_unread_column_separates_are_refused() {
    for rows in ["1,1,0,0,0\n1,1,0,5,.01\n2,1,9,0,0", "1,1,0,0,\n1,2,0,5,\n2,1,9,0,"] {
        let table = |name: &str| read("f.csv", format!("{name},stroke,x,y,t\n{rows}"));
        assert_refused("f.csv", format!("go,stroke,x,y,t\n{rows}"), "\"go\"");
        assert!(table("attempt").samples.len() == 2 && !warns(&table("attempt"), "backwards"));
    }
    assert!(!warns(&read("f.csv", "stroke,x,y,t\n1,0,0,0\n1,0,5,.01\n2,9,0,0"), "backwards"));
}

#[test]
fn rows_in_another_order_are_put_back_by_their_times() {
    let rows = ["1,0,0,0", "1,0,4,10", "1,1,8,20", "1,3,9,30", "2,9,0,80", "2,8,5,90", "10,2,5,140", "10,1,1,150"];
    let table =
        |order: [usize; 8]| read("f.csv", format!("stroke,x,y,t_ms\n{}", order.map(|row| rows[row]).join("\n")));
    let clean = table([0, 1, 2, 3, 4, 5, 6, 7]);
    // Newest first, by the stroke's name as text, by y, and at random.
    for order in
        [[7, 6, 5, 4, 3, 2, 1, 0], [0, 1, 2, 3, 6, 7, 4, 5], [0, 4, 7, 1, 5, 6, 2, 3], [2, 7, 0, 5, 3, 6, 1, 4]]
    {
        let corpus = table(order);
        assert_eq!((&corpus.samples, &corpus.warnings), (&clean.samples, &clean.warnings), "{order:?}");
    }
    assert_eq!(outlines(&read("f.csv", "x,y,t_ms\n2,0,10\n1,0,10\n0,0,0")), ["f -: 0 0, 1 0, 2 0"]);
}

#[test]
fn a_faulty_clock_does_not_reorder_the_ink() {
    let corpus = read("f.csv", "x,y,t_ms\n0,0,65520\n1,0,65530\n2,0,4\n3,0,14");
    assert!(outlines(&corpus) == ["f -: 0 0, 1 0, 2 0, 3 0"] && warns(&corpus, "backwards"));
    // The bar of this t ends nearer to the top of its stem than it starts to the foot.
    let corpus = read("f.csv", "x,y,pressure,t_ms\n2,0,1,65510\n2,9,1,65520\n2,9,0,65530\n0,2,1,4\n3,2,1,14");
    assert_eq!(outlines(&corpus), ["f -: 2 0, 2 9 | 0 2, 3 2"]);
}

#[test]
fn digits_saved_as_floats_are_digits() {
    assert_eq!(outlines(&read("f.csv", "label,x,y\n1.0,0,0\n7.0,1,1")), ["f 1: 0 0", "f 7: 1 1"]);
    assert_eq!(
        outlines(&read("f.csv", "sample,kind,label,x,y\n1,character,1.0,0,0\n2,text,,1,1")),
        ["f 1: 0 0", "f -: 1 1"]
    );
    assert_eq!(outlines(&read("f.csv", "kind,label,x,y\ntext,1.0,0,0")), ["f 1.0: 0 0"]);
    assert_eq!(outlines(&read("f.csv", "label,x,y\n1.0,0,0\n1.5,1,1")), ["f 1.0: 0 0", "f 1.5: 1 1"]);
}

#[test]
fn a_condition_can_be_negated_or_compare_and_no_other_sign_is_passed_over() {
    let kept = |conditions: &[&str]| {
        let conditions = conditions.iter().map(|condition| condition.parse().unwrap()).collect();
        read_with("f.csv", "label,x,y\na,0,0\nb,1,1\nc,2,2", &ReadOptions { conditions, ..strict() })
    };
    assert_eq!(outlines(&kept(&["label!=a", "label != c"]).unwrap()), ["f b: 1 1"]);
    assert_eq!(outlines(&kept(&["label>b"]).unwrap()), ["f c: 2 2"]);
    assert_fails(kept(&["label~=a"]), "knows =, !=");
}

#[test]
fn columns_can_be_named() {
    let columns = ["x=a", "y=X", "t_ms=c", "label="].map(|choice| choice.parse().unwrap()).to_vec();
    let corpus = read_with("f.csv", "a,x,c,label\n1,2,500,l", &ReadOptions { columns, ..strict() }).unwrap();
    assert_eq!((outline(&corpus.samples[0]).as_str(), corpus.samples[0].ink.strokes[0].times[0]), ("f -: 1 2", 0.5));
}

#[test]
fn what_is_ambiguous_is_named() {
    assert_refused("f.csv", "x,y\n\"1,200\",987", "f.csv:2: \"1,200\" could have a decimal mark or a thousands");
    assert_refused("f.csv", "x;y\n1.200;3,5", "thousands separator");
    assert_refused("f.csv", "x,y\r\n\r\n1,5,2,5", "f.csv:3: the row has 4 cells");
    assert_refused("f.csv", "x,y,X\n1,2,3", "both \"x\" and \"X\" could be x");
    assert_refused("f.csv", "x,y,pen\n1,2,red", "set columns to pen=");
    assert_refused(
        "f.csv",
        (0..20).fold("sample,x,y".into(), |text: String, n| format!("{text}\n{n},1,1")),
        "counts points",
    );
}

fn workbook(rows: &str) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, to| {
        format!(r#"<Relationships><Relationship Id="r" Type="{RELATIONS}/{kind}" Target="{to}"/></Relationships>"#)
    };
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets><sheet name="s" r:id="r"/></sheets></workbook>"#),
        ),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    zipped(&parts)
}

#[test]
fn a_workbook_keeps_text_and_row_numbers() {
    let text = |at, text| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let header = [text("B3", "Writer"), text("C3", "x"), text("E3", "y")].concat();
    let rows =
        format!(r#"<row>{header}</row><row>{}<c r="C5"><v>1.5</v></c><c r="E5"><v>2</v></c></row>"#, text("B5", "007"));
    let corpus = read("f.xlsx", workbook(&rows));
    assert_eq!((outline(&corpus.samples[0]).as_str(), corpus.samples[0].origin.line), ("007 -: 1.5 2", 5));
    assert_refused("f.xlsx", workbook(&format!("{rows}<row>{}</row>", text("XFD1048576", "far"))), "f.xlsx:1048576:");
    assert_refused("f.xlsx", workbook(&" ".repeat(50 << 20)), "past the limit");
}

#[test]
fn what_r_writes_for_missing_is_no_name() {
    let corpus = read("f.csv", "writer,session,label,x,y\nann,NA,a,0,0\nann,1,NA,1,1\nNA,1,b,2,2");
    assert_eq!(outlines(&corpus), ["ann a: 0 0", "ann -: 1 1", "NA b: 2 2"]);
    assert!(corpus.samples[0].session.is_none() && warns(&corpus, "f.csv:4: \"NA\" was taken for one writer"));
    let gaps = "sample,session,stroke,x,y\n1,1,1,0,0\nNA,1,1,1,1\n1,NA,1,2,2\n1,1,NA,3,3\n1,1,1,4,4";
    assert_eq!(outlines(&read("f.csv", gaps)), ["f -: 0 0, 1 1, 2 2, 3 3, 4 4"]);
    assert_eq!(outlines(&read("f.csv", "label,x,y\nnan,0,0\nnam,1,1")), ["f nan: 0 0", "f nam: 1 1"]);
}

#[test]
fn a_mistyped_writer_in_a_condition_is_an_error() {
    for condition in ["writer!=Bob", "writer=bo", "id!=s3"] {
        let conditions = vec!["writer=ann".parse().unwrap(), condition.parse().unwrap()];
        let options = ReadOptions { conditions, ..strict() };
        assert_fails(read_with("f.csv", "writer,sample,x,y\nann,s1,0,0\nbob,s2,1,1", &options), "no sample has the");
    }
}

#[test]
fn ink_in_a_folder_is_not_passed_over_for_its_header() {
    let (headless, people) = ("p2,1,10,20\n".repeat(12), format!("writer,age,year\n{}", "p1,30,2020\n".repeat(12)));
    let files = [("a.csv", "x,y\n0,0"), ("b.csv", &headless), ("c.csv", "x_raw,y_raw\n0,0"), ("people.csv", &people)];
    let corpus = read_path(folder(&files).path(), &ReadOptions::default()).unwrap();
    let skipped: Vec<_> =
        corpus.skipped.iter().map(|problem| problem.location.file.rsplit('/').next().unwrap()).collect();
    assert_eq!(skipped, ["b.csv", "c.csv"]);
}

#[test]
fn a_guessed_encoding_is_named() {
    assert!(warns(&read("f.csv", b"label,x,y\ncaf\xe9,0,0"), "was taken for windows-1252"));
    let wide: Vec<u8> = "\u{feff}label,x,y\ncafé,0,0".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(!warns(&read("f.csv", wide), "UTF-8"));
}
