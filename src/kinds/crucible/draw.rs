//! The route on the map of heat loss, in a terminal and as an SVG.

use std::fmt::Write;

use itertools::Itertools;
use svg::node::element::{Circle, Group, Path, Rectangle};

use super::city::{City, START};
use crate::grid::{Cell, Grid, Route, Shape};
use crate::picture::{INK, PAPER, canvas, centred_label, label, rounded};
use crate::picture::{Overlay, Sketch};
use crate::{Budget, Result, Style, Tint};

/// The colour of each digit, from cool to hot.
const HEAT: [&str; 10] = [
    "#ffffff", "#fff6d8", "#fee9ae", "#fed685", "#fdbb63", "#fb9a4b", "#f3743d", "#e04e37",
    "#bf3036", "#8f1d35",
];
const ROUTE_BLUE: &str = "#1250b8";
/// A larger map is drawn with patches of blocks averaged, since its blocks are smaller than a pixel.
const MOST_PATCHES: usize = 500;
const MARGIN: f64 = 20.0;
const HEADING: f64 = 52.0;

pub(super) fn digit(loss: u8) -> char {
    char::from(b'0' + loss)
}

fn averaged(loss: &Grid<u8>, side: usize) -> Grid<u8> {
    loss.shrunk(Shape { width: side, height: side }, |losses| {
        let (sum, count) =
            losses.fold((0, 0), |(sum, count), &loss| (sum + usize::from(loss), count + 1));
        ((sum + count / 2) / count) as u8
    })
}

pub(super) fn text(city: &City, route: Option<&Route>, style: &Style) -> String {
    let Some(Route { path }) = route else {
        return city.loss.strips(style, |&loss| (digit(loss), (loss < 5).then_some(Tint::Faint)));
    };
    let side = Sketch::columns_per_character(city.loss.shape, style);
    let losses = averaged(&city.loss, side);
    let map = Grid::from_fn(losses.shape, |patch| (digit(losses[patch]), Some(Tint::Faint)));
    let sketch = Sketch(path);
    sketch.over(&map, Shape { width: side, height: side }, style) + &sketch.moves(style)
}

pub(super) fn svg(
    city: &City,
    route: Option<&Route>,
    overlay: Option<Overlay>,
    budget: &Budget,
) -> Result<String> {
    const LEAST_UNIT_WITH_DIGITS: f64 = 16.0;
    budget.check()?;
    let Shape { width, height } = city.loss.shape;
    let unit = (1150.0 / width as f64).min(846.0 / height as f64).min(44.0);
    let unit = if unit > 2.0 { unit.floor() } else { unit };
    let (across, down) = (unit * width as f64, unit * height as f64);

    // Within the scene a block is one unit, with its centre at its coordinates.
    let placing = format!("translate({MARGIN} {HEADING}) scale({unit:.5}) translate(.5 .5)");
    let scene = Group::new().set("transform", placing).set("data-cells", (width, height));
    let mut scene = scene.add(heat_map(&city.loss));
    let mut title = format!("Crucible, {}, runs of {}", city.loss.shape, city.run_rule());
    let mut path = route.map_or(&[][..], |route| &route.path);
    if let Some(overlay) = overlay {
        scene = scene.add(overlay.draw(unit, ROUTE_BLUE));
        title += &format!(": {}", overlay.caption());
    }
    if route.is_some() {
        let entered = path.iter().skip(1).filter_map(|&block| city.loss.get(block));
        title += &format!(": {} heat lost", entered.map(|&loss| u64::from(loss)).sum::<u64>());
        // A line under digits has to be wide enough to carry them.
        let (thickness, radius) =
            if unit < LEAST_UNIT_WITH_DIGITS { (3.5 / unit, 6.0 / unit) } else { (0.56, 0.42) };
        scene = scene.add(line(path, city.goal(), thickness, radius));
    }
    let mut picture = canvas(
        across.max(10.0 * title.len() as f64).max(300.0) + 2.0 * MARGIN,
        HEADING + down + 52.0,
        &title,
    )
    .add(label(MARGIN, 32.0, 17.0, &title).set("font-weight", 600))
    .add(scene)
    .add(legend(HEADING + down + 14.0));
    if let Some(Overlay::Cells(cells)) = overlay {
        // Their digits stand on the route's colour too.
        path = cells;
    }
    if unit >= LEAST_UNIT_WITH_DIGITS {
        picture = picture.add(digits(&city.loss, path, unit));
    }
    Ok(picture.to_string())
}

