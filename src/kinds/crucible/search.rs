//! Dijkstra's algorithm over tiles of 32x32 blocks, with vectorised sweeps inside each.
//!
//! The search keeps an *arrival* for each block and axis: the least heat known for ending a run
//! there. Runs alternate between the axes. So a row's vertical arrivals depend only on the
//! horizontal arrivals of other rows, and its horizontal arrivals only on its own vertical ones:
//! both are a few vector loads, and one sweep down the rows follows every route that never goes up.
//!
//! Sweeping a whole map would repeat all its work for every bend that a route makes upwards.
//! Sweeping one tile until it is stable, the tile with the least key first, finishes each in a few
//! visits, so the time follows the number of blocks whatever the route looks like.
//!
//! Heats are 16 bits wide, and the search starts again with wider ones if they run out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::city::{Axis, City, MOST_LOSS, START, route_through};
use crate::grid::{Cell, Route, Shape};
use crate::puzzle::{ProvedBy, Verdict};
use crate::{Budget, Cost, Result};

/// The side of a tile. One of its rows is handled as a value, which stays in vector registers.
const SIDE: usize = 32;
/// Tables up to this size are in the processor's cache anyway.
const CACHED_ENTRIES: usize = 1 << 16;

/// The verdict, and how many arrivals were found.
type Outcome = (Verdict<Route>, u64);

pub(super) fn coolest_route(city: &City, budget: &Budget) -> Outcome {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has just reported AVX2.
        return unsafe { with_avx2(city, budget) };
    }
    portable(city, budget)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2(city: &City, budget: &Budget) -> Outcome {
    portable(city, budget)
}

/// Inlined with all of its hot code, so that each caller compiles it for its own instruction set.
#[inline(always)]
fn portable(city: &City, budget: &Budget) -> Outcome {
    let mut lower_bound = 0;
    let mut outcome = search::<u16>(city, budget, &mut lower_bound);
    if let Ok(None) = outcome {
        outcome = search::<u32>(city, budget, &mut lower_bound);
    }
    if let Ok(None) = outcome {
        outcome = search::<u64>(city, budget, &mut lower_bound);
    }
    match outcome {
        Ok(outcome) => outcome.expect("the grid size limit keeps every heat far below 2^64"),
        Err(limit) => (Verdict::Stopped { lower_bound, limit }, 0),
    }
}

/// Gives nothing if heats of this width are too narrow to tell.
#[inline(always)]
fn search<H: Heat>(
    city: &City,
    budget: &Budget,
    lower_bound: &mut Cost,
) -> Result<Option<Outcome>> {
    let mut storage = Vec::new();
    let mut tables = Tables::<H>::new(city, &mut storage, budget)?;
    let (mut tiles, goal) = (Tiles::<H>::new(city), city.goal());
    let at_goal = |tables: &mut Tables<H>| {
        let arrivals = Axis::BOTH.map(|axis| (*tables.arrival(goal, axis), axis));
        arrivals[0].min(arrivals[1])
    };
    while let Some((key, row, column)) = tiles.pop()
        && key < at_goal(&mut tables).0
    {
        *lower_bound = key.into().max(*lower_bound);
        budget.proved(*lower_bound);
        budget.check()?;
        let rows = row * SIDE..city.loss.shape.height.min((row + 1) * SIDE);
        let next = tiles.peek().map(|(row, column)| (row * SIDE, column * SIDE));
        let lowered = tables.sweep(rows, column * SIDE, next);
        debug_assert!(lowered.iter().all(|&heat| heat >= key), "a key is a lower bound");
        tiles.push_neighbours(row, column, lowered);
    }
    let (states, (heat, axis)) = (tables.count_arrivals(), at_goal(&mut tables));
    let verdict = if heat != H::UNREACHED {
        Verdict::Optimal(trace_back(city, tables, axis), heat.into(), ProvedBy::Search)
    } else if tables.may_have_overflowed() {
        return Ok(None);
    } else {
        Verdict::Unsolvable(city.out_of_reach(), ProvedBy::Search)
    };
    Ok(Some((verdict, states)))
}

