//! Burnside's sum against the canonical forms of every tour.

use std::collections::BTreeSet;

use knights_board::{Board, Graph, Piece, Square, Unwatched, Wrap};
use num_bigint::BigUint;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Assignment, Plan, Planning};
use crate::model::budget::Budget;
use crate::reduce::{Burnside, Job};
use crate::store::Split;
use crate::{Engine, Kind, Question, Receipt, TourGraph};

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
            Kind::Closed => tours.graph.could_close(first, last),
            Kind::StrictlyOpen => has_ends && !tours.graph.could_close(first, last),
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

fn burnside(question: &Question) -> Burnside {
    let question = Question { distinct: true, ..question.clone() };
    Burnside::new(&question.on_graph(usize::MAX).unwrap()).unwrap()
}

const PLANNING: Planning = Planning {
    budget: Budget::AMPLE,
    memory: u64::MAX,
    patience: f64::INFINITY,
    storage: None,
    watcher: &Unwatched,
};

fn cycles(plan: &dyn Plan) -> BigUint {
    let all = 0..plan.units();
    let Planning { ref budget, watcher, .. } = PLANNING;
    let work = Assignment {
        units: std::slice::from_ref(&all),
        split: &Split::default(),
        budget,
        folder: None,
        files: None,
        watcher,
    };
    let sums = plan.run(&work, &mut Receipt::default(), &mut |_, _| Ok(())).unwrap();
    plan.counted(&sums).unwrap().cycles
}

/// The count of each term, on which the search and a hash-map sweep agree, by both their routes.
fn terms(burnside: &Burnside) -> Vec<BigUint> {
    let term = |job: &Job| {
        let counts = [Engine::Dfs, Engine::Plain].map(|engine| {
            let plan = super::plan(job, engine, &PLANNING).unwrap();
            [cycles(&*plan), cycles(&*plan.alternative(&mut job.clone(), &PLANNING).unwrap())]
        });
        assert!(counts.as_flattened().iter().all(|count| *count == counts[0][0]), "{job:?}");
        counts[0][0].clone()
    };
    burnside.jobs().map(term).collect()
}

/// How many terms with voltages have a cycle.
fn with_voltages(burnside: &Burnside, terms: &[BigUint]) -> usize {
    let counted = burnside.jobs().zip(terms);
    counted.filter(|(job, count)| job.voltages.is_some() && **count > BigUint::ZERO).count()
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
    let piece: Piece = piece.parse().unwrap();
    let mut question = Question::new(board.clone(), piece.clone());
    question.conditions.kind =
        *[Kind::Open, Kind::StrictlyOpen, Kind::Closed, Kind::Closed].choose(random).unwrap();
    let squares: Vec<Square> = board.squares().collect();
    for moves in [&mut question.conditions.required, &mut question.conditions.forbidden] {
        let from = *squares.choose(random).unwrap();
        if let Some(&to) = board.moves(&piece, from).choose(random) {
            let copies = *[0, 0, 0, 0, 1, 28, 28].choose(random).unwrap();
            moves.extend(
                orbit(from).into_iter().zip(orbit(to)).take(copies).map(<[Square; 2]>::from),
            );
        }
    }
    let end = *squares.choose(random).unwrap();
    question.conditions.from = Vec::from_iter(random.random_bool(0.3).then_some(end));
    question.conditions.to = Vec::from_iter(random.random_bool(0.3).then(|| orbit(end)[1]));
    question
}

#[test]
fn every_term_matches_brute_force_on_random_boards() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut with_symmetric_tours, mut with_labels) = (0, 0);
    for _ in 0..2500 {
        let question = random_question(&mut random);
        let Some(tours) =
            question.graph(&Unwatched).ok().filter(|tours| tours.graph.vertex_count() <= 18)
        else {
            continue;
        };
        let Some(all) = all_tours(&tours) else { continue };
        let ends = fixed_ends(&tours);
        let mut group: Vec<Vec<usize>> = (question.board().symmetries_with_shifts().iter())
            .map(|symmetry| tours.moves().unwrap().permutation(symmetry))
            .collect();
        group.retain(|to| {
            tours.graph.has_symmetry(to) && ends.iter().all(|&end| ends.contains(&to[end]))
        });
        let moved =
            |tour: &Moves, to: &[usize]| as_moves(tour.iter().map(|step| step.map(|at| to[at])));

        let burnside = burnside(&question);
        let terms = terms(&burnside);
        let fixed = burnside.fixed(&all.len().into(), &terms);
        assert_eq!(fixed.len(), group.len(), "{question:?}");
        for (place, count) in &fixed {
            let symmetry = question.board().symmetries_with_shifts()[*place];
            let images = tours.moves().unwrap().permutation(&symmetry);
            let expected = all.iter().filter(|tour| moved(tour, &images) == **tour).count();
            assert_eq!(*count, expected.into(), "{symmetry} of {question:?}");
        }
        let forms: BTreeSet<_> =
            all.iter().map(|tour| group.iter().map(|to| moved(tour, to)).min()).collect();
        assert_eq!(Burnside::distinct(&fixed), Ok(forms.len().into()));

        with_symmetric_tours +=
            usize::from(fixed[1..].iter().any(|(_, count)| *count > BigUint::ZERO));
        with_labels += with_voltages(&burnside, &terms);
    }
    assert!(with_symmetric_tours > 200 && with_labels > 10, "{with_symmetric_tours} {with_labels}");
}

fn closed(size: &str, piece: &str, wrap: Wrap) -> Question {
    Question::new(size.parse::<Board>().unwrap().with_wrap(wrap), piece.parse().unwrap())
        .closed(true)
}

#[test]
fn closed_6x6_has_its_known_symmetric_tours() {
    let question = closed("6x6", "knight", Wrap::None);
    let burnside = burnside(&question);
    let mut fixed = burnside.fixed(&9862u32.into(), &terms(&burnside));
    let group = question.board().symmetries();
    let by = |name: &str| &fixed.iter().find(|(at, _)| group[*at].to_string() == name).unwrap().1;
    assert_eq!([by("half-turn"), by("quarter-turn clockwise")], [&78u8.into(), &10u8.into()]);
    assert_eq!(Burnside::distinct(&fixed), Ok(1245u32.into()));
    fixed[0].1 += 1u8;
    assert!(Burnside::distinct(&fixed).is_err());
}

#[test]
fn the_labelled_sweep_matches_the_search_on_larger_quotients() {
    for (size, piece) in [("3x15", "knight"), ("5x9", "knight"), ("5x15", "wazir"), ("3x9", "king")]
    {
        let burnside = burnside(&closed(size, piece, Wrap::Cylinder));
        for job in burnside.jobs().filter(|job| job.voltages.is_some()) {
            let by = |engine| cycles(&*super::plan(job, engine, &PLANNING).unwrap());
            assert_eq!(by(Engine::Frontier), by(Engine::Dfs), "{size}");
        }
        assert!(burnside.jobs().any(|job| job.voltages.is_some()), "{size}");
    }
}
