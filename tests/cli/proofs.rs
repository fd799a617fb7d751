//! `solve --proof`, `count --proof` and `verify --proof`.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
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
    desk.run("verify open.txt result --proof proof").exits(4).says("another puzzle");
    fs::remove_file(desk.path("proof/certificate.json")).unwrap();
    desk.run("verify open.txt result --proof proof").exits(4).says("not closed");
}

#[test]
fn a_refutation_is_of_the_cost_less_one() {
    let desk = Desk::new();
    desk.write("result", desk.run("solve map.txt --json --proof proof").exits(0).out);
    let cnf = desk.read("proof/refutation.cnf");
    assert_eq!(cnf, desk.run("export map.txt --bound 4").out);
    assert_eq!(model(&cnf), None);
    desk.run("verify map.txt result --proof proof")
        .exits(0)
        .prints("Proved: optimal (basis: rules)");
    desk.run("export map.txt --bound 3 -o proof/refutation.cnf").exits(0);
    desk.run("verify map.txt result --proof proof").exits(4);
}

/// Runs `job`, such as `solve map.txt`, with a certificate, and keeps its result.
fn certify(desk: &Desk, job: &str) {
    desk.write(
        "result",
        desk.run(&format!("{job} --json --proof proof")).says("wrote the proof").out,
    );
}

fn edit(desk: &Desk, file: &str, change: impl FnOnce(&mut Value)) {
    let mut value = serde_json::from_str(&desk.read(file)).unwrap();
    change(&mut value);
    desk.write(file, value.to_string());
}

#[track_caller]
fn assert_proves(desk: &Desk, file: &str, proved: Value, basis: Value) {
    let verified = desk.run(&format!("verify {file} result --proof proof --json")).exits(0).json();
    assert_eq!(
        [&verified["valid"], &verified["proved"], &verified["basis"]],
        [&json!(true), &proved, &basis]
    );
}

#[test]
fn a_dearer_route_is_not_optimal_whatever_the_certificate_says() {
    let desk = Desk::new();
    certify(&desk, "solve map.txt");
    edit(&desk, "result", |result| {
        result["solution"]["path"] = json!([[0, 0], [1, 0], [1, 1], [1, 2], [1, 3], [2, 3]]);
        result["cost"] = json!(13);
    });
    desk.run("verify map.txt result").exits(0);
    let refused = desk.run("verify map.txt result --proof proof --json").exits(4).json();
    assert_eq!((&refused["valid"], &refused["proved"]), (&json!(false), &Value::Null));
    edit(&desk, "proof/certificate.json", |manifest| manifest["cost"] = json!(13));
    desk.run("verify map.txt result --proof proof").exits(4).says("has the bound 5, not 13");
}

#[test]
fn a_certificate_is_for_its_own_rules() {
    let desk = Desk::new();
    certify(&desk, "solve map.txt");
    edit(&desk, "result", |result| result["rules"]["max_run"] = json!(4));
    desk.run("verify map.txt result --proof proof").exits(4).says("other rules");
}

#[test]
fn a_count_is_certified_and_one_more_is_not() {
    let desk = Desk::new();
    certify(&desk, "count dials.json");
    assert_proves(&desk, "dials.json", json!("count"), json!("encoding"));
    desk.run("verify dials.json result").exits(2).says("takes a certificate");
    edit(&desk, "result", |result| result["count"] = json!("9"));
    desk.run("verify dials.json result --proof proof").exits(4);
    desk.run("count dials.json --shard 1/2 --proof proof").exits(2);
}

#[test]
fn a_count_of_too_many_cubes_is_printed_but_not_certified() {
    let desk = Desk::new();
    // Exactly half of the dials must be turned, so no two solutions make a cube.
    let dial = |ring| [vec![json!(null); ring], vec![json!([0, 1])]].concat();
    let dials = json!({"target": 9, "dials": (0..18).map(dial).collect_vec()});
    desk.write("many.json", dials.to_string());
    desk.run("count many.json --proof proof").exits(3).prints("24310").says("at most 10000 cubes");
    assert!(!desk.path("proof").exists());
    certify(&desk, "solve map.txt");
    let before = contents(&desk, "proof");
    desk.run("count many.json --proof proof").exits(3);
    assert_eq!(contents(&desk, "proof"), before);
    desk.assert_tidy();
}

