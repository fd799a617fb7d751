//! Hints are exactly the forced choices, and say why.

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{Difficulty, Engine, Hint, Instance, Locks, Options};

use super::puzzles::locked_puzzles;
use crate::common::{read, seeded};

pub fn walk(instance: &Instance, options: &Options) -> (Vec<Hint>, Option<Difficulty>) {
    let mut hints = Vec::new();
    let grade = instance.hints(options, |hint| hints.push(hint.clone())).unwrap();
    (hints, grade)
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
