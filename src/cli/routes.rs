//! What `count`, `enumerate` and `verify --moves` say of the best routes.

use std::path::Path;

use puzzlesat::request::{JudgeJob, MarkJob};
use puzzlesat::{Cost, CountReport, Instance, Judgement, Result, Tint};

use super::answer::with_unit;
use super::console;
use super::session::Session;

/// Refuses the first of some flags that is set, if the puzzle's solutions are routes.
pub fn refuse(instance: &Instance, flags: &[(&str, bool)]) -> Result<()> {
    match flags.iter().find(|(_, is_set)| *is_set && instance.has_routes()) {
        Some((name, _)) => Err(instance.refuse_for_routes(name)),
        None => Ok(()),
    }
}

/// The line for a count that has found the optimum.
pub fn headline(instance: &Instance, report: &CountReport, optimum: Cost) -> String {
    let optimum = with_unit(instance, optimum);
    if let Some(reason) = &report.reason {
        return format!("The optimum is {optimum}, but there is no count: {reason}.\n");
    }
    let count = console::style().paint(Tint::Strong, console::counted(&report.count, "best route"));
    let rough = Some(console::rough(&report.count)).filter(|rough| rough.contains('e'));
    let rough = rough.map(|rough| format!(" (about {rough})")).unwrap_or_default();
    let conditions = if report.conditions.is_empty() { "" } else { " under these conditions" };
    format!("{count}{rough}{conditions}, of {optimum}.\n")
}

/// Draws the cells of a count into a file.
pub fn save_cells(session: &Session, cells: Vec<(i32, i32)>, path: &Path) -> Result<()> {
    console::save(path, &session.send(MarkJob { cells })?)
}

/// Judges the moves, and prints what came of it.
pub fn judge(session: &Session, moves: String, svg: Option<&Path>, json: bool) -> Result<()> {
    let instance = session.load()?;
    let judged = session.send(JudgeJob { moves, svg: svg.is_some() })?;
    if json {
        console::print(&console::json_line(&judged.judgement)?)?;
    } else {
        console::print(&as_text(&instance, &judged.judgement))?;
    }
    svg.zip(judged.svg).map_or(Ok(()), |(path, picture)| console::save(path, &picture))
}

fn as_text(instance: &Instance, judgement: &Judgement) -> String {
    let (style, cost) = (console::style(), with_unit(instance, judgement.cost));
    let Judgement { lost_at: Some(lost_at), played: Some(played), instead: Some(instead), .. } =
        judgement
    else {
        return style.paint(Tint::Good, format!("Valid and optimal: {cost}.")) + "\n";
    };
    let verdict = style.paint(Tint::Route, format!("Valid, but not optimal: {cost}."));
    let instead = if instead.is_empty() { "has arrived" } else { instead };
    format!(
        "{verdict} The optimum is {}.\nMove {lost_at} lost it: no best route begins with all the \
         moves up to that one. From there:\n  this route    {played}\n  a best route  {instead}\n",
        judgement.optimum
    )
}
