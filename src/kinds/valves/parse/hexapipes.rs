//! The JSON of hexapipes: a grid, its size, and a number for each tile.

use super::draft::expect_junctions;
use crate::input::{Node, Object};
use crate::kinds::valves::board::{Board, Tile};
use crate::kinds::valves::lattice::{Lattice, Tiling};
use crate::kinds::valves::maze::Maze;
use crate::{Result, Source};

const KEYS: &[&str] = &["puzzle", "grid", "width", "height", "wrap", "tiles", "comment"];

pub(super) fn read(source: &Source, root: Node) -> Result<Maze> {
    let board = root.object("a board of hexapipes", KEYS)?;
    board.expect_puzzle("valves")?;
    let lattice = lattice(board)?;
    let side = |key: &str| board.required(key)?.integer(&format!("\"{key}\""), 1..=i32::MAX.into());
    let (width, height): (usize, usize) = (side("width")?, side("height")?);
    expect_junctions(source, width.saturating_mul(height), board.required("width")?.text())?;
    let wraps = match board.optional("wrap") {
        Some(node) => {
            node.text().parse().map_err(|_| node.error("\"wrap\" must be true or false"))?
        }
        None => false,
    };

    let (list, what) = (board.required("tiles")?, format!("a {} tile", lattice.name()));
    let numbers = 0..=(1 << lattice.sides().len()) - 1;
    let tile = |node: Node| node.integer(&what, numbers.clone()).map(Tile::with_arms);
    let tiles: Vec<Tile> = list.entries("\"tiles\"")?.map(tile).collect::<Result<_>>()?;
    if tiles.len() != width * height {
        let (places, given) = (width * height, tiles.len());
        return Err(
            list.error(format_args!("the size asks for {places} tiles, but there are {given}"))
        );
    }
    Ok(Board { tiling: Tiling { lattice, width, height, wraps }, tiles }.maze())
}

fn lattice(board: Object) -> Result<Lattice> {
    let Some(node) = board.optional("grid") else { return Ok(Lattice::Hexagonal) };
    let name = node.string("\"grid\"")?;
    Lattice::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        node.error(format_args!(
            "the grid {name:?} is not supported; only square and hexagonal ones are"
        ))
    })
}
