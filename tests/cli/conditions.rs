//! `--where` and `--where-file`, through each command that takes them.

use serde_json::json;

use crate::run::Desk;

/// One solution, in which the first tile has spin 3.
const BOARD: &str = "2x2:3311\n";

#[test]
fn each_command_takes_conditions_and_records_them() {
    let desk = Desk::new();
    desk.write("more.txt", "# The second dial\nturn(1, 3)\n");
    let asked = "dials.json --where 'turn(0, 2)' --where-file more.txt";
    let recorded = json!(["turn(0, 2)", "turn(1, 3)"]);
    let solved = desk.run(&format!("solve {asked} --json")).exits(0).json();
    assert_eq!((&solved["where"], &solved["solution"]["turns"][1]), (&recorded, &json!(3)));
    let counted = desk.run(&format!("count {asked} --json")).exits(0).json();
    assert_eq!((&counted["where"], &counted["count"]), (&recorded, &json!("1")));
    let listed = desk.run(&format!("enumerate {asked} --json")).exits(0).json();
    assert_eq!(listed["turns"], solved["solution"]["turns"]);
    for row in desk.run(&format!("compare {asked} --json")).exits(0).json_lines() {
        assert_eq!((&row["where"], &row["solution"]), (&recorded, &solved["solution"]));
    }
    let short = desk.run("export dials.json --lock 0=2,1=3").exits(0).out;
    assert_eq!(desk.run(&format!("export {asked}")).exits(0).out, short);

    let mut forged = solved;
    desk.write("result.json", forged.to_string());
    desk.run("verify dials.json result.json").exits(0).prints("every rule and condition");
    forged["where"][0] = json!("not turn(0, 2)");
    desk.write("result.json", forged.to_string());
    desk.run("verify dials.json result.json").exits(4).says("breaks the condition not turn(0, 2)");
}

#[test]
fn a_conflict_is_named_and_proved() {
    let desk = Desk::new();
    let asked =
        "dials.json --where 'turn(0, 2) -> turn(1, 0)' --where 'not turn(0, 1)' --lock 0=2,1=3";
    desk.run(&format!("solve {asked}")).exits(1).prints("These conditions conflict");
    for (command, status) in [("solve", 1), ("count", 0)] {
        let outcome = desk.run(&format!("{command} {asked} --json --proof proof")).exits(status);
        let conflict = outcome.json()["explanation"]["where"].clone();
        assert!(!conflict.as_array().unwrap().contains(&json!("not turn(0, 1)")), "{conflict}");
        assert!(conflict.as_array().unwrap().contains(&json!("turn(0, 2) -> turn(1, 0)")));
        desk.write("result.json", outcome.out);
        desk.run("verify dials.json result.json --proof proof").exits(0).prints("the conditions");
    }
    let hopeless = desk.run("solve dials.json --target 900 --where 'turn(0, 2)' --json").exits(1);
    assert_eq!(hopeless.json()["explanation"]["where"], json!([]));
}

#[test]
fn bad_conditions_are_bad_input() {
    let desk = Desk::new();
    desk.generate("elevator");
    desk.write("more.txt", "\nturn(0, 2) and trun(1, 0)\n");
    desk.run("count dials.json --where-file more.txt").exits(2).says("more.txt, line 2, column 16");
    desk.run("solve dials.json --where ''").exits(2).says("empty");
    desk.run("solve dials.json --where-file missing.txt").exits(2);
    desk.run("solve elevator --where 'visits(1, 1)'").exits(2).says("has no atoms");
    desk.run("hint dials.json --where 'turn(0, 2)'").exits(2).says("takes no conditions");
}

#[test]
fn a_header_says_whether_its_variables_are_exact() {
    let desk = Desk::new();
    desk.write("board.txt", BOARD);
    let header = |arguments: &str| {
        let cnf = desk.run(&format!("export {arguments}")).exits(0).out.replace("\nc #", "");
        (cnf.contains("mean \"can be\""), cnf.contains("\nc map wet "))
    };
    assert_eq!(header("board.txt"), (true, false));
    assert_eq!(header("map.txt"), (true, false));
    assert_eq!(header("dials.json"), (false, false));
    assert_eq!(header("board.txt --projection"), (false, true));
    assert_eq!(header("board.txt --where 'spin(0, 3)'"), (false, true));
}

#[test]
fn a_route_is_held_to_its_conditions_and_its_bound() {
    let desk = Desk::new();
    for engine in ["sat", "search"] {
        let solve = format!("solve map.txt --engine {engine} --json --where 'visits(2, 0)'");
        assert_eq!(desk.run(&solve).exits(0).json()["cost"], 21);
        let below = desk.run(&format!("{solve} --bound 20")).exits(1).json();
        assert_eq!((&below["status"], &below["lower_bound"]), (&json!("over_bound"), &json!(21)));
        let walled = desk.run(&format!("{solve} --where 'not visits(1, 0)'")).exits(1).json();
        assert_eq!(walled["explanation"]["where"], json!(["visits(2, 0)", "not visits(1, 0)"]));
    }
    desk.run("solve map.txt --bound 4").exits(1).prints("no solution costs 4 or less");
    desk.run("solve dials.json --bound 4").exits(2).says("takes no --bound");
    desk.run("solve map.txt --where 'visits(3, 0)'").exits(2).says("there is no row 3");
    desk.run("solve map.txt --where 'visits(2, 0)' --encoding textbook").exits(2);
}

#[test]
#[ignore = "needs cadical and rc2.py"]
fn other_solvers_find_the_optimum_under_conditions() {
    let desk = Desk::new();
    desk.write("w", "visits(2, 0)\nnot visits(1, 2)\n");
    desk.run("solve map.txt --where-file w --solver cadical").exits(0).prints("Solved: 21");
    desk.run("export map.txt --where-file w --format wcnf --bound 40 -o map.wcnf").exits(0);
    desk.shell("rc2.py -vv map.wcnf | puzzlesat decode map.wcnf -").exits(0).prints("Solved: 21");
}
