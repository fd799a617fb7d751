//! Writes a maze in the grid form.
//!
//! The conventions are chosen to fit most tiles, and a note says whatever else there is to say of
//! one, so every maze that lies on a grid can be written.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::super::glyph::{
    ARROWS, Conventions, DOWN, ExitSides, Glyph, HEADING, HOLE, LEFT, RIGHT, SIDE_NAMES, UP,
};
use super::super::maze::{Exit, JunctionId, Maze, WaterSource};
use super::super::valve::Valve;
use super::grid::{Cell, Grid, step};
use crate::{Error, Result};

struct Writer<'a> {
    maze: &'a Maze,
    grid: Grid,
    conventions: Conventions,
    /// For each junction, a bit for each side that has a pipe.
    piped: Vec<u8>,
    /// For a shape of valve with exits at these sides, the tile that stands for it.
    glyphs: FxHashMap<(Valve, ExitSides), Glyph>,
    /// The label of each note, from 1.
    notes: BTreeMap<String, usize>,
}

pub(crate) fn grid_form(maze: &Maze) -> Result<String> {
    if maze.is_loop {
        return Err(Error::input("a grid of tiles with marks cannot state `goal=loop`"));
    }
    let grid = Grid::of_any_spacing(maze).map_err(|misfit| {
        Error::input(format_args!("the maze does not lie on a square grid: {misfit}"))
    })?;
    let wraps = maze.pipes.iter().any(|pipe| grid.wraps(&pipe));
    let tap = tap(maze, &grid).filter(|_| !wraps);
    let tiles = maze.junctions.len() - usize::from(tap.is_some());
    let mut piped = vec![0; maze.junctions.len()];
    for end in maze.pipes.iter().flat_map(|pipe| [pipe.from, pipe.to]) {
        piped[end.junction] |= 1 << grid.side(end);
    }
    let (conventions, glyphs, notes) = (conventions(maze, tiles), <_>::default(), <_>::default());
    let mut writer = Writer { maze, grid, conventions, piped, glyphs, notes };

    let with_arms = (0..tiles).filter(|&junction| !maze.valve(junction).is_dead_end());
    let reaches_all = maze.reach.iter().copied().sorted().eq(with_arms) && !maze.reach.is_empty();
    let goals: FxHashSet<_> = maze.reach.iter().copied().filter(|_| !reaches_all).collect();
    let mut table = Table::new(&writer.grid.cells[..tiles], HOLE);
    let numbered = out_of_order(&writer.grid.cells[..tiles], maze.source.junction());
    for (junction, is_numbered) in numbered.into_iter().enumerate() {
        let word = writer.word(junction, goals.contains(&junction), is_numbered);
        *table.place(writer.grid.cells[junction]) = word;
    }
    writer.mark_gaps(&mut table, tap, wraps);

    let source_side = match maze.source {
        WaterSource::Exit(exit) if tap.is_none() => Some(SIDE_NAMES[writer.grid.side(exit)]),
        _ => None,
    };
    let reach = match maze.sprinklers.is_empty() {
        true => maze.reach.is_empty().then_some("none"),
        false => reaches_all.then_some("all"),
    };
    let settings = [
        ("reach", reach),
        ("wrap", wraps.then_some("yes")),
        ("source", source_side),
        ("exits", conventions.piped_exits.then_some("piped")),
        ("backflow", (!conventions.backflow).then_some("no")),
    ];
    let settings =
        settings.iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", (*value)?)));
    let notes = writer.notes.iter().sorted_by_key(|note| note.1);
    let legend: String =
        settings.chain(notes.map(|(note, label)| format!("({label}) {note}\n"))).collect();
    let gap = if legend.is_empty() { "" } else { "\n" };
    Ok(format!("{HEADING}\n\n{}{gap}{legend}", table.text()))
}

