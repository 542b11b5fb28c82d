//! Tests of the library through its public interface.

mod agreement;
mod breakdowns;
mod brute_force;
mod families;
mod graphs;
mod sampling;
mod stopping;
mod symmetric;
mod tables;

use knights_board::{Board, Piece, Square, Unwatched, Wrap};
use knights_census::{Census, Engine, Kind, Options, Question, Report};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// A board with more moves can have millions of tours.
const MOST_MOVES: usize = 36;

fn knight(board: &str, kind: Kind) -> Question {
    let mut question = Question::new(board.parse().unwrap(), Piece::knight());
    question.conditions.kind = kind;
    question
}

fn by(engine: Engine) -> Options {
    let mut options = Options::default();
    options.engine = engine;
    options.memory = Some(1 << 30);
    options
}

#[track_caller]
fn counted(question: &Question, options: &Options) -> Report {
    Census::new(options, &Unwatched)
        .count(question)
        .unwrap_or_else(|error| panic!("{error}: {question:?} {options:?}"))
}

/// A board small enough for the brute force, of any shape, with any piece and constraints.
fn random_question(random: &mut ChaCha8Rng) -> Question {
    let pieces = [("knight", 20), ("wazir", 16), ("king", 9), ("1,2+0,1", 9), ("0,2+1,2", 12)];
    let &(piece, room) = pieces.choose(random).unwrap();
    let wraps = [Wrap::None, Wrap::None, Wrap::None, Wrap::Cylinder, Wrap::Torus];
    let wrap = *wraps.choose(random).unwrap();
    let layers = if random.random_ratio(1, 6) { 2 } else { 1 };
    let room = if wrap == Wrap::None && layers == 1 { room } else { room * 3 / 4 + 1 };
    let rows = random.random_range(1..=(room / layers).min(4));
    let longest = room / (rows * layers);
    let columns = if random.random() { longest } else { random.random_range(1..=longest) };
    let whole = Board::cuboid(rows, columns, layers).unwrap().with_wrap(wrap);
    let holes = random.random_range(0..5u32).saturating_sub(2);
    let holes = (0..holes).map(|_| Square::new(random.random_range(0..rows * columns * layers)));
    let board = whole.clone().with_holes(holes).unwrap_or(whole);
    let mut question = Question::new(board, piece.parse().unwrap());
    question.conditions.kind =
        *[Kind::Open, Kind::StrictlyOpen, Kind::Closed].choose(random).unwrap();
    let moves = |square| question.board().moves(question.piece(), square).len();
    if question.board().squares().map(moves).sum::<usize>() > 2 * MOST_MOVES {
        return random_question(random);
    }
    constrain(&mut question, random);
    question
}

fn constrain(question: &mut Question, random: &mut ChaCha8Rng) {
    let squares: Vec<Square> = question.board().squares().collect();
    question.directed = *[None, Some(true), Some(false)].choose(random).unwrap();
    question.conditions.from =
        Vec::from_iter(squares.choose(random).copied().filter(|_| random.random_ratio(1, 4)));
    question.conditions.to =
        Vec::from_iter(squares.choose(random).copied().filter(|_| random.random_ratio(1, 4)));
    for _ in 0..random.random_range(0..6u32).saturating_sub(2) {
        let from = *squares.choose(random).unwrap();
        let Some(&to) = question.board().moves(question.piece(), from).choose(random) else {
            continue;
        };
        let mut given = question.conditions.required.iter().chain(&question.conditions.forbidden);
        if !given.any(|&pair| pair == [from, to] || pair == [to, from]) {
            let list = if random.random() {
                &mut question.conditions.required
            } else {
                &mut question.conditions.forbidden
            };
            list.push([from, to]);
        }
    }
}
