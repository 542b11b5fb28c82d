//! The head of the first page: the rules, pictures of them, and some advice.

use knights_board::words::{listed, plural};
use knights_board::{Board, Piece, Position, Square, Unwatched, Wrap};
use knights_draw::{Colour, Diagram, Stroke, TextStyle};
use knights_tour::{Request, Tour};

use super::flow::{BODY, Flow, Paragraph, SECTION, sentence};
use crate::clues::{Difficulty, Rule};
use crate::worksheet::{Activity, Worksheet};

const FIGURE_HEIGHT: f32 = 75.0;
/// The pictures leave out leaps longer than this.
const LONGEST_DRAWN_LEAP: u32 = 10;
/// The steps of the example for a piece that has no small tour.
const EXAMPLE_STEPS: usize = 4;
/// How many ever larger boards are tried for an example of a closed tour.
const CLOSED_EXAMPLE_BOARDS: usize = 4;

impl Worksheet {
    /// The levels of its puzzles, each once, the easiest first.
    pub(super) fn levels(&self) -> Vec<Difficulty> {
        let occurs =
            |&level: &Difficulty| self.exercises().iter().any(|it| it.level == Some(level));
        Difficulty::ALL.into_iter().filter(occurs).collect()
    }

    fn is_closed(&self) -> bool {
        self.exercises().iter().all(|it| it.puzzle.is_closed())
    }

    pub(super) fn draw_rules(&self, flow: &mut Flow) {
        flow.paragraph("The rules", SECTION);
        self.rules().iter().for_each(|rule| flow.paragraph(rule, BODY));
        let hardest = self.levels().pop();
        let piece = self.exercises()[0].puzzle.piece();
        match self.example(piece) {
            Some(tour) => draw_examples(flow, &tour, hardest.is_some(), self.is_closed()),
            None => move_figure(flow, Some(piece), &[], FIGURE_HEIGHT),
        }
        if let Some(level) = hardest {
            draw_advice(flow, level);
        }
    }

    /// A tour of a small board, closed if the exercises are, or failing that a few steps. It gives
    /// no exercise away.
    fn example(&self, piece: &Piece) -> Option<Tour> {
        let (_, long) = longest_leap(piece)?;
        let is_set = |rows: u32| {
            let mut boards = self.exercises().iter().map(|it| it.puzzle.board());
            boards.any(|it| {
                [it.rows().min(it.columns()), it.rows().max(it.columns())] == [rows, rows + 1]
            })
        };
        let closed = self.is_closed();
        let boards = (long + 1..).filter(|&rows| !is_set(rows)).map_while(|rows| {
            let board = Board::rectangle(rows, rows + 1).ok()?;
            board.square_at(Position::new(rows - 1, 0)).map(|corner| (board, corner))
        });
        let boards: Vec<_> = boards.take(if closed { CLOSED_EXAMPLE_BOARDS } else { 1 }).collect();
        let tour = boards.iter().find_map(|(board, corner)| {
            let request = Request::new(board, piece).from(*corner).closed(closed);
            request.effort(10_000).find(&Unwatched).into_tour()
        });
        let (board, corner) = boards.into_iter().next()?;
        let mut steps = vec![corner];
        while let Some(next) = board
            .moves(piece, steps[steps.len() - 1])
            .into_iter()
            .find(|next| !steps.contains(next))
            && steps.len() < EXAMPLE_STEPS
        {
            steps.push(next);
        }
        tour.or_else(|| (steps.len() > 2).then(|| Tour::new(board, piece.clone(), steps, false)))
    }

    fn rules(&self) -> [String; 2] {
        let exercises = self.exercises();
        let board = exercises[0].puzzle.board();
        let movement = describe_move(exercises[0].puzzle.piece()) + describe_edges(board);
        let mut tour = "A tour visits every square exactly once. Number the squares 1, 2, 3 and \
                        so on, so that each is one move from the one before."
            .to_owned();
        if !board.holes().is_empty() {
            tour += " The striped squares are holes: you may jump over them, but not land there.";
        }
        let closed = exercises.iter().filter(|exercise| exercise.puzzle.is_closed()).count();
        if closed == exercises.len() {
            tour += " Your tour must be closed: its last square is one move from its first.";
        } else if closed > 0 {
            tour += " In a closed tour the last square is one move from the first.";
        }
        // Boards with and without a tour get the same words, which leaves the pupil to find out.
        tour += match self.activity() {
            Activity::Puzzles => " Some numbers are given. Fill in the rest. There is one way.",
            _ => " Use a pencil. If you get stuck, write down your best score and try again.",
        };
        [movement, tour]
    }
}

pub(super) fn describe_move(piece: &Piece) -> String {
    if piece.is_knight() {
        return "A knight moves in an L: two squares in a straight line, then one to the side. \
                It jumps over anything in between."
            .to_owned();
    }
    let leap = |&(short, long): &(u32, u32)| {
        let is_ride = piece.rides().contains(&(short, long));
        let squares = if is_ride { "any distance".to_owned() } else { plural(long, "square") };
        match short {
            0 => format!("{squares} along a row or a column"),
            _ if short == long => format!("{squares} diagonally"),
            _ => format!("{squares} in a straight line and then {short} to the side"),
        }
    };
    let is_own = |leap: &&(u32, u32)| !piece.rides().iter().any(|&(a, b)| (2 * a, 2 * b) == **leap);
    let leaps = listed(piece.leaps().iter().filter(is_own).map(leap), "or");
    format!("The piece ({piece}) moves {leaps}. It jumps over anything in between.")
}

