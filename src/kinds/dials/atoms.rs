//! What conditions can say of the dials: how far one is turned. As in a solution's `turns`, the
//! top dial is number 0.

use super::stack::{Setting, Stack};
use crate::Result;
use crate::condition::{Argument, Atom, Vocabulary};
use crate::puzzle::Atoms;

pub(super) struct DialAtoms<'a>(pub &'a Stack);

impl Vocabulary for DialAtoms<'_> {
    fn signatures(&self) -> &'static [&'static str] {
        &["turn(DIAL, TURN)"]
    }

    fn resolve(&self, _: &str, earlier: &[usize], argument: &Argument) -> Result<usize> {
        match earlier.first() {
            None => argument.below(self.0.dials.len(), "dial"),
            Some(&dial) => argument.below(self.0.turns_of(dial), "turn"),
        }
    }
}

impl Atoms<Setting> for DialAtoms<'_> {
    fn truths(&self, atoms: &[Atom], setting: &Setting) -> Vec<bool> {
        atoms.iter().map(|atom| setting.turns[atom.numbers[0]] == atom.numbers[1] as i64).collect()
    }

    fn choice(&self, atom: &Atom) -> Option<(usize, Vec<u32>)> {
        Some((atom.numbers[0], vec![atom.numbers[1] as u32]))
    }

    fn spelling(&self, dial: usize, turn: u32) -> Option<String> {
        Some(format!("turn({dial}, {turn})"))
    }
}
