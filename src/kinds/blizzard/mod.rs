//! The blizzard valley: cross it in the fewest minutes without sharing a cell with a blizzard.

mod check;
mod decode;
mod draw;
mod encode;
mod generate;
mod parse;
mod rules;
mod search;
mod valley;

pub(crate) use valley::Valley;

use crate::grid::Route;
use crate::puzzle::{
    Encoding, EncodingKind, Likeness, Optimality, ProvedBy, Puzzle, States, Verdict,
};
use crate::sat::Facts;
use crate::{Budget, Cost, Recipe, Result, Rule, Rules, Source, Style};

impl Puzzle for Valley {
    const KIND: &'static str = "blizzard";
    const COST: Option<&'static str> = Some("minutes");
    const RULES: &'static [Rule] = &[Rule::TRIPS];
    const ENCODINGS: &'static [&'static str] = &["tuned", "textbook", "whole", "slices"];
    type Solution = Route;

    fn resembles(source: &Source) -> Likeness {
        parse::resembles(source)
    }

    fn parse(source: &Source, rules: &Rules) -> Result<Self> {
        parse::valley(source, rules.value(&Rule::TRIPS) as usize)
    }

    fn rules(&self) -> Rules {
        Rules::new().with("trips", self.trips as i64)
    }

    fn size(&self) -> Option<u64> {
        Some(self.inside().area() as u64)
    }

    fn to_text(&self) -> String {
        self.map.to_text(|&symbol| symbol.into())
    }

    fn check(&self, route: &Route) -> Result<Option<Cost>> {
        check::replay(self, &route.path).map(Some)
    }

    fn encoding(&self, name: &str, budget: &Budget) -> Result<Box<dyn Encoding<Route> + '_>> {
        let kind = EncodingKind::named(name).unwrap_or_default();
        Ok(match kind {
            EncodingKind::Textbook => Box::new(encode::Textbook::new(self)),
            _ => Box::new(encode::Tuned::new(self, kind, budget)),
        })
    }

    fn decode(&self, facts: &Facts) -> Result<Route> {
        decode::route(self, facts)
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Route>, u64)> {
        let (outcome, states) = search::quickest_route(self, budget)?;
        let verdict = match outcome {
            Ok(path) => {
                let minutes = path.len() as Cost - 1;
                Verdict::Optimal(Route { path }, minutes, ProvedBy::Search)
            }
            Err(trip) => Verdict::Unsolvable(self.cut_off(trip), ProvedBy::Search),
        };
        Ok((verdict, states))
    }

    fn states(&self) -> Option<Box<dyn States + '_>> {
        Some(Box::new(rules::Moves(self)))
    }

    fn optimality(&self) -> Option<Box<dyn Optimality + '_>> {
        Some(Box::new(rules::Reachable(self)))
    }

    fn describe(&self, route: Option<&Route>, style: &Style) -> String {
        draw::text(self, route, style)
    }

    fn svg(&self, route: Option<&Route>, budget: &Budget) -> Result<String> {
        draw::svg(self, route, budget)
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        generate::valley(recipe, recipe.rules.value(&Rule::TRIPS) as usize, budget)
    }
}
