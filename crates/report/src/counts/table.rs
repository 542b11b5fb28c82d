use knights_board::words::{grouped, plural};
use knights_board::{Board, printable};
use knights_census::{BigUint, Family, Growth, Receipt, Series, Sizes};
use serde::Serialize;

use super::Subject;
use super::count::{group_name, limits_symmetries};
use super::receipt::ReceiptFields;
use crate::parts::values::to_json;
use crate::{AsText, Provenance};

/// The forms of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableForm {
    /// Aligned columns under a heading.
    Text,
    /// One object, with a line for each of its `rows`.
    Json,
    /// `n,rows,columns,count`, or `n,layers,count`.
    Csv,
    /// An OEIS b-file: `N COUNT`.
    Bfile,
}

/// Counts for many boards or graphs, which are written a row at a time.
pub struct Table<'a> {
    /// What is counted.
    pub family: &'a Family,
    /// The size of each row's member; at least one.
    pub sizes: &'a [u32],
    /// The number of the first line. Without it a line's number is its size.
    pub offset: Option<i32>,
}

/// One line of a table.
#[derive(Serialize)]
pub struct Row<'a> {
    /// The line's number.
    pub index: i64,
    /// The board's size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// The layers of a graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<u32>,
    /// How many of its cells are taken, in a table by cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<usize>,
    /// Its count.
    pub count: AsText<&'a BigUint>,
}

/// The whole table, but for what is in `rows`.
#[derive(Serialize)]
struct Frame<'a> {
    #[serde(flatten)]
    subject: Subject,
    rows: [Row<'a>; 0],
    complete: bool,
    #[serde(flatten)]
    receipt: Option<ReceiptFields<'a>>,
    #[serde(flatten)]
    provenance: Option<&'a Provenance>,
}

