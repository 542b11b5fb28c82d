use std::fmt::{self, Display};

use knights_board::words::grouped;
use knights_board::{Square, Wrap, printable};
use knights_census::{BigUint, Breakdown, Conditions, Question, Report};
use serde::Serialize;

use super::Subject;
use super::pairs::{Pairs, write_columns};
use super::receipt::ReceiptFields;
use crate::{AsText, Grid, describe_board};

/// A grid that nobody asked for is shown only if it has no more columns than this.
const MAX_UNASKED_COLUMNS: u32 = 16;

/// An exact count, with its receipt.
#[derive(Serialize)]
pub struct Count<'a> {
    #[serde(skip)]
    report: &'a Report,
    #[serde(flatten)]
    subject: Subject,
    count: AsText<&'a BigUint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_start: Option<Starts<'a>>,
    #[serde(flatten)]
    pairs: Option<Pairs<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetry: Option<Group<'a>>,
    convention: String,
    #[serde(flatten)]
    receipt: ReceiptFields<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Starts<'a> {
    OfBoard(Grid<'a, AsText<&'a BigUint>>),
    OfGraph(Vec<Start<'a>>),
}

#[derive(Serialize)]
struct Start<'a> {
    vertex: String,
    count: AsText<&'a BigUint>,
}

impl<'a> Count<'a> {
    /// The result that shows a report.
    pub fn new(report: &'a Report) -> Count<'a> {
        let question = &report.question;
        let start = |(at, count): &'a (Square, BigUint)| Start {
            vertex: question.place.name(*at),
            count: AsText(count),
        };
        let starts = |counts: &'a [(Square, BigUint)]| match question.place.as_board() {
            Some((board, _)) => {
                Some(Starts::OfBoard(Grid::new(board, |at| AsText(count_at(counts, at)))))
            }
            None => question.by_start.then(|| Starts::OfGraph(counts.iter().map(start).collect())),
        };
        Count {
            report,
            subject: Subject::new(question),
            count: AsText(&report.count),
            by_start: report.by_start.as_deref().and_then(starts),
            pairs: Pairs::new(report),
            reason: report.reason.as_deref(),
            symmetry: report.fixed.as_deref().map(|fixed| Group::new(report, fixed)),
            convention: question.convention(),
            receipt: ReceiptFields::new(&report.receipt),
        }
    }

    /// The two lines above a picture of a board's counts by move, or else from each square.
    pub fn heat_map_title(&self) -> String {
        let question = &self.report.question;
        let (tours, board) = (question.named().tours(), describe_board(question.board()));
        let direction = if question.is_directed() { "Directed" } else { "Undirected" };
        match question.breakdown {
            Some(Breakdown::Moves) => {
                format!("{direction} {tours}, by move\n{board}; {}", question.piece())
            }
            _ => format!("Directed {tours}, by start\n{board}; {}", question.piece()),
        }
    }
}

impl Count<'_> {
    /// The line for one graph of many.
    fn write_line(&self, out: &mut fmt::Formatter<'_>, code: &str) -> fmt::Result {
        write!(out, "{code} {}", self.count.0)?;
        if let Some(Starts::OfGraph(starts)) = &self.by_start {
            starts.iter().try_for_each(|start| write!(out, " {}", start.count.0))?;
        }
        let mut pairs = self.pairs.iter().flat_map(Pairs::each);
        pairs.try_for_each(|pair| write!(out, " {}:{}", pair.name, pair.count.0))?;
        writeln!(out)
    }

    fn write_starts(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { question, count, by_start, .. } = self.report;
        match (&self.by_start, by_start) {
            (Some(Starts::OfGraph(starts)), _) => {
                let names = Vec::from_iter(starts.iter().map(|start| printable(&start.vertex)));
                let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
                writeln!(out, "\nDirected tours from each vertex:")?;
                let mut rows = names.iter().zip(starts);
                rows.try_for_each(|(name, it)| {
                    writeln!(out, "  {name:width$}  {}", grouped(it.count.0))
                })
            }
            (Some(Starts::OfBoard(_)), Some(counts)) => {
                let is_welcome = count.bits() > 0
                    && !question.distinct
                    && question.board().columns() <= MAX_UNASKED_COLUMNS;
                let grid = Grid::new(question.board(), |square| grouped(count_at(counts, square)));
                match question.by_start || is_welcome {
                    true => write!(out, "\nDirected tours from each square:\n{grid}"),
                    false => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }
}

impl Display for Count<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.subject.code() {
            return self.write_line(out, code);
        }
        writeln!(out, "{}{}", self.subject, grouped(self.count.0))?;
        if let Some(reason) = self.reason {
            writeln!(out, "There is none: {}.", printable(reason))?;
        }
        let question @ Question { place, conditions, .. } = &self.report.question;
        let one_end = conditions.from.is_empty() != conditions.to.is_empty();
        let is_on_cycles = question.is_closed() && !conditions.have_order();
        if is_on_cycles && (one_end || question.by_start) && place.as_board().is_some() {
            let note = "A closed tour passes through every square";
            writeln!(out, "{note}, so every start gives the same count.")?;
        }
        self.symmetry.iter().try_for_each(|group| write!(out, "\n{group}"))?;
        self.write_starts(out)?;
        self.pairs.iter().try_for_each(|pairs| pairs.fmt(out))?;
        write!(out, "{}", self.receipt)
    }
}

