//! Random small questions, most of which have a tour.

use knights_board::text::graph::NamedGraph;
use knights_board::{Board, Motion, Square, Wrap};
use knights_census::{Direction, Kind, Place, Question};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::oracle::{Oracle, Path};

const BOARDS: [(&str, &str, Wrap); 14] = [
    ("1x1", "knight", Wrap::None),
    ("1x2", "wazir", Wrap::None),
    ("2x2", "king", Wrap::None),
    ("2x3", "queen", Wrap::None),
    ("2x4", "king", Wrap::None),
    ("2x4", "wazir", Wrap::Cylinder),
    ("2x4", "1,2+0,1", Wrap::None),
    ("3x3", "king", Wrap::None),
    ("3x3", "rook", Wrap::None),
    ("3x3", "wazir", Wrap::Torus),
    ("3x4", "knight", Wrap::None),
    ("3x4", "wazir", Wrap::None),
    ("3x5", "wazir", Wrap::None),
    ("4x4", "wazir", Wrap::None),
];

/// A board, a graph or a directed graph.
pub(crate) fn place(random: &mut ChaCha8Rng) -> Place {
    if random.random_ratio(3, 5) {
        let &(size, piece, wrap) = BOARDS.choose(random).unwrap();
        let whole = size.parse::<Board>().unwrap().with_wrap(wrap);
        let hole = Square::new(random.random_range(0..whole.cell_count() as u32));
        let holed = whole.clone().with_holes(random.random_ratio(1, 5).then_some(hole));
        return Place::Board(holed.unwrap_or(whole), piece.parse().unwrap());
    }
    let (size, has_arcs) = (random.random_range(1..=7), random.random());
    let pairs = (0..size).flat_map(|a| (0..size).map(move |b| [a, b]));
    let edges = pairs.filter(|[a, b]| (a < b || has_arcs && a > b) && random.random_bool(0.65));
    NamedGraph::new((0..size).map(|at| format!("v{at}")).collect(), edges.collect(), has_arcs)
        .into()
}

pub(crate) fn question(place: &Place, paths: &[Path], random: &mut ChaCha8Rng) -> Question {
    let mut question = Question::on(place.clone());
    let conditions = &mut question.conditions;
    conditions.kind = *[Kind::Open, Kind::StrictlyOpen, Kind::Closed].choose(random).unwrap();
    if place.as_board().is_some() {
        conditions.magic = random.random_ratio(1, 5);
        let symmetries = *[0, 0, 0, 0, 1, 1, 2].choose(random).unwrap();
        conditions.symmetries = Motion::ALL.choose_multiple(random, symmetries).copied().collect();
        let is_told = symmetries > 0 && random.random_ratio(1, 3);
        conditions.direction = Direction::ALL.choose(random).copied().filter(|_| is_told);
        question.distinct = random.random_ratio(1, 3);
    }
    if !place.has_arcs() {
        question.directed = *[None, None, Some(true), Some(false)].choose(random).unwrap();
    }
    let witnesses = Vec::from_iter(Oracle::new(&question, paths).numberings);
    let squares = place.squares();
    let any_order = Vec::from_iter(squares.choose_multiple(random, squares.len()).copied());
    let witness = witnesses.choose(random).filter(|_| random.random_ratio(5, 6));
    name_squares(&mut question, witness.unwrap_or(&any_order), random);
    question
}

/// Adds conditions that `witness` meets, if it is a tour.
fn name_squares(question: &mut Question, witness: &[Square], random: &mut ChaCha8Rng) {
    let (size, is_move) = (witness.len(), question.place.move_test());
    let mut some_steps = |odds: u32, most: usize| {
        let wanted = if random.random_ratio(1, odds) { random.random_range(1..=most) } else { 0 };
        let mut steps = rand::seq::index::sample(random, size, wanted.min(size)).into_vec();
        steps.sort_unstable();
        steps
    };
    let conditions = &mut question.conditions;
    for (ends, own) in [(&mut conditions.from, 0), (&mut conditions.to, size - 1)] {
        let mut steps = some_steps(3, 3);
        steps.iter_mut().take(1).for_each(|step| *step = own);
        ends.extend(steps.into_iter().map(|step| witness[step]));
    }
    conditions.via = some_steps(4, 4).into_iter().map(|step| witness[step]).collect();
    conditions.clues = some_steps(5, 3).into_iter().map(|step| (step + 1, witness[step])).collect();
    let used = some_steps(4, 2).into_iter().filter_map(|step| witness.get(step..step + 2));
    conditions.required = used.map(|ends| [ends[0], ends[1]]).filter(|&it| is_move(it)).collect();
    let unused = [3, 3].map(|odds| some_steps(odds, 8)).into_iter().filter_map(|steps| {
        let (&first, &last) = steps.first().zip(steps.last())?;
        (last > first + 1).then(|| [witness[last], witness[first]])
    });
    conditions.forbidden = unused.filter(|&it| is_move(it)).collect();
}
