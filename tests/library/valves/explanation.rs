//! Why a maze has no solution.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{Budget, ErrorKind, Explanation, Options, ProvedBy};
use serde_json::{from_value, json};

use super::random_mazes::maze;
use super::reference::Maze;
use crate::common::{read, seeded};

/// An elbow can serve either of two sprinklers, and the third is on the feed.
const FORK: &str = r#"{"junctions": ["end", {"name": "fork", "valve": "elbow"}, "end", "end"],
    "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[1, 3], [3, 0]]], "source": [0, 0],
    "sprinklers": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[1, 3], [3, 0]]]}"#;

fn explain(text: &str, budget: &Budget) -> Explanation {
    read(text).explain(budget).unwrap().unwrap()
}

/// Each goal that some setting meets, so that only a clash of several can make the maze unsolvable.
fn with_every_possible_goal(maze: Maze) -> Maze {
    let wet: BTreeSet<_> = maze.settings().flat_map(|spins| maze.wet(&spins)).collect();
    let pipes = maze.pipes.iter().chain(&maze.one_way).copied();
    Maze {
        sprinklers: pipes.filter(|ends| ends.iter().any(|end| wet.contains(end))).collect(),
        reach: wet.iter().map(|exit| exit[0]).dedup().collect(),
        ..maze
    }
}

/// The goals of a complete explanation, as a maze that has only those.
fn blamed(maze: &Maze) -> Maze {
    let Explanation { details, complete, .. } = explain(&maze.text(), &Budget::default());
    assert!(complete);
    Maze {
        sprinklers: from_value(details["sprinklers"].clone()).unwrap(),
        reach: from_value(details["reach"].clone()).unwrap(),
        ..maze.clone()
    }
}

/// The maze without each of its goals in turn.
fn with_a_goal_less(maze: &Maze) -> impl Iterator<Item = Maze> {
    (0..maze.sprinklers.len() + maze.reach.len()).map(|goal| {
        let mut fewer = maze.clone();
        match goal.checked_sub(maze.sprinklers.len()) {
            None => _ = fewer.sprinklers.remove(goal),
            Some(goal) => _ = fewer.reach.remove(goal),
        }
        fewer
    })
}

fn unsolvable(mazes: impl Strategy<Value = Maze>) -> impl Strategy<Value = Maze> {
    mazes.prop_filter("it has a solution", |maze| maze.solutions().is_empty())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_goals_named_are_unsolvable_together_and_none_is_needless(
        maze in prop_oneof![unsolvable(maze()), unsolvable(maze().prop_map(with_every_possible_goal))]
    ) {
        let core = blamed(&maze);
        prop_assert!(core.solutions().is_empty());
        prop_assert!(core.sprinklers.iter().all(|sprinkler| maze.sprinklers.contains(sprinkler)));
        prop_assert!(core.reach.iter().all(|junction| maze.reach.contains(junction)));
        prop_assert!(with_a_goal_less(&core).all(|fewer| !fewer.solutions().is_empty()));
    }

    #[test]
    fn explaining_a_solvable_maze_is_an_error(
        maze in maze().prop_filter("it has no solution", |maze| !maze.solutions().is_empty())
    ) {
        let error = read(&maze.text()).explain(&Budget::default()).unwrap_err();
        prop_assert_eq!(error.kind(), ErrorKind::Wrong);
        prop_assert!(error.message().contains("has a solution"), "{}", error);
    }
}

#[test]
fn the_text_names_the_sprinklers() {
    assert_eq!(
        explain(FORK, &Budget::default()).text,
        "These 2 cannot get water together. Drop any one of them, and the rest can get water:\n  \
         the sprinkler between [\"fork\", 1] and [2, 0]\n  the sprinkler between [\"fork\", 3] and [3, 0]"
    );
}

#[test]
fn without_time_no_goal_is_blamed() {
    assert_eq!(read(FORK).explain(&Budget::default().within(Duration::ZERO)), Ok(None));
}

#[test]
fn a_huge_board_gets_no_explanation() {
    let straights = format!("600x600:{}", "5".repeat(600 * 600));
    assert_eq!(read(&straights).explain(&Budget::default()), Ok(None));
}

#[test]
fn a_goal_cut_off_from_the_source_needs_no_solver() {
    let text = r#"{"junctions": ["end", "tee", "tee"], "one_way": [[[0, 0], [1, 0]], [[2, 0], [1, 1]]],
        "source": [0, 0], "reach": [1, 2]}"#;
    let report = read(text).solve(&Options::default()).unwrap();
    assert_eq!(report.proved_by, Some(ProvedBy::Bound));
    assert_eq!(report.reason.unwrap(), "no spins bring water to junction 2");
    assert_eq!(explain(text, &Budget::default()).details["reach"], json!([2]));
}
