//! The documents stay true: their commands run, their links lead somewhere, their CNFs are current.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use walkdir::WalkDir;

use crate::run::{Desk, KINDS, project};

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(project(folder)).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
}

/// The `sh` blocks of a page.
fn scripts(page: &str) -> Vec<String> {
    let text = fs::read_to_string(project(page)).unwrap().replace("\r\n", "\n");
    text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

fn desk_with_puzzles() -> Desk {
    let desk = Desk::new();
    for file in files("puzzles") {
        let copy = desk.path("").join(file.strip_prefix(project("")).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    desk
}

#[test]
#[cfg(unix)]
fn the_readmes_commands_run() {
    let desk = desk_with_puzzles();
    let script = scripts("README.md").concat().replace("cargo run --release --", "puzzlesat");
    let outputs: Vec<String> = script
        .lines()
        .filter(|line| !line.starts_with("cargo "))
        .map(|line| desk.shell(&format!("set -o pipefail; {line}")).exits(0).out)
        .collect();
    assert!(outputs.len() >= 5, "{script}");
    let readme = fs::read_to_string(project("README.md")).unwrap().replace("\r\n", "\n");
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(outputs[0].starts_with(shown), "{}", outputs[0]);
}

/// What the lesson's scripts print at small sizes, and where they ran.
fn lesson(with_maxsat: bool) -> (Desk, String) {
    let mut steps = scripts("docs/sat-vs-search.md");
    steps.retain(|script| with_maxsat || !script.contains("rc2.py"));
    let desk = Desk::new();
    let out =
        desk.shell(&format!("set -e -o pipefail; SIDES='3 4'\n{}", steps.concat())).exits(0).out;
    (desk, out)
}

#[test]
#[cfg(unix)]
fn the_lesson_runs_and_prints_the_clauses_that_it_shows() {
    let (desk, out) = lesson(false);
    let page = fs::read_to_string(project("docs/sat-vs-search.md")).unwrap();
    let clauses = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(out.contains(clauses), "{out}");
    assert_eq!(out.matches("Solved: 4 heat lost").count(), 2, "{out}");
    assert!(["routes.svg", "mazes.svg"].iter().all(|plot| desk.read(plot).starts_with("<svg")));
}

#[test]
#[ignore = "needs rc2.py"]
fn the_lesson_runs_with_maxsat_too() {
    assert_eq!(lesson(true).1.matches("Solved: ").count(), 5);
}

#[test]
#[cfg(unix)]
fn the_commands_on_certificates_run() {
    let script = format!("set -e; {}", scripts("docs/certificates.md").concat());
    desk_with_puzzles()
        .shell(&script)
        .exits(0)
        .prints("Proved: optimal")
        .prints(r#""proved":"count""#);
}

#[test]
#[ignore = "needs cadical"]
fn the_trip_through_another_solver_runs_as_written() {
    Desk::new()
        .shell(&scripts("docs/dimacs.md")[0])
        .prints("the solution is valid")
        .prints("s UNSATISFIABLE");
}

/// The one script of the page on other programs that has `word` in it.
pub fn recipe(word: &str) -> String {
    scripts("docs/dimacs.md")
        .into_iter()
        .filter(|script| script.contains(word))
        .exactly_one()
        .unwrap()
}

#[test]
#[ignore = "needs rate"]
fn rate_takes_the_proofs_as_written() {
    assert_checker_takes_proofs("rate proof/");
}

#[test]
#[ignore = "needs drat-trim"]
fn drat_trim_takes_the_proofs_as_written() {
    assert_checker_takes_proofs("drat-trim proof/");
}

/// The proofs are found by search, by propagation, and by a static bound after and before any clause.
fn assert_checker_takes_proofs(checker: &str) {
    let desk = desk_with_puzzles();
    desk.write("still.json", "[[[1]]]");
    for puzzle in
        ["puzzles/dials/one-column-off.json", "map.txt", "dials.json --target 99", "still.json"]
    {
        let script = format!("puzzlesat solve {puzzle} --proof proof\n{}", recipe(checker));
        desk.shell(&script).exits(0).prints("s VERIFIED");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn mallob_is_started_in_its_own_folder() {
    let desk = Desk::new();
    desk.write("mpirun", "#!/bin/sh\nshift 2; exec \"$@\"");
    desk.write("mallob", "#!/bin/sh\n[ -f \"${1#-mono=}\" ] && echo 's UNKNOWN' > \"${2#-s2f=}\"");
    desk.shell(&format!(
        "HOME=$PWD PATH=$PWD:$PATH; chmod +x mpirun mallob; mv mallob program; mkdir -p mallob/build
         mv program mallob/build/mallob; mv dials.json maze.json; {}",
        recipe("mallob")
    ))
    .exits(3)
    .prints("gave up at a limit of its own");
}

#[test]
#[ignore = "needs GNU parallel and Python"]
fn the_shards_add_up_as_written() {
    let desk = Desk::new();
    fs::copy(project("puzzles/valves/grid-8x8.json"), desk.path("maze.json")).unwrap();
    let [parallel, slurm, sum] = &scripts("docs/counting.md")[..] else { panic!("three scripts") };
    desk.shell(&format!("set -e; {parallel}{sum}")).exits(0).prints("3780 16 True");
    assert_eq!(desk.read("solutions.txt").lines().count(), 3780);
    fs::remove_file(desk.path("counts.jsonl")).unwrap();
    let array = format!("set -e; for SLURM_ARRAY_TASK_ID in $(seq 64); do\n{slurm}done; {sum}");
    desk.shell(&array).exits(0).prints("3780 64 True");
}

#[test]
fn the_smallest_cnfs_are_current() {
    for kind in KINDS.into_iter().chain(["cards"]) {
        let puzzle = files(&format!("puzzles/{kind}"))
            .find(|file| file.file_stem().is_some_and(|stem| stem == "smallest"))
            .unwrap();
        let cnf = Desk::new().run(&format!("export '{}'", puzzle.display())).exits(0).out;
        let shown = project(&format!("encodings/{kind}.cnf"));
        if std::env::var_os("PUZZLESAT_UPDATE").is_some() {
            fs::write(&shown, &cnf).unwrap();
        }
        let stored = fs::read_to_string(&shown).unwrap();
        assert!(stored.lines().eq(cnf.lines()), "renew {shown:?} with PUZZLESAT_UPDATE=1");
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        let kept = |letter: &char| letter.is_alphanumeric() || " -".contains(*letter);
        let words: String = heading.chars().filter(kept).collect();
        words.trim().to_lowercase().replace(' ', "-")
    };
    let pages = ["README.md", "docs", "encodings"].into_iter().flat_map(files);
    for page in pages.filter(|file| file.extension().is_some_and(|ending| ending == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            assert!(target.exists(), "{page:?} links to {link}");
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| anchor(line) == heading), "{page:?} links to {link}");
            }
        }
    }
}
