use std::fmt::{self, Display};

use knights_board::words::grouped;
use knights_census::Estimate;
use serde::Serialize;

use super::Subject;

/// An estimate with its interval. JSON has `null` for a number that is not finite.
#[derive(Serialize)]
pub struct Estimation<'a> {
    #[serde(flatten)]
    subject: Subject,
    estimate: f64,
    low: f64,
    high: f64,
    log10_estimate: f64,
    log10_low: f64,
    log10_high: f64,
    reliable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    samples: u64,
    seed: u64,
    seconds: f64,
}

impl<'a> Estimation<'a> {
    /// The result that shows an estimate, made from `seed` in so many `seconds`.
    pub fn new(subject: Subject, found: &'a Estimate, seed: u64, seconds: f64) -> Self {
        Estimation {
            subject,
            estimate: number(found.log10),
            low: number(found.log10_low),
            high: number(found.log10_high),
            log10_estimate: found.log10,
            log10_low: found.log10_low,
            log10_high: found.log10_high,
            reliable: found.reliable,
            reason: found.reason.as_deref(),
            samples: found.samples,
            seed,
            seconds,
        }
    }
}

impl Display for Estimation<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.subject.code() {
            return writeln!(
                out,
                "{code} {:.4e} {:.4e} {:.4e}",
                self.estimate, self.low, self.high
            );
        }
        write!(out, "{}", self.subject)?;
        if let Some(reason) = self.reason {
            return writeln!(out, "Exactly {:.0}: {reason}", self.estimate);
        }
        let bounds = [self.log10_low, self.log10_high];
        let [low, high] = bounds.map(scientific);
        let [down, up] = bounds.map(|log| 100.0 * (10f64.powf(log - self.log10_estimate) - 1.0));
        writeln!(out, "About {}", scientific(self.log10_estimate))?;
        writeln!(out, "95% interval: {low} to {high} ({down:+.2}%, {up:+.2}%)")?;
        writeln!(out, "From {} samples with seed {}", grouped(self.samples), self.seed)
    }
}

/// The number with this logarithm, without the noise in its last digits.
fn number(log10: f64) -> f64 {
    format!("{:.11e}", 10f64.powf(log10)).parse().unwrap_or(f64::NAN)
}

/// The number with this logarithm, to five digits, at any size.
fn scientific(log10: f64) -> String {
    if log10 < 4.0 {
        return format!("{:.1}", 10f64.powf(log10));
    }
    // Rounding may carry 9.99996 over to 1.0000e1.
    let rounded = format!("{:.4e}", 10f64.powf(log10.fract()));
    let carry = u64::from(rounded.ends_with("e1"));
    format!("{}e{}", &rounded[..6], log10 as u64 + carry)
}
