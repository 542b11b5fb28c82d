//! The fast sweep against the plain one, and the plain one against brute force.
#![allow(clippy::single_range_in_vec_init)]

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use knights_board::{Board, Graph, MoveGraph, Square, Stopped, Unwatched, Wrap};
use knights_frontier::{Allowance, Error, Journal, Limits, Plan, Problem, Strip, count_plainly};
use num_bigint::BigUint;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ROOMY: Limits = Limits::memory(4 << 30);

/// Every cycle, as its sorted edges.
fn brute_force(problem: &Problem) -> Vec<Vec<usize>> {
    fn extend(
        graph: &Graph,
        path: &mut Vec<(usize, usize)>,
        at: usize,
        cycles: &mut Vec<Vec<usize>>,
    ) {
        let last_move = path.len() + 1 == graph.vertex_count();
        for &(next, edge) in graph.links(at) {
            if (next == 0) == last_move
                && path.iter().all(|&(seen, used)| seen != next && used != edge)
            {
                path.push((next, edge));
                if !last_move {
                    extend(graph, path, next, cycles);
                } else if path[0].1 < edge {
                    cycles.push(sorted(path.iter().map(|&(_, edge)| edge).collect()));
                }
                path.pop();
            }
        }
    }
    let mut cycles = Vec::new();
    if problem.graph.vertex_count() > 0 {
        extend(&problem.graph, &mut Vec::new(), 0, &mut cycles);
    }
    cycles.retain(|cycle| {
        let odd =
            |edges: &Vec<usize>| edges.iter().filter(|edge| cycle.contains(edge)).count() % 2 == 1;
        problem
            .graph
            .edges()
            .iter()
            .enumerate()
            .all(|(at, edge)| !edge.required || cycle.contains(&at))
            && problem.odd_edges.as_ref().is_none_or(odd)
    });
    cycles
}

fn sorted(mut edges: Vec<usize>) -> Vec<usize> {
    edges.sort_unstable();
    edges
}

/// A multigraph whose edges span at most `reach` vertices, with random extras.
fn random_problem(vertices: usize, reach: usize, random: &mut ChaCha8Rng) -> Problem {
    let mut graph = Graph::new(vertices);
    for (a, b) in (0..vertices).flat_map(|b| (b.saturating_sub(reach)..b).map(move |a| (a, b))) {
        for _ in 0..*[0, 0, 0, 1, 1, 1, 1, 1, 1, 2].choose(random).unwrap() {
            let edge = graph.add_edge(a, b);
            if random.random_ratio(1, 50) {
                graph.require(edge);
            }
        }
    }
    let mut problem = Problem::new(graph);
    if random.random() {
        add_hub(&mut problem, |_| random.random_ratio(3, 4));
    }
    if random.random_ratio(1, 3) {
        problem.odd_edges =
            Some((0..problem.graph.edges().len()).filter(|_| random.random_ratio(1, 4)).collect());
    }
    problem
}

fn add_hub(problem: &mut Problem, mut is_end: impl FnMut(usize) -> bool) {
    let hub = problem.graph.add_vertex();
    for end in (0..hub).filter(|&vertex| is_end(vertex)) {
        problem.graph.add_edge(end, hub);
    }
    problem.symmetries.iter_mut().for_each(|images| images.push(hub));
    problem.hub = Some(hub);
}

fn board_problem(board: &Board, piece: &str, open: bool) -> Problem {
    let moves = MoveGraph::new(board, &piece.parse().unwrap()).unwrap();
    let mut problem = Problem::new(moves.graph().clone());
    problem.orders = moves.sweep_orders();
    problem.crossing_free = moves.is_crossing_free();
    problem.symmetries =
        board.symmetries().iter().map(|symmetry| moves.permutation(symmetry)).collect();
    if open {
        add_hub(&mut problem, |_| true);
    }
    problem
}

fn rectangle(size: &str, piece: &str, open: bool) -> Problem {
    board_problem(&size.parse().unwrap(), piece, open)
}

fn plain(problem: &Problem) -> BigUint {
    count_plainly(problem, usize::MAX, &Unwatched).unwrap().count
}

fn count(plan: &Plan, units: Range<u64>) -> BigUint {
    plan.count(&[units], ROOMY, &mut (), &Unwatched).unwrap().count
}

