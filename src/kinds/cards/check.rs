//! The rules, replayed. Nothing here is shared with an engine.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::maze::{Face, Maze, PORTS, Placement, Port, card_of};
use crate::{Cube, Error, Result};

pub fn placement(maze: &Maze, placement: &Placement) -> Result<()> {
    let (given, needed) = (placement.slots.len(), maze.slots());
    if given != needed {
        return Err(Error::wrong(format!("the solution fills {given} slots of {needed}")));
    }
    if let Some(slot) = placement.slots.iter().find(|slot| maze.face(slot).is_none()) {
        return Err(Error::wrong(format!("there is no card {:?}", slot.card)));
    }
    if let Some(name) = placement.slots.iter().map(|slot| &slot.card).duplicates().next() {
        return Err(Error::wrong(format!("card {name:?} lies in two slots")));
    }
    let wet = wet(maze, placement);
    if let Some(index) = first_dry_sprinkler(maze, &wet) {
        return Err(Error::wrong(format!("sprinkler {index} stays dry")));
    }
    let Some(listed) = &placement.wet else { return Ok(()) };
    let listed: BTreeSet<Port> = listed.iter().copied().collect();
    let Some(&(slot, port)) = listed.symmetric_difference(&wet).next() else { return Ok(()) };
    let truth = if wet.contains(&(slot, port)) { "wet" } else { "dry" };
    Err(Error::wrong(format!("port {port} of slot {slot} is {truth}, but \"wet\" says otherwise")))
}

/// Whether no two slots can take one card, and every sprinkler is hit whichever faces they take.
pub fn holds_throughout(maze: &Maze, cube: &Cube) -> bool {
    let faces = (0..maze.slots()).map(|slot| cube.values(slot).collect_vec()).collect_vec();
    let mut cards = faces.iter().flat_map(|faces| faces.iter().copied().map(card_of).dedup());
    cards.all_unique() && first_dry_sprinkler(maze, &surely_wet(maze, &faces)).is_none()
}

/// The wet ports of any placement. A slot without a known card passes no water.
pub fn wet(maze: &Maze, placement: &Placement) -> BTreeSet<Port> {
    let face = |slot: usize| maze.face(placement.slots.get(slot)?);
    surely_wet(maze, &(0..maze.slots()).map(|slot| Vec::from_iter(face(slot))).collect_vec())
}

fn first_dry_sprinkler(maze: &Maze, wet: &BTreeSet<Port>) -> Option<usize> {
    maze.sprinklers.iter().position(|ports| !ports.iter().any(|port| wet.contains(port)))
}

/// Lets water cross a slot only between ports that all of the slot's `faces` join.
fn surely_wet(maze: &Maze, faces: &[Vec<Face>]) -> BTreeSet<Port> {
    let pipe_at: HashMap<Port, &Vec<Port>> =
        maze.pipes.iter().flat_map(|pipe| pipe.iter().map(move |&end| (end, pipe))).collect();
    let (mut wet, mut entered) = (BTreeSet::new(), vec![maze.source]);
    while let Some((slot, entrance)) = entered.pop() {
        let cards = faces[slot].iter().map(|&face| maze.channels(face)).collect_vec();
        for exit in (0..PORTS).filter(|&exit| exit != entrance && !cards.is_empty()) {
            let joins =
                |channel: &Vec<usize>| channel.contains(&entrance) && channel.contains(&exit);
            if cards.iter().all(|channels| channels.iter().any(joins)) && wet.insert((slot, exit)) {
                let pipe = pipe_at.get(&(slot, exit)).copied().into_iter().flatten();
                entered.extend(pipe.filter(|&&end| end != (slot, exit)));
            }
        }
    }
    wet
}
