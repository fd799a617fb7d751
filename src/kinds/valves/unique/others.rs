//! Asking an engine for one more solution.

use crate::kinds::valves::choices::Valves;
use crate::kinds::valves::encode::Tuned;
use crate::kinds::valves::maze::Maze;
use crate::kinds::valves::search;
use crate::puzzle::{Choices, Puzzle, Verdict, find_model, load};
use crate::sat::{Sat, Solver};
use crate::{Budget, Result};

/// A solution other than `known`, which may be empty, or the proof that there is none. Search is
/// the faster on a tight maze, and SAT by far on a wide one with spare arms.
pub(super) fn other_solution(
    maze: &Maze,
    known: &[usize],
    is_tight: bool,
    budget: &Budget,
) -> Result<Option<Vec<usize>>> {
    match (is_tight, known) {
        (false, _) => by_sat(maze, known, budget),
        (true, []) => Ok(match search::solve(maze, budget)?.0 {
            Verdict::Solved(setting) => Some(setting.spins),
            _ => None,
        }),
        (true, _) => search::other_solution(maze, known, budget),
    }
}

fn by_sat(maze: &Maze, known: &[usize], budget: &Budget) -> Result<Option<Vec<usize>>> {
    let (choices, mut encoding) = (Valves::new(maze), Tuned::new(maze));
    let sat = Sat::new(&Solver::default(), budget);
    let mut formula = load(&mut encoding, &sat, Default::default())?;
    let (all, mut other) = (choices.all(), None);
    while other.is_none()
        && let Some(model) = find_model(&mut encoding, &mut formula, &[])?
    {
        let cube = choices.widen(&choices.values(&maze.decode(&formula.facts(&model))?), &all);
        let farthest = |junction| {
            let spins = cube.values(junction).map(|spin| spin as usize);
            spins.max_by_key(|spin| known.get(junction) != Some(spin))
        };
        let spins: Option<Vec<usize>> = (0..cube.choices()).map(farthest).collect();
        other = spins.filter(|spins| spins != known);
        let clause = crate::engine::enumerate::blocking_clause(&formula.choices, &cube);
        formula.clause(clause);
    }
    Ok(other)
}
