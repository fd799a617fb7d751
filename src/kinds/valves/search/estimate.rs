//! Estimating a count as the mean of independent random sweeps, the *runs*.
//!
//! 1. A round of narrow runs is made in each direction, and the better direction is kept.
//! 2. Pilot rounds widen the beam fourfold until the runs agree, or a wider beam costs too much.
//! 3. The sweep is also run in reverse: runs in one direction can agree and still all be too low.
//! 4. A last round of fresh runs gives the estimate. Its beam and size are fixed before it starts,
//!    so its mean is unbiased.
//!
//! Work is measured in states, never in seconds, so a seed fixes the runs. If a limit stops them,
//! the round that has done most gives the estimate.

use std::f64::consts::LN_2;

use itertools::Itertools;
use num_bigint::BigUint;

use super::confidence::{FEWEST_FOR_HIGH, Runs, WIDEST_SPREAD};
use super::count::{Product, TRIAL_BEAM};
use super::importance::{RandomSweeps, repeat};
use super::sweep::WIDEST_BEAM;
use crate::os::parallel;
use crate::{Budget, Estimate, Random, Result, Sampling};

const CONFIDENCE: f64 = 0.95;

/// The chance that the lower end is too high. The last round gets half, and the pilots the rest.
const RISK: f64 = (1.0 - CONFIDENCE) / 2.0;

const BEAMS: [usize; 7] = [1 << 8, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20];

/// There is at most one pilot round for each beam, and two in reverse.
const MOST_PILOTS: usize = BEAMS.len() + 2;

/// A pilot round grows by four runs at a time, for as long as they roughly agree.
const PILOT_SIZES: [usize; 3] = [4, 8, PILOT_RUNS];
const PILOT_RUNS: usize = 12;

/// Runs with no more [spread](Runs::spread) than this need no wider beam.
const GOOD_SPREAD: f64 = 0.2;

/// The last round has the runs for this relative error and [`SPARE_RUNS`] more, if it can afford them.
const WANTED_ERROR: f64 = 0.015;
const SPARE_RUNS: usize = 80;
const FEWEST_RUNS: usize = 4;

/// The [work](RandomSweeps::work) that the last round can afford, unless the beam is given.
const WORK: u64 = 1 << 32;

pub(super) fn estimate(mut of: Product, sampling: Sampling, budget: &Budget) -> Result<Estimate> {
    let given_beam = sampling.beam.map(|beam| beam.clamp(1, WIDEST_BEAM));
    // These sweeps count the easy components, pick an order for the others, and give a lower bound.
    let beam = given_beam.unwrap_or(TRIAL_BEAM);
    for beam in [beam.min(TRIAL_BEAM), beam].into_iter().dedup() {
        if let Some(limit) = limit_of(of.raise(beam, budget))? {
            return Ok(Estimate::lower_bound(of.lower_bound(), limit));
        } else if of.is_exact() {
            return Ok(Estimate::exactly(of.lower_bound()));
        }
    }
    let random = Random::new(sampling.seed);
    let mut estimator = Estimator { product: &of, given_beam, random, budget, rounds: Vec::new() };
    let stopped = limit_of(estimator.run_rounds())?;
    Ok(estimator.conclude(stopped))
}

/// The message of the limit that ended some work, if one did. Any other error is passed on.
fn limit_of(ending: Result<()>) -> Result<Option<String>> {
    match ending {
        Err(limit) if limit.is_limit() => Ok(Some(limit.message().to_owned())),
        ending => ending.map(|()| None),
    }
}

/// Runs that are all made in the same way.
struct Round {
    is_last: bool,
    reversed: bool,
    beam: usize,
    runs: Runs,
}

/// The sweeps of each open component, in its order or against that. A run is their product.
struct Direction<'a> {
    reversed: bool,
    sweeps: Vec<RandomSweeps<'a>>,
}

struct Estimator<'a> {
    product: &'a Product,
    given_beam: Option<usize>,
    random: Random,
    budget: &'a Budget,
    rounds: Vec<Round>,
}

impl<'a> Estimator<'a> {
    fn run_rounds(&mut self) -> Result<()> {
        let (forward, forward_runs) = self.try_direction(false)?;
        let (backward, backward_runs) = self.try_direction(true)?;
        let (better, worse) =
            if backward_runs > forward_runs { (backward, forward) } else { (forward, backward) };
        let work: u64 = better.sweeps.iter().map(RandomSweeps::work).sum();
        let affordable = |beam: usize| (WORK / (work * beam as u64)) as usize;
        let mut beam = self.given_beam.unwrap_or(BEAMS[0]);
        let mut spread = self.pilot(&better, beam)?;
        for &wider in if self.given_beam.is_some() { &[] } else { &BEAMS[1..] } {
            let acceptable = match affordable(wider) {
                ..FEWEST_RUNS => f64::INFINITY,
                FEWEST_RUNS..SPARE_RUNS => 2.0 * GOOD_SPREAD,
                // The first pilot chose the direction, so its spread is likely to be too small.
                _ if beam == BEAMS[0] => 0.0,
                _ => GOOD_SPREAD,
            };
            if spread <= acceptable {
                break;
            }
            beam = wider;
            // A pilot is skipped if it would cost more than the last round.
            let too_dear = affordable(beam) < PILOT_RUNS;
            spread = if too_dear { f64::INFINITY } else { self.pilot(&better, beam)? };
        }
        let most_runs = if self.given_beam.is_some() { usize::MAX } else { affordable(beam) };
        // The reverse runs only check an upper end, so they are skipped where there will be none.
        if most_runs >= FEWEST_FOR_HIGH && spread <= WIDEST_SPREAD {
            self.fill(&worse, beam, PILOT_RUNS, false)?;
        }
        let wanted = SPARE_RUNS + (spread.min(GOOD_SPREAD) / WANTED_ERROR).powi(2) as usize;
        self.fill(&better, beam, wanted.min(most_runs).max(FEWEST_RUNS), true)?;
        Ok(())
    }

