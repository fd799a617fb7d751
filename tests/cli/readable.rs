//! `export --readable`, and the pages that quote it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use itertools::{Itertools, iproduct};
use puzzlesat::{Export, Instance, Options, Rules, Source};
use serde_json::json;

use crate::run::{Desk, KINDS, MAP, Outcome, project};

const LEGEND: &str = "The variables by number";

/// A heading, and the numbered lines under it.
type Section<'a> = (&'a str, Vec<(usize, &'a str)>);

/// The opening, and the sections.
fn sections(text: &str) -> (&str, Vec<Section<'_>>) {
    let mut pieces = text.split("\n# ");
    let opening = pieces.next().unwrap();
    let sections = pieces.map(|piece| {
        let (heading, lines) = piece.split_once('\n').unwrap();
        let lines = lines.lines().map(|line| line.trim_start().split_once("  ").unwrap());
        (heading, lines.map(|(number, text)| (number.parse().unwrap(), text)).collect())
    });
    (opening, sections.collect())
}

/// A clause's weight, if it is soft, and its literals in ascending order.
type Clause = (Option<u64>, Vec<i64>);

fn read_clause(text: &str, numbers: &BTreeMap<&str, i64>) -> Clause {
    let lit = |text: &str| text.strip_prefix('¬').map_or_else(|| numbers[text], |it| -numbers[it]);
    if let Some((weight, paid)) = text.strip_prefix("pay ").and_then(|it| it.split_once(" if ")) {
        return (weight.parse().ok(), vec![-lit(paid)]);
    }
    let (premises, conclusions) = text.split_once(" → ").unwrap_or(("", text));
    let premises = premises.split_terminator(" ∧ ").map(|premise| -lit(premise));
    (None, premises.chain(conclusions.split(" ∨ ").map(lit)).sorted().collect())
}

fn dimacs_clauses(file: &str) -> Vec<Clause> {
    let weighted = file.contains("\nc wcnf ");
    let clause = |line: &str| {
        let mut words = line.split(' ').dropping_back(1);
        let weight = weighted.then(|| words.next()?.parse().ok()).flatten();
        (weight, words.map(|word| word.parse().unwrap()).sorted().collect())
    };
    file.lines().filter(|line| !line.starts_with(['c', 'p'])).map(clause).collect()
}

/// Gives the names of the rules and families.
fn assert_same_formula(desk: &Desk, export: &str) -> BTreeSet<String> {
    let text = desk.run(&format!("{export} --readable")).exits(0).out;
    let (opening, mut groups) = sections(&text);
    let (heading, legend) = groups.pop().unwrap();
    assert_eq!(heading, LEGEND);
    let numbers = legend.iter().map(|&(number, name)| match name.strip_prefix('¬') {
        Some(name) => (name, -(number as i64)),
        None => (name, number as i64),
    });
    let numbers: BTreeMap<&str, i64> = numbers.collect();
    assert_eq!(numbers.len(), legend.len());
    let by_number = numbers.keys().find(|name| name.contains('#'));
    assert_eq!(by_number, None, "{export} has a variable without a name of its own");

    let mut clauses = BTreeMap::new();
    for (rule, lines) in &groups {
        let group = lines.iter().map(|&(number, text)| (number, read_clause(text, &numbers)));
        let group = group.collect_vec();
        let variables = group.iter().flat_map(|(_, (_, lits))| lits).map(|lit| lit.abs());
        let row = format!("\n{:9}  {:9}  {rule}\n", variables.unique().count(), group.len());
        assert!(opening.contains(&row), "{export}: {row}{opening}");
        clauses.extend(group);
    }
    let dimacs = desk.run(export).exits(0).out;
    assert!(dimacs.contains(&format!("cnf {} {}\n", legend.len(), clauses.len())), "{export}");
    assert!(clauses.into_iter().eq((1..).zip(dimacs_clauses(&dimacs))), "{export}");

    let families = numbers.keys().map(|name| name.split(['(', '[']).next().unwrap()).counts();
    for (family, variables) in families.iter().filter(|family| *family.0 != "anything") {
        assert!(opening.contains(&format!("\n{variables:9}  {family}")), "{export}: {family}");
    }
    families.into_keys().chain(groups.iter().map(|group| group.0)).map(String::from).collect()
}

#[test]
fn it_is_the_dimacs_formula_under_the_names_of_the_pages() {
    let desk = Desk::new();
    KINDS.into_iter().for_each(|kind| desk.generate(kind));
    desk.write("spread", "[[[1, 90001, null]], [[7, 5, 333331], [1, 2, 3], [4, 50000, 6]]]");
    let example = |path| format!("'{}'", project(path).display());
    let puzzles = [
        ("blizzard", "blizzard --trips 2".into()),
        ("blizzard", "blizzard --format wcnf".into()),
        ("blizzard", "blizzard --bound 1".into()),
        ("crucible", "map.txt --min-run 1 --max-run 2".into()),
        ("crucible", "crucible --min-run 2 --max-run 4 --format wcnf".into()),
        ("elevator", "elevator --format wcnf".into()),
        ("elevator", "elevator --capacity 4 --bound 12".into()),
        ("elevator", "elevator --bound 1".into()),
        ("valves", "valves".into()),
        ("valves", example("encodings/valves.json") + " --twin"),
        ("valves", example("puzzles/valves/crossing.py")),
        ("dials", "dials --twin".into()),
        ("dials", "dials --target 9999".into()),
        ("dials", "spread --target 140003".into()),
    ];
    let net = ("valves", example("puzzles/valves/net-7x7-barriers.txt"));
    let cases = iproduct!(&puzzles, ["tuned", "textbook"]).chain([(&net, "tuned")]);
    let shared = fs::read_to_string(project("docs/dimacs.md")).unwrap();
    let mut unexplained = BTreeSet::new();
    for ((kind, puzzle), encoding) in cases {
        let pages = fs::read_to_string(project(&format!("encodings/{kind}.md"))).unwrap() + &shared;
        let names = assert_same_formula(&desk, &format!("export {puzzle} --encoding {encoding}"));
        let is_on_a_page = |name: &String| {
            ["`", "(", "["].iter().any(|end| pages.contains(&format!("`{name}{end}")))
        };
        unexplained
            .extend(names.into_iter().filter(|name| !is_on_a_page(name)).map(|it| (kind, it)));
    }
    assert_eq!(unexplained, BTreeSet::new());
}

/// The table of rules, and for each rule the longest clauses of two forms that fit a line.
fn excerpt(text: &str) -> String {
    let (opening, mut groups) = sections(text);
    groups.pop();
    let mut excerpt = opening.split("\nVariables  Family").next().unwrap().to_owned();
    for (rule, lines) in groups {
        let literals = |text: &str| text.split(['∧', '∨', '→']).map(str::trim).unique().count();
        let form = |text: &str| text.replace(char::is_numeric, "");
        let fitting = lines.iter().filter(|line| line.1.chars().count() <= 100 || lines.len() == 1);
        let longest = fitting.sorted_by_key(|line| Reverse(literals(line.1)));
        let shown = longest.unique_by(|line| form(line.1)).take(2).sorted();
        let lines = shown.map(|(number, text)| format!("{number:4}  {text}\n")).join("");
        excerpt += &format!("\n# {rule}\n{lines}");
    }
    excerpt
}

#[test]
fn the_pages_examples_are_current() {
    const OPENING: &str = "```text\n$ puzzlesat ";
    let pages = KINDS.iter().chain(&["cards"]).map(|kind| format!("encodings/{kind}.md"));
    for page in pages.map(|page| project(&page)).chain([project("docs/dimacs.md")]) {
        let stored = fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
        let mut pieces = stored.split(OPENING);
        let mut current = pieces.next().unwrap().to_owned();
        assert!(current.len() < stored.len(), "{page:?} has no example");
        for piece in pieces {
            let (command, rest) = piece.split_once('\n').unwrap();
            let desk = Desk::new();
            let mut run = desk.command(&format!("puzzlesat {command}"));
            let text = Outcome::of(run.current_dir(project(""))).exits(0).out;
            let shown = excerpt(&text);
            current +=
                &format!("{OPENING}{command}\n{shown}{}", &rest[rest.find("```").unwrap()..]);
        }
        if std::env::var_os("PUZZLESAT_UPDATE").is_some() {
            fs::write(&page, &current).unwrap();
        } else {
            assert!(stored == current, "renew {page:?} with PUZZLESAT_UPDATE=1");
        }
    }
}

#[test]
fn an_outline_has_the_first_clauses_of_each_rule() {
    let text = Desk::new().run("export map.txt --readable").exits(0).out;
    let map = Instance::read(&Source::new("map", MAP), &Rules::new()).unwrap();
    let outline = map.outline(&Options::default(), Export::default(), 2).unwrap();
    let (_, groups) = sections(&text);
    let outline = serde_json::to_value(outline).unwrap();
    assert_eq!(outline["bound"], 5);
    assert_eq!(outline["families"][0]["signature"], "at(row, column, axis, heat)");
    assert_eq!(outline["families"][0]["variables"], groups[2].1.len());
    for (index, (rule, lines)) in groups[..2].iter().enumerate() {
        let group = &outline["groups"][index];
        assert_eq!((&group["rule"], &group["clauses"]), (&json!(rule), &json!(lines.len())));
        assert_eq!(group["first"], json!(lines.iter().take(2).map(|line| line.1).collect_vec()));
    }
}

#[test]
fn it_takes_no_projection_and_is_refused_past_the_memory() {
    let desk = Desk::new();
    desk.run("export dials.json --readable --projection").exits(2).says("leave out --readable");
    desk.run("generate crucible --size 100x100 -o wide").exits(0);
    desk.run("export wide --bound 900 --readable --memory 200M").exits(3).says("too large");
}
