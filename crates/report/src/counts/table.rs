use knights_board::words::grouped;
use knights_census::{BigUint, Question, Receipt};
use serde::Serialize;

use super::Subject;
use super::receipt::ReceiptFields;
use crate::AsText;
use crate::parts::values::to_json;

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

/// Counts for many boards, which are written a row at a time.
pub struct Table<'a> {
    /// The question of each row; at least one.
    pub questions: &'a [Question],
    /// The rows of every board, or none if the boards are square.
    pub rows: Option<u32>,
    /// The number of the first line. Without it a line's number is its board's columns.
    pub offset: Option<i32>,
}

/// One line of a table.
#[derive(Serialize)]
pub struct Row<'a> {
    /// The line's number.
    pub index: i64,
    /// The board's size.
    pub board: String,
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
}

impl Table<'_> {
    /// What all the rows are about.
    pub fn subject(&self) -> Subject {
        Subject::of_table(&self.questions[0], self.rows)
    }

    /// The line for the question at `at`.
    pub fn row<'c>(&self, at: usize, count: &'c BigUint) -> Row<'c> {
        let board = self.questions[at].board.to_string();
        Row { index: self.index(at), board, count: AsText(count) }
    }

    /// What to write when the count at `at` is known: its line, after the head if it is the first.
    pub fn row_text(&self, form: TableForm, at: usize, count: &BigUint) -> String {
        let row = self.row(at, count);
        let (index, board) = (row.index, &self.questions[at].board);
        let line = match form {
            TableForm::Text => self.aligned(&index.to_string(), &row.board, &grouped(count)),
            TableForm::Json => format!("{}\n{}", if at == 0 { "" } else { "," }, to_json(&row)),
            TableForm::Csv => format!("{index},{},{},{count}\n", board.rows(), board.columns()),
            TableForm::Bfile => format!("{index} {count}\n"),
        };
        if at == 0 { self.head(form) + &line } else { line }
    }

    /// What follows the last row. Without a receipt the table was cut short, and its JSON says so.
    pub fn end_text(&self, form: TableForm, receipt: Option<&Receipt>) -> String {
        match (form, receipt) {
            (TableForm::Text, Some(receipt)) => ReceiptFields::new(receipt).to_string(),
            (TableForm::Json, _) => format!("\n{}\n", self.json_around_rows(receipt).1),
            _ => String::new(),
        }
    }

    fn head(&self, form: TableForm) -> String {
        match form {
            TableForm::Text => self.subject().to_string() + &self.aligned("n", "board", "count"),
            TableForm::Json => self.json_around_rows(None).0,
            TableForm::Csv => "n,rows,columns,count\n".to_owned(),
            TableForm::Bfile => String::new(),
        }
    }

    /// Serde cannot pause within a list, so the frame is cut open where the rows belong.
    fn json_around_rows(&self, receipt: Option<&Receipt>) -> (String, String) {
        const OPENING: &str = "\"rows\":[";
        let receipt = receipt.map(ReceiptFields::new);
        let complete = receipt.is_some();
        let mut before = to_json(&Frame { subject: self.subject(), rows: [], complete, receipt });
        let after = before.split_off(before.find(OPENING).expect("a field") + OPENING.len());
        (before, after)
    }

    fn index(&self, at: usize) -> i64 {
        match self.offset {
            Some(offset) => i64::from(offset) + at as i64,
            None => self.questions[at].board.columns().into(),
        }
    }

    fn aligned(&self, index: &str, board: &str, count: &str) -> String {
        let last = self.questions.len() - 1;
        let left = self.index(0).to_string().len().max(self.index(last).to_string().len());
        let middle = self.questions[last].board.to_string().len().max("board".len());
        format!("{index:>left$}  {board:>middle$}  {count}\n")
    }
}
