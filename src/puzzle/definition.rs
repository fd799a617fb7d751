//! The core of a puzzle, on which every job is built.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    Atoms, Choices, Deductions, Edits, Encoding, Explanation, Optimality, Routes, Settled,
    StateGraph, States, Verdict, unsupported,
};
use crate::input::Likeness;
use crate::sat::Facts;
use crate::{Budget, Cost, Cube, Recipe, Result, Rule, Rules, Source, Style};

/// A kind of puzzle. [`Instance::parse`](crate::Instance::parse) gives any implementation every job.
///
/// Five methods are required. What only some puzzles can do is a trait of its own, which one of the
/// last methods hands out. Methods that draw or check must accept any `Solution`, valid or not.
pub trait Puzzle: Sized + Send + Sync + 'static {
    /// The name of the kind, as results have it.
    const KIND: &'static str;
    /// What follows the cost in a sentence, such as `minutes`, if solutions have one to minimise.
    const COST: Option<&'static str> = None;
    /// The rules that a caller may set.
    const RULES: &'static [Rule] = &[];
    /// The names of the encodings, the default first.
    const ENCODINGS: &'static [&'static str] = &["tuned"];
    /// Top-level keys that tell this puzzle's JSON where it has no `"puzzle"` key.
    const JSON_KEYS: &'static [&'static str] = &[];
    /// The [variants](Recipe::variants) that [`generate`](Self::generate) can make.
    const VARIANTS: &'static [&'static str] = &[];

    /// The `solution` object of a result.
    type Solution: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Reads the puzzle. `rules` has only values that [`RULES`](Self::RULES) allows.
    fn parse(source: &Source, rules: &Rules) -> Result<Self>;

    /// A clean file that, parsed under [`rules`](Self::rules), is this puzzle again.
    fn to_text(&self) -> String;

    /// Replays a solution by the rules alone. Gives its cost, if the puzzle has costs, or an
    /// [`Error::wrong`](crate::Error::wrong) that names the first broken rule.
    fn check(&self, solution: &Self::Solution) -> Result<Option<Cost>>;

    /// The encoding of that name, which is one of [`ENCODINGS`](Self::ENCODINGS).
    fn encoding(
        &self,
        name: &str,
        budget: &Budget,
    ) -> Result<Box<dyn Encoding<Self::Solution> + '_>>;

    /// Builds the solution that a model states. The facts may come from any encoding of any
    /// release, or be nonsense, which is an [`Error::wrong`](crate::Error::wrong). The caller
    /// checks the solution.
    fn decode(&self, facts: &Facts) -> Result<Self::Solution>;

    // What the puzzle says of itself.

    /// How much a text other than a JSON object looks like this puzzle. It is asked on every
    /// read, so it should look at a few lines only.
    fn resembles(_source: &Source) -> Likeness {
        Likeness::NONE
    }

    /// The rules in force, defaults included.
    fn rules(&self) -> Rules {
        Rules::new()
    }

    /// How large it is, for plots: the number of its cells, pairs, junctions or the like.
    fn size(&self) -> Option<u64> {
        None
    }

    /// What a solution must achieve, as a phrase, where that depends on the file.
    fn goal(&self) -> Option<String> {
        None
    }

    /// If the text may well not be this kind of puzzle: a sentence that says what was assumed, and
    /// how to state it. Unless the caller named the kind, having no solution is then bad input.
    fn guess(&self) -> Option<String> {
        None
    }

    /// The puzzle in a JSON form that needs no rules to be read.
    fn to_json(&self) -> Option<Value> {
        None
    }

    /// The puzzle, with a solution or an attempt at one, as lines for a terminal.
    fn describe(&self, solution: Option<&Self::Solution>, _style: &Style) -> String {
        let solution = solution.and_then(|solution| serde_json::to_string(solution).ok());
        solution.map_or_else(|| self.to_text(), |json| json + "\n")
    }

    /// The same as an SVG document.
    fn svg(&self, _solution: Option<&Self::Solution>, _budget: &Budget) -> Result<String> {
        Err(unsupported(Self::KIND, "picture"))
    }

    // Work that takes one method.

    /// Solves without SAT. Gives the verdict and the number of states visited.
    fn search(&self, _budget: &Budget) -> Result<(Verdict<Self::Solution>, u64)> {
        Err(unsupported(Self::KIND, "search engine"))
    }

    /// As [`search`](Self::search), among the solutions that meet `conditions`. It may stop at costs
    /// above `bound`. A puzzle with [choices](Self::choices) is not asked.
    fn search_under(
        &self,
        _conditions: &crate::Conditions,
        _bound: Option<Cost>,
        _budget: &Budget,
    ) -> Result<(Verdict<Self::Solution>, u64)> {
        Err(unsupported(Self::KIND, "search engine for conditions"))
    }

    /// Preprocesses a puzzle with [choices](Self::choices): fixes what local reasoning forces on
    /// the solutions in `within`, and gives the rest as independent parts, or as one part if `split`
    /// is false. It runs before both engines, so it may use neither.
    fn settle(
        &self,
        _within: &Cube,
        _split: bool,
        _budget: &Budget,
    ) -> Result<Option<Settled<Self>>> {
        Ok(None)
    }

    /// Says why an unsolvable puzzle is so. When the budget ends, gives the best so far.
    fn explain(&self, _budget: &Budget) -> Result<Option<Explanation>> {
        Ok(None)
    }

    /// Makes a puzzle that depends on the recipe alone, whose rules are checked as for `parse`.
    fn generate(_recipe: &Recipe, _budget: &Budget) -> Result<Self> {
        Err(unsupported(Self::KIND, "generator"))
    }

    // Capabilities.

    /// For a puzzle whose solutions can be put under conditions.
    fn atoms(&self) -> Option<Box<dyn Atoms<Self::Solution> + '_>> {
        None
    }

    /// For a puzzle whose solutions can be listed and counted.
    fn choices(&self) -> Option<Box<dyn Choices<Self::Solution> + '_>> {
        None
    }

    /// For a puzzle with [choices](Self::choices) that gives hints.
    fn deductions(&self) -> Option<Box<dyn Deductions + '_>> {
        None
    }

    /// For a puzzle with [choices](Self::choices) whose drafts can be made unique.
    fn edits(&self) -> Option<&dyn Edits<Self>> {
        None
    }

    /// For a puzzle whose solution is a cheapest route. The engine then writes those of its
    /// [`ENCODINGS`](Self::ENCODINGS) that are called `tuned`, `whole` and `slices`, and asks
    /// [`encoding`](Self::encoding) only for others.
    fn graph(&self, _budget: &Budget) -> Result<Option<Box<dyn StateGraph<Self::Solution> + '_>>> {
        Ok(None)
    }

    /// For a puzzle with costs whose best solutions can be listed, counted and compared with others.
    fn routes(&self) -> Option<Box<dyn Routes + '_>> {
        None
    }

    /// For a puzzle that a closed set of states can prove unsolvable.
    fn states(&self) -> Option<Box<dyn States + '_>> {
        None
    }

    /// For a puzzle whose optimum can be proved from the rules alone.
    fn optimality(&self) -> Option<Box<dyn Optimality + '_>> {
        None
    }
}
