//! Burnside's sum against the canonical forms of every tour.

use std::collections::BTreeSet;

use knights_board::{Board, Graph, Square, Unwatched, Wrap};
use knights_dfs::{Plan, Voltages};
use knights_frontier::{Problem, count_plainly};
use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::quotient::Part;
use super::{Burnside, Tours};
use crate::{Error, Kind, Question, TourGraph};

/// A tour as its set of moves.
type Moves = BTreeSet<[usize; 2]>;

fn as_moves(pairs: impl IntoIterator<Item = [usize; 2]>) -> Moves {
    pairs.into_iter().map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

/// Every path through all the vertices, or `None` if that takes too long.
fn all_paths(graph: &Graph) -> Option<Vec<Vec<usize>>> {
    let mut paths: Vec<Vec<usize>> = (0..graph.vertex_count()).map(|start| vec![start]).collect();
    for _ in 1..graph.vertex_count() {
        let mut longer = Vec::new();
        for path in &paths {
            let onward = graph.neighbours(path[path.len() - 1]).filter(|next| !path.contains(next));
            longer.extend(onward.map(|next| [&path[..], &[next]].concat()));
        }
        paths = Some(longer).filter(|paths| paths.len() < 12_000)?;
    }
    Some(paths)
}

fn all_tours(tours: &TourGraph) -> Option<BTreeSet<Moves>> {
    let required = as_moves(tours.graph.edges().iter().filter(|e| e.required).map(|e| e.ends));
    let as_tour = |path: Vec<usize>| {
        let (first, last) = (path[0], path[path.len() - 1]);
        let has_ends =
            tours.from.is_none_or(|at| at == first) && tours.to.is_none_or(|at| at == last);
        let fits = match tours.kind {
            Kind::Closed => tours.could_close(first, last),
            Kind::StrictlyOpen => has_ends && !tours.could_close(first, last),
            Kind::Open => has_ends,
        };
        let closing = (tours.kind == Kind::Closed).then_some([last, first]);
        let moves = as_moves(path.windows(2).map(|step| [step[0], step[1]]).chain(closing));
        (fits && moves.is_superset(&required)).then_some(moves)
    };
    Some(all_paths(&tours.graph)?.into_iter().filter_map(as_tour).collect())
}

fn fixed_ends(tours: &TourGraph) -> Vec<usize> {
    tours.from.into_iter().chain(tours.to).filter(|_| tours.kind != Kind::Closed).collect()
}

fn burnside(tours: &TourGraph) -> Burnside {
    let ends = &fixed_ends(tours);
    let open = Tours::Open { ends, strictly: tours.kind == Kind::StrictlyOpen };
    let shape = if tours.kind == Kind::Closed { Tours::Closed } else { open };
    Burnside::new(&tours.moves, &tours.graph, shape).unwrap()
}

fn by_search(problem: &Problem) -> Result<BigUint, Error> {
    let plan = Plan::new(&knights_dfs::Problem {
        hub: problem.hub,
        symmetries: problem.symmetries.clone(),
        voltages: problem.odd_edges.as_ref().map(|edges| Voltages::odd(&problem.graph, edges)),
        ..knights_dfs::Problem::cycles(problem.graph.clone())
    });
    Ok(plan.count(&[plan.shard(0, 1)], &Unwatched)?.cycles())
}

fn by_both_engines(problem: &Problem) -> Result<BigUint, Error> {
    let count = by_search(problem)?;
    assert_eq!(count_plainly(problem, 1 << 20, &Unwatched).unwrap().count, count, "{problem:?}");
    Ok(count)
}

/// Holes and constraints are often repeated by a symmetry, or hardly any would be left.
fn random_question(random: &mut ChaCha8Rng) -> Question {
    let sides = [
        random.random_range(1..=4),
        random.random_range(1..=7),
        *[1, 1, 1, 2].choose(random).unwrap(),
    ];
    let wrap = *[Wrap::None, Wrap::None, Wrap::Cylinder, Wrap::Torus].choose(random).unwrap();
    let whole = Board::cuboid(sides[0], sides[1], sides[2]).unwrap().with_wrap(wrap);
    let turn = *whole.symmetries_with_shifts().choose(random).unwrap();
    let orbit = |square: Square| -> Vec<Square> {
        std::iter::successors(Some(square), |&at| Some(turn.apply(&whole, at))).take(28).collect()
    };
    let cells: Vec<Square> = whole.squares().collect();
    let holes: Vec<Square> = (0..random.random_range(0..3))
        .flat_map(|_| orbit(*cells.choose(random).unwrap()))
        .collect();
    let board = whole.clone().with_holes(holes).unwrap_or(whole.clone());
    let piece =
        ["knight", "wazir", "wazir", "king", "1,2+0,1", "0,2+1,1+0,1"].choose(random).unwrap();
    let mut question = Question::new(board.clone(), piece.parse().unwrap());
    question.kind =
        *[Kind::Open, Kind::StrictlyOpen, Kind::Closed, Kind::Closed].choose(random).unwrap();
    let squares: Vec<Square> = board.squares().collect();
    for moves in [&mut question.required, &mut question.forbidden] {
        let from = *squares.choose(random).unwrap();
        if let Some(&to) = board.moves(&question.piece, from).choose(random) {
            let copies = *[0, 0, 0, 0, 1, 28, 28].choose(random).unwrap();
            moves.extend(
                orbit(from).into_iter().zip(orbit(to)).take(copies).map(<[Square; 2]>::from),
            );
        }
    }
    let end = *squares.choose(random).unwrap();
    question.from = random.random_bool(0.3).then_some(end);
    question.to = random.random_bool(0.3).then(|| orbit(end)[1]);
    question
}

#[test]
fn every_term_matches_brute_force_on_random_boards() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut with_symmetric_tours, mut with_labels) = (0, 0);
    for _ in 0..2500 {
        let question = random_question(&mut random);
        let Some(tours) = question.graph().ok().filter(|tours| tours.graph.vertex_count() <= 18)
        else {
            continue;
        };
        let Some(all) = all_tours(&tours) else { continue };
        let ends = fixed_ends(&tours);
        let mut group: Vec<Vec<usize>> = (question.board.symmetries_with_shifts().iter())
            .map(|symmetry| tours.moves.permutation(symmetry))
            .collect();
        group.retain(|to| {
            tours.graph.has_symmetry(to) && ends.iter().all(|&end| ends.contains(&to[end]))
        });
        let moved =
            |tour: &Moves, to: &[usize]| as_moves(tour.iter().map(|step| step.map(|at| to[at])));

        let burnside = burnside(&tours);
        let fixed = burnside.fixed(&Unwatched, &mut by_both_engines).unwrap();
        assert_eq!(burnside.order(), group.len(), "{question:?}");
        for (symmetry, count) in &fixed {
            let images = tours.moves.permutation(symmetry);
            let expected = all.iter().filter(|tour| moved(tour, &images) == **tour).count();
            assert_eq!(*count, expected.into(), "{symmetry} of {question:?}");
        }
        let forms: BTreeSet<_> =
            all.iter().map(|tour| group.iter().map(|to| moved(tour, to)).min()).collect();
        assert_eq!(burnside.distinct(&all.len().into(), &fixed), Some(forms.len().into()));

        with_symmetric_tours += usize::from(fixed.iter().any(|(_, count)| *count > BigUint::ZERO));
        with_labels += labelled_sweeps_checked(&burnside);
    }
    assert!(with_symmetric_tours > 200 && with_labels > 10, "{with_symmetric_tours} {with_labels}");
}

