//! Rules for a tight maze: it has just enough arms to join its valves, so each arm meets another,
//! and they make no loop. `encodings/valves.md` proves that. Under the goal `loop`, only the first
//! of these holds.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::names::Names;
use crate::Cube;
use crate::kinds::valves::arms::Arms;
use crate::kinds::valves::maze::{Exit, FarEnds, JunctionId, Maze};
use crate::kinds::valves::valve::{Exits, ones};
use crate::puzzle::{Objection, Pick};

pub(super) struct ArmRules<'a> {
    maze: &'a Maze,
    arms: Arms<'a>,
    far_ends: FarEnds<'a>,
}

/// What is wrong at one exit.
enum Mismatch {
    Wall,
    /// The pipe comes back to the same valve, as on a board that wraps and is one tile wide.
    OwnPipe,
    NoArmThere(JunctionId),
    NoArmHere(JunctionId),
    TwoEnds(JunctionId),
}

/// What is wrong with the groups that a spin would join.
enum GroupFault {
    /// The arm at this exit would close a loop.
    Loop(Exit),
    /// So many valves would have no arm left for the others.
    Island(usize),
}

/// The valves that are joined whatever spins are picked.
struct Groups {
    joined: UnionFind<JunctionId>,
    /// For each junction, the exits by which it is joined.
    used: Vec<Exits>,
    /// For each group, the number of its valves and of their unused arms.
    sizes: Vec<(usize, u32)>,
}

impl<'a> ArmRules<'a> {
    pub fn of(maze: &'a Maze) -> Option<Self> {
        let arms = Arms::of(maze).filter(|arms| arms.spare == 0)?;
        Some(Self { maze, arms, far_ends: maze.far_ends() })
    }

    /// The junction, and those that a pipe joins it to.
    pub fn around(&self, junction: JunctionId) -> impl Iterator<Item = JunctionId> {
        let across = self.maze.exits_of(junction).filter_map(|exit| self.far_ends.of(exit));
        across.map(|exit| exit.junction).chain([junction])
    }

    fn arms_of(&self, pick: Pick) -> Exits {
        self.arms.at(pick.choice, pick.value as usize)
    }

    pub fn fits_neighbours(&self, left: &Cube, pick: Pick) -> bool {
        self.mismatches(left, pick).next().is_none()
    }

    fn mismatches(&self, left: &Cube, pick: Pick) -> impl Iterator<Item = (Exit, Mismatch)> {
        self.maze.exits_of(pick.choice).filter_map(move |exit| {
            let has_arm = self.arms_of(pick) >> exit.number & 1 == 1;
            let Some(across) = self.far_ends.of(exit) else {
                return has_arm.then_some((exit, Mismatch::Wall));
            };
            if across.junction == pick.choice && !self.maze.is_loop {
                return has_arm.then_some((exit, Mismatch::OwnPipe));
            }
            let (other, facing) = (across.junction, self.arms.facing(across));
            let mut spins =
                left.values(other).filter(|&spin| other != pick.choice || spin == pick.value);
            let agrees = spins.any(|spin| facing.contains(spin as usize) == has_arm);
            let are_ends = self.arms.count(pick.choice) == 1 && self.arms.count(other) == 1;
            let mismatch = match (has_arm, agrees) {
                (true, _) if are_ends && self.arms.armed > 2 => Mismatch::TwoEnds(other),
                (true, false) => Mismatch::NoArmThere(other),
                (false, false) => Mismatch::NoArmHere(other),
                (_, true) => return None,
            };
            Some((exit, mismatch))
        })
    }

    /// The spins that close a loop, or shut a group of valves off from the rest.
    pub fn loops_and_islands(&self, left: &Cube) -> Vec<Pick> {
        if self.maze.is_loop {
            return Vec::new();
        }
        let groups = self.groups(left);
        Pick::each(left).filter(|&pick| self.fault(&groups, pick).is_some()).collect()
    }

