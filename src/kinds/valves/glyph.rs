//! The characters of the grid form, and the valve that each stands for.

use itertools::Itertools;
use smallvec::SmallVec;

use super::valve::Valve;
use crate::grid::{HEAVY_BOXES, LIGHT_BOXES, box_arms};

/// The first line of a maze in the grid form.
pub(super) const HEADING: &str = "valve grid";

/// The sides of a tile, clockwise as exits are numbered.
pub(super) const UP: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const DOWN: usize = 2;
pub(super) const LEFT: usize = 3;
pub(super) const SIDE_NAMES: [&str; 4] = ["up", "right", "down", "left"];

/// For each exit of a junction, the side that it is on.
pub(super) type ExitSides = SmallVec<[usize; 4]>;

/// A one-way pipe, by the side that it leads to.
pub(super) const ARROWS: [char; 4] = ['^', '>', 'v', '<'];

/// A place without a junction.
pub(super) const HOLE: char = '_';

/// The glyphs from 16 on: the three with two groups of arms, and the one for any other valve.
const SPECIAL: [char; 4] = ['╱', '╲', '╪', '◇'];
/// Every glyph in ASCII.
const ASCII: &str = ".urLd|FElJ-W73T+/\\%&";

/// The groups of arms of the tiles that have two.
const DOUBLES: [[u8; 2]; 3] = [[0b0110, 0b1001], [0b0011, 0b1100], [0b0101, 0b1010]];

/// A tile as it is drawn. Below 16 the number is its set of arms: up 1, right 2, down 4, left 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Glyph(u8);

impl Glyph {
    pub const EMPTY: Self = Self(0);
    /// A valve that has no picture.
    pub const OTHER: Self = Self(19);

    pub fn read(mark: char) -> Option<Self> {
        if "o○●·".contains(mark) {
            return Some(Self::EMPTY);
        }
        let special = || Some(16 + SPECIAL.iter().position(|&other| other == mark)?);
        box_arms(mark).or_else(|| Some(ASCII.find(mark).or_else(special)? as u8)).map(Self)
    }

    /// The tile that joins just these sides.
    pub fn joining(sides: impl IntoIterator<Item = usize>) -> Self {
        Self(sides.into_iter().fold(0, |arms, side| arms | 1 << side))
    }

    /// All that have a picture.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::OTHER.0).map(Self)
    }

    pub fn light(self) -> char {
        match usize::from(self.0) {
            0 => '.',
            arms @ ..16 => LIGHT_BOXES[arms],
            special => SPECIAL[special - 16],
        }
    }

    pub fn heavy(self) -> char {
        match usize::from(self.0) {
            0 => '●',
            arms @ ..16 => HEAVY_BOXES[arms],
            _ => self.light(),
        }
    }

    /// The valve of a tile of Net.
    pub fn rigid_valve(self) -> Valve {
        self.valve(&[UP, RIGHT, DOWN, LEFT], true).expect("every side has an exit")
    }

    /// The valve of this tile in a junction with exits at `sides`, unless an arm has no exit there.
    /// With `backflow` an arm feeds itself too, as a lone arm always does.
    pub fn valve(self, sides: &[usize], backflow: bool) -> Option<Valve> {
        let groups = match self.0 {
            arms @ ..16 => [arms, 0],
            double => *DOUBLES.get(usize::from(double) - 16)?,
        };
        let mut offsets = vec![Vec::new(); sides.len()];
        for arms in groups {
            let ports = sides.iter().positions(|side| arms >> side & 1 == 1).collect_vec();
            if ports.len() != arms.count_ones() as usize {
                return None;
            }
            for &port in &ports {
                let fed = ports.iter().filter(|&&to| to != port || backflow || ports.len() == 1);
                offsets[port] = fed.map(|&to| to as i64 - port as i64).collect();
            }
        }
        Some(Valve::new(&offsets).without_repeats())
    }
}

/// What holds for every tile of a grid, unless its note says otherwise.
#[derive(Clone, Copy)]
pub(super) struct Conventions {
    /// Whether an arm feeds itself, as in Net.
    pub backflow: bool,
    /// Whether a junction has exits only where it has pipes, and not on all four sides.
    pub piped_exits: bool,
}

impl Conventions {
    pub const RIGID_TILES: Self = Self { backflow: true, piped_exits: false };

    pub fn sides(self, has_pipe: impl Fn(usize) -> bool) -> ExitSides {
        let all = !self.piped_exits || !(0..4).any(&has_pipe);
        (0..4).filter(|&side| all || has_pipe(side)).collect()
    }
}

pub(super) fn opposite(side: usize) -> usize {
    (side + 2) % 4
}
