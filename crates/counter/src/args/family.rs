//! What the members of a table or a recurrence have in common.

use clap::Args;
use knights_board::Wrap;
use knights_report::front::TypedFamily;

use super::WrapName;
use super::graph::GraphArgs;
use crate::failure::Failure;

/// The options that only a graph can have, by their names in the code.
pub(crate) const FOR_GRAPHS: [&str; 4] = ["graph", "graph_format", "first_line", "arcs"];

#[derive(Args, Debug)]
pub(crate) struct FamilyArgs {
    /// A name such as wazir or rook (see knights count --help), a leaper 1,4 or a compound 1,2+0,1
    #[arg(long, value_name = "PIECE", default_value = "knight", conflicts_with_all = FOR_GRAPHS)]
    piece: String,
    /// Let the first and last columns touch (cylinder), or the rows too (torus)
    #[arg(long, conflicts_with_all = FOR_GRAPHS)]
    wrap: Option<WrapName>,
    #[command(flatten)]
    graph: GraphArgs,
}

impl FamilyArgs {
    /// All but the sizes. A graph is read within this budget of memory, or else the default one.
    pub(crate) fn typed(&self, memory: Option<u64>) -> Result<TypedFamily, Failure> {
        let graphs = self.graph.read(memory)?;
        Ok(TypedFamily {
            graph: graphs.map(|graphs| graphs.only("a family can be made of")).transpose()?,
            piece: Some(self.piece.parse()?),
            wrap: self.wrap.map_or(Wrap::None, Wrap::from),
            ..TypedFamily::default()
        })
    }
}
