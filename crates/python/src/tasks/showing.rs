//! Names, text and pictures for results that Python already holds.

use knights_board::{Board, Square};
use knights_census::{BigUint, default_memory};
use knights_draw::{Format, Picture, check_memory, check_size};
use knights_puzzle::clues::Puzzle;
use knights_report::counts::count_at;
use knights_report::{Grid, describe_board};
use knights_tour::Tour;

use crate::fault::{Fault, Outcome};
use crate::job::Running;
use crate::keywords::{Keywords, about};
use crate::question::{needed_board, piece};
use crate::value::Value;

/// What a cell costs on its way to being a name and a number in Python.
const LAYOUT_BYTES_PER_CELL: u64 = 400;
const TEXT_BYTES_PER_CELL: u64 = 50;

fn check_room(board: &Board, bytes_per_cell: u64) -> Outcome {
    let needed = board.cell_count() as u64 * bytes_per_cell;
    let free = default_memory();
    if needed <= free {
        return Ok(());
    }
    let message = format!("there is too little memory to spell out the {board} board");
    Err(Fault::too_large("memory", message).past(needed, free))
}

/// The name of each cell, and the grid of the squares' numbers.
pub(super) fn layout(keywords: &Keywords, work: &Running) -> Outcome {
    let board = needed_board(keywords, work)?;
    check_room(&board, LAYOUT_BYTES_PER_CELL)?;
    let names = (0..board.cell_count() as u32).map(|at| board.name(Square::new(at)));
    let grid = Value::of(&Grid::new(&board, |square| square.index()));
    work.answer(Value::List(vec![Value::list(names), grid]))
}

pub(super) fn given_tour(keywords: &Keywords, work: &Running) -> Outcome<Tour> {
    let board = needed_board(keywords, work)?;
    Ok(Tour::new(board, piece(keywords)?, keywords.cells.clone(), keywords.flag("closed")?))
}

/// A numbered grid, under a line from which the readers take the board and the piece.
pub(super) fn tour_text(keywords: &Keywords, work: &Running) -> Outcome {
    let tour = given_tour(keywords, work)?;
    check_room(tour.board(), TEXT_BYTES_PER_CELL)?;
    let steps = tour.steps();
    let grid = Grid::new(tour.board(), |square| steps[square.index()]);
    let kind = if tour.is_closed() { "closed" } else { "open" };
    work.answer(format!("{}; {}; {kind} tour\n{grid}", describe_board(tour.board()), tour.piece()))
}

pub(super) fn format(keywords: &Keywords) -> Outcome<Format> {
    let name: String = keywords.need("format")?;
    Format::from_ending(&name)
        .ok_or_else(|| about("format", format!("a picture is svg, png or pdf, not {name:?}")))
}

/// The format, if a picture of this board can be made in it.
fn fitting_format(keywords: &Keywords, board: &Board, filled: bool) -> Outcome<Format> {
    let format = format(keywords)?;
    check_size(board)?;
    check_memory(board, filled, format, default_memory())?;
    Ok(format)
}

pub(super) fn tour_picture(keywords: &Keywords, work: &Running) -> Outcome {
    let tour = given_tour(keywords, work)?;
    let format = fitting_format(keywords, tour.board(), false)?;
    let picture = Picture::tour(&tour, keywords.get::<String>("title")?.as_deref())?;
    work.answer(Value::Bytes(picture.render(format)?))
}

/// The counts are those of `moves`, or without them of each square.
pub(super) fn heat_map(keywords: &Keywords, work: &Running) -> Outcome {
    let board = needed_board(keywords, work)?;
    let format = fitting_format(keywords, &board, true)?;
    let title: String = keywords.need("title")?;
    let counts = keywords.list::<BigUint>("counts")?;
    let picture = if keywords.has("moves") {
        let moves = keywords.each("moves", |name| board.parse_move(name))?;
        let counts: Vec<_> = moves.into_iter().zip(counts).collect();
        Picture::move_map(&board, &piece(keywords)?, &title, &counts)
    } else {
        let counts: Vec<_> = board.squares().zip(counts).collect();
        Picture::heat_map(&board, &title, |square| count_at(&counts, square).clone())
    }?;
    work.answer(Value::Bytes(picture.render(format)?))
}

pub(super) fn puzzle_picture(keywords: &Keywords, work: &Running) -> Outcome {
    let tour = given_tour(keywords, work)?;
    let clues: Vec<usize> = keywords.need("clues")?;
    let puzzle = Puzzle::from_tour(&tour, |step| clues.contains(&(step + 1)))?;
    let title = keywords.get::<String>("title")?;
    let picture = puzzle.picture(title.as_deref(), keywords.flag("unique")?, None);
    work.answer(Value::Bytes(picture.render(format(keywords)?)?))
}
