//! The tuned encoding: each junction has one spin, and every goal is [reachable](crate::sat::Reachability)
//! from the source along the steps that those spins open.
//!
//! A maze such as Net's, whose water must get to every valve, also has its arms counted. Water
//! first enters each junction along a pipe of its own, with an arm at both ends. If that leaves
//! hardly an arm to spare, nearly every arm must meet another, and propagation decides most spins.

use super::exits::WetLits;
use super::network::{Network, Water};
use super::spanning::Spanning;
use super::spins::{SpinLits, decode};
use super::window::WaterInWindows;
use crate::Result;
use crate::condition::Atom;
use crate::kinds::valves::arms::{Arms, spare_arms, too_few_arms};
use crate::kinds::valves::flow::{FlowGraph, Step};
use crate::kinds::valves::landmarks::neighbours;
use crate::kinds::valves::maze::{Exit, Maze, Setting};
use crate::kinds::valves::preprocess::guess;
use crate::kinds::valves::wet::{self, Wet};
use crate::puzzle::{Encoding, Request, StaticBound, Verdict, find_model, load};
use crate::sat::windows::{self, Outcome, WindowSizes};
use crate::sat::{Formula, Lit, Model, Sat, Unary};

/// With more arms to spare, counting them propagates too little to pay for itself.
const MOST_SPARE_ARMS: i64 = 4;

const WINDOWS: WindowSizes = WindowSizes { block: 50, border_percent: 150, has_rim: false };

/// A guess says nothing of where the water runs. So all that it leaves open is one block, and the
/// rest of the maze is the rim.
const WINDOW_OF_GUESS: WindowSizes =
    WindowSizes { block: usize::MAX, border_percent: 100, has_rim: true };

pub(in crate::kinds::valves) struct Tuned<'a> {
    maze: &'a Maze,
    pub flow: FlowGraph,
    /// The variables of the last formula, if it was lazy.
    lazy: Option<(SpinLits, Vec<Water>)>,
    wet: WetLits,
}

impl<'a> Tuned<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, flow: FlowGraph::new(maze), lazy: None, wet: WetLits::default() }
    }

    /// Writes a lazy formula, and gives for each goal a literal that makes it count.
    pub fn encode_optional_goals(&mut self, formula: &mut Formula) -> Result<Vec<Lit>> {
        let spin = SpinLits::new(self.maze, formula);
        let family = formula.family("wanted(goal)", "the goal must be met");
        let wanted: Vec<Lit> = self.flow.goals.iter().map(|_| formula.variable(family)).collect();
        let mut water = self.lazy_network().trace(formula, &spin)?;
        water.meet_goals(formula, |goal| wanted[goal]);
        self.lazy = Some((spin, vec![water]));
        Ok(wanted)
    }

    /// A solution, if there is any, from lazy formulas. `sat` must be incremental.
    pub fn solve(&mut self, sat: &Sat) -> Result<Option<Vec<usize>>> {
        let maze = self.maze;
        let whole = |encoding: &mut dyn Encoding<Setting>| {
            let mut formula = load(encoding, sat, Request::default())?;
            let model = find_model(encoding, &mut formula, &[])?;
            model.map(|model| decode(maze, &formula.facts(&model))).transpose()
        };
        if Arms::of(maze).is_some_and(|arms| arms.spare == 0) {
            return whole(&mut Spanning::new(maze));
        }
        match self.try_windows(sat)? {
            // No window sees a goal that no step leads to.
            Outcome::Solved(spins) if Wet::new(maze, &spins).meets_goals() => Ok(Some(spins)),
            Outcome::Refuted => Ok(None),
            _ => whole(self),
        }
    }

    /// Solves a wide maze in windows, unless the whole formula will be quicker.
    fn try_windows(&self, sat: &Sat) -> Result<Outcome> {
        let junctions = self.maze.junctions.len();
        if !windows::pay_off(junctions, sat) {
            return Ok(Outcome::GaveUp);
        }
        if let Some(spins) = guess(self.maze, sat.budget())? {
            match self.solve_windows(spins, WINDOW_OF_GUESS, sat)? {
                Outcome::GaveUp => {}
                outcome => return Ok(outcome),
            }
        }
        if self.few_spare_arms().is_some() {
            return Ok(Outcome::GaveUp);
        }
        self.solve_windows(vec![None; junctions], WINDOWS, sat)
    }

    fn solve_windows(
        &self,
        spins: Vec<Option<usize>>,
        sizes: WindowSizes,
        sat: &Sat,
    ) -> Result<Outcome> {
        let mut water = WaterInWindows::new(self.maze, self.lazy_network());
        let source = self.maze.source.junction();
        windows::solve(&neighbours(self.maze), spins, source, sizes, &mut water, sat)
    }

    /// The spins in a model of the last formula, which was lazy.
    pub fn spins(&self, model: &Model) -> Vec<usize> {
        self.lazy.as_ref().expect("the formula is lazy").0.in_model(model)
    }

    fn few_spare_arms(&self) -> Option<i64> {
        spare_arms(self.maze).filter(|&spare| spare <= MOST_SPARE_ARMS)
    }

    /// The network of channels, where it is the better one. Forbidding cycles is much cheaper on
    /// it. Cuts do better on the exits, unless valves reflect, which makes a cycle of every pipe.
    fn channels(&self, lazy: bool) -> Option<Network> {
        let reflects = || self.maze.junctions.iter().any(|junction| junction.valve.reflects());
        if !lazy || reflects() { Network::of_channels(self.maze, &self.flow) } else { None }
    }

    fn lazy_network(&self) -> Network {
        self.channels(true).unwrap_or_else(|| self.exits())
    }

    fn exits(&self) -> Network {
        Network::of_exits(self.maze, &self.flow)
    }

    /// Every arm but `most_spare` meets another across a pipe that carries water.
    fn waste_no_arms(
        &self,
        formula: &mut Formula,
        spin: &SpinLits,
        water: &Water,
        most_spare: i64,
    ) {
        formula.rule("waste_no_arms");
        if most_spare < 0 {
            return formula.clause([]);
        }
        let family = formula.family("arm(exit)", "an arm faces the exit");
        let mut arms = Vec::new();
        for exit in self.maze.exits() {
            let arm = self.arm_at(formula, spin, exit);
            formula.name(arm, family, format_args!("exit {}.{}", exit.junction, exit.number));
            arms.push(arm);
        }
        let index = |exit| self.maze.junctions.exit_index(exit);
        let mut other_ends = vec![None; arms.len()];
        for pipe in self.maze.pipes.iter() {
            other_ends[index(pipe.from)] = Some(pipe.to);
            other_ends[index(pipe.to)] = Some(pipe.from);
        }
        let family = formula.family("spare(exit)", "an arm at the exit may be of no use");
        let mut spares = Vec::new();
        for exit in self.maze.exits() {
            let spare = if most_spare == 0 { Lit::FALSE } else { formula.variable(family) };
            formula.name(spare, family, format_args!("exit {}.{}", exit.junction, exit.number));
            let in_use = [arms[index(exit)], !spare];
            match other_ends[index(exit)] {
                Some(other) => {
                    formula.implies(in_use, [arms[index(other)]]);
                    formula
                        .implies(in_use, [exit, other].map(|it| water.reach[self.flow.node(it)]));
                }
                None => formula.implies(in_use, []),
            }
            spares.push(spare);
        }
        if most_spare > 0 {
            Unary::count(formula, &spares, most_spare);
        }
    }

    /// A literal that is true exactly when an arm faces the exit.
    fn arm_at(&self, formula: &mut Formula, spin: &SpinLits, exit: Exit) -> Lit {
        let valve = self.maze.valve(exit.junction);
        let facing = valve.opening(exit.number);
        let away = valve.spins() - facing;
        let guard = |spins| spin.guard(&Step { junction: exit.junction, spins });
        if away.len() <= 1 {
            return !formula.or(guard(away).opening());
        }
        let arm = formula.or(guard(facing).opening());
        if facing.len() > 1 {
            guard(facing).require_open(formula, arm);
        }
        arm
    }
}

