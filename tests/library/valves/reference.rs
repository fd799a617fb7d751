//! The rules once more, as slow and plain as can be, and brute force on top of them.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

pub type Exit = [usize; 2];

#[derive(Clone, Debug, Serialize)]
pub struct Junction {
    pub connections: Vec<Vec<i64>>,
    pub max_spin: u32,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Source {
    Exit(Exit),
    Junction { junction: usize },
}

#[derive(Clone, Debug, Serialize)]
pub struct Maze {
    pub junctions: Vec<Junction>,
    pub pipes: Vec<[Exit; 2]>,
    pub one_way: Vec<[Exit; 2]>,
    pub source: Source,
    pub sprinklers: Vec<[Exit; 2]>,
    pub reach: Vec<usize>,
}

impl Maze {
    /// A maze without pipes or goals.
    pub fn bare(junctions: Vec<Junction>, source: Source) -> Self {
        let (pipes, one_way, sprinklers, reach) = Default::default();
        Self { junctions, pipes, one_way, source, sprinklers, reach }
    }

    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        let counts = self.junctions.iter().map(|junction| junction.connections.len());
        counts
            .enumerate()
            .flat_map(|(junction, exits)| (0..exits).map(move |exit| [junction, exit]))
    }

    pub fn text(&self) -> String {
        json!(self).to_string()
    }

    fn fed(&self, spins: &[u32], [junction, entrance]: Exit) -> Vec<Exit> {
        let connections = &self.junctions[junction].connections;
        let offsets = &connections[(entrance + spins[junction] as usize) % connections.len()];
        let exit =
            |offset: i64| (entrance as i64 + offset).rem_euclid(connections.len() as i64) as usize;
        offsets.iter().map(|&offset| [junction, exit(offset)]).collect()
    }

    pub fn wet(&self, spins: &[u32]) -> BTreeSet<Exit> {
        let mut wet: BTreeSet<Exit> = match self.source {
            Source::Exit(exit) => [exit].into(),
            Source::Junction { junction } => {
                let exits =
                    (0..self.junctions[junction].connections.len()).map(|exit| [junction, exit]);
                exits.filter(|&exit| !self.fed(spins, exit).is_empty()).collect()
            }
        };
        loop {
            let before = wet.len();
            let backwards = self.pipes.iter().map(|&[a, b]| [b, a]);
            for [from, to] in self.pipes.iter().chain(&self.one_way).copied().chain(backwards) {
                if wet.contains(&from) {
                    wet.extend(self.fed(spins, to));
                }
            }
            if wet.len() == before {
                return wet;
            }
        }
    }

    pub fn is_solved_by(&self, spins: &[u32]) -> bool {
        let wet = self.wet(spins);
        self.sprinklers.iter().all(|ends| ends.iter().any(|end| wet.contains(end)))
            && self.reach.iter().all(|&junction| wet.iter().any(|exit| exit[0] == junction))
    }

    /// Every setting of the spins, ascending.
    pub fn settings(&self) -> impl Iterator<Item = Vec<u32>> + use<> {
        self.junctions.iter().map(|junction| 0..junction.max_spin).multi_cartesian_product()
    }

    pub fn solutions(&self) -> Vec<Vec<u32>> {
        self.settings().filter(|spins| self.is_solved_by(spins)).collect()
    }
}
