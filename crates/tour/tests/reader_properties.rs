//! Random tours in random styles must read back, and mangled text must never panic or pass wrongly.

use knights_board::{Board, Piece, Position, Square, column_name};
use knights_tour::{Attempt, Reader, verify};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn pick<'a>(random: &mut ChaCha8Rng, choices: &[&'a str]) -> &'a str {
    choices.choose(random).unwrap()
}

/// A board with some holes, and its squares in any order: a reader does not judge moves.
fn shuffled_board(random: &mut ChaCha8Rng) -> (Board, Vec<Square>) {
    let columns = if random.random_ratio(1, 10) { 30 } else { random.random_range(3..9) };
    let layers = if random.random_ratio(1, 5) { random.random_range(2..4) } else { 1 };
    let board = Board::cuboid(random.random_range(3..9), columns, layers).unwrap();
    let cells = board.cell_count() as u32;
    let holes: Vec<_> = (0..random.random_range(0..3))
        .map(|_| Square::new(random.random_range(0..cells)))
        .collect();
    let board = board.with_holes(holes).unwrap();
    let mut order: Vec<Square> = board.squares().collect();
    order.shuffle(random);
    (board, order)
}

fn as_grid(board: &Board, order: &[Square], random: &mut ChaCha8Rng) -> String {
    let separator = pick(random, &[" ", "  ", "\t", ",", ", ", ";", " | ", "│", "\u{a0}"]);
    let (hole, end) = (pick(random, &["#", "**", "X", "-"]), pick(random, &["\n", "\r\n", "\n\n"]));
    let (first, width) = (random.random_range(0..2), random.random_range(1..4));
    let [above, below] =
        *[[false; 2], [true, false], [false, true], [true; 2]].choose(random).unwrap();
    let files = (0..board.columns()).map(column_name).collect::<Vec<_>>().join(separator);
    let mut lines = vec![pick(random, &["", "A tour", "Tour 7 of 9"]).to_owned()];
    for layer in 0..board.layers() {
        lines.extend((board.layers() > 1).then(|| format!("Layer {}", layer + 1)));
        lines.extend(above.then(|| format!("Rank{separator}{files}")));
        for row in 0..board.rows() {
            let mut cells =
                Vec::from_iter((above || below).then(|| (board.rows() - row).to_string()));
            for column in 0..board.columns() {
                let square = board.square_at(Position { row, column, layer });
                let step = order.iter().position(|&visited| Some(visited) == square);
                cells
                    .push(step.map_or(hole.to_owned(), |step| format!("{:0width$}", step + first)));
            }
            lines.push(cells.join(separator));
        }
        lines.extend(below.then(|| format!("{separator}{files}")));
    }
    lines.join(end)
}

fn as_moves(board: &Board, order: &[Square], random: &mut ChaCha8Rng) -> String {
    let link = pick(random, &[" ", ", ", "-", " -> ", " – ", "\n", "\t"]);
    let (style, per_line) = (random.random_range(0..3), random.random_range(3..40));
    let mut text = String::new();
    for (step, &square) in (1..).zip(order) {
        text += &match style {
            0 => board.name(square),
            1 => board.name(square).to_uppercase(),
            _ => format!(" {step}. N{} ", board.name(square)),
        };
        text += if step % per_line == 0 { "\n" } else { link };
    }
    text
}

fn squares(attempt: &Attempt) -> Vec<Square> {
    attempt.visits().iter().map(|visit| visit.square).collect()
}

#[test]
fn any_numbering_reads_back_in_any_style() {
    for seed in 0..3000 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (board, order) = shuffled_board(random);
        let (reader, text) = match seed % 2 {
            0 => (Reader::new(), as_grid(&board, &order, random)),
            _ => (Reader::new().with_board(board.clone()), as_moves(&board, &order, random)),
        };
        let attempts = reader.tours(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
        let read: Vec<_> = attempts.iter().map(|one| (one.board(), squares(one))).collect();
        assert_eq!(read, [(&board, order)], "in\n{text}");
    }
}