/// Counts by the plan, its shards, its stored scheme and other orders, and gives the plan.
#[track_caller]
fn check(problem: &Problem, expected: &BigUint) -> Plan {
    let plan = Plan::new(problem, &Unwatched).unwrap();
    assert_eq!(count(&plan, 0..plan.units()), *expected, "{:?}", plan.scheme());
    let stored = Plan::from_scheme(problem, plan.scheme(), Allowance::AMPLE, &Unwatched).unwrap();
    let shards = [0, 1, 2].map(|shard| count(&stored, plan.shard(shard, 3)));
    assert_eq!(shards.iter().sum::<BigUint>(), *expected);
    let reordered = plan.reordered(&Unwatched).unwrap();
    assert_eq!(count(&reordered, plan.shard(1, 3)), shards[1], "{:?}", reordered.scheme());
    let other = plan.alternative(&Unwatched).unwrap();
    assert_eq!(count(&other, 0..other.units()), *expected, "{:?}", other.scheme());
    assert!(problem.graph.vertex_count() < 3 || other.scheme() != plan.scheme());
    plan
}

#[test]
fn small_multigraphs_match_brute_force() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut with_cycles = 0;
    for round in 0..600 {
        let problem = random_problem(round % 9, 8, &mut random);
        let expected = brute_force(&problem).len();
        with_cycles += usize::from(expected > 0);
        assert_eq!(plain(&problem), expected.into());
        check(&problem, &expected.into());
    }
    assert!(with_cycles > 150);
}

#[test]
fn long_multigraphs_match_the_plain_sweep() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut longest = 0;
    for round in 0..40 {
        let problem = random_problem(12 + 2 * round, 4 + round % 2, &mut random);
        let expected = plain(&problem);
        longest = longest.max(expected.bits());
        check(&problem, &expected);
    }
    assert!(longest > 64);
}

#[test]
fn symmetric_boards_match_the_plain_sweep() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut groups = HashMap::<usize, usize>::new();
    for _ in 0..50 {
        let (piece, widest) =
            *[("knight", 4), ("king", 4), ("wazir", 5)].choose(&mut random).unwrap();
        let mut board =
            Board::rectangle(random.random_range(3..=widest), random.random_range(4..10)).unwrap();
        if piece == "wazir" && board.rows() < 5 && random.random() {
            board =
                Board::rectangle(board.columns(), board.rows()).unwrap().with_wrap(Wrap::Cylinder);
        }
        if random.random() {
            let hole = Square::new(random.random_range(0..board.cell_count() as u32));
            let twin = board.symmetries().choose(&mut random).unwrap().apply(&board, hole);
            board = board.with_holes([hole, twin]).unwrap();
        }
        let mut problem = board_problem(&board, piece, random.random());
        problem.symmetries.shuffle(&mut random);
        let expected = plain(&problem);
        let symmetry = check(&problem, &expected).summary().symmetry;
        *groups.entry(symmetry).or_default() += usize::from(expected.bits() > 0);
    }
    for (size, piece, open) in
        [("6x8", "wazir", true), ("4x10", "knight", true), ("4x12", "knight", true)]
    {
        let problem = rectangle(size, piece, open);
        *groups.entry(check(&problem, &plain(&problem)).summary().symmetry).or_default() += 1;
    }
    assert!([1, 2, 4].iter().all(|symmetry| groups[symmetry] >= 3), "{groups:?}");
}

/// The count and then the uses of every edge, in two shards.
fn by_edge(problem: &Problem) -> Vec<BigUint> {
    let plan = Plan::new(problem, &Unwatched).unwrap();
    let edges = 0..problem.graph.edges().len();
    let mut sums = vec![BigUint::ZERO; 1 + edges.len()];
    let mut add = |_, slice: Vec<BigUint>| {
        sums.iter_mut().zip(slice).for_each(|(sum, part)| *sum += part);
        Ok(())
    };
    let shards = [0, 1].map(|shard| plan.shard(shard, 2));
    plan.count_by_edge(&shards, edges, ROOMY, &Unwatched, &mut add).unwrap();
    sums
}

#[test]
fn the_backward_pass_matches_listed_cycles() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for round in 0..300 {
        let problem = random_problem(round % 9, 8, &mut random);
        let cycles = brute_force(&problem);
        let uses = |edge| cycles.iter().filter(|cycle| cycle.contains(&edge)).count();
        let expected = [cycles.len()].into_iter().chain((0..problem.graph.edges().len()).map(uses));
        assert_eq!(by_edge(&problem), Vec::from_iter(expected.map(BigUint::from)));
    }
}

