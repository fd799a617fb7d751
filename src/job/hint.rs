//! Hints: what follows from the locks, the easiest first. An engine finds one solution, which shows
//! that the locks are sound, and comes in again only where reasoning stalls.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde::Serialize;

use super::instance::{Instance, choices_of};
use super::options::Options;
use super::scope::Region;
use super::verdict::solution_within;
use super::{conditions, locks};
use crate::hints::{Candidates, Outcome, explain, list};
use crate::puzzle::{Deductions, Pick, SharedPuzzle, unsupported};
use crate::{Difficulty, Error, Result};

/// How many choices are tried by supposition before an engine is asked which are forced at all.
const CHOICES_TRIED_BLINDLY: usize = 8;

/// A forced choice, or why there is none. It serialises to what `puzzlesat hint --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// The valve or dial, counted from 0. Nothing, if no more is forced or there is no solution.
    pub choice: Option<usize>,
    /// Its value in every solution that keeps the locks.
    pub value: Option<u32>,
    /// The conclusion and then the reason, for a player, in under 100 words.
    pub why: String,
    /// The whole argument, if `why` is only a summary of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<String>,
    /// How deep the reasoning went for this choice, and since the hint before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<Difficulty>,
    /// If nothing more is forced: how many choices still differ between solutions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<usize>,
    /// If there is no solution: choices whose locks to undo so that there is one, none of them
    /// needlessly. Empty if the puzzle itself has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undo: Option<Vec<usize>>,
}

impl Hint {
    fn none(why: String) -> Self {
        Self { choice: None, value: None, why, argument: None, depth: None, open: None, undo: None }
    }
}

impl Instance {
    /// The easiest choice that the locks force, and why; or that none is; or which locks to undo.
    ///
    /// ```
    /// # use puzzlesat::{Instance, Options, Rules, Source};
    /// let board = Instance::read(&Source::new("board", "2x2:3311"), &Rules::new())?;
    /// let options = Options::default().locks(board.locks("0=2")?);
    /// assert_eq!(board.hint(&options)?.undo, Some(vec![0]));
    /// # Ok::<(), puzzlesat::Error>(())
    /// ```
    pub fn hint(&self, options: &Options) -> Result<Hint> {
        let mut first = None;
        hints(self, options, &mut |hint| {
            first = Some(hint);
            ControlFlow::Break(())
        })?;
        first.ok_or_else(|| Error::wrong("the hints ended without a word"))
    }

    /// Gives `each` a hint for every choice that the locks force, and grades them by the deepest
    /// reasoning. If that does not set every choice, a last hint without one says why. There is no
    /// grade if there is no solution.
    pub fn hints(
        &self,
        options: &Options,
        mut each: impl FnMut(&Hint),
    ) -> Result<Option<Difficulty>> {
        let mut grade = Some(Difficulty::Easy);
        hints(self, options, &mut |hint| {
            grade = grade.max(hint.depth).filter(|_| hint.undo.is_none());
            if hint.open != Some(0) {
                each(&hint);
            }
            ControlFlow::Continue(())
        })?;
        Ok(grade)
    }
}

/// Emits hint after hint until `emit` breaks. The last has no choice.
fn hints(
    instance: &Instance,
    options: &Options,
    emit: &mut dyn FnMut(Hint) -> ControlFlow<()>,
) -> Result<()> {
    options.budget.begin("solving");
    conditions::refuse(&options.conditions, "a hint follows from the rules and the locks, so it")?;
    let puzzle = &instance.puzzle;
    let choices = choices_of(&**puzzle)?;
    let rules = puzzle.deductions().ok_or_else(|| unsupported(puzzle.kind(), "hints"))?;
    let options = &options.preferring_search_for(&*choices);
    let within = locks::within(&*choices, &options.locks)?;
    let Some(solution) = solution_within(puzzle, options, &within)? else {
        return undo(instance, options, &*rules).map(|hint| _ = emit(hint));
    };
    let candidates = Candidates::new(&*rules, within, &options.budget);
    let mut walk = Walk { puzzle, options, candidates, solution, fixed: None };
    while let Some((depth, forced)) = walk.advance()? {
        for Forced { choice, searched } in forced {
            options.budget.check()?;
            let (why, argument) = explain(&walk.candidates, choice, &searched)?;
            let value = Some(walk.solution[choice]);
            let depth = Some(depth).max(walk.candidates.depth(choice));
            walk.candidates.forget(choice);
            let hint = Hint { choice: Some(choice), value, argument, depth, ..Hint::none(why) };
            if emit(hint).is_break() {
                return Ok(());
            }
        }
    }
    let (noun, open) = (choices.noun(), walk.candidates.open().collect_vec());
    let why = match list(open.iter().map(|&choice| rules.name(choice)), "and") {
        _ if open.is_empty() => format!("Every {noun} is set, and that solves the puzzle."),
        names => format!("Nothing more is forced: the solutions that remain differ at {names}."),
    };
    _ = emit(Hint { open: Some(open.len()), ..Hint::none(why) });
    Ok(())
}

