"""Counts for many boards or graphs: tables and recurrences."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Generator, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._comparing import Quantity
from ._counts import Prediction, Receipt, prediction
from ._job import run, shown, stream
from ._keywords import Arcs, Budget, Conditions, Counting, Moving, Running, takes
from ._places import Graph, GraphLike, is_board, pose
from ._results import Record, Result, build

if TYPE_CHECKING:
    from typing_extensions import Unpack

# No board that can be counted has more squares, so no table has more rows that differ.
_MOST_ROWS = 1 << 17


@dataclass(frozen=True, repr=False, eq=False)
class Row(Quantity, Record):
    """One line of a table, which compares with a number as its count does.

    Attributes:
        index: The size that varies, or with `offset` the line's number.
        board: The size of its board, such as "3x10"; None for a graph.
        count: The number of tours.
        rows: The rows of its board.
        columns: The columns.
        cells: The squares, or the vertices of all the layers.
        layers: The layers of its graph; None for a board.
    """

    index: int
    board: str | None
    count: int
    rows: int | None = field(repr=False)
    columns: int | None = field(repr=False)
    cells: int = field(repr=False)
    layers: int | None = field(repr=False)

    @property
    def _number(self) -> int:
        return self.count

    def __index__(self) -> int:
        return self.count


class _Layer(Graph):
    """The graph of each layer. A vertex of the whole is a vertex of this one and a layer."""

    def name(self, keyword: str, vertex: Hashable) -> str:
        if not (isinstance(vertex, tuple) and len(vertex) == 2):
            raise ValueError(f"{keyword}: give (vertex, layer), not {shown(vertex)}")
        return f"{super().name(keyword, vertex[0])}:{vertex[1]}"


class Layered(Arcs, total=False):
    graph: GraphLike | Iterable[Any] | None


def _family_request(given: Mapping[str, Any]) -> dict[str, Any]:
    keywords = dict(given)
    graph = keywords.pop("graph", None)
    if is_board(graph):
        raise TypeError(f"graph: give a networkx graph or a list of edges, not {shown(graph)}")
    return pose(graph, keywords, _Layer)[0]


class TableKeywords(Counting, Layered, total=False):
    rows: Iterable[int] | int | None
    columns: Iterable[int] | int | None
    cells: Iterable[int] | int | None
    squares: Iterable[int] | int | None
    layers: Iterable[int] | int | None
    step: int | None
    offset: int | None


def _table_request(given: Mapping[str, Any]) -> dict[str, Any]:
    keywords = _family_request(given)
    step = 1 if keywords.get("step") is None else operator.index(keywords["step"])
    if step < 1:
        raise ValueError("step: give a positive whole number")
    for name in ("rows", "columns", "cells", "squares", "layers"):
        if isinstance(sizes := keywords.get(name), Iterable):
            sizes = list(itertools.islice(sizes, _MOST_ROWS + 1))
            if len(sizes) > _MOST_ROWS:
                raise ValueError(f"{name}: give at most {_MOST_ROWS:,} sizes")
            keywords[name] = sizes[::step]
    return keywords


@takes(TableKeywords)
def table(**keywords: Unpack[TableKeywords]) -> Generator[Row, None, None]:
    """Yields the count of each member of a family, each as soon as it is known.

    Give `rows` and `columns`, one of them a number and the other sizes such as range(1, 41); or
    `rows` with `cells`, which fill a strip column by column; or the sides of `squares`; or a `graph`
    with `layers`, for the graph times a path. Lengths that rise share one sweep. The other keywords
    are those of `count`. `start` and `end` may name corners, such as "top-left", and a vertex in a
    layer is (vertex, layer), with layers from 1.

    The work stops when the iterator is closed or dropped.
    """
    results = stream("table", _table_request(keywords))
    next(results)
    return (build(Row, row) for row in results)


@takes(TableKeywords)
def predict_table(**keywords: Unpack[TableKeywords]) -> Prediction:
    """Predicts the cost of a `table` with the same keywords, and counts nothing."""
    return prediction(run("predict_table", _table_request(keywords)))


@dataclass(frozen=True, repr=False)
class Recurrence(Result):
    """The shortest rule a(n) = c1 a(n-1) + c2 a(n-2) + ... for the counts a(1), a(2), ...

    With a modulus, all its numbers are residues.

    Attributes:
        order: The number of coefficients.
        proven: Whether it is known to hold for every length.
        terms: How many terms were counted. The rule fits them all.
        coefficients: c1, c2, ...
        first_terms: The terms before the first that the rule gives.
        numerator: Of the generating function: the coefficients of 1, x, x^2, ...
        denominator: Likewise those of its denominator.
        terms_to_prove: How many terms would prove it, unless no bound within 64 bits is known.
        first: The size of a(1): its columns, rows, cells or layers.
        first_columns: The same where the columns grow, or else None.
        step: What each term adds to the size.
        modulus: The prime that `mod` gave, if any.
        convention: What was counted, in words.
        receipt: How the terms were counted.
    """

    order: int
    proven: bool
    terms: int
    coefficients: list[int]
    first_terms: list[int] = field(repr=False)
    numerator: list[int] = field(repr=False)
    denominator: list[int] = field(repr=False)
    terms_to_prove: int | None = field(repr=False)
    first: int = field(repr=False)
    first_columns: int | None = field(repr=False)
    step: int = field(repr=False)
    modulus: int | None = field(repr=False)
    convention: str = field(repr=False)
    receipt: Receipt = field(repr=False, compare=False)

    def term(self, n: int) -> int:
        """a(n), for n from 1. It takes about log2(n) steps, by the method of Bostan and Mori."""
        n = operator.index(n)
        if n < 1:
            raise ValueError(f"n: the terms count from 1, not {n}")
        numerator, denominator = self.numerator, self.denominator
        while n and numerator:
            mirror = [-it if power % 2 else it for power, it in enumerate(denominator)]
            numerator = self._product(numerator, mirror)[n % 2 :: 2]
            n //= 2
            denominator = self._product(denominator, mirror)[::2] if n else []
        return numerator[0] if numerator else 0

    def _product(self, one: list[int], other: list[int]) -> list[int]:
        product = [0] * (len(one) + len(other) - 1)
        for (i, a), (j, b) in itertools.product(enumerate(one), enumerate(other)):
            product[i + j] += a * b
        return product if self.modulus is None else [it % self.modulus for it in product]

    def sequence(self) -> Generator[int, None, None]:
        """Yields a(1), a(2), ... without end, by the rule."""
        latest = self.first_terms[::-1][: self.order]
        yield from self.first_terms
        while True:
            term = sum(map(operator.mul, self.coefficients, latest))
            term = term if self.modulus is None else term % self.modulus
            latest = [term, *latest[:-1]]
            yield term


class RecurrenceKeywords(Conditions, Moving, Layered, Budget, Running, total=False):
    columns: int | None
    cells: bool
    mod: int | None
    check: bool


@takes(RecurrenceKeywords)
def recurrence(
    rows: int | None = None,
    *,
    step: int = 1,
    first: int | None = None,
    terms: int | None = None,
    **keywords: Unpack[RecurrenceKeywords],
) -> Recurrence:
    """Finds the linear recurrence and the generating function of a table's counts.

    Give `rows`, and the columns grow, or with `cells` the cells; give `columns`, and the rows grow;
    or give a `graph`, and its layers grow. The first size is `first`, by default `step`, and each
    term adds `step`. At least `terms` are counted. A prime as `mod` reaches far longer recurrences.
    """
    given = {**keywords, "rows": rows, "step": step, "first": first, "terms": terms}
    found = run("recurrence", _family_request(given))
    coefficients, modulus = found["coefficients"], found["modulus"]
    return build(
        Recurrence,
        found,
        order=len(coefficients),
        denominator=[1, *(-it if modulus is None else -it % modulus for it in coefficients)],
        receipt=build(Receipt, found["receipt"]),
    )
