//! The crucible: cross a city in straight runs of limited length and lose the least heat.

mod check;
mod city;
mod decode;
mod detour;
mod draw;
mod generate;
mod graph;
mod guess;
mod parse;
mod rules;
mod search;
mod textbook;

use std::ops::RangeInclusive;

pub(crate) use city::City;

use super::branching;
use super::map_routes::MapRoutes;
use super::visits::Visits;
use crate::grid::{Cell, Route};
use crate::puzzle::{
    Atoms, Encoding, Likeness, Optimality, Puzzle, Routes, StateGraph, States, Verdict,
};
use crate::sat::Facts;
use crate::{Budget, Conditions, Cost, Error, Recipe, Result, Rule, Rules, Source, Style};

fn runs(rules: &Rules) -> Result<RangeInclusive<u64>> {
    let (least, most) = (rules.value(&Rule::MIN_RUN) as u64, rules.value(&Rule::MAX_RUN) as u64);
    if least > most {
        return Err(Error::input(format!(
            "`min_run` is {least}, which is more than `max_run`, {most}"
        )));
    }
    Ok(least..=most)
}

impl Puzzle for City {
    const KIND: &'static str = "crucible";
    const COST: Option<&'static str> = Some("heat lost");
    const RULES: &'static [Rule] = &[Rule::MIN_RUN, Rule::MAX_RUN];
    const ENCODINGS: &'static [&'static str] = &["tuned", "textbook", "whole", "slices"];
    type Solution = Route;

    fn resembles(source: &Source) -> Likeness {
        parse::resembles(source)
    }

    fn parse(source: &Source, rules: &Rules) -> Result<Self> {
        Ok(Self { runs: runs(rules)?, loss: parse::loss(source)? })
    }

    fn rules(&self) -> Rules {
        Rules::new()
            .with("min_run", *self.runs.start() as i64)
            .with("max_run", *self.runs.end() as i64)
    }

    fn size(&self) -> Option<u64> {
        Some(self.loss.shape.area() as u64)
    }

    fn to_text(&self) -> String {
        self.loss.to_text(|&loss| draw::digit(loss))
    }

    fn check(&self, route: &Route) -> Result<Option<Cost>> {
        check::replay(self, &route.path).map(Some)
    }

    fn graph(&self, budget: &Budget) -> Result<Option<Box<dyn StateGraph<Route> + '_>>> {
        Ok(Some(Box::new(graph::Stops::new(self, budget)?)))
    }

    fn encoding(&self, _: &str, budget: &Budget) -> Result<Box<dyn Encoding<Route> + '_>> {
        Ok(Box::new(textbook::Textbook::new(self, budget)?))
    }

    fn decode(&self, facts: &Facts) -> Result<Route> {
        decode::route(self, facts)
    }

    fn search(&self, budget: &Budget) -> Result<(Verdict<Route>, u64)> {
        Ok(search::coolest_route(self, budget))
    }

    fn routes(&self) -> Option<Box<dyn Routes + '_>> {
        let (shape, start) = (self.loss.shape, city::START);
        Some(Box::new(MapRoutes { puzzle: self, shape, start, draw: draw::svg }))
    }

    fn search_under(
        &self,
        conditions: &Conditions,
        bound: Option<Cost>,
        budget: &Budget,
    ) -> Result<(Verdict<Route>, u64)> {
        Ok(branching::best_route(detour::Detours::new(self, budget), conditions, bound, budget))
    }

    fn atoms(&self) -> Option<Box<dyn Atoms<Route> + '_>> {
        let signatures = &["visits(ROW, COLUMN)"];
        let length = <[Cell]>::len;
        Some(Box::new(Visits { shape: self.loss.shape, signatures, length }))
    }

    fn states(&self) -> Option<Box<dyn States + '_>> {
        Some(Box::new(rules::Moves(self)))
    }

    fn optimality(&self) -> Option<Box<dyn Optimality + '_>> {
        Some(Box::new(rules::optimality(self)))
    }

    fn describe(&self, route: Option<&Route>, style: &Style) -> String {
        draw::text(self, route, style)
    }

    fn svg(&self, route: Option<&Route>, budget: &Budget) -> Result<String> {
        draw::svg(self, route, None, budget)
    }

    fn generate(recipe: &Recipe, budget: &Budget) -> Result<Self> {
        generate::city(recipe, runs(&recipe.rules)?, budget)
    }
}
