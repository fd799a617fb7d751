//! Tiny puzzles of every kind, each made from a short list of numbers, and their true answers.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use puzzlesat::{Instance, Rules};
use serde_json::json;

use crate::common::read_with;

use crate::blizzard::reference as blizzard;
use crate::crucible::reference as crucible;

const NUMBERS: usize = 12;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Blizzard,
    Crucible,
    Elevator,
    Valves,
    Dials,
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    kind: Kind,
    /// 1 to 3: the trips, the longest run, the capacity or the target.
    rule: usize,
    numbers: [usize; NUMBERS],
}

pub enum Answer {
    Cost(Option<u64>),
    Count(u64),
}

pub fn any() -> impl Strategy<Value = Puzzle> {
    use Kind::*;
    let kind = prop::sample::select(&[Blizzard, Crucible, Elevator, Valves, Dials][..]);
    (kind, 1..=3usize, prop::array::uniform(0..24usize)).prop_map(|(kind, rule, numbers)| Puzzle {
        kind,
        rule,
        numbers,
    })
}

/// Two puzzles that differ in one number.
pub fn similar() -> impl Strategy<Value = (Puzzle, Puzzle)> {
    (any(), 0..NUMBERS, 0..24usize).prop_map(|(puzzle, place, number)| {
        let mut other = puzzle.clone();
        other.numbers[place] = number;
        (puzzle, other)
    })
}

impl Puzzle {
    fn rows(&self, symbols: &str, width: usize) -> Vec<String> {
        let symbol = |&number: &usize| symbols.as_bytes()[number % symbols.len()] as char;
        self.numbers.chunks(width).map(|row| row.iter().map(symbol).collect()).collect()
    }

    /// The floors, from 1 to 3, of three generators and their microchips, which are mostly together.
    fn items(&self) -> Vec<usize> {
        let pair = |numbers: &[usize]| [numbers[0], numbers[usize::from(numbers[2] > 15)]];
        self.numbers.chunks(4).flat_map(pair).map(|number| 1 + number % 3).collect()
    }

    fn text(&self) -> String {
        let numbers = &self.numbers;
        match self.kind {
            Kind::Blizzard => {
                format!("#.###\n#{}#\n###.#\n", self.rows("..<>^v<<", 3).join("#\n#"))
            }
            Kind::Crucible => self.rows("0123459", 4).join("\n"),
            Kind::Elevator => {
                let pairs = (self.items().chunks(2).zip(["a", "b", "c"]))
                    .map(|(at, name)| json!({"name": name, "generator": at[0], "microchip": at[1]}))
                    .collect_vec();
                json!({"floors": 3, "elevator": self.items()[0], "pairs": pairs}).to_string()
            }
            Kind::Valves => {
                let port = |number: usize| (1..3).filter(|by| number & by != 0).collect_vec();
                let valve = |ports: &[usize]| json!({"connections": ports.iter().map(|&it| port(it)).collect_vec()});
                let pipes = (0..4)
                    .map(|at| [[at, 1], [(at + 1) % 4, 0]])
                    .chain([[[0, 2], [2, 2]]])
                    .collect_vec();
                json!({"junctions": numbers.chunks(3).map(valve).collect_vec(), "pipes": pipes,
                    "source": {"junction": 0}, "sprinklers": [pipes[2]], "reach": [self.rule]})
                .to_string()
            }
            Kind::Dials => {
                let ring = |ring: &[usize]| {
                    ring.iter().map(|&it| (it > 14).then_some(it % 2)).collect_vec()
                };
                let rings = numbers.chunks(2).map(ring).collect_vec();
                json!({"target": self.rule % 2, "dials": rings.chunks(2).collect_vec()}).to_string()
            }
        }
    }

    pub fn instance(&self) -> Instance {
        let rule = |name| Rules::new().with(name, self.rule as i64);
        let rules = match self.kind {
            Kind::Blizzard => rule("trips"),
            Kind::Crucible => {
                rule("max_run").with("min_run", 1 + self.numbers[0] as i64 % self.rule as i64)
            }
            Kind::Elevator => rule("capacity"),
            Kind::Valves | Kind::Dials => Rules::new(),
        };
        read_with(&self.text(), &rules)
    }

    pub fn brute_force(&self) -> Answer {
        let count = |domains: &[u32]| {
            let instance = self.instance();
            let settings = domains.iter().map(|&values| 0..values).multi_cartesian_product();
            let solves =
                |values: &Vec<u32>| instance.check(&instance.setting(values).unwrap()).is_ok();
            Answer::Count(settings.filter(solves).count() as u64)
        };
        match self.kind {
            Kind::Blizzard => Answer::Cost(blizzard::fewest_minutes(&self.text(), self.rule)),
            Kind::Crucible => {
                let min_run = self.instance().rules().get("min_run").unwrap();
                Answer::Cost(crucible::least_heat(&self.text(), min_run, self.rule as i64))
            }
            Kind::Elevator => Answer::Cost(self.fewest_steps()),
            Kind::Valves => count(&[3; 4]),
            Kind::Dials => count(&[2, 2, 1]),
        }
    }

    fn fewest_steps(&self) -> Option<u64> {
        let is_safe = |items: &[usize]| {
            items
                .chunks(2)
                .all(|pair| pair[0] == pair[1] || !items.iter().step_by(2).contains(&pair[1]))
        };
        let (mut states, mut seen) = (vec![(self.items()[0], self.items())], BTreeSet::new());
        for steps in 0.. {
            states.retain(|state| is_safe(&state.1) && seen.insert(state.clone()));
            if states.is_empty() || states.iter().any(|state| state.1 == [3; 6]) {
                return (!states.is_empty()).then_some(steps);
            }
            for (from, items) in std::mem::take(&mut states) {
                let loads = items.iter().positions(|&floor| floor == from).powerset().skip(1);
                for (load, to) in loads.cartesian_product([from - 1, from + 1]) {
                    let mut moved = items.clone();
                    load.iter().for_each(|&item| moved[item] = to);
                    states.extend(
                        (load.len() <= self.rule && (1..=3).contains(&to)).then_some((to, moved)),
                    );
                }
            }
        }
        None
    }
}
