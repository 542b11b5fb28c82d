//! What to try after a refusal, in terms of keywords and functions.

use knights_board::text::Remedy;
use knights_census::{Cause, Engine, Refusal};
use knights_report::puzzles::LimitNames;
use knights_report::tours::Advice;
use knights_tour::Unsettled;

pub(crate) const LIMIT_NAMES: LimitNames =
    LimitNames { time: "time_limit", memory: "memory", solutions: "limit" };

/// The work that was refused.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Asked {
    Count,
    Sample,
    Recurrence,
    Other,
}

impl Asked {
    /// A refusal, and what would help.
    pub(crate) fn advised(self, refusal: &Refusal) -> String {
        // The search may have been chosen because the sweep would do worse.
        let is_slow_engine = matches!(
            (refusal.engine, refusal.cause),
            (Some(Engine::Plain), _) | (Some(Engine::Dfs), Cause::Squares { .. })
        );
        let wants_disk = refusal.with_disk.is_some() || matches!(refusal.cause, Cause::Disk { .. });
        let advice = [
            (is_slow_engine && self == Asked::Count).then_some("try engine=\"frontier\""),
            remedy(refusal.cause).filter(|_| !refusal.is_hopeless()),
            (wants_disk && self == Asked::Count)
                .then_some("scratch= names a folder for layers, and disk= sets its budget"),
            self.other_way(refusal.cause),
        ];
        advice.into_iter().flatten().fold(refusal.to_string(), |text, next| text + "; " + next)
    }

    fn other_way(self, cause: Cause) -> Option<&'static str> {
        match (cause, self) {
            (Cause::Starts { .. } | Cause::Symmetries { .. } | Cause::SampleSize { .. }, _) => None,
            (_, Asked::Count) => Some("knights.estimate gives an approximate count"),
            (_, Asked::Sample) => Some("knights.find with seed= gives tours that are not uniform"),
            (_, Asked::Recurrence) => Some("a prime as mod= reaches longer recurrences"),
            (_, Asked::Other) => None,
        }
    }
}

fn remedy(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::Memory { .. } | Cause::Planning { .. } => "memory= sets the budget",
        Cause::Time { .. } => "max_hours= sets the limit",
        Cause::Starts { .. } => "without by_start, start= counts from one square",
        Cause::SampleSize { .. } => "draw fewer at a time, with another seed= each time",
        Cause::NoTourReached { .. } => {
            "sample for longer, or ask knights.exists whether there is one"
        }
        _ => return None,
    })
}

/// The advice on texts and on single tours.
pub(crate) struct InKeywords;

impl Advice for InKeywords {
    fn for_remedy(&self, remedy: Remedy) -> String {
        match remedy {
            Remedy::NameHoles => "; name the hole symbols with hole=",
            Remedy::GiveBoard | Remedy::DrawBoard => ", or give the board with board=",
            Remedy::GiveOtherBoard => "; name another with board=",
            Remedy::GiveForm => "; form= says how to read it",
            _ => "",
        }
        .to_owned()
    }

    fn for_unsettled(&self, cause: &Unsettled) -> String {
        match cause {
            Unsettled::Stopped => "; raise time_limit",
            Unsettled::RuleFailed(_) => "; try another seed=, or method=\"auto\"",
            _ => "",
        }
        .to_owned()
    }

    fn for_clues(&self) -> Option<String> {
        Some("If these are clues, knights.solve fills in the rest.".to_owned())
    }
}
