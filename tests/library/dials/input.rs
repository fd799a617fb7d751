//! Files as people have them.

use puzzlesat::{ErrorKind, Instance, Rules, Source, Style};

use super::SMALL;
use crate::common::{read, read_with, try_read};

fn shown(instance: &Instance) -> String {
    instance.describe(None, &Style::default()).unwrap()
}

fn without_headings(separator: &str) -> String {
    let separated = SMALL.replace("dial 2\n", separator).replace("dial 3 (bottom)\n", separator);
    separated.replace("dial 1 (top)\n", "")
}

#[test]
fn every_form_reads_as_the_same_dials() {
    for text in [
        SMALL.to_owned(),
        SMALL.to_uppercase().replace('\n', " \r\n\r\n  "),
        SMALL.replace("\n\n", "\n").replace("dial", "# Layer").replace("target", "Target sum:"),
        SMALL.replace("dial 1 (top)", "Top:").replace("dial 2", "[dial]").replace("dial 3 (bottom)", "bottom dial"),
        SMALL.replace("target 12\n", "# typed on a rainy day\n") + "target = 12",
        SMALL.replace('.', "x").replace("5  x  8  x", "5,\t_, 8, -,  # the teeth"),
        without_headings(""),
        without_headings("-----\n"),
        read(SMALL).to_text(),
        r#"{"target": "12", /* top first */ "dials": [[[4, null, 7.0, null]], [[null, 2, null, 9], [5, null, 8, null],],
            [[8, 3, 5, 1], [3, 9, 10, 2]]]}"#.to_owned(),
        "# top first\nTARGET = 12\nlayers = (\n  ((4, None, 7, None),),  # 1\n  ((None, 2, None, 9), (5, None, 8, None)),
          ((8, 3, 5, 1), (3, 9, 10, 2)),\n)".to_owned(),
        "import numpy as np\ngoal: int = 12\n_ = None\ntop = [[4, _, 7, _]]\nmiddle = [[_, 2, _, 9], [5, _, 8, _]]
         base = np.array([[8, 3, 5, 1], [3, 9, 10, 2]])".to_owned(),
        "base = [[8, 3, 5, 1], [3, 9, 10, 2]]\nteeth = [5, None, 8, None]\ntarget_sum = 12
         dials = [[[4, None, 7, None]], [[None, 2, None, 9], teeth], base]".to_owned(),
    ] {
        assert_eq!(shown(&read(&text)), SMALL, "{text}");
    }
}

#[test]
fn a_file_without_a_target_has_42() {
    let keyed = r#"[{"zero": [4, null, 7, null], "one": null}, {"one": [5, null, 8, null], "zero": [null, 2, null, 9]},
                    {"zero": [8, 3, 5, 1], "one": [3, 9, 10, 2]}]"#;
    let lists = "[[[4, null, 7, null]], [[null, 2, null, 9], [5, null, 8, null]], [[8, 3, 5, 1], [3, 9, 10, 2]]]";
    let (object, python) = (format!("{{\"dials\": {lists}}}"), lists.replace("null", "None"));
    let tuples = python.replace('[', "(").replace(']', ",)");
    for text in [keyed, lists, &object, &python, &tuples, &SMALL.replace("target 12", "")] {
        assert_eq!(shown(&read(text)), SMALL.replace("12", "42"));
        assert_eq!(shown(&read_with(text, &Rules::new().with("target", 12))), SMALL);
    }
}

#[test]
fn a_number_stands_for_a_hole_only_on_request() {
    let text = SMALL.replace('.', "-1");
    assert!(shown(&read(&text)).contains("-1"));
    let instance = read_with(&text, &Rules::new().with("hole", -1));
    assert_eq!(shown(&instance), SMALL);
    assert_eq!(instance.rules(), Rules::new().with("hole", -1).with("target", 12));
}

#[test]
fn python_repeats_lists() {
    let repeated = read("dials = [[[None] * 4, [1, 2] * 2]] * 2");
    let dial = "[[null, null, null, null], [1, 2, 1, 2]]";
    assert_eq!(repeated.to_text(), read(&format!("[{dial}, {dial}]")).to_text());
}

#[test]
fn a_title_is_skipped_with_a_warning() {
    let source = Source::new("input", &format!("Safecracker 12\n{SMALL}"));
    assert_eq!(shown(&Instance::read(&source, &Rules::new()).unwrap()), SMALL);
    assert_eq!(
        source.take_warnings(),
        ["input, line 1: this line is taken for a title and skipped"]
    );
}

