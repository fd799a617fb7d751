//! The floors step by step: a small building for each step, in rows.

use svg::node::element::{Circle, Group, Rectangle};
use svg::{Document, Node};

use super::scene::{Scene, scenes};
use crate::counted;
use crate::kinds::elevator::facility::Facility;
use crate::kinds::elevator::place::Item;
use crate::kinds::elevator::plan::Plan;
use crate::picture::{FAINT, INK, ROUTE, canvas, centred_label, label};

const WIDTH: f64 = 1000.0;
const MARGIN: f64 = 24.0;
const GAP: f64 = 14.0;
const CAPTION: f64 = 18.0;
const FLOOR_HEIGHT: f64 = 22.0;
const SHAFT_WIDTH: f64 = 16.0;
const PAIR_WIDTH: f64 = 20.0;
const BARS_WIDTH: f64 = 96.0;
const LEGEND_WIDTH: f64 = 118.0;
/// Floors drawn in all, past which steps are left out.
const MOST_FLOORS_DRAWN: usize = 1000;
/// With more pairs than colours, a floor shows two bars in place of its items.
const COLOURS: [&str; 12] = [
    "#1b7fd1", "#2f9e44", "#d6336c", "#f0a202", "#7048e8", "#0c9fa8", "#8d5a2b", "#82b80f",
    "#364fc7", "#be4bdb", "#6c757d", "#c92a2a",
];

struct Panel<'a> {
    facility: &'a Facility,
    as_bars: bool,
    width: f64,
    height: f64,
}

pub(in crate::kinds::elevator) fn picture(facility: &Facility, plan: Option<&Plan>) -> Document {
    let steps = plan.map_or(0, |plan| plan.steps.len());
    let stride = (steps * facility.floors).div_ceil(MOST_FLOORS_DRAWN).max(1);
    let scenes = scenes(facility, plan, stride);
    let panel = Panel::new(facility);
    let zoom = if scenes.len() == 1 { 2.5 } else { 1.0 };
    let (across, down) = (zoom * panel.width + GAP, zoom * (CAPTION + panel.height) + GAP);
    let per_row = (((WIDTH - 2.0 * MARGIN + GAP) / across) as usize).clamp(1, scenes.len());
    let width =
        (2.0 * MARGIN + per_row as f64 * across - GAP).max(2.0 * MARGIN + 4.0 * LEGEND_WIDTH);

    let mut title = format!(
        "Elevator: {} on {}",
        counted(facility.pairs.len(), "pair"),
        counted(facility.floors, "floor")
    );
    title.extend(plan.map(|_| format!(", {}", counted(steps, "step"))));
    title.extend((stride > 1).then(|| format!(" (one in {stride} is shown)")));
    let (legend, legend_height) = panel.legend(width - 2.0 * MARGIN);
    let top = MARGIN + 28.0 + legend_height;
    let height = top + scenes.len().div_ceil(per_row) as f64 * down - GAP + MARGIN;

    let mut document: Document = canvas(width, height, &title)
        .add(label(MARGIN, MARGIN + 12.0, 18.0, &title).set("font-weight", 600))
        .add(legend.set("transform", format!("translate({MARGIN} {})", MARGIN + 26.0)));
    for (index, (step, scene)) in scenes.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &scenes[index].1).filter(|_| stride == 1);
        let (x, y) = (
            MARGIN + (index % per_row) as f64 * across,
            top + (index / per_row) as f64 * down + zoom * CAPTION,
        );
        document.append(
            panel
                .draw(*step, scene, before)
                .set("transform", format!("translate({x} {y}) scale({zoom})")),
        );
    }
    document
}

/// A plan above a best one, with which it shares its first steps, so many as are `shared`.
pub(in crate::kinds::elevator) fn both(
    facility: &Facility,
    own: &Plan,
    best: &Plan,
    shared: usize,
) -> String {
    const HEADING: f64 = 40.0;
    let lost = format!("This plan leaves the best at step {}", shared + 1);
    let headings = [&*lost, "A best plan with the same steps before that"];
    let (mut parts, mut width, mut height) = (Group::new(), 0.0_f64, 0.0);
    for (plan, heading) in [own, best].into_iter().zip(headings) {
        let part = picture(facility, Some(plan));
        let size = |name: &str| part.get_attributes().and_then(|all| all[name].parse().ok());
        let [across, down] = ["width", "height"].map(|name| size(name).unwrap_or(WIDTH));
        let heading = label(MARGIN, height + HEADING - 6.0, 20.0, heading);
        parts.append(heading.set("fill", ROUTE).set("font-weight", 600));
        parts.append(part.set("y", height + HEADING));
        (width, height) = (width.max(across), height + HEADING + down);
    }
    canvas(width, height, &lost).add(parts).to_string()
}

fn block(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", fill)
}

