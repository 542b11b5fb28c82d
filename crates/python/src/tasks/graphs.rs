//! The graph of a piece's moves.

use knights_report::counts::{Degrees, GraphExport, GraphForm};

use crate::fault::Outcome;
use crate::job::Running;
use crate::keywords::Keywords;
use crate::question::question;
use crate::value::Value;

pub(super) fn graph(keywords: &Keywords, work: &Running) -> Outcome {
    let question = question(keywords, work)?;
    let graph = question.graph(work)?.graph;
    work.answer(Value::shown(&GraphExport::new(&question, &graph, GraphForm::Edges)))
}

pub(super) fn degrees(keywords: &Keywords, work: &Running) -> Outcome {
    work.answer(Value::shown(&Degrees::new(&question(keywords, work)?.graph(work)?)))
}
