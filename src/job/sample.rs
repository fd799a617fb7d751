//! Drawing solutions at random.
//!
//! Unless the puzzle's search has a way of its own, a draw is a number below the count, and the
//! solution of that number: found in the list of cubes, or where that is too long by counting halves.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::conditions;
use super::instance::{Instance, choices_of};
use super::options::{Engine, Options};
use super::reduce::Reduced;
use super::scope::{Region, Scope};
use crate::puzzle::{AnyChoices, ChoiceSearch, Emit};
use crate::{Budget, Cube, Draw, Random, Result, Sampling};

/// The most cubes to list where search could count instead, and the most counts to remember.
const MOST_CUBES: usize = 1 << 17;

impl Instance {
    /// Emits `draws` independent random solutions, each checked, until `emit` breaks. Emits nothing
    /// if there is no solution.
    pub fn sample(
        &self,
        options: &Options,
        scope: Scope,
        sampling: Sampling,
        draws: u64,
        mut emit: impl FnMut(&Draw) -> ControlFlow<()>,
    ) -> Result<()> {
        options.budget.begin("sampling");
        let Some(region) = self.region(options, scope)? else { return Ok(()) };
        let choices = choices_of(&*region.puzzle)?;
        let mut is_empty = draws > 0;
        let mut checked = |draw: &Draw| {
            options.budget.check()?;
            let (puzzle, solution) = (&*region.puzzle, choices.setting(&draw.values));
            let checked = puzzle
                .check(&solution)
                .and_then(|_| conditions::check(puzzle, &solution, &options.conditions));
            checked.map_err(|error| error.context("a wrong solution was drawn"))?;
            is_empty = false;
            Ok(emit(draw))
        };
        let may_search = options.engine != Some(Engine::Sat) && region.is_plain_cube();
        if may_search && choices.sampler().is_some() {
            by_sampler(&region, options, sampling, draws, &mut checked)?;
        } else {
            let mut numbering = Numbering::new(&region, &*choices, options)?;
            let (total, mut random) = (numbering.total()?, Random::new(sampling.seed));
            for _ in (0..draws).take_while(|_| total != BigUint::ZERO) {
                let values = numbering.solution(random.below_big(&total))?;
                if checked(&Draw::new(values, true))?.is_break() {
                    break;
                }
            }
        }
        if is_empty {
            self.confirm_empty(options, &region, scope.shard.is_whole())?;
        }
        Ok(())
    }
}

/// Has the puzzle's sampler draw from what preprocessing leaves, and draws the rest uniformly.
fn by_sampler(
    region: &Region,
    options: &Options,
    sampling: Sampling,
    draws: u64,
    emit: &mut Emit<Draw>,
) -> Result<()> {
    let by_search = options.clone().engine(Engine::Search);
    let reduced = Reduced::new(region, &by_search, false)?;
    // The sampler has the stream of the seed itself.
    let (settled, mut random) = (reduced.values.count(), Random::new(!sampling.seed));
    let mut complete = |of_part: &Draw| {
        let whole = combination(&reduced.values, random.below_big(&settled));
        emit(&Draw::new(reduced.combine(whole, vec![of_part.values.clone()]), of_part.uniform))
    };
    if let Some(part) = reduced.parts.first()
        && let Some(sampler) = choices_of(&*part.region.puzzle)?.sampler()
    {
        return sampler.sample(&part.region.cube, sampling, draws, &options.budget, &mut complete);
    }
    for _ in (0..draws).take_while(|_| reduced.refutation.is_none()) {
        if complete(&Draw::new(Vec::new(), true))?.is_break() {
            break;
        }
    }
    Ok(())
}

/// The solutions, numbered from 0.
enum Numbering<'a> {
    /// Each cube with the number that follows its last solution.
    Listed(Vec<(Cube, BigUint)>),
    Counted(Halves<'a>),
}

impl<'a> Numbering<'a> {
    fn new(region: &Region, choices: &'a AnyChoices, options: &'a Options) -> Result<Self> {
        let listing = options.preferring_search_for(choices);
        let counter = choices.search().filter(|_| listing.searches() && region.is_plain_cube());
        let cubes = region.some_by_engine(&listing, counter.map_or(usize::MAX, |_| MOST_CUBES))?;
        if let Some(search) = counter.filter(|_| cubes.len() == MOST_CUBES) {
            return Ok(Self::Counted(Halves {
                search,
                order: choices.split_order(),
                within: region.cube.clone(),
                budget: &options.budget,
                counts: FxHashMap::default(),
            }));
        }
        let mut total = BigUint::ZERO;
        let with_end = |cube: Cube| {
            total += cube.count();
            (cube, total.clone())
        };
        Ok(Self::Listed(cubes.into_iter().map(with_end).collect()))
    }

    fn total(&mut self) -> Result<BigUint> {
        match self {
            Self::Listed(cubes) => Ok(cubes.last().map_or(BigUint::ZERO, |(_, end)| end.clone())),
            Self::Counted(halves) => halves.count(&halves.within.clone()),
        }
    }

    fn solution(&mut self, number: BigUint) -> Result<Vec<u32>> {
        match self {
            Self::Listed(cubes) => {
                let (cube, end) = &cubes[cubes.partition_point(|(_, end)| *end <= number)];
                Ok(combination(cube, end - 1u32 - number))
            }
            Self::Counted(halves) => halves.solution(number),
        }
    }
}

/// A cube's combination of that number.
fn combination(cube: &Cube, mut number: BigUint) -> Vec<u32> {
    let value = |choice| {
        let index = (&number % cube.width(choice)).iter_u32_digits().next().unwrap_or(0);
        number /= cube.width(choice);
        cube.values(choice).nth(index as usize).unwrap_or(0)
    };
    (0..cube.choices()).map(value).collect()
}

/// Finds a solution by halving the values of one choice after another.
struct Halves<'a> {
    search: &'a dyn ChoiceSearch,
    order: Vec<usize>,
    within: Cube,
    budget: &'a Budget,
    counts: FxHashMap<Cube, BigUint>,
}

impl Halves<'_> {
    fn count(&mut self, region: &Cube) -> Result<BigUint> {
        if let Some(count) = self.counts.get(region) {
            return Ok(count.clone());
        }
        self.budget.check()?;
        let count = self.search.count(region, self.budget)?.exact()?;
        if self.counts.len() < MOST_CUBES {
            self.counts.insert(region.clone(), count.clone());
        }
        Ok(count)
    }

    fn solution(&mut self, mut number: BigUint) -> Result<Vec<u32>> {
        let mut region = self.within.clone();
        for choice in self.order.clone() {
            while region.width(choice) > 1 {
                let middle = region.values(choice).nth(region.width(choice) as usize / 2);
                let mut lower = region.clone();
                lower.retain(choice, |value| Some(value) < middle);
                let in_lower = self.count(&lower)?;
                if number < in_lower {
                    region = lower;
                } else {
                    number -= in_lower;
                    region.retain(choice, |value| Some(value) >= middle);
                }
            }
        }
        Ok(combination(&region, number))
    }
}
