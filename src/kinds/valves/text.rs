//! Writes a maze as JSON, a line for each junction and pipe; a board in its game's own form;
//! and a grid of tiles as that.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::board::Board;
use super::draw::{grid_form, implied_positions};
use super::maze::{Exit, Junction, Maze, WaterSource};
use crate::Source;
use crate::input::json::{Json, is_json};

pub(super) fn to_text(maze: &Maze) -> String {
    let grid = maze.junctions.has_grid_form.then(|| grid_form(maze).ok()).flatten();
    grid.or_else(|| Board::of(maze)?.to_text(maze.is_loop)).unwrap_or_else(|| to_json(maze))
}

/// Writes a changed maze the way its draft was written. A game of Net becomes a grid if it was typed
/// as box characters, or is a game no longer.
pub(super) fn to_text_like(maze: &Maze, draft: &Source) -> String {
    let is_game = !maze.junctions.has_grid_form && Board::of(maze).is_some();
    if is_json(draft) {
        let is_hexapipes = Json::parse(draft).is_ok_and(|json| json.root().peek("tiles").is_some());
        return if is_game && !is_hexapipes {
            format!("{}\n", to_value(maze))
        } else {
            to_text(maze)
        };
    }
    let has_boxes = draft.lines().any(|line| line.text.contains(|it| ('─'..='╿').contains(&it)));
    // Python is the one form that has no positions.
    let wants_grid = maze.junctions.position(0).is_some() && (has_boxes || !is_game);
    wants_grid.then(|| grid_form(maze).ok()).flatten().unwrap_or_else(|| to_text(maze))
}

/// The JSON form without any shorthand.
pub(super) fn to_value(maze: &Maze) -> Value {
    let implied = implied_positions(maze);
    let junctions = maze.junctions.iter().enumerate().map(|(number, it)| {
        let at = it.at.or_else(|| Some(implied.as_ref()?[number]));
        let mut fields = junction(Junction { at, ..it });
        // Spins that repeat get a warning unless they are asked for.
        if it.valve.max_spin == it.valve.exits() && it.valve.period() == it.valve.exits() {
            fields.shift_remove("max_spin");
        }
        fields
    });
    let exit = |exit: Exit| [exit.junction, exit.number];
    let pipes = |one_way| {
        let pipes = maze.pipes.iter().filter(|pipe| pipe.one_way == one_way);
        pipes.map(|pipe| pipe.ends().map(exit)).collect_vec()
    };
    let mut value =
        json!({"puzzle": "valves", "junctions": junctions.collect_vec(), "pipes": pipes(false)});
    if maze.pipes.any_one_way() {
        value["one_way"] = json!(pipes(true));
    }
    value["source"] = match maze.source {
        WaterSource::Exit(source) => json!(exit(source)),
        WaterSource::Junction(junction) => json!({"junction": junction}),
    };
    value["sprinklers"] = maze.sprinklers.iter().map(|ends| json!(ends.map(exit))).collect();
    if !maze.reach.is_empty() {
        value["reach"] = json!(maze.reach);
    }
    if maze.is_loop {
        value["goal"] = json!("loop");
    }
    value
}

fn to_json(maze: &Maze) -> String {
    let pipes = |one_way| {
        let pipes = maze.pipes.iter().filter(|pipe| pipe.one_way == one_way);
        pipes.map(|pipe| ends(pipe.ends())).collect_vec()
    };
    let source = match maze.source {
        WaterSource::Exit(exit) => exit.to_string(),
        WaterSource::Junction(junction) => format!("{{\"junction\": {junction}}}"),
    };
    let one_way = pipes(true);
    let junctions = maze.junctions.iter().map(|it| Value::Object(junction(it)).to_string());
    let fields = [
        Some(("puzzle", "\"valves\"".to_owned())),
        Some(("junctions", block(&junctions.collect_vec()))),
        Some(("pipes", block(&pipes(false)))),
        (!one_way.is_empty()).then(|| ("one_way", block(&one_way))),
        Some(("source", source)),
        Some(("sprinklers", block(&maze.sprinklers.iter().copied().map(ends).collect_vec()))),
        (!maze.reach.is_empty()).then(|| ("reach", format!("{:?}", maze.reach))),
        maze.is_loop.then(|| ("goal", "\"loop\"".to_owned())),
    ];
    let fields = fields.into_iter().flatten().map(|(key, value)| format!("  \"{key}\": {value}"));
    format!("{{\n{}\n}}\n", fields.format(",\n"))
}

fn block(lines: &[String]) -> String {
    if lines.is_empty() {
        "[]".to_owned()
    } else {
        format!("[\n    {}\n  ]", lines.join(",\n    "))
    }
}

fn ends([from, to]: [Exit; 2]) -> String {
    format!("[{from}, {to}]")
}

fn junction(junction: Junction) -> Map<String, Value> {
    let mut fields = Map::new();
    let mut put =
        |key: &str, value: Option<Value>| fields.extend(value.map(|value| (key.to_owned(), value)));
    put("name", junction.name.map(Value::from));
    put("connections", Some(json!(junction.valve.connections)));
    put("max_spin", Some(junction.valve.max_spin.into()));
    put("at", junction.at.map(|at| json!(at.map(coordinate))));
    fields
}

/// A whole number is written without a fraction.
fn coordinate(number: f64) -> Value {
    let whole = number as i32;
    if f64::from(whole) == number { whole.into() } else { number.into() }
}
