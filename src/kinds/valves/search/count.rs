//! Exact counting. The solutions are a product: any spin that is left for each free valve, and any
//! solution of each component.
//!
//! A component is counted by a sweep that adds up the settings behind each state. The beam widens
//! until a sweep is exact, and each sweep on the way gives a lower bound. Where a sweep keeps its
//! layers, those counts also number the solutions, which is how uniform samples are drawn.

use itertools::Itertools;
use num_bigint::BigUint;

use super::super::maze::JunctionId;
use super::super::valve::Spins;
use super::component::Component;
use super::order::Order;
use super::solve::{ORDERS_TRIED, Searcher};
use super::sweep::{
    Frontier, Plan, State, Tracker, Transition, WIDEST_BEAM, best_states, too_many_states,
};
use crate::os::parallel;
use crate::{Budget, Result};

/// This beam is wide enough to show which order suits a component.
pub(super) const TRIAL_BEAM: usize = 1 << 9;

const BEAMS: [usize; 5] = [TRIAL_BEAM, 1 << 13, 1 << 17, 1 << 22, WIDEST_BEAM];

/// Sweeps with a wider beam may need all the memory, so they run one at a time.
const WIDEST_IN_PARALLEL: usize = 1 << 20;

/// A component, and a lower bound on its count.
pub(super) struct Factor {
    component: Component,
    /// The orders to try, the best first.
    orders: Vec<Order>,
    count: BigUint,
    pub is_exact: bool,
}

impl Factor {
    /// The plan of a sweep in the best order so far, or against it.
    pub fn plan(&self, reversed: bool) -> Plan<'_> {
        let mut order = self.orders[0].clone();
        if reversed {
            order.reverse();
        }
        Plan::new(&self.component, &order)
    }

    /// Sweeps in each order. Gives the best count, whether it is exact, and the index of its order.
    fn sweep(&self, beam: usize, budget: &Budget) -> Result<(BigUint, bool, usize)> {
        let mut best = (self.count.clone(), false, 0);
        for (index, order) in self.orders.iter().enumerate() {
            let mut counts = Counts::new(Beam::Best(beam));
            if Plan::new(&self.component, order).sweep(&mut counts, budget)?.exact {
                debug_assert!(counts.total() >= best.0);
                return Ok((counts.total(), true, index));
            } else if counts.total() > best.0 {
                best = (counts.total(), false, index);
            }
        }
        Ok(best)
    }
}

pub(super) struct Product {
    pub free: Vec<(JunctionId, Spins)>,
    pub factors: Vec<Factor>,
}

impl Product {
    /// The factors of the searcher's solutions, unless propagation shows that there are none.
    pub fn new(mut searcher: Searcher) -> Result<Option<Self>> {
        let Some(components) = searcher.probed_components()? else { return Ok(None) };
        let mut product = Self { free: searcher.free_junctions(&components), factors: Vec::new() };
        for component in components {
            let mut orders = searcher.orders(&component)?;
            orders.truncate(ORDERS_TRIED);
            let factor = Factor { component, orders, count: BigUint::ZERO, is_exact: false };
            product.factors.push(factor);
        }
        Ok(Some(product))
    }

    /// The factors whose counts are not yet exact.
    pub fn open(&self) -> impl Iterator<Item = &Factor> {
        self.factors.iter().filter(|factor| !factor.is_exact)
    }

    /// The product of everything but the open factors.
    pub fn exact_part(&self) -> BigUint {
        let free = self.free.iter().map(|(_, spins)| spins.len()).filter(|&spins| spins > 1);
        let exact = self.factors.iter().filter(|factor| factor.is_exact);
        exact.fold(free.product(), |product, factor| product * &factor.count)
    }

    pub fn lower_bound(&self) -> BigUint {
        self.open().fold(self.exact_part(), |product, factor| product * &factor.count)
    }

    /// Whether the lower bound is the number of solutions.
    pub fn is_exact(&self) -> bool {
        let is_zero = |factor: &Factor| factor.is_exact && factor.count == BigUint::ZERO;
        self.open().next().is_none() || self.factors.iter().any(is_zero)
    }

    /// Raises the lower bound until it is exact.
    pub fn count(&mut self, budget: &Budget) -> Result<()> {
        for beam in BEAMS {
            self.raise(beam, budget)?;
            if self.is_exact() {
                return Ok(());
            }
            budget.found(&self.lower_bound());
        }
        Err(too_many_states())
    }

    /// Sweeps the open factors with this beam. Each then keeps only its best order.
    pub fn raise(&mut self, beam: usize, budget: &Budget) -> Result<()> {
        let mut open = self.factors.iter_mut().filter(|factor| !factor.is_exact).collect_vec();
        let mut done = Vec::new().into_iter();
        // Starting threads takes longer than a narrow sweep.
        if open.len() > 1 && (TRIAL_BEAM + 1..=WIDEST_IN_PARALLEL).contains(&beam) {
            done = parallel::map(open.len(), |index| open[index].sweep(beam, budget)).into_iter();
        }
        for factor in &mut open {
            let order;
            (factor.count, factor.is_exact, order) =
                done.next().unwrap_or_else(|| factor.sweep(beam, budget))?;
            factor.orders = vec![factor.orders.swap_remove(order)];
            if factor.is_exact && factor.count == BigUint::ZERO {
                break;
            }
        }
        Ok(())
    }
}

