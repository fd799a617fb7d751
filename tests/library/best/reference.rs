//! The three route puzzles by their rules alone: every state with every single move, and names
//! for the elevator's items.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};
use proptest::collection::vec;
use proptest::prelude::*;
use puzzlesat::{Cost, Rules};
use serde_json::{Value, json};

const STEPS: [(&str, i64, i64); 5] =
    [("^", -1, 0), (">", 0, 1), ("v", 1, 0), ("<", 0, -1), (".", 0, 0)];

/// A move: how it is typed, what it adds to the solution's JSON, and its cost.
#[derive(Clone, Debug)]
pub struct Move {
    pub text: String,
    pub entry: Value,
    pub cost: Cost,
}

#[derive(Debug)]
pub struct Case {
    pub text: String,
    pub rules: Rules,
    /// The first cell, if the puzzle is on a map.
    pub start: Option<Value>,
    /// Node 0 is the start. A node's weight says whether a route may end there.
    pub graph: DiGraph<bool, Move>,
    /// The least cost from each node to an end, if there is a way.
    pub ahead: Vec<Option<Cost>>,
}

impl Case {
    fn explore(
        (text, rules, start): (String, Rules, Option<Value>),
        first: Vec<i64>,
        is_end: impl Fn(&[i64]) -> bool,
        moves: impl Fn(&[i64]) -> Vec<(Move, Vec<i64>)>,
    ) -> Self {
        let mut graph = DiGraph::new();
        let mut nodes = BTreeMap::from([(first.clone(), graph.add_node(is_end(&first)))]);
        let mut pending = vec![first];
        while let Some(state) = pending.pop() {
            for (made, next) in moves(&state) {
                let to = *nodes.entry(next).or_insert_with_key(|next| {
                    pending.push(next.clone());
                    graph.add_node(is_end(next))
                });
                graph.add_edge(nodes[&state], to, made);
            }
        }
        let mut costs = graph.map(|_, _| (), |_, made| made.cost);
        let sink = costs.add_node(());
        for end in graph.node_indices().filter(|&node| graph[node]) {
            costs.add_edge(end, sink, 0);
        }
        let ahead = dijkstra(Reversed(&costs), sink, None, |edge| *edge.weight());
        let ahead = graph.node_indices().map(|node| ahead.get(&node).copied()).collect();
        Self { text, rules, start, graph, ahead }
    }

    pub fn solution(&self, moves: &[&Move]) -> Value {
        let entries = self.start.iter().chain(moves.iter().map(|made| &made.entry)).collect_vec();
        if self.start.is_some() { json!({"path": entries}) } else { json!({"steps": entries}) }
    }

    /// Every route of exactly this cost, or nothing if there are more than `most`.
    pub fn routes(&self, cost: Cost, most: usize) -> Option<Vec<Value>> {
        let (mut routes, mut pending) = (Vec::new(), vec![(NodeIndex::new(0), cost, Vec::new())]);
        while let Some((node, left, moves)) = pending.pop() {
            if self.graph[node] && left == 0 {
                routes.push(self.solution(&moves));
            }
            if routes.len() > most || moves.len() > 200 {
                return None;
            }
            for edge in self.graph.edges(node) {
                let ahead = self.ahead[edge.target().index()];
                if ahead.is_some_and(|ahead| edge.weight().cost + ahead <= left) {
                    let longer = [&moves[..], &[edge.weight()]].concat();
                    pending.push((edge.target(), left - edge.weight().cost, longer));
                }
            }
        }
        Some(routes)
    }
}

/// A state is the row, the column, the minute within the period, and the trips made.
pub fn valleys() -> impl Strategy<Value = Case> {
    let sizes = (1..=4_i64, 1..=3_i64, 1..=3_i64, 0..4_i64, 0..4_i64);
    (sizes, vec(0..11_usize, 12)).prop_map(|((width, height, trips, entrance, exit), symbols)| {
        let gaps = [(0, 1 + entrance % width), (height + 1, 1 + exit % width)];
        let symbol = |row: i64, column: i64| match (row, column) {
            cell if gaps.contains(&cell) => ".",
            _ if !(1..=height).contains(&row) || !(1..=width).contains(&column) => "#",
            _ => STEPS[symbols[((row - 1) * 4 + column - 1) as usize].min(4)].0,
        };
        let row = |row| (0..width + 2).map(|column| symbol(row, column)).join("");
        let is_free = |row: i64, column: i64, minute: i64| {
            let blows = |&(wind, down, right): &(&str, i64, i64)| {
                let row = 1 + (row - 1 - down * minute).rem_euclid(height);
                symbol(row, 1 + (column - 1 - right * minute).rem_euclid(width)) == wind
            };
            gaps.contains(&(row, column))
                || symbol(row, column) != "#" && !STEPS[..4].iter().any(blows)
        };
        let moves = |state: &[i64]| {
            let steps = STEPS.iter().filter_map(|&(text, down, right)| {
                let (row, column, minute) = (state[0] + down, state[1] + right, state[2] + 1);
                let made = state[3] + i64::from((row, column) == gaps[1 - state[3] as usize % 2]);
                let step = Move { text: text.into(), entry: json!([row, column]), cost: 1 };
                (state[3] < trips && is_free(row, column, minute))
                    .then(|| (step, vec![row, column, minute % (width * height), made]))
            });
            steps.collect()
        };
        let text = (0..height + 2).map(row).join("\n");
        let puzzle = (text, Rules::new().with("trips", trips), Some(json!([0, gaps[0].1])));
        Case::explore(puzzle, vec![0, gaps[0].1, 0, 0], |state| state[3] == trips, moves)
    })
}

