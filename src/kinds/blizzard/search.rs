//! Breadth-first search with a bit per cell.
//!
//! The blizzards never react to the walker, so all the cells where it can be at one minute, the
//! *frontier*, follow from those of the minute before by a few shifts and masks. A word holds 32
//! rows of one column, and with AVX2 one instruction moves eight columns.
//!
//! The walker can wait in a gap for ever, so arriving early never hurts and each trip is a search
//! of its own. For the same reason the frontier can only grow from one period of the winds to the
//! next: once it stays the same, the far gap is out of reach for good.
//!
//! A route is traced back through the frontiers. Only the latest *stretch* of minutes is kept
//! whole, and an earlier one is replayed from its first frontier. Stretches double in length
//! whenever there are as many as each has minutes, so memory follows the root of a trip's minutes.

use super::valley::{Valley, blizzard};
use crate::grid::{Cell, Direction, Route, Shape};
use crate::puzzle::{ProvedBy, Verdict};
use crate::{Budget, Cost, Result};

type Word = u32;
/// The rows in a *band*, which has a word for each column.
const BAND: usize = Word::BITS as usize;
/// The words in a vector.
const LANES: usize = 8;
const MINUTES_BETWEEN_CHECKS: usize = 32;

/// A row and a column, counted from 0 inside the walls.
type Inner = (usize, usize);

/// The verdict, and how many states (cells times minutes) were swept.
pub(super) fn quickest_route(valley: &Valley, budget: &Budget) -> (Verdict<Route>, u64) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = avx2::Avx2::detect() {
        #[target_feature(enable = "avx2")]
        fn with_avx2(avx2: avx2::Avx2, valley: &Valley, budget: &Budget) -> (Verdict<Route>, u64) {
            search(avx2, valley, budget)
        }
        // SAFETY: `avx2` exists only if the processor has AVX2.
        return unsafe { with_avx2(avx2, valley, budget) };
    }
    search(Portable, valley, budget)
}

/// Inlined with all of its hot code, so that each caller compiles it for its own instruction set.
#[inline(always)]
fn search(cpu: impl Instructions, valley: &Valley, budget: &Budget) -> (Verdict<Route>, u64) {
    let mut swept = 0;
    let verdict = all_trips(cpu, valley, budget, &mut swept)
        .unwrap_or_else(|limit| Verdict::Stopped { lower_bound: swept as Cost, limit });
    (verdict, swept as u64 * valley.inside().area() as u64)
}

/// Keeps in `swept` the minutes searched so far.
#[inline(always)]
fn all_trips(
    cpu: impl Instructions,
    valley: &Valley,
    budget: &Budget,
    swept: &mut usize,
) -> Result<Verdict<Route>> {
    const WORDS_IN_CACHE: usize = 1 << 17;
    let winds = Winds::new(cpu, valley, budget)?;
    let words = winds.bands * (winds.span + 2);
    let stretch = (WORDS_IN_CACHE / words).clamp(32, 512).next_power_of_two();
    let mut latest = Vec::with_capacity((words * (stretch + 1)).min(2 * WORDS_IN_CACHE));
    latest.resize(words, 0);
    let (checkpoints, start, goal) = Default::default();
    let mut search =
        Search { winds, budget, words, stretch, latest, checkpoints, departure: 0, start, goal };
    let doorstep = |gap: Cell| {
        let row = if gap == valley.entrance { 0 } else { valley.inside().height - 1 };
        (row, gap.column as usize - 1)
    };
    let mut path = vec![valley.entrance];
    for trip in (0..valley.trips).map(|number| valley.trip(number)) {
        (search.departure, search.start, search.goal) =
            (path.len() - 1, doorstep(trip.from), doorstep(trip.to));
        let Some(minutes) = search.flood(valley.period(), swept)? else {
            return Ok(Verdict::Unsolvable(valley.cut_off(trip.to), ProvedBy::Search));
        };
        budget.reserve((path.len() + minutes) as u64 * Route::BYTES_PER_CELL, "the route")?;
        path.reserve(minutes + 1);
        path.resize(path.len() + minutes, trip.from);
        search.trace_back(&mut path[search.departure..])?;
        path.push(trip.to);
        *swept = path.len() - 1;
    }
    Ok(Verdict::Optimal(Route { path }, *swept as Cost, ProvedBy::Search))
}

