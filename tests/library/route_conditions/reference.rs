//! Brute force: every walk of a puzzle, a step at a time, with the atoms that it has made true.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use puzzlesat::{Instance, Rules};

use crate::common::read_with;

type Cell = (i64, i64);
/// A cell, and perhaps a minute.
type Atom = (Cell, Option<u64>);

const WAYS: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const LATEST_MINUTE: u64 = 9;

/// A condition over the atoms of a case.
#[derive(Clone, Debug)]
pub enum Condition {
    Atom(usize),
    Not(Box<Self>),
    Joined(&'static str, Vec<Self>),
    Counted(&'static str, usize, Vec<Self>),
}

impl Condition {
    fn holds(&self, truths: u32) -> bool {
        let count = |terms: &[Self]| terms.iter().filter(|term| term.holds(truths)).count();
        match self {
            Self::Atom(atom) => truths >> atom & 1 == 1,
            Self::Not(term) => !term.holds(truths),
            Self::Joined("and", terms) => count(terms) == 2,
            Self::Joined("or", terms) => count(terms) > 0,
            Self::Joined(_, terms) => !terms[0].holds(truths) || terms[1].holds(truths),
            Self::Counted("atmost", limit, terms) => count(terms) <= *limit,
            Self::Counted("atleast", limit, terms) => count(terms) >= *limit,
            Self::Counted(_, limit, terms) => count(terms) == *limit,
        }
    }

    fn text(&self, atoms: &[Atom]) -> String {
        let all = |terms: &[Self], gap: &str| terms.iter().map(|it| it.text(atoms)).join(gap);
        match self {
            Self::Atom(atom) => match atoms[*atom] {
                ((row, column), None) => format!("visits({row}, {column})"),
                ((row, column), Some(minute)) => format!("visits({row}, {column}, {minute})"),
            },
            Self::Not(term) => format!("not {}", term.text(atoms)),
            Self::Joined(word, terms) => format!("({})", all(terms, &format!(" {word} "))),
            Self::Counted(word, limit, terms) => format!("{word}({limit}, {})", all(terms, ", ")),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Blizzard { trips: i64 },
    Crucible { min_run: i64, max_run: i64 },
}

#[derive(Clone, Debug)]
pub struct Case {
    pub kind: Kind,
    pub rows: Vec<String>,
    pub atoms: Vec<Atom>,
    pub conditions: Vec<Condition>,
}

/// Where a walk is. A crucible counts the blocks of its run, and a walker the trips that are over.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Walk {
    cost: u64,
    cell: Cell,
    heading: Cell,
    count: i64,
    truths: u32,
}

impl Case {
    pub fn instance(&self) -> Instance {
        let rules = match self.kind {
            Kind::Blizzard { trips } => Rules::new().with("trips", trips),
            Kind::Crucible { min_run, max_run } => {
                Rules::new().with("min_run", min_run).with("max_run", max_run)
            }
        };
        read_with(&(self.rows.join("\n") + "\n"), &rules)
    }

    pub fn texts(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| condition.text(&self.atoms)).collect()
    }

    /// The same puzzle with those conditions whose texts are accepted.
    pub fn keeping(&self, keeps: impl Fn(&str) -> bool) -> Self {
        let mut kept = self.clone();
        kept.conditions.retain(|condition| keeps(&condition.text(&self.atoms)));
        kept
    }

    pub fn optimum(&self) -> Option<u64> {
        let (height, width) = self.size();
        let (mut open, mut seen) = (BinaryHeap::from([Reverse(self.start())]), HashSet::new());
        while let Some(Reverse(walk)) = open.pop() {
            let time = match self.kind {
                Kind::Crucible { .. } => 0,
                _ if walk.cost <= LATEST_MINUTE => walk.cost,
                _ => LATEST_MINUTE + 1 + walk.cost % ((height - 2) * (width - 2)) as u64,
            };
            if self.is_solution(walk) {
                return Some(walk.cost);
            } else if seen.insert(Walk { cost: time, ..walk }) {
                open.extend(self.steps(walk).into_iter().map(Reverse));
            }
        }
        None
    }

    /// The number of routes within `bound`, on a map without loops that cost nothing.
    pub fn routes_within(&self, bound: u64) -> usize {
        let (mut open, mut routes) = (vec![self.start()], 0);
        while let Some(walk) = open.pop() {
            routes += usize::from(self.is_solution(walk));
            open.extend(self.steps(walk).into_iter().filter(|next| next.cost <= bound));
        }
        routes
    }

    fn size(&self) -> Cell {
        (self.rows.len() as i64, self.rows[0].len() as i64)
    }

    fn symbol(&self, (row, column): Cell) -> Option<u8> {
        self.rows.get(row as usize)?.as_bytes().get(column as usize).copied()
    }

    fn gap(&self, is_exit: bool) -> Cell {
        let row = if is_exit { self.rows.len() - 1 } else { 0 };
        (row as i64, self.rows[row].find('.').unwrap() as i64)
    }

    fn start(&self) -> Walk {
        let cell =
            if matches!(self.kind, Kind::Blizzard { .. }) { self.gap(false) } else { (0, 0) };
        self.noted(Walk { cost: 0, cell, heading: (0, 0), count: 0, truths: 0 })
    }

    fn noted(&self, walk: Walk) -> Walk {
        let is_true =
            |&(cell, minute): &Atom| cell == walk.cell && minute.is_none_or(|it| it == walk.cost);
        let truths =
            self.atoms.iter().positions(is_true).fold(walk.truths, |all, it| all | 1 << it);
        Walk { truths, ..walk }
    }

    fn is_solution(&self, walk: Walk) -> bool {
        let has_arrived = match self.kind {
            Kind::Blizzard { trips } => walk.count == trips,
            Kind::Crucible { min_run, .. } => {
                (walk.cell.0 + 1, walk.cell.1 + 1) == self.size()
                    && !(1..min_run).contains(&walk.count)
            }
        };
        has_arrived && self.conditions.iter().all(|condition| condition.holds(walk.truths))
    }

    fn is_stormy(&self, (row, column): Cell, minute: i64) -> bool {
        let (height, width) = self.size();
        let back = |place: i64, speed: i64, side: i64| {
            (place - 1 - speed * minute).rem_euclid(side - 2) + 1
        };
        let blows = |(way, &symbol): (&Cell, &u8)| {
            self.symbol((back(row, way.0, height), back(column, way.1, width))) == Some(symbol)
        };
        (1..height - 1).contains(&row) && WAYS.iter().zip(b">v<^").any(blows)
    }

    fn steps(&self, walk: Walk) -> Vec<Walk> {
        let step = |way: Cell| {
            let cell = (walk.cell.0 + way.0, walk.cell.1 + way.1);
            let symbol = self.symbol(cell).filter(|&symbol| symbol != b'#')?;
            match self.kind {
                Kind::Blizzard { trips } => {
                    let count = walk.count + i64::from(cell == self.gap(walk.count % 2 == 0));
                    let is_legal =
                        walk.count < trips && !self.is_stormy(cell, walk.cost as i64 + 1);
                    is_legal.then_some(Walk { cost: walk.cost + 1, cell, count, ..walk })
                }
                Kind::Crucible { min_run, max_run } => {
                    let count = if way == walk.heading { walk.count + 1 } else { 1 };
                    let turns_early = count == 1 && (1..min_run).contains(&walk.count);
                    let reverses = way == (-walk.heading.0, -walk.heading.1);
                    let cost = walk.cost + u64::from(symbol - b'0');
                    let is_legal = way != (0, 0) && count <= max_run && !turns_early && !reverses;
                    is_legal.then_some(Walk { cost, cell, heading: way, count, ..walk })
                }
            }
        };
        WAYS.into_iter().chain([(0, 0)]).filter_map(step).map(|next| self.noted(next)).collect()
    }
}

const ATOMS: usize = 4;

fn condition() -> impl Strategy<Value = Condition> {
    (0..ATOMS).prop_map(Condition::Atom).prop_recursive(2, 5, 3, |term| {
        let joined = (select(&["and", "or", "->"][..]), vec(term.clone(), 2));
        let counted =
            (select(&["atmost", "atleast", "exactly"][..]), 1..=2_usize, vec(term.clone(), 2..=3));
        prop_oneof![
            term.prop_map(|term| Condition::Not(Box::new(term))),
            joined.prop_map(|(word, terms)| Condition::Joined(word, terms)),
            counted.prop_map(|(word, limit, terms)| Condition::Counted(word, limit, terms)),
        ]
    })
}

fn with_conditions(kind: Kind, rows: Vec<String>) -> impl Strategy<Value = Case> {
    let (height, width) = (rows.len() as i64, rows[0].len() as i64);
    let (cell, timed) = match kind {
        Kind::Blizzard { .. } => ((0..height, 1..width - 1), 4),
        Kind::Crucible { .. } => ((0..height, 0..width), 0),
    };
    let atom = (cell, 0..10, 0..=LATEST_MINUTE)
        .prop_map(move |(cell, draw, minute)| (cell, (draw < timed).then_some(minute)));
    (vec(atom, ATOMS), vec(condition(), 1..=3)).prop_map(move |(atoms, conditions)| Case {
        kind,
        rows: rows.clone(),
        atoms,
        conditions,
    })
}

fn rows(
    symbol: impl Strategy<Value = char>,
    width: usize,
    height: usize,
) -> impl Strategy<Value = Vec<String>> {
    vec(vec(symbol, width).prop_map(String::from_iter), height)
}

/// A city in which one of these shares in a hundred blocks costs nothing.
pub fn city(free_percents: &'static [u32]) -> impl Strategy<Value = Case> {
    let side = || select(&[1, 2, 3, 3, 4, 4][..]);
    let map = (side(), side(), select(free_percents)).prop_flat_map(|(width, height, free)| {
        let digit = (0..100_u32, select(&['1', '2', '3'][..]));
        rows(
            digit.prop_map(move |(draw, digit)| if draw < free { '0' } else { digit }),
            width,
            height,
        )
    });
    (map, select(&[(1, 3), (1, 3), (1, 2), (1, 1), (2, 3)][..])).prop_flat_map(
        |(rows, (min_run, max_run))| with_conditions(Kind::Crucible { min_run, max_run }, rows),
    )
}

pub fn valley() -> impl Strategy<Value = Case> {
    (1..=4_usize, 1..=3_usize).prop_flat_map(|(width, height)| {
        let symbol = prop_oneof![3 => Just('.'), 1 => select(&['<', '>', '^', 'v'][..])];
        (0..width, rows(symbol, width, height), 0..width, 1..=3_i64).prop_flat_map(
            move |(entrance, inside, exit, trips)| {
                let wall = |gap| format!("{}.{}", "#".repeat(1 + gap), "#".repeat(width - gap));
                let inside = inside.iter().map(|row| format!("#{row}#"));
                let rows = [wall(entrance)].into_iter().chain(inside).chain([wall(exit)]).collect();
                with_conditions(Kind::Blizzard { trips }, rows)
            },
        )
    })
}
