//! Files that earlier releases wrote still open. Those in `tests/stored` are never renewed.

use serde_json::Value;

use crate::run::{Desk, KINDS, project};

fn stored(name: &str) -> String {
    project("tests/stored/format-1").join(name).display().to_string()
}

#[test]
fn a_stored_cnf_decodes_to_the_stored_result_which_verifies() {
    let desk = Desk::new();
    for (kind, encoding) in KINDS.iter().flat_map(|kind| [(kind, "tuned"), (kind, "textbook")]) {
        let [cnf, output, result] =
            ["cnf.gz", "out", "json"].map(|ending| stored(&format!("{kind}-{encoding}.{ending}")));
        let decoded = desk.run(&format!("decode '{cnf}' '{output}' --json")).exits(0).json();
        let text = std::fs::read_to_string(&result).unwrap();
        let expected: Value = serde_json::from_str(&text).unwrap();
        for field in ["puzzle", "rules", "status", "cost", "solution"] {
            assert_eq!(decoded[field], expected[field], "{field} of {cnf}");
        }
        desk.run(&format!("verify '{}' '{result}'", stored(&format!("{kind}.txt")))).exits(0);
    }
}

#[test]
fn a_stored_closed_set_verifies() {
    for kind in ["blizzard", "crucible", "elevator"] {
        let [puzzle, result, proof] = ["puzzle.txt", "result.json", ""]
            .map(|name| stored(&format!("{kind}-unsolvable/{name}")));
        Desk::new()
            .run(&format!("verify '{puzzle}' '{result}' --proof '{proof}'"))
            .exits(0)
            .prints("Checked: there is no solution");
    }
}