#[test]
fn a_refutation_must_be_whole_and_of_the_puzzles_formula() {
    let desk = Desk::new();
    desk.run("generate dials --size 5x8x3 --unsolvable -o puzzle").exits(0);
    certify(&desk, "solve puzzle");
    assert_proves(&desk, "puzzle", json!("unsolvable"), json!("encoding"));
    let verify = || desk.run("verify puzzle result --proof proof");
    for (drat, status) in
        [("", 4), ("0\n", 4), ("2147483647 0\n0\n", 4), ("\0\u{1}", 2), ("one 0\n", 2)]
    {
        desk.write("proof/refutation.drat", drat);
        verify().exits(status);
    }
    desk.write("proof/refutation.cnf", "p cnf 1 2\n1 0\n-1 0\n");
    desk.write("proof/refutation.drat", "0\n");
    verify().exits(4).says("not this puzzle's formula");
    edit(&desk, "proof/certificate.json", |manifest| manifest["encoding"]["version"] = json!(0));
    assert_proves(&desk, "puzzle", json!("unsolvable"), json!("encoding"));
    verify().prints("a fresh proof by varisat");
    fs::remove_file(desk.path("proof/refutation.drat")).unwrap();
    verify().exits(2);
}

/// Makes the certificate's refutation a sound one of a formula that no release builds.
fn replace_refutation(desk: &Desk, encoding: Value) {
    desk.write("proof/refutation.cnf", "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n");
    // This is `3 0`, `1 0` and `0` in binary DRAT. The first is a RAT step.
    desk.write("proof/refutation.drat", b"a\x06\0a\x02\0a\0");
    edit(desk, "proof/certificate.json", |manifest| manifest["encoding"] = encoding);
}

#[test]
fn a_certificate_of_another_formula_proves_only_what_is_true() {
    for encoding in [json!({"name": "tuned", "version": 0}), json!({"name": "gone", "version": 1})]
    {
        let desk = Desk::new();
        certify(&desk, "count dials.json");
        replace_refutation(&desk, encoding);
        assert_proves(&desk, "dials.json", json!("count"), json!("encoding"));

        desk.write("proof/solutions.txt", "");
        edit(&desk, "proof/certificate.json", |manifest| {
            (manifest["count"], manifest["lines"]) = (json!("0"), json!(0));
        });
        edit(&desk, "result", |result| result["count"] = json!("0"));
        let refused = desk.run("verify dials.json result --proof proof --json").exits(4);
        assert_eq!(refused.says("has a model").json()["valid"], false);
        desk.assert_tidy();
    }
}

#[test]
fn a_limit_on_a_fresh_refutation_proves_nothing() {
    let desk = Desk::new();
    desk.run("generate crucible --size 100x100 -o city").exits(0);
    let result = desk.run("solve city --engine search --json").exits(0);
    desk.write("result", &result.out);
    certify_by_hand(&desk, &result.json());
    replace_refutation(&desk, json!({"name": "textbook", "version": 0}));
    let stopped = desk.run("verify city result --proof proof --json --memory 100M --timeout 5");
    assert_eq!(stopped.exits(3).json()["valid"], Value::Null);
}

/// Writes a manifest for the optimum of `city`.
fn certify_by_hand(desk: &Desk, result: &Value) {
    let manifest = json!({"format": 2, "puzzle": "crucible", "rules": result["rules"],
        "claim": "optimal", "cost": result["cost"], "basis": "encoding", "files": {},
        "text": desk.read("city")});
    fs::create_dir(desk.path("proof")).unwrap();
    desk.write("proof/certificate.json", manifest.to_string());
}

