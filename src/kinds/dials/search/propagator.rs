//! Propagation: which turns of the next dial leave every column able to reach the target.
//!
//! Taken alone, a column is a small automaton. Its state is the rings still open and the sum still
//! needed, and each dial's position is a letter. All columns share that automaton. `Tables` holds,
//! for each state, the positions of the next two dials that keep the target within reach. With the
//! second dial counted from the first, another column only shifts where the table is read. So one
//! vector AND for each column tests all the turns of two dials.
//!
//! Where the tables would be too large, `Intervals` only compares what a column needs with the
//! least and the most that its open places can show.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::Budget;
use crate::kinds::dials::dial::{Dial, Number};
use crate::kinds::dials::stack::Stack;

/// The state of the columns while dials are assigned from the top down. A column is *dead* once it
/// cannot reach the target. Every turn here is an offset from the top dial.
pub(super) trait Propagator {
    /// Gives `dial` a turn, and forgets the turns of the dials under it.
    fn assign(&mut self, dial: usize, turn: usize);

    /// Replaces `turns` by those of `dial` that may lead to a solution, given the dials above.
    /// A turn of the bottom dial is listed only if it does.
    fn candidates(&mut self, dial: usize, turns: &mut Vec<usize>);

    /// How many columns are known to be dead once `dial` is assigned.
    fn dead(&self, dial: usize) -> usize;

    /// Describes the subproblem under `dial`, once it is assigned. Equal keys have equal solutions.
    fn key(&self, dial: usize) -> Vec<Number>;
}

/// The strongest propagator that the puzzle and the memory allow, with the top dial assigned.
pub(super) fn propagator<'a>(stack: &'a Stack, budget: &Budget) -> Box<dyn Propagator + 'a> {
    let mut propagator: Box<dyn Propagator> = match Tables::new(stack, budget) {
        Some(tables) => Box::new(tables),
        None => Box::new(Intervals::new(stack)),
    };
    propagator.assign(0, 0);
    propagator
}

/// The least and the most that a place can show.
#[derive(Clone, Copy, Default)]
struct Interval {
    least: Number,
    most: Number,
}

/// For each dial and ring, the interval of a place that is open when that dial is assigned. The
/// last row is for places that stay open.
fn intervals(stack: &Stack) -> Vec<Vec<Interval>> {
    let mut intervals = vec![vec![Interval::default(); stack.rings]; stack.dials.len() + 1];
    for (index, dial) in stack.dials.iter().enumerate().rev() {
        let interval = |(ring, under): (usize, &Interval)| {
            let places = (0..stack.columns).map(|column| dial.number(ring, column));
            Interval {
                least: places.clone().map(|place| place.unwrap_or(under.least)).min().unwrap_or(0),
                most: places.map(|place| place.unwrap_or(under.most)).max().unwrap_or(0),
            }
        };
        intervals[index] = intervals[index + 1].iter().enumerate().map(interval).collect();
    }
    intervals
}

/// A column is dead when what it still needs lies outside the intervals of its open places.
struct Intervals<'a> {
    stack: &'a Stack,
    intervals: Vec<Vec<Interval>>,
    /// For each place, column by column, the dial whose number shows there, or `OPEN`.
    covered_by: Vec<u16>,
    /// What each column needs before each dial is assigned, and after the last.
    needs: Vec<Vec<Number>>,
    dead: Vec<usize>,
}

const OPEN: u16 = u16::MAX;

impl<'a> Intervals<'a> {
    fn new(stack: &'a Stack) -> Self {
        Self {
            stack,
            intervals: intervals(stack),
            covered_by: vec![OPEN; stack.columns * stack.rings],
            needs: vec![vec![stack.target; stack.columns]; stack.dials.len() + 1],
            dead: vec![0; stack.dials.len()],
        }
    }

    /// Applies a turn of `dial` to one column, and tells whether that may still reach the target.
    fn assign_column(&mut self, dial: usize, turn: usize, column: usize) -> bool {
        let Stack { columns, rings, .. } = *self.stack;
        let position = if column < turn { column + columns - turn } else { column - turn };
        let mut need = self.needs[dial][column];
        let mut rest = Interval::default();
        for (ring, cover) in self.covered_by[column * rings..][..rings].iter_mut().enumerate() {
            if usize::from(*cover) < dial {
                continue;
            }
            if let Some(number) = self.stack.dials[dial].number(ring, position) {
                *cover = dial as u16;
                need -= number;
            } else {
                *cover = OPEN;
                rest.least += self.intervals[dial + 1][ring].least;
                rest.most += self.intervals[dial + 1][ring].most;
            }
        }
        self.needs[dial + 1][column] = need;
        (rest.least..=rest.most).contains(&need)
    }
}

