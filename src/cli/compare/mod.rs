//! `puzzlesat compare`

mod files;
mod plot;
mod row;
mod table;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use puzzlesat::scratch::Folder;
use puzzlesat::{Budget, Engine, Error, ErrorKind, Instance, Kind, Result, Solver, plain};

use super::arguments::{self, Limits, RuleFlags, engine_parser, kind_parser};
use super::supervisor::{self, Supervisor};
use super::{Exit, console};
use row::{Contender, Row, Runner};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// Run puzzles on both engines, check that they agree, and tabulate time and memory
///
/// Each row runs alone in a process of its own. --timeout (300 s unless given) and --memory apply
/// to each row.
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat compare valley.txt map.txt --part 2
  puzzlesat compare puzzles/dials --encoding tuned --encoding textbook --timeout 10
  puzzlesat compare maze.json --engine sat --solver varisat --solver cadical --csv
  puzzlesat compare puzzles --runs 5 --plot times.svg")]
pub struct Compare {
    /// Puzzles, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The kind of every puzzle [default: told from each one's content]
    #[arg(long, value_parser = kind_parser())]
    kind: Option<Kind>,
    /// Run this engine only
    #[arg(long, value_parser = engine_parser())]
    engine: Vec<Engine>,
    /// A SAT solver to run; may be repeated [default: varisat]
    #[arg(long, value_name = "S")]
    solver: Vec<Solver>,
    /// An encoding to run; may be repeated [default: tuned]
    #[arg(long, value_name = "NAME", value_parser = ["tuned", "textbook"])]
    encoding: Vec<String>,
    /// Report the median of N runs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Plot time against instance into this SVG file
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
    /// Print one JSON object per row
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV for a spreadsheet
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    limits: Limits,
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        let supervisor =
            Supervisor::new(Limits::default()).without_progress().with_grace(row::OVERTIME * 2);
        let budget = supervisor.budget().clone();
        supervisor.run(move || self.compare(&budget))
    }

    fn compare(&self, budget: &Budget) -> Result<Exit> {
        let contenders = self.contenders()?;
        let files = files::expand(&self.files, self.kind)?;
        let limits =
            Limits { timeout: self.limits.timeout.or(Some(DEFAULT_TIMEOUT)), ..self.limits };
        let runner = Runner { runs: self.runs, limits, scratch: Folder::create()?, budget };
        let bar = progress_bar(files.len() * contenders.len());
        let mut rows = Vec::new();
        for file in files.iter().take_while(|_| !supervisor::is_interrupted()) {
            let name = file.display().to_string();
            let instance =
                bar.suspend(|| self.load(file).inspect_err(|error| console::error(error)));
            let first = rows.len();
            for contender in contenders.iter().take_while(|_| !supervisor::is_interrupted()) {
                bar.set_message(format!("{}, {contender}", plain(&name)));
                rows.push(match &instance {
                    Ok(instance) => runner.run(&name, instance, contender),
                    Err(error) => Row::refused(&name, contender, error),
                });
                bar.inc(1);
            }
            row::judge(&mut rows[first..]);
            if self.json {
                let lines: String = rows[first..]
                    .iter()
                    .map(|row| console::json_line(&row.to_json()))
                    .try_collect()?;
                bar.suspend(|| console::stream(lines.as_bytes()))?;
            }
            // The solutions have been checked and printed, and a folder of them can be large.
            rows[first..].iter_mut().for_each(Row::forget_solution);
        }
        bar.finish_and_clear();
        if self.csv {
            console::print(&table::csv(&rows)?)?;
        } else if !self.json {
            console::print(&table::text(&rows, &console::style()))?;
        }
        if let Some(path) = self.plot.as_ref().filter(|_| !supervisor::is_interrupted()) {
            console::save(path, &plot::svg(&rows, &contenders))?;
        }
        Ok(conclude(&rows))
    }

    fn contenders(&self) -> Result<Vec<Contender>> {
        let runs = |engine| self.engine.is_empty() || self.engine.contains(&engine);
        if !runs(Engine::Sat) && self.solver.len() + self.encoding.len() > 0 {
            return Err(Error::input(
                "--solver and --encoding apply to --engine sat, not to search",
            ));
        }
        let or_default = |names: Vec<String>, default: &str| {
            if names.is_empty() { vec![default.to_owned()] } else { names }
        };
        let solvers =
            or_default(self.solver.iter().map(Solver::to_string).unique().collect(), "varisat");
        let encodings = or_default(self.encoding.iter().cloned().unique().collect(), "tuned");
        let by_sat = encodings.into_iter().cartesian_product(solvers).filter(|_| runs(Engine::Sat));
        let by_sat = by_sat.map(|(encoding, solver)| Contender::Sat { solver, encoding });
        Ok(by_sat.chain(runs(Engine::Search).then_some(Contender::Search)).collect())
    }

    /// Reads a file under those of the rule flags that apply to it.
    fn load(&self, file: &Path) -> Result<row::Entry> {
        let source = arguments::read(file)?;
        let kind = self.kind.map_or_else(|| Kind::detect(&source), Ok)?;
        let instance: Instance = kind.parse(&source, &kind.applicable(&self.rules.rules()))?;
        source.take_warnings().into_iter().for_each(console::warning);
        Ok(row::Entry { instance, source })
    }
}

fn progress_bar(rows: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed:>4} {wide_msg}");
    let bar = ProgressBar::new(rows as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if io::stderr().is_terminal() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// Names what went wrong, and gives the status of the worst of it.
fn conclude(rows: &[Row]) -> Exit {
    let disputed = rows
        .iter()
        .filter(|row| row.agrees == Some(false))
        .map(|row| &row.file)
        .dedup()
        .collect_vec();
    for file in &disputed {
        console::error(format!("the answers for {} disagree", plain(file)));
    }
    let failures = || rows.iter().filter_map(|row| Some((row, row.outcome.as_ref().err()?)));
    for (row, failure) in failures().filter(|(_, failure)| {
        failure.kind.is_some_and(|kind| kind != ErrorKind::Input && kind != ErrorKind::Limit)
    }) {
        console::error(format!("{}, {}: {}", plain(&row.file), row.contender, failure.reason));
    }
    let any = |kind| failures().any(|(_, failure)| failure.kind == Some(kind));
    match () {
        () if !disputed.is_empty() || any(ErrorKind::Wrong) => Exit::WrongAnswer,
        () if any(ErrorKind::Input) => Exit::BadInput,
        () if any(ErrorKind::Machine) => Exit::Machine,
        () => Exit::Done,
    }
}
