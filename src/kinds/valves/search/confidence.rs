//! Confidence bounds on a count, from independent *runs* that are unbiased and never negative.
//!
//! The lower bound is proved for any distribution of the runs, and wherever they are stopped. For a
//! claimed count `m` and a fraction `s`, the product of `1 - s + s x / m` over the runs `x` is a
//! martingale that starts at 1 if `m` is true. So by Ville's inequality it ever reaches `1 / risk`
//! with a probability of at most `risk`. It grows as `m` falls, and the bound is the highest `m` at
//! which it has grown so much. One run gives about Markov's bound, and a hundred that agree give 95%
//! of their mean.
//!
//! No upper bound can be proved, since every run may be all but sure to miss most solutions. The one
//! given here is a diagnostic, from the standard error.

/// The martingale is a mixture: each pair is a fraction `s` and its weight.
const MIXTURE: [(f64, f64); 4] = [(1.0, 0.55), (0.9, 0.15), (0.5, 0.15), (0.1, 0.15)];

/// A standard error means little with fewer runs, or with a wider [spread](Runs::spread).
pub(super) const FEWEST_FOR_HIGH: usize = 32;
pub(super) const WIDEST_SPREAD: f64 = 0.6;

/// Counts overflow a float, so the runs, their mean and the bounds are natural logarithms.
#[derive(Default)]
pub(super) struct Runs(pub Vec<f64>);

fn ln_sum(terms: &[f64]) -> f64 {
    let largest = terms.iter().copied().fold(f64::MIN, f64::max);
    largest + terms.iter().map(|term| (term - largest).exp()).sum::<f64>().ln()
}

impl Runs {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// How many runs found a solution.
    pub fn successes(&self) -> usize {
        self.0.iter().filter(|run| run.is_finite()).count()
    }

    pub fn mean(&self) -> f64 {
        ln_sum(&self.0) - (self.len().max(1) as f64).ln()
    }

    /// The standard deviation over the mean, not as a logarithm, or infinity if it is undefined.
    pub fn spread(&self) -> f64 {
        let mean = self.mean();
        if self.len() < 2 || !mean.is_finite() {
            return f64::INFINITY;
        }
        let squares: f64 = self.0.iter().map(|run| (run - mean).exp_m1().powi(2)).sum();
        (squares / (self.len() - 1) as f64).sqrt()
    }

    /// A number that exceeds the count with a probability of at most `risk`.
    pub fn low(&self, risk: f64) -> f64 {
        let is_refuted = |claim: f64| {
            let martingales = MIXTURE.map(|(fraction, weight)| {
                let factor = |run| ln_sum(&[(1.0 - fraction).ln(), fraction.ln() + run - claim]);
                weight.ln() + self.0.iter().map(factor).sum::<f64>()
            });
            ln_sum(&martingales) >= -risk.ln()
        };
        // The mean is never refuted, and a claim that is far enough below it is.
        let mean = self.mean();
        let (mut refuted, mut standing) = (mean + risk.ln() - self.len() as f64 - 10.0, mean);
        if !mean.is_finite() || !is_refuted(refuted) {
            return f64::NEG_INFINITY;
        }
        for _ in 0..50 {
            let claim = refuted.midpoint(standing);
            if is_refuted(claim) { refuted = claim } else { standing = claim }
        }
        refuted
    }

    /// The mean plus three standard errors, plus `2 / n` of it for what `n` runs may not have met.
    pub fn high(&self) -> Option<f64> {
        let (runs, spread) = (self.len() as f64, self.spread());
        let margin = 3.0 * spread / runs.sqrt() + 2.0 / runs;
        let is_steady = self.len() >= FEWEST_FOR_HIGH && spread <= WIDEST_SPREAD;
        is_steady.then(|| self.mean() + margin.ln_1p())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    /// Runs with a mean of 1: agreeing, mostly dead, and mostly far too low with rare giants.
    #[test]
    fn the_lower_end_holds_for_any_distribution() {
        let mut random = Random::new(1);
        let shapes: [fn(f64) -> f64; 3] = [
            |uniform| 0.5 + uniform,
            |uniform| if uniform < 0.125 { 8.0 } else { 0.0 },
            |uniform| if uniform < 0.01 { 99.01 } else { 0.01 },
        ];
        for (shape, length) in shapes.into_iter().flat_map(|shape| [(shape, 1), (shape, 40)]) {
            let mut runs = || Runs((0..length).map(|_| shape(random.fraction()).ln()).collect());
            let too_high = (0..200).filter(|_| runs().low(0.1) > 0.0).count();
            assert!(too_high <= 20, "{too_high} with {length} runs");
        }
    }

    #[test]
    fn the_lower_end_is_close_where_runs_agree() {
        let low = Runs(vec![1000.0; 100]).low(0.01) - 1000.0;
        assert!((0.95..0.96).contains(&low.exp()), "{low}");
        assert_eq!(Runs(vec![f64::NEG_INFINITY; 3]).low(0.01), f64::NEG_INFINITY);
    }
}