/// One path per digit, whose strokes are the stretches of a row that have it.
fn heat_map(loss: &Grid<u8>) -> Group {
    let Shape { width, height } = loss.shape;
    let side = width.max(height).div_ceil(MOST_PATCHES).max(1);
    let patches = averaged(loss, side);
    let mut strokes: [String; HEAT.len()] = Default::default();
    for row in 0..patches.shape.height {
        let (mut column, mut pens) = (0, [None; HEAT.len()]);
        for (length, &loss) in patches.row(row).iter().dedup_with_count() {
            let data = &mut strokes[usize::from(loss)];
            let _ = match pens[usize::from(loss)].replace(column + length) {
                Some(pen) => write!(data, "m{} 0h{length}", column - pen),
                None => write!(data, "M{column} {row}h{length}"),
            };
            column += length;
        }
    }
    let stretch =
        (width as f64 / patches.shape.width as f64, height as f64 / patches.shape.height as f64);
    let map = Group::new()
        .set(
            "transform",
            format!("translate(-.5 -.5) scale({:.5} {:.5}) translate(0 .5)", stretch.0, stretch.1),
        )
        .set("shape-rendering", "crispEdges");
    let drawn = strokes.into_iter().zip(HEAT).filter(|(data, _)| !data.is_empty());
    drawn.fold(map, |map, (data, colour)| map.add(Path::new().set("d", data).set("stroke", colour)))
}

fn line(path: &[Cell], goal: Cell, thickness: f64, radius: f64) -> Group {
    let stroke = |colour: &str, thickness: f64| {
        let line = Path::new().set("d", Sketch(path).svg_path()).set("fill", "none");
        line.set("stroke", colour).set("stroke-width", rounded(thickness))
    };
    let end = |block: Cell| {
        Circle::new().set("cx", block.column).set("cy", block.row).set("r", rounded(radius))
    };
    Group::new()
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .set("fill", ROUTE_BLUE)
        .add(stroke(PAPER, thickness / 2.0 + radius))
        .add(stroke(ROUTE_BLUE, thickness))
        .add(end(START))
        .add(end(goal))
}

fn numeral(x: f64, y: f64, size: f64, loss: u8, on_the_route: bool) -> svg::node::element::Text {
    let colour = if on_the_route || loss >= 7 { PAPER } else { INK };
    centred_label(x, y, size, &loss.to_string()).set("fill", colour)
}

fn digits(loss: &Grid<u8>, path: &[Cell], unit: f64) -> Group {
    let mut on_the_route = Grid::from_fn(loss.shape, |_| false);
    path.iter()
        .filter(|&&block| loss.shape.contains(block))
        .for_each(|&block| on_the_route[block] = true);
    let centre = |place: i32| (f64::from(place) + 0.5) * unit;
    loss.shape.cells().fold(Group::new(), |digits, block| {
        let (x, y) = (MARGIN + centre(block.column), HEADING + centre(block.row));
        digits.add(numeral(x, y, 0.45 * unit, loss[block], on_the_route[block]))
    })
}

fn legend(top: f64) -> Group {
    const SIDE: f64 = 20.0;
    let caption = label(MARGIN + 10.0 * SIDE + 10.0, top + 14.5, 13.0, "heat per block");
    (0..).zip(HEAT).fold(Group::new().add(caption), |legend, (loss, colour)| {
        let left = MARGIN + f64::from(loss) * SIDE;
        let swatch = Rectangle::new()
            .set("x", left)
            .set("y", rounded(top))
            .set("width", SIDE)
            .set("height", SIDE);
        legend.add(swatch.set("fill", colour)).add(numeral(
            left + SIDE / 2.0,
            top + SIDE / 2.0,
            12.0,
            loss,
            false,
        ))
    })
}
