//! The baseline for the dials' search: try every turn, and leave a setting at its first wrong
//! column. Prints the number of solutions and the seconds taken.
//!
//! `cargo bench --bench every_turn -- FILE`

use std::error::Error;
use std::time::Instant;

use puzzlesat::{Cube, Instance, Rules, Source};
use serde::Deserialize;

#[derive(Deserialize)]
struct Dials {
    target: i64,
    dials: Vec<Vec<Option<Vec<Option<i64>>>>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(file) = std::env::args().skip(1).find(|word| !word.starts_with("--")) else {
        return Ok(());
    };
    let text = Instance::read(&Source::open(file)?, &Rules::new())?.to_text();
    let Dials { target, dials } = serde_json::from_str(&text)?;
    let columns = dials.iter().flatten().flatten().next().map_or(0, Vec::len);
    // The dials that have a ring, with the ring written twice so that turning is an offset.
    let layers = |ring: usize| -> Vec<(usize, Vec<Option<i64>>)> {
        let rings = dials.iter().map(|dial| Some(dial.get(ring)?.as_ref()?.repeat(2)));
        rings.enumerate().filter_map(|(dial, ring)| Some((dial, ring?))).collect()
    };
    let rings: Vec<_> = (0..dials.iter().map(Vec::len).max().unwrap_or(0)).map(layers).collect();

    let started = Instant::now();
    let mut solutions = 0u64;
    let mut settings = Cube::full(dials.iter().map(|_| columns as u32));
    settings.fix(dials.len() - 1, 0);
    settings.expand(|turns| {
        let sum = |column: usize| -> i64 {
            let number = |(dial, ring): &(usize, Vec<Option<i64>>)| {
                ring[column + columns - turns[*dial] as usize]
            };
            rings.iter().filter_map(|layers| layers.iter().find_map(number)).sum()
        };
        solutions += u64::from((0..columns).all(|column| sum(column) == target));
        Ok::<_, Box<dyn Error>>(())
    })?;
    println!("{solutions} {}", started.elapsed().as_secs_f64());
    Ok(())
}