/// Compares the labelled sweep with the search, which small quotients would get in its place.
fn labelled_sweeps_checked(burnside: &Burnside) -> usize {
    let mut with_cycles = 0;
    for part in burnside.classes.iter().flatten() {
        if let Part::Labelled(problem) = part {
            let searched = problem.count::<Error>(&Unwatched).unwrap();
            with_cycles += usize::from(searched > BigUint::ZERO);
            assert_eq!(problem.sweep(&Unwatched), Ok(Some(searched)), "{problem:?}");
        }
    }
    with_cycles
}

fn closed(size: &str, piece: &str, wrap: Wrap) -> Burnside {
    let board = size.parse::<Board>().unwrap().with_wrap(wrap);
    let question = Question { kind: Kind::Closed, ..Question::new(board, piece.parse().unwrap()) };
    burnside(&question.graph().unwrap())
}

#[test]
fn closed_6x6_has_its_known_symmetric_tours() {
    let burnside = closed("6x6", "knight", Wrap::None);
    let fixed = burnside.fixed(&Unwatched, &mut by_both_engines).unwrap();
    let by =
        |name: &str| &fixed.iter().find(|(symmetry, _)| symmetry.to_string() == name).unwrap().1;
    assert_eq!([by("half-turn"), by("quarter-turn clockwise")], [&78u8.into(), &10u8.into()]);
    assert_eq!(burnside.distinct(&9862u32.into(), &fixed), Some(1245u32.into()));
    assert_eq!(burnside.distinct(&9863u32.into(), &fixed), None);
}

#[test]
fn the_labelled_sweep_matches_the_search_on_larger_quotients() {
    for (size, piece) in [("3x15", "knight"), ("5x9", "knight"), ("5x15", "wazir"), ("3x9", "king")]
    {
        assert!(labelled_sweeps_checked(&closed(size, piece, Wrap::Cylinder)) > 0, "{size}");
    }
}

#[test]
fn hopeless_symmetries_are_refused() {
    let refused =
        closed("21x21", "knight", Wrap::Torus).fixed(&Unwatched, &mut |_| Ok(BigUint::ZERO));
    assert!(matches!(refused, Err(Error::TooLarge(_))), "{refused:?}");
}