const SEEDS: &[&str] = &[
    include_str!("data/5x5-open.txt"),
    "3 6 11 8\n12 9 2 5\n1 4 7 10\n\n1 4 7\n6 # 2\n3 8 5",
    "grid = [[2,5,10,7],[11,8,1,4],[0,3,6,9]]",
    "Title,,,,\n,,,,\n,0,1,2,3\n0,3,6,11,8\n1,12,,2,5\n2,1,4,7,10",
    "| | a | b |\n|-|---|---|\n|2| 1 |   |\n|1| . | 4 |\n",
    "1. Na1 2. Nc2 3. Na3 b1-d2-b3\nC1D3B2 d1 c3 a2",
    "[(2,0),(1,2),(0,0)]\n\n(2,1)->(1,3)",
    "2 rows, 2 columns, wrapped as a torus; king; closed\nLayer 1\n1 2\n4 3\nLayer 2\n8 7\n5 6",
    r#"{"board":"3x3","holes":["b2"],"wrap":"torus","piece":"1,2","grid":[[1,4,7],[6,null,2],[3,8,5]]}"#,
];

const SPLINTERS: &[&str] = &[
    "\n",
    "\n\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "|",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\"",
    ":",
    "=",
    "/",
    "#",
    ".",
    "-",
    "---",
    "0",
    "1",
    "2",
    "4294967295",
    "4294967296",
    "-1",
    "null",
    "a",
    "b",
    "N",
    "x",
    "a1",
    "a0",
    "mwlqkwu1",
    "a1:0",
    "(0,0)",
    "(4294967295,1)",
    "Layer 2\n",
    "a b c\n",
    "é",
    "─",
    "⠒",
    "\u{feff}",
];

fn mangled(random: &mut ChaCha8Rng) -> String {
    let start = if random.random_ratio(1, 4) { "" } else { pick(random, SEEDS) };
    let mut text: Vec<char> = start.chars().collect();
    for _ in 0..random.random_range(1..if start.is_empty() { 30 } else { 5 }) {
        let at = random.random_range(0..=text.len());
        let cut = [0, 0, 1, random.random_range(0..20)].choose(random).copied().unwrap();
        let splinter = if random.random_ratio(1, 4) { "" } else { pick(random, SPLINTERS) };
        text.splice(at..text.len().min(at + cut), splinter.chars());
    }
    text.into_iter().collect()
}

fn is_knights_tour(board: &Board, path: &[Square]) -> bool {
    let mut sorted = path.to_vec();
    sorted.sort();
    sorted.into_iter().eq(board.squares())
        && path.windows(2).all(|pair| board.moves(&Piece::knight(), pair[0]).contains(&pair[1]))
}

fn fuzz(seeds: std::ops::Range<u64>) {
    let (mut valid, mut refused) = (0, 0);
    for seed in seeds {
        let text = mangled(&mut ChaCha8Rng::seed_from_u64(seed));
        let reader = Reader::new().with_piece(Piece::knight());
        let reader = if seed % 4 == 0 { reader.with_board("3x4".parse().unwrap()) } else { reader };
        let read = std::panic::catch_unwind(|| {
            let attempts = [reader.tours(&text), reader.clues(&text).map(|clues| vec![clues])];
            attempts.map(|read| read.map(|all| all.iter().map(verify).collect::<Vec<_>>()))
        });
        for result in read.unwrap_or_else(|_| panic!("seed {seed} panics on {text:?}")) {
            match result {
                Ok(reports) => {
                    for tour in reports.iter().filter_map(|report| report.tour()) {
                        assert!(is_knights_tour(tour.board(), tour.squares()), "{text:?}");
                        valid += 1;
                    }
                }
                Err(error) => {
                    let lines = text.split(['\n', '\r']).count();
                    assert!(error.line().is_none_or(|line| line <= lines), "{error} for {text:?}");
                    assert_eq!(error.to_string().lines().count(), 1, "{error} for {text:?}");
                    refused += 1;
                }
            }
        }
    }
    assert!(valid > 0 && refused > 0);
}

#[test]
fn mangled_text_is_read_or_refused() {
    fuzz(0..30_000);
}

#[test]
#[ignore = "the same fuzzing for a minute"]
fn much_more_mangled_text_is_read_or_refused() {
    fuzz(30_000..2_000_000);
}
