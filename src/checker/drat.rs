//! Checking every step of a DRAT proof, forwards. The format is that of Wetzler, Heule and Hunt,
//! "DRAT-trim: Efficient Checking and Trimming Using Expressive Clausal Proofs" (2014).
//!
//! A lemma must follow by unit propagation, or be a resolution asymmetric tautology (RAT): each of
//! its resolvents on its first literal follows by unit propagation.

use std::hash::BuildHasher;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::lines::{Lines, number};
use super::propagate::{ClauseId, Literal, Propagator};
use crate::os::open_file;
use crate::{Budget, Error, Result};

/// Fails unless the proof, in text or binary, refutes the CNF. Gives the number of its lemmas.
pub fn check(cnf: &Path, proof: &Path, budget: &Budget) -> Result<u64> {
    budget.phase("checking the proof");
    let refutation = Lines::check(cnf, budget, |lines| read_formula(lines, budget))?;
    let failed = |cause| Error::reading(proof.display(), &cause);
    let mut file = BufReader::with_capacity(1 << 16, open_file(proof).map_err(failed)?);
    // Either form may start with `d`, but only the binary one ends a clause with a zero byte.
    let is_binary = match file.fill_buf().map_err(failed)? {
        [b'a' | b'd', rest @ ..] => rest.contains(&0),
        _ => false,
    };
    if is_binary {
        let steps = std::iter::from_fn(|| Step::read_binary(&mut file, budget).transpose());
        return refutation.check(steps, budget).map_err(|error| error.context(proof.display()));
    }
    Lines::check(proof, budget, |lines| {
        let steps = lines.filter_map(|line| line.and_then(|line| Step::parse(&line)).transpose());
        refutation.check(steps, budget)
    })
}

/// Whether a line of a CNF or a proof is neither blank, a comment nor the `p` line.
pub fn is_clause(line: &str) -> bool {
    !line.trim().is_empty() && !line.starts_with(['c', 'p'])
}

fn read_formula(lines: &mut Lines, budget: &Budget) -> Result<Refutation> {
    let (mut refutation, mut missing) = (None, 0i64);
    for line in lines {
        let line = line?;
        if let Some(counts) = line.strip_prefix("p cnf ").filter(|_| refutation.is_none()) {
            let (variables, clauses) = counts.trim().split_once(' ').unwrap_or_default();
            refutation = Some(Refutation::new(number(variables)?));
            missing = number(clauses)?;
        } else if is_clause(&line) {
            let no_header = || Error::input("expected `p cnf VARIABLES CLAUSES`");
            refutation.as_mut().ok_or_else(no_header)?.assume(parse_clause(&line)?, budget)?;
            missing = missing.saturating_sub(1);
        }
    }
    refutation.filter(|_| missing == 0).ok_or_else(|| {
        Error::wrong("it is cut short, or has other clauses than its `p cnf` line counts")
    })
}

fn parse_clause(line: &str) -> Result<Vec<Literal>> {
    let numbers: Vec<i32> = line.split_ascii_whitespace().map(number).collect::<Result<_>>()?;
    let Some((0, numbers)) = numbers.split_last().filter(|(_, rest)| !rest.contains(&0)) else {
        return Err(Error::wrong("a line must hold one clause, with its closing 0"));
    };
    let literal = |&number: &i32| number.unsigned_abs().saturating_mul(2) | u32::from(number < 0);
    Ok(numbers.iter().map(literal).collect())
}

/// A step of a proof.
enum Step {
    Add(Vec<Literal>),
    Delete(Vec<Literal>),
}

impl Step {
    /// Gives nothing for a blank line or a comment.
    fn parse(line: &str) -> Result<Option<Self>> {
        Ok(match line.strip_prefix('d') {
            Some(clause) => Some(Self::Delete(parse_clause(clause)?)),
            None if is_clause(line) => Some(Self::Add(parse_clause(line)?)),
            None => None,
        })
    }

    /// Reads `a` or `d`, then [`Literal`]s up to a 0. Each comes in groups of seven bits, the lowest
    /// first, and a byte's top bit says that more follow. Gives nothing at the end of the file.
    fn read_binary(file: &mut impl BufRead, budget: &Budget) -> Result<Option<Self>> {
        budget.check()?;
        let malformed = || Error::input("this is not binary DRAT");
        let mut bytes = file.bytes().map(|byte| byte.map_err(|cause| Error::reading("it", &cause)));
        let step = match bytes.next().transpose()? {
            Some(b'a') => Self::Add,
            Some(b'd') => Self::Delete,
            Some(_) => return Err(malformed()),
            None => return Ok(None),
        };
        let (mut clause, mut literal, mut shift) = (Vec::new(), 0u64, 0);
        for byte in bytes {
            let byte = byte?;
            literal |= u64::from(byte & 0x7F) << shift;
            shift += 7;
            if byte >= 0x80 && shift < Literal::BITS {
                continue;
            }
            match Literal::try_from(literal) {
                Ok(0) if byte < 0x80 => return Ok(Some(step(clause))),
                Ok(literal @ 2..) if byte < 0x80 => clause.push(literal),
                _ => return Err(malformed()),
            }
            budget.reserve(2 * size_of_val(&clause[..]) as u64, "a clause")?;
            (literal, shift) = (0, 0);
        }
        Ok(None)
    }
}

