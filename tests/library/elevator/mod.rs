//! The elevator, through the public API.

mod checker;
mod engines;
mod input;
mod output;

use itertools::Itertools;

/// A puzzle in JSON. Each entry is a generator's floor, its microchip's floor and how many such pairs.
fn building(
    floors: usize,
    capacity: usize,
    start: usize,
    pairs: &[(usize, usize, usize)],
) -> String {
    let pair = |&(generator, microchip, count): &(usize, usize, usize)| {
        vec![format!(r#"{{"generator": {generator}, "microchip": {microchip}}}"#); count]
    };
    let pairs = pairs.iter().flat_map(pair).join(", ");
    format!(
        r#"{{"floors": {floors}, "capacity": {capacity}, "elevator": {start}, "pairs": [{pairs}]}}"#
    )
}
