//! The hard set: small formulas that take many conflicts. `encodings/hard-set.md` says why.

use itertools::Itertools;

use super::folder::{Answer, Entry, Folder};
use super::{parity, routes};
use crate::job::{Engine, Instance, Options};
use crate::{Budget, Error, Random, Recipe, Result, Solutions};

/// The table's columns beyond those of the standard set.
pub(super) const COLUMNS: [&str; 3] = ["grade", "rules", "known_by"];

const GRADES: usize = 5;

type Size = &'static [usize];

/// Puzzles of one kind, from easy to hard.
pub(super) struct Series {
    pub kind: &'static str,
    encoding: &'static str,
    builder: Builder,
    /// What each number of a size means, with the least and the most that it may be.
    dimensions: &'static [(&'static str, usize, usize)],
    satisfiable: [Size; GRADES],
    unsatisfiable: [Size; GRADES],
}

/// How a puzzle is made, which is also how its answer is known.
enum Builder {
    /// Search finds its optimum. The CNFs ask for that cost, and for one less.
    Costed(fn(&[usize], &mut Random, &Budget) -> Result<Instance>),
    /// It has a planted solution, or else a flaw that this invariant shows.
    Planted(fn(&[usize], Answer, &mut Random) -> Result<Instance>, &'static str),
}

pub(super) const SERIES: [Series; 5] = [
    Series {
        kind: "blizzard",
        encoding: "textbook",
        builder: Builder::Costed(routes::calm_valley),
        dimensions: &[("TRIPS", 1, 10_000)],
        satisfiable: [&[10], &[40], &[80], &[160], &[500]],
        unsatisfiable: [&[10], &[40], &[80], &[160], &[500]],
    },
    Series {
        kind: "crucible",
        encoding: "textbook",
        builder: Builder::Costed(routes::zigzag_city),
        dimensions: &[("WIDTH", 3, 10_000)],
        satisfiable: [&[12], &[30], &[50], &[64], &[100]],
        unsatisfiable: [&[12], &[30], &[50], &[64], &[100]],
    },
    Series {
        kind: "elevator",
        encoding: "textbook",
        builder: Builder::Costed(routes::full_ground_floor),
        dimensions: &[("PAIRS", 1, 1_000), ("FLOORS", 2, 100)],
        satisfiable: [&[3, 3], &[5, 3], &[7, 3], &[8, 3], &[10, 3]],
        unsatisfiable: [&[3, 3], &[5, 3], &[6, 3], &[7, 3], &[9, 3]],
    },
    Series {
        kind: "valves",
        // The textbook formula grows with the square of the exits, which would be size, not search.
        encoding: "tuned",
        builder: Builder::Planted(parity::crossover_maze, "parity"),
        dimensions: &[("VALVES", 4, 10_000)],
        satisfiable: [&[50], &[100], &[120], &[140], &[180]],
        unsatisfiable: [&[50], &[90], &[110], &[140], &[180]],
    },
    Series {
        kind: "dials",
        encoding: "textbook",
        builder: Builder::Planted(parity::open_dials, "total"),
        dimensions: &[("DIALS", 2, 32), ("COLUMNS", 2, 100)],
        satisfiable: [&[6, 12], &[8, 12], &[9, 12], &[10, 12], &[12, 12]],
        unsatisfiable: [&[6, 12], &[8, 12], &[9, 12], &[10, 12], &[12, 12]],
    },
];

impl Series {
    /// The puzzle of the recipe's size and seed. A size that is left out is that of the first grade.
    pub fn generate(&self, recipe: &Recipe, budget: &Budget) -> Result<Instance> {
        let rule = recipe.rules.iter().map(|(name, _)| name);
        let unique = (recipe.solutions == Solutions::Unique).then_some("unique");
        if let Some(option) =
            rule.chain(recipe.variants().map(|name| name as &str)).chain(unique).next()
        {
            return Err(Error::input(format!("`{option}` does not go with `hard`")));
        }
        let mut size = recipe.size.clone();
        size.extend(self.satisfiable[0].iter().skip(size.len()));
        let fits = |(number, &(_, least, most)): (&usize, _)| (least..=most).contains(number);
        if size.len() > self.dimensions.len() || !size.iter().zip(self.dimensions).all(fits) {
            let form = self.dimensions.iter().map(|(name, ..)| name).join("x");
            let limits = self
                .dimensions
                .iter()
                .map(|(name, least, most)| format!("{name} from {least} to {most}"));
            let (kind, limits) = (self.kind, limits.format(" and "));
            return Err(Error::input(format!(
                "the `size` of a hard {kind} puzzle is {form}, with {limits}"
            )));
        }
        let random = &mut Random::new(recipe.seed);
        match (&self.builder, recipe.solutions == Solutions::None) {
            (Builder::Planted(build, _), false) => build(&size, Answer::Satisfiable, random),
            (Builder::Planted(build, _), true) => build(&size, Answer::Unsatisfiable, random),
            (Builder::Costed(build), false) => build(&size, random, budget),
            (Builder::Costed(_), true) => Err(Error::input(format!(
                "a hard {} puzzle always has a solution; for a formula with no model, export its `twin`",
                self.kind
            ))),
        }
    }

    /// Writes a satisfiable and an unsatisfiable CNF for each of the first `grades`.
    pub fn write(
        &self,
        folder: &mut Folder,
        grades: usize,
        seed: u64,
        budget: &Budget,
    ) -> Result<()> {
        let options = Options::default()
            .engine(Engine::Search)
            .encoding(self.encoding)
            .budget(budget.clone());
        for (index, answer) in (0..GRADES.min(grades)).cartesian_product(Answer::BOTH) {
            let is_satisfiable = answer == Answer::Satisfiable;
            let size = if is_satisfiable { self.satisfiable } else { self.unsatisfiable }[index];
            let random = &mut Random::new(seed);
            let (instance, twin, known_by) = match self.builder {
                Builder::Costed(build) => (build(size, random, budget)?, !is_satisfiable, "search"),
                Builder::Planted(build, invariant) => {
                    let known_by = if is_satisfiable { "planted" } else { invariant };
                    (build(size, answer, random)?, false, known_by)
                }
            };
            let (grade, rules) = ((index + 1).to_string(), instance.rules().to_string());
            let (label, size) = (&format!("g{grade}"), &size.iter().join("x"));
            let more = &[grade.as_str(), &rules, known_by];
            folder.add(&instance, &options, &Entry { label, size, seed, answer, twin, more })?;
        }
        Ok(())
    }
}