#[test]
fn the_backward_pass_matches_requiring_an_edge_in_every_width_of_number() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let mut lengths = Vec::new();
    for (size, piece, open) in [
        ("6x7", "knight", false),
        ("4x12", "knight", true),
        ("6x8", "wazir", true),
        ("3x50", "knight", true),
        ("3x70", "king", false),
    ] {
        let problem = rectangle(size, piece, open);
        let sums = by_edge(&problem);
        lengths.push(sums[0].bits().div_ceil(64).min(3));
        for vertex in 0..problem.graph.vertex_count() {
            let uses = problem.graph.links(vertex).iter().map(|&(_, edge)| &sums[1 + edge]);
            assert_eq!(uses.sum::<BigUint>(), &sums[0] * 2u8, "{size}");
        }
        let edge = random.random_range(0..sums.len() - 1);
        let mut requiring = problem.clone();
        requiring.graph.require(edge);
        let plan = Plan::new(&requiring, &Unwatched).unwrap();
        assert_eq!(sums[1 + edge], count(&plan, 0..plan.units()), "{size}");
    }
    assert_eq!(lengths, [1, 1, 1, 2, 3]);
}

#[test]
fn residues_match_exact_counts() {
    for (size, piece, open) in [("4x40", "knight", true), ("3x60", "king", false)] {
        let exact = rectangle(size, piece, open);
        let plan = Plan::new(&exact, &Unwatched).unwrap();
        let expected = count(&plan, 0..plan.units());
        for modulus in [2, 1_000_000_007, 1 << 31] {
            let problem = Problem { modulus: Some(modulus), ..exact.clone() };
            let plan = Plan::new(&problem, &Unwatched).unwrap();
            let found = count(&plan, 0..plan.units());
            assert!(found < expected, "{size}");
            assert_eq!(found % modulus, &expected % modulus, "{size} modulo {modulus}");
        }
    }
}

#[test]
fn a_complete_graph_has_the_factorial_number_of_cycles() {
    let mut graph = Graph::new(14);
    for (a, b) in (0..14).flat_map(|b| (0..b).map(move |a| (a, b))) {
        graph.add_edge(a, b);
    }
    let problem = Problem::new(graph);
    let plan = Plan::new(&problem, &Unwatched).unwrap();
    assert_eq!(count(&plan, 0..plan.units()), (3..14u32).product());
    assert_eq!(by_edge(&problem)[1..], vec![(2..13u32).product(); 91]);
}

#[test]
fn threads_and_budgets_change_no_count() {
    let plan = Plan::new(&rectangle("7x8", "knight", false), &Unwatched).unwrap();
    let run = |threads, memory| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            plan.count(&[0..plan.units()], Limits { memory, ..ROOMY }, &mut (), &Unwatched)
        })
    };
    let whole = run(1, ROOMY.memory).unwrap();
    assert_eq!((&whole.count, whole.slices), (&34_524_432_316u64.into(), 1));
    assert_eq!(run(5, ROOMY.memory).unwrap(), whole);
    let Err(Error::Memory { needed }) = run(1, 1 << 20) else { panic!("a mebibyte is too little") };
    let tight = run(1, needed).unwrap();
    assert!(tight.slices > 1 && tight.count == whole.count, "{tight:?}");
}

#[test]
fn a_scheme_for_another_problem_is_refused() {
    let problem = rectangle("5x10", "knight", false);
    let plan = Plan::new(&problem, &Unwatched).unwrap();
    let mut lopsided = problem.clone();
    lopsided.graph.require(0);
    for other in [lopsided, rectangle("5x10", "king", false), rectangle("5x6", "knight", false)] {
        assert!(matches!(
            Plan::from_scheme(&other, plan.scheme(), Allowance::AMPLE, &Unwatched),
            Err(Error::Unfit(_))
        ));
    }
}

#[test]
fn a_strip_gives_each_subgraph_its_own_count() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for round in 0..60 {
        let vertices = 1 + round % 20;
        let mut problem = random_problem(vertices, 4, &mut random);
        problem.odd_edges = None;
        let sizes: Vec<usize> = (1..=vertices).filter(|_| random.random()).collect();
        let prefix = |&size: &usize| {
            let mut graph = Graph::new(size + usize::from(problem.hub.is_some()));
            for edge in problem.graph.edges().iter().filter(|edge| edge.ends[0] < size) {
                if edge.ends[1] < size || Some(edge.ends[1]) == problem.hub {
                    let added = graph.add_edge(edge.ends[0], edge.ends[1].min(size));
                    if edge.required {
                        graph.require(added);
                    }
                }
            }
            plain(&Problem::new(graph))
        };
        let mut rows = Vec::new();
        let mut note = |place, count| {
            rows.push((place, count));
            Ok(())
        };
        Strip::new(&problem, &sizes, Allowance::AMPLE, &Unwatched)
            .unwrap()
            .count(ROOMY, &mut (), &Unwatched, &mut note)
            .unwrap();
        assert_eq!(rows, sizes.iter().map(prefix).enumerate().collect::<Vec<_>>());
    }
}

