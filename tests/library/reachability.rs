//! The reachability constraint on small random graphs, against a flood for every assignment.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use puzzlesat::sat::petgraph::graph::{DiGraph, NodeIndex};
use puzzlesat::sat::{Guard, Lit, Reachability, Sat};

use crate::common::seeded;

const NODES: usize = 6;

/// The number of values of each choice. The first ones serve as plain switches.
const CHOICES: [usize; 5] = [2, 2, 2, 3, 3];

#[derive(Clone, Copy, Debug)]
enum Open {
    Always,
    Never,
    /// If this choice has its first value.
    Switch(usize),
    /// If the value of this choice is among these bits.
    OneOf(usize, u8),
}

impl Open {
    fn at(self, values: &[usize]) -> bool {
        match self {
            Self::Always => true,
            Self::Never => false,
            Self::Switch(choice) => values[choice] == 0,
            Self::OneOf(choice, bits) => bits >> values[choice] & 1 == 1,
        }
    }

    fn guard(self, choices: &[Vec<Lit>]) -> Guard {
        match self {
            Self::Always => Guard::always(),
            Self::Never => Guard::from(Lit::FALSE),
            Self::Switch(choice) => Guard::from(choices[choice][0]),
            Self::OneOf(choice, bits) => Guard::one_of(&choices[choice], |it| bits >> it & 1 == 1),
        }
    }
}

/// Node 0 is the source. Edges may be parallel, be loops, or lead into the source.
#[derive(Debug)]
struct Case {
    edges: Vec<(usize, usize, Open)>,
    /// Some nodes, and the switch without which they need not be reached.
    goals: Vec<(Vec<usize>, Option<usize>)>,
}

fn case() -> impl Strategy<Value = Case> {
    let open = prop_oneof![
        3 => Just(Open::Always),
        1 => Just(Open::Never),
        3 => (0..3usize).prop_map(Open::Switch),
        6 => (3..5usize, 0..8u8).prop_map(|(choice, bits)| Open::OneOf(choice, bits)),
    ];
    let edges = vec((0..NODES, 0..NODES, open), 6..20);
    let goals = vec((vec(0..NODES, 1..3), proptest::option::of(0..3usize)), 0..4);
    (edges, goals).prop_map(|(edges, goals)| Case { edges, goals })
}

impl Case {
    fn reached(&self, values: &[usize]) -> [bool; NODES] {
        let mut reached: [bool; NODES] = std::array::from_fn(|node| node == 0);
        for _ in 0..NODES {
            for &(from, to, open) in &self.edges {
                reached[to] |= reached[from] && open.at(values);
            }
        }
        reached
    }

    fn solutions(&self) -> Vec<Vec<usize>> {
        let meets_goals = |values: &Vec<usize>| {
            let reached = self.reached(values);
            self.goals.iter().all(|(nodes, switch)| {
                switch.is_some_and(|it| values[it] != 0) || nodes.iter().any(|&it| reached[it])
            })
        };
        let all = CHOICES.iter().map(|&count| 0..count).multi_cartesian_product();
        all.filter(meets_goals).collect()
    }

    /// Lists the models, so that each cut must also spare the solutions that come after it.
    fn models(&self, lazy: bool, exact: bool) -> Vec<Vec<usize>> {
        let sat = Sat::new(&Default::default(), &Default::default());
        let mut formula = sat.formula().unwrap();
        let family = formula.family("any", "any variable");
        let choices =
            CHOICES.map(|count| (0..count).map(|_| formula.variable(family)).collect_vec());
        choices.iter().for_each(|lits| formula.exactly_one(lits));
        let mut graph = DiGraph::new();
        let nodes: [NodeIndex; NODES] = std::array::from_fn(|_| graph.add_node(()));
        for &(from, to, open) in &self.edges {
            graph.add_edge(nodes[from], nodes[to], open);
        }
        let guard = |open: &Open| open.guard(&choices);
        let mut reach = Reachability::new(&mut formula, family, &graph, nodes[0], guard).unwrap();
        if exact {
            reach.make_exact(&mut formula);
        }
        for (goal, switch) in &self.goals {
            let condition = switch.map_or(Lit::TRUE, |switch| choices[switch][0]);
            reach.require(&mut formula, condition, &goal.iter().map(|&it| nodes[it]).collect_vec());
        }
        if !lazy {
            reach.make_self_contained(&mut formula, family).unwrap();
        }

        let mut found = Vec::new();
        while let Some(model) = formula.solve(&[]).unwrap() {
            if lazy && reach.refine(&model, &mut formula) {
                continue;
            }
            let value = |lits: &Vec<Lit>| lits.iter().position(|&it| model.holds(it)).unwrap();
            let values = choices.iter().map(value).collect_vec();
            if exact {
                assert_eq!(nodes.map(|node| model.holds(reach[node])), self.reached(&values));
            }
            formula.clause(choices.iter().zip(&values).map(|(lits, &value)| !lits[value]));
            found.push(values);
        }
        found.sort();
        found
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_form_has_just_the_solutions_as_models(case in case()) {
        let solutions = case.solutions();
        for (lazy, exact) in [(true, false), (true, true), (false, false), (false, true)] {
            prop_assert_eq!(&case.models(lazy, exact), &solutions, "lazy {} exact {}", lazy, exact);
        }
    }
}
