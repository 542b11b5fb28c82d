"""Results behave as the numbers, verdicts and lists that they stand for."""

import itertools
import operator
import pickle
from fractions import Fraction

import pytest

import knights

RELATIONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def test_quantities_compare_as_their_numbers():
    complete = list(itertools.combinations(range(7), 2))
    none, some = knights.table(rows=3, columns=[3, 4])
    estimate = knights.estimate("5x5", samples=100_000)
    for result, number in [
        (knights.count(complete, closed=True), 360),
        (knights.count("4x4"), 0),
        (none, 0),
        (some, 16),
        (estimate, estimate.estimate),
    ]:
        others = [number - 1, number, number + 1, float(number), Fraction(number)]
        for relation, other in itertools.product(RELATIONS, others):
            assert relation(result, other) is relation(number, other)
            assert relation(other, result) is relation(other, number)
        for function in [hash, bool, int, float, "{:,}".format]:
            assert function(result) == function(number)
        assert f"{result}" == str(result)
        assert result != str(number)
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_large_count_is_compared_exactly():
    found = knights.count("3x100", closed=True)
    assert found.count - 1 < found < found.count + 1
    assert operator.index(found) == found.count > 2**64


def test_counts_are_equal_by_number_and_rows_by_board_too():
    corners = [knights.count("5x5", start=corner, by_move=True) for corner in ["a1", "e5"]]
    assert corners[0] == corners[1]
    assert set(corners) == {304}
    rows = list(knights.table(rows=3, columns=range(2, 6)))
    assert (rows, len(set(rows)), max(rows).board) == ([0, 0, 16, 0], 4, "3x4")
    assert max(rows) == knights.count("4x3")


def test_verdicts_equal_their_truth_and_no_number():
    for verdict, truth in [
        (knights.exists("5x5"), True),
        (knights.exists("4x4"), False),
        (knights.verify(knights.find("5x5")), True),
        (knights.verify("a1 a2", "5x5"), False),
        (knights.solve(knights.puzzle("5x5", seed=1)), True),
        (knights.swap(), True),
    ]:
        assert verdict == truth
        assert verdict != (not truth)
        assert verdict in {truth}
        assert pickle.loads(pickle.dumps(verdict)) == verdict
        with pytest.raises(TypeError, match="no number"):
            operator.eq(verdict, 16)


def test_a_tour_equals_its_squares():
    tour = knights.find("3x4")
    assert tour == list(tour)
    assert tour in {tuple(tour)}
    assert tour != list(tour)[::-1]


def test_an_error_escapes_what_it_quotes():
    with pytest.raises(ValueError, match="2J") as error:
        knights.count("5x5", piece="\x1b[2J")
    assert str(error.value).isprintable()
