//! The options that settle what the libraries leave open about a file or a single tour.

use std::time::Duration;

use knights_board::text::{ReadError, Remedy};
use knights_report::tours::Advice;
use knights_tour::Unsettled;

use super::messages;
use crate::failure::Failure;

#[derive(Default)]
pub(crate) struct Flags {
    pub(crate) time_limit: Duration,
}

impl Advice for Flags {
    fn for_remedy(&self, remedy: Remedy) -> String {
        match remedy {
            Remedy::NameHoles => "; name the hole symbols with --hole",
            Remedy::GiveBoard => ", or give the board with --board or --board-file",
            Remedy::GiveOtherBoard => "; name another with --board or --board-file",
            Remedy::DrawBoard => ", or give the board with --board-file",
            Remedy::GiveForm => "; --form says how to read it",
            Remedy::GiveGraphFormat => {
                "; --graph-format edges, matrix or neighbours says how to read it"
            }
            Remedy::GiveFirstLine => "; --first-line edge, heading or sizes says which it is",
            Remedy::GiveArcs => {
                "; --arcs says the first, and --graph-format neighbours, or matrix for a triangle, the second"
            }
            Remedy::GiveMemory => "; raise --memory",
            _ => "",
        }
        .to_owned()
    }

    fn for_unsettled(&self, cause: &Unsettled) -> String {
        match cause {
            Unsettled::Stopped => {
                format!("; raise --time-limit above {}", self.time_limit.as_secs_f64())
            }
            Unsettled::RuleFailed(_) => "; try another --seed, or --method auto".to_owned(),
            _ => String::new(),
        }
    }

    fn for_clues(&self) -> Option<String> {
        Some("If these are clues, `knights solve` fills in the rest.".to_owned())
    }
}

/// The failure for a text that `label` names.
pub(crate) fn unreadable(label: &str, error: &ReadError) -> Failure {
    let advice = error.remedy().map(|remedy| Flags::default().for_remedy(remedy));
    Failure::BadInput(format!("{label}: {error}{}", advice.unwrap_or_default()))
}

/// Says what was assumed about a text, on standard error.
pub(crate) fn show_notes(label: &str, notes: &[String]) {
    for note in notes {
        messages::note(format_args!("{label}: {note}"));
    }
}
