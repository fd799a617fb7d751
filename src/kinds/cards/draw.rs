//! A placement as lines for a terminal, and the maze as a picture.
//!
//! In the picture a slot is a disc with its ports numbered clockwise, so flipping mirrors a card.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::check;
use super::maze::{Face, Maze, PORTS, Placement, Port, faces_of};
use crate::picture::svg::Node as _;
use crate::picture::svg::node::element::{Circle, Group, Path};
use crate::picture::{BAD, FAINT, GOOD, INK, Network, Node, PAPER, Point, WATER};
use crate::picture::{canvas, centred_label, rounded};
use crate::{Budget, Result, Style, Tint, plain};

/// A network's discs are too small to show channels, so the picture is enlarged.
const SCALE: f64 = 1.8;

pub fn terminal(maze: &Maze, placement: &Placement, style: &Style) -> String {
    let wet = check::wet(maze, placement);
    let mut text = String::new();
    for (index, slot) in placement.slots.iter().enumerate() {
        let side = if slot.flipped { "flipped" } else { "face up" };
        let card = style.paint(Tint::Strong, plain(&slot.card));
        let ports = (0..PORTS).filter(|&port| wet.contains(&(index, port))).join(" ");
        let water = match ports.is_empty() {
            true => style.paint(Tint::Faint, "dry"),
            false => style.paint(Tint::Water, format!("wet at {ports}")),
        };
        text += &format!("slot {index}: card {card}, {side}; {water}\n");
    }
    text
}

fn line(data: impl ToString, is_wet: bool) -> Path {
    let path = Path::new().set("d", data.to_string()).set("fill", "none").set("stroke-width", 2.2);
    path.set("stroke", if is_wet { WATER } else { FAINT }).set("stroke-linecap", "round")
}

fn disc(centre: Point, radius: f64, fill: &str) -> Circle {
    let circle = Circle::new().set("cx", rounded(centre.x)).set("cy", rounded(centre.y));
    circle.set("r", radius).set("fill", fill)
}

fn text(at: Point, size: f64, colour: &str, words: &str) -> Group {
    Group::new().set("fill", colour).add(centred_label(at.x, at.y, size, words))
}

/// A slot or a card, with a caption above it that clears the marks at its ports.
fn card(node: &Node, channels: &[Vec<usize>], is_wet: impl Fn(usize) -> bool, name: &str) -> Group {
    let mut group = Group::new().add(disc(node.centre, node.radius, "white").set("stroke", INK));
    for channel in channels {
        let ends = channel.iter().map(|&port| node.outside(port, 0.0)).collect_vec();
        let sum = ends.iter().fold(Point::default(), |sum, &end| sum + end);
        let meeting = node.centre.between(sum * (ends.len() as f64).recip(), 0.7);
        let data = match ends[..] {
            [start, end] => format!("M{start}Q{} {end}", node.centre),
            _ => ends.iter().map(|end| format!("M{meeting}L{end}")).collect(),
        };
        // The white edge shows that channels cross without meeting.
        group.append(line(&data, false).set("stroke", "white").set("stroke-width", 4.5));
        group.append(line(&data, channel.iter().any(|&port| is_wet(port))));
    }
    for port in 0..PORTS {
        let (at, is_wet) = (node.outside(port, 0.0), is_wet(port));
        group.append(disc(at, 4.2, if is_wet { WATER } else { PAPER }).set("stroke", FAINT));
        group.append(text(at, 6.0, if is_wet { "white" } else { INK }, &port.to_string()));
    }
    let caption = node.centre + Point::new(0.0, -node.radius - 23.0);
    let outline = text(caption, 8.0, PAPER, name).set("stroke", PAPER).set("stroke-width", 3);
    group.add(outline).add(text(caption, 8.0, INK, name))
}

/// Lays out the slots, and after them a hub for each pipe of three or more ports. Gives the pipe
/// of each link too.
fn network(maze: &Maze, budget: &Budget) -> Result<(Network, Vec<usize>)> {
    let (mut ports, mut links, mut pipes) = (vec![PORTS; maze.slots()], Vec::new(), Vec::new());
    for (index, pipe) in maze.pipes.iter().enumerate() {
        if let [start, end] = pipe[..] {
            links.push([start, end]);
        } else {
            links.extend(pipe.iter().zip(0..).map(|(&end, arm)| [end, (ports.len(), arm)]));
            ports.push(pipe.len());
        }
        pipes.resize(links.len(), index);
    }
    Ok((Network::new(&ports, &vec![None; ports.len()], links, budget)?, pipes))
}

