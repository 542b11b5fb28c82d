//! Why work is refused, as data. What to try instead is for a front end to say.

use std::fmt;

use bytesize::ByteSize;

use crate::Engine;

pub(crate) const HOUR: f64 = 3600.0;
pub(crate) const YEAR: f64 = 8766.0 * HOUR;
/// Work that no cluster will finish.
pub(crate) const HOPELESS_SECONDS: f64 = 1e6 * YEAR;

/// Work that is past a limit.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub struct Refusal {
    /// The limit, with the numbers.
    pub cause: Cause,
    /// The engine that met it, if one had been chosen.
    pub engine: Option<Engine>,
    /// In a table, the index and the name of the row that met it.
    pub row: Option<(usize, String)>,
    /// What the work would cost with more disk than it was given, if that would help.
    pub with_disk: Option<WithDisk>,
}

/// The cost of work whose layers may go to files.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WithDisk {
    /// The bytes of memory.
    pub memory: u64,
    /// The bytes in files.
    pub disk: u64,
    /// The time on one core.
    pub cpu_seconds: f64,
}

/// A limit that work would pass. Sizes are in bytes, and times are in seconds on one core.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The budget of memory.
    #[non_exhaustive]
    Memory {
        /// A budget that would do.
        needed: u64,
        /// The budget given.
        budget: u64,
        /// The time that the work would then take, if that is known.
        cpu_seconds: Option<f64>,
    },
    /// The budget of memory, which is too small even to find out what would do.
    #[non_exhaustive]
    Planning {
        /// The budget given.
        budget: u64,
    },
    /// The budget of disk.
    #[non_exhaustive]
    Disk {
        /// The bytes that the layers would take, at least.
        needed: u64,
        /// The budget given.
        budget: u64,
    },
    /// The limit on time.
    #[non_exhaustive]
    Time {
        /// The predicted time. It may be infinite.
        cpu_seconds: f64,
        /// The limit.
        limit: f64,
        /// Whether the time is only a first guess, which a full prediction would refine.
        rough: bool,
    },
    /// The most vertices that a sweep can have on its frontier.
    Width {
        /// The narrowest frontier found.
        width: usize,
        /// The limit.
        limit: usize,
    },
    /// The work is so large that its cost cannot even be predicted.
    Unplannable,
    /// The most squares that this kind of work, or this engine, takes on.
    Squares {
        /// The squares that there are.
        squares: usize,
        /// The limit.
        limit: usize,
    },
    /// Only a search can heed some condition, and another engine was asked for.
    Unswept,
    /// A count by starting square would be too many counts.
    Starts {
        /// How many.
        counts: usize,
    },
    /// A count of distinct tours would have too many symmetries to list.
    Symmetries {
        /// The most that a wrapped board's squares times its shifts may come to.
        limit: usize,
    },
    /// The tours of a sample would themselves fill over half the budget of memory.
    SampleSize {
        /// The tours asked for.
        tours: usize,
        /// Their size.
        needed: u64,
        /// The budget.
        budget: u64,
    },
    /// No recurrence has shown itself in all the terms that can be counted.
    NoRecurrence {
        /// How many those are.
        terms: usize,
    },
    /// No random path of an estimate became a tour.
    NoTourReached {
        /// The paths tried.
        samples: u64,
    },
}

/// No time is ever NaN.
impl Eq for Refusal {}

impl Refusal {
    /// Whether no budget and no cluster would see the work through.
    pub fn is_hopeless(&self) -> bool {
        match self.cause {
            Cause::Time { cpu_seconds, .. }
            | Cause::Memory { cpu_seconds: Some(cpu_seconds), .. } => {
                cpu_seconds > HOPELESS_SECONDS
            }
            cause => matches!(cause, Cause::Width { .. } | Cause::Unplannable),
        }
    }
}

impl Cause {
    pub(crate) fn met_by(self, engine: Engine) -> Refusal {
        Refusal { engine: Some(engine), ..self.into() }
    }
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Refusal {
        Refusal { cause, engine: None, row: None, with_disk: None }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((_, name)) = &self.row {
            write!(out, "{name}: ")?;
        }
        let worker = self.engine.map_or("this work".to_owned(), |it| format!("the {it} engine"));
        match self.cause {
            Cause::Memory { needed, budget, cpu_seconds } => {
                let [needed, budget] = [needed, budget].map(ByteSize);
                write!(out, "{worker} would need {needed} of memory, past the budget of {budget}")?;
                cpu_seconds.map_or(Ok(()), |time| write!(out, ", and take {}", core_time(time)))
            }
            Cause::Planning { budget } => {
                let budget = ByteSize(budget);
                write!(out, "{worker} would need memory past the budget of {budget} just to plan")
            }
            Cause::Disk { needed, budget } => {
                let [needed, budget] = [needed, budget].map(ByteSize);
                write!(out, "{worker} would need {needed} of disk, past the budget of {budget}")
            }
            Cause::Time { cpu_seconds, limit, rough } => {
                let time = match rough {
                    true => format!("very roughly {} or more", span(cpu_seconds)),
                    false => core_time(cpu_seconds),
                };
                write!(out, "{worker} would take {time}, past the limit of {}", span(limit))
            }
            Cause::Width { width, limit } => write!(
                out,
                "the board is too wide to sweep: its frontier has {width} squares and the limit is \
                 {limit}"
            ),
            Cause::Unplannable => {
                write!(out, "the frontier has too many degree patterns to plan a sweep")
            }
            Cause::Squares { squares, limit } => write!(
                out,
                "the board has {squares} squares, past the limit of {limit} squares for {worker}"
            ),
            Cause::Unswept => write!(out, "{worker} cannot heed these conditions; a search can"),
            Cause::Starts { counts } => {
                write!(out, "a count by start or by ends would need {counts} counts of this board")
            }
            Cause::Symmetries { limit } => write!(
                out,
                "the board has too many symmetries for a distinct count: its squares times its \
                 shifts may come to {limit} at most"
            ),
            Cause::SampleSize { tours, needed, budget } => {
                let [needed, budget] = [needed, budget].map(ByteSize);
                write!(
                    out,
                    "{tours} tours would need {needed} of memory, past half the budget of {budget}"
                )
            }
            Cause::NoRecurrence { terms } => {
                write!(out, "no recurrence shows itself in the {terms} terms that can be counted")
            }
            Cause::NoTourReached { samples } => {
                write!(out, "none of {samples} samples reached a tour")
            }
        }?;
        let Some(WithDisk { memory, disk, cpu_seconds }) = self.with_disk else { return Ok(()) };
        let [memory, disk] = [memory, disk].map(ByteSize);
        let time = core_time(cpu_seconds);
        write!(out, "; {memory} of memory and {disk} of disk would do, in {time}")
    }
}

pub(crate) fn core_time(seconds: f64) -> String {
    if seconds.is_finite() { format!("about {}", span(seconds)) } else { "for ever".to_owned() }
}

fn span(seconds: f64) -> String {
    let units = [(YEAR, "years"), (HOUR, "hours"), (60.0, "minutes")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "seconds"));
    match seconds / size {
        amount @ 1e6.. => format!("{amount:.1e} core-{unit}"),
        amount @ 10.0.. => format!("{amount:.0} core-{unit}"),
        amount @ 0.1.. => format!("{amount:.1} core-{unit}"),
        amount => format!("{amount:.3} core-{unit}"),
    }
}