impl Propagator for Intervals<'_> {
    fn assign(&mut self, dial: usize, turn: usize) {
        let columns = 0..self.stack.columns;
        self.dead[dial] = columns.filter(|&column| !self.assign_column(dial, turn, column)).count();
    }

    fn candidates(&mut self, dial: usize, turns: &mut Vec<usize>) {
        let columns = self.stack.columns;
        turns.clear();
        for turn in 0..columns {
            if (0..columns).all(|column| self.assign_column(dial, turn, column)) {
                turns.push(turn);
            }
        }
    }

    fn dead(&self, dial: usize) -> usize {
        self.dead[dial]
    }

    fn key(&self, dial: usize) -> Vec<Number> {
        let is_open = |cover: u16| Number::from(usize::from(cover) > dial);
        let open = |places: &[u16]| places.iter().fold(0, |bits, &it| bits << 1 | is_open(it));
        self.needs[dial + 1].iter().copied().chain(self.covered_by.chunks(63).map(open)).collect()
    }
}

/// A set of turns, with a bit for each.
type Turns = u32;
/// A set of rings, with a bit for each.
type Rings = u128;
/// A column's state between two dials.
type State = u32;

/// The state of a column that cannot reach the target.
const DEAD: State = 0;
const MOST_COLUMNS: usize = Turns::BITS as usize;
const LANES: usize = 8;
/// Past this many transitions, building the tables costs more than it is likely to save.
const MOST_TRANSITIONS: usize = 1 << 21;
const BYTES_PER_TRANSITION: usize = 64;

/// One dial's part of the automaton. Each state has a row, whose entry `shift` is for a dial turned
/// `shift` columns past the column in question. Each row is stored twice, so no index has to wrap.
struct Level {
    next: Vec<State>,
    /// The turns of the dial below, counted from this one's, after which the column is not dead.
    onward: Vec<Turns>,
}

struct Tables {
    columns: usize,
    levels: Vec<Level>,
    /// Each column's state before each dial is assigned, and after the last.
    states: Vec<[State; MOST_COLUMNS]>,
}

impl Tables {
    /// Returns `None` if there are too many columns or rings, or too many different sums.
    fn new(stack: &Stack, budget: &Budget) -> Option<Self> {
        let columns = stack.columns;
        if columns > MOST_COLUMNS || stack.rings > Rings::BITS as usize {
            return None;
        }
        // Minimise the automaton from the bottom up, by merging the states that have equal rows.
        let mut merged = vec![DEAD, 1];
        let mut alive_below = vec![0, Turns::MAX];
        let mut levels = Vec::new();
        for transitions in explore(stack, budget)?.iter_mut().rev() {
            transitions.iter_mut().for_each(|state| *state = merged[*state as usize]);
            let mut known = FxHashMap::default();
            let mut level = Level { next: Vec::new(), onward: Vec::new() };
            let mut alive = Vec::new();
            let merge = |row| {
                *known.entry(row).or_insert_with(|| {
                    alive.push(level.push_row(row, &alive_below));
                    alive.len() as State - 1
                })
            };
            merged = transitions.chunks(columns).map(merge).collect();
            level.onward.extend([0; LANES]);
            levels.push(level);
            alive_below = alive;
        }
        debug_assert_eq!(merged[DEAD as usize], DEAD);
        levels.reverse();
        let states = vec![[merged[1]; MOST_COLUMNS]; levels.len() + 1];
        Some(Self { columns, levels, states })
    }

    /// The turns of `dial` that some turn of the next dial can follow in every column. A fixed
    /// width lets the compiler keep them all in vector registers.
    fn supported<const WIDTH: usize>(&self, dial: usize) -> Turns {
        let onward = &self.levels[dial].onward;
        let mut common = [Turns::MAX; WIDTH];
        for start in Self::starts(self.columns, &self.states[dial]) {
            for (common, onward) in common.iter_mut().zip(&onward[start..start + WIDTH]) {
                *common &= onward;
            }
        }
        let supported =
            (0..WIDTH).fold(0, |turns, turn| turns | Turns::from(common[turn] != 0) << turn);
        supported & Turns::MAX >> (MOST_COLUMNS - self.columns)
    }

    /// Where each column reads its table for a turn of 0.
    fn starts(columns: usize, states: &[State]) -> impl Iterator<Item = usize> {
        let start = move |(column, &state)| (2 * state as usize + 1) * columns - column;
        states[..columns].iter().enumerate().map(start)
    }
}

