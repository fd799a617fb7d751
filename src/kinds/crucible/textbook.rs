//! The textbook encoding: one move per step, and a sum of heat.
//!
//! `position[step, block]` says that the crucible is on that block after that many steps.
//! `heading[step, direction]` says that this step goes that way, and `rests[step]` that the route
//! is over. `loss[step]` and `spent[step]` are the heat of this step and of all so far, in unary.

use super::city::{City, MOST_LOSS, START};
use super::graph::Bounds;
use crate::grid::{Direction, Grid, Route};
use crate::puzzle::{Encoding, Request, StaticBound};
use crate::sat::{Formula, Lit, Unary};
use crate::{Budget, Cost, Result};

pub(super) struct Textbook<'a> {
    city: &'a City,
    bounds: Bounds,
    /// The least that a block costs, of those that cost anything.
    toll: u8,
    /// The least heat that a route loses beyond that toll on each such block.
    beyond_tolls: Cost,
}

/// What one step does: exactly one of these is true.
#[derive(Clone, Copy)]
struct Step {
    step: u64,
    heading: [Lit; 4],
    rests: Lit,
}

impl Step {
    fn goes(self, direction: Direction) -> Lit {
        self.heading[direction as usize]
    }
}

impl Encoding<Route> for Textbook<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        self.encode_with_prices(formula, request.bound).map(drop)
    }

    /// Each unit of the heat spent in all costs 1.
    fn encode_with_prices(
        &mut self,
        formula: &mut Formula,
        bound: Cost,
    ) -> Result<Vec<(Lit, Cost)>> {
        let (city, bound) = (self.city, bound.min(self.city.horizon()));
        let (steps, blocks) = (self.steps_within(bound), city.loss.shape.area() as u64);
        let literals_per_step = 25 * blocks + 60 * bound + 16 * city.run_limits().1 as u64;
        formula.expect(
            steps.saturating_mul(2 * blocks + bound),
            steps.saturating_mul(literals_per_step),
        )?;

        let mut before = self.stand_on_one_block(formula, 0);
        formula.clause([before[START]]);
        let (mut moves, mut spent) = (Vec::new(), Unary::constant(0));
        for step in 1..=steps {
            formula.proceed()?;
            let (choice, now) =
                (self.choose_one_move(formula, step), self.stand_on_one_block(formula, step));
            self.follow_the_move(formula, choice, &before, &now);
            spent = self.add_up_heat(formula, choice, &now, &spent, bound);
            self.leave_heat_for_the_rest(formula, &now, &spent, bound);
            moves.push(choice);
            before = now;
        }
        self.rest_only_at_the_end(formula, &moves);
        for direction in Direction::ALL {
            self.never_reverse(formula, &moves, direction);
            self.keep_runs_within_limits(formula, &moves, direction);
        }
        formula.rule("reach_the_goal");
        formula.clause([before[city.goal()]]);
        Ok((1..=spent.high()).map(|heat| (spent.at_least(heat), 1)).collect())
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        Ok(StaticBound::AtLeast(self.bounds.ahead[START]))
    }
}

impl<'a> Textbook<'a> {
    pub fn new(city: &'a City, budget: &Budget) -> Result<Self> {
        let toll = city.loss.values.iter().copied().filter(|&loss| loss > 0).min().unwrap_or(1);
        let loss = Grid::from_fn(city.loss.shape, |block| city.loss[block].saturating_sub(toll));
        let beyond_tolls = Bounds::new(&loss, budget)?.ahead[START];
        Ok(Self { city, bounds: Bounds::new(&city.loss, budget)?, toll, beyond_tolls })
    }

    /// Enough steps for a best route within the bound. Heat limits those onto blocks that cost
    /// something. One that costs nothing is entered at most once for each direction and place in a run.
    fn steps_within(&self, bound: Cost) -> u64 {
        let paid = bound.saturating_sub(self.beyond_tolls) / Cost::from(self.toll);
        let free_blocks = self.city.loss.values.iter().filter(|&&loss| loss == 0).count() as u64;
        let free = free_blocks * 4 * self.city.run_limits().1 as u64;
        self.city.most_steps().min(paid + free)
    }

