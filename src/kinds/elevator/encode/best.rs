//! All the best plans, from the tuned formula for the optimum.
//!
//! The plans are far too many to block one by one, but their steps are few. So for each step the
//! solver is asked for a plan that makes that step in a new way, until there is none. Each model
//! also shows steps at all other times. A step is blocked only under a selector of its time, so
//! that plans with a new step elsewhere can still use it.

use super::bounds::Horizon;
use super::decode;
use super::tuned::Relaxation;
use crate::kinds::elevator::census::{Census, PlanGraph};
use crate::kinds::elevator::facility::Facility;
use crate::puzzle::RouteGraph;
use crate::sat::{Lit, Sat};
use crate::{Cost, Error, Result};

pub(in crate::kinds::elevator) fn best_plans(
    facility: &Facility,
    optimum: Cost,
    sat: &Sat,
) -> Result<RouteGraph> {
    let mut plans = PlanGraph::new(facility, optimum, sat.budget())?;
    let Some(horizon) = Horizon::at_most(facility, optimum) else { return Ok(plans.graph) };
    let mut formula = sat.formula()?;
    let relaxation = Relaxation::encode(facility, &mut formula, horizon)?;
    let split_pairs = relaxation.make_exact(facility, &mut formula)?;
    let family = formula.family("new[step]", "this step is none of those found so far");
    let selectors: Vec<Lit> = (0..optimum).map(|_| formula.variable(family)).collect();
    let holds_after = |step: usize, census: &Census| match step.checked_sub(1) {
        Some(index) => relaxation.census_literals(index, &split_pairs[index], census),
        None => Vec::new(),
    };
    let too_short = || Error::wrong("the solver found a plan shorter than the optimum");

    for (asked, &selector) in selectors.iter().enumerate() {
        while let Some(model) = formula.solve(&[selector])? {
            let along = Census::along(facility, &decode(facility, &formula.facts(&model))?)?;
            if along.len() != selectors.len() + 1 {
                return Err(too_short());
            }
            let mut from = 0;
            for (index, [before, after]) in along.array_windows().enumerate() {
                let to = plans.node(after, index as Cost + 1)?.ok_or_else(too_short)?;
                if !plans.graph.nodes[from].next.contains(&to) {
                    plans.graph.link(from, to);
                    let step = [holds_after(index, before), holds_after(index + 1, after)].concat();
                    formula.implies(step, [!selectors[index]]);
                } else if index == asked {
                    return Err(Error::wrong("the solver gave a step that was excluded"));
                }
                from = to;
            }
        }
    }
    Ok(plans.graph)
}