#[test]
fn a_count_of_zero_and_unsolvable_are_one_claim() {
    let desk = Desk::new();
    desk.run("generate dials --size 3x6x2 --unsolvable -o puzzle").exits(0);
    for (certified, claimed, proved) in
        [("count", "solve", "unsolvable"), ("solve", "count", "count")]
    {
        certify(&desk, &format!("{certified} puzzle"));
        desk.write("result", desk.run(&format!("{claimed} puzzle --json")).out);
        assert_proves(&desk, "puzzle", json!(proved), json!("encoding"));
    }
    certify(&desk, "count dials.json");
    desk.write("result", r#"{"status": "unsolvable"}"#);
    desk.run("verify dials.json result --proof proof").exits(4);
}

#[test]
fn a_certificate_that_has_no_use_is_named_as_unchecked() {
    let desk = Desk::new();
    desk.write("result", desk.run("solve dials.json --json").exits(0).out);
    desk.run("verify dials.json result --proof proof")
        .exits(0)
        .prints("Not checked: the certificate in proof");
}

#[test]
fn a_result_under_locks_is_no_claim_on_the_puzzle() {
    let desk = Desk::new();
    desk.run("generate dials --size 3x6x2 --unsolvable -o puzzle").exits(0);
    certify(&desk, "solve puzzle");
    desk.write("result", desk.run("solve puzzle --lock 0=1 --json").exits(1).out);
    desk.run("verify puzzle result --proof proof").exits(4).says("under locks");
}

#[test]
fn a_huge_certificate_is_refused_within_the_memory() {
    let desk = Desk::new();
    for (job, file) in [
        ("map.txt", "lower-bounds.txt"),
        ("map.txt", "certificate.json"),
        ("walled.txt", "closed-set.json"),
    ] {
        certify(&desk, &format!("solve {job}"));
        fs::File::create(desk.path("proof").join(file)).unwrap().set_len(8 << 30).unwrap();
        desk.run(&format!("verify {job} result --proof proof --memory 40M"))
            .exits(3)
            .says("needs about");
        fs::remove_dir_all(desk.path("proof")).unwrap();
    }
}

#[test]
fn an_elevator_with_too_many_states_rests_on_the_encoding() {
    let desk = Desk::new();
    let pairs =
        (0..30).map(|name| json!({"name": format!("e{name}"), "generator": 1, "microchip": 1}));
    desk.write("floors", json!({"pairs": pairs.collect_vec()}).to_string());
    let outcome = desk.run("solve floors --engine search --json --proof proof").exits(0);
    desk.write("result", outcome.says("states are too many").out);
    assert_proves(&desk, "floors", json!("optimal"), json!("encoding"));
}

#[test]
fn a_reused_folder_keeps_no_stale_proof_and_no_proof_replaces_the_puzzle() {
    let desk = Desk::new();
    let names = || {
        let entries = fs::read_dir(desk.path("proof")).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().join(" ")
    };
    certify(&desk, "solve map.txt");
    desk.write("proof/notes", "");
    certify(&desk, "solve walled.txt");
    assert_eq!(names(), "certificate.json closed-set.json notes");
    certify(&desk, "count dials.json");
    assert_eq!(names(), "certificate.json notes refutation.cnf refutation.drat solutions.txt");
    let before = contents(&desk, "proof");
    desk.run("solve dials.json --proof proof").exits(0).says("wrote no proof");
    assert_eq!(contents(&desk, "proof"), before);
    desk.run("solve dials.json --proof new").exits(0);
    assert!(!desk.path("new").exists());
    fs::copy(desk.path("dials.json"), desk.path("proof/solutions.txt")).unwrap();
    desk.run("count proof/solutions.txt --proof proof").exits(2);
}

/// Each name in a folder, with the bytes of its file.
fn contents(desk: &Desk, folder: &str) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let paths = fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.sorted().map(|path| (path.clone(), fs::read(path).ok())).collect()
}

/// The job must be refused before it prints a verdict, and change nothing.
#[track_caller]
fn assert_in_the_way(desk: &Desk, job: &str, folder: &str) {
    let before = contents(desk, folder);
    let refused = desk.run(&format!("{job} --proof {folder}")).exits(2).says("in the way");
    assert_eq!(refused.out, "");
    assert_eq!(contents(desk, folder), before);
}

