//! The encoding that one would write first: reachability in unary levels.
//!
//! - `spin(junction, spin)`: the junction has this spin; each has exactly one.
//! - `level(exit, k)`: water gets to the exit within k steps. No way is longer than there are exits.

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;

use super::exits::WetLits;
use super::spins::SpinLits;
use crate::Result;
use crate::condition::Atom;
use crate::kinds::valves::flow::FlowGraph;
use crate::kinds::valves::maze::{Exit, Maze, Setting};
use crate::puzzle::{Encoding, Request};
use crate::sat::{Formula, Lit};

pub(in crate::kinds::valves) struct Textbook<'a> {
    maze: &'a Maze,
    flow: FlowGraph,
    wet: WetLits,
}

impl<'a> Textbook<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, flow: FlowGraph::new(maze), wet: WetLits::default() }
    }

    /// An exit in a level was in the one before, or is fed from there at its junction's spin.
    fn come_from_level_before(
        &self,
        formula: &mut Formula,
        spin: &SpinLits,
        before: &[Lit],
        level: &[Lit],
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
                    [level[node.index()], turned],
                    feeders.chain([node]).map(|from| before[from.index()]),
                );
            }
        }
    }

    /// The converse, which only flows and conditions need: water stays, and takes every open step.
    fn spread_to_next_level(
        &self,
        formula: &mut Formula,
        spin: &SpinLits,
        before: &[Lit],
        level: &[Lit],
    ) {
        formula.rule("spread_to_next_level");
        for node in self.flow.graph.node_indices() {
            formula.implies([before[node.index()]], [level[node.index()]]);
        }
        for step in self.flow.graph.edge_references() {
            for turned in spin.guard(step.weight()).opening() {
                formula.implies(
                    [before[step.source().index()], turned],
                    [level[step.target().index()]],
                );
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
        let is_exact = request.classes || request.exact;
        let converse = if is_exact { 2 * exits + 3 * step_spins as u64 } else { 0 };
        let per_level = (3 * exit_spins + step_spins) as u64 + converse;
        formula.expect(exits * exits, exits.saturating_mul(per_level))?;

        let spin = SpinLits::new(self.maze, formula);
        let family = formula.family("level(exit, k)", "water gets to the exit within k steps");
        // A level has a literal for each node of the flow graph: the exits, and then the source.
        let mut wet = vec![Lit::FALSE; exits as usize];
        wet.push(Lit::TRUE);
        for steps in 1..=exits {
            let mut next = Vec::with_capacity(wet.len());
            for Exit { junction, number } in self.maze.exits() {
                next.push(formula.named(family, format_args!("exit {junction}.{number}, {steps}")));
            }
            next.push(Lit::TRUE);
            self.come_from_level_before(formula, &spin, &wet, &next);
            if is_exact {
                self.spread_to_next_level(formula, &spin, &wet, &next);
            }
            wet = next;
            formula.proceed()?;
        }
        formula.rule("meet_goals");
        for goal in &self.flow.goals {
            formula.clause(goal.iter().map(|&node| wet[node.index()]));
        }

        spin.declare_as_choices(formula);
        if is_exact {
            self.wet =
                WetLits::new(self.maze, formula, request, |exit| wet[self.flow.node(exit).index()]);
        }
        formula.proceed()
    }

    fn atom(&mut self, _: &mut Formula, atom: &Atom) -> Result<Lit> {
        Ok(self.wet.of(self.maze, atom))
    }

    fn is_loose(&self) -> bool {
        true
    }
}
