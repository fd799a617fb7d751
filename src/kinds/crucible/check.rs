//! The rules, applied to one path. Neither engine uses this.

use super::city::{City, START};
use crate::grid::Cell;
use crate::{Cost, Error, Result};

/// Gives the heat that a path loses, or the first rule that it breaks.
pub(super) fn replay(city: &City, path: &[Cell]) -> Result<Cost> {
    let Some(&first) = path.first() else { return Err(Error::wrong("the path is empty")) };
    if first != START {
        return Err(Error::wrong(format!(
            "the path starts at {first}, not at the top left block {START}"
        )));
    }
    let (min_run, max_run) = (*city.runs.start(), *city.runs.end());
    let (mut heat, mut heading, mut run) = (0, None, 0);
    for (step, pair) in (1..).zip(path.windows(2)) {
        let (from, to) = (pair[0], pair[1]);
        let broken = |rule: String| Err(Error::wrong(format!("at step {step} the route {rule}")));
        let Some(direction) = from.direction_to(to) else {
            return broken(format!("goes from {from} to {to}, which is no neighbour"));
        };
        let Some(&loss) = city.loss.get(to) else {
            return broken(format!("leaves the map for {to}"));
        };
        if heading == Some(direction.reversed()) {
            return broken(format!("reverses at {from}"));
        }
        if heading.is_some_and(|heading| heading != direction) {
            if run < min_run {
                return broken(format!(
                    "turns at {from} after a run of {run}, but `min_run` is {min_run}"
                ));
            }
            run = 0;
        }
        (heat, heading, run) = (heat + Cost::from(loss), Some(direction), run + 1);
        if run > max_run {
            return broken(format!("reaches {to} in a run of {run}, but `max_run` is {max_run}"));
        }
    }
    let (last, goal) = (path[path.len() - 1], city.goal());
    if last != goal {
        return Err(Error::wrong(format!(
            "the path ends at {last}, not at the bottom right block {goal}"
        )));
    }
    if heading.is_some() && run < min_run {
        return Err(Error::wrong(format!(
            "the route stops after a run of {run}, but `min_run` is {min_run}"
        )));
    }
    Ok(heat)
}
