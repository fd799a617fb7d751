//! A player's reasoning about a maze. In a tight one, such as a board of Net, it is about arms
//! that must meet. In any other it is about where water can still get to.

mod arms;
mod names;
mod water;

use std::cell::OnceCell;

use itertools::Itertools;

use self::arms::ArmRules;
pub(super) use self::names::Names;
use self::water::WaterRules;
use crate::hints::list;
use crate::kinds::valves::maze::Maze;
use crate::puzzle::{Deductions, Objection, Pick};
use crate::{Budget, Cube, Result};

pub(super) struct MazeDeductions<'a> {
    maze: &'a Maze,
    /// Only a tight maze has these.
    arm_rules: Option<ArmRules<'a>>,
    water_rules: OnceCell<WaterRules<'a>>,
    names: OnceCell<Names<'a>>,
}

impl<'a> MazeDeductions<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self {
            maze,
            arm_rules: ArmRules::of(maze),
            water_rules: OnceCell::new(),
            names: OnceCell::new(),
        }
    }

    fn water_rules(&self) -> &WaterRules<'a> {
        self.water_rules.get_or_init(|| WaterRules::new(self.maze))
    }

    fn names(&self) -> &Names<'a> {
        self.names.get_or_init(|| Names::new(self.maze))
    }
}

impl Deductions for MazeDeductions<'_> {
    fn easy(&self, left: &Cube, changed: &[usize], budget: &Budget) -> Result<Vec<Pick>> {
        let mut due = Vec::new();
        for &junction in changed {
            match &self.arm_rules {
                Some(arm_rules) => due.extend(arm_rules.around(junction)),
                None => due.extend(self.water_rules().around(junction)),
            }
        }
        let mut struck = Vec::new();
        for junction in due.into_iter().sorted_unstable().dedup() {
            budget.check()?;
            match &self.arm_rules {
                Some(arm_rules) => struck.extend(
                    Pick::each_of(left, junction)
                        .filter(|&it| !arm_rules.fits_neighbours(left, it)),
                ),
                None => struck.extend(self.water_rules().leaving_dry_near(left, junction)),
            }
        }
        Ok(struck)
    }

    fn medium(&self, left: &Cube, budget: &Budget) -> Result<Vec<Pick>> {
        match &self.arm_rules {
            Some(arm_rules) => Ok(arm_rules.loops_and_islands(left)),
            None => self.water_rules().leaving_dry(left, budget),
        }
    }

    fn objection(&self, left: &Cube, pick: Pick) -> Objection {
        match &self.arm_rules {
            Some(arm_rules) => arm_rules.objection(left, pick, self.names()),
            None => self.water_rules().objection(left, pick, self.names()),
        }
    }

    fn name(&self, junction: usize) -> String {
        self.names().valve(junction)
    }

    fn value_noun(&self) -> &'static str {
        "spin"
    }

    fn value_name(&self, pick: Pick) -> String {
        self.names().spin(pick.choice, pick.value as usize)
    }

    fn has_no_idle_choice(&self) -> bool {
        let mut valves = self.maze.junctions.shapes().iter();
        self.arm_rules.is_some() && valves.all(|valve| valve.max_spin <= valve.period())
    }

    fn why_idle(&self, solution: &[u32], family: &Cube) -> Vec<(usize, String)> {
        let all = Cube::full((0..family.choices()).map(|junction| family.domain(junction)));
        let [ever_flows, flows] =
            [&all, &all.point(solution)].map(|spins| self.water_rules().may_flow(spins));
        let why = |junction: usize| {
            let spins = list(family.values(junction).map(|spin| spin.to_string()), "and");
            let period = self.maze.valve(junction).period() as u32;
            if family.values(junction).map(|spin| spin % period).all_equal() {
                format!("spins {spins} are twins, as the valve is symmetric")
            } else if !ever_flows[junction] {
                "no water can ever run through it, so its spin never matters".to_owned()
            } else if !flows[junction] {
                format!("it is dry in some solution, where spins {spins} all do")
            } else {
                format!("in some solution, spins {spins} all pass on the water that is needed")
            }
        };
        let idle = (0..family.choices()).filter(|&junction| family.width(junction) > 1);
        idle.map(|junction| (junction, why(junction))).collect()
    }
}
