//! What to try next. In the table, `{memory}` is an option, `{engine frontier}` one with its value,
//! and `{!estimate}` a command. Advice that names what a front end lacks is left out there.

use knights_board::text::{ReadError, Remedy};
use knights_census::{Cause, Engine, Options, Refusal};
use knights_tour::{Attempt, Note, Unsettled};

const YEAR_IN_SECONDS: f64 = 8766.0 * 3600.0;

/// The work that was refused.
#[derive(Clone, Copy)]
pub enum Attempted<'a> {
    /// A count or a table.
    Count {
        /// How it was to be made.
        options: &'a Options,
        /// Whether it was one shard.
        sharded: bool,
    },
    /// A sample.
    Sample,
    /// A recurrence.
    Recurrence {
        /// Whether it had no modulus.
        is_exact: bool,
    },
    /// Anything else.
    Other,
}

/// How a front end writes its options and commands, and so the advice that it gives.
pub trait Spelling {
    /// An option, if the front end has it. The `value` may be empty, or a placeholder in capitals.
    fn option(&self, name: &str, value: &str) -> Option<String>;

    /// A command.
    fn command(&self, name: &str) -> String;

    /// What stands before a complaint about an option's value.
    fn label(&self, name: &str) -> String;

    /// The time limit in force, in seconds, if it is known.
    fn time_limit(&self) -> Option<f64> {
        None
    }

    /// A refusal, and what would help.
    fn advised(&self, refusal: &Refusal, work: Attempted) -> String {
        let advice = [
            other_engine(refusal, work),
            if refusal.is_hopeless() { &[] } else { higher_limit(refusal.cause, work) },
            more_disk(refusal, work),
            other_command(refusal.cause, work),
        ];
        let advice = advice.into_iter().filter_map(|choices| spelled(self, choices));
        advice.fold(refusal.to_string(), |text, next| text + "; " + &next)
    }

    /// How to tell a reader what it had to assume, from a comma or a semicolon on.
    fn for_remedy(&self, remedy: Option<Remedy>) -> String {
        let choices: &[&str] = match remedy {
            Some(Remedy::NameHoles) => &["; name the hole symbols with {hole}"],
            Some(Remedy::GiveBoard) => &[
                ", or give the board with {board} or {board-file}",
                ", or give the board with {board}",
            ],
            Some(Remedy::GiveOtherBoard) => {
                &["; name another with {board} or {board-file}", "; name another with {board}"]
            }
            Some(Remedy::DrawBoard) => {
                &[", or give the board with {board-file}", ", or give the board with {board}"]
            }
            Some(Remedy::GiveForm) => &["; {form} says how to read it"],
            Some(Remedy::GiveGraphFormat) => {
                &["; {graph-format edges}, matrix or neighbours says how to read it"]
            }
            Some(Remedy::GiveFirstLine) => {
                &["; {first-line edge}, heading or sizes says which it is"]
            }
            Some(Remedy::GiveArcs) => &[
                "; {arcs} says the first, and {graph-format neighbours}, or matrix for a triangle, \
                 the second",
            ],
            Some(Remedy::GiveMemory) => &["; raise {memory}"],
            _ => &[],
        };
        spelled(self, choices).unwrap_or_default()
    }

    /// How to get an answer after all, from a semicolon on.
    fn for_unsettled(&self, cause: &Unsettled) -> String {
        let advice = match (cause, self.time_limit()) {
            (Unsettled::Stopped, Some(limit)) => &format!("; raise {{time-limit}} above {limit}"),
            (Unsettled::Stopped, None) => "; raise {time-limit}",
            (Unsettled::RuleFailed(_), _) => "; try another {seed}, or {method auto}",
            _ => "",
        };
        spelled(self, &[advice]).unwrap_or_default()
    }

    /// A whole sentence on how to solve a grid of clues.
    fn for_clues(&self) -> Option<String> {
        spelled(self, &["If these are clues, {!solve} fills in the rest."])
    }

    /// A cause with its advice.
    fn explain(&self, cause: &Unsettled) -> String {
        format!("{cause}{}", self.for_unsettled(cause))
    }

    /// A reader's error with its advice.
    fn unreadable(&self, error: &ReadError) -> String {
        format!("{error}{}", self.for_remedy(error.remedy()))
    }

