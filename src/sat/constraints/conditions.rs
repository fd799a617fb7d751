//! Conditions as clauses, by the translation of Tseitin.
//!
//! Every new variable is defined both ways, so the atoms' literals decide all others. The models
//! of a formula are therefore neither multiplied nor lost, but for those that break a condition.

use itertools::Itertools;

use crate::condition::Expression;
use crate::sat::{Formula, Lit};

impl Formula<'_> {
    /// Requires a condition, given a literal for each of its atoms. One that is a clause, or a
    /// conjunction of clauses, takes no new variables.
    pub fn require(&mut self, condition: &Expression, atoms: &[Lit]) {
        self.require_truth(condition, true, atoms);
    }

    fn require_truth(&mut self, condition: &Expression, wanted: bool, atoms: &[Lit]) {
        match (condition, wanted) {
            (Expression::Not(term), _) => self.require_truth(term, !wanted, atoms),
            (Expression::And(terms), true) | (Expression::Or(terms), false) => {
                terms.iter().for_each(|term| self.require_truth(term, wanted, atoms));
            }
            (Expression::And(terms), false) | (Expression::Or(terms), true) => {
                let lits = self.conditions(terms, atoms);
                self.clause(lits.into_iter().map(|lit| lit.equals(wanted)));
            }
            (Expression::Count { least: 0, most: 1, terms }, true) => {
                let lits = self.conditions(terms, atoms);
                self.at_most_one(&lits);
            }
            _ => {
                let lit = self.condition(condition, atoms);
                self.clause([lit.equals(wanted)]);
            }
        }
    }

    /// A literal that is true exactly when the condition is, given a literal for each of its atoms.
    pub fn condition(&mut self, condition: &Expression, atoms: &[Lit]) -> Lit {
        let terms = self.conditions(condition.terms(), atoms);
        match *condition {
            Expression::Atom(atom) => atoms[atom],
            Expression::Not(_) => !terms[0],
            Expression::And(_) => self.and(terms),
            Expression::Or(_) => self.or(terms),
            Expression::Count { least, most, .. } => self.count_between(&terms, least, most),
        }
    }

    fn conditions(&mut self, conditions: &[Expression], atoms: &[Lit]) -> Vec<Lit> {
        conditions.iter().map(|condition| self.condition(condition, atoms)).collect()
    }

    fn count_between(&mut self, lits: &[Lit], least: usize, most: usize) -> Lit {
        let (all, most) = (lits.len(), most.min(lits.len()));
        if least > most {
            return Lit::FALSE;
        }
        // The counter grows with the highest number that it must tell, so count the false ones
        // where that number is lower.
        let highest = |least, most| if most < all { most + 1 } else { least };
        if highest(all - most, all - least) < highest(least, most) {
            let opposites = lits.iter().map(|&lit| !lit).collect_vec();
            return self.count_between(&opposites, all - most, all - least);
        }
        let counter = self.totalizer(lits, highest(least, most));
        self.and([at_least(&counter, least), !at_least(&counter, most + 1)])
    }

    /// Entry `i` is true exactly when more than `i` of `lits` are, for each `i` below `highest`.
    /// Unlike [`Unary::count`](super::Unary::count), this lets the number be higher.
    fn totalizer(&mut self, lits: &[Lit], highest: usize) -> Vec<Lit> {
        if lits.len() <= 1 || highest == 0 {
            return lits.iter().copied().take(highest).collect();
        }
        let (left, right) = lits.split_at(lits.len() / 2);
        let (left, right) = (self.totalizer(left, highest), self.totalizer(right, highest));
        let auxiliary = self.auxiliary();
        let sum = (0..highest.min(lits.len())).map(|_| self.variable(auxiliary)).collect_vec();
        for a in 0..=left.len() {
            if self.proceed().is_err() {
                break;
            }
            for b in 0..=right.len().min(sum.len() - a) {
                self.implies([at_least(&left, a), at_least(&right, b)], [at_least(&sum, a + b)]);
                if let Some(&more) = sum.get(a + b) {
                    self.implies([more], [at_least(&left, a + 1), at_least(&right, b + 1)]);
                }
            }
        }
        sum
    }
}

fn at_least(counter: &[Lit], number: usize) -> Lit {
    match number {
        0 => Lit::TRUE,
        _ => counter.get(number - 1).copied().unwrap_or(Lit::FALSE),
    }
}