/// The count from a square, out of a report's list.
pub fn count_at(counts: &[(Square, BigUint)], square: Square) -> &BigUint {
    &counts[counts.partition_point(|(other, _)| *other < square)].1
}

/// Whether a question names squares or moves, which only some of the board's symmetries may keep.
pub(super) fn limits_symmetries(question: &Question) -> bool {
    let Conditions { from, to, via, required, forbidden, clues, .. } = &question.conditions;
    let ends = usize::from(!from.is_empty()) + usize::from(!to.is_empty());
    !(required.is_empty() && forbidden.is_empty() && via.is_empty() && clues.is_empty())
        || ends > usize::from(question.is_closed())
}

/// Whether the board's symmetries have shifts among them.
fn has_shifts(question: &Question) -> bool {
    question.place.as_board().is_some_and(|(board, _)| board.wrap() != Wrap::None)
}

/// The symmetries by which a question's tours are alike.
pub(super) fn group_name(question: &Question) -> String {
    let motions = match has_shifts(question) {
        false => "rotations and reflections",
        true => "rotations, reflections and shifts",
    };
    let which = if limits_symmetries(question) { " that keep the constraints" } else { "" };
    format!("the board's {motions}{which}")
}

/// The terms of Burnside's lemma.
#[derive(Serialize)]
struct Group<'a> {
    group: String,
    order: usize,
    fixed: Vec<Term<'a>>,
    #[serde(skip)]
    report: &'a Report,
}

#[derive(Serialize)]
struct Term<'a> {
    symmetry: String,
    count: AsText<&'a BigUint>,
}

impl<'a> Group<'a> {
    fn new(report: &'a Report, fixed: &'a [(String, BigUint)]) -> Group<'a> {
        let term = |(symmetry, count): &'a (String, BigUint)| Term {
            symmetry: symmetry.clone(),
            count: AsText(count),
        };
        Group {
            group: group_name(&report.question),
            order: fixed.len(),
            report,
            fixed: fixed.iter().map(term).collect(),
        }
    }
}

impl<'a> Display for Group<'a> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { question, classes, .. } = self.report;
        let tours = if question.is_directed() { "Directed" } else { "Undirected" };
        writeln!(out, "{tours} tours fixed by each symmetry ({}):", self.group)?;
        // Shifts make hundreds of symmetries, so the first of each class stands for the rest.
        let mut lines: Vec<(&Term, usize)> = Vec::new();
        for (term, &class) in self.fixed.iter().zip(classes) {
            match lines.get_mut(class).filter(|_| has_shifts(question)) {
                Some((_, others)) => *others += 1,
                None => lines.push((term, 0)),
            }
        }
        let row = |&(term, others): &(&Term<'a>, usize)| {
            let rest = if others == 0 { String::new() } else { format!(" (and {others} like it)") };
            (term.symmetry.clone() + &rest, term.count.0)
        };
        write_columns(out, lines.iter().map(row))
    }
}
