//! `puzzlesat family`

use std::path::PathBuf;

use clap::Args;
use puzzlesat::request::{FamilyJob, LocalPath, Setup};
use puzzlesat::{BenchmarkSet, Kind, Result};

use super::arguments::{Limits, kind_parser};
use super::session::Session;
use super::supervisor::Supervisor;
use super::{Exit, console};

/// Write a graded benchmark family for SAT solvers
///
/// Each puzzle gives a satisfiable CNF and its unsatisfiable twin. expected.tsv lists them with
/// their answers. Twins that a static bound refutes are left out. With --hard the puzzles are
/// built to take many conflicts, and the table also says how each answer is known.
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat family bench/
  puzzlesat family bench/ --kind dials --seed 7 --grades 3
  puzzlesat family hard/ --hard")]
pub struct Family {
    /// The folder to write into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The hard set: five grades, from under a second to past ten minutes
    #[arg(long)]
    hard: bool,
    /// Only this kind of puzzle; may be repeated
    #[arg(long, value_parser = kind_parser())]
    kind: Vec<Kind>,
    /// Only the N easiest sizes of each kind
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    grades: Option<u16>,
    /// The first seed to try for each puzzle
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limits: Limits,
}

impl Family {
    pub fn run(self) -> Result<Exit> {
        let mut set = BenchmarkSet::default();
        (set.kinds, set.grades, set.seed) = (self.kind, self.grades.map(usize::from), self.seed);
        set.hard = self.hard;
        let table = self.folder.join(BenchmarkSet::TABLE);
        let session = Session::without_puzzle(Setup::default(), Supervisor::new(self.limits));
        let cnfs = session.send(FamilyJob { set, folder: LocalPath(self.folder) })?;
        console::note(format!(
            "wrote {} and {}",
            console::counted(cnfs.len(), "CNF"),
            table.display()
        ));
        Ok(Exit::Done)
    }
}
