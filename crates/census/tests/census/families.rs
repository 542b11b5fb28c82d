//! A family's table and recurrence against a count of each member by itself.

use std::sync::Arc;

use knights_board::text::graph::NamedGraph;
use knights_board::{Motion, Unwatched, Wrap};
use knights_census::{BigInt, Census, Engine, Family, Growth, Kind, Question, Series, Sizes};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{by, counted};

const KINDS: [Kind; 3] = [Kind::Open, Kind::StrictlyOpen, Kind::Closed];

fn random_graph(most: usize, random: &mut ChaCha8Rng) -> Growth {
    let (size, directed) = (random.random_range(1..=most), random.random());
    let pairs = (0..size).flat_map(|a| (0..size).map(move |b| [a, b]));
    let edges = pairs.filter(|&[a, b]| (a < b || directed && a > b) && random.random_ratio(2, 3));
    let names = (0..size).map(|vertex| format!("v{vertex}")).collect();
    let mut graph = NamedGraph::new(names, edges.collect(), directed);
    graph.required.extend((0..graph.edges.len()).filter(|_| random.random_ratio(1, 8)));
    Growth::Layers(Arc::new(graph))
}

/// A question of any kind, perhaps with ends, and with a move to use or avoid.
fn random_family(growth: Growth, size: u32, random: &mut ChaCha8Rng) -> Family {
    let mut first = Question::on(growth.place(size).unwrap());
    let squares = first.place.squares();
    let conditions = &mut first.conditions;
    conditions.kind = *KINDS.choose(random).unwrap();
    for ends in [&mut conditions.from, &mut conditions.to] {
        ends.extend(squares.choose(random).filter(|_| random.random_ratio(1, 4)));
    }
    let ends = [(); 2].map(|()| *squares.choose(random).unwrap());
    let mut with_move = first.clone();
    let conditions = &mut with_move.conditions;
    if random.random() { &mut conditions.required } else { &mut conditions.forbidden }.push(ends);
    Family::new(growth, size, if with_move.validate().is_ok() { with_move } else { first })
}

#[test]
fn one_sweep_of_rows_or_layers_agrees_with_a_search_of_each() {
    let mut swept = [0; 3];
    for seed in 0..240 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let pieces = [("knight", 20), ("wazir", 20), ("king", 12), ("rook", 9)];
        let &(piece, room) = pieces.choose(random).unwrap();
        let wrap = *[Wrap::None, Wrap::Cylinder, Wrap::Cylinder].choose(random).unwrap();
        let rows = Sizes::Rows(random.random_range(1..=4));
        let (growth, room) = match random.random_ratio(1, 3) {
            true => (Growth::Boards(rows, piece.parse().unwrap(), wrap), room),
            false => (random_graph(4, random), 16),
        };
        let first = random.random_range(1..=2);
        let sizes = (first..).step_by(random.random_range(1..=2));
        let sizes = Vec::from_iter(sizes.take_while(|&size| growth.square_count(size) <= room));
        let family = random_family(growth, first, random);
        let mut options = by(Engine::Auto);
        options.check = random.random_ratio(1, 4);
        let (census, mut given) = (Census::new(&options, &Unwatched), 0);
        let receipt = census.table(Series::Members(&family, &sizes), &mut |at, count| {
            let alone = counted(&family.question(sizes[at]).unwrap(), &by(Engine::Dfs)).count;
            assert_eq!((at, count), (given, &alone), "seed {seed}: {family:?}");
            given += 1;
            Ok(())
        });
        let is_swept = receipt.unwrap().plan.iter().any(|job| job.contains("one sweep"));
        assert_eq!(given, sizes.len(), "seed {seed}");
        let place = &family.first.place;
        swept[usize::from(place.as_graph().is_some()) + usize::from(place.has_arcs())] +=
            usize::from(is_swept);
    }
    assert!(swept.iter().all(|&tables| tables > 40), "{swept:?}");
}

#[test]
fn a_path_times_a_path_is_a_grid() {
    let path =
        NamedGraph::new(["a", "b", "c"].map(String::from).into(), vec![[0, 1], [1, 2]], false);
    let grids = Growth::Boards(Sizes::Columns(3), "wazir".parse().unwrap(), Wrap::None);
    let layers = Growth::Layers(Arc::new(path));
    for size in 1..=6 {
        let [layered, grid] = [&layers, &grids]
            .map(|growth| counted(&Question::on(growth.place(size).unwrap()), &by(Engine::Dfs)));
        assert_eq!(layered.count, grid.count, "{size}");
    }
}

#[test]
fn a_proven_recurrence_foretells_far_terms() {
    let mut proven = 0;
    for seed in 0..48 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let piece = ["wazir", "king"].choose(random).unwrap().parse().unwrap();
        let (growth, first) = match seed % 6 {
            0 => (random_graph(2, random), 1),
            1 => (Growth::Boards(Sizes::Cells(2), piece, Wrap::None), 2),
            2 => (Growth::Boards(Sizes::Columns(1), piece, Wrap::Cylinder), 3),
            3 => (Growth::Boards(Sizes::Rows(3), "wazir".parse().unwrap(), Wrap::Cylinder), 1),
            _ => (Growth::Boards(Sizes::Columns(2), piece, Wrap::None), 1),
        };
        let mut family = random_family(growth, first, random);
        let motions = [Motion::HalfTurn, Motion::LeftRight, Motion::TopBottom];
        match (seed % 6, seed / 6 % 3) {
            (3..=5, 0) => {
                family.named.symmetries.push(*motions.choose(random).unwrap());
                family.first = family.question(first).unwrap();
            }
            (4 | 5, 1) => family.first.distinct = true,
            (1.., _) => family.named.to = vec!["top-right".to_owned()],
            _ => {}
        }
        let (step, options) = (random.random_range(1..=2), by(Engine::Auto));
        let found = Census::new(&options, &Unwatched).recurrence(&family, step, 0).unwrap();
        let label = format!("seed {seed}: {found:?}");
        // The bound on the length is itself a claim.
        assert!(2 * found.first_terms.len() as u64 <= found.terms_to_prove.unwrap(), "{label}");
        let mut terms = Vec::from_iter(found.first_terms.iter().cloned().map(BigInt::from));
        while terms.len() < found.terms + 30 {
            terms.push(found.coefficients.iter().zip(terms.iter().rev()).map(|(a, b)| a * b).sum());
        }
        for at in (0..4).chain(terms.len() - 4..terms.len()) {
            let alone = counted(&family.question(first + at as u32 * step).unwrap(), &options);
            assert_eq!(terms[at], alone.count.into(), "{label}");
        }
        proven += usize::from(found.is_proven() && !found.coefficients.is_empty());
    }
    assert!(proven > 24, "{proven}");
}