    fn stand_on_one_block(&self, formula: &mut Formula, step: u64) -> Grid<Lit> {
        let position = formula
            .family("position(step, row, column)", "the crucible is on this block after this step");
        let blocks = Grid::from_fn(self.city.loss.shape, |block| {
            formula.fact(position, &[step as i64, block.row.into(), block.column.into()])
        });
        formula.rule("stand_on_one_block");
        formula.exactly_one(&blocks.values);
        blocks
    }

    fn choose_one_move(&self, formula: &mut Formula, step: u64) -> Step {
        let heading =
            formula.family("heading(step, direction)", "this step goes up, right, down or left");
        let rests = formula.family("rests(step)", "the route is over before this step");
        let choice = Step {
            step,
            heading: Direction::ALL
                .map(|way| formula.named(heading, format_args!("{step}, {way:?}"))),
            rests: formula.named(rests, format_args!("{step}")),
        };
        formula.rule("choose_one_move");
        formula.exactly_one(&[&choice.heading[..], &[choice.rests]].concat());
        choice
    }

    fn follow_the_move(
        &self,
        formula: &mut Formula,
        choice: Step,
        before: &Grid<Lit>,
        now: &Grid<Lit>,
    ) {
        formula.rule("follow_the_move");
        for block in before.shape.cells() {
            formula.implies([before[block], choice.rests], [now[block]]);
            for direction in Direction::ALL {
                formula.implies(
                    [before[block], choice.goes(direction)],
                    now.get(block.step(direction)).copied(),
                );
            }
        }
    }

    fn add_up_heat(
        &self,
        formula: &mut Formula,
        choice: Step,
        now: &Grid<Lit>,
        spent: &Unary,
        bound: Cost,
    ) -> Unary {
        let family = formula.family("loss(step, heat)", "this step loses at least this heat");
        let step = format_args!("{}", choice.step);
        formula.rule("add_up_heat");
        let loss = Unary::new(formula, family, 0..=MOST_LOSS.into()).named(formula, family, step);
        for block in now.shape.cells() {
            formula.implies(
                [now[block], !choice.rests],
                [loss.at_least(self.city.loss[block].into())],
            );
        }
        let family =
            formula.family("spent(step, heat)", "the steps up to this one lose at least this heat");
        spent.plus(&loss, formula, family, 0..=bound as i64).named(formula, family, step)
    }

    /// Follows from the other rules, but the solver is slow to work that out.
    fn leave_heat_for_the_rest(
        &self,
        formula: &mut Formula,
        now: &Grid<Lit>,
        spent: &Unary,
        bound: Cost,
    ) {
        formula.rule("leave_heat_for_the_rest");
        for block in now.shape.cells() {
            formula.implies(
                [now[block]],
                [spent.at_most(bound as i64 - self.bounds.ahead[block] as i64)],
            );
        }
    }

    fn rest_only_at_the_end(&self, formula: &mut Formula, moves: &[Step]) {
        formula.rule("rest_only_at_the_end");
        moves.windows(2).for_each(|pair| formula.implies([pair[0].rests], [pair[1].rests]));
    }

    fn never_reverse(&self, formula: &mut Formula, moves: &[Step], direction: Direction) {
        formula.rule("never_reverse");
        for pair in moves.windows(2) {
            formula.clause([!pair[0].goes(direction), !pair[1].goes(direction.reversed())]);
        }
    }

    fn keep_runs_within_limits(&self, formula: &mut Formula, moves: &[Step], direction: Direction) {
        let (min_run, max_run) = self.city.run_limits();
        formula.rule("keep_runs_within_limits");
        for too_many in moves.windows(max_run + 1) {
            formula.clause(too_many.iter().map(|choice| !choice.goes(direction)));
        }
        let mut went = Lit::FALSE;
        for (step, choice) in moves.iter().enumerate() {
            let starts_a_run = [!went, choice.goes(direction)];
            for later in step + 1..step + min_run {
                formula.implies(starts_a_run, moves.get(later).map(|later| later.goes(direction)));
            }
            went = choice.goes(direction);
        }
    }
}
