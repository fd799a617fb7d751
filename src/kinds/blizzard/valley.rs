//! The valley and its trips.

use crate::grid::{Cell, Direction, Grid, Shape};

pub(super) const WALL: u8 = b'#';
pub(super) const GROUND: u8 = b'.';

/// A valley at minute 0, and how often to cross it.
pub(crate) struct Valley {
    /// The file's symbols, walls included. Cells are counted on this map.
    pub(super) map: Grid<u8>,
    pub(super) entrance: Cell,
    pub(super) exit: Cell,
    pub(super) trips: usize,
}

/// One crossing, from gap to gap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Trip {
    pub(super) from: Cell,
    pub(super) to: Cell,
}

/// The symbol of a blizzard that blows this way.
pub(super) fn blizzard(direction: Direction) -> u8 {
    b"^>v<"[direction as usize]
}

impl Valley {
    /// The size inside the walls.
    pub(super) fn inside(&self) -> Shape {
        Shape { width: self.map.shape.width - 2, height: self.map.shape.height - 2 }
    }

    /// Whether the cell is inside the walls or one of the two gaps.
    pub(super) fn is_open(&self, cell: Cell) -> bool {
        self.map.get(cell).is_some_and(|&symbol| symbol != WALL)
    }

    pub(super) fn is_gap(&self, cell: Cell) -> bool {
        cell == self.entrance || cell == self.exit
    }

    /// The trip with this number, counted from 0.
    pub(super) fn trip(&self, number: usize) -> Trip {
        match number % 2 {
            0 => Trip { from: self.entrance, to: self.exit },
            _ => Trip { from: self.exit, to: self.entrance },
        }
    }

    /// The minutes after which every blizzard is back where it started.
    pub(super) fn period(&self) -> usize {
        let Shape { width, height } = self.inside();
        num_integer::lcm(width, height)
    }

    /// The minute at which each trip of a path ends, as far as it gets.
    pub(super) fn arrivals(&self, path: &[Cell]) -> Vec<usize> {
        let mut arrivals = Vec::new();
        for (minute, &cell) in path.iter().enumerate() {
            if arrivals.len() < self.trips && cell == self.trip(arrivals.len()).to {
                arrivals.push(minute);
            }
        }
        arrivals
    }

    /// Why there is no route, when the trip to this gap cannot be made.
    pub(super) fn cut_off(&self, gap: Cell) -> String {
        let way = if gap == self.exit { "to the exit" } else { "back to the entrance" };
        format!("the blizzards block every way {way}, however long the walker waits")
    }
}
