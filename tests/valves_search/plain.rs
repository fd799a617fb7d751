//! Small random mazes of every shape, and their solutions by trying every setting.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use puzzlesat::{Random, Value};
use serde_json::json;

type Exit = [usize; 2];

pub struct PlainMaze {
    /// Each junction's connections and `max_spin`.
    valves: Vec<(Vec<Vec<usize>>, usize)>,
    pipes: Vec<[Exit; 2]>,
    one_way: Vec<[Exit; 2]>,
    /// A junction, and an exit unless the whole junction is the source.
    source: (usize, Option<usize>),
    sprinklers: Vec<[Exit; 2]>,
    reach: Vec<usize>,
}

impl PlainMaze {
    pub fn random(random: &mut Random) -> Self {
        let lopsided = random.chance(40);
        let mut valves = (0..2 + random.below(6)).map(|_| valve(lopsided, random)).collect_vec();
        if random.chance(40) {
            valves[0] = (vec![vec![]], 1);
        }
        let exits = valves
            .iter()
            .enumerate()
            .flat_map(|(junction, valve)| (0..valve.0.len()).map(move |exit| [junction, exit]));
        let mut exits = exits.collect_vec();
        random.shuffle(&mut exits);
        let all: Vec<[Exit; 2]> = exits
            .chunks_exact(2)
            .map(|ends| [ends[0], ends[1]])
            .filter(|_| random.chance(95))
            .collect();
        let (sprinkled, reached, one_way) =
            (random.below(50), random.below(3) * 20, random.below(2) * 25);
        let sprinklers = all.iter().copied().filter(|_| random.chance(sprinkled)).collect();
        let (one_way, pipes) = all.into_iter().partition(|_| random.chance(one_way));
        let source = (0, (valves[0].0.len() == 1 || random.chance(50)).then_some(0));
        let reach = (1..valves.len()).filter(|_| random.chance(reached)).collect();
        Self { valves, pipes, one_way, source, sprinklers, reach }
    }

    /// Any maze in the form that `generate` writes.
    pub fn from_json(maze: &Value) -> Self {
        let valve = |junction: &Value| {
            let ports: Vec<Vec<i64>> =
                serde_json::from_value(junction["connections"].clone()).unwrap();
            let turned = |offsets: &Vec<i64>| {
                offsets
                    .iter()
                    .map(|offset| offset.rem_euclid(ports.len() as i64) as usize)
                    .collect()
            };
            (
                ports.iter().map(turned).collect(),
                junction["max_spin"].as_u64().map_or(ports.len(), |spins| spins as usize),
            )
        };
        let pairs = |key: &str| serde_json::from_value(maze[key].clone()).unwrap_or_default();
        let [junction, exit]: Exit = serde_json::from_value(maze["source"].clone()).unwrap();
        Self {
            valves: maze["junctions"].as_array().unwrap().iter().map(valve).collect(),
            pipes: pairs("pipes"),
            one_way: pairs("one_way"),
            source: (junction, Some(exit)),
            sprinklers: pairs("sprinklers"),
            reach: Vec::new(),
        }
    }

    pub fn text(&self) -> String {
        let junctions = self
            .valves
            .iter()
            .map(|(ports, spins)| json!({"connections": ports, "max_spin": spins}));
        let source = match self.source {
            (junction, Some(exit)) => json!([junction, exit]),
            (junction, None) => json!({"junction": junction}),
        };
        json!({"puzzle": "valves", "junctions": junctions.collect_vec(), "pipes": self.pipes, "one_way": self.one_way,
               "source": source, "sprinklers": self.sprinklers, "reach": self.reach})
        .to_string()
    }

    /// Each solution with its wet exits.
    pub fn solutions(&self) -> BTreeMap<Vec<u32>, BTreeSet<Exit>> {
        let both_ways = self.pipes.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let leads_to: BTreeMap<Exit, Exit> =
            both_ways.chain(self.one_way.iter().map(|&[a, b]| (a, b))).collect();
        let settings = self.valves.iter().map(|valve| 0..valve.1 as u32).multi_cartesian_product();
        let flooded = settings.map(|spins| {
            let wet = self.flood(&spins, &leads_to);
            (spins, wet)
        });
        let solves = |wet: &BTreeSet<Exit>| {
            self.sprinklers.iter().all(|ends| ends.iter().any(|end| wet.contains(end)))
                && self.reach.iter().all(|&junction| wet.iter().any(|exit| exit[0] == junction))
        };
        flooded.filter(|(_, wet)| solves(wet)).collect()
    }

    fn flood(&self, spins: &[u32], leads_to: &BTreeMap<Exit, Exit>) -> BTreeSet<Exit> {
        let feeds = |[junction, exit]: Exit| {
            let ports = &self.valves[junction].0;
            let offsets = &ports[(exit + spins[junction] as usize) % ports.len()];
            offsets.iter().map(move |offset| [junction, (exit + offset) % ports.len()])
        };
        let (source, only) = self.source;
        let sprung = |exit: &Exit| {
            only.map_or_else(|| feeds(*exit).next().is_some(), |only| exit[1] == only)
        };
        let mut pending = (0..self.valves[source].0.len())
            .map(|exit| [source, exit])
            .filter(sprung)
            .collect_vec();
        let mut wet = BTreeSet::new();
        while let Some(exit) = pending.pop() {
            if wet.insert(exit) {
                pending.extend(leads_to.get(&exit).copied().into_iter().flat_map(feeds));
            }
        }
        wet
    }
}

fn valve(lopsided: bool, random: &mut Random) -> (Vec<Vec<usize>>, usize) {
    let exits = 2 + random.below(3) + usize::from(random.chance(10));
    let group = (0..exits).map(|_| random.below(2) + usize::from(random.chance(15))).collect_vec();
    let (at_random, reflects) = (lopsided && random.chance(60), random.chance(25));
    let mut feeds = |port: usize, offset: usize| match at_random {
        true => random.chance(40),
        false => group[port] == group[(port + offset) % exits] && (offset > 0 || reflects),
    };
    let ports =
        (0..exits).map(|port| (0..exits).filter(|&offset| feeds(port, offset)).collect()).collect();
    (ports, if random.chance(60) { exits.min(4) } else { 1 + random.below(exits) })
}
