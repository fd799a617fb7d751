//! Reads a route from its moves: `>>v.`, or `→2 ↓1 wait1` as a result prints them.

use super::boxes::box_arms;
use super::{Cell, Direction, Route};
use crate::{Error, Result, Source};

const MOST_MOVES: usize = 2_000_000;

/// The ways to write each move. No direction means a wait.
const SPELLINGS: [(&[&str], Option<Direction>); 5] = [
    (&["^", "↑"], Some(Direction::Up)),
    (&[">", "→"], Some(Direction::Right)),
    (&["v", "V", "↓"], Some(Direction::Down)),
    (&["<", "←"], Some(Direction::Left)),
    (&[".", "wait"], None),
];

/// How the lines of prose in a printed result begin.
const PROSE: [&str; 5] = ["Solved:", "Trip ", "Each character ", "blizzard ", "crucible "];

impl Route {
    /// The route that makes these moves from `start`, whether or not the rules allow them. The
    /// text may be all that `solve` printed, with its headings and maps.
    pub fn from_moves(source: &Source, start: Cell) -> Result<Self> {
        let is_printed = source.text().contains("Solved:") || source.text().contains(is_line);
        let mut path = vec![start];
        for line in source.lines().map(|line| line.text) {
            if line.starts_with("... the JSON has") {
                let cause = "the printed route is cut short here; the whole one is in the JSON";
                return Err(source.error_at(line, cause));
            }
            let is_prose = PROSE.iter().any(|opening| line.starts_with(opening));
            let is_map = is_printed && is_row_of_a_map(line);
            if !is_prose && !is_map {
                follow(source, line, &mut path)?;
            }
        }
        Ok(Self { path })
    }
}

/// Whether the character is a piece of the line that draws a route.
fn is_line(mark: char) -> bool {
    box_arms(mark).is_some()
}

/// A row of dots alone is a series of waits, since each row of a valley has its walls.
fn is_row_of_a_map(line: &str) -> bool {
    line.chars().all(|mark| is_line(mark) || mark.is_ascii_digit() || "#.".contains(mark))
        && line.contains(|mark| mark != '.')
}

/// Extends the `path` by the moves in `rest`, which is a part of the source.
fn follow(source: &Source, mut rest: &str, path: &mut Vec<Cell>) -> Result<()> {
    loop {
        let here = rest.trim_start_matches(|mark: char| mark.is_whitespace() || mark == ',');
        let Some(first) = here.chars().next() else { return Ok(()) };
        let spelled = SPELLINGS.iter().find_map(|(words, direction)| {
            Some((words.iter().find_map(|word| here.strip_prefix(word))?, *direction))
        });
        let Some((after, direction)) = spelled else {
            let cause = format!(
                "\"{first}\" is no move; write ^ v < > for a step and . for a wait, each perhaps \
                 with a count after it"
            );
            return Err(source.error_at(here, cause));
        };
        rest = after.trim_start_matches(|mark: char| mark.is_ascii_digit());
        let count = match &after[..after.len() - rest.len()] {
            "" => 1,
            digits => digits.parse().unwrap_or(usize::MAX),
        };
        if count == 0 {
            return Err(source.error_at(after, "a count starts at 1"));
        }
        if count > MOST_MOVES + 1 - path.len() {
            let limit = Error::limit(format!("the route is over the limit of {MOST_MOVES} moves"));
            return Err(source.locate(here, limit));
        }
        for _ in 0..count {
            let last = path[path.len() - 1];
            path.push(direction.map_or(last, |direction| last.step(direction)));
        }
    }
}
