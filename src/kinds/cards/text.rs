//! Reading JSON and valve-maze-solver's Python, and writing JSON.

use std::collections::HashSet;

use itertools::Itertools;
use memchr::memmem;
use serde_json::json;

use super::maze::{Card, MOST_CARDS, Maze, PORTS, Port};
use crate::input::{Json, Node, Python, Syntax};
use crate::{Error, Result, Source};

const KEYS: [&str; 5] = ["puzzle", "cards", "pipes", "source", "sprinklers"];
const FUNCTIONS: [&str; 4] = ["get_valves", "get_pipes", "get_source_entrance", "get_sprinklers"];

/// Each port of a pipe feeds all others, which takes clauses by the square of their number.
const MOST_PORTS_ON_A_PIPE: usize = 64;

/// Whether a line defines one of the functions that the Python of a valve maze does not have.
pub fn is_python(source: &Source) -> bool {
    let text = source.text();
    memmem::find_iter(text.as_bytes(), "def get_").any(|start| {
        let before = text[..start].trim_end_matches([' ', '\t']);
        let rest = &text[start + "def ".len()..];
        let starts_line = before.is_empty() || before.ends_with('\n');
        starts_line && FUNCTIONS[..3].iter().any(|name| rest.starts_with(name))
    })
}

pub fn parse(source: &Source) -> Result<Maze> {
    if is_python(source) {
        let python = Python::functions(source, &FUNCTIONS, &[Syntax::NamedTuple("Exit", 2)])?;
        return maze(source, FUNCTIONS.map(|name| python.returned(name)), "connection_sets");
    }
    let json = Json::parse(source)?;
    let root = json.root().object("a maze of cards", &KEYS)?;
    root.expect_puzzle("cards")?;
    let [_, parts @ ..] = KEYS.map(|key| root.required(key));
    maze(source, parts, "channels")
}

fn maze(source: &Source, parts: [Result<Node>; 4], channels_key: &str) -> Result<Maze> {
    let [cards, pipes, start, sprinklers] = parts;
    let (cards, pipes, start, sprinklers) = (cards?, pipes?, start?, sprinklers?);
    let over_limit = |node: Node, cause| Err(source.locate(node.text(), Error::limit(cause)));
    let slots = cards.entries("the cards")?.count();
    if slots == 0 {
        return Err(cards.error("a maze needs at least one card"));
    } else if slots > MOST_CARDS {
        return over_limit(cards, format!("{slots} cards are over the limit of {MOST_CARDS}"));
    }
    let mut maze =
        Maze { cards: vec![], pipes: vec![], source: port(start, slots)?, sprinklers: vec![] };

    for node in cards.entries("the cards")? {
        let card = card(node, channels_key)?;
        if maze.card_named(&card.name).is_some() {
            return Err(node.error(format_args!("two cards are named {:?}", card.name)));
        }
        maze.cards.push(card);
    }
    let mut piped = HashSet::new();
    for node in pipes.entries("the pipes")? {
        let mut pipe = Vec::new();
        for end in node.entries("a pipe")? {
            let (slot, number) = port(end, slots)?;
            if !piped.insert((slot, number)) {
                return Err(end.error(format_args!(
                    "port {number} of slot {slot} is on a pipe already; list each pipe once, with all its ports"
                )));
            }
            pipe.push((slot, number));
        }
        if pipe.len() < 2 {
            return Err(node.error("a pipe must join two or more ports"));
        } else if pipe.len() > MOST_PORTS_ON_A_PIPE {
            let cause = format!("this pipe is over the limit of {MOST_PORTS_ON_A_PIPE} ports");
            return over_limit(node, cause);
        }
        maze.pipes.push(pipe);
    }
    for node in sprinklers.entries("the sprinklers")? {
        let ports: Vec<Port> =
            node.entries("a sprinkler")?.map(|end| port(end, slots)).try_collect()?;
        if ports.is_empty() {
            return Err(node.error("a sprinkler needs at least one port"));
        }
        maze.sprinklers.push(ports);
    }
    Ok(maze)
}

fn card(node: Node, channels_key: &str) -> Result<Card> {
    let fields = node.object("a card", &["name", channels_key])?;
    let name = fields.required("name")?.string("a card's name")?.to_owned();
    let mut channels: Vec<Vec<usize>> = Vec::new();
    for channel in fields.required(channels_key)?.entries("a card's channels")? {
        let mut ports = Vec::new();
        for entry in channel.entries("a channel")? {
            let port = entry.integer("a port's number", 0..=PORTS as i64 - 1)?;
            if channels.iter().flatten().chain(&ports).contains(&port) {
                return Err(entry.error(format_args!(
                    "port {port} is in a channel of this card already; list each channel once, with all its ports"
                )));
            }
            ports.push(port);
        }
        if !ports.is_empty() {
            channels.push(ports);
        }
    }
    Ok(Card { name, channels })
}

fn port(node: Node, slots: usize) -> Result<Port> {
    let [slot, number] = node.tuple("a port, as [slot, number],")?;
    let slot = slot.integer("a slot, of which each card gives one,", 0..=slots as i64 - 1)?;
    Ok((slot, number.integer("a port's number", 0..=PORTS as i64 - 1)?))
}

/// JSON with a line for each card, pipe and sprinkler.
pub fn to_text(maze: &Maze) -> String {
    let cards = maze.cards.iter().map(|card| {
        format!("\n  {{\"name\": {}, \"channels\": {:?}}}", json!(card.name), card.channels)
    });
    let lines = |lists: &[Vec<Port>]| {
        let line = |ports: &Vec<Port>| {
            format!("\n  {:?}", ports.iter().map(|&(slot, port)| [slot, port]).collect_vec())
        };
        lists.iter().map(line).join(",")
    };
    format!(
        "{{\"puzzle\": \"cards\",\n \"cards\": [{}],\n \"pipes\": [{}],\n \"source\": {:?},\n \"sprinklers\": [{}]}}\n",
        cards.format(","),
        lines(&maze.pipes),
        [maze.source.0, maze.source.1],
        lines(&maze.sprinklers)
    )
}
