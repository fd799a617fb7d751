//! Seeded mazes that are small enough for brute force.

use itertools::Itertools;
use puzzlesat::Random;

use crate::reference::{Exit, Junction, Maze, Source};

const MOST_SETTINGS: u32 = 300;

/// Valves of each sort lead the encoder down another path.
#[derive(Clone, Copy, PartialEq)]
enum Valves {
    Lopsided,
    Joining,
    Reflecting,
}

/// Mazes with loops, pipes from a junction to itself, one-way pipes, open exits, every sort of
/// valve, `max_spin`, `reach` and both sorts of source. Most have a solution.
pub fn mazes(seed: u64, count: usize) -> impl Iterator<Item = Maze> {
    let mut random = Random::new(seed);
    let sorts = [Valves::Lopsided, Valves::Joining, Valves::Reflecting];
    sorts.into_iter().cycle().take(count).map(move |valves| maze(&mut random, valves))
}

fn maze(random: &mut Random, valves: Valves) -> Maze {
    let mut settings = 1;
    let mut junctions = Vec::new();
    for _ in 0..1 + random.below(7) {
        let connections = connections(random, valves);
        let wished =
            if random.chance(70) { connections.len() } else { 1 + random.below(connections.len()) };
        let max_spin = (wished as u32).min(MOST_SETTINGS / settings);
        settings *= max_spin;
        junctions.push(Junction { connections, max_spin });
    }
    let source = match random.below(5) {
        0 => Source::Exit([0, 0]),
        1 | 2 => Source::Junction { junction: 0 },
        _ => {
            junctions.push(Junction { connections: vec![Vec::new()], max_spin: 1 });
            Source::Exit([junctions.len() - 1, 0])
        }
    };
    let exits = junctions
        .iter()
        .enumerate()
        .flat_map(|(j, junction)| (0..junction.connections.len()).map(move |e| [j, e]));
    let mut exits: Vec<Exit> = exits.collect();
    random.shuffle(&mut exits);
    let laid = exits
        .chunks_exact(2)
        .map(|ends| [ends[0], ends[1]])
        .filter(|_| random.chance(92))
        .collect_vec();
    let one_way_percent = [0, 25][random.below(2)];
    let (one_way, pipes) = laid.into_iter().partition(|_| random.chance(one_way_percent));
    with_goals(
        random,
        Maze { junctions, pipes, one_way, source, sprinklers: Vec::new(), reach: Vec::new() },
    )
}

fn connections(random: &mut Random, valves: Valves) -> Vec<Vec<i64>> {
    let exits = 2 + random.below(4) as i64;
    if valves == Valves::Lopsided {
        return (0..exits)
            .map(|_| (0..random.below(3)).map(|_| random.between(-exits..=exits)).collect())
            .collect();
    }
    // Ports in group 0 are closed.
    let group_of = (0..exits).map(|_| [0, 1, 1, 1, 2, 2][random.below(6)]).collect_vec();
    let offsets = |port: i64| {
        let reflects = valves == Valves::Reflecting && random.chance(70);
        let group = group_of[port as usize];
        let fed = (0..exits).filter(|&other| group != 0 && group_of[other as usize] == group);
        fed.map(|other| other - port).filter(|&offset| offset != 0 || reflects).collect()
    };
    (0..exits).map(offsets).collect()
}

/// Goals lie mostly on the water's way under one of the wetter settings, and now and then elsewhere.
fn with_goals(random: &mut Random, mut maze: Maze) -> Maze {
    let settings = maze.settings().collect_vec();
    let tried = (0..8).map(|_| maze.wet(&settings[random.below(settings.len())]));
    let wet = tried.max_by_key(|wet| wet.len()).unwrap();
    let [on_the_way, elsewhere] = [[25, 0], [70, 0], [70, 35]][random.below(3)];
    let mut wanted = |is_wet| random.chance(if is_wet { on_the_way } else { elsewhere });
    for &[from, to] in maze.pipes.iter().chain(&maze.one_way) {
        if wanted(wet.contains(&from) || wet.contains(&to)) {
            maze.sprinklers.push(if from < to { [from, to] } else { [to, from] });
        }
    }
    maze.reach = (0..maze.junctions.len())
        .filter(|&junction| wanted(wet.iter().any(|exit| exit[0] == junction)))
        .collect();
    match random.below(8) {
        0 => maze.reach = (0..maze.junctions.len()).collect(),
        1..4 => maze.reach.clear(),
        _ => {}
    }
    maze
}

/// A board of Net, as a game ID and as the maze that it stands for. Its tiles form a tree, but for
/// the odd arm too many or too few.
pub fn net_board(random: &mut Random) -> (String, Maze) {
    let (width, height) = [(2, 2), (3, 2), (2, 3), (1, 4), (5, 1)][random.below(5)];
    let (tiles, wraps) = (width * height, random.chance(50));
    let mut pipes = Vec::new();
    let mut barriers = vec![String::new(); tiles];
    for (row, column) in (0..height).cartesian_product(0..width) {
        let tile = row * width + column;
        for (exit, [row, column], barrier) in
            [(1, [row, column + 1], 'v'), (2, [row + 1, column], 'h')]
        {
            if random.chance(8) {
                barriers[tile].push(barrier);
            } else if wraps || row < height && column < width {
                pipes.push([[tile, exit], [row % height * width + column % width, (exit + 2) % 4]]);
            }
        }
    }

    let mut arms = vec![[false; 4]; tiles];
    let mut joined = petgraph::unionfind::UnionFind::new(tiles);
    random.shuffle(&mut pipes);
    for ends in pipes.iter().filter(|[a, b]| joined.union(a[0], b[0])) {
        ends.iter().for_each(|&[tile, exit]| arms[tile][exit] = true);
    }
    for _ in 0..random.below(3) {
        arms[random.below(tiles)][random.below(4)] ^= true;
    }
    arms.iter_mut().for_each(|arms| arms.rotate_left(random.below(4)));

    let digit = |arms: &[bool; 4]| {
        [2, 1, 8, 4].into_iter().zip(arms).map(|(bit, &arm)| bit * u8::from(arm)).sum::<u8>()
    };
    let body = arms
        .iter()
        .zip(barriers)
        .map(|(arms, barriers)| format!("{:x}{barriers}", digit(arms)))
        .join("");
    let maze = Maze {
        junctions: arms.iter().map(tile).collect(),
        pipes,
        one_way: Vec::new(),
        source: Source::Junction { junction: height / 2 * width + width / 2 },
        sprinklers: Vec::new(),
        reach: (0..tiles).collect(),
    };
    (format!("{width}x{height}{}:{body}", if wraps { "w" } else { "" }), maze)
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