struct Search<'a, I> {
    winds: Winds<I>,
    budget: &'a Budget,
    /// The length of a frontier: band after band, each with an empty column on either side.
    words: usize,
    /// The minutes in a stretch, a power of two.
    stretch: usize,
    /// The frontiers of the latest stretch.
    latest: Vec<Word>,
    /// The first frontier of each earlier stretch.
    checkpoints: Vec<Box<[Word]>>,
    /// The minute at which the current trip begins.
    departure: usize,
    /// The cells next to the trip's two gaps.
    start: Inner,
    goal: Inner,
}

impl<I: Instructions> Search<'_, I> {
    /// The minutes that it takes to reach the goal, or nothing if it is out of reach.
    #[inline(always)]
    fn flood(&mut self, period: usize, swept: &mut usize) -> Result<Option<usize>> {
        self.latest[..self.words].fill(0);
        self.checkpoints.clear();
        let mut a_period_ago = vec![0; self.words];
        let (mut elapsed, mut period_end) = (0, period);
        loop {
            if elapsed == self.earliest() + self.stretch {
                self.begin_stretch()?;
            }
            let end = period_end.min(self.earliest() + self.stretch);
            let minutes = MINUTES_BETWEEN_CHECKS.min(end - elapsed);
            if let Some(arrival) = self.advance(elapsed, minutes)? {
                return Ok(Some(arrival));
            }
            elapsed += minutes;
            *swept = self.departure + elapsed;
            self.budget.proved(*swept as Cost);
            if elapsed == period_end {
                if self.frontier(elapsed) == a_period_ago {
                    return Ok(None);
                }
                a_period_ago.copy_from_slice(self.frontier(elapsed));
                period_end += period;
            }
        }
    }

    /// Works out the frontiers of the `minutes` after `elapsed`, all in the latest stretch. Stops
    /// early, with its minute, at the first that holds the goal.
    #[inline(always)]
    fn advance(&mut self, elapsed: usize, minutes: usize) -> Result<Option<usize>> {
        self.budget.check()?;
        let (first, words) = (elapsed - self.earliest(), self.words);
        let end = first + minutes + 1;
        if self.latest.len() < end * words {
            self.reserve(end)?;
            self.latest.resize(end * words, 0);
        }
        let (known, later) = self.latest[first * words..end * words].split_at_mut(words);
        let (winds, now, mut previous) = (&self.winds, self.departure + elapsed, &*known);
        let (mut rows, mut columns) = (now % winds.height, now % winds.width);
        for (minute, next) in (elapsed + 1..).zip(later.chunks_exact_mut(words)) {
            rows = if rows + 1 < winds.height { rows + 1 } else { 0 };
            columns = if columns + 1 < winds.width { columns + 1 } else { 0 };
            // Compiled apart, a valley of one band loses half of its bookkeeping.
            match winds.bands {
                1 => winds.step(1, previous, next, (rows, columns), self.start),
                bands => winds.step(bands, previous, next, (rows, columns), self.start),
            }
            if winds.holds(next, self.goal) {
                return Ok(Some(minute));
            }
            previous = next;
        }
        Ok(None)
    }

    /// Writes the walk into `path`, a cell per minute of the trip, which so far waits in the gap.
    #[inline(always)]
    fn trace_back(&mut self, path: &mut [Cell]) -> Result<()> {
        let mut cell = self.goal;
        for elapsed in (1..path.len()).rev() {
            let (row, column) = cell;
            path[elapsed] = Cell::new(row + 1, column + 1);
            if cell == self.start {
                break;
            }
            if elapsed == self.earliest() {
                let first = self.checkpoints.pop().expect("an earlier stretch");
                self.latest[..self.words].copy_from_slice(&first);
                for from in (self.earliest()..elapsed).step_by(MINUTES_BETWEEN_CHECKS) {
                    self.advance(from, MINUTES_BETWEEN_CHECKS.min(elapsed - from))?;
                }
            }
            let (before, up, left) =
                (self.frontier(elapsed - 1), row.saturating_sub(1), column.saturating_sub(1));
            // No processor can predict which neighbour it is, so look at all four and never branch.
            for near in [(row + 1, column), (row, column + 1), (up, column), (row, left)] {
                cell = std::hint::select_unpredictable(self.winds.holds(before, near), near, cell);
            }
        }
        Ok(())
    }

    /// The first minute of the latest stretch.
    fn earliest(&self) -> usize {
        self.checkpoints.len() * self.stretch
    }

    fn frontier(&self, minute: usize) -> &[Word] {
        &self.latest[(minute - self.earliest()) * self.words..][..self.words]
    }

    fn begin_stretch(&mut self) -> Result<()> {
        self.reserve(self.stretch + 2)?;
        self.checkpoints.push(self.latest[..self.words].into());
        self.latest.copy_within(self.stretch * self.words..(self.stretch + 1) * self.words, 0);
        if self.checkpoints.len() == self.stretch {
            self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
            self.stretch *= 2;
        }
        Ok(())
    }

    fn reserve(&self, frontiers: usize) -> Result<()> {
        let words = (frontiers + self.checkpoints.len()) as u64 * self.words as u64;
        self.budget.reserve(words * size_of::<Word>() as u64, "the search")
    }
}

