//! Graphs that come from no board.

use knights_board::Graph;

fn graph(vertices: usize, edges: &[(usize, usize)]) -> Graph {
    let mut graph = Graph::new(vertices);
    for &(a, b) in edges {
        graph.add_edge(a, b);
    }
    graph
}

#[test]
fn parallel_edges_are_different_edges() {
    let graph = graph(3, &[(1, 0), (0, 1), (1, 2)]);
    assert_eq!(graph.links(1), [(0, 0), (0, 1), (2, 2)]);
    assert_eq!([graph.edge_between(1, 0), graph.edge_between(0, 2)], [Some(0), None]);
    assert!(!graph.has_symmetry(&[2, 1, 0]));
}

#[test]
fn components_and_colours() {
    let paths = graph(5, &[(0, 3), (3, 4), (1, 2)]);
    assert_eq!(paths.components(), [0, 1, 1, 0, 0]);
    assert_eq!(paths.two_colouring(), Some(vec![false, false, true, true, false]));
    assert_eq!(graph(3, &[(0, 1), (1, 2), (2, 0)]).two_colouring(), None);
}

#[test]
fn required_edges_bind_symmetries_and_survive_filtering() {
    let mut path = graph(3, &[(0, 1), (1, 2)]);
    assert!(path.has_symmetry(&[2, 1, 0]));
    assert!(!path.has_symmetry(&[0, 1, 0]) && !path.has_symmetry(&[0, 1]));
    path.require(1);
    assert!(!path.has_symmetry(&[2, 1, 0]));
    let kept = path.filter_edges(|edge| edge.ends != [0, 1]);
    let edges: Vec<_> = kept.edges().iter().map(|edge| (edge.ends, edge.required)).collect();
    assert_eq!(edges, [([1, 2], true)]);
}

#[test]
fn a_hub_joins_the_ends_that_the_colours_allow() {
    let mut path = Graph::new(4);
    for vertex in 0..3 {
        path.add_edge(vertex, vertex + 1);
    }
    assert_eq!(path.possible_ends(&[]), [0, 1, 2, 3]);
    assert_eq!(path.possible_ends(&[3, 0]), [0, 3]);
    assert!(!path.could_close(0, 3));
    let ends = path.possible_ends(&[0]);
    let hub = path.add_hub(ends, &[0]);
    let spokes: Vec<_> = path.edges()[3..].iter().map(|edge| (edge.ends, edge.required)).collect();
    assert_eq!(spokes, [([0, hub], true), ([1, hub], false), ([3, hub], false)]);
}
