//! What an exported formula asks, and its clauses.

use super::request::{Export, ExportFormat, Exported};
use crate::engine::enumerate::blocking_clause;
use crate::job::instance::choices_of;
use crate::job::scope::Region;
use crate::job::{Instance, Options, Status};
use crate::puzzle::{AnyEncoding, AnyPuzzle, EncodingKind, Purpose, Request, Residual, atoms_of};
use crate::sat::dimacs::Projection;
use crate::sat::{Formula, Lit};
use crate::{AtMostOne, Conditions, Cost, Cube, Error, Result};

/// Past this, blocking every solution gives a file of nothing else.
const MAX_BLOCKED_CUBES: usize = 100_000;

/// A literal, and what a model pays if it is false.
pub(super) type SoftClause = (Lit, Cost);

/// What an exported formula asks, with everything that had to be solved for it.
#[derive(Default)]
pub(in crate::job) struct Question {
    pub bound: Option<Cost>,
    pub optimum: Option<Cost>,
    pub blocked: Option<Vec<Cube>>,
    pub projection: Option<Projection>,
    pub format: ExportFormat,
    pub conditions: Conditions,
    /// The same, as the clauses are written from them.
    pub residual: Residual,
    /// As in [`Export`].
    pub is_pinned: bool,
    /// As in [`Export`].
    pub exact: bool,
    pub purpose: Purpose,
    pub at_most_one: Option<AtMostOne>,
}

impl Question {
    pub(super) fn new(instance: &Instance, options: &Options, export: Export) -> Result<Self> {
        let question = Self::of_puzzle(instance, options, export)?;
        let projection = export.projection;
        let purpose = if projection.is_some() { Purpose::Count } else { Purpose::Solve };
        Self {
            is_pinned: export.is_pinned,
            projection,
            purpose,
            at_most_one: options.at_most_one,
            exact: export.exact,
            ..question
        }
        .under(&*instance.puzzle, &options.conditions)
    }

    /// The same question about the solutions that meet `conditions`.
    pub fn under(mut self, puzzle: &dyn AnyPuzzle, conditions: &Conditions) -> Result<Self> {
        if !conditions.is_empty() {
            self.residual = Residual::of(conditions, &*atoms_of(puzzle)?);
            self.conditions = conditions.clone();
        }
        Ok(self)
    }

    /// Whether the variables must mean just what their names say.
    pub(super) fn is_exact(&self) -> bool {
        self.exact || self.projection.is_some() || !self.conditions.is_empty()
    }

    fn of_puzzle(instance: &Instance, options: &Options, export: Export) -> Result<Self> {
        let puzzle = &*instance.puzzle;
        let Export { bound, twin, projection, format, .. } = export;
        let weighted = format.is_weighted();
        if projection.is_some() && puzzle.graph(&options.budget)?.is_none() {
            choices_of(puzzle).map_err(|error| error.context("`projection`"))?;
        }
        // Whatever encoding is exported, the quickest one does the solving.
        let slices = EncodingKind::Slices.name();
        let encoding = puzzle.encodings().contains(&slices).then(|| slices.to_owned());
        let solving = Options { encoding, bound: None, ..options.clone() };
        match (puzzle.cost_unit(), bound) {
            (None, _) if weighted => Err(Error::input(format!(
                "the {} puzzle has no cost, so a MaxSAT solver would have nothing to minimise; use `format=cnf`",
                puzzle.kind()
            ))),
            _ if weighted && twin => Err(Error::input(
                "a twin has no model, so a MaxSAT solver would have nothing to minimise; use `format=cnf`",
            )),
            _ if weighted && projection.is_some() => {
                Err(Error::input("`projection` is for model counters; use `format=cnf`"))
            }
            (None, Some(_)) => Err(Error::input(format!(
                "the {} puzzle has no cost, so it takes no `bound`",
                puzzle.kind()
            ))),
            (None, None) => {
                let blocked = twin.then(|| all_solutions(instance, &solving)).transpose()?;
                Ok(Self { blocked, ..Self::default() })
            }
            (Some(_), Some(_)) if twin => {
                Err(Error::input("the twin's bound is one below the optimum; leave out `bound`"))
            }
            (Some(_), Some(_)) => Ok(Self { bound, format, ..Self::default() }),
            (Some(_), None) => {
                let optimum = optimum(instance, &solving)?;
                let no_twin = || Error::input("the optimum is 0, so there is no twin below it");
                let bound = match weighted {
                    true => horizon_above(optimum),
                    false => optimum.checked_sub(twin.into()).ok_or_else(no_twin)?,
                };
                Ok(Self { bound: Some(bound), optimum: Some(optimum), format, ..Self::default() })
            }
        }
    }

