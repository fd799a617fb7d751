//! What an experiment varies and measures: encodings of "at most one", conflicts and hard puzzles.

use itertools::Itertools;

use crate::run::{Desk, project};

const NAMES: [&str; 4] = ["pairwise", "sequential", "bitwise", "commander"];

#[test]
fn every_encoding_of_at_most_one_gives_the_same_answers_and_is_recorded() {
    let desk = Desk::new();
    desk.run("generate dials --size 3x11x2 --seed 1 -o dials").exits(0);
    desk.generate("blizzard");
    let count = desk.run("count dials --json --engine search").exits(0).json()["count"].clone();
    let cost = desk.run("solve blizzard --json").exits(0).json()["cost"].clone();
    let mut formulas = Vec::new();
    for name in NAMES {
        let flags = format!("--encoding textbook --at-most-one {name}");
        assert_eq!(desk.run(&format!("count dials --json {flags}")).json()["count"], count);
        let report = desk.run(&format!("solve blizzard --json {flags}")).exits(0).json();
        assert_eq!((&report["cost"], &report["at_most_one"]), (&cost, &name.into()));
        let cnf = desk.run(&format!("export dials {flags}")).exits(0).prints(name).out;
        formulas.push(cnf.lines().find(|line| line.starts_with("p cnf")).unwrap().to_owned());

        let proof = format!("count dials --json --proof {name} {flags}");
        desk.write("count.json", desk.run(&proof).exits(0).out);
        desk.run(&format!("verify dials count.json --proof {name}"))
            .exits(0)
            .prints("Proved: count");
    }
    assert!(formulas.iter().all_unique(), "{formulas:?}");
    desk.run("solve dials --at-most-one ladder").exits(2).says("pairwise");
    desk.run("solve dials --at-most-one pairwise --engine search").exits(2).says("--at-most-one");
}

#[test]
fn a_comparison_takes_several_and_counts_the_conflicts_of_each() {
    let dials = project("puzzles/dials/wooden.txt").display().to_string();
    let flags = "--encoding textbook --at-most-one pairwise --at-most-one commander --json";
    let rows = Desk::new().run(&format!("compare '{dials}' map.txt {flags}")).exits(0).json_lines();
    let names = rows.iter().map(|row| row["at_most_one"].as_str()).collect_vec();
    assert_eq!(names, [Some("pairwise"), Some("commander"), None].repeat(2));
    assert!(rows[0]["stats"]["conflicts"].as_u64() > Some(10), "{}", rows[0]);
    assert!(rows[2]["stats"]["conflicts"].is_null());

    // Unit propagation decides this formula, and each refuted bound takes at most one conflict.
    let rows = Desk::new().run("compare map.txt --encoding whole --json").exits(0).json_lines();
    let stat = |name: &str| rows[0]["stats"][name].as_u64().unwrap();
    assert!(stat("conflicts") <= stat("solver_calls"), "{}", rows[0]);
}

#[test]
fn a_hard_puzzle_is_the_one_behind_the_familys_file() {
    let desk = Desk::new();
    desk.run("family hard --hard --grades 1 --seed 3").exits(0);
    let clauses = |cnf: &str| cnf.lines().filter(|line| !line.starts_with('c')).join("\n");
    for kind in ["blizzard", "crucible", "elevator", "valves", "dials"] {
        let note = desk.run(&format!("generate {kind} --hard --seed 3 -o {kind}")).exits(0).errors;
        let rules = note.split_once("solve it with ").map_or("", |(_, flags)| flags.trim());
        assert_eq!(rules.is_empty(), !["blizzard", "crucible"].contains(&kind), "{note}");
        let encoding = if kind == "valves" { "tuned" } else { "textbook" };
        let export = format!("export {kind} {rules} --encoding {encoding} --engine search");
        let file = desk.read(&format!("hard/{kind}-g1-s3-sat.cnf"));
        assert!(clauses(&desk.run(&export).exits(0).out) == clauses(&file), "{kind}");
    }
}

#[test]
fn a_hard_puzzle_has_the_answer_and_the_size_that_were_asked_for() {
    let desk = Desk::new();
    for (kind, size) in [("valves", "8"), ("dials", "3x5")] {
        for (flag, status) in [("", 0), ("--unsolvable", 1)] {
            desk.run(&format!("generate {kind} --hard --size {size} {flag} -o hard")).exits(0);
            desk.run("solve hard --no-explanation").exits(status);
        }
    }
    desk.run("family cards --kind cards").exits(2).says("no family");
    desk.run("generate cards --hard").exits(2).says("no hard family");
    desk.run("generate valves --hard --size 3").exits(2).says("VALVES from 4");
    desk.run("generate valves --hard --size 9x9").exits(2).says("is VALVES");
    desk.run("generate valves --hard --unique").exits(2).says("--unique does not go with --hard");
    desk.run("generate crucible --hard --unsolvable").exits(2).says("--twin");
}
