//! Draws a tour in text: numbers joined by lines of Braille dots, two by four to a character.

use knights_board::{Board, Piece, Position, Square, column_name};
use knights_tour::Tour;

use crate::layout::{centre, closing_move, runs};
use crate::{DrawError, Limit, Marked, Point};

const MAX_CELLS: usize = 10_000;
const LINES_PER_ROW: usize = 3;
const SOLID: usize = 1;
const DOTTED: usize = 3;
const BLANK_BRAILLE: u32 = 0x2800;
/// The bit for each dot of a Braille character, by row and column.
const DOT_BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// The numbered grid with its path, the start as `(1)` and the end as `[64]`. Without the dots it
/// is an ordinary grid with ranks and files, so it can be read back.
pub fn terminal(tour: &Tour) -> Result<String, DrawError> {
    let steps = tour.steps();
    tour_in_dots(tour, |square| match steps[square.index()] {
        0 => ".".to_owned(),
        1 => "(1)".to_owned(),
        last if last as usize == tour.squares().len() => format!("[{last}]"),
        step => step.to_string(),
    })
}

/// The path without its numbers, from `(o)` to `[o]`.
pub fn terminal_path(tour: &Tour) -> Result<String, DrawError> {
    let steps = tour.steps();
    tour_in_dots(tour, |square| {
        let mark = match steps[square.index()] {
            0 => ".",
            1 => "(o)",
            last if last as usize == tour.squares().len() => "[o]",
            _ => "o",
        };
        mark.to_owned()
    })
}

/// A faulty attempt: its legal moves in full, the others dotted, and `!` on each square at fault.
pub fn terminal_attempt(marked: &Marked<'_>) -> Result<String, DrawError> {
    let legal = marked.stretches().map(|stretch| (stretch, SOLID));
    let wrong = marked.wrong_moves().map(|ends| (ends.to_vec(), DOTTED));
    let label = |square| {
        let number = marked.label(square).unwrap_or_else(|| ".".to_owned());
        if marked.is_at_fault(square) { number + "!" } else { number }
    };
    in_dots(marked.attempt.board(), marked.attempt.piece(), legal.chain(wrong), label)
}

fn tour_in_dots(tour: &Tour, label: impl Fn(Square) -> String) -> Result<String, DrawError> {
    let closing = closing_move(tour.squares(), tour.is_closed());
    in_dots(tour.board(), tour.piece(), [(tour.squares(), SOLID), (&closing, DOTTED)], label)
}

/// Each path comes with the spacing of its dots.
fn in_dots(
    board: &Board,
    piece: &Piece,
    paths: impl IntoIterator<Item = (impl AsRef<[Square]>, usize)>,
    label: impl Fn(Square) -> String,
) -> Result<String, DrawError> {
    if board.cell_count() > MAX_CELLS {
        let limit = Limit::Terminal { cells: MAX_CELLS };
        return Err(DrawError::TooLarge { board: board.to_string(), limit });
    }
    let (rows, columns) = (board.rows() as usize, board.columns() as usize);
    let widest = board.squares().map(|square| label(square).len()).max().unwrap_or(0);
    let cell_width = (widest + 2).max(7);
    let blank =
        Dots { cell_width, bits: vec![vec![0; columns * cell_width]; rows * LINES_PER_ROW] };
    let mut layers = vec![blank; board.layers() as usize];
    for (path, spacing) in paths {
        for run in runs(board, piece, path.as_ref()) {
            for pair in run.points.windows(2) {
                layers[run.layer as usize].line(pair[0], pair[1], spacing);
            }
        }
    }

    let margin = rows.to_string().len();
    let mut text = String::new();
    for (layer, dots) in (0..).zip(&layers) {
        if layers.len() > 1 {
            text += &format!("{}Layer {}\n", if layer > 0 { "\n" } else { "" }, layer + 1);
        }
        let mut lines: Vec<Vec<char>> =
            dots.bits.iter().map(|line| line.iter().map(|&bits| braille(bits)).collect()).collect();
        lines.push(vec![' '; columns * cell_width]);
        for column in 0..board.columns() {
            let middle = (centre(Position::new(0, column)).x * cell_width as f32) as usize;
            overwrite(&mut lines[rows * LINES_PER_ROW], middle, &column_name(column));
            for row in 0..board.rows() {
                let label =
                    board.square_at(Position { row, column, layer }).map_or("#".into(), &label);
                overwrite(&mut lines[row as usize * LINES_PER_ROW + 1], middle, &label);
            }
        }
        for (index, line) in lines.iter().enumerate() {
            let labelled = index % LINES_PER_ROW == 1;
            let rank = labelled.then(|| (rows - index / LINES_PER_ROW).to_string());
            let line = format!("{:>margin$} {}", rank.unwrap_or_default(), String::from_iter(line));
            text += line.trim_end();
            text.push('\n');
        }
    }
    Ok(text)
}

#[derive(Clone)]
struct Dots {
    cell_width: usize,
    bits: Vec<Vec<u8>>,
}

impl Dots {
    /// Sets every `spacing`th dot between two points, which are measured in cells.
    fn line(&mut self, from: Point, to: Point, spacing: usize) {
        let (across, down) = (2.0 * self.cell_width as f32, 4.0 * LINES_PER_ROW as f32);
        let [from, to] = [from, to].map(|point| Point::new(point.x * across, point.y * down));
        let length = (to.x - from.x).abs().max((to.y - from.y).abs()).max(1.0);
        for step in (0..=length as usize).step_by(spacing) {
            let dot = from.towards(to, step as f32 / length);
            // The nudge keeps rounding errors from making a straight line ragged.
            let [x, y] = [dot.x, dot.y].map(|along| (along + 0.01) as usize);
            if let Some(bits) = self.bits.get_mut(y / 4).and_then(|line| line.get_mut(x / 2)) {
                *bits |= DOT_BITS[y % 4][x % 2];
            }
        }
    }
}

fn braille(bits: u8) -> char {
    char::from_u32(BLANK_BRAILLE + u32::from(bits)).filter(|_| bits != 0).unwrap_or(' ')
}

fn overwrite(line: &mut [char], middle: usize, text: &str) {
    line[middle - text.len() / 2..].iter_mut().zip(text.chars()).for_each(|(old, new)| *old = new);
}
