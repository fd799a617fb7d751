//! Boards under `--goal` and `--wrap`, and the table of files as people publish them.

use std::path::PathBuf;

use serde_json::json;

use crate::run::Desk;

/// Four ends, which pair up in two ways and never all join.
const ENDS: &str = "╷╷\n╷╷\n";

#[test]
fn the_goal_is_kept_in_results_exports_and_certificates() {
    let desk = Desk::new();
    desk.write("board", ENDS);
    desk.run("solve board").exits(2).says("--goal net").says("--goal loop");
    desk.run("solve board --goal ring").exits(2).says("net, loop");
    desk.run("count board --goal net").exits(0).prints("try --goal loop");

    let counted = desk.run("count board --goal loop --json --proof counted").exits(0);
    assert_eq!(counted.json()["rules"], json!({"goal": "loop"}));
    assert_eq!(counted.json()["count"], "2");
    desk.write("count", counted.out);
    desk.run("verify board count --proof counted").exits(0);
    desk.run("verify board count --proof counted --goal net").exits(2).says("--goal loop");
    desk.run("export board --goal loop").exits(0).prints("c rule goal loop");

    // A result that names no goal is of Net, and the certificate of a loop is none for it.
    let mut refuted = desk.run("solve board --goal net --json --proof refuted").exits(1).json();
    refuted["rules"] = json!({});
    desk.write("none", refuted.to_string());
    desk.run("verify board none --proof refuted").exits(0);
    desk.run("verify board none --proof refuted --goal loop").exits(4);
}

#[test]
fn a_board_that_needs_wrap_says_so_and_is_certified_with_it() {
    let desk = Desk::new();
    desk.write("board", r#"{"width": 3, "height": 1, "tiles": [1, 0, 1]}"#);
    desk.run("solve board").exits(1).prints("try --wrap");
    desk.run("count board").exits(0).prints("try --wrap");
    desk.write("count", desk.run("count board --wrap --json --proof p").exits(0).out);
    desk.run("verify board count --proof p").exits(0).prints("--wrap");
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_of_published_shapes() {
    let corpus = PathBuf::from(std::env::var_os("PUZZLESAT_CORPUS").expect("set PUZZLESAT_CORPUS"));
    let folder = corpus.with_file_name("published");
    let desk = Desk::new();
    for file in std::fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        desk.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    for line in desk.read("expected.tsv").lines().skip(1) {
        let [file, command, exit, answer, says, avoids] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let outcome = desk.run(&format!("{command} {file}"));
        let message = outcome.out + &outcome.errors;
        assert!(exit.is_empty() || outcome.status == exit.parse().ok(), "{line}\n{message}");
        assert!(message.contains(says), "{line}\n{message}");
        assert!(avoids.is_empty() || !message.contains(avoids), "{line}\n{message}");
        if !answer.is_empty() {
            let result = desk.run(&format!("{command} {file} --json")).json();
            let cost = result["cost"].to_string();
            assert!(result["count"] == answer || cost == answer, "{line}\n{result}");
        }
    }
}
