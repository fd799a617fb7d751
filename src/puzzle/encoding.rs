//! What an encoder must provide.

use super::Verdict;
use crate::condition::Atom;
use crate::sat::{Formula, Lit, Model, Sat};
use crate::{Cost, Error, Result};

/// The encodings that `--encoding` names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EncodingKind {
    /// The best that the puzzle has, by whichever strategy suits the input.
    #[default]
    Tuned,
    /// What one would write first, for comparison.
    Textbook,
    /// The tuned formula, held whole by the solver. For a puzzle without slices it is `Tuned`.
    Whole,
    /// The tuned formula, a few layers at a time.
    Slices,
}

impl EncodingKind {
    /// Every kind, the default first.
    pub const ALL: &[Self] = &[Self::Tuned, Self::Textbook, Self::Whole, Self::Slices];

    /// The name in results and for `--encoding`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Tuned => "tuned",
            Self::Textbook => "textbook",
            Self::Whole => "whole",
            Self::Slices => "slices",
        }
    }

    /// The kind of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

/// Which formula is wanted.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The most that a solution may cost. Zero, and meaningless, for a puzzle without costs.
    pub bound: Cost,
    /// Whether clauses may be held back for [`Encoding::refine`]. If not, every model must decode
    /// to a valid solution.
    pub lazy: bool,
    /// Whether to declare the positions of the puzzle's [`Classes`](super::Classes) as further
    /// choices, after its own. [`Encoding::refine`] is then called even if `lazy` is false.
    pub classes: bool,
    /// Whether each variable that is named after an [atom](super::Atoms) must be true exactly when
    /// the atom is, and not only where it can be. [`Encoding::atom`] may then be called.
    pub exact: bool,
    /// What the formula is for.
    pub purpose: Purpose,
}

/// What a formula is for. Only the engine's formulas for routes under conditions depend on that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Its models are decoded.
    #[default]
    Solve,
    /// Its models are counted by their choices.
    Count,
    /// It is only refuted, so the names of its variables do not matter.
    RefuteBound,
    /// As `RefuteBound`, but to show that there is no solution at any cost.
    RefuteAll,
}

/// What is known without a solver.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StaticBound {
    /// No solution costs less.
    AtLeast(Cost),
    /// There is no solution, for this reason.
    Unsolvable(String),
}

/// One way to turn a puzzle with solutions of type `S` into clauses.
pub trait Encoding<S> {
    /// Writes a formula that is satisfiable exactly when there is a solution within the bound,
    /// whatever the bound, also for a puzzle that [`static_bound`](Self::static_bound) refutes.
    ///
    /// It is called again for each new formula, and the same request must give the same clauses.
    /// If the puzzle has [`Choices`](super::Choices), every solution must have a model, and each
    /// choice is declared in order with [`Formula::choice`].
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()>;

    /// A literal that is true exactly when the atom is, in the formula last encoded, which was
    /// [exact](Request::exact). It is not asked for an atom of [one choice](super::Atoms::choice).
    fn atom(&mut self, _formula: &mut Formula, atom: &Atom) -> Result<Lit> {
        Err(Error::input(format!("this encoding has no variable for {atom}")))
    }

    /// For a MaxSAT solver: writes a formula like that for `bound`, and gives its prices. A model
    /// pays the price of each true literal, constants too. None may pay less than its solution
    /// costs, and some model must pay just the optimum, if that is within the bound.
    fn encode_with_prices(
        &mut self,
        _formula: &mut Formula,
        _bound: Cost,
    ) -> Result<Vec<(Lit, Cost)>> {
        Err(Error::input("this encoding has no form for a MaxSAT solver"))
    }

    /// Raised whenever the clauses of some request change. A stored refutation names it, so that a
    /// formula of an earlier release is told from a forged one.
    fn version(&self) -> u32 {
        1
    }

    /// Looks at a model of the formula last encoded. If it is no real solution, adds clauses that
    /// exclude it and hold for all real ones, and gives true.
    fn refine(&mut self, _model: &Model, _formula: &mut Formula) -> Result<bool> {
        Ok(false)
    }

    /// Whether results should say [`Strategy::Lazy`](crate::Strategy::Lazy) when
    /// [`Request::lazy`] is set.
    fn is_lazy(&self) -> bool {
        false
    }

    /// Whether a variable may mean only "can be", unless the request is [exact](Request::exact).
    /// The header of an export then says so.
    fn is_loose(&self) -> bool {
        false
    }

    /// What a relaxation of the rules proves.
    fn static_bound(&mut self) -> Result<StaticBound> {
        Ok(StaticBound::AtLeast(0))
    }

    /// Costs that are possible lie a multiple of this above the static bound.
    fn cost_step(&self) -> Cost {
        1
    }

    /// How many possible costs to skip for the next bound, after `failures` refuted ones. The
    /// default doubles the stride; 0 tries every cost in turn.
    fn costs_to_skip(&self, failures: u32) -> Cost {
        (1 << failures.min(32)) - 1
    }

    /// Called after each refuted bound until a solution is known. Gives the reason if the puzzle
    /// has no solution at any cost. For every unsolvable puzzle it must do so sooner or later.
    /// If the puzzle has a [graph](super::Puzzle::graph), the engine decides that from the graph.
    fn rule_out(&mut self, _sat: &Sat, _refuted: Cost, _failures: u32) -> Result<Option<String>> {
        Ok(None)
    }

    /// For a puzzle without costs: reaches the verdict in a way of the encoding's own, in place of
    /// solving one formula. It is called only if the static bound leaves the puzzle open.
    fn decide(&mut self, _sat: &Sat) -> Result<Option<Verdict<S>>> {
        Ok(None)
    }
}
