//! Conditions as the engines take them: what a cube of choices leaves undecided.
//!
//! A condition on a single choice is the same as a smaller cube, which every engine and the
//! preprocessing already take. So conditions first [narrow](Residual::narrow) the cube, and only
//! the rest costs clauses or branching.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::erased::{AnyAtoms, AnyChoices, AnyEncoding};
use crate::condition::{Atom, Conditions, Expression};
use crate::sat::{Formula, Lit};
use crate::{Budget, Cube, Result};

/// A chain of implications may narrow only one choice in each round. The engines do the rest.
const MOST_ROUNDS: usize = 8;

/// What an atom says.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    /// The choice has one of the values.
    Choice(usize, Vec<u32>),
    /// Something that only the puzzle can tell.
    Other(Atom),
}

/// Conditions that must all hold. Cloning them is cheap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Residual {
    pub expressions: Arc<[Expression]>,
    /// The atoms that occur.
    pub meanings: Arc<[Meaning]>,
}

impl Residual {
    /// All of `conditions`, which were read with these `atoms`.
    pub fn of(conditions: &Conditions, atoms: &AnyAtoms) -> Self {
        let meaning = |atom: &Atom| match atoms.choice(atom) {
            Some((choice, values)) => Meaning::Choice(choice, values),
            None => Meaning::Other(atom.clone()),
        };
        let meanings = conditions.atoms().iter().map(meaning).collect();
        Self { expressions: conditions.expressions().into(), meanings }
    }

    /// These `expressions` over our atoms, with only the atoms that they use.
    pub fn with(&self, expressions: impl IntoIterator<Item = Expression>) -> Self {
        let (mut meanings, mut indices) = (Vec::new(), FxHashMap::default());
        let mut renumber = |atom: usize| match indices.entry(atom) {
            Entry::Occupied(known) => Expression::Atom(*known.get()),
            Entry::Vacant(new) => {
                meanings.push(self.meanings[atom].clone());
                Expression::Atom(*new.insert(meanings.len() - 1))
            }
        };
        let expressions = expressions.into_iter().map(|it| it.substitute(&mut renumber)).collect();
        Self { expressions, meanings: meanings.into() }
    }

    fn contradiction() -> Self {
        Self { expressions: [Expression::Or(Vec::new())].into(), meanings: [].into() }
    }

    pub fn is_empty(&self) -> bool {
        self.expressions.is_empty()
    }

    /// Whether narrowing has shown that nothing meets them.
    pub fn is_contradiction(&self) -> bool {
        matches!(&self.expressions[..], [Expression::Or(terms)] if terms.is_empty())
    }

    /// The atoms that are not of one choice.
    pub fn other_atoms(&self) -> Vec<Atom> {
        let other = |meaning: &Meaning| match meaning {
            Meaning::Choice(..) => None,
            Meaning::Other(atom) => Some(atom.clone()),
        };
        self.meanings.iter().filter_map(other).collect()
    }

    /// The truth of each atom that is the same throughout `cube`.
    pub fn truths_within(&self, atoms: &AnyAtoms, cube: &Cube) -> Vec<Option<bool>> {
        let others = self.other_atoms();
        let truths = if others.is_empty() { Vec::new() } else { atoms.predict(&others, cube) };
        let mut of_others = truths.into_iter();
        let truth = |meaning: &Meaning| match meaning {
            Meaning::Choice(choice, values) => {
                cube.values(*choice).map(|value| values.contains(&value)).all_equal_value().ok()
            }
            Meaning::Other(_) => of_others.next().flatten(),
        };
        self.meanings.iter().map(truth).collect()
    }

    /// The truth of each atom in the solution `values`, a combination in `cube`.
    pub fn truths_at(
        &self,
        atoms: &AnyAtoms,
        choices: &AnyChoices,
        cube: &Cube,
        values: &[u32],
    ) -> Vec<bool> {
        let predicted = self.truths_within(atoms, &cube.point(values));
        if let Some(truths) = predicted.iter().copied().collect() {
            return truths;
        }
        // A puzzle that predicts nothing leaves this to its checker.
        let mut of_others = atoms.truths(&self.other_atoms(), &choices.setting(values)).into_iter();
        let truth = |(meaning, predicted): (&Meaning, Option<bool>)| match meaning {
            Meaning::Choice(..) => predicted == Some(true),
            Meaning::Other(_) => of_others.next() == Some(true),
        };
        self.meanings.iter().zip(predicted).map(truth).collect()
    }

