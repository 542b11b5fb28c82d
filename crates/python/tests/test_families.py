"""Tables and recurrences of growing rows and of a graph's layers."""

import itertools

import networkx
import pytest

import knights


def test_rows_grow():
    rings = {"piece": "wazir", "wrap": "cylinder", "closed": True}
    rows = list(knights.table(rows=range(2, 6), columns=4, **rings))
    assert [(it.index, it.board) for it in rows] == [(n, f"{n}x4") for n in range(2, 6)]
    assert rows == [knights.count(it.board, **rings).count for it in rows]
    rule = knights.recurrence(columns=4, **rings)
    assert (rule.coefficients, rule.proven, rule.first, rule.first_columns) == (
        [4, -1],
        True,
        1,
        None,
    )


@pytest.mark.parametrize("kind", [networkx.Graph, networkx.DiGraph])
def test_layers_are_the_product_with_a_path(kind):
    base = kind([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")])
    rows = list(knights.table(graph=base, layers=range(1, 6), start=("a", 1)))
    assert [(it.layers, it.cells, it.board) for it in rows] == [
        (n, 4 * n, None) for n in range(1, 6)
    ]
    for row in rows:
        path = kind(networkx.path_graph(range(1, row.layers + 1)))
        assert (
            row.count == knights.count(networkx.cartesian_product(base, path), start=("a", 1)).count
        )
    rule = knights.recurrence(graph=base, start=("a", 1))
    assert list(itertools.islice(rule.sequence(), 5)) == rows


@pytest.mark.parametrize("given", [{"start": "a1", "end": "top-right"}, {"symmetry": "half-turn"}])
def test_a_recurrence_takes_corners_and_symmetries(given):
    rule = knights.recurrence(3, piece="wazir", **given)
    assert rule.proven
    assert rule.term(302) == knights.count("3x302", piece="wazir", **given).count > 0


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"rows": [1, 2], "columns": [1, 2]}, "only one may grow"),
        ({"graph": [(0, 1)]}, "layers"),
        ({"graph": [(0, 1)], "layers": 2, "start": 0}, r"\(vertex, layer\)"),
        ({"graph": [(0, 1)], "layers": 2, "piece": "king"}, "only for boards"),
    ],
)
def test_what_is_no_family_is_refused(given, words):
    with pytest.raises(ValueError, match=words):
        knights.table(**given)
