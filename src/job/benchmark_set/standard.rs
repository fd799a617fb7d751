//! The standard set: generated puzzles like the real ones, in rising sizes.

use itertools::Itertools;

use super::folder::{Answer, Entry, Folder};
use crate::job::{Engine, Instance, Kind, Options};
use crate::puzzle::StaticBound;
use crate::{Budget, Error, Recipe, Result, Solutions};

/// Puzzles of one kind, from easy to hard.
pub(super) struct Series {
    pub kind: &'static str,
    /// The engine that finds the expected results fastest.
    engine: Engine,
    solutions: Solutions,
    sizes: &'static [&'static [usize]],
}

/// The tuned formulas take too little search: propagation alone decides some.
const ENCODING: &str = "textbook";

pub(super) const SERIES: [Series; 5] = [
    Series {
        kind: "blizzard",
        engine: Engine::Search,
        solutions: Solutions::Some,
        sizes: &[&[12, 6], &[40, 12]],
    },
    Series {
        kind: "crucible",
        engine: Engine::Search,
        solutions: Solutions::Some,
        sizes: &[&[8, 8], &[12, 12], &[16, 16], &[20, 20]],
    },
    Series {
        kind: "elevator",
        engine: Engine::Search,
        solutions: Solutions::Some,
        sizes: &[&[3], &[4], &[5]],
    },
    Series {
        kind: "valves",
        engine: Engine::Sat,
        solutions: Solutions::Unique,
        sizes: &[&[6, 6], &[8, 8], &[10, 10]],
    },
    Series {
        kind: "dials",
        engine: Engine::Search,
        solutions: Solutions::Unique,
        sizes: &[&[5, 12, 4], &[6, 16, 5], &[7, 16, 6], &[8, 16, 7]],
    },
];

const SEEDS_TO_TRY: u64 = 500;

impl Series {
    /// Writes a satisfiable CNF and its twin for each of the `grades` smallest sizes.
    pub fn write(
        &self,
        folder: &mut Folder,
        grades: usize,
        first_seed: u64,
        budget: &Budget,
    ) -> Result<()> {
        let options =
            Options::default().engine(self.engine).encoding(ENCODING).budget(budget.clone());
        for size in self.sizes.iter().take(grades) {
            let (seed, instance) = self.generate(size, first_seed, &options)?;
            let size = size.iter().join("x");
            for answer in Answer::BOTH {
                let twin = answer == Answer::Unsatisfiable;
                let entry = Entry { label: &size, size: &size, seed, answer, twin, more: &[] };
                folder.add(&instance, &options, &entry)?;
            }
        }
        Ok(())
    }

    /// The first puzzle from `first_seed` on whose twin it takes a solver to refute, and its seed.
    fn generate(
        &self,
        size: &[usize],
        first_seed: u64,
        options: &Options,
    ) -> Result<(u64, Instance)> {
        let (kind, budget) = (Kind::named(self.kind)?, &options.budget);
        for seed in (0..SEEDS_TO_TRY).map(|offset| first_seed.wrapping_add(offset)) {
            let recipe = Recipe {
                size: size.to_vec(),
                solutions: self.solutions,
                seed,
                ..Recipe::default()
            };
            let instance = kind.generate(&recipe, budget)?;
            if instance.cost_unit().is_none() {
                return Ok((seed, instance));
            }
            let least = options.encoder(&*instance.puzzle)?.static_bound()?;
            if instance.find(options)?.cost.is_some_and(|cost| least != StaticBound::AtLeast(cost))
            {
                return Ok((seed, instance));
            }
            budget.check()?;
        }
        Err(Error::limit(format!(
            "a static bound refutes the twins of {SEEDS_TO_TRY} {} puzzles in a row",
            self.kind
        )))
    }
}
