//! Random cities under random rules, which shrink towards small and cool ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use puzzlesat::Instance;

use super::reference::{city, least_heat};
use super::runs;
use crate::common::read_with;

#[derive(Clone, Debug)]
pub struct Case {
    text: String,
    min_run: i64,
    max_run: i64,
}

impl Case {
    pub fn instance(&self) -> Instance {
        read_with(&self.text, &runs(self.min_run, self.max_run))
    }

    pub fn least_heat(&self) -> Option<u64> {
        least_heat(&self.text, self.min_run, self.max_run)
    }
}

/// A map up to `side` a side. Many have blocks that cost nothing, and some have no others.
pub fn case(side: usize, longest_run: i64) -> impl Strategy<Value = Case> {
    let free_percent = select(&[0, 0, 30, 70, 100][..]);
    let text = (1..=side, 1..=side, free_percent).prop_flat_map(|(width, height, free)| {
        let loss =
            (0..100, 1..=9_usize).prop_map(move |(draw, loss)| if draw < free { 0 } else { loss });
        vec(vec(loss, width), height)
            .prop_map(move |rows| city(width, height, |row, column| rows[row][column]))
    });
    let half = (longest_run + 1) / 2;
    (text, 1..=half, 0..=half).prop_map(|(text, min_run, more)| Case {
        text,
        min_run,
        max_run: min_run + more,
    })
}