impl Table<'_> {
    /// The questions of the rows.
    pub fn series(&self) -> Series<'_> {
        Series::Members(self.family, self.sizes)
    }

    /// What all the rows are about.
    pub fn subject(&self) -> Subject {
        let members = match self.board_sizes() {
            Some(Sizes::Squares) => "Square boards".to_owned(),
            Some(Sizes::Columns(rows)) => plural(rows, "row"),
            Some(Sizes::Rows(columns)) => plural(columns, "column"),
            Some(Sizes::Cells(rows)) => format!("{}, cell by cell", plural(rows, "row")),
            None => "Layers".to_owned(),
        };
        let (subject, first) = (Subject::of_family(self.family, members, ""), &self.family.first);
        match first.distinct && limits_symmetries(first) {
            true => subject.adding(&format!("the symmetries are {}", group_name(first))),
            false => subject,
        }
    }

    /// Comment lines for the top of a b-file, which say what it holds and how it was made.
    pub fn bfile_header(&self, Provenance { command, commit, date }: &Provenance) -> String {
        let [first, last] = [0, self.sizes.len() - 1].map(|at| self.index(at));
        let commit = commit.as_ref().map_or(String::new(), |commit| format!(" (commit {commit})"));
        let version = env!("CARGO_PKG_VERSION");
        let board = self.family.first.place.as_board();
        let piece = board.map_or(String::new(), |(_, piece)| format!("; piece: {piece}"));
        let text = format!(
            "{}n = {first}..{last}{piece}\nComputed by knights {version}{commit}, begun {date}\n{}",
            self.subject(),
            printable(command)
        );
        text.lines().map(|line| format!("# {line}\n")).collect()
    }

    /// The line for the question at `at`.
    pub fn row<'c>(&self, at: usize, count: &'c BigUint) -> Row<'c> {
        let size = self.sizes[at];
        Row {
            index: self.index(at),
            board: self.board(at).map(|board| board.to_string()),
            layers: self.board_sizes().is_none().then_some(size),
            cells: matches!(self.board_sizes(), Some(Sizes::Cells(_))).then_some(size as usize),
            count: AsText(count),
        }
    }

    /// The board of the row at `at`, unless the table is about a graph.
    pub fn board(&self, at: usize) -> Option<Board> {
        self.board_sizes()?.board(self.sizes[at]).ok()
    }

    fn board_sizes(&self) -> Option<Sizes> {
        if let Growth::Boards(sizes, ..) = self.family.growth { Some(sizes) } else { None }
    }

    /// What to write when the count at `at` is known: its line, after the head if it is the first.
    pub fn row_text(&self, form: TableForm, at: usize, count: &BigUint) -> String {
        let row = self.row(at, count);
        let index = row.index;
        let line = match form {
            TableForm::Text => self.aligned(&index.to_string(), &self.label(at), &grouped(count)),
            TableForm::Json => format!("{}\n{}", if at == 0 { "" } else { "," }, to_json(&row)),
            TableForm::Csv => match self.board(at) {
                Some(board) => format!("{index},{},{},{count}\n", board.rows(), board.columns()),
                None => format!("{index},{},{count}\n", self.sizes[at]),
            },
            TableForm::Bfile => format!("{index} {count}\n"),
        };
        if at == 0 { self.head(form) + &line } else { line }
    }

    /// What follows the last row. Without a receipt the table was cut short, and its JSON says so.
    pub fn end_text(
        &self,
        form: TableForm,
        receipt: Option<&Receipt>,
        provenance: Option<&Provenance>,
    ) -> String {
        match (form, receipt) {
            (TableForm::Text, Some(receipt)) => ReceiptFields::new(receipt).to_string(),
            (TableForm::Json, _) => format!("\n{}\n", self.json_around_rows(receipt, provenance).1),
            _ => String::new(),
        }
    }

    fn head(&self, form: TableForm) -> String {
        match form {
            TableForm::Text => {
                self.subject().to_string() + &self.aligned("n", self.noun(), "count")
            }
            TableForm::Json => self.json_around_rows(None, None).0,
            TableForm::Csv if self.board_sizes().is_none() => "n,layers,count\n".to_owned(),
            TableForm::Csv => "n,rows,columns,count\n".to_owned(),
            TableForm::Bfile => String::new(),
        }
    }

    /// Serde cannot pause within a list, so the frame is cut open where the rows belong.
    fn json_around_rows(
        &self,
        receipt: Option<&Receipt>,
        provenance: Option<&Provenance>,
    ) -> (String, String) {
        const OPENING: &str = "\"rows\":[";
        let receipt = receipt.map(ReceiptFields::new);
        let complete = receipt.is_some();
        let mut before =
            to_json(&Frame { subject: self.subject(), rows: [], complete, receipt, provenance });
        let after = before.split_off(before.find(OPENING).expect("a field") + OPENING.len());
        (before, after)
    }

    fn index(&self, at: usize) -> i64 {
        self.offset.map_or(self.sizes[at].into(), |offset| i64::from(offset) + at as i64)
    }

    /// The heading of the labels.
    fn noun(&self) -> &'static str {
        if self.board_sizes().is_some() { "board" } else { "layers" }
    }

    /// `5x4`, or `5x3+2` for three columns and two cells of a fourth.
    fn label(&self, at: usize) -> String {
        let Some(board) = self.board(at) else { return self.sizes[at].to_string() };
        match board.hole_count() as u32 {
            0 => board.to_string(),
            holes => format!("{}x{}+{}", board.rows(), board.columns() - 1, board.rows() - holes),
        }
    }

    fn aligned(&self, index: &str, board: &str, count: &str) -> String {
        let last = self.sizes.len() - 1;
        let left = self.index(0).to_string().len().max(self.index(last).to_string().len());
        let middle = (last.saturating_sub(1)..=last)
            .map(|at| self.label(at).len())
            .fold(0, usize::max)
            .max(self.noun().len());
        format!("{index:>left$}  {board:>middle$}  {count}\n")
    }
}
