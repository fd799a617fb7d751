//! A maze: junctions, the pipes between their exits, a source, and what the water must get to.
//!
//! A board may have millions of tiles, so a junction and a pipe are each stored in eight bytes.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use super::valve::{MAX_EXITS, Valve};
use crate::{Cube, Rules, plain};

/// The most junctions that a maze may have: a board of 2048x2048 fits.
pub(crate) const MAX_JUNCTIONS: usize = 4_200_000;

const _: () = assert!(MAX_JUNCTIONS * MAX_EXITS < u32::MAX as usize, "an exit must pack");

/// A junction's place in the maze's list.
pub(crate) type JunctionId = usize;

/// One of a junction's exits, which are numbered clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Exit {
    pub junction: JunctionId,
    pub number: usize,
}

impl Exit {
    pub fn new(junction: JunctionId, number: usize) -> Self {
        Self { junction, number }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.junction, self.number)
    }
}

/// A pipe joins two different exits, perhaps of one junction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pipe {
    pub from: Exit,
    pub to: Exit,
    pub one_way: bool,
}

impl Pipe {
    pub fn two_way(from: Exit, to: Exit) -> Self {
        Self { from, to, one_way: false }
    }

    pub fn ends(self) -> [Exit; 2] {
        [self.from, self.to]
    }
}

/// Where the water starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaterSource {
    /// This exit is wet whatever the spins.
    Exit(Exit),
    /// Every exit of this junction whose port feeds anything is wet.
    Junction(JunctionId),
}

impl WaterSource {
    pub fn junction(self) -> JunctionId {
        match self {
            Self::Exit(exit) => exit.junction,
            Self::Junction(junction) => junction,
        }
    }
}

/// Something that a solution must get wet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The exit at either end of a sprinkler's pipe.
    Sprinkler([Exit; 2]),
    /// Any exit of a junction.
    Reach(JunctionId),
}

/// A valve maze: spin the valves so that water from the source hits every sprinkler.
///
/// Whoever builds one sees to it that every exit named exists, that no exit has two pipes, and
/// that every sprinkler is on a pipe.
#[derive(Clone, Debug)]
pub struct Maze {
    pub(crate) junctions: Junctions,
    pub(crate) pipes: Pipes,
    pub(crate) source: WaterSource,
    /// The two ends of each sprinkler's pipe, in either order.
    pub(crate) sprinklers: Vec<[Exit; 2]>,
    pub(crate) reach: Vec<JunctionId>,
    /// Whether the goal is Infinity Loop's: every arm meets an arm. There is then no water, so the
    /// source means nothing, and there are no sprinklers, one-way pipes or junctions to reach.
    pub(crate) is_loop: bool,
    pub(crate) origin: Origin,
}

/// How a maze was given, which changes none of its solutions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The rules that the caller set.
    pub rules: Rules,
    pub is_list_of_pieces: bool,
}

impl PartialEq for Maze {
    fn eq(&self, other: &Self) -> bool {
        (&self.junctions, &self.pipes, self.source)
            == (&other.junctions, &other.pipes, other.source)
            && (&self.sprinklers, &self.reach) == (&other.sprinklers, &other.reach)
            && self.is_loop == other.is_loop
    }
}

impl Maze {
    /// A maze that has no goal yet.
    pub(crate) fn new(junctions: Junctions, pipes: Pipes, source: WaterSource) -> Self {
        let (sprinklers, reach, origin) = Default::default();
        Self { junctions, pipes, source, sprinklers, reach, is_loop: false, origin }
    }

    /// A maze of tiles under the goal `loop`, or else under the goal `net`.
    pub(crate) fn with_goal(mut self, is_loop: bool) -> Self {
        if is_loop {
            self.reach.clear();
        } else if self.is_loop {
            let has_arms = |&junction: &JunctionId| !self.valve(junction).is_dead_end();
            self.reach = (0..self.junctions.len()).filter(has_arms).collect();
        }
        Self { is_loop, ..self }
    }

