//! Writes a stream of tours.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use knights_board::{Board, Piece, Square, Wrap};

use crate::failure::Failure;
use crate::io::output::{self, board_json, describe_board, grouped, json_grid, text_grid};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum TourFormat {
    /// Numbered grids
    #[default]
    Text,
    /// A tour a line: a1 b3 c1 ...
    Moves,
    /// A JSON object a line
    Jsonl,
    /// One JSON array of those objects
    Json,
}

pub(crate) struct TourPrinter {
    board: Board,
    piece: Piece,
    format: TourFormat,
    path: Option<PathBuf>,
    /// Opened at the first tour, so that a run with none leaves an old file as it was.
    out: Option<BufWriter<Box<dyn Write + Send>>>,
    /// By cell. Naming the squares anew for each tour would cost more than finding it.
    names: Vec<String>,
    printed: u64,
}

impl TourPrinter {
    pub(crate) fn new(
        board: &Board,
        piece: &Piece,
        format: TourFormat,
        path: Option<&Path>,
    ) -> TourPrinter {
        TourPrinter {
            board: board.clone(),
            piece: piece.clone(),
            format,
            path: path.map(Path::to_owned),
            out: None,
            names: (0..board.cell_count() as u32).map(|at| board.name(Square::new(at))).collect(),
            printed: 0,
        }
    }

    pub(crate) fn print(&mut self, tour: &[Square]) -> Result<(), Failure> {
        let first = self.printed == 0;
        self.printed += 1;
        let names = || tour.iter().map(|square| self.names[square.index()].as_str());
        let steps = || {
            let mut steps = vec![0; self.board.cell_count()];
            (1..).zip(tour).for_each(|(step, square)| steps[square.index()] = step);
            move |square: Square| -> u32 { steps[square.index()] }
        };
        let closed =
            || tour.len() >= 3 && self.board.is_move(&self.piece, tour[tour.len() - 1], tour[0]);
        let object = || {
            let (step, moves) = (steps(), names().collect::<Vec<_>>());
            let grid = json_grid(&self.board, |square| step(square).into());
            let mut fields = board_json(&self.board, &self.piece);
            fields["closed"] = closed().into();
            fields["moves"] = moves.into();
            fields["grid"] = grid;
            fields
        };
        let text = match self.format {
            TourFormat::Text => {
                let step = steps();
                let grid = text_grid(&self.board, |square| step(square).to_string());
                let above = if first { self.title() } else { "\n".to_owned() };
                format!("{above}Tour {}\n{grid}", grouped(self.printed))
            }
            TourFormat::Moves => names().collect::<Vec<_>>().join(" ") + "\n",
            TourFormat::Jsonl => format!("{}\n", object()),
            TourFormat::Json => format!("{}\n{}", if first { "[" } else { "," }, object()),
        };
        let out = match &mut self.out {
            Some(out) => out,
            None => self.out.insert(output::open(self.path.as_deref())?),
        };
        Ok(out.write_all(text.as_bytes())?)
    }

    /// A line for what a grid does not show: a wrap, or a piece other than the knight.
    fn title(&self) -> String {
        if self.piece.is_knight() && self.board.wrap() == Wrap::None {
            return String::new();
        }
        format!("{}; {}\n", describe_board(&self.board), self.piece)
    }

    /// Lets the reader see the tours so far.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.out.as_mut().map_or(Ok(()), Write::flush)
    }

    /// Ends the output, and gives the number of tours in it.
    pub(crate) fn finish(mut self) -> Result<u64, Failure> {
        if let (Some(out), TourFormat::Json) = (&mut self.out, self.format) {
            out.write_all(b"\n]\n")?;
        }
        self.flush()?;
        Ok(self.printed)
    }
}
