//! Tables of known answers: the project's own puzzles, and the corpus.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::run::{Desk, KINDS, project};

struct Row {
    name: String,
    /// The file and its rule flags, ready for a command line.
    arguments: String,
    answer: String,
}

fn rows(folder: &Path) -> Vec<Row> {
    let table = std::fs::read_to_string(folder.join("answers.tsv")).unwrap();
    let row = |line: &str| {
        let [name, options, answer] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let arguments = format!("'{}' {options}", folder.join(name).display());
        Row { name: name.into(), arguments, answer: answer.into() }
    };
    let rows: Vec<Row> = table.lines().skip(1).map(row).collect();
    assert!(!rows.is_empty());
    rows
}

fn own_rows() -> impl Iterator<Item = Row> {
    KINDS.iter().chain(&["cards"]).flat_map(|kind| rows(&project(&format!("puzzles/{kind}"))))
}

fn corpus() -> PathBuf {
    std::env::var_os("PUZZLESAT_CORPUS")
        .expect("set PUZZLESAT_CORPUS to the corpus's folder")
        .into()
}

fn corpus_rows() -> Vec<Row> {
    rows(&corpus())
}

impl Row {
    /// Solves, and gives whether the puzzle is one with a count.
    fn solve(&self, engine: &str) -> bool {
        let outcome = Desk::new().run(&format!(
            "solve {} --engine {engine} --json --no-explanation --timeout 300",
            self.arguments
        ));
        let result = outcome.json();
        let counted = ["valves", "dials", "cards"].iter().any(|kind| result["puzzle"] == *kind);
        let solvable = self.answer != if counted { "0" } else { "none" };
        assert_eq!(
            outcome.status,
            Some((!solvable).into()),
            "{} on {engine}: {}",
            self.arguments,
            result["reason"]
        );
        if solvable && !counted {
            assert_eq!(result["cost"].to_string(), self.answer, "{} on {engine}", self.arguments);
            assert_eq!(result["optimal"], true);
        }
        counted
    }

    /// Certifies a cost, or that there is no solution, and gives the certificate's basis.
    fn certify(&self, engine: &str) -> Option<Value> {
        let has_count =
            ["valves/", "dials/", "cards/"].iter().any(|kind| self.arguments.contains(kind));
        if has_count && self.answer != "0" {
            return None;
        }
        let (desk, arguments) = (Desk::new(), &self.arguments);
        let solve =
            format!("solve {arguments} --engine {engine} --json --no-explanation --proof p");
        desk.write("result", desk.run(&solve).says("wrote the proof").out);
        let verified =
            desk.run(&format!("verify {arguments} result --proof p --json")).exits(0).json();
        match self.answer.parse::<u64>().ok().filter(|_| !has_count) {
            Some(cost) => assert_eq!(
                (&verified["proved"], &verified["cost"]),
                (&json!("optimal"), &json!(cost))
            ),
            None => assert_eq!(verified["proved"], "unsolvable", "{arguments}"),
        }
        (!has_count).then(|| verified["basis"].clone())
    }

    fn count(&self) {
        if self.answer != "some" {
            let count = Desk::new()
                .run(&format!("count {} --json --timeout 300", self.arguments))
                .exits(0)
                .json();
            assert_eq!(count["count"], self.answer, "{}", self.arguments);
        }
    }
}

#[test]
fn own_puzzles_have_their_answers() {
    for row in own_rows().filter(|row| !row.name.starts_with("large-")) {
        row.solve("search");
        if row.solve("sat") {
            row.count();
        }
    }
}

#[test]
#[ignore = "slow without --release"]
fn own_large_puzzles_have_their_answers() {
    for row in own_rows().filter(|row| row.name.starts_with("large-")) {
        let Ok(puzzle) = puzzlesat::Source::open(shlex::split(&row.arguments).unwrap().remove(0))
        else {
            panic!("{}", row.name)
        };
        let is_maze = puzzlesat::Kind::detect(&puzzle).unwrap().name() == "valves";
        if row.solve(if is_maze { "sat" } else { "search" }) {
            row.count();
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_by_sat() {
    let beyond_sat = ["dials/9x20x8.json", "dials/10x20x8.json"];
    for row in corpus_rows().iter().filter(|row| !beyond_sat.contains(&&*row.name)) {
        row.solve("sat");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_by_search() {
    let beyond_search = |name: &str| {
        name.starts_with("valves/")
            && ["20.", "40.", "x25", "x50", "x100"].iter().any(|size| name.contains(size))
    };
    for row in corpus_rows().iter().filter(|row| !beyond_search(&row.name)) {
        row.solve("search");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_certificates() {
    for row in corpus_rows() {
        // The certificate is the same from either engine, and search is the quicker.
        let engine = if row.name.starts_with("valves/") { "sat" } else { "search" };
        if let Some(basis) = row.certify(engine) {
            let expected = if row.name.contains("pairs-20") { "encoding" } else { "rules" };
            assert_eq!(basis, expected, "{}", row.arguments);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_counts() {
    corpus_rows()
        .iter()
        .filter(|row| row.name.starts_with("valves/") || row.name.starts_with("dials/"))
        .for_each(Row::count);
}

#[test]
#[ignore = "needs the corpus and cadical"]
fn corpus_real_inputs_make_the_trip() {
    for row in corpus_rows()
        .iter()
        .filter(|row| row.name.contains("/real-") && !row.arguments.contains("--part 2"))
    {
        let desk = Desk::new();
        desk.run(&format!("export {} -o f.cnf", row.arguments)).exits(0);
        desk.write("f.out", desk.tool("cadical -q f.cnf").exits(10).out);
        let decoded = desk.run("decode f.cnf f.out --json").exits(0);
        assert!(
            decoded.json().get("cost").is_none_or(|cost| row.answer.parse().ok() == cost.as_u64()),
            "{}",
            row.name
        );
        desk.write("result.json", decoded.out);
        desk.run(&format!("verify {} result.json", row.arguments)).exits(0);
        desk.run(&format!("export {} --twin -o f.cnf", row.arguments)).exits(0);
        desk.write("f.out", desk.tool("cadical -q f.cnf").exits(20).out);
        desk.run("decode f.cnf f.out").exits(1);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_files_as_people_publish_them() {
    let folder = corpus().with_file_name("faults");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    for line in table.lines().skip(1) {
        let [file, command, answer] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let outcome =
            Desk::new().run(&format!("{command} '{}' --json", folder.join(file).display()));
        if let Some(flag) = answer.strip_prefix("names ") {
            assert!((outcome.out + &outcome.errors).contains(flag), "{line}");
        } else {
            let result = outcome.exits(0).json();
            assert!(
                result["count"] == answer || result["cost"] == answer.parse::<u64>().unwrap(),
                "{line}"
            );
        }
    }
}
