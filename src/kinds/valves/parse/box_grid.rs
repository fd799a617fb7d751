//! Boards of Net or Infinity Loop, typed in box-drawing characters, one to a tile.

use itertools::Itertools;

use super::draft::expect_junctions;
use crate::grid::box_arms;
use crate::input::Likeness;
use crate::kinds::valves::arms::spare_arms;
use crate::kinds::valves::board::{Board, Tile};
use crate::kinds::valves::lattice::{Lattice, Tiling};
use crate::kinds::valves::maze::Maze;
use crate::{Result, Rule, Rules, Source};

/// What was assumed of a board that has spaces between most of its tiles.
pub(in crate::kinds::valves) const SPACES_ARE_PLACES: &str = "Each space between the box characters was read as an empty place, which parts the tiles \
     beside it. Take out the spaces that only spread the tiles, and type a dot for an empty place.";

/// A character's digit in a game ID: right 1, up 2, left 4, down 8.
fn digit(mark: char) -> Option<u8> {
    let arms = if matches!(mark, ' ' | '\u{A0}' | '.') { 0 } else { box_arms(mark)? };
    Some((arms & 0b0101) << 1 | (arms & 0b1010) >> 1)
}

fn is_title(line: &str) -> bool {
    line.chars().any(|mark| digit(mark).is_none())
        && line.chars().all(|mark| box_arms(mark).is_none())
}

pub(super) fn resembles(source: &Source) -> Likeness {
    if source.text().is_ascii() {
        return Likeness::NONE;
    }
    Likeness::of_lines(source, |index, line| {
        let marks = line.chars().filter(|mark| !mark.is_whitespace());
        (index > 0 || !is_title(line)).then(|| Likeness::share(marks, |mark| digit(mark).is_some()))
    })
}

pub(super) fn parse(source: &Source, rules: &Rules) -> Result<Maze> {
    let rows = rows(source)?;
    let indentation = shared_indentation(&rows);
    let rows = rows.iter().map(|row| &row[indentation..]).collect_vec();
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let top = rows.first().copied().unwrap_or(source.end());
    expect_junctions(source, width.saturating_mul(rows.len()), top)?;
    let mut tiles = Vec::with_capacity(width * rows.len());
    for row in &rows {
        let end = tiles.len() + width;
        for (offset, mark) in row.char_indices() {
            let neither = || {
                let cause = format!(
                    "{mark:?} is neither a tile (a light or heavy box-drawing character) nor an \
                     empty place (a space or a dot)"
                );
                source.error_at(&row[offset..], cause)
            };
            tiles.push(Tile::with_arms(digit(mark).ok_or_else(neither)?));
        }
        tiles.resize(end, Tile::default());
    }
    let tiling = Tiling::new(Lattice::Square, [width, rows.len()]);
    let mut maze = Board { tiling, tiles }.maze();
    let (mut spaced, mut touching) = (0, 0);
    for row in rows {
        let words = row.split_whitespace();
        spaced += words.clone().skip(1).count();
        touching += words.map(|word| word.chars().count() - 1).sum::<usize>();
    }
    maze.junctions.is_spaced = spaced > touching;
    if spaced > 0 && touching == 0 {
        source.warn(top, "a space is an empty place, so no two tiles of a row are neighbours");
    }
    if rules.get(Rule::GOAL.name).is_none()
        && let Some(spare) = spare_arms(&maze).filter(|&spare| spare != 0)
    {
        let cause = format!(
            "the tiles have {} arms than a tree, so the game is not clear: give `goal=net` to \
             join all tiles, or `goal=loop` to have every arm meet an arm",
            if spare > 0 { "more" } else { "fewer" }
        );
        let spaces = if maze.junctions.is_spaced { SPACES_ARE_PLACES } else { "" };
        return Err(source.error_at(top, cause).with_details(spaces));
    }
    Ok(maze)
}

/// The lines of the grid, with their indentation.
fn rows(source: &Source) -> Result<Vec<&str>> {
    let mut text = source.text().trim_end();
    if let Some(title) = source.lines().next().filter(|first| is_title(first.text)) {
        source.warn(title.text, "skipped a title line above the grid");
        text = text.splitn(title.number + 1, '\n').nth(title.number).unwrap_or(source.end());
    }
    let rows = text.split('\n').map(str::trim_end).skip_while(|row| row.is_empty()).collect_vec();
    match rows.iter().find(|row| row.is_empty()) {
        Some(blank) => Err(source.error_at(
            blank,
            "a blank line splits the grid; give one board to a file, with no lines between its rows",
        )),
        None => Ok(rows),
    }
}

/// The length in bytes of the indentation that all rows have.
fn shared_indentation(rows: &[&str]) -> usize {
    let first = rows.first().copied().unwrap_or_default();
    let mut shared = &first[..first.len() - first.trim_start().len()];
    for row in rows {
        let same = shared.chars().zip(row.chars()).take_while(|(a, b)| a == b);
        shared = &shared[..same.map(|(mark, _)| mark.len_utf8()).sum()];
    }
    shared.len()
}
