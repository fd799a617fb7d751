//! The valley as a timed graph for the SAT engine: a state is a cell, a leg is a trip, and the
//! blizzards close cells. The relaxation drops the blizzards. `encodings/blizzard.md` has the proofs.

use super::valley::{Valley, WALL, blizzard};
use crate::Cost;
use crate::grid::{Cell, Direction, Route, Shape};
use crate::puzzle::{Forecast, GraphNames, GraphSummary, Leg, Move, StateGraph};

const NAMES: GraphNames = GraphNames {
    fact: "at(trip, minute, row, column)",
    meaning: "the walker can be on this cell at this minute of this trip",
    exact_meaning: "the walker is on this cell at this minute, by a move of this trip",
    move_rule: "come_from_a_neighbour",
    goal_rule: "arrive",
};

pub(super) struct Cells<'a>(pub &'a Valley);

impl StateGraph<Route> for Cells<'_> {
    fn summary(&self) -> GraphSummary {
        let (valley, shape) = (self.0, self.0.map.shape);
        let trips = (0..valley.trips).map(|number| valley.trip(number));
        let legs =
            trips.map(|trip| Leg { start: shape.index(trip.from), goal: shape.index(trip.to) });
        GraphSummary {
            places: shape.area(),
            states_per_place: 1,
            legs: legs.collect(),
            period: Some(valley.period() as Cost),
            horizon: valley.horizon(),
            has_free_moves: false,
            names: NAMES,
            forecast: forecast(valley),
        }
    }

    /// The walker waits, or comes from above, the right, below or the left.
    fn moves_into(&self, cell: usize, moves: &mut Vec<Move>) {
        let (symbols, width) = (&self.0.map.values, self.0.map.shape.width);
        for end in [cell, cell.wrapping_sub(width), cell + 1, cell + width, cell.wrapping_sub(1)] {
            if symbols.get(end).is_some_and(|&symbol| symbol != WALL) {
                moves.push(Move { end, cost: 1 });
            }
        }
    }

    fn moves_from(&self, cell: usize, moves: &mut Vec<Move>) {
        self.moves_into(cell, moves);
    }

    fn relaxed_moves_from(&self, cell: usize, moves: &mut Vec<Move>) {
        self.moves_into(cell, moves);
    }

    fn distances(&self, trip: Leg, cell: usize) -> (Cost, Cost) {
        let map = &self.0.map;
        if map.values[cell] == WALL {
            return (Cost::MAX, Cost::MAX);
        }
        let [from, here, to] = [trip.start, cell, trip.goal].map(|index| map.shape.cell(index));
        (from.distance(here), here.distance(to))
    }

    fn keep_open(&self, minute: Cost, cells: &mut Vec<usize>) {
        let is_calm = calm_at(self.0, minute);
        cells.retain(|&cell| is_calm(self.0.map.shape.cell(cell)));
    }

    fn columns(&self) -> usize {
        self.0.map.shape.width
    }

    fn fact(&self, trip: usize, cell: usize, minute: Cost, numbers: &mut Vec<i64>) {
        let Cell { row, column } = self.0.map.shape.cell(cell);
        numbers.extend([trip as i64, minute as i64, row.into(), column.into()]);
    }

    fn solution(&self, cells: &[usize]) -> Route {
        let mut path = vec![self.0.entrance];
        path.extend(cells.iter().map(|&cell| self.0.map.shape.cell(cell)));
        Route { path }
    }

    fn no_route(&self, trip: Leg) -> String {
        self.0.cut_off(self.0.map.shape.cell(trip.goal))
    }
}

impl Valley {
    /// The minutes that all trips take without blizzards.
    pub(super) fn least_minutes(&self) -> Cost {
        self.trips as Cost * self.entrance.distance(self.exit)
    }

    /// The most minutes that a best route can take: a quickest trip is never in one place twice at
    /// the same minute of the period.
    pub(super) fn horizon(&self) -> Cost {
        let states = (self.inside().area() as Cost + 1) * self.period() as Cost;
        states.saturating_mul(self.trips as Cost)
    }
}

/// Tells whether the walker may be on a cell at `minute`: it is no wall, and has no blizzard.
pub(super) fn calm_at(valley: &Valley, minute: Cost) -> impl Fn(Cell) -> bool {
    let Shape { width, height } = valley.inside();
    let (rows_moved, columns_moved) = (minute % height as Cost, minute % width as Cost);
    let wrap = |place: i32, length: usize| match place {
        ..1 => place + length as i32,
        _ if place > length as i32 => place - length as i32,
        _ => place,
    };
    move |cell| {
        let blows_in = |direction: Direction| {
            let (down, right) = direction.offset();
            let row = wrap(cell.row - down * rows_moved as i32, height);
            let column = wrap(cell.column - right * columns_moved as i32, width);
            valley.map[Cell { row, column }] == blizzard(direction)
        };
        valley.is_gap(cell) || (valley.is_open(cell) && !Direction::ALL.into_iter().any(blows_in))
    }
}

fn forecast(valley: &Valley) -> Forecast {
    let calm = calm_share(valley);
    // About this many minutes are lost for each step gained, with two ways forward. A valley that
    // would lose more is more often impassable than slow.
    let delay = ((1.0 - calm).powi(2) / calm).min(1.5);
    let least = valley.least_minutes();
    Forecast {
        optimum: least + (least as f64 * delay) as Cost,
        moves_per_state: 5,
        open_share: calm,
        // Every trip has variables for the waiting of all trips, so the whole formula grows with
        // the square of their number. Slices grow with the number.
        whole_bytes: if valley.trips <= 3 { 16 << 30 } else { 4 << 20 },
    }
}

/// The share of the valley that is calm at a usual minute. A blizzard stays in its row or column.
fn calm_share(valley: &Valley) -> f64 {
    let Shape { width, height } = valley.inside();
    let mean_calm = |lines: usize, length: usize, winds: [Direction; 2], cell: fn(_, _) -> Cell| {
        let free_of = |line: usize, wind: Direction| {
            let blows = |&place: &usize| valley.map[cell(line, place)] == blizzard(wind);
            1.0 - (1..=length).filter(blows).count() as f64 / length as f64
        };
        let shares = (1..=lines).map(|line| free_of(line, winds[0]) * free_of(line, winds[1]));
        shares.sum::<f64>() / lines as f64
    };
    let in_column = |column, row| Cell::new(row, column);
    mean_calm(height, width, [Direction::Left, Direction::Right], Cell::new)
        * mean_calm(width, height, [Direction::Up, Direction::Down], in_column)
}