    /// An attempt's notes, each with its advice.
    fn notes(&self, attempt: &Attempt) -> Vec<String> {
        let advised = |note: &Note| format!("{}{}", note.text, self.for_remedy(note.remedy));
        attempt.notes().iter().map(advised).collect()
    }
}

/// The first of some texts that has only options which the front end knows, in its spelling.
pub(super) fn spelled(spelling: &(impl Spelling + ?Sized), choices: &[&str]) -> Option<String> {
    let word = |(at, part): (usize, &str)| match (part.strip_prefix('!'), part.split_once(' ')) {
        _ if at.is_multiple_of(2) => Some(part.to_owned()),
        (Some(command), _) => Some(spelling.command(command)),
        (_, Some((name, value))) => spelling.option(name, value),
        _ => spelling.option(part, ""),
    };
    choices.iter().find_map(|text| text.split(['{', '}']).enumerate().map(word).collect())
}

type Choices = &'static [&'static str];

fn other_engine(refusal: &Refusal, work: Attempted) -> Choices {
    match (refusal.cause, refusal.engine, work) {
        (Cause::Unswept, ..) => &["leave out {engine}"],
        // The search may have been chosen because the sweep would do worse.
        (cause, Some(Engine::Dfs | Engine::Plain), Attempted::Count { options, .. })
            if options.engine != Engine::Auto || matches!(cause, Cause::Squares { .. }) =>
        {
            &["try {engine frontier}"]
        }
        _ => &[],
    }
}

fn higher_limit(cause: Cause, work: Attempted) -> Choices {
    const MORE_TIME: &str = "{max-hours} sets the limit";
    match (cause, work) {
        (Cause::Memory { .. } | Cause::Time { .. }, Attempted::Recurrence { is_exact: true }) => {
            &["{mod 1000000007} finds the recurrence modulo that prime, with far less work"]
        }
        (Cause::Memory { .. } | Cause::Planning { .. }, _) => &["{memory} sets the budget"],
        (Cause::Time { rough: true, .. }, _) => {
            &["{max-hours} sets the limit and {!predict} predicts the cost"]
        }
        (Cause::Time { cpu_seconds, .. }, Attempted::Count { options, sharded }) => {
            match sharded || options.checkpoint.is_some() || cpu_seconds > YEAR_IN_SECONDS {
                true => &[
                    "{stage} or {shard} divides the work and {max-hours} sets the limit",
                    MORE_TIME,
                ],
                false => &["{checkpoint DIR} or {max-hours} lets it run"],
            }
        }
        (Cause::Time { .. }, _) => &[MORE_TIME],
        (Cause::Starts { .. }, _) => {
            &["without {by-start} or {by-ends}, {from} counts from one square"]
        }
        (Cause::SampleSize { .. }, _) => &["draw fewer at a time, with another {seed} each time"],
        (Cause::NoTourReached { .. }, _) => {
            &["sample for longer, or ask {!exists} whether there is one"]
        }
        _ => &[],
    }
}

fn more_disk(refusal: &Refusal, work: Attempted) -> Choices {
    let would_help = refusal.with_disk.is_some() || matches!(refusal.cause, Cause::Disk { .. });
    match work {
        Attempted::Count { options, .. } if would_help => {
            match options.scratch.is_some() || options.checkpoint.is_some() {
                true => &["{disk} sets the budget of disk, and {scratch DIR} its place"],
                false => &["{scratch DIR} lets layers go to disk"],
            }
        }
        _ => &[],
    }
}

fn other_command(cause: Cause, work: Attempted) -> Choices {
    match (cause, work) {
        (
            Cause::Starts { .. }
            | Cause::Symmetries { .. }
            | Cause::SampleSize { .. }
            | Cause::Unswept,
            _,
        ) => &[],
        (Cause::Squares { .. }, Attempted::Count { .. }) => &[
            "{!estimate} approximates some counts that are out of reach, and {!find} gives one tour",
        ],
        (_, Attempted::Count { .. }) => &["{!estimate} gives an approximate count"],
        (_, Attempted::Sample) => {
            &["{!find} with {seed N} gives varied tours that are not uniform"]
        }
        (_, Attempted::Recurrence { .. } | Attempted::Other) => &[],
    }
}
