//! Graphs that come from no board.

use knights_board::text::graph::NamedGraph;
use knights_board::{Square, Unwatched};
use knights_census::{Census, Engine, Error, Kind, Question, Shard};

use crate::by;

fn complete_graph(size: usize) -> NamedGraph {
    let edges = (0..size).flat_map(|b| (0..b).map(move |a| [a, b]));
    NamedGraph::new((0..size).map(|at| format!("v{at}")).collect(), edges.collect(), false)
}

/// The complete graph, with generators of all its symmetries.
fn complete(size: usize, kind: Kind) -> Question {
    let mut graph = complete_graph(size);
    graph.symmetries.push((0..size).map(|at| (at + 1) % size).collect());
    graph.symmetries.push([1, 0].into_iter().chain(2..size).collect());
    Question::on(graph).closed(kind == Kind::Closed)
}

#[test]
fn a_complete_graph_has_factorially_many_tours_and_one_distinct() {
    for engine in [Engine::Dfs, Engine::Frontier, Engine::Plain] {
        let mut options = by(engine);
        options.check = true;
        let count =
            |question: &Question| Census::new(&options, &Unwatched).count(question).unwrap();
        let mut closed = complete(6, Kind::Closed);
        assert_eq!(count(&closed).count, 60u8.into());
        closed.distinct = true;
        assert_eq!(count(&closed).count, 1u8.into());
        closed.distinct = false;
        (closed.conditions.from, closed.conditions.to) =
            (vec![Square::new(0)], vec![Square::new(3)]);
        assert_eq!(count(&closed).count, 24u8.into());
        let mut open = complete(6, Kind::Open);
        (open.by_start, open.conditions.to) = (true, vec![Square::new(5)]);
        let starts = count(&open).by_start.unwrap().into_iter().map(|(_, count)| count);
        assert_eq!(Vec::from_iter(starts), [24u8, 24, 24, 24, 24, 0].map(Into::into));
    }
}

#[test]
fn a_small_graph_with_many_tours_is_swept_but_its_shards_are_searched() {
    let options = by(Engine::Auto);
    let census = Census::new(&options, &Unwatched);
    let [few, many] = [4, 8].map(|size| Question::on(complete_graph(size)));
    assert_eq!(census.count(&few).unwrap().receipt.engine, Some(Engine::Dfs));
    let whole = census.count(&many).unwrap();
    assert_eq!((whole.count, whole.receipt.engine), (40_320u32.into(), Some(Engine::Frontier)));
    let shard = census.count_shard(&many, Shard::new(0, 1).unwrap()).unwrap();
    let merged = census.merge(&[("shard".to_owned(), shard)], Some(&many.place)).unwrap();
    assert_eq!((merged.count, merged.receipt.engine), (40_320u32.into(), Some(Engine::Dfs)));
}

#[test]
fn shards_and_checkpoints_know_their_graph() {
    let mut options = by(Engine::Auto);
    let census = Census::new(&options, &Unwatched);
    let (question, other) = (complete(7, Kind::Closed), complete(6, Kind::Closed));
    let shard = |index| census.count_shard(&question, Shard::new(index, 2).unwrap()).unwrap();
    let files = [0, 1].map(|index| (index.to_string(), shard(index)));
    assert_eq!(census.merge(&files, Some(&question.place)).unwrap().count, 360u32.into());
    assert!(matches!(census.merge(&files, Some(&other.place)), Err(Error::Invalid(_))));
    assert!(matches!(census.merge(&files, None), Err(Error::Invalid(_))));

    let folder = tempfile::tempdir().unwrap();
    options.checkpoint = Some(folder.path().to_owned());
    let census = Census::new(&options, &Unwatched);
    let resumed = [(); 2].map(|()| census.count(&question).unwrap().receipt.resumed);
    assert_eq!(resumed, [false, true]);
    assert!(matches!(census.count(&other), Err(Error::Invalid(_))));
}

#[test]
fn a_malformed_graph_is_refused() {
    let options = by(Engine::Auto);
    let faults: [fn(&mut NamedGraph); 5] = [
        |graph| graph.names[1] = graph.names[0].clone(),
        |graph| graph.edges.push([1, 0]),
        |graph| graph.edges.push([0, 4]),
        |graph| graph.required.push(6),
        |graph| graph.orders.push(vec![0, 1, 2, 2]),
    ];
    let spoilt = faults.map(|spoil| {
        let mut graph = complete_graph(4);
        spoil(&mut graph);
        Question::on(graph)
    });
    let mut beyond = complete(4, Kind::Open);
    beyond.conditions.to = vec![Square::new(4)];
    for question in spoilt.into_iter().chain([beyond]) {
        let outcome = Census::new(&options, &Unwatched).count(&question);
        assert!(matches!(outcome, Err(Error::Invalid(_))), "{outcome:?}");
    }
}
