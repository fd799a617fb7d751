//! Iterative-deepening A* (IDA*) over states in which pairs have no names.
//!
//! Pairs are interchangeable, so a `state` only counts the pairs in each place. Counting also
//! nearly gives the number of steps that remain: for starts like the published ones the `heuristic`
//! is mostly exact, and a depth-first search that never exceeds it visits little more than one
//! state a step.
//!
//! The limit on the steps begins at the start's heuristic and rises by two, the parity of plans
//! being fixed. So the first plan found is a shortest one. When the heuristic is far too low, or
//! the transposition table grows too large, breadth-first heuristic search takes over. That is
//! slower, but holds only the states at three depths and the paths to them.

mod best;
mod heuristic;
mod moves;
mod state;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::best::best_plans;
use self::heuristic::Heuristic;
use self::moves::Moves;
use self::state::{Packed, Sparse, State};
use super::facility::Facility;
use super::place::Halves;
use super::plan::{Plan, PlanBuilder};
use crate::puzzle::{ProvedBy, Verdict};
use crate::{Budget, Cost, Result};

/// Each depth-first round repeats the work of those before it, for a limit only two steps higher.
const DEPTH_FIRST_ROUNDS: usize = 12;
/// The most memory that the transposition table may take at the moment when it doubles.
const MOST_TABLE_BYTES: usize = 160 << 20;

/// Returns the verdict and the number of states visited.
pub(super) fn solve(facility: &Facility, budget: &Budget) -> Result<(Verdict<Plan>, u64)> {
    if let Some(reason) = facility.unsafe_start() {
        Ok((Verdict::Unsolvable(reason, ProvedBy::Search), 0))
    } else if facility.is_done() {
        Ok((Verdict::Optimal(Plan::default(), 0, ProvedBy::Search), 1))
    } else if Packed::fits(facility) {
        solve_with::<Packed>(facility, budget, DEPTH_FIRST_ROUNDS)
    } else {
        solve_with::<Sparse>(facility, budget, DEPTH_FIRST_ROUNDS)
    }
}

fn solve_with<S: State>(
    facility: &Facility,
    budget: &Budget,
    depth_first_rounds: usize,
) -> Result<(Verdict<Plan>, u64)> {
    let unsolvable = |reason: &str| Verdict::Unsolvable(reason.into(), ProvedBy::Search);
    let mut moves = Moves::new(facility, Heuristic::new(facility), budget);
    let start = S::at_start(facility);
    let lower_bound = moves.heuristic(&start);
    let mut search = Search { moves, budget, start, lower_bound, states: 0 };
    let verdict = match search.shortest_path(depth_first_rounds) {
        Ok(Some(path)) => {
            debug_assert!(path.len() > search.lower_bound, "the heuristic is admissible");
            Verdict::Optimal(plan_along(facility, &path)?, path.len() as Cost - 1, ProvedBy::Search)
        }
        // Only a start without successors ends the search after one state.
        Ok(None) if search.states == 1 => unsolvable("the elevator has no first move"),
        Ok(None) => unsolvable("no safe sequence of moves brings everything to the top floor"),
        Err(limit) => Verdict::Stopped { lower_bound: search.lower_bound as Cost, limit },
    };
    Ok((verdict, search.states))
}

struct Search<'a, S: State> {
    moves: Moves<'a, S>,
    budget: &'a Budget,
    start: S,
    /// No plan has fewer steps.
    lower_bound: usize,
    states: u64,
}

/// How one round of search under a limit on the steps ends.
enum Round<S> {
    /// The states of a plan, from the start to the goal.
    Found(Vec<S>),
    /// There is no plan of any length.
    Exhausted,
    /// There is no plan within the limit.
    CutOff,
}

/// For each state visited, one more than the most steps that were left at a visit.
type TranspositionTable<S> = FxHashMap<S, u32>;

