//! The easiest grade of the hard benchmark set has the answers that its table gives.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use puzzlesat::{BenchmarkSet, Budget, Cnf};

use crate::common;

/// The text of each file, by its name.
type Files = BTreeMap<String, String>;

fn files(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    entries.map(read).collect()
}

fn easiest(seed: u64) -> Files {
    let (folder, mut set) = (tempfile::tempdir().unwrap(), BenchmarkSet::default());
    (set.hard, set.grades, set.seed) = (true, Some(1), seed);
    set.write(folder.path(), &Budget::default()).unwrap();
    files(folder.path())
}

fn rows(files: &Files) -> Vec<BTreeMap<&str, &str>> {
    let mut lines = files[BenchmarkSet::TABLE].lines().map(|line| line.split('\t'));
    let columns = lines.next().unwrap();
    lines.map(|cells| columns.clone().zip_eq(cells).collect()).collect()
}

#[test]
fn a_solver_gives_the_expected_answers_and_its_models_are_solutions() {
    for files in [0, u64::MAX].map(easiest) {
        assert_eq!(rows(&files).len(), 2 * 5, "two for each kind but cards");
        for row in rows(&files) {
            let text = files[row["file"]].as_bytes();
            let output = common::solver_output(text);
            assert!(output.starts_with(&format!("s {}\n", row["expected"])), "{row:?}");
            let mut cnf = Cnf::read(row["file"], text).unwrap();
            let report = cnf.instance().unwrap().decode(&mut cnf, "output", output.as_bytes());
            let report = report.unwrap();
            if row["expected"] == "SATISFIABLE" {
                assert!(report.solution.is_some(), "{row:?}");
                assert_eq!(report.cost, row["bound"].parse().ok(), "{row:?}");
            }
        }
    }
}

#[test]
fn the_table_says_how_each_answer_is_known() {
    let files = easiest(0);
    let known_by = rows(&files).iter().map(|row| row["known_by"]).join(" ");
    assert_eq!(known_by, "search ".repeat(6) + "planted parity planted total");
}

#[test]
fn the_seed_decides_every_puzzle_but_the_elevator() {
    let (first, second) = (easiest(1), easiest(2));
    assert!(first == easiest(1));
    for (one, other) in rows(&first).iter().zip_eq(rows(&second)) {
        let is_same = first[one["file"]] == second[other["file"]];
        assert_eq!(is_same, one["puzzle"] == "elevator", "{one:?}");
    }
}

#[test]
#[cfg(feature = "cli")]
fn the_command_writes_the_same_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_puzzlesat"));
    command.arg("family").arg(folder.path()).args(["--hard", "--grades", "1", "--seed", "3"]);
    assert!(command.output().unwrap().status.success());
    assert!(files(folder.path()) == easiest(3));
}
