//! A valve: which ports feed which, and the spins that it may take.

use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::Cube;

/// The most exits that a junction may have, so that a set of its spins fits a word.
pub(crate) const MAX_EXITS: usize = 64;

/// Some of one junction's exits: bit `e` stands for exit `e`.
pub(super) type Exits = u64;

/// The positions of a word's one bits, ascending.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Some of one valve's spins: bit `s` stands for spin `s`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spins(pub u64);

impl Spins {
    pub const NONE: Self = Self(0);

    pub fn only(spin: usize) -> Self {
        Self(1 << spin)
    }

    /// The spins that a cube allows a junction.
    pub fn within(cube: &Cube, junction: usize) -> Self {
        cube.values(junction).map(|spin| spin as usize).collect()
    }

    pub fn contains(self, spin: usize) -> bool {
        self.0 >> spin & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// The spins in ascending order.
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        ones(self.0)
    }
}

impl FromIterator<usize> for Spins {
    fn from_iter<I: IntoIterator<Item = usize>>(spins: I) -> Self {
        spins.into_iter().map(Self::only).fold(Self::NONE, Self::bitor)
    }
}

impl BitAnd for Spins {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Spins {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Spins {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for Spins {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// At spin `s`, port `(e + s) % exits` faces exit `e`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Valve {
    /// For each port, how far clockwise the exits that it feeds are: ascending, below `exits()`.
    /// There are 1 to [`MAX_EXITS`] ports.
    pub connections: Vec<Vec<usize>>,
    /// The number of spins that it may take, from 1 to `exits()`.
    pub max_spin: usize,
}

impl Valve {
    /// A valve that may take every spin. Offsets count modulo the number of ports.
    pub fn new(offsets: &[Vec<i64>]) -> Self {
        let exits = offsets.len();
        let tidy = |offsets: &Vec<i64>| {
            let mut tidy: Vec<usize> =
                offsets.iter().map(|o| o.rem_euclid(exits as i64) as usize).collect();
            tidy.sort_unstable();
            tidy.dedup();
            tidy
        };
        Self { connections: offsets.iter().map(tidy).collect(), max_spin: exits }
    }

    /// A valve in which, at spin 0, each exit of a group feeds the others. No spin repeats another.
    pub fn joining(exits: usize, groups: &[Vec<usize>]) -> Self {
        let mut offsets = vec![Vec::new(); exits];
        for group in groups {
            for &port in group {
                let others = group.iter().filter(|&&other| other != port);
                offsets[port].extend(others.map(|&other| other as i64 - port as i64));
            }
        }
        Self::new(&offsets).without_repeats()
    }

    pub fn without_repeats(self) -> Self {
        Self { max_spin: self.period(), ..self }
    }

    /// This valve, turned to `spin` and unable to turn again.
    pub fn fixed_at(&self, spin: usize) -> Self {
        let mut connections = self.connections.clone();
        connections.rotate_left(spin);
        Self { connections, max_spin: 1 }
    }

    /// Whether no port feeds anything.
    pub fn is_dead_end(&self) -> bool {
        self.connections.iter().all(Vec::is_empty)
    }

    pub fn exits(&self) -> usize {
        self.connections.len()
    }

    pub fn spins(&self) -> Spins {
        (0..self.max_spin).collect()
    }

    /// The fewest notches after which the valve is the same again.
    pub fn period(&self) -> usize {
        let exits = self.exits();
        let same_after = |notches: &usize| {
            (0..exits)
                .all(|port| self.connections[port] == self.connections[(port + notches) % exits])
        };
        (1..exits).find(same_after).unwrap_or(exits)
    }

    /// The exits that water leaves by when it enters by `entrance`.
    pub fn feeds(&self, spin: usize, entrance: usize) -> impl Iterator<Item = usize> + '_ {
        let exits = self.exits();
        debug_assert!(spin < exits && entrance < exits);
        // A division here would be most of the time of a flood.
        let round = move |sum: usize| if sum < exits { sum } else { sum - exits };
        self.connections[round(entrance + spin)].iter().map(move |offset| round(entrance + offset))
    }

    /// The spins at which the port that faces `exit` feeds anything.
    pub fn opening(&self, exit: usize) -> Spins {
        (0..self.max_spin).filter(|&spin| self.feeds(spin, exit).next().is_some()).collect()
    }

    /// Whether some port sends water back the way it came.
    pub fn reflects(&self) -> bool {
        self.connections.iter().any(|offsets| offsets.contains(&0))
    }

    /// The groups of ports that the valve joins. Gives nothing if some port feeds one that does not
    /// feed the same ports. A port may or may not feed itself.
    pub fn groups(&self) -> Option<Vec<Vec<usize>>> {
        let group_of = |port: usize| {
            let fed = self.feeds(0, port);
            fed.flat_map(|other| [port, other]).collect::<BTreeSet<_>>()
        };
        let by_port: Vec<_> = (0..self.exits()).map(group_of).collect();
        let symmetric =
            by_port.iter().all(|group| group.iter().all(|&port| by_port[port] == *group));
        let once_each =
            by_port.iter().enumerate().filter(|(port, group)| group.first() == Some(port));
        symmetric.then(|| once_each.map(|(_, group)| group.iter().copied().collect()).collect())
    }
}
