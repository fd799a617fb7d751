//! A grid maze in box-drawing characters. Water is heavy, so the map reads without colour too.

use itertools::Itertools;

use super::super::glyph::Glyph;
use super::super::maze::{Exit, Goal, JunctionId, Pipe};
use super::grid::{Grid, SIDES};
use super::scene::Scene;
use crate::{Style, Tint};

/// By the side that a one-way pipe leaves from.
const ARROWS: [char; 4] = ['↑', '→', '↓', '←'];

const LEGEND: [(&str, &str); 9] = [
    ("S", "source"),
    ("━┃", "water"),
    ("*", "sprinkler"),
    ("×", "dry sprinkler"),
    ("#", "no pipe"),
    ("○●", "dead end"),
    ("╱╲", "two elbows"),
    ("╪", "overpass"),
    ("◇", "other valve"),
];

pub(super) type Painted = (char, Option<Tint>);

struct Map<'a> {
    scene: &'a Scene<'a>,
    grid: &'a Grid,
    /// Columns and rows from one junction to the next.
    stride: [i64; 2],
    rows: Vec<Vec<Painted>>,
}

pub(super) fn map(scene: &Scene, grid: &Grid, style: &Style) -> String {
    let maze = scene.maze;
    let wraps = maze.pipes.iter().any(|pipe| grid.wraps(&pipe));
    let walls = maze.loose_exits().filter(|&exit| wraps || grid.faces_inward(exit)).collect_vec();
    let marks_pipes = !walls.is_empty() || !maze.sprinklers.is_empty() || maze.pipes.any_one_way();
    let fits = |stride: i64| (grid.size[0] - 1) * stride + 3 <= style.width as i64;
    let stride = if marks_pipes {
        [if fits(4) { 4 } else { 2 }, 2]
    } else {
        [if fits(2) { 2 } else { 1 }, 1]
    };
    let [width, height] = [0, 1].map(|axis| ((grid.size[axis] - 1) * stride[axis] + 3) as usize);
    let mut map = Map { scene, grid, stride, rows: vec![vec![(' ', None); width]; height] };
    maze.pipes.iter().for_each(|pipe| map.draw_pipe(&pipe));
    for wall in walls {
        map.put_beside(wall, map.span(wall) / 2, ('#', Some(Tint::Strong)));
    }
    for &ends in &maze.sprinklers {
        let glyph = match (scene.is_running, scene.is_met(Goal::Sprinkler(ends))) {
            (false, _) => ('*', Some(Tint::Strong)),
            (true, true) => ('*', Some(Tint::Good)),
            (true, false) => ('×', Some(Tint::Bad)),
        };
        map.put_beside(ends[0], map.span(ends[0]) / 2, glyph);
    }
    for junction in 0..maze.junctions.len() {
        let glyph = map.valve(junction);
        map.put_beside(Exit::new(junction, 0), 0, glyph);
    }
    panels(&map.rows, style) + "\n" + &style.paint(Tint::Faint, map.legend())
}

