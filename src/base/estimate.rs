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
    /// The most frontiers that a sweep of a maze keeps at a time. Unset, the search picks it.
    pub beam: Option<usize>,
}

impl Sampling {
    /// With this seed.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, beam: None }
    }
}

/// About how many solutions there are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The number itself, or the mean of independent unbiased runs.
    pub solutions: BigUint,
    /// The lower end. For any puzzle, the chance of a seed that puts it too high is at most half of
    /// `1 - confidence`.
    pub low: BigUint,
    /// The upper end, if the runs pass the tests for one. Unlike `low` it is not proved.
    pub high: Option<BigUint>,
    /// The share of seeds for which the interval is meant to hold the number; 1 if it is exact.
    pub confidence: f64,
    /// How many runs the mean is of; 0 if the number is exact.
    pub runs: usize,
    /// The beam of those runs; 0 if the number is exact.
    pub beam: usize,
    /// The limit that cut the work short, if one did.
    pub stopped: Option<String>,
}

impl Estimate {
    /// A number that is known.
    pub fn exactly(solutions: BigUint) -> Self {
        let (low, high) = (solutions.clone(), Some(solutions.clone()));
        Self { solutions, low, high, confidence: 1.0, runs: 0, beam: 0, stopped: None }
    }

    /// The estimate of `factor` times as many.
    pub(crate) fn times(self, factor: &BigUint) -> Self {
        let (solutions, low) = (self.solutions * factor, self.low * factor);
        Self { solutions, low, high: self.high.map(|high| high * factor), ..self }
    }

    /// Whether `solutions` is the number itself.
    pub fn is_exact(&self) -> bool {
        self.runs == 0
    }

    /// The estimate, `low` and `high` in writing: in full if exact, and else like `1.834e36`, with
    /// the ends rounded outwards.
    pub fn figures(&self) -> (String, String, Option<String>) {
        let write = |number: &BigUint, rounding| {
            if self.is_exact() { number.to_string() } else { scientific(number, rounding) }
        };
        let high = self.high.as_ref().map(|high| write(high, Rounding::Up));
        (write(&self.solutions, Rounding::Nearest), write(&self.low, Rounding::Down), high)
    }
}

#[derive(Clone, Copy)]
enum Rounding {
    Down,
    Nearest,
    Up,
}

fn scientific(number: &BigUint, rounding: Rounding) -> String {
    const DIGITS: usize = 4;
    let digits = number.to_string();
    if digits.len() <= DIGITS {
        return digits;
    }
    let (kept, rest) = digits.split_at(DIGITS);
    let up = match rounding {
        Rounding::Down => false,
        Rounding::Nearest => rest >= "5",
        Rounding::Up => rest.bytes().any(|digit| digit != b'0'),
    };
    let kept = (kept.parse().unwrap_or(0) + u32::from(up)).to_string();
    format!("{}.{}e{}", &kept[..1], &kept[1..DIGITS], kept.len() + rest.len() - 1)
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

#[test]
fn an_interval_is_rounded_outwards() {
    let figures = |number: u32| Estimate { runs: 1, ..Estimate::exactly(number.into()) }.figures();
    assert_eq!(figures(999_949), ("9.999e5".into(), "9.999e5".into(), Some("1.000e6".into())));
    assert_eq!(figures(123_450), ("1.235e5".into(), "1.234e5".into(), Some("1.235e5".into())));
    assert_eq!(figures(610).0, "610");
}
