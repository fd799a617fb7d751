//! What conditions can say: which card lies in a slot, on which side, and which ports are wet.

use super::check;
use super::flow::Flow;
use super::maze::{PORTS, Placement, Slot, faces_of, is_flipped};
use crate::condition::{Argument, Atom, Vocabulary};
use crate::puzzle::Atoms;
use crate::{Cube, Error, Result, Value};

impl Vocabulary for Flow<'_> {
    fn signatures(&self) -> &'static [&'static str] {
        &["card(SLOT, \"NAME\")", "flipped(SLOT)", "wet(SLOT, PORT)"]
    }

    fn resolve(&self, name: &str, earlier: &[usize], argument: &Argument) -> Result<usize> {
        match (name, earlier, argument) {
            (_, [], _) => argument.below(self.maze.slots(), "slot"),
            ("wet", ..) => argument.below(PORTS, "port"),
            (.., Argument::Name(name)) => self
                .maze
                .card_named(name)
                .ok_or_else(|| Error::input(format!("there is no card {name:?}"))),
            _ => Err(Error::input("a card goes by its name, in quotes")),
        }
    }
}

impl Atoms<Placement> for Flow<'_> {
    fn truths(&self, atoms: &[Atom], placement: &Placement) -> Vec<bool> {
        let wet = check::wet(self.maze, placement);
        let truth = |Atom { name, numbers }: &Atom| match *name {
            "card" => placement.slots[numbers[0]].card == self.maze.cards[numbers[1]].name,
            "flipped" => placement.slots[numbers[0]].flipped,
            _ => wet.contains(&(numbers[0], numbers[1])),
        };
        atoms.iter().map(truth).collect()
    }

    fn choice(&self, atom: &Atom) -> Option<(usize, Vec<u32>)> {
        let faces = match atom.name {
            "card" => faces_of(atom.numbers[1]).into(),
            "flipped" => self.maze.faces().filter(|&face| is_flipped(face)).collect(),
            _ => return None,
        };
        Some((atom.numbers[0], faces))
    }

    fn spelling(&self, slot: usize, face: u32) -> Option<String> {
        let Slot { card, flipped } = self.maze.slot(face);
        let not = if flipped { "" } else { "not " };
        Some(format!("card({slot}, {}) and {not}flipped({slot})", Value::from(card)))
    }

    /// A port is decided if the ways that all faces have, and those that any has, agree on it.
    fn predict(&self, atoms: &[Atom], cube: &Cube) -> Vec<Option<bool>> {
        let surely = self.flood_within(cube, |a, b| a & b).wet;
        let possibly = self.flood_within(cube, |a, b| a | b).wet;
        let truth = |atom: &Atom| {
            let (slot, port) = (atom.numbers[0], atom.numbers[1]);
            (surely[slot][port] == possibly[slot][port]).then_some(surely[slot][port])
        };
        atoms.iter().map(truth).collect()
    }
}