    /// Writes the clauses of the CNF.
    pub fn encode(&self, encoding: &mut AnyEncoding, formula: &mut Formula) -> Result<()> {
        let (bound, exact) = (self.bound.unwrap_or(0), self.is_exact());
        formula.at_most_one = self.at_most_one;
        encoding.encode(
            formula,
            &Request { bound, exact, purpose: self.purpose, ..Request::default() },
        )?;
        self.residual.encode(encoding, formula)?;
        formula.rule("block_the_solutions");
        for cube in self.blocked.iter().flatten() {
            let clause = blocking_clause(&formula.choices, cube);
            formula.clause(clause);
        }
        formula.proceed()
    }

    /// Writes the hard clauses of either format, and gives the soft ones.
    pub(super) fn encode_all(
        &self,
        encoding: &mut AnyEncoding,
        formula: &mut Formula,
    ) -> Result<Vec<SoftClause>> {
        if self.format == ExportFormat::Cnf {
            return self.encode(encoding, formula).map(|()| Vec::new());
        }
        formula.at_most_one = self.at_most_one;
        let prices = encoding.encode_with_prices(formula, self.bound.unwrap_or(0))?;
        self.residual.encode(encoding, formula)?;
        let soft = soften(formula, prices);
        formula.proceed().map(|()| soft)
    }

    /// What the formula says, in sentences.
    pub(super) fn meaning(&self) -> Vec<String> {
        let meaning = match (self.bound, &self.blocked) {
            (Some(bound), _) if self.format.is_weighted() => format!(
                "The optimum is the least cost of a solution, if one costs at most {bound}; else the hard clauses have no model."
            ),
            (Some(bound), _) => format!(
                "Satisfiable exactly when the puzzle has a solution of cost at most {bound}."
            ),
            (None, Some(_)) => {
                "Unsatisfiable: the puzzle with all its solutions blocked.".to_owned()
            }
            (None, None) if self.purpose == Purpose::RefuteAll => {
                "Unsatisfiable only if the puzzle has no solution at any cost.".to_owned()
            }
            (None, None) => "Satisfiable exactly when the puzzle has a solution.".to_owned(),
        };
        let optimum = self.optimum.map(|optimum| format!("The optimum is {optimum}."));
        let conditions = (!self.conditions.is_empty())
            .then(|| "Only a solution that meets the conditions counts as one.".to_owned());
        [meaning].into_iter().chain(conditions).chain(optimum).collect()
    }

    pub(super) fn exported(&self, formula: &Formula, soft: &[SoftClause]) -> Exported {
        let (size, soft) = (formula.size(), soft.len() as u64);
        Exported {
            bound: self.bound,
            optimum: self.optimum,
            blocked: self.blocked.as_ref().map(|cubes| cubes.iter().map(Cube::count).sum()),
            variables: size.variables,
            clauses: size.clauses + soft,
            soft_clauses: self.format.is_weighted().then_some(soft),
        }
    }
}

/// A soft clause against each price. What every model pays is put on a last variable that is
/// always true, since solvers differ on empty clauses. It also shows that a model is whole.
fn soften(formula: &mut Formula, prices: Vec<(Lit, Cost)>) -> Vec<SoftClause> {
    let family = formula.family("always", "true, so that it carries what every solution costs");
    let always = formula.named(family, format_args!(""));
    formula.rule("pay_the_least");
    formula.clause([always]);
    let least = prices.iter().filter(|price| price.0 == Lit::TRUE).map(|price| price.1).sum();
    let open = prices.into_iter().filter(|price| !price.0.is_constant());
    let prices = [(always, least)].into_iter().chain(open).filter(|price| price.1 > 0);
    let soft: Vec<SoftClause> = prices.map(|(lit, cost)| (!lit, cost)).collect();
    // Z3 reports an optimum only if there is a soft clause.
    if soft.is_empty() { vec![(always, 1)] } else { soft }
}

/// A tenth over the optimum, and at least a round trip of the elevator: the hard clauses then allow
/// dearer solutions, so that a solver has something to minimise.
fn horizon_above(optimum: Cost) -> Cost {
    optimum + (optimum / 10).max(2)
}

fn optimum(instance: &Instance, options: &Options) -> Result<Cost> {
    let report = instance.find(options)?;
    let reason = report.reason.unwrap_or_default();
    report.cost.ok_or_else(|| match report.status {
        Status::Unsolvable => Error::input(format!("the puzzle has no solution ({reason}), so no optimum to export at; give `bound`")),
        _ => Error::limit(format!(
            "{reason} before the optimum was found; it is at least {}; give `bound`, or try `engine=search`",
            report.lower_bound.unwrap_or(0)
        )),
    })
}

fn all_solutions(instance: &Instance, options: &Options) -> Result<Vec<Cube>> {
    let region = Region::asked(&instance.puzzle, options)?;
    let mut found = region.some_by_engine(options, MAX_BLOCKED_CUBES + 1)?;
    if found.len() > MAX_BLOCKED_CUBES {
        return Err(Error::limit(format!(
            "a twin blocks at most {MAX_BLOCKED_CUBES} cubes of solutions, and this puzzle has more"
        )));
    }
    // The order of finding them must not show in the file.
    found.sort_by_cached_key(Cube::first);
    Ok(found)
}