/// The source, if it is the last junction and no more than a tap beside the grid.
fn tap(maze: &Maze, grid: &Grid) -> Option<Exit> {
    let last = maze.junctions.len() - 1;
    let exit = Exit::new(last, 0);
    let is_bare = maze.source == WaterSource::Exit(exit)
        && maze.valve(last).connections == [Vec::<usize>::new()]
        && maze.junctions.name(last).is_none()
        && !maze.reach.contains(&last)
        && maze.pipes.iter().any(|pipe| pipe.from == exit || pipe.to == exit);
    let (cell, ahead) = (grid.cells[last], step([0, 0], grid.side(exit)));
    let is_ahead =
        |other: &Cell| (other[0] - cell[0]) * ahead[0] + (other[1] - cell[1]) * ahead[1] > 0;
    (is_bare && grid.cells[..last].iter().all(is_ahead)).then_some(exit)
}

fn conventions(maze: &Maze, tiles: usize) -> Conventions {
    let valves = (0..tiles).map(|junction| maze.valve(junction));
    let with_arms = valves.clone().filter(|valve| !valve.is_dead_end());
    let reflecting = with_arms.clone().filter(|valve| valve.reflects()).count();
    Conventions {
        backflow: 2 * reflecting >= with_arms.count(),
        piped_exits: valves.clone().any(|valve| valve.exits() < 4),
    }
}

/// For each junction, whether it needs its number because it is not in its turn, row by row.
fn out_of_order(cells: &[Cell], source: JunctionId) -> Vec<bool> {
    let by_rows =
        (0..cells.len()).sorted_by_key(|&junction| [1, 0].map(|axis| cells[junction][axis]));
    let by_rows = by_rows.collect_vec();
    let only_source = by_rows.iter().filter(|&&junction| junction != source).is_sorted();
    let is_off = |junction| by_rows[junction] != junction && (!only_source || junction == source);
    (0..cells.len()).map(is_off).collect()
}

impl Writer<'_> {
    /// The junction's valve and the sides of its exits. Where exits are counted from makes no
    /// difference to the spins, so they are counted from the top unless a grid said otherwise.
    fn upright(&self, junction: JunctionId) -> (Valve, ExitSides) {
        let mut valve = self.maze.valve(junction).clone();
        let mut sides: ExitSides =
            self.maze.exits_of(junction).map(|exit| self.grid.side(exit)).collect();
        if !self.maze.junctions.has_grid_form {
            let first = sides.iter().position_min().unwrap_or(0);
            sides.rotate_left(first);
            valve.connections.rotate_left(first);
        }
        (valve, sides)
    }

    fn word(&mut self, junction: JunctionId, is_goal: bool, is_numbered: bool) -> String {
        let (valve, sides) = self.upright(junction);
        let (conventions, period) = (self.conventions, valve.period());
        let glyph = *self.glyphs.entry((valve.clone(), sides.clone())).or_insert_with(|| {
            let fits = |glyph: &Glyph| {
                let drawn = glyph.valve(&sides, conventions.backflow);
                drawn.is_some_and(|drawn| drawn.connections == valve.connections)
            };
            Glyph::all().find(fits).unwrap_or(Glyph::OTHER)
        });
        let usual_sides = conventions.sides(|side| self.piped[junction] >> side & 1 == 1);
        let initials = || sides.iter().map(|&side| &SIDE_NAMES[side][..1]).join("");
        let fields = [
            ("name", self.maze.junctions.name(junction).map(Value::from)),
            ("number", is_numbered.then(|| junction.into())),
            ("sides", (sides != usual_sides).then(|| initials().into())),
            ("connections", (glyph == Glyph::OTHER).then(|| json!(valve.connections))),
            ("max_spin", (![1, period].contains(&valve.max_spin)).then(|| valve.max_spin.into())),
        ];
        let mut fields =
            fields.into_iter().filter_map(|(key, value)| Some(format!("\"{key}\": {}", value?)));
        let note = fields.join(", ");

        let is_dead_end = glyph == Glyph::EMPTY && !conventions.backflow;
        let mut word = String::from(if is_dead_end { 'o' } else { glyph.light() });
        let suffixes = [
            (self.maze.source.junction() == junction, '@'),
            (valve.max_spin == 1 && period > 1, '!'),
            (is_goal, '?'),
        ];
        word.extend(suffixes.iter().filter(|suffix| suffix.0).map(|suffix| suffix.1));
        if !note.is_empty() {
            let next = self.notes.len() + 1;
            word += &format!("({})", self.notes.entry(format!("{{{note}}}")).or_insert(next));
        }
        word
    }

    fn mark_gaps(&self, table: &mut Table, tap: Option<Exit>, wraps: bool) {
        let (maze, grid) = (self.maze, &self.grid);
        let sprinklers: FxHashSet<_> = maze.sprinklers.iter().flatten().collect();
        for pipe in maze.pipes.iter() {
            let has_tap = tap == Some(pipe.from) || tap == Some(pipe.to);
            let is_at_from = match has_tap {
                true => tap == Some(pipe.to),
                false => ![UP, LEFT].contains(&grid.side(pipe.from)),
            };
            let end = if is_at_from { pipe.from } else { pipe.to };
            let marks = [
                has_tap.then_some('S'),
                sprinklers.contains(&end).then_some('*'),
                pipe.one_way.then(|| ARROWS[grid.side(pipe.from)]),
            ];
            table.gap(grid.cells[end.junction], grid.side(end)).extend(marks.iter().flatten());
        }
        let tiles = &grid.cells[..grid.cells.len() - usize::from(tap.is_some())];
        let taken: FxHashSet<_> = tiles.iter().collect();
        for (junction, side) in (0..tiles.len()).cartesian_product([RIGHT, DOWN]) {
            let mut next = step(tiles[junction], side);
            if wraps {
                next = [0, 1].map(|axis| next[axis] % grid.size[axis]);
            }
            if taken.contains(&next) && self.piped[junction] >> side & 1 == 0 {
                table.gap(tiles[junction], side).push('#');
            }
        }
    }
}

