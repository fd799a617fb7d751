//! Generates the safe successors of a safe state directly, without trying and testing loads.
//!
//! On a floor with generators every microchip has its own. So a load is either microchips alone,
//! or generators, some of them with their microchips. What fries then depends only on which of the
//! two floors hold generators.

use super::heuristic::{Heuristic, Load};
use super::state::State;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::{Floor, Halves, Item, Place};
use crate::{Budget, Result};

pub(super) struct Moves<'a, S: State> {
    budget: &'a Budget,
    /// The successors from the last `expand`, each with its heuristic. The most promising is last.
    pub found: Vec<(S, usize)>,
    /// Whether the limit may have excluded a successor since this was last reset.
    pub cut_off: bool,
    heuristic: Heuristic<S>,
    capacity: usize,
    /// A buffer for the groups of pairs that `choose` picks from.
    groups: Vec<(Place, usize)>,
    /// The states handled since the budget was last checked.
    work: usize,
}

impl<'a, S: State> Moves<'a, S> {
    pub fn new(facility: &Facility, heuristic: Heuristic<S>, budget: &'a Budget) -> Self {
        let capacity = facility.largest_load();
        Self {
            budget,
            found: Vec::new(),
            cut_off: false,
            heuristic,
            capacity,
            groups: Vec::new(),
            work: 0,
        }
    }

    pub fn heuristic(&mut self, state: &S) -> usize {
        self.heuristic.count(state);
        self.heuristic.steps()
    }

    /// Finds the successors whose heuristic is at most `most`.
    pub fn expand(&mut self, state: &S, most: usize) -> Result<()> {
        self.found.clear();
        self.heuristic.count(state);
        let from = state.elevator();
        for to in [from.wrapping_sub(1), from + 1] {
            if to < self.heuristic.floors() {
                self.carry_microchips(state.with_elevator(to), from, most);
                // Dead ends are mostly states with nothing but whole pairs, where no single item
                // can be carried back. Trying lone generators before pairs avoids them.
                let first = self.found.len();
                self.carry_generators(state.with_elevator(to), from, most);
                self.found[first..].reverse();
            }
        }
        self.work += 1 + self.found.len();
        if self.work >= 1 << 12 {
            self.work = 0;
            self.budget.check()?;
        }
        Ok(())
    }

    /// The heuristic after carrying `load`, if it is within the limit.
    #[inline(always)]
    fn admit(&mut self, load: Load, most: usize) -> Option<usize> {
        let steps = self.heuristic.steps_after(load, most);
        self.cut_off |= steps.is_none();
        steps
    }

    /// In `state` the elevator has already arrived, but its load is still on the floor `from`.
    fn carry_microchips(&mut self, state: S, from: Floor, most: usize) {
        let to = state.elevator();
        let no_generator_there = self.heuristic.generators(to) == 0;
        if !no_generator_there && self.heuristic.generators(from) > 0 {
            return;
        }
        for microchips in 1..self.heuristic.microchips(from).min(self.capacity) + 1 {
            if let Some(steps) = self.admit(Load { to, generators: 0, microchips }, most) {
                let groups = state
                    .groups_with(Item::Microchip, from)
                    .filter(|group| no_generator_there || group.0.generator == to);
                self.choose(&state, groups, Halves::Microchip, microchips, steps);
            }
        }
    }

    /// Generators travel alone or as whole pairs. `state` is as for `carry_microchips`.
    fn carry_generators(&mut self, mut state: S, from: Floor, most: usize) {
        let (to, counts) = (state.elevator(), &self.heuristic);
        let (present, paired) = (counts.generators(from), counts.microchips(from));
        // Every lone microchip on the destination floor needs its own generator to come.
        let required = if counts.generators(to) == 0 { counts.microchips(to) } else { 0 };
        let (together, meeting) = (Place::together(from), Place { generator: from, microchip: to });
        if present == 0 || required > self.capacity.min(state.count(meeting)) {
            return;
        }
        carry(&mut state, meeting, Halves::Generator, required);
        // The other generators whose microchips are elsewhere may come or stay.
        let free = present - paired - required;
        let origin = state.clone();
        let groups =
            || origin.groups_with(Item::Generator, from).filter(|group| group.0 != together);

        for whole in 0..paired.min((self.capacity - required) / 2) + 1 {
            carry(&mut state, together, Halves::Both, whole.min(1));
            let (due, load) =
                (required + whole, |generators| Load { to, generators, microchips: whole });
            for more in usize::from(due == 0)..free.min(self.capacity - due - whole) + 1 {
                if let Some(steps) = self.admit(load(due + more), most) {
                    self.choose(&state, groups(), Halves::Generator, more, steps);
                }
            }
            // A generator may leave its microchip only if all the others leave too.
            if whole < paired
                && present + whole <= self.capacity
                && let Some(steps) = self.admit(load(present), most)
            {
                let mut state = state.clone();
                carry(&mut state, together, Halves::Generator, paired - whole);
                self.choose(&state, groups(), Halves::Generator, free, steps);
            }
        }
    }

    /// Adds a successor for every way to carry `half` of `load` pairs from the `groups`.
    #[inline(always)]
    fn choose(
        &mut self,
        state: &S,
        groups: impl Iterator<Item = (Place, usize)>,
        half: Halves,
        load: usize,
        steps: usize,
    ) {
        if load == 0 {
            return self.found.push((state.clone(), steps));
        }
        self.groups.clear();
        groups.for_each(|group| self.groups.push(group));
        distribute(state, &self.groups, half, load, &mut |next| self.found.push((next, steps)));
    }
}

/// Emits `state` after each way to take `load` pairs from the `groups` and carry their `half`.
fn distribute<S: State>(
    state: &S,
    groups: &[(Place, usize)],
    half: Halves,
    load: usize,
    emit: &mut impl FnMut(S),
) {
    let mut later = 0;
    for (index, &(place, pairs)) in groups.iter().enumerate().rev() {
        for taken in load.saturating_sub(later).max(1)..load.min(pairs) + 1 {
            let mut state = state.clone();
            carry(&mut state, place, half, taken);
            match load - taken {
                0 => emit(state),
                rest => distribute(&state, &groups[index + 1..], half, rest, emit),
            }
        }
        later += pairs;
    }
}

/// Takes `halves` of so many pairs in `place` to the elevator's floor.
#[inline(always)]
fn carry(state: &mut impl State, place: Place, halves: Halves, pairs: usize) {
    if pairs > 0 {
        debug_assert!(state.count(place) >= pairs, "only pairs that are there can be carried");
        state.add(place, -(pairs as isize));
        state.add(place.after(halves, state.elevator()), pairs as isize);
    }
}
