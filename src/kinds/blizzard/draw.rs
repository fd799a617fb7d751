//! The valley in a terminal, and as an SVG in which the walker crosses it among the blizzards.
//!
//! All blizzards of one direction move together, so the picture slides four layers and has no
//! animation per blizzard. Its size is that of the map plus a few bytes a minute.

use std::fmt::Write;

use itertools::Itertools;
use svg::node::element::{Animate, AnimateTransform, Circle, Group, Path, Rectangle, SVG, Use};

use super::valley::{GROUND, Valley, WALL, blizzard};
use crate::grid::{Cell, Direction, Route, Shape};
use crate::picture::{FAINT, GOOD, INK, PAPER, ROUTE, WATER, canvas, label, rounded};
use crate::picture::{Overlay, Sketch};
use crate::{Budget, Result, Style, Tint};

const MOST_TRIPS_SHOWN: usize = 4;
const MOST_MINUTES_SHOWN: usize = 10_000;
/// Beyond this, a blizzard is far smaller than a pixel.
const MOST_CELLS_WITH_BLIZZARDS: usize = 250_000;
const MARK: &str = "#f59f5b";
const TRIP_COLOURS: [&str; 3] = [ROUTE, "#7048e8", GOOD];

/// Each trip's first minute and its cells. What follows the last arrival counts as a trip too.
fn legs<'a>(valley: &Valley, path: &'a [Cell]) -> Vec<(usize, &'a [Cell])> {
    let ends = [0].into_iter().chain(valley.arrivals(path)).chain([path.len().saturating_sub(1)]);
    ends.dedup().tuple_windows().map(|(start, end)| (start, &path[start..=end])).collect()
}

pub(super) fn text(valley: &Valley, route: Option<&Route>, style: &Style) -> String {
    let Some(Route { path }) = route else {
        let tint = |symbol| if matches!(symbol, WALL | GROUND) { Tint::Faint } else { Tint::Water };
        return valley.map.strips(style, |&symbol| (symbol.into(), Some(tint(symbol))));
    };
    let columns = Sketch::columns_per_character(valley.map.shape, style);
    let patch = Shape { width: columns, height: columns.div_ceil(2) };
    // The blizzards are elsewhere every minute, so the map under a route shows none.
    let ground = valley.map.shrunk(patch, |symbols| {
        let walled = symbols.fold(false, |walled, &symbol| walled | (symbol == WALL));
        (if walled { '#' } else { '.' }, Some(Tint::Faint))
    });
    let legs = legs(valley, path);
    let shown = legs.iter().take(MOST_TRIPS_SHOWN).zip(1..).map(|(&(start, cells), number)| {
        let (sketch, end) = (Sketch(cells), start + cells.len() - 1);
        let heading =
            style.paint(Tint::Strong, format_args!("Trip {number}, minutes {start} to {end}"));
        format!("{heading}\n{}{}", sketch.over(&ground, patch, style), sketch.moves(style))
    });
    let rest = (legs.len() > MOST_TRIPS_SHOWN)
        .then(|| format!("... the JSON has all {} trips.\n", legs.len()));
    shown.chain(rest).join("\n")
}

