//! The quickest route that visits some cells and avoids others, by breadth-first search with a bit
//! for each cell.
//!
//! There is a frontier for each *layer*: a trip, and the subset of the required cells visited so far.
//! After the last minute that a demand names, all repeats with the period of the winds. A state that
//! was met whole periods earlier is then dropped, so the search ends even if there is no route.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::valley::{Valley, blizzard};
use crate::grid::{Cell, Direction, Route, Shape};
use crate::kinds::branching::{Demands, RouteFinder};
use crate::{Budget, Cost, Result};

/// The trip of the next move, and the subset of the required cells.
type Layer = (usize, u64);
type Frontiers = BTreeMap<Layer, Cells>;

/// A bit for each cell of the map, row by row. The walls keep a step from wrapping round.
#[derive(Clone)]
struct Cells(Vec<u64>);

impl Cells {
    fn none(shape: Shape) -> Self {
        Self(vec![0; shape.area().div_ceil(64)])
    }

    fn has(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    fn add(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// Gives whether the cell was there.
    fn take(&mut self, cell: usize) -> bool {
        let had = self.has(cell);
        self.0[cell / 64] &= !(1 << (cell % 64));
        had
    }

    fn remove_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    /// These cells and their neighbours on a map of this `width`.
    fn spread(&self, width: usize) -> Self {
        let word = |index: usize| u128::from(self.0.get(index).copied().unwrap_or(0));
        let mut spread = self.clone();
        for (words, bits) in [(0, 1), (width / 64, width % 64)] {
            for (index, near) in spread.0.iter_mut().enumerate() {
                let (lower, upper) = (index.wrapping_sub(words), index + words);
                *near |= ((word(lower) << 64 | word(lower.wrapping_sub(1))) << bits >> 64) as u64;
                *near |= ((word(upper + 1) << 64 | word(upper)) >> bits) as u64;
            }
        }
        spread
    }
}

pub(super) struct Detours<'a> {
    valley: &'a Valley,
    budget: &'a Budget,
    /// The walls and the blizzards that blow left or right, for each minute until they repeat.
    across: Vec<Cells>,
    /// The same for those that blow up or down.
    along: Vec<Cells>,
}

impl<'a> Detours<'a> {
    pub fn new(valley: &'a Valley, budget: &'a Budget) -> Result<Self> {
        let (shape, Shape { width, height }) = (valley.map.shape, valley.inside());
        budget.reserve(((width + height) * shape.area() / 8) as u64, "the table of blizzards")?;
        // The bits past the last cell count as walls.
        let mut walls = Cells(vec![u64::MAX; shape.area().div_ceil(64)]);
        for cell in shape.cells().filter(|&cell| valley.is_open(cell)) {
            walls.take(shape.index(cell));
        }
        let (mut across, mut along) = (vec![walls.clone(); width], vec![walls; height]);
        for (cell, direction) in itertools::iproduct!(shape.cells(), Direction::ALL) {
            if valley.map[cell] != blizzard(direction) {
                continue;
            }
            budget.check()?;
            let wrap = |place: i32, length: usize| (place - 1).rem_euclid(length as i32) + 1;
            let mut place = cell;
            for cells in if direction.offset().0 == 0 { &mut across } else { &mut along } {
                cells.add(shape.index(place));
                let Cell { row, column } = place.step(direction);
                place = Cell { row: wrap(row, height), column: wrap(column, width) };
            }
        }
        Ok(Self { valley, budget, across, along })
    }

    /// The layer of a walker who was in `layer` and moves to `cell`.
    fn enter(&self, (trip, subset): Layer, cell: Cell, required: &[Cell]) -> Layer {
        let bit = required.iter().position(|&it| it == cell).map_or(0, |bit| 1 << bit);
        (trip + usize::from(cell == self.valley.trip(trip).to), subset | bit)
    }

