//! Sets the exercises and their answers out as cards, one or two to a row. Lengths are in points.

use knights_board::Board;
use knights_draw::{Colour, Diagram, Page, Paper, Point, Stroke, TextStyle, text_width};

use super::flow::{Flow, Paragraph, printable};
use super::{Exercise, Worksheet};

const GUTTER: f32 = 24.0;
const ROW_GAP: f32 = 14.0;
/// The height kept for the headings above a board that fills its page.
const HEADINGS: f32 = 64.0;
/// A square of 6 mm, the least that a number can be written in.
const SMALLEST_CELL: f32 = 17.0;

/// A board whose squares would be too small to write in.
#[derive(Debug, thiserror::Error)]
#[error("the {0} board does not fit a page with squares of 6 mm, the least to write in")]
pub struct DoesNotFit(String);

/// Refuses a board that is too large for the paper.
pub fn check_fit(board: &Board, paper: Paper) -> Result<(), DoesNotFit> {
    let (width, height) = printable(paper);
    let fits = Diagram::new(board).cell_to_fit(width, height - HEADINGS) >= SMALLEST_CELL;
    if fits { Ok(()) } else { Err(DoesNotFit(board.to_string())) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Exercises,
    Key,
}

impl Part {
    /// The smallest square worth sharing a row or a page for, and the largest wanted.
    fn cells(self) -> (f32, f32) {
        match self {
            Part::Exercises => (32.0, 37.0),
            Part::Key => (22.0, 32.0),
        }
    }
}

impl Worksheet {
    /// The pages. The answer key begins on a page of its own.
    pub fn pages(&self, title: &str, paper: Paper) -> Vec<Page> {
        let mut flow = Flow::new(paper);
        let level = self.difficulty.map(|level| format!("{} · ", level.name()));
        let footer = format!("{}seed {}", level.unwrap_or_default(), self.seed);
        flow.begin_part(footer.clone());
        flow.paragraph(&Paragraph::bold(title, 20.0, flow.width()));
        draw_name_line(&mut flow);
        self.draw_rules(&mut flow);
        self.draw_cards(&mut flow, paper, Part::Exercises);

        flow.begin_part(format!("answer key · {footer}"));
        flow.paragraph(&Paragraph::bold("Answer key", 16.0, flow.width()));
        let note = match self.difficulty {
            Some(_) => "Each puzzle has just this solution. Heavy rings mark given numbers.",
            None => "One answer to each. Any tour that meets the task is right.",
        };
        flow.paragraph(&Paragraph::new(note, 10.0, flow.width()));
        self.draw_cards(&mut flow, paper, Part::Key);
        flow.finish(title)
    }

    fn draw_cards(&self, flow: &mut Flow, paper: Paper, part: Part) {
        let cards: Vec<Card<'_>> =
            self.exercises.iter().map(|exercise| Card::new(exercise, paper, part)).collect();
        let mut rest = &cards[..];
        while !rest.is_empty() {
            let pair = matches!(rest, [left, right, ..] if left.is_half && right.is_half);
            let row;
            (row, rest) = rest.split_at(if pair { 2 } else { 1 });
            let tallest = |height: fn(&Card<'_>) -> f32| row.iter().map(height).fold(0.0, f32::max);
            let words = tallest(|card| card.heading.height() + card.task.height() + 4.0);
            flow.skip(ROW_GAP);
            let (page, mut at) = flow.take(words + tallest(|card| card.board_height()));
            for card in row {
                let below = card.heading.draw(page, at);
                card.task.draw(page, below);
                card.draw_boards(page, Point::new(at.x, at.y + words));
                at.x += card.width + GUTTER;
            }
        }
    }
}

fn draw_name_line(flow: &mut Flow) {
    let (width, style) = (flow.width(), TextStyle::new(10.5));
    let (page, at) = flow.take(36.0);
    for (label, from, to) in [("Name ", 0.0, 0.62), ("Date ", 0.67, 1.0)] {
        let point = |along: f32| Point::new(at.x + along, at.y + 20.0);
        page.text(point(from * width), label, style);
        let ends = [point(from * width + text_width(label, style)), point(to * width)];
        page.line(&ends, Stroke::new(0.5, Colour::BLACK));
    }
}

/// An exercise or its answer, measured.
struct Card<'a> {
    exercise: &'a Exercise,
    part: Part,
    heading: Paragraph,
    task: Paragraph,
    is_half: bool,
    width: f32,
    cell: f32,
}

impl<'a> Card<'a> {
    fn new(exercise: &'a Exercise, paper: Paper, part: Part) -> Card<'a> {
        let ((width, height), (least, most)) = (printable(paper), part.cells());
        let diagram = Diagram::new(exercise.puzzle.board());
        let half = (width - GUTTER) / 2.0;
        let cell_in = |width, height: f32| diagram.cell_to_fit(width, height - HEADINGS).min(most);
        let with_table = exercise.with_move_table && part == Part::Exercises;
        let is_half = !with_table && cell_in(half, height) >= least;
        let width = if is_half { half } else { width };
        let board_width = if with_table { 0.58 * width } else { width };
        let cell = Some(cell_in(board_width, height / 2.0)).filter(|&cell| cell >= least);
        let task = if part == Part::Exercises { &exercise.task } else { "" };
        Card {
            exercise,
            part,
            heading: Paragraph::bold(&exercise.heading, 12.0, width),
            task: Paragraph::new(task, 10.0, width),
            is_half,
            width,
            cell: cell.unwrap_or_else(|| cell_in(board_width, height)),
        }
    }

    fn board_height(&self) -> f32 {
        Diagram::new(self.exercise.puzzle.board()).size(self.cell).1
    }

    fn draw_boards(&self, page: &mut Page, at: Point) {
        let Exercise { puzzle, answer, via, with_move_table, .. } = self.exercise;
        let (board, cell) = (puzzle.board(), self.cell);
        let plain = || Diagram::new(board).black_and_white().plain();
        let given = |square| puzzle.number_on(square).is_some();
        if self.part == Part::Key {
            let marked = |square| given(square) || via.contains(&square);
            return plain().tour(answer).emphasis(marked).draw(page, at, cell);
        }
        let clue = |square| puzzle.number_on(square).map(|number| number.to_string());
        let diagram = plain().labels(clue).emphasis(given);
        diagram.draw(page, at, cell);
        for (letter, &square) in ('A'..).zip(via) {
            let centre = diagram.centre(square, at, cell);
            let corner = Point::new(centre.x - 0.43 * cell, centre.y - 0.23 * cell);
            page.text(corner, &letter.to_string(), TextStyle::new(0.26 * cell).bold());
        }
        if *with_move_table {
            let taken = diagram.size(cell).0 + GUTTER;
            let moves = |square| Some(board.moves(puzzle.piece(), square).len().to_string());
            let (table, width) = (plain().labels(moves), self.width - taken);
            let caption = Paragraph::new("Moves from each square", 10.0, width);
            let below = caption.draw(page, Point::new(at.x + taken, at.y));
            table.draw(page, below, table.cell_to_fit(width, self.board_height()));
        }
    }
}
