//! Random plans for tests.

use knights_board::{Graph, Unwatched};
use num_bigint::BigUint;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::plan::cut::Cut;
use crate::plan::order::Judge;
use crate::{Allowance, Plan, Problem, Scheme, count_plainly};

/// A grid of `rows` by 3 with random short edges, alike from top to bottom and from left to right.
pub(crate) fn mirrored_problem(rows: usize, random: &mut ChaCha8Rng) -> Problem {
    let vertices = 3 * rows;
    let flip = Vec::from_iter((0..vertices).map(|v| 3 * (rows - 1 - v / 3) + v % 3));
    let mirror = Vec::from_iter((0..vertices).map(|v| v - v % 3 + 2 - v % 3));
    let mut graph = Graph::new(vertices);
    for (a, b) in (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if b / 3 - a / 3 <= 2 && random.random_ratio(1, 6) {
            let images =
                [[a, b], [flip[a], flip[b]]].map(|ends| [ends, ends.map(|end| mirror[end])]);
            for &[a, b] in images.as_flattened() {
                if graph.edge_between(a, b).is_none() {
                    graph.add_edge(a, b);
                }
            }
        }
    }
    let mut problem = Problem { symmetries: vec![flip, mirror], ..Problem::new(graph) };
    if random.random() {
        let hub = problem.graph.add_vertex();
        (0..hub).for_each(|end| _ = problem.graph.add_edge(end, hub));
        problem.symmetries.iter_mut().for_each(|images| images.push(hub));
        problem.hub = Some(hub);
    }
    problem
}

/// Plans with each choice of swap and mirror, or with a parity, and the count that they must give.
pub(crate) fn random_plans(random: &mut ChaCha8Rng) -> (Vec<Plan>, BigUint) {
    let rows = random.random_range(4..9);
    let mut problem = mirrored_problem(rows, random);
    if random.random_ratio(1, 5) {
        problem.odd_edges =
            Some((0..problem.graph.edges().len()).filter(|_| random.random_ratio(1, 9)).collect());
    }
    let near = Vec::from_iter(0..3 * ((rows - 2) / 2));
    let far = near.iter().map(|&vertex| problem.symmetries[0][vertex]).collect();
    let mut judge = Judge::new(&problem);
    let cut = Cut::between(&problem, &mut judge, [near, far]);
    let symmetries =
        Vec::from_iter(problem.symmetries.iter().filter(|images| problem.has_involution(images)));
    let mut schemes = Vec::from_iter(
        cut.groups(&symmetries).map(|group| cut.propose(&mut judge, "", group).scheme),
    );
    // Stored schemes may have a swap and no early vertices.
    let unordered = schemes.iter().filter(|scheme| !scheme.early.is_empty()).take(1);
    schemes.extend(Vec::from_iter(unordered.map(|it| Scheme { early: Vec::new(), ..it.clone() })));
    let plan = |scheme| Plan::from_scheme(&problem, scheme, Allowance::AMPLE, &Unwatched).unwrap();
    let plans = schemes.iter().map(plan).collect();
    (plans, count_plainly(&problem, usize::MAX, &Unwatched).unwrap().count)
}
