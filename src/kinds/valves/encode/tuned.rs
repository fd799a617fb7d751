//! The rules as a formula: each junction has one spin, water comes from upstream, every goal gets
//! some, and none of it comes from nowhere.

use super::repair::{Mending, Repair};
use super::water::Water;
use super::waterways::{self, Waterways};
use super::{arms, cuts, feeds};
use crate::kinds::valves::flow::FlowGraph;
use crate::kinds::valves::maze::{Maze, Setting};
use crate::kinds::valves::spin_lits::SpinLits;
use crate::puzzle::load;
use crate::puzzle::{Encoding, ProvedBy, Puzzle, Request, StaticBound, Verdict};
use crate::sat::{Formula, Lit, Model, Sat};
use crate::{Result, Strategy};

/// Up to here, cuts alone are as quick as repair.
const MOST_JUNCTIONS_WITHOUT_REPAIR: usize = 2000;

/// Failed repairs thus take an ever smaller share of a long refutation.
const ROUNDS_BETWEEN_REPAIRS_GROW_BY: u64 = 4;

pub(in crate::kinds::valves) struct Tuned<'a> {
    maze: &'a Maze,
    flow: FlowGraph,
    /// What the last formula left to cuts.
    lazy: Option<(SpinLits, Vec<Water>)>,
}

impl<'a> Tuned<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, flow: FlowGraph::new(maze), lazy: None }
    }

    pub fn flow(&self) -> &FlowGraph {
        &self.flow
    }

    /// Writes a lazy formula in which a goal counts only if its literal, one of those given, holds.
    pub fn encode_optional_goals(&mut self, formula: &mut Formula) -> Result<Vec<Lit>> {
        let spin = SpinLits::one_each(self.maze, formula);
        let family = formula.family("wanted(goal)", "the goal must be met");
        let wanted: Vec<Lit> = self.flow.goals.iter().map(|_| formula.variable(family)).collect();
        let ways = self.channels(true).unwrap_or_else(|| self.exits());
        let mut water = Water::reached(formula, ways, &spin)?;
        water.meet_wanted_goals(formula, &wanted);
        self.lazy = Some((spin, vec![water]));
        Ok(wanted)
    }

    /// The graph of channels, where it is the better one. Acyclicity is much smaller on it. Cuts
    /// do better on the exits, unless valves reflect, which makes a loop of every pipe.
    fn channels(&self, lazy: bool) -> Option<Waterways> {
        let better = !lazy || self.maze.junctions.iter().any(|junction| junction.valve.reflects());
        better.then(|| Waterways::of_channels(self.maze, &self.flow))?
    }

    fn exits(&self) -> Waterways {
        Waterways::of_exits_onward(self.maze, &self.flow)
    }

    /// Water exactly as it runs, with each exit, dry or wet, declared as a choice.
    fn exact_flow(&self, formula: &mut Formula, spin: &SpinLits) -> Result<Water> {
        let water = Water::wet(formula, Waterways::of_exits(&self.flow), spin)?;
        for wet in self.maze.exits().map(|exit| water[self.flow.node(exit)]) {
            formula.choice(&[!wet, wet]);
        }
        Ok(water)
    }

    /// Starts to repair a model of the lazy formula.
    fn repair_of(&self, model: &Model) -> Option<Repair<'a>> {
        let (spin, waters) = self.lazy.as_ref()?;
        let ways = self.channels(false).unwrap_or_else(|| self.exits());
        Some(Repair::new(self.maze, ways, spin.in_model(model), &waters[0], model))
    }
}

impl Encoding<Setting> for Tuned<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        let spin = SpinLits::one_each(self.maze, formula);
        let mut waters = Vec::new();
        if let Some(channels) = self.channels(request.lazy) {
            let water = Water::reached(formula, channels, &spin)?;
            if let Some(spare) = arms::few_spare(self.maze, request.lazy) {
                arms::waste_no_arms(self.maze, &self.flow, spare, &water, &spin, formula);
            }
            waters.push(water);
        } else if !request.classes {
            waters.push(Water::reached(formula, self.exits(), &spin)?);
        }
        if request.classes {
            waters.push(self.exact_flow(formula, &spin)?);
        } else {
            spin.declare_as_choices(formula);
        }
        for water in &mut waters {
            if formula.is_naming() {
                water.name(formula, waterways::labels(self.maze));
            }
            water.meet_goals(formula);
            if !request.lazy {
                feeds::trace_back_to_source(water, &spin, formula)?;
            }
        }
        self.lazy = request.lazy.then_some((spin, waters));
        formula.proceed()
    }

    fn refine(&mut self, model: &Model, formula: &mut Formula) -> Result<bool> {
        let Some((spin, waters)) = &self.lazy else { return Ok(false) };
        Ok(waters.iter().any(|water| cuts::refine(water, spin, model, formula)))
    }

    fn strategy(&mut self, sat: &Sat) -> Result<Strategy> {
        Ok(if sat.is_incremental() { Strategy::Lazy } else { Strategy::Whole })
    }

    fn static_bound(&mut self) -> Result<StaticBound> {
        let too_few_arms = arms::spare(self.maze).filter(|&spare| spare < 0).map(|spare| {
            format!("the valves have too few arms to join all junctions, by {}", -spare)
        });
        let hopeless = self.flow.hopeless_goal().and_then(|goal| self.maze.goals().nth(goal));
        let cut_off =
            hopeless.map(|goal| format!("no spins bring water to {}", self.maze.goal_label(goal)));
        Ok(too_few_arms.or(cut_off).map_or(StaticBound::AtLeast(0), StaticBound::Unsolvable))
    }

    /// The rounds of cuts for a wide maze, which a repair ends early. Only they can refute it.
    /// Repair needs a solver that can be made to give up, and arms to spare.
    fn decide(&mut self, sat: &Sat) -> Result<Option<Verdict<Setting>>> {
        let is_wide = self.maze.junctions.len() > MOST_JUNCTIONS_WITHOUT_REPAIR;
        if !is_wide || !sat.is_incremental() || arms::few_spare(self.maze, true).is_some() {
            return Ok(None);
        }
        let mut formula = load(self, sat, Request::default())?;
        let (mut round, mut next_repair, mut repair) = (0, 1, None);
        while let Some(model) = formula.solve(&[])? {
            if !self.refine(&model, &mut formula)? {
                return Ok(Some(Verdict::Solved(self.maze.decode(&formula.facts(&model))?)));
            }
            round += 1;
            if round == next_repair {
                repair = self.repair_of(&model);
            }
            match repair.as_mut().map(|repair| repair.mend(sat)).transpose()? {
                Some(Mending::Done(spins)) => {
                    return Ok(Some(Verdict::Solved(self.flow.setting(spins))));
                }
                Some(Mending::Stuck) => {
                    (repair, next_repair) = (None, round * ROUNDS_BETWEEN_REPAIRS_GROW_BY);
                }
                Some(Mending::Paused) | None => {}
            }
        }
        Ok(Some(Verdict::Unsolvable("no setting meets all the rules".into(), ProvedBy::Solver)))
    }
}
