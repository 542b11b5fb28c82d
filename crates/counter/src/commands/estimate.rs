//! `knights estimate`

use std::time::{Duration, Instant};

use clap::Args;
use knights_board::Watcher;
use knights_census::{Effort, Estimate, estimate};
use serde_json::{Value, json};

use crate::args::question::{QuestionArgs, heading, question_json};
use crate::args::{Format, General, parse_seconds};
use crate::failure::{Ending, Outcome};
use crate::io::output::{self, grouped};
use crate::io::progress::Progress;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    #[command(flatten)]
    question: QuestionArgs,
    /// Sample for this long
    #[arg(long, alias = "time-limit", value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// Try this many random paths; the same seed then gives the same result
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    samples: Option<u64>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let question = arguments.question.resolve()?;
    let effort = arguments.samples.map_or(Effort::Time(arguments.seconds), Effort::Samples);
    let (seed, started) = (general.seed.unwrap_or(0), Instant::now());
    let progress = Progress::new(general.quiet);
    let result = estimate(&question, effort, seed, &progress)?;
    if !result.reliable {
        progress.warn("a few samples carry this estimate, so the count may well lie above the interval; sample for longer");
    }
    drop(progress);
    let path = general.output.as_deref();
    match arguments.format {
        Format::Text => output::write(path, heading(&question) + &in_words(&result, seed))?,
        Format::Json => {
            let mut fields = question_json(&question);
            let logs = [
                ("estimate", result.log10),
                ("low", result.log10_low),
                ("high", result.log10_high),
            ];
            fields.extend(logs.map(|(name, log)| (name.to_owned(), number(log))));
            fields.extend(logs.map(|(name, log)| (format!("log10_{name}"), log.into())));
            let rest = [
                ("reliable", json!(result.reliable)),
                ("reason", json!(result.reason)),
                ("samples", json!(result.samples)),
                ("seed", json!(seed)),
                ("seconds", json!(started.elapsed().as_secs_f64())),
            ];
            let given = rest.into_iter().filter(|(_, value)| !value.is_null());
            fields.extend(given.map(|(name, value)| (name.to_owned(), value)));
            output::write_json(path, &fields.into())?;
        }
    }
    Ok(Ending::Answer)
}

/// The number with this logarithm, without the noise in its last digits; `null` past a double.
fn number(log10: f64) -> Value {
    format!("{:.11e}", 10f64.powf(log10)).parse::<f64>().ok().into()
}

fn in_words(result: &Estimate, seed: u64) -> String {
    if let Some(reason) = &result.reason {
        return format!("Exactly {:.0}: {reason}\n", 10f64.powf(result.log10));
    }
    let [middle, low, high] = [result.log10, result.log10_low, result.log10_high].map(scientific);
    let [down, up] = [result.log10_low, result.log10_high]
        .map(|log| 100.0 * (10f64.powf(log - result.log10) - 1.0));
    format!(
        "About {middle}\n95% interval: {low} to {high} ({down:+.2}%, {up:+.2}%)\n\
         From {} samples with seed {seed}\n",
        grouped(result.samples)
    )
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