impl<S: State> Search<'_, S> {
    /// Returns `None` if there is no plan. It fails only at a limit of the budget.
    fn shortest_path(&mut self, depth_first_rounds: usize) -> Result<Option<Vec<S>>> {
        self.moves.expand(&self.start, usize::MAX)?;
        if self.moves.found.is_empty() {
            self.states = 1;
            return Ok(None);
        }
        let mut table =
            TranspositionTable::with_capacity_and_hasher(2 * self.lower_bound, Default::default());
        for _ in 0..depth_first_rounds {
            self.budget.proved(self.lower_bound as Cost);
            let round = self.depth_first(self.lower_bound, &mut table);
            self.states = table.len() as u64;
            match round? {
                Some(Round::Found(path)) => return Ok(Some(path)),
                Some(Round::Exhausted) => return Ok(None),
                Some(Round::CutOff) => self.lower_bound += 2,
                None => break,
            }
        }
        drop(table);
        let first_limit = self.lower_bound;
        loop {
            self.budget.proved(self.lower_bound as Cost);
            // Breadth first finds a shortest plan under any limit, so it may rise ever faster.
            let limit = self.lower_bound + (self.lower_bound - first_limit) / 4 * 2;
            match self.breadth_first(limit)? {
                Round::Found(path) => return Ok(Some(path)),
                Round::Exhausted => return Ok(None),
                Round::CutOff => self.lower_bound = limit + 2,
            }
        }
    }

    /// One round of IDA*. Returns `None` if the table, which all rounds share, gets too large.
    fn depth_first(
        &mut self,
        limit: usize,
        table: &mut TranspositionTable<S>,
    ) -> Result<Option<Round<S>>> {
        let moves = &mut self.moves;
        let (mut path, mut open) = (Vec::with_capacity(limit + 1), Vec::with_capacity(2 * limit));
        open.push((self.start.clone(), moves.heuristic(&self.start), limit));
        moves.cut_off = false;
        while let Some((state, heuristic, left)) = open.pop() {
            debug_assert!(heuristic <= left && (left - heuristic).is_multiple_of(2));
            if table.len() == table.capacity() {
                let bytes = (7 * table.len() / 2 + open.len()) * (state.bytes() + 5);
                if bytes > MOST_TABLE_BYTES || self.budget.reserve(bytes as u64, "states").is_err()
                {
                    return Ok(None);
                }
            }
            let entry = table.entry(state.clone()).or_default();
            if *entry as usize > left {
                continue;
            }
            *entry = left as u32 + 1;
            path.truncate(limit - left);
            path.push(state);
            if heuristic == 0 {
                return Ok(Some(Round::Found(path)));
            }
            moves.expand(&path[limit - left], left - 1)?;
            // Sorting the successors pays only if there are steps to spare.
            if heuristic < left {
                moves.found.sort_by_key(|&(_, heuristic)| Reverse(heuristic));
            }
            open.extend(moves.found.drain(..).map(|(next, heuristic)| (next, heuristic, left - 1)));
        }
        Ok(Some(if moves.cut_off { Round::CutOff } else { Round::Exhausted }))
    }

    /// One round of breadth-first heuristic search. Every move can be undone, so a duplicate of a
    /// state can only be two steps older. States older than that are dropped.
    fn breadth_first(&mut self, limit: usize) -> Result<Round<S>> {
        let moves = &mut self.moves;
        let mut layer = vec![Rc::new(Node { state: self.start.clone(), parent: None })];
        // This holds the layer before `layer`, and is then reused for the one after it.
        let mut adjacent = Vec::<Rc<Node<S>>>::new();
        let mut seen = FxHashSet::default();
        moves.cut_off = false;
        for left in (0..limit).rev() {
            self.states += layer.len() as u64;
            seen.clear();
            seen.extend(adjacent.drain(..).map(|node| node.state.clone()));
            for node in &layer {
                moves.expand(&node.state, left)?;
                reserve(self.budget, &seen, moves.found.len(), node.state.bytes() + 16)?;
                for (state, heuristic) in moves.found.drain(..) {
                    if seen.insert(state.clone()) {
                        let next = Node { state, parent: Some(node.clone()) };
                        if heuristic == 0 {
                            return Ok(Round::Found(next.path()));
                        }
                        adjacent.push(Rc::new(next));
                    }
                }
            }
            std::mem::swap(&mut adjacent, &mut layer);
        }
        Ok(if moves.cut_off { Round::CutOff } else { Round::Exhausted })
    }
}

struct Node<S> {
    state: S,
    parent: Option<Rc<Node<S>>>,
}

impl<S: Clone> Node<S> {
    /// The states from the start to this node.
    fn path(&self) -> Vec<S> {
        let ancestors = std::iter::successors(Some(self), |node| node.parent.as_deref());
        let mut path: Vec<S> = ancestors.map(|node| node.state.clone()).collect();
        path.reverse();
        path
    }
}

impl<S> Drop for Node<S> {
    /// The default would recurse along the path, and a long one would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Rc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

/// Fails if `seen` has to grow to take `more` states, and the memory limit does not allow that.
fn reserve<S>(budget: &Budget, seen: &FxHashSet<S>, more: usize, bytes_each: usize) -> Result<()> {
    if seen.len() + more <= seen.capacity() {
        return Ok(());
    }
    budget.reserve((4 * (seen.len() + more) * bytes_each) as u64, "the elevator's states")
}

/// No place both gains and loses pairs in one step, so the differences tell what was carried.
/// Making a `Census` of each state would add half to the time of a usual search.
fn plan_along<S: State>(facility: &Facility, path: &[S]) -> Result<Plan> {
    let mut builder = PlanBuilder::new(facility);
    builder.reserve(path.len());
    for [before, after] in path.array_windows() {
        let from = builder.begin_step(after.elevator());
        for (place, pairs) in before.groups() {
            let mut gone = pairs.saturating_sub(after.count(place));
            for halves in Halves::ALL {
                if gone > 0 && place.has(halves, from) {
                    let target = place.after(halves, after.elevator());
                    let moved = gone.min(after.count(target).saturating_sub(before.count(target)));
                    (0..moved).try_for_each(|_| builder.carry_any(place, halves))?;
                    gone -= moved;
                }
            }
        }
    }
    Ok(builder.finish())
}

pub(super) enum Solvability {
    Solvable,
    Unsolvable { states: usize },
    Unknown,
}

/// Greedy best-first search for any plan from a safe start, which gives up at `most_states`.
///
/// The generator picks its start with this, so the puzzle of a seed depends on where it gives up.
/// Its heuristic and the order of the moves must therefore stay as they are.
pub(super) fn greedy(
    facility: &Facility,
    most_states: usize,
    budget: &Budget,
) -> Result<Solvability> {
    let mut moves = Moves::new(facility, Heuristic::new(facility).weakened(), budget);
    let mut states = vec![Sparse::at_start(facility)];
    let mut seen: FxHashSet<Sparse> = states.iter().cloned().collect();
    let mut open = BinaryHeap::from([(Reverse(moves.heuristic(&states[0])), 0)]);
    while states.len() < most_states {
        match open.pop() {
            None => return Ok(Solvability::Unsolvable { states: states.len() }),
            Some((Reverse(0), _)) => return Ok(Solvability::Solvable),
            Some((_, best)) => moves.expand(&states[best], usize::MAX)?,
        }
        reserve(budget, &seen, moves.found.len(), states[0].bytes())?;
        for (state, heuristic) in moves.found.drain(..) {
            if seen.insert(state.clone()) {
                open.push((Reverse(heuristic), states.len()));
                states.push(state);
            }
        }
    }
    Ok(Solvability::Unknown)
}
