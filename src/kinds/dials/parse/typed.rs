//! The lists of a file as they were typed, before they are put in any order.

use crate::kinds::dials::dial::{Dial, LIMIT_ON_NUMBERS, Number, Ring, limit_size};
use crate::kinds::dials::reading::{Misfit, Order};
use crate::{Error, Result, Source};

/// Each `place` is the text that an error points at.
pub(super) struct Typed<'a> {
    pub source: &'a Source,
    pub target: Option<Number>,
    /// Whether a key or a heading says that these are dials.
    pub names_kind: bool,
    /// Whether the file says that it is in the standard order.
    pub states_order: bool,
    pub lists: Vec<Dial>,
    /// The place of each dial's rows.
    pub places: Vec<Vec<&'a str>>,
    order: Order,
}

/// Why a file cannot be read in some order.
pub(super) struct Fault<'a> {
    pub place: &'a str,
    pub error: Error,
}

impl<'a> Typed<'a> {
    pub fn new(source: &'a Source, order: Order) -> Self {
        Self {
            source,
            target: None,
            names_kind: false,
            states_order: false,
            lists: Vec::new(),
            places: Vec::new(),
            order,
        }
    }

    pub fn number(&self, number: Number, place: &str) -> Result<Number> {
        if number.unsigned_abs() > LIMIT_ON_NUMBERS as u64 {
            let error = Error::limit("this number is over the limit of 10^15 either side of zero");
            return Err(self.source.locate(place, error));
        }
        Ok(number)
    }

    pub fn set_target(&mut self, target: Number, place: &str) -> Result<()> {
        match self.target.replace(target) {
            Some(_) => Err(self.source.error_at(place, "the target is given twice")),
            None => Ok(()),
        }
    }

    pub fn add_dial(&mut self, place: &str) -> Result<()> {
        self.lists.push(Dial::default());
        self.places.push(Vec::new());
        limit_size(self.lists.len(), 0, 0).map_err(|error| self.source.locate(place, error))
    }

    /// Adds a row to the last dial.
    pub fn add_row(&mut self, row: Option<Ring>, place: &str) -> Result<()> {
        let (dial, places) =
            self.lists.last_mut().zip(self.places.last_mut()).expect("a dial has begun");
        let entries = row.as_ref().map_or(0, Vec::len);
        dial.rings.push(row);
        places.push(self.source.text_from(place));
        let order = if self.states_order { Order::default() } else { self.order };
        order.limit_size(places.len(), entries).map_err(|error| self.source.locate(place, error))
    }

    pub fn fit(&self, order: Order) -> Result<(), Fault<'a>> {
        order
            .fit(&self.lists)
            .map_err(|Misfit { dial, row, error }| Fault { place: self.places[dial][row], error })
    }

    pub fn require_a_ring(&self) -> Result<(), Fault<'a>> {
        if self.lists.iter().flat_map(Dial::places).next().is_none() {
            return Err(Fault {
                place: self.source.end(),
                error: Error::input("no dial has a ring"),
            });
        }
        Ok(())
    }
}
