//! Settling loses no solution and doubles none, and gets through boards that no engine could.

use std::ops::ControlFlow;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use proptest::prelude::*;
use proptest::sample::Index;
use puzzlesat::{
    BigUint, Cube, Engine, Instance, Options, ProvedBy, Random, Scope, Shard, Status, Style,
};
use serde_json::json;

use crate::common::{listed, read, seeded};

fn engines() -> [Options; 2] {
    [Engine::Sat, Engine::Search].map(|engine| Options::default().engine(engine))
}

/// A maze on any graph, whose valves have the arms of some tree, wherever those have got to.
#[derive(Debug)]
struct TightMaze {
    /// For each junction and port, whether it is an arm.
    arms: Vec<Vec<bool>>,
    pipes: Vec<[[usize; 2]; 2]>,
}

/// Each junction hangs on one shortly before it. Pipes that are no part of that tree may be
/// parallel or return to their junction, and some arms move, which mostly leaves no solution.
fn tight_mazes(most: usize) -> impl Strategy<Value = TightMaze> {
    let pair = || (any::<Index>(), 0..4usize);
    let parents = prop::collection::vec(0..3usize, 1..most);
    let extras = prop::collection::vec(pair(), 0..most);
    let moves = prop::option::weighted(0.2, pair());
    (parents, extras, moves, any::<u64>()).prop_map(|(parents, extras, moved, seed)| {
        let count = parents.len() + 1;
        let near = |(index, back): (Index, usize)| {
            [index.index(count), index.index(count).saturating_sub(back)]
        };
        let tree = parents.iter().enumerate().map(|(at, &back)| [at + 1, at.saturating_sub(back)]);
        let mut links = tree.map(|ends| (ends, true)).collect_vec();
        links.extend(extras.into_iter().map(|extra| (near(extra), false)));
        let mut random = Random::new(seed);
        random.shuffle(&mut links);
        let mut arms = vec![Vec::new(); count];
        let mut lay = |junction: usize, in_tree| {
            arms[junction].push(in_tree);
            [junction, arms[junction].len() - 1]
        };
        let pipes = links.iter().map(|&(ends, used)| ends.map(|end| lay(end, used))).collect();
        if let Some([from, to]) = moved.map(near)
            && let Some((last, _)) =
                arms[from].iter().positions(|&arm| arm).collect_tuple::<(_, _)>()
            && let Some(free) = arms[to].iter().position(|&arm| !arm)
        {
            (arms[from][last], arms[to][free]) = (false, true);
        }
        for ports in &mut arms {
            let notches = random.below(ports.len());
            ports.rotate_left(notches);
        }
        TightMaze { arms, pipes }
    })
}

impl TightMaze {
    /// Spins that repeat are left in, so that settled valves may have several.
    fn instance(&self) -> Instance {
        let junction = |arms: &Vec<bool>| {
            let fed = |port: usize| {
                let others = arms.iter().positions(|&arm| arm && arms[port]);
                others.map(|other| other as i64 - port as i64).collect_vec()
            };
            json!({"connections": (0..arms.len()).map(fed).collect_vec()})
        };
        let (junctions, all) = (self.arms.iter().map(junction), 0..self.arms.len());
        let maze = json!({"junctions": junctions.collect_vec(), "pipes": self.pipes,
            "source": {"junction": self.arms.len() / 2}, "reach": all.collect_vec()});
        read(&maze.to_string())
    }

    fn settings(&self) -> usize {
        self.arms.iter().map(Vec::len).product()
    }

    /// Every setting at which the arms join all junctions.
    fn brute_force(&self) -> Vec<Vec<u32>> {
        let joins_all = |spins: &Vec<u32>| {
            let has_arm = |&[junction, exit]: &[usize; 2]| {
                let arms = &self.arms[junction];
                arms[(exit + spins[junction] as usize) % arms.len()]
            };
            let mut joined = UnionFind::new(spins.len());
            let used = self.pipes.iter().filter(|ends| ends.iter().all(has_arm));
            used.filter(|[a, b]| joined.union(a[0], b[0])).count() + 1 == spins.len()
        };
        let spins = self.arms.iter().map(|arms| 0..arms.len() as u32);
        spins.multi_cartesian_product().filter(joins_all).collect()
    }
}

