//! Sequential importance sampling: a sweep with a random beam, whose total is the count on average.
//!
//! A state of weight `w` that survives with probability `p` goes on with weight `w / p`. Its expected
//! weight is still `w`, so the final weight is unbiased whatever `p` is, and exact if no state was
//! dropped. The noise is least where `p` is in proportion to the solutions through the state, up to
//! 1 (Fearnhead and Clifford, 2003). So a state's *priority* is `w * h`, where `h` guesses its
//! completions, and `p = min(1, priority / c)`, where `c` makes the `p` add up to the beam.
//!
//! The guess is `h = exp(coefficients · features)`. Walking a narrow sweep backwards shows which share
//! of its solutions went through each state, and Newton's method fits the coefficients to those
//! shares by maximum likelihood. The sweeps that count come afterwards, so a bad fit adds noise but
//! no bias. That noise has a heavy tail: most sweeps are then far too low, and a rare one far too high.

use std::array;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::{Itertools, izip};

use super::super::maze::JunctionId;
use super::super::valve::Spins;
use super::component::{Node, Value};
use super::sweep::{Frontier, Plan, State, Tracker, Transition, WIDEST_BEAM, too_many_states};
use crate::os::parallel;
use crate::{Budget, Random, Result};

const FEATURES: usize = 8;
type Features = [f32; FEATURES];
type Vector = [f64; FEATURES];

/// The fit starts from the guess that unmet goals are bad and water is good.
const FIRST_COEFFICIENTS: Vector = [-1.0, -0.5, 1.0, 0.3, 0.3, 0.3, 0.0, 0.0];

const LEARNING_BEAM: usize = 256;
const LEARNING_STEPS: usize = 6;
const SWEEPS_PER_STEP: usize = 4;

/// Each layer adds this to each feature's variance, as correlated features make the fit unstable.
const DAMPING: f64 = 0.02;

/// If most sweeps die out, the fit has seen few of the dead ends ahead. The coefficients are then
/// scaled by this, which favours the safer states.
const SHARPENING: f64 = 1.4;

/// No state's `ln h` is further than this below the best, so that each has a chance to survive.
const WIDEST_GAP: f64 = 60.0;

/// The chance that a valve which is turned to feed a node has water to give.
const HAS_WATER: f32 = 0.7;

/// Does `job` so many times on all cores. Each has a random stream of its own, so the number of
/// cores changes nothing. Gives the results up to the first that failed, and that failure.
pub(super) fn repeat<T: Send>(
    times: usize,
    random: &mut Random,
    job: impl Fn(&mut Random) -> Result<T> + Sync,
) -> (Vec<T>, Result<()>) {
    let streams = (0..times).map(|_| random.fork()).collect_vec();
    let failed = AtomicBool::new(false);
    let outcomes = parallel::map(times, |index| {
        let run = || job(&mut streams[index].clone()).inspect_err(|_| failed.store(true, Relaxed));
        (!failed.load(Relaxed)).then(run)
    });
    let mut results = Vec::new();
    let ending = outcomes.into_iter().flatten().try_for_each(|one| one.map(|it| results.push(it)));
    (results, ending)
}

/// Random sweeps of one component in one order.
pub(super) struct RandomSweeps<'a> {
    plan: Plan<'a>,
    /// For each step, the slots whose chances change there.
    chances: Vec<Vec<(usize, Chances)>>,
    coefficients: Vector,
}

