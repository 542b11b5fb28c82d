"""Graphs, against a search that tries everything."""

import itertools
import random

import networkx
import pytest

import knights


def paths(graph):
    """Every directed Hamiltonian path."""
    neighbours = {vertex: set(graph[vertex]) for vertex in graph}

    def extend(path):
        if len(path) == len(neighbours):
            yield path
        for vertex in neighbours[path[-1]].difference(path):
            yield from extend([*path, vertex])

    return [path for start in neighbours for path in extend([start])]


def test_random_graphs_agree_with_brute_force():
    generator = random.Random(1)
    with_cycles = 0
    for _ in range(150):
        graph = networkx.gnp_random_graph(generator.randint(3, 8), 0.5, seed=generator)
        graph = networkx.relabel_nodes(graph, {it: (generator.random(), it) for it in graph})
        every = paths(graph)
        cycles = sum(graph.has_edge(it[0], it[-1]) for it in every) // (2 * len(graph))
        with_cycles += cycles > 0
        found = knights.count(graph, by_start=True)
        assert found.count == len(every)
        assert found.by_start == {it: sum(path[0] == it for path in every) for it in graph}
        assert knights.count(graph, closed=True).count == cycles
        assert sorted(it.vertices for it in knights.tours(graph)) == sorted(every)
        assert bool(knights.exists(graph, closed=True)) == (cycles > 0)
        tour = knights.find(graph)
        assert tour.vertices in every if every else tour is None
        assert all(it.vertices in every for it in knights.sample(graph, 3))

        attempt = generator.sample(list(graph), generator.randint(1, len(graph)))
        for path in [attempt, *every[:1]]:
            verdict = knights.verify(path, graph)
            assert verdict.valid == (path in every)
            can = any(it[: len(path)] == path for it in every)
            assert verdict.completable == ("yes" if can else "no")
    assert with_cycles > 20


def test_the_caller_s_own_objects_come_back():
    vertices = [object(), 1, "1", "a-b", (0, 0), frozenset(), "a b", "ab"]
    ring = list(itertools.pairwise([*vertices, vertices[0]]))
    tour = knights.find(ring, closed=True, start=vertices[0], end="ab")
    assert all(a is b for a, b in zip(tour, vertices, strict=True))
    assert knights.verify(tour, closed=True).tour == tour
    assert knights.count(ring, forbid=[(1, "1")], start="1").count == 1
    by_move = knights.count(ring, closed=True, by_move=True).by_move
    assert set(map(frozenset, by_move)) == set(map(frozenset, ring))


def test_every_form_of_a_graph_is_read():
    graph = networkx.dodecahedral_graph()
    forms = [graph, graph.edges, graph.edges(data=True), networkx.to_dict_of_lists(graph)]
    forms += [iter(graph.edges), networkx.MultiGraph(graph)]
    assert [knights.count(form, closed=True).count for form in forms] == [30] * len(forms)
    graph.add_node("alone")
    assert knights.count(graph).count == 0


def test_a_directed_graph_is_followed():
    generator = random.Random(2)
    for _ in range(40):
        graph = networkx.gnp_random_graph(generator.randint(3, 7), 0.5, generator, directed=True)
        every = paths(graph)
        cycles = sum(it[0] == 0 and graph.has_edge(it[-1], 0) for it in every)
        assert knights.count(graph).count == len(every)
        assert (
            knights.count(networkx.to_dict_of_lists(graph), closed=True, arcs=True).count == cycles
        )
        assert sorted(it.vertices for it in knights.tours(graph)) == sorted(every)
        for path in every[:2]:
            assert knights.verify(path, graph)
            assert bool(knights.verify(path[::-1], graph)) == (path[::-1] in every)
    ring = networkx.cycle_graph(4, networkx.DiGraph)
    assert knights.count(ring.edges).count == knights.count(list(ring.edges), arcs=True).count == 4
    assert knights.verify(knights.find(ring)).closed


def test_cells_and_one_way_neighbours_are_not_taken_for_edges():
    for first in (0, 1):
        with pytest.raises(ValueError, match="cells of a board"):
            knights.count(list(itertools.product(range(first, 4), range(5))))
    assert knights.count(list(itertools.combinations(range(5), 2)), closed=True).count == 12
    one_way = {"a": ["b", "c"], "b": ["c"]}
    with pytest.raises(ValueError, match="arcs=True"):
        knights.count(one_way)
    assert [knights.count(one_way, arcs=arcs).count for arcs in (True, False)] == [1, 6]


def test_loops_and_repeats_are_left_out_with_a_warning():
    with pytest.warns(knights.InputWarning) as heard:
        assert knights.count([(1, 2), (2, 1), (2, 2)]).count == 2
    assert [it.filename for it in heard] == [__file__] * 2


def test_demands_on_a_tour_of_a_graph():
    path = networkx.path_graph(4)

    def kinds(tour, **demands):
        return [fault.kind for fault in knights.verify(tour, path, **demands).faults]

    assert kinds([0, 1, 2, 3], start=0, end=3) == []
    assert kinds([0, 1, 2, 3], start=3, end=0) == ["wrong-start", "wrong-end"]
    assert kinds([0, 1, 2, 3], closed=True) == ["not-closed"]
    assert kinds([0, 2, 0, 9]) == ["illegal-move", "repeated-square", "off-board"]
