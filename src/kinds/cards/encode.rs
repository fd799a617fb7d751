//! A permutation of the cards, and reachability between ports. See `encodings/cards.md`.

use itertools::Itertools;

use super::flow::{Flow, has_way};
use super::maze::{Face, Maze, PORTS, Placement, Port, faces_of};
use crate::condition::Atom;
use crate::puzzle::{Encoding, Request};
use crate::sat::petgraph::graph::{DiGraph, NodeIndex};
use crate::sat::{Facts, Formula, Guard, Lit, Model, Reachability};
use crate::{Error, Result};

/// The signature and the meaning of the family of wet ports.
const WET: (&str, &str) = ("wet(slot, port)", "water leaves the slot by this port");

pub struct Encoder<'a> {
    flow: Flow<'a>,
    /// The literal of each slot and face, and the water, in the formula last encoded.
    pub holds: Vec<Vec<Lit>>,
    water: Option<Reachability>,
}

/// The node that is reached if the port is wet.
fn node((slot, port): Port) -> NodeIndex {
    NodeIndex::new(PORTS * slot + port)
}

impl<'a> Encoder<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        Self { flow: Flow::new(maze), holds: Vec::new(), water: None }
    }

    /// Gives the literal of each slot and face.
    fn place_cards(&self, formula: &mut Formula) -> Vec<Vec<Lit>> {
        let maze = self.flow.maze;
        let family = formula.family(
            "holds(slot, face)",
            "the slot holds this face: 2c is card c face up, and 2c + 1 is it flipped",
        );
        let mut holds = vec![Vec::new(); maze.slots()];
        for (slot, faces) in (0..).zip(&mut holds) {
            faces.extend(maze.faces().map(|face| formula.fact(family, &[slot, face.into()])));
        }
        formula.rule("fill_each_slot");
        for faces in &holds {
            formula.exactly_one(faces);
            formula.choice(faces);
        }
        formula.rule("use_each_card");
        for sides in (0..maze.slots()).map(faces_of) {
            let places = holds.iter().flat_map(|faces| sides.map(|face| faces[face as usize]));
            formula.exactly_one(&places.collect_vec());
        }
        holds
    }

    /// An edge leads from a wet port, or the source, along the pipe and across the next slot.
    fn follow_water(&self, formula: &mut Formula) -> Result<Reachability> {
        let Flow { maze, ways, piped_to } = &self.flow;
        let ports = (0..maze.slots()).cartesian_product(0..PORTS);
        let mut graph = DiGraph::new();
        for _ in ports.clone() {
            graph.add_node(());
        }
        let source = graph.add_node(());
        for (slot, entrance) in ports.clone() {
            let feeders = piped_to[slot][entrance].iter().map(|&port| node(port));
            let feeders = feeders.chain((maze.source == (slot, entrance)).then_some(source));
            for (feeder, exit) in feeders.cartesian_product(0..PORTS) {
                if ways.iter().any(|&ways| has_way(ways, entrance, exit)) {
                    graph.add_edge(feeder, node((slot, exit)), (slot, entrance, exit));
                }
            }
        }
        let guard = |&(slot, entrance, exit): &(usize, usize, usize)| {
            Guard::one_of(&self.holds[slot], |face| has_way(ways[face], entrance, exit))
        };
        let wet = formula.family(WET.0, WET.1);
        let mut water = Reachability::new(formula, wet, &graph, source, guard)?;
        let labels = ports.map(|(slot, port)| format!("{slot}, {port}"));
        water.name_nodes(formula, labels.chain(["source".to_owned()]));
        Ok(water)
    }
}

impl Encoding<Placement> for Encoder<'_> {
    fn encode(&mut self, formula: &mut Formula, request: &Request) -> Result<()> {
        self.holds = self.place_cards(formula);
        let mut water = self.follow_water(formula)?;
        for ports in &self.flow.maze.sprinklers {
            water.require(formula, Lit::TRUE, &ports.iter().copied().map(node).collect_vec());
        }
        if request.exact {
            water.make_exact(formula);
            let wet = formula.family(WET.0, WET.1);
            for (slot, port) in (0..self.holds.len()).cartesian_product(0..PORTS) {
                formula.record(wet, &[slot as i64, port as i64], water[node((slot, port))]);
            }
        }
        if !request.lazy {
            let feeds = formula.family("feeds(edge)", "the second port is wet thanks to the first");
            water.make_self_contained(formula, feeds)?;
        }
        self.water = Some(water);
        formula.proceed()
    }

    fn atom(&mut self, _: &mut Formula, atom: &Atom) -> Result<Lit> {
        let water = self.water.as_ref().expect("a formula has been encoded");
        Ok(water[node((atom.numbers[0], atom.numbers[1]))])
    }

    fn refine(&mut self, model: &Model, formula: &mut Formula) -> Result<bool> {
        Ok(self.water.as_ref().is_some_and(|water| water.refine(model, formula)))
    }

    fn is_loose(&self) -> bool {
        true
    }

    fn is_lazy(&self) -> bool {
        true
    }
}

/// The face in each slot.
pub fn decode(maze: &Maze, facts: &Facts) -> Result<Vec<Face>> {
    let face_in = |slot: usize| {
        let face = facts.values("holds", &[slot as i64]).exactly_one().ok();
        face.and_then(|face| Face::try_from(face).ok())
            .filter(|face| maze.faces().contains(face))
            .ok_or_else(|| Error::wrong(format!("the model does not give slot {slot} one card")))
    };
    (0..maze.slots()).map(face_in).collect()
}
