//! Strategies for mazes that are small enough for brute force. A failure shrinks towards fewer
//! junctions, exits, pipes and goals.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::reference::{Exit, Junction, Maze, Source};

const MOST_SETTINGS: u32 = 300;

/// Valves of each sort lead the encoder down another path.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Valves {
    Joining,
    Reflecting,
    Lopsided,
}

/// A random maze or, one time in five, a board of Net: its text, and the maze that it stands for.
pub fn case() -> impl Strategy<Value = (String, Maze)> {
    prop_oneof![4 => maze().prop_map(|maze| (maze.text(), maze)), 1 => net_board()]
}

/// Some of [`maze`], for a test that is about all of them together.
pub fn mazes(seed: u64, count: usize) -> impl Iterator<Item = Maze> {
    let mut runner =
        TestRunner::new(Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() });
    let strategy = maze();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

/// Mazes with loops, pipes from a junction to itself, one-way pipes, open exits, every sort of
/// valve, `max_spin`, `reach` and both sorts of source. Most have a solution.
pub fn maze() -> impl Strategy<Value = Maze> {
    select(&[Valves::Joining, Valves::Reflecting, Valves::Lopsided])
        .prop_flat_map(|valves| vec(junction(valves), 1..=7))
        .prop_flat_map(with_source)
        .prop_flat_map(with_pipes)
        .prop_flat_map(with_goals)
}

fn junction(valves: Valves) -> impl Strategy<Value = Junction> {
    (connections(valves), weighted(0.7), any::<Index>()).prop_map(|(connections, free, spins)| {
        let exits = connections.len();
        Junction { connections, max_spin: if free { exits } else { 1 + spins.index(exits) } as u32 }
    })
}

fn connections(valves: Valves) -> BoxedStrategy<Vec<Vec<i64>>> {
    if valves == Valves::Lopsided {
        return vec(vec(-5..=5i64, 0..3), 2..=5).boxed();
    }
    // Ports in group 0 are closed.
    let group = select(&[0, 1, 1, 1, 2, 2]);
    let reflects = weighted(if valves == Valves::Reflecting { 0.7 } else { 0.0 });
    let joined = |ports: Vec<(u8, bool)>| {
        let offsets = |(port, &(group, reflects)): (usize, &(u8, bool))| {
            let fed = ports.iter().positions(|other| group != 0 && other.0 == group);
            let fed = fed.filter(|&other| other != port || reflects);
            fed.map(|other| other as i64 - port as i64).collect()
        };
        ports.iter().enumerate().map(offsets).collect()
    };
    vec((group, reflects), 2..=5).prop_map(joined).boxed()
}

fn with_source(mut junctions: Vec<Junction>) -> impl Strategy<Value = Maze> {
    let mut settings = 1;
    for junction in &mut junctions {
        junction.max_spin = junction.max_spin.min(MOST_SETTINGS / settings);
        settings *= junction.max_spin;
    }
    let mut with_tap = junctions.clone();
    with_tap.push(Junction { connections: vec![Vec::new()], max_spin: 1 });
    prop_oneof![
        2 => Just(Maze::bare(junctions.clone(), Source::Junction { junction: 0 })),
        2 => Just(Maze::bare(with_tap, Source::Exit([junctions.len(), 0]))),
        1 => Just(Maze::bare(junctions, Source::Exit([0, 0]))),
    ]
}

fn with_pipes(maze: Maze) -> impl Strategy<Value = Maze> {
    let exits = maze.exits().collect_vec();
    let fates = vec((weighted(0.92), weighted(0.25)), exits.len() / 2);
    (Just(exits).prop_shuffle(), fates, any::<bool>()).prop_map(
        move |(exits, fates, has_one_way)| {
            let mut maze = maze.clone();
            for ((from, to), (laid, one_way)) in exits.into_iter().tuples().zip(fates) {
                let pipes =
                    if one_way && has_one_way { &mut maze.one_way } else { &mut maze.pipes };
                pipes.extend(laid.then_some([from, to]));
            }
            maze
        },
    )
}

/// Goals lie mostly on the water's way under one of the wetter settings, and now and then elsewhere.
fn with_goals(maze: Maze) -> impl Strategy<Value = Maze> {
    let tried = vec(select(maze.settings().collect_vec()), 8).no_shrink();
    let percents = select(&[[25, 0], [70, 0], [70, 35]]);
    let rolls = vec(0..100, maze.pipes.len() + maze.one_way.len() + maze.junctions.len());
    (tried, percents, rolls, 0..8).prop_map(
        move |(tried, [on_the_way, elsewhere], rolls, reach)| {
            let wet =
                tried.iter().map(|spins| maze.wet(spins)).max_by_key(|wet| wet.len()).unwrap();
            let mut rolls = rolls.into_iter();
            let mut wanted =
                |is_wet| rolls.next().unwrap() >= 100 - if is_wet { on_the_way } else { elsewhere };
            let pipes = maze.pipes.iter().chain(&maze.one_way);
            let sprinklers = pipes
                .filter(|ends| wanted(ends.iter().any(|end| wet.contains(end))))
                .map(|&[from, to]| [from.min(to), from.max(to)])
                .collect();
            let in_reach = |&junction: &usize| match reach {
                0..3 => false,
                3..7 => wanted(wet.iter().any(|exit| exit[0] == junction)),
                _ => true,
            };
            let reach = (0..maze.junctions.len()).filter(in_reach).collect();
            Maze { sprinklers, reach, ..maze.clone() }
        },
    )
}

