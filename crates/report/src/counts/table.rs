use knights_board::words::{grouped, plural};
use knights_board::{Board, BoardError, printable};
use knights_census::{BigUint, Question, Receipt};
use serde::Serialize;

use super::Subject;
use super::count::{group_name, limits_symmetries};
use super::receipt::ReceiptFields;
use crate::parts::board::wrap_name;
use crate::parts::values::to_json;
use crate::{AsText, Provenance};

/// The forms of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableForm {
    /// Aligned columns under a heading.
    Text,
    /// One object, with a line for each of its `rows`.
    Json,
    /// `n,rows,columns,count`.
    Csv,
    /// An OEIS b-file: `N COUNT`.
    Bfile,
}

/// What changes from one row of a table to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    /// The side of a square.
    Squares,
    /// The columns of a strip with so many rows.
    Columns(u32),
    /// The cells of a strip with so many rows, which are taken column by column.
    Cells(u32),
}

impl Sizes {
    /// The board of one size.
    pub fn board(self, size: u32) -> Result<Board, BoardError> {
        match self {
            Sizes::Squares => Board::rectangle(size, size),
            Sizes::Columns(rows) => Board::rectangle(rows, size),
            Sizes::Cells(rows) => Board::strip_prefix(rows, size),
        }
    }
}

/// Counts for many boards, which are written a row at a time.
pub struct Table<'a> {
    /// The question of each row; at least one.
    pub questions: &'a [Question],
    /// How their boards differ.
    pub sizes: Sizes,
    /// The number of the first line. Without it a line's number is its size.
    pub offset: Option<i32>,
    /// The first and last squares as they were given. A corner's name holds for every board.
    pub ends: [&'a [String]; 2],
}

/// One line of a table.
#[derive(Serialize)]
pub struct Row<'a> {
    /// The line's number.
    pub index: i64,
    /// The board's size.
    pub board: String,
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
    /// What all the rows are about.
    pub fn subject(&self) -> Subject {
        let first = &self.questions[0];
        let mut boards = match self.sizes {
            Sizes::Squares => "Square boards".to_owned(),
            Sizes::Columns(rows) => plural(rows, "row"),
            Sizes::Cells(rows) => format!("{}, cell by cell", plural(rows, "row")),
        };
        boards.extend(wrap_name(first.board().wrap()).map(|name| format!("; wrapped as a {name}")));
        let mut named = first.named();
        for (ends, given) in [&mut named.from, &mut named.to].into_iter().zip(self.ends) {
            let given = given.iter().flat_map(|names| names.split(','));
            if given.clone().any(|name| first.board().corner(name).is_some()) {
                *ends = given.map(|name| name.trim().to_lowercase()).collect();
            }
        }
        let subject = Subject::of_table(first, boards, named);
        match first.distinct && limits_symmetries(first) {
            true => subject.adding(&format!("the symmetries are {}", group_name(first))),
            false => subject,
        }
    }

    /// Comment lines for the top of a b-file, which say what it holds and how it was made.
    pub fn bfile_header(&self, Provenance { command, commit, date }: &Provenance) -> String {
        let [first, last] = [0, self.questions.len() - 1].map(|at| self.index(at));
        let commit = commit.as_ref().map_or(String::new(), |commit| format!(" (commit {commit})"));
        let version = env!("CARGO_PKG_VERSION");
        let text = format!(
            "{}n = {first}..{last}; piece: {}\nComputed by knights {version}{commit}, begun {date}\n{}",
            self.subject(),
            self.questions[0].piece(),
            printable(command)
        );
        text.lines().map(|line| format!("# {line}\n")).collect()
    }

    /// The line for the question at `at`.
    pub fn row<'c>(&self, at: usize, count: &'c BigUint) -> Row<'c> {
        let board = self.questions[at].board();
        let cells = matches!(self.sizes, Sizes::Cells(_)).then(|| board.square_count());
        Row { index: self.index(at), board: board.to_string(), cells, count: AsText(count) }
    }

    /// What to write when the count at `at` is known: its line, after the head if it is the first.
    pub fn row_text(&self, form: TableForm, at: usize, count: &BigUint) -> String {
        let row = self.row(at, count);
        let (index, board) = (row.index, self.questions[at].board());
        let line = match form {
            TableForm::Text => self.aligned(&index.to_string(), &self.label(at), &grouped(count)),
            TableForm::Json => format!("{}\n{}", if at == 0 { "" } else { "," }, to_json(&row)),
            TableForm::Csv => format!("{index},{},{},{count}\n", board.rows(), board.columns()),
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
            TableForm::Text => self.subject().to_string() + &self.aligned("n", "board", "count"),
            TableForm::Json => self.json_around_rows(None, None).0,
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
        let board = self.questions[at].board();
        match (self.offset, self.sizes) {
            (Some(offset), _) => i64::from(offset) + at as i64,
            (None, Sizes::Cells(_)) => board.square_count() as i64,
            (None, _) => board.columns().into(),
        }
    }

    /// `5x4`, or `5x3+2` for three columns and two cells of a fourth.
    fn label(&self, at: usize) -> String {
        let board = self.questions[at].board();
        match board.hole_count() as u32 {
            0 => board.to_string(),
            holes => format!("{}x{}+{}", board.rows(), board.columns() - 1, board.rows() - holes),
        }
    }

    fn aligned(&self, index: &str, board: &str, count: &str) -> String {
        let last = self.questions.len() - 1;
        let left = self.index(0).to_string().len().max(self.index(last).to_string().len());
        let middle = (last.saturating_sub(1)..=last)
            .map(|at| self.label(at).len())
            .fold(0, usize::max)
            .max("board".len());
        format!("{index:>left$}  {board:>middle$}  {count}\n")
    }
}