    /// Generalises the solution `values`, which meets the conditions, to a cube in `within` that
    /// holds nothing but such solutions. `atoms` are those of the puzzle, if it has any.
    pub fn widen(
        &self,
        atoms: Option<&AnyAtoms>,
        choices: &AnyChoices,
        values: &[u32],
        within: &Cube,
        budget: &Budget,
    ) -> Result<Cube> {
        let mut cube = choices.widen(values, within);
        cube.intersect(within);
        let Some(atoms) = atoms.filter(|_| !self.is_empty()) else { return Ok(cube) };
        let open = self.within(atoms, &cube);
        let truths = open.truths_at(atoms, choices, &cube, values);
        let keep_half = |cube: &mut Cube, choice: usize, half: &[u32]| {
            let side = half.contains(&values[choice]);
            cube.retain(choice, |value| half.contains(&value) == side);
        };
        let deciding = open.expressions.iter().flat_map(|it| it.deciding_atoms(&truths));
        for atom in deciding.unique() {
            match &open.meanings[atom] {
                Meaning::Choice(choice, half) => keep_half(&mut cube, *choice, half),
                Meaning::Other(atom) => {
                    while let Some((choice, half)) = atoms.split(atom, &cube) {
                        budget.check()?;
                        keep_half(&mut cube, choice, &half);
                    }
                }
            }
        }
        Ok(if open.within(atoms, &cube).is_empty() { cube } else { cube.point(values) })
    }

    /// What is left to hold in `cube`, with conjunctions taken apart.
    pub fn within(&self, atoms: &AnyAtoms, cube: &Cube) -> Self {
        let truths = self.truths_within(atoms, cube);
        let mut left = Vec::new();
        for expression in self.expressions.iter() {
            match expression.given(&truths) {
                Ok(open) => open.push_conjuncts(&mut left),
                Err(true) => {}
                Err(false) => return Self::contradiction(),
            }
        }
        self.with(left)
    }

    /// Takes out of `cube` the values that a condition on one choice forbids, and gives what is
    /// left to hold there. No choice loses its last value: that gives a contradiction instead.
    pub fn narrow(&self, atoms: &AnyAtoms, cube: &mut Cube) -> Self {
        let mut left = self.within(atoms, cube);
        for _ in 0..MOST_ROUNDS {
            let mut has_narrowed = false;
            for expression in left.expressions.iter() {
                let Some(choice) = left.only_choice(expression) else { continue };
                let is_met = |value: &u32| {
                    let truth = |atom: usize| match &left.meanings[atom] {
                        Meaning::Choice(_, values) => Some(values.contains(value)),
                        Meaning::Other(_) => None,
                    };
                    expression.truth(&truth) == Some(true)
                };
                let kept = cube.values(choice).filter(is_met).collect_vec();
                if kept.is_empty() {
                    return Self::contradiction();
                }
                cube.retain(choice, |value| kept.contains(&value));
                has_narrowed = true;
            }
            if !has_narrowed {
                break;
            }
            let others = left.expressions.iter().filter(|it| left.only_choice(it).is_none());
            left = left.with(others.cloned()).within(atoms, cube);
        }
        left
    }

    /// The choices that `expression` is about, unless it has an atom that is not of one choice.
    pub fn choices_in(&self, expression: &Expression) -> Option<Vec<usize>> {
        let choice = |atom: usize| match self.meanings[atom] {
            Meaning::Choice(choice, _) => Some(choice),
            Meaning::Other(_) => None,
        };
        expression.atoms().into_iter().map(choice).collect()
    }

    fn only_choice(&self, expression: &Expression) -> Option<usize> {
        self.choices_in(expression)?.into_iter().all_equal_value().ok()
    }

    /// The same conditions with each choice called by another number.
    pub fn renumbered(&self, number_of: impl Fn(usize) -> usize) -> Self {
        let renumber = |meaning: &Meaning| match meaning {
            Meaning::Choice(choice, values) => Meaning::Choice(number_of(*choice), values.clone()),
            other => other.clone(),
        };
        Self { meanings: self.meanings.iter().map(renumber).collect(), ..self.clone() }
    }

    /// Adds the conditions to the formula that `encoding` has just written. That must be
    /// [exact](super::Request::exact) if there are [other atoms](Self::other_atoms).
    pub fn encode(&self, encoding: &mut AnyEncoding, formula: &mut Formula) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        formula.rule("meet_conditions");
        let mut lits = Vec::new();
        for meaning in self.meanings.iter() {
            lits.push(match meaning {
                Meaning::Choice(choice, values) => {
                    let of_choice = &formula.choices[*choice];
                    let lits: Vec<Lit> = values.iter().map(|&it| of_choice[it as usize]).collect();
                    formula.or(lits)
                }
                Meaning::Other(atom) => encoding.atom(formula, atom)?,
            });
        }
        formula.rule("meet_conditions");
        self.expressions.iter().for_each(|expression| formula.require(expression, &lits));
        formula.proceed()
    }
}
