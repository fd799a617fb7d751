//! `solve --proof` and `verify --proof`.

use serde_json::{Value, json};

use crate::dimacs::model;
use crate::run::Desk;

#[test]
fn a_closed_set_proves_a_route_puzzle_unsolvable() {
    let desk = Desk::new();
    desk.run("generate elevator --size 3 --unsolvable -o floors").exits(0);
    for (file, rules) in
        [("walled.txt", ""), ("walled.txt", "--part 2"), ("map.txt", "--part 2"), ("floors", "")]
    {
        desk.write(
            "result",
            desk.run(&format!("solve {file} {rules} --json --proof proof")).exits(1).out,
        );
        desk.run(&format!("verify {file} result --proof proof"))
            .exits(0)
            .prints("Checked: there is no solution");
    }
}

#[test]
fn a_closed_set_with_any_state_missing_is_rejected() {
    let desk = Desk::new();
    desk.write("result", desk.run("solve walled.txt --json --proof proof").exits(1).out);
    let proof: Value = serde_json::from_str(&desk.read("proof/closed-set.json")).unwrap();
    let states = proof["states"].as_array().unwrap();
    assert!(states.len() > 1);
    let without =
        |missing| states.iter().filter(|&state| state != missing).cloned().collect::<Value>();
    for damaged in states
        .iter()
        .map(without)
        .chain([json!([states, &vec![json!([9999])]].map(Vec::clone).concat())])
    {
        let mut proof = proof.clone();
        proof["states"] = damaged;
        desk.write("proof/closed-set.json", proof.to_string());
        desk.run("verify walled.txt result --proof proof").exits(4);
    }
}

#[test]
fn a_closed_set_does_not_carry_over_to_a_solvable_puzzle() {
    let desk = Desk::new();
    desk.write("result", desk.run("solve walled.txt --json --proof proof").exits(1).out);
    desk.write("open.txt", desk.read("walled.txt").replace("<<", "<."));
    desk.run("verify open.txt result --proof proof").exits(4).says("not closed");
}

#[test]
fn a_refutation_is_of_the_cost_less_one() {
    let desk = Desk::new();
    desk.write("result", desk.run("solve map.txt --json --proof proof").exits(0).out);
    let cnf = desk.read("proof/refutation.cnf");
    assert_eq!(cnf, desk.run("export map.txt --bound 4").out);
    assert_eq!(model(&cnf), None);
    desk.run("verify map.txt result --proof proof").exits(0).prints("Not checked: the DRAT proof");
    desk.run("export map.txt --bound 3 -o proof/refutation.cnf").exits(0);
    desk.run("verify map.txt result --proof proof").exits(4);
}

#[test]
#[ignore = "needs rate and cadical"]
fn rate_accepts_every_refutation_and_rejects_a_damaged_one() {
    let desk = Desk::new();
    let rate = || desk.tool("rate proof/refutation.cnf proof/refutation.drat");
    for recipe in [
        "blizzard --size 8x5",
        "crucible --size 5x5",
        "elevator --size 3",
        "valves --size 5x5 --unsolvable",
        "dials --size 5x8x3 --unsolvable",
    ] {
        desk.run(&format!("generate {recipe} -o puzzle")).exits(0);
        for method in [
            "--engine search",
            "--solver cadical",
            "--solver 'cadical {cnf}'",
            "--encoding textbook",
        ] {
            desk.run(&format!("solve puzzle {method} --no-explanation --proof proof"))
                .says("wrote the proof");
            rate().exits(0).prints("s VERIFIED");
        }
    }
    let proof = desk.read("proof/refutation.drat");
    let lemmas: Vec<&str> = proof.lines().filter(|line| !line.starts_with('d')).collect();
    desk.write("proof/refutation.drat", lemmas[..lemmas.len() / 4].join("\n") + "\n0\n");
    rate().prints("s NOT VERIFIED");
}
