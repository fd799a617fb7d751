//! `puzzlesat compare`

mod csv;
mod files;
mod plot;
mod table;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use puzzlesat::compare::{self, Comparison, Row};
use puzzlesat::os::check_output;
use puzzlesat::request::Task;
use puzzlesat::{AtMostOne, Budget, EncodingKind, Engine, Kind, Result, Solver, plain};

use super::arguments::{Limits, RuleFlags, Where, at_most_one_parser, engine_parser, kind_parser};
use super::supervisor::Supervisor;
use super::{Exit, console, worker};
use plot::{By, Plot};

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
  puzzlesat compare valley.txt --encoding whole --encoding slices
  puzzlesat compare puzzles --runs 5 --plot times.svg
  puzzlesat compare puzzles/elevator --plot growth.svg --by size")]
pub struct Compare {
    /// Puzzles, or folders of them
    #[arg(required_unless_present = "task", value_name = "FILE")]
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
    #[arg(long, value_name = "NAME", value_parser = encoding_parser())]
    encoding: Vec<EncodingKind>,
    /// An encoding of "at most one" to run; may be repeated
    #[arg(long, value_name = "NAME", value_parser = at_most_one_parser())]
    at_most_one: Vec<AtMostOne>,
    /// Preprocess a maze first, as `solve` does; the engines then get only what that leaves
    #[arg(long, overrides_with = "no_settle")]
    settle: bool,
    /// Give each engine the entire maze, which is the default
    #[arg(long)]
    no_settle: bool,
    /// Report the median of N runs
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Plot the times into this SVG file
    #[arg(long, value_name = "F")]
    plot: Option<PathBuf>,
    /// What the plot sets the times against [default: file]
    #[arg(long, requires = "plot")]
    by: Option<By>,
    /// Be the process of one row
    #[arg(long, hide = true)]
    task: Option<Task>,
    /// Print one JSON object per row
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print CSV for a spreadsheet
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    conditions: Where,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    limits: Limits,
}

fn encoding_parser() -> impl TypedValueParser<Value = EncodingKind> {
    PossibleValuesParser::new(EncodingKind::ALL.iter().map(|kind| kind.name()))
        .map(|name| EncodingKind::named(&name).unwrap_or_default())
}

impl Compare {
    pub fn run(self) -> Result<Exit> {
        if let Some(task) = self.task {
            return worker::run(task);
        }
        let supervisor = Supervisor::of_workers(self.limits);
        let comparison = self.comparison(supervisor.budget())?;
        supervisor.run(move || self.compare(&comparison))
    }

    fn comparison(&self, budget: &Budget) -> Result<Comparison> {
        let mut comparison = Comparison::new(worker::command_line("compare")?);
        comparison.engines.clone_from(&self.engine);
        comparison.solvers.clone_from(&self.solver);
        comparison.at_most_one.clone_from(&self.at_most_one);
        comparison.encodings.clone_from(&self.encoding);
        (comparison.kind, comparison.rules) = (self.kind, self.rules.0.clone());
        comparison.conditions.clone_from(&self.conditions.conditions);
        comparison.condition_files = self.conditions.read_files(&self.files)?;
        comparison.locks = self.conditions.lock.join(",");
        comparison.settle = self.settle;
        (comparison.runs, comparison.keep_solutions) = (self.runs, self.json);
        comparison.timeout = self.limits.timeout.unwrap_or(Comparison::USUAL_TIMEOUT);
        comparison.budget = budget.clone();
        Ok(comparison)
    }

    fn compare(&self, comparison: &Comparison) -> Result<Exit> {
        let contenders = comparison.contenders()?;
        check_output(Path::new("-"), &self.files)?;
        let groups: Vec<_> = self.files.iter().map(|path| files::expand(path)).try_collect()?;
        let prepare = |path| Plot::prepare(path, self.by.unwrap_or_default(), &self.files);
        let plot = self.plot.as_deref().map(prepare).transpose()?;

        let goes_on = || comparison.budget.check().is_ok();
        let bar = progress_bar(groups.iter().flatten().count());
        let (mut rows, mut empty_folders) = (Vec::new(), Vec::new());
        for (path, group) in self.files.iter().zip(groups) {
            let mut skipped = 0;
            for file in group.iter().take_while(|_| goes_on()) {
                match self.rows_of(file, path.is_dir(), comparison, &bar)? {
                    Some(new) => rows.extend(new),
                    None => skipped += 1,
                }
                bar.inc(1);
            }
            empty_folders.extend((skipped == group.len()).then(|| files::no_puzzles(path)));
        }
        bar.finish_and_clear();

        if self.csv {
            console::print(&csv::text(&rows)?)?;
        } else if !self.json && !rows.is_empty() {
            console::print(&table::text(&rows, &console::style()))?;
        }
        if let Some(plot) = plot.filter(|_| goes_on()) {
            plot.draw(&rows, &contenders)?;
        }
        let faults = [compare::faults(&rows), empty_folders].concat();
        faults.iter().for_each(console::error);
        Ok(faults.first().map_or(Exit::Done, Exit::from))
    }

    /// Runs one file, and prints its rows if they are JSON. Gives nothing for a file that merely
    /// lies in a folder and is no puzzle.
    fn rows_of(
        &self,
        file: &Path,
        is_in_folder: bool,
        comparison: &Comparison,
        bar: &ProgressBar,
    ) -> Result<Option<Vec<Row>>> {
        let name = plain(&file.to_string_lossy()).into_owned();
        let mut compared =
            comparison.run(file, |method| bar.set_message(format!("{name}, {method}")))?;
        bar.suspend(|| {
            if let Some(error) = compared.unrecognised().filter(|_| is_in_folder) {
                console::warning(format!("skipping {name}: {}", error.message()));
                return Ok(None);
            }
            compared.warnings.iter().for_each(console::warning);
            for row in compared.rows.iter_mut().filter(|_| self.json) {
                row.report.reason = row.report.reason.as_deref().map(console::with_flags);
                console::stream((row.to_json() + "\n").as_bytes())?;
                row.forget_solution();
            }
            Ok(Some(compared.rows))
        })
    }
}

fn progress_bar(files: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed:>4} {wide_msg}");
    let bar = ProgressBar::new(files as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if io::stderr().is_terminal() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
