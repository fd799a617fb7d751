use std::collections::BTreeSet;

use itertools::Itertools;
use puzzlesat::{
    BigUint, Budget, Engine, Instance, Options, Random, Scope, Shard, Solutions, Status, Value,
};
use serde_json::json;

use crate::common::{listed, read};
use crate::plain::PlainMaze;
use crate::{by_search, generate, unplaced};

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

/// Holds every job of the search to brute force, and says whether the maze has a solution.
fn agrees_with_brute_force(plain: &PlainMaze, shards: usize) -> bool {
    let (text, truth) = (plain.text(), plain.solutions());
    let maze = read(&text);
    let expected = if truth.is_empty() { Status::Unsolvable } else { Status::Solved };
    assert_eq!(status(&maze), expected, "{text}");
    let counts = (1..=shards).map(|shard| count(&maze, scope(false, shard, shards)));
    assert_eq!(counts.sum::<BigUint>(), truth.len().into(), "{text}");
    let list = |flows| {
        (1..=shards)
            .flat_map(|shard| listed(&maze, &by_search(), scope(flows, shard, shards)))
            .collect_vec()
    };
    assert!(list(false).iter().sorted().eq(truth.keys()), "{text}");
    let flows: BTreeSet<_> = truth.values().collect();
    assert!(list(true).iter().map(|spins| &truth[spins]).sorted().eq(flows), "{text}");
    !truth.is_empty()
}

#[test]
fn random_mazes_agree_with_brute_force() {
    let mut random = Random::new(1);
    let solvable = (0..1000)
        .filter(|round| agrees_with_brute_force(&PlainMaze::random(&mut random), 1 + round % 3))
        .count();
    assert!((250..750).contains(&solvable), "{solvable}");
}

/// These have just enough arms, or one or two to spare, and lose sprinklers and gain one-way pipes.
#[test]
fn small_grids_agree_with_brute_force() {
    let mut random = Random::new(2);
    for seed in 0..60 {
        let mut maze = unplaced(&[3, 3], seed);
        maze["sprinklers"].as_array_mut().unwrap().retain(|_| random.chance(85));
        let pipes = maze["pipes"].as_array().unwrap().clone().into_iter();
        let (one_way, two_way): (Vec<Value>, Vec<Value>) =
            pipes.partition(|_| seed % 2 == 1 && random.chance(15));
        (maze["one_way"], maze["pipes"]) = (one_way.into(), two_way.into());
        agrees_with_brute_force(&PlainMaze::from_json(&maze), 1);
    }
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
    let mut maze = unplaced(&[13, 8], 3);
    maze["sprinklers"] =
        maze["sprinklers"].as_array().unwrap().iter().step_by(12).cloned().collect();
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
    let mut maze = unplaced(&[22, 22], 0);
    maze["sprinklers"] =
        maze["sprinklers"].as_array().unwrap().iter().step_by(4).cloned().collect();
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
