//! The one lower bound that the SAT engine and the search share. They share no other logic, so a
//! fault here is the only one that could give both the same wrong optimum.
//!
//! A generator can enter a floor without generators only if that floor holds at most one full load
//! of microchips. So the *excess* microchips above the highest generator block its way, and must be
//! carried down first. encodings/elevator.md defines *slack* and proves the bound.

/// The least slack that it takes to carry `excess` blocking microchips out of the way.
pub(super) fn slack_to_unblock(excess: i64, capacity: i64, elevator_is_there: bool) -> i64 {
    if elevator_is_there {
        (excess - 1).max(2 * excess - capacity - 1).max(0)
    } else {
        2 * excess.max(0)
    }
}
