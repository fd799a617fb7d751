//! Planning as satisfiability: one formula for each number of steps, called the *horizon*.
//!
//! This file chooses the formula for a request and decodes its models. encodings/elevator.md
//! explains every clause and proves every bound.

mod best;
mod bounds;
mod invariant;
mod step;
mod textbook;
mod tuned;

use itertools::Itertools;

pub(super) use self::best::best_plans;
use self::bounds::Horizon;
use self::invariant::Reachability;
use self::tuned::Relaxation;
use super::check::first_move;
use super::facility::Facility;
use super::place::{Floor, Halves, Place};
use super::plan::{Plan, PlanBuilder};
use crate::puzzle::{Encoding, Request, StaticBound};
use crate::sat::{Facts, Formula, Lit, Model, Sat};
use crate::{Cost, Error, Result};

pub(super) struct Encoder<'a> {
    facility: &'a Facility,
    textbook: bool,
    /// The last formula while it is only a relaxation, and the assumptions that gave it a model.
    unrefined: Option<(Relaxation, Vec<Lit>)>,
    reachability: Reachability,
}

impl<'a> Encoder<'a> {
    pub fn new(facility: &'a Facility, textbook: bool) -> Self {
        Self { facility, textbook, unrefined: None, reachability: Reachability::Undecided }
    }

    /// Writes the formula. For each step from 1, returns literals that all hold exactly if
    /// everything is on the top floor after that step.
    fn write(&mut self, formula: &mut Formula, request: &Request) -> Result<Vec<Vec<Lit>>> {
        self.unrefined = None;
        if self.facility.is_done() {
            return Ok(Vec::new());
        }
        let horizon = Horizon::at_most(self.facility, request.bound);
        match horizon.filter(|_| self.facility.unsafe_start().is_none()) {
            Some(horizon) if self.textbook => {
                textbook::encode(self.facility, formula, horizon.steps)
            }
            Some(horizon) if horizon.slack >= 0 => {
                let relaxation = Relaxation::encode(self.facility, formula, horizon)?;
                let done = relaxation.done().map(|done| vec![done]).collect();
                if request.lazy {
                    let assumptions = relaxation.try_regular_endings(formula)?;
                    self.unrefined = Some((relaxation, assumptions));
                } else {
                    relaxation.make_exact(self.facility, formula)?;
                }
                Ok(done)
            }
            _ => {
                formula.rule("static_bound");
                formula.clause([]);
                Ok(Vec::new())
            }
        }
    }
}

impl Encoding<Plan> for Encoder<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        self.write(formula, request).map(drop)
    }

    /// A plan can end at every second step, counted back from the horizon. A model pays 2 for each
    /// such step after which it is not done.
    fn encode_with_prices(
        &mut self,
        formula: &mut Formula,
        bound: Cost,
    ) -> Result<Vec<(Lit, Cost)>> {
        let on_top = self.write(formula, &Request { bound, ..Request::default() })?;
        let family = formula.family("done[step]", "after this step everything is on the top floor");
        formula.rule("be_done");
        let (mut prices, mut step) = (Vec::new(), on_top.len());
        while step > 2 {
            step -= 2;
            let done = formula.and(on_top[step - 1].iter().copied());
            prices.push((!formula.name(done, family, format_args!("{step}")), 2));
        }
        prices.push((Lit::TRUE, step as Cost));
        prices.reverse();
        Ok(prices)
    }

    /// The solver's saved phases still hold the relaxed plan, which it mostly only has to complete.
    fn refine(&mut self, _: &Model, formula: &mut Formula) -> Result<bool> {
        let Some((relaxation, assumptions)) = self.unrefined.take() else { return Ok(false) };
        relaxation.make_exact(self.facility, formula)?;
        if !assumptions.is_empty() {
            formula.solve(&assumptions)?;
        }
        Ok(true)
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        Ok(bounds::static_bound(self.facility, self.textbook))
    }

    fn cost_step(&self) -> Cost {
        2
    }

    /// The optimum is seldom far from the bound, and every spare step makes the formula harder.
    fn costs_to_skip(&self, failures: u32) -> Cost {
        failures.saturating_sub(3).into()
    }

    fn rule_out(&mut self, sat: &Sat, refuted: Cost, failures: u32) -> Result<Option<String>> {
        if !matches!(self.reachability, Reachability::Goal { .. }) {
            self.reachability = invariant::explore(self.facility, sat, failures)?;
        }
        match self.reachability {
            Reachability::Goal { steps } if steps <= refuted => Err(Error::wrong(format!(
                "the solver denied any plan of up to {refuted} steps, yet its own moves make one of {steps}"
            ))),
            Reachability::Closed { classes: 1 } => match first_move(self.facility) {
                None => Ok(Some("the elevator has no first move".into())),
                Some(step) => Err(Error::wrong(format!(
                    "the solver denied that the elevator has a first move, yet it can take the {} to floor {}",
                    step.carry.join(" and the "),
                    step.to
                ))),
            },
            Reachability::Closed { classes } => Ok(Some(format!(
                "by the solver's word, safe moves never lead out of {classes} classes of states, and in none is everything on the top floor"
            ))),
            _ => Ok(None),
        }
    }
}

/// Reads the plan from the facts of either encoding. It ends as soon as everything is on the top
/// floor, which may be before the horizon.
pub(super) fn decode(facility: &Facility, facts: &Facts) -> Result<Plan> {
    let mut builder = PlanBuilder::new(facility);
    let mut step = 0;
    while !builder.is_done() {
        step += 1;
        let floor = facts.values("lift", &[step]).exactly_one().ok();
        let Some(floor) = floor.filter(|floor| (1..=facility.floors as i64).contains(floor)) else {
            return Err(Error::wrong(format!(
                "the model does not put the elevator on one floor after step {step}"
            )));
        };
        let from = builder.begin_step(floor as Floor - 1);
        if facts.has("carries") {
            // The textbook encoding names each item that is carried.
            for item in facts.values("carries", &[step]) {
                if !(0..2 * facility.pairs.len() as i64).contains(&item) {
                    return Err(Error::wrong(format!(
                        "step {step} carries item {item}, which does not exist"
                    )));
                }
                let half = if item % 2 == 0 { Halves::Generator } else { Halves::Microchip };
                builder.carry(item as usize / 2, half);
            }
            continue;
        }
        // The tuned encoding counts them by place, with one true fact for each unit of a count.
        let mut carry = |family, prefix: &[i64], generator, microchip, halves| {
            let place = Place { generator, microchip };
            facts.values(family, prefix).try_for_each(|_| builder.carry_any(place, halves))
        };
        carry("whole_pairs", &[step], from, from, Halves::Both)?;
        for partner in 0..facility.floors {
            let prefix = [step, partner as i64 + 1];
            carry("lone_generators", &prefix, from, partner, Halves::Generator)?;
            carry("lone_microchips", &prefix, partner, from, Halves::Microchip)?;
        }
    }
    Ok(builder.finish())
}