/// The blizzards as bit masks, laid out so that the winds of any minute are plain loads.
struct Winds<I> {
    cpu: I,
    width: usize,
    height: usize,
    bands: usize,
    /// The width, rounded up to whole vectors.
    span: usize,
    /// Bands of `width + span` words, which hold the wind twice side by side and are read from
    /// another column each minute. The rows below the valley count as east winds.
    east: Vec<Word>,
    west: Vec<Word>,
    /// For each row, a band of `span` words that starts there and wraps round.
    south: Vec<Word>,
    north: Vec<Word>,
    /// What lies above the first band and below the last.
    empty: Vec<Word>,
}

impl<I: Instructions> Winds<I> {
    #[inline(always)]
    fn new(cpu: I, valley: &Valley, budget: &Budget) -> Result<Self> {
        let Shape { width, height } = valley.inside();
        let (bands, span) = (height.div_ceil(BAND), width.next_multiple_of(LANES));
        budget.reserve(10 * (height * span) as u64, "the search")?;
        let mut symbols = vec![0; height * span];
        for (row, padded) in symbols.chunks_exact_mut(span).enumerate() {
            padded[..width].copy_from_slice(&valley.map.row(row + 1)[1..=width]);
        }
        let mut east = horizontal(cpu, &symbols, width, span, Direction::Right);
        if height % BAND != 0 {
            for word in &mut east[(bands - 1) * (width + span)..] {
                *word |= Word::MAX << (height % BAND);
            }
        }
        let west = horizontal(cpu, &symbols, width, span, Direction::Left);
        let south = vertical(cpu, &symbols, span, Direction::Down);
        let north = vertical(cpu, &symbols, span, Direction::Up);
        Ok(Self { cpu, width, height, bands, span, east, west, south, north, empty: vec![0; span] })
    }

    /// Whether the frontier has this cell, which may lie one step beyond the east or south side.
    fn holds(&self, frontier: &[Word], (row, column): Inner) -> bool {
        let word = frontier.get(row / BAND * (self.span + 2) + 1 + column);
        word.is_some_and(|word| word & 1 << (row % BAND) != 0)
    }

