//! Hints are exactly the forced choices, and say why.

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{Difficulty, Engine, Hint, Instance, Kind, Locks, Options};
use serde_json::json;

use super::puzzles::{locked_puzzles, recipe};
use crate::common::{read, seeded};

pub fn walk(instance: &Instance, options: &Options) -> (Vec<Hint>, Option<Difficulty>) {
    let mut hints = Vec::new();
    let grade = instance.hints(options, |hint| hints.push(hint.clone())).unwrap();
    (hints, grade)
}

fn assert_is_short(hint: &Hint) {
    assert!(hint.why.split_whitespace().count() <= 100, "{}", hint.why);
    let conclusion = hint.why.split_inclusive(". ").next().unwrap();
    if let Some(value) = hint.value {
        assert!(conclusion.contains(" must be at ") && conclusion.contains(&format!(" {value}")));
    }
    if let Some(argument) = &hint.argument {
        assert!(argument.starts_with(conclusion) && argument.len() > hint.why.len(), "{hint:?}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn hints_are_the_forced_choices((puzzle, locks) in locked_puzzles(), searches: bool) {
        let (instance, solutions) = (read(&puzzle.text), puzzle.keeping(&locks));
        let engine = if searches { Engine::Search } else { Engine::Sat };
        let options = Options::default().engine(engine).locks(locks.clone());
        let ((hints, grade), first) = (walk(&instance, &options), instance.hint(&options).unwrap());
        prop_assert_eq!(hints.first().and_then(|hint| hint.choice), first.choice);
        prop_assert_eq!(first.undo.is_some(), solutions.is_empty());
        prop_assert_eq!(grade.is_none(), solutions.is_empty());
        if let Some(undo) = first.undo {
            let solves_without = |undone: &[usize]| {
                let kept: Locks = locks.iter().filter(|lock| !undone.contains(&lock.0)).collect();
                !puzzle.keeping(&kept).is_empty()
            };
            prop_assert_eq!(undo.is_empty(), puzzle.solutions.is_empty());
            prop_assert!(undo.is_empty() || solves_without(&undo));
            for fewer in undo.iter().copied().combinations(undo.len().saturating_sub(1)) {
                prop_assert!(!solves_without(&fewer));
            }
            return Ok(());
        }
        hints.iter().for_each(assert_is_short);
        let values = instance.choice_names().unwrap().values;
        let free = (0..values.len()).filter(|&it| values[it] > 1 && locks.get(it).is_none());
        let forced = free.filter_map(|choice| {
            Some((choice, solutions.iter().map(|it| it[choice]).all_equal_value().ok()?))
        });
        let hinted = hints.iter().filter_map(|hint| hint.choice.zip(hint.value)).sorted();
        prop_assert_eq!(hinted.collect_vec(), forced.collect_vec());
        prop_assert_eq!(hints.iter().any(|hint| hint.open.is_some()), solutions.len() > 1);
    }

    #[test]
    fn idle_choices_mix_freely_in_some_solution((puzzle, locks) in locked_puzzles()) {
        let solutions = puzzle.keeping(&locks);
        let idle = read(&puzzle.text).idle_choices(&Options::default().locks(locks)).unwrap();
        let is_listed = |values: &&Vec<u32>| idle.iter().all(|it| it.values.contains(&values[it.choice]));
        let rest = |values: &Vec<u32>| {
            let mut rest = values.clone();
            idle.iter().for_each(|it| rest[it.choice] = 0);
            rest
        };
        let largest = solutions.iter().filter(is_listed).map(rest).counts().into_values().max();
        let mixes: usize = idle.iter().map(|it| it.values.len()).product();
        prop_assert_eq!(largest.unwrap_or(1), mixes);
    }
}

fn first_reason(text: &str) -> String {
    read(text).hint(&Options::default()).unwrap().why
}

#[test]
fn a_hint_names_the_sprinkler_that_would_stay_dry() {
    let maze = r#"{"junctions": [{"connections": [[]]}, {"name": "gate", "connections": [[1], [-1], []]},
        {"connections": [[]]}], "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]]], "source": [0, 0],
        "sprinklers": [[[1, 1], [2, 0]]]}"#;
    assert_eq!(
        first_reason(maze),
        "Valve \"gate\" must be at spin 0. \
         At spin 1 or 2, the sprinkler between valve \"gate\" and valve 2 would stay dry."
    );
}

