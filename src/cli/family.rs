//! `puzzlesat family`

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use puzzlesat::{
    Budget, Engine, Error, Export, Instance, Kind, Options, ProvedBy, Recipe, Result, Solutions,
};

use super::arguments::{Limits, kind_parser};
use super::supervisor::Supervisor;
use super::{Exit, console, export};

/// Puzzles of one kind, from easy to hard.
struct Series {
    kind: &'static str,
    /// The engine that finds the expected results fastest.
    engine: Engine,
    solutions: Solutions,
    sizes: &'static [&'static [usize]],
}

/// The tuned formulas take too little search: propagation alone decides some.
const ENCODING: &str = "textbook";

const FAMILY: [Series; 5] = [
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

/// Write a graded benchmark family for SAT solvers
///
/// Each puzzle gives a satisfiable CNF and its unsatisfiable twin. expected.tsv lists them with
/// their answers. Twins that a static bound refutes are left out.
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat family bench/
  puzzlesat family bench/ --kind dials --seed 7 --grades 3")]
pub struct Family {
    /// The folder to write into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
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
        let supervisor = Supervisor::new(self.limits);
        let budget = supervisor.budget().clone();
        console::note(supervisor.run(move || self.write(&budget))?);
        Ok(Exit::Done)
    }

    fn write(&self, budget: &Budget) -> Result<String> {
        std::fs::create_dir_all(&self.folder)
            .map_err(|cause| Error::writing(self.folder.display(), &cause))?;
        let mut table =
            "file\texpected\tpuzzle\tsize\tseed\tencoding\tbound\tvariables\tclauses\n".to_owned();
        let wanted = |series: &&Series| {
            self.kind.is_empty() || self.kind.iter().any(|kind| kind.name() == series.kind)
        };
        for series in FAMILY.iter().filter(wanted) {
            let Series { kind, engine, sizes, .. } = *series;
            let options =
                Options::default().engine(engine).encoding(ENCODING).budget(budget.clone());
            for size in sizes.iter().take(self.grades.map_or(usize::MAX, usize::from)) {
                let (seed, instance) = self.puzzle(series, size, budget)?;
                let size = size.iter().join("x");
                for (ending, expected, twin) in
                    [("sat", "SATISFIABLE", false), ("unsat", "UNSATISFIABLE", true)]
                {
                    let file = format!("{kind}-{size}-s{seed}-{ending}.cnf");
                    let mut what = Export::default();
                    what.twin = twin;
                    let cnf = export::to_file(&instance, &options, what, &self.folder.join(&file))?;
                    let bound = cnf.bound.map(|bound| bound.to_string()).unwrap_or_default();
                    let (variables, clauses) = (cnf.variables, cnf.clauses);
                    writeln!(table, "{file}\t{expected}\t{kind}\t{size}\t{seed}\t{ENCODING}\t{bound}\t{variables}\t{clauses}").ok();
                }
            }
        }
        let path = self.folder.join("expected.tsv");
        console::save(&path, &table)?;
        Ok(format!(
            "wrote {} and {}",
            console::counted(table.lines().count() - 1, "CNF"),
            path.display()
        ))
    }

    /// The first puzzle whose twin it takes a solver to refute.
    fn puzzle(&self, series: &Series, size: &[usize], budget: &Budget) -> Result<(u64, Instance)> {
        let kind = Kind::named(series.kind)?;
        let mut recipe = Recipe::default();
        recipe.size = size.to_vec();
        recipe.solutions = series.solutions;
        for seed in (0..SEEDS_TO_TRY).map(|offset| self.seed.wrapping_add(offset)) {
            recipe.seed = seed;
            let instance = kind.generate(&recipe, budget)?;
            if instance.cost_unit().is_none() {
                return Ok((seed, instance));
            }
            let report = instance.solve(&Options::default().budget(budget.clone()))?;
            if report.proved_by == Some(ProvedBy::Solver) {
                return Ok((seed, instance));
            }
            budget.check()?;
        }
        Err(Error::limit(format!(
            "a static bound refutes the twins of {SEEDS_TO_TRY} {} puzzles in a row",
            series.kind
        )))
    }
}
