//! Sets of solutions that are a product of independent choices.

use std::fmt;
use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Serialize, Serializer};

/// A set of allowed values for each choice, such as the spins of each valve. It stands for every
/// way to pick one allowed value per choice.
///
/// ```
/// let mut cube = puzzlesat::Cube::full([4, 2, 3]);
/// cube.fix(0, 1);
/// cube.forbid(2, 0);
/// assert_eq!(cube.count(), 4u32.into());
/// assert!(cube.contains(&[1, 0, 2]));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cube {
    /// Choice `i` owns the bits `starts[i]..starts[i + 1]`.
    starts: Arc<[usize]>,
    allowed: FixedBitSet,
}

impl Cube {
    /// Allows every value of choices with the given numbers of values.
    pub fn full(domains: impl IntoIterator<Item = u32>) -> Self {
        let mut starts = vec![0];
        let mut end = 0;
        for domain in domains {
            end += domain as usize;
            starts.push(end);
        }
        let mut allowed = FixedBitSet::with_capacity(end);
        allowed.insert_range(..);
        Self { starts: starts.into(), allowed }
    }

    /// A cube over the same choices that allows nothing yet.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self {
            starts: self.starts.clone(),
            allowed: FixedBitSet::with_capacity(self.allowed.len()),
        }
    }

    /// A cube over the same choices that holds just `values`.
    #[must_use]
    pub fn point(&self, values: &[u32]) -> Self {
        let mut point = self.emptied();
        for (choice, &value) in values.iter().enumerate() {
            point.allow(choice, value);
        }
        point
    }

    fn bits(&self, choice: usize) -> Range<usize> {
        self.starts[choice]..self.starts[choice + 1]
    }

    fn bit(&self, choice: usize, value: u32) -> usize {
        assert!(value < self.domain(choice), "choice {choice} has no value {value}");
        self.starts[choice] + value as usize
    }

    /// The number of choices.
    pub fn choices(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many values a choice has, allowed or not.
    pub fn domain(&self, choice: usize) -> u32 {
        self.bits(choice).len() as u32
    }

    /// How many values of a choice are allowed.
    pub fn width(&self, choice: usize) -> u32 {
        self.allowed.count_ones(self.bits(choice)) as u32
    }

    /// Whether a choice may take `value`.
    pub fn allows(&self, choice: usize, value: u32) -> bool {
        value < self.domain(choice) && self.allowed.contains(self.bit(choice, value))
    }

    /// The allowed values of a choice, ascending.
    pub fn values(&self, choice: usize) -> impl Iterator<Item = u32> + '_ {
        (0..self.domain(choice)).filter(move |&value| self.allows(choice, value))
    }

    /// Allows a value.
    pub fn allow(&mut self, choice: usize, value: u32) {
        self.allowed.insert(self.bit(choice, value));
    }

    /// Forbids a value.
    pub fn forbid(&mut self, choice: usize, value: u32) {
        self.allowed.remove(self.bit(choice, value));
    }

    /// Makes `value` the only allowed value of a choice.
    pub fn fix(&mut self, choice: usize, value: u32) {
        self.allowed.remove_range(self.bits(choice));
        self.allow(choice, value);
    }

    /// Forbids the allowed values of a choice that `keep` rejects.
    pub fn retain(&mut self, choice: usize, mut keep: impl FnMut(u32) -> bool) {
        for value in 0..self.domain(choice) {
            if self.allows(choice, value) && !keep(value) {
                self.forbid(choice, value);
            }
        }
    }

    /// Forbids whatever `other`, a cube over the same choices, forbids.
    pub fn intersect(&mut self, other: &Self) {
        self.allowed.intersect_with(&other.allowed);
    }

    /// Gives `choices`, in order, the values that `part` allows to its first choices.
    pub(crate) fn set_choices(&mut self, choices: &[usize], part: &Self) {
        for (own, &choice) in choices.iter().enumerate() {
            self.allowed.remove_range(self.bits(choice));
            part.values(own).for_each(|value| self.allow(choice, value));
        }
    }

    /// The choices, some more than once, of which this cube allows a value that `other` forbids.
    fn wider_choices<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let words = self.allowed.as_slice().iter().zip(other.allowed.as_slice()).enumerate();
        let bits = words.flat_map(|(index, (mine, theirs))| {
            let rests = successors(Some(mine & !theirs), |rest| Some(rest & rest.wrapping_sub(1)));
            let offset = index * usize::BITS as usize;
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| offset + rest.trailing_zeros() as usize)
        });
        bits.map(|bit| self.starts.partition_point(|&start| start <= bit) - 1)
    }

    /// Whether two cubes, neither of them empty, share a combination.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.wider_choices(other)
            .all(|choice| self.values(choice).any(|value| other.allows(choice, value)))
    }

    /// Disjoint cubes that hold what this one does and `other`, which overlaps it, does not.
    pub(crate) fn without(&self, other: &Self) -> Vec<Self> {
        let mut shared = self.clone();
        let cut = |choice| {
            let mut piece = shared.clone();
            piece.retain(choice, |value| !other.allows(choice, value));
            shared.retain(choice, |value| other.allows(choice, value));
            piece
        };
        self.wider_choices(other).dedup().map(cut).collect()
    }

    /// Whether `values` has an allowed value for each choice.
    pub fn contains(&self, values: &[u32]) -> bool {
        values.len() == self.choices()
            && values.iter().enumerate().all(|(choice, &value)| self.allows(choice, value))
    }

    /// The first combination that the cube holds, if it holds any.
    pub fn first(&self) -> Option<Vec<u32>> {
        (0..self.choices()).map(|choice| self.values(choice).next()).collect()
    }

    /// How many combinations the cube holds.
    pub fn count(&self) -> BigUint {
        let mut count = BigUint::from(1u32);
        let mut factor = 1u64;
        for width in (0..self.choices()).map(|choice| u64::from(self.width(choice))) {
            factor = factor.checked_mul(width).unwrap_or_else(|| {
                count *= factor;
                width
            });
        }
        count * factor
    }

    /// Every combination in order, in constant memory.
    pub fn combinations(self) -> impl Iterator<Item = Vec<u32>> {
        let first = self.first();
        successors(first, move |values| {
            let mut values = values.clone();
            self.advance(&mut values, (0..self.choices()).rev()).then_some(values)
        })
    }

    /// Steps `values` to the next combination, in which the first of `choices` changes fastest.
    /// Gives false after the last.
    fn advance(&self, values: &mut [u32], choices: impl Iterator<Item = usize>) -> bool {
        for choice in choices {
            let mut later = values[choice] + 1..self.domain(choice);
            if let Some(value) = later.find(|&value| self.allows(choice, value)) {
                values[choice] = value;
                return true;
            }
            values[choice] = self.values(choice).next().unwrap_or(0);
        }
        false
    }

    /// Visits every combination in order, without allocating, until `visit` fails.
    pub fn expand<E>(&self, mut visit: impl FnMut(&[u32]) -> Result<(), E>) -> Result<(), E> {
        let Some(mut values) = self.first() else { return Ok(()) };
        let open: Vec<usize> = (0..self.choices()).rev().filter(|&c| self.width(c) > 1).collect();
        loop {
            visit(&values)?;
            if !self.advance(&mut values, open.iter().copied()) {
                return Ok(());
            }
        }
    }
}

/// In JSON a cube is the list of allowed values for each choice.
impl Serialize for Cube {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.choices()).map(|choice| self.values(choice).collect_vec()))
    }
}

impl fmt::Debug for Cube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = (0..self.choices()).map(|choice| self.values(choice).collect::<Vec<_>>());
        f.debug_list().entries(choices).finish()
    }
}
