use std::fmt::{self, Display};

use knights_board::words::grouped;
use knights_board::{Square, Symmetry, Wrap};
use knights_census::{BigUint, Breakdown, Kind, Question, Report};
use serde::Serialize;

use super::Subject;
use super::pairs::Pairs;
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
    by_start: Option<Grid<'a, AsText<&'a BigUint>>>,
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

impl<'a> Count<'a> {
    /// The result that shows a report.
    pub fn new(report: &'a Report) -> Count<'a> {
        let question = &report.question;
        let grid = |counts| Grid::new(&question.board, move |at| AsText(count_at(counts, at)));
        Count {
            report,
            subject: Subject::new(question),
            count: AsText(&report.count),
            by_start: report.by_start.as_deref().map(grid),
            pairs: report.pairs.as_ref().and_then(|pairs| {
                let name = |at| question.board.name(at);
                Pairs::new(question.breakdown, pairs, name, |ends| ends.map(name).join("-"))
            }),
            reason: report.reason.as_deref(),
            symmetry: report.fixed.as_deref().map(|fixed| Group::new(report, fixed)),
            convention: question.convention(),
            receipt: ReceiptFields::new(&report.receipt),
        }
    }

    /// The two lines above a picture of the counts by move, or else from each square.
    pub fn heat_map_title(&self) -> String {
        let question = &self.report.question;
        let (tours, board) = (question.statement().tours(), describe_board(&question.board));
        let direction = if question.is_directed() { "Directed" } else { "Undirected" };
        match question.breakdown {
            Some(Breakdown::Moves) => {
                format!("{direction} {tours}, by move\n{board}; {}", question.piece)
            }
            _ => format!("Directed {tours}, by start\n{board}; {}", question.piece),
        }
    }
}

impl Display for Count<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { question, count, by_start, .. } = self.report;
        writeln!(out, "{}{}", self.subject, grouped(count))?;
        if let Some(reason) = self.reason {
            writeln!(out, "There is none: {reason}.")?;
        }
        let one_end = question.from.is_some() != question.to.is_some();
        if question.kind == Kind::Closed && (one_end || question.by_start) {
            let note = "A closed tour passes through every square";
            writeln!(out, "{note}, so every start gives the same count.")?;
        }
        if let Some(group) = &self.symmetry {
            write!(out, "\n{group}")?;
        }
        let welcome = count.bits() > 0
            && !question.distinct
            && question.board.columns() <= MAX_UNASKED_COLUMNS;
        if let Some(counts) = by_start.as_ref().filter(|_| question.by_start || welcome) {
            let grid = Grid::new(&question.board, |square| grouped(count_at(counts, square)));
            write!(out, "\nDirected tours from each square:\n{grid}")?;
        }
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
    let ends = usize::from(question.from.is_some()) + usize::from(question.to.is_some());
    !(question.required.is_empty() && question.forbidden.is_empty())
        || ends > usize::from(question.kind == Kind::Closed)
}

/// The symmetries by which a question's tours are alike.
pub(super) fn group_name(question: &Question) -> String {
    let motions = match question.board.wrap() {
        Wrap::None => "rotations and reflections",
        _ => "rotations, reflections and shifts",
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
    fn new(report: &'a Report, fixed: &'a [(Symmetry, BigUint)]) -> Group<'a> {
        let term = |(symmetry, count): &'a (Symmetry, BigUint)| Term {
            symmetry: symmetry.to_string(),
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

impl Display for Group<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { question, classes, .. } = self.report;
        let tours = if question.is_directed() { "Directed" } else { "Undirected" };
        writeln!(out, "{tours} tours fixed by each symmetry ({}):", self.group)?;
        // Shifts make hundreds of symmetries, so the first of each class stands for the rest.
        let mut lines: Vec<(&Term, usize)> = Vec::new();
        for (term, &class) in self.fixed.iter().zip(classes) {
            match lines.get_mut(class).filter(|_| question.board.wrap() != Wrap::None) {
                Some((_, others)) => *others += 1,
                None => lines.push((term, 0)),
            }
        }
        let row = |(term, others): (&Term, usize)| {
            let rest = if others == 0 { String::new() } else { format!(" (and {others} like it)") };
            (term.symmetry.clone() + &rest, grouped(term.count.0))
        };
        let rows: Vec<_> = lines.into_iter().map(row).collect();
        let left = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let right = rows.iter().map(|(_, count)| count.len()).max().unwrap_or(0);
        rows.iter().try_for_each(|(name, count)| writeln!(out, "  {name:left$}  {count:>right$}"))
    }
}
