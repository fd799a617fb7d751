//! Valve cards: put a card in each slot, face up or flipped, so that water hits every sprinkler.
//!
//! This kind uses the public API alone. `tests/library/cards.rs` compiles it outside the crate.

mod atoms;
mod check;
mod choices;
mod draw;
mod encode;
mod flow;
mod generate;
mod maze;
mod search;
mod text;

use std::ops::ControlFlow;

use self::flow::Flow;
pub use self::maze::Maze;
use self::maze::Placement;
use crate::puzzle::{Atoms, Choices, Encoding, Likeness, Puzzle, Verdict};
use crate::sat::Facts;
use crate::{Budget, Cost, ProvedBy, Recipe, Result, Rules, Source, Style, Value};

impl Puzzle for Maze {
    const KIND: &'static str = "cards";
    const JSON_KEYS: &'static [&'static str] = &["cards"];

    type Solution = Placement;

    fn resembles(source: &Source) -> Likeness {
        Likeness::named(text::is_python(source))
    }

    fn parse(source: &Source, _: &Rules) -> Result<Self> {
        text::parse(source)
    }

    fn size(&self) -> Option<u64> {
        Some(self.slots() as u64)
    }

    fn to_text(&self) -> String {
        text::to_text(self)
    }

    fn to_json(&self) -> Option<Value> {
        let mut json = serde_json::json!(self);
        json["puzzle"] = Self::KIND.into();
        Some(json)
    }

    fn check(&self, placement: &Placement) -> Result<Option<Cost>> {
        check::placement(self, placement).map(|()| None)
    }

    fn encoding(&self, _: &str, _: &Budget) -> Result<Box<dyn Encoding<Placement> + '_>> {
        Ok(Box::new(encode::Encoder::new(self)))
    }

    fn decode(&self, facts: &Facts) -> Result<Placement> {
        Ok(Flow::new(self).setting(&encode::decode(self, facts)?))
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Placement>, u64)> {
        let flow = Flow::new(self);
        let mut search = search::Search::new(&flow, budget);
        let mut first = None;
        let _ = search.cubes(&flow.all(), &mut |cube| {
            first = cube.first();
            Ok(ControlFlow::Break(()))
        })?;
        let verdict = match first {
            Some(faces) => Verdict::Solved(flow.setting(&faces)),
            None => {
                Verdict::Unsolvable("no placement hits every sprinkler".into(), ProvedBy::Search)
            }
        };
        Ok((verdict, search.states))
    }

    fn atoms(&self) -> Option<Box<dyn Atoms<Placement> + '_>> {
        Some(Box::new(Flow::new(self)))
    }

    fn choices(&self) -> Option<Box<dyn Choices<Placement> + '_>> {
        Some(Box::new(Flow::new(self)))
    }

    fn describe(&self, placement: Option<&Placement>, style: &Style) -> String {
        placement.map_or_else(|| self.to_text(), |it| draw::terminal(self, it, style))
    }

    fn svg(&self, placement: Option<&Placement>, budget: &Budget) -> Result<String> {
        draw::picture(self, placement, budget)
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        generate::maze(recipe, budget)
    }
}
