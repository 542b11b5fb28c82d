//! Text as people write it: the characters and located errors that all readers share, the one
//! reader of drawn grids, and the readers of graphs.

mod decode;
mod drawing;
mod error;
mod forsyth;
mod frame;
pub mod graph;
mod labels;
mod legend;
mod row;
pub mod symbols;

pub use decode::{NOT_UTF8, UNDECODED, decode};
pub use drawing::Drawing;
pub use error::{ReadError, Remedy};
pub use forsyth::forsyth_rows;
pub use frame::{Unframed, is_ruling, rules_with_underscores};
pub use labels::Files;
pub use legend::Legend;
