//! Random solutions, in which each component is drawn on its own.
//!
//! If a component can be counted, a draw is a random number below the count, and the solution of
//! that number, which is exactly uniform. Otherwise each draw comes from a random sweep of its own,
//! which favours the solutions that a narrow beam finds easily.

use itertools::Itertools;
use num_bigint::BigUint;

use super::count::{Beam, Counts, Factor, Product, TRIAL_BEAM};
use super::importance::{RandomSweeps, any_spin, repeat};
use super::sweep::WIDEST_BEAM;
use crate::os::parallel;
use crate::puzzle::Emit;
use crate::{Budget, Draw, Random, Result, Sampling};

/// Unless a beam is given, draws are uniform if no layer of the count has more states than this.
const MOST_STATES: usize = 1 << 20;

/// All draws together spend about this much [work](RandomSweeps::work) on a wider component.
const WORK: u64 = 1 << 30;
const NARROWEST_BEAM: u64 = 1 << 7;
const WIDEST_CHOSEN_BEAM: u64 = 1 << 12;

/// Uniform draws are made for about so many valves at a time.
const BATCH_VALVES: usize = 1 << 16;

enum Method<'a> {
    Uniform { counts: Counts, total: BigUint },
    Approximate { sweeps: RandomSweeps<'a>, beam: usize },
}

impl<'a> Method<'a> {
    fn choose(
        factor: &'a Factor,
        beam: Option<usize>,
        draws: u64,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Self> {
        let plan = factor.plan(false);
        // A plain count finds out first, since it takes far less memory than one with a history.
        let mut trial = Counts::new(Beam::AllOrNone(beam.unwrap_or(MOST_STATES).min(WIDEST_BEAM)));
        if factor.is_exact || plan.sweep(&mut trial, budget)?.exact {
            let mut counts = Counts::with_history();
            plan.sweep(&mut counts, budget)?;
            return Ok(Self::Uniform { total: counts.total(), counts });
        }
        let sweeps = RandomSweeps::learn(plan, beam, random, budget)?;
        let chosen =
            (WORK / sweeps.work() / draws.max(1)).clamp(NARROWEST_BEAM, WIDEST_CHOSEN_BEAM);
        let beam = beam.unwrap_or(chosen as usize).clamp(1, WIDEST_BEAM);
        Ok(Self::Approximate { sweeps, beam })
    }

    /// Sets the component's spins. False if it has no solution.
    fn draw(&self, random: &mut Random, budget: &Budget, spins: &mut [u32]) -> Result<bool> {
        match self {
            Self::Uniform { total, .. } if *total == BigUint::ZERO => Ok(false),
            Self::Uniform { counts, total } => {
                counts.unrank(random.below_big(total), spins);
                Ok(true)
            }
            Self::Approximate { sweeps, beam } => sweeps.draw(*beam, random, budget, spins),
        }
    }
}

pub(super) fn sample(
    mut product: Product,
    junctions: usize,
    sampling: Sampling,
    draws: u64,
    budget: &Budget,
    emit: &mut Emit<Draw>,
) -> Result<()> {
    product.raise(sampling.beam.unwrap_or(TRIAL_BEAM).min(TRIAL_BEAM), budget)?;
    if product.exact_part() == BigUint::ZERO {
        return Ok(());
    }
    let (Product { free, factors }, mut random) = (&product, Random::new(sampling.seed));
    let streams = factors.iter().map(|_| random.fork()).collect_vec();
    let methods = parallel::map(factors.len(), |index| {
        Method::choose(&factors[index], sampling.beam, draws, &mut streams[index].clone(), budget)
    });
    let methods: Vec<Method> = methods.into_iter().try_collect()?;
    let uniform = methods.iter().all(|method| matches!(method, Method::Uniform { .. }));
    let draw = |random: &mut Random| {
        budget.check()?;
        let mut values = vec![0; junctions];
        free.iter().for_each(|&(junction, spins)| values[junction] = any_spin(spins, random));
        for method in &methods {
            if !method.draw(random, budget, &mut values)? {
                return Ok(None);
            }
        }
        Ok(Some(Draw::new(values, uniform)))
    };
    let batch = (if uniform { BATCH_VALVES / junctions } else { 0 }).max(2 * parallel::threads());
    for done in (0..draws).step_by(batch) {
        let (drawn, ending) = repeat((draws - done).min(batch as u64) as usize, &mut random, draw);
        for draw in drawn {
            let Some(draw) = draw else { return Ok(()) };
            if emit(&draw)?.is_break() {
                return Ok(());
            }
        }
        ending?;
    }
    Ok(())
}
