"""Exact counts, their predicted cost, and estimates."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._comparing import Quantity
from ._errors import Unsettled, exception
from ._job import run, warn
from ._keywords import Arcs, Conditions, Counting, Holes, Moving, Running, takes
from ._places import Board, Graph, Where, place, pose
from ._results import MOST_NOTEBOOK_SQUARES, Drawable, Record, Result, build

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Receipt(Record):
    """How a count was reached. `cpu_seconds` and `peak_memory` are those of the whole process.

    Attributes:
        engine: The engine of the main count; None if the answer needed no counting.
        seconds: The time by the clock.
        cpu_seconds: The processor time of all threads together.
        threads: The threads at work.
        checked_by: The second route that gave the same number, if `check` asked for one.
        plan: Each job and how it was laid out, in words.
        slices: The slices that were swept.
        states: The states in all layers swept.
        nodes: The nodes searched.
        peak_memory: The most bytes that were resident, where the system tells.
        peak_disk: The most bytes that layers took in files.
        resumed: Whether a checkpoint supplied some of the work.
    """

    engine: str | None
    seconds: float
    cpu_seconds: float
    threads: int
    checked_by: str | None
    plan: list[str] = field(repr=False)
    slices: int = field(repr=False)
    states: int = field(repr=False)
    nodes: int = field(repr=False)
    peak_memory: int | None = field(repr=False)
    peak_disk: int = field(repr=False)
    resumed: bool = field(repr=False)


@dataclass(frozen=True, repr=False, eq=False)
class Count(Quantity, Result, Drawable):
    """An exact count, which compares as its number does, with another count too.

    With `by_start` or `by_move` on a board, its picture is a heat map.

    Attributes:
        count: The number of tours.
        convention: What was counted, in words.
        reason: Why the count is 0, where there is a short reason.
        modulus: If `mod` was given, the count is a residue modulo this.
        by_start: The directed count from each square, as rows like `Tour.grid`; for a graph, a
            dict.
        by_move: The tours that use each move. A move is one key, in one of its two directions.
        by_ends: The undirected open tours between each two squares that have any.
        fixed: For a count of distinct tours, those that each symmetry fixes.
        receipt: How it was reached.
    """

    count: int
    convention: str
    reason: str | None
    modulus: int | None = field(repr=False)
    by_start: Any = field(repr=False)
    by_move: dict[tuple[Any, Any], int] | None = field(repr=False)
    by_ends: dict[tuple[Any, Any], int] | None = field(repr=False)
    fixed: dict[str, int] | None = field(repr=False)
    receipt: Receipt = field(repr=False)
    _board: Board | None = field(repr=False)
    _title: str = field(repr=False)
    _starts: list[int] | None = field(repr=False)

    @property
    def _number(self) -> int:
        return self.count

    def __index__(self) -> int:
        return self.count

    def __eq__(self, other: object) -> bool:
        return self._compare(operator.eq, other)

    __hash__ = Quantity.__hash__

    def _draw(self, format: str, title: str | None) -> bytes:
        if self._board is None or (self.by_move is None and self._starts is None):
            raise ValueError("a heat map needs a count on a board with by_start or by_move")
        title = self._title if title is None else title
        keywords = {**self._board.keywords, "format": format, "title": title}
        if self.by_move is None:
            return bytes(run("heat_map", {**keywords, "counts": self._starts}))
        keywords["moves"] = ["-".join(move) for move in self.by_move]
        return bytes(run("heat_map", {**keywords, "counts": list(self.by_move.values())}))

    def _suits_notebook(self) -> bool:
        size = len(self.by_move or self._starts or [])
        return self._board is not None and 0 < size <= MOST_NOTEBOOK_SQUARES


class CountKeywords(Counting, Holes, Arcs, total=False):
    by_start: bool
    by_move: bool
    by_ends: bool


@takes(CountKeywords)
def count(board: Where | None = None, **keywords: Unpack[CountKeywords]) -> Count:
    """Counts the tours of a board, or the Hamiltonian paths or cycles of a graph, exactly.

    `board` is a size such as "5x6" or (5, 6), a drawing with . for a square and # for a hole, a
    networkx graph, a list of edges, or a dict of each vertex's neighbours.

    Which tours: `closed`, `strictly_open`, `directed`, `require`, `forbid`, `via` (squares to
    visit in order), and `start` and `end`, each a square or a list of squares to choose from.
    On a board: `piece`, `wrap`, `holes`, `distinct`, `symmetry` (one or a list), `direction`,
    `magic`, and `clues` or `clue_file`, a grid as for `solve`, which gives the board too.
    What to give: `by_start`, `by_move`, `by_ends`, `mod`.
    How: `engine`, `memory`, `max_hours`, `check`, `checkpoint`, `scratch`, `disk`, `threads`, and
    `progress`, which is a function of the share that is done, or a tqdm bar.

    Raises TooLarge, before the work starts, if it would pass a limit.
    """
    request, graph = pose(board, keywords)
    found = run("count", request)
    where = place(found["place"], graph)
    starts, by_start = found["starts"], None
    if starts is not None and isinstance(where, Graph):
        by_vertex = dict(zip(where.labels, starts, strict=True))
        by_start = {vertex: by_vertex[vertex] for vertex in where.names}
    pairs = {(_own(graph, a), _own(graph, b)): tours for a, b, tours in found["pairs"] or []}
    return build(
        Count,
        found,
        modulus=None if keywords.get("mod") is None else int(request["mod"]),
        by_start=_rows(where, starts) if isinstance(where, Board) else by_start,
        by_move=pairs if keywords.get("by_move") else None,
        by_ends=pairs if keywords.get("by_ends") else None,
        fixed=dict(found["fixed"]) if found.get("fixed") else None,
        receipt=build(Receipt, found["receipt"]),
        _board=where if isinstance(where, Board) else None,
        _title=found.get("title"),
        _starts=starts,
    )


def _own(graph: Graph | None, name: str) -> Any:
    return name if graph is None else graph.vertices[name]


def _rows(board: Board, counts: list[int] | None) -> list[Any] | None:
    return None if counts is None else board.grid(dict(zip(board.squares(), counts, strict=True)))


@dataclass(frozen=True, repr=False)
class Prediction(Result):
    """What a count would cost. Sizes are in bytes.

    Attributes:
        engine: None if the answer needs no counting.
        memory: The memory needed.
        cpu_seconds: The time on one core. It may be infinite.
        refusal: What the count would raise, if it would be refused.
        disk: The most that layers would take in files.
        memory_budget: The memory allowed.
        disk_budget: The disk allowed.
        plan: Each job and how it is laid out, in words.
        slices: The slices that would be swept.
        stages: The stages in which a cluster would do the work.
    """

    engine: str | None
    memory: int
    cpu_seconds: float
    refusal: Unsettled | None
    disk: int = field(repr=False)
    memory_budget: int = field(repr=False, compare=False)
    disk_budget: int = field(repr=False, compare=False)
    plan: list[str] = field(repr=False)
    slices: int = field(repr=False)
    stages: int = field(repr=False)


def prediction(found: Mapping[str, Any]) -> Prediction:
    return build(Prediction, found, refusal=found["refusal"] and exception(*found["refusal"]))


@takes(CountKeywords)
def predict(board: Where | None = None, **keywords: Unpack[CountKeywords]) -> Prediction:
    """Plans a count and predicts its cost, and counts nothing. It takes the arguments of `count`.

    Raises TooLarge only for a count that cannot even be planned.
    """
    return prediction(run("predict", pose(board, keywords)[0]))


@dataclass(frozen=True, repr=False, eq=False)
class Estimate(Quantity, Result):
    """An unbiased estimate with its 95% interval. Past the range of a float, use the logarithms.

    Attributes:
        estimate: The estimated number of tours.
        low: The lower end of the interval.
        high: Its upper end.
        samples: The random paths tried.
        reliable: False if so few samples carry the estimate that the interval may be too low.
        reason: Why the figure is exact, if it needed no sampling.
        log10_estimate: The logarithm of the estimate to base 10.
        log10_low: That of `low`.
        log10_high: That of `high`.
        seed: With `samples`, it repeats the result.
        seconds: The time taken.
    """

    estimate: float
    low: float
    high: float
    samples: int
    reliable: bool
    reason: str | None
    log10_estimate: float = field(repr=False)
    log10_low: float = field(repr=False)
    log10_high: float = field(repr=False)
    seed: int = field(repr=False)
    seconds: float = field(repr=False, compare=False)

    @property
    def _number(self) -> float:
        return self.estimate


class EstimateKeywords(Conditions, Moving, Holes, Arcs, Running):
    pass


@takes(EstimateKeywords)
def estimate(
    board: Where | None = None,
    *,
    seconds: float | None = None,
    samples: int | None = None,
    seed: int = 0,
    **keywords: Unpack[EstimateKeywords],
) -> Estimate:
    """Estimates a count from random paths, for boards and graphs far past exact reach.

    It samples for so many `seconds`, 10 by default, or else tries so many `samples`; then the same
    `seed` gives the same result. Raises Unknown if no path became a tour.
    """
    given = {**keywords, "seconds": seconds, "samples": samples, "seed": seed}
    found = run("estimate", pose(board, given)[0])
    if not found["reliable"]:
        warn("a few samples carry this estimate, so the count may well lie above the interval")
    beyond = {name: math.inf for name in ("estimate", "low", "high") if found[name] is None}
    return build(Estimate, found, **beyond)
