//! The JSON form: what designers may write, and what is refused.

use serde_json::{Value, json};

use super::{assert_over_limit, assert_refused, solutions, warnings};
use crate::common::read;

const PLAIN: &str = r#"{"puzzle": "valves",
"junctions": [{"connections": [[]]},
{"connections": [[1], [-1], [], []]},
{"connections": [[2], [], [2], []], "max_spin": 2}],
"pipes": [[[0, 0], [1, 0]],
[[1, 3], [2, 1]]],
"source": [0, 0],
"sprinklers": [[[2, 1], [1, 3]]]}"#;

fn lone(junction: Value) -> String {
    json!({"junctions": [junction], "pipes": [], "source": [0, 0], "sprinklers": []}).to_string()
}

#[test]
fn a_spin_turns_the_valve_counterclockwise() {
    assert_eq!(solutions(PLAIN), [[0, 1, 0], [0, 1, 1]]);
}

#[test]
fn messy_json_reads_like_clean() {
    let messy = PLAIN
        .replace("[2, 1]", "[2.0, \"1\",]")
        .replace("[[1],", "[[+5, 1], /* twice */")
        .replace('\n', " // note\r\n");
    assert_eq!(read(&format!("\u{FEFF}```json\n{messy}\n```")).to_text(), read(PLAIN).to_text());
    assert_eq!(
        read(&PLAIN.replace("\"puzzle\": \"valves\",", "")).to_text(),
        read(PLAIN).to_text()
    );
}

