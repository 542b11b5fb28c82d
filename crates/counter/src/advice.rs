//! What to try after a refusal. The libraries give the cause; only this front end knows its options.

use knights_census::{Cause, Engine, Error, Options, Refusal};

use crate::failure::Failure;

const TRY_ESTIMATE: &str = "`knights estimate` gives an approximate count";
const TRY_FIND: &str = "`knights find --seed N` gives varied tours that are not uniform";
const YEAR_IN_SECONDS: f64 = 8766.0 * 3600.0;

/// The work that was asked for.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    Count { options: &'a Options, sharded: bool },
    Sample,
    Recurrence { is_exact: bool },
    Other,
}

impl Work<'_> {
    /// The failure for an error, with the way on where there is one.
    pub(crate) fn failure(self, error: Error) -> Failure {
        match (error, self) {
            (Error::Board(error), _) => error.into(),
            (Error::Invalid(message), _) => Failure::BadInput(message),
            (Error::Disagreement(message), _) => Failure::ProvenNo(message),
            (Error::Refused(refusal), _) => Failure::Unsettled(self.advised(&refusal)),
            (Error::Stopped, Work::Count { options, .. }) => {
                let way_on = match &options.checkpoint {
                    Some(folder) => format!(
                        "run the same command again to resume from --checkpoint {}",
                        folder.display()
                    ),
                    None => "a run with --checkpoint DIR can resume where it stopped".to_owned(),
                };
                Failure::Interrupted(format!("interrupted; {way_on}"))
            }
            (Error::Storage(message), Work::Count { options, .. })
                if options.checkpoint.is_some() =>
            {
                Failure::Unsettled(format!(
                    "{message}; once that is mended, the same command resumes"
                ))
            }
            (Error::Stopped, _) => knights_board::Stopped.into(),
            (error, _) => Failure::Unsettled(error.to_string()),
        }
    }

    /// A refusal, and what would help.
    pub(crate) fn advised(self, refusal: &Refusal) -> String {
        let other_engine = match (self, refusal.engine) {
            (Work::Count { options, .. }, Some(Engine::Dfs | Engine::Plain)) => {
                options.engine != Engine::Auto || matches!(refusal.cause, Cause::Squares { .. })
            }
            _ => false,
        };
        let advice = [
            other_engine.then_some("try --engine frontier"),
            self.remedy(refusal.cause).filter(|_| !refusal.is_hopeless()),
            self.disk_remedy(refusal),
            self.other_command(refusal.cause),
        ];
        advice.into_iter().flatten().fold(refusal.to_string(), |text, next| text + "; " + next)
    }

    fn disk_remedy(self, refusal: &Refusal) -> Option<&'static str> {
        let Work::Count { options, .. } = self else { return None };
        let has_folder = options.scratch.is_some() || options.checkpoint.is_some();
        (refusal.with_disk.is_some() || matches!(refusal.cause, Cause::Disk { .. })).then_some(
            match has_folder {
                true => "--disk sets the budget of disk, and --scratch DIR its place",
                false => "--scratch DIR lets layers go to disk",
            },
        )
    }

    fn remedy(self, cause: Cause) -> Option<&'static str> {
        Some(match (cause, self) {
            (Cause::Memory { .. } | Cause::Time { .. }, Work::Recurrence { is_exact: true }) => {
                "--mod 1000000007 finds the recurrence modulo that prime, with far less work"
            }
            (Cause::Memory { .. } | Cause::Planning { .. }, _) => "--memory sets the budget",
            (Cause::Time { rough: true, .. }, _) => {
                "--max-hours sets the limit and `count --dry-run` predicts the cost"
            }
            (Cause::Time { cpu_seconds, .. }, Work::Count { options, sharded }) => {
                match sharded || options.checkpoint.is_some() || cpu_seconds > YEAR_IN_SECONDS {
                    true => "--stage or --shard divides the work and --max-hours sets the limit",
                    false => "--checkpoint DIR or --max-hours lets it run",
                }
            }
            (Cause::Time { .. }, _) => "--max-hours sets the limit",
            (Cause::Starts { .. }, _) => {
                "without --by-start or --by-ends, --from counts from one square"
            }
            (Cause::SampleSize { .. }, _) => "draw fewer at a time, with another --seed each time",
            (Cause::NoTourReached { .. }, _) => {
                "sample for longer, or ask `knights exists` whether there is one"
            }
            _ => return None,
        })
    }

    fn other_command(self, cause: Cause) -> Option<&'static str> {
        match (cause, self) {
            (Cause::Starts { .. } | Cause::Symmetries { .. } | Cause::SampleSize { .. }, _) => None,
            (Cause::Squares { .. }, Work::Count { .. }) => Some(
                "`knights estimate` approximates some counts that are out of reach, and \
                 `knights find` gives one tour",
            ),
            (_, Work::Count { .. }) => Some(TRY_ESTIMATE),
            (_, Work::Sample) => Some(TRY_FIND),
            (_, Work::Recurrence { .. } | Work::Other) => None,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Work::Other.failure(error)
    }
}
