//! The elevator: bring generators and microchips to the top floor without frying a chip.

mod census;
mod check;
mod draw;
mod encode;
mod facility;
mod generate;
mod parse;
mod place;
mod plan;
mod routes;
mod rules;
mod search;
mod shared_bound;
mod steps;
mod write;

pub(crate) use self::facility::Facility;
use self::plan::Plan;
use crate::puzzle::{Encoding, Likeness, Optimality, Puzzle, Routes, States, Verdict};
use crate::sat::Facts;
use crate::{Budget, Cost, Recipe, Result, Rule, Rules, Source, Style, Value};

impl Puzzle for Facility {
    const KIND: &'static str = facility::KIND;
    const COST: Option<&'static str> = Some("steps");
    const RULES: &'static [Rule] = &[Rule::CAPACITY, Rule::EXTRA_PAIRS];
    const ENCODINGS: &'static [&'static str] = &["tuned", "textbook"];
    const JSON_KEYS: &'static [&'static str] = &["pairs"];

    type Solution = Plan;

    fn resembles(source: &Source) -> Likeness {
        parse::resembles(source)
    }

    fn parse(source: &Source, rules: &Rules) -> Result<Self> {
        parse::facility(source)?.under(rules)
    }

    fn rules(&self) -> Rules {
        Rules::new()
            .with("capacity", self.capacity as i64)
            .with("extra_pairs", self.extra_pairs as i64)
    }

    fn size(&self) -> Option<u64> {
        Some(self.pairs.len() as u64)
    }

    fn to_text(&self) -> String {
        write::text(self)
    }

    fn to_json(&self) -> Option<Value> {
        Some(write::value(self))
    }

    fn check(&self, plan: &Plan) -> Result<Option<Cost>> {
        check::replay(self, plan, |_, _| {}).map(Some)
    }

    fn encoding(&self, name: &str, _: &Budget) -> Result<Box<dyn Encoding<Plan> + '_>> {
        Ok(Box::new(encode::Encoder::new(self, name == "textbook")))
    }

    fn decode(&self, facts: &Facts) -> Result<Plan> {
        encode::decode(self, facts)
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Plan>, u64)> {
        search::solve(self, budget)
    }

    fn routes(&self) -> Option<Box<dyn Routes + '_>> {
        Some(Box::new(routes::Plans(self)))
    }

    fn states(&self) -> Option<Box<dyn States + '_>> {
        Some(Box::new(rules::PlainStates(self)))
    }

    fn optimality(&self) -> Option<Box<dyn Optimality + '_>> {
        Some(Box::new(rules::optimality(self)))
    }

    fn describe(&self, plan: Option<&Plan>, style: &Style) -> String {
        draw::terminal(self, plan, style)
    }

    fn svg(&self, plan: Option<&Plan>, _: &Budget) -> Result<String> {
        Ok(draw::picture(self, plan).to_string())
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        generate::facility(recipe, budget)
    }
}
