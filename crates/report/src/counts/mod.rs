//! The results of counting, listing, sampling and estimating.

mod count;
mod estimate;
mod graph;
mod pairs;
mod question;
mod receipt;
mod recurrence;
mod stream;
mod table;

pub use count::{Count, count_at};
pub use estimate::Estimation;
pub use graph::{Degrees, GraphExport, GraphForm};
pub use question::Subject;
pub use receipt::{DryRun, FinishedPart};
pub use recurrence::StripRecurrence;
pub use stream::{TourForm, TourStream, TourWriter};
pub use table::{Row, Table, TableForm};
