//! varisat, the built-in solver.
//!
//! It has no interrupt, but it gives up when writing its proof fails. So to stop it on time, it is
//! handed a proof writer that fails once the budget has ended. The proof's length also measures
//! its work, alike on every run, so the same writer stops it after a given effort.
//! It does not tell its conflicts, but its proof has a step for each, so they can be counted there.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use varisat::solver::SolverError;
use varisat::{ExtendFormula, ProofFormat};
use varisat_internal_proof::ProofStep;
use varisat_internal_proof::binary_format::Parser;

use super::Backend;
use crate::sat::workload::Effort;
use crate::sat::{Lit, Model};
use crate::{Budget, Error, Result};

/// About what a conflict adds to a proof in varisat's own format.
const BYTES_PER_CONFLICT: u64 = 200;

pub(super) struct Varisat {
    solver: varisat::Solver<'static>,
    budget: Budget,
    lits: Vec<varisat::Lit>,
    writes_drat: bool,
    /// Whether every literal is negated on its way in and out, since varisat guesses false first.
    mirrored: bool,
    /// The conflicts so far, if they are counted.
    conflicts: Option<Rc<Cell<u64>>>,
}

struct Tripwire<W> {
    out: W,
    budget: Budget,
}

/// Takes a proof in varisat's own format and keeps none of it. It fails after `bytes_left`.
struct Meter {
    bytes_left: u64,
    counter: Option<ConflictCounter>,
}

#[derive(Default)]
struct ConflictCounter {
    parser: Parser,
    /// The start of a step whose end has not been written yet.
    unread: Vec<u8>,
    conflicts: Rc<Cell<u64>>,
}

impl ConflictCounter {
    fn read(&mut self, bytes: &[u8]) {
        self.unread.extend_from_slice(bytes);
        let (mut rest, mut unread) = (&self.unread[..], self.unread.len());
        while let Ok(step) = self.parser.parse_step(&mut rest) {
            unread = rest.len();
            // A clause that follows from one other was only shortened, unless it is the empty one.
            if let ProofStep::AtClause { clause, propagation_hashes, .. } = step
                && (propagation_hashes.len() > 1 || clause.is_empty())
            {
                self.conflicts.update(|conflicts| conflicts + 1);
            }
        }
        self.unread.drain(..self.unread.len() - unread);
    }
}

impl Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let left = self.bytes_left.checked_sub(bytes.len() as u64);
        self.bytes_left = left.ok_or(io::ErrorKind::QuotaExceeded)?;
        if let Some(counter) = &mut self.counter {
            counter.read(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<W: Write> Write for Tripwire<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Varisat {
    pub(super) fn new(
        budget: &Budget,
        proof: Option<&Path>,
        most_conflicts: Option<u32>,
        counts: bool,
    ) -> Result<Self> {
        let counter = (counts && proof.is_none()).then(ConflictCounter::default);
        let conflicts = counter.as_ref().map(|counter| counter.conflicts.clone());
        let mut solver = varisat::Solver::new();
        if let Some(path) = proof {
            let out = crate::os::create_file(path)
                .map_err(|cause| Error::writing("the proof", &cause))?;
            solver.write_proof(Tripwire { out, budget: budget.clone() }, ProofFormat::Drat);
        } else if budget.must_interrupt_solver() || most_conflicts.is_some() || counts {
            let bytes_left =
                most_conflicts.map_or(u64::MAX, |most| u64::from(most) * BYTES_PER_CONFLICT);
            // The native format, because DRAT output panics on assumptions.
            let tripwire = Tripwire { out: Meter { bytes_left, counter }, budget: budget.clone() };
            solver.write_proof(tripwire, ProofFormat::Varisat);
        }
        let (budget, writes_drat) = (budget.clone(), proof.is_some());
        Ok(Self { solver, budget, lits: Vec::new(), writes_drat, mirrored: false, conflicts })
    }

    fn translate(&mut self, lits: &[Lit]) {
        self.lits.clear();
        self.lits.extend(lits.iter().map(|lit| {
            varisat::Lit::from_index(lit.variable() - 1, (lit.dimacs() > 0) != self.mirrored)
        }));
    }

    fn failure(&self, error: SolverError) -> Error {
        self.budget.check().err().unwrap_or_else(|| match error {
            SolverError::ProofIoError { .. } if !self.writes_drat => {
                Error::limit("varisat gave up")
            }
            SolverError::ProofIoError { cause } => Error::writing("the proof", &cause),
            other => Error::wrong(format!("varisat failed: {other}")),
        })
    }
}

impl Backend for Varisat {
    fn prefer_true(&mut self) {
        // A proof must speak of the literals as they were written.
        self.mirrored = !self.writes_drat;
    }

    fn effort(&self) -> Option<Effort> {
        self.conflicts
            .as_ref()
            .map(|conflicts| Effort { conflicts: conflicts.get(), decisions: None })
    }

    fn add(&mut self, clause: &[Lit]) {
        self.translate(clause);
        self.solver.add_clause(&self.lits);
    }

    fn solve(&mut self, variables: usize, assumptions: &[Lit]) -> Result<Option<Model>> {
        if !self.writes_drat {
            self.translate(assumptions);
            self.solver.assume(&self.lits);
        }
        self.solver.solve().map_err(|error| self.failure(error))?;
        if self.writes_drat {
            self.solver.close_proof().map_err(|error| self.failure(error))?;
        }
        Ok(self.solver.model().map(|lits| {
            let mut model = Model::all_false(variables);
            lits.iter()
                .filter(|lit| lit.is_positive() != self.mirrored)
                .for_each(|lit| model.make_true(lit.index() + 1));
            model
        }))
    }
}