/// What a count does with a layer of more than so many states.
pub(super) enum Beam {
    /// The most promising states go on.
    Best(usize),
    /// The sweep gives up.
    AllOrNone(usize),
}

/// Big numbers in one flat vector, each in as many 64-bit limbs, the least significant first.
#[derive(Clone)]
struct Numbers {
    limbs: Vec<u64>,
    width: usize,
}

impl Numbers {
    fn get(&self, index: u32) -> BigUint {
        let limbs = self.limbs.chunks(self.width).nth(index as usize).unwrap_or_default();
        limbs.iter().rev().fold(BigUint::ZERO, |total, &limb| (total << 64) + limb)
    }
}

/// The number of settings behind each state of a sweep.
pub(super) struct Counts {
    beam: Beam,
    previous: Numbers,
    current: Numbers,
    /// Every layer, if solutions are to be numbered.
    history: Option<Vec<CountedLayer>>,
    history_bytes: usize,
}

struct CountedLayer {
    junction: JunctionId,
    before: Numbers,
    /// They are sorted by where they lead, once the layer is complete.
    transitions: Vec<Transition>,
}

impl Counts {
    pub fn new(beam: Beam) -> Self {
        let one = Numbers { limbs: vec![1], width: 1 };
        Self { beam, previous: one.clone(), current: one, history: None, history_bytes: 0 }
    }

    /// The counts of an exact sweep that keeps all its layers, for [`unrank`](Self::unrank).
    pub fn with_history() -> Self {
        Self { history: Some(Vec::new()), ..Self::new(Beam::AllOrNone(WIDEST_BEAM)) }
    }

    pub fn total(&self) -> BigUint {
        self.current.get(0)
    }

    /// Sets the spins of the solution whose number is `rank`, which is below the total.
    pub fn unrank(&self, mut rank: BigUint, spins: &mut [u32]) {
        let mut state = 0;
        for layer in self.history.iter().flatten().rev() {
            let first = layer.transitions.partition_point(|step| step.to < state);
            for step in &layer.transitions[first..] {
                debug_assert_eq!(step.to, state, "a state's count is the sum over its transitions");
                let ways = step.spins.len() as u32;
                let settings = layer.before.get(step.from) * ways;
                if rank < settings {
                    let way = (&rank % ways).iter_u32_digits().next().unwrap_or(0);
                    spins[layer.junction] = step.spins.iter().nth(way as usize).unwrap_or(0) as u32;
                    (rank, state) = (rank / ways, step.from);
                    break;
                }
                rank -= settings;
            }
        }
    }
}

impl Tracker for Counts {
    type Rating = i32;

    fn rate<const W: usize>(&self, state: &State<W>, frontier: Frontier<W>) -> i32 {
        state.penalty(frontier)
    }

    fn select(&mut self, junction: JunctionId, penalties: &[i32]) -> Vec<u32> {
        if let Some(history) = &mut self.history {
            // The last layer is never sorted, but its transitions all lead to one state.
            if let Some(CountedLayer { transitions, .. }) = history.last_mut() {
                transitions.sort_by_key(|step| step.to);
                transitions.shrink_to_fit();
                self.history_bytes += size_of_val(&transitions[..]);
            }
            self.history_bytes += size_of_val(&self.current.limbs[..]);
            let before = self.current.clone();
            history.push(CountedLayer { junction, before, transitions: Vec::new() });
        }
        std::mem::swap(&mut self.previous, &mut self.current);
        // A layer has under 2^32 states and a valve at most 2^6 spins, so a number grows by less
        // than 38 bits in one step.
        let Numbers { limbs, width } = &self.previous;
        let may_overflow = limbs.chunks(*width).any(|number| number[width - 1] >= 1 << 26);
        self.current.width = width + usize::from(may_overflow);
        self.current.limbs.clear();
        match self.beam {
            Beam::AllOrNone(beam) if penalties.len() > beam => Vec::new(),
            Beam::AllOrNone(beam) | Beam::Best(beam) => best_states(penalties, beam),
        }
    }

    fn record(&mut self, step: Transition) {
        let (previous, Numbers { limbs, width }) = (&self.previous, &mut self.current);
        let start = step.to as usize * *width;
        if start == limbs.len() {
            limbs.resize(start + *width, 0);
        }
        let addend = &previous.limbs[step.from as usize * previous.width..][..previous.width];
        let mut carry = 0;
        for (index, limb) in limbs[start..][..*width].iter_mut().enumerate() {
            let added = u128::from(addend.get(index).copied().unwrap_or(0));
            carry += u128::from(*limb) + added * step.spins.len() as u128;
            *limb = carry as u64;
            carry >>= 64;
        }
        debug_assert_eq!(carry, 0);
        if let Some([.., layer]) = self.history.as_deref_mut() {
            layer.transitions.push(step);
        }
    }

    fn bytes(&self) -> usize {
        let last = self.history.iter().flatten().next_back();
        let growing = last.map_or(0, |layer| size_of_val(&layer.transitions[..]));
        let counts = size_of_val(&self.previous.limbs[..]) + size_of_val(&self.current.limbs[..]);
        // Finished layers no longer grow, so they need no room for doubling.
        self.history_bytes / 2 + growing + counts
    }
}
