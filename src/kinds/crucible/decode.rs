//! From the facts of a model to a route. Exported files rely on these families never changing:
//! `at(row, column, axis, heat)` and `position(step, row, column)`. Beside facts of the family
//! `visits` a model is one route, stated by `move` and `tours`, both with the numbers
//! `(row, column, to_row, to_column, heat)`.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::city::{City, route_through, runs_into};
use super::graph::fact;
use crate::grid::{Cell, Route};
use crate::sat::Facts;
use crate::{Cost, Error, Result};

pub(super) fn route(city: &City, facts: &Facts) -> Result<Route> {
    if facts.has("visits") {
        return forwards(city, facts);
    }
    if !facts.has("position") {
        return backwards(city, facts);
    }
    let mut route = Route::from_positions(facts.all("position"))?;
    // The steps after the arrival rest on the goal.
    route.path.dedup();
    Ok(route)
}

/// The heat lost so far, and the stop.
type Node = (Cost, usize);
/// For each node, where the runs from it end.
type Runs = BTreeMap<Node, Vec<Node>>;

/// Follows the `move` facts from the start, and at each stop takes in the `tours` that begin there.
fn forwards(city: &City, facts: &Facts) -> Result<Route> {
    let (mut moves, tours) = (runs(city, facts, "move")?, runs(city, facts, "tours")?);
    let ends: FxHashSet<Node> = moves.values().flatten().copied().collect();
    let mut next = moves.keys().copied().find(|node| !ends.contains(node));
    let (mut nodes, mut untoured) = (Vec::new(), tours.clone());
    while let Some(home) = next {
        nodes.push(home);
        while walk_to(&tours, &mut nodes, |node| {
            untoured.get(node).is_some_and(|it| !it.is_empty())
        }) {
            nodes.extend(untoured.get_mut(&nodes[nodes.len() - 1]).and_then(Vec::pop));
        }
        if !walk_to(&tours, &mut nodes, |&node| node == home) {
            return Err(Error::wrong("the model has a tour that does not return"));
        }
        next = moves.get_mut(&home).and_then(Vec::pop);
    }
    let starts_well = nodes.first().is_none_or(|&(heat, stop)| (heat, stop / 2) == (0, 0));
    if !starts_well || moves.values().chain(untoured.values()).any(|ends| !ends.is_empty()) {
        return Err(Error::wrong("the model's runs are not one route from the start"));
    }
    Ok(route_through(nodes.iter().map(|(_, stop)| city.loss.shape.cell(stop / 2))))
}

/// The true facts of a family of runs.
fn runs(city: &City, facts: &Facts, family: &str) -> Result<Runs> {
    let run = |numbers: &[i64], heat: i64| {
        let &[row, column, to_row, to_column] = numbers else { return None };
        let block = |row, column| {
            let cell = Cell::from_fact(row, column).filter(|&it| city.loss.shape.contains(it))?;
            Some(city.loss.shape.index(cell))
        };
        let (from, end) =
            (block(row, column)?, 2 * block(to_row, to_column)? + usize::from(row != to_row));
        let (heat, mut legal) = (Cost::try_from(heat).ok()?, Vec::new());
        runs_into(city, end, &mut legal);
        let run = legal.iter().find(|run| run.end / 2 == from)?;
        Some(((heat, run.end), (heat + run.cost, end)))
    };
    let mut runs = Runs::new();
    for (numbers, heat) in facts.all(family) {
        let (from, to) =
            run(numbers, heat).ok_or_else(|| Error::wrong("the model has an illegal run"))?;
        runs.entry(from).or_default().push(to);
    }
    Ok(runs)
}

/// Extends `nodes` by the fewest `runs` that lead to a wanted node. Gives false if none do.
fn walk_to(runs: &Runs, nodes: &mut Vec<Node>, is_wanted: impl Fn(&Node) -> bool) -> bool {
    let start = nodes[nodes.len() - 1];
    let (mut before, mut pending) = (FxHashMap::default(), VecDeque::from([start]));
    while let Some(mut node) = pending.pop_front() {
        if is_wanted(&node) {
            let known = nodes.len();
            while node != start {
                nodes.push(node);
                node = before[&node];
            }
            nodes[known..].reverse();
            return true;
        }
        for &next in runs.get(&node).into_iter().flatten() {
            before.entry(next).or_insert_with(|| {
                pending.push_back(next);
                node
            });
        }
    }
    false
}

/// Follows true `at` facts back from the coolest arrival.
///
/// The formula merges stops on a loop that costs nothing, so a model need not say how to get round
/// it. Runs that cost nothing are therefore followed without asking, depth first.
fn backwards(city: &City, facts: &Facts) -> Result<Route> {
    let (shape, goal) = (city.loss.shape, city.loss.shape.index(city.goal()));
    let arrivals = [2 * goal, 2 * goal + 1].into_iter().filter_map(|stop| {
        let heat = facts.values("at", &fact(city, stop, 0)[..3]).next()?;
        Some((Cost::try_from(heat).ok()?, stop))
    });
    let Some(last) = arrivals.min() else {
        return Err(Error::wrong("the model never has the crucible on the goal"));
    };
    let (mut trail, mut tried, mut runs) = (vec![last], FxHashSet::from_iter([last]), Vec::new());
    while let Some(&(heat, stop)) = trail.last() {
        if (heat, stop / 2) == (0, 0) {
            return Ok(route_through(trail.iter().rev().map(|(_, stop)| shape.cell(stop / 2))));
        }
        runs_into(city, stop, &mut runs);
        let earlier = runs.drain(..).find_map(|run| {
            let before = heat.checked_sub(run.cost)?;
            let holds = run.cost == 0 || facts.holds("at", &fact(city, run.end, before));
            (holds && tried.insert((before, run.end))).then_some((before, run.end))
        });
        match earlier {
            Some(earlier) => trail.push(earlier),
            None => trail.truncate(trail.len() - 1),
        }
    }
    Err(Error::wrong(format!(
        "the model reaches the goal with {} heat lost, but by no runs from the start",
        last.0
    )))
}