/// Saves every layer and stops there, as if each run were killed after one step.
#[derive(Default)]
struct OneStepARun(Option<Vec<u8>>);

impl Journal for OneStepARun {
    fn wants_layer(&mut self, _: u64) -> bool {
        true
    }

    fn save_layer(
        &mut self,
        write: &dyn Fn(&mut dyn io::Write) -> io::Result<()>,
    ) -> Result<(), Stopped> {
        write(self.0.insert(Vec::new())).unwrap();
        Err(Stopped)
    }

    fn saved_layer(&mut self) -> Option<Box<dyn io::Read>> {
        Some(Box::new(io::Cursor::new(self.0.clone()?)))
    }
}

#[test]
fn a_count_resumes_from_every_layer() {
    let mut problem = rectangle("5x8", "knight", false);
    for _ in ["with symmetry", "without"] {
        let (plan, mut journal) =
            (Plan::new(&problem, &Unwatched).unwrap(), OneStepARun::default());
        let runs = (0..100)
            .map(|run| (run, plan.count(&[0..plan.units()], ROOMY, &mut journal, &Unwatched)));
        let (run, tally) =
            runs.into_iter().find(|(_, tally)| *tally != Err(Error::Stopped)).unwrap();
        assert!(run > 10);
        assert_eq!(tally.unwrap().count, plain(&problem));
        problem.symmetries.clear();
    }
}

#[test]
fn samples_are_uniform_over_all_cycles() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut problems = vec![
        rectangle("4x4", "king", false),
        rectangle("3x7", "knight", true),
        rectangle("3x4", "king", true),
    ];
    problems.extend((0..40).map(|round| random_problem(round % 8, 8, &mut random)));
    for problem in problems {
        let cycles = brute_force(&problem);
        let samples = Plan::new(&problem, &Unwatched)
            .unwrap()
            .sample(8 * cycles.len() + 1, 7, ROOMY, &Unwatched)
            .unwrap();
        assert_eq!(samples.is_empty(), cycles.is_empty());
        let expected = samples.len() as f64 / cycles.len() as f64;
        let mut seen: HashMap<Vec<usize>, f64> =
            cycles.into_iter().map(|cycle| (cycle, 0.0)).collect();
        for sample in samples {
            *seen.get_mut(&sorted(sample)).expect("a sample is a cycle") += 1.0;
        }
        let chi_squared: f64 =
            seen.values().map(|count| (count - expected).powi(2) / expected).sum();
        let freedom = seen.len() as f64;
        assert!(
            (chi_squared - freedom).abs() <= 5.0 * (2.0 * freedom).sqrt(),
            "{chi_squared} on {freedom}"
        );
    }
}

#[test]
fn samples_of_a_strip_do_not_depend_on_how_many_layers_are_kept() {
    let plan = Plan::new(&rectangle("4x700", "king", false), &Unwatched).unwrap();
    let Err(Error::Memory { needed }) =
        plan.sample(3, 1, Limits { memory: 1 << 20, ..ROOMY }, &Unwatched)
    else {
        panic!("a mebibyte is too little")
    };
    let tight =
        plan.sample(3, 1, Limits { memory: needed + (3 << 20), ..ROOMY }, &Unwatched).unwrap();
    assert_eq!(tight, plan.sample(3, 1, ROOMY, &Unwatched).unwrap());
    assert!(tight.iter().all(|cycle| cycle.len() == 2800) && tight[0] != tight[1]);
}

#[test]
fn samples_do_not_depend_on_the_slices() {
    let plan = Plan::new(&rectangle("7x8", "knight", false), &Unwatched).unwrap();
    let within = |memory| plan.sample(5, 1, Limits { memory, ..ROOMY }, &Unwatched);
    let Err(Error::Memory { needed }) = within(1 << 20) else { panic!("a mebibyte is too little") };
    let ample = within(ROOMY.memory).unwrap();
    assert_eq!(within(needed + (30 << 20)).unwrap(), ample);
    assert!(ample.iter().all(|cycle| cycle.len() == 56) && ample[0] != ample[1]);
}
