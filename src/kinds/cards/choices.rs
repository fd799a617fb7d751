//! The slots as choices, whose values are the faces.

use serde_json::json;

use super::check;
use super::flow::Flow;
use super::maze::{Face, Placement, card_of, faces_of};
use super::search::Search;
use crate::puzzle::{ChoiceSearch, Choices, Emit};
use crate::{Budget, Cube, Result, Value};

impl Choices<Placement> for Flow<'_> {
    fn noun(&self) -> &'static str {
        "slot"
    }

    fn key(&self) -> &'static str {
        "slots"
    }

    fn all(&self) -> Cube {
        Cube::full(vec![self.maze.faces().end; self.maze.slots()])
    }

    fn values(&self, placement: &Placement) -> Vec<Face> {
        placement.slots.iter().filter_map(|slot| self.maze.face(slot)).collect()
    }

    fn setting(&self, faces: &[Face]) -> Placement {
        let slots = faces.iter().map(|&face| self.maze.slot(face)).collect();
        Placement { slots, wet: Some(self.wet_ports(faces)) }
    }

    /// `A` and `A/flipped`. A name is quoted if it could be taken for a number or for two words.
    fn value_names(&self) -> Vec<(String, Value)> {
        let name = |face| {
            let slot = self.maze.slot(face);
            let is_word = slot.card.starts_with(char::is_alphabetic)
                && slot.card.chars().all(char::is_alphanumeric);
            let card = if is_word { slot.card.clone() } else { format!("{:?}", slot.card) };
            (if slot.flipped { card + "/flipped" } else { card }, json!(slot))
        };
        self.maze.faces().map(name).collect()
    }

    /// Frees the side of each card in turn, if the ways that both sides have are enough.
    fn widen(&self, faces: &[Face], within: &Cube) -> Cube {
        let (mut cube, mut ways) = (within.point(faces), self.ways_of(faces));
        for (slot, &face) in faces.iter().enumerate() {
            let (sides, before) = (faces_of(card_of(face)), ways[slot]);
            ways[slot] = self.ways[sides[0] as usize] & self.ways[sides[1] as usize];
            if self.hits_all(&self.flood(&ways)) {
                sides.into_iter().for_each(|side| cube.allow(slot, side));
            } else {
                ways[slot] = before;
            }
        }
        cube
    }

    fn holds_throughout(&self, cube: &Cube) -> bool {
        check::holds_throughout(self.maze, cube)
    }

    fn search(&self) -> Option<&dyn ChoiceSearch> {
        Some(self)
    }
}

impl ChoiceSearch for Flow<'_> {
    fn cubes(&self, within: &Cube, budget: &Budget, emit: &mut Emit<Cube>) -> Result<()> {
        Search::new(self, budget).cubes(within, emit).map(drop)
    }
}
