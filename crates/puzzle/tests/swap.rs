//! The swap search against a plain breadth-first search, and the reader of positions.

use std::collections::{HashMap, VecDeque};

use knights_board::{Piece, Square, Unwatched};
use knights_puzzle::swap::{Arrangement, Metric, Solution, Swap, SwapAnswer};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn position(text: &str) -> Arrangement {
    Arrangement::parse(text).unwrap()
}

/// Single moves from one end only; moving the last knight again is free when plays are counted.
fn plain_length(
    start: &Arrangement,
    goal: &Arrangement,
    piece: &Piece,
    metric: Metric,
) -> Option<usize> {
    #[allow(clippy::mutable_key_type, reason = "listing a board's holes never changes its hash")]
    let mut settled = HashMap::new();
    let mut waiting = VecDeque::from([(start.clone(), None::<Square>, 0)]);
    while let Some((position, last, length)) = waiting.pop_front() {
        if position == *goal {
            return Some(length);
        }
        if settled.insert((position.clone(), last), length).is_some() {
            continue;
        }
        let board = start.board();
        for from in board.squares().filter(|&from| position.knight(from).is_some()) {
            for to in
                board.moves(piece, from).into_iter().filter(|&to| position.knight(to).is_none())
            {
                let mut next = position.clone();
                next.play(from, to);
                match metric {
                    Metric::Moves => waiting.push_back((next, None, length + 1)),
                    Metric::Plays if last == Some(from) => {
                        waiting.push_front((next, Some(to), length))
                    }
                    Metric::Plays => waiting.push_back((next, Some(to), length + 1)),
                }
            }
        }
    }
    None
}

#[track_caller]
fn replay(start: &Arrangement, piece: &Piece, solution: &Solution) -> Arrangement {
    let mut position = start.clone();
    for (from, to) in solution.moves() {
        assert!(start.board().is_move(piece, from, to));
        assert!(position.knight(from).is_some() && position.knight(to).is_none());
        position.play(from, to);
    }
    position
}

#[track_caller]
fn check(start: &Arrangement, goal: &Arrangement, piece: &Piece, metric: Metric) -> Option<usize> {
    let swap = Swap::new(start, goal, piece).unwrap();
    let length = match swap.solve(metric, 1 << 22, &Unwatched).unwrap() {
        SwapAnswer::Found(solution) => {
            assert_eq!(replay(start, piece, &solution), *goal);
            assert!(metric == Metric::Plays || solution.moves().count() == solution.length());
            assert!(swap.why_shortest(&solution).ends_with(".\n"));
            Some(solution.length())
        }
        SwapAnswer::Impossible(_) => None,
    };
    let case = (start.rows(), goal.rows(), piece.to_string(), metric);
    assert_eq!(length, plain_length(start, goal, piece, metric), "{case:?}");
    // What a search without any room says of the length must hold too.
    if let (Some(length), Err(unsettled)) = (length, swap.solve(metric, 1, &Unwatched)) {
        assert!(unsettled.out_of_memory && unsettled.at_least <= length, "{case:?}");
    }
    length
}

#[test]
fn random_positions_agree_with_the_plain_search() {
    let (mut random, mut solved) = (ChaCha8Rng::seed_from_u64(1), 0);
    let shapes = [
        (3, 3, "knight"),
        (3, 4, "knight"),
        (2, 5, "knight"),
        (2, 3, "wazir"),
        (1, 6, "wazir"),
        (2, 5, "camel"),
    ];
    for (rows, columns, piece) in shapes.into_iter().cycle().take(300) {
        let mut cells = vec!['.'; rows * columns];
        let holes = random.random_range(0..=2);
        let knights = random.random_range(1..=4);
        cells[..holes].fill('#');
        cells[holes..holes + knights].fill_with(|| if random.random() { 'W' } else { 'B' });
        cells.shuffle(&mut random);
        let mut squares: Vec<char> = cells.iter().copied().filter(|&cell| cell != '#').collect();
        squares.shuffle(&mut random);
        let goal =
            cells.iter().map(|&cell| if cell == '#' { cell } else { squares.pop().unwrap() });
        let [start, goal] = [cells.clone(), goal.collect()].map(|cells| {
            position(&cells.chunks(columns).map(String::from_iter).collect::<Vec<_>>().join("/"))
        });
        for metric in [Metric::Moves, Metric::Plays] {
            solved += usize::from(check(&start, &goal, &piece.parse().unwrap(), metric).is_some());
        }
    }
    assert!((150..450).contains(&solved), "{solved} of 600 have a solution");
}