/// A state is the row, the column, the heading, and the length of the run.
pub fn cities() -> impl Strategy<Value = Case> {
    let sizes = (1..=4_i64, 1..=4_i64, prop_oneof![3 => Just(1), 1 => Just(2_i64)], 0..3_i64);
    (sizes, vec(0..3_u64, 16)).prop_map(|((width, height, min_run, more), losses)| {
        let loss = |row: i64, column: i64| losses[(row * 4 + column) as usize];
        let may_turn = |state: &[i64]| state[3] == 0 || state[3] >= min_run;
        let moves = |state: &[i64]| {
            let steps = STEPS[..4].iter().zip(0..).filter_map(|(&(text, down, right), heading)| {
                let (row, column) = (state[0] + down, state[1] + right);
                let run = if heading == state[2] { state[3] + 1 } else { 1 };
                let is_legal = (0..height).contains(&row)
                    && (0..width).contains(&column)
                    && (heading + 2) % 4 != state[2]
                    && (heading == state[2] || may_turn(state))
                    && run <= min_run + more;
                is_legal.then(|| {
                    let (entry, cost) = (json!([row, column]), loss(row, column));
                    (Move { text: text.into(), entry, cost }, vec![row, column, heading, run])
                })
            });
            steps.collect()
        };
        let row = |row| (0..width).map(|column| loss(row, column)).join("");
        let rules = Rules::new().with("min_run", min_run).with("max_run", min_run + more);
        let is_end = |state: &[i64]| state[..2] == [height - 1, width - 1] && may_turn(state);
        let puzzle = ((0..height).map(row).join("\n"), rules, Some(json!([0, 0])));
        Case::explore(puzzle, vec![0, 0, -1, 0], is_end, moves)
    })
}

/// A state is the elevator's floor, then that of each generator and its microchip.
pub fn facilities() -> impl Strategy<Value = Case> {
    let pair = (0..12_i64, 0..12_i64, any::<bool>());
    (2..=4_i64, 2..=4_usize, vec(pair, 1..=3)).prop_map(|(floors, capacity, pairs)| {
        // Three pairs on four floors have too many states to explore quickly.
        let floors = floors.min(6 - pairs.len() as i64);
        let mut first = vec![1 + pairs[0].0 % floors];
        for &(generator, microchip, is_whole) in &pairs {
            let microchip = if is_whole { generator } else { microchip };
            first.extend([1 + generator % floors, 1 + microchip % floors]);
        }
        let is_safe = |state: &[i64]| {
            let has_generator = |floor| state[1..].iter().step_by(2).contains(&floor);
            state[1..].chunks(2).all(|pair| pair[0] == pair[1] || !has_generator(pair[1]))
        };
        let label =
            |item: usize| format!("p{} {}", (item - 1) / 2, ["microchip", "generator"][item % 2]);
        let moves = |state: &[i64]| {
            let here = (1..state.len()).filter(|&item| state[item] == state[0]);
            let loads = here.powerset().filter(|load| (1..=capacity).contains(&load.len()));
            let ways = [("up", state[0] + 1), ("down", state[0] - 1)];
            let steps = loads.cartesian_product(ways).filter_map(|(load, (way, to))| {
                let mut next = state.to_vec();
                load.iter().chain([&0]).for_each(|&item| next[item] = to);
                let carry = load.into_iter().map(label).collect_vec();
                let text = format!("{way} {}\n", carry.iter().rev().join(", "));
                let is_legal = (1..=floors).contains(&to) && is_safe(state) && is_safe(&next);
                is_legal.then(|| {
                    (Move { text, entry: json!({"to": to, "carry": carry}), cost: 1 }, next)
                })
            });
            steps.collect()
        };
        let pairs = first[1..].chunks(2).zip(0..).map(|(pair, number)| {
            json!({"name": format!("p{number}"), "generator": pair[0], "microchip": pair[1]})
        });
        let text = json!({"puzzle": "elevator", "floors": floors, "capacity": capacity,
            "elevator": first[0], "pairs": pairs.collect_vec()});
        let is_end = |state: &[i64]| state[1..].iter().all(|&floor| floor == floors);
        Case::explore((text.to_string(), Rules::new(), None), first, is_end, moves)
    })
}
