//! The one lower bound that the SAT engine and the search share. They share no other logic, so a
//! fault here is the only one that could give both the same wrong optimum.
//!
//! A generator can enter a floor without generators only if that floor holds at most one full load
//! of microchips. So microchips above the highest generator block its way, and must be carried
//! down first. encodings/elevator.md defines *slack*, and proves both forms of the bound.

/// Some floors at the top that hold no generator.
#[derive(Clone, Copy, Default)]
pub(super) struct TopFloors {
    floors: i64,
    microchips: i64,
    on_the_lowest: i64,
    has_elevator: bool,
}

impl TopFloors {
    /// These floors and the one below them.
    pub fn and_below(self, microchips: i64, has_elevator: bool) -> Self {
        Self {
            floors: self.floors + 1,
            microchips: self.microchips + microchips,
            on_the_lowest: microchips,
            has_elevator: self.has_elevator || has_elevator,
        }
    }

    /// The microchips beyond a full load for each floor.
    fn excess(self, capacity: i64) -> i64 {
        self.microchips - capacity * self.floors
    }

    /// The least slack that it takes to clear the way. It holds if there are more pairs than
    /// `capacity`, which is at least 2.
    pub fn slack(self, capacity: i64) -> i64 {
        let excess = self.excess(capacity);
        let detours = match self.has_elevator {
            true => (excess - capacity).max(0) - 1,
            false if self.on_the_lowest > capacity => excess.max(capacity - 1),
            false => excess.max(0),
        };
        (excess + self.floors + detours).max(0)
    }

    pub fn weak_slack(self, capacity: i64) -> i64 {
        weak_slack(self.excess(capacity), capacity, self.has_elevator)
    }
}

/// The weak form of [`TopFloors::slack`], which needs only the excess.
pub(super) fn weak_slack(excess: i64, capacity: i64, has_elevator: bool) -> i64 {
    match has_elevator {
        true => (excess - 1).max(2 * excess - capacity - 1).max(0),
        false => 2 * excess.max(0),
    }
}