impl Map<'_> {
    /// The number of characters from this exit's junction to its neighbour.
    fn span(&self, exit: Exit) -> i64 {
        self.stride[1 - self.grid.side(exit) % 2]
    }

    /// There is a margin of one all round, for pipes that wrap.
    fn put_beside(&mut self, exit: Exit, distance: i64, glyph: Painted) {
        let (cell, side) = (self.grid.cells[exit.junction], SIDES[self.grid.side(exit)]);
        let place = |axis: usize, length: usize| {
            (1 + cell[axis] * self.stride[axis] + side[axis] * distance).clamp(0, length as i64 - 1)
                as usize
        };
        let (column, row) = (place(0, self.rows[0].len()), place(1, self.rows.len()));
        self.rows[row][column] = glyph;
    }

    fn arms(&self, exits: impl IntoIterator<Item = Exit>) -> usize {
        exits.into_iter().fold(0, |arms, exit| arms | 1 << self.grid.side(exit))
    }

    fn line(&self, arms: usize, wet: bool) -> Painted {
        let tile = Glyph::joining((0..SIDES.len()).filter(|side| arms >> side & 1 == 1));
        if wet {
            (tile.heavy(), Some(Tint::Water))
        } else {
            (
                if arms == 0 { '○' } else { tile.light() },
                self.scene.is_running.then_some(Tint::Faint),
            )
        }
    }

    /// A pipe shows if it has water or both its valves are open to it.
    fn draw_pipe(&mut self, pipe: &Pipe) {
        let (scene, ends) = (self.scene, [pipe.from, pipe.to]);
        let wet = scene.carries_water(pipe);
        let is_open = |end: Exit| scene.is_open(end);
        if wet || ends.into_iter().all(is_open) {
            let glyph = self.line(self.arms(ends), wet);
            // Water stops short of a valve that is turned away from it.
            let is_dead_end =
                |end: Exit| scene.arms(end.junction).is_some_and(|arms| arms.is_empty());
            for end in ends
                .into_iter()
                .filter(|&end| is_open(end) || scene.is_wet(end) || is_dead_end(end))
            {
                let length = self.span(end) / 2 + i64::from(self.grid.wraps(pipe));
                (1..=length).for_each(|distance| self.put_beside(end, distance, glyph));
            }
        }
        if pipe.one_way {
            let arrow = (ARROWS[self.grid.side(pipe.from)], self.line(0, wet).1);
            self.put_beside(pipe.from, self.span(pipe.from) - 1, arrow);
        }
    }

    fn valve(&self, junction: JunctionId) -> Painted {
        let scene = self.scene;
        let is_source = scene.is_source(junction);
        let wet = scene.maze.exits_of(junction).any(|exit| scene.is_wet(exit));
        let tint = self.line(0, wet).1;
        let channels = || scene.channels(junction).into_iter().map(|ends| self.arms(ends));
        match scene.arms(junction).map(|arms| self.arms(arms)) {
            Some(0) if is_source => ('S', Some(Tint::Strong)),
            Some(0) if scene.is_empty_place(junction) => (' ', None),
            Some(0) => {
                self.line(0, scene.maze.exits_of(junction).any(|exit| scene.is_entered(exit)))
            }
            Some(arms) => {
                (self.line(arms, wet).0, if is_source { Some(Tint::Route) } else { tint })
            }
            None => match channels().sorted().collect_vec()[..] {
                [0b0110, 0b1001] => ('╱', tint),
                [0b0011, 0b1100] => ('╲', tint),
                [0b0101, 0b1010] => ('╪', tint),
                _ => ('◇', tint),
            },
        }
    }

    fn legend(&self) -> String {
        let shown: rustc_hash::FxHashSet<char> =
            self.rows.iter().flatten().map(|glyph| glyph.0).collect();
        let is_loop = self.scene.maze.is_loop;
        let entries = LEGEND.iter().filter_map(|&(symbols, meaning)| {
            let meaning = if is_loop && meaning == "water" { "arms that meet" } else { meaning };
            Some(format!("{} {meaning}", symbols.chars().find(|symbol| shown.contains(symbol))?))
        });
        let [column, row] = self.grid.cells[self.scene.maze.source.junction()];
        entries
            .chain(
                (!is_loop && !shown.contains(&'S'))
                    .then(|| format!("source at row {row}, column {column}")),
            )
            .join("   ")
    }
}

/// A map wider than the terminal comes in strips, left to right.
pub(super) fn panels(rows: &[Vec<Painted>], style: &Style) -> String {
    let is_blank = |glyph: &Painted| glyph.0 == ' ';
    let margin = usize::from(rows.iter().all(|row| is_blank(&row[0])));
    let rows = rows
        .iter()
        .enumerate()
        .filter(|(index, row)| index % (rows.len() - 1) != 0 || !row.iter().all(is_blank));
    let rows = rows
        .map(|(_, row)| &row[margin..row.len() - usize::from(is_blank(&row[row.len() - 1]))])
        .collect_vec();
    let (width, panel) = (rows.iter().map(|row| row.len()).max().unwrap_or(0), style.width.max(20));
    let mut panels = (0..width).step_by(panel).map(|start| {
        rows.iter()
            .map(|row| style.paint_line(row.iter().copied().skip(start).take(panel)))
            .join("\n")
    });
    panels.join(&format!("\n{}\n", style.paint(Tint::Faint, "continued to the right:")))
}
