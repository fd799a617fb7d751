//! A puzzle without its types. The engine and the jobs see only this, so each of them is written
//! and compiled once, and the kind of puzzle can be chosen at run time.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

use super::{
    Atoms, ChoiceSearch, Choices, Classes, Deductions, Encoding, Explanation, GraphSummary, Leg,
    Move, Optimality, Puzzle, Request, Sampler, Settled, Solution, StateGraph, States, StaticBound,
    Verdict, unsupported,
};
use crate::condition::{Argument, Atom, Vocabulary};
use crate::sat::{Facts, Formula, Lit, Model, Sat};
use crate::{Budget, Cost, Cube, Result, Rules, Source, Style};

/// A puzzle of any kind that several threads and jobs may hold.
pub(crate) type SharedPuzzle = Arc<dyn AnyPuzzle>;

/// An encoding of a puzzle of any kind.
pub(crate) type AnyEncoding<'a> = dyn Encoding<Solution> + 'a;

/// The choices of a puzzle of any kind.
pub(crate) type AnyChoices<'a> = dyn Choices<Solution> + 'a;

/// The atoms of a puzzle of any kind.
pub(crate) type AnyAtoms<'a> = dyn Atoms<Solution> + 'a;

/// Declares each method once, for both [`AnyPuzzle`] and its only implementation.
macro_rules! any_puzzle {
    ($(fn $name:ident(&$self:ident $(, $argument:ident: $type:ty)*) -> $result:ty $body:block)*) => {
        /// What [`Puzzle`] offers, with a [`Solution`] in place of the puzzle's own type.
        pub(crate) trait AnyPuzzle: Any + Send + Sync {
            $(fn $name(&self $(, $argument: $type)*) -> $result;)*
        }

        impl<P: Puzzle> AnyPuzzle for P {
            $(fn $name(&$self $(, $argument: $type)*) -> $result $body)*
        }
    };
}

any_puzzle! {
    fn kind(&self) -> &'static str { P::KIND }
    fn cost_unit(&self) -> Option<&'static str> { P::COST }
    fn encodings(&self) -> &'static [&'static str] { P::ENCODINGS }
    fn rules(&self) -> Rules { Puzzle::rules(self) }
    fn size(&self) -> Option<u64> { Puzzle::size(self) }
    fn goal(&self) -> Option<String> { Puzzle::goal(self) }
    fn guess(&self) -> Option<String> { Puzzle::guess(self) }
    fn to_text(&self) -> String { Puzzle::to_text(self) }
    fn to_json(&self) -> Option<Value> { Puzzle::to_json(self) }
    fn deductions(&self) -> Option<Box<dyn Deductions + '_>> { Puzzle::deductions(self) }
    fn routes(&self) -> Option<Box<dyn super::Routes + '_>> { Puzzle::routes(self) }
    fn states(&self) -> Option<Box<dyn States + '_>> { Puzzle::states(self) }
    fn optimality(&self) -> Option<Box<dyn Optimality + '_>> { Puzzle::optimality(self) }
    fn explain(&self, budget: &Budget) -> Result<Option<Explanation>> {
        Puzzle::explain(self, budget)
    }
    fn parse_another(&self, source: &Source, rules: &Rules) -> Result<SharedPuzzle> {
        P::parse(source, &rules.resolve(P::KIND, P::RULES)?).map(share)
    }
    fn check(&self, solution: &Solution) -> Result<Option<Cost>> {
        solution.visit(P::KIND, |solution| Puzzle::check(self, solution))
    }
    fn encoding(&self, name: &str, budget: &Budget) -> Result<Box<AnyEncoding<'_>>> {
        Ok(Box::new(Erased(Puzzle::encoding(self, name, budget)?)))
    }
    fn graph(&self, budget: &Budget) -> Result<Option<Box<dyn StateGraph<Solution> + '_>>> {
        Ok(Puzzle::graph(self, budget)?.map(|graph| Box::new(Erased(graph)) as _))
    }
    fn decode(&self, facts: &Facts) -> Result<Solution> {
        Puzzle::decode(self, facts).map(Solution::new)
    }
    fn search(&self, budget: &Budget) -> Result<(Verdict<Solution>, u64)> {
        let (verdict, states) = Puzzle::search(self, budget)?;
        Ok((verdict.map(Solution::new), states))
    }
    fn search_under(&self, conditions: &crate::Conditions, bound: Option<Cost>, budget: &Budget) -> Result<(Verdict<Solution>, u64)> {
        let (verdict, states) = Puzzle::search_under(self, conditions, bound, budget)?;
        Ok((verdict.map(Solution::new), states))
    }
    fn choices(&self) -> Option<Box<AnyChoices<'_>>> {
        Some(Box::new(Erased(Puzzle::choices(self)?)))
    }
    fn atoms(&self) -> Option<Box<AnyAtoms<'_>>> {
        Some(Box::new(Erased(Puzzle::atoms(self)?)))
    }
    fn truths(&self, atoms: &[Atom], solution: &Solution) -> Result<Vec<bool>> {
        let own = Puzzle::atoms(self).ok_or_else(|| unsupported(P::KIND, "atoms"))?;
        solution.visit(P::KIND, |solution| Ok(own.truths(atoms, solution)))
    }
    fn values(&self, solution: &Solution) -> Result<Vec<u32>> {
        let choices = Puzzle::choices(self).ok_or_else(|| unsupported(P::KIND, "choices"))?;
        solution.visit(P::KIND, |solution| Ok(choices.values(solution)))
    }
    fn settle(&self, within: &Cube, split: bool, budget: &Budget) -> Result<Option<Settled<SharedPuzzle>>> {
        Ok(Puzzle::settle(self, within, split, budget)?.map(|settled| settled.map(share)))
    }
    fn describe(&self, solution: Option<&Solution>, style: &Style) -> Result<String> {
        with_typed::<P>(solution, |solution| Ok(Puzzle::describe(self, solution, style)))
    }
    fn svg(&self, solution: Option<&Solution>, budget: &Budget) -> Result<String> {
        with_typed::<P>(solution, |solution| Puzzle::svg(self, solution, budget))
    }
    fn make_unique(&self, seed: u64, budget: &Budget) -> Result<Option<(SharedPuzzle, Vec<String>)>> {
        let edits = self.edits().ok_or_else(|| unsupported(P::KIND, "way to make a draft unique"))?;
        Ok(edits.make_unique(seed, budget)?.map(|(puzzle, changes)| (share(puzzle), changes)))
    }
    fn to_text_like(&self, draft: &Source) -> Option<String> {
        Some(self.edits()?.to_text_like(draft))
    }
}

