//! Backtracking from the top dial down, which solves, lists and counts.
//!
//! Only the dials' positions relative to each other decide the sums. So the search holds the top
//! dial still and picks an *offset* from it for each other dial. A number that shows is then final
//! as soon as its dial is assigned, and the `propagator` rejects an offset as soon as one column
//! cannot reach the target. A dial's real turn, which counts from the bottom dial, is its offset
//! plus the top dial's turn.
//!
//! Offsets that leave the same subproblem are listed together as one cube, and counting caches the
//! count of each subproblem.

mod nearest;
mod propagator;

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub(super) use self::nearest::{each_near_miss, nearest};
use self::propagator::{Propagator, propagator};
use super::check;
use super::dial::{Dial, Number};
use super::stack::{Setting, Stack};
use crate::puzzle::{ProvedBy, Tally, Verdict};
use crate::{Budget, Result};

/// A cube of solutions: for each dial, some of its turns in ascending order.
pub(super) type TurnSets = Vec<Vec<usize>>;

type Visit<'a> = dyn FnMut(TurnSets) -> Result<ControlFlow<()>> + 'a;

/// A failed branch of more nodes than this is worth comparing with its siblings, so that dials
/// whose turns make no difference do not multiply the work.
const COSTLY: u64 = 1 << 10;
const CACHE_BYTES: usize = 32 << 20;

/// Returns the verdict and the number of nodes visited.
pub(super) fn solve(stack: &Stack, budget: &Budget) -> Result<(Verdict<Setting>, u64)> {
    let (cubes, nodes) = first_cubes(stack, 1, budget)?;
    let Some(cube) = cubes.first() else {
        let reason = format!("no turns make every column sum to {}", stack.target);
        return Ok((Verdict::Unsolvable(reason, ProvedBy::Search), nodes));
    };
    let turns: Vec<usize> = cube.iter().map(|turns| turns[0]).collect();
    Ok((Verdict::Solved(check::setting(stack, &turns)), nodes))
}