/// The queue of tiles to visit: those within a run of an arrival that was lowered since their last
/// visit. A tile's key is the least such arrival, below which a visit can find nothing.
struct Tiles<H> {
    rows: usize,
    columns: usize,
    /// How many tiles away a run can end.
    reach: usize,
    keys: Vec<H>,
    queue: BinaryHeap<Reverse<(H, usize)>>,
}

impl<H: Heat> Tiles<H> {
    fn new(city: &City) -> Self {
        let (Shape { width, height }, (_, max_run)) = (city.loss.shape, city.run_limits());
        let [rows, columns, reach] = [height, width, max_run].map(|blocks| blocks.div_ceil(SIDE));
        let keys = vec![H::UNREACHED; rows * columns];
        let mut tiles = Self { rows, columns, reach, keys, queue: BinaryHeap::new() };
        tiles.push(0, 0, H::from(0));
        tiles.push_neighbours(0, 0, [H::from(0); 4]);
        tiles
    }

    fn pop(&mut self) -> Option<(H, usize, usize)> {
        let (row, column) = self.peek()?;
        let Reverse((key, tile)) = self.queue.pop()?;
        self.keys[tile] = H::UNREACHED;
        Some((key, row, column))
    }

    /// The tile with the least key. Outdated entries before it leave the queue.
    fn peek(&mut self) -> Option<(usize, usize)> {
        loop {
            let &Reverse((key, tile)) = self.queue.peek()?;
            if self.keys[tile] == key {
                return Some((tile / self.columns, tile % self.columns));
            }
            self.queue.pop();
        }
    }

    fn push(&mut self, row: usize, column: usize, key: H) {
        let tile = row * self.columns + column;
        if row < self.rows && column < self.columns && key < self.keys[tile] {
            self.keys[tile] = key;
            self.queue.push(Reverse((key, tile)));
        }
    }

    fn push_neighbours(&mut self, row: usize, column: usize, [top, bottom, left, right]: [H; 4]) {
        for away in 1..=self.reach {
            if away <= row {
                self.push(row - away, column, top);
            }
            if away <= column {
                self.push(row, column - away, left);
            }
            self.push(row + away, column, bottom);
            self.push(row, column + away, right);
        }
    }
}

struct Tables<'a, H> {
    height: usize,
    min_run: usize,
    max_run: usize,
    /// The longest horizontal run, and the number of impassable entries around each row.
    margin: usize,
    stride: usize,
    loss: &'a mut [H],
    horizontal: &'a mut [H],
    vertical: &'a mut [H],
}

impl<'a, H: Heat> Tables<'a, H> {
    /// Lays the three tables out in `storage`, since one allocation is cheaper than three.
    #[inline(always)]
    fn new(city: &City, storage: &'a mut Vec<H>, budget: &Budget) -> Result<Self> {
        let (Shape { width, height }, (min_run, max_run)) = (city.loss.shape, city.run_limits());
        let margin = max_run.min(width - 1);
        let stride = width.next_multiple_of(SIDE) + margin.next_multiple_of(16);
        let entries = margin + height * stride;
        budget.reserve(3 * entries as u64 * size_of::<H>() as u64, "the search")?;
        storage.resize(3 * entries, H::UNREACHED);
        let (loss, arrivals) = storage.split_at_mut(entries);
        let (horizontal, vertical) = arrivals.split_at_mut(entries);
        for (padded, row) in loss[margin..].chunks_mut(stride).zip(city.loss.values.chunks(width)) {
            for (entry, &digit) in padded.iter_mut().zip(row) {
                *entry = digit.into();
            }
        }
        (horizontal[margin], vertical[margin]) = (0.into(), 0.into());
        Ok(Self { height, min_run, max_run, margin, stride, loss, horizontal, vertical })
    }

    fn index(&self, row: usize, column: usize) -> usize {
        self.margin + row * self.stride + column
    }

    fn arrival(&mut self, block: Cell, axis: Axis) -> &mut H {
        let at = self.index(block.row as usize, block.column as usize);
        match axis {
            Axis::Horizontal => &mut self.horizontal[at],
            Axis::Vertical => &mut self.vertical[at],
        }
    }

