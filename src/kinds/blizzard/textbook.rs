//! The textbook encoding: the walker is in exactly one place each minute.
//!
//! `position[minute, cell]` says that the walker is on that cell, for every cell that is no wall.
//! `crossed[minute, trip]` says that this trip is over by that minute.

use super::graph::calm_at;
use super::valley::Valley;
use crate::grid::{Grid, Route};
use crate::puzzle::{Encoding, Request, StaticBound};
use crate::sat::{Formula, Lit};
use crate::{Cost, Result};

/// A literal for each cell at one minute.
type Layer = Grid<Lit>;

pub(super) struct Textbook<'a> {
    pub valley: &'a Valley,
}

impl Encoding<Route> for Textbook<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        self.encode_with_prices(formula, request.bound).map(drop)
    }

    /// Each minute at which the last trip is not over costs 1.
    fn encode_with_prices(
        &mut self,
        formula: &mut Formula,
        bound: Cost,
    ) -> Result<Vec<(Lit, Cost)>> {
        let valley = self.valley;
        let horizon = bound.min(valley.horizon());
        let per_minute = 2 * (valley.inside().area() + 2) + valley.trips;
        let variables = horizon.saturating_add(1).saturating_mul(per_minute as u64);
        formula.expect(variables, variables.saturating_mul(7))?;

        let mut before = self.stand_in_one_place(formula, 0);
        formula.clause([before[valley.entrance]]);
        let mut crossed = vec![Lit::FALSE; valley.trips];
        let mut prices = Vec::new();
        for minute in 1..=horizon {
            formula.proceed()?;
            prices.extend(crossed.last().map(|&over| (!over, 1)));
            let now = self.stand_in_one_place(formula, minute);
            self.step_or_wait(formula, &before, &now);
            self.stay_out_of_blizzards(formula, &now, minute);
            crossed = self.count_trips(formula, &crossed, &now, minute);
            before = now;
        }
        formula.rule("arrive");
        formula.clause(crossed.last().copied());
        Ok(prices)
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        Ok(StaticBound::AtLeast(self.valley.least_minutes()))
    }
}

impl Textbook<'_> {
    fn stand_in_one_place(&self, formula: &mut Formula, minute: Cost) -> Layer {
        let position = formula
            .family("position(minute, row, column)", "the walker is on this cell at this minute");
        let layer = Layer::from_fn(self.valley.map.shape, |cell| match self.valley.is_open(cell) {
            true => formula.fact(position, &[minute as i64, cell.row.into(), cell.column.into()]),
            false => Lit::FALSE,
        });
        formula.rule("stand_in_one_place");
        formula.exactly_one(&layer.values);
        layer
    }

    fn step_or_wait(&self, formula: &mut Formula, before: &Layer, now: &Layer) {
        formula.rule("step_or_wait");
        for cell in before.shape.cells() {
            let near = cell.within_a_step().into_iter().filter_map(|near| now.get(near).copied());
            formula.implies([before[cell]], near);
        }
    }

    fn stay_out_of_blizzards(&self, formula: &mut Formula, now: &Layer, minute: Cost) {
        formula.rule("stay_out_of_blizzards");
        let is_calm = calm_at(self.valley, minute);
        for cell in now.shape.cells().filter(|&cell| !is_calm(cell)) {
            formula.clause([!now[cell]]);
        }
    }

    /// A trip is over only if it was already, or the one before was and the walker is in its far gap.
    fn count_trips(
        &self,
        formula: &mut Formula,
        already: &[Lit],
        now: &Layer,
        minute: Cost,
    ) -> Vec<Lit> {
        let family = formula.family("crossed(minute, trip)", "this trip is over by this minute");
        formula.rule("count_trips");
        let mut under_way = Lit::TRUE;
        let count = |(number, &already): (usize, &Lit)| {
            let crossed = formula.named(family, format_args!("{minute}, {number}"));
            formula.implies([crossed], [already, under_way]);
            formula.implies([crossed], [already, now[self.valley.trip(number).to]]);
            under_way = already;
            crossed
        };
        already.iter().enumerate().map(count).collect()
    }
}