/// Returns up to `most` cubes of solutions, and the number of nodes visited.
pub(super) fn first_cubes(
    stack: &Stack,
    most: usize,
    budget: &Budget,
) -> Result<(Vec<TurnSets>, u64)> {
    let all = (0..stack.dials.len()).map(|dial| (0..stack.turns_of(dial)).collect()).collect();
    let mut cubes = Vec::new();
    let nodes = list(stack, &all, budget, &mut |cube| {
        cubes.push(cube);
        Ok(if cubes.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok((cubes, nodes))
}

/// Calls `visit` with disjoint cubes of all the solutions within `allowed`, until it breaks.
/// Returns the number of nodes visited.
pub(super) fn list(
    stack: &Stack,
    allowed: &TurnSets,
    budget: &Budget,
    visit: &mut Visit,
) -> Result<u64> {
    let mut search = Backtracking::new(stack, allowed, budget);
    if search.propagator.dead(0) == 0 {
        let _ = search.list_from(1, visit)?;
    }
    Ok(search.nodes)
}

/// Counts the solutions within `allowed`, or those found before a limit stops it.
pub(super) fn count(stack: &Stack, allowed: &TurnSets, budget: &Budget) -> Result<Tally> {
    let mut search = Backtracking::new(stack, allowed, budget);
    let ending = if search.propagator.dead(0) == 0 { search.count_from(1) } else { Ok(()) };
    Tally::new(search.counted, ending)
}

/// The least turn that leaves `dial` looking as it did.
fn period(dial: &Dial, columns: usize) -> usize {
    let repeats = |&turn: &usize| {
        dial.rings.iter().flatten().all(|ring| ring[turn..] == ring[..columns - turn])
    };
    (1..columns).filter(|&turn| columns.is_multiple_of(turn)).find(repeats).unwrap_or(columns)
}

struct Backtracking<'a> {
    propagator: Box<dyn Propagator + 'a>,
    columns: usize,
    /// The real turns that each dial may take. The bottom dial has only 0.
    allowed: &'a TurnSets,
    budget: &'a Budget,
    /// Before each dial is assigned, the turns of the top dial that give every dial so far an
    /// allowed real turn. They are taken modulo `period`, and `None` repeats the entry before.
    top_turns: Vec<Option<Vec<usize>>>,
    /// Turning the top dial by this much changes nothing.
    period: usize,
    /// For each dial, the offsets still to be tried.
    untried: TurnSets,
    /// For each dial, its current offset, followed by those known to leave the same subproblem.
    assigned: TurnSets,
    /// For each dial, the counts of the subproblems under it, by their keys.
    counts: Vec<FxHashMap<Vec<Number>, BigUint>>,
    cache_bytes: usize,
    counted: BigUint,
    nodes: u64,
    check_every: u64,
}

impl<'a> Backtracking<'a> {
    fn new(stack: &'a Stack, allowed: &'a TurnSets, budget: &'a Budget) -> Self {
        debug_assert!(allowed.iter().all(|turns| turns.is_sorted()), "needed for binary search");
        let dials = stack.dials.len();
        let period = period(&stack.dials[0], stack.columns);
        let mut first: Vec<usize> = allowed[0].iter().map(|turn| turn % period).collect();
        first.sort_unstable();
        first.dedup();
        let mut top_turns = vec![None; dials + 1];
        top_turns[1] = Some(first);
        let node_cost = stack.columns * stack.columns * stack.rings;
        Self {
            propagator: propagator(stack, budget),
            columns: stack.columns,
            allowed,
            budget,
            top_turns,
            period,
            untried: vec![Vec::new(); dials],
            assigned: vec![vec![0]; dials],
            counts: vec![FxHashMap::default(); dials],
            cache_bytes: 0,
            counted: BigUint::ZERO,
            nodes: 0,
            check_every: ((1 << 22) / node_cost as u64).next_power_of_two(),
        }
    }

    fn list_from(&mut self, dial: usize, visit: &mut Visit) -> Result<ControlFlow<()>> {
        if dial == self.assigned.len() {
            debug_assert_eq!(self.propagator.dead(dial - 1), 0, "only solutions get this far");
            (1..dial).try_for_each(|dial| self.widen(dial))?;
            return self.cube().map_or(Ok(ControlFlow::Continue(())), visit);
        }
        self.propagator.candidates(dial, &mut self.untried[dial]);
        while self.assign_next(dial)? {
            let before = self.nodes;
            if self.list_from(dial + 1, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if self.nodes - before > COSTLY {
                self.widen(dial)?;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn count_from(&mut self, dial: usize) -> Result<()> {
        if dial == self.assigned.len() {
            let top = self.top_turns_before(dial).iter().flat_map(|&turn| self.allowed_like(turn));
            self.counted += top.count();
            return Ok(());
        }
        self.propagator.candidates(dial, &mut self.untried[dial]);
        while self.assign_next(dial)? {
            if !self.counts[dial].is_empty()
                && let Some(known) = self.counts[dial].get(&self.key(dial))
            {
                self.counted += known;
                continue;
            }
            let (nodes, counted) = (self.nodes, self.counted.clone());
            self.count_from(dial + 1)?;
            if self.counted != counted || self.nodes - nodes > COSTLY {
                self.remember(dial, &self.counted - counted);
            }
        }
        Ok(())
    }

    fn remember(&mut self, dial: usize, count: BigUint) {
        if self.cache_bytes > CACHE_BYTES {
            self.counts.fill(FxHashMap::default());
            self.cache_bytes = 0;
        }
        let key = self.key(dial);
        self.cache_bytes += size_of_val(&key[..]) + 128;
        self.counts[dial].insert(key, count);
    }

    /// Assigns `dial` its next offset that `allowed` permits. Returns false if there is none.
    fn assign_next(&mut self, dial: usize) -> Result<bool> {
        while let Some(offset) = self.untried[dial].pop() {
            self.nodes += 1;
            if self.nodes & (self.check_every - 1) == 0 {
                self.budget.found(&self.counted);
                self.budget.check()?;
            }
            if self.assign(dial, offset) {
                self.assigned[dial].truncate(1);
                self.assigned[dial][0] = offset;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns false if no turn of the top dial is left that makes this offset an allowed turn.
    fn assign(&mut self, dial: usize, offset: usize) -> bool {
        let allowed = &self.allowed[dial];
        if allowed.len() < self.columns {
            let fits =
                |top: &usize| allowed.binary_search(&((offset + top) % self.columns)).is_ok();
            let top_turns: Vec<usize> =
                self.top_turns_before(dial).iter().copied().filter(fits).collect();
            if top_turns.is_empty() {
                return false;
            }
            self.top_turns[dial + 1] = Some(top_turns);
        }
        self.propagator.assign(dial, offset);
        true
    }

    fn top_turns_before(&self, dial: usize) -> &[usize] {
        self.top_turns[..=dial].iter().rev().find_map(Option::as_deref).unwrap_or_default()
    }

    /// Describes the subproblem under `dial`. Equal keys have equal solutions.
    fn key(&self, dial: usize) -> Vec<Number> {
        let mut key = self.propagator.key(dial);
        key.extend(self.top_turns_before(dial + 1).iter().map(|&top| top as Number));
        key
    }

    /// Moves the untried offsets of `dial` that leave the same subproblem as its current one to
    /// `assigned`. This runs only at a solution or after much work, so it costs little.
    fn widen(&mut self, dial: usize) -> Result<()> {
        self.assign(dial, self.assigned[dial][0]);
        let key = self.key(dial);
        let mut untried = std::mem::take(&mut self.untried[dial]);
        let same: Vec<usize> = untried
            .extract_if(.., |&mut offset| self.assign(dial, offset) && self.key(dial) == key)
            .collect();
        self.assigned[dial].extend(same);
        self.untried[dial] = untried;
        self.assign(dial, self.assigned[dial][0]);
        self.budget.check()
    }

    /// The allowed turns of the top dial that equal `top` modulo its period.
    fn allowed_like(&self, top: usize) -> impl Iterator<Item = usize> {
        self.allowed[0].iter().copied().filter(move |turn| turn % self.period == top)
    }

    /// The real turns of the assigned dials. The bottom dial has fixed the top dial's turn.
    fn cube(&self) -> Option<TurnSets> {
        debug_assert!(self.top_turns_before(self.assigned.len()).len() <= 1);
        let &top = self.top_turns_before(self.assigned.len()).first()?;
        let real = |offsets: &Vec<usize>| {
            let mut real: Vec<usize> =
                offsets.iter().map(|offset| (offset + top) % self.columns).collect();
            real.sort_unstable();
            real
        };
        let mut cube = vec![self.allowed_like(top).collect()];
        cube.extend(self.assigned[1..].iter().map(real));
        Some(cube)
    }
}