    #[inline(always)]
    fn count_arrivals(&self) -> u64 {
        let mut count = 0;
        for chunk in self.horizontal.chunks(1 << 15).chain(self.vertical.chunks(1 << 15)) {
            // Narrow counts fit more of them into a vector.
            let known: u16 = chunk.iter().map(|&heat| u16::from(heat != H::UNREACHED)).sum();
            count += u64::from(known);
        }
        count
    }

    /// Whether one more run from some arrival might pass what `H` can hold.
    fn may_have_overflowed(&self) -> bool {
        let longest_run = self.max_run.min(self.height.max(self.margin)) as u64;
        let safe = H::UNREACHED.into().saturating_sub(u64::from(MOST_LOSS) * longest_run);
        let mut arrivals = self.horizontal.iter().chain(&*self.vertical);
        arrivals.any(|&heat| heat != H::UNREACHED && heat.into() >= safe)
    }

    /// Sweeps down and up the tile of these `rows` from `column` on, until nothing improves. Gives
    /// the least arrival that it lowered within a run of its top, bottom, left and right side.
    ///
    /// Visits hop along the front, which on a large map misses the cache on every row. So the first
    /// sweep also fetches the tile whose top left corner is `next`.
    #[inline(always)]
    fn sweep(&mut self, rows: Range<usize>, column: usize, next: Option<(usize, usize)>) -> [H; 4] {
        let next = next.filter(|_| self.loss.len() > CACHED_ENTRIES);
        let [mut top, mut bottom, mut sides] = [[H::UNREACHED; SIDE]; 3];
        for sweep in 0.. {
            let mut turned = false;
            for step in 0..rows.len() {
                if let (0, Some((next_row, next_column))) = (sweep, next) {
                    for table in [&*self.loss, self.horizontal, self.vertical] {
                        prefetch(table, self.index(next_row + step, next_column));
                    }
                }
                let (row, towards_origin, room) = if sweep % 2 == 0 {
                    (rows.start + step, -(self.stride as isize), rows.start + step)
                } else {
                    (rows.end - 1 - step, self.stride as isize, self.height - rows.end + step)
                };
                let at = self.index(row, column);
                let arrivals = self.runs(self.horizontal, at, towards_origin, room);
                match improve(self.vertical, at, arrivals) {
                    Some(lowered) => sides = zip(sides, lowered, H::min),
                    // Only the first sweep can gain from the tiles to the left and right.
                    None if sweep > 0 => continue,
                    None => {}
                }
                let from_left = self.runs(self.vertical, at, -1, self.margin);
                let from_right = self.runs(self.vertical, at, 1, self.margin);
                if let Some(lowered) =
                    improve(self.horizontal, at, zip(from_left, from_right, H::min))
                {
                    turned = true;
                    if row - rows.start < self.max_run {
                        top = zip(top, lowered, H::min);
                    }
                    if rows.end - row <= self.max_run {
                        bottom = zip(bottom, lowered, H::min);
                    }
                }
            }
            if sweep > 0 && !turned {
                break;
            }
        }
        let edge = self.max_run.min(SIDE);
        [least(&top), least(&bottom), least(&sides[..edge]), least(&sides[SIDE - edge..])]
    }

    /// The least heat of a run of at most `room` blocks that ends at `at` and starts from `origins`.
    #[inline(always)]
    fn runs(&self, origins: &[H], mut at: usize, towards_origin: isize, room: usize) -> [H; SIDE] {
        let (mut best, mut lost) = ([H::UNREACHED; SIDE], load(self.loss, at));
        for length in 1..self.max_run.min(room) + 1 {
            at = at.wrapping_add_signed(towards_origin);
            if length >= self.min_run {
                best = zip(best, zip(load(origins, at), lost, H::plus), H::min);
            }
            lost = zip(lost, load(self.loss, at), H::plus);
        }
        best
    }
}

