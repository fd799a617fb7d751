//! Both encodings and search against Dijkstra over the plain states, in which every item has a name.

use std::collections::HashMap;

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use puzzlesat::{Budget, Cost, Engine, Instance, Options, Proof, ProvedBy, Random, Rules, Status};

use crate::building;
use crate::common::{answer, methods, read, read_with, trip};

/// Floors count from 1. Item `2 p` is a generator and item `2 p + 1` its microchip.
struct Case {
    floors: usize,
    capacity: usize,
    start: usize,
    items: Vec<usize>,
}

fn is_safe(items: &[usize]) -> bool {
    items
        .chunks(2)
        .all(|pair| pair[0] == pair[1] || items.iter().step_by(2).all(|&other| other != pair[1]))
}

impl Case {
    /// Mostly starts that are safe and have something to carry, since the others are quickly settled.
    fn random(seed: u64, most_pairs: usize, most_floors: usize) -> Self {
        let mut random = Random::new(seed);
        let floors = if random.chance(4) { 1 } else { 2 + random.below(most_floors - 1) };
        let capacity = [1, 2, 2, 2, 2, 3, 3, 4, 9][random.below(9)];
        let pairs = if random.chance(2) {
            0
        } else {
            1 + random.below(most_pairs).max(random.below(most_pairs))
        };
        let items = loop {
            let items = (0..2 * pairs).map(|_| 1 + random.below(floors)).collect_vec();
            if is_safe(&items) || random.chance(1) {
                break items;
            }
        };
        let beside_an_item = items.get(random.below(items.len())).filter(|_| random.chance(90));
        let start = beside_an_item.copied().unwrap_or_else(|| 1 + random.below(floors));
        Self { floors, capacity, start, items }
    }

    fn instance(&self) -> Instance {
        let pairs = self.items.chunks(2).map(|pair| (pair[0], pair[1], 1)).collect_vec();
        read(&building(self.floors, self.capacity, self.start, &pairs))
    }

    fn optimum(&self) -> Option<Cost> {
        if !is_safe(&self.items) {
            return None;
        }
        let mut graph = DiGraph::<(usize, Vec<usize>), ()>::new();
        let start = graph.add_node((self.start, self.items.clone()));
        let (mut known, mut open) = (HashMap::from([(graph[start].clone(), start)]), vec![start]);
        while let Some(node) = open.pop() {
            let (from, items) = graph[node].clone();
            let loads = items.iter().positions(|&floor| floor == from).powerset().skip(1);
            let ways = [from - 1, from + 1].into_iter().filter(|to| (1..=self.floors).contains(to));
            for (load, to) in
                loads.take_while(|load| load.len() <= self.capacity).cartesian_product(ways)
            {
                let mut moved = items.clone();
                load.iter().for_each(|&item| moved[item] = to);
                if is_safe(&moved) {
                    let next = *known.entry((to, moved)).or_insert_with_key(|state| {
                        let new = graph.add_node(state.clone());
                        open.push(new);
                        new
                    });
                    graph.add_edge(node, next, ());
                }
            }
        }
        let is_goal = |node: NodeIndex| graph[node].1.iter().all(|&floor| floor == self.floors);
        dijkstra(&graph, start, None, |_| 1)
            .into_iter()
            .filter(|&(node, _)| is_goal(node))
            .map(|entry| entry.1)
            .min()
    }
}

fn search() -> Options {
    Options::default().engine(Engine::Search)
}

#[test]
fn every_method_finds_the_optimum_of_small_puzzles() {
    let mut solvable = 0;
    for seed in 0..150 {
        let case = Case::random(seed, 3, 4);
        let (instance, optimum) = (case.instance(), case.optimum());
        solvable += usize::from(optimum.is_some());
        for options in methods() {
            assert_eq!(answer(&instance, &options), optimum, "seed {seed}, {options:?}");
        }
    }
    assert!((45..130).contains(&solvable), "{solvable} solvable cases are no fair mix");
}

#[test]
fn search_and_the_tuned_encoding_find_the_optimum_of_larger_puzzles() {
    for seed in 0..60 {
        let (most_pairs, most_floors) = [(4, 4), (5, 3), (2, 9)][seed as usize % 3];
        let case = Case::random(1000 + seed, most_pairs, most_floors);
        let (instance, optimum) = (case.instance(), case.optimum());
        assert_eq!(answer(&instance, &search()), optimum, "seed {seed}");
        assert_eq!(answer(&instance, &Options::default()), optimum, "seed {seed}");
    }
}

