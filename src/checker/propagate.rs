//! Unit propagation with two watched literals, which is all the reasoning that a DRAT check does.

use std::ops::Range;

/// Twice the variable's number, plus 1 if it is negated. So `lit ^ 1` is the negation.
pub type Literal = u32;

/// A clause's place in the order in which they were added.
pub type ClauseId = usize;

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another literal of the clause. While it is true, the clause need not be looked at.
    blocker: Literal,
}

/// A set of clauses, with all that follows from them by propagation.
#[derive(Default)]
pub struct Propagator {
    literals: Vec<Literal>,
    /// Where each clause lies in `literals`; empty once it is deleted. The first two are watched.
    clauses: Vec<Range<usize>>,
    watches: Vec<Vec<Watch>>,
    is_true: Vec<bool>,
    trail: Vec<Literal>,
    contradictory: bool,
}

impl Propagator {
    /// About the memory that it holds once it [has room](Self::make_room) for `highest`.
    pub fn bytes(&self, highest: Literal) -> u64 {
        let literals = self.watches.len().max(highest as usize);
        (48 * literals + 96 * self.clauses.len() + 8 * self.literals.len()) as u64
    }

    pub fn make_room(&mut self, highest: Literal) {
        let literals = self.watches.len().max((highest as usize | 1) + 1);
        self.watches.resize(literals, Vec::new());
        self.is_true.resize(literals, false);
    }

    pub fn clause(&self, id: ClauseId) -> &[Literal] {
        &self.literals[self.clauses[id].clone()]
    }

    /// How many clauses have been added, the deleted ones included.
    pub fn added(&self) -> usize {
        self.clauses.len()
    }

    pub fn is_false(&self, lit: Literal) -> bool {
        self.is_true[lit as usize ^ 1]
    }

    /// Adds a clause in which no literal comes twice.
    pub fn add(&mut self, clause: &[Literal]) -> ClauseId {
        let (id, start) = (self.clauses.len(), self.literals.len());
        let is_false = |lit: &&Literal| self.is_true[**lit as usize ^ 1];
        self.literals.extend(clause.iter().filter(|lit| !is_false(lit)));
        let open = self.literals.len() - start;
        self.literals.extend(clause.iter().filter(is_false));
        self.clauses.push(start..self.literals.len());
        match self.literals[start..start + open] {
            [] => self.contradictory = true,
            [only] => self.contradictory |= self.leads_to_conflict([only]),
            [first, second, ..] => {
                self.watches[first as usize].push(Watch { clause: id as u32, blocker: second });
                self.watches[second as usize].push(Watch { clause: id as u32, blocker: first });
            }
        }
        id
    }

    /// What has followed from the clause stays true, as if there were unit clauses for it.
    pub fn delete(&mut self, id: ClauseId) {
        self.clauses[id] = 0..0;
    }

    /// Whether making every literal of `clause` false leads to a conflict.
    pub fn implies(&mut self, clause: impl IntoIterator<Item = Literal>) -> bool {
        let kept = self.trail.len();
        let implied =
            self.contradictory || self.leads_to_conflict(clause.into_iter().map(|lit| lit ^ 1));
        self.trail.drain(kept..).for_each(|lit| self.is_true[lit as usize] = false);
        implied
    }

    fn leads_to_conflict(&mut self, lits: impl IntoIterator<Item = Literal>) -> bool {
        let mut next = self.trail.len();
        let mut consistent = lits.into_iter().all(|lit| self.assign(lit));
        while consistent && let Some(&lit) = self.trail.get(next) {
            next += 1;
            let mut watches = std::mem::take(&mut self.watches[lit as usize ^ 1]);
            watches.retain_mut(|watch| {
                !consistent
                    || self.is_true[watch.blocker as usize]
                    || self.keeps_watch(lit ^ 1, watch, &mut consistent)
            });
            self.watches[lit as usize ^ 1] = watches;
        }
        !consistent
    }

    /// Makes `lit` true, unless it is false.
    fn assign(&mut self, lit: Literal) -> bool {
        if self.is_false(lit) {
            return false;
        }
        if !std::mem::replace(&mut self.is_true[lit as usize], true) {
            self.trail.push(lit);
        }
        true
    }

    /// Moves the watch off the literal `falsified`, or else makes the clause's other watch true.
    fn keeps_watch(
        &mut self,
        falsified: Literal,
        watch: &mut Watch,
        consistent: &mut bool,
    ) -> bool {
        let place = self.clauses[watch.clause as usize].clone();
        let [first, second, rest @ ..] = &mut self.literals[place] else { return false };
        if *first == falsified {
            std::mem::swap(first, second);
        }
        watch.blocker = *first;
        if !self.is_true[*first as usize]
            && let Some(open) = rest.iter_mut().find(|lit| !self.is_true[**lit as usize ^ 1])
        {
            std::mem::swap(second, open);
            self.watches[*second as usize].push(*watch);
            return false;
        }
        *consistent = self.assign(watch.blocker);
        true
    }
}
