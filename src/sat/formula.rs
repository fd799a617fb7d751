//! The one place that encoders write to. Behind it is a solver, a DIMACS stream, a transcript
//! for a reader, or nothing but the size statistics.
//!
//! Adding a variable or a clause never fails on the spot. The first failure (time, memory, a full
//! disk) is kept, what follows is dropped, and [`Formula::proceed`] reports it.

use std::cell::Cell;
use std::fmt::Arguments;
use std::io::Write;

use itertools::Itertools;

use super::facts::SolutionMap;
use super::lit::MAX_VARIABLES;
use super::readable::{FamilyNote, Transcript};
use super::solver::Backend;
use super::workload::{Size, Workload};
use super::{Facts, LikelySize, Lit, Model, dimacs};
use crate::os::Stopwatch;
use crate::{AtMostOne, Budget, Error, Result};

const LITERALS_BETWEEN_CHECKS: u64 = 1 << 15;

/// A group of variables with one meaning, from [`Formula::family`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family(usize);

enum Sink<'a> {
    Nowhere,
    /// The stream, a buffer for one line, and the length of the prefix that stays in the buffer.
    Dimacs(&'a mut dyn Write, Vec<u8>, usize),
    Solver(&'a Cell<Workload>, Box<dyn Backend>),
}

/// Variables and clauses on their way to a solver or a file.
pub struct Formula<'a> {
    sink: Sink<'a>,
    budget: Budget,
    size: Size,
    dual_horn: bool,
    next_check: u64,
    failure: Option<Error>,
    clause: Vec<Lit>,
    transcript: Option<Box<Transcript>>,
    pub(crate) families: Vec<FamilyNote>,
    pub(crate) map: SolutionMap,
    pub(crate) choices: Vec<Vec<Lit>>,
    /// Unset, the number of literals decides.
    pub(crate) at_most_one: Option<AtMostOne>,
}

impl<'a> Formula<'a> {
    fn new(sink: Sink<'a>, budget: &Budget) -> Self {
        Self {
            sink,
            budget: budget.clone(),
            size: Size::default(),
            dual_horn: true,
            next_check: LITERALS_BETWEEN_CHECKS,
            failure: None,
            clause: Vec::new(),
            transcript: None,
            families: Vec::new(),
            map: SolutionMap::default(),
            choices: Vec::new(),
            at_most_one: None,
        }
    }

    /// A formula that only measures its clauses.
    pub(crate) fn measuring(budget: &Budget) -> Self {
        Self::new(Sink::Nowhere, budget)
    }

    /// A formula that writes its clauses as DIMACS lines.
    pub(crate) fn writing(out: &'a mut dyn Write, budget: &Budget) -> Self {
        Self::writing_with_prefix(out, "", budget)
    }

    /// The same with a `prefix` on each line, which marks the hard clauses of a WCNF.
    pub(crate) fn writing_with_prefix(
        out: &'a mut dyn Write,
        prefix: &str,
        budget: &Budget,
    ) -> Self {
        Self::new(Sink::Dimacs(out, prefix.into(), prefix.len()), budget)
    }

    pub(super) fn solving(
        backend: Box<dyn Backend>,
        workload: &'a Cell<Workload>,
        budget: &Budget,
    ) -> Self {
        Self::new(Sink::Solver(workload, backend), budget)
    }

