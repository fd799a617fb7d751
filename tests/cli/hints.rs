//! `--lock`, `hint`, and the flags of `generate` that design a puzzle.

use serde_json::json;

use crate::run::Desk;

/// One solution, in which the first tile has spin 3.
const BOARD: &str = "2x2:3311\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("board.txt", BOARD);
    desk
}

#[test]
fn locks_narrow_each_command_and_are_recorded() {
    let desk = desk();
    for engine in ["sat", "search"] {
        let run = |command| {
            desk.run(&format!("{command} dials.json --engine {engine} --json --lock 0=2,1=3"))
        };
        let solved = run("solve").exits(0).json();
        assert_eq!(solved["solution"]["turns"], json!([2, 3, 0]));
        assert_eq!(solved["locks"], json!({"0": 2, "1": 3}));
        assert_eq!(run("count").exits(0).json()["count"], "1");
        assert_eq!(run("enumerate").exits(0).json(), json!({"turns": [2, 3, 0]}));
    }
    for command in ["solve", "count", "enumerate", "hint"] {
        desk.run(&format!("{command} dials.json --lock 0=4")).exits(2).says("out of range");
        desk.run(&format!("{command} map.txt --lock 0=0")).exits(2);
    }
}

#[test]
fn locks_without_a_solution_do_not_blame_the_puzzle() {
    let desk = desk();
    desk.run("solve board.txt --lock 0=1").exits(1).prints("No solution keeps these locks.");
    desk.run("enumerate board.txt --lock 0=1").exits(1).says("no solution keeps these locks");
    desk.run("count board.txt --lock 0=1").exits(0).prints("0 solutions under these locks");
    for command in ["solve", "count"] {
        let result = desk.run(&format!("{command} board.txt --lock 0=1 --json --proof proof")).out;
        desk.write("result.json", result);
        desk.run("verify board.txt result.json").exits(2);
        let verified = desk.run("verify board.txt result.json --proof proof --json").exits(0);
        assert_eq!(verified.json()["where"], json!(["spin(0, 1)"]));
    }
    for all in ["", "--all"] {
        let hint = desk.run(&format!("hint board.txt --lock 0=1 --json {all}")).exits(1).json();
        assert_eq!((&hint["choice"], &hint["undo"]), (&json!(null), &json!([0])));
    }
}

#[test]
fn a_walk_has_a_line_for_each_step_and_then_the_grade() {
    let desk = desk();
    desk.run("hint board.txt").exits(0).prints("0=3 (easy): Valve 0 (row 0, column 0) must be at");
    let lines = desk.run("hint board.txt --all --json").exits(0).json_lines();
    assert_eq!((lines.len(), &lines[0]["choice"], &lines[0]["value"]), (5, &json!(0), &json!(3)));
    assert_eq!(lines[4], json!({"difficulty": "easy"}));
    assert_eq!(desk.run("hint dials.json --json").exits(0).json()["choice"], json!(null));
    assert_eq!(desk.run("hint dials.json --all --json").exits(0).json()["open"], 2);
}

#[test]
fn count_points_out_choices_that_make_no_difference() {
    let desk = desk();
    desk.run("count dials.json").exits(0).prints("dial 1: turns 0 and 2 are twins");
    assert_eq!(
        desk.run("count dials.json --json").json()["idle"][1]["values"],
        json!([0, 1, 2, 3])
    );
}

#[test]
fn a_draft_becomes_unique_and_is_never_overwritten() {
    let desk = desk();
    desk.run("generate dials --from dials.json --unique -o new.json").exits(0).says("changed dial");
    desk.run("count new.json").exits(0).prints("unique");
    desk.run("generate dials --from dials.json --unique -o dials.json").exits(2);
    desk.run("generate dials --from dials.json").exits(2);
    desk.run("generate valves --from board.txt --unique").exits(0).prints(BOARD).says("0 changes");
}

#[test]
fn generating_to_a_grade_obeys_the_timeout() {
    let desk = desk();
    desk.run("generate valves --size 100x100 --difficulty hard --timeout 0.01 -o maze").exits(3);
    assert!(!desk.path("maze").exists());
    desk.run("generate dials --tiles").exits(2).says("no tiles");
}

#[test]
fn the_long_argument_comes_on_request() {
    let desk = desk();
    desk.run("generate dials --size 4x8x3 --difficulty hard -o hard.txt").exits(0);
    let longest = |flags: &str| {
        let out = desk.run(&format!("hint hard.txt --all {flags}")).exits(0).out;
        out.lines().map(|line| line.split_whitespace().count()).max().unwrap()
    };
    assert!(longest("") <= 100 && longest("--json") <= 100);
    assert!(longest("--full") > 100 && longest("--full --json") > 100);
}
