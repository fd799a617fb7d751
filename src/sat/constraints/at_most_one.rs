//! The usual encodings of "at most one of these literals is true".

use itertools::Itertools;

use crate::AtMostOne;
use crate::sat::{Formula, Lit};

/// Unless an encoding is named, up to this many literals are encoded pairwise, and more by the
/// sequential counter.
const MOST_FOR_PAIRWISE: usize = 6;

/// The size of a commander's group.
const GROUP: usize = 3;

impl Formula<'_> {
    /// At most one of `lits` is true, in the [encoding](AtMostOne) that the job asks for.
    pub fn at_most_one(&mut self, lits: &[Lit]) {
        let lits = lits.iter().copied().filter(|&lit| lit != Lit::FALSE).collect_vec();
        match self.at_most_one {
            _ if lits.len() <= 2 => self.pairwise(&lits),
            None if lits.len() <= MOST_FOR_PAIRWISE => self.pairwise(&lits),
            None | Some(AtMostOne::Sequential) => self.sequential(&lits),
            Some(AtMostOne::Pairwise) => self.pairwise(&lits),
            Some(AtMostOne::Bitwise) => self.bitwise(&lits),
            Some(AtMostOne::Commander) => self.commander(&lits),
        }
    }

    fn pairwise(&mut self, lits: &[Lit]) {
        for (index, &a) in lits.iter().enumerate() {
            // The clauses of a long list would take long to write, even if they are all dropped.
            if index > MOST_FOR_PAIRWISE && self.proceed().is_err() {
                return;
            }
            lits[..index].iter().for_each(|&b| self.clause([!b, !a]));
        }
    }

    fn sequential(&mut self, lits: &[Lit]) {
        let auxiliary = self.auxiliary();
        let any = self.family("any[first .. last]", "one of these, in the order made, is true");
        let mut seen = lits[0];
        for (index, &lit) in lits.iter().enumerate().skip(1) {
            self.clause([!seen, !lit]);
            if index + 1 < lits.len() {
                let next = self.variable(auxiliary);
                if self.is_naming() {
                    self.name(next, any, format_args!("{}", self.span(&lits[..=index])));
                }
                self.implies([seen], [next]);
                self.implies([lit], [next]);
                seen = next;
            }
        }
    }

    fn bitwise(&mut self, lits: &[Lit]) {
        let auxiliary = self.auxiliary();
        for place in 0..lits.len().next_power_of_two().ilog2() {
            let bit = self.variable(auxiliary);
            for (index, &lit) in lits.iter().enumerate() {
                self.implies([lit], [if index >> place & 1 == 1 { bit } else { !bit }]);
            }
        }
    }

    fn commander(&mut self, lits: &[Lit]) {
        if lits.len() <= GROUP {
            return self.pairwise(lits);
        }
        let mut commanders = Vec::new();
        for group in lits.chunks(GROUP) {
            self.pairwise(group);
            commanders.push(self.or(group.iter().copied()));
        }
        self.commander(&commanders);
    }
}
