//! Infinity Loop's list of pieces: the height, the width, and then a line for each place, with a
//! piece and its orientation.

use itertools::Itertools;

use super::draft::expect_junctions;
use crate::input::Likeness;
use crate::kinds::valves::board::{Board, PIECES, Tile};
use crate::kinds::valves::lattice::{Lattice, Tiling};
use crate::kinds::valves::maze::Maze;
use crate::{Result, Source};

/// The `N` whole numbers that a line is, saturated.
fn numbers<const N: usize>(line: &str) -> Option<[usize; N]> {
    let words: [&str; N] = line.split_whitespace().collect_array()?;
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    words.iter().all(is_number).then(|| words.map(|word| word.parse().unwrap_or(usize::MAX)))
}

/// No other puzzle has two lone numbers above pairs, so a few bad lines leave no doubt.
pub(super) fn resembles(source: &Source) -> Likeness {
    let mut lines = source.sample();
    let has_size = lines.by_ref().take(2).all(|line| numbers::<1>(line).is_some());
    Likeness::named(
        has_size && Likeness::share(lines, |line| numbers::<2>(line).is_some()) > Likeness::HALF,
    )
}

pub(super) fn parse(source: &Source) -> Result<Maze> {
    let mut lines = source.lines().map(|line| line.text);
    let mut side = |name: &str| {
        let line = lines.next().unwrap_or(source.end());
        let missing = || source.error_at(line, format_args!("expected the {name}"));
        numbers(line).map(|[side]| (side, line)).ok_or_else(missing)
    };
    let ((height, top), (width, _)) = (side("height")?, side("width")?);
    let places = width.saturating_mul(height);
    expect_junctions(source, places, top)?;
    let mut tiles = Vec::new();
    for line in lines {
        if tiles.len() == places {
            let cause = format!("there are more pieces than the {places} that the size asks for");
            return Err(source.error_at(line, cause));
        }
        tiles.push(tile(line).map_err(|cause| source.error_at(line, cause))?);
    }
    if tiles.len() < places {
        let cause =
            format!("the size asks for {places} pieces, but there are only {}", tiles.len());
        return Err(source.error_at(source.end(), cause));
    }
    let board = Board { tiling: Tiling::new(Lattice::Square, [width, height]), tiles };
    let mut maze = board.maze().with_goal(true);
    maze.origin.is_list_of_pieces = true;
    Ok(maze)
}

fn tile(line: &str) -> Result<Tile, String> {
    let [piece, orientation] =
        numbers(line).ok_or("expected a piece and its orientation, such as 3 1")?;
    let tiles = PIECES.get(piece).ok_or("the pieces go from 0 to 5")?;
    tiles.get(orientation).copied().map(Tile::with_arms).ok_or_else(|| match tiles.len() {
        1 => format!("piece {piece} has only the orientation 0"),
        count => format!("the orientations of piece {piece} go from 0 to {}", count - 1),
    })
}