    /// The limits that the encoder works under.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn size(&self) -> Size {
        // A contradiction names variable 1, even if the encoder made none.
        Size { variables: self.size.variables.max(self.size.clauses.min(1)), ..self.size }
    }

    /// Whether a measured formula has at most one negative literal in each clause.
    pub(crate) fn is_dual_horn(&self) -> bool {
        self.dual_horn
    }

    /// Refuses a formula that is about to grow by this much beyond the limits. Call it with an
    /// estimate before building anything large.
    pub fn expect(&self, variables: u64, literals: u64) -> Result<()> {
        self.expect_all(LikelySize {
            variables: self.size.variables.saturating_add(variables),
            literals: self.size.literals.saturating_add(literals),
            encoder_bytes: 0,
        })
    }

    /// The same for an estimate of the finished formula.
    pub(crate) fn expect_all(&self, estimate: LikelySize) -> Result<()> {
        let bytes = match self.sink {
            Sink::Solver(workload, _) => {
                let bytes = estimate.bytes_to_solve();
                workload.update(|workload| workload.with_estimate(bytes));
                bytes
            }
            _ => {
                let kept = self.transcript.as_ref().map_or(0, |kept| kept.bytes(estimate));
                estimate.bytes_to_write().saturating_add(kept)
            }
        };
        estimate.admit(bytes, &self.budget, "`engine=search`")
    }

    /// Asks the solver to try true first when it guesses, where it can be told. Call it before
    /// the first clause.
    pub(crate) fn prefer_true(&mut self) {
        debug_assert_eq!(self.size.clauses, 0);
        if let Sink::Solver(_, backend) = &mut self.sink {
            backend.prefer_true();
        }
    }

    /// Reports the first failure so far. Call it in outer loops, so that a failed encoder stops.
    pub fn proceed(&self) -> Result<()> {
        self.failure.clone().map_or_else(|| self.budget.check(), Err)
    }

    /// Declares a family by its signature, such as `at(row, column, minute)`, and the meaning of
    /// a true variable. Declaring it again gives the same family.
    pub fn family(&mut self, signature: &'static str, meaning: &'static str) -> Family {
        let known = self.families.iter().position(|family| family.signature == signature);
        Family(known.unwrap_or_else(|| {
            let name = signature.split(['(', '[', ' ']).next().unwrap_or(signature);
            self.families.push(FamilyNote { signature, name, meaning, variables: 0 });
            self.families.len() - 1
        }))
    }

    /// A new variable.
    pub fn variable(&mut self, family: Family) -> Lit {
        if self.size.variables >= MAX_VARIABLES {
            self.failure = self.failure.take().or(self.expect(1, 0).err());
            return Lit::FALSE;
        }
        self.size.variables += 1;
        self.families[family.0].variables += 1;
        if let Some(transcript) = &mut self.transcript {
            transcript.names.add(family.0, &self.families[family.0]);
        }
        Lit::from_dimacs(self.size.variables as i32)
    }

    /// Says that `lit`, which may be a constant, stands for a fact of the solution: the family's
    /// name with these `numbers`. The map is smallest when the last number counts up with the
    /// variables.
    pub fn record(&mut self, family: Family, numbers: &[i64], lit: Lit) {
        self.map.record(self.families[family.0].name, numbers, lit);
        if let Some(transcript) = &mut self.transcript {
            let indices = format_args!("{}", numbers.iter().format(", "));
            transcript.names.give(lit, family.0, &self.families[family.0], indices);
        }
    }

    /// A new variable that is [recorded](Self::record) as a fact.
    pub fn fact(&mut self, family: Family, numbers: &[i64]) -> Lit {
        let lit = self.variable(family);
        self.record(family, numbers, lit);
        lit
    }

    /// Declares the next choice of the puzzle's [`Choices`](crate::puzzle::Choices) by a literal
    /// for each value. The encoder's clauses must make exactly one of them true.
    pub fn choice(&mut self, values: &[Lit]) {
        self.choices.push(values.to_vec());
    }

    /// Requires that at least one of `lits` is true.
    pub fn clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        for lit in lits {
            match lit {
                Lit::TRUE => return,
                Lit::FALSE => {}
                _ => self.clause.push(lit),
            }
        }
        if self.clause.is_empty() {
            dimacs::CONTRADICTION.into_iter().for_each(|unit| self.clause([unit]));
        } else if self.failure.is_none() {
            self.failure = self.emit().err();
        }
    }

    fn emit(&mut self) -> Result<()> {
        self.size.clauses += 1;
        self.size.literals += self.clause.len() as u64;
        if self.size.literals >= self.next_check {
            self.next_check = self.size.literals + LITERALS_BETWEEN_CHECKS;
            self.budget.check()?;
            self.expect(0, 0)?;
        }
        match &mut self.sink {
            Sink::Nowhere => {
                self.dual_horn &= self.clause.iter().filter(|lit| lit.dimacs() < 0).count() <= 1;
                if let Some(transcript) = &mut self.transcript {
                    transcript.add(&self.clause, None);
                }
            }
            Sink::Solver(_, backend) => backend.add(&self.clause),
            Sink::Dimacs(out, line, opening) => {
                line.truncate(*opening);
                dimacs::push_clause(line, &self.clause);
                out.write_all(line).map_err(|cause| Error::writing("the CNF", &cause))?;
            }
        }
        Ok(())
    }

    /// Looks for a model in which the `assumptions` hold. Clauses may be added between calls.
    /// Only a formula from [`Sat::formula`](super::Sat::formula) has a solver.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>> {
        self.proceed()?;
        let variables = self.size().variables as usize;
        let Sink::Solver(workload, backend) = &mut self.sink else {
            return Err(Error::input("this formula has no solver behind it"));
        };
        if assumptions.contains(&Lit::FALSE) {
            return Ok(None);
        }
        let assumptions: Vec<Lit> =
            assumptions.iter().copied().filter(|&lit| lit != Lit::TRUE).collect();
        self.budget.phase("solving");
        let started = Stopwatch::start();
        let answer = backend.solve(variables, &assumptions);
        workload.update(|workload| workload.with_call(started.elapsed()));
        answer
    }

    /// What `model` says about the recorded facts.
    pub fn facts<'b>(&'b mut self, model: &'b Model) -> Facts<'b> {
        self.map.facts(model)
    }
}

