//! The crucible, through the public API.

mod cities;
mod engines;
mod input;
mod output;
pub mod reference;
mod strategies;

const CITY: &str = "31415\n92653\n58979\n32384\n";

fn runs(least: i64, most: i64) -> puzzlesat::Rules {
    puzzlesat::Rules::new().with("min_run", least).with("max_run", most)
}