impl<'a> RandomSweeps<'a> {
    /// Fits the coefficients, with beams no wider than `beam` if that is given.
    pub fn learn(
        plan: Plan<'a>,
        beam: Option<usize>,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Self> {
        let mut sweeps = Self { chances: chances(&plan), plan, coefficients: FIRST_COEFFICIENTS };
        let beam = beam.unwrap_or(LEARNING_BEAM).min(LEARNING_BEAM);
        let mut died = 0;
        for _ in 0..LEARNING_STEPS {
            let (fits, ending) = repeat(SWEEPS_PER_STEP, random, |random| {
                Ok(Fit::of(&sweeps.trace(beam, random, budget)?.0))
            });
            ending?;
            died += fits.iter().filter(|fit| !fit.solved).count();
            let step = Fit::newton_step(&fits);
            sweeps.coefficients = array::from_fn(|index| sweeps.coefficients[index] + step[index]);
        }
        if 2 * died > LEARNING_STEPS * SWEEPS_PER_STEP {
            sweeps.coefficients = sweeps.coefficients.map(|coefficient| coefficient * SHARPENING);
        }
        Ok(sweeps)
    }

    /// The time that a sweep takes for each state of its beam, in no particular unit.
    pub fn work(&self) -> u64 {
        (self.plan.variables.len() * self.plan.slots) as u64
    }

    /// The logarithm of an unbiased estimate of the count: minus infinity if the sweep dies out.
    pub fn estimate(&self, beam: usize, random: &mut Random, budget: &Budget) -> Result<f64> {
        let mut resampler = Resampler::new(self, beam, random);
        self.plan.sweep(&mut resampler, budget)?;
        Ok(resampler.ln_unit + resampler.weights.iter().sum::<f64>().ln())
    }

    /// The layers that a sweep gets to, and whether it dropped nothing.
    fn trace(&self, beam: usize, random: &mut Random, budget: &Budget) -> Result<(Trace, bool)> {
        let mut resampler = Resampler::new(self, beam, random);
        resampler.trace = Some(Vec::new());
        let exact = self.plan.sweep(&mut resampler, budget)?.exact;
        Ok((resampler.trace.into_iter().flatten().chain([resampler.survivors]).collect(), exact))
    }

    /// Sets the spins of a random solution, by walking a fresh sweep backwards and taking each
    /// transition in proportion to its weight. False if there is no solution.
    pub fn draw(
        &self,
        mut beam: usize,
        random: &mut Random,
        budget: &Budget,
        spins: &mut [u32],
    ) -> Result<bool> {
        let trace = loop {
            let (trace, exact) = self.trace(beam, random, budget)?;
            if is_solved(&trace) {
                break trace;
            } else if exact {
                return Ok(false);
            }
            beam += beam.div_ceil(2);
            if beam > WIDEST_BEAM {
                return Err(too_many_states());
            }
        };
        let mut state = 0;
        for layer in trace.iter().rev() {
            let steps = layer.transitions.iter().filter(|step| step.to == state).collect_vec();
            let total: f64 = steps.iter().map(|step| layer.weight_of(step)).sum();
            let mut left = random.fraction() * total;
            let picked = steps.iter().find(|step| {
                left -= layer.weight_of(step);
                left < 0.0
            });
            let step = picked.or(steps.last()).expect("a transition made each state");
            spins[layer.junction] = any_spin(step.spins, random);
            state = step.from;
        }
        Ok(true)
    }
}

pub(super) fn any_spin(spins: Spins, random: &mut Random) -> u32 {
    spins.iter().nth(random.below(spins.len())).unwrap_or(0) as u32
}

/// The chances of what later valves do with a node, if each takes a random spin.
#[derive(Clone, Copy, Default)]
struct Chances {
    fed: f32,
    used: f32,
    used_for_a_goal: f32,
}

fn chances(plan: &Plan) -> Vec<Vec<(usize, Chances)>> {
    let mut is_goal = vec![false; plan.slot_of.len()];
    plan.goals_at.iter().flatten().copied().flatten().for_each(|&node| is_goal[node] = true);
    let mut later = vec![Chances::default(); is_goal.len()];
    let mut changes = vec![Vec::new(); plan.variables.len()];
    for (step, variable) in plan.variables.iter().enumerate().rev() {
        changes[step].extend(plan.nodes_at(step).map(|node| (plan.slot_of[node], later[node])));
        let spins = |value: &Value| value.spins.len() as f32;
        let all: f32 = variable.values.iter().map(spins).sum();
        let or_here = |chance: &mut f32, counts: &dyn Fn(&(Node, Node)) -> bool| {
            let values = variable.values.iter().filter(|value| value.arcs.iter().any(counts));
            *chance += (1.0 - *chance) * values.map(spins).sum::<f32>() / all;
        };
        for node in variable.nodes() {
            or_here(&mut later[node].fed, &|&(_, to)| to == node);
            or_here(&mut later[node].used, &|&(from, _)| from == node);
            or_here(&mut later[node].used_for_a_goal, &|&(from, to)| from == node && is_goal[to]);
        }
    }
    changes
}

/// The states of one layer that survived, numbered afresh.
#[derive(Default)]
struct Survivors {
    junction: JunctionId,
    weights: Vec<f64>,
    // The rest is filled only in a trace.
    priorities: Vec<f64>,
    features: Vec<Features>,
    /// Those that lead to a survivor of the next layer.
    transitions: Vec<Transition>,
}

type Trace = Vec<Survivors>;

fn is_solved(trace: &[Survivors]) -> bool {
    trace.last().is_some_and(|layer| !layer.transitions.is_empty())
}

impl Survivors {
    fn weight_of(&self, step: &Transition) -> f64 {
        self.weights[step.from as usize] * step.spins.len() as f64
    }

