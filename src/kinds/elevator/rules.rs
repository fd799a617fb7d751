//! The states and moves that certificates are checked against. Neither engine uses this.

use super::check::at_start;
use super::facility::Facility;
use crate::Cost;
use crate::checker::lower_bounds::PricedMoves;
use crate::kinds::bound_table::BoundTable;
use crate::puzzle::{Optimality, State, States};

const MOST_TABLE_BYTES: usize = 20_000_000;
/// Even if a table of all states would be too large, few may lie within the optimum.
const BYTES_OF_A_QUICK_TRY: usize = MOST_TABLE_BYTES / 20;

/// States list their pairs in ascending order, because no rule depends on a pair's name.
pub(super) struct PlainStates<'a>(pub &'a Facility);

/// A table of lower bounds, if it is small enough to write. No check rests on its limits.
pub(super) fn optimality(facility: &Facility) -> impl Optimality {
    let numbers = 2 * facility.pairs.len() + 2;
    let line_bytes = numbers * (facility.floors.ilog10() as usize + 2) + 2;
    let all_fit = most_safe_states(facility) <= (MOST_TABLE_BYTES / line_bytes) as f64;
    let most_states = if all_fit { MOST_TABLE_BYTES } else { BYTES_OF_A_QUICK_TRY } / line_bytes;
    BoundTable { space: PlainStates(facility), most_states, most_moves: 100 * most_states }
}

/// An upper bound on the number of safe states. If `k` floors have generators, each pair has its
/// generator on one of those, and its microchip beside it or on one of the other floors.
fn most_safe_states(facility: &Facility) -> f64 {
    let (floors, pairs) = (facility.floors, facility.pairs.len());
    let states = |k| binomial(floors, k) * binomial(k * (1 + floors - k) + pairs - 1, pairs);
    floors as f64 * (1..=floors.min(pairs)).map(states).sum::<f64>()
}

fn binomial(n: usize, k: usize) -> f64 {
    (0..k).map(|taken| (n - taken) as f64 / (k - taken) as f64).product()
}

/// Puts the pairs in order, and says whether every microchip is safe.
fn sort_and_test(state: &mut [u32]) -> bool {
    let pairs = state[1..].as_chunks_mut::<2>().0;
    pairs.sort_unstable();
    let has_generator = |floor| pairs.binary_search_by_key(&floor, |pair| pair[0]).is_ok();
    pairs.iter().all(|&[generator, microchip]| generator == microchip || !has_generator(microchip))
}

/// Visits each way to carry up to `room` more items from the floor `from` to the elevator's floor.
/// Only the items from index `first` of the state on are considered.
fn load(state: &mut [u32], from: u32, first: usize, room: usize, visit: &mut dyn FnMut(&[u32])) {
    for item in first..state.len() {
        let pair = item - (item - 1) % 2;
        // If the pair before is identical and stays behind, taking from it gave the same states.
        let repeats = pair >= first + 2 && state[pair - 2..pair] == state[pair..pair + 2];
        if room > 0 && state[item] == from && !repeats {
            state[item] = state[0];
            visit(state);
            load(state, from, item + 1, room - 1, visit);
            state[item] = from;
        }
    }
}

impl PricedMoves for PlainStates<'_> {
    fn each_move(&self, state: &[u32], visit: &mut dyn FnMut(&[u32], Cost)) {
        let (from, mut loaded, mut sorted) = (state[0], state.to_vec(), state.to_vec());
        for to in [from - 1, from + 1] {
            if (1..=self.0.floors).contains(&(to as usize)) {
                loaded[0] = to;
                load(&mut loaded, from, 1, self.0.capacity, &mut |next| {
                    sorted.copy_from_slice(next);
                    if sort_and_test(&mut sorted) {
                        visit(&sorted, 1);
                    }
                });
            }
        }
    }
}

impl States for PlainStates<'_> {
    fn meaning(&self) -> String {
        "the elevator's floor, then for each pair, in ascending order, the floors of its generator and its microchip".into()
    }

    fn is_state(&self, numbers: &[u32]) -> bool {
        numbers.len() == 1 + 2 * self.0.pairs.len()
            && numbers.iter().all(|&floor| (1..=self.0.floors).contains(&(floor as usize)))
    }

    fn starts(&self) -> Vec<State> {
        let floors = [self.0.start].into_iter().chain(at_start(self.0).into_iter().flatten());
        let mut start: State = floors.map(|floor| floor as u32 + 1).collect();
        Vec::from_iter(sort_and_test(&mut start).then_some(start))
    }

    fn moves(&self, state: &[u32]) -> Vec<State> {
        self.neighbours(state)
    }

    fn is_goal(&self, state: &[u32]) -> bool {
        state[1..].iter().all(|&floor| floor as usize == self.0.floors)
    }
}