/// The game ID of a random tree over a board, with every tile turned at random.
fn board(width: usize, height: usize, wraps: bool, seed: u64) -> String {
    let (mut random, mut edges) = (Random::new(seed), Vec::new());
    for (row, column) in (0..height).cartesian_product(0..width) {
        let place = row * width + column;
        let right = (place, 1, row * width + (column + 1) % width, 4);
        let down = (place, 8, (row + 1) % height * width + column, 2);
        edges.extend((wraps || column + 1 < width).then_some(right));
        edges.extend((wraps || row + 1 < height).then_some(down));
    }
    random.shuffle(&mut edges);
    let (mut joined, mut tiles) = (UnionFind::new(width * height), vec![0u8; width * height]);
    for (from, arm, to, facing) in edges.into_iter().filter(|edge| joined.union(edge.0, edge.2)) {
        tiles[from] |= arm;
        tiles[to] |= facing;
    }
    let mut digits =
        tiles.iter().map(|tile| format!("{:x}", (tile * 0x11) >> random.below(4) & 15));
    format!("{width}x{height}{}:{}", if wraps { "w" } else { "" }, digits.join(""))
}

/// Solving, listing, counting, sharding and `fixed` all come to these sorted solutions.
fn assert_solutions(maze: &Instance, expected: &[Vec<u32>]) {
    let common = |choice: usize| expected.iter().map(|spins| spins[choice]).all_equal_value().ok();
    let fixed = expected.first().map(|first| (0..first.len()).map(common).collect_vec());
    for options in engines() {
        assert_eq!(maze.solve(&options).unwrap().status == Status::Solved, !expected.is_empty());
        assert_eq!(listed(maze, &options, Scope::default()), expected);
        assert_eq!(maze.fixed(&options, Shard::default()).unwrap(), fixed);
        let count = |number, shards| {
            let mut scope = Scope::default();
            scope.shard = Shard::new(number, shards).unwrap();
            maze.count(&options, scope).unwrap().solutions
        };
        assert_eq!(count(1, 1), expected.len().into());
        assert_eq!((1..=3).map(|shard| count(shard, 3)).sum::<BigUint>(), expected.len().into());
    }
}

