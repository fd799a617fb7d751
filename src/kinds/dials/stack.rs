//! The puzzle, and a way to turn it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::dial::{Dial, Number};
use super::reading::{Order, Reading};

/// The value of `"order"` in a file that lists the top dial and the innermost ring first, whatever
/// the flags say.
pub(super) const STANDARD_ORDER: &str = "standard";

/// The dials, top first. There is at least one dial, one ring and one column.
#[derive(Clone, Debug)]
pub(crate) struct Stack {
    pub(super) target: Number,
    pub(super) columns: usize,
    pub(super) rings: usize,
    pub(super) dials: Vec<Dial>,
    /// What the flags say of the file.
    pub(super) reading: Reading,
    pub(super) file_states_order: bool,
    /// Whether neither the file nor a rule says that these are dials, or what their target is.
    pub(super) is_guess: bool,
    /// The lists of the file, where they are not `dials`.
    pub(super) typed: Option<Vec<Dial>>,
}

/// The `solution` of a result, or any other way to turn the dials.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub(super) turns: Vec<i64>,
    /// What shows, innermost ring first. It follows from the turns, so a result may leave it out.
    #[serde(default)]
    pub(super) table: Option<Vec<Vec<Number>>>,
}

/// A place on a dial as it was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub dial: usize,
    pub ring: usize,
    pub position: usize,
}

impl Stack {
    /// The dials of a file whose lists [fit](Order::fit) the order that they are read in.
    pub(super) fn new(
        target: Number,
        lists: Vec<Dial>,
        reading: Reading,
        file_states_order: bool,
    ) -> Self {
        let typed = (reading != Reading::default()).then(|| lists.clone());
        let order = if file_states_order { Order::default() } else { reading.order };
        let dials = Reading { order, ..reading }.apply(lists);
        let columns =
            dials.iter().flat_map(|dial| dial.rings.iter().flatten()).next().map_or(0, Vec::len);
        let rings = dials.iter().map(|dial| dial.rings.len()).max().unwrap_or(0);
        debug_assert!(columns > 0 && rings > 0);
        Self { target, columns, rings, dials, reading, file_states_order, is_guess: false, typed }
    }

    pub(super) fn bottom(&self) -> usize {
        self.dials.len() - 1
    }

    /// How many turns a dial has: the bottom one stays still.
    pub(super) fn turns_of(&self, dial: usize) -> usize {
        if dial == self.bottom() { 1 } else { self.columns }
    }

    /// The entry of a dial that a turn brings to a column.
    pub(super) fn entry(&self, dial: usize, turn: usize, ring: usize, column: usize) -> Entry {
        Entry { dial, ring, position: (column + self.columns - turn) % self.columns }
    }

    pub(super) fn get(&self, entry: Entry) -> Option<Number> {
        self.dials[entry.dial].number(entry.ring, entry.position)
    }

    /// An absent ring becomes one of holes first.
    pub(super) fn set(&mut self, entry: Entry, place: Option<Number>) {
        let rings = &mut self.dials[entry.dial].rings;
        rings.resize(rings.len().max(entry.ring + 1), None);
        rings[entry.ring].get_or_insert_with(|| vec![None; self.columns])[entry.position] = place;
    }

    /// The lists as the file has them.
    pub(super) fn lists(&self) -> &[Dial] {
        self.typed.as_deref().unwrap_or(&self.dials)
    }

    /// The order of those lists.
    pub(super) fn file_order(&self) -> Order {
        if self.file_states_order { Order::default() } else { self.reading.order }
    }

    /// The JSON form. Under flags that would reorder it, it says that it is in order already.
    pub(super) fn to_json(&self) -> String {
        let ring = |ring| serde_json::json!(ring).to_string().replace(',', ", ");
        let dials = self
            .dials
            .iter()
            .map(|dial| format!("  [{}]", dial.rings.iter().map(ring).join(",\n   ")));
        let order = (self.reading.order != Order::default())
            .then(|| format!(" \"order\": \"{STANDARD_ORDER}\","));
        format!(
            "{{\"puzzle\": \"dials\", \"target\": {},{} \"dials\": [\n{}\n]}}\n",
            self.target,
            order.unwrap_or_default(),
            dials.format(",\n")
        )
    }
}
