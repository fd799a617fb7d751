//! Python maze files, read as data.

use puzzlesat::Source;
use puzzlesat::input::{Python, Syntax};
use serde_json::json;

use super::{assert_over_limit, assert_refused, solutions, warnings};
use crate::common::read;

const MAZE: &str = r#"import utils
from utils import Exit

def get_junctions():
    '''A tap, a turning valve ( and two ends.
    def get_source(): is only text here.'''
    cap = {'connection_lists': [[]]}  # no way on ]
    return [cap, {"connection_lists": [[+1], [-1], []], 'max_spin': 2}, dict(cap), cap,]

def get_edges():
    pipes = [[Exit(0, 0), Exit(1, 0)],
        (Exit(1, 1), Exit(2, 0)), [Exit(1, 2), Exit(3, 0)]]
    return utils.create_edge_hash(pipes)

def get_source():
    return Exit(0, 0)

def get_sprinklers():
    return [[Exit(3, 0), Exit(1, 2)]]
"#;

const SOURCE: &str = "return Exit(0, 0)";

#[test]
fn it_is_the_same_maze_as_in_json() {
    let json = r#"{"junctions": [{"connections": [[]]}, {"connections": [[1], [2], []], "max_spin": 2},
        {"connections": [[]]}, {"connections": [[]]}], "source": [0, 0], "sprinklers": [[[3, 0], [1, 2]]],
        "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[1, 2], [3, 0]]]}"#;
    assert_eq!(read(MAZE).to_text(), read(json).to_text());
    assert_eq!(solutions(MAZE), [[0, 1, 0, 0]]);
}

#[test]
fn other_spellings_read_alike() {
    for variant in [
        MAZE.replace('\n', "  \r\n"),
        MAZE.replace("    ", "\t"),
        MAZE.trim_end().to_owned(),
        format!("```python\n  {}```", MAZE.replace('\n', "\n  ")),
        format!("#!/usr/bin/env python\nr\"\"\"It's \\\" a maze.\"\"\"\n{MAZE}"),
        MAZE.replace(SOURCE, "tap = 0\n    tap = tap, \\\n        (-tap)\n    return (tap)"),
        MAZE.replace(&format!(":\n    {SOURCE}"), ": return utils.Exit(0, 0,)"),
        MAZE.replace(
            "[Exit(1, 2), Exit(3, 0)]",
            "[Exit(1, 2), Exit(3, 0)], [Exit(3, 0), Exit(1, 2)]",
        ),
    ] {
        assert_eq!(read(&variant).to_text(), read(MAZE).to_text(), "{variant}");
    }
}

#[test]
fn an_edge_listed_one_way_runs_one_way() {
    let edges = |edges: &str| MAZE.replace("utils.create_edge_hash(pipes)", edges);
    assert_eq!(solutions(&edges("dict(pipes)")), [[0, 1, 0, 0]]);
    assert!(read(&edges("dict(pipes)")).to_text().contains("\"pipes\": [],"));
    assert!(solutions(&edges("{Exit(1, 0): Exit(0, 0), Exit(1, 2): Exit(3, 0)}")).is_empty());
}

#[test]
fn spins_that_repeat_get_a_warning() {
    let [warning] = &warnings(&MAZE.replace("[[]]}", "[[], []]}"))[..] else { panic!() };
    assert!(
        warning.contains("line 7: the spins of valve 0 repeat (so do those of 2 more valves)"),
        "{warning}"
    );
}

