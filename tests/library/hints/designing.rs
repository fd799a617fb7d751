//! Puzzles of a given grade, and drafts that are made unique.

use proptest::prelude::*;
use puzzlesat::{Budget, Difficulty, ErrorKind, Instance, Kind, Options, Result, Scope, Source};

use super::deducing::walk;
use super::puzzles::{brute_force, puzzles, recipe};
use crate::common::read_with;
use crate::common::{listed, read, seeded};
use puzzlesat::Rules;

fn graded(kind: &str, size: &[usize], grade: Difficulty, seed: u64) -> Result<Instance> {
    let mut recipe = recipe(size, seed);
    recipe.difficulty = Some(grade);
    Kind::named(kind)?.generate(&recipe, &Budget::default())
}

#[test]
fn a_generated_puzzle_has_one_solution_and_its_grade() {
    let sizes: [(_, &[usize]); 4] =
        [("valves", &[6, 6]), ("valves", &[9, 7]), ("dials", &[]), ("dials", &[3, 6, 2])];
    for (kind, size) in sizes {
        for (seed, grade) in (0..).zip([Difficulty::Easy, Difficulty::Medium, Difficulty::Hard]) {
            let puzzle = read(&graded(kind, size, grade, seed).unwrap().to_text());
            assert_eq!(listed(&puzzle, &Options::default(), Scope::default()).len(), 1);
            assert_eq!(walk(&puzzle, &Options::default()).1, Some(grade), "{}", puzzle.to_text());
        }
    }
}

#[test]
fn a_size_or_kind_without_the_grade_says_so() {
    for (kind, size, cause) in [
        ("valves", &[2, 2][..], "every grade exists from 6x6 up"),
        ("dials", &[2, 6, 2], "three dials or more"),
        ("crucible", &[], "has no difficulty"),
    ] {
        let error = graded(kind, size, Difficulty::Hard, 0).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_draft_is_left_one_solution(draft in puzzles(), seed in 0..4u64) {
        let revised = read(&draft.text).make_unique(seed, &Budget::default());
        if draft.solutions.is_empty() {
            prop_assert_eq!(revised.unwrap_err().kind(), ErrorKind::Input);
            return Ok(());
        }
        let revision = revised.unwrap();
        let text = revision.instance.to_text_like(&Source::new("draft", &draft.text));
        prop_assert_eq!(brute_force(&read(&text)).len(), 1, "{}", text);
        prop_assert_eq!(revision.changes.is_empty(), draft.solutions.len() == 1);
    }
}

#[test]
fn one_sprinkler_is_enough_and_names_and_positions_stay() {
    let draft = r#"{"junctions": [{"name": "tap", "connections": [[]], "at": [0, 0.5]},
        {"connections": [[1], [-1], []]}, {"connections": [[1], [-1], []]}, {"connections": [[]]}],
        "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[2, 1], [3, 0]]], "source": [0, 0], "sprinklers": []}"#;
    let revision = read(draft).make_unique(0, &Budget::default()).unwrap();
    assert_eq!(revision.changes, ["added a sprinkler between valve 2 and valve 3"]);
    let text = revision.instance.to_text();
    assert!(text.contains(r#""name":"tap""#) && text.contains(r#""at":[0,0.5]"#), "{text}");
}

#[test]
fn no_valve_is_fixed_where_a_change_to_a_pipe_will_do() {
    // The fork feeds a ring in either direction, and both ways wet every pipe.
    let draft = r#"{"junctions": [{"connections": [[]]}, {"connections": [[1], [2], []], "max_spin": 2},
        {"connections": [[1], [1]], "max_spin": 1}], "source": [0, 0], "sprinklers": [[[1, 1], [2, 0]]],
        "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[1, 2], [2, 1]]]}"#;
    assert_eq!(brute_force(&read(draft)).len(), 2);
    for seed in 0..4 {
        let revision = read(draft).make_unique(seed, &Budget::default()).unwrap();
        assert!(matches!(&revision.changes[..], [only] if only.contains("one-way")));
        assert_eq!(revision.instance.choice_names().unwrap().values, [1, 2, 1]);
        assert_eq!(brute_force(&read(&revision.instance.to_text())).len(), 1);
    }
}

#[test]
fn a_maze_keeps_its_form() {
    let game = read("2x2w:3311");
    let (json, grid) = (game.to_json().unwrap().to_string(), game.to_grid().unwrap());
    for (draft, start) in
        [("2x2w:3311", "2x2w:"), (&json, "{"), (&grid, "valve grid"), ("┌┐\n└┘\n", "valve grid")]
    {
        let net = Rules::new().with_text("goal", "net").unwrap();
        let revision = read_with(draft, &net).make_unique(0, &Budget::default()).unwrap();
        let text = revision.instance.to_text_like(&Source::new("draft", draft));
        assert!(text.starts_with(start), "{text}");
        assert_eq!(brute_force(&read(&text)).len(), 1);
    }
}

#[test]
fn dials_in_plain_text_stay_so() {
    let draft = "target 3\n\ndial 1\n1 2 1 2\n\ndial 2\n. . . .\n2 1 2 1\n";
    let revision = read(draft).make_unique(0, &Budget::default()).unwrap();
    let text = revision.instance.to_text_like(&Source::new("draft", draft));
    assert!(text.starts_with("target 3\n") && revision.changes.len() <= 2, "{revision:?}\n{text}");
    assert_eq!(brute_force(&read(&text)).len(), 1);
}
