//! How this front end spells the advice of `knights-report`, and the failure for each error.

use std::time::Duration;

use knights_board::text::ReadError;
use knights_census::Error;
use knights_report::front::{Attempted, Spelling};

use crate::failure::Failure;

#[derive(Clone, Copy)]
pub(crate) struct Flags {
    pub(crate) time_limit: Option<Duration>,
}

pub(crate) const FLAGS: Flags = Flags { time_limit: None };

impl Spelling for Flags {
    fn option(&self, name: &str, value: &str) -> Option<String> {
        Some(format!("--{name} {value}").trim_end().to_owned())
    }

    fn command(&self, name: &str) -> String {
        if name == "predict" { "`count --dry-run`".to_owned() } else { format!("`knights {name}`") }
    }

    fn label(&self, name: &str) -> String {
        format!("--{}", if name == "clues" { "clue-file" } else { name })
    }

    fn time_limit(&self) -> Option<f64> {
        self.time_limit.map(|limit| limit.as_secs_f64())
    }
}

/// The failure for a text that `label` names.
pub(crate) fn unreadable(label: &str, error: &ReadError) -> Failure {
    Failure::BadInput(format!("{label}: {}", FLAGS.unreadable(error)))
}

/// The failure for an error, with the way on where there is one.
pub(crate) fn failure(error: Error, work: Attempted) -> Failure {
    match (error, work) {
        (Error::Board(error), _) => error.into(),
        (Error::Invalid(message), _) => Failure::BadInput(message),
        (Error::Disagreement(message), _) => Failure::ProvenNo(message),
        (Error::Refused(refusal), _) => Failure::Unsettled(FLAGS.advised(&refusal, work)),
        (Error::Stopped, Attempted::Count { options, .. }) => {
            let way_on = match &options.checkpoint {
                Some(folder) => format!(
                    "run the same command again to resume from --checkpoint {}",
                    folder.display()
                ),
                None => "a run with --checkpoint DIR can resume where it stopped".to_owned(),
            };
            Failure::Interrupted(format!("interrupted; {way_on}"))
        }
        (Error::Storage(message), Attempted::Count { options, .. })
            if options.checkpoint.is_some() =>
        {
            Failure::Unsettled(format!("{message}; once that is mended, the same command resumes"))
        }
        (Error::Stopped, _) => knights_board::Stopped.into(),
        (error, _) => Failure::Unsettled(error.to_string()),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        failure(error, Attempted::Other)
    }
}