    /// A pipe that would close a loop stays out, so that [`fault`](Self::fault) finds it.
    fn groups(&self, left: &Cube) -> Groups {
        let count = left.choices();
        let sure =
            |choice| Pick::each_of(left, choice).fold(!0, |sure, it| sure & self.arms_of(it));
        let sure: Vec<Exits> = (0..count).map(sure).collect();
        let (mut joined, mut used) = (UnionFind::new(count), vec![0; count]);
        for pipe in self.maze.pipes.iter() {
            let ends = [pipe.from, pipe.to];
            if ends.iter().all(|end| sure[end.junction] >> end.number & 1 == 1)
                && joined.union(pipe.from.junction, pipe.to.junction)
            {
                ends.iter().for_each(|end| used[end.junction] |= 1 << end.number);
            }
        }
        let mut sizes = vec![(0, 0); count];
        for junction in 0..count {
            let (valves, loose) = &mut sizes[joined.find_mut(junction)];
            *valves += 1;
            *loose += self.arms.count(junction) - Exits::count_ones(used[junction]);
        }
        Groups { joined, used, sizes }
    }

    /// The exits of a spin's arms that are not yet used, and the junctions that they face.
    fn unused_arms(&self, groups: &Groups, pick: Pick) -> impl Iterator<Item = (Exit, JunctionId)> {
        let exits = ones(self.arms_of(pick) & !groups.used[pick.choice]);
        let exits = exits.map(move |number| Exit::new(pick.choice, number));
        exits.filter_map(|exit| Some((exit, self.far_ends.of(exit)?.junction)))
    }

    fn fault(&self, groups: &Groups, pick: Pick) -> Option<GroupFault> {
        let mut met: SmallVec<[JunctionId; 5]> = SmallVec::new();
        met.push(groups.joined.find(pick.choice));
        for (exit, other) in self.unused_arms(groups, pick) {
            let group = groups.joined.find(other);
            if met.contains(&group) {
                return Some(GroupFault::Loop(exit));
            }
            met.push(group);
        }
        let valves: usize = met.iter().map(|&group| groups.sizes[group].0).sum();
        let loose: u32 = met.iter().map(|&group| groups.sizes[group].1).sum();
        let is_closed = self.arms_of(pick) != 0 && loose as usize <= 2 * (met.len() - 1);
        (is_closed && valves < self.arms.armed).then_some(GroupFault::Island(valves))
    }

    pub fn objection(&self, left: &Cube, pick: Pick, names: &Names) -> Objection {
        let plainest = self.mismatches(left, pick).min_by_key(|(_, mismatch)| match *mismatch {
            Mismatch::Wall | Mismatch::OwnPipe | Mismatch::TwoEnds(_) => 0,
            Mismatch::NoArmThere(other) | Mismatch::NoArmHere(other) => left.width(other),
        });
        let Some((exit, mismatch)) = plainest else {
            return self.group_objection(left, pick, names);
        };
        let (side, name) = (names.side(exit), |other| names.valve(other));
        let (text, rests_on) = match mismatch {
            Mismatch::Wall => ("an arm would be wasted on the edge or a wall".to_owned(), None),
            Mismatch::OwnPipe => {
                (format!("its arm {side} would be wasted on a pipe that leads back to it"), None)
            }
            Mismatch::TwoEnds(other) => {
                (format!("it and {} would join only each other, and be cut off", name(other)), None)
            }
            Mismatch::NoArmThere(other) => {
                (format!("its arm {side} would meet no arm of {}", name(other)), Some(other))
            }
            Mismatch::NoArmHere(other) => (
                format!("it would have no arm {side} to meet that of {}", name(other)),
                Some(other),
            ),
        };
        Objection::new(text, rests_on)
    }

    fn group_objection(&self, left: &Cube, pick: Pick, names: &Names) -> Objection {
        let groups = self.groups(left);
        let met = self.unused_arms(&groups, pick).map(|(_, other)| other).chain([pick.choice]);
        let met = met.map(|junction| groups.joined.find(junction)).collect_vec();
        let members = (0..left.choices())
            .filter(|&other| other != pick.choice && met.contains(&groups.joined.find(other)));
        let name = names.valve(pick.choice);
        let text = match self.fault(&groups, pick) {
            Some(GroupFault::Island(valves)) => {
                format!("a group of {valves} valves would be cut off, with {name} in it")
            }
            Some(GroupFault::Loop(exit)) => format!(
                "the arm {} of {name} would close a loop, for which no arm is to spare",
                names.side(exit)
            ),
            None => format!("the arms of {name} would not fit"),
        };
        Objection::new(text, members)
    }
}
