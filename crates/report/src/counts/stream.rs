use knights_board::words::grouped;
use knights_board::{Board, Piece, Square, Wrap, printable};
use knights_census::{Place, Question};
use serde::Serialize;

use crate::parts::place::PlaceFields;
use crate::parts::values::to_json;
use crate::{Grid, describe_board};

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
    fn json_item(self, number: u64, tour: &impl Serialize) -> String {
        match self {
            TourForm::Json => format!("{}\n{}", if number == 1 { "[" } else { "," }, to_json(tour)),
            _ => to_json(tour) + "\n",
        }
    }
}

/// Listed or sampled tours of one question or several, which are written one at a time.
pub struct TourStream {
    form: TourForm,
    length: u64,
}

/// What all the tours of one question have in common.
pub struct TourWriter<'a> {
    place: &'a Place,
    fields: PlaceFields,
    /// By cell. Naming the squares anew for each tour would cost more than finding it.
    names: Vec<String>,
    could_close: Box<ClosingTest<'a>>,
}

type ClosingTest<'a> = dyn Fn(&[Square]) -> bool + 'a;

#[derive(Serialize)]
struct ListedTour<'a> {
    #[serde(flatten)]
    place: &'a PlaceFields,
    closed: bool,
    moves: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<Grid<'a, usize>>,
}

impl TourStream {
    /// As text, a tour of a graph is a line of vertices.
    pub fn new(form: TourForm) -> TourStream {
        TourStream { form, length: 0 }
    }

    /// What to write for the next tour.
    pub fn push(&mut self, writer: &TourWriter, tour: &[Square]) -> String {
        self.length += 1;
        let moves =
            || tour.iter().map(|square| writer.names[square.index()].as_str()).collect::<Vec<_>>();
        let line = || printable(&moves().join(" ")).into_owned();
        match (self.form, writer.fields.code()) {
            (TourForm::Text, Some(code)) => format!("{code} {}\n", line()),
            (TourForm::Text, None) if let Some(grid) = writer.grid(tour) => {
                let above = if self.length == 1 { writer.title() } else { "\n".to_owned() };
                format!("{above}Tour {}\n{grid}", grouped(self.length))
            }
            (TourForm::Text | TourForm::Moves, _) => line() + "\n",
            (form, _) => {
                let (closed, grid) = ((writer.could_close)(tour), writer.grid(tour));
                let tour = ListedTour { place: &writer.fields, closed, moves: moves(), grid };
                form.json_item(self.length, &tour)
            }
        }
    }

    /// What follows the last tour.
    pub fn end(&self) -> &'static str {
        if self.form == TourForm::Json && self.length > 0 { "\n]\n" } else { "" }
    }
}

impl<'a> TourWriter<'a> {
    /// For tours that answer `question`.
    pub fn new(question: &'a Question) -> TourWriter<'a> {
        let place = &question.place;
        let cells = place.as_board().map_or(place.square_count(), |(board, _)| board.cell_count());
        TourWriter {
            place,
            fields: PlaceFields::new(place),
            names: (0..cells as u32).map(|at| place.name(Square::new(at))).collect(),
            could_close: Box::new(question.closing_test()),
        }
    }

    fn grid(&self, tour: &[Square]) -> Option<Grid<'a, usize>> {
        let (board, _) = self.place.as_board()?;
        let mut steps = vec![0; self.names.len()];
        (1..).zip(tour).for_each(|(step, square)| steps[square.index()] = step);
        let grid = Grid::new(board, move |square| steps[square.index()]);
        Some(grid.with_width(tour.len().to_string().len()))
    }

    /// A line for what a grid does not show: a wrap, or a piece other than the knight.
    fn title(&self) -> String {
        let is_unusual =
            |(board, piece): &(&Board, &Piece)| !piece.is_knight() || board.wrap() != Wrap::None;
        let unusual = self.place.as_board().filter(is_unusual);
        unusual
            .map_or(String::new(), |(board, piece)| format!("{}; {piece}\n", describe_board(board)))
    }
}