/// A board of Net, as a game ID and as the maze that it stands for. Its tiles form a tree, but for
/// the odd arm too many or too few, and some places are empty.
pub fn net_board() -> impl Strategy<Value = (String, Maze)> {
    let size = select(&[[2, 2], [1, 4], [5, 1], [3, 2], [2, 3]]);
    let places = vec(place(), 6);
    let flipped = vec((any::<Index>(), 0..4usize), 0..3);
    let boards =
        (size, any::<bool>(), places, flipped).prop_map(|(size, wraps, places, flipped)| {
            let places = &places[..size[0] * size[1]];
            let pipes = net_pipes(size, wraps, places);
            let mut arms = tree(&pipes, places);
            for (place, exit) in flipped {
                arms[place.index(places.len())][exit] ^= true;
            }
            arms.iter_mut().zip(places).for_each(|(arms, place)| arms.rotate_left(place.turn));
            (game_id(size, wraps, &arms, places), net_maze(&arms, pipes))
        });
    boards.prop_filter("no place has a tile", |(_, maze)| !maze.reach.is_empty())
}

/// The arrays are for the pipe to the right and the pipe below.
#[derive(Clone, Debug)]
struct Place {
    empty: bool,
    barriers: [bool; 2],
    /// The tree takes the cheapest pipes.
    costs: [u8; 2],
    turn: usize,
}

fn place() -> impl Strategy<Value = Place> {
    (weighted(0.1), [weighted(0.08), weighted(0.08)], any::<[u8; 2]>(), 0..4usize)
        .prop_map(|(empty, barriers, costs, turn)| Place { empty, barriers, costs, turn })
}

/// The cheapest first.
fn net_pipes([width, height]: [usize; 2], wraps: bool, places: &[Place]) -> Vec<[Exit; 2]> {
    let mut pipes = Vec::new();
    for (number, place) in places.iter().enumerate() {
        let (row, column) = (number / width, number % width);
        for (side, [row, column]) in [[row, column + 1], [row + 1, column]].into_iter().enumerate()
        {
            if !place.barriers[side] && (wraps || row < height && column < width) {
                let neighbour = row % height * width + column % width;
                pipes.push([[number, side + 1], [neighbour, (side + 3) % 4]]);
            }
        }
    }
    pipes.sort_by_key(|&[[number, exit], _]| places[number].costs[exit - 1]);
    pipes
}

fn tree(pipes: &[[Exit; 2]], places: &[Place]) -> Vec<[bool; 4]> {
    let mut arms = vec![[false; 4]; places.len()];
    let mut joined = UnionFind::new(places.len());
    let between_tiles = pipes.iter().filter(|ends| ends.iter().all(|end| !places[end[0]].empty));
    for ends in between_tiles.filter(|[a, b]| joined.union(a[0], b[0])) {
        ends.iter().for_each(|&[place, exit]| arms[place][exit] = true);
    }
    arms
}

fn game_id(
    [width, height]: [usize; 2],
    wraps: bool,
    arms: &[[bool; 4]],
    places: &[Place],
) -> String {
    let mut tiles = arms.iter().zip(places).map(|(arms, place)| {
        let digit: u8 = [2, 1, 8, 4].iter().zip(arms).map(|(bit, &arm)| bit * u8::from(arm)).sum();
        let barriers = "vh".chars().zip(place.barriers).filter_map(|(mark, is)| is.then_some(mark));
        format!("{digit:x}{}", barriers.collect::<String>())
    });
    format!("{width}x{height}{}:{}", if wraps { "w" } else { "" }, tiles.join(""))
}

/// A solution wets every arm, whichever tile is the source.
fn net_maze(arms: &[[bool; 4]], pipes: Vec<[Exit; 2]>) -> Maze {
    let reach = arms.iter().positions(|arms| arms.contains(&true)).collect_vec();
    let source = Source::Junction { junction: reach.first().copied().unwrap_or_default() };
    Maze { pipes, reach, ..Maze::bare(arms.iter().map(tile).collect(), source) }
}

fn tile(arms: &[bool; 4]) -> Junction {
    let offsets = |port: usize| {
        (0..4)
            .filter(|&other| arms[port] && arms[other])
            .map(|other| other as i64 - port as i64)
            .collect()
    };
    let max_spin = match *arms {
        [true, true, true, true] | [false, false, false, false] => 1,
        [up, right, down, left] if up == down && right == left => 2,
        _ => 4,
    };
    Junction { connections: (0..4).map(offsets).collect(), max_spin }
}
