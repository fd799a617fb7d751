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
