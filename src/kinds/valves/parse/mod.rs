//! The forms of a maze file: JSON, Python, a grid of tiles, and the boards of Net, hexapipes and
//! Infinity Loop.

mod box_grid;
mod data;
mod draft;
mod game_id;
mod grid;
mod hexapipes;
mod pieces;

pub(super) use self::box_grid::SPACES_ARE_PLACES;
use super::maze::Maze;
use crate::input::Likeness;
use crate::input::json::is_json;
use crate::{Result, Rules, Source, counted};

type Form = (fn(&Source) -> Likeness, fn(&Source, &Rules) -> Result<Maze>);

/// Of two forms that fit a text equally, the earlier one is taken.
const FORMS: [Form; 6] = [
    (grid::resembles, |source, _| grid::parse(source)),
    (data::resembles_python, |source, _| data::parse_python(source)),
    (game_id::resembles_saved_game, |source, _| game_id::parse_saved_game(source)),
    (pieces::resembles, |source, _| pieces::parse(source)),
    (game_id::resembles, |source, _| game_id::parse(source)),
    (box_grid::resembles, box_grid::parse),
];

/// The form other than JSON that a text is nearest to, if it is like any.
fn nearest_form(source: &Source) -> (Likeness, Option<Form>) {
    let mut nearest = (Likeness::NONE, None);
    for form in FORMS {
        let likeness = form.0(source);
        if likeness > nearest.0 {
            nearest = (likeness, Some(form));
        }
    }
    nearest
}

pub(super) fn resembles(source: &Source) -> Likeness {
    nearest_form(source).0
}

pub(super) fn parse(source: &Source, rules: &Rules) -> Result<Maze> {
    if is_json(source) && !grid::has_heading(source) {
        return data::parse_json(source);
    }
    match nearest_form(source).1 {
        Some((_, parse)) => parse(source, rules),
        None => Err(source.error_at(
            source.lines().next().map_or(source.end(), |line| line.text),
            "a valve maze is JSON, a Python maze file, a \"valve grid\", a Net game ID such \
             as 2x2:9c36, a link to one, a saved game, Infinity Loop's list of pieces, or a grid \
             of box-drawing characters",
        )),
    }
}

/// The goal that was read. In a grid one mark changes it, which is easy to overlook.
pub(super) fn goal(maze: &Maze) -> String {
    if maze.is_loop {
        return "every arm meets an arm, as in Infinity Loop".to_owned();
    }
    let (junctions, reach) = (&maze.junctions, &maze.reach);
    let has_arms = |junction: &usize| !maze.valve(*junction).is_dead_end();
    let reaches_all = reach.len() == junctions.len()
        || !reach.is_empty()
            && reach.iter().copied().filter(has_arms).count()
                == (0..junctions.len()).filter(has_arms).count();
    let noun = if junctions.has_grid_form || junctions.position(0).is_some() && reaches_all {
        "tile"
    } else {
        "junction"
    };

    let mut goals = Vec::new();
    if !maze.sprinklers.is_empty() {
        goals.push(counted(maze.sprinklers.len(), "sprinkler"));
    }
    if reaches_all {
        goals.push(format!("every {noun} with arms"));
    } else if !reach.is_empty() {
        goals.push(counted(reach.len(), noun));
    }
    match goals.join(" and ") {
        goals if goals.is_empty() => "none, so all spins are solutions".to_owned(),
        goals if reaches_all || !junctions.has_grid_form => format!("water at {goals}"),
        goals => format!("water at {goals}; the other tiles may stay dry"),
    }
}
