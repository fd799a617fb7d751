//! From the facts of a model to a route. Exported files rely on these families never changing:
//! `at(row, column, axis, heat)` and `position(step, row, column)`.

use rustc_hash::FxHashSet;

use super::city::{City, route_through};
use super::graph::{fact, runs_into};
use crate::grid::Route;
use crate::sat::Facts;
use crate::{Cost, Error, Result};

pub(super) fn route(city: &City, facts: &Facts) -> Result<Route> {
    if !facts.has("position") {
        return backwards(city, facts);
    }
    let mut route = Route::from_positions(facts.all("position"))?;
    // The steps after the arrival rest on the goal.
    route.path.dedup();
    Ok(route)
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
