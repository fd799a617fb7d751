//! What jobs that use chance take and give.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

/// How to estimate or sample. With the puzzle it fixes the result, on any number of cores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sampling {
    /// The seed of all random choices.
    pub seed: u64,
    /// The most states that a sweep of a maze keeps at a time. Unset, the search picks it.
    pub beam: Option<usize>,
}

impl Sampling {
    /// With this seed.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, beam: None }
    }
}

/// What is known of the number of solutions: the number itself, an estimate, or only a lower bound.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The number itself, or the mean of independent unbiased runs. It is never below `at_least`.
    pub solutions: BigUint,
    /// A number that the solutions certainly reach.
    pub at_least: BigUint,
    /// The lower end, which is never below `at_least`. For any puzzle, the chance of a seed that
    /// puts it too high is at most half of `1 - confidence`.
    pub low: BigUint,
    /// The upper end, if the runs pass the tests for one. Unlike `low` it is not proved.
    pub high: Option<BigUint>,
    /// The share of seeds for which the interval is meant to hold the number; 1 without runs.
    pub confidence: f64,
    /// How many runs the mean is of; 0 for an exact number or a mere lower bound.
    pub runs: usize,
    /// The beam of those runs, or 0.
    pub beam: usize,
    /// The limit that cut the work short, or the reason why there is only a lower bound.
    pub stopped: Option<String>,
}

impl Estimate {
    /// A number that is known.
    pub fn exactly(solutions: BigUint) -> Self {
        Self {
            at_least: solutions.clone(),
            low: solutions.clone(),
            high: Some(solutions.clone()),
            solutions,
            confidence: 1.0,
            runs: 0,
            beam: 0,
            stopped: None,
        }
    }

    /// No estimate, for the given reason, but only a number that the solutions certainly reach.
    pub fn lower_bound(at_least: BigUint, reason: String) -> Self {
        Self { high: None, stopped: Some(reason), ..Self::exactly(at_least) }
    }

    /// The estimate of `factor` times as many.
    pub(crate) fn times(self, factor: &BigUint) -> Self {
        let [solutions, at_least, low] =
            [self.solutions, self.at_least, self.low].map(|it| it * factor);
        Self { solutions, at_least, low, high: self.high.map(|high| high * factor), ..self }
    }

    /// The estimate once it is certain that there are at least `bound` solutions.
    ///
    /// A mean below the bound is raised to it if the interval reaches that far. Otherwise the runs
    /// are known to have missed solutions, and say nothing of how many.
    pub(crate) fn knowing(self, bound: BigUint) -> Self {
        if bound <= self.at_least {
            self
        } else if self.runs > 0 && bound <= *self.high.as_ref().unwrap_or(&self.solutions) {
            let (solutions, low) = (self.solutions.max(bound.clone()), self.low.max(bound.clone()));
            Self { solutions, low, at_least: bound, ..self }
        } else {
            let too_low =
                || "the random runs missed too many solutions to estimate from".to_owned();
            Self::lower_bound(bound, self.stopped.unwrap_or_else(too_low))
        }
    }

    /// Whether `solutions` is the number itself.
    pub fn is_exact(&self) -> bool {
        self.runs == 0 && self.stopped.is_none()
    }

    /// Whether `solutions` is the number or an estimate of it, and not merely a lower bound.
    pub fn has_figure(&self) -> bool {
        self.runs > 0 || self.is_exact()
    }

    /// The estimate, `low` and `high` in writing: in full if they are certain, and else like
    /// `1.834e36`, with the ends rounded outwards. No figure is rounded to less than `at_least`.
    pub fn figures(&self) -> (String, String, Option<String>) {
        let write = |number: &BigUint, rounding| {
            let rounded = round(number, rounding);
            match rounding {
                _ if self.runs == 0 => number.to_string(),
                _ if rounded >= self.at_least => scientific(&rounded),
                Rounding::Down => self.at_least.to_string(),
                _ => scientific(&round(number, Rounding::Up)),
            }
        };
        let high = self.high.as_ref().map(|high| write(high, Rounding::Up));
        (write(&self.solutions, Rounding::Nearest), write(&self.low, Rounding::Down), high)
    }
}

/// The significant digits of a figure.
const DIGITS: usize = 4;

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Nearest,
    Up,
}

fn round(number: &BigUint, rounding: Rounding) -> BigUint {
    let unit = BigUint::from(10u32).pow(number.to_string().len().saturating_sub(DIGITS) as u32);
    let added = match rounding {
        Rounding::Down => BigUint::ZERO,
        Rounding::Nearest => &unit / 2u32,
        Rounding::Up => &unit - 1u32,
    };
    (number + added) / &unit * unit
}

fn scientific(rounded: &BigUint) -> String {
    let digits = rounded.to_string();
    if digits.len() <= DIGITS {
        return digits;
    }
    format!("{}.{}e{}", &digits[..1], &digits[1..DIGITS], digits.len() - 1)
}

/// A solution picked at random.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Draw {
    /// The value of each choice.
    pub values: Vec<u32>,
    /// Whether every solution was equally likely. If not, that is only approximately so.
    pub uniform: bool,
}

impl Draw {
    /// The draw of `values`.
    pub fn new(values: Vec<u32>, uniform: bool) -> Self {
        Self { values, uniform }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_runs(low: u32, solutions: u32, high: Option<u32>) -> Estimate {
        let (low, solutions, high) = (low.into(), solutions.into(), high.map(BigUint::from));
        Estimate { low, solutions, high, runs: 40, ..Estimate::exactly(BigUint::ZERO) }
    }

    fn written(solutions: &str, low: &str, high: &str) -> (String, String, Option<String>) {
        (solutions.into(), low.into(), Some(high.into()))
    }

    #[test]
    fn an_interval_is_rounded_outwards() {
        let figures = |number| of_runs(number, number, Some(number)).figures();
        assert_eq!(figures(999_949), written("9.999e5", "9.999e5", "1.000e6"));
        assert_eq!(figures(123_450), written("1.235e5", "1.234e5", "1.235e5"));
        assert_eq!(figures(610).0, "610");
    }

    #[test]
    fn no_figure_is_below_a_certain_bound_even_by_rounding() {
        let figures =
            |bound: u32| of_runs(90_000, 100_000, Some(130_000)).knowing(bound.into()).figures();
        assert_eq!(figures(80_001), written("1.000e5", "9.000e4", "1.300e5"));
        assert_eq!(figures(95_001), written("1.000e5", "95001", "1.300e5"));
        assert_eq!(figures(123_411), written("1.235e5", "123411", "1.300e5"));
    }

    #[test]
    fn runs_that_a_bound_refutes_give_no_estimate() {
        for refuted in [of_runs(5, 10, None), of_runs(5, 10, Some(19))] {
            let left = refuted.knowing(20u32.into());
            assert!(!left.has_figure() && !left.is_exact(), "{left:?}");
            assert_eq!((left.at_least, left.high), (20u32.into(), None));
        }
    }
}