#[test]
fn a_users_file_is_never_replaced_and_in_the_way_only_if_it_would_be() {
    for (job, name, is_in_the_way) in [
        ("solve map.txt", "certificate.json", true),
        ("solve map.txt", "refutation.cnf", true),
        ("solve map.txt", "refutation.drat", true),
        ("solve map.txt", "lower-bounds.txt", true),
        ("solve walled.txt", "closed-set.json", true),
        ("count dials.json", "solutions.txt", true),
        ("solve map.txt", "solutions.txt", false),
        ("solve map.txt", "reachable.txt", false),
        ("count dials.json", "closed-set.json", false),
    ] {
        let desk = Desk::new();
        desk.write(name, r#"{"format": 2}"#);
        if is_in_the_way {
            assert_in_the_way(&desk, job, ".");
        } else {
            desk.run(&format!("{job} --proof .")).exits(0).says("wrote the proof");
        }
        assert_eq!(desk.read(name), r#"{"format": 2}"#);
        desk.assert_tidy();
    }
}

#[test]
fn a_file_that_was_changed_is_no_longer_the_certificates() {
    let desk = Desk::new();
    certify(&desk, "count dials.json");
    desk.write("proof/solutions.txt", "mine");
    assert_in_the_way(&desk, "count dials.json", "proof");
    certify(&desk, "solve map.txt");
    assert_eq!(desk.read("proof/solutions.txt"), "mine");
    edit(&desk, "proof/certificate.json", |manifest| manifest["note"] = json!("mine"));
    assert_in_the_way(&desk, "solve map.txt", "proof");
    // Nothing tells a folder of format 1 from a user's own export and proof.
    fs::remove_file(desk.path("proof/certificate.json")).unwrap();
    assert_in_the_way(&desk, "solve map.txt", "proof");
}

#[test]
#[cfg(unix)]
fn no_link_folder_or_redirection_is_written_through() {
    let desk = Desk::new();
    certify(&desk, "count dials.json");
    desk.shell("ln proof/solutions.txt kept && cp kept copy").exits(0);
    desk.write("other.json", desk.read("dials.json").replace("\"target\": 3", "\"target\": 2"));
    certify(&desk, "count other.json");
    assert_eq!(desk.read("kept"), desk.read("copy"));

    for redirection in [">> proof/certificate.json", "2>> proof/solutions.txt"] {
        let script = format!(
            "rm -r proof; puzzlesat count dials.json --proof proof && puzzlesat count dials.json --proof proof {redirection}"
        );
        desk.shell(&script).exits(2);
    }
    desk.shell("puzzlesat count dials.json --json --proof . > certificate.json").exits(2);
    for obstacle in ["ln -s ../kept", "ln -s ../absent", "mkdir", "mkfifo"] {
        desk.shell(&format!("rm -r proof; mkdir proof; cd proof; {obstacle} solutions.txt"))
            .exits(0);
        desk.run("count dials.json --proof proof").exits(2).says("not an ordinary file");
    }
    assert_eq!(desk.read("kept"), desk.read("copy"));
    assert!(!desk.path("absent").exists());
    desk.run("count dials.json --proof map.txt").exits(2).says("cannot take a certificate");
}

#[test]
#[cfg(unix)]
fn a_lying_solver_gets_no_verdict_printed() {
    let desk = Desk::new();
    // Under this name it is asked for the proof too.
    desk.write("cadical", "#!/bin/sh\necho s UNSATISFIABLE; exit 20\n");
    desk.tool("chmod +x cadical").exits(0);
    for puzzle in [
        "valves/grid-8x8.json",
        "dials/wooden.txt",
        "elevator/three-pairs.txt",
        "crucible/small.txt",
        "blizzard/small.txt",
    ] {
        let file = crate::run::project("puzzles").join(puzzle);
        let flags = "--solver ./cadical --no-explanation --timeout 60 --proof proof";
        let outcome = desk.run(&format!("solve '{}' {flags}", file.display())).exits(4);
        assert_eq!(outcome.out, "");
    }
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
