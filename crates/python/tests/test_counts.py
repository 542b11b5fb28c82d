"""Counts of boards, against published numbers and against each other."""

import itertools
import math
import pickle
import sys

import pytest

import knights


@pytest.mark.parametrize(
    ("board", "keywords", "expected"),
    [
        ("5x5", {}, 1728),
        (5, {"undirected": True}, 864),
        ((5, 5), {"directed": False}, 864),
        ("5x5", {"start": "top-left"}, 304),
        ("5x5", {"distinct": True}, 112),
        ("5x5", {"mod": 1000}, 728),
        ("6x6", {"closed": True}, 9862),
        ("6x6", {"closed": True, "directed": True, "threads": 1}, 19724),
        ("5x6", {"closed": True, "engine": "dfs", "check": True}, 8),
        ("5x6", {"closed": True, "require": "a1-b3"}, 8),
        ("5x6", {"closed": True, "forbid": [("a1", "b3")]}, 0),
        ("6x6", {"symmetry": "quarter-turn"}, 10),
        ("4x4", {"closed": True, "piece": "wazir"}, 6),
        ("...\n.#.\n...", {"closed": True}, 1),
        ("3x3", {"closed": True, "holes": ["b2"]}, 1),
    ],
)
def test_counts(board, keywords, expected):
    found = knights.count(board, **keywords)
    assert type(found.count) is int
    assert found.count == expected


def test_breakdowns_add_up():
    starts = knights.count("5x5", by_start=True).by_start
    assert starts[0] == [304, 0, 56, 0, 304]
    assert sum(map(sum, starts)) == 1728
    assert sum(knights.count("5x5", by_move=True).by_move.values()) == 24 * 1728
    assert sum(knights.count("5x5", by_ends=True).by_ends.values()) == 864
    assert knights.count("5x5").by_start is None


def test_a_count_may_have_more_digits_than_python_would_parse():
    columns = 15_000
    found = knights.count((3, 2 * columns), closed=True, piece="wazir")
    assert found.count == 2 ** (columns - 1)
    assert math.log10(found.count) > getattr(sys.int_info, "default_max_str_digits", 0)
    assert "4516 digits" in repr(found)


def test_tables():
    rows = list(knights.table(rows=3, columns=range(10, 15, 2), closed=True))
    assert [(it.index, it.board, it.count) for it in rows] == [
        (10, "3x10", 16),
        (12, "3x12", 176),
        (14, "3x14", 1536),
    ]
    assert [it.count for it in knights.table(squares=range(1, 6))] == [1, 0, 0, 0, 1728]
    (last,) = knights.table(rows=5, cells=30, closed=True, offset=7)
    assert (last.index, last.count) == (7, 8)
    assert knights.predict_table(rows=3, columns=range(1, 50)).refusal is None


@pytest.mark.parametrize("mod", [None, 101])
def test_a_recurrence_continues_its_table(mod):
    rule = knights.recurrence(4, piece="wazir", closed=True, mod=mod)
    assert rule.coefficients == [it % mod if mod else it for it in [2, 2, -2, 1]]
    assert len(rule.denominator) == rule.order + 1
    rows = knights.table(rows=4, columns=range(1, 201), piece="wazir", closed=True, mod=mod)
    assert list(itertools.islice(rule.sequence(), 200)) == [row.count for row in rows]


def test_an_estimate_is_near_the_count_and_repeats():
    found = knights.estimate("5x5", samples=20_000, seed=1)
    assert 1600 < found.low < found.estimate < found.high < 1900
    assert found == knights.estimate("5x5", samples=20_000, seed=1, threads=1)
    none = knights.estimate("5x5", closed=True)
    assert (none.estimate, none.log10_estimate) == (0, -math.inf)


def test_results_can_be_pickled():
    for result in [knights.count("5x5", by_start=True), knights.find("5x5"), knights.swap()]:
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result
        assert copy.picture() == result.picture()
