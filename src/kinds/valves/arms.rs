//! The arms of a maze's valves. An arm is a port that feeds anything.

use fixedbitset::FixedBitSet;

use super::maze::{Exit, JunctionId, Maze, WaterSource};
use super::valve::{Exits, Spins, Valve};

/// How many arms the maze has beyond the fewest that could join its junctions. Gives nothing unless
/// its valves just join groups of ports, and the water must get to every junction that has arms.
pub(super) fn spare_arms(maze: &Maze) -> Option<i64> {
    let WaterSource::Junction(source) = maze.source else { return None };
    let to_reach: FixedBitSet = maze.reach.iter().copied().filter(|&it| it != source).collect();
    let count = |valve: &Valve| Some(valve.groups()?.concat().len());
    let counts: Vec<Option<usize>> = maze.junctions.shapes().iter().map(count).collect();
    let mut arms = 0;
    for junction in 0..maze.junctions.len() {
        let own = counts[maze.junctions.shape(junction)]?;
        if own > 0 && junction != source && !to_reach.contains(junction) {
            return None;
        }
        arms += own;
    }
    Some(arms as i64 - 2 * to_reach.count_ones(..) as i64)
}

/// The reason why a maze has no solution, if its number of `spare` arms is negative.
pub(super) fn too_few_arms(spare: i64) -> Option<String> {
    (spare < 0)
        .then(|| format!("the valves have too few arms to join all junctions, by {}", -spare))
}

/// Where the arms of one valve point.
struct ValveArms {
    /// For each spin, the exits that an arm faces.
    at_spin: Vec<Exits>,
    /// For each exit, the spins at which an arm faces it.
    facing: Vec<Spins>,
}

impl ValveArms {
    fn of(valve: &Valve) -> Option<Self> {
        Arms::is_tile(valve).then_some(())?;
        let facing: Vec<Spins> = (0..valve.exits()).map(|exit| valve.opening(exit)).collect();
        let at = |spin| {
            let exits = facing.iter().enumerate().filter(|(_, spins)| spins.contains(spin));
            exits.map(|(exit, _)| 1 << exit).sum()
        };
        Some(Self { at_spin: (0..valve.max_spin).map(at).collect(), facing })
    }
}

/// Where the arms point in a maze that asks only to join its valves, or that its arms meet.
pub(super) struct Arms<'a> {
    maze: &'a Maze,
    valves: Vec<ValveArms>,
    /// The number of junctions that must be joined.
    pub armed: usize,
    /// How many arms there are beyond those of a tree over these junctions. Under the goal
    /// `loop`, none is spare.
    pub spare: i64,
}

impl<'a> Arms<'a> {
    /// Whether each arm of the valve feeds all the other arms and no other port.
    pub fn is_tile(valve: &Valve) -> bool {
        valve.groups().is_some_and(|groups| groups.len() <= 1)
    }

    /// Gives nothing unless the goal is `loop`, or just to join all the junctions that have arms.
    pub fn of(maze: &'a Maze) -> Option<Self> {
        if !maze.sprinklers.is_empty() || maze.pipes.any_one_way() {
            return None;
        }
        let valves = maze.junctions.shapes().iter().map(ValveArms::of).collect::<Option<_>>()?;
        let mut arms = Self { maze, valves, armed: 0, spare: 2 };
        if maze.is_loop {
            return Some(Self { spare: 0, ..arms });
        }
        let WaterSource::Junction(source) = maze.source else { return None };
        let mut to_join = FixedBitSet::with_capacity(maze.junctions.len());
        to_join.extend(maze.reach.iter().copied().chain([source]));
        for junction in 0..maze.junctions.len() {
            let count = arms.count(junction);
            if (count > 0) != to_join[junction] {
                return None;
            } else if count > 0 {
                arms.armed += 1;
                arms.spare += i64::from(count) - 2;
            }
        }
        Some(arms)
    }

    fn of_junction(&self, junction: JunctionId) -> &ValveArms {
        &self.valves[self.maze.junctions.shape(junction)]
    }

    pub fn count(&self, junction: JunctionId) -> u32 {
        self.at(junction, 0).count_ones()
    }

    /// The exits that an arm faces at this spin.
    pub fn at(&self, junction: JunctionId, spin: usize) -> Exits {
        self.of_junction(junction).at_spin[spin]
    }

    /// The spins at which an arm faces this exit.
    pub fn facing(&self, exit: Exit) -> Spins {
        self.of_junction(exit.junction).facing[exit.number]
    }
}
