//! The valve maze: spin the valves so that water from the source hits every sprinkler.

mod arms;
mod atoms;
mod board;
mod check;
mod choices;
mod draw;
mod encode;
mod explain;
mod flow;
mod generate;
mod glyph;
mod hints;
mod landmarks;
mod lattice;
mod maze;
mod parse;
mod preprocess;
mod rules;
mod search;
mod text;
mod tight;
mod unique;
mod valve;
mod variants;
mod wet;
mod widen;

pub(crate) use self::draw::{dot, grid_form};
pub(crate) use self::maze::{Maze, Setting};
use crate::puzzle::{
    Atoms, Choices, Deductions, Edits, Encoding, Explanation, Likeness, Puzzle, Settled, Verdict,
};
use crate::sat::Facts;
use crate::{Budget, Cost, Cube, Error, Recipe, Result, Rule, Rules, Source, Style, Value};

/// An explanation solves the entire maze many times over. Beyond this many junctions it would take
/// gigabytes, and still not finish once in the seconds that it is given.
const MOST_EXPLAINED: usize = 250_000;

impl Puzzle for Maze {
    const KIND: &'static str = "valves";
    const ENCODINGS: &'static [&'static str] = &["tuned", "textbook"];
    const JSON_KEYS: &'static [&'static str] = &["junctions", "pipes", "sprinklers", "tiles"];
    const RULES: &'static [Rule] = &[Rule::GOAL, Rule::WRAP];
    const VARIANTS: &'static [&'static str] = &["tiles", "hexagonal", "difficulty"];

    type Solution = Setting;

    fn resembles(source: &Source) -> Likeness {
        parse::resembles(source)
    }

    fn parse(source: &Source, rules: &Rules) -> Result<Self> {
        variants::under_rules(parse::parse(source, rules)?, rules)
    }

    fn rules(&self) -> Rules {
        variants::rules_in_force(self)
    }

    fn size(&self) -> Option<u64> {
        Some(self.junctions.len() as u64)
    }

    fn goal(&self) -> Option<String> {
        Some(parse::goal(self))
    }

    fn guess(&self) -> Option<String> {
        self.junctions.is_spaced.then(|| parse::SPACES_ARE_PLACES.to_owned())
    }

    fn to_text(&self) -> String {
        text::to_text(self)
    }

    fn to_json(&self) -> Option<Value> {
        Some(text::to_value(self))
    }

    fn check(&self, setting: &Setting) -> Result<Option<Cost>> {
        check::check(self, setting).map(|()| None)
    }

    fn encoding(&self, name: &str, budget: &Budget) -> Result<Box<dyn Encoding<Setting> + '_>> {
        if self.is_loop {
            return Ok(Box::new(encode::Matching { maze: self, is_textbook: name == "textbook" }));
        }
        flow::reserve(self, budget)?;
        Ok(match name {
            "textbook" => Box::new(encode::Textbook::new(self)),
            _ => Box::new(encode::Tuned::new(self)),
        })
    }

    fn decode(&self, facts: &Facts) -> Result<Setting> {
        Ok(wet::setting(self, encode::decode(self, facts)?))
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Setting>, u64)> {
        search::solve(self, budget)
    }

    fn atoms(&self) -> Option<Box<dyn Atoms<Setting> + '_>> {
        Some(Box::new(atoms::MazeAtoms::new(self)))
    }

    fn choices(&self) -> Option<Box<dyn Choices<Setting> + '_>> {
        Some(Box::new(choices::Valves::new(self)))
    }

    fn settle(&self, within: &Cube, split: bool, budget: &Budget) -> Result<Option<Settled<Self>>> {
        preprocess::settle(self, within, split, budget)
    }

    fn deductions(&self) -> Option<Box<dyn Deductions + '_>> {
        Some(Box::new(hints::MazeDeductions::new(self)))
    }

    fn edits(&self) -> Option<&dyn Edits<Self>> {
        Some(self)
    }

    fn explain(&self, budget: &Budget) -> Result<Option<Explanation>> {
        if self.junctions.len() > MOST_EXPLAINED {
            Ok(None)
        } else {
            explain::explain(self, budget)
        }
    }

    fn describe(&self, setting: Option<&Setting>, style: &Style) -> String {
        draw::describe(self, setting, style)
    }

    fn svg(&self, setting: Option<&Setting>, budget: &Budget) -> Result<String> {
        draw::svg(self, setting, budget)
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        if recipe.rules.value(&Rule::GOAL) == variants::LOOP {
            return Err(Error::input("the generator makes no boards for `goal=loop`"));
        }
        let size = generate::size(recipe)?;
        if recipe.difficulty.is_some() || recipe.hexagonal || recipe.rules.value(&Rule::WRAP) == 1 {
            return tight::generate(size, recipe, budget);
        }
        generate::generate(size, recipe, budget)
    }
}

impl Edits<Self> for Maze {
    fn make_unique(&self, seed: u64, budget: &Budget) -> Result<Option<(Self, Vec<String>)>> {
        unique::make_unique(self, seed, budget)
    }

    fn to_text_like(&self, draft: &Source) -> String {
        text::to_text_like(self, draft)
    }
}

/// Whether the maze was typed or generated as a grid of tiles.
pub(crate) fn has_grid_form(maze: &Maze) -> bool {
    maze.junctions.has_grid_form
}
