//! The dials, through the public API.

pub mod case;
mod engines;
mod input;
mod mistakes;
mod output;
mod size;

/// Three dials with one solution, the turns 3, 1, 0.
const SMALL: &str = "\
target 12

dial 1 (top)
 4  .  7  .

dial 2
 .  2  .  9
 5  .  8  .

dial 3 (bottom)
 8  3  5  1
 3  9 10  2
";
