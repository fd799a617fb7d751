//! A lazy formula for a tight maze, which needs no water.
//!
//! Spins solve such a maze exactly when every arm meets an arm and the used pipes join all
//! junctions that have arms. The first is the [matching](super::matching). For the second, each
//! piece that a model leaves apart gets a cut: some pipe out of it must be used. Such a model also
//! has cycles, and each gets a clause against it. Without those, a large part takes thousands of rounds.

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::algo::astar;
use petgraph::graph::{NodeIndex, UnGraph};
use petgraph::unionfind::UnionFind;

use super::matching::Matching;
use crate::Result;
use crate::kinds::valves::maze::{Maze, Setting};
use crate::puzzle::{Encoding, Request};
use crate::sat::{Formula, Lit, Model};

pub(super) struct Spanning<'a> {
    maze: &'a Maze,
    /// For each pipe, whether an arm faces each of its ends.
    used: Vec<Lit>,
}

impl<'a> Spanning<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { maze, used: Vec::new() }
    }
}

impl Encoding<Setting> for Spanning<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        debug_assert!(request.lazy, "there is no self-contained form");
        self.used = Matching { maze: self.maze, is_textbook: false }.write(formula);
        formula.proceed()
    }

    fn refine(&mut self, model: &Model, formula: &mut Formula) -> Result<bool> {
        let ends = self.maze.pipes.iter().map(|pipe| pipe.ends().map(|end| end.junction));
        let pipes = ends.zip(self.used.iter().copied());
        let junctions = self.maze.junctions.len();
        let mut joined = UnionFind::new(junctions);
        let mut forest = UnGraph::<(), Lit>::with_capacity(junctions, junctions);
        (0..junctions).for_each(|_| _ = forest.add_node(()));
        for (ends, used) in pipes.clone().filter(|&(_, used)| model.holds(used)) {
            let [from, to] = ends.map(NodeIndex::new);
            if joined.union(from.index(), to.index()) {
                forest.add_edge(from, to, used);
            } else if let Some((_, path)) = astar(&forest, from, |it| it == to, |_| 1, |_| 0) {
                let between = |&[from, to]: &[_; 2]| Some(forest[forest.find_edge(from, to)?]);
                formula.implies(path.array_windows().filter_map(between), [!used]);
            }
        }
        let piece = joined.into_labeling();
        let to_join = self.maze.reach.iter().copied().chain([self.maze.source.junction()]);
        let pieces = to_join.map(|junction| piece[junction]).dedup();
        let mut ways_out: BTreeMap<_, _> = pieces.map(|piece| (piece, Vec::new())).collect();
        if ways_out.len() == 1 {
            return Ok(false);
        }
        for (ends, used) in pipes.filter(|&([from, to], _)| piece[from] != piece[to]) {
            for end in ends {
                ways_out.entry(piece[end]).and_modify(|ways| ways.push(used));
            }
        }
        ways_out.into_values().for_each(|ways| formula.clause(ways));
        Ok(true)
    }
}
