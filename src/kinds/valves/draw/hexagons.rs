//! A hexagonal board in characters. Each tile shows its own arms, so two that meet make one line.

use super::super::lattice::Tiling;
use super::super::maze::{Exit, Goal};
use super::boxes::{Painted, panels};
use super::scene::Scene;
use crate::{Style, Tint};

/// The columns to half a tile, and the lines to a row of tiles.
const STRIDE: isize = 3;

const LEGEND: [(char, &str); 7] = [
    ('S', "source"),
    ('●', "joined"),
    ('○', "tile"),
    ('◇', "other valve"),
    ('*', "sprinkler"),
    ('×', "dry sprinkler"),
    ('#', "no pipe"),
];

pub(super) fn map(scene: &Scene, tiling: Tiling, style: &Style) -> String {
    let (maze, lattice) = (scene.maze, tiling.lattice);
    let [width, height] = [2 * tiling.width + 2, tiling.height].map(|it| it * STRIDE as usize);
    let mut rows = vec![vec![(' ', None); width]; height];
    // Draws at so many columns and lines from a junction's centre, towards the side of an exit.
    let mut put = |exit: Exit, [columns, lines]: [isize; 2], glyph: Painted| {
        let [x, y] = lattice.position(tiling.width, exit.junction);
        let [right, down] = lattice.sides()[exit.number].step.map(isize::signum);
        let column = (2.0 * x) as isize * STRIDE + STRIDE + right * columns;
        rows[(y as isize * STRIDE + 1 + down * lines) as usize][column as usize] = glyph;
    };
    let step = |exit: Exit| lattice.sides()[exit.number].step;
    let beside = |exit: Exit| if step(exit)[1] == 0 { [STRIDE, 0] } else { [2, 1] };

    for junction in 0..maze.junctions.len() {
        let is_wet = maze.exits_of(junction).any(|exit| scene.has_water(exit));
        let tint = if is_wet { Some(Tint::Water) } else { scene.is_running.then_some(Tint::Faint) };
        for exit in maze.exits_of(junction).filter(|&exit| scene.is_open(exit)) {
            match step(exit) {
                [_, 0] => (1..STRIDE).for_each(|columns| put(exit, [columns, 0], ('─', tint))),
                [right, down] => put(exit, [1, 1], (if right == down { '╲' } else { '╱' }, tint)),
            }
        }
        let centre = match scene.arms(junction) {
            _ if scene.is_source(junction) => ('S', Some(Tint::Strong)),
            None => ('◇', tint),
            Some(arms) if arms.is_empty() && !is_wet => (' ', None),
            Some(_) => (if is_wet { '●' } else { '○' }, tint),
        };
        put(Exit::new(junction, 0), [0, 0], centre);
    }
    for pipe in maze.pipes.iter().filter(|pipe| step(pipe.from)[1] == 0) {
        if scene.is_open(pipe.from) && scene.is_open(pipe.to) {
            let dry = scene.is_running.then_some(Tint::Faint);
            let tint = if scene.carries_water(&pipe) { Some(Tint::Water) } else { dry };
            put(pipe.from, beside(pipe.from), ('─', tint));
        }
    }
    for exit in maze.loose_exits().filter(|it| tiling.neighbour(it.junction, it.number).is_some()) {
        put(exit, beside(exit), ('#', Some(Tint::Strong)));
    }
    for pipe in maze.pipes.iter().filter(|pipe| pipe.one_way) {
        put(pipe.from, beside(pipe.from), (lattice.sides()[pipe.from.number].arrow, None));
    }
    for &ends in &maze.sprinklers {
        let is_dry = scene.is_running && !scene.is_met(Goal::Sprinkler(ends));
        let glyph = if is_dry { ('×', Some(Tint::Bad)) } else { ('*', Some(Tint::Strong)) };
        put(ends[1], beside(ends[1]), glyph);
    }

    let is_shown = |mark: char| rows.iter().flatten().any(|glyph| glyph.0 == mark);
    let shown = LEGEND.iter().filter(|entry| is_shown(entry.0));
    let legend: Vec<_> = shown.map(|(mark, meaning)| format!("{mark} {meaning}")).collect();
    panels(&rows, style) + "\n" + &style.paint(Tint::Faint, legend.join("   "))
}