/// A generator is a disc and a microchip a square, around `x`, `y`.
fn glyph(item: Item, x: f64, y: f64, colour: &str) -> Box<dyn Node> {
    match item {
        Item::Generator => {
            Circle::new().set("cx", x).set("cy", y).set("r", 4.5).set("fill", colour).into()
        }
        Item::Microchip => block(x - 3.5, y - 3.5, 7.0, 7.0, colour).into(),
    }
}

impl<'a> Panel<'a> {
    fn new(facility: &'a Facility) -> Self {
        let as_bars = facility.pairs.len() > COLOURS.len();
        let room =
            if as_bars { BARS_WIDTH } else { PAIR_WIDTH * facility.pairs.len().max(2) as f64 };
        Self {
            facility,
            as_bars,
            width: SHAFT_WIDTH + room + 6.0,
            height: FLOOR_HEIGHT * facility.floors as f64,
        }
    }

    /// The y of a floor's ceiling.
    fn ceiling(&self, floor: usize) -> f64 {
        FLOOR_HEIGHT * (self.facility.top() - floor) as f64
    }

    /// The legend and its height.
    fn legend(&self, width: f64) -> (Group, f64) {
        let shapes = Item::BOTH.map(|item| {
            (item, if self.as_bars { COLOURS[item as usize] } else { INK }, item.noun())
        });
        let named = self.facility.pairs.iter().zip(COLOURS).filter(|_| !self.as_bars);
        let entries = shapes
            .into_iter()
            .chain(named.map(|(pair, colour)| (Item::Generator, colour, &*pair.name)));
        let per_row = (width / LEGEND_WIDTH) as usize;
        let (mut legend, mut y) = (Group::new(), 0.0);
        for (index, (item, colour, name)) in entries.enumerate() {
            let x = (index % per_row) as f64 * LEGEND_WIDTH;
            y = 8.0 + (index / per_row) as f64 * 18.0;
            legend.append(glyph(item, x + 5.0, y, colour));
            legend.append(label(x + 15.0, y + 4.0, 12.0, &format!("{name:.15}")));
        }
        (legend, y + 16.0)
    }

    fn draw(&self, step: usize, scene: &Scene, before: Option<&Scene>) -> Group {
        let caption = match before {
            _ if step == 0 => "start".to_owned(),
            Some(before) => {
                format!("{step} {}", if scene.elevator > before.elevator { "up" } else { "down" })
            }
            None => step.to_string(),
        };
        let mut group = Group::new().add(label(1.0, -4.0, 11.0, &caption));
        for floor in 0..self.facility.floors {
            let (y, has_elevator) = (self.ceiling(floor), floor == scene.elevator);
            group.append(
                block(0.0, y, self.width, FLOOR_HEIGHT, "white")
                    .set("stroke", FAINT)
                    .set("stroke-width", 0.6),
            );
            group.append(block(
                0.0,
                y,
                SHAFT_WIDTH,
                FLOOR_HEIGHT,
                if has_elevator { ROUTE } else { "#e9ecef" },
            ));
            let number = centred_label(
                SHAFT_WIDTH / 2.0,
                y + FLOOR_HEIGHT / 2.0,
                9.0,
                &(floor + 1).to_string(),
            );
            group.append(number.set("fill", if has_elevator { "white" } else { "#868e96" }));
        }
        for item in Item::BOTH {
            if self.as_bars {
                self.add_bars(&mut group, scene, item);
            } else {
                self.add_items(&mut group, scene, before, item);
            }
        }
        group
    }

    /// Those that have just ridden stand on the elevator's colour.
    fn add_items(&self, group: &mut Group, scene: &Scene, before: Option<&Scene>, item: Item) {
        for (index, (pair, colour)) in scene.pairs.iter().zip(COLOURS).enumerate() {
            let floor = pair[item as usize];
            let x = SHAFT_WIDTH + 8.5 + PAIR_WIDTH * index as f64 + 9.5 * f64::from(item as u8);
            let y = self.ceiling(floor);
            if before.is_some_and(|before| before.pairs[index][item as usize] != floor) {
                group.append(
                    block(x - 5.0, y + 1.0, 10.0, FLOOR_HEIGHT - 2.0, ROUTE)
                        .set("opacity", 0.28)
                        .set("rx", 2),
                );
            }
            group.append(glyph(item, x, y + FLOOR_HEIGHT / 2.0, colour));
        }
    }

    fn add_bars(&self, group: &mut Group, scene: &Scene, item: Item) {
        for floor in 0..self.facility.floors {
            let count = scene.pairs.iter().filter(|pair| pair[item as usize] == floor).count();
            if count > 0 {
                let length = ((BARS_WIDTH - 22.0) * count as f64 / scene.pairs.len() as f64).ceil();
                let (x, y) =
                    (SHAFT_WIDTH + 3.0, self.ceiling(floor) + 2.5 + 9.5 * f64::from(item as u8));
                group.append(block(x, y, length, 7.5, COLOURS[item as usize]));
                group.append(label(x + length + 2.0, y + 7.0, 8.5, &count.to_string()));
            }
        }
    }
}