#[test]
fn every_width_of_packed_position_gives_the_same_length() {
    for columns in [10, 11, 22, 43, 86] {
        let row = |knight: &str| format!("{}{knight}", ".".repeat(columns - 1));
        let start = position(&[row("W"), row("."), row("B")].join("/"));
        assert_eq!(check(&start, &start.exchanged(), &Piece::knight(), Metric::Moves), Some(6));
    }
}

#[test]
fn full_ranks_meet_the_assignment_bound() {
    for (side, moves) in [(6, 36), (7, 44), (8, 64)] {
        let empty = format!("{}/", ".".repeat(side)).repeat(side - 2);
        let start = position(&format!("{}/{empty}{}", "B".repeat(side), "W".repeat(side)));
        let swap = Swap::new(&start, &start.exchanged(), &Piece::knight()).unwrap();
        // No goal square is free at first, so one play brings no knight home.
        for (metric, length) in [(Metric::Moves, moves), (Metric::Plays, 2 * side + 1)] {
            let Ok(SwapAnswer::Found(solution)) = swap.solve(metric, 64 << 20, &Unwatched) else {
                panic!("{side} {metric:?}")
            };
            assert_eq!(replay(&start, &Piece::knight(), &solution), start.exchanged());
            assert_eq!(solution.length(), length);
            let proof = match metric {
                Metric::Moves => {
                    format!("the cheapest pairing of pieces with squares takes {moves}")
                }
                Metric::Plays => format!("add up to less than {length}"),
            };
            assert!(swap.why_shortest(&solution).contains(&proof));
        }
    }
}

#[test]
fn the_memory_budget_changes_no_answer() {
    let start = position("BBB/.../.../WWW");
    let swap = Swap::new(&start, &start.exchanged(), &Piece::knight()).unwrap();
    let solve = |kibibytes: u64| match swap.solve(Metric::Moves, kibibytes << 10, &Unwatched) {
        Ok(SwapAnswer::Found(solution)) => Ok((solution.positions(), solution.steps().to_vec())),
        other => Err(other.unwrap_err()),
    };
    assert_eq!(solve(110).unwrap(), solve(1 << 20).unwrap());
    let unsettled = solve(10).unwrap_err();
    assert!(unsettled.out_of_memory && unsettled.at_least <= 16);
}

#[test]
fn positions_read_alike_however_they_are_saved() {
    let forms = [
        "B.B\n.#.\nW.W",
        "\n b . b \n . # . \n\n w . w \n",
        "B,,B\n,#,\nW,,W\n",
        "\"B\";\".\";\"B\"\n.;#;.\nW;.;W",
        ",,\nB,.,B,\n.,#,.,\nW,.,W,\n,,,\n",
        "Guarini's puzzle,,\n,,\nB,.,B\n.,#,.\nW,.,W",
        "```\nB.B\n.#.\nW.W\n```",
        "B\t\tB\n\t#\t\nW\t\tW",
        "Guarini, 1512\n3  B  .  B\n2  .  #  .\n1  W  .  W\n   a  b  c",
        "|   | a | b | c |\n|---|---|---|---|\n| 3 | B |   | B |\n| 2 |   | # |   |\n| 1 | W |   | W |",
        "┌─┬─┬─┐\n│♞│ │♞│\n│ │#│ │\n│♘│ │♘│\n└─┴─┴─┘",
    ];
    for form in forms {
        assert_eq!(position(form), position("B.B/.#./W.W"), "{form}");
    }
}

#[test]
fn a_fault_is_placed_by_line_and_column() {
    let fault = |text: &str| Arrangement::parse(text).unwrap_err().to_string();
    assert!(fault("B.B\n.x.\nW.W").starts_with("line 2, column 2: 'x' is not W, B"));
    assert!(fault("X.X\n...\nO.O").starts_with("line 1, column 1: 'X'"));
    assert!(fault("B.B/..../W.W").starts_with("line 1, column 8: this row is 4 wide"));
    assert!(fault("B.B\n\n..\nW.W").starts_with("line 3, column 2: this row is 2 wide"));
    assert!(fault("").contains("no squares") && fault("##/##").contains("no squares"));
    assert_eq!(fault(&".".repeat(2000)), "past the limit of 1024 cells");
}

#[test]
fn a_doubtful_edge_of_a_table_is_named() {
    let (titled, notes) = Arrangement::read("Our puzzle,,\n,,\nW,,\n,,B").unwrap();
    assert!(titled == position("W../..B") && notes[0].contains("under the title"), "{notes:?}");
    let (padded, notes) = Arrangement::read("W,,,\n,,B,").unwrap();
    assert!(padded == position("W.../..B.") && notes[0].contains("last column"), "{notes:?}");
    assert_eq!(Arrangement::read("W,,\n,,B").unwrap().1, [""; 0]);
}
