//! A maze for the terminal: its spins, a map or a table of where the water runs, and what stays dry.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::super::board::tiling_on;
use super::super::glyph::HEADING;
use super::super::lattice::Lattice;
use super::super::maze::{Exit, JunctionId, Maze, Setting};
use super::grid::Grid;
use super::grid_form::grid_form;
use super::scene::Scene;
use super::{boxes, hexagons};
use crate::{Style, Tint};

/// Up to this many junctions get a line each.
const TABLE_ROWS: usize = 60;

/// Up to this many unmet goals or loose exits are named.
const MOST_NAMED: usize = 12;

pub(crate) fn describe(maze: &Maze, setting: Option<&Setting>, style: &Style) -> String {
    let scene = Scene::new(maze, setting);
    let (fit, has_grid_form) = (Grid::of(maze), maze.junctions.has_grid_form);
    let grid = fit.as_ref().ok().filter(|grid| has_grid_form || !grid.size.contains(&1));
    // The grid form shows every mark, but it has no water and cannot be cut into strips.
    let typed = (has_grid_form && !scene.is_running).then(|| grid_form(maze).ok()).flatten();
    let typed = typed.filter(|text| text.lines().all(|line| line.width() <= style.width));
    let typed = typed.map(|text| text.trim_start_matches(HEADING).trim_matches('\n').to_owned());
    let hexagons = tiling_on(Lattice::Hexagonal, maze);
    let is_placed =
        hexagons.is_none() && maze.junctions.iter().any(|junction| junction.at.is_some());
    let map = typed.or_else(|| grid.map(|grid| boxes::map(&scene, grid, style)));
    let map = map.or_else(|| hexagons.map(|tiling| hexagons::map(&scene, tiling, style)));
    let misfit = fit.as_ref().err().filter(|_| is_placed && !scene.is_running);
    let named = maze.junctions.any_named();
    let wants_table =
        named || (grid.is_none() && hexagons.is_none() && maze.junctions.len() <= TABLE_ROWS);
    let sections = [
        scene.is_running.then(|| spins(&scene, style)),
        map,
        misfit.map(|misfit| format!("No map: {misfit}. An SVG picture shows any maze.")),
        wants_table.then(|| table(&scene, style)),
        (!scene.is_running && !has_grid_form && hexagons.is_none())
            .then(|| loose_exits(maze, fit.as_ref().ok()))
            .flatten(),
        Some(scene.summary() + "." + &unmet_goals(&scene, style)),
    ];
    sections.into_iter().flatten().join("\n\n") + "\n"
}

/// Where a pipe may have been forgotten. Tiles have such exits all round the border.
fn loose_exits(maze: &Maze, grid: Option<&Grid>) -> Option<String> {
    let is_border = |exit: Exit| {
        maze.valve(exit.junction).exits() == 4 && grid.is_some_and(|grid| !grid.faces_inward(exit))
    };
    let loose = maze.loose_exits().filter(|&exit| !is_border(exit));
    let list = shortened(loose.map(|exit| maze.exit_label(exit)));
    let lines = list.chunks(6).map(|line| line.join(", ")).join(",\n  ");
    (!list.is_empty()).then(|| format!("Exits without a pipe: {lines}"))
}

fn shortened(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut list = items.by_ref().take(MOST_NAMED).collect_vec();
    list.extend(
        Some(items.count()).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more")),
    );
    list
}

/// On one line as `--spins` takes them, or else in numbered rows of tens.
fn spins(scene: &Scene, style: &Style) -> String {
    let heading = style.paint(Tint::Strong, "Spins:");
    let list = scene.spins.iter().take(style.width).join(",");
    if list.len() + "Spins: ".len() <= style.width {
        return format!("{heading} {list}");
    }
    let margin = scene.spins.len().to_string().len();
    let digits = if scene.spins.iter().any(|&spin| spin > 9) { 2 } else { 1 };
    let per_row = 10 * (style.width.saturating_sub(margin) / (10 * (digits + 1) + 1)).clamp(1, 5);
    let mut rows = scene.spins.chunks(per_row).enumerate().map(|(row, spins)| {
        let mut tens = spins
            .chunks(10)
            .map(|ten| ten.iter().format_with(" ", |spin, f| f(&format_args!("{spin:digits$}"))));
        format!(
            "{}  {}",
            style.paint(Tint::Faint, format!("{:margin$}", row * per_row)),
            tens.join("  ")
        )
    });
    format!("{heading} (each row starts at the junction on its left)\n{}", rows.join("\n"))
}

fn table(scene: &Scene, style: &Style) -> String {
    let heading = if scene.is_running {
        ["junction", "spin", "joins", "wet exits"]
    } else {
        ["junction", "spins", "joins at spin 0", ""]
    };
    let rows = (0..scene.maze.junctions.len()).map(|junction| {
        let wet = scene
            .maze
            .exits_of(junction)
            .filter(|&exit| scene.is_wet(exit))
            .map(|exit| exit.number)
            .join(" ");
        let spin = if scene.is_running {
            scene.spins[junction]
        } else {
            scene.maze.valve(junction).max_spin
        };
        let role = if scene.is_source(junction) { " (source)" } else { "" };
        [
            scene.maze.junctions.name_or_number(junction) + role,
            spin.to_string(),
            joins(scene, junction),
            wet,
        ]
    });
    let rows = std::iter::once(heading.map(str::to_owned)).chain(rows).collect_vec();
    let widths = [0, 1, 2].map(|column| {
        rows.iter().map(|row| row[column].width()).filter(|&width| width <= 40).max().unwrap_or(0)
    });
    let mut lines = rows.iter().enumerate().map(|(index, row)| {
        let pad = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2)
        };
        let start: String = row.iter().zip(widths).map(pad).collect();
        match (index, row[3].as_str()) {
            (0, last) => style.paint(Tint::Faint, (start + last).trim_end()),
            (_, "") => start.trim_end().to_owned(),
            (_, wet) => start + &style.paint(Tint::Water, wet),
        }
    });
    lines.join("\n")
}

/// The valve's links, such as `0-1-3` for a tee and `0>2` for one that lets water through one way.
fn joins(scene: &Scene, junction: JunctionId) -> String {
    if let Some(arms) = scene.arms(junction).filter(|arms| arms.len() > 1) {
        return arms.iter().map(|arm| arm.number).join("-");
    }
    let turns_back =
        scene.maze.exits_of(junction).filter(|&exit| scene.feeds(exit, exit)).map(|exit| [exit; 2]);
    let mut links = scene.channels(junction).into_iter().chain(turns_back).map(|[a, b]| {
        match (scene.feeds(a, b), scene.feeds(b, a)) {
            (true, true) if a != b => format!("{}-{}", a.number, b.number),
            (true, _) => format!("{}>{}", a.number, b.number),
            (false, _) => format!("{}>{}", b.number, a.number),
        }
    });
    links.join(" ")
}

fn unmet_goals(scene: &Scene, style: &Style) -> String {
    let unmet = scene.maze.goals().filter(|&goal| scene.is_running && !scene.is_met(goal));
    let loose = scene.loose_arms().map(|exit| format!("at exit {}", scene.maze.exit_label(exit)));
    let lines = shortened(unmet.map(|goal| scene.maze.goal_label(goal)).chain(loose));
    let heading = if scene.maze.is_loop { "Arms that meet none:" } else { "Dry:" };
    if lines.is_empty() {
        String::new()
    } else {
        format!("\n{}\n  {}", style.paint(Tint::Bad, heading), lines.join("\n  "))
    }
}