#[test]
fn what_is_wrong_or_ambiguous_is_refused_with_its_line_and_cause() {
    let bare = without_headings("");
    for (text, line, cause) in [
        (
            SMALL.replace("5  .  8  .", "6 . 1"),
            8,
            "rings of unequal length: this one has 3 columns, but the first has 4",
        ),
        (
            SMALL.replace("5  .  8  .", "6 . l ."),
            8,
            "expected a whole number, or . for a hole, not \"l\"",
        ),
        (SMALL.replace("5  .  8  .", "6. 1 . ."), 8, "not \"6.\""),
        (SMALL.replace("5  .  8  .", "6,,1,."), 8, "this place is empty"),
        (SMALL.replace("target 12", "traget 12"), 1, "not \"traget\""),
        (SMALL.replace("target 12", "target 12 13"), 1, "a target line has one number"),
        (format!("{SMALL}target 12"), 13, "the target is given twice"),
        (SMALL.replace("dial 2", "dial 3"), 6, "out of order"),
        (SMALL.replace("dial 1 (top)", "bottom"), 3, "out of order"),
        (SMALL.replace("dial 2\n", "dial 2: "), 6, "a heading stands on a line of its own"),
        (SMALL.replace("4  .  7  .", ""), 3, "this dial has no rings"),
        (
            SMALL.replace("dial 1 (top)", ""),
            6,
            "the rings above this first heading belong to no dial",
        ),
        (bare.replace("\n\n", "\n"), 2, "nothing shows where one dial ends"),
        (bare.replace('\n', "\n\n"), 9, "every line stands alone"),
        (bare.replace("5  1\n", "5  1\n\n"), 8, "fewer rings than the one before"),
        ("{\"target\": 1, \"dials\": [[[1, 2]],\n[[1]]]}".into(), 2, "rings of unequal length"),
        ("{\"target\": 1, \"dials\": [[[1,\n2.5]]]}".into(), 2, "must be a whole number, not 2.5"),
        (
            "{\"target\": 1, \"dials\": [\n[1, 2]]}".into(),
            2,
            "a ring that is not null must be a list",
        ),
        ("{\"target\": 1, \"dials\": [[\n[]]]}".into(), 2, "this ring has no columns"),
        ("{\"target\": 1, \"dials\": [[null]]}".into(), 1, "no dial has a ring"),
        ("{\"dials\": [[[1]]],\n\"order\": \"bottom first\"}".into(), 2, "give `bottom_first`"),
        ("[[[1, 2],\n[3 4]]]".into(), 2, "not valid JSON"),
        ("a = [[1, None],\n[3 4]]".into(), 2, "expected `,` or `]`"),
        ("a = [[1, None],\n[3, Nnoe]]".into(), 2, "the name Nnoe has no value"),
        ("a = [[1, None],\n[3, 4.5]]".into(), 2, "plain decimal integer"),
        ("a = [[1, None],\n[3]]".into(), 2, "rings of unequal length"),
        ("a = [[1, None],\n[3, 4]".into(), 2, "expected `,` or `]`"),
        ("a = [[1, None]]\na = [[2, 3]]".into(), 2, "a is assigned twice"),
        ("a = [[1, None]]\na[0].reverse()".into(), 2, "never run"),
        ("a = [[1, None]]\nb = [2, 3]".into(), 2, "a ring that is not None must be a list"),
        ("a = [[1, None]]\nb = [[[2, 3]]]".into(), 2, "nested deeper"),
        ("a = [[1, None]]\nb = a[0]".into(), 2, "expected the end of the line"),
        ("{\"dials\": [[[1]]],\n\"goal\": 1}".into(), 2, "unknown key \"goal\""),
        ("[{\"zero\": [1]},\n{\"zeor\": [1]}]".into(), 2, "did you mean \"zero\""),
    ] {
        let error = try_read(&text, &Rules::new()).unwrap_err();
        assert_eq!(
            (error.kind(), error.location().map(|place| place.line)),
            (ErrorKind::Input, Some(line)),
            "{error}"
        );
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn limits_are_named() {
    for (text, limit) in [
        (SMALL.replace('9', &"9".repeat(30)), "limit of 10^15"),
        (r#"{"target": 1, "dials": [[[-1e19]]]}"#.into(), "limit of 10^15"),
        ("a = [[[1] * 999] * 999] * 999".into(), "limit of 1048576 values"),
        (format!("a = [[1, 2]]\nb = {}", "(".repeat(9999)), "limit of 64"),
        ("dial\n1 .\n".repeat(201), "limit of 200 dials"),
        (format!("dial\n{}", "1 .\n".repeat(201)), "limit of 200 rings"),
        (format!("dial\n{}", "1 ".repeat(1001)), "limit of 1000 columns"),
    ] {
        let error = try_read(&text, &Rules::new()).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.message().contains(limit), "{error}");
    }
}
