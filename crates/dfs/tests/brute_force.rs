//! Every way through the crate agrees with a search that prunes nothing.

use std::convert::Infallible;
use std::sync::Mutex;

use knights_board::{Graph, MoveGraph, Piece, Stopped, Unwatched, Watcher};
use knights_dfs::{Listing, Plan, Problem, Sampler, Step, Tally, Voltages};
use num_bigint::BigUint;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The vertices of every directed cycle that the problem asks for, from `root`.
fn directed_cycles(problem: &Problem, root: usize) -> Vec<Vec<usize>> {
    fn extend(
        problem: &Problem,
        path: &mut Vec<usize>,
        edges: &mut Vec<usize>,
        all: &mut Vec<Vec<usize>>,
    ) {
        let whole = path.len() == problem.graph.vertex_count();
        for &(next, edge) in problem.graph.links(path[path.len() - 1]) {
            let fresh = !edges.contains(&edge);
            edges.push(edge);
            if whole && next == path[0] && fresh && is_wanted(problem, path, edges) {
                all.push(path.clone());
            } else if !path.contains(&next) {
                path.push(next);
                extend(problem, path, edges, all);
                path.pop();
            }
            edges.pop();
        }
    }
    let mut all = Vec::new();
    extend(problem, &mut vec![root], &mut Vec::new(), &mut all);
    all
}

fn is_wanted(problem: &Problem, path: &[usize], edges: &[usize]) -> bool {
    let graph = &problem.graph;
    let generates = |voltages: &Voltages| {
        let sum: usize = edges.iter().zip(path).map(|(&e, &v)| voltages.along(graph, e, v)).sum();
        (1..voltages.modulus).all(|times| !(times * sum).is_multiple_of(voltages.modulus))
    };
    let ends_apart = |apart: &Graph| apart.edge_between(path[1], path[path.len() - 1]).is_none();
    graph.edges().iter().enumerate().all(|(number, edge)| !edge.required || edges.contains(&number))
        && problem.voltages.as_ref().is_none_or(generates)
        && problem.apart.as_ref().is_none_or(ends_apart)
}

struct Case {
    problem: Problem,
    from: Option<usize>,
    to: Option<usize>,
}

/// A random graph, often with a symmetry, as a problem of cycles or of paths.
fn random_case(random: &mut ChaCha8Rng, simple: bool) -> Case {
    let size = random.random_range(1..=8);
    let mut images: Vec<usize> = (0..size).collect();
    images[random.random_range(0..size)..].shuffle(random);
    let mut graph = Graph::new(size);
    for _ in 0..random.random_range(0..4 * size) {
        let first = [random.random_range(0..size), random.random_range(0..size)];
        let known = graph.edge_between(first[0], first[1]).is_some();
        if first[0] == first[1] || known && (simple || graph.edges().len() > 12) {
            continue;
        }
        let (mut ends, required) = (first, random.random_bool(0.06));
        loop {
            let edge = graph.add_edge(ends[0], ends[1]);
            if required {
                graph.require(edge);
            }
            ends = ends.map(|end| images[end]);
            if ends == first || ends == [first[1], first[0]] {
                break;
            }
        }
    }
    let [from, to] =
        [(); 2].map(|()| random.random_bool(0.25).then(|| random.random_range(0..size)));
    let mut case = if random.random() {
        let apart = random.random_bool(0.3).then(|| graph.clone());
        Case { problem: Problem { apart, ..Problem::paths(graph, from, to) }, from, to }
    } else {
        Case { problem: Problem::cycles(graph), from, to: None }
    };
    if !simple && random.random_bool(0.3) {
        let modulus = random.random_range(2..=6);
        let edges = case.problem.graph.edges().iter();
        let of_edge = edges.map(|_| random.random_range(0..modulus)).collect();
        case.problem.voltages = Some(Voltages { modulus, of_edge });
    }
    let squared = images.iter().map(|&image| images[image]).collect();
    case.problem = case.problem.with_symmetries([images, squared, (0..size).rev().collect()]);
    case
}

fn count(plan: &Plan) -> Tally {
    plan.count(&[plan.shard(0, 1)], &Unwatched).unwrap()
}

fn on_board(size: &str, piece: &str, closed: bool) -> Problem {
    let moves = MoveGraph::new(&size.parse().unwrap(), &piece.parse::<Piece>().unwrap()).unwrap();
    let graph = moves.graph().clone();
    let problem = if closed { Problem::cycles(graph) } else { Problem::paths(graph, None, None) };
    problem.with_symmetries(moves.board().symmetries().iter().map(|turn| moves.permutation(turn)))
}

#[test]
fn counts_match_on_random_multigraphs() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut with_cycles = 0;
    for _ in 0..1500 {
        let Case { problem, .. } = random_case(&mut random, false);
        let cycles = directed_cycles(&problem, problem.hub.unwrap_or(0));
        with_cycles += usize::from(!cycles.is_empty());
        for (units, bitboards) in [(1, true), (1, false), (6, true), (40, false), (100, true)] {
            let plan = Plan::tuned(&problem, units, bitboards);
            let tally = count(&plan);
            assert_eq!(tally.directed, cycles.len().into(), "{units} {bitboards} {problem:?}");
            if problem.hub.is_some_and(|hub| hub > 1) {
                let from = |start| cycles.iter().filter(|cycle| cycle[1] == start).count().into();
                let expected: Vec<BigUint> = (0..problem.graph.vertex_count()).map(from).collect();
                assert_eq!(plan.by_start(&tally.ends), expected, "{problem:?}");
            }
        }
    }
    assert!(with_cycles > 400, "{with_cycles}");
}

