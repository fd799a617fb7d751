//! Rules for any maze: a spin is out if a goal stays dry even though every other valve lets the
//! water take all the ways of all its remaining spins at once.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::names::Names;
use crate::kinds::valves::maze::{Exit, FarEnds, Goal, JunctionId, Maze, WaterSource};
use crate::puzzle::{Objection, Pick};
use crate::{Budget, Cube, Result};

/// The flood is bit-parallel: it tries many picks at once, and bit `i`, or lane `i`, is for pick `i`.
type Lanes = u64;

pub(super) struct WaterRules<'a> {
    maze: &'a Maze,
    far_ends: FarEnds<'a>,
    /// For each junction, the pipes that bring water: where from, and the entrance.
    inlets: Vec<SmallVec<[(Exit, Exit); 4]>>,
    /// The goals by their first junction.
    goals: Vec<SmallVec<[Goal; 2]>>,
}

/// The part of the maze that a flood covers. Any pipe from outside it may bring water.
struct Area {
    /// Ascending.
    junctions: Vec<JunctionId>,
    /// For each of those, and for the end, the number of exits before it.
    exits_before: Vec<usize>,
    is_whole: bool,
}

impl Area {
    fn new(maze: &Maze, junctions: impl Iterator<Item = JunctionId>) -> Self {
        let junctions = junctions.sorted_unstable().dedup().collect_vec();
        let mut exits_before = vec![0];
        for (place, &junction) in junctions.iter().enumerate() {
            exits_before.push(exits_before[place] + maze.valve(junction).exits());
        }
        Self { is_whole: junctions.len() == maze.junctions.len(), junctions, exits_before }
    }

    fn place(&self, junction: JunctionId) -> Option<usize> {
        if self.is_whole { Some(junction) } else { self.junctions.binary_search(&junction).ok() }
    }

    fn index(&self, exit: Exit) -> Option<usize> {
        Some(self.exits_before[self.place(exit.junction)?] + exit.number)
    }
}

