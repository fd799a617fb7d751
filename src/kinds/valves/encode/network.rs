//! The graph in which a formula traces the water from the source to the goals.
//!
//! The flow graph, whose nodes are the exits, serves every maze. Most mazes have a far sparser graph
//! with the same solutions. If every valve just joins groups of ports, and the source exit is a dead
//! end, the water never needs to turn back along a pipe. Each group, a *channel*, is then one node.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed};

use super::exits::WetLits;
use super::spins::SpinLits;
use crate::Result;
use crate::kinds::valves::flow::{FlowGraph, Step, reachable};
use crate::kinds::valves::maze::{Exit, Goal, Maze, WaterSource};
use crate::kinds::valves::valve::Spins;
use crate::sat::{Formula, Lit, Reachability};

/// Spins meet a goal exactly when the steps that they open lead from the source to one of its nodes.
pub(super) struct Network {
    /// For a whole maze, exits and source are numbered as in the flow graph, and any channels
    /// follow. All steps into a node go through one junction, and none ends where it starts.
    pub graph: DiGraph<(), Step>,
    pub source: NodeIndex,
    pub goals: Vec<Vec<NodeIndex>>,
    /// The two ends of each pipe that the water need not run along both ways.
    pub opposed: Vec<[NodeIndex; 2]>,
}

/// Ports that all feed each other, and no others.
struct Channel {
    node: NodeIndex,
    ports: Vec<usize>,
}

impl Network {
    /// The exits, with no way back along a pipe unless a goal may need it. A junction in `reach`
    /// may, because its only wet exit can lead into a pipe that is wet already.
    pub fn of_exits(maze: &Maze, flow: &FlowGraph) -> Self {
        let opposed = if maze.reach.is_empty() { opposed_ends(maze, flow) } else { None };
        Self {
            graph: with_steps(&flow.graph, |_| (), |from, to| from != to),
            source: flow.source,
            goals: flow.goals.clone(),
            opposed: opposed.unwrap_or_default(),
        }
    }

    /// The sparse graph, if the maze has one.
    pub fn of_channels(maze: &Maze, flow: &FlowGraph) -> Option<Self> {
        let opposed = opposed_ends(maze, flow)?;
        let mut graph = with_steps(&flow.graph, |_| (), |_, _| false);
        let mut channels: Vec<Vec<Channel>> = Vec::new();
        for junction in maze.junctions.iter() {
            let new_channel = |ports| Channel { node: graph.add_node(()), ports };
            channels.push(junction.valve.groups()?.into_iter().map(new_channel).collect());
        }
        let nodes_of = |junction: usize| channels[junction].iter().map(|it| it.node).collect();

        let origin = maze.source.junction();
        let first_wet: Vec<NodeIndex> = match maze.source {
            WaterSource::Exit(exit) => vec![flow.node(exit)],
            WaterSource::Junction(_) => nodes_of(origin),
        };
        let always = Step { junction: origin, spins: maze.valve(origin).spins() };
        for &node in &first_wet {
            graph.add_edge(flow.source, node, always);
        }

        // Each channel that some spin turns to the exit, with the step between the two.
        let facing = |Exit { junction, number }| {
            let valve = maze.valve(junction);
            channels[junction].iter().filter_map(move |channel| {
                let faces =
                    |spin: &usize| channel.ports.contains(&((number + spin) % valve.exits()));
                let spins: Spins = valve.spins().iter().filter(faces).collect();
                (!spins.is_empty()).then_some((channel, Step { junction, spins }))
            })
        };
        for exit in maze.exits() {
            for (channel, step) in facing(exit) {
                // Water that has entered a channel of one port can only turn back.
                if channel.ports.len() > 1 || first_wet.contains(&channel.node) {
                    graph.add_edge(channel.node, flow.node(exit), step);
                }
            }
        }
        for (from, entrance) in maze.runs() {
            for (channel, step) in facing(entrance) {
                if !first_wet.contains(&channel.node) {
                    graph.add_edge(flow.node(from), channel.node, step);
                }
            }
        }

        let goals = maze.goals().map(|goal| match goal {
            Goal::Sprinkler(ends) => ends.map(|end| flow.node(end)).to_vec(),
            Goal::Reach(junction) if junction == origin => first_wet.clone(),
            Goal::Reach(junction) => nodes_of(junction),
        });
        Some(Self { graph, source: flow.source, goals: goals.collect(), opposed })
    }

