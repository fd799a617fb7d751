//! Random valleys, which shrink towards small and calm ones.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// A valley of this size inside the walls, with a blizzard on about `stormy` cells in a hundred.
pub fn valley(width: usize, height: usize, stormy: u32) -> impl Strategy<Value = String> {
    let symbol =
        prop_oneof![100 - stormy => Just('.'), stormy => select(&['<', '>', '^', 'v'][..])];
    let rows = vec(vec(symbol, width), height);
    (0..width, rows, 0..width).prop_map(move |(entrance, rows, exit)| {
        let wall = |gap| format!("{}.{}\n", "#".repeat(1 + gap), "#".repeat(width - gap));
        let inside: String =
            rows.iter().map(|row| format!("#{}#\n", String::from_iter(row))).collect();
        wall(entrance) + &inside + &wall(exit)
    })
}

pub fn small_valley(stormy: Range<u32>) -> impl Strategy<Value = String> {
    (1..=5_usize, 1..=4_usize, stormy)
        .prop_flat_map(|(width, height, stormy)| valley(width, height, stormy))
}
