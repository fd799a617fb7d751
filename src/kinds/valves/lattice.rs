//! The lattices that tiles lie on, and which places of a board are neighbours.
//!
//! A tile's sides are its exits, clockwise from the top. Side 1 faces right on every lattice.
//! Hexagons stand on a corner, and their odd rows lie half a tile to the right.

use itertools::Itertools;

use super::valve::Valve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lattice {
    Square,
    Hexagonal,
}

/// One side of a tile.
pub(crate) struct Side {
    pub name: &'static str,
    pub arrow: char,
    /// The way to the neighbour there: half tiles to the right, and rows down.
    pub step: [isize; 2],
}

const SQUARE: &[Side] = &[
    Side { name: "top", arrow: '↑', step: [0, -1] },
    Side { name: "right", arrow: '→', step: [2, 0] },
    Side { name: "bottom", arrow: '↓', step: [0, 1] },
    Side { name: "left", arrow: '←', step: [-2, 0] },
];

const HEXAGONAL: &[Side] = &[
    Side { name: "upper right", arrow: '↗', step: [1, -1] },
    Side { name: "right", arrow: '→', step: [2, 0] },
    Side { name: "lower right", arrow: '↘', step: [1, 1] },
    Side { name: "lower left", arrow: '↙', step: [-1, 1] },
    Side { name: "left", arrow: '←', step: [-2, 0] },
    Side { name: "upper left", arrow: '↖', step: [-1, -1] },
];

impl Lattice {
    pub const ALL: [Self; 2] = [Self::Square, Self::Hexagonal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Square => "square",
            Self::Hexagonal => "hexagonal",
        }
    }

    pub fn sides(self) -> &'static [Side] {
        match self {
            Self::Square => SQUARE,
            Self::Hexagonal => HEXAGONAL,
        }
    }

    pub fn opposite(self, side: usize) -> usize {
        let sides = self.sides().len();
        (side + sides / 2) % sides
    }

    /// The sides that face a later place. Each pair of neighbours meets at just one of them.
    pub fn forward_sides(self) -> impl Iterator<Item = usize> + Clone {
        1..=self.sides().len() / 2
    }

    /// The bit for this side in a tile's number. As in Net and hexapipes, the bits go
    /// counterclockwise from the right.
    pub fn bit(self, side: usize) -> u8 {
        let sides = self.sides().len();
        1 << ((sides + 1 - side) % sides)
    }

    /// The number of a tile after it is turned counterclockwise by less than a full turn.
    pub fn turned(self, tile: u8, notches: usize) -> u8 {
        let sides = self.sides().len();
        (tile << notches | tile >> (sides - notches)) & ((1 << sides) - 1)
    }

    /// The valve of a tile's number. Every arm feeds every arm, itself included.
    pub fn valve(self, tile: u8) -> Valve {
        let sides = 0..self.sides().len();
        let arms = sides.clone().filter(|&side| tile & self.bit(side) != 0).collect_vec();
        let mut offsets = vec![Vec::new(); sides.len()];
        for &port in &arms {
            offsets[port] = arms.iter().map(|&arm| arm as i64 - port as i64).collect();
        }
        Valve::new(&offsets).without_repeats()
    }

    /// By how many half tiles a row lies to the right.
    fn indent(self, row: usize) -> usize {
        if self == Self::Hexagonal { row % 2 } else { 0 }
    }

    /// The `at` of a place in rows of this width: tiles from the left, and rows from the top.
    pub fn position(self, width: usize, place: usize) -> [f64; 2] {
        let (row, column) = (place / width, place % width);
        [column as f64 + self.indent(row) as f64 / 2.0, row as f64]
    }
}

/// Rows of places on a lattice, numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tiling {
    pub lattice: Lattice,
    pub width: usize,
    pub height: usize,
    pub wraps: bool,
}

impl Tiling {
    pub fn new(lattice: Lattice, [width, height]: [usize; 2]) -> Self {
        Self { lattice, width, height, wraps: false }
    }

    pub fn places(self) -> usize {
        self.width * self.height
    }

    /// The place beyond a side, unless the board ends there.
    pub fn neighbour(self, place: usize, side: usize) -> Option<usize> {
        let (width, height) = (self.width as isize, self.height as isize);
        let indent = |row: isize| self.lattice.indent(row as usize) as isize;
        let (row, column) = (place as isize / width, place as isize % width);
        let [right, down] = self.lattice.sides()[side].step;
        let (mut halves, mut row) = (2 * column + indent(row) + right, row + down);
        if !(0..height).contains(&row) {
            if !self.wraps {
                return None;
            }
            // As in hexapipes, a step over the bottom goes back by half a tile if the height is
            // odd, and by a whole one if it is even. A step over the top undoes that.
            if self.lattice == Lattice::Hexagonal {
                halves -= down * (2 - height % 2);
            }
            row -= down * height;
        }
        let column = (halves - indent(row)) / 2;
        let is_there = self.wraps || (0..width).contains(&column);
        is_there.then(|| (row * width + column.rem_euclid(width)) as usize)
    }
}
