//! Common constraints and gates.

use std::iter::once;

use itertools::Itertools;

use crate::sat::{Family, Formula, Lit};

impl Formula<'_> {
    pub(super) fn auxiliary(&mut self) -> Family {
        self.family(
            "auxiliary",
            "the inner workings of gates, counters and at-most-one constraints",
        )
    }

    /// If all `premises` hold, so does at least one of the `conclusions`.
    pub fn implies(
        &mut self,
        premises: impl IntoIterator<Item = Lit>,
        conclusions: impl IntoIterator<Item = Lit>,
    ) {
        self.clause(premises.into_iter().map(|lit| !lit).chain(conclusions));
    }

    /// Exactly one of `lits` is true.
    pub fn exactly_one(&mut self, lits: &[Lit]) {
        self.clause(lits.iter().copied());
        self.at_most_one(lits);
    }

    /// A literal that is true exactly when one of `lits` is. It is new only if it has to be.
    pub fn or(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        let lits = lits.into_iter().filter(|&lit| lit != Lit::FALSE).collect_vec();
        match lits[..] {
            [] => Lit::FALSE,
            [only] => only,
            _ if lits.contains(&Lit::TRUE) => Lit::TRUE,
            _ => {
                let auxiliary = self.auxiliary();
                let any = self.variable(auxiliary);
                lits.iter().for_each(|&lit| self.implies([lit], [any]));
                self.clause(once(!any).chain(lits));
                any
            }
        }
    }

    /// A literal that is true exactly when all `lits` are. It is new only if it has to be.
    pub fn and(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.or(lits.into_iter().map(|lit| !lit))
    }
}
