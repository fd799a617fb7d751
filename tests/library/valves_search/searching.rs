use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use puzzlesat::{
    BigUint, Budget, Engine, Instance, Options, Random, Rules, Scope, Shard, Solutions, Status,
    Value,
};
use serde_json::json;

use super::{by_search, generate, loose, unplaced};
use crate::common::{listed, read, read_with, seeded};
use crate::valves::random_mazes::case;
use crate::valves::reference::{Junction, Maze, Source};

fn scope(distinct_flow: bool, shard: usize, shards: usize) -> Scope {
    let mut scope = Scope::default();
    (scope.distinct_flow, scope.shard) =
        (distinct_flow, format!("{shard}/{shards}").parse::<Shard>().unwrap());
    scope
}

fn count(maze: &Instance, scope: Scope) -> BigUint {
    let count = maze.count(&by_search(), scope).unwrap();
    assert_eq!(count.stopped, None);
    count.solutions
}

fn status(maze: &Instance) -> Status {
    maze.solve(&by_search()).unwrap().status
}

/// Holds every job of the search to brute force, with and without settling before it.
fn agrees_with_brute_force(text: &str, reference: &Maze, shards: usize) {
    let (maze, truth) = (read(text), reference.solutions());
    let mut unaided = by_search();
    unaided.settle = false;
    for options in [by_search(), unaided] {
        let expected = if truth.is_empty() { Status::Unsolvable } else { Status::Solved };
        assert_eq!(maze.solve(&options).unwrap().status, expected);
        let scopes = |flows| (1..=shards).map(move |shard| scope(flows, shard, shards));
        let counts = scopes(false).map(|scope| maze.count(&options, scope).unwrap().solutions);
        assert_eq!(counts.sum::<BigUint>(), truth.len().into());
        let list =
            |flows| scopes(flows).flat_map(|scope| listed(&maze, &options, scope)).collect_vec();
        assert!(list(false).iter().sorted().eq(&truth));
        let flows: BTreeSet<_> = truth.iter().map(|spins| reference.wet(spins)).collect();
        assert!(list(true).iter().map(|spins| reference.wet(spins)).sorted().eq(flows));
    }
}

