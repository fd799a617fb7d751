//! `puzzlesat count`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;
use puzzlesat::request::{CertifyJob, Claimed, CountJob, FixedJob, IdleJob, Job, LocalPath};
use puzzlesat::{
    BigUint, ChoiceNames, CountReport, Error, ErrorKind, Estimate, IdleChoice, Result, Tint,
};

use super::arguments::{Question, ScopeFlags};
use super::session::Session;
use super::supervisor::Supervisor;
use super::{Exit, answer, console, proof, routes};

/// The time that an estimate gets, after a limit, to sum up the runs that it has.
const TO_SUM_UP: Duration = Duration::from_secs(1);

/// The time that is spent on finding choices that make no difference.
const FOR_IDLE_CHOICES: Duration = Duration::from_secs(1);
const MOST_IDLE_CHOICES_LISTED: usize = 12;

/// Count the solutions, or the best routes, without listing them
#[derive(Args)]
#[command(after_help = "\
Examples:
  puzzlesat count maze.json
  puzzlesat count map.txt --svg best.svg
  puzzlesat count maze.json --fixed
  puzzlesat count maze.json --estimate --timeout 60
  puzzlesat count maze.json --distinct flow
  puzzlesat count maze.json --shard 3/8 --json")]
pub struct Count {
    /// Say which valves, dials or slots are the same in all solutions
    #[arg(long)]
    fixed: bool,
    /// Where the exact count is out of reach, give an unbiased estimate and an interval
    #[arg(long, group = "chance")]
    estimate: bool,
    /// Write a certificate of the exact count into this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["shard", "distinct", "estimate"])]
    proof: Option<PathBuf>,
    /// Mark the cells that lie on some best route in this file; --json then lists them too
    #[arg(long, value_name = "F")]
    svg: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scope: ScopeFlags,
    #[command(flatten)]
    question: Question,
}

impl Count {
    pub fn run(self) -> Result<Exit> {
        let scope = self.scope.scope();
        if self.fixed && scope.distinct_flow && !scope.shard.is_whole() {
            return Err(Error::input(
                "--fixed is about spins, so it cannot follow a --shard of flows",
            ));
        }
        console::check_svg(self.svg.as_deref(), &self.question.input.file)?;
        let mut supervisor = Supervisor::new(self.question.limits);
        if self.estimate {
            supervisor = supervisor.with_grace(TO_SUM_UP);
        }
        let session = self.question.session_under(supervisor)?;
        let job = CountJob { scope, estimate: self.estimate.then(|| self.scope.sampling()) };
        let mut report = match session.load() {
            Ok(instance) => {
                let of_choices = [("fixed", self.fixed), ("proof", self.proof.is_some())];
                routes::refuse(&instance, &of_choices)?;
                if self.svg.is_some() && !instance.is_on_a_map() {
                    let kind = instance.kind();
                    return Err(Error::input(format!(
                        "--svg marks the cells of routes on a map, and the {kind} puzzle has none"
                    )));
                }
                if let Some(folder) = &self.proof {
                    proof::check_folder(&session, folder, &self.question.input.file, true)?;
                }
                session.send(job)?
            }
            Err(limit) if limit.kind() == ErrorKind::Limit => {
                job.stopped(session.context(), limit)?
            }
            Err(error) => return Err(error),
        };
        report.reason = report.reason.as_deref().map(console::with_flags);

        // Certifying may show the count to be false, so it comes before anything is printed.
        let certified = self.proof.clone().filter(|_| report.exact).map(|folder| {
            let claim = Claimed::Count(report.count.to_string());
            session.send(CertifyJob { claim, folder: LocalPath(folder) })
        });
        let certified = proof::unless_disproved(certified)?;
        report.cells.retain(|_| self.svg.is_some());
        if self.json {
            self.print_json(&session, &mut report)?;
        } else {
            self.print_text(&session, &report)?;
        }
        if let Some(path) = self.svg.as_deref().filter(|_| report.exact || report.endless) {
            routes::save_cells(&session, std::mem::take(&mut report.cells), path)?;
        }
        proof::tell(certified)?;
        if report.exact || report.estimate.is_some() {
            return Ok(Exit::Done);
        }
        if report.puzzle == Some("valves") && !self.estimate && !scope.distinct_flow {
            console::note("--estimate says about how many solutions a maze of this size has");
        }
        Ok(Exit::Stopped)
    }

    /// Whether the count shows that there is no solution.
    fn is_unsolvable(report: &CountReport) -> bool {
        report.exact && report.count == BigUint::ZERO && report.shard.is_none()
    }

    fn print_text(&self, session: &Session, report: &CountReport) -> Result<()> {
        if let Some(optimum) = report.cost {
            return console::print(&routes::headline(&session.load()?, report, optimum));
        }
        let verdict = headline(report) + &answer::goal(report.goal.as_deref());
        if Self::is_unsolvable(report) {
            return answer::print_with_explanation(session, &verdict, "");
        }
        console::print(&verdict)?;
        console::print(&describe_idle(&idle_choices(session, report)?))?;
        match self.fixed_choices(session, report)? {
            Some(fixed) => {
                console::print(&describe_fixed(&session.load()?.choice_names()?, &fixed))
            }
            None => Ok(()),
        }
    }

    /// The count is printed even if a limit strikes while the details are added.
    fn print_json(&self, session: &Session, report: &mut CountReport) -> Result<()> {
        let mut add_details = || {
            if Self::is_unsolvable(report) {
                report.explanation = answer::explain_briefly(session)?;
            }
            report.idle = idle_choices(session, report)?;
            report.fixed = self.fixed_choices(session, report)?;
            Ok(())
        };
        let added: Result<()> = add_details();
        if !added.as_ref().is_err_and(|error| error.kind() == ErrorKind::Wrong) {
            console::print(&console::json_line(report)?)?;
        }
        added
    }

    fn fixed_choices(
        &self,
        session: &Session,
        report: &CountReport,
    ) -> Result<Option<Vec<Option<u32>>>> {
        if !self.fixed || !report.exact || report.count == BigUint::ZERO {
            return Ok(None);
        }
        session.send(FixedJob { shard: self.scope.scope().shard })
    }
}

fn idle_choices(session: &Session, report: &CountReport) -> Result<Vec<IdleChoice>> {
    let is_of_all = report.shard.is_none() && report.distinct.is_none();
    if !report.exact || !is_of_all || report.cost.is_some() || report.count.bits() <= 1 {
        return Ok(Vec::new());
    }
    let job = IdleJob { time: Some(FOR_IDLE_CHOICES), engine: report.engine };
    session.send_within(FOR_IDLE_CHOICES, job)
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
    let locks = match (report.conditions.is_empty(), report.locks.is_empty()) {
        (true, true) => "",
        (true, false) => " under these locks",
        (false, _) => " under these conditions",
    };
    if let Some(estimate) = report.estimate.as_ref().filter(|_| !report.exact) {
        return describe_estimate(estimate, &(shard + locks));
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
            format!("At least {line}. The count is inexact: {reason}.\n")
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
            "at least {low} {confidence}.\nThe runs give no upper end, so the estimate may be \
             far off either way. A wider --beam helps."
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
            Some(value) => {
                itertools::Either::Left(format!("{noun} {label}: {}", names.word(*value)))
            }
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
