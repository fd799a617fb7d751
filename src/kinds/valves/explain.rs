//! Why a maze has no solution: goals that cannot be met together, though any fewer can.
//!
//! This is a minimal unsatisfiable subset, found by deletion. All goals together are first refuted
//! afresh. They are then dropped in ever smaller batches for as long as the rest stays unsolvable,
//! so what is left is a true explanation at every moment. The solver's own cores are not used.

use itertools::{Either, Itertools};
use serde_json::json;

use super::check::check;
use super::encode::Tuned;
use super::flow::FlowGraph;
use super::maze::{Goal, Maze, Setting};
use super::variants::solvable_readings;
use crate::puzzle::{Encoding, Explanation, StaticBound, find_model};
use crate::sat::{Lit, Sat, Solver};
use crate::{Budget, Error, Result};

const MOST_GOALS_IN_TEXT: usize = 24;

/// A larger maze takes a solver longer than anyone waits for an explanation.
const MOST_JUNCTIONS: usize = 40_000;

/// Goals take long to blame on a larger board, and say little if it was only misread.
const MOST_JUNCTIONS_BLAMED_IF_MISREAD: usize = 100;

/// Fails with a limit if nothing was established, and as wrong if the maze has a solution.
pub(super) fn explain(maze: &Maze, budget: &Budget) -> Result<Option<Explanation>> {
    let readings = solvable_readings(maze, budget)?;
    let is_large = maze.junctions.len() > MOST_JUNCTIONS_BLAMED_IF_MISREAD;
    if maze.is_loop || is_large && !readings.is_empty() {
        return Ok((!readings.is_empty()).then(|| Explanation::new(readings.join("\n"), true)));
    }
    let mut explanation = conflicting_goals(maze, budget)?;
    for reading in readings {
        explanation.text += &format!("\n{reading}");
    }
    Ok(Some(explanation))
}

fn conflicting_goals(maze: &Maze, budget: &Budget) -> Result<Explanation> {
    let mut encoding = Tuned::new(maze);
    if let Some(goal) = encoding.flow.hopeless_goal() {
        return Ok(blame(maze, vec![goal], true));
    }
    if maze.junctions.len() > MOST_JUNCTIONS {
        return Err(Error::limit(format!(
            "an explanation is limited to {MOST_JUNCTIONS} junctions"
        )));
    }
    let sat = Sat::new(&Solver::default(), budget);
    if let StaticBound::AtLeast(_) = encoding.static_bound()?
        && let Some(spins) = encoding.solve(&sat)?
    {
        check(maze, &Setting { spins, wet: None })?;
        return Err(Error::wrong(
            "the maze has a solution, found while looking for why it has none",
        ));
    }
    let mut suspects = farthest_first(&encoding.flow);
    let complete = match drop_needless(&mut encoding, &mut suspects, &sat) {
        Err(error) if error.is_limit() => false,
        outcome => outcome.map(|()| true)?,
    };
    Ok(blame(maze, suspects, complete))
}

fn blame(maze: &Maze, suspects: Vec<usize>, complete: bool) -> Explanation {
    let goals = maze.goals().collect_vec();
    let culprits = suspects.into_iter().sorted().map(|goal| goals[goal]).collect_vec();
    let (sprinklers, reach): (Vec<_>, Vec<_>) = culprits.iter().partition_map(|&goal| match goal {
        Goal::Sprinkler(ends) => Either::Left(ends.map(|end| [end.junction, end.number])),
        Goal::Reach(junction) => Either::Right(junction),
    });
    let explanation = Explanation::new(text(maze, &culprits, complete), complete);
    explanation.with("sprinklers", json!(sprinklers)).with("reach", reach)
}

/// In this order each batch is a region of the maze, and the goals that stay lie near the source.
fn farthest_first(flow: &FlowGraph) -> Vec<usize> {
    let distances = flow.distances();
    let distance =
        |&goal: &usize| flow.goals[goal].iter().map(|node| distances[node.index()]).min();
    (0..flow.goals.len()).sorted_by_cached_key(distance).rev().collect()
}

fn drop_needless(encoding: &mut Tuned, suspects: &mut Vec<usize>, sat: &Sat) -> Result<()> {
    if suspects.len() <= 1 {
        return Ok(());
    }
    let mut formula = sat.formula()?;
    let wanted = encoding.encode_optional_goals(&mut formula)?;
    let mut batch = suspects.len();
    while batch > 1 {
        batch = batch.min(suspects.len()).div_ceil(2);
        let mut start = 0;
        while start < suspects.len() {
            let end = suspects.len().min(start + batch);
            let rest: Vec<Lit> = suspects[..start]
                .iter()
                .chain(&suspects[end..])
                .map(|&goal| wanted[goal])
                .collect();
            if find_model(encoding, &mut formula, &rest)?.is_some() {
                start = end;
            } else {
                suspects.drain(start..end).for_each(|goal| formula.clause([!wanted[goal]]));
            }
        }
    }
    Ok(())
}

fn text(maze: &Maze, culprits: &[Goal], complete: bool) -> String {
    if let &[only] = culprits {
        return format!("No spins bring water to {}.", maze.goal_label(only));
    }
    let caveat = if complete {
        "Drop any one of them, and the rest can get water"
    } else {
        "Time ran out, so some may be blameless"
    };
    let mut lines = vec![format!("These {} cannot get water together. {caveat}:", culprits.len())];
    for &goal in culprits.iter().take(MOST_GOALS_IN_TEXT) {
        lines.push(format!("  {}", maze.goal_label(goal)));
    }
    if culprits.len() > MOST_GOALS_IN_TEXT {
        lines.push(format!(
            "  and {} more, which the JSON result lists",
            culprits.len() - MOST_GOALS_IN_TEXT
        ));
    }
    lines.join("\n")
}
