//! Results about single tours: finding one, judging an attempt, and Warnsdorff's rule.

mod experiment;
mod finding;
mod verification;

pub use experiment::RuleExperiment;
pub use finding::{Existence, Finding};
pub use verification::{Verification, Verifications};
