//! Plans as routes. A position is a [`Census`], and the ways along an edge are the choices of
//! named pairs for its load.

use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigUint;

use super::census::Census;
use super::facility::{Facility, KIND};
use super::plan::{Plan, PlanBuilder};
use super::{draw, encode, search, steps};
use crate::puzzle::{RouteGraph, Routes, Solution, State};
use crate::sat::Sat;
use crate::{Budget, Cost, Error, Result, Source};

pub(super) struct Plans<'a>(pub &'a Facility);

fn binomial(n: usize, k: usize) -> BigUint {
    (0..k).fold(BigUint::from(1_u8), |product, taken| product * (n - taken) / (taken + 1))
}

impl Routes for Plans<'_> {
    fn read(&self, moves: &Source) -> Result<Solution> {
        steps::read(self.0, moves).map(Solution::new)
    }

    fn write(&self, plan: &Solution, moves: Range<usize>) -> Result<String> {
        plan.visit(KIND, |plan| Ok(steps::write(self.0, plan, moves)))
    }

    fn positions(&self, plan: &Solution) -> Result<Vec<State>> {
        let along = plan.visit(KIND, |plan| Census::along(self.0, plan))?;
        Ok(along[1..].iter().map(Census::position).collect())
    }

    fn ways(&self, from: &[u32], to: &[u32]) -> BigUint {
        let before = Census::at(from);
        let mut ways = BigUint::from(1_u8);
        for parts in before.load_to(&Census::at(to)).chunk_by(|a, b| a.0 == b.0) {
            let mut left = before.count(parts[0].0);
            for &(_, _, pairs) in parts {
                ways *= binomial(left, pairs);
                left -= pairs;
            }
        }
        ways
    }

    /// The number of a way has a digit for each part of the load: which combination of pairs it takes.
    fn route(
        &self,
        begun: Option<(&Solution, usize)>,
        edges: &[(&[u32], u64)],
    ) -> Result<Solution> {
        let mut builder = PlanBuilder::new(self.0);
        if let Some((plan, kept)) = begun {
            plan.visit(KIND, |plan: &Plan| {
                plan.steps.iter().take(kept).for_each(|step| builder.repeat(step));
                Ok(())
            })?;
        }
        for &(position, mut way) in edges {
            let after = Census::at(position);
            let from = builder.begin_step(after.elevator);
            let before = Census::of(from, builder.places().iter().copied());
            for (place, halves, pairs) in before.load_to(&after) {
                let present = builder.places().iter().positions(|&it| it == place).collect_vec();
                let base = u64::try_from(binomial(present.len(), pairs)).unwrap_or(u64::MAX);
                let chosen = present.into_iter().combinations(pairs).nth((way % base) as usize);
                let chosen = chosen.ok_or_else(|| Error::wrong("a step lacks its load"))?;
                chosen.into_iter().for_each(|pair| builder.carry(pair, halves));
                way /= base;
            }
        }
        Ok(Solution::new(builder.finish()))
    }

    fn svg_of_both(
        &self,
        own: &Solution,
        best: &Solution,
        shared: usize,
        _: &Budget,
    ) -> Result<String> {
        own.visit(KIND, |own| best.visit(KIND, |best| Ok(draw::both(self.0, own, best, shared))))
    }

    fn by_search(&self, optimum: Cost, budget: &Budget) -> Result<RouteGraph> {
        search::best_plans(self.0, optimum, budget)
    }

    fn by_sat(&self, optimum: Cost, sat: &Sat) -> Result<RouteGraph> {
        encode::best_plans(self.0, optimum, sat)
    }
}