impl<'a> WaterRules<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        let count = maze.junctions.len();
        let (mut inlets, mut goals) = (vec![SmallVec::new(); count], vec![SmallVec::new(); count]);
        maze.runs().for_each(|(from, to)| inlets[to.junction].push((from, to)));
        for goal in maze.goals() {
            let (Goal::Sprinkler([Exit { junction, .. }, _]) | Goal::Reach(junction)) = goal;
            goals[junction].push(goal);
        }
        Self { maze, far_ends: maze.far_ends(), inlets, goals }
    }

    /// The junction, and those that a pipe joins it to.
    pub fn around(&self, junction: JunctionId) -> impl Iterator<Item = JunctionId> {
        let ahead = self.maze.exits_of(junction).filter_map(|exit| self.far_ends.of(exit));
        let behind = self.inlets[junction].iter().map(|&(from, _)| from);
        ahead.chain(behind).map(|exit| exit.junction).chain([junction])
    }

    fn near(&self, junction: JunctionId) -> Area {
        Area::new(self.maze, self.around(junction))
    }

    fn everywhere(&self) -> Area {
        Area::new(self.maze, 0..self.maze.junctions.len())
    }

    /// The spins of a junction that leave a goal dry among its neighbours.
    pub fn leaving_dry_near(&self, left: &Cube, choice: JunctionId) -> Vec<Pick> {
        let picks = Pick::each_of(left, choice).collect_vec();
        self.leaving_dry_in(&self.near(choice), left, &picks)
    }

    /// The spins that leave a goal dry anywhere.
    pub fn leaving_dry(&self, left: &Cube, budget: &Budget) -> Result<Vec<Pick>> {
        // The first junction stands for all that have one spin left: they share one flood.
        let tried = (0..left.choices()).filter(|&choice| choice == 0 || left.width(choice) > 1);
        let picks = tried.flat_map(|choice| Pick::each_of(left, choice));
        let (area, mut struck) = (self.everywhere(), Vec::new());
        for picks in picks.collect_vec().chunks(Lanes::BITS as usize) {
            budget.check()?;
            struck.extend(self.leaving_dry_in(&area, left, picks));
        }
        Ok(struck)
    }

    fn leaving_dry_in(&self, area: &Area, left: &Cube, picks: &[Pick]) -> Vec<Pick> {
        let wet = self.flood(area, left, picks);
        let alive = self.goals_met(area, &wet).fold(!0, |alive, (_, lanes)| alive & lanes);
        (0..picks.len()).filter(|lane| alive >> lane & 1 == 0).map(|lane| picks[lane]).collect()
    }

    /// The goals that lie wholly in the area, each with the lanes in which it is met.
    fn goals_met(&self, area: &Area, wet: &[Lanes]) -> impl Iterator<Item = (Goal, Lanes)> {
        let goals = area.junctions.iter().flat_map(|&junction| &self.goals[junction]);
        goals.filter_map(move |&goal| {
            let add = |lanes: Lanes, exit| Some(lanes | wet[area.index(exit)?]);
            let lanes = match goal {
                Goal::Sprinkler(ends) => ends.into_iter().try_fold(0, add),
                Goal::Reach(junction) => self.maze.exits_of(junction).try_fold(0, add),
            };
            Some((goal, lanes?))
        })
    }

    /// For each exit of the area, the lanes in which it may be wet.
    fn flood(&self, area: &Area, left: &Cube, picks: &[Pick]) -> Vec<Lanes> {
        let mut held: Vec<Lanes> = vec![0; area.junctions.len()];
        for (lane, pick) in picks.iter().enumerate() {
            area.place(pick.choice).into_iter().for_each(|place| held[place] |= 1 << lane);
        }
        let mut wet = vec![0; area.exits_before[area.junctions.len()]];
        let source = area.place(self.maze.source.junction());
        let mut pending: VecDeque<usize> =
            if area.is_whole { source.into_iter().collect() } else { (0..held.len()).collect() };
        let mut is_pending = vec![!area.is_whole; held.len()];
        while let Some(place) = pending.pop_front() {
            is_pending[place] = false;
            let (junction, mut own) = (area.junctions[place], held[place]);
            let valve = self.maze.valve(junction);
            let mut fed: SmallVec<[Lanes; 4]> = SmallVec::from_elem(0, valve.exits());
            for spin in left.values(junction) {
                // A junction's picks stand together, in the order of its spins.
                let lane = own.trailing_zeros() as usize;
                let is_picked = own != 0 && picks[lane].value == spin;
                let lanes = !held[place] | if is_picked { 1 << lane } else { 0 };
                own &= !lanes;
                for &(from, entrance) in &self.inlets[junction] {
                    let water = lanes & area.index(from).map_or(!0, |index| wet[index]);
                    if water != 0 {
                        valve.feeds(spin as usize, entrance.number).for_each(|to| fed[to] |= water);
                    }
                }
                if self.maze.source == WaterSource::Junction(junction) {
                    let opens = |&exit: &usize| valve.feeds(spin as usize, exit).next().is_some();
                    (0..valve.exits()).filter(opens).for_each(|exit| fed[exit] |= lanes);
                }
            }
            for (exit, lanes) in self.maze.exits_of(junction).zip(fed) {
                let lanes = if self.maze.source == WaterSource::Exit(exit) { !0 } else { lanes };
                let known = &mut wet[area.exits_before[place] + exit.number];
                if std::mem::replace(known, *known | lanes) != *known
                    && let Some(next) =
                        self.far_ends.of(exit).and_then(|to| area.place(to.junction))
                    && !std::mem::replace(&mut is_pending[next], true)
                {
                    pending.push_back(next);
                }
            }
        }
        wet
    }

    /// The junctions that keep water from a dry goal: they have some, and other spins would pass it on.
    fn blockers(&self, goal: Goal, is_wet: impl Fn(Exit) -> bool) -> Vec<JunctionId> {
        let mut pending = match goal {
            Goal::Sprinkler(ends) => ends.to_vec(),
            Goal::Reach(junction) => self.maze.exits_of(junction).collect(),
        };
        let (mut seen, mut blockers) = (FxHashSet::from_iter(pending.clone()), Vec::new());
        while let Some(Exit { junction, number }) = pending.pop() {
            let valve = self.maze.valve(junction);
            blockers.extend((junction == self.maze.source.junction()).then_some(junction));
            for &(from, entrance) in &self.inlets[junction] {
                let feeds = |spin| valve.feeds(spin, entrance.number).contains(&number);
                match (0..valve.max_spin).any(feeds) {
                    true if is_wet(from) => blockers.push(junction),
                    true if seen.insert(from) => pending.push(from),
                    _ => {}
                }
            }
        }
        blockers
    }

    pub fn objection(&self, left: &Cube, pick: Pick, names: &Names) -> Objection {
        let in_area = |area: Area| {
            let wet = self.flood(&area, left, &[pick]);
            let (goal, _) = self.goals_met(&area, &wet).find(|(_, lanes)| lanes & 1 == 0)?;
            let text = match goal {
                Goal::Reach(own) if own == pick.choice && left.width(own) > 1 => "it".to_owned(),
                goal => names.goal(goal),
            };
            let is_wet = |exit| area.index(exit).is_none_or(|index| wet[index] & 1 == 1);
            let blockers =
                self.blockers(goal, is_wet).into_iter().filter(|&other| other != pick.choice);
            Some(Objection::new(text + " would stay dry", blockers))
        };
        in_area(self.near(pick.choice)).unwrap_or_else(|| {
            let far = in_area(self.everywhere());
            let far = far.unwrap_or_else(|| Objection::new("a goal would stay dry".into(), []));
            Objection::new(format!("{}, as no way to it is left", far.text), far.rests_on)
        })
    }

    /// For each junction, whether water can come out of it at some spins in `left`.
    pub fn may_flow(&self, left: &Cube) -> Vec<bool> {
        let area = self.everywhere();
        let wet = self.flood(&area, left, &[]);
        let exits = area.exits_before.iter().tuple_windows();
        exits.map(|(&first, &end)| wet[first..end].iter().any(|&lanes| lanes != 0)).collect()
    }
}
