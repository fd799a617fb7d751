//! The blizzard valley: cross it in the fewest minutes without sharing a cell with a blizzard.

mod check;
mod decode;
mod detour;
mod draw;
mod generate;
mod graph;
mod parse;
mod rules;
mod search;
mod textbook;
mod valley;

pub(crate) use valley::Valley;

use super::branching;
use super::map_routes::MapRoutes;
use super::visits::Visits;
use crate::grid::{Cell, Route};
use crate::puzzle::{
    Atoms, Encoding, Likeness, Optimality, Puzzle, Routes, StateGraph, States, Verdict,
};
use crate::sat::Facts;
use crate::{Budget, Conditions, Cost, Recipe, Result, Rule, Rules, Source, Style};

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

    fn graph(&self, _: &Budget) -> Result<Option<Box<dyn StateGraph<Route> + '_>>> {
        Ok(Some(Box::new(graph::Cells(self))))
    }

    fn encoding(&self, _: &str, _: &Budget) -> Result<Box<dyn Encoding<Route> + '_>> {
        Ok(Box::new(textbook::Textbook { valley: self }))
    }

    fn decode(&self, facts: &Facts) -> Result<Route> {
        decode::route(self, facts)
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Route>, u64)> {
        Ok(search::quickest_route(self, budget))
    }

    fn routes(&self) -> Option<Box<dyn Routes + '_>> {
        let (shape, start) = (self.map.shape, self.entrance);
        Some(Box::new(MapRoutes { puzzle: self, shape, start, draw: draw::svg }))
    }

    fn search_under(
        &self,
        conditions: &Conditions,
        bound: Option<Cost>,
        budget: &Budget,
    ) -> Result<(Verdict<Route>, u64)> {
        Ok(branching::best_route(detour::Detours::new(self, budget)?, conditions, bound, budget))
    }

    fn atoms(&self) -> Option<Box<dyn Atoms<Route> + '_>> {
        let signatures = &["visits(ROW, COLUMN)", "visits(ROW, COLUMN, MINUTE)"];
        let length = |path: &[Cell]| check::cells_until_over(self, path);
        Some(Box::new(Visits { shape: self.map.shape, signatures, length }))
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
        draw::svg(self, route, None, budget)
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        generate::valley(recipe, recipe.rules.value(&Rule::TRIPS) as usize, budget)
    }
}
