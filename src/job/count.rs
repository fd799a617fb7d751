//! Counting solutions exactly.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::branch::{Wanted, cases};
use super::instance::{Instance, choices_of};
use super::options::{Engine, Options};
use super::reduce::Reduced;
use super::scope::{Region, Scope};
use crate::os::parallel;
use crate::puzzle::Tally;
use crate::{Error, ErrorKind, Result};

/// How many solutions there are.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number, or a lower bound on it if the count was stopped.
    pub solutions: BigUint,
    /// The limit that stopped the count, if one did.
    pub stopped: Option<String>,
    /// The engine that finished the count.
    pub engine: Option<Engine>,
}

impl Count {
    fn new(tally: Tally, engine: Engine) -> Self {
        let stopped = tally.stopped.map(|limit| limit.message().to_owned());
        Self { solutions: tally.solutions, engine: stopped.is_none().then_some(engine), stopped }
    }

    /// Whether `solutions` is the number itself.
    pub fn is_exact(&self) -> bool {
        self.stopped.is_none()
    }

    fn is_none(&self) -> bool {
        self.is_exact() && self.solutions == BigUint::ZERO
    }

    /// The count of two independent parts together. It names the engine of the second.
    fn times(self, other: Self) -> Self {
        let stopped = self.stopped.or(other.stopped);
        let engine = other.engine.filter(|_| stopped.is_none());
        Self { solutions: self.solutions * other.solutions, stopped, engine }
    }
}

impl Instance {
    /// Counts the solutions, or the [best routes](Self::best_routes). A limit gives a lower bound, not an error.
    pub fn count(&self, options: &Options, scope: Scope) -> Result<Count> {
        options.budget.begin("counting");
        if self.has_routes() {
            self.require_whole(scope)?;
            let counted = self.best_routes(options).and_then(|best| best.count());
            let tally = Tally::new(counted.clone().unwrap_or_default(), counted.map(drop))?;
            return Ok(Count::new(tally, options.engine.unwrap_or(Engine::Search)));
        }
        let Some(region) = self.region(options, scope)? else {
            return Ok(Count { solutions: BigUint::ZERO, stopped: None, engine: options.engine });
        };
        let count = if region.classes.is_some() {
            by_engine(&region, options)
        } else {
            product_of_parts(&region, options)
        };
        let count = count.or_else(|error| {
            Tally::new(BigUint::ZERO, Err(error)).map(|tally| Count::new(tally, Engine::Sat))
        })?;
        if count.is_none() {
            self.confirm_empty(options, &region, scope.shard.is_whole())?;
        }
        Ok(count)
    }
}

fn product_of_parts(region: &Region, options: &Options) -> Result<Count> {
    let reduced = Reduced::new(region, options, true)?;
    let counts = reduced.each(options, |part, options| {
        let count = by_engine(&part.region, options)?;
        Ok(if count.is_none() { ControlFlow::Break(count) } else { ControlFlow::Continue(count) })
    })?;
    let settled = Tally { solutions: reduced.values.count(), stopped: None };
    let settled = Count::new(settled, options.engine.unwrap_or_default());
    Ok(match counts {
        ControlFlow::Break(none) => none,
        ControlFlow::Continue(counts) => counts.into_iter().fold(settled, Count::times),
    })
}

fn by_engine(region: &Region, options: &Options) -> Result<Count> {
    let choices = choices_of(&*region.puzzle)?;
    let count_by = |options: &Options| match choices.search() {
        Some(search) if options.searches() && region.classes.is_none() => {
            let mut total = BigUint::ZERO;
            let ending = cases(region, &*choices, Wanted::All, &options.budget, &mut |case| {
                let tally = search.count(case, &options.budget)?;
                total += tally.solutions;
                options.budget.found(&total);
                tally.stopped.map_or(Ok(ControlFlow::Continue(())), Err)
            });
            Tally::new(total, ending)
        }
        _ => Tally::of_cubes(&options.budget, |emit| region.cubes_by_engine(options, emit)),
    };
    let options = &options.preferring_search_for(&*choices);
    match options.engine {
        None if choices.search().is_some() => race(options, &count_by),
        engine => Ok(Count::new(count_by(options)?, engine.unwrap_or_default())),
    }
}

/// Runs both engines until one finishes. SAT wins where the cubes are few and search where the
/// graph is narrow, and neither shows in advance.
fn race(
    options: &Options,
    count_by: &(impl Fn(&Options) -> Result<Tally> + Sync),
) -> Result<Count> {
    let budget = options.budget.child();
    let run = |engine| {
        let tally = count_by(&options.clone().engine(engine).budget(budget.clone()));
        // An engine that meets a limit, or refuses the puzzle, leaves the field to the other.
        let gave_way = match &tally {
            Ok(tally) => tally.stopped.is_some(),
            Err(error) => error.kind() == ErrorKind::Input && engine == Engine::Search,
        };
        if !gave_way {
            budget.cancel("the other engine has finished");
        }
        tally
    };
    let (by_sat, by_search) = parallel::join(|| run(Engine::Sat), || run(Engine::Search));
    let by_sat = Count::new(by_sat?, Engine::Sat);
    let by_search = match by_search {
        Ok(tally) => Count::new(tally, Engine::Search),
        Err(error) if error.kind() == ErrorKind::Wrong => return Err(error),
        Err(_) => return Ok(by_sat),
    };
    let (sat, search) = (&by_sat.solutions, &by_search.solutions);
    if by_sat.is_exact() && sat < search || by_search.is_exact() && search < sat {
        return Err(Error::wrong(format!(
            "the engines disagree: SAT counts {sat}, search {search}"
        )));
    }
    if by_search.is_exact() {
        return Ok(by_search);
    }
    Ok(Count { solutions: sat.max(search).clone(), ..by_sat })
}
