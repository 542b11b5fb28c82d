use knights_board::words::grouped;
use knights_board::{Square, Wrap};
use knights_census::Question;
use serde::Serialize;

use crate::parts::values::to_json;
use crate::{BoardFields, Grid, describe_board};

/// The forms of a stream of tours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TourForm {
    /// Numbered grids.
    Text,
    /// A tour a line: `a1 b3 c1 ...`.
    Moves,
    /// A JSON object a line.
    JsonLines,
    /// One JSON array of those objects.
    Json,
}

impl TourForm {
    /// The JSON of the tour with this number, from 1.
    pub(super) fn json_item(self, number: u64, tour: &impl Serialize) -> String {
        match self {
            TourForm::Json => format!("{}\n{}", if number == 1 { "[" } else { "," }, to_json(tour)),
            _ => to_json(tour) + "\n",
        }
    }

    pub(super) fn end(self, tours: u64) -> &'static str {
        if self == TourForm::Json && tours > 0 { "\n]\n" } else { "" }
    }
}

/// Listed or sampled tours, which are written one at a time.
pub struct TourStream<'a> {
    question: &'a Question,
    form: TourForm,
    fields: BoardFields,
    /// By cell. Naming the squares anew for each tour would cost more than finding it.
    names: Vec<String>,
    length: u64,
}

/// One tour of a stream.
#[derive(Serialize)]
pub struct ListedTour<'a> {
    #[serde(flatten)]
    board: &'a BoardFields,
    closed: bool,
    moves: Vec<&'a str>,
    grid: Grid<'a, usize>,
}

impl<'a> TourStream<'a> {
    /// A stream of tours that answer `question`.
    pub fn new(question: &'a Question, form: TourForm) -> TourStream<'a> {
        let board = &question.board;
        let names = (0..board.cell_count() as u32).map(|at| board.name(Square::new(at))).collect();
        let fields = BoardFields::new(board, &question.piece);
        TourStream { question, form, fields, names, length: 0 }
    }

    /// How many tours it has had.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// A tour as a value.
    pub fn tour(&self, tour: &[Square]) -> ListedTour<'_> {
        ListedTour {
            board: &self.fields,
            closed: self.question.could_close(tour),
            moves: self.moves(tour),
            grid: self.grid(tour),
        }
    }

    /// What to write for the next tour.
    pub fn push(&mut self, tour: &[Square]) -> String {
        self.length += 1;
        let first = self.length == 1;
        match self.form {
            TourForm::Text => {
                let above = if first { self.title() } else { "\n".to_owned() };
                format!("{above}Tour {}\n{}", grouped(self.length), self.grid(tour))
            }
            TourForm::Moves => self.moves(tour).join(" ") + "\n",
            form => form.json_item(self.length, &self.tour(tour)),
        }
    }

    /// What follows the last tour.
    pub fn end(&self) -> &'static str {
        self.form.end(self.length)
    }

    fn moves(&self, tour: &[Square]) -> Vec<&str> {
        tour.iter().map(|square| self.names[square.index()].as_str()).collect()
    }

    fn grid(&self, tour: &[Square]) -> Grid<'a, usize> {
        let mut steps = vec![0; self.names.len()];
        (1..).zip(tour).for_each(|(step, square)| steps[square.index()] = step);
        Grid::new(&self.question.board, move |square| steps[square.index()])
            .with_width(tour.len().to_string().len())
    }

    /// A line for what a grid does not show: a wrap, or a piece other than the knight.
    fn title(&self) -> String {
        let Question { board, piece, .. } = self.question;
        if piece.is_knight() && board.wrap() == Wrap::None {
            return String::new();
        }
        format!("{}; {piece}\n", describe_board(board))
    }
}
