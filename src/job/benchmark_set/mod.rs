//! Graded sets of CNFs with known answers, for comparing SAT solvers.

mod folder;
mod hard;
mod parity;
mod routes;
mod standard;

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

use self::folder::Folder;
use super::{Instance, Kind};
use crate::puzzle::unsupported;
use crate::{Budget, Recipe, Result};

/// Puzzles in rising sizes, as satisfiable and unsatisfiable CNFs. The default is the whole
/// standard set, and the same set always has the same bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BenchmarkSet {
    /// The kinds of puzzle to take, or none for all.
    pub kinds: Vec<Kind>,
    /// How many of the easiest sizes to take of each kind.
    pub grades: Option<usize>,
    /// The first seed to try for each puzzle.
    pub seed: u64,
    /// Whether to take puzzles built to be hard for a SAT solver, and not ones like the real ones.
    pub hard: bool,
}

impl BenchmarkSet {
    /// The name of the table that lists each CNF with its answer, origin and size.
    pub const TABLE: &str = "expected.tsv";

    /// Writes the CNFs and their [table](Self::TABLE) into `folder`. Gives the paths of the CNFs.
    pub fn write(&self, folder: &Path, budget: &Budget) -> Result<Vec<PathBuf>> {
        let has_series = |kind: &Kind| standard::SERIES.iter().any(|it| it.kind == kind.name());
        if let Some(kind) = self.kinds.iter().find(|kind| !has_series(kind)) {
            return Err(unsupported(kind.name(), "family"));
        }
        let grades = self.grades.unwrap_or(usize::MAX);
        let mut folder = Folder::create(folder, if self.hard { &hard::COLUMNS } else { &[] })?;
        if self.hard {
            for series in hard::SERIES.iter().filter(|series| self.takes(series.kind)) {
                series.write(&mut folder, grades, self.seed, budget)?;
            }
        } else {
            for series in standard::SERIES.iter().filter(|series| self.takes(series.kind)) {
                series.write(&mut folder, grades, self.seed, budget)?;
            }
        }
        folder.finish(Self::TABLE)
    }

    /// A puzzle like those of the hard set. The same size and seed give that of one of its files.
    pub fn hard_puzzle(kind: Kind, recipe: &Recipe, budget: &Budget) -> Result<Instance> {
        let series = hard::SERIES.iter().find(|series| series.kind == kind.name());
        series.ok_or_else(|| unsupported(kind.name(), "hard family"))?.generate(recipe, budget)
    }

    fn takes(&self, name: &str) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|kind| kind.name() == name)
    }
}