/// The clauses of a formula, and the lemmas that have been checked.
#[derive(Default)]
struct Refutation {
    propagator: Propagator,
    /// The clauses that are not deleted, under the hash of their sorted literals.
    live: HashTable<(u64, ClauseId)>,
    /// The highest variable that may come: the formula's, and one more for each literal since. So a
    /// short file cannot ask for a large table.
    allowed: u32,
    /// For each literal, the clauses that hold it, perhaps with some that are deleted by now. Only
    /// a RAT step brings this up to date, so a proof without any pays nothing for it.
    occurrences: Vec<Vec<u32>>,
    /// How many clauses `occurrences` covers.
    indexed: usize,
}

impl Refutation {
    fn new(variables: u32) -> Self {
        Self { allowed: variables, ..Self::default() }
    }

    /// Adds a clause of the formula.
    fn assume(&mut self, clause: Vec<Literal>, budget: &Budget) -> Result<()> {
        self.make_room(&clause, budget)?;
        self.add(clause);
        Ok(())
    }

    /// Fails unless the steps derive the empty clause. Gives the number of lemmas.
    fn check(mut self, steps: impl Iterator<Item = Result<Step>>, budget: &Budget) -> Result<u64> {
        let mut lemmas = 0;
        for step in steps {
            match step? {
                Step::Delete(clause) => self.delete(clause),
                Step::Add(lemma) => {
                    self.make_room(&lemma, budget)?;
                    lemmas += 1;
                    if !self.follows(&lemma) {
                        return Err(Error::wrong(format!(
                            "step {lemmas} does not follow from the clauses before it"
                        )));
                    }
                    if lemma.is_empty() {
                        return Ok(lemmas);
                    }
                    self.add(lemma);
                }
            }
        }
        Err(Error::wrong("the proof is empty or cut short: it never derives the empty clause"))
    }

    fn follows(&mut self, lemma: &[Literal]) -> bool {
        self.propagator.implies(lemma.iter().copied()) || self.is_rat(lemma)
    }

    /// Whether every resolvent on the lemma's first literal is implied. A false literal has a unit
    /// clause against it, whose resolvent is the lemma again.
    fn is_rat(&mut self, lemma: &[Literal]) -> bool {
        let Some(&pivot) = lemma.first().filter(|&&pivot| !self.propagator.is_false(pivot)) else {
            return false;
        };
        self.index_new_clauses();
        let Self { propagator, occurrences, .. } = self;
        let Some(partners) = occurrences.get_mut(pivot as usize ^ 1) else { return true };
        partners.retain(|&id| !propagator.clause(id as ClauseId).is_empty());
        let mut resolvent = lemma.to_vec();
        partners.iter().all(|&id| {
            resolvent.truncate(lemma.len());
            let partner = propagator.clause(id as ClauseId);
            resolvent.extend(partner.iter().filter(|&&lit| lit != pivot ^ 1));
            propagator.implies(resolvent.iter().copied())
        })
    }

    fn index_new_clauses(&mut self) {
        for id in self.indexed..self.propagator.added() {
            for &lit in self.propagator.clause(id) {
                if self.occurrences.len() <= lit as usize {
                    self.occurrences.resize(lit as usize + 1, Vec::new());
                }
                self.occurrences[lit as usize].push(id as u32);
            }
        }
        self.indexed = self.propagator.added();
    }

    fn make_room(&mut self, clause: &[Literal], budget: &Budget) -> Result<()> {
        let highest = clause.iter().copied().max().unwrap_or(0);
        self.allowed = self.allowed.saturating_add(clause.len() as u32);
        if highest / 2 > self.allowed {
            return Err(Error::wrong(format!(
                "variable {} is far beyond the formula's",
                highest / 2
            )));
        }
        // The occurrence lists take less room than the propagator does.
        let copies = if self.indexed > 0 { 2 } else { 1 };
        budget.reserve(copies * self.propagator.bytes(highest), "checking the proof")?;
        self.propagator.make_room(highest);
        Ok(())
    }

    fn add(&mut self, clause: Vec<Literal>) {
        let clause = as_set(clause);
        let hash = FxBuildHasher.hash_one(&clause);
        self.live.insert_unique(hash, (hash, self.propagator.add(&clause)), |entry| entry.0);
    }

