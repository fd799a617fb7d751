//! `puzzlesat count`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use puzzlesat::{
    BigUint, ChoiceNames, CountReport, Error, ErrorKind, Estimate, IdleChoice, Instance, Options,
    Result, Tint,
};

use super::arguments::{Input, Limits, LockFlag, Method, ScopeFlags};
use super::supervisor::Supervisor;
use super::{Exit, answer, console, proof};

/// The time that an estimate gets, after a limit, to sum up the runs that it has.
const TO_SUM_UP: Duration = Duration::from_secs(1);

/// The time that is spent on finding choices that make no difference.
const FOR_IDLE_CHOICES: Duration = Duration::from_secs(1);
const MOST_IDLE_CHOICES_LISTED: usize = 12;

/// Count the solutions of a valve maze or of dials, without listing them
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat count maze.json
  puzzlesat count maze.json --fixed
  puzzlesat count maze.json --estimate --timeout 60
  puzzlesat count maze.json --distinct flow
  puzzlesat count maze.json --shard 3/8 --json")]
pub struct Count {
    /// Say which valves or dials are the same in all solutions
    #[arg(long)]
    fixed: bool,
    /// Where the exact count is out of reach, give an unbiased estimate and an interval
    #[arg(long, group = "chance")]
    estimate: bool,
    /// Write a certificate of the exact count into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["shard", "distinct", "estimate", "lock"])]
    proof: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lock: LockFlag,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    limits: Limits,
}

impl Count {
    pub fn run(self) -> Result<Exit> {
        let scope = self.scope.scope();
        if self.fixed && scope.distinct_flow && !scope.shard.is_whole() {
            return Err(Error::input(
                "--fixed is about spins, so it cannot follow a --shard of flows",
            ));
        }
        self.proof.iter().try_for_each(|folder| proof::check_folder(folder, &self.input.file))?;
        let mut supervisor = Supervisor::new(self.limits);
        if self.estimate {
            supervisor = supervisor.with_grace(TO_SUM_UP);
        }
        let mut options = self.method.options(supervisor.budget())?;
        let instance = self.input.load(&supervisor).map(|(instance, _)| instance);
        if let Ok(instance) = &instance {
            options = self.lock.added_to(options, instance)?;
        }
        let counted =
            instance.clone().and_then(|instance| self.count(instance, &options, &supervisor));
        let mut report = counted.or_else(|error| match error.kind() {
            ErrorKind::Limit => Ok(CountReport::stopped(&error, scope, supervisor.budget())),
            _ => Err(error),
        })?;
        if let Ok(instance) = &instance {
            (report.puzzle, report.rules) = (Some(instance.kind()), instance.rules());
        }
        report.locks = options.locks.clone();
        report.stats.seconds = supervisor.elapsed().as_secs_f64();
        report.stats.solve_seconds = report.stats.seconds;
        report.stats.peak_bytes = puzzlesat::machine::peak_bytes();
        let counted = instance.as_ref().ok().filter(|_| report.exact);
        let certified =
            proof::unless_disproved(counted.zip(self.proof.clone()).map(|(instance, folder)| {
                let (instance, options, count) =
                    (instance.clone(), options.clone(), report.count.clone());
                supervisor.run(move || instance.certify_count(&options, &count, &folder))
            }))?;
        if !self.json {
            console::print(&headline(&report))?;
        }
        let details = counted
            .map_or(Ok(()), |instance| self.details(instance, options, &supervisor, &mut report));
        if self.json && !details.as_ref().is_err_and(|error| error.kind() == ErrorKind::Wrong) {
            console::print(&console::json_line(&report)?)?;
        }
        details.and(proof::tell(certified))?;
        if report.exact || report.estimate.is_some() {
            return Ok(Exit::Done);
        } else if report.puzzle == Some("valves") && !self.estimate && !scope.distinct_flow {
            console::note("--estimate says about how many solutions a maze of this size has");
        }
        Ok(Exit::Stopped)
    }

    fn count(
        &self,
        instance: Instance,
        options: &Options,
        supervisor: &Supervisor,
    ) -> Result<CountReport> {
        let (options, scope) = (options.clone(), self.scope.scope());
        let sampling = self.estimate.then(|| self.scope.sampling());
        supervisor.run(move || match sampling {
            Some(sampling) => {
                let estimate = instance.estimate(&options, scope, sampling)?;
                Ok(CountReport::estimated(estimate, scope, &options.budget))
            }
            None => Ok(CountReport::counted(instance.count(&options, scope)?, scope)),
        })
    }

    /// What follows an exact count: the idle and the fixed choices, or why there is no solution.
    fn details(
        &self,
        instance: &Instance,
        options: Options,
        supervisor: &Supervisor,
        report: &mut CountReport,
    ) -> Result<()> {
        let shard = self.scope.scope().shard;
        if report.count.bits() > 1 && shard.is_whole() && report.distinct.is_none() {
            report.idle = idle_choices(instance, &options, report, supervisor)?;
            (!self.json).then(|| console::print(&describe_idle(&report.idle))).transpose()?;
        }
        if self.fixed {
            let instance = instance.clone();
            report.fixed = supervisor.run(move || instance.fixed(&options, shard))?;
        }
        let unsolvable = report.count.bits() == 0 && shard.is_whole();
        match &report.fixed {
            Some(fixed) if !self.json => {
                console::print(&describe_fixed(&instance.choice_names()?, fixed))?
            }
            None if unsolvable && !report.locks.is_empty() => console::note(answer::ABOUT_LOCKS),
            None if unsolvable && self.json => {
                report.explanation = answer::explain(instance, supervisor, Duration::from_secs(2))?;
            }
            None if unsolvable => {
                console::print(
                    &answer::explanation_text(instance, supervisor)?.unwrap_or_default(),
                )?;
            }
            _ => {}
        }
        Ok(())
    }
}