/// Both engines charge for microchips above the generators, each in its own terms.
#[test]
fn the_engines_agree_where_microchips_block_the_way() {
    for (capacity, below, blocking, top) in
        [(2, 1, 5, 0), (2, 2, 0, 4), (2, 1, 2, 3), (3, 1, 7, 0), (3, 2, 3, 5), (4, 1, 0, 7)]
    {
        for start in 1..=4 {
            let instance = read(&building(
                4,
                capacity,
                start,
                &[(1, 1, below), (2, 3, blocking), (2, 4, top)],
            ));
            assert_eq!(
                answer(&instance, &Options::default()),
                answer(&instance, &search()),
                "{}",
                instance.to_text()
            );
        }
    }
}

#[test]
fn an_export_is_satisfiable_exactly_from_the_optimum_up() {
    for seed in 0..50 {
        let case = Case::random(2000 + seed, 3, 4);
        let (instance, optimum) = (case.instance(), case.optimum());
        let near = optimum.unwrap_or(7);
        for (encoding, bound) in ["tuned", "textbook"].into_iter().cartesian_product([
            0,
            near.saturating_sub(1),
            near,
            near + 1,
            near + 2,
        ]) {
            let report = trip(&instance, encoding, Some(bound));
            match optimum.filter(|&optimum| optimum <= bound) {
                Some(optimum) => {
                    assert!((optimum..=bound).contains(&report.cost.unwrap()), "seed {seed}")
                }
                None => {
                    assert_eq!(report.status, Status::OverBound, "seed {seed}, {encoding}, {bound}")
                }
            }
        }
    }
}

#[test]
fn a_generous_bound_still_gives_a_valid_plan() {
    let instance = read(&building(3, 2, 1, &[(1, 1, 2)]));
    assert!((10..=60).contains(&trip(&instance, "tuned", Some(60)).cost.unwrap()));
}

#[test]
fn a_closed_set_proves_each_unsolvable_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    for case in
        (0..60).map(|seed| Case::random(3000 + seed, 4, 4)).filter(|case| case.optimum().is_none())
    {
        let instance = case.instance();
        let report = instance.solve(&search()).unwrap();
        instance.write_proof(&search(), &report, folder.path()).unwrap();
        let proof = instance.verify_proof(&report, folder.path(), &Budget::default()).unwrap();
        assert!(matches!(proof, Some(Proof::ClosedSet { .. })));
    }
}

#[test]
fn the_plain_moves_lead_to_the_goal_of_each_solvable_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    for case in
        (0..40).map(|seed| Case::random(4000 + seed, 3, 4)).filter(|case| case.optimum().is_some())
    {
        let mut lie = case.instance().solve(&search()).unwrap();
        (lie.status, lie.cost, lie.optimal, lie.solution) = (Status::Unsolvable, None, None, None);
        let refusal = case.instance().write_proof(&search(), &lie, folder.path()).unwrap_err();
        assert!(refusal.message().contains("lead to the goal"), "{refusal}");
    }
}

#[test]
fn the_solver_proves_a_crowded_dead_end_without_telling_its_counts_apart() {
    // Two floors are a river without an island: no more than three couples can cross it.
    assert_eq!(answer(&read(&building(2, 2, 1, &[(1, 1, 3)])), &Options::default()), Some(11));
    let report = read(&building(2, 2, 1, &[(1, 1, 30)])).solve(&Options::default()).unwrap();
    assert_eq!((report.status, report.proved_by), (Status::Unsolvable, Some(ProvedBy::Solver)));
}

#[test]
fn a_start_that_fries_names_the_microchip() {
    let text = r#"{"pairs": [{"name": "neon", "generator": 2, "microchip": 1}]}"#;
    let instance = read_with(text, &Rules::new().with("part", 2));
    for options in methods() {
        let reason = instance.solve(&options).unwrap().reason.unwrap();
        assert_eq!(
            reason,
            "at the start, the elerium generator fries the neon microchip on floor 1"
        );
    }
}

#[test]
fn search_moves_a_hundred_pairs_within_the_memory_limit() {
    // Each ceiling takes 2 * 200 - 3 crossings.
    let options = search().budget(Budget::default().with_memory(256 << 20));
    assert_eq!(answer(&read(&building(4, 2, 1, &[(1, 1, 100)])), &options), Some(3 * 397));
}
