//! Why a maze has no solution.

use std::collections::BTreeSet;
use std::time::Duration;

use itertools::Itertools;
use puzzlesat::{Budget, Explanation, Options, ProvedBy};
use serde_json::{from_value, json};

use crate::common::read;
use crate::random_mazes::mazes;
use crate::reference::Maze;

/// An elbow can serve either of two sprinklers, and the third is on the feed.
const FORK: &str = r#"{"junctions": ["end", {"name": "fork", "valve": "elbow"}, "end", "end"],
    "pipes": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[1, 3], [3, 0]]], "source": [0, 0],
    "sprinklers": [[[0, 0], [1, 0]], [[1, 1], [2, 0]], [[1, 3], [3, 0]]]}"#;

fn explain(text: &str, budget: &Budget) -> Explanation {
    read(text).explain(budget).unwrap().unwrap()
}

/// Each goal that some setting meets, so that only a clash of several can make the maze unsolvable.
fn with_every_possible_goal(maze: &Maze) -> Maze {
    let wet: BTreeSet<_> = maze.settings().flat_map(|spins| maze.wet(&spins)).collect();
    let pipes = maze.pipes.iter().chain(&maze.one_way).copied();
    Maze {
        sprinklers: pipes.filter(|ends| ends.iter().any(|end| wet.contains(end))).collect(),
        reach: wet.iter().map(|exit| exit[0]).dedup().collect(),
        ..maze.clone()
    }
}

#[test]
fn the_goals_named_are_unsolvable_together_and_none_is_needless() {
    let mut with_several = 0;
    for maze in mazes(7, 300)
        .flat_map(|maze| [with_every_possible_goal(&maze), maze])
        .filter(|maze| maze.solutions().is_empty())
    {
        let Explanation { details, complete, .. } = explain(&maze.text(), &Budget::default());
        let sprinklers = from_value(details["sprinklers"].clone()).unwrap();
        let core = Maze {
            sprinklers,
            reach: from_value(details["reach"].clone()).unwrap(),
            ..maze.clone()
        };
        assert!(complete && core.solutions().is_empty(), "{}", maze.text());
        assert!(core.sprinklers.iter().all(|sprinkler| maze.sprinklers.contains(sprinkler)));
        assert!(core.reach.iter().all(|junction| maze.reach.contains(junction)));

        let goals = core.sprinklers.len() + core.reach.len();
        for goal in 0..goals {
            let mut fewer = core.clone();
            match goal.checked_sub(core.sprinklers.len()) {
                None => _ = fewer.sprinklers.remove(goal),
                Some(goal) => _ = fewer.reach.remove(goal),
            }
            assert!(!fewer.solutions().is_empty(), "{}", maze.text());
        }
        with_several += usize::from(goals > 1);
    }
    assert!(with_several >= 20, "{with_several}");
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
fn without_time_every_goal_stays_a_suspect() {
    let explanation = explain(FORK, &Budget::default().within(Duration::ZERO));
    assert!(!explanation.complete);
    assert_eq!(explanation.details["sprinklers"].as_array().unwrap().len(), 3);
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