    /// Fills `next` with the calm cells that are at most a step from `previous` or are the
    /// `doorstep`, next to the gap where the walker may still be waiting. The winds have moved by
    /// `rows` and `columns`.
    #[inline(always)]
    fn step(
        &self,
        bands: usize,
        previous: &[Word],
        next: &mut [Word],
        (rows, columns): (usize, usize),
        doorstep: Inner,
    ) {
        let (span, stride) = (self.span, self.span + 2);
        let wrapped = |row: usize| if row < self.height { row } else { row - self.height };
        for band in 0..bands {
            let (at, sideways) = (band * stride + 1, band * (self.width + span));
            let above = if band > 0 { &previous[at - stride..] } else { &self.empty };
            let below = if band + 1 < bands { &previous[at + stride..] } else { &self.empty };
            let winds = [
                &self.east[sideways + self.width - columns..],
                &self.west[sideways + columns..],
                &self.south[wrapped(band * BAND + self.height - rows) * span..],
                &self.north[wrapped(band * BAND + rows) * span..],
            ];
            let (reached, adjacent) =
                (&mut next[at..][..span + 1], (bands > 1).then_some([above, below]));
            self.cpu.spread(&previous[at - 1..], adjacent, winds, &mut reached[..span]);
            // Emptying the east wall keeps the padding behind it empty too.
            reached[self.width] = 0;
            let (row, column) = doorstep;
            if band == row / BAND {
                let storms = winds.iter().fold(0, |storms, wind| storms | wind[column]);
                reached[column] |= 1 << (row % BAND) & !storms;
            }
        }
    }
}

#[inline(always)]
fn horizontal(
    cpu: impl Instructions,
    symbols: &[u8],
    width: usize,
    span: usize,
    wind: Direction,
) -> Vec<Word> {
    let mut bands = vec![0; symbols.len().div_ceil(BAND * span) * (width + span)];
    for (band, rows) in bands.chunks_exact_mut(width + span).zip(symbols.chunks(BAND * span)) {
        for row in rows.rchunks_exact(span) {
            cpu.push_row(band, row, blizzard(wind));
        }
        band.copy_within(..width, width);
    }
    bands
}

#[inline(always)]
fn vertical(cpu: impl Instructions, symbols: &[u8], span: usize, wind: Direction) -> Vec<Word> {
    let (mut bands, mut window) = (vec![0; symbols.len()], vec![0; span]);
    for row in symbols.chunks_exact(span).take(BAND).rev() {
        cpu.push_row(&mut window, row, blizzard(wind));
    }
    for (band, row) in bands.rchunks_exact_mut(span).zip(symbols.rchunks_exact(span)) {
        cpu.push_row(&mut window, row, blizzard(wind));
        band.copy_from_slice(&window);
    }
    bands
}

/// The two inner loops, over the columns of one band. Their number is a multiple of [`LANES`].
trait Instructions: Copy {
    /// Moves the rows down by one, and sets the top row where `symbols` has `wanted`.
    #[inline(always)]
    fn push_row(self, band: &mut [Word], symbols: &[u8], wanted: u8) {
        for (word, &symbol) in band.iter_mut().zip(symbols) {
            *word = *word << 1 | Word::from(symbol == wanted);
        }
    }

    /// Fills `next` with the cells that have none of the `winds` and are at most a step from
    /// `here`, which starts one column earlier, or from the `adjacent` bands above and below.
    #[inline(always)]
    fn spread(
        self,
        here: &[Word],
        adjacent: Option<[&[Word]; 2]>,
        winds: [&[Word]; 4],
        next: &mut [Word],
    ) {
        let span = next.len();
        let (here, [east, west, south, north]) =
            (&here[..span + 2], winds.map(|wind| &wind[..span]));
        for c in 0..span {
            let middle = here[c + 1];
            let mut near = here[c] | middle | here[c + 2] | middle << 1 | middle >> 1;
            if let Some([above, below]) = adjacent {
                near |= above[c] >> (BAND - 1) | below[c] << (BAND - 1);
            }
            next[c] = near & !(east[c] | west[c] | south[c] | north[c]);
        }
    }
}

#[derive(Clone, Copy)]
struct Portable;

impl Instructions for Portable {}

