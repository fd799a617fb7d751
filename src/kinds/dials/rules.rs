//! Checks a whole cube of turns at once, for certificates. Neither engine uses this.

use itertools::Itertools;

use super::dial::Number;
use super::stack::Stack;
use crate::Cube;

/// Whether each place shows one number whatever turns are picked, and each column has its sum.
pub(super) fn holds_throughout(stack: &Stack, cube: &Cube) -> bool {
    (0..stack.columns).all(|column| {
        let numbers = (0..stack.rings).map(|ring| always_shown(stack, cube, ring, column));
        numbers.sum::<Option<Number>>() == Some(stack.target)
    })
}

/// The number that a place shows, if it is the same for all turns in the cube.
fn always_shown(stack: &Stack, cube: &Cube, ring: usize, column: usize) -> Option<Number> {
    let mut can_show = Vec::new();
    let is_covered = stack.dials.iter().enumerate().any(|(index, dial)| {
        let places = || cube.values(index).map(|turn| dial.turned(turn as usize, ring, column));
        can_show.extend(places().flatten());
        places().all(|place| place.is_some())
    });
    can_show.into_iter().chain((!is_covered).then_some(0)).all_equal_value().ok()
}
