//! The engine's formulas for a graph of states, on graphs that are no map: any digraph, with free
//! loops anywhere.

use petgraph::algo::{astar, dijkstra};
use petgraph::graphmap::DiGraphMap;
use proptest::collection::vec;
use proptest::prelude::*;
use puzzlesat::puzzle::{
    Encoding, Forecast, GraphNames, GraphSummary, Leg, Move, Puzzle, StateGraph,
};
use puzzlesat::sat::Facts;
use puzzlesat::{Budget, Cost, Engine, Error, Instance, Options, Result, Rules, Source, Status};

use crate::common::{answer, read, seeded};

const TOWNS: usize = 8;
const GOAL: usize = TOWNS - 1;

/// One-way roads with tolls. A solution lists the towns after town 0.
struct Roads(DiGraphMap<usize, Cost>);

impl Puzzle for Roads {
    const KIND: &'static str = "roads";
    const COST: Option<&'static str> = Some("in tolls");
    const ENCODINGS: &'static [&'static str] = &["tuned", "whole", "slices"];
    type Solution = Vec<usize>;

    fn parse(source: &Source, _: &Rules) -> Result<Self> {
        let roads: Vec<(usize, usize, Cost)> = serde_json::from_str(source.text()).unwrap();
        Ok(Self(DiGraphMap::from_edges(roads)))
    }

    fn to_text(&self) -> String {
        serde_json::to_string(&Vec::from_iter(self.0.all_edges())).unwrap()
    }

    fn check(&self, towns: &Vec<usize>) -> Result<Option<Cost>> {
        let roads = [0].iter().chain(towns).zip(towns);
        let cost: Option<Cost> = roads.map(|(&from, &to)| self.0.edge_weight(from, to)).sum();
        cost.filter(|_| towns.last() == Some(&GOAL)).map(Some).ok_or(Error::wrong("no route"))
    }

    fn graph(&self, _: &Budget) -> Result<Option<Box<dyn StateGraph<Vec<usize>> + '_>>> {
        Ok(Some(Box::new(self)))
    }

    fn encoding(&self, name: &str, _: &Budget) -> Result<Box<dyn Encoding<Vec<usize>>>> {
        panic!("the engine writes {name} itself")
    }

    /// A way back through the true facts. Free roads need none, because of the gateways.
    fn decode(&self, facts: &Facts) -> Result<Vec<usize>> {
        let last = (GOAL, facts.values("at", &[GOAL as i64]).next().unwrap());
        let mut unrolled = DiGraphMap::<_, ()>::new();
        for (from, to, &toll) in self.0.all_edges() {
            for paid in 0..=last.1 {
                if toll == 0 || facts.holds("at", &[from as i64, paid]) {
                    unrolled.add_edge((from, paid), (to, paid + toll as i64), ());
                }
            }
        }
        let (_, way) = astar(&unrolled, (0, 0), |node| node == last, |_| 1, |_| 0).unwrap();
        Ok(way[1..].iter().map(|&(town, _)| town).collect())
    }
}

/// In the relaxation, every town is one free move from every other.
impl StateGraph<Vec<usize>> for &Roads {
    fn summary(&self) -> GraphSummary {
        let (fact, meaning) = ("at(town, paid)", "a route can be here with this much paid");
        GraphSummary {
            places: TOWNS,
            states_per_place: 1,
            legs: vec![Leg { start: 0, goal: GOAL }],
            period: None,
            horizon: self.0.all_edges().map(|road| road.2).sum(),
            has_free_moves: true,
            names: GraphNames {
                fact,
                meaning,
                exact_meaning: meaning,
                move_rule: "drive",
                goal_rule: "arrive",
            },
            forecast: Forecast { optimum: 3, moves_per_state: 3, open_share: 1.0, whole_bytes: 0 },
        }
    }

    fn moves_into(&self, town: usize, moves: &mut Vec<Move>) {
        let roads = self.0.all_edges().filter(|road| road.1 == town);
        moves.extend(roads.map(|(end, _, &cost)| Move { end, cost }));
    }

    fn moves_from(&self, town: usize, moves: &mut Vec<Move>) {
        moves.extend(self.0.edges(town).map(|(_, end, &cost)| Move { end, cost }));
    }

    fn relaxed_moves_from(&self, _: usize, moves: &mut Vec<Move>) {
        moves.extend((0..TOWNS).map(|end| Move { end, cost: 0 }));
    }

    fn distances(&self, _: Leg, _: usize) -> (Cost, Cost) {
        (0, 0)
    }

    fn fact(&self, _: usize, town: usize, paid: Cost, numbers: &mut Vec<i64>) {
        numbers.extend([town as i64, paid as i64]);
    }

    fn solution(&self, towns: &[usize]) -> Vec<usize> {
        towns.to_vec()
    }

    fn no_route(&self, _: Leg) -> String {
        "no roads lead there".into()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_strategies_agree_with_dijkstra(
        roads in vec((0..TOWNS, 0..TOWNS, prop_oneof![Just(0), 1..30_u64]), 0..30)
    ) {
        let graph = DiGraphMap::<usize, Cost>::from_edges(&roads);
        let expected = dijkstra(&graph, 0, None, |road| *road.2).get(&GOAL).copied();
        let source = Source::new("roads", &serde_json::to_string(&roads).unwrap());
        let instance = Instance::parse::<Roads>(&source, &Rules::new()).unwrap();
        for encoding in ["whole", "slices"] {
            prop_assert_eq!(answer(&instance, &Options::default().encoding(encoding)), expected);
        }
    }
}

#[test]
fn a_stopped_engine_gives_the_lower_bound_that_it_has_proved() {
    // The search fits its memory for many minutes, and no formula fits at all.
    let (wall, row) = ("#".repeat(200), ".".repeat(200));
    let valley = read(&format!("#.{wall}\n#{row}#\n{wall}.#"));
    let stopped = |engine, bytes| {
        let budget = Budget::default().with_memory(bytes);
        let report = valley.solve(&Options::default().engine(engine).budget(budget)).unwrap();
        assert_eq!(report.status, Status::Unknown);
        report.lower_bound.unwrap()
    };
    assert_eq!(stopped(Engine::Sat, 1 << 10), 201);
    assert!((100..=201).contains(&stopped(Engine::Search, 150_000)));
}
