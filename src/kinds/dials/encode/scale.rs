//! Rescales the numbers that can show, so that they are small and never negative.

use std::iter::zip;
use std::ops::RangeInclusive;

use crate::kinds::dials::dial::Number;
use crate::kinds::dials::stack::Stack;

/// Unary sums take clauses by the square of the numbers. Past this many for each place, adders
/// are the better choice, though they propagate less.
const MOST_CLAUSES_PER_PLACE: f64 = 25_000.0;

/// A number counts as the *units* by which it exceeds the least that its ring can show.
pub(super) struct Scale {
    least: Vec<Number>,
    /// The greatest common divisor of all those differences.
    unit: Number,
    /// The most units in each ring.
    pub most: Vec<Number>,
    /// The target in units, or why no column can make it.
    pub target: Result<Number, String>,
}

/// The numbers of `ring` on each dial down to the first without a hole in it. If all have a hole,
/// 0 can show too.
fn can_show(stack: &Stack, ring: usize) -> Vec<Number> {
    let mut numbers = Vec::new();
    for places in stack.dials.iter().filter_map(|dial| dial.ring(ring)) {
        numbers.extend(places.iter().flatten());
        if !places.contains(&None) {
            return numbers;
        }
    }
    numbers.push(0);
    numbers
}

impl Scale {
    pub fn new(stack: &Stack) -> Self {
        let rings: Vec<Vec<Number>> = (0..stack.rings).map(|ring| can_show(stack, ring)).collect();
        let least_of =
            |numbers: &Vec<Number>| numbers.iter().copied().fold(Number::MAX, Number::min);
        let least: Vec<Number> = rings.iter().map(least_of).collect();
        let excesses = zip(&rings, &least).map(|(all, least)| all.iter().map(move |it| it - least));
        let unit = excesses.clone().flatten().fold(0, num_integer::gcd).max(1);
        let most: Vec<Number> =
            excesses.map(|excesses| excesses.max().unwrap_or(0) / unit).collect();

        let low: Number = least.iter().sum();
        let high = low + unit * most.iter().sum::<Number>();
        let target = match stack.target {
            target if !(low..=high).contains(&target) => Err(format!(
                "a column sums to at least {low} and at most {high}, never to {target}"
            )),
            target if (target - low) % unit != 0 => {
                Err(format!("a column sums to {low} plus a multiple of {unit}, never to {target}"))
            }
            target => Ok((target - low) / unit),
        };
        Self { least, unit, most, target }
    }

    /// The units of a number that can show in `ring`.
    pub fn units(&self, ring: usize, number: Number) -> Number {
        let excess = number - self.least[ring];
        debug_assert!(
            excess % self.unit == 0 && (0..=self.most[ring]).contains(&(excess / self.unit))
        );
        excess / self.unit
    }

    /// What `rings` may add up to, if the others are to complete `target`.
    pub fn window(&self, rings: RangeInclusive<usize>, target: Number) -> RangeInclusive<Number> {
        let own: Number = self.most[rings].iter().sum();
        let others = self.most.iter().sum::<Number>() - own;
        (target - others).max(0)..=target.min(own)
    }

    /// How many values the [window](Self::window) has.
    pub fn width(&self, rings: RangeInclusive<usize>, target: Number) -> f64 {
        let window = self.window(rings, target);
        (window.end() - window.start() + 1) as f64
    }

    /// The target in units, if it is within reach and the numbers are small enough for unary sums.
    pub fn unary_target(&self) -> Option<Number> {
        let &target = self.target.as_ref().ok()?;
        let rings = self.most.len();
        let adding = (1..rings)
            .map(|ring| 2.0 * self.width(0..=ring - 1, target) * self.width(ring..=ring, target));
        let clauses = self.width(0..=0, target) + adding.sum::<f64>();
        (clauses <= MOST_CLAUSES_PER_PLACE * rings as f64).then_some(target)
    }
}
