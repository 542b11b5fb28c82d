//! Counting a board.

use anyhow::Result;
use knights_board::Watcher;
use knights_board::words::grouped;
use knights_census::{BigUint, Census, Error, Options};
use knights_draw::{Colour, heat, heat_colour};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::board::BoardSpec;

/// The longest count that is begun, as predicted for one core outside a browser.
const COUNT_SECONDS: f64 = 120.0;
/// The same, for the counts from each square: past it the total alone is the better answer.
const HEAT_MAP_SECONDS: f64 = 20.0;

#[derive(Deserialize)]
pub(crate) struct CountSpec {
    board: BoardSpec,
}

impl CountSpec {
    pub(crate) fn run(&self, watcher: &dyn Watcher) -> Result<Value> {
        let count = |by_start, seconds| -> Result<_> {
            let mut question = self.board.question()?;
            question.by_start = by_start;
            let mut options = Options::default();
            options.max_cpu_seconds = Some(seconds);
            Ok(Census::new(&options, watcher).count(&question))
        };
        let report = match count(false, COUNT_SECONDS)? {
            Err(Error::Refused(refusal)) => {
                let hopeless = refusal.is_hopeless();
                return Ok(json!({ "kind": "refused", "hopeless": hopeless }));
            }
            outcome => outcome?,
        };
        // Every closed tour passes through every square, so their heat map would be flat.
        let starts =
            match (!self.board.closed).then(|| count(true, HEAT_MAP_SECONDS)).transpose()? {
                None | Some(Err(Error::Refused(_))) => Vec::new(),
                Some(outcome) => outcome?.by_start.unwrap_or_default(),
            };
        let largest = starts.iter().map(|(_, count)| count).max().cloned().unwrap_or_default();
        let shaded = |(square, count): &(_, BigUint)| {
            let colour = heat_colour(heat(count, &largest));
            let shade = json!({
                "count": grouped(count),
                "fill": css(colour),
                "ink": css(colour.contrasting()),
            });
            (report.question.board().name(*square), shade)
        };
        Ok(json!({
            "kind": "counted",
            "count": grouped(&report.count),
            "convention": report.question.convention(),
            "reason": report.reason,
            "starts": Map::from_iter(starts.iter().map(shaded)),
        }))
    }
}

fn css(Colour(red, green, blue): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
