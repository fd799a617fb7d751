//! Tests of the parts of the search that the public API does not show.

use std::collections::{HashMap, HashSet, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::heuristic::Heuristic;
use super::moves::Moves;
use super::state::{Sparse, State};
use super::{solve, solve_with};
use crate::Budget;
use crate::kinds::elevator::check::first_move;
use crate::kinds::elevator::facility::{Facility, Pair};
use crate::kinds::elevator::place::{Floor, Place};
use crate::kinds::elevator::rules::PlainStates;
use crate::puzzle::{Puzzle, States, Verdict};

fn facility(floors: usize, capacity: usize, start: Floor, places: &[Place]) -> Facility {
    let pair = |(index, &place): (usize, _)| Pair { name: index.to_string(), place };
    let pairs = places.iter().enumerate().map(pair).collect();
    Facility { floors, capacity, start, pairs, extra_pairs: 0 }
}

/// A microchip that would be fried joins its generator.
fn safe_starts() -> impl Strategy<Value = Facility> {
    (2..6usize, 1..5usize).prop_flat_map(|(floors, capacity)| {
        let pair = (prop_oneof![3 => Just(0), 1 => 0..floors], 0..floors);
        (0..floors, prop::collection::vec(pair, 1..9)).prop_map(move |(start, pairs)| {
            let place = |&(generator, microchip): &(Floor, Floor)| {
                let is_fried = pairs.iter().any(|other| other.0 == microchip);
                if is_fried { Place::together(generator) } else { Place { generator, microchip } }
            };
            facility(floors, capacity, start, &Vec::from_iter(pairs.iter().map(place)))
        })
    })
}

fn sparse(plain: &[u32]) -> Sparse {
    let floor = |number: u32| number as Floor - 1;
    let mut state = Sparse::default().with_elevator(floor(plain[0]));
    for pair in plain[1..].chunks(2) {
        state.add(Place { generator: floor(pair[0]), microchip: floor(pair[1]) }, 1);
    }
    state
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn the_moves_are_the_checkers(
        facility in safe_starts(),
        choices in prop::collection::vec(any::<prop::sample::Index>(), 1..20),
    ) {
        let (budget, rules) = (Budget::default(), PlainStates(&facility));
        let mut moves = Moves::new(&facility, Heuristic::new(&facility), &budget);
        let mut state = rules.starts().remove(0);
        prop_assert_eq!(first_move(&facility).is_none(), rules.moves(&state).is_empty());
        for choice in choices {
            let plain = rules.moves(&state);
            let wanted: HashSet<Sparse> = plain.iter().map(|next| sparse(next)).collect();
            moves.expand(&sparse(&state), usize::MAX).unwrap();
            prop_assert_eq!(moves.found.len(), wanted.len());
            prop_assert!(wanted == moves.found.drain(..).map(|found| found.0).collect());
            if !plain.is_empty() {
                state = choice.get(&plain).clone();
            }
        }
    }

    /// Small puzzles never reach breadth-first search by themselves.
    #[test]
    fn breadth_first_agrees_with_depth_first(facility in safe_starts().prop_filter("done", |start| !start.is_done())) {
        let budget = Budget::default();
        let cost = |(verdict, _)| match verdict {
            Verdict::Optimal(plan, ..) => facility.check(&plan).unwrap(),
            _ => None,
        };
        let breadth_first = solve_with::<Sparse>(&facility, &budget, 0).unwrap();
        prop_assert_eq!(cost(breadth_first), cost(solve(&facility, &budget).unwrap()));
    }
}

#[test]
fn the_heuristic_never_exceeds_the_distance_of_any_state() {
    let budget = Budget::default();
    let usual = (1..=9).flat_map(|pairs| (1..=4).map(move |capacity| (4, capacity, pairs)));
    for (floors, capacity, pairs) in usual.chain([(2, 4, 9), (3, 5, 14), (5, 3, 6), (7, 2, 4)]) {
        let top = floors - 1;
        let goal = facility(floors, capacity, top, &vec![Place::together(top); pairs]);
        let mut moves = Moves::new(&goal, Heuristic::new(&goal), &budget);
        let mut open = VecDeque::from([Sparse::at_start(&goal)]);
        let mut distances = HashMap::from([(open[0].clone(), 0)]);
        while let Some(state) = open.pop_front() {
            let distance = distances[&state] + 1;
            moves.expand(&state, usize::MAX).unwrap();
            for (next, heuristic) in std::mem::take(&mut moves.found) {
                if !distances.contains_key(&next) {
                    assert_eq!(heuristic, moves.heuristic(&next));
                    assert!(
                        heuristic <= distance,
                        "{floors} floors, {pairs} pairs, capacity {capacity}"
                    );
                    distances.insert(next.clone(), distance);
                    open.push_back(next);
                }
            }
        }
    }
}
