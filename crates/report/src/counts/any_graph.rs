//! Results about a graph that comes from no board.

use std::fmt::{self, Display};

use knights_board::printable;
use knights_board::words::grouped;
use knights_census::{BigUint, GraphQuestion, GraphReport, Kind, ReadGraph};
use knights_tour::{Unsettled, Verdict};
use serde::Serialize;

use super::pairs::Pairs;
use super::question::{GraphFields, Subject};
use super::receipt::ReceiptFields;
use super::stream::TourForm;
use crate::AsText;
use crate::tours::Advice;

/// An exact count, with its receipt.
#[derive(Serialize)]
pub struct GraphCount<'a> {
    #[serde(flatten)]
    subject: Subject,
    count: AsText<&'a BigUint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    by_start: Vec<Start<'a>>,
    #[serde(flatten)]
    pairs: Option<Pairs<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    convention: String,
    #[serde(flatten)]
    receipt: ReceiptFields<'a>,
}

#[derive(Serialize)]
struct Start<'a> {
    vertex: String,
    count: AsText<&'a BigUint>,
}

impl<'a> GraphCount<'a> {
    /// The result that shows a report.
    pub fn new(graph: &ReadGraph, report: &'a GraphReport) -> GraphCount<'a> {
        let question = &graph.question;
        let starts = report.by_start.iter().filter(|_| question.by_start).flatten().enumerate();
        let start = |(vertex, count)| Start { vertex: question.name(vertex), count: AsText(count) };
        GraphCount {
            subject: Subject::of_graph(graph),
            count: AsText(&report.count),
            by_start: starts.map(start).collect(),
            pairs: report.pairs.as_ref().and_then(|pairs| {
                Pairs::new(question.breakdown, pairs, |at| question.name(at), question.edge_namer())
            }),
            reason: report.reason.as_deref(),
            convention: question.statement().to_string(),
            receipt: ReceiptFields::new(&report.receipt),
        }
    }
}

impl Display for GraphCount<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.subject.code() {
            write!(out, "{code} {}", self.count.0)?;
            self.by_start.iter().try_for_each(|start| write!(out, " {}", start.count.0))?;
            let mut pairs = self.pairs.iter().flat_map(Pairs::rows);
            pairs.try_for_each(|(name, count)| write!(out, " {name}:{count}"))?;
            return writeln!(out);
        }
        writeln!(out, "{}{}", self.subject, grouped(self.count.0))?;
        self.reason
            .iter()
            .try_for_each(|reason| writeln!(out, "There is none: {}.", printable(reason)))?;
        let names = self.by_start.iter().map(|start| printable(&start.vertex).chars().count());
        if let Some(width) = names.max() {
            writeln!(out, "\nDirected tours from each vertex:")?;
            for Start { vertex, count } in &self.by_start {
                writeln!(out, "  {:width$}  {}", printable(vertex), grouped(count.0))?;
            }
        }
        let follows_arcs = self.subject.graph.as_ref().is_some_and(|graph| graph.arcs.is_some());
        self.pairs.iter().try_for_each(|pairs| pairs.write(out, follows_arcs))?;
        write!(out, "{}", self.receipt)
    }
}

/// The verdict on a search for one tour, and perhaps the tour.
#[derive(Serialize)]
pub struct GraphFinding {
    #[serde(flatten)]
    graph: GraphFields,
    verdict: &'static str,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
    closed: bool,
    /// Absent if no tour was asked for, and `null` if there is none to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Option<Vec<String>>>,
    #[serde(skip)]
    conditions: String,
}

impl GraphFinding {
    /// What came of a search.
    pub fn new(
        graph: &ReadGraph,
        result: &Result<Verdict<Vec<usize>>, Unsettled>,
        shows_tour: bool,
        advice: &dyn Advice,
    ) -> GraphFinding {
        let question = &graph.question;
        let (verdict, reason) = match result {
            Ok(verdict) => (verdict.name(), verdict.reason().to_owned()),
            Err(cause) => ("unknown", advice.explain(cause)),
        };
        let tour = match result {
            Ok(Verdict::Found { tour, .. }) if shows_tour => Some(tour),
            _ => None,
        };
        GraphFinding {
            graph: GraphFields::new(graph),
            verdict,
            reason,
            cause: result.as_ref().err().map(Unsettled::name),
            closed: question.kind == Kind::Closed
                || tour.is_some_and(|it| question.could_close(it)),
            moves: shows_tour.then(|| tour.map(|tour| names(question, tour))),
            conditions: question.statement().conditions(),
        }
    }

    /// The tour on a line, which is empty if there is none.
    pub fn moves_line(&self) -> String {
        self.moves.iter().flatten().map(|names| line(names)).chain(["\n".into()]).collect()
    }
}

impl Display for GraphFinding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tour = self.moves.iter().flatten().map(|names| line(names)).next();
        if let Some(code) = &self.graph.graph6 {
            let tour = tour.map_or(String::new(), |tour| format!(" {tour}"));
            return writeln!(out, "{code} {}{tour}", self.verdict);
        }
        let kind = if self.closed { "closed" } else { "open" };
        writeln!(out, "{}; {kind} tour{}", self.graph, self.conditions)?;
        let (initial, rest) = self.verdict.split_at(1);
        writeln!(out, "{}{rest}: {}.", initial.to_uppercase(), printable(&self.reason))?;
        tour.iter().try_for_each(|tour| writeln!(out, "{tour}"))
    }
}

/// Listed or sampled tours of one graph or several, which are written one at a time.
pub struct GraphTourStream {
    form: TourForm,
    length: u64,
}

#[derive(Serialize)]
struct GraphTour {
    #[serde(flatten)]
    graph: GraphFields,
    closed: bool,
    moves: Vec<String>,
}

impl GraphTourStream {
    /// As text, too, a tour is a line of vertices.
    pub fn new(form: TourForm) -> GraphTourStream {
        GraphTourStream { form, length: 0 }
    }

    /// What to write for the next tour.
    pub fn push(&mut self, graph: &ReadGraph, tour: &[usize]) -> String {
        self.length += 1;
        let moves = names(&graph.question, tour);
        match (self.form, &graph.code) {
            (TourForm::Text, Some(code)) => format!("{code} {}\n", line(&moves)),
            (TourForm::Text | TourForm::Moves, _) => line(&moves) + "\n",
            (form, _) => {
                let closed = graph.question.could_close(tour);
                form.json_item(
                    self.length,
                    &GraphTour { graph: GraphFields::new(graph), closed, moves },
                )
            }
        }
    }

    /// What follows the last tour.
    pub fn end(&self) -> &'static str {
        self.form.end(self.length)
    }
}

fn names(question: &GraphQuestion, tour: &[usize]) -> Vec<String> {
    tour.iter().map(|&vertex| question.name(vertex)).collect()
}

/// A tour as text. JSON has escapes of its own.
fn line(names: &[String]) -> String {
    printable(&names.join(" ")).into_owned()
}