/// The puzzle's atoms, or the refusal of conditions.
pub(crate) fn atoms_of(puzzle: &dyn AnyPuzzle) -> Result<Box<AnyAtoms<'_>>> {
    puzzle.atoms().ok_or_else(|| unsupported(puzzle.kind(), "atoms, so it takes no conditions"))
}

fn share(puzzle: impl Puzzle) -> SharedPuzzle {
    Arc::new(puzzle)
}

/// Draws with a solution as the type that `P` has for it.
pub(crate) fn with_typed<P: Puzzle>(
    solution: Option<&Solution>,
    draw: impl FnOnce(Option<&P::Solution>) -> Result<String>,
) -> Result<String> {
    match solution {
        Some(solution) => solution.visit(P::KIND, |solution| draw(Some(solution))),
        None => draw(None),
    }
}

/// Gives an encoding, a graph or choices a [`Solution`] in place of the type `S`.
struct Erased<T>(T);

/// Implements methods that name no solution, by calling those of the value inside.
macro_rules! forward {
    () => {};
    (fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?; $($rest:tt)*) => {
        fn $name(&self $(, $argument: $type)*) $(-> $result)? { self.0.$name($($argument),*) }
        forward! { $($rest)* }
    };
    (fn $name:ident(&mut self $(, $argument:ident: $type:ty)*) -> $result:ty; $($rest:tt)*) => {
        fn $name(&mut self $(, $argument: $type)*) -> $result { self.0.$name($($argument),*) }
        forward! { $($rest)* }
    };
}

