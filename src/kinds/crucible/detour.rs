//! The coolest route that enters some blocks and avoids others, by A*.
//!
//! A state is the end of a run and the subset of the required blocks entered so far. The heuristic
//! is the heat still to lose with no demands, by way of the farthest required block that is left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::city::{Axis, City, START, route_through};
use crate::grid::{Cell, Grid, Route};
use crate::kinds::branching::{Demands, RouteFinder};
use crate::{Budget, Cost, Result};

const BYTES_PER_STATE: u64 = 96;
const STATES_BETWEEN_CHECKS: u64 = 1 << 10;

/// The subset of required blocks, and the end of a run: twice its block's number plus its axis.
type State = (u64, usize);

pub(super) struct Detours<'a> {
    city: &'a City,
    budget: &'a Budget,
    /// For the goal and for each block required so far: the least heat from the end of each run to
    /// the goal, by way of that block.
    by_way_of: FxHashMap<Option<Cell>, Vec<Cost>>,
}

impl<'a> Detours<'a> {
    pub fn new(city: &'a City, budget: &'a Budget) -> Self {
        Self { city, budget, by_way_of: FxHashMap::default() }
    }

    /// Calls `visit` for each block of each run from `stop`, with the stop on it, the heat lost so far
    /// and the run's length. A run goes on while that gives true.
    fn walk(&self, stop: usize, mut visit: impl FnMut(usize, Cost, usize) -> bool) {
        let (loss, axis) = (&self.city.loss, Axis::BOTH[stop % 2].other());
        for direction in axis.directions() {
            let (mut block, mut heat) = (loss.shape.cell(stop / 2), 0);
            for length in 1..=self.city.run_limits().1 {
                block = block.step(direction);
                let Some(&lost) = loss.get(block) else { break };
                heat += Cost::from(lost);
                if !visit(2 * loss.shape.index(block) + axis as usize, heat, length) {
                    break;
                }
            }
        }
    }

    /// Makes sure of the table for `block`, by Dijkstra's algorithm against the direction of travel.
    fn prepare(&mut self, block: Option<Cell>) -> Result<()> {
        if self.by_way_of.contains_key(&block) {
            return Ok(());
        }
        let (loss, min_run) = (&self.city.loss, self.city.run_limits().0);
        let stops = 2 * loss.shape.area();
        self.budget.reserve((stops * 8 * (self.by_way_of.len() + 3)) as u64, "the search")?;
        let mut open = BinaryHeap::new();
        match block.map(|block| loss.shape.index(block)) {
            None => open.extend([Reverse((0, stops - 2)), Reverse((0, stops - 1))]),
            Some(block) => {
                let (ahead, mut has_entered) = (&self.by_way_of[&None], false);
                for stop in 0..stops {
                    self.walk(stop, |end, heat, length| {
                        has_entered = (has_entered && length > 1) || end / 2 == block;
                        if has_entered && length >= min_run {
                            open.push(Reverse((ahead[end].saturating_add(heat), stop)));
                        }
                        true
                    });
                }
            }
        }
        let mut table = vec![Cost::MAX; stops];
        while let Some(Reverse((rest, stop))) = open.pop() {
            if rest >= table[stop] {
                continue;
            }
            self.budget.check()?;
            table[stop] = rest;
            // A run pays for its last block and not for its first, so backwards it is the reverse.
            self.walk(stop ^ 1, |start, heat, length| {
                let heat =
                    heat + Cost::from(loss.values[stop / 2]) - Cost::from(loss.values[start / 2]);
                if length >= min_run && rest + heat < table[start ^ 1] {
                    open.push(Reverse((rest + heat, start ^ 1)));
                }
                true
            });
        }
        self.by_way_of.insert(block, table);
        Ok(())
    }
}

impl RouteFinder for Detours<'_> {
    fn cheapest(&mut self, demands: &Demands, states: &mut u64) -> Result<Option<(Cost, Route)>> {
        let (shape, min_run) = (self.city.loss.shape, self.city.run_limits().0);
        let (mut is_closed, mut bits) =
            (Grid::from_fn(shape, |_| false), Grid::from_fn(shape, |_| 0));
        demands.forbidden.iter().for_each(|&(block, _)| is_closed[block] = true);
        self.prepare(None)?;
        for (bit, &(block, _)) in demands.required.iter().enumerate() {
            bits[block] = 1 << bit;
            self.prepare(Some(block))?;
        }
        let ahead = &self.by_way_of[&None];
        let tables: Vec<_> =
            demands.required.iter().map(|it| &self.by_way_of[&Some(it.0)]).collect();
        let heuristic = |(subset, stop): State| {
            let left = tables.iter().enumerate().filter(|(bit, _)| subset >> bit & 1 == 0);
            left.map(|(_, table)| table[stop]).fold(ahead[stop], Cost::max)
        };

        // For each state, the least heat known and the state before it. A start is its own.
        let (mut best, mut open) =
            (FxHashMap::<State, (Cost, State)>::default(), BinaryHeap::new());
        for start in [(bits[START], 0), (bits[START], 1)].into_iter().filter(|_| !is_closed[START])
        {
            best.insert(start, (0, start));
            open.push((Reverse(heuristic(start)), 0, start));
        }
        while let Some((_, heat, state @ (subset, stop))) = open.pop() {
            if heat > best[&state].0 {
                continue;
            }
            if stop / 2 + 1 == shape.area() && subset.count_ones() as usize == tables.len() {
                let before = |state: &State| Some(best[state].1).filter(|before| before != state);
                let corners: Vec<_> = std::iter::successors(Some(state), before).collect();
                let corners = corners.iter().rev().map(|(_, stop)| shape.cell(stop / 2));
                return Ok(Some((heat, route_through(corners))));
            }
            *states += 1;
            if states.is_multiple_of(STATES_BETWEEN_CHECKS) {
                self.budget.check()?;
                self.budget.reserve(best.len() as u64 * BYTES_PER_STATE, "the search")?;
            }
            let mut entered = subset;
            self.walk(stop, |end, lost, length| {
                if is_closed.values[end / 2] {
                    return false;
                }
                entered = bits.values[end / 2] | if length == 1 { subset } else { entered };
                let (next, heat) = ((entered, end), heat + lost);
                let rest = if length >= min_run { heuristic(next) } else { Cost::MAX };
                if rest < Cost::MAX && best.get(&next).is_none_or(|known| heat < known.0) {
                    best.insert(next, (heat, state));
                    open.push((Reverse(heat + rest), heat, next));
                }
                true
            });
        }
        Ok(None)
    }
}
