//! The turns as choices, for listing and counting.

use super::check;
use super::dial::Number;
use super::search::{self, TurnSets};
use super::stack::{Setting, Stack};
use crate::puzzle::{ChoiceSearch, Choices, Emit, Tally};
use crate::{Budget, Cube, Result};

pub(super) struct Turns<'a>(pub &'a Stack);

fn turn_sets(cube: &Cube) -> TurnSets {
    (0..cube.choices()).map(|dial| cube.values(dial).map(|turn| turn as usize).collect()).collect()
}

impl Choices<Setting> for Turns<'_> {
    fn noun(&self) -> &'static str {
        "dial"
    }

    fn key(&self) -> &'static str {
        "turns"
    }

    fn all(&self) -> Cube {
        Cube::full((0..self.0.dials.len()).map(|dial| self.0.turns_of(dial) as u32))
    }

    fn label(&self, dial: usize) -> String {
        (dial + 1).to_string()
    }

    fn values(&self, setting: &Setting) -> Vec<u32> {
        setting.turns.iter().map(|&turn| turn as u32).collect()
    }

    fn setting(&self, turns: &[u32]) -> Setting {
        check::setting(self.0, &turns.iter().map(|&turn| turn as usize).collect::<Vec<_>>())
    }

    /// From the top down, a turn is as good as the given one if it adds the same to each column
    /// and leaves the same places open.
    fn widen(&self, turns: &[u32], within: &Cube) -> Cube {
        let mut cube = within.clone();
        let mut open: Vec<Vec<usize>> = vec![(0..self.0.rings).collect(); self.0.columns];
        for (index, (dial, &given)) in self.0.dials.iter().zip(turns).enumerate() {
            let effect = |turn: u32, column: usize| {
                let number = move |&ring: &usize| dial.turned(turn as usize, ring, column);
                let added: Number = open[column].iter().filter_map(number).sum();
                (
                    added,
                    open[column].iter().copied().filter(|ring| number(ring).is_none()).collect(),
                )
            };
            let wanted: Vec<(Number, Vec<usize>)> =
                (0..self.0.columns).map(|column| effect(given, column)).collect();
            cube.retain(index, |turn| {
                wanted.iter().enumerate().all(|(column, wanted)| effect(turn, column) == *wanted)
            });
            open = wanted.into_iter().map(|effect| effect.1).collect();
        }
        cube
    }

    fn holds_throughout(&self, cube: &Cube) -> bool {
        super::rules::holds_throughout(self.0, cube)
    }

    fn search(&self) -> Option<&dyn ChoiceSearch> {
        Some(self)
    }
}

impl ChoiceSearch for Turns<'_> {
    fn cubes(&self, within: &Cube, budget: &Budget, emit: &mut Emit<Cube>) -> Result<()> {
        let mut visit = |sets: TurnSets| {
            let mut cube = within.emptied();
            for (dial, turns) in sets.iter().enumerate() {
                turns.iter().for_each(|&turn| cube.allow(dial, turn as u32));
            }
            emit(&cube)
        };
        search::list(self.0, &turn_sets(within), budget, &mut visit).map(drop)
    }

    fn count(&self, within: &Cube, budget: &Budget) -> Result<Tally> {
        search::count(self.0, &turn_sets(within), budget)
    }

    fn beats_sat(&self) -> bool {
        true
    }
}
