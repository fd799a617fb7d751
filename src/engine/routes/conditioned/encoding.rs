//! The formulas under conditions as an encoding, for exports and certificates. The caller writes the
//! conditions' own clauses.

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::gates::Gates;
use super::one_route::{Named, OneRoute};
use super::problem::Problem;
use super::walls::{self, Effort, Finding, Walls};
use crate::condition::{Atom, Conditions};
use crate::engine::routes::graph::Graph;
use crate::puzzle::{Encoding, Purpose, Request, Solution};
use crate::sat::{Formula, Lit, Sat, Solver};
use crate::{Budget, Cost, Error, Result};

pub(crate) struct Conditioned<'a> {
    problem: Problem<'a>,
    bounds: Bounds,
    /// The literals of the formula last encoded.
    atoms: FxHashMap<Atom, Lit>,
}

impl<'a> Conditioned<'a> {
    pub fn new(graph: Graph<'a>, conditions: &Conditions, budget: &Budget) -> Result<Self> {
        let problem = Problem::new(graph, conditions)?;
        Ok(Self { bounds: Bounds::new(&problem, budget)?, problem, atoms: FxHashMap::default() })
    }

    fn keep(&mut self, lits: &[Lit]) {
        let atoms = self.problem.conditions.atoms().iter().cloned();
        self.atoms = atoms.zip(lits.iter().copied()).collect();
    }

    /// The built-in solver finds the cuts, so that a checker gets the same ones.
    fn encode_walls(&mut self, formula: &mut Formula) -> Result<()> {
        let sat = Sat::new(&Solver::default(), formula.budget());
        for effort in [Effort::Quick, Effort::Thorough] {
            if let Finding::NoRoute(cuts) = walls::refute(&self.problem, &sat, effort)? {
                let walls = Walls::write(&self.problem, formula);
                cuts.iter().for_each(|cut| walls.add(cut, formula));
                self.keep(&walls.atoms);
                return Ok(());
            }
        }
        Err(Error::limit(
            "a certificate that no route meets the conditions needs them to contradict each other \
             or to wall something off, and these were not shown to",
        ))
    }
}

impl Encoding<Solution> for Conditioned<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        let (problem, bounds) = (&self.problem, &self.bounds);
        if request.purpose == Purpose::RefuteAll {
            return self.encode_walls(formula);
        }
        if request.purpose == Purpose::RefuteBound && Gates::suit(problem, bounds) {
            let gates = Gates::write(problem, bounds, request.bound, formula)?;
            self.keep(&gates.atoms);
            return Ok(());
        }
        let route = OneRoute::write(problem, bounds, request.bound, Named::All, formula)?;
        if request.purpose == Purpose::Count && route.has_free_loops {
            return Err(Error::limit(
                "a loop that costs nothing lies within the bound, so the routes may be endless and \
                 no `projection` can count them; for exact variables alone, give a condition \
                 instead, such as `visits(0, 0)`",
            ));
        }
        self.keep(&route.atoms);
        Ok(())
    }

    fn atom(&mut self, _: &mut Formula, atom: &Atom) -> Result<Lit> {
        let unknown = || Error::input(format!("this encoding has no variable for {atom}"));
        self.atoms.get(atom).copied().ok_or_else(unknown)
    }

    fn encode_with_prices(
        &mut self,
        formula: &mut Formula,
        bound: Cost,
    ) -> Result<Vec<(Lit, Cost)>> {
        let mut route = OneRoute::write(&self.problem, &self.bounds, bound, Named::All, formula)?;
        self.keep(&route.atoms);
        route.ends.sort_by_key(|&(cost, _)| cost);
        // A model pays the lowest cost, and the step to each next one until it has arrived.
        let family = formula.family("arrived(cost)", "the route ends with at most this cost");
        formula.rule("arrive_within");
        let mut prices = Vec::new();
        let (mut arrived, mut paid) = (Lit::FALSE, 0);
        for same_cost in route.ends.chunk_by(|a, b| a.0 == b.0) {
            let cost = same_cost[0].0;
            prices.push((!arrived, cost - paid));
            let by_now = formula.named(family, format_args!("{cost}"));
            formula.implies([by_now], same_cost.iter().map(|&(_, end)| end).chain([arrived]));
            (arrived, paid) = (by_now, cost);
        }
        Ok(prices)
    }
}