impl Encoding<Setting> for Tuned<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        let spin = SpinLits::new(self.maze, formula);
        spin.declare_as_choices(formula);
        let is_exact = request.classes || request.exact;
        let channels = self.channels(request.lazy);
        let spare_arms = self.few_spare_arms().filter(|_| channels.is_some());
        let mut waters = Vec::new();
        match channels {
            // In an exact export, no variable may mean less than it says.
            Some(channels) if request.lazy || !request.exact => {
                waters.push(channels.trace(formula, &spin)?)
            }
            None if !is_exact => waters.push(self.exits().trace(formula, &spin)?),
            _ => {}
        }
        if is_exact {
            let water = Water::exact(formula, &self.flow, &spin)?;
            self.wet =
                WetLits::new(self.maze, formula, request, |exit| water.reach[self.flow.node(exit)]);
            waters.push(water);
        }
        if let Some(spare) = spare_arms {
            self.waste_no_arms(formula, &spin, &waters[0], spare);
        }
        for water in &mut waters {
            water.name_nodes(formula, self.maze);
            water.meet_goals(formula, |_| Lit::TRUE);
            if !request.lazy {
                water.make_self_contained(formula)?;
            }
        }
        self.lazy = request.lazy.then_some((spin, waters));
        formula.proceed()
    }

    fn atom(&mut self, _: &mut Formula, atom: &Atom) -> Result<Lit> {
        Ok(self.wet.of(self.maze, atom))
    }

    fn is_loose(&self) -> bool {
        true
    }

    fn version(&self) -> u32 {
        2
    }

    fn refine(&mut self, model: &Model, formula: &mut Formula) -> Result<bool> {
        let Some((_, waters)) = &self.lazy else { return Ok(false) };
        Ok(waters.iter().any(|water| water.reach.refine(model, formula)))
    }

    fn is_lazy(&self) -> bool {
        true
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        if let Some(reason) = spare_arms(self.maze).and_then(too_few_arms) {
            return Ok(StaticBound::Unsolvable(reason));
        }
        if let Some(goal) = self.flow.hopeless_goal().and_then(|goal| self.maze.goals().nth(goal)) {
            let goal = self.maze.goal_label(goal);
            return Ok(StaticBound::Unsolvable(format!("no spins bring water to {goal}")));
        }
        Ok(StaticBound::AtLeast(0))
    }

    fn decide(&mut self, sat: &Sat) -> Result<Option<Verdict<Setting>>> {
        if !sat.is_incremental() {
            return Ok(None);
        }
        Ok(Some(match self.solve(sat)? {
            Some(spins) => Verdict::Solved(wet::setting(self.maze, spins)),
            None => Verdict::refuted(),
        }))
    }
}
