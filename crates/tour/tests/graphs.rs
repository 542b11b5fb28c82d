//! Tours of bare graphs against trying every order, and stops during the set-up of large boards.

use std::sync::atomic::{AtomicUsize, Ordering};

use knights_board::{Graph, Unwatched, Watcher};
use knights_census::{GraphQuestion, Kind};
use knights_tour::{GraphRequest, Request, Unsettled, Walk};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn is_tour(question: &GraphQuestion, path: &[usize]) -> bool {
    let GraphQuestion { graph, kind, from, to, .. } = question;
    let [first, last] = [path[0], path[path.len() - 1]];
    let mut moves: Vec<_> =
        path.windows(2).map(|two| [two[0].min(two[1]), two[0].max(two[1])]).collect();
    moves.extend((*kind == Kind::Closed).then_some([first.min(last), first.max(last)]));
    let closes = path.len() > 2 && graph.edge_between(first, last).is_some();
    (0..graph.vertex_count()).all(|vertex| path.contains(&vertex))
        && path.len() == graph.vertex_count()
        && moves.iter().all(|&[a, b]| graph.edge_between(a, b).is_some())
        && graph.edges().iter().all(|edge| !edge.required || moves.contains(&edge.ends))
        && from.is_none_or(|from| from == first)
        && to.is_none_or(|to| to == last)
        && (*kind == Kind::Open || closes == (*kind == Kind::Closed))
}

fn any_order_fits(question: &GraphQuestion, path: &[usize]) -> bool {
    let mut unused = (0..question.graph.vertex_count()).filter(|v| !path.contains(v)).peekable();
    match unused.peek() {
        None => is_tour(question, path),
        Some(_) => unused.any(|next| any_order_fits(question, &[path, &[next]].concat())),
    }
}

#[test]
fn the_search_agrees_with_trying_every_order() {
    let mut found = 0;
    for seed in 0..600 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let size = random.random_range(1..7);
        let mut graph = Graph::new(size);
        for [a, b] in (0..size).flat_map(|a| (0..a).map(move |b| [a, b])) {
            for _ in 0..[0, 1, 1, 2][random.random_range(0..4)] {
                let edge = graph.add_edge(a, b);
                if random.random_ratio(1, 10) {
                    graph.require(edge);
                }
            }
        }
        let mut question = GraphQuestion::new(graph, (0..size).map(|v| v.to_string()).collect());
        question.kind = [Kind::Open, Kind::StrictlyOpen, Kind::Closed][random.random_range(0..3)];
        question.from = random.random_bool(0.5).then(|| random.random_range(0..size));
        question.to = random.random_bool(0.5).then(|| random.random_range(0..size));
        let tour =
            GraphRequest::new(&question).seed(seed).try_find(&Unwatched).unwrap().into_tour();
        assert_eq!(tour.is_some(), any_order_fits(&question, &[]), "{question:?}");
        assert!(tour.iter().all(|tour| is_tour(&question, tour)), "{question:?}: {tour:?}");
        found += usize::from(tour.is_some());
    }
    assert!((100..500).contains(&found), "{found}");
}

#[test]
fn a_stop_is_heard_before_the_graph_is_built() {
    struct Impatient(AtomicUsize);
    impl Watcher for Impatient {
        fn should_stop(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            true
        }
    }
    // Once built, this graph shows at a glance that it has no tour.
    let request = Request::new(&"300".parse().unwrap(), &"camel".parse().unwrap());
    let watcher = Impatient(AtomicUsize::new(0));
    assert_eq!(request.try_exists(&watcher), Err(Unsettled::Stopped));
    assert_eq!(Walk::new(&request, &watcher).err(), Some(Unsettled::Stopped));
    assert_eq!(watcher.0.into_inner(), 2);
}
