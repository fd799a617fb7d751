//! Solves a wide problem one small window at a time.
//!
//! The choices of the problem are the nodes of a graph, and its rules tie neighbours together. A
//! solver that is given all of it takes time that grows with the square of the size, because each
//! restart and each long backjump undoes work far from the conflict. Small formulas do not.
//!
//! So the graph is cut into *blocks*, which get their values one after another. A choice without a
//! value is assumed to do whatever its neighbours need. That may prove too much to ask, so a block's
//! *window* also reopens a *border* of the choices around it. If the window has no model, or the
//! solver finds none soon, the border doubles.
//!
//! A window that fails proves nothing, unless it also fails in isolation, with no value outside it.
//! Otherwise the caller falls back on the whole formula in the end. Effort is counted in conflicts
//! and not in time, so every run gives the same values.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Formula, Sat};
use crate::Result;

/// Up to this many choices, the whole formula is as quick as windows.
const MOST_WITHOUT_WINDOWS: usize = 600;

const CONFLICTS_PER_CHOICE: usize = 20;

/// Few windows fail with a border of this many blocks, so one that does may show a real fault.
const BLOCKS_BEFORE_ISOLATING: usize = 8;

/// A border may grow to half of all choices, or to this many.
const WIDEST_BORDER_AT_LEAST: usize = 2500;

type Values = [Option<usize>];

/// The choices that one formula is about.
pub(crate) struct Window<'a> {
    /// The choices that are to get values: a block and its border.
    pub free: &'a [usize],
    /// Choices that keep their values, but whose consequences the formula must work out anew.
    pub rim: &'a [usize],
    /// Whether all other choices count as having no value. The formula must then have a model if
    /// the problem has a solution, and the values that it gives are not used.
    pub is_isolated: bool,
    values: &'a Values,
}

impl Window<'_> {
    /// The value that a choice which is not free keeps, if any.
    pub fn kept(&self, choice: usize) -> Option<usize> {
        self.values[choice].filter(|_| !self.is_isolated)
    }
}

/// The rules of a problem, as they apply to a window.
pub(crate) trait WindowRules {
    /// Values for the free choices that keep the rules, found with the empty `formula`.
    fn solve(&mut self, window: &Window, formula: &mut Formula) -> Result<Option<Vec<usize>>>;
}

/// How many choices go into each part of a window.
#[derive(Clone, Copy)]
pub(crate) struct WindowSizes {
    pub block: usize,
    /// The first border, in per cent of the block.
    pub border_percent: usize,
    /// Whether all the choices with values that are connected to a window are its rim.
    pub has_rim: bool,
}

/// What windows made of a problem.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The value of each choice.
    Solved(Vec<usize>),
    /// There is no solution.
    Refuted,
    /// Nothing is known.
    GaveUp,
}

/// Whether to use windows for so many choices. They need a solver that can be made to give up.
pub(crate) fn pay_off(choices: usize, sat: &Sat) -> bool {
    sat.is_incremental() && choices > MOST_WITHOUT_WINDOWS
}

/// Fills in the `values` that are missing, and changes others where it must. The blocks close in on
/// the choice `last`, so those still without values stay connected to it.
pub(crate) fn solve(
    neighbours: &[Vec<usize>],
    values: Vec<Option<usize>>,
    last: usize,
    sizes: WindowSizes,
    rules: &mut dyn WindowRules,
    sat: &Sat,
) -> Result<Outcome> {
    let seen = FixedBitSet::with_capacity(values.len());
    let mut sweep = Sweep { neighbours, values, sizes, rules, sat, seen };
    for block in sweep.blocks(last) {
        if let Some(failure) = sweep.solve_block(&block)? {
            return Ok(failure);
        }
    }
    Ok(Outcome::Solved(sweep.values.into_iter().flatten().collect()))
}

/// What became of one window.
enum Attempt {
    Model(Vec<usize>),
    NoModel,
    TooHard,
}

struct Sweep<'a> {
    neighbours: &'a [Vec<usize>],
    values: Vec<Option<usize>>,
    sizes: WindowSizes,
    rules: &'a mut dyn WindowRules,
    sat: &'a Sat,
    /// Empty between searches, so that a search costs no more than what it visits.
    seen: FixedBitSet,
}