    /// The frontiers a minute later, when the `closed` cells cannot be entered.
    fn advance(&self, frontiers: &Frontiers, closed: &Cells, required: &[Cell]) -> Frontiers {
        let (shape, mut next) = (self.valley.map.shape, Frontiers::new());
        for (&layer, cells) in frontiers.iter().filter(|(layer, _)| layer.0 < self.valley.trips) {
            let mut cells = cells.spread(shape.width);
            cells.remove_all(closed);
            for &cell in required.iter().chain([&self.valley.trip(layer.0).to]) {
                let entered = self.enter(layer, cell, required);
                if entered != layer && cells.take(shape.index(cell)) {
                    next.entry(entered)
                        .or_insert_with(|| Cells::none(shape))
                        .add(shape.index(cell));
                }
            }
            next.entry(layer).and_modify(|known| known.add_all(&cells)).or_insert(cells);
        }
        next
    }

    /// The route that ends in `layer` at the last minute of the `history`.
    fn trace_back(&self, history: &[Frontiers], mut layer: Layer, required: &[Cell]) -> Route {
        let shape = self.valley.map.shape;
        let mut cell = self.valley.trip(self.valley.trips - 1).to;
        let mut path = vec![cell];
        for frontiers in history.iter().rev().skip(1) {
            let mut origins = itertools::iproduct!(frontiers, cell.within_a_step());
            let origin = origins.find(|&((&before, cells), near)| {
                before.0 < self.valley.trips
                    && self.enter(before, cell, required) == layer
                    && shape.contains(near)
                    && cells.has(shape.index(near))
            });
            let ((&before, _), near) = origin.expect("every state was reached from another");
            (layer, cell) = (before, near);
            path.push(cell);
        }
        path.reverse();
        Route { path }
    }
}

impl RouteFinder for Detours<'_> {
    fn cheapest(&mut self, demands: &Demands, states: &mut u64) -> Result<Option<(Cost, Route)>> {
        let (valley, shape) = (self.valley, self.valley.map.shape);
        let (mut never, mut required) = (Cells::none(shape), Vec::new());
        let mut closed_at = FxHashMap::<usize, Cells>::default();
        for &(cell, minute) in &demands.forbidden {
            let closed = match minute {
                Some(minute) => closed_at.entry(minute).or_insert_with(|| Cells::none(shape)),
                None => &mut never,
            };
            closed.add(shape.index(cell));
        }
        let mut earliest_end = 0;
        for &(cell, minute) in &demands.required {
            let Some(minute) = minute else {
                required.push(cell);
                continue;
            };
            let mut others = Cells(vec![u64::MAX; never.0.len()]);
            others.take(shape.index(cell));
            closed_at.entry(minute).and_modify(|closed| closed.add_all(&others)).or_insert(others);
            earliest_end = earliest_end.max(minute);
        }
        let last_named = closed_at.keys().copied().max().unwrap_or(0);
        let end = (valley.trips, (1 << required.len()) - 1);

        let mut start = Cells::none(shape);
        start.add(shape.index(valley.entrance));
        [Some(&never), closed_at.get(&0)].into_iter().flatten().for_each(|it| start.remove_all(it));
        let mut history =
            vec![Frontiers::from([(self.enter((0, 0), valley.entrance, &required), start)])];
        let (mut seen, mut bytes, period) = (Frontiers::new(), 0, valley.period());
        for minute in 1_usize.. {
            let mut closed = never.clone();
            closed.add_all(&self.across[minute % self.across.len()]);
            closed.add_all(&self.along[minute % self.along.len()]);
            closed_at.get(&minute).into_iter().for_each(|cells| closed.add_all(cells));
            let mut frontiers = self.advance(&history[minute - 1], &closed, &required);
            if minute >= last_named && minute % period == 0 {
                for (&layer, cells) in &mut frontiers {
                    let seen = seen.entry(layer).or_insert_with(|| Cells::none(shape));
                    cells.remove_all(seen);
                    seen.add_all(cells);
                }
            }
            frontiers.retain(|_, cells| cells.0.iter().any(|&word| word != 0));
            if frontiers.is_empty() {
                break;
            }
            *states += (frontiers.len() * valley.inside().area()) as u64;
            bytes += (frontiers.len() * (shape.area() / 8 + 64) + 512) as u64;
            self.budget.check()?;
            self.budget.reserve(bytes, "the search")?;
            let has_arrived = minute >= earliest_end && frontiers.contains_key(&end);
            history.push(frontiers);
            if has_arrived {
                return Ok(Some((minute as Cost, self.trace_back(&history, end, &required))));
            }
        }
        Ok(None)
    }
}
