//! Moves, symmetries and sweep orders, against their definitions on every small board.

use std::collections::HashSet;

use knights_board::text::{Drawing, Legend};
use knights_board::{Board, BoardError, MoveGraph, Piece, Square, Wrap};

const PIECES: [&str; 6] = ["knight", "wazir", "king", "camel", "2,2+0,3", "1,4294967295"];

fn board(size: &str, wrap: Wrap) -> Board {
    size.parse::<Board>().unwrap().with_wrap(wrap)
}

fn graph(board: &Board, piece: &str) -> MoveGraph {
    MoveGraph::new(board, &piece.parse().unwrap()).unwrap()
}

/// Flat boards and boxes under each wrap: whole, with scattered holes, and with a side cut off.
fn small_boards() -> Vec<Board> {
    let sizes = ["1x1", "1x4", "2x2", "2x3", "3x3", "4x3", "4x4", "5x4", "1x3x3", "2x2x2", "3x3x2"];
    let mut boards = Vec::new();
    for size in sizes {
        for whole in [Wrap::None, Wrap::Cylinder, Wrap::Torus].map(|wrap| board(size, wrap)) {
            let last = whole.cell_count() as u32 - 1;
            for holes in [vec![], vec![0], vec![1], vec![0, last], (0..whole.columns()).collect()] {
                boards.extend(whole.clone().with_holes(holes.into_iter().map(Square::new)));
            }
        }
    }
    boards
}

/// Whether some leap goes a along one axis, b along another and nowhere along the third.
fn is_leap(board: &Board, piece: &Piece, from: Square, to: Square) -> bool {
    let (here, there) = (board.position(from), board.position(to));
    let axes = [
        (here.row, there.row, board.rows(), board.wrap() == Wrap::Torus),
        (here.column, there.column, board.columns(), board.wrap() != Wrap::None),
        (here.layer, there.layer, board.layers(), false),
    ];
    let goes = |axis: usize, step: u32| {
        let (start, end, side, wraps) = axes[axis];
        let apart = start.abs_diff(end);
        if wraps { step % side == apart || step % side == side - apart } else { step == apart }
    };
    let moving = if board.layers() > 1 { 3 } else { 2 };
    let pairs = (0..moving).flat_map(|i| (0..moving).map(move |j| (i, j)));
    from != to
        && pairs.filter(|(i, j)| i != j).any(|(i, j)| {
            piece.leaps().iter().any(|&(a, b)| goes(i, a) && goes(j, b) && goes(3 - i - j, 0))
        })
}

#[test]
fn moves_are_exactly_the_leaps() {
    for board in small_boards() {
        for moves in PIECES.map(|piece| graph(&board, piece)) {
            let piece = moves.piece();
            for (vertex, from) in board.squares().enumerate() {
                let leaps: Vec<_> =
                    board.squares().filter(|&to| is_leap(&board, piece, from, to)).collect();
                let mut joined: Vec<_> =
                    moves.graph().neighbours(vertex).map(|next| moves.square(next)).collect();
                joined.sort();
                assert_eq!(joined, leaps, "{board:?} {piece}");
                assert_eq!(board.moves(piece, from), leaps);
                assert!(
                    board.squares().all(|to| board.is_move(piece, from, to) == leaps.contains(&to))
                );
                assert_eq!(moves.vertex(from), Some(vertex));
            }
            assert!(board.holes().iter().all(|&hole| moves.vertex(hole).is_none()));
        }
    }
}

#[test]
fn known_graphs_have_their_number_of_moves() {
    for (size, wrap, piece, moves) in [
        ("8x8", Wrap::None, "knight", 168),
        ("8x8", Wrap::None, "king", 210),
        ("8x8", Wrap::None, "fiveleaper", 128),
        ("8x8", Wrap::Cylinder, "knight", 208),
        ("8x8", Wrap::Torus, "knight", 256),
        // Two ways between the same squares are one move, which leaves the 4-cube.
        ("4x4", Wrap::Torus, "knight", 32),
        ("3x5", Wrap::Cylinder, "wazir", 25),
        ("2x2x2", Wrap::None, "wazir", 12),
        ("3x3x3", Wrap::None, "knight", 72),
    ] {
        assert_eq!(graph(&board(size, wrap), piece).graph().edges().len(), moves, "{size} {piece}");
    }
}