impl Sweep<'_> {
    /// Cuts the choices without values into bands by their distance from `last`, and each band
    /// into blocks. The farthest band comes first.
    fn blocks(&mut self, last: usize) -> Vec<Vec<usize>> {
        let mut layers = self.layers(last);
        for layer in &mut layers {
            layer.retain(|&choice| self.values[choice].is_none());
        }
        // On a grid a layer runs along a diagonal, and this many make a block about square.
        let depth = self.sizes.block.saturating_mul(2).isqrt();
        let mut blocks = Vec::new();
        let mut in_band = FixedBitSet::with_capacity(self.values.len());
        while !layers.is_empty() {
            let (mut band, mut taken) = (Vec::new(), 0);
            while (taken < depth || band.len() < self.sizes.block)
                && let Some(layer) = layers.pop()
            {
                band.extend(layer);
                taken += 1;
            }
            in_band.extend(band.iter().copied());
            let mut along = Vec::new();
            for &start in &band {
                if in_band[start] {
                    // The choice farthest from any other lies at one end of the band.
                    let piece = self.nearest(&[start], usize::MAX, |_, choice| in_band[choice]);
                    let end = &piece[piece.len() - 1..];
                    let piece = self.nearest(end, usize::MAX, |_, choice| in_band[choice]);
                    piece.iter().for_each(|&choice| in_band.remove(choice));
                    along.extend(piece);
                }
            }
            let count = (along.len() / self.sizes.block).max(1);
            blocks.extend(along.chunks(along.len().div_ceil(count).max(1)).map(<[_]>::to_vec));
        }
        blocks
    }

    /// The choices by their distance from `first`, followed by the layers of any other components.
    fn layers(&self, first: usize) -> Vec<Vec<usize>> {
        let mut seen = FixedBitSet::with_capacity(self.values.len());
        let mut layers = Vec::new();
        for start in std::iter::once(first).chain(0..self.values.len()) {
            let mut layer = Vec::from_iter((!seen.put(start)).then_some(start));
            while !layer.is_empty() {
                let around = layer.iter().flat_map(|&choice| &self.neighbours[choice]);
                let next = around.copied().filter(|&choice| !seen.put(choice)).collect();
                layers.push(std::mem::replace(&mut layer, next));
            }
        }
        layers
    }

    /// `starts`, then the choices nearest to them, `count` in all. The search passes only through
    /// those that it `admits`.
    fn nearest(
        &mut self,
        starts: &[usize],
        count: usize,
        admits: impl Fn(&Values, usize) -> bool,
    ) -> Vec<usize> {
        let mut found = starts.to_vec();
        self.seen.extend(starts.iter().copied());
        let mut next = 0;
        while next < found.len() && found.len() < count {
            for &choice in &self.neighbours[found[next]] {
                if admits(&self.values, choice) && !self.seen.put(choice) {
                    found.push(choice);
                }
            }
            next += 1;
        }
        found.iter().for_each(|&choice| self.seen.remove(choice));
        found.truncate(count);
        found
    }

    /// Tries ever wider borders, and gives the outcome of the whole problem if none will do.
    fn solve_block(&mut self, block: &[usize]) -> Result<Option<Outcome>> {
        let mut border = (block.len() * self.sizes.border_percent).div_ceil(100);
        loop {
            let size = block.len() + border;
            let count = if self.sizes.has_rim { usize::MAX } else { size };
            let choices = self.nearest(block, count, |values, choice| values[choice].is_some());
            let (free, rim) = choices.split_at(size.min(choices.len()));
            let attempt = self.attempt(free, rim, false)?;
            if let Attempt::Model(values) = attempt {
                for (&choice, value) in free.iter().zip_eq(values) {
                    self.values[choice] = Some(value);
                }
                return Ok(None);
            }
            let has_all = free.len() < size;
            if let Attempt::NoModel = attempt
                && (has_all || border / BLOCKS_BEFORE_ISOLATING >= self.sizes.block)
                && let Attempt::NoModel = self.attempt(free, &[], true)?
            {
                return Ok(Some(Outcome::Refuted));
            }
            border *= 2;
            if has_all || border > WIDEST_BORDER_AT_LEAST.max(self.values.len() / 2) {
                return Ok(Some(Outcome::GaveUp));
            }
        }
    }

    fn attempt(&mut self, free: &[usize], rim: &[usize], is_isolated: bool) -> Result<Attempt> {
        let conflicts = (free.len() + rim.len()) * CONFLICTS_PER_CHOICE;
        let mut formula = self.sat.formula_within(conflicts as u32)?;
        let window = Window { free, rim, is_isolated, values: &self.values };
        match self.rules.solve(&window, &mut formula) {
            Ok(values) => Ok(values.map_or(Attempt::NoModel, Attempt::Model)),
            // Unless the job's own budget is spent, the solver gave up on the window.
            Err(error) if error.is_limit() => self.sat.budget().check().map(|()| Attempt::TooHard),
            Err(error) => Err(error),
        }
    }
}
