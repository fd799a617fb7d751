//! The plain graph model: every blizzard moved minute by minute, and Dijkstra over all states.

use std::collections::HashSet;

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};

pub fn fewest_minutes(text: &str, trips: usize) -> Option<u64> {
    let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    let (height, width) = (rows.len(), rows[0].len());
    let gap = |row: usize| (row, rows[row].iter().position(|&symbol| symbol == b'.').unwrap());
    let far_gaps = [gap(height - 1), gap(0)];
    let cells = || (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
    let storms =
        weather(cells().map(|(row, column)| (row, column, rows[row][column])), width, height);

    let node = |done: usize, phase: usize, (row, column): (usize, usize)| {
        NodeIndex::new(((done * storms.len() + phase) * height + row) * width + column)
    };
    let mut graph = DiGraph::<(), ()>::new();
    let finished =
        (0..=trips * storms.len() * height * width).map(|_| graph.add_node(())).last()?;
    for (done, phase) in
        (0..trips).flat_map(|done| (0..storms.len()).map(move |phase| (done, phase)))
    {
        let next = (phase + 1) % storms.len();
        for from @ (r, c) in cells().filter(|&(row, column)| rows[row][column] != b'#') {
            for to in [from, (r.saturating_sub(1), c), (r + 1, c), (r, c - 1), (r, c + 1)] {
                if to.0 < height && rows[to.0][to.1] != b'#' && !storms[next].contains(&to) {
                    let now_done = done + usize::from(to == far_gaps[done % 2]);
                    let target =
                        if now_done == trips { finished } else { node(now_done, next, to) };
                    graph.add_edge(node(done, phase, from), target, ());
                }
            }
        }
    }
    dijkstra(&graph, node(0, 0, gap(0)), Some(finished), |_| 1).get(&finished).copied()
}

/// The stormy cells of each minute, until the blizzards are where they began.
fn weather(
    symbols: impl Iterator<Item = (usize, usize, u8)>,
    width: usize,
    height: usize,
) -> Vec<HashSet<(usize, usize)>> {
    let first: Vec<_> = symbols.filter(|(_, _, symbol)| b"<>^v".contains(symbol)).collect();
    let (mut blizzards, mut minutes) = (first.clone(), Vec::new());
    while minutes.is_empty() || blizzards != first {
        minutes.push(blizzards.iter().map(|&(row, column, _)| (row, column)).collect());
        for (row, column, symbol) in &mut blizzards {
            match symbol {
                b'>' => *column = if *column == width - 2 { 1 } else { *column + 1 },
                b'<' => *column = if *column == 1 { width - 2 } else { *column - 1 },
                b'v' => *row = if *row == height - 2 { 1 } else { *row + 1 },
                _ => *row = if *row == 1 { height - 2 } else { *row - 1 },
            }
        }
    }
    minutes
}