/// Follows runs whose heat is exactly the difference of their ends' arrivals back to the start.
/// Runs that cost nothing can lead in a circle, so each arrival is used up as it is passed.
fn trace_back<H: Heat>(city: &City, mut tables: Tables<H>, last_axis: Axis) -> Route {
    let take = |tables: &mut Tables<H>, block, axis| -> (Cell, Axis, Cost) {
        (block, axis, std::mem::replace(tables.arrival(block, axis), H::UNREACHED).into())
    };
    let mut corners = vec![take(&mut tables, city.goal(), last_axis)];
    'corners: while let Some(&(block, axis, heat)) = corners.last().filter(|last| last.0 != START) {
        for backwards in axis.directions() {
            let (mut origin, mut lost) = (block, 0);
            for length in 1..=tables.max_run {
                lost += Cost::from(city.loss[origin]);
                origin = origin.step(backwards);
                if lost > heat || !city.loss.shape.contains(origin) {
                    break;
                }
                let before: Cost = (*tables.arrival(origin, axis.other())).into();
                if length >= tables.min_run && before == heat - lost {
                    corners.push(take(&mut tables, origin, axis.other()));
                    continue 'corners;
                }
            }
        }
        corners.pop();
    }
    route_through(corners.iter().rev().map(|corner| corner.0))
}

/// An unsigned integer whose greatest value means "not reached" and absorbs additions.
trait Heat: Copy + Ord + From<u8> + Into<u64> {
    const UNREACHED: Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! heat {
    ($($integer:ty),*) => {$(
        impl Heat for $integer {
            const UNREACHED: Self = Self::MAX;
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
        }
    )*};
}
heat!(u16, u32, u64);

#[inline(always)]
fn load<H: Heat>(table: &[H], at: usize) -> [H; SIDE] {
    table[at..at + SIDE].try_into().expect("a whole row of a tile")
}

#[inline(always)]
fn zip<H: Heat>(mut row: [H; SIDE], other: [H; SIDE], combine: impl Fn(H, H) -> H) -> [H; SIDE] {
    for lane in 0..SIDE {
        row[lane] = combine(row[lane], other[lane]);
    }
    row
}

#[inline(always)]
fn least<H: Heat>(heats: &[H]) -> H {
    heats.iter().copied().fold(H::UNREACHED, H::min)
}

/// Stores those `heats` that beat the table's and returns them, or `None` if none does.
#[inline(always)]
fn improve<H: Heat>(table: &mut [H], at: usize, heats: [H; SIDE]) -> Option<[H; SIDE]> {
    let old = load(table, at);
    let new = zip(old, heats, H::min);
    if new == old {
        return None;
    }
    table[at..at + SIDE].copy_from_slice(&new);
    Some(zip(new, old, |new, old| if new == old { H::UNREACHED } else { new }))
}

/// Asks the processor for a tile's row at `at` and a few entries on either side.
#[inline(always)]
fn prefetch<H>(table: &[H], at: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in [-8, SIDE as isize - 8, SIDE as isize + 7] {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        let address = table.as_ptr().wrapping_add(at).wrapping_offset(offset);
        // SAFETY: a prefetch reads nothing and is harmless at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (table, at);
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::grid::Grid;

    fn any_map() -> impl Strategy<Value = Grid<u8>> {
        (1..=100_usize, 1..=100_usize).prop_flat_map(|(width, height)| {
            let shape = Shape { width, height };
            vec(0..=9_u8, shape.area()).prop_map(move |values| Grid { shape, values })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(40)
        })]

        #[test]
        fn portable_instructions_and_wider_heats_find_the_same(
            loss in any_map(),
            min_run in 1..=5_u64,
            more in 0..8_u64,
        ) {
            let (city, budget) = (City { loss, runs: min_run..=min_run + more }, Budget::default());
            let plain = |(verdict, _): Outcome| match verdict {
                Verdict::Optimal(route, heat, _) => Some((route.path, heat)),
                other => other.solution().unwrap().and(None),
            };
            let fastest = plain(coolest_route(&city, &budget));
            prop_assert_eq!(&plain(portable(&city, &budget)), &fastest);
            prop_assert_eq!(&plain(search::<u32>(&city, &budget, &mut 0)?.unwrap()), &fastest);
            prop_assert_eq!(&plain(search::<u64>(&city, &budget, &mut 0)?.unwrap()), &fastest);
        }
    }
}
