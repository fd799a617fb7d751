//! The flow graph in Graphviz's DOT language: a node for each exit, an arrow for each step.

use itertools::Itertools;
use petgraph::visit::EdgeRef;

use super::super::flow::{FlowGraph, Place, Step};
use super::super::maze::{Maze, Setting};
use super::scene::Scene;
use crate::picture::{FAINT, INK, WATER};
use crate::{Error, Result};

/// Each junction is a box around its exits. A step that only some spins allow is labelled with them.
pub(crate) fn dot(maze: &Maze, setting: Option<&Setting>) -> Result<String> {
    if maze.is_loop {
        return Err(Error::input("under `goal=loop` there is no water, and so no flow graph"));
    }
    let scene = Scene::new(maze, setting);
    let flow = FlowGraph::new(maze);
    let mut text = "digraph flow {\n".to_owned();
    let mut line = |line: &str| text.extend(["  ", line, "\n"]);
    line("rankdir=LR");
    line("node [shape=circle, style=filled, fillcolor=white]");
    line(&format!("n{} [label=\"source\", shape=house]", flow.source.index()));
    let is_goal: fixedbitset::FixedBitSet =
        flow.goals.iter().flatten().map(|node| node.index()).collect();
    for junction in 0..maze.junctions.len() {
        let mut nodes = maze.exits_of(junction).map(|exit| {
            let node = flow.node(exit).index();
            let shape = if is_goal.contains(node) { ", shape=doublecircle" } else { "" };
            let fill = if scene.is_wet(exit) { ", fillcolor=lightskyblue" } else { "" };
            format!("n{node} [label=\"{}\"{shape}{fill}];", exit.number)
        });
        let spin = if scene.is_running {
            format!(", spin {}", scene.spins[junction])
        } else {
            String::new()
        };
        let label = quoted(&(scene.maze.junctions.name_or_number(junction) + &spin));
        line(&format!("subgraph cluster_{junction} {{ label={label}; {} }}", nodes.join(" ")));
    }
    for step in flow.graph.edge_references() {
        let &Step { junction, spins } = step.weight();
        let has_water = match flow.graph[step.source()] {
            Place::Source => scene.is_running,
            Place::Exit(exit) => scene.is_wet(exit),
        };
        let look = match (!scene.is_running || spins.contains(scene.spins[junction]), has_water) {
            (false, _) => format!("color=\"{FAINT}\", style=dashed"),
            (true, false) => format!("color=\"{INK}\""),
            (true, true) => format!("color=\"{WATER}\", penwidth=2"),
        };
        let always = spins == maze.valve(junction).spins();
        let label =
            if always { String::new() } else { format!(", label=\"{}\"", spins.iter().join(",")) };
        line(&format!("n{} -> n{} [{look}{label}]", step.source().index(), step.target().index()));
    }
    Ok(text + "}\n")
}

/// Graphviz reads backslash escapes and HTML entities in a label.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}
