//! A result claims only what happened, whatever the solver says.

use crate::run::{Desk, project};

const LIAR: &str = "--solver 'sh liar.sh {cnf}'";

#[test]
fn no_command_repeats_a_solvers_false_verdict() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo 's UNSATISFIABLE'; exit 20");
    desk.generate("valves");
    let commands = [
        "solve",
        "solve --json --no-explanation",
        "solve --lock 0=0",
        "count",
        "count --json",
        "count --lock 0=0",
        "count --shard 1/2",
        "enumerate",
        "enumerate --sample 2",
        "hint",
        "hint --all",
    ];
    for command in commands {
        let outcome = desk.run(&format!("{command} dials.json {LIAR}")).exits(4);
        assert_eq!(outcome.says("has a solution").out, "", "{command}");
    }
    for command in ["solve", "count", "count --distinct flow", "enumerate", "hint"] {
        let outcome = desk.run(&format!("{command} valves --no-settle {LIAR}")).exits(4);
        assert_eq!(outcome.says("has a solution").out, "", "{command}");
    }
    desk.run(&format!("compare dials.json --engine sat {LIAR}")).exits(4);
}

#[test]
fn a_result_that_no_solver_worked_on_is_settled() {
    let desk = Desk::new();
    let board = project("puzzles/valves/net-7x7-barriers.txt").display().to_string();
    let strategy = |arguments: String| {
        let report = desk.run(&format!("solve {arguments} --json")).json();
        assert_eq!(report["strategy"] == "settled", report["stats"]["solver_calls"] == 0);
        report["strategy"].as_str().unwrap().to_owned()
    };
    assert_eq!(strategy(format!("'{board}'")), "settled");
    assert_eq!(strategy(format!("'{board}' --no-settle")), "lazy");
    assert_eq!(strategy("dials.json --target 900".into()), "settled");
}

#[test]
fn an_optimum_by_slices_is_not_put_down_to_the_solver() {
    let desk = Desk::new();
    let city = project("puzzles/crucible/small.txt").display().to_string();
    let solve = |encoding| desk.run(&format!("solve '{city}' --part 2 --encoding {encoding}"));
    assert!(!solve("slices").exits(0).prints("slice by slice").out.contains("the solver says"));
    solve("textbook").exits(0).prints("the solver says");
}

#[test]
fn an_option_in_a_message_is_a_flag() {
    Desk::new()
        .run("solve map.txt --trips 2")
        .exits(2)
        .says("--trips does not apply")
        .says("--min-run");
}
