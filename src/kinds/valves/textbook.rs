//! The encoding that one would write first: reachability in unary levels.
//!
//! - `spin(junction, spin)`: the junction has this spin; each has exactly one.
//! - `level(exit, k)`: water gets to the exit within k steps. No way is longer than there are exits.

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::flow::{FlowGraph, Place};
use super::maze::{Exit, Maze, Setting};
use super::spin_lits::SpinLits;
use crate::Result;
use crate::puzzle::{Encoding, Request};
use crate::sat::{Formula, Lit};

pub(super) struct Textbook<'a> {
    maze: &'a Maze,
    flow: FlowGraph,
}

/// For each node of the flow graph, whether it is wet within some number of steps.
struct Level(Vec<Lit>);

impl Level {
    fn has(&self, node: NodeIndex) -> Lit {
        self.0[node.index()]
    }
}

impl<'a> Textbook<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, flow: FlowGraph::new(maze) }
    }

    /// The source is in every level, and each exit as `exit` says.
    fn level(&self, mut exit: impl FnMut(Exit) -> Lit) -> Level {
        let places = self.flow.graph.node_weights();
        Level(
            places
                .map(|&place| match place {
                    Place::Source => Lit::TRUE,
                    Place::Exit(it) => exit(it),
                })
                .collect(),
        )
    }

    /// An exit in a level was in the one before, or is fed from there at its junction's spin.
    fn come_from_level_before(
        &self,
        formula: &mut Formula,
        spin: &SpinLits,
        before: &Level,
        level: &Level,
    ) {
        formula.rule("come_from_level_before");
        for exit in self.maze.exits() {
            let node = self.flow.node(exit);
            for (notches, turned) in spin.of(exit.junction) {
                let steps = self.flow.graph.edges_directed(node, Incoming);
                let feeders = steps
                    .filter(|step| step.weight().spins.contains(notches))
                    .map(|step| step.source());
                formula.implies(
                    [level.has(node), turned],
                    feeders.chain([node]).map(|from| before.has(from)),
                );
            }
        }
    }

    /// The converse, which only flows need: water stays, and takes every open step.
    fn spread_to_next_level(
        &self,
        formula: &mut Formula,
        spin: &SpinLits,
        before: &Level,
        level: &Level,
    ) {
        formula.rule("spread_to_next_level");
        for node in self.flow.graph.node_indices() {
            formula.implies([before.has(node)], [level.has(node)]);
        }
        for step in self.flow.graph.edge_references() {
            for turned in spin.opening(*step.weight()) {
                formula.implies([before.has(step.source()), turned], [level.has(step.target())]);
            }
        }
    }
}

impl Encoding<Setting> for Textbook<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        let exits = self.maze.exits().count() as u64;
        let exit_spins: usize =
            self.maze.exits().map(|exit| self.maze.valve(exit.junction).max_spin).sum();
        let step_spins: usize = self.flow.graph.edge_weights().map(|step| step.spins.len()).sum();
        let converse = if request.classes { 2 * exits + 3 * step_spins as u64 } else { 0 };
        let per_level = (3 * exit_spins + step_spins) as u64 + converse;
        formula.expect(exits * exits, exits.saturating_mul(per_level))?;

        let spin = SpinLits::one_each(self.maze, formula);
        let family = formula.family("level(exit, k)", "water gets to the exit within k steps");
        let mut wet = self.level(|_| Lit::FALSE);
        for steps in 1..=exits {
            let next = self.level(|Exit { junction, number }| {
                formula.named(family, format_args!("exit {junction}.{number}, {steps}"))
            });
            self.come_from_level_before(formula, &spin, &wet, &next);
            if request.classes {
                self.spread_to_next_level(formula, &spin, &wet, &next);
            }
            wet = next;
            formula.proceed()?;
        }
        formula.rule("meet_goals");
        for goal in &self.flow.goals {
            formula.clause(goal.iter().map(|&node| wet.has(node)));
        }

        if request.classes {
            let exits = self.maze.exits().map(|exit| wet.has(self.flow.node(exit)));
            exits.for_each(|wet| formula.choice(&[!wet, wet]));
        } else {
            spin.declare_as_choices(formula);
        }
        formula.proceed()
    }
}
