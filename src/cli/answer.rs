//! A result for a person: the answer first, then the solution, then what it took.

use std::time::Duration;

use puzzlesat::request::{Context, ExplainJob, Form, ShowJob};
use puzzlesat::{
    Cost, ErrorKind, Explanation, Instance, ProvedBy, Report, Result, Solution, Status, Strategy,
    Style, Tint, plain,
};

use super::console::{self, grouped};
use super::session::Session;

pub fn text(context: &Context, report: &Report<Solution>) -> Result<String> {
    let (instance, style) = (context.instance()?, console::style());
    let mut text = headline(instance, report, &style) + "\n" + &goal(report.goal.as_deref());
    if report.solution.is_some() {
        let drawing = ShowJob { form: Form::Terminal(style), solution: report.solution.clone() };
        text += &format!("\n{}\n", context.run(&drawing)?.trim_end());
        text += &format!("\n{}\n", style.paint(Tint::Faint, effort(report)));
    }
    Ok(text)
}

pub fn print_json(mut report: Report<Solution>) -> Result<()> {
    report.reason = report.reason.as_deref().map(console::with_flags);
    console::print(&console::json_line(&report)?)
}

/// A line on the goal in force, where that depends on the file.
pub fn goal(goal: Option<&str>) -> String {
    goal.map_or_else(String::new, |goal| format!("Goal: {goal}.\n"))
}

/// `1 step`, `2 steps`.
pub fn with_unit(instance: &Instance, cost: Cost) -> String {
    let unit = instance.cost_unit().unwrap_or_default();
    format!("{cost} {}", unit.strip_suffix('s').filter(|_| cost == 1).unwrap_or(unit))
}

fn headline(instance: &Instance, report: &Report<Solution>, style: &Style) -> String {
    let reason = console::with_flags(&plain(report.reason.as_deref().unwrap_or_default()));
    let prover = match report.proved_by {
        Some(ProvedBy::Bound) => Some("a static bound"),
        Some(ProvedBy::Search) => Some("exhaustive search"),
        // The solver only evaluates the slices. That they leave nothing out is our own reasoning.
        _ if report.strategy == Some(Strategy::Slices) => Some("propagation, slice by slice,"),
        _ => None,
    };
    let cost = |cost| with_unit(instance, cost);
    match (report.status, report.cost) {
        (Status::Solved, None) => style.paint(Tint::Good, "Solved."),
        (Status::Solved, Some(found)) => {
            let answer = style.paint(Tint::Good, format!("Solved: {}.", cost(found)));
            match (report.optimal, prover) {
                (Some(true), Some(prover)) => {
                    format!("{answer} That is optimal: {prover} rules out anything less.")
                }
                (Some(true), None) => {
                    format!("{answer} That is optimal: the solver says that nothing less will do.")
                }
                _ => {
                    format!("{answer} That is valid, but one model does not show it to be optimal.")
                }
            }
        }
        (Status::Unsolvable, _) => {
            let ground = prover.map_or("That is the solver's word".into(), |it| {
                format!("Proved by {}", it.trim_end_matches(','))
            });
            if !report.conditions.is_empty() {
                format!(
                    "{} {ground}.",
                    style.paint(Tint::Bad, "No solution meets these conditions.")
                )
            } else if report.locks.is_empty() {
                format!("{} {reason}. {ground}.", style.paint(Tint::Bad, "Unsolvable:"))
            } else {
                format!("{} {ground}.", style.paint(Tint::Bad, "No solution keeps these locks."))
            }
        }
        (Status::OverBound, _) if let Some(prover) = prover => {
            let verdict = style.paint(Tint::Bad, "Over the bound:");
            format!("{verdict} {reason}. Proved by {}.", prover.trim_end_matches(','))
        }
        (Status::OverBound, _) => {
            format!("{} {reason}, says the solver.", style.paint(Tint::Bad, "Unsatisfiable:"))
        }
        _ => {
            let known = report.lower_bound.filter(|_| instance.cost_unit().is_some());
            let known =
                known.map(|bound| format!(" The best lower bound proved is {}.", cost(bound)));
            format!(
                "{} {reason}.{}",
                style.paint(Tint::Route, "Unknown:"),
                known.unwrap_or_default()
            )
        }
    }
}

fn effort(report: &Report<Solution>) -> String {
    let stats = &report.stats;
    let rules = Some(report.rules.to_string()).filter(|rules| !rules.is_empty());
    let puzzle =
        [Some(report.puzzle.clone()), rules].into_iter().flatten().collect::<Vec<_>>().join(" ");
    let parts = [
        report.solver.as_deref().map(|solver| plain(solver).into_owned()),
        report.encoding.as_deref().map(|name| format!("{} encoding", plain(name))),
        report.strategy.map(|strategy| format!("strategy {strategy}")),
        stats.windows.map(|count| format!("{} windows", grouped(count))),
        stats.settled.zip(stats.unsettled).map(|(settled, left)| {
            format!("{} settled by preprocessing and {} left", grouped(settled), grouped(left))
        }),
        stats.variables.map(|count| format!("{} variables", grouped(count))),
        stats.clauses.map(|count| format!("{} clauses", grouped(count))),
        stats.conflicts.map(|count| format!("{} conflicts", grouped(count))),
        stats.decisions.map(|count| format!("{} decisions", grouped(count))),
        stats.states.map(|count| format!("search, {} states", grouped(count))),
        Some(console::time(stats.seconds)),
    ];
    format!("{puzzle}; {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// Why an unsolvable puzzle is so, as far as can be told in a moment. The verdict stands
/// whatever goes wrong here, unless a solution turns up.
fn explain(session: &Session, job: ExplainJob) -> Result<Option<Explanation>> {
    const TO_WIND_UP: Duration = Duration::from_millis(500);
    let time = job.time(&session.context().options()?);
    match session.send_within(time + TO_WIND_UP, job) {
        Err(error) if error.kind() != ErrorKind::Wrong => Ok(None),
        explained => Ok(explained?.map(|mut explanation| {
            explanation.text = console::with_flags(&explanation.text);
            explanation
        })),
    }
}

/// The explanation for JSON, which is one object, so that the verdict has to wait for it.
pub fn explain_briefly(session: &Session) -> Result<Option<Explanation>> {
    explain(session, ExplainJob { brief: true })
}

/// The explanation for a person, who can wait a little.
pub fn explanation_text(session: &Session) -> Result<Option<String>> {
    let in_words = |explanation: Explanation| {
        let cut = "\nThis explanation was cut short; a better one may exist.";
        format!("{}{}\n", explanation.text.trim_end(), if explanation.complete { "" } else { cut })
    };
    Ok(explain(session, ExplainJob { brief: false })?.map(in_words))
}

/// Prints the verdict that there is no solution, a `gap`, and why. Explaining may catch out a
/// solver that the user brought, so then the verdict waits for it.
pub fn print_with_explanation(session: &Session, verdict: &str, gap: &str) -> Result<()> {
    let waits = session.context().setup().solver.is_some();
    if !waits {
        console::print(verdict)?;
    }
    let why = explanation_text(session)?.map(|why| format!("{gap}{why}")).unwrap_or_default();
    console::print(&format!("{}{why}", if waits { verdict } else { "" }))
}
