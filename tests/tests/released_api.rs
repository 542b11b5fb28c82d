//! A program written against the Rust API of release 0.1.0. If a change makes it fail to compile,
//! mend the library and leave this file as it is.

use std::error::Error as StdError;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use knights_board::{
    Board, BoardError, Edge, Graph, MoveGraph, Piece, Position, Square, Stopped, Symmetry,
    Unwatched, Watcher, Wrap, column_index, column_name,
};
use knights_census::{
    BigUint, Effort, Engine, Error, Estimate, Kind, Options, Prediction, Question, Receipt, Report,
    Shard, TourGraph, count, count_shard, default_memory, estimate, merge, predict, predict_table,
    sample, table,
};
use knights_tour::{
    Attempt, Completion, Experiment, ExperimentError, Fault, FaultKind, ReadError, Reader, Request,
    Sums, Tour, Turn, Verdict, Visit, Warnsdorff, verify,
};

type Outcome = Result<(), Box<dyn StdError + Send + Sync>>;

struct Impatient(AtomicBool);

impl Watcher for Impatient {
    fn progress(&self, _: f64) {}

    fn warn(&self, _: &str) {}

    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

fn closed(size: &str) -> Question {
    let mut question = Question::new(size.parse().unwrap(), Piece::knight());
    question.kind = Kind::Closed;
    question
}

#[test]
fn boards_and_pieces() -> Outcome {
    let (board, knight) = (Board::rectangle(3, 4)?, Piece::knight());
    let a1: Square = board.parse_square("a1")?;
    assert_eq!(board.position(a1), Position { row: 2, column: 0, layer: 0 });
    assert_eq!(board.square_at(Position::new(2, 0)), Some(Square::new(8)));
    assert_eq!((board.name(a1), a1.index()), ("a1".to_owned(), 8));
    assert_eq!([board.rows(), board.columns(), board.layers()], [3, 4, 1]);
    assert!(board.is_rectangle() && board.is_dark(a1) && board.contains(a1));
    assert!(board.moves(&knight, a1).iter().all(|&to| board.is_move(&knight, a1, to)));
    assert_eq!(board.moves_by_direction(&knight, a1).flatten().count(), 2);
    assert_eq!((column_name(26), column_index("aa")), ("aa".to_owned(), Some(26)));
    assert!(knight.is_knight() && "camel".parse::<Piece>()?.leaps() == [(1, 3)]);

    let holed = board.clone().with_holes([a1])?;
    assert_eq!((holed.cell_count(), holed.square_count(), holed.holes()), (12, 11, &[a1][..]));
    assert_eq!(Board::from_drawing(&holed.drawing().join("\n"), None)?, holed);
    assert!(matches!(Board::from_drawing("?", None), Err(BoardError::Drawing { line: 1, .. })));
    assert!(matches!(Board::cuboid(0, 1, 1), Err(BoardError::Size(_))));

    let symmetries: Vec<Symmetry> = board.symmetries();
    assert!(symmetries[0].is_identity() && symmetries[1].apply(&board, a1) != a1);
    let torus = board.with_wrap(Wrap::Torus);
    assert_eq!((torus.wrap(), torus.symmetries_with_shifts().len()), (Wrap::Torus, 48));
    Ok(())
}

#[test]
fn graphs() -> Outcome {
    let moves = MoveGraph::new(&"3x4".parse()?, &Piece::knight())?;
    let turned = moves.permutation(&moves.board().symmetries()[1]);
    assert!(moves.graph().has_symmetry(&turned) && !moves.is_crossing_free());
    assert_eq!(moves.vertex(moves.square(5)), Some(5));
    assert!(moves.sweep_orders().iter().chain(&moves.column_orders()).all(|all| all.len() == 12));

    let mut graph = Graph::new(2);
    let third = graph.add_vertex();
    let edge = graph.add_edge(0, third);
    graph.add_edge(0, 1);
    graph.require(edge);
    let Edge { ends, required, .. } = graph.edges()[edge];
    assert_eq!((ends, required, graph.edge_between(2, 0)), ([0, 2], true, Some(edge)));
    assert_eq!(
        (graph.degree(0), graph.links(2), graph.neighbours(0).count()),
        (2, &[(0, 0)][..], 2)
    );
    assert_eq!(graph.filter_edges(|edge| edge.required).components(), [0, 1, 0]);
    assert_eq!(graph.two_colouring(), Some(vec![false, true, true]));
    Ok(())
}

#[test]
fn counts() -> Outcome {
    let mut options = Options::default();
    (options.engine, options.check, options.memory) = (Engine::Dfs, true, Some(default_memory()));
    (options.checkpoint, options.max_cpu_seconds, options.cheap_by_start) = (None, None, false);
    let mut question = closed("5x6");
    (question.distinct, question.by_start) = (true, true);
    let Report { count: distinct, by_start, fixed, reason, receipt, .. } =
        count(&question, &options, &Unwatched)?;
    let by_start: Vec<(Square, BigUint)> = by_start.unwrap();
    let fixed: Vec<(Symmetry, BigUint)> = fixed.unwrap();
    assert_eq!([&distinct, &by_start[0].1, &fixed[0].1].map(ToString::to_string), ["3", "16", "8"]);
    let Receipt { engine, checked_by, resumed, shards, nodes, plan, .. } = receipt;
    assert_eq!((engine, resumed, shards, reason), (Some(Engine::Dfs), false, None, None));
    assert!(checked_by.is_some() && nodes > 0 && !plan.is_empty());
    assert!(question.convention().starts_with("closed tours") && !question.is_directed());

    let (question, options) = (closed("5x6"), Options::default());
    let part = |index| count_shard(&question, Shard::new(index, 2)?, &options, &Unwatched);
    let files = [("a".to_owned(), part(0)?), ("b".to_owned(), part(1)?)];
    assert_eq!(merge(&files, &Unwatched)?.count, 8u8.into());
    let prediction: Prediction = predict(&question, Some("0/2".parse()?), &options, &Unwatched)?;
    assert!(prediction.refusal.is_none() && prediction.memory <= prediction.budget);

    let (strips, mut rows) = (["3x10", "3x12"].map(closed), Vec::new());
    assert!(!predict_table(&strips, &options, &Unwatched)?.core_time().is_empty());
    table(&strips, &options, &Unwatched, &mut |_, count| -> Result<(), Stopped> {
        rows.push(count.to_string());
        Ok(())
    })?;
    assert_eq!(rows, ["16", "176"]);
    Ok(())
}

#[test]
fn samples_estimates_and_errors() -> Outcome {
    let (question, options) = (closed("5x6"), Options::default());
    let tours: Vec<Vec<Square>> = sample(&question, 2, 1, &options, &Unwatched)?;
    let graph: TourGraph = question.graph()?;
    let [first, last] = [0, 29].map(|step| graph.moves.vertex(tours[1][step]).unwrap());
    assert!(graph.could_close(first, last) && graph.obstacle().is_none());
    let Estimate { log10, log10_low, log10_high, .. } =
        estimate(&question, Effort::Samples(2000), 1, &Unwatched)?;
    assert!(log10_low <= log10 && log10 <= log10_high && (0.5..1.3).contains(&log10));
    let none = estimate(&closed("5x5"), Effort::Time(Duration::from_secs(1)), 1, &Unwatched)?;
    assert!(none.reason.is_some());

    assert!(matches!(count(&closed("40x40"), &options, &Unwatched), Err(Error::TooLarge(_))));
    assert!(matches!(Question::check_size(&"1000x1000".parse()?), Err(Error::TooLarge(_))));
    assert!(matches!(Shard::new(2, 2), Err(Error::Invalid(_))));
    let stopped = count(&closed("6x6"), &options, &Impatient(true.into()));
    assert_eq!(stopped.err(), Some(Error::Stopped));
    Ok(())
}

#[test]
fn finding() -> Outcome {
    let (board, knight) = ("6x6".parse::<Board>()?, Piece::knight());
    let [a1, b3, c2, d4, f5] =
        ["a1", "b3", "c2", "d4", "f5"].map(|at| board.parse_square(at).unwrap());
    let request = Request::new(&board, &knight).closed(true).magic(false).seed(1).effort(1 << 30);
    let tour: Tour = match request.clone().from(a1).to(c2).via(&[f5]).find(&Unwatched) {
        Verdict::Found { tour, reason: _ } => tour,
        Verdict::Impossible { reason } | Verdict::Unknown { reason } => panic!("{reason}"),
    };
    assert!(tour.is_closed() && tour.squares()[1] == b3 && tour.steps()[c2.index()] == 36);
    let symmetric = request.clone().symmetry(Turn::Quarter).find(&Unwatched).into_tour().unwrap();
    assert_eq!(verify(&Attempt::from(&symmetric)).symmetries().len(), 3);
    let verdict: Verdict<()> =
        request.prefix(&[d4]).require(d4, f5).forbid(a1, b3).exists(&Unwatched);
    assert!(verdict.name() == "impossible" && !verdict.reason().is_empty());

    let rule = Warnsdorff::new(&"2x2".parse()?, &"wazir".parse()?)?;
    let walk = rule.walk(Square::new(0), None);
    assert_eq!((walk.len(), rule.candidates(&walk).next().unwrap().len()), (4, 2));
    let Experiment { orders, runs, failures, .. } = rule.experiment(&Unwatched)?;
    assert_eq!((orders, runs, failures), (24, 96, 0));
    let stopped = rule.experiment(&Impatient(true.into()));
    assert!(matches!(stopped, Err(ExperimentError::Stopped(Stopped))));
    Ok(())
}

#[test]
fn reading_and_verifying() -> Outcome {
    let reader = Reader::new().with_board("3x4".parse()?).with_piece(Piece::knight());
    let reader = reader.with_wrap(Wrap::None).with_closed(false);
    let attempt: Attempt = reader.tours("1 4 7 10\n12 9 2 5\n3 6 11 8\n")?.remove(0);
    let Visit { step, square, .. } = attempt.visits()[0];
    assert_eq!((attempt.name(square), attempt.first_number()), ("a3".to_owned(), 1));
    assert!(step < attempt.visits()[1].step && attempt.says_closed() != Some(true));
    let _: &[String] = attempt.notes();
    let report: knights_tour::Report = verify(&attempt);
    let sums: Sums = report.sums().unwrap();
    assert!(report.tour().is_some() && sums.rows == [22, 28, 28] && !sums.is_magic());

    let begun = verify(&reader.tours("a3 c2 a1")?[0]);
    assert_eq!((begun.length(), begun.legal_part().squares().len()), (3, 3));
    let _: Completion = begun.completion(&Unwatched);
    let wrong = verify(&reader.tours("a3 c2 c1")?[0]);
    let Fault { kind, step, .. } = &wrong.faults()[0];
    let kind: FaultKind = *kind;
    assert!(*step == 3 && !kind.name().is_empty() && wrong.fault_count() == 1);
    assert_eq!(reader.clues("1 . . .\n. . . .\n. . . 8\n")?.visits().len(), 2);
    let error: ReadError = reader.tours("").unwrap_err();
    assert_eq!((error.line(), error.column()), (None, None));
    Ok(())
}