    /// Learns to sweep in one direction. Gives a round of its runs too, the worst first.
    fn try_direction(&mut self, reversed: bool) -> Result<(Direction<'a>, Vec<f64>)> {
        let open = self.product.open().map(|factor| (factor, self.random.fork())).collect_vec();
        let sweeps = parallel::map(open.len(), |index| {
            let (factor, mut random) = open[index].clone();
            RandomSweeps::learn(factor.plan(reversed), self.given_beam, &mut random, self.budget)
        });
        let direction = Direction { reversed, sweeps: sweeps.into_iter().try_collect()? };
        let beam = self.given_beam.unwrap_or(BEAMS[0]).min(BEAMS[0]);
        let runs = self.fill(&direction, beam, PILOT_RUNS, false)?;
        Ok((direction, runs.0.iter().copied().sorted_by(f64::total_cmp).collect()))
    }

    /// The spread of runs with this beam.
    fn pilot(&mut self, direction: &Direction, beam: usize) -> Result<f64> {
        let mut spread = 0.0;
        for size in PILOT_SIZES {
            if spread <= WIDEST_SPREAD {
                spread = self.fill(direction, beam, size, false)?.spread();
            }
        }
        Ok(spread)
    }

    /// Adds runs to a round until it has `size`.
    fn fill(&mut self, way: &Direction, beam: usize, size: usize, is_last: bool) -> Result<&Runs> {
        let key = (is_last, way.reversed, beam);
        let found = self.rounds.iter().position(|it| (it.is_last, it.reversed, it.beam) == key);
        let index = found.unwrap_or(self.rounds.len());
        if found.is_none() {
            self.rounds.push(Round {
                is_last,
                reversed: way.reversed,
                beam,
                runs: Runs::default(),
            });
        }
        debug_assert!(index < MOST_PILOTS + usize::from(is_last));
        let runs = &mut self.rounds[index].runs;
        let (more, ending) = repeat(size.saturating_sub(runs.len()), &mut self.random, |random| {
            let factors = way.sweeps.iter().map(|of| of.estimate(beam, random, self.budget));
            factors.sum::<Result<f64>>()
        });
        runs.0.extend(more);
        ending.and(Ok(runs))
    }

    /// What the rounds say. `stopped` is the limit that cut them short, if one did.
    fn conclude(&self, stopped: Option<String>) -> Estimate {
        let (rounds, exact_part) = (&self.rounds, self.product.exact_part());
        let mut at_least = self.product.lower_bound();
        if rounds.iter().any(|round| round.runs.successes() > 0) {
            // A run that succeeds has found a solution of every open component.
            at_least = at_least.max(exact_part.clone());
        }
        // One success among failures says that there are solutions, but not how many.
        let mut usable = rounds.iter().filter(|round| round.runs.successes() > 1);
        let best = match stopped {
            None => usable.find(|round| round.is_last),
            Some(_) => usable.rev().max_by_key(|round| round.runs.len() * round.beam),
        };
        let Some(best) = best else {
            let too_few = || "too few random runs found a solution to estimate from".to_owned();
            return Estimate::lower_bound(at_least, stopped.unwrap_or_else(too_few));
        };
        let low = rounds.iter().map(|round| {
            round.runs.low(RISK / 2.0 / if round.is_last { 1.0 } else { MOST_PILOTS as f64 })
        });
        let low = times_exp(&exact_part, low.fold(f64::NEG_INFINITY, f64::max), f64::floor);
        let solutions = times_exp(&exact_part, best.runs.mean(), f64::round);
        let opposes = |round: &Round| round.reversed != best.reversed && round.beam == best.beam;
        let high = best.runs.high().map(|high| times_exp(&exact_part, high, f64::ceil));
        let estimate = Estimate {
            high: high.filter(|high| rounds.iter().any(opposes) && *high >= low),
            low: low.min(solutions.clone()),
            solutions,
            at_least: BigUint::ZERO,
            confidence: CONFIDENCE,
            runs: best.runs.len(),
            beam: best.beam,
            stopped,
        };
        estimate.knowing(at_least)
    }
}

/// `factor` times `e` to the power `ln`, as a whole number.
fn times_exp(factor: &BigUint, ln: f64, round: fn(f64) -> f64) -> BigUint {
    let spare_bits = factor.bits().saturating_sub(52);
    let leading = (factor >> spare_bits).iter_u64_digits().next().unwrap_or(0);
    let log2 = (leading as f64).log2() + spare_bits as f64 + ln / LN_2;
    let shift = (log2 - 52.0).max(0.0).floor();
    BigUint::from(round((log2 - shift).exp2()) as u64) << shift as u64
}
