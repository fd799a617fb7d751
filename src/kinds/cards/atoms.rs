//! What conditions can say: which card lies in a slot, on which side, and which ports are wet.

use super::check;
use super::maze::{Maze, PORTS, Placement, faces_of, is_flipped};
use crate::condition::{Argument, Atom, Vocabulary};
use crate::puzzle::Atoms;
use crate::{Error, Result};

impl Vocabulary for &Maze {
    fn signatures(&self) -> &'static [&'static str] {
        &["card(SLOT, \"NAME\")", "flipped(SLOT)", "wet(SLOT, PORT)"]
    }

    fn resolve(&self, name: &str, earlier: &[usize], argument: &Argument) -> Result<usize> {
        match (name, earlier, argument) {
            (_, [], _) => argument.below(self.slots(), "slot"),
            ("wet", ..) => argument.below(PORTS, "port"),
            (.., Argument::Name(name)) => self
                .card_named(name)
                .ok_or_else(|| Error::input(format!("there is no card {name:?}"))),
            _ => Err(Error::input("a card goes by its name, in quotes")),
        }
    }
}

impl Atoms<Placement> for &Maze {
    fn truths(&self, atoms: &[Atom], placement: &Placement) -> Vec<bool> {
        let wet = check::wet(self, placement);
        let truth = |Atom { name, numbers }: &Atom| match *name {
            "card" => placement.slots[numbers[0]].card == self.cards[numbers[1]].name,
            "flipped" => placement.slots[numbers[0]].flipped,
            _ => wet.contains(&(numbers[0], numbers[1])),
        };
        atoms.iter().map(truth).collect()
    }

    fn choice(&self, atom: &Atom) -> Option<(usize, Vec<u32>)> {
        let faces = match atom.name {
            "card" => faces_of(atom.numbers[1]).into(),
            "flipped" => self.faces().filter(|&face| is_flipped(face)).collect(),
            _ => return None,
        };
        Some((atom.numbers[0], faces))
    }
}
