//! A list of conditions, all of which must hold.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::atom::Atom;
use super::expression::Expression;
use crate::Result;

/// Conditions on the solutions of one puzzle, from
/// [`Instance::conditions`](crate::Instance::conditions). Cloning them is cheap.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Conditions(Arc<Table>);

#[derive(Default, PartialEq, Eq)]
struct Table {
    texts: Vec<String>,
    expressions: Vec<Expression>,
    atoms: Vec<Atom>,
}

/// Collects conditions, and gives each distinct atom one index.
#[derive(Default)]
pub(super) struct Builder {
    table: Table,
    indices: FxHashMap<Atom, usize>,
}

impl Builder {
    pub fn atom(&mut self, atom: Atom) -> Expression {
        let atoms = &mut self.table.atoms;
        Expression::Atom(*self.indices.entry(atom).or_insert_with_key(|atom| {
            atoms.push(atom.clone());
            atoms.len() - 1
        }))
    }

    pub fn push(&mut self, text: &str, expression: Expression) {
        self.table.texts.push(text.to_owned());
        self.table.expressions.push(expression);
    }

    pub fn finish(self) -> Conditions {
        Conditions(Arc::new(self.table))
    }
}

/// Conditions that together leave no solution.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conflict {
    /// None at all if the puzzle has no solution by itself.
    pub conditions: Conditions,
    /// Whether each of them was shown to be needed.
    pub is_minimal: bool,
}

impl Conditions {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.texts.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each as it was written, without its comment.
    pub fn texts(&self) -> &[String] {
        &self.0.texts
    }

    /// Each as a tree over the indices of [`atoms`](Self::atoms).
    pub fn expressions(&self) -> &[Expression] {
        &self.0.expressions
    }

    /// The atoms that occur, once each.
    pub fn atoms(&self) -> &[Atom] {
        &self.0.atoms
    }

    /// The indices of the conditions that are false, given the truth of each atom.
    pub fn broken<'a>(&'a self, truths: &'a [bool]) -> impl Iterator<Item = usize> + 'a {
        (0..self.len()).filter(|&index| !self.expressions()[index].holds(truths))
    }

    /// The conditions at these indices. Their atoms are numbered anew.
    #[must_use]
    pub fn subset(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut subset = Builder::default();
        for index in indices {
            let mut renumber = |atom: usize| subset.atom(self.atoms()[atom].clone());
            let expression = self.expressions()[index].substitute(&mut renumber);
            subset.push(&self.texts()[index], expression);
        }
        subset.finish()
    }

    /// Shrinks these conditions, which leave no solution, to a minimal set that leaves none.
    ///
    /// `conflicts` says whether a subset is proved to leave no solution. If it meets a limit, that
    /// subset counts as solvable, so the result still conflicts but may not be minimal.
    ///
    /// Conditions are dropped in runs, whose length is halved after each pass. A conflict of `k`
    /// among `n` conditions takes about `2 k log(n / k)` tests.
    pub fn minimal_conflict(
        &self,
        mut conflicts: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<Conflict> {
        let mut kept: Vec<usize> = (0..self.len()).collect();
        let (mut run, mut is_minimal) = (self.len(), true);
        while run > 0 {
            let mut start = 0;
            let mut met_limit = false;
            while start < kept.len() {
                let rest = [&kept[..start], &kept[kept.len().min(start + run)..]].concat();
                match conflicts(&self.subset(rest.iter().copied())) {
                    Ok(true) => kept = rest,
                    Ok(false) => start += run,
                    Err(limit) if limit.is_limit() && limit.cause().is_some() => {
                        return Ok(Conflict { conditions: self.subset(kept), is_minimal: false });
                    }
                    Err(limit) if limit.is_limit() => (start, met_limit) = (start + run, true),
                    Err(error) => return Err(error),
                }
            }
            // Only the last pass, which drops one at a time, shows that each is needed.
            is_minimal = !met_limit;
            run = if run == 1 { 0 } else { run.div_ceil(2) };
        }
        Ok(Conflict { conditions: self.subset(kept), is_minimal })
    }
}

impl fmt::Debug for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.texts()).finish()
    }
}
