//! The maze, its cards, and its solutions.

use serde::{Deserialize, Serialize};

/// The number of ports of every slot and card.
pub const PORTS: usize = 6;

/// Every card may go in every slot, so the formula grows with the square of their number.
pub const MOST_CARDS: usize = 200;

/// A slot, and the number of one of its ports.
pub type Port = (usize, usize);

/// There are as many slots as cards. No port is on two pipes.
#[derive(Clone, Serialize)]
pub struct Maze {
    pub cards: Vec<Card>,
    pub pipes: Vec<Vec<Port>>,
    pub source: Port,
    pub sprinklers: Vec<Vec<Port>>,
}

/// No two cards have one name, and no port is in two channels.
#[derive(Clone, Serialize)]
pub struct Card {
    pub name: String,
    pub channels: Vec<Vec<usize>>,
}

/// The card in each slot, and the ports that are wet as a result.
#[derive(Serialize, Deserialize)]
pub struct Placement {
    pub slots: Vec<Slot>,
    pub wet: Option<Vec<Port>>,
}

/// What lies in a slot.
#[derive(Serialize, Deserialize)]
pub struct Slot {
    pub card: String,
    pub flipped: bool,
}

/// A *face* is a card on one of its sides: 2c for card c face up, and 2c + 1 for it flipped. The
/// faces are the values of each slot's choice.
pub type Face = u32;

pub fn faces_of(card: usize) -> [Face; 2] {
    [2 * card as Face, 2 * card as Face + 1]
}

pub fn card_of(face: Face) -> usize {
    face as usize / 2
}

pub fn is_flipped(face: Face) -> bool {
    face % 2 == 1
}

impl Maze {
    pub fn slots(&self) -> usize {
        self.cards.len()
    }

    pub fn faces(&self) -> std::ops::Range<Face> {
        0..2 * self.cards.len() as Face
    }

    pub fn card_named(&self, name: &str) -> Option<usize> {
        self.cards.iter().position(|card| card.name == name)
    }

    /// The face that lies in a slot, if the maze has such a card.
    pub fn face(&self, slot: &Slot) -> Option<Face> {
        Some(faces_of(self.card_named(&slot.card)?)[usize::from(slot.flipped)])
    }

    pub fn slot(&self, face: Face) -> Slot {
        Slot { card: self.cards[card_of(face)].name.clone(), flipped: is_flipped(face) }
    }

    /// The groups of a slot's ports that a face joins.
    pub fn channels(&self, face: Face) -> Vec<Vec<usize>> {
        let mut channels = self.cards[card_of(face)].channels.clone();
        if is_flipped(face) {
            channels.iter_mut().flatten().for_each(|port| *port = PORTS - 1 - *port);
        }
        channels
    }
}
