//! Reaching a verdict with either engine, and keeping count of the effort.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::instance::choices_of;
use super::options::Options;
use super::reduce::{Part, Reduced};
use super::report::Stats;
use super::scope::Region;
use crate::base::lock;
use crate::engine::{self, enumerate::Oracle};
use crate::os::Stopwatch;
use crate::puzzle::{ProvedBy, SharedPuzzle, Solution, Verdict};
use crate::sat::Sat;
use crate::{Conditions, Cube, Error, Result, Strategy};

/// What a verdict took. It is filled in even if the work fails.
#[derive(Default)]
pub(super) struct Effort {
    pub stats: Stats,
    pub strategy: Option<Strategy>,
}

/// The verdict on the puzzle, or on a region of it. A solution is not yet checked.
pub(super) fn reach(
    puzzle: &SharedPuzzle,
    options: &Options,
    within: Option<&Region>,
    effort: &mut Effort,
) -> Result<Verdict<Solution>> {
    let Some(choices) = puzzle.choices() else {
        return by_engine(puzzle, options, None, effort);
    };
    let split = options.prefers_small_jobs()?;
    let reduced = match within {
        Some(region) => Reduced::new(region, options, split)?,
        None => Reduced::new(&Region::of(puzzle, &choices.all()), options, split)?,
    };
    if !reduced.is_preprocessed {
        return by_engine(puzzle, options, within.and(Some(&reduced.parts[0].region)), effort);
    }
    effort.stats = Stats::idle(options.engine.unwrap_or_default());
    effort.strategy = reduced.parts.is_empty().then_some(Strategy::Settled);
    if let Some(reason) = reduced.refutation {
        return Ok(Verdict::Unsolvable(reason, ProvedBy::Bound));
    }
    let unsettled: usize = reduced.parts.iter().map(|part| part.choices.len()).sum();
    effort.stats.settled = Some((reduced.values.choices() - unsettled) as u64);
    effort.stats.unsettled = Some(unsettled as u64);
    effort.stats.parts = Some(reduced.parts.len() as u64);

    let total = Mutex::new(effort);
    let solve_part =
        |part: &Part, options: &Options| solve_part(part, options, within.is_some(), &total);
    Ok(match reduced.each(options, solve_part)? {
        ControlFlow::Break((choice, proved_by)) => {
            let (noun, label) = (choices.noun(), choices.label(choice));
            let reason =
                format!("no setting fits {noun} {label} and the {noun}s that depend on it");
            Verdict::Unsolvable(reason, proved_by)
        }
        ControlFlow::Continue(of_parts) => {
            let values = reduced.combine(reduced.values.first().unwrap_or_default(), of_parts);
            Verdict::Solved(choices.setting(&values))
        }
    })
}

/// The values of a checked solution in `within`, whatever locks or conditions the options have.
pub(super) fn solution_within(
    puzzle: &SharedPuzzle,
    options: &Options,
    within: &Cube,
) -> Result<Option<Vec<u32>>> {
    let choices = choices_of(&**puzzle)?;
    let region = Region::of(puzzle, within);
    let narrowed = (*within != choices.all()).then_some(&region);
    let Some(solution) = reach(puzzle, options, narrowed, &mut Effort::default())?.solution()?
    else {
        return region.cross_check_empty(options).map(|()| None);
    };
    puzzle.check(&solution).map_err(|error| error.context("the engine's solution is wrong"))?;
    Ok(Some(choices.values(&solution)))
}