// Names serve a readable export. Any other formula ignores them, and never formats them.
impl Formula<'_> {
    /// A formula that keeps its names, and the first clauses of each rule.
    pub(crate) fn transcribing(most_per_group: usize, budget: &Budget) -> Self {
        let mut formula = Self::measuring(budget);
        formula.transcript = Some(Box::new(Transcript::new(most_per_group)));
        formula
    }

    /// Ends the transcript, in which no two variables then have one name.
    pub(crate) fn take_transcript(&mut self) -> Transcript {
        let mut transcript = self.transcript.take().expect("the formula is being transcribed");
        transcript.names.tell_apart();
        *transcript
    }

    /// Says which rule the clauses from here on encode.
    #[inline]
    pub fn rule(&mut self, name: &'static str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.rule = name;
        }
    }

    /// A new variable that is called by its family's name and these `indices`. A
    /// [fact](Self::record) is called by its numbers without this.
    #[inline]
    pub fn named(&mut self, family: Family, indices: Arguments) -> Lit {
        let lit = self.variable(family);
        self.name(lit, family, indices)
    }

    /// Names a literal that a gate gave, and gives it back. A constant stays without a name, and a
    /// variable that has one keeps it.
    #[inline]
    pub fn name(&mut self, lit: Lit, family: Family, indices: Arguments) -> Lit {
        if let Some(transcript) = &mut self.transcript {
            transcript.names.give(lit, family.0, &self.families[family.0], indices);
        }
        lit
    }

    /// Whether names are kept, so that it is worth preparing any.
    pub(crate) fn is_naming(&self) -> bool {
        self.transcript.is_some()
    }

    /// A family's signature without its indices.
    pub(crate) fn name_of(&self, family: Family) -> &'static str {
        self.families[family.0].name
    }

    /// What the `lits` are called as a whole, by the first and the last.
    pub(super) fn span(&self, lits: &[Lit]) -> String {
        let (Some(transcript), &[first, .., last]) = (&self.transcript, lits) else {
            return String::new();
        };
        format!("{} .. {}", transcript.names.of(first), transcript.names.of(last))
    }
}

impl Drop for Formula<'_> {
    fn drop(&mut self) {
        if let Sink::Solver(workload, backend) = &self.sink {
            workload.update(|workload| workload.with_formula(self.size, backend.effort()));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Budget;
    use crate::sat::{Digraph, Formula};

    fn clauses(mut formula: Formula) -> Vec<String> {
        let outline = formula.take_transcript().outline(&formula.families, None, usize::MAX);
        outline.groups.into_iter().flat_map(|group| group.first).collect()
    }

    #[test]
    fn a_variable_without_a_name_of_its_own_has_its_number() {
        let mut formula = Formula::transcribing(usize::MAX, &Budget::default());
        let family = formula.family("on(lamp)", "the lamp is on");
        let [first, second] = [(); 2].map(|()| formula.named(family, format_args!("hall")));
        let third = formula.variable(family);
        formula.implies([first, second], [third]);
        assert_eq!(clauses(formula), ["on(hall) ∧ on(hall)#2 → on#3"]);
    }

    #[test]
    fn ranks_are_named_by_node_and_bit() {
        let mut formula = Formula::transcribing(usize::MAX, &Budget::default());
        let family = formula.family("arc(from)", "the arc from this node to the next is there");
        let mut ring =
            Digraph::new(&mut formula, 3).labelled(["a", "b", "c"].map(String::from).into());
        for from in 0..3 {
            let arc = formula.named(family, format_args!("{from}"));
            ring.add_arc(&mut formula, from, (from + 1) % 3, arc);
        }
        ring.forbid_cycles(&mut formula, 0).unwrap();
        let clauses = clauses(formula);
        assert_eq!(
            clauses[..2],
            ["arc(0) ∧ rank(a, 1) → rank(b, 1)", "arc(0) ∧ rank(a, 1) → below(a, b, 0)"]
        );
        assert!(!clauses.concat().contains('#'));
    }
}