#[test]
fn a_hint_draws_a_tile_and_says_where_it_is() {
    assert_eq!(
        first_reason("2x2:3311"),
        "Valve 0 (row 0, column 0) must be at spin 3 (┌). \
         At spin 0 (└), 1 (┘) or 2 (┐), an arm would be wasted on the edge or a wall."
    );
}

#[test]
fn a_hint_draws_a_hexagon_with_arrows() {
    assert!(
        first_reason(r#"{"width": 1, "height": 2, "tiles": [1, 1]}"#)
            .starts_with("Valve 0 (row 0, column 0) must be at spin 5 (↘).")
    );
}

#[test]
fn a_hint_adds_up_a_column() {
    assert_eq!(
        first_reason(r#"{"target": 7, "dials": [[[3, null]], [[1, 5], [6, 4]]]}"#),
        "Dial 1 must be at turn 1. At turn 0, column 0 would sum to 3 + 6 = 9, not 7."
    );
}

#[test]
fn twin_spins_and_dry_valves_are_pointed_out() {
    let maze = r#"{"junctions": [{"connections": [[]]}, {"connections": [[2], [], [2], []]},
        {"connections": [[]]}, {"connections": [[1], [-1], []]}], "source": [0, 0],
        "pipes": [[[0, 0], [1, 0]], [[1, 2], [2, 0]]], "sprinklers": [[[1, 2], [2, 0]]]}"#;
    let idle = read(maze).idle_choices(&Options::default()).unwrap();
    assert_eq!(
        idle.iter().map(|choice| &choice.why).collect_vec(),
        [
            "valve 1: spins 0 and 2 are twins, as the valve is symmetric",
            "valve 3: no water can ever run through it, so its spin never matters"
        ]
    );
}

#[test]
fn hard_hints_are_short_and_keep_their_argument() {
    for (kind, size) in [("dials", &[4, 8, 3][..]), ("valves", &[6, 6])] {
        let mut summarised = 0;
        for seed in 0..4 {
            let mut recipe = recipe(size, seed);
            recipe.difficulty = Some(Difficulty::Hard);
            let puzzle = Kind::named(kind).unwrap().generate(&recipe, &Default::default()).unwrap();
            let (hints, _) = walk(&puzzle, &Options::default());
            hints.iter().for_each(assert_is_short);
            summarised += hints.iter().filter(|hint| hint.argument.is_some()).count();
        }
        assert!(summarised > 0, "{kind}");
    }
}

#[test]
fn long_names_and_long_lists_leave_a_hint_short() {
    for words in [7, 200] {
        let name = |index: usize| format!("{}{index}", "very ".repeat(words));
        let valve = |index| json!({"name": name(index), "connections": [[1], [-1], []]});
        let maze = json!({"junctions": (0..20).map(valve).collect_vec(), "source": [0, 0],
            "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]]], "sprinklers": [[[1, 1], [2, 0]]]});
        let (hints, _) = walk(&read(&maze.to_string()), &Options::default());
        assert_eq!(hints.iter().map(|hint| hint.open).collect_vec(), [None, Some(19)]);
        hints.iter().for_each(assert_is_short);
    }
}

#[test]
fn a_valve_is_never_its_own_neighbour() {
    assert_eq!(
        first_reason("1x3w:285").split_inclusive(". ").nth(1).unwrap(),
        "At spin 1 (╴), its arm on the left would be wasted on a pipe that leads back to it. "
    );
    for board in ["1x3w:285", "3x1w:145", "1x2w:11", "1x4w:1551", "2x2w:3311", "2x3w:137111"] {
        let hints = walk(&read(board), &Options::default()).0;
        for (choice, hint) in hints.iter().filter_map(|hint| Some((hint.choice?, hint))) {
            for words in ["it and", "no arm of", "that of"] {
                assert!(!hint.why.contains(&format!("{words} valve {choice} ")), "{}", hint.why);
            }
        }
    }
    let maze = r#"{"junctions": [{"connections": [[]]}, {"connections": [[1], [], []]}], "source": [0, 0],
        "pipes": [[[0, 0], [1, 0]], [[1, 1], [1, 2]]], "sprinklers": [[[1, 1], [1, 2]]]}"#;
    assert!(first_reason(maze).ends_with("between exits 1 and 2 of valve 1 would stay dry."));
}