struct Forced {
    choice: usize,
    /// Its values that only an engine could rule out.
    searched: Vec<u32>,
}

struct Walk<'a> {
    puzzle: &'a SharedPuzzle,
    options: &'a Options,
    candidates: Candidates<'a>,
    /// One that keeps the locks.
    solution: Vec<u32>,
    /// What all of those share, once that has been asked.
    fixed: Option<Vec<Option<u32>>>,
}

impl Walk<'_> {
    /// The next choices that are forced, and the deepest reasoning on the way to them.
    fn advance(&mut self) -> Result<Option<(Difficulty, Vec<Forced>)>> {
        let mut deepest = Difficulty::Easy;
        while self.candidates.forced.is_empty() {
            self.options.budget.phase("deducing");
            if self.candidates.open().next().is_none() {
                return Ok(None);
            }
            let outcome = match self.candidates.step(Difficulty::Medium)? {
                Outcome::Stalled => self.suppose()?,
                outcome => outcome,
            };
            if !self.candidates.left.contains(&self.solution) {
                return Err(Error::wrong("a rule for hints struck out part of a solution"));
            }
            let Outcome::Struck(depth) = outcome else {
                return Ok(self.by_search().map(|forced| (Difficulty::Hard, vec![forced])));
            };
            deepest = deepest.max(depth);
        }
        let forced = self.candidates.forced.drain(..);
        Ok(Some((deepest, forced.map(|choice| Forced { choice, searched: Vec::new() }).collect())))
    }

    /// The open choices that are forced or, while that is not known, may be.
    fn maybe_forced(&self) -> impl Iterator<Item = usize> {
        let may_be_forced =
            |&choice: &usize| self.fixed.as_ref().is_none_or(|fixed| fixed[choice].is_some());
        let open = self.candidates.open().filter(may_be_forced);
        open.sorted_by_key(|&choice| self.candidates.left.width(choice))
    }

    fn suppose(&mut self) -> Result<Outcome> {
        if self.fixed.is_none() {
            let first = self.maybe_forced().take(CHOICES_TRIED_BLINDLY).collect();
            match self.candidates.suppose(first, &self.solution)? {
                Outcome::Stalled => self.options.budget.phase("finding what is forced"),
                outcome => return Ok(outcome),
            }
            let fixed = Region::of(self.puzzle, &self.candidates.left).backbone(self.options)?;
            self.fixed = Some(fixed.ok_or_else(|| Error::wrong("the engine lost its solution"))?);
        }
        self.candidates.suppose(self.maybe_forced().collect(), &self.solution)
    }

    fn by_search(&mut self) -> Option<Forced> {
        let choice = self.maybe_forced().next()?;
        let value = self.solution[choice];
        let searched =
            self.candidates.left.values(choice).filter(|&other| other != value).collect();
        self.candidates.assign(Pick { choice, value });
        Some(Forced { choice, searched })
    }
}

/// Keeps lock after lock while a solution remains. Each that is left over fails together with the
/// kept ones, so none can be spared.
fn undo(instance: &Instance, options: &Options, rules: &dyn Deductions) -> Result<Hint> {
    options.budget.phase("finding the locks to undo");
    let puzzle = &instance.puzzle;
    let (mut kept, locks) = (choices_of(&**puzzle)?.all(), &options.locks);
    let unlocked = if locks.is_empty() { None } else { solution_within(puzzle, options, &kept)? };
    let Some(mut solution) = unlocked else {
        instance.refuse_guess(&options.budget)?;
        let why = "The puzzle has no solution, whatever is locked.".to_owned();
        return Ok(Hint { undo: Some(Vec::new()), ..Hint::none(why) });
    };
    let mut undo = Vec::new();
    for (choice, value) in locks.iter() {
        let met = locks.iter().filter(|&(choice, value)| solution[choice] == value);
        met.for_each(|(choice, value)| kept.fix(choice, value));
        if solution[choice] != value {
            let mut tried = kept.clone();
            tried.fix(choice, value);
            match solution_within(puzzle, options, &tried)? {
                Some(better) => solution = better,
                None => undo.push(choice),
            }
        }
    }
    let names = list(undo.iter().map(|&choice| rules.name(choice)), "and");
    let why = format!("No solution keeps all these locks. Unlock {names}, and there is one.");
    Ok(Hint { undo: Some(undo), ..Hint::none(why) })
}