/// A generated 3x3 maze that has lost sprinklers and gained one-way pipes. These have just enough
/// arms, or one or two to spare.
fn small_grid() -> impl Strategy<Value = Maze> {
    let marks = || vec(weighted(0.15), 13);
    (0..1000u64, marks(), prop::option::of(marks())).prop_map(|(seed, lost, one_way)| {
        let maze = unplaced(&[3, 3], seed);
        let junction = |junction: &Value| {
            let connections: Vec<Vec<i64>> =
                serde_json::from_value(junction["connections"].clone()).unwrap();
            let max_spin = junction["max_spin"].as_u64().unwrap_or(connections.len() as u64) as u32;
            Junction { connections, max_spin }
        };
        let junctions = maze["junctions"].as_array().unwrap().iter().map(junction).collect();
        let split = |key: &str, marks: Vec<bool>| {
            let pipes: Vec<[[usize; 2]; 2]> = serde_json::from_value(maze[key].clone()).unwrap();
            let mut marks = marks.into_iter();
            pipes.into_iter().partition::<Vec<_>, _>(|_| marks.next() == Some(true))
        };
        let (one_way, pipes) = split("pipes", one_way.unwrap_or_default());
        let sprinklers = split("sprinklers", lost).1;
        Maze { pipes, one_way, sprinklers, ..Maze::bare(junctions, Source::Exit([9, 0])) }
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn random_mazes_agree_with_brute_force((text, maze) in case(), shards in 1..=3usize) {
        agrees_with_brute_force(&text, &maze, shards);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn small_grids_agree_with_brute_force(maze in small_grid()) {
        agrees_with_brute_force(&maze.text(), &maze, 1);
    }
}

/// An empty place adds nothing to the arms, so the arm rule still leaves the sweep nothing to do.
#[test]
fn arms_are_counted_around_empty_places() {
    let comb = |teeth: usize| {
        format!(
            "╶{}╴\n{}",
            "┬─".repeat(teeth),
            format!(".{}\n", "│.".repeat(teeth)).repeat(teeth) + "." + &"╵.".repeat(teeth)
        )
    };
    let mut unaided = by_search();
    unaided.settle = false;
    let maze = read(&comb(20));
    assert_eq!(maze.count(&unaided, Scope::default()).unwrap().solutions, 1u32.into());
    let net = Rules::new().with_text("goal", "net").unwrap();
    let short_of_an_arm = read_with(&comb(20).replacen('┬', "─", 1), &net);
    assert_eq!(short_of_an_arm.solve(&unaided).unwrap().stats.states, Some(0));
}

#[test]
fn larger_grids_have_the_count_that_sat_finds() {
    for seed in 0..12 {
        let maze = generate(&[6, 5], seed, Solutions::Some);
        let by_sat = maze.count(&Options::default().engine(Engine::Sat), Scope::default()).unwrap();
        assert_eq!(count(&maze, Scope::default()), by_sat.solutions, "seed {seed}");
    }
}

/// Another numbering means another order of the sweep, and one lopsided valve other frontiers.
#[test]
fn a_count_too_large_to_list_depends_on_neither_order_nor_shards() {
    let mut maze = loose(&[13, 8], 3, 12);
    let whole = count(&read(&maze.to_string()), Scope::default());
    assert!(whole.bits() > 64, "{whole}");

    let junctions = maze["junctions"].as_array().unwrap().clone();
    let mut order = (0..junctions.len()).collect_vec();
    Random::new(3).shuffle(&mut order);
    let renumber = |exit: &mut Value| exit[0] = order.iter().position(|&old| exit[0] == old).into();
    for key in ["pipes", "sprinklers"] {
        maze[key]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .flat_map(|ends| ends.as_array_mut().unwrap())
            .for_each(renumber);
    }
    renumber(&mut maze["source"]);
    let apart = json!({"connections": [[1], []], "max_spin": 1});
    maze["junctions"] = order.iter().map(|&old| junctions[old].clone()).chain([apart]).collect();
    let renumbered = read(&maze.to_string());
    assert_eq!(
        (1..=3).map(|shard| count(&renumbered, scope(false, shard, 3))).sum::<BigUint>(),
        whole
    );
}

#[test]
fn mazes_too_wide_for_a_whole_sweep_are_solved() {
    for seed in 0..3 {
        assert_eq!(status(&generate(&[24, 24], seed, Solutions::Some)), Status::Solved);
    }
}

#[test]
fn a_count_that_runs_out_of_memory_gives_a_lower_bound() {
    let maze = loose(&[22, 22], 0, 4);
    let options = by_search().budget(Budget::default().with_memory(1 << 20));
    let count = read(&maze.to_string()).count(&options, Scope::default()).unwrap();
    assert!(count.stopped.unwrap().contains("memory limit"));
    assert!(count.solutions > BigUint::ZERO);
}

/// Two of each fork's three spins let the water through, by one pipe or by two.
#[test]
fn a_long_chain_needs_no_deep_stack() {
    let length = 10_000;
    let fork = json!({"connections": [[1, 2], [1, 2], []]});
    let merge = json!({"connections": [[2], [1], []], "max_spin": 1});
    let junctions = (0..length).flat_map(|_| [fork.clone(), merge.clone()]);
    let pipes = (0..length).flat_map(|link| {
        let (fork, merge) = (2 * link, 2 * link + 1);
        [
            json!([[fork, 1], [merge, 0]]),
            json!([[fork, 2], [merge, 1]]),
            json!([[merge, 2], [merge + 1, 0]]),
        ]
    });
    let (end, source) = (2 * length, 2 * length + 1);
    let ends = vec![json!({"connections": [[]]}); 2];
    let maze = json!({"puzzle": "valves", "junctions": junctions.chain(ends).collect_vec(),
        "one_way": pipes.collect_vec(), "pipes": [[[source, 0], [0, 0]]], "source": [source, 0],
        "sprinklers": [[[end - 1, 2], [end, 0]]]});
    assert_eq!(count(&read(&maze.to_string()), Scope::default()), BigUint::from(1u32) << length);
}

/// A random graph has no narrow frontier.
#[test]
fn a_tangle_with_hundreds_of_pipes_on_the_frontier_is_solved() {
    for junctions in [250, 700] {
        let mut exits = (0..junctions).cartesian_product(0..4).collect_vec();
        Random::new(4).shuffle(&mut exits);
        let pipes = exits.chunks(2).collect_vec();
        let tee = json!({"connections": [[1, 2], [-1, 1], [-2, -1], []]});
        let maze = json!({"puzzle": "valves", "junctions": vec![tee; junctions], "pipes": pipes,
            "source": {"junction": 0}, "sprinklers": pipes[..junctions / 4]});
        assert_eq!(status(&read(&maze.to_string())), Status::Solved);
    }
}
