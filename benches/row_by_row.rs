//! A second opinion on a maze's count, which shares no code with the library. It sets the valves in
//! the order of the file and remembers only which of the pipes that lead on are joined.
//!
//! It takes plain JSON with two-way pipes, a dead end as the source, and valves that join their
//! ports in groups. Then a sprinkler is hit exactly when its pipe is joined to the source's.
//!
//! `cargo bench --bench row_by_row -- FILE`

use std::collections::HashMap;
use std::error::Error;

use num_bigint::BigUint;
use serde::Deserialize;

type Exit = (usize, usize);
type Pipe = usize;

#[derive(Deserialize)]
struct Maze {
    junctions: Vec<Junction>,
    pipes: Vec<[Exit; 2]>,
    source: Exit,
    sprinklers: Vec<[Exit; 2]>,
    #[serde(default)]
    one_way: Vec<[Exit; 2]>,
    #[serde(default)]
    reach: Vec<usize>,
}

#[derive(Deserialize)]
struct Junction {
    connections: Vec<Vec<isize>>,
    max_spin: Option<usize>,
}

impl Junction {
    fn feeds(&self, exit: usize, spin: usize) -> impl Iterator<Item = usize> {
        let exits = self.connections.len();
        let offsets = self.connections[(exit + spin) % exits].iter();
        offsets.map(move |offset| (exit as isize + offset).rem_euclid(exits as isize) as usize)
    }

    fn joins_in_groups(&self) -> bool {
        let joins = |from, to| from == to || self.feeds(from, 0).any(|exit| exit == to);
        (0..self.connections.len()).all(|from| {
            self.feeds(from, 0)
                .all(|to| joins(to, from) && self.feeds(to, 0).all(|far| joins(from, far)))
        })
    }
}

/// What is known of a pipe: the first of those joined to it, and whether any has a sprinkler.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Label {
    first: u8,
    is_thirsty: bool,
}

fn join(labels: &mut [Label], one: usize, other: usize) {
    let (one, other) = (labels[one], labels[other]);
    let joined =
        Label { first: one.first.min(other.first), is_thirsty: one.is_thirsty || other.is_thirsty };
    labels
        .iter_mut()
        .filter(|label| [one, other].contains(label))
        .for_each(|label| *label = joined);
}

/// The labels of the pipes that stay, unless that leaves a sprinkler behind. The first pipe is the
/// source's, which always stays, and what is joined to it is never thirsty.
fn keep(labels: &[Label], staying: &[usize]) -> Option<Vec<Label>> {
    let first_like = |label: Label| staying.iter().position(|&pipe| labels[pipe] == label);
    let renamed = |&pipe: &usize| {
        let first = first_like(labels[pipe])? as u8;
        Some(Label { first, is_thirsty: labels[pipe].is_thirsty && first > 0 })
    };
    let is_served = |&label: &Label| !label.is_thirsty || first_like(label).is_some();
    labels.iter().all(is_served).then(|| staying.iter().map(renamed).collect())?
}

fn count(maze: &Maze) -> BigUint {
    let pipe_at = |exit: Exit| maze.pipes.iter().position(|ends| ends.contains(&exit));
    let mut open: Vec<Pipe> = vec![pipe_at(maze.source).expect("the source has a pipe")];
    let mut ways =
        HashMap::from([(vec![Label { first: 0, is_thirsty: false }], BigUint::from(1u8))]);
    for (index, junction) in maze.junctions.iter().enumerate() {
        let exits = junction.connections.len();
        let mut fresh = Vec::new();
        for pipe in (0..exits).filter_map(|exit| pipe_at((index, exit))) {
            if !open.contains(&pipe) {
                let is_thirsty = maze.sprinklers.iter().any(|ends| pipe_at(ends[0]) == Some(pipe));
                fresh.push(Label {
                    first: u8::try_from(open.len()).expect("a narrow maze"),
                    is_thirsty,
                });
                open.push(pipe);
            }
        }
        let place = |exit| open.iter().position(|&pipe| Some(pipe) == pipe_at((index, exit)));
        let places: Vec<Option<usize>> = (0..exits).map(place).collect();
        let leads_on =
            |&at: &usize| at == 0 || maze.pipes[open[at]].iter().any(|end| end.0 > index);
        let staying: Vec<usize> = (0..open.len()).filter(leads_on).collect();
        let mut next: HashMap<Vec<Label>, BigUint> = HashMap::new();
        for (labels, settings) in ways {
            for spin in 0..junction.max_spin.unwrap_or(exits) {
                let mut labels = [&labels[..], &fresh].concat();
                for from in 0..exits {
                    for (one, other) in
                        junction.feeds(from, spin).filter_map(|to| places[from].zip(places[to]))
                    {
                        join(&mut labels, one, other);
                    }
                }
                if let Some(labels) = keep(&labels, &staying) {
                    *next.entry(labels).or_default() += &settings;
                }
            }
        }
        (ways, open) = (next, staying.iter().map(|&at| open[at]).collect());
    }
    ways.into_values().sum()
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(file) = std::env::args().skip(1).find(|word| !word.starts_with("--")) else {
        return Ok(());
    };
    let maze: Maze = serde_json::from_str(&std::fs::read_to_string(file)?)?;
    let is_plain = maze.one_way.is_empty()
        && maze.reach.is_empty()
        && maze.junctions[maze.source.0].connections == [[0; 0]]
        && maze.junctions.iter().all(Junction::joins_in_groups);
    if !is_plain {
        return Err("this maze has more than two-way pipes and groups of ports".into());
    }
    println!("{}", count(&maze));
    Ok(())
}