    /// Deleting a clause that is not there does nothing.
    fn delete(&mut self, clause: Vec<Literal>) {
        let clause = as_set(clause);
        let is_it =
            |&(_, id): &(u64, ClauseId)| as_set(self.propagator.clause(id).into()) == clause;
        if let Ok(entry) = self.live.find_entry(FxBuildHasher.hash_one(&clause), is_it) {
            let ((_, id), _) = entry.remove();
            self.propagator.delete(id);
        }
    }
}

fn as_set(mut clause: Vec<Literal>) -> Vec<Literal> {
    clause.sort_unstable();
    clause.dedup();
    clause
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Refutation, Step, parse_clause};
    use crate::Budget;

    fn assuming(formula: &str) -> Refutation {
        let mut refutation = Refutation::new(5);
        for clause in formula.split(',') {
            refutation.assume(parse_clause(clause).unwrap(), &Budget::default()).unwrap();
        }
        refutation
    }

    fn accepts(formula: &str, proof: &str) -> bool {
        let steps = proof.split(',').filter_map(|line| Step::parse(line).transpose());
        assuming(formula).check(steps, &Budget::default()).is_ok()
    }

    /// Takes the step if it is right.
    fn takes(refutation: &mut Refutation, line: &str) -> bool {
        match Step::parse(line).unwrap().unwrap() {
            Step::Delete(clause) => refutation.delete(clause),
            Step::Add(lemma) => {
                refutation.make_room(&lemma, &Budget::default()).unwrap();
                if !refutation.follows(&lemma) {
                    return false;
                }
                refutation.add(lemma);
            }
        }
        true
    }

    #[test]
    fn a_rat_step_resolves_with_exactly_the_clauses_that_are_left() {
        let mut refutation = assuming("1 3 0, 1 4 0, 2 3 0, 2 4 0");
        for (step, is_right) in [
            // Bounded variable addition, as Kissat writes it.
            ("5 1 0", true),
            ("5 2 0", true),
            ("-5 3 0", true),
            ("-5 4 0", true),
            ("-5 -3 0", false),
            ("-1 0", false),
            // These partners come after the first RAT step, and then go.
            ("6 -1 0", true),
            ("-6 -2 0", false),
            ("d -1 6 0", true),
            ("-6 -2 0", true),
            // Only the first literal is a pivot.
            ("-3 7 0", false),
            ("7 -3 0", true),
        ] {
            assert_eq!(takes(&mut refutation, step), is_right, "{step}");
        }
    }

    #[test]
    fn a_binary_proof_is_checked_like_its_text() {
        let accepts = |mut proof: &[u8]| {
            let budget = Budget::default();
            let steps = std::iter::from_fn(|| Step::read_binary(&mut proof, &budget).transpose());
            let mut refutation = Refutation::new(64);
            for clause in ["64 2 0", "64 -2 0", "-64 2 0", "-64 -2 0"] {
                refutation.assume(parse_clause(clause).unwrap(), &budget).unwrap();
            }
            refutation.check(steps, &budget).is_ok()
        };
        assert!(accepts(b"a\x80\x01\0a\0"));
        assert!(!accepts(b"d\x81\x01\x05\0a\x80\x01\0a\0"));
        assert!(!accepts(b"a\x80\x01\0a"));
        assert!(!accepts(b"a\xff\xff\xff\xff\xff\xff\0"));
    }

    #[test]
    fn each_step_must_follow_from_the_clauses_that_are_left() {
        let square = "1 2 0, 1 -2 0, -1 2 0, -1 -2 0";
        assert!(accepts(square, "1 0,0"));
        assert!(accepts(square, "3 1 0,-3 1 0,d 2 1 0,3 0,0"), "a new variable may be defined");
        assert!(!accepts(square, "0"));
        assert!(!accepts(square, "1 0"));
        assert!(!accepts(square, "d -2 -1 0,1 0,0"));
        assert!(!accepts("1 0", "d 1 0,-1 0,0"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        /// Keeps whichever steps pass, as a forger would.
        #[test]
        fn no_steps_refute_a_formula_that_has_a_model(
            formula in vec(vec((1..=4, any::<bool>()), 1..4), 1..9),
            steps in vec((any::<bool>(), vec((1..=5, any::<bool>()), 1..3)), 30),
        ) {
            let line = |clause: &[(i32, bool)]| {
                clause.iter().map(|&(number, sign)| if sign { number } else { -number }).join(" ") + " 0"
            };
            let has_model = (0..32).any(|model| {
                formula.iter().all(|clause| clause.iter().any(|&(number, sign)| (model >> number & 1 == 1) == sign))
            });
            let mut refutation = assuming(&formula.iter().map(|clause| line(clause)).join(","));
            for (deletes, clause) in steps {
                takes(&mut refutation, &format!("{}{}", if deletes { "d " } else { "" }, line(&clause)));
            }
            prop_assert!(!(has_model && refutation.follows(&[])));
        }
    }
}
