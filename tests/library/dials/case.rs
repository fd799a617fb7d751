//! Small random dials, and their solutions by trying every turn.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use puzzlesat::Instance;
use serde_json::json;

use crate::common::read;

type Dial = Vec<Option<Vec<Option<i64>>>>;

/// Few distinct numbers give many solutions. The last are too far apart for unary sums.
const NUMBERS: &[&[i64]] =
    &[&[0, 1], &[1, 2, 3], &[-2, 0, 5], &[70, 170, 270], &[-999_999_999_999, 3, 1 << 40]];

#[derive(Clone, Debug)]
pub struct Case {
    pub columns: usize,
    rings: usize,
    pub dials: Vec<Dial>,
    target: i64,
}

/// A dial that may be blank, solid or symmetric.
fn dial(columns: usize, rings: usize, numbers: &'static [i64]) -> impl Strategy<Value = Dial> {
    let period = prop_oneof![7 => Just(columns), 3 => 1..=3usize];
    (select(&[0.999, 0.7, 0.7, 0.4, 0.001]), period).prop_flat_map(move |(filled, period)| {
        let pattern = vec(weighted(filled, select(numbers)), period);
        let ring =
            pattern.prop_map(move |pattern| pattern.into_iter().cycle().take(columns).collect());
        vec(weighted(0.75, ring), rings)
    })
}

/// One case in ten has too many columns for the search's tables.
pub fn cases() -> impl Strategy<Value = Case> {
    let shape = prop_oneof![9 => (1..=6usize, Just(5usize)), 1 => (33..=36usize, Just(3usize))];
    (shape, 1..=3usize, select(NUMBERS)).prop_flat_map(|((columns, most_dials), rings, numbers)| {
        let dials = vec(dial(columns, rings, numbers), 1..=most_dials);
        (dials, any::<Index>(), prop::bool::weighted(0.6)).prop_map(
            move |(dials, setting, is_planted)| {
                Case { columns, rings, dials, target: 0 }.aimed_at(setting, is_planted)
            },
        )
    })
}

impl Case {
    /// Takes the target from a setting's first column, and may make that setting a solution.
    fn aimed_at(mut self, setting: Index, is_planted: bool) -> Self {
        let bottom = self.dials.len() - 1;
        self.dials[bottom][0].get_or_insert(vec![None; self.columns]);
        let sums = self.sums(setting.get::<Vec<u32>>(&self.settings().collect_vec()));
        self.target = sums[0];
        if is_planted {
            self.dials[bottom].push(Some(sums.iter().map(|sum| Some(sums[0] - sum)).collect()));
            self.rings += 1;
        }
        self
    }

    pub fn instance(&self) -> Instance {
        read(&json!({"target": self.target, "dials": self.dials}).to_string())
    }

    pub fn settings(&self) -> impl Iterator<Item = Vec<u32>> + use<> {
        let free = std::iter::repeat_n(0..self.columns as u32, self.dials.len() - 1);
        free.chain(std::iter::once(0..1)).multi_cartesian_product()
    }

    /// Paints the dials over each other from the bottom up.
    fn sums(&self, turns: &[u32]) -> Vec<i64> {
        let mut table = vec![vec![0; self.rings]; self.columns];
        for (dial, &turn) in self.dials.iter().zip(turns).rev() {
            for (ring, places) in dial.iter().enumerate() {
                for (column, place) in places.iter().flatten().enumerate() {
                    let shown = &mut table[(column + turn as usize) % self.columns][ring];
                    *shown = place.unwrap_or(*shown);
                }
            }
        }
        table.iter().map(|column| column.iter().sum()).collect()
    }

    pub fn columns_right(&self, turns: &[u32]) -> usize {
        self.sums(turns).into_iter().filter(|&sum| sum == self.target).count()
    }

    pub fn solutions(&self) -> Vec<Vec<u32>> {
        self.settings().filter(|turns| self.columns_right(turns) == self.columns).collect()
    }
}