impl Level {
    /// Adds a state, and returns the shifts after which it is not dead.
    fn push_row(&mut self, row: &[State], alive_below: &[Turns]) -> Turns {
        let onward = row.iter().enumerate().map(|(shift, &next)| {
            let alive = u64::from(alive_below[next as usize]);
            ((alive << row.len() | alive) >> shift & ((1 << row.len()) - 1)) as Turns
        });
        for _ in 0..2 {
            self.next.extend(row);
            self.onward.extend(onward.clone());
        }
        row.iter().rev().fold(0, |alive, &next| alive << 1 | Turns::from(next != DEAD))
    }
}

/// For each dial, the transitions of every reachable state that the intervals do not rule out.
/// State 1 is the initial state above the top dial, and the accepting state under the bottom one.
fn explore(stack: &Stack, budget: &Budget) -> Option<Vec<Vec<State>>> {
    let mut states = vec![(Rings::MAX >> (Rings::BITS as usize - stack.rings), stack.target)];
    let mut levels = Vec::new();
    let mut room = MOST_TRANSITIONS;
    for (index, (dial, intervals)) in stack.dials.iter().zip(&intervals(stack)[1..]).enumerate() {
        room = room.checked_sub(states.len() * stack.columns)?;
        let bytes = (MOST_TRANSITIONS - room) * BYTES_PER_TRANSITION;
        budget.reserve(bytes as u64, "the tables").ok()?;
        let is_bottom = index + 1 == stack.dials.len();
        let mut effects = FxHashMap::default();
        let mut known = FxHashMap::default();
        let mut transitions = vec![DEAD; stack.columns];
        for (open, need) in std::mem::take(&mut states) {
            let effects =
                effects.entry(open).or_insert_with(|| Effect::all(stack, dial, open, intervals));
            transitions.extend(effects.iter().map(|effect| {
                let need = need - effect.shown;
                if !(effect.rest.least..=effect.rest.most).contains(&need) {
                    return DEAD;
                }
                match known.entry((if is_bottom { 0 } else { effect.open }, need)) {
                    Entry::Occupied(state) => *state.get(),
                    Entry::Vacant(new) => {
                        states.push(*new.key());
                        *new.insert(states.len() as State)
                    }
                }
            }));
        }
        levels.push(transitions);
    }
    Some(levels)
}

/// What one position of a dial does to a column with certain rings open.
struct Effect {
    shown: Number,
    open: Rings,
    /// What the rings that stay open can still add.
    rest: Interval,
}

impl Effect {
    fn all(stack: &Stack, dial: &Dial, open: Rings, intervals: &[Interval]) -> Vec<Self> {
        let effect = |shift| {
            let position = (stack.columns - shift) % stack.columns;
            let mut effect = Self { shown: 0, open: 0, rest: Interval::default() };
            for (ring, interval) in
                intervals.iter().enumerate().filter(|(ring, _)| open >> ring & 1 == 1)
            {
                if let Some(number) = dial.number(ring, position) {
                    effect.shown += number;
                } else {
                    effect.open |= 1 << ring;
                    effect.rest.least += interval.least;
                    effect.rest.most += interval.most;
                }
            }
            effect
        };
        (0..stack.columns).map(effect).collect()
    }
}

impl Propagator for Tables {
    fn assign(&mut self, dial: usize, turn: usize) {
        let (above, below) = self.states.split_at_mut(dial + 1);
        let next = &self.levels[dial].next[turn..];
        for (state, start) in below[0].iter_mut().zip(Self::starts(self.columns, &above[dial])) {
            *state = next[start];
        }
    }

    fn candidates(&mut self, dial: usize, turns: &mut Vec<usize>) {
        let mut candidates = match self.columns.div_ceil(LANES) {
            1 => self.supported::<LANES>(dial),
            2 => self.supported::<{ 2 * LANES }>(dial),
            3 => self.supported::<{ 3 * LANES }>(dial),
            _ => self.supported::<{ 4 * LANES }>(dial),
        };
        turns.clear();
        while candidates != 0 {
            turns.push(candidates.trailing_zeros() as usize);
            candidates &= candidates - 1;
        }
    }

    fn dead(&self, dial: usize) -> usize {
        self.states[dial + 1][..self.columns].iter().filter(|&&state| state == DEAD).count()
    }

    fn key(&self, dial: usize) -> Vec<Number> {
        self.states[dial + 1][..self.columns].iter().map(|&state| state.into()).collect()
    }
}
