//! The libraries' errors, as the makings of Python exceptions.

use std::any::Any;
use std::fmt::Display;

use knights_board::text::ReadError;
use knights_board::{BoardError, Stopped, printable};
use knights_census::{Cause, Error, Refusal};
use knights_draw::DrawError;
use knights_report::front::{Attempted, Spelling};
use knights_tour::Unsettled;

use crate::advice::InKeywords;
use crate::value::Value;

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

#[derive(Debug)]
pub(crate) struct Fault {
    class: &'static str,
    message: String,
    attributes: Value,
}

impl Fault {
    fn new(class: &'static str, message: impl Display) -> Fault {
        Fault {
            class,
            message: printable(&message.to_string()).into_owned(),
            attributes: Value::record(),
        }
    }

    pub(crate) fn invalid(message: impl Display) -> Fault {
        Fault::new("ValueError", message)
    }

    pub(crate) fn mistyped(message: impl Display) -> Fault {
        Fault::new("TypeError", message)
    }

    pub(crate) fn system(message: impl Display) -> Fault {
        Fault::new("OSError", message)
    }

    pub(crate) fn too_large(cause: &str, message: impl Display) -> Fault {
        Fault::new("TooLarge", message).with("cause", cause)
    }

    pub(crate) fn unknown(cause: &str, message: impl Display) -> Fault {
        Fault::new("Unknown", message).with("cause", cause)
    }

    pub(crate) fn with(self, name: &str, value: impl Into<Value>) -> Fault {
        Fault { attributes: self.attributes.with(name, value), ..self }
    }

    /// Python ends the message with the value that this keyword was given.
    pub(crate) fn quoting(self, keyword: &str) -> Fault {
        self.with("keyword", keyword)
    }

    pub(crate) fn of_panic(panic: &(dyn Any + Send)) -> Fault {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Fault::new("RuntimeError", format!("a fault in knights, please report it: {text}"))
    }

    pub(crate) fn of_census(error: Error, work: Attempted) -> Fault {
        match error {
            Error::Board(error) => error.into(),
            Error::Invalid(message) => Fault::invalid(message),
            Error::Refused(refusal) => Fault::of_refusal(&refusal, work),
            Error::Storage(message) => Fault::system(message),
            Error::Disagreement(message) => Fault::new("Disagreement", message),
            Error::Stopped => Stopped.into(),
            other => Fault::too_large("size", other),
        }
    }

    pub(crate) fn of_refusal(refusal: &Refusal, work: Attempted) -> Fault {
        let message = InKeywords.advised(refusal, work);
        let past = |cause| Fault::too_large(cause, &message);
        let fault = match refusal.cause {
            Cause::Memory { needed, budget, cpu_seconds, .. } => {
                past("memory").past(needed, budget).with("cpu_seconds", cpu_seconds)
            }
            Cause::Planning { budget, .. } => past("memory").with("limit", budget),
            Cause::Disk { needed, budget, .. } => past("disk").past(needed, budget),
            Cause::Time { cpu_seconds, limit, .. } => {
                past("time").past(cpu_seconds, limit).with("cpu_seconds", cpu_seconds)
            }
            Cause::Width { width, limit } => past("width").past(width, limit),
            Cause::Squares { squares, limit } => past("size").past(squares, limit),
            Cause::Starts { counts } => past("size").with("needed", counts),
            Cause::Symmetries { limit } => past("size").with("limit", limit),
            Cause::SampleSize { needed, budget, .. } => past("memory").past(needed, budget / 2),
            Cause::NoTourReached { samples } => {
                Fault::unknown("samples", &message).with("limit", samples)
            }
            Cause::NoRecurrence { terms, .. } => past("terms").with("limit", terms),
            _ => past("size"),
        };
        let with_disk = refusal.with_disk.map(|cost| {
            let sizes = Value::record().with("memory", cost.memory).with("disk", cost.disk);
            sizes.with("cpu_seconds", cost.cpu_seconds)
        });
        fault
            .with("with_disk", with_disk)
            .with("engine", refusal.engine.map(|engine| engine.to_string()))
            .with("row", refusal.row.as_ref().map(|(_, name)| name.as_str()))
    }

    pub(crate) fn past<T: Into<Value>>(self, needed: T, limit: T) -> Fault {
        self.with("needed", needed).with("limit", limit)
    }
}

impl From<Fault> for Value {
    fn from(Fault { class, message, attributes }: Fault) -> Value {
        Value::List(vec![class.into(), message.into(), attributes])
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::of_census(error, Attempted::Other)
    }
}

/// Nobody reads the fault of a job that was stopped, so this is always the time limit.
impl From<Stopped> for Fault {
    fn from(_: Stopped) -> Fault {
        Fault::unknown("time", "the time ran out before the end; raise time_limit")
    }
}

impl From<BoardError> for Fault {
    fn from(error: BoardError) -> Fault {
        match error {
            BoardError::GraphTooLarge { limit, .. } => {
                Fault::too_large("size", error).with("limit", limit)
            }
            _ => Fault::invalid(error),
        }
    }
}

impl From<ReadError> for Fault {
    fn from(error: ReadError) -> Fault {
        Fault::invalid(InKeywords.unreadable(&error))
    }
}

impl From<Unsettled> for Fault {
    fn from(cause: Unsettled) -> Fault {
        let message = InKeywords.explain(&cause);
        match cause {
            Unsettled::Memory { needed, free } => {
                Fault::too_large("memory", message).past(needed, free)
            }
            Unsettled::TooLargeToBuild(limit) | Unsettled::TooLargeForMagic(limit) => {
                Fault::too_large("size", message).with("limit", limit)
            }
            Unsettled::TooLargeToSearch(error) => error.into(),
            Unsettled::Refused(error) => error.into(),
            _ => Fault::unknown(cause.name(), message),
        }
    }
}

impl From<DrawError> for Fault {
    fn from(error: DrawError) -> Fault {
        match error {
            DrawError::MissingCharacter { .. } => Fault::invalid(error),
            DrawError::TooLarge { .. } => Fault::too_large("size", error),
            DrawError::OutOfMemory { needed, memory } => {
                Fault::too_large("memory", error).past(needed, memory)
            }
        }
    }
}

impl From<knights_puzzle::clues::TooLarge> for Fault {
    fn from(error: knights_puzzle::clues::TooLarge) -> Fault {
        Fault::too_large("size", error).with("limit", knights_puzzle::clues::MAX_SQUARES)
    }
}
