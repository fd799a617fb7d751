//! A result for a person: the answer first, then the solution, then what it took.

use std::time::Duration;

use puzzlesat::{
    ErrorKind, Explanation, Instance, ProvedBy, Report, Result, Status, Style, Tint, plain,
};

use super::console::{self, grouped};
use super::supervisor::Supervisor;

/// Locks that leave no solution say nothing of the puzzle itself.
pub const ABOUT_LOCKS: &str =
    "The puzzle itself may have one: `puzzlesat hint` names the locks to undo.";

pub fn print(instance: &Instance, report: &Report) -> Result<()> {
    let style = console::style();
    let mut text = headline(instance, report, &style) + "\n";
    if let Some(solution) = &report.solution {
        text += &format!("\n{}\n", instance.describe(Some(solution), &style)?.trim_end());
        text += &format!("\n{}\n", style.paint(Tint::Faint, effort(report)));
    }
    console::print(&text)
}

fn headline(instance: &Instance, report: &Report, style: &Style) -> String {
    let reason = console::with_flags(&plain(report.reason.as_deref().unwrap_or_default()));
    let prover = match report.proved_by {
        Some(ProvedBy::Bound) => Some("a static bound"),
        Some(ProvedBy::Search) => Some("exhaustive search"),
        _ => None,
    };
    let cost = |cost| match instance.cost_unit().unwrap_or_default() {
        unit if cost == 1 => format!("1 {}", unit.strip_suffix('s').unwrap_or(unit)),
        unit => format!("{cost} {unit}"),
    };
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
            let ground =
                prover.map_or("That is the solver's word".into(), |it| format!("Proved by {it}"));
            if report.locks.is_empty() {
                format!("{} {reason}. {ground}.", style.paint(Tint::Bad, "Unsolvable:"))
            } else {
                let verdict = style.paint(Tint::Bad, "No solution keeps these locks.");
                format!("{verdict} {ground}.\n{ABOUT_LOCKS}")
            }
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

fn effort(report: &Report) -> String {
    let stats = &report.stats;
    let rules = Some(report.rules.to_string()).filter(|rules| !rules.is_empty());
    let puzzle =
        [Some(report.puzzle.clone()), rules].into_iter().flatten().collect::<Vec<_>>().join(" ");
    let parts = [
        report.solver.as_deref().map(|solver| plain(solver).into_owned()),
        report.encoding.as_deref().map(|name| format!("{} encoding", plain(name))),
        report.strategy.map(|strategy| format!("strategy {strategy}")),
        stats.windows.map(|count| format!("{} windows for repairs", grouped(count))),
        stats.settled.zip(stats.unsettled).map(|(settled, left)| {
            format!("{} settled by local reasoning and {} left", grouped(settled), grouped(left))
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

/// Why an unsolvable puzzle is so, as far as can be told in about `time`. The verdict stands
/// whatever goes wrong here, unless a solution turns up.
pub fn explain(
    instance: &Instance,
    supervisor: &Supervisor,
    time: Duration,
) -> Result<Option<Explanation>> {
    const TO_WIND_UP: Duration = Duration::from_millis(500);
    let (instance, budget) = (instance.clone(), supervisor.budget().within(time));
    match supervisor.run_at_most(time + TO_WIND_UP, move || instance.explain(&budget)) {
        Err(error) if error.kind() != ErrorKind::Wrong => Ok(None),
        explained => Ok(explained?.map(|mut explanation| {
            explanation.text = console::with_flags(&explanation.text);
            explanation
        })),
    }
}

/// The explanation for a person, who can wait a little.
pub fn explanation_text(instance: &Instance, supervisor: &Supervisor) -> Result<Option<String>> {
    let in_words = |explanation: Explanation| {
        let cut = "\nThis explanation was cut short; a better one may exist.";
        format!("{}{}\n", explanation.text.trim_end(), if explanation.complete { "" } else { cut })
    };
    Ok(explain(instance, supervisor, Duration::from_secs(5))?.map(in_words))
}