impl<S: serde::Serialize + Any + Send + Sync> Encoding<Solution>
    for Erased<Box<dyn Encoding<S> + '_>>
{
    forward! {
        fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()>;
        fn atom(&mut self, formula: &mut Formula, atom: &Atom) -> Result<Lit>;
        fn encode_with_prices(&mut self, formula: &mut Formula, bound: Cost) -> Result<Vec<(Lit, Cost)>>;
        fn version(&self) -> u32;
        fn refine(&mut self, model: &Model, formula: &mut Formula) -> Result<bool>;
        fn is_loose(&self) -> bool;
        fn is_lazy(&self) -> bool;
        fn static_bound(&mut self) -> Result<StaticBound>;
        fn cost_step(&self) -> Cost;
        fn costs_to_skip(&self, failures: u32) -> Cost;
        fn rule_out(&mut self, sat: &Sat, refuted: Cost, failures: u32) -> Result<Option<String>>;
    }

    fn decide(&mut self, sat: &Sat) -> Result<Option<Verdict<Solution>>> {
        Ok(self.0.decide(sat)?.map(|verdict| verdict.map(Solution::new)))
    }
}

impl<S: serde::Serialize + Any + Send + Sync> StateGraph<Solution>
    for Erased<Box<dyn StateGraph<S> + '_>>
{
    forward! {
        fn summary(&self) -> GraphSummary;
        fn closer_guess(&self, budget: &Budget) -> Option<Cost>;
        fn moves_into(&self, state: usize, moves: &mut Vec<Move>);
        fn moves_from(&self, state: usize, moves: &mut Vec<Move>);
        fn relaxed_moves_from(&self, place: usize, moves: &mut Vec<Move>);
        fn distances(&self, leg: Leg, place: usize) -> (Cost, Cost);
        fn keep_open(&self, time: Cost, states: &mut Vec<usize>);
        fn columns(&self) -> usize;
        fn passes(&self, from: usize, to: usize, place: &mut dyn FnMut(usize));
        fn fact(&self, leg: usize, state: usize, cost: Cost, numbers: &mut Vec<i64>);
        fn no_route(&self, leg: Leg) -> String;
    }

    fn solution(&self, states: &[usize]) -> Solution {
        Solution::new(self.0.solution(states))
    }
}

impl<S> Vocabulary for Erased<Box<dyn Atoms<S> + '_>> {
    forward! {
        fn signatures(&self) -> &'static [&'static str];
        fn resolve(&self, name: &str, earlier: &[usize], argument: &Argument) -> Result<usize>;
    }
}

impl<S: Any> Atoms<Solution> for Erased<Box<dyn Atoms<S> + '_>> {
    forward! {
        fn choice(&self, atom: &Atom) -> Option<(usize, Vec<u32>)>;
        fn spelling(&self, choice: usize, value: u32) -> Option<String>;
        fn predict(&self, atoms: &[Atom], cube: &Cube) -> Vec<Option<bool>>;
        fn split(&self, atom: &Atom, cube: &Cube) -> Option<(usize, Vec<u32>)>;
        fn truths_throughout(&self, atoms: &[Atom], cube: &Cube) -> Vec<Option<bool>>;
    }

    /// For a solution that this puzzle made. [`AnyPuzzle::truths`] also takes one that was read.
    fn truths(&self, atoms: &[Atom], solution: &Solution) -> Vec<bool> {
        solution.downcast().map(|solution| self.0.truths(atoms, solution)).unwrap_or_default()
    }
}

impl<S: serde::Serialize + Any + Send + Sync> Choices<Solution>
    for Erased<Box<dyn Choices<S> + '_>>
{
    forward! {
        fn noun(&self) -> &'static str;
        fn key(&self) -> &'static str;
        fn all(&self) -> Cube;
        fn label(&self, choice: usize) -> String;
        fn value_names(&self) -> Vec<(String, Value)>;
        fn widen(&self, values: &[u32], within: &Cube) -> Cube;
        fn holds_throughout(&self, cube: &Cube) -> bool;
        fn split_order(&self) -> Vec<usize>;
        fn search(&self) -> Option<&dyn ChoiceSearch>;
        fn sampler(&self) -> Option<&dyn Sampler>;
        fn classes(&self) -> Option<&dyn Classes>;
    }

    /// For a solution that this puzzle made. [`AnyPuzzle::values`] also takes one that was read.
    fn values(&self, solution: &Solution) -> Vec<u32> {
        solution.downcast().map(|solution| self.0.values(solution)).unwrap_or_default()
    }

    fn setting(&self, values: &[u32]) -> Solution {
        Solution::new(self.0.setting(values))
    }
}
