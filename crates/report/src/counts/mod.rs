//! The results of counting, listing, sampling and estimating.

mod any_graph;
mod count;
mod estimate;
mod graph;
mod pairs;
mod question;
mod receipt;
mod recurrence;
mod stream;
mod table;

pub use any_graph::{GraphCount, GraphFinding, GraphTourStream};
pub use count::{Count, count_at};
pub use estimate::Estimation;
pub use graph::{Degrees, GraphExport, GraphForm};
pub use question::Subject;
pub use receipt::{DryRun, FinishedPart};
pub use recurrence::StripRecurrence;
pub use stream::{ListedTour, TourForm, TourStream};
pub use table::{Row, Sizes, Table, TableForm};