pub(super) fn svg(
    valley: &Valley,
    route: Option<&Route>,
    overlay: Option<Overlay>,
    budget: &Budget,
) -> Result<String> {
    const MARGIN: f64 = 20.0;
    const HEADING: f64 = 52.0;
    budget.check()?;
    let Shape { width, height } = valley.map.shape;
    let unit = (1150.0 / width as f64).min(800.0 / height as f64).min(48.0);
    let whole = route.map_or(&[][..], |route| &route.path);
    let path = &whole[..whole.len().min(MOST_MINUTES_SHOWN + 1)];
    let clock = Clock::new(if path.len() > 1 { path.len() - 1 } else { valley.period().min(600) });

    // From here on a cell is one unit, with its centre at its coordinates.
    let mut scene = Group::new()
        .set(
            "transform",
            format!("translate({MARGIN} {HEADING}) scale({unit:.5}) translate(.5 .5)"),
        )
        .set("stroke-linecap", "round")
        .set("stroke-linejoin", "round")
        .set("data-cells", (width, height))
        .add(walls(valley));
    // An overlay is about all minutes at once, so no one place of the blizzards would fit it.
    if overlay.is_none() && valley.inside().area() <= MOST_CELLS_WITH_BLIZZARDS {
        scene = scene.add(weather(valley, &clock));
    }
    scene = scene.add(trails(valley, path, (2.4 / unit).max(0.09)));

    let (across, down) = (unit * width as f64, unit * height as f64);
    let mut title = title(valley, whole);
    if let Some(overlay) = overlay {
        scene = scene.add(overlay.draw(unit, MARK));
        title += &format!(": {}", overlay.caption());
    }
    let mut picture = canvas(
        across.max(10.0 * title.len() as f64) + 2.0 * MARGIN,
        HEADING + down + 1.5 * MARGIN,
        &title,
    )
    .add(label(MARGIN, 32.0, 17.0, &title).set("font-weight", 600));
    if path.len() > 1 {
        // With these a page can stop the animation at any minute.
        picture = picture
            .set("data-steps", clock.minutes)
            .set("data-step-seconds", clock.seconds_per_minute);
        scene = scene.add(walker(path, (6.5 / unit).max(0.3), &clock));
        picture = picture.add(progress_bar(MARGIN, HEADING + down + 10.0, across, &clock));
    }
    Ok(picture.add(scene).to_string())
}

fn title(valley: &Valley, path: &[Cell]) -> String {
    let valley_name = format!("Blizzard valley, {}", valley.inside());
    let title = match (valley.trips, path.len().saturating_sub(1)) {
        (_, 0) => valley_name,
        (1, minutes) => format!("{valley_name}: across in {minutes} minutes"),
        (trips, minutes) => format!("{valley_name}: {trips} trips in {minutes} minutes"),
    };
    match path.len() > MOST_MINUTES_SHOWN + 1 {
        true => format!("{title} (the first {MOST_MINUTES_SHOWN} shown)"),
        false => title,
    }
}

/// One loop of the animation: the minutes, and then a pause.
struct Clock {
    minutes: usize,
    pause: usize,
    seconds_per_minute: f64,
    duration: String,
}

impl Clock {
    fn new(minutes: usize) -> Self {
        let seconds_per_minute = (40.0 / minutes as f64).clamp(0.12, 0.7);
        let pause = (2.0 / seconds_per_minute) as usize;
        let duration = format!("{}s", rounded((minutes + pause) as f64 * seconds_per_minute));
        Self { minutes, pause, seconds_per_minute, duration }
    }

    fn key_time(&self, minute: usize) -> String {
        format!("{:.6}", minute as f64 / (self.minutes + self.pause) as f64)
    }

    fn sliding(&self, values: String) -> AnimateTransform {
        AnimateTransform::new()
            .set("attributeName", "transform")
            .set("type", "translate")
            .set("values", values)
            .set("dur", &*self.duration)
            .set("repeatCount", "indefinite")
    }
}

fn walls(valley: &Valley) -> Path {
    let Shape { width, height } = valley.inside();
    let frame = format!("M-.5-.5h{}v{}H-.5zM.5.5h{width}v{height}H.5z", width + 2, height + 2);
    let gap = |cell: Cell| format!("M{} {}m-.5-.5h1v1h-1z", cell.column, cell.row);
    let outline = frame + &gap(valley.entrance) + &gap(valley.exit);
    Path::new().set("d", outline).set("fill-rule", "evenodd").set("fill", "#46505c")
}

/// The four layers of blizzards, cut off at the walls.
fn weather(valley: &Valley, clock: &Clock) -> SVG {
    let Shape { width, height } = valley.inside();
    let view = SVG::new()
        .set("x", 0.5)
        .set("y", 0.5)
        .set("width", width)
        .set("height", height)
        .set("viewBox", (0.5, 0.5, width, height))
        .set("fill", "none")
        .set("stroke", WATER)
        .set("stroke-width", 0.11)
        .set("stroke-opacity", 0.6)
        .add(
            Rectangle::new()
                .set("width", width + 1)
                .set("height", height + 1)
                .set("fill", "#edf4fb")
                .set("stroke", "none"),
        );
    Direction::ALL
        .into_iter()
        .fold(view, |view, direction| view.add(wind(valley, direction, clock)))
}