    pub(crate) fn valve(&self, junction: JunctionId) -> &Valve {
        self.junctions.valve(junction)
    }

    pub(crate) fn exits_of(&self, junction: JunctionId) -> impl Iterator<Item = Exit> + use<> {
        (0..self.valve(junction).exits()).map(move |number| Exit::new(junction, number))
    }

    /// Every exit, in ascending order.
    pub(crate) fn exits(&self) -> impl Iterator<Item = Exit> + '_ {
        (0..self.junctions.len()).flat_map(|junction| self.exits_of(junction))
    }

    /// Each way that water can take along a pipe: the exit it leaves by and the one it enters by.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Exit, Exit)> + '_ {
        self.pipes.iter().flat_map(|pipe| {
            let back = (!pipe.one_way).then_some((pipe.to, pipe.from));
            std::iter::once((pipe.from, pipe.to)).chain(back)
        })
    }

    /// The exits that have no pipe, in ascending order.
    pub(crate) fn loose_exits(&self) -> impl Iterator<Item = Exit> + '_ {
        let index = |exit| self.junctions.exit_index(exit);
        let piped: FixedBitSet =
            self.pipes.iter().flat_map(|pipe| pipe.ends().map(index)).collect();
        self.exits().filter(move |&exit| !piped.contains(index(exit)))
    }

    /// A table of where the water goes that leaves by each exit.
    pub(crate) fn far_ends(&self) -> FarEnds<'_> {
        let mut ends = vec![None; self.junctions.exit_count()];
        self.runs().for_each(|(from, to)| ends[self.junctions.exit_index(from)] = Some(to.into()));
        FarEnds { junctions: &self.junctions, ends }
    }

    /// The sprinklers, then the junctions to reach.
    pub(crate) fn goals(&self) -> impl Iterator<Item = Goal> + '_ {
        let sprinklers = self.sprinklers.iter().copied().map(Goal::Sprinkler);
        sprinklers.chain(self.reach.iter().copied().map(Goal::Reach))
    }

    /// In a maze with positions, the first junction that has none or shares one, and words for that.
    pub(crate) fn misplaced(&self) -> Option<(JunctionId, String)> {
        self.junctions.iter().find(|junction| junction.at.is_some())?;
        let mut taken = FxHashMap::default();
        self.junctions.iter().enumerate().find_map(|(junction, Junction { at, .. })| {
            let fault = match at {
                None => "has no \"at\", though others do".to_owned(),
                Some(at) => {
                    // Adding zero makes -0 and 0 the same.
                    let other =
                        taken.insert(at.map(|number| (number + 0.0).to_bits()), junction)?;
                    format!("has the same \"at\" as junction {}", self.label(other))
                }
            };
            Some((junction, format!("junction {} {fault}", self.label(junction))))
        })
    }

    /// A junction as messages call it: its number, or its name quoted and escaped.
    pub(crate) fn label(&self, junction: JunctionId) -> String {
        match self.junctions.name(junction) {
            Some(name) => format!("{name:?}"),
            None => junction.to_string(),
        }
    }

    pub(crate) fn exit_label(&self, exit: Exit) -> String {
        format!("[{}, {}]", self.label(exit.junction), exit.number)
    }

    /// A goal as messages call it.
    pub(crate) fn goal_label(&self, goal: Goal) -> String {
        match goal {
            Goal::Sprinkler(ends) => {
                let [a, b] = ends.map(|end| self.exit_label(end));
                format!("the sprinkler between {a} and {b}")
            }
            Goal::Reach(junction) => format!("junction {}", self.label(junction)),
        }
    }
}

/// [`Maze::runs`] as a table.
pub(crate) struct FarEnds<'a> {
    junctions: &'a Junctions,
    ends: Vec<Option<PackedExit>>,
}

