//! The head of the first page: the rules beside a picture of the move, and some advice.

use knights_board::{Board, Piece, Position, Wrap};
use knights_draw::{Colour, Diagram, Page, Point, Stroke, TextStyle};

use super::flow::{Flow, Paragraph};
use super::{Exercise, Worksheet};
use crate::clues::{Difficulty, Rule};
use knights_board::words::{listed, plural};

const TEXT_SIZE: f32 = 10.5;
const PICTURE_SIDE: f32 = 120.0;
/// The picture leaves out leaps longer than this.
const LONGEST_DRAWN_LEAP: u32 = 10;

impl Worksheet {
    pub(super) fn draw_rules(&self, flow: &mut Flow) {
        let Some(first) = self.exercises.first() else { return };
        let (full_width, width) = (flow.width(), flow.width() - PICTURE_SIDE - 20.0);
        let heading = Paragraph::bold("The rules", 13.0, width);
        let rules: Vec<Paragraph> =
            self.rules(first).iter().map(|rule| Paragraph::new(rule, TEXT_SIZE, width)).collect();
        let height = heading.height() + rules.iter().map(|rule| rule.height() + 4.0).sum::<f32>();
        let (page, corner) = flow.take(height.max(PICTURE_SIDE + 14.0));
        let mut at = heading.draw(page, corner);
        for rule in &rules {
            at = rule.draw(page, Point::new(at.x, at.y + 4.0));
        }
        let picture = Point::new(corner.x + full_width - PICTURE_SIDE, corner.y);
        draw_move(page, picture, first.puzzle.piece());
        if let Some(difficulty) = self.difficulty {
            draw_advice(flow, difficulty);
        }
    }

    fn rules(&self, first: &Exercise) -> Vec<String> {
        let (board, piece) = (first.puzzle.board(), first.puzzle.piece());
        let mut movement = describe_move(piece);
        if board.layers() > 1 {
            movement += " The layers lie one on another, and a move may go through them too.";
        }
        movement += match board.wrap() {
            Wrap::Cylinder => " The left and right edges are joined.",
            Wrap::Torus => " The left and right edges are joined, and so are the top and bottom.",
            _ => "",
        };
        let mut tour = "A tour visits every square exactly once. Number the squares 1, 2, 3 and \
                        so on, so that each is one move from the one before."
            .to_owned();
        if !board.holes().is_empty() {
            tour += " You may jump over a hole, but not land in it.";
        }
        let closed = self.exercises.iter().filter(|exercise| exercise.puzzle.is_closed()).count();
        if closed == self.exercises.len() {
            tour += " These tours are closed: the last square is one move from the first.";
        } else if closed > 0 {
            tour += " In a closed tour the last square is one move from the first.";
        }
        let task = match self.difficulty {
            Some(_) => "Some numbers are given. Fill in the rest: there is exactly one way.",
            None => "Use a pencil. There may be many right answers; one is enough.",
        };
        vec![movement, tour, task.to_owned()]
    }
}

fn describe_move(piece: &Piece) -> String {
    if piece.is_knight() {
        return "A knight moves in an L: two squares in a straight line, then one to the side. \
                It jumps over anything in between."
            .to_owned();
    }
    let leap = |&(short, long): &(u32, u32)| {
        let squares = plural(long as usize, "square");
        match short {
            0 => format!("{squares} along a row or a column"),
            _ if short == long => format!("{squares} diagonally"),
            _ => format!("{squares} in a straight line and then {short} to the side"),
        }
    };
    let leaps = listed(piece.leaps().iter().map(leap), "or");
    format!("The piece ({piece}) moves {leaps}. It jumps over anything in between.")
}

fn draw_advice(flow: &mut Flow, difficulty: Difficulty) {
    const NAME_WIDTH: f32 = 104.0;
    let width = flow.width();
    let heading = match difficulty {
        Difficulty::Hard => "Ways to find a number",
        _ => "Ways to find a number, with no need to guess",
    };
    flow.skip(6.0);
    flow.paragraph(&Paragraph::bold(heading, 13.0, width));
    let rules = Rule::ALL.into_iter().filter(|rule| rule.level() <= difficulty);
    let trial = ("trial", "When nothing else helps, try a square, and go back if you get stuck.");
    let trial = (difficulty == Difficulty::Hard).then_some(trial);
    for (name, advice) in rules.map(|rule| (rule.name(), rule.advice())).chain(trial) {
        let name = name[..1].to_uppercase() + &name[1..];
        let advice = Paragraph::new(advice, TEXT_SIZE, width - NAME_WIDTH);
        flow.skip(3.0);
        let (page, at) = flow.take(advice.height());
        Paragraph::bold(&name, TEXT_SIZE, NAME_WIDTH).draw(page, at);
        advice.draw(page, Point::new(at.x + NAME_WIDTH, at.y));
    }
}

/// The piece in the middle of a small board, a dot wherever it can land, and one move traced.
fn draw_move(page: &mut Page, corner: Point, piece: &Piece) {
    let leaps = piece.leaps().iter().filter(|leap| leap.1 <= LONGEST_DRAWN_LEAP);
    let Some(&(short, long)) = leaps.max_by_key(|leap| leap.1) else { return };
    let board = Board::rectangle(2 * long + 1, 2 * long + 1).expect("the side is small");
    let square = |row, column| board.square_at(Position::new(row, column)).expect("it is in reach");
    let diagram = Diagram::new(&board).black_and_white().without_coordinates().plain();
    let cell = diagram.cell_to_fit(PICTURE_SIDE, PICTURE_SIDE);
    diagram.draw(page, corner, cell);
    let centre = |square| diagram.centre(square, corner, cell);
    let (home, turn, landing) = (square(long, long), square(0, long), square(0, long + short));
    let route = if short == long { vec![home, landing] } else { vec![home, turn, landing] };
    let route: Vec<Point> = route.into_iter().map(centre).collect();
    page.line(&route, Stroke::new(cell / 12.0, Colour::BLACK));
    for target in board.moves(piece, home) {
        page.circle(centre(target), cell / 5.0, Some(Colour::BLACK), None);
    }
    let (middle, outline) = (centre(home), Some(Stroke::new(cell / 12.0, Colour::BLACK)));
    page.circle(middle, cell * 0.42, Some(Colour::WHITE), outline.filter(|_| !piece.is_knight()));
    if piece.is_knight() {
        page.text(
            Point::new(middle.x, middle.y + cell * 0.36),
            "♞",
            TextStyle::new(cell).centred(),
        );
    }
    let caption = Point::new(corner.x + PICTURE_SIDE / 2.0, corner.y + PICTURE_SIDE + 11.0);
    page.text(caption, "Each dot is a move away.", TextStyle::new(8.5).centred());
}
