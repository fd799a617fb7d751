//! Puzzles whose solutions can be listed and counted.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::{Budget, Cube, Draw, Error, Estimate, Result, Sampling, Value};

/// Takes items one at a time. Whoever produces them stops when it breaks, and passes on its errors.
pub type Emit<'a, T> = dyn FnMut(&T) -> Result<ControlFlow<()>> + 'a;

/// A puzzle whose solution `S` is one value for each of a list of choices.
pub trait Choices<S>: Sync {
    /// What a choice is, such as `valve`.
    fn noun(&self) -> &'static str;

    /// The key of the values in JSON, such as `spins`.
    fn key(&self) -> &'static str;

    /// Every combination of values that the rules let one try.
    fn all(&self) -> Cube;

    /// The value of each choice in a solution.
    fn values(&self, solution: &S) -> Vec<u32>;

    /// What comes of `values`, a combination in [`all`](Self::all), whether or not it is a solution.
    fn setting(&self, values: &[u32]) -> S;

    /// What a person calls a choice, after the noun.
    fn label(&self, choice: usize) -> String {
        choice.to_string()
    }

    /// For values that are not just numbers: each from 0 on, as a word and as JSON. They are the
    /// same for every choice. Listings print them, and locks may use the words.
    fn value_names(&self) -> Vec<(String, Value)> {
        Vec::new()
    }

    /// Generalises the solution `values` to a cube that holds nothing but solutions, the wider the
    /// better. The caller cuts it down to `within`, which holds `values`.
    fn widen(&self, values: &[u32], within: &Cube) -> Cube {
        within.point(values)
    }

    /// Whether the rules alone show that everything in `cube` is a solution. This is part of the
    /// checker, and it may say no to any cube.
    fn holds_throughout(&self, _cube: &Cube) -> bool {
        false
    }

    /// The choices in the order in which shards split on them: those that divide the work first.
    fn split_order(&self) -> Vec<usize> {
        (0..self.all().choices()).collect()
    }

    /// The search engine for listing and counting.
    fn search(&self) -> Option<&dyn ChoiceSearch> {
        None
    }

    /// A way to estimate and to sample where counting is out of reach.
    fn sampler(&self) -> Option<&dyn Sampler> {
        None
    }

    /// A coarser way to tell solutions apart.
    fn classes(&self) -> Option<&dyn Classes> {
        None
    }
}

/// A number of solutions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number, or a lower bound on it if the count was stopped.
    pub solutions: BigUint,
    /// The limit that stopped the count, if one did.
    pub stopped: Option<Error>,
}

impl Tally {
    /// The tally of a count that had found `solutions` when it ended in `ending`. An error other
    /// than a limit is passed on.
    pub fn new(solutions: BigUint, ending: Result<()>) -> Result<Self> {
        match ending {
            Err(error) if !error.is_limit() => Err(error),
            ending => Ok(Self { solutions, stopped: ending.err() }),
        }
    }

    /// Adds up the disjoint cubes that `list` emits.
    pub fn of_cubes(
        budget: &Budget,
        list: impl FnOnce(&mut Emit<Cube>) -> Result<()>,
    ) -> Result<Self> {
        let mut total = BigUint::ZERO;
        let ending = list(&mut |cube| {
            total += cube.count();
            budget.found(&total);
            Ok(ControlFlow::Continue(()))
        });
        Self::new(total, ending)
    }

    /// The number if it is exact, and else the limit.
    pub fn exact(self) -> Result<BigUint> {
        self.stopped.map_or(Ok(self.solutions), Err)
    }
}

/// Lists and counts solutions without SAT.
pub trait ChoiceSearch {
    /// Emits disjoint cubes that together are the solutions in `within`.
    fn cubes(&self, within: &Cube, budget: &Budget, emit: &mut Emit<Cube>) -> Result<()>;

    /// Counts the solutions in `within`.
    fn count(&self, within: &Cube, budget: &Budget) -> Result<Tally> {
        Tally::of_cubes(budget, |emit| self.cubes(within, budget, emit))
    }

    /// Whether it always lists and counts faster than SAT. If not, `count` races the two.
    fn beats_sat(&self) -> bool {
        false
    }
}

/// Estimates and samples solutions without counting them.
pub trait Sampler {
    /// Estimates the number of solutions in `within`.
    fn estimate(&self, within: &Cube, sampling: Sampling, budget: &Budget) -> Result<Estimate>;

    /// Emits `draws` independent random solutions in `within`, if there are any.
    fn sample(
        &self,
        within: &Cube,
        sampling: Sampling,
        draws: u64,
        budget: &Budget,
        emit: &mut Emit<Draw>,
    ) -> Result<()>;
}

/// Equivalence classes of solutions. A class is a combination of values too, over positions of its
/// own, which the encoding declares when it is asked for [`classes`](super::Request::classes).
pub trait Classes {
    /// Every conceivable class.
    fn all(&self) -> Cube;

    /// The class of the solution `values`.
    fn class_of(&self, values: &[u32]) -> Vec<u32>;

    /// Without SAT, emits the values of one solution for each of the `classes` that has one in
    /// `within`.
    fn search(
        &self,
        within: &Cube,
        classes: &Cube,
        budget: &Budget,
        emit: &mut Emit<[u32]>,
    ) -> Result<()>;
}