impl FarEnds<'_> {
    /// The exit that water enters by after it leaves by this one, if a pipe takes it anywhere.
    pub fn of(&self, exit: Exit) -> Option<Exit> {
        self.ends[self.junctions.exit_index(exit)].map(Exit::from)
    }
}

/// A spin for every junction, and where the water then runs.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Setting {
    /// How many notches each valve is turned counterclockwise.
    pub spins: Vec<usize>,
    /// The wet exits as `[junction, exit]`, ascending. A result from elsewhere may leave them out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wet: Option<Vec<[usize; 2]>>,
}

/// A junction, as it is added to a maze or read from one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Junction<'a> {
    pub valve: &'a Valve,
    /// This may be any text, so escape it before showing it.
    pub name: Option<&'a str>,
    /// Where pictures put it: finite `[x, y]`, with y growing downwards.
    pub at: Option<[f64; 2]>,
}

impl<'a> From<&'a Valve> for Junction<'a> {
    fn from(valve: &'a Valve) -> Self {
        Self { valve, name: None, at: None }
    }
}

#[derive(Clone, Debug)]
enum Positions {
    /// Junctions past the end of the list have none.
    Listed(Vec<Option<[f64; 2]>>),
    /// The junctions fill rows of this length.
    Rows(Lattice, usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Junctions {
    /// Each different valve once.
    shapes: Vec<Valve>,
    shape_numbers: FxHashMap<Valve, u32>,
    shape_of: Vec<u32>,
    /// For each junction, and for the end of the list, the number of exits before it.
    exits_before: Vec<u32>,
    names: BTreeMap<JunctionId, String>,
    positions: Positions,
    /// Whether they were typed or generated as a grid of tiles, and so are written and shown as one.
    pub has_grid_form: bool,
    /// Whether they were typed as box characters with spaces between most of them.
    pub is_spaced: bool,
}

impl Default for Junctions {
    fn default() -> Self {
        Self {
            shapes: Vec::new(),
            shape_numbers: FxHashMap::default(),
            shape_of: Vec::new(),
            exits_before: vec![0],
            names: BTreeMap::new(),
            positions: Positions::Listed(Vec::new()),
            has_grid_form: false,
            is_spaced: false,
        }
    }
}

impl Junctions {
    /// A grid, row by row. Each of `tiles` is an index into `valves`.
    pub fn in_rows(
        lattice: Lattice,
        width: usize,
        valves: &[Valve],
        tiles: impl Iterator<Item = usize>,
    ) -> Self {
        let mut junctions = Self { positions: Positions::Rows(lattice, width), ..Self::default() };
        let mut shapes = vec![None; valves.len()];
        for tile in tiles {
            let shape = *shapes[tile].get_or_insert_with(|| junctions.intern(&valves[tile]));
            junctions.push_shape(shape);
        }
        junctions
    }

    pub fn push(&mut self, junction: Junction) -> JunctionId {
        let (number, shape) = (self.len(), self.intern(junction.valve));
        self.push_shape(shape);
        self.names.extend(junction.name.map(|name| (number, name.to_owned())));
        if let (Positions::Listed(positions), Some(_)) = (&mut self.positions, junction.at) {
            positions.resize(number, None);
            positions.push(junction.at);
        }
        number
    }

    /// Gives a junction another valve with as many exits.
    pub fn replace_valve(&mut self, junction: JunctionId, valve: &Valve) {
        debug_assert_eq!(valve.exits(), self.valve(junction).exits());
        self.shape_of[junction] = self.intern(valve);
    }

    fn intern(&mut self, valve: &Valve) -> u32 {
        self.shape_numbers.get(valve).copied().unwrap_or_else(|| {
            let shape = self.shapes.len() as u32;
            self.shapes.push(valve.clone());
            self.shape_numbers.insert(valve.clone(), shape);
            shape
        })
    }

    fn push_shape(&mut self, shape: u32) {
        self.exits_before.push((self.exit_count() + self.shapes[shape as usize].exits()) as u32);
        self.shape_of.push(shape);
    }

    pub fn len(&self) -> usize {
        self.shape_of.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Junction<'_>> + Clone {
        (0..self.len()).map(|junction| Junction {
            valve: self.valve(junction),
            name: self.name(junction),
            at: self.position(junction),
        })
    }

    pub fn valve(&self, junction: JunctionId) -> &Valve {
        &self.shapes[self.shape(junction)]
    }

    /// Each different valve once, so that what follows from a valve is worked out once. One that
    /// was [replaced](Self::replace_valve) stays in the list.
    pub fn shapes(&self) -> &[Valve] {
        &self.shapes
    }

    /// The place of the junction's valve in [`shapes`](Self::shapes).
    pub fn shape(&self, junction: JunctionId) -> usize {
        self.shape_of[junction] as usize
    }

    pub fn name(&self, junction: JunctionId) -> Option<&str> {
        self.names.get(&junction).map(String::as_str)
    }

    /// The junction's name, fit to show, or else its number.
    pub fn name_or_number(&self, junction: JunctionId) -> String {
        self.name(junction).map_or_else(|| junction.to_string(), |name| plain(name).into_owned())
    }

    pub fn any_named(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn position(&self, junction: JunctionId) -> Option<[f64; 2]> {
        match &self.positions {
            Positions::Listed(positions) => *positions.get(junction)?,
            Positions::Rows(lattice, width) => Some(lattice.position(*width, junction)),
        }
    }

    /// The number of exits of all junctions.
    pub fn exit_count(&self) -> usize {
        self.exits_before[self.len()] as usize
    }

    /// The exit's place among all exits in ascending order.
    pub fn exit_index(&self, exit: Exit) -> usize {
        self.exits_before[exit.junction] as usize + exit.number
    }

    /// The cube in which every junction may take any of its spins.
    pub fn all_spins(&self) -> Cube {
        Cube::full(self.iter().map(|junction| junction.valve.max_spin as u32))
    }
}

impl PartialEq for Junctions {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pipes {
    two_way: Vec<[PackedExit; 2]>,
    one_way: Vec<[PackedExit; 2]>,
}

impl Pipes {
    pub fn push(&mut self, pipe: Pipe) {
        let list = if pipe.one_way { &mut self.one_way } else { &mut self.two_way };
        list.push([pipe.from.into(), pipe.to.into()]);
    }

    pub fn len(&self) -> usize {
        self.two_way.len() + self.one_way.len()
    }

    pub fn any_one_way(&self) -> bool {
        !self.one_way.is_empty()
    }

    /// The two-way pipes come first.
    pub fn iter(&self) -> impl Iterator<Item = Pipe> + Clone + '_ {
        let unpack = |one_way| {
            move |&[from, to]: &[PackedExit; 2]| Pipe { from: from.into(), to: to.into(), one_way }
        };
        self.two_way.iter().map(unpack(false)).chain(self.one_way.iter().map(unpack(true)))
    }
}

impl FromIterator<Pipe> for Pipes {
    fn from_iter<I: IntoIterator<Item = Pipe>>(all: I) -> Self {
        let mut pipes = Self::default();
        all.into_iter().for_each(|pipe| pipes.push(pipe));
        pipes
    }
}

/// An exit in four bytes, for tables with an entry for each exit or pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PackedExit(NonZeroU32);

impl From<Exit> for PackedExit {
    fn from(exit: Exit) -> Self {
        Self(NonZeroU32::MIN.saturating_add((exit.junction * MAX_EXITS + exit.number) as u32))
    }
}

impl From<PackedExit> for Exit {
    fn from(packed: PackedExit) -> Self {
        let index = packed.0.get() as usize - 1;
        Self::new(index / MAX_EXITS, index % MAX_EXITS)
    }
}
