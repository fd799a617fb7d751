//! The parser: what it accepts, and where it points when it does not.

use puzzlesat::condition::Expression;
use puzzlesat::{ErrorKind, Source};

use crate::common::read;

const MAZE: &str = r##"{"junctions": [{"name": "tap", "connections": [[]]},
    {"name": "gate \"#1\"", "connections": [[1], [-1], []]}, {"connections": [[]]}],
    "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]]], "source": [0, 0], "sprinklers": [[[1, 1], [2, 0]]]}"##;

fn tree(text: &str) -> Expression {
    let text = text.replace('A', "spin(1, 0)").replace('B', "spin(1, 1)").replace('C', "wet(1, 2)");
    read(MAZE).conditions([text]).unwrap().expressions()[0].clone()
}

#[test]
fn operators_bind_from_not_to_the_arrow() {
    assert_eq!(tree("not A and B"), tree("(not A) and B"));
    assert_eq!(tree("A or B and C"), tree("A or (B and C)"));
    assert_eq!(tree("A or B->C"), tree("(A or B) -> C"));
    assert_eq!(tree("A -> B -> C"), tree("not A or not B or C"));
    assert_ne!(tree("A or B and C"), tree("(A or B) and C"));
}

#[test]
fn a_file_has_comments_and_names() {
    let text = "\u{FEFF}# The gate\r\n\r\n  spin(\"gate \\\"#1\\\"\", 2)  # shut\r\nspin(1, 2) or wet('tap', 0)\r\n";
    let conditions = read(MAZE).read_conditions(&[Source::new("file", text)]).unwrap();
    assert_eq!(conditions.texts(), [r##"spin("gate \"#1\"", 2)"##, "spin(1, 2) or wet('tap', 0)"]);
    let atoms: Vec<_> = conditions.atoms().iter().map(ToString::to_string).collect();
    assert_eq!(atoms, ["spin(1, 2)", "wet(0, 0)"]);
}

#[test]
fn an_error_has_its_line_column_and_cause() {
    let deep = "(".repeat(100_000);
    for (text, column, cause) in [
        ("spin(1, 0) and spni(1, 1)", 16, "did you mean \"spin\"?"),
        ("visits(1, 1)", 1, "the valves puzzle has no atom \"visits\"; it has spin(JUNCTION"),
        ("spin(3, 0)", 6, "no junction 3"),
        ("spin(1, 3)", 9, "from 0 to 2"),
        ("wet(0, 1)", 8, "no exit 1"),
        ("spin(1, -1)", 9, "a whole number from 0"),
        ("spin(1, 99999999999999999999)", 9, "is over"),
        ("spin(\"door\", 0)", 6, "no junction has this name"),
        ("spin(\"tap, 0)", 6, "no closing quote"),
        ("spin(1)", 1, "write spin(JUNCTION, SPIN)"),
        ("spin(1, 0) && spin(1, 1)", 12, "did you mean \"and\"?"),
        ("spin(1, 0) or", 14, "the line ends"),
        ("(spin(1, 0)", 12, "expected \")\""),
        ("atmost(spin(1, 0))", 8, "how many"),
        (&deep, 102, "limit of 100 levels"),
    ] {
        let file = Source::new("file", &format!("spin(1, 0)\n{text}\n"));
        let error = read(MAZE).read_conditions(&[file]).unwrap_err();
        let place = error.location().unwrap();
        assert_eq!(
            (error.kind(), place.line, place.column),
            (ErrorKind::Input, 2, column),
            "{error}"
        );
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn long_lists_and_chains_are_read_and_solved() {
    let maze = read(MAZE);
    let chain = vec!["wet(1, 1)"; 10_000].join(" -> ");
    let texts = vec!["spin(1, 1) -> wet(1, 2)"; 10_000];
    let conditions = maze.conditions(texts.into_iter().chain([&*chain])).unwrap();
    assert_eq!((conditions.len(), conditions.atoms().len()), (10_001, 3));
    let report = maze.solve(&puzzlesat::Options::default().conditions(conditions)).unwrap();
    assert_eq!(report.solution.unwrap()["spins"][1], 0);
}

#[test]
fn too_much_text_is_refused() {
    let error = read(MAZE).conditions(["(".repeat(17 << 20)]).unwrap_err();
    assert!(error.message().contains("limit of 16 MiB"), "{error}");
}