/// The count stands whatever limit strikes here.
fn idle_choices(
    instance: &Instance,
    options: &Options,
    report: &CountReport,
    supervisor: &Supervisor,
) -> Result<Vec<IdleChoice>> {
    let mut options = options.clone().budget(options.budget.within(FOR_IDLE_CHOICES));
    options.engine = report.engine;
    let instance = instance.clone();
    match supervisor.run_at_most(FOR_IDLE_CHOICES, move || instance.idle_choices(&options)) {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(Vec::new()),
        idle => idle,
    }
}

fn describe_idle(idle: &[IdleChoice]) -> String {
    if idle.is_empty() {
        return String::new();
    }
    let copies: BigUint = idle.iter().map(|choice| BigUint::from(choice.values.len())).product();
    let listed = idle.iter().take(MOST_IDLE_CHOICES_LISTED).map(|choice| choice.why.clone());
    let more = idle.get(MOST_IDLE_CHOICES_LISTED..).filter(|more| !more.is_empty());
    let lines = listed.chain(more.map(|more| format!("and {} more; --json has all", more.len())));
    format!(
        "\nChoices that make no difference, and turn one solution into {}:\n  {}\n",
        console::rough(&copies),
        lines.format("\n  ")
    )
}

fn headline(report: &CountReport) -> String {
    let shard = report.shard.as_ref().map(|shard| format!(" in shard {shard}")).unwrap_or_default();
    let locks = if report.locks.is_empty() { "" } else { " under these locks" };
    if let Some(estimate) = report.estimate.as_ref().filter(|_| !report.exact) {
        let certain = (report.count > estimate.low)
            .then(|| format!("There are certainly at least {}.\n", console::rough(&report.count)));
        return describe_estimate(estimate, &(shard + locks)) + &certain.unwrap_or_default();
    }
    let (count, noun) = (&report.count, report.distinct.unwrap_or("solution"));
    let mut line = console::style().paint(Tint::Strong, console::counted(count, noun));
    let rough = console::rough(count);
    if rough.contains('e') {
        line += &format!(" (about {rough})");
    }
    line.extend([&shard, locks]);
    match (&report.reason, report.unique) {
        (Some(reason), _) => {
            format!("At least {line}. The count is inexact: {}.\n", console::with_flags(reason))
        }
        (None, Some(true)) => format!("{line}: the {noun} is unique.\n"),
        (None, Some(false)) if count.bits() > 0 && shard.is_empty() => {
            format!("{line}: not unique.\n")
        }
        (None, _) => format!("{line}.\n"),
    }
}

fn describe_estimate(estimate: &Estimate, shard: &str) -> String {
    let (solutions, low, high) = estimate.figures();
    let solutions = console::style().paint(Tint::Strong, console::counted(solutions, "solution"));
    let confidence = format!("with {:.0}% confidence", 100.0 * estimate.confidence);
    let interval = match high {
        Some(high) => format!("from {low} to {high} {confidence}."),
        None => format!(
            "at least {low} {confidence}.\nThe runs cannot vouch for an upper end, and the number may \
             be far higher. A wider --beam helps."
        ),
    };
    let (runs, beam) =
        (console::counted(estimate.runs, "run"), console::grouped(estimate.beam as u64));
    let stopped = estimate.stopped.as_ref().map(|limit| format!("; {limit}")).unwrap_or_default();
    let effort =
        console::style().paint(Tint::Faint, format!("{runs} with a beam of {beam}{stopped}"));
    format!("About {solutions}{shard}: {interval}\n{effort}\n")
}

fn describe_fixed(names: &ChoiceNames, fixed: &[Option<u32>]) -> String {
    let (noun, width) = (names.noun, console::style().width);
    let (same, varying): (Vec<_>, Vec<_>) =
        names.labels.iter().zip(fixed).partition_map(|(label, value)| match value {
            Some(value) => itertools::Either::Left(format!("{noun} {label}: {value}")),
            None => itertools::Either::Right(format!("{noun} {label}")),
        });
    let section = |title: &str, entries: Vec<String>| {
        let column = entries.iter().map(|entry| entry.chars().count()).max().unwrap_or(0) + 3;
        let rows = entries.chunks((width / column).max(1)).map(|row| {
            let row: String = row.iter().map(|entry| format!("{entry:column$}")).collect();
            format!("  {}\n", row.trim_end())
        });
        format!("\n{title}: {} of {}\n{}", entries.len(), fixed.len(), rows.collect::<String>())
    };
    section("The same in all solutions", same) + &section("Varying", varying)
}
