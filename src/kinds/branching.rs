//! The search for the cheapest route that meets conditions, as in conflict-based search: Sharon,
//! Stern, Felner and Sturtevant, "Conflict-based search for optimal multi-agent pathfinding" (2015).
//!
//! A puzzle finds the cheapest route on which some atoms are true and others false. If that route
//! breaks a condition, one of a few atoms must change, and there is a branch for each. The cheapest
//! branch is taken first, so the first route that breaks nothing is the best.
//!
//! A branch also assumes that the atoms of the branches before it do not change, and draws the
//! conclusions. An atom that is only assumed to be true is not demanded of the route until a broken
//! condition needs it, since each such demand doubles the states of the puzzle's search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::visits::cell_and_minute;
use crate::condition::{Conditions, Expression};
use crate::grid::{Cell, Route};
use crate::puzzle::{ProvedBy, Verdict};
use crate::{Budget, Cost, Error, Result};

/// Conclusions are drawn by trying both values of each atom, which is quadratic in their number.
const MOST_ATOMS_TO_TRY: usize = 32;
/// A subset of the required atoms is one word.
const MOST_REQUIRED: usize = u64::BITS as usize - 1;

/// An atom: a cell, and perhaps the minute at which the route is on it.
type Visit = (Cell, Option<usize>);

/// The atoms that a route must make true, and those that it must make false.
pub(super) struct Demands {
    pub required: Vec<Visit>,
    pub forbidden: Vec<Visit>,
}

/// A puzzle's own search.
pub(super) trait RouteFinder {
    /// The cheapest route that meets the demands, and its cost. It adds the states visited to `states`.
    fn cheapest(&mut self, demands: &Demands, states: &mut u64) -> Result<Option<(Cost, Route)>>;
}

#[derive(Clone, Copy)]
struct Decision {
    atom: usize,
    value: bool,
    /// Whether the route has to obey it. If not, it is only assumed.
    is_demand: bool,
}

/// What the cheapest route of a branch turned out to be.
enum Outcome {
    Solution(Route),
    /// It breaks a condition. One of these atoms must take the value beside it.
    Broken(Vec<(usize, bool)>),
}

#[derive(Default)]
struct Branch {
    decisions: Vec<Decision>,
    /// Unset until the branch has been searched.
    outcome: Option<Outcome>,
}

struct Search<'a, F> {
    finder: F,
    atoms: Vec<Visit>,
    indices: FxHashMap<Visit, usize>,
    /// The conditions, with each conjunction taken apart, and their atoms.
    conditions: Vec<(&'a Expression, Vec<usize>)>,
    /// For each atom, the conditions that have it.
    occurrences: Vec<Vec<usize>>,
    /// For each condition, how many routes have broken it.
    breaches: Vec<u64>,
    states: u64,
    /// No route that meets the conditions costs less.
    least: Cost,
}

/// The verdict on the routes that cost at most `bound`, and the number of states visited.
pub(super) fn best_route(
    finder: impl RouteFinder,
    given: &Conditions,
    bound: Option<Cost>,
    budget: &Budget,
) -> (Verdict<Route>, u64) {
    let (mut conditions, mut occurrences) = (Vec::new(), vec![Vec::new(); given.atoms().len()]);
    let mut pending = given.expressions().iter().rev().collect_vec();
    while let Some(condition) = pending.pop() {
        if let Expression::And(terms) = condition {
            pending.extend(terms.iter().rev());
            continue;
        }
        let atoms = condition.atoms().into_iter().unique().collect_vec();
        atoms.iter().for_each(|&atom| occurrences[atom].push(conditions.len()));
        conditions.push((condition, atoms));
    }
    let atoms = given.atoms().iter().map(cell_and_minute).collect_vec();
    let (indices, breaches) = (atoms.iter().copied().zip(0..).collect(), vec![0; conditions.len()]);
    let mut search =
        Search { finder, atoms, indices, conditions, occurrences, breaches, states: 0, least: 0 };
    let verdict = search.run(bound.unwrap_or(Cost::MAX), budget);
    let stopped = |limit| Verdict::Stopped { lower_bound: search.least, limit };
    (verdict.unwrap_or_else(stopped), search.states)
}