/// The words for the tiles and for the gaps around them, lined up in columns.
struct Table {
    corner: Cell,
    /// Places are in the odd rows and columns.
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Large enough for `cells`, with `filler` in every place.
    fn new(cells: &[Cell], filler: char) -> Self {
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            cells.iter().map(|cell| cell[axis]).minmax().into_option().unwrap_or_default()
        });
        let word = |row: i64, column: i64| (row * column % 2 == 1).then_some(filler);
        let row = |row| {
            (0..2 * (right - left) + 3).map(|column| String::from_iter(word(row, column))).collect()
        };
        Self { corner: [left, top], rows: (0..2 * (bottom - top) + 3).map(row).collect() }
    }

    fn place(&mut self, cell: Cell) -> &mut String {
        self.word(self.centre(cell))
    }

    fn gap(&mut self, cell: Cell, side: usize) -> &mut String {
        self.word(step(self.centre(cell), side))
    }

    fn centre(&self, cell: Cell) -> Cell {
        [0, 1].map(|axis| 2 * (cell[axis] - self.corner[axis]) + 1)
    }

    fn word(&mut self, [column, row]: Cell) -> &mut String {
        &mut self.rows[row as usize][column as usize]
    }

    fn text(&self) -> String {
        let width = |column: usize| {
            let widest = self.rows.iter().map(|row| row[column].chars().count()).max();
            widest.unwrap_or(0).max(usize::from(column > 0))
        };
        let widths = (0..self.rows[0].len()).map(width).collect_vec();
        let line = |row: &Vec<String>| {
            let words = row.iter().zip(&widths).filter(|(_, width)| **width > 0);
            let line = words.map(|(word, &width)| format!("{word:width$}")).join(" ");
            line.trim_end().to_owned()
        };
        self.rows.iter().map(line).join("\n").trim_matches('\n').to_owned() + "\n"
    }
}
