//! The variables that make up a solution, and what a model says about them.
//!
//! A fact is a family's name and a tuple of integers, such as `at(3, 5, 17)`. Decoders see facts
//! and never variable numbers, so an exported CNF stays readable when its encoder changes.

use smallvec::SmallVec;

use super::{Lit, Model};

/// All numbers of a fact but the last.
pub(crate) type Prefix = SmallVec<[i64; 3]>;

/// Facts that differ by consecutive last numbers and have consecutive variables.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub prefix: Prefix,
    pub start: i64,
    pub length: u32,
    /// The literal at `start`. A run longer than 1 has a positive one.
    pub first: Lit,
}

impl Run {
    pub(crate) fn lit(&self, offset: u32) -> Lit {
        Lit::from_dimacs(self.first.dimacs() + offset as i32)
    }

    fn true_values<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = i64> + 'a {
        let offsets = (0..self.length).filter(|&offset| model.holds(self.lit(offset)));
        offsets.map(|offset| self.start + i64::from(offset))
    }

    fn continues_with(&self, prefix: &[i64], last: i64, lit: Lit) -> bool {
        self.first.dimacs() > 0
            && !self.first.is_constant()
            && self.lit(self.length) == lit
            && self.start + i64::from(self.length) == last
            && *self.prefix == *prefix
    }
}

/// Which literal stands for which fact.
#[derive(Clone, Debug, Default)]
pub(crate) struct SolutionMap {
    families: Vec<(String, Vec<Run>)>,
    sorted: bool,
}

impl SolutionMap {
    pub(crate) fn runs_mut(&mut self, family: &str) -> &mut Vec<Run> {
        self.sorted = false;
        let known = self.families.iter().position(|(name, _)| name == family);
        let index = known.unwrap_or_else(|| {
            self.families.push((family.to_owned(), Vec::new()));
            self.families.len() - 1
        });
        &mut self.families[index].1
    }

    pub(crate) fn record(&mut self, family: &str, numbers: &[i64], lit: Lit) {
        let (&last, prefix) = numbers.split_last().expect("a fact has at least one number");
        let runs = self.runs_mut(family);
        match runs.last_mut() {
            _ if lit == Lit::FALSE => {}
            Some(run) if run.continues_with(prefix, last, lit) => run.length += 1,
            _ => runs.push(Run {
                prefix: Prefix::from_slice(prefix),
                start: last,
                length: 1,
                first: lit,
            }),
        }
    }

    /// Each family with its runs in ascending order.
    pub(crate) fn families(&mut self) -> &[(String, Vec<Run>)] {
        if !self.sorted {
            self.families.iter_mut().for_each(|(_, runs)| runs.sort_unstable());
            self.sorted = true;
        }
        &self.families
    }

    pub(crate) fn facts<'a>(&'a mut self, model: &'a Model) -> Facts<'a> {
        Facts { families: self.families(), model }
    }
}

/// What a model says about the facts that the encoder [recorded](super::Formula::record).
pub struct Facts<'a> {
    families: &'a [(String, Vec<Run>)],
    model: &'a Model,
}

impl<'a> Facts<'a> {
    fn runs(&self, family: &str) -> &'a [Run] {
        self.families.iter().find(|(name, _)| name == family).map_or(&[], |(_, runs)| runs)
    }

    fn runs_at(&self, family: &str, prefix: &[i64]) -> &'a [Run] {
        let runs = self.runs(family);
        let runs = &runs[runs.partition_point(|run| *run.prefix < *prefix)..];
        &runs[..runs.partition_point(|run| *run.prefix == *prefix)]
    }

    /// Whether the encoder declared this family for facts, which tells encodings apart.
    pub fn has(&self, family: &str) -> bool {
        self.families.iter().any(|(name, _)| name == family)
    }

    /// Whether a fact is true. One that was never recorded is false.
    pub fn holds(&self, family: &str, numbers: &[i64]) -> bool {
        let Some((&last, prefix)) = numbers.split_last() else { return false };
        let runs = self.runs_at(family, prefix);
        runs[..runs.partition_point(|run| run.start <= last)].last().is_some_and(|run| {
            let offset = last.abs_diff(run.start);
            offset < u64::from(run.length) && self.model.holds(run.lit(offset as u32))
        })
    }

    /// The last numbers, ascending, of the true facts that begin with `prefix`.
    pub fn values(&self, family: &str, prefix: &[i64]) -> impl Iterator<Item = i64> + use<'a> {
        let model = self.model;
        self.runs_at(family, prefix).iter().flat_map(move |run| run.true_values(model))
    }

    /// Every true fact of a family, ascending, as its leading numbers and its last.
    pub fn all(&self, family: &str) -> impl Iterator<Item = (&'a [i64], i64)> + use<'a> {
        let model = self.model;
        let facts = move |run: &'a Run| run.true_values(model).map(|last| (&*run.prefix, last));
        self.runs(family).iter().flat_map(facts)
    }
}