#[test]
fn names_stand_wherever_numbers_do_and_survive_a_round_trip() {
    let named = r#"{"junctions": [{"name": "pump", "valve": "cross", "at": [0, 0.25]}, {"name": "<a \"b\">\n", "valve": "elbow"}, "cross"],
        "pipes": [[["pump", 0], ["<a \"b\">\n", 0]]], "one_way": [[[1, 1], ["2", 0]]], "source": {"junction": "pump"},
        "sprinklers": [[["pump", 0], [1, 0]]], "reach": ["pump", 2, 2]}"#;
    assert_eq!(solutions(named), [[0, 0, 0]]);
    let clean = read(named).to_text();
    assert!(clean.contains(r#""at":[0,0.25]"#) && clean.contains(r#""reach": [0, 2]"#), "{clean}");
    assert_eq!(
        read(&clean).choice_names().unwrap().labels,
        read(named).choice_names().unwrap().labels
    );
    assert_eq!(read(&clean).to_text(), clean);
}

#[test]
fn shapes_and_groups_work_out_their_connections_and_spins() {
    for (short, connections, max_spin) in [
        (json!("elbow"), json!([[1], [3], [], []]), 4),
        (json!({"valve": "Straight"}), json!([[2], [], [2], []]), 2),
        (json!("tee"), json!([[1, 2], [1, 3], [2, 3], []]), 4),
        (json!("cross"), json!(vec![[1, 2, 3]; 4]), 1),
        (json!({"valve": "end", "exits": 1}), json!([[]]), 1),
        (json!({"valve": "tee", "exits": 3}), json!(vec![[1, 2]; 3]), 1),
        (json!({"valve": "straight", "exits": 6}), json!([[3], [], [], [3], [], []]), 3),
        (json!({"valve": "elbow", "max_spin": 2}), json!([[1], [3], [], []]), 2),
        (json!({"groups": [[0, 1], [3, 2]]}), json!([[1], [3], [1], [3]]), 2),
        (json!({"valve": [[0, 2], [1, 3]]}), json!(vec![[2]; 4]), 1),
        (json!({"groups": [[4, 0]], "exits": 5}), json!([[4], [], [], [], [1]]), 5),
    ] {
        let long = lone(json!({"connections": connections, "max_spin": max_spin}));
        assert_eq!(read(&lone(short.clone())).to_text(), read(&long).to_text(), "{short}");
        assert_eq!(warnings(&lone(short)), [""; 0]);
    }
}

#[test]
fn spins_that_repeat_get_one_warning_and_still_count() {
    assert_eq!(warnings(PLAIN), [""; 0]);
    assert_eq!(warnings(&PLAIN.replace("\"max_spin\": 2", "\"max_spin\": 4")), [""; 0]);
    let repeating = PLAIN.replace(", \"max_spin\": 2", "");
    assert_eq!(solutions(&repeating).len(), 4);
    let [warning] = &warnings(&repeating)[..] else { panic!() };
    assert!(
        warning.contains("line 4: the spins of valve 2 repeat,")
            && warning.ends_with("max_spin of 2"),
        "{warning}"
    );

    let many = json!({"junctions": vec![json!({"connections": [[1], [1]]}); 1000], "pipes": [], "source": [0, 0], "reach": []});
    let [warning] = &warnings(&many.to_string())[..] else { panic!() };
    assert!(warning.contains("999 more valves"), "{warning}");
}

#[test]
fn faults_are_refused_at_their_place() {
    let elbow = r#"{"connections": [[1], [-1], [], []]}"#;
    let second_pipe = "[[1, 3], [2, 1]]";
    for (good, bad, line, culprit, cause) in [
        (
            second_pipe,
            "[[1, 4], [2, 1]]",
            6,
            "4]",
            "exit 4 does not exist: junction 1 has exits 0 to 3",
        ),
        (second_pipe, "[[1, -1], [2, 1]]", 6, "-1]", "exit -1 does not exist"),
        (
            second_pipe,
            "[[1, 3], [3, 1]]",
            6,
            "3, 1",
            "junction 3 does not exist: the junctions are 0 to 2",
        ),
        (
            second_pipe,
            "[[1, 0], [2, 1]]",
            6,
            "[[1, 0]",
            "two pipes on one exit: [1, 0] is already joined to [0, 0]",
        ),
        (second_pipe, "[[1, 3], [1, 3]]", 6, "[[1, 3]", "joins exit [1, 3] to itself"),
        (second_pipe, "[[1, 3]]", 6, "[[1, 3]", "a pipe must have 2 entries, not 1"),
        (second_pipe, "[[1, 2], [2, 1]]", 8, "[[2, 1]", "a sprinkler is on no pipe"),
        (second_pipe, "[[\"tap\", 3], [2, 1]]", 6, "\"tap\"", "no junction is named \"tap\""),
        (
            "\"source\"",
            "\"one_way\": [[[2, 0], [2, 1]]], \"source\"",
            7,
            "[[2, 0]",
            "two pipes on one exit",
        ),
        ("\"source\": [0, 0]", "\"source\": [0, 1]", 7, "1]", "junction 0 has only exit 0"),
        ("\"source\": [0, 0]", "\"source\": 0", 7, "0", "the source must be"),
        ("\"source\": [0, 0],", "", 1, "{", "lacks the key \"source\""),
        ("\"source\"", "\"reach\": [7], \"source\"", 7, "7", "junction 7 does not exist"),
        (",\n\"sprinklers\": [[[2, 1], [1, 3]]]", "", 1, "{", "lacks the key \"sprinklers\""),
        ("sprinklers", "sprinkler", 8, "\"sprinkler\"", "did you mean \"sprinklers\"?"),
        ("max_spin", "maxspin", 4, "\"maxspin\"", "unknown key"),
        (
            "\"max_spin\": 2",
            "\"max_spin\": 0",
            4,
            "0}",
            "max_spin must be from 1 to the number of exits, 4, not 0",
        ),
        ("\"max_spin\": 2", "\"max_spin\": 5", 4, "5}", "not 5"),
        ("[-1]", "[-1.5]", 3, "-1.5", "an offset must be a whole number"),
        ("[[]]", "[]", 2, "[]", "at least one exit"),
        (elbow, "\"elbo\"", 3, "\"elbo\"", "did you mean \"elbow\"?"),
        (elbow, "{}", 3, "{}", "exactly one of"),
        (elbow, r#"{"valve": "tee", "groups": []}"#, 3, "{", "exactly one of"),
        (elbow, r#"{"valve": "straight", "exits": 5}"#, 3, "\"straight\"", "no straight fits"),
        (elbow, r#"{"connections": [[]], "exits": 4}"#, 3, "{", "\"exits\" is 4, but"),
        (elbow, r#"{"groups": [[0, 4]]}"#, 3, "4]", "within the limits 0 and 3"),
        (elbow, r#"{"groups": [[0, 1], [1, 2]]}"#, 3, "1, 2", "exit 1 stands twice"),
        (elbow, r#"{"groups": [[0]]}"#, 3, "[0]", "at least two exits"),
        (elbow, r#"{"valve": "tee", "at": [1]}"#, 3, "[1]", "must have 2 entries"),
    ] {
        assert_refused(&PLAIN.replace(good, bad), line, culprit, cause);
    }
    assert_refused(r#"{"junctions": [], "pipes": []}"#, 1, "[]", "at least one junction");
}

#[test]
fn a_name_is_refused_only_where_it_could_mean_two_junctions() {
    let maze = |names: [&str; 2], reach: Value| {
        let junctions = names.map(|name| json!({"name": name, "valve": "cross"}));
        json!({"junctions": junctions, "pipes": [], "source": [0, 0], "reach": [reach]}).to_string()
    };
    assert_eq!(solutions(&maze(["tap", "tap"], json!(0))).len(), 1);
    assert_eq!(solutions(&maze(["7", "8"], json!("7"))).len(), 1);
    assert_refused(
        &maze(["tap", "tap"], json!("tap")),
        1,
        "\"tap\"]",
        "may mean junction 0 or junction 1",
    );
    assert_refused(&maze(["1", "2"], json!("1")), 1, "\"1\"]", "may mean junction 0 or junction 1");
}

#[test]
fn limits_are_named() {
    assert_eq!(solutions(&lone(json!({"valve": "elbow", "exits": 64}))).len(), 64);
    assert_over_limit(&lone(json!({"valve": "cross", "exits": 2_000_000_000})), "limit of 64");
    assert_over_limit(&lone(json!({"connections": vec![[1]; 65]})), "limit of 64");
    let wide = vec![json!({"valve": "end", "exits": 64}); 17_000];
    assert_over_limit(&json!({"junctions": wide}).to_string(), "pairs of exits");
}