    /// Writes the local rules of the water, on the steps that lie on some walk to a goal.
    pub fn trace(self, formula: &mut Formula, spin: &SpinLits) -> Result<Water> {
        let graph = towards_goals(&self.graph, self.source, self.goals.iter().flatten());
        let family = formula.family(
            "reached(node)",
            "water gets to this exit, or to this group of a valve's ports",
        );
        let guard = |step: &Step| spin.guard(step);
        let reach = Reachability::new(formula, family, &graph, self.source, guard)?;
        formula.rule("never_turn_back");
        for [end, other_end] in self.opposed {
            formula.implies([reach[end]], [!reach[other_end]]);
        }
        Ok(Water { reach, goals: self.goals })
    }
}

/// The variables that say where the water of a network runs, and the network's goals.
pub(super) struct Water {
    pub reach: Reachability,
    pub goals: Vec<Vec<NodeIndex>>,
}

impl Water {
    /// Variables that are true for just the wet exits, whether or not a goal needs them.
    pub fn exact(formula: &mut Formula, flow: &FlowGraph, spin: &SpinLits) -> Result<Self> {
        let family = WetLits::family(formula);
        let guard = |step: &Step| spin.guard(step);
        let mut reach = Reachability::new(formula, family, &flow.graph, flow.source, guard)?;
        reach.make_exact(formula);
        Ok(Self { reach, goals: flow.goals.clone() })
    }

    /// Names the nodes of a whole maze's network, with channels or without.
    pub fn name_nodes(&mut self, formula: &mut Formula, maze: &Maze) {
        let exits = maze.exits().map(|exit| format!("exit {}.{}", exit.junction, exit.number));
        let channels = maze.junctions.iter().enumerate().flat_map(|(number, junction)| {
            let channels = 0..junction.valve.groups().map_or(0, |groups| groups.len());
            channels.map(move |channel| format!("channel {number}.{channel}"))
        });
        self.reach.name_nodes(formula, exits.chain(["source".into()]).chain(channels));
    }

    /// Each goal must be met if the literal that `wanted` gives for its number is true.
    pub fn meet_goals(&mut self, formula: &mut Formula, wanted: impl Fn(usize) -> Lit) {
        for (goal, nodes) in self.goals.iter().enumerate() {
            self.reach.require(formula, wanted(goal), nodes);
        }
    }

    pub fn make_self_contained(&self, formula: &mut Formula) -> Result<()> {
        let feeds =
            formula.family("feeds(step)", "the water that wets the step's end comes by this step");
        self.reach.make_self_contained(formula, feeds)
    }
}

/// The same nodes, with only the edges that lie on some walk from the source to one of the `goals`.
pub(super) fn towards_goals<'a, N: Copy, E: Copy>(
    graph: &DiGraph<N, E>,
    source: NodeIndex,
    goals: impl Iterator<Item = &'a NodeIndex>,
) -> DiGraph<N, E> {
    let from_source = reachable(graph, [source], |_, _| true);
    let mut to_goal = Dfs::empty(graph);
    to_goal.stack.extend(goals);
    while to_goal.next(Reversed(graph)).is_some() {}
    with_steps(
        graph,
        |&node| node,
        |from, to| from_source[from.index()] && to_goal.discovered[to.index()],
    )
}

/// The same nodes, each with a new `weight`, and the steps whose two ends `keep` accepts.
fn with_steps<N, M, E: Copy>(
    graph: &DiGraph<N, E>,
    weight: impl Fn(&N) -> M,
    keep: impl Fn(NodeIndex, NodeIndex) -> bool,
) -> DiGraph<M, E> {
    let is_kept = |edge| graph.edge_endpoints(edge).is_some_and(|(from, to)| keep(from, to));
    graph.filter_map(|_, node| Some(weight(node)), |edge, &step| is_kept(edge).then_some(step))
}

/// The two ends of every pipe, if water that turns back along one can get to no new pipe.
fn opposed_ends(maze: &Maze, flow: &FlowGraph) -> Option<Vec<[NodeIndex; 2]>> {
    if let WaterSource::Exit(exit) = maze.source
        && !maze.valve(exit.junction).opening(exit.number).is_empty()
    {
        return None;
    }
    let ends = maze.pipes.iter().map(|pipe| pipe.ends().map(|end| flow.node(end)));
    maze.junctions.iter().all(|it| it.valve.groups().is_some()).then(|| ends.collect())
}