#[test]
fn a_graph_past_the_limit_is_refused() {
    let refusal = MoveGraph::new(&board("60000x60000", Wrap::None), &Piece::knight()).unwrap_err();
    assert_eq!(refusal, BoardError::GraphTooLarge { what: "squares", limit: 1 << 20 });
}

#[test]
fn symmetries_form_a_group_that_preserves_moves() {
    for board in small_boards() {
        let graphs = PIECES.map(|piece| graph(&board, piece));
        for symmetries in [board.symmetries(), board.symmetries_with_shifts()] {
            let group: HashSet<_> = symmetries.iter().map(|s| graphs[0].permutation(s)).collect();
            let names: HashSet<_> = symmetries.iter().map(ToString::to_string).collect();
            assert_eq!([group.len(), names.len()], [symmetries.len(); 2], "{board:?}");
            assert!(symmetries.iter().enumerate().all(|(at, s)| s.is_identity() == (at == 0)));
            for first in &group {
                assert!(graphs.iter().all(|moves| moves.graph().has_symmetry(first)), "{board:?}");
                for second in &group {
                    let product: Vec<_> = first.iter().map(|&vertex| second[vertex]).collect();
                    assert!(group.contains(&product), "{board:?}");
                }
            }
        }
    }
}

#[test]
fn groups_have_their_known_sizes() {
    let drawn = |text| Drawing::read(text, &Legend::board(None)).unwrap().board;
    for (board, plain, with_shifts) in [
        (board("1x1", Wrap::None), 1, 1),
        (board("1x5", Wrap::None), 2, 2),
        (board("5x6", Wrap::None), 4, 4),
        (board("6x6", Wrap::None), 8, 8),
        (board("6x6", Wrap::Cylinder), 4, 24),
        (board("5x6", Wrap::Torus), 4, 120),
        (board("5x5", Wrap::Torus), 8, 200),
        (board("2x3x4", Wrap::None), 8, 8),
        (board("3x4x3", Wrap::None), 16, 16),
        (board("3x3x3", Wrap::None), 48, 48),
        (drawn("#..\n...\n..."), 2, 2),
        (drawn("...#\n...#\n...#"), 8, 8),
        (drawn("#...\n....").with_wrap(Wrap::Cylinder), 1, 2),
    ] {
        let sizes = (board.symmetries().len(), board.symmetries_with_shifts().len());
        assert_eq!(sizes, (plain, with_shifts), "{board:?}");
    }
}

#[test]
fn symmetries_do_what_their_names_say() {
    let board = board("4x4", Wrap::None);
    let b1 = board.parse_square("b1").unwrap();
    let mut images: Vec<_> = board
        .symmetries()
        .iter()
        .map(|s| format!("{} {s}", board.name(s.apply(&board, b1))))
        .collect();
    images.sort();
    let expected = [
        "a2 rising-diagonal mirror",
        "a3 quarter-turn clockwise",
        "b1 identity",
        "b4 top-bottom mirror",
        "c1 left-right mirror",
        "c4 half-turn",
        "d2 quarter-turn anticlockwise",
        "d3 falling-diagonal mirror",
    ];
    assert_eq!(images, expected);
}

#[test]
fn orders_take_every_vertex_once() {
    for board in small_boards() {
        let moves = graph(&board, "knight");
        for orders in [moves.sweep_orders(), moves.column_orders()] {
            assert!(!orders.is_empty());
            for mut order in orders {
                order.sort();
                assert!(order.into_iter().eq(0..board.square_count()), "{board:?}");
            }
        }
        for order in moves.column_orders() {
            assert!(order.is_sorted_by_key(|&vertex| board.position(moves.square(vertex)).column));
        }
    }
}

#[test]
fn sweeps_run_along_the_long_side() {
    for size in ["3x9", "9x3"] {
        let moves = graph(&board(size, Wrap::None), "knight");
        for order in moves.sweep_orders() {
            assert!(order.is_sorted_by_key(|&vertex| {
                let at = moves.board().position(moves.square(vertex));
                if size == "3x9" { at.column } else { at.row }
            }));
        }
    }
}

#[test]
fn only_the_wazir_on_a_plane_or_cylinder_is_crossing_free() {
    let free = |size, wrap, piece| graph(&board(size, wrap), piece).is_crossing_free();
    assert!(free("4x4", Wrap::None, "wazir") && free("4x4", Wrap::Cylinder, "wazir"));
    assert!(!free("4x4", Wrap::Torus, "wazir") && !free("3x3x3", Wrap::None, "wazir"));
    assert!(!free("4x4", Wrap::None, "king"));
}
