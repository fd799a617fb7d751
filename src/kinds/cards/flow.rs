//! Where water can go, as tables for the engines.

use itertools::Itertools;

use super::maze::{Face, Maze, PORTS, Port};
use crate::Cube;

/// The ways through a slot: bit `PORTS * entrance + exit` is set if water can pass that way.
pub type Ways = u64;

pub fn has_way(ways: Ways, entrance: usize, exit: usize) -> bool {
    (ways >> (PORTS * entrance + exit)) & 1 == 1
}

pub struct Flow<'a> {
    pub maze: &'a Maze,
    /// The ways through each face.
    pub ways: Vec<Ways>,
    /// For each slot and port, the other ports of its pipe.
    pub piped_to: Vec<[Vec<Port>; PORTS]>,
}

/// What the source reaches.
pub struct Water {
    /// For each slot and port, whether it is wet.
    pub wet: Vec<[bool; PORTS]>,
    /// The ports that water enters, breadth first. Some come more than once.
    pub entered: Vec<Port>,
}

impl<'a> Flow<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        let mut ways = vec![0; maze.faces().len()];
        for face in maze.faces() {
            for [a, b] in maze.channels(face).iter().flat_map(|it| it.iter().array_combinations()) {
                ways[face as usize] |= (1 << (PORTS * a + b)) | (1 << (PORTS * b + a));
            }
        }
        let mut piped_to: Vec<[Vec<Port>; PORTS]> = vec![Default::default(); maze.slots()];
        for pipe in &maze.pipes {
            for &(slot, port) in pipe {
                piped_to[slot][port].extend(pipe.iter().filter(|&&end| end != (slot, port)));
            }
        }
        Self { maze, ways, piped_to }
    }

    /// Follows the water through slots that have these `ways`.
    pub fn flood(&self, ways: &[Ways]) -> Water {
        let (mut wet, mut entered) = (vec![[false; PORTS]; ways.len()], vec![self.maze.source]);
        let mut next = 0;
        while let Some(&(slot, entrance)) = entered.get(next) {
            next += 1;
            for (exit, is_wet) in wet[slot].iter_mut().enumerate() {
                if !*is_wet && has_way(ways[slot], entrance, exit) {
                    *is_wet = true;
                    entered.extend(&self.piped_to[slot][exit]);
                }
            }
        }
        Water { wet, entered }
    }

    /// Follows the water through slots that `combine` the ways of the faces that `cube` allows.
    pub fn flood_within(&self, cube: &Cube, combine: impl Fn(Ways, Ways) -> Ways) -> Water {
        let ways = |slot| cube.values(slot).map(|face| self.ways[face as usize]).reduce(&combine);
        self.flood(&(0..cube.choices()).map(|slot| ways(slot).unwrap_or(0)).collect_vec())
    }

    /// The ways through slots that hold these `faces`.
    pub fn ways_of(&self, faces: &[Face]) -> Vec<Ways> {
        faces.iter().map(|&face| self.ways[face as usize]).collect()
    }

    /// The ports that are wet if the slots hold these `faces`, in order.
    pub fn wet_ports(&self, faces: &[Face]) -> Vec<Port> {
        let wet = self.flood(&self.ways_of(faces)).wet;
        let ports = (0..faces.len()).cartesian_product(0..PORTS);
        ports.filter(|&(slot, port)| wet[slot][port]).collect()
    }

    pub fn hits_all(&self, water: &Water) -> bool {
        let is_hit = |ports: &Vec<Port>| ports.iter().any(|&(slot, port)| water.wet[slot][port]);
        self.maze.sprinklers.iter().all(is_hit)
    }
}
