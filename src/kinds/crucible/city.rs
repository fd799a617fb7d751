//! The city, and the rule on runs.

use std::ops::RangeInclusive;

use crate::Cost;
use crate::grid::{Cell, Direction, Grid, Route};
use crate::puzzle::Move;

pub(super) const START: Cell = Cell::new(0, 0);
pub(super) const MOST_LOSS: u8 = 9;

/// A map of heat loss, and the rule on runs.
pub(crate) struct City {
    /// The heat lost on entering each block.
    pub(super) loss: Grid<u8>,
    /// How many blocks a run enters.
    pub(super) runs: RangeInclusive<u64>,
}

/// Which way a run lies. Its number is that of exported facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Axis {
    Horizontal = 0,
    Vertical = 1,
}

impl Axis {
    pub(super) const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];

    pub(super) fn other(self) -> Self {
        match self {
            Self::Horizontal => Self::Vertical,
            Self::Vertical => Self::Horizontal,
        }
    }

    pub(super) fn directions(self) -> [Direction; 2] {
        match self {
            Self::Horizontal => [Direction::Left, Direction::Right],
            Self::Vertical => [Direction::Up, Direction::Down],
        }
    }
}

impl City {
    pub(super) fn goal(&self) -> Cell {
        self.loss.shape.cell(self.loss.shape.area() - 1)
    }

    /// The shortest and the longest run, neither above the city's longer side, which no run fits.
    pub(super) fn run_limits(&self) -> (usize, usize) {
        let side = self.loss.shape.width.max(self.loss.shape.height) as u64;
        (side.min(*self.runs.start()) as usize, side.min(*self.runs.end()) as usize)
    }

    /// The rule on runs, as it follows "runs of".
    pub(super) fn run_rule(&self) -> String {
        match (self.runs.start(), self.runs.end()) {
            (1, 1) => "1 block".into(),
            (least, most) if least == most => format!("{least} blocks"),
            (least, most) => format!("{least} to {most} blocks"),
        }
    }

    /// Why there is no route.
    pub(super) fn out_of_reach(&self) -> String {
        format!(
            "no runs of {} lead to the far corner of a {} map",
            self.run_rule(),
            self.loss.shape
        )
    }
}

/// Every block of a route that goes straight from each of these corners to the next.
pub(super) fn route_through(corners: impl Iterator<Item = Cell>) -> Route {
    let (mut path, mut block) = (vec![START], START);
    for corner in corners {
        while block != corner {
            block.row += (corner.row - block.row).signum();
            block.column += (corner.column - block.column).signum();
            path.push(block);
        }
    }
    Route { path }
}

/// Appends each legal run that ends on `stop`, with the stop where it starts and the heat it loses.
pub(super) fn runs_into(city: &City, stop: usize, runs: &mut Vec<Move>) {
    let (loss, (min_run, max_run)) = (&city.loss, city.run_limits());
    let axis = Axis::BOTH[stop % 2];
    for backwards in axis.directions() {
        let (mut block, mut cost) = (loss.shape.cell(stop / 2), 0);
        for length in 1..=max_run {
            cost += Cost::from(loss[block]);
            block = block.step(backwards);
            if !loss.shape.contains(block) {
                break;
            }
            if length >= min_run {
                runs.push(Move { end: 2 * loss.shape.index(block) + axis.other() as usize, cost });
            }
        }
    }
}
