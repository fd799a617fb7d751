//! A condition as a tree.

/// A condition over the atoms of its [`Conditions`](super::Conditions). `a -> b` is `not a or b`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expression {
    /// The atom at this index.
    Atom(usize),
    /// The term is false.
    Not(Box<Self>),
    /// Every term is true.
    And(Vec<Self>),
    /// Some term is true.
    Or(Vec<Self>),
    /// The number of true terms lies between two bounds.
    Count {
        /// The fewest. It may be more than there are terms.
        least: usize,
        /// The most. It is `usize::MAX` if there is no such bound.
        most: usize,
        /// What is counted.
        terms: Vec<Self>,
    },
}

impl Expression {
    /// Its truth, given that of each atom.
    pub fn holds(&self, truths: &[bool]) -> bool {
        self.truth(&|atom| Some(truths[atom])) == Some(true)
    }

    /// Its truth where some atoms are unknown, in Kleene's three-valued logic. An answer holds
    /// whatever the unknown atoms are, but `a or not a` stays unknown while `a` is.
    pub fn truth(&self, truth_of: &impl Fn(usize) -> Option<bool>) -> Option<bool> {
        let (least, most) = match self {
            Self::Atom(atom) => return truth_of(*atom),
            _ => self.bounds(),
        };
        let (mut surely, mut possibly) = (0, 0);
        for term in self.terms() {
            let truth = term.truth(truth_of);
            surely += usize::from(truth == Some(true));
            possibly += usize::from(truth != Some(false));
        }
        if possibly < least || surely > most {
            return Some(false);
        }
        (least <= surely && possibly <= most).then_some(true)
    }

    /// The fewest and the most of its [terms](Self::terms) that are true if it is. Every operator
    /// is such a count. For an atom this means nothing.
    pub fn bounds(&self) -> (usize, usize) {
        match self {
            Self::Atom(_) | Self::Not(_) => (0, 0),
            Self::And(terms) => (terms.len(), usize::MAX),
            Self::Or(_) => (1, usize::MAX),
            Self::Count { least, most, .. } => (*least, *most),
        }
    }

    /// The expressions right below it.
    pub fn terms(&self) -> &[Self] {
        match self {
            Self::Atom(_) => &[],
            Self::Not(term) => std::slice::from_ref(term),
            Self::And(terms) | Self::Or(terms) | Self::Count { terms, .. } => terms,
        }
    }

    /// Its atoms from left to right, each as often as it occurs.
    pub fn atoms(&self) -> Vec<usize> {
        let (mut atoms, mut pending) = (Vec::new(), vec![self]);
        while let Some(expression) = pending.pop() {
            if let Self::Atom(atom) = expression {
                atoms.push(*atom);
            }
            pending.extend(expression.terms().iter().rev());
        }
        atoms
    }

    /// The expression without what the known atoms decide, or else its truth.
    pub fn given(&self, truths: &[Option<bool>]) -> Result<Self, bool> {
        if let Self::Atom(atom) = *self {
            return truths[atom].map_or(Ok(Self::Atom(atom)), Err);
        }
        let (mut terms, mut surely) = (Vec::new(), 0);
        for term in self.terms() {
            match term.given(truths) {
                Ok(open) => terms.push(open),
                Err(truth) => surely += usize::from(truth),
            }
        }
        let (least, most) = self.bounds();
        if surely > most || surely + terms.len() < least {
            return Err(false);
        }
        let (least, most) = (least.saturating_sub(surely), terms.len().min(most - surely));
        Ok(match (least, most, terms.len()) {
            (0, most, all) if most == all => return Err(true),
            (1, _, 1) => terms.remove(0),
            (_, _, 1) => !terms.remove(0),
            (0, 0, _) => !Self::Or(terms),
            (least, _, all) if least == all => Self::And(terms),
            (1, most, all) if most == all => Self::Or(terms),
            _ => Self::Count { least, most, terms },
        })
    }

    /// Appends expressions that all hold exactly when this one does, as small as they come.
    pub fn push_conjuncts(self, conjuncts: &mut Vec<Self>) {
        match self {
            Self::And(terms) => terms.into_iter().for_each(|term| term.push_conjuncts(conjuncts)),
            Self::Not(term) => match *term {
                Self::Or(terms) => terms.into_iter().for_each(|it| (!it).push_conjuncts(conjuncts)),
                other => conjuncts.push(!other),
            },
            other => conjuncts.push(other),
        }
    }

    /// Atoms whose `truths` are enough to decide it, whatever the others are. To change its
    /// truth, one of them has to change.
    pub fn deciding_atoms(&self, truths: &[bool]) -> Vec<usize> {
        if let Self::Atom(atom) = *self {
            return vec![atom];
        }
        let (least, most) = self.bounds();
        let all = self.terms().len();
        let (trues, falses): (Vec<_>, Vec<_>) =
            self.terms().iter().partition(|it| it.holds(truths));
        let (trues_needed, falses_needed) = match trues.len() {
            count if count < least => (0, (all + 1).saturating_sub(least)),
            count if count > most => (most + 1, 0),
            _ => (least, all.saturating_sub(most)),
        };
        let needed = trues[..trues_needed].iter().chain(&falses[..falses_needed]);
        needed.flat_map(|term| term.deciding_atoms(truths)).collect()
    }

    /// The same with each atom replaced.
    #[must_use]
    pub fn substitute(&self, replace: &mut impl FnMut(usize) -> Self) -> Self {
        let mut all = |terms: &[Self]| terms.iter().map(|term| term.substitute(replace)).collect();
        match self {
            Self::Atom(atom) => replace(*atom),
            Self::Not(term) => !term.substitute(replace),
            Self::And(terms) => Self::And(all(terms)),
            Self::Or(terms) => Self::Or(all(terms)),
            &Self::Count { least, most, ref terms } => {
                Self::Count { least, most, terms: all(terms) }
            }
        }
    }
}

/// The negation. That of a negation is the term itself.
impl std::ops::Not for Expression {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(term) => *term,
            other => Self::Not(Box::new(other)),
        }
    }
}
