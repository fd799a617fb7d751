//! The dials: turn stacked dials with holes until every column sums to the target.

mod atoms;
mod check;
mod choices;
mod dial;
mod draw;
mod encode;
mod explain;
mod generate;
mod graded;
mod hints;
mod misreadings;
mod parse;
mod reading;
mod rules;
mod search;
mod stack;
mod unique;

use self::stack::Setting;
pub(crate) use self::stack::Stack;
use crate::puzzle::{
    Atoms, Choices, Deductions, Edits, Encoding, Explanation, Likeness, Puzzle, Verdict,
};
use crate::sat::Facts;
use crate::{Budget, Cost, Recipe, Result, Rule, Rules, Source, Style, Value};

impl Puzzle for Stack {
    const KIND: &'static str = "dials";
    const RULES: &'static [Rule] = &[
        Rule::TARGET,
        Rule::HOLE,
        Rule::BOTTOM_FIRST,
        Rule::OUTERMOST_FIRST,
        Rule::ROW_PER_COLUMN,
    ];
    const ENCODINGS: &'static [&'static str] = &["tuned", "textbook"];
    const JSON_KEYS: &'static [&'static str] = &["dials"];
    const VARIANTS: &'static [&'static str] = &["difficulty"];

    type Solution = Setting;

    fn resembles(source: &Source) -> Likeness {
        parse::resembles(source)
    }

    fn parse(source: &Source, rules: &Rules) -> Result<Self> {
        parse::stack(source, rules)
    }

    fn rules(&self) -> Rules {
        self.reading.rules().with("target", self.target)
    }

    fn size(&self) -> Option<u64> {
        Some(self.dials.len() as u64)
    }

    fn goal(&self) -> Option<String> {
        Some(format!("every column sums to {}", self.target))
    }

    fn guess(&self) -> Option<String> {
        self.is_guess.then(|| explain::guess(self))
    }

    fn to_text(&self) -> String {
        self.to_json()
    }

    fn to_json(&self) -> Option<Value> {
        let dials: Vec<_> = self.dials.iter().map(|dial| &dial.rings).collect();
        Some(serde_json::json!({"puzzle": Self::KIND, "target": self.target, "dials": dials}))
    }

    fn check(&self, setting: &Setting) -> Result<Option<Cost>> {
        check::solution(self, setting).map(|()| None)
    }

    fn encoding(&self, name: &str, _: &Budget) -> Result<Box<dyn Encoding<Setting> + '_>> {
        Ok(match name {
            "textbook" => Box::new(encode::Textbook(self)),
            _ => Box::new(encode::Tuned(self)),
        })
    }

    fn decode(&self, facts: &Facts) -> Result<Setting> {
        encode::decode(self, facts)
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Setting>, u64)> {
        search::solve(self, budget)
    }

    fn atoms(&self) -> Option<Box<dyn Atoms<Setting> + '_>> {
        Some(Box::new(atoms::DialAtoms(self)))
    }

    fn choices(&self) -> Option<Box<dyn Choices<Setting> + '_>> {
        Some(Box::new(choices::Turns(self)))
    }

    fn deductions(&self) -> Option<Box<dyn Deductions + '_>> {
        Some(Box::new(hints::DialDeductions(self)))
    }

    fn edits(&self) -> Option<&dyn Edits<Self>> {
        Some(self)
    }

    fn explain(&self, budget: &Budget) -> Result<Option<Explanation>> {
        explain::why_unsolvable(self, budget).map(Some)
    }

    fn describe(&self, setting: Option<&Setting>, style: &Style) -> String {
        draw::terminal(self, setting, style)
    }

    fn svg(&self, setting: Option<&Setting>, _: &Budget) -> Result<String> {
        draw::picture(self, setting)
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        match recipe.difficulty {
            Some(grade) => graded::stack(recipe, grade, budget),
            None => generate::stack(recipe, budget),
        }
    }
}

impl Edits<Self> for Stack {
    /// The plain text cannot say that it is in the standard order.
    fn to_text_like(&self, draft: &Source) -> String {
        if parse::is_plain_text(draft) && self.reading.order == Default::default() {
            draw::terminal(self, None, &Style::default())
        } else {
            self.to_json()
        }
    }

    fn make_unique(&self, seed: u64, budget: &Budget) -> Result<Option<(Self, Vec<String>)>> {
        unique::make_unique(self, seed, budget)
    }
}
