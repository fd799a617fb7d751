//! Evidence for "no cheaper solution" and "no solution", in files that can be checked elsewhere.

mod closed_set;
mod refutation;

use std::fs;
use std::path::{Path, PathBuf};

use super::{Options, Report, Status};
use crate::puzzle::Puzzle;
use crate::{Budget, Cost, Error, Result};

/// A proof in a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// An unsatisfiable CNF with a DRAT proof, which it takes a DRAT checker to check.
    #[non_exhaustive]
    Refutation {
        /// The formula.
        cnf: PathBuf,
        /// Its refutation.
        drat: PathBuf,
        /// The cost that is refuted, for a puzzle with costs.
        bound: Option<Cost>,
    },
    /// A set of states that holds the start, is closed under the moves and has no goal.
    #[non_exhaustive]
    ClosedSet {
        /// The file.
        path: PathBuf,
        /// How many states it has.
        states: usize,
    },
}

/// What a result claims that a replay cannot show.
enum Claim {
    NoRoute,
    /// No solution within the bound, or none at all for a puzzle without costs.
    NoModel(Option<Cost>),
}

fn claim<P: Puzzle>(report: &Report) -> Option<Claim> {
    match (report.status, P::COST) {
        (Status::Unsolvable, Some(_)) => Some(Claim::NoRoute),
        (Status::Unsolvable, None) => Some(Claim::NoModel(None)),
        (Status::Solved, Some(_)) => Some(Claim::NoModel(Some(report.cost?.checked_sub(1)?))),
        _ => None,
    }
}

pub(super) fn write<P: Puzzle>(
    puzzle: &P,
    options: &Options,
    report: &Report,
    folder: &Path,
) -> Result<Option<Proof>> {
    let Some(claim) = claim::<P>(report) else { return Ok(None) };
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder.display(), &cause))?;
    options.budget.phase("proving");
    match claim {
        Claim::NoRoute => closed_set::write(puzzle, folder, &options.budget).map(Some),
        Claim::NoModel(bound) => refutation::write(puzzle, options, bound, folder).map(Some),
    }
}

pub(super) fn verify<P: Puzzle>(
    puzzle: &P,
    report: &Report,
    folder: &Path,
    budget: &Budget,
) -> Result<Option<Proof>> {
    match claim::<P>(report) {
        None => Ok(None),
        Some(Claim::NoRoute) => closed_set::verify(puzzle, folder, budget).map(Some),
        Some(Claim::NoModel(bound)) => refutation::identify(puzzle, bound, folder).map(Some),
    }
}