    /// The share of the solutions that goes through each state, given those of the next layer.
    fn shares(&self, later: &[f64]) -> Vec<f64> {
        let mut arriving = vec![f64::MIN_POSITIVE; later.len()];
        self.transitions.iter().for_each(|step| arriving[step.to as usize] += self.weight_of(step));
        let mut shares = vec![0.0; self.weights.len()];
        for step in &self.transitions {
            let to = step.to as usize;
            shares[step.from as usize] += later[to] * (self.weight_of(step) / arriving[to]);
        }
        shares
    }

    fn bytes(&self) -> usize {
        let of_states = 2 * size_of_val(&self.weights[..]) + size_of_val(&self.features[..]);
        of_states + size_of_val(&self.transitions[..])
    }
}

/// The tracker of one random sweep.
struct Resampler<'a> {
    beam: usize,
    random: &'a mut Random,
    coefficients: Vector,
    changes: std::slice::Iter<'a, Vec<(usize, Chances)>>,
    /// Those of the node that is now in each slot.
    chances: Vec<Chances>,
    /// The logarithm of the unit of the weights, which would otherwise overflow.
    ln_unit: f64,
    /// The weights of the layer that is being built.
    weights: Vec<f64>,
    survivors: Survivors,
    /// For each state of the layer before, its index among the survivors, or [`DROPPED`].
    places: Vec<u32>,
    /// The earlier layers, if they are wanted.
    trace: Option<Trace>,
    trace_bytes: usize,
}

const DROPPED: u32 = u32::MAX;

impl<'a> Resampler<'a> {
    fn new(sweeps: &'a RandomSweeps, beam: usize, random: &'a mut Random) -> Self {
        Self {
            beam,
            random,
            coefficients: sweeps.coefficients,
            changes: sweeps.chances.iter(),
            chances: vec![Chances::default(); sweeps.plan.slots],
            ln_unit: 0.0,
            weights: vec![1.0],
            survivors: Survivors::default(),
            places: Vec::new(),
            trace: None,
            trace_bytes: 0,
        }
    }

    fn priorities(&self, features: &[Features]) -> Vec<f64> {
        let ln_guess = |features: &Features| -> f64 {
            features.iter().zip(self.coefficients).map(|(&value, by)| f64::from(value) * by).sum()
        };
        let mut priorities = features.iter().map(ln_guess).collect_vec();
        let best = priorities.iter().copied().fold(f64::MIN, f64::max);
        for (priority, weight) in priorities.iter_mut().zip(&self.weights) {
            *priority = (weight * (*priority - best).max(-WIDEST_GAP).exp()).max(f64::MIN_POSITIVE);
        }
        priorities
    }
}

/// The priority from which a state is sure to survive, such that `beam` states do on average.
fn threshold(priorities: &[f64], beam: usize) -> f64 {
    if priorities.len() <= beam {
        return 0.0;
    }
    let (mut threshold, mut sure_before) = (f64::INFINITY, usize::MAX);
    loop {
        let (mut sure, mut rest) = (0, 0.0);
        for &priority in priorities {
            sure += usize::from(priority >= threshold);
            rest += if priority < threshold { priority } else { 0.0 };
        }
        if sure == sure_before || sure >= beam {
            return threshold;
        }
        (threshold, sure_before) = (threshold.min(rest / (beam - sure) as f64), sure);
    }
}