#[test]
fn anything_but_data_is_refused_at_its_place() {
    for (bad, culprit, cause) in [
        ("return Exit(0, 0 + 0)", "+", "expected `,` or `)`"),
        ("return Exit(0, 0) * 2", "*", "expected the end of the line"),
        ("return [e for e in []]", "e for", "the name e has no value"),
        ("return pipes", "pipes", "the name pipes has no value"),
        ("return len([])", "len", "the only calls allowed"),
        ("return Exit(0)", "Exit", "arguments of Exit must be 2"),
        ("return dict(0)", "0", "a list of pairs must be a list"),
        ("print('wet')", "print", "expected an assignment or `return`"),
        ("for x in []: pass", "for", "never run"),
        ("dict = 0", "dict", "expected an assignment"),
        ("return Exit(0, 0.0)", "0.0", "plain decimal integer"),
        ("return Exit(0, 010)", "010", "plain decimal integer"),
        ("return Exit(0, 99999999999999999999)", "999", "within the limits"),
        ("return Exit(0, -'0')", "'0'", "must be an integer"),
        ("return 'tap", "'tap", "never ends"),
        ("return 0", "0", "an exit, [junction, exit], must be a list"),
        ("return Exit(-1, 0)", "-1", "junction -1 does not exist"),
        ("return", "", "expected a value"),
    ] {
        assert_refused(&MAZE.replace(SOURCE, bad), 16, culprit, cause);
    }
    for (good, bad, line, culprit, cause) in [
        (SOURCE, "tap = 0", 15, "get_source", "get_source() returns nothing"),
        (SOURCE, "return 0\n    return 1", 17, "return 1", "expected an import"),
        ("import utils", "SIZE = 3", 1, "SIZE", "expected an import"),
        ("import utils", "import utils; x = 1", 1, ";", "expected the end of the line"),
        ("def get_sprinklers", "def get_source", 18, "get_source", "defined twice"),
        ("def get_sprinklers", "def helper", 18, "helper", "unknown function"),
        ("def get_source():\n    return Exit(0, 0)", "\n", 19, "", "does not define get_source()"),
        ("'max_spin': 2", "'maxspin': 2", 8, "'maxspin'", "did you mean \"max_spin\"?"),
        ("'max_spin': 2", "'max_spin': 2, 'max_spin': 1", 8, "'max_spin': 1", "stands twice"),
        ("{'connection_lists': [[]]}", "{}", 7, "{}", "lacks the key"),
        ("Exit(1, 1)", "Exit(1, 0)", 12, "Exit(1, 0)", "two pipes on one exit"),
        ("Exit(1, 1)", "Exit(1, 3)", 12, "3)", "exit 3 does not exist"),
        ("[[Exit(3, 0)", "[[Exit(2, 0)", 19, "[Exit(2, 0)", "a sprinkler is on no pipe"),
        ("Exit(1, 2)]]\n", "Exit(1, 2)]\n", 19, "", "expected `,` or `]`"),
    ] {
        assert_refused(&MAZE.replace(good, bad), line, culprit, cause);
    }
}

#[test]
fn huge_and_deep_values_meet_a_limit() {
    let repeated = |line: &str, times| {
        MAZE.replace(SOURCE, &format!("a = 0\n{}    {SOURCE}", line.repeat(times)))
    };
    assert_over_limit(&repeated("    a = [a, a]\n", 60), "limit of 20000000 items");
    assert_over_limit(&repeated("    a = [a]\n", 100_000), "limit of 64");
    for opening in ["[", "(", "{", "-", "dict("] {
        assert_over_limit(
            &MAZE.replace(SOURCE, &format!("return {}", opening.repeat(100_000))),
            "limit of 64",
        );
    }
}

#[test]
fn another_puzzle_reads_its_own_functions() {
    let text = "def get_cards():\n    '''Two.'''\n    return [{'name': 'A', 'ports': [(0, -2), None]}]\n\n\
                def get_pipes(): return [[Port(0, 2), lib.Port(1, 4), Port(3, 2)]]";
    let (source, names) = (Source::new("cards", text), ["get_cards", "get_pipes"]);
    let python = Python::functions(&source, &names, &[Syntax::NamedTuple("Port", 2)]).unwrap();
    let [cards, pipes] = names.map(|name| json!(python.returned(name).unwrap()));
    assert_eq!(cards, json!([{"name": "A", "ports": [[0, -2], null]}]));
    assert_eq!(pipes, json!([[[0, 2], [1, 4], [3, 2]]]));
}
