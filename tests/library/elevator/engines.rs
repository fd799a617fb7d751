//! Both encodings and search against Dijkstra over the plain states, in which every item has a name.

use std::collections::HashMap;

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use proptest::prelude::*;
use puzzlesat::{
    Budget, Cost, Engine, ErrorKind, Instance, Options, Proof, ProvedBy, Rules, Status,
};

use super::building;
use crate::common::{answer, methods, read, read_with, seeded, trip};

/// Floors count from 1. Item `2 p` is a generator and item `2 p + 1` its microchip.
#[derive(Clone, Debug)]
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

/// Mostly starts that are safe and have something to carry, since the others are quickly decided.
fn cases(most_pairs: usize, most_floors: usize) -> impl Strategy<Value = Case> {
    let floors = prop_oneof![1 => Just(1), 24 => 2..=most_floors];
    let pairs = prop_oneof![1 => 0..=most_pairs, 1 => most_pairs - 1..=most_pairs];
    let capacity = prop::sample::select(&[1, 2, 2, 2, 2, 3, 3, 4, 9]);
    (floors, pairs, capacity).prop_flat_map(|(floors, pairs, capacity)| {
        let (items, rarely) = (prop::collection::vec(1..=floors, 2 * pairs), prop::bool::weighted);
        (items, 1..=floors, rarely(0.05), rarely(0.1)).prop_map(
            move |(mut items, start, may_fry, anywhere)| {
                for pair in (0..pairs).filter(|_| !may_fry) {
                    if items.iter().step_by(2).contains(&items[2 * pair + 1]) {
                        items[2 * pair + 1] = items[2 * pair];
                    }
                }
                let nearest = items.iter().copied().min_by_key(|floor| floor.abs_diff(start));
                Case {
                    floors,
                    capacity,
                    start: nearest.filter(|_| !anywhere).unwrap_or(start),
                    items,
                }
            },
        )
    })
}

impl Case {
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

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_method_finds_the_optimum_of_small_puzzles(case in cases(3, 4)) {
        let (instance, optimum) = (case.instance(), case.optimum());
        for options in methods() {
            prop_assert_eq!(answer(&instance, &options), optimum, "{:?}", options);
        }
    }
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn search_and_the_tuned_encoding_find_the_optimum_of_larger_puzzles(
        case in prop_oneof![cases(4, 4), cases(5, 3), cases(2, 9)],
    ) {
        let (instance, optimum) = (case.instance(), case.optimum());
        prop_assert_eq!(answer(&instance, &search()), optimum);
        prop_assert_eq!(answer(&instance, &Options::default()), optimum);
    }

    #[test]
    fn an_export_is_satisfiable_exactly_from_the_optimum_up(case in cases(3, 4)) {
        let (instance, optimum) = (case.instance(), case.optimum());
        let near = optimum.unwrap_or(7);
        let bounds = [0, near.saturating_sub(1), near, near + 1, near + 2];
        for (encoding, bound) in ["tuned", "textbook"].into_iter().cartesian_product(bounds) {
            let report = trip(&instance, encoding, Some(bound));
            match optimum.filter(|&optimum| optimum <= bound) {
                Some(optimum) => prop_assert!((optimum..=bound).contains(&report.cost.unwrap())),
                None => prop_assert_eq!(report.status, Status::OverBound, "{}, {}", encoding, bound),
            }
        }
    }

    #[test]
    fn a_closed_set_proves_each_unsolvable_puzzle(case in cases(4, 4)) {
        prop_assume!(case.optimum().is_none());
        let (instance, folder) = (case.instance(), tempfile::tempdir().unwrap());
        let report = instance.solve(&search()).unwrap();
        instance.certify(&search(), &report, folder.path(), |_| {}).unwrap();
        let proof = instance.check_certificate(folder.path(), &Options::default()).unwrap().proof;
        prop_assert!(matches!(proof, Some(Proof::ClosedSet { .. })), "{:?}", proof);
    }

