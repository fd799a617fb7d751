//! The checker names the first broken rule, and `decode` survives a wrong model.

use puzzlesat::{Cnf, ErrorKind, Export, Options};
use serde_json::json;

use super::random_mazes::mazes;
use crate::common::read;

/// Spin 0 of junction 1 lets the water on through junction 2, and spin 1 shuts it out.
const MAZE: &str = r#"{"junctions": ["end", {"valve": "elbow", "max_spin": 3}, {"name": "far", "valve": "straight"}],
    "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]]], "source": [0, 0],
    "sprinklers": [[[2, 0], [1, 1]]], "reach": ["far"]}"#;

#[test]
fn each_broken_rule_is_named() {
    let maze = read(MAZE);
    assert_eq!(maze.check(&json!({"spins": [0, 0, 0]})), Ok(None));
    assert_eq!(maze.check(&json!({"spins": [0, 0, 0], "wet": [[2, 2], [0, 0], [1, 1]]})), Ok(None));
    for (solution, fault) in [
        (json!({"spins": [0, 0]}), "there are 2 spins for 3 junctions"),
        (
            json!({"spins": [0, 3, 0]}),
            "junction 1 has spin 3, which is not below its max_spin of 3",
        ),
        (json!({"spins": [0, 0, u64::MAX]}), "junction \"far\" has spin 18446744073709551615"),
        (json!({"spins": [0, -1, 0]}), "this is no valves solution"),
        (json!({"spins": [0, 1, 0]}), "the sprinkler between [\"far\", 0] and [1, 1] is not hit"),
        (json!({"spins": [0, 0, 1]}), "junction \"far\" has no wet exit"),
        (
            json!({"spins": [0, 0, 0], "wet": [[0, 0], [1, 1]]}),
            "exit [2, 2] is wet, but not listed",
        ),
        (
            json!({"spins": [0, 0, 0], "wet": [[0, 0], [1, 1], [2, 2], [9, 9]]}),
            "exit [9, 9] is listed as wet",
        ),
    ] {
        let error = maze.check(&solution).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Wrong);
        assert!(error.message().contains(fault), "{error}");
    }
}

#[test]
fn exactly_the_solutions_pass() {
    for maze in mazes(8, 60) {
        let instance = read(&maze.text());
        for spins in maze.settings() {
            let setting = instance.setting(&spins).unwrap();
            assert_eq!(setting["wet"], json!(maze.wet(&spins)));
            assert_eq!(
                instance.check(&setting).is_ok(),
                maze.is_solved_by(&spins),
                "{spins:?}\n{}",
                maze.text()
            );
        }
    }
}

#[test]
fn a_model_without_one_spin_per_junction_is_caught() {
    let (maze, mut file) = (read(MAZE), Vec::new());
    let variables =
        maze.export(&Options::default(), Export::default(), &mut file).unwrap().variables;
    for sign in ["", "-"] {
        let model: String = (1..=variables).map(|variable| format!("{sign}{variable} ")).collect();
        let mut cnf = Cnf::read("maze.cnf", &file[..]).unwrap();
        let error = maze
            .decode(&mut cnf, "model", format!("s SATISFIABLE\nv {model}0\n").as_bytes())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Wrong, "{error}");
    }
}
