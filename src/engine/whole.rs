//! Finding an optimum with the entire time-expanded formula in the solver.
//!
//! A formula takes time in proportion to its size, whether it is refuted or not. So the first bound
//! is a guess at the optimum, and each later one multiplies the size, until a formula has a model.
//! Its bound is then lowered to one below the model's cost until it has none.

use super::optimise::cost_within;
use crate::puzzle::{
    Encoding, EncodingKind, ProvedBy, Puzzle, Request, Solution, Verdict, find_model,
};
use crate::sat::{Estimate, Formula, Sat};
use crate::{Budget, Cause, Cost, Result, Strategy};

/// A formula of this size takes less time than starting a program.
pub(crate) const SMALL_BYTES: u64 = 4 << 20;

/// A formula that grows with its bound, and holds those of all lower bounds but for their goals.
pub(crate) trait Whole<S>: Encoding<S> {
    /// A rule of thumb from the map's statistics. A wrong one costs time, and nothing else.
    fn likely_optimum(&self) -> Cost;

    /// The size of the formula for `bound`, which never falls as that rises.
    fn estimate(&self, bound: Cost) -> Estimate;

    /// Adds the goal of a lower bound to the formula last encoded.
    fn lower_the_bound(&self, formula: &mut Formula, bound: Cost);
}

/// When `--encoding` lets the solver have whole formulas.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Allowance {
    Always,
    /// While they take at most this memory; slices take over from there.
    UpTo(u64),
    Never,
}

impl Allowance {
    /// For `tuned`, whole formulas are allowed `worthwhile` bytes, if the `likely` one fits those.
    pub fn new(kind: EncodingKind, likely: Estimate, worthwhile: u64, budget: &Budget) -> Self {
        // An estimate may be low by half, and `tuned` must not fail where slices would not.
        let room = worthwhile.min(budget.memory() / 2);
        match kind {
            EncodingKind::Whole => Self::Always,
            EncodingKind::Tuned if likely.bytes_to_solve() <= room => Self::UpTo(room),
            _ => Self::Never,
        }
    }

    pub fn strategy(self) -> Strategy {
        if self == Self::Never { Strategy::Slices } else { Strategy::Whole }
    }
}

/// Gives the verdict, or nothing if the allowance leaves it to slices.
pub(crate) fn minimise<P: Puzzle>(
    puzzle: &P,
    encoding: &mut impl Whole<P::Solution>,
    sat: &Sat,
    static_bound: Cost,
    allowance: Allowance,
) -> Result<Option<Verdict<P::Solution>>> {
    let room = match allowance {
        Allowance::Always => sat.budget().clone(),
        Allowance::UpTo(bytes) => sat.budget().with_memory(bytes),
        Allowance::Never => return Ok(None),
    };
    let trials = Trials { puzzle, encoding, sat, room, static_bound, least: static_bound };
    match trials.settle() {
        Err(error) if error.cause() == Some(Cause::Memory) && allowance != Allowance::Always => {
            sat.budget().check()?;
            sat.budget().follows(Strategy::Slices);
            Ok(None)
        }
        verdict => verdict.map(Some),
    }
}

/// The costs that are still open, and what it takes to try them.
struct Trials<'a, P, E> {
    puzzle: &'a P,
    encoding: &'a mut E,
    sat: &'a Sat,
    /// The memory that a formula may take.
    room: Budget,
    static_bound: Cost,
    /// Every lower cost is refuted.
    least: Cost,
}

impl<P: Puzzle, E: Whole<P::Solution>> Trials<'_, P, E> {
    fn settle(mut self) -> Result<Verdict<P::Solution>> {
        let mut failures = 0;
        let (mut solution, mut cost) = loop {
            let bound = self.next_bound(failures)?;
            if let Some(found) = self.solve_within(bound)? {
                break found;
            }
            failures += 1;
            if let Some(reason) = self.encoding.rule_out(self.sat, bound, failures)? {
                return Ok(Verdict::Unsolvable(reason, ProvedBy::Solver));
            }
        };
        // Only a program, which starts afresh on every call, leaves a gap. If it guesses true
        // first, it has found the optimum and one call shows that. If not, bisect.
        let mut bound = cost.saturating_sub(1);
        while self.least < cost {
            if let Some(better) = self.solve_within(bound)? {
                (solution, cost) = better;
            }
            bound = self.least.midpoint(cost);
        }
        let by = if cost == self.static_bound { ProvedBy::Bound } else { ProvedBy::Solver };
        Ok(Verdict::Optimal(solution, cost, by))
    }

    /// The bound to try after so many refuted ones, or the highest below it whose formula fits.
    fn next_bound(&self, failures: u32) -> Result<Cost> {
        let admit = |estimate: Estimate| {
            estimate.admit(estimate.bytes_to_solve(), &self.room, "--encoding slices")
        };
        let smallest = self.encoding.estimate(self.least);
        admit(smallest)?;
        let bytes = smallest.bytes_to_solve();
        let (highest, most_bytes) = match failures {
            0 => (self.encoding.likely_optimum(), u64::MAX),
            // A guess that failed was probably close: grow by a quarter, a half, and then double.
            // A small puzzle would fill even a small formula with costs far above its optimum.
            _ => (
                self.least + 3 * (self.least - self.static_bound) + 15,
                (bytes + (bytes >> 3_u32.saturating_sub(failures))).max(SMALL_BYTES),
            ),
        };
        let (mut low, mut high) = (self.least, highest + 1);
        while low + 1 < high {
            let middle = low.midpoint(high);
            let estimate = self.encoding.estimate(middle);
            match estimate.bytes_to_solve() <= most_bytes && admit(estimate).is_ok() {
                true => low = middle,
                false => high = middle,
            }
        }
        Ok(low)
    }

    /// The best solution that one solver finds within `bound`, and its cost.
    fn solve_within(&mut self, mut bound: Cost) -> Result<Option<(P::Solution, Cost)>> {
        let mut formula = self.sat.formula()?;
        // No clause has two negative literals, so guessing true never fails, and gives the model
        // that holds every route within the bound.
        formula.prefer_true();
        self.encoding.encode(&mut formula, &Request { bound, ..Request::default() })?;
        let mut best = None;
        while let Some(model) = find_model(self.encoding, &mut formula, &[])? {
            let mut decode = || self.puzzle.decode(&formula.facts(&model));
            let cost = cost_within(self.puzzle, &Solution::new(decode()?), self.least..=bound)?;
            let solution = decode()?;
            best = Some((solution, cost));
            if cost == self.least || !self.sat.is_incremental() {
                return Ok(best);
            }
            bound = cost - 1;
            self.encoding.lower_the_bound(&mut formula, bound);
        }
        self.least = bound + 1;
        self.sat.budget().proved(self.least);
        Ok(best)
    }
}
