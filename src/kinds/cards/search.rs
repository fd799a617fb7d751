//! Backtracking that places cards where the water arrives.
//!
//! An empty slot passes water in every way that some face left to it would. No real card does
//! better, so a branch is pruned if even then a sprinkler stays dry. A slot that even then gets
//! no water takes its card on both sides at once.

use std::ops::ControlFlow;

use super::flow::Flow;
use super::maze::{Face, card_of, faces_of};
use crate::puzzle::Emit;
use crate::{Budget, Cube, Result};

pub struct Search<'a> {
    flow: &'a Flow<'a>,
    budget: &'a Budget,
    is_filled: Vec<bool>,
    /// The number of partial placements visited.
    pub states: u64,
}

impl<'a> Search<'a> {
    pub fn new(flow: &'a Flow<'a>, budget: &'a Budget) -> Self {
        let is_filled = vec![false; flow.maze.slots()];
        Self { flow, budget, is_filled, states: 0 }
    }

    /// Emits the solutions in `left`, which has the faces that are left to each slot.
    pub fn cubes(&mut self, left: &Cube, emit: &mut Emit<Cube>) -> Result<ControlFlow<()>> {
        self.budget.check()?;
        self.states += 1;
        let slots = 0..left.choices();
        let water = self.flow.flood_within(left, |a, b| a | b);
        if !self.flow.hits_all(&water) || slots.clone().any(|slot| left.width(slot) == 0) {
            return Ok(ControlFlow::Continue(()));
        }

        let is_empty = |slot: &usize| !self.is_filled[*slot];
        let watered = water.entered.iter().map(|&(slot, _)| slot).find(is_empty);
        let Some(slot) = watered.or_else(|| slots.clone().find(is_empty)) else {
            return emit(left);
        };
        let faces: Vec<Face> = left.values(slot).collect();
        let go_together = |a: &Face, b: &Face| watered.is_none() && card_of(*a) == card_of(*b);
        let mut outcome = ControlFlow::Continue(());
        self.is_filled[slot] = true;
        for sides in faces.chunk_by(go_together) {
            let mut next = left.clone();
            for other in slots.clone().filter(|&other| other != slot) {
                faces_of(card_of(sides[0])).into_iter().for_each(|face| next.forbid(other, face));
            }
            next.fix(slot, sides[0]);
            next.allow(slot, sides[sides.len() - 1]);
            outcome = self.cubes(&next, emit)?;
            if outcome.is_break() {
                break;
            }
        }
        self.is_filled[slot] = false;
        Ok(outcome)
    }
}
