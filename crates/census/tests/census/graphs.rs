//! Graphs that come from no board.

use knights_board::{Graph, Unwatched};
use knights_census::{Census, Engine, Error, GraphQuestion, Kind, Shard};

use crate::by;

/// The complete graph, with generators of all its symmetries.
fn complete(size: usize, kind: Kind) -> GraphQuestion {
    let mut graph = Graph::new(size);
    for b in 0..size {
        (0..b).for_each(|a| _ = graph.add_edge(a, b));
    }
    let mut question = GraphQuestion::new(graph, (0..size).map(|at| format!("v{at}")).collect());
    question.add_symmetry((0..size).map(|at| (at + 1) % size).collect());
    question.add_symmetry([1, 0].into_iter().chain(2..size).collect());
    question.kind = kind;
    question
}

#[test]
fn a_complete_graph_has_factorially_many_tours_and_one_distinct() {
    for engine in [Engine::Dfs, Engine::Frontier, Engine::Plain] {
        let mut options = by(engine);
        options.check = true;
        let count = |question: &GraphQuestion| {
            Census::new(&options, &Unwatched).count_graph(question).unwrap()
        };
        let mut closed = complete(6, Kind::Closed);
        assert_eq!(count(&closed).count, 60u8.into());
        closed.distinct = true;
        assert_eq!(count(&closed).count, 1u8.into());
        (closed.distinct, closed.from, closed.to) = (false, Some(0), Some(3));
        assert_eq!(count(&closed).count, 24u8.into());
        let mut open = complete(6, Kind::Open);
        (open.by_start, open.to) = (true, Some(5));
        assert_eq!(count(&open).by_start, Some([24u8, 24, 24, 24, 24, 0].map(Into::into).into()));
    }
}

#[test]
fn a_small_graph_with_many_tours_is_swept_but_its_shards_are_searched() {
    let options = by(Engine::Auto);
    let census = Census::new(&options, &Unwatched);
    let without_symmetries = |size| {
        let names = (0..size).map(|at| format!("v{at}")).collect();
        GraphQuestion::new(complete(size, Kind::Open).graph, names)
    };
    let (few, many) = (without_symmetries(4), without_symmetries(8));
    assert_eq!(census.count_graph(&few).unwrap().receipt.engine, Some(Engine::Dfs));
    let whole = census.count_graph(&many).unwrap();
    assert_eq!((whole.count, whole.receipt.engine), (40_320u32.into(), Some(Engine::Frontier)));
    let shard = census.count_graph_shard(&many, Shard::new(0, 1).unwrap()).unwrap();
    let merged = census.merge_graph(&many, &[("shard".to_owned(), shard)]).unwrap();
    assert_eq!((merged.count, merged.receipt.engine), (40_320u32.into(), Some(Engine::Dfs)));
}

#[test]
fn shards_and_checkpoints_know_their_graph() {
    let mut options = by(Engine::Auto);
    let census = Census::new(&options, &Unwatched);
    let (question, other) = (complete(7, Kind::Closed), complete(6, Kind::Closed));
    let shard = |index| census.count_graph_shard(&question, Shard::new(index, 2).unwrap()).unwrap();
    let files = [0, 1].map(|index| (index.to_string(), shard(index)));
    assert_eq!(census.merge_graph(&question, &files).unwrap().count, 360u32.into());
    assert!(matches!(census.merge_graph(&other, &files), Err(Error::Invalid(_))));
    assert!(matches!(census.merge(&files), Err(Error::Invalid(_))));

    let folder = tempfile::tempdir().unwrap();
    options.checkpoint = Some(folder.path().to_owned());
    let census = Census::new(&options, &Unwatched);
    let resumed = [(); 2].map(|()| census.count_graph(&question).unwrap().receipt.resumed);
    assert_eq!(resumed, [false, true]);
    assert!(matches!(census.count_graph(&other), Err(Error::Invalid(_))));
}

#[test]
fn a_malformed_graph_is_refused() {
    let options = by(Engine::Auto);
    let faults: [fn(&mut GraphQuestion); 4] = [
        |question| _ = question.graph.add_vertex(),
        |question| _ = question.graph.add_edge(0, 1),
        |question| question.to = Some(4),
        |question| question.add_order(vec![0, 1, 2, 2]),
    ];
    for spoil in faults {
        let mut question = complete(4, Kind::Open);
        spoil(&mut question);
        let outcome = Census::new(&options, &Unwatched).count_graph(&question);
        assert!(matches!(outcome, Err(Error::Invalid(_))), "{outcome:?}");
    }
}