impl<F: RouteFinder> Search<'_, F> {
    fn run(&mut self, bound: Cost, budget: &Budget) -> Result<Verdict<Route>> {
        let no_route =
            Verdict::Unsolvable("no route meets the conditions".into(), ProvedBy::Search);
        let mut forced = vec![None; self.atoms.len()];
        if !self.propagate(&mut forced, (0..self.conditions.len()).collect()) {
            return Ok(no_route);
        }
        // Among branches of one cost the newest comes first, which leads to a solution soonest.
        let (mut branches, mut open) =
            (vec![Branch::default()], BinaryHeap::from([(Reverse(0), 0)]));
        let mut bytes = 0;
        while let Some((Reverse(cost), index)) = open.pop() {
            self.least = cost;
            budget.proved(cost);
            if cost > bound {
                return Ok(Verdict::OverBound(ProvedBy::Search));
            }
            budget.check()?;
            let Branch { mut decisions, outcome } = std::mem::take(&mut branches[index]);
            match outcome {
                Some(Outcome::Solution(route)) => {
                    return Ok(Verdict::Optimal(route, cost, ProvedBy::Search));
                }
                Some(Outcome::Broken(changes)) => {
                    for (atom, value) in changes {
                        let change = Decision { atom, value, is_demand: true };
                        open.push((Reverse(cost), branches.len()));
                        let changed = [&decisions[..], &[change]].concat();
                        bytes += (size_of_val(&changed[..]) + 2 * size_of::<Branch>()) as u64;
                        budget.reserve(bytes, "the search")?;
                        branches.push(Branch { decisions: changed, outcome: None });
                        decisions.push(Decision { atom, value: !value, is_demand: false });
                    }
                }
                None => {
                    if let Some((cost, outcome)) = self.explore(&decisions, forced.clone())? {
                        branches[index] = Branch { decisions, outcome: Some(outcome) };
                        open.push((Reverse(cost.max(self.least)), index));
                    }
                }
            }
        }
        Ok(no_route)
    }

    /// The cost and the outcome of a branch that has a route. `values` are those that every branch has.
    fn explore(
        &mut self,
        decisions: &[Decision],
        mut values: Vec<Option<bool>>,
    ) -> Result<Option<(Cost, Outcome)>> {
        let mut touched = Vec::new();
        for &Decision { atom, value, .. } in decisions {
            if values[atom].replace(value) == Some(!value) {
                return Ok(None);
            }
            touched.extend(&self.occurrences[atom]);
        }
        if !self.propagate(&mut values, touched) {
            return Ok(None);
        }
        let required = decisions.iter().filter(|it| it.value && it.is_demand).map(|it| it.atom);
        let forbidden = values.iter().positions(|&value| value == Some(false));
        let demands = Demands {
            required: required.map(|atom| self.atoms[atom]).collect(),
            forbidden: forbidden.map(|atom| self.atoms[atom]).collect(),
        };
        if demands.required.len() > MOST_REQUIRED {
            return Err(Error::limit(format!(
                "the search takes at most {MOST_REQUIRED} required visits; try `engine=sat`"
            )));
        }
        let Some((cost, route)) = self.finder.cheapest(&demands, &mut self.states)? else {
            return Ok(None);
        };
        let truths = self.truths(&route);
        let broken = self.conditions.iter().positions(|it| !it.0.holds(&truths)).collect_vec();
        broken.iter().for_each(|&condition| self.breaches[condition] += 1);
        let changes = |&condition: &usize| {
            let mut atoms = Vec::new();
            blame(self.conditions[condition].0, &truths, &mut atoms);
            let free = atoms.into_iter().unique().filter(|&it| values[it] != Some(truths[it]));
            (free.map(|atom| (atom, !truths[atom])).collect_vec(), self.breaches[condition])
        };
        // Branch on a condition that leaves no choice, or else on the one broken most often.
        let best = broken.iter().map(changes).min_by_key(|it| (it.0.len().min(2), Reverse(it.1)));
        Ok(Some((cost, best.map_or(Outcome::Solution(route), |it| Outcome::Broken(it.0)))))
    }

    /// The truth of each atom. The checker finds these in a way of its own.
    fn truths(&self, route: &Route) -> Vec<bool> {
        let mut truths = vec![false; self.atoms.len()];
        for (minute, &cell) in route.path.iter().enumerate() {
            for atom in [None, Some(minute)].iter().filter_map(|&it| self.indices.get(&(cell, it)))
            {
                truths[*atom] = true;
            }
        }
        truths
    }

    /// Sets each atom whose other value would break a condition, beginning with the `pending`
    /// conditions. Gives false if a condition is broken already.
    fn propagate(&self, values: &mut [Option<bool>], mut pending: Vec<usize>) -> bool {
        while let Some(index) = pending.pop() {
            let (condition, atoms) = &self.conditions[index];
            match condition.truth(&|atom| values[atom]) {
                Some(false) => return false,
                None if atoms.len() <= MOST_ATOMS_TO_TRY => {}
                _ => continue,
            }
            for (&atom, value) in atoms.iter().cartesian_product([false, true]) {
                let tried = |other| if other == atom { Some(value) } else { values[other] };
                if values[atom].is_none() && condition.truth(&tried) == Some(false) {
                    values[atom] = Some(!value);
                    pending.extend(&self.occurrences[atom]);
                }
            }
        }
        true
    }
}

/// Appends atoms of which one must change if the truth of `condition` is to change.
fn blame(condition: &Expression, truths: &[bool], atoms: &mut Vec<usize>) {
    if let Expression::Atom(atom) = *condition {
        return atoms.push(atom);
    }
    let (all, (least, most)) = (condition.terms().len(), condition.bounds());
    let (trues, falses): (Vec<_>, Vec<_>) =
        condition.terms().iter().partition(|it| it.holds(truths));
    // While so many true and false terms stay as they are, the count stays on its side of the bounds.
    let (true_terms, false_terms) = if trues.len() < least {
        (0, (all + 1).saturating_sub(least))
    } else if trues.len() > most {
        (most + 1, 0)
    } else {
        (least, all.saturating_sub(most))
    };
    for term in trues.into_iter().take(true_terms).chain(falses.into_iter().take(false_terms)) {
        blame(term, truths, atoms);
    }
}
