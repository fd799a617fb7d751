//! Small mazes and dials with all their solutions, and locks for them.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use puzzlesat::{Instance, Kind, Locks, Recipe};
use serde_json::json;

use crate::common::read;
use crate::dials::case;
use crate::valves::random_mazes;

#[derive(Clone, Debug)]
pub struct Solved {
    pub text: String,
    pub solutions: Vec<Vec<u32>>,
}

impl Solved {
    pub fn keeping(&self, locks: &Locks) -> Vec<Vec<u32>> {
        let keeps =
            |values: &&Vec<u32>| locks.iter().all(|(choice, value)| values[choice] == value);
        self.solutions.iter().filter(keeps).cloned().collect()
    }
}

/// The settings that the checker accepts, ascending.
pub fn brute_force(instance: &Instance) -> Vec<Vec<u32>> {
    let values = instance.choice_names().unwrap().values;
    let settings = values.into_iter().map(|count| 0..count).multi_cartesian_product();
    settings.filter(|values| instance.check(&instance.setting(values).unwrap()).is_ok()).collect()
}

pub fn recipe(size: &[usize], seed: u64) -> Recipe {
    let mut recipe = Recipe::default();
    (recipe.size, recipe.seed) = (size.to_vec(), seed);
    recipe
}

/// The tiles of a spanning tree on a board that wraps, which often fit in several ways.
fn tight_board() -> impl Strategy<Value = Solved> {
    (any::<u64>(), prop::sample::select(&[[3, 2], [2, 3], [5, 1]])).prop_map(|(seed, size)| {
        let mut recipe = recipe(&size, seed);
        recipe.difficulty = Some(puzzlesat::Difficulty::Easy);
        let board = Kind::named("valves").unwrap().generate(&recipe, &Default::default()).unwrap();
        let mut json = board.to_json().unwrap();
        let [width, height] = size;
        let across = (0..height).map(|row| json!([[row * width + width - 1, 1], [row * width, 3]]));
        let down =
            (0..width).map(|column| json!([[(height - 1) * width + column, 2], [column, 0]]));
        json["pipes"].as_array_mut().unwrap().extend(across.chain(down));
        let text = json.to_string();
        Solved { solutions: brute_force(&read(&text)), text }
    })
}

pub fn puzzles() -> impl Strategy<Value = Solved> {
    prop_oneof![
        4 => random_mazes::case().prop_map(|(text, maze)| Solved { text, solutions: maze.solutions() }),
        1 => tight_board(),
        2 => case::cases()
            .prop_map(|case| Solved { text: case.instance().to_text(), solutions: case.solutions() }),
    ]
}

/// Up to four locks, which mostly agree with some solution.
pub fn locked_puzzles() -> impl Strategy<Value = (Solved, Locks)> {
    let lock = (any::<Index>(), any::<Index>(), prop::bool::weighted(0.6));
    (puzzles(), any::<Index>(), vec(lock, 0..=4)).prop_map(|(puzzle, solution, locks)| {
        let values = read(&puzzle.text).choice_names().unwrap().values;
        let lock = |(choice, value, agrees): (Index, Index, bool)| match choice.index(values.len())
        {
            choice if agrees && !puzzle.solutions.is_empty() => {
                (choice, solution.get(&puzzle.solutions)[choice])
            }
            choice => (choice, value.index(values[choice] as usize) as u32),
        };
        let locks = locks.into_iter().map(lock).collect();
        (puzzle, locks)
    })
}