    #[test]
    fn the_plain_moves_lead_to_the_goal_of_each_solvable_puzzle(case in cases(3, 4)) {
        prop_assume!(case.optimum().is_some());
        let (instance, folder) = (case.instance(), tempfile::tempdir().unwrap());
        let mut lie = instance.solve(&search()).unwrap();
        (lie.status, lie.cost, lie.optimal, lie.solution) = (Status::Unsolvable, None, None, None);
        let refusal = instance.certify(&search(), &lie, folder.path(), |_| {}).unwrap_err();
        prop_assert!(refusal.message().contains("lead to the goal"), "{}", refusal);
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
fn a_generous_bound_still_gives_a_valid_plan() {
    let instance = read(&building(3, 2, 1, &[(1, 1, 2)]));
    assert!((10..=60).contains(&trip(&instance, "tuned", Some(60)).cost.unwrap()));
}

#[test]
fn the_solver_proves_a_crowded_dead_end_without_telling_its_counts_apart() {
    // Two floors are a river without an island: no more than three couples can cross it.
    assert_eq!(answer(&read(&building(2, 2, 1, &[(1, 1, 3)])), &Options::default()), Some(11));
    let report = read(&building(2, 2, 1, &[(1, 1, 30)])).solve(&Options::default()).unwrap();
    assert_eq!((report.status, report.proved_by), (Status::Unsolvable, Some(ProvedBy::Solver)));
    assert!(report.reason.unwrap().starts_with("by the solver's word"));
}

#[test]
fn a_solver_that_denies_a_first_move_is_caught() {
    let denier = Options::default().solver("sh -c 'echo s UNSATISFIABLE' {cnf}".parse().unwrap());
    let error = read(&building(4, 2, 1, &[(1, 1, 2)])).solve(&denier).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Wrong);
    assert!(error.message().contains("it can take the element1 microchip to floor 2"), "{error}");

    let stuck = read(&building(3, 2, 1, &[(2, 2, 1), (3, 1, 2)]));
    for options in [denier, Options::default(), search()] {
        assert_eq!(
            stuck.solve(&options).unwrap().reason.unwrap(),
            "the elevator has no first move"
        );
    }
}

#[test]
fn a_tall_building_is_not_refused_for_its_height() {
    let options = Options::default().budget(Budget::default().with_memory(300 << 20));
    assert_eq!(answer(&read(&building(60, 2, 1, &[(1, 1, 1)])), &options), Some(59));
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

#[test]
fn a_floor_of_lone_microchips_costs_the_search_few_wrong_turns() {
    for (floor, lone) in [(1, 3), (1, 4), (2, 3), (2, 4)] {
        let instance = read(&building(4, 2, 1, &[(1, 1, 5), (floor, floor + 1, lone)]));
        let report = instance.solve(&search()).unwrap();
        assert_eq!(report.optimal, Some(true));
        assert!(report.stats.states.unwrap() < 2 * report.cost.unwrap(), "{:?}", report.stats);
    }
}

#[test]
fn the_static_bound_counts_the_detours_for_lone_microchips() {
    for (floor, lone) in [(1, 4), (2, 3), (2, 4), (3, 4)] {
        let instance = read(&building(4, 2, 1, &[(1, 1, 3), (floor, floor + 1, lone)]));
        let optimum = answer(&instance, &search()).unwrap();
        let below = instance.solve(&puzzlesat::Options::default().bound(optimum - 1)).unwrap();
        assert_eq!((below.status, below.stats.formulas), (Status::OverBound, Some(0)), "{floor}");
    }
}

#[test]
fn a_search_that_is_stopped_reports_its_bound_and_its_states() {
    let instance = read(&building(4, 2, 1, &[(1, 1, 2), (1, 2, 8), (3, 4, 8)]));
    let optimum = answer(&instance, &search()).unwrap();
    let report = instance.solve(&search().budget(Budget::default().with_memory(1))).unwrap();
    assert_eq!(report.status, Status::Unknown);
    // The three ceilings have 12, 20 and 28 items under them, and k items take 2 k - 3 crossings.
    assert!((21 + 37 + 53..=optimum).contains(&report.lower_bound.unwrap()), "{report:?}");
    assert!(report.stats.states.unwrap() > 0);
}