pub fn picture(maze: &Maze, placement: Option<&Placement>, budget: &Budget) -> Result<String> {
    let wet = placement.map_or_else(BTreeSet::new, |placement| check::wet(maze, placement));
    let any_wet = |ports: &[Port]| ports.iter().any(|port| wet.contains(port));
    let (network, pipe_of_link) = network(maze, budget)?;
    let (slots, hubs) = network.nodes().split_at(maze.slots());
    let mut group = Group::new();
    let mut extent = Vec::new();

    for (index, &pipe) in pipe_of_link.iter().enumerate() {
        let curve = network.link(index).curve;
        extent.extend(curve.points(20.0));
        group.append(line(&curve, false).set("stroke", PAPER).set("stroke-width", 5));
        group.append(line(&curve, any_wet(&maze.pipes[pipe])));
    }
    for (hub, pipe) in hubs.iter().zip(maze.pipes.iter().filter(|pipe| pipe.len() > 2)) {
        let arms = (0..hub.ports).map(|arm| format!("M{}L{}", hub.centre, hub.outside(arm, 0.0)));
        group.append(line(arms.format(""), any_wet(pipe)));
        group.append(disc(hub.centre, 3.0, if any_wet(pipe) { WATER } else { FAINT }));
    }
    let inlet = slots[maze.source.0].outside(maze.source.1, 12.0);
    group.append(line(format!("M{inlet}L{}", slots[maze.source.0].centre), true));
    group.append(disc(inlet, 5.8, WATER));
    group.append(text(inlet, 7.0, "white", "in"));

    for (index, node) in slots.iter().enumerate() {
        let slot = placement.and_then(|placement| placement.slots.get(index));
        let face: Option<Face> = slot.and_then(|slot| maze.face(slot));
        let channels = face.map_or_else(Vec::new, |face| maze.channels(face));
        let caption = slot.map_or(format!("slot {index}"), |slot| {
            format!("{index}: {:.12}{}", slot.card, if slot.flipped { " flipped" } else { "" })
        });
        group.append(card(node, &channels, |port| wet.contains(&(index, port)), &caption));
        extent.extend((0..PORTS).map(|port| node.outside(port, 24.0)));
    }
    // A sprinkler shows its number at each of its ports. Several at one port form a row.
    let marks = maze
        .sprinklers
        .iter()
        .enumerate()
        .flat_map(|(index, ports)| ports.iter().unique().map(move |&port| (port, index)));
    for ((slot, port), sprinklers) in marks.into_group_map().into_iter().sorted() {
        for (index, place) in sprinklers.into_iter().zip(0..) {
            let place = place + u32::from((slot, port) == maze.source);
            let at = slots[slot].outside(port, 11.5 + 11.5 * f64::from(place));
            let colour = if any_wet(&maze.sprinklers[index]) { GOOD } else { BAD };
            let colour = if placement.is_some() { colour } else { INK };
            group.append(disc(at, 5.2, colour));
            group.append(text(at, 6.0, "white", &index.to_string()));
            extent.push(at);
        }
    }
    // Cards that are not placed lie face up in rows below the maze.
    let (low, high) = Point::bounds(extent.iter().copied());
    let step = 2.0 * slots[0].radius + 36.0;
    let columns = (((high.x - low.x) / step) as usize).max(1);
    for (index, loose) in maze.cards.iter().enumerate().filter(|_| placement.is_none()) {
        let place = Point::new((index % columns) as f64 + 0.5, (index / columns) as f64 + 0.9);
        let centre = Point::new(low.x, high.y) + place * step;
        let node = Node { centre, angle: -60f64.to_radians(), ..slots[0] };
        let channels = maze.channels(faces_of(index)[0]);
        group.append(card(&node, &channels, |_| false, &format!("{:.12}", loose.name)));
        extent.push(centre + Point::new(0.4, 0.4) * step);
    }

    let (low, high) = Point::bounds(extent);
    let margin = Point::new(16.0, 16.0);
    let size = (high - low + margin * 2.0) * SCALE;
    let group = group.set("transform", format!("scale({SCALE}) translate({})", margin - low));
    let choices = Point::circles(slots.iter().map(|slot| (slot.centre, slot.radius)));
    let group = group.set("data-choices", choices);
    Ok(canvas(size.x, size.y, "A maze of valve cards").add(group).to_string())
}
