//! From the facts of a model to a route. Exported files rely on these families never changing:
//! `at(trip, minute, row, column)` and `position(minute, row, column)`. Beside facts of the family
//! `visits`, the true `at` facts are one route.

use super::valley::Valley;
use crate::grid::{Cell, Route};
use crate::sat::Facts;
use crate::{Error, Result};

pub(super) fn route(valley: &Valley, facts: &Facts) -> Result<Route> {
    if facts.has("visits") {
        let without_trip =
            |(numbers, column): (_, _)| (<[i64]>::get(numbers, 1..).unwrap_or_default(), column);
        return Route::from_positions(facts.all("at").map(without_trip));
    }
    if !facts.has("position") {
        return backwards(valley, facts);
    }
    let mut route = Route::from_positions(facts.all("position"))?;
    if let Some(&last_arrival) = valley.arrivals(&route.path).get(valley.trips - 1) {
        route.path.truncate(last_arrival + 1);
    }
    Ok(route)
}

/// Many `at` facts may hold in one minute, but each has a true one a step and a minute before it.
fn backwards(valley: &Valley, facts: &Facts) -> Result<Route> {
    let mut trip = valley.trips - 1;
    let mut cell = valley.trip(trip).to;
    let arrival = facts.all("at").find_map(|(numbers, column)| match *numbers {
        [number, minute, row]
            if number == trip as i64 && Cell::from_fact(row, column) == Some(cell) =>
        {
            Some(minute)
        }
        _ => None,
    });
    let arrival =
        arrival.ok_or_else(|| Error::wrong("the model never has the walker in the last gap"))?;
    let mut path = vec![cell];
    for minute in (0..arrival).rev() {
        if trip > 0 && cell == valley.trip(trip).from {
            trip -= 1;
        }
        let holds = |from: &Cell| {
            facts.holds("at", &[trip as i64, minute, from.row.into(), from.column.into()])
        };
        cell = cell.within_a_step().into_iter().find(holds).ok_or_else(|| {
            Error::wrong(format!(
                "the model has the walker at {cell} at minute {}, but nowhere near before",
                minute + 1
            ))
        })?;
        path.push(cell);
    }
    path.reverse();
    Ok(Route { path })
}