/// Sentences on the layers and the joined edges, each after a space.
pub(super) fn describe_edges(board: &Board) -> &'static str {
    match (board.wrap(), board.layers() > 1) {
        (Wrap::Cylinder, false) => " The left and right edges are joined.",
        (Wrap::Torus, false) => {
            " The left and right edges are joined, and so are the top and bottom."
        }
        (Wrap::Cylinder, true) => {
            " Moves may go through the layers, and round the left and right edges."
        }
        (Wrap::Torus, true) => " Moves may go through the layers, and round all four edges.",
        (_, true) => " The layers lie one on another, and a move may go through them too.",
        (_, false) => "",
    }
}

fn draw_advice(flow: &mut Flow, difficulty: Difficulty) {
    const NAME_WIDTH: f32 = 98.0;
    const SMALL: TextStyle = TextStyle::new(9.5);
    let heading = match difficulty {
        Difficulty::Hard => "Ways to find a number",
        _ => "Ways to find a number, with no need to guess",
    };
    flow.skip(3.0);
    flow.paragraph(heading, SECTION);
    let rules = Rule::ALL.into_iter().filter(|rule| rule.level() <= difficulty);
    let trial = ("trial", "When nothing else helps, try a square, and go back if you get stuck.");
    let trial = (difficulty == Difficulty::Hard).then_some(trial);
    for (name, advice) in rules.map(|rule| (rule.name(), rule.advice())).chain(trial) {
        let advice = Paragraph::new(advice, SMALL, flow.width() - NAME_WIDTH);
        let (page, at) = flow.take(advice.height() + 2.0);
        Paragraph::new(&sentence(name), SMALL.bold(), NAME_WIDTH).draw(page, at);
        advice.draw(page, at.moved(NAME_WIDTH, 0.0));
    }
    flow.skip(6.0);
}

fn longest_leap(piece: &Piece) -> Option<(u32, u32)> {
    let leaps = piece.leaps().iter().filter(|leap| leap.1 <= LONGEST_DRAWN_LEAP);
    leaps.max_by_key(|leap| leap.1).copied()
}

/// The move, a first step worked out, and where it leads.
fn draw_examples(flow: &mut Flow, tour: &Tour, with_clues: bool, closed: bool) {
    let piece = tour.piece();
    let board = tour.board();
    let plain = || Diagram::new(board).black_and_white().chequered(false).without_coordinates();
    let opening = Tour::new(board.clone(), piece.clone(), tour.squares()[..3].to_vec(), false);
    let &[one, two, three] = opening.squares() else { return };
    let between = |square: &Square| board.is_move(piece, *square, three);
    let is_forced = board.moves(piece, one).into_iter().filter(between).count() == 1;
    let label = |square| {
        let labels = [(one, "1"), (two, "?"), (three, "3")];
        labels.iter().find(|label| label.0 == square).map(|label| label.1.to_owned())
    };
    let (first, first_words) = match with_clues && is_forced {
        true => (
            plain().labels(label).emphasis(|square| square != two).shaded(|square| square == one),
            "Only the ? is a move from both 1 and 3, so 2 goes there.",
        ),
        false => (plain().tour(&opening), "Write 1 where you start, 2 a move away, and then 3."),
    };
    let last_words = match tour.squares().len() {
        _ if closed && tour.is_closed() => "Go on like that, and end one move from 1.",
        length if length == board.square_count() => "Go on like that, and you have a whole tour.",
        _ => "Go on like that, and never use a square twice.",
    };
    let figures = [(&first, first_words), (&plain().tour(tour), last_words)];
    move_figure(flow, Some(piece), &figures, FIGURE_HEIGHT);
}

/// A row of figures. If a piece is given, the first shows a dot wherever it can land, and one move.
pub(super) fn move_figure(
    flow: &mut Flow,
    piece: Option<&Piece>,
    others: &[(&Diagram<'_>, &str)],
    height: f32,
) {
    let Some((piece, (short, long))) = piece.zip(piece.and_then(longest_leap)) else {
        flow.figures(others, height);
        return;
    };
    let board = Board::rectangle(2 * long + 1, 2 * long + 1).expect("the side is small");
    let square = |row, column| board.square_at(Position::new(row, column)).expect("it is in reach");
    let diagram = Diagram::new(&board).black_and_white().without_coordinates().chequered(false);
    let figures = [&[(&diagram, "Each dot is one move away.")], others].concat();
    let (page, places) = flow.figures(&figures, height);
    let (corner, cell) = places[0];
    let centre = |square| diagram.centre(square, corner, cell);
    let [home, turn, landing] = [square(long, long), square(0, long), square(0, long + short)];
    let route = if short == long { vec![home, landing] } else { vec![home, turn, landing] };
    let stroke = Stroke::new(cell / 12.0, Colour::BLACK);
    page.line(&route.into_iter().map(centre).collect::<Vec<_>>(), stroke);
    for target in board.moves(piece, home) {
        page.circle(centre(target), cell / 5.0, Some(Colour::BLACK), None);
    }
    let outline = (!piece.is_knight()).then_some(stroke);
    page.circle(centre(home), cell * 0.42, Some(Colour::WHITE), outline);
    if piece.is_knight() {
        page.text_level_with(centre(home), "♞", TextStyle::new(cell).centred());
    }
}
