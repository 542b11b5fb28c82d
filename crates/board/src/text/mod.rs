//! Text as people write it: the characters and located errors that all readers share, the one
//! reader of drawn grids, and the readers of graphs.

mod decode;
mod drawing;
mod error;
pub mod graph;
mod legend;
mod row;
pub mod symbols;

pub use decode::{NOT_UTF8, UNDECODED, decode};
pub use drawing::Drawing;
pub use error::{ReadError, Remedy};
pub use legend::Legend;