#[test]
fn listings_hold_each_tour_once() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..1000 {
        let Case { problem, from, to } = random_case(&mut random, true);
        let open = problem.hub.is_some();
        let written = |cycle: Vec<usize>| cycle[usize::from(open)..].to_vec();
        let cycles = directed_cycles(&problem, problem.hub.or(from).unwrap_or(0));
        let mut expected: Vec<Vec<usize>> = cycles.into_iter().map(written).collect();
        expected.retain(|tour| from.is_none_or(|at| tour[0] == at));
        expected.retain(|tour| to.is_none_or(|at| tour[tour.len() - 1] == at));
        expected.sort();
        expected.dedup();
        for both_ways in [true, false] {
            let mut listing = Listing::new(&problem, from, to, both_ways);
            expected.last().into_iter().for_each(|tour| listing.follow(tour));
            let mut tours = Vec::new();
            let Ok(()) = listing.run(|step| {
                if let Step::Tour(tour) = step {
                    tours.push(tour.to_vec());
                }
                Ok::<(), Infallible>(())
            });
            assert_eq!(tours.first(), expected.last());
            if !both_ways && (!open || from.or(to).is_none()) && problem.hub != Some(1) {
                for mut tour in tours.clone() {
                    tour[usize::from(!open)..].reverse();
                    tours.push(tour);
                }
            }
            tours.sort();
            assert_eq!(tours, expected, "{problem:?}");
        }
    }
}

#[test]
fn the_sampler_is_unbiased_even_in_tiny_groups() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for seed in 0..300 {
        let Case { problem, .. } = random_case(&mut random, true);
        if problem.graph.vertex_count() < 3 {
            continue;
        }
        let truth = directed_cycles(&problem, problem.hub.unwrap_or(0)).len() as f64 / 2.0;
        let sampler = Sampler::new(&problem);
        let estimate = |group| sampler.log_estimate(3, seed, group, &Unwatched).unwrap().exp();
        let estimates: Vec<f64> = (0..1000).map(estimate).collect();
        let mean = estimates.iter().sum::<f64>() / 1000.0;
        let error =
            estimates.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt() / 1000.0;
        assert!((mean - truth).abs() <= 4.5 * error + 1e-9, "{mean} for {truth}: {problem:?}");
    }
}

#[test]
fn dense_and_large_graphs_are_counted() {
    // Twelve neighbours need the wide bitboard; the required edges keep the count small.
    let mut complete = Graph::new(13);
    for (a, b) in (0..13).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let edge = complete.add_edge(a, b);
        if a == b + 1 && a % 2 == 1 {
            complete.require(edge);
        }
    }
    let around_seven_blocks = (1..=6u32).product::<u32>() << 6;
    assert_eq!(count(&Plan::new(&Problem::cycles(complete))).directed, around_seven_blocks.into());

    for columns in [31u32, 32, 33, 50] {
        let ladder = Plan::new(&on_board(&format!("2x{columns}"), "wazir", false));
        assert_eq!(count(&ladder).cycles(), (columns * columns - columns + 2).into());
    }
    assert_eq!(count(&Plan::new(&on_board("1x100000", "wazir", false))).directed, 2u32.into());

    let mut doubled_ring = Graph::new(200);
    for vertex in (0..200).chain(0..200) {
        doubled_ring.add_edge(vertex, (vertex + 1) % 200);
    }
    let tally = count(&Plan::new(&Problem::cycles(doubled_ring)));
    assert_eq!(tally.cycles(), BigUint::from(1u32) << 200);
}

#[test]
fn shards_and_units_add_up_at_any_thread_count() {
    let plan = Plan::new(&on_board("5x6", "knight", false));
    let whole = count(&plan);
    assert_eq!(whole.directed, 37_568u32.into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let (mut by_shard, by_unit) = (Tally::default(), Mutex::new(Tally::default()));
    let record = |_, tally: &Tally| {
        *by_unit.lock().unwrap() += tally;
        Ok(())
    };
    for index in 0..7 {
        let units = [plan.shard(index, 7)];
        by_shard += &pool.install(|| plan.count_each(&units, &Unwatched, &record)).unwrap();
    }
    assert_eq!((&by_shard, &by_unit.into_inner().unwrap()), (&whole, &whole));
}

#[test]
fn open_6x6_stays_cheap_and_is_forecast_well() {
    let plan = Plan::new(&on_board("6x6", "knight", false));
    let tally = count(&plan);
    assert_eq!(tally.directed, 6_637_920u32.into());
    assert!(tally.nodes < 15_000_000, "{}", tally.nodes);
    let ratio = plan.forecast().nodes / tally.nodes as f64;
    assert!((0.6..1.6).contains(&ratio), "{ratio}");
}

#[test]
fn hopeless_boards_are_forecast_so_and_can_be_stopped() {
    struct Impatient(Mutex<u32>);
    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            let mut looks = self.0.lock().unwrap();
            *looks += 1;
            *looks > 4
        }
    }
    for (size, closed) in [("8x8", true), ("3x60", false), ("3x5000", true), ("40x40", false)] {
        let plan = Plan::new(&on_board(size, "knight", closed));
        assert!(plan.forecast().nodes > 1e13, "{size}: {:?}", plan.forecast());
        assert_eq!(plan.count(&[plan.shard(0, 1)], &Impatient(Mutex::new(0))), Err(Stopped));
    }
}