impl Tracker for Resampler<'_> {
    type Rating = Features;

    /// The features say how many goals are unmet, how likely the valves ahead are to meet them, and
    /// how much water those valves could use.
    fn rate<const W: usize>(&self, state: &State<W>, frontier: Frontier<W>) -> Features {
        let (mut narrowness, mut all_met) = (0.0, 1.0);
        for goal in &state.unmet {
            let mut stays_dry = 1.0;
            goal.for_each(|slot| stays_dry *= 1.0 - HAS_WATER * self.chances[slot].fed);
            narrowness += 1.0 / goal.len() as f32;
            all_met *= f64::from(1.0 - stays_dry);
        }
        let wet = state.wet & frontier.outputs;
        let (mut used, mut used_for_goals) = (0.0, 0.0);
        wet.for_each(|slot| {
            used += self.chances[slot].used;
            used_for_goals += self.chances[slot].used_for_a_goal;
        });
        [
            state.unmet.len() as f32,
            narrowness,
            all_met.max(f64::MIN_POSITIVE).ln() as f32,
            wet.len() as f32,
            used,
            used_for_goals,
            (used + 0.25).ln(),
            state.dry_links(frontier) as f32,
        ]
    }

    /// Systematic resampling: the probabilities are laid end to end, and points 1 apart, from a
    /// random offset, pick the survivors. That gives each state exactly its probability.
    fn select(&mut self, junction: JunctionId, features: &[Features]) -> Vec<u32> {
        debug_assert_eq!(features.len(), self.weights.len());
        let priorities = self.priorities(features);
        let threshold = threshold(&priorities, self.beam);
        let unit = self.weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let mut survivors = Survivors { junction, ..Survivors::default() };
        let (mut picked, mut offset) = (Vec::new(), self.random.fraction());
        self.places.clear();
        for (index, &priority) in priorities.iter().enumerate() {
            let probability = (priority / threshold).min(1.0);
            offset += probability;
            if offset < 1.0 {
                self.places.push(DROPPED);
                continue;
            }
            offset -= 1.0;
            self.places.push(picked.len() as u32);
            picked.push(index as u32);
            survivors.weights.push(self.weights[index] / unit / probability);
            if self.trace.is_some() {
                survivors.priorities.push(priority / probability);
                survivors.features.push(features[index]);
            }
        }
        debug_assert!(picked.len() <= self.beam + 1);
        self.ln_unit += unit.ln();
        self.weights.clear();
        for &(slot, chances) in self.changes.next().into_iter().flatten() {
            self.chances[slot] = chances;
        }
        let mut finished = std::mem::replace(&mut self.survivors, survivors);
        if let Some(trace) = self.trace.as_mut().filter(|_| !finished.weights.is_empty()) {
            finished.transitions.retain_mut(|step| {
                step.to = self.places[step.to as usize];
                step.to != DROPPED
            });
            finished.transitions.shrink_to_fit();
            self.trace_bytes += finished.bytes();
            trace.push(finished);
        }
        picked
    }

    fn record(&mut self, step: Transition) {
        let step = Transition { from: self.places[step.from as usize], ..step };
        if step.to as usize == self.weights.len() {
            self.weights.push(0.0);
        }
        self.weights[step.to as usize] += self.survivors.weight_of(&step);
        if self.trace.is_some() {
            self.survivors.transitions.push(step);
        }
    }

    fn bytes(&self) -> usize {
        self.trace_bytes + self.survivors.bytes() + size_of_val(&self.weights[..])
    }
}

/// The gradient and the curvature of the log-likelihood of one sweep.
#[derive(Default)]
struct Fit {
    solved: bool,
    gradient: Vector,
    curvature: [Vector; FEATURES],
}

impl Fit {
    /// A sweep that died out counts its last survivors as if they were solutions.
    fn of(trace: &[Survivors]) -> Self {
        let mut fit = Self { solved: is_solved(trace), ..Self::default() };
        let mut shares = vec![1.0];
        for layer in trace.iter().rev() {
            let total: f64 = layer.priorities.iter().sum();
            let guessed = layer.priorities.iter().map(|priority| priority / total).collect_vec();
            let died = layer.transitions.is_empty();
            shares = if died { guessed.clone() } else { layer.shares(&shares) };
            let mut mean = Vector::default();
            for (features, guessed) in layer.features.iter().zip(&guessed) {
                (0..FEATURES).for_each(|i| mean[i] += guessed * f64::from(features[i]));
            }
            for (features, guessed, share) in izip!(&layer.features, guessed, &shares) {
                let centred: Vector = array::from_fn(|i| f64::from(features[i]) - mean[i]);
                for (i, row) in fit.curvature.iter_mut().enumerate() {
                    fit.gradient[i] += share * centred[i];
                    (0..FEATURES).for_each(|j| row[j] += guessed * centred[i] * centred[j]);
                }
            }
            (0..FEATURES).for_each(|i| fit.curvature[i][i] += DAMPING);
        }
        fit
    }

    /// The step for all the sweeps together, by Gauss-Seidel iteration. No part of it exceeds 1.
    fn newton_step(fits: &[Self]) -> Vector {
        let mut step = Vector::default();
        for i in (0..FEATURES).cycle().take(100 * FEATURES) {
            let (mut residual, mut curvature) = (0.0, 0.0);
            for fit in fits {
                let row = &fit.curvature[i];
                residual += fit.gradient[i] - row.iter().zip(step).map(|(a, b)| a * b).sum::<f64>();
                curvature += row[i];
            }
            step[i] += residual / curvature;
        }
        let longest = step.iter().fold(1.0, |longest: f64, part| longest.max(part.abs()));
        step.map(|part| if part.is_finite() { part / longest } else { 0.0 })
    }
}
