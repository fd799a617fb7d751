//! From an exported CNF or WCNF and a solver's output back to a checked solution.

use std::io::Read;

use super::{Cnf, Instance, Options, Report, Stats, Status, conditions};
use crate::os::Stopwatch;
use crate::puzzle::{AnyPuzzle, ProvedBy};
use crate::sat::Model;
use crate::sat::dimacs::Header;
use crate::sat::solver::maxsat::{self, Pricing};
use crate::sat::solver::output::{self, Answer};
use crate::{Conditions, Error, Result};

impl Instance {
    /// Turns what a solver printed for `cnf`, whose [instance](Cnf::instance) this is, into a
    /// checked result. `name` is what errors call the output.
    pub fn decode(&self, cnf: &mut Cnf, name: &str, mut output: impl Read) -> Result<Report> {
        decode(&*self.puzzle, cnf, name, &mut output)
    }
}

fn decode(
    puzzle: &dyn AnyPuzzle,
    cnf: &mut Cnf,
    name: &str,
    output: &mut dyn Read,
) -> Result<Report> {
    let header = &mut cnf.header;
    let texts: Vec<String> = header.conditions.lines().map(str::to_owned).collect();
    let conditions = conditions::recorded(puzzle, &texts)?;
    let variables = header.variables as usize;
    let (answer, pricing) = match header.weighted {
        true => maxsat::read(name, output, variables)?,
        false => (output::read(name, output, variables, variables)?, Pricing::default()),
    };
    let clock = Stopwatch::start();
    let blank = Report {
        solver: None,
        encoding: Some(header.encoding.clone()),
        at_most_one: header.at_most_one,
        ..Report::blank(Some(puzzle), &Options::default().conditions(conditions.clone()))
    };
    let because = |status, reason: String| Report { status, reason: Some(reason), ..blank.clone() };
    let report = match answer {
        Answer::Unknown => Report { lower_bound: Some(0), ..because(Status::Unknown, "the solver stopped without a verdict".into()) },
        Answer::Unsatisfiable => Report {
            proved_by: Some(ProvedBy::Solver),
            lower_bound: header.bound.map(|bound| bound.saturating_add(1)),
            ..match (header.bound, &header.blocked) {
                (Some(bound), _) => because(Status::OverBound, format!("no solution costs {bound} or less")),
                (None, Some(blocked)) if blocked != "0" => {
                    because(Status::OverBound, format!("there is no solution besides the {blocked} that the CNF blocks"))
                }
                (None, _) => because(Status::Unsolvable, "the solver found the CNF unsatisfiable".into()),
            }
        },
        Answer::Satisfiable { model, assigned, .. } => solved(puzzle, header, &conditions, &model, blank).map_err(|fault| {
            let (cause, variables) = (fault.message(), header.variables);
            if (assigned as u64) < variables {
                Error::input(format!(
                    "{name}: the model is foreign, from another CNF, or truncated: it sets {assigned} of this one's {variables} variables, and {cause}"
                ))
            } else {
                Error::wrong(format!("{name}: the model is wrong: {cause}"))
            }
        })?,
    };
    let report =
        priced(report, pricing).map_err(|cause| Error::wrong(format!("{name}: {cause}")))?;
    let seconds = clock.seconds();
    let (variables, clauses) = (Some(header.variables), Some(header.clauses));
    Ok(Report {
        stats: Stats { seconds, encode_seconds: seconds, variables, clauses, ..Stats::default() },
        ..report
    })
}

/// Holds what a MaxSAT solver says of its model against the replay. A model may pay more than its
/// solution costs, but never less, and an optimal one pays just that.
fn priced(report: Report, pricing: Pricing) -> Result<Report, String> {
    let Some(cost) = report.cost else { return Ok(report) };
    match pricing.cost {
        Some(paid) if paid < cost => Err(format!(
            "the solver says that its model costs {paid}, but the solution in it costs {cost}"
        )),
        Some(paid) if paid > cost && pricing.optimal => Err(format!(
            "the solver says that the optimum is {paid}, but the solution in its model costs {cost}"
        )),
        _ if pricing.optimal => {
            Ok(Report { optimal: Some(true), proved_by: Some(ProvedBy::Solver), ..report })
        }
        _ => Ok(report),
    }
}

fn solved(
    puzzle: &dyn AnyPuzzle,
    header: &mut Header,
    conditions: &Conditions,
    model: &Model,
    blank: Report,
) -> Result<Report> {
    let solution = puzzle.decode(&header.map.facts(model))?;
    let cost = puzzle.check(&solution)?;
    conditions::check(puzzle, &solution, conditions)?;
    if let Some((cost, bound)) = cost.zip(header.bound).filter(|(cost, bound)| cost > bound) {
        return Err(Error::wrong(format!(
            "its solution costs {cost}, over the CNF's bound of {bound}"
        )));
    }
    if header.blocked.is_some() {
        return Err(Error::wrong("its solution is one of those that the CNF blocks"));
    }
    let solution = Some(solution.to_value()?);
    // One model says nothing about cheaper ones.
    Ok(Report { status: Status::Solved, cost, optimal: cost.map(|_| false), solution, ..blank })
}
