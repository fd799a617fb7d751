//! The blizzard valley, through the public API.

mod engines;
mod input;
mod output;
pub mod reference;
mod strategies;
mod valleys;

/// One trip takes 7 minutes.
const VALLEY: &str = "#.####\n#.>..#\n#v..<#\n####.#\n";

fn trips(count: usize) -> puzzlesat::Rules {
    puzzlesat::Rules::new().with("trips", count as i64)
}
