//! Where a route of one's own leaves the best routes.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::graph::{BestRoutes, routes_of};
use crate::job::conditions;
use crate::job::instance::Instance;
use crate::job::options::Options;
use crate::puzzle::{Routes, Solution, State};
use crate::{Budget, Cost, Error, Result, Source};

/// So many moves of each route are quoted, from the one that lost on.
const MOVES_QUOTED: usize = 3;

/// A valid route beside the best ones. It serialises to what `verify --moves --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// True, since a route that breaks a rule is an error.
    pub valid: bool,
    /// What the route costs.
    pub cost: Cost,
    /// What a best route costs.
    pub optimum: Cost,
    /// The least `n` for which no best route begins with the first `n` moves, if there is one.
    pub lost_at: Option<usize>,
    /// The route's next few moves from that one on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<String>,
    /// The moves of `best` in their place. There are none if it has arrived by then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instead: Option<String>,
    /// The route, as a solution.
    pub solution: Solution,
    /// A best route that shares all the moves before `lost_at`.
    pub best: Solution,
}

impl Instance {
    /// Reads a route as [`moves`](Self::moves), checks it, and compares it with the best ones. One
    /// that breaks a rule is an error of the kind [`Wrong`](crate::ErrorKind::Wrong).
    ///
    /// ```
    /// # use puzzlesat::{Instance, Options, Rules, Source};
    /// let map = Instance::read(&Source::new("map", "111\n191\n111\n"), &Rules::new())?;
    /// let judgement = map.judge(&Source::new("moves", ">v>v"), &Options::default())?;
    /// assert_eq!((judgement.cost, judgement.optimum, judgement.lost_at), (12, 4, Some(2)));
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn judge(&self, moves: &Source, options: &Options) -> Result<Judgement> {
        let routes = routes_of(&*self.puzzle)?;
        let solution = routes.read(moves)?;
        let cost = self.puzzle.check(&solution)?.unwrap_or_default();
        conditions::check(&*self.puzzle, &solution, &options.conditions)?;
        let all = self.best_routes(options)?;
        let Some(optimum) = all.cost().filter(|&optimum| optimum <= cost) else {
            return Err(Error::wrong(format!(
                "the engine denied any route of cost {cost}, yet this one is valid"
            )));
        };
        let mut judgement = Judgement {
            valid: true,
            cost,
            optimum,
            lost_at: None,
            played: None,
            instead: None,
            best: solution.clone(),
            solution,
        };
        if cost > optimum {
            let (shared, best) = all.closest_to(&judgement.solution, &*routes)?;
            let quoted = shared..shared + MOVES_QUOTED;
            judgement.played = Some(routes.write(&judgement.solution, quoted.clone())?);
            judgement.instead = Some(routes.write(&best, quoted)?);
            (judgement.lost_at, judgement.best) = (Some(shared + 1), best);
        }
        Ok(judgement)
    }

    /// An SVG document of the route that was judged, with the best one.
    pub fn svg_of_judgement(&self, judgement: &Judgement, budget: &Budget) -> Result<String> {
        let Judgement { solution, best, lost_at, .. } = judgement;
        match lost_at {
            Some(lost_at) => {
                routes_of(&*self.puzzle)?.svg_of_both(solution, best, lost_at - 1, budget)
            }
            None => self.puzzle.svg(Some(solution), budget),
        }
    }
}

impl BestRoutes {
    /// The most moves that a best route shares with the beginning of `own`, and that route.
    fn closest_to(&self, own: &Solution, routes: &dyn Routes) -> Result<(usize, Solution)> {
        let (nodes, own_positions) = (&self.graph.nodes, routes.positions(own)?);
        // The most moves shared so far, the node that the best route makes for, and what it passes.
        let mut closest: (usize, usize, Vec<State>) = (0, 0, Vec::new());
        let (mut pending, mut seen) = (vec![(0, 0)], FxHashSet::default());
        while let Some((node, made)) = pending.pop() {
            self.options.budget.check()?;
            for &next in &nodes[node].next {
                let mut passed = routes.passes(&nodes[node].position, &nodes[next].position);
                let pairs = passed.iter().zip(&own_positions[made..]);
                let shared = pairs.take_while(|(best, own)| best == own).count();
                if shared == passed.len() && seen.insert((next, made + shared)) {
                    pending.push((next, made + shared));
                }
                if made + shared > closest.0 {
                    closest = (made + shared, next, passed.split_off(shared));
                }
            }
        }
        let (shared, node, passed) = closest;
        let later = self.way_to_an_end(node).into_iter().map(|node| &nodes[node].position);
        let edges = passed.iter().chain(later).map(|position| (&position[..], 0)).collect_vec();
        Ok((shared, self.checked(routes.route(Some((own, shared)), &edges)?)?))
    }

    /// The nodes after `from` on a way to an end. Breadth first avoids going round a free loop.
    fn way_to_an_end(&self, from: usize) -> Vec<usize> {
        let (mut queue, mut origins) = (VecDeque::from([from]), FxHashMap::default());
        let mut last = from;
        while let Some(node) = queue.pop_front() {
            last = node;
            if self.graph.nodes[node].is_end {
                break;
            }
            for &next in &self.graph.nodes[node].next {
                origins.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    node
                });
            }
        }
        let mut way = Vec::new();
        while last != from {
            way.push(last);
            last = origins[&last];
        }
        way.reverse();
        way
    }
}
