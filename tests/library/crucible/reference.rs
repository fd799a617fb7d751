//! The plain graph model: a state per block, heading and length of the run so far, and Dijkstra.

use std::collections::HashMap;

use petgraph::algo::dijkstra;
use petgraph::graph::DiGraph;

pub fn city(width: usize, height: usize, mut loss: impl FnMut(usize, usize) -> usize) -> String {
    let row =
        |row| (0..width).map(|column| loss(row, column).to_string()).collect::<String>() + "\n";
    (0..height).map(row).collect()
}

pub fn least_heat(text: &str, min_run: i64, max_run: i64) -> Option<u64> {
    let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    let goal = (rows.len() as i64 - 1, rows[0].len() as i64 - 1);
    let loss = |(row, column): (i64, i64)| {
        rows.get(row as usize)?.get(column as usize).map(|digit| u64::from(digit - b'0'))
    };
    let start = ((0, 0), (0, 0), 0);
    let mut graph = DiGraph::<_, u64>::new();
    let mut nodes = HashMap::from([(start, graph.add_node(start))]);
    let mut open = vec![nodes[&start]];
    while let Some(node) = open.pop() {
        let state @ (block, heading, run) = graph[node];
        for way in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            let allowed = match way {
                _ if state == start => true,
                _ if way == heading => run < max_run,
                _ => run >= min_run && way != (-heading.0, -heading.1),
            };
            let next =
                ((block.0 + way.0, block.1 + way.1), way, if way == heading { run + 1 } else { 1 });
            if let Some(lost) = loss(next.0).filter(|_| allowed) {
                let target =
                    *nodes.entry(next).or_insert_with(|| *open.push_mut(graph.add_node(next)));
                graph.add_edge(node, target, lost);
            }
        }
    }
    let heats = dijkstra(&graph, nodes[&start], None, |step| *step.weight())
        .into_iter()
        .map(|(node, heat)| (graph[node], heat));
    heats
        .filter(|&((block, _, run), _)| block == goal && (run >= min_run || run == 0))
        .map(|(_, heat)| heat)
        .min()
}
