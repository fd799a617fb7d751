//! The rules, applied to one path. Neither engine uses this.

use super::valley::{Valley, blizzard};
use crate::grid::{Cell, Direction};
use crate::{Cost, Error, Result};

/// Gives the minutes that a path takes, or the first rule that it breaks.
pub(super) fn replay(valley: &Valley, path: &[Cell]) -> Result<Cost> {
    let Some(&first) = path.first() else { return Err(Error::wrong("the path is empty")) };
    if first != valley.entrance {
        let entrance = valley.entrance;
        return Err(Error::wrong(format!(
            "the path starts at {first}, not at the entrance {entrance}"
        )));
    }
    let mut trips_done = 0;
    for (minute, pair) in (1..).zip(path.windows(2)) {
        let (from, to) = (pair[0], pair[1]);
        let broken =
            |rule: String| Err(Error::wrong(format!("at minute {minute} the walker {rule}")));
        if from.distance(to) > 1 {
            return broken(format!("jumps from {from} to {to}, which is no neighbour"));
        }
        if !valley.map.shape.contains(to) {
            return broken(format!("leaves the valley for {to}"));
        }
        if !valley.is_open(to) {
            return broken(format!("walks into the wall at {to}"));
        }
        if let Some(origin) = blizzard_on(valley, to, minute) {
            return broken(format!("shares {to} with the blizzard that started at {origin}"));
        }
        trips_done += usize::from(to == valley.trip(trips_done).to);
    }
    let (last, goal) = (path[path.len() - 1], valley.trip(valley.trips - 1).to);
    if trips_done < valley.trips {
        let (trips, next_gap) = (valley.trips, valley.trip(trips_done).to);
        return Err(Error::wrong(format!(
            "the path ends at {last} after {trips_done} of {trips} trips, short of the gap {next_gap}"
        )));
    }
    if last != goal {
        return Err(Error::wrong(format!("the path ends at {last}, not in the gap {goal}")));
    }
    Ok(path.len() as Cost - 1)
}

/// How many cells of a path come before the route is over, which is when its last trip first arrives.
pub(super) fn cells_until_over(valley: &Valley, path: &[Cell]) -> usize {
    valley.arrivals(path).get(valley.trips - 1).map_or(path.len(), |minute| minute + 1)
}

/// Where a blizzard that is on this open cell at this minute started, if there is one.
pub(super) fn blizzard_on(valley: &Valley, cell: Cell, minute: i64) -> Option<Cell> {
    if valley.is_gap(cell) {
        return None;
    }
    let rewind = |place: i32, speed: i32, length: usize| {
        1 + (i64::from(place) - 1 - i64::from(speed) * minute).rem_euclid(length as i64) as i32
    };
    Direction::ALL.into_iter().find_map(|direction| {
        let (down, right) = direction.offset();
        let origin = Cell {
            row: rewind(cell.row, down, valley.inside().height),
            column: rewind(cell.column, right, valley.inside().width),
        };
        (valley.map[origin] == blizzard(direction)).then_some(origin)
    })
}