/// The same loops by hand, since the compiler's own vectors take up to twice as long.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm_cvtsi64_si128, _mm256_andnot_si256 as and_not, _mm256_cmpeq_epi32,
        _mm256_cvtepu8_epi32, _mm256_loadu_si256, _mm256_or_si256 as or, _mm256_set1_epi32,
        _mm256_slli_epi32 as shift_left, _mm256_srli_epi32 as shift_right, _mm256_storeu_si256,
        _mm256_sub_epi32,
    };

    use super::{Instructions, LANES, Word};

    /// Exists only on a processor that has AVX2.
    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            is_x86_feature_detected!("avx2").then_some(Self(()))
        }
    }

    impl Instructions for Avx2 {
        #[inline(always)]
        fn push_row(self, band: &mut [Word], symbols: &[u8], wanted: u8) {
            let vectors = band.as_chunks_mut::<LANES>().0.iter_mut();
            for (words, &symbols) in vectors.zip(symbols.as_chunks::<LANES>().0) {
                // SAFETY: `self` proves AVX2, and `words` is one vector long.
                unsafe {
                    let symbols =
                        _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(symbols)));
                    // A match is all ones, so subtracting it adds one.
                    let matches = _mm256_cmpeq_epi32(symbols, _mm256_set1_epi32(wanted.into()));
                    let pushed = _mm256_sub_epi32(shift_left::<1>(load(words, 0)), matches);
                    _mm256_storeu_si256(words.as_mut_ptr().cast(), pushed);
                }
            }
        }

        #[inline(always)]
        fn spread(
            self,
            here: &[Word],
            adjacent: Option<[&[Word]; 2]>,
            winds: [&[Word]; 4],
            next: &mut [Word],
        ) {
            let span = next.len() / LANES * LANES;
            let (here, [east, west, south, north]) = (&here[..span + 2], winds);
            let [above, below] = adjacent.unwrap_or([here; 2]);
            assert!([east, west, south, north, above, below].iter().all(|it| it.len() >= span));
            for c in (0..span).step_by(LANES) {
                // SAFETY: `self` proves AVX2. `c + LANES <= span`, every slice has `span` words,
                // and `here`, which is read up to two words further, has two more.
                unsafe {
                    let middle = load(here, c + 1);
                    let sideways = or(or(load(here, c), middle), load(here, c + 2));
                    let mut near =
                        or(sideways, or(shift_left::<1>(middle), shift_right::<1>(middle)));
                    if adjacent.is_some() {
                        near = or(near, shift_right::<31>(load(above, c)));
                        near = or(near, shift_left::<31>(load(below, c)));
                    }
                    let storms =
                        or(or(load(east, c), load(west, c)), or(load(south, c), load(north, c)));
                    _mm256_storeu_si256(next.as_mut_ptr().add(c).cast(), and_not(storms, near));
                }
            }
        }
    }

    /// # Safety
    /// The processor has AVX2, and `at + LANES <= words.len()`.
    #[inline(always)]
    unsafe fn load(words: &[Word], at: usize) -> __m256i {
        // SAFETY: the caller's promise.
        unsafe { _mm256_loadu_si256(words.as_ptr().add(at).cast()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Puzzle;
    use crate::{Recipe, Solutions};

    #[test]
    fn portable_instructions_find_what_the_fastest_do() {
        let budget = Budget::default();
        let plain = |(verdict, states): (Verdict<Route>, u64)| {
            (verdict.solution().unwrap().map(|route| route.path), states)
        };
        for (seed, size) in
            (0..).zip([[1, 1], [7, 5], [8, 32], [9, 33], [40, 64], [120, 25], [17, 100]])
        {
            for solutions in [Solutions::Some, Solutions::None] {
                let recipe = Recipe { size: size.into(), seed, solutions, ..Recipe::default() };
                let valley = Valley { trips: 3, ..Valley::generate(&recipe, &budget).unwrap() };
                let portable = plain(search(Portable, &valley, &budget));
                assert_eq!(portable.0.is_some(), solutions == Solutions::Some);
                assert!(portable == plain(quickest_route(&valley, &budget)), "{size:?}");
            }
        }
    }
}
