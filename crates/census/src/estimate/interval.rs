//! A confidence interval for the mean of independent estimates.
//!
//! Estimates of a count lean to the right: most fall a little short and a few overshoot by far. A
//! run that misses those few also underrates its own spread, so the usual symmetric interval is
//! too often too low. Hall's cubic transformation of Student's t corrects for the lean. The lean is
//! itself a noisy figure, so the correction may widen either side and never narrows one.

/// The normal distribution's 97.5% point.
const Z: f64 = 1.959_964;
/// With fewer batches than this carrying the mean, the spread itself is not known.
const FEWEST_EFFECTIVE_BATCHES: f64 = 30.0;

/// An unbiased estimate, which is weighed by the number of samples behind it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    pub(super) samples: u64,
    /// The natural logarithm of the estimate.
    pub(super) log_estimate: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) log_mean: f64,
    /// The ends of the interval, as multiples of the mean.
    pub(super) low: f64,
    pub(super) high: f64,
    pub(super) reliable: bool,
}

/// The natural logarithm of the batches' weighted mean.
pub(super) fn log_mean(batches: &[Batch]) -> f64 {
    let largest = batches.iter().map(|batch| batch.log_estimate).fold(f64::MIN, f64::max);
    let scaled = |batch: &Batch| batch.samples as f64 * (batch.log_estimate - largest).exp();
    largest + (batches.iter().map(scaled).sum::<f64>() / total_samples(batches)).ln()
}

fn total_samples(batches: &[Batch]) -> f64 {
    batches.iter().map(|batch| batch.samples as f64).sum()
}

impl Interval {
    /// `None` if every estimate is 0.
    pub(super) fn new(batches: &[Batch]) -> Option<Interval> {
        let (log_mean, total) = (log_mean(batches), total_samples(batches));
        if !log_mean.is_finite() {
            return None;
        }
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            let of = |batch: &Batch| {
                term(batch.samples as f64 / total, (batch.log_estimate - log_mean).exp())
            };
            batches.iter().map(of).sum()
        };
        let freedom = 1.0 / sum(&|weight, _| weight * weight) - 1.0;
        let variance = sum(&|weight, ratio| (weight * (ratio - 1.0)).powi(2));
        let error = (variance * (freedom + 1.0) / freedom).sqrt();
        let lean = sum(&|weight, ratio| (weight * (ratio - 1.0) / error).powi(3)) / 6.0;
        let student = Z + (Z.powi(3) + Z) / (4.0 * freedom);
        let unbend = |t: f64| {
            let bent = ((1.0 + 6.0 * lean * (t - lean)).cbrt() - 1.0) / (2.0 * lean);
            if lean.abs() > 1e-6 { bent } else { t }
        };
        let effective = 1.0 / sum(&|weight, ratio| (weight * ratio).powi(2));
        Some(Interval {
            log_mean,
            low: (1.0 - unbend(student).max(student) * error).max(0.0),
            high: 1.0 - unbend(-student).min(-student) * error,
            reliable: effective >= FEWEST_EFFECTIVE_BATCHES || error < 0.01,
        })
    }
}
