//! Computes the table of lower bounds that certifies an optimum. The checker verifies the table, so
//! this code need not be trusted.
//!
//! If the cheapest way to a state costs `g`, then at least the optimum less `g` remains from there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::checker::lower_bounds::{self, BYTES_PER_ENTRY, PricedMoves};
use crate::puzzle::{Optimality, State};
use crate::{Budget, Cost, Error, Result};

pub(super) struct BoundTable<M> {
    pub space: M,
    /// No table is written if it takes more states or more moves than these.
    pub most_states: usize,
    pub most_moves: usize,
}

impl<M: PricedMoves> Optimality for BoundTable<M> {
    fn file_name(&self) -> &'static str {
        "lower-bounds.txt"
    }

    /// Runs Dijkstra's algorithm over the rules, on the states that cost less than the optimum.
    fn evidence(&self, cost: Cost, budget: &Budget) -> Result<Option<Vec<String>>> {
        let starts = self.space.starts().into_iter();
        let mut cheapest: FxHashMap<State, Cost> = starts.map(|start| (start, 0)).collect();
        let mut open: BinaryHeap<_> =
            cheapest.keys().map(|start| Reverse((0, start.clone()))).collect();
        let (mut lines, mut moves) = (Vec::new(), 0);
        while let Some(Reverse((spent, state))) = open.pop() {
            if spent > cheapest[&state] {
                continue;
            } else if self.space.is_goal(&state) {
                return Err(Error::wrong(format!(
                    "the cost is given as {cost}, yet the rules lead to the goal for {spent}"
                )));
            } else if cheapest.len() > self.most_states || moves > self.most_moves {
                return Ok(None);
            }
            budget.check()?;
            let bytes = cheapest.len() * (BYTES_PER_ENTRY + 2 * size_of_val(&state[..]));
            budget.reserve(bytes as u64, "the certificate")?;
            lines.push(format!("{} {}", cost - spent, state.iter().format(" ")));
            self.space.each_move(&state, &mut |next, price| {
                moves += 1;
                if spent + price < cheapest.get(next).copied().unwrap_or(cost) {
                    cheapest.insert(next.to_vec(), spent + price);
                    open.push(Reverse((spent + price, next.to_vec())));
                }
            });
        }
        Ok(Some(lines))
    }

    fn check(
        &self,
        cost: Cost,
        lines: &mut dyn Iterator<Item = Result<String>>,
        budget: &Budget,
    ) -> Result<()> {
        lower_bounds::check(&self.space, cost, lines, budget)
    }
}