/// One direction's blizzards with a copy behind them, sliding a lap and snapping back.
fn wind(valley: &Valley, direction: Direction, clock: &Clock) -> Group {
    let chevron = [
        "m-.26.13.26-.3.26.3",
        "m-.13-.26.3.26-.3.26",
        "m-.26-.13.26.3.26-.3",
        "m.13-.26-.3.26.3.26",
    ];
    let mut chevrons = String::new();
    for cell in valley.map.shape.cells().filter(|&cell| valley.map[cell] == blizzard(direction)) {
        let _ = write!(chevrons, "M{} {}{}", cell.column, cell.row, chevron[direction as usize]);
    }
    let (down, right) = direction.offset();
    let lap = if down == 0 { valley.inside().width } else { valley.inside().height };
    let mut keys = vec![(clock.key_time(0), 0)];
    for minute in (lap..=clock.minutes).step_by(lap) {
        keys.extend([(clock.key_time(minute), lap), (clock.key_time(minute), 0)]);
    }
    keys.extend(
        [clock.key_time(clock.minutes), "1".into()].map(|time| (time, clock.minutes % lap)),
    );
    let offsets =
        keys.iter().map(|&(_, moved)| format!("{} {}", right * moved as i32, down * moved as i32));
    let slide = clock
        .sliding(offsets.format(";").to_string())
        .set("keyTimes", keys.iter().map(|key| &key.0).join(";"));

    let name = format!("wind{}", direction as u8);
    let copy = Use::new()
        .set("href", format!("#{name}"))
        .set("x", -right * lap as i32)
        .set("y", -down * lap as i32);
    Group::new().add(Path::new().set("id", name).set("d", chevrons)).add(copy).add(slide)
}

/// A line per trip, each a little aside so that none hides another.
fn trails(valley: &Valley, path: &[Cell], thickness: f64) -> Group {
    let trails = Group::new().set("fill", "none").set("stroke-width", rounded(thickness));
    let pens = TRIP_COLOURS.into_iter().zip([0.0, thickness, -thickness]).cycle();
    legs(valley, path).into_iter().zip(pens).fold(
        trails,
        |trails, ((_, cells), (colour, aside))| {
            let line = Path::new().set("d", Sketch(cells).svg_path()).set("stroke", colour);
            trails.add(line.set("transform", format!("translate({0} {0})", rounded(aside))))
        },
    )
}

fn walker(path: &[Cell], radius: f64, clock: &Clock) -> Group {
    let place = |cell: &Cell| format!("{} {}", cell.column, cell.row);
    let resting = std::iter::repeat_n(&path[path.len() - 1], clock.pause);
    let body = Circle::new().set("r", rounded(radius)).set("fill", INK).set("stroke", PAPER);
    Group::new()
        .set("transform", format!("translate({})", place(&path[0])))
        .add(body.set("stroke-width", rounded(radius / 3.0)))
        .add(clock.sliding(path.iter().chain(resting).map(place).join(";")))
}

fn progress_bar(x: f64, y: f64, length: f64, clock: &Clock) -> Group {
    let bar = Rectangle::new().set("x", x).set("y", rounded(y)).set("height", 4).set("rx", 2);
    let growth = Animate::new()
        .set("attributeName", "width")
        .set("values", format!("0;{0};{0}", rounded(length)))
        .set("keyTimes", format!("0;{};1", clock.key_time(clock.minutes)))
        .set("dur", &*clock.duration)
        .set("repeatCount", "indefinite");
    let track = bar.clone().set("width", rounded(length)).set("fill", FAINT).set("opacity", 0.5);
    Group::new().add(track).add(bar.set("width", 0).add(growth))
}