/// The values of a solution; or else one of the part's choices, and what shows that there is none.
fn solve_part(
    part: &Part,
    options: &Options,
    is_narrowed: bool,
    total: &Mutex<&mut Effort>,
) -> Result<ControlFlow<(usize, ProvedBy), Vec<u32>>> {
    let (within, mut effort) = (is_narrowed.then_some(&part.region), Effort::default());
    let verdict = by_engine(&part.region.puzzle, options, within, &mut effort);
    let mut total = lock(total);
    total.stats.add(&effort.stats);
    total.strategy = total.strategy.filter(|&it| it != Strategy::Settled).or(effort.strategy);
    drop(total);
    match verdict? {
        Verdict::Unsolvable(_, proved_by) => Ok(ControlFlow::Break((part.choices[0], proved_by))),
        Verdict::OverBound(_) => Err(Error::input("a puzzle with choices takes no `bound`")),
        Verdict::Stopped { limit, .. } => Err(limit),
        Verdict::Solved(solution) | Verdict::Optimal(solution, ..) => {
            part.region.puzzle.values(&solution).map(ControlFlow::Continue)
        }
    }
}

fn by_engine(
    puzzle: &SharedPuzzle,
    options: &Options,
    within: Option<&Region>,
    effort: &mut Effort,
) -> Result<Verdict<Solution>> {
    if options.searches() {
        let clock = Stopwatch::start();
        let verdict = by_search(puzzle, options, within, &mut effort.stats);
        effort.stats.solve_seconds = clock.seconds();
        return verdict;
    }
    let sat = options.sat()?;
    let verdict = by_sat(puzzle, options, &sat, within, &mut effort.strategy);
    effort.stats = Stats::of_solver(&sat.workload());
    if sat.workload().calls == 0 && matches!(verdict, Ok(Verdict::Unsolvable(..))) {
        effort.strategy = Some(Strategy::Settled);
    }
    verdict
}

/// The conditions that an engine takes as they are. Those on choices reach it as a region.
fn route_conditions(puzzle: &SharedPuzzle, options: &Options) -> Conditions {
    if puzzle.choices().is_some() { Conditions::default() } else { options.conditions.clone() }
}

fn by_search(
    puzzle: &SharedPuzzle,
    options: &Options,
    within: Option<&Region>,
    stats: &mut Stats,
) -> Result<Verdict<Solution>> {
    if let Some(within) = within {
        let values = within.first_by_search(&options.budget)?;
        return verdict_on(puzzle, values, ProvedBy::Search);
    }
    let (verdict, states) = match route_conditions(puzzle, options) {
        none if none.is_empty() => puzzle.search(&options.budget)?,
        conditions => puzzle.search_under(&conditions, options.bound, &options.budget)?,
    };
    stats.states = Some(states);
    Ok(verdict)
}

fn by_sat(
    puzzle: &SharedPuzzle,
    options: &Options,
    sat: &Sat,
    within: Option<&Region>,
    strategy: &mut Option<Strategy>,
) -> Result<Verdict<Solution>> {
    let Some(within) = within else {
        let (name, conditions) =
            (options.offered_encoding(&**puzzle)?, route_conditions(puzzle, options));
        let (verdict, taken) = engine::solve(&**puzzle, name, &conditions, options.bound, sat)?;
        *strategy = Some(taken);
        return Ok(verdict);
    };
    *strategy = Some(if sat.is_incremental() { Strategy::Lazy } else { Strategy::Whole });
    let (choices, mut encoding) = (choices_of(&**puzzle)?, options.encoder(&**puzzle)?);
    match Oracle::new(&**puzzle, &*choices, &mut *encoding, sat, &within.residual, None)? {
        Some(mut oracle) => verdict_on(puzzle, oracle.solution_in(&within.cube)?, ProvedBy::Solver),
        None => verdict_on(puzzle, None, ProvedBy::Bound),
    }
}

fn verdict_on(
    puzzle: &SharedPuzzle,
    values: Option<Vec<u32>>,
    proved_by: ProvedBy,
) -> Result<Verdict<Solution>> {
    Ok(match values {
        Some(values) => Verdict::Solved(choices_of(&**puzzle)?.setting(&values)),
        None => {
            Verdict::Unsolvable("no setting that is left meets all the rules".into(), proved_by)
        }
    })
}