fn assert_same_as_unsettled(maze: &Instance) {
    let unsettled = Options::default().engine(Engine::Search).settle(false);
    let expected = maze.count(&unsettled, Scope::default()).unwrap().solutions;
    if expected <= 64u32.into() {
        return assert_solutions(maze, &listed(maze, &unsettled, Scope::default()));
    }
    assert_eq!(maze.count(&unsettled.settle(true), Scope::default()).unwrap().solutions, expected);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn small_mazes_agree_with_brute_force(
        maze in tight_mazes(8).prop_filter("too many settings", |maze| maze.settings() < 20_000),
    ) {
        assert_solutions(&maze.instance(), &maze.brute_force());
    }

    #[test]
    fn larger_mazes_agree_with_the_search_alone(maze in tight_mazes(30)) {
        assert_same_as_unsettled(&maze.instance());
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn boards_agree_with_the_search_alone(
        (width, height, wraps) in prop_oneof![
            (2..24usize, 2..24usize, Just(false)),
            (1..6usize, 2..12usize, Just(true)),
        ],
        seed: u64,
    ) {
        assert_same_as_unsettled(&read(&board(width, height, wraps, seed)));
    }

    /// `solve` has the checker replay whichever solution of each part an engine comes to.
    #[test]
    fn solutions_of_many_parts_fit_together(side in 30..50usize, seed: u64) {
        let maze = read(&board(side, side, false, seed));
        for options in engines() {
            assert_eq!(maze.solve(&options).unwrap().status, Status::Solved);
        }
    }
}

/// Rows of a ring two tiles round. In each, the end piece may join the upright by either way.
fn ladder(rows: usize) -> Instance {
    read(&format!("2x{rows}w:91h{}3h1h", "b1h".repeat(rows - 2)))
}

#[test]
fn independent_parts_multiply() {
    let maze = ladder(300);
    for options in engines() {
        let stats = maze.solve(&options).unwrap().stats;
        assert_eq!((stats.unsettled, stats.parts), (Some(600), Some(300)));
        let count = maze.count(&options, Scope::default()).unwrap();
        assert_eq!(count.solutions, BigUint::from(1u32) << 300);
    }
}

/// Two rings on one source, each one part. A ring of `n` links has 2ⁿ⁺¹ solutions: each link has
/// two pipes to choose from, and the water enters at either end while an end piece caps the other.
fn rings(links: [usize; 2]) -> Instance {
    let fork = json!({"exits": 3, "groups": [[0, 1]], "max_spin": 2});
    let (mut junctions, mut pipes) = (vec![json!({"valve": "cross", "exits": 2})], Vec::new());
    for (side, links) in links.into_iter().enumerate() {
        let [cap, entry, first, last] = [0, 1, 2, 3].map(|offset| junctions.len() + offset);
        junctions.push(json!({"connections": [[0], []]}));
        junctions.extend(vec![fork.clone(); 3 + 2 * links]);
        pipes.extend([[[0, side], [entry, 0]], [[entry, 1], [first, 1]], [[entry, 2], [last, 1]]]);
        pipes.extend([[[cap, 0], [first, 2]], [[cap, 1], [last, 2]]]);
        let mut end = first;
        for near in (last + 1..junctions.len()).step_by(2) {
            pipes.extend([1, 2].map(|exit| [[near, exit], [near + 1, exit]]));
            pipes.push([[std::mem::replace(&mut end, near + 1), 0], [near, 0]]);
        }
        pipes.push([[end, 0], [last, 0]]);
    }
    let reach = (0..junctions.len()).collect_vec();
    let maze =
        json!({"junctions": junctions, "pipes": pipes, "source": {"junction": 0}, "reach": reach});
    read(&maze.to_string())
}

#[test]
fn listing_starts_at_once_however_many_solutions_the_parts_have() {
    for options in engines() {
        assert_eq!(rings([8, 0]).solve(&options).unwrap().stats.parts, Some(2));
        let all = listed(&rings([8, 0]), &options, Scope::default());
        assert_eq!((all.len(), all.iter().unique().count()), (1024, 1024));
        for maze in [ladder(100), rings([40, 1]), rings([40, 40])] {
            let mut cubes = Vec::new();
            let keep = |cube: &Cube| {
                cubes.push(cube.clone());
                if cubes.len() < 50 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            maze.enumerate(&options, Scope::default(), keep).unwrap();
            assert_eq!(cubes.iter().unique().count(), 50);
        }
    }
}

#[test]
fn the_stats_say_who_did_the_work() {
    let maze = read(&board(40, 40, false, 1));
    for options in engines() {
        let stats = maze.solve(&options).unwrap().stats;
        let (settled, unsettled) = (stats.settled.unwrap(), stats.unsettled.unwrap());
        assert!(settled + unsettled == 1600 && unsettled < 160, "{stats:?}");
        assert_eq!(maze.solve(&options.settle(false)).unwrap().stats.settled, None);
    }
    let textbook = read("2x2:4493").solve(&Options::default().encoding("textbook")).unwrap();
    assert_eq!(textbook.stats.settled, None);
    assert!(read("2x2:4493").solve(&Options::default().encoding("tunde")).is_err());
}

#[test]
fn a_verdict_of_settling_alone_is_a_bound() {
    for options in engines() {
        let report = read("4x1:1334").solve(&options).unwrap();
        assert_eq!((report.status, report.proved_by), (Status::Unsolvable, Some(ProvedBy::Bound)));
        assert!(report.reason.unwrap().contains("fails at junction 1"));
    }
}

#[test]
fn any_number_of_cores_gives_the_same_answer() {
    let maze = read(&board(90, 90, false, 2));
    for options in engines() {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let report = pool.install(|| maze.solve(&options).unwrap());
            assert!(report.stats.parts > Some(1));
            report.solution
        };
        assert_eq!(on(1), on(4));
    }
}

#[test]
fn a_pipe_of_100_000_tiles_is_solved_checked_and_drawn() {
    let tiles = 100_000;
    let maze = read(&format!("2x{}:9c{}22", tiles / 2, "55".repeat(tiles / 2 - 2)));
    let report = maze.solve(&Options::default()).unwrap();
    assert_eq!(report.stats.settled, Some(tiles as u64));
    maze.verify(&report).unwrap();
    let text = maze.describe(report.solution.as_ref(), &Style::default()).unwrap();
    assert_eq!(text.matches('┃').count(), tiles - 4);
}
