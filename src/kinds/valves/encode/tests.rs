//! Windows of a few junctions each, against trying every setting of a small maze.

use itertools::Itertools;

use super::matching::ArmsInWindows;
use super::network::Network;
use super::window::WaterInWindows;
use crate::kinds::valves::board::{Board, Tile};
use crate::kinds::valves::check::check;
use crate::kinds::valves::flow::FlowGraph;
use crate::kinds::valves::landmarks::neighbours;
use crate::kinds::valves::lattice::{Lattice, Tiling};
use crate::kinds::valves::maze::{Exit, Junctions, Maze, Pipe, Setting, WaterSource};
use crate::kinds::valves::valve::Valve;
use crate::sat::windows::{self, Outcome, WindowRules, WindowSizes};
use crate::sat::{Sat, Solver};
use crate::{Budget, Random};

/// How often windows solved a maze, refuted it, or gave up.
#[derive(Debug, Default)]
struct Tally {
    solved: usize,
    refuted: usize,
    gave_up: usize,
}

impl Tally {
    fn hold_to_brute_force(
        &mut self,
        maze: &Maze,
        rules: &mut dyn WindowRules,
        random: &mut Random,
    ) {
        let sizes = WindowSizes {
            block: 1 + random.below(2),
            border_percent: 50,
            has_rim: random.chance(20),
        };
        let sat = Sat::new(&Solver::default(), &Budget::default());
        let (spins, source) = (vec![None; maze.junctions.len()], maze.source.junction());
        let solves = |spins| check(maze, &Setting { spins, wet: None }).is_ok();
        match windows::solve(&neighbours(maze), spins, source, sizes, rules, &sat).unwrap() {
            Outcome::Solved(spins) => {
                assert!(solves(spins), "{maze:?}");
                self.solved += 1;
            }
            Outcome::Refuted => {
                let ranges = maze.junctions.iter().map(|junction| 0..junction.valve.max_spin);
                assert!(!ranges.multi_cartesian_product().any(solves), "{maze:?}");
                self.refuted += 1;
            }
            Outcome::GaveUp => self.gave_up += 1,
        }
    }

    fn assert_varied(&self) {
        assert!(self.solved >= 20 && self.refuted >= 10, "{self:?}");
        assert!(self.gave_up * 10 <= self.solved + self.refuted, "{self:?}");
    }
}

/// Six junctions of three exits, piped at random, with valves that join ports or are lopsided.
fn random_maze(random: &mut Random) -> Maze {
    let (mut junctions, joins) = (Junctions::default(), random.chance(50));
    for _ in 0..6 {
        let valve = if joins {
            Valve::joining(3, &[(0..2 + random.below(2)).collect()])
        } else {
            Valve::new(&[(); 3].map(|()| (0..3).filter(|_| random.chance(40)).collect()))
        };
        junctions.push((&valve).into());
    }
    let mut exits = (0..18).map(|index| Exit::new(index / 3, index % 3)).collect_vec();
    random.shuffle(&mut exits);
    let pipe = |(&from, &to)| Pipe { from, to, one_way: random.chance(15) };
    let pipes = exits.iter().tuples().map(pipe).collect_vec();
    let source = if joins { WaterSource::Junction(0) } else { WaterSource::Exit(exits[0]) };
    let mut maze = Maze::new(junctions, pipes.iter().copied().collect(), source);
    maze.sprinklers = pipes.into_iter().map(Pipe::ends).filter(|_| random.chance(60)).collect();
    maze.reach = (0..6).filter(|_| random.chance(10)).collect();
    maze
}

#[test]
fn water_in_tiny_windows_agrees_with_brute_force() {
    let (random, mut tally) = (&mut Random::new(1), Tally::default());
    for _ in 0..400 {
        let maze = random_maze(random);
        let flow = FlowGraph::new(&maze);
        if flow.hopeless_goal().is_none() {
            let exits = Network::of_exits(&maze, &flow);
            for network in Network::of_channels(&maze, &flow).into_iter().chain([exits]) {
                tally.hold_to_brute_force(&maze, &mut WaterInWindows::new(&maze, network), random);
            }
        }
    }
    tally.assert_varied();
}

#[test]
fn arms_in_tiny_windows_agree_with_brute_force() {
    let (random, mut tally) = (&mut Random::new(2), Tally::default());
    for _ in 0..300 {
        let tile = |_| Tile::with_arms([1, 1, 1, 3, 3, 5, 7][random.below(7)]);
        let tiles = (0..6).map(tile).collect();
        let tiling = Tiling { wraps: random.chance(50), ..Tiling::new(Lattice::Square, [3, 2]) };
        let maze = Board { tiling, tiles }.maze().with_goal(true);
        tally.hold_to_brute_force(&maze, &mut ArmsInWindows::new(&maze), random);
    }
    tally.assert_varied();
}
