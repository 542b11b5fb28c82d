"""Verdicts on what somebody wrote down as a tour."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._comparing import Verdict
from ._job import run, shown, stream
from ._keywords import Arcs, Ends, Holes, Moving, Squares, takes
from ._places import Board, Graph, Where, as_text, is_board, on_board, place, pose
from ._results import Record, Result, build
from ._tour import Tour

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Fault(Record):
    """One thing that is wrong with an attempt.

    Attributes:
        message: What is wrong, in words.
        kind: A name for programs, such as "illegal-move".
        step: The step at which it shows.
        square: The square or vertex there, if there is one.
    """

    message: str
    kind: str = field(repr=False)
    step: int = field(repr=False)
    square: Any = field(repr=False)


@dataclass(frozen=True, repr=False, eq=False)
class Verification(Verdict, Result):
    """The verdict on an attempt, which is true if that is a whole and legal tour.

    Attributes:
        valid: Whether it is a whole and legal tour.
        closed: Whether it also ends a move from its start.
        length: The steps before the first fault.
        completable: Whether it can be continued to a tour.
        faults: The first faults. An unfinished attempt may have none.
        fault_count: How many faults there are, listed or not.
        tour: The tour, if it is valid.
        reason: Why a legal attempt cannot be completed.
        notes: What was assumed in reading it.
        go_back_to: The last step from which it could still have been completed.
        stuck: Whether no move leads on to an unvisited square. None for a graph.
        magic: Whether its rows have one sum, and its columns too. None for a graph.
        symmetries: The turns and mirrors that carry it onto itself. None for a graph.
        name: The name that the text gives it, if any.
    """

    valid: bool
    closed: bool
    length: int
    completable: Literal["yes", "no", "unknown"]
    faults: list[Fault]
    fault_count: int = field(repr=False)
    tour: Tour | None = field(repr=False)
    reason: str | None = field(repr=False)
    notes: list[str] = field(repr=False)
    go_back_to: int | None = field(repr=False)
    stuck: bool | None = field(repr=False)
    magic: bool | None = field(repr=False)
    symmetries: list[str] | None = field(repr=False)
    name: str | None = field(repr=False)

    def __bool__(self) -> bool:
        return self.valid


class VerifyKeywords(Ends, Moving, Holes, Arcs, total=False):
    via: Squares | None
    form: Literal["grid", "moves", "pairs", "numbers"] | None


@takes(VerifyKeywords)
def verify(
    tour: str | Iterable[Any],
    board: Where | None = None,
    *,
    time_limit: float | None = 10,
    **keywords: Unpack[VerifyKeywords],
) -> Verification:
    """Checks a tour, and says whether an unfinished one can be completed.

    `tour` is a Tour, rows of step numbers with None for a hole and 0 for a square not reached, a
    list of squares, or text in any form that the program reads. `board` is needed only if that
    leaves it open. With a graph as `board`, `tour` is a list of its vertices.

    `closed`, `start`, `end` and `via` are demands. `time_limit` bounds the search for a completion.
    """
    own = tour._place if isinstance(tour, Tour) else None
    if board is None and isinstance(own, Graph):
        board, keywords["arcs"] = own.as_mapping(), own.arcs
    if board is not None and not is_board(board):
        return _on_graph(list(tour), board, {**keywords, "time_limit": time_limit})
    verdicts = verify_all(_text(tour), board, time_limit=time_limit, **keywords)
    if len(verdicts) > 1:
        raise ValueError(f"this holds {len(verdicts)} tours; knights.verify_all checks them all")
    return verdicts[0]


@takes(VerifyKeywords)
def verify_all(
    text: str,
    board: Where | None = None,
    *,
    time_limit: float | None = 10,
    **keywords: Unpack[VerifyKeywords],
) -> list[Verification]:
    """`verify` for each of the tours in a text."""
    request = on_board(board, {**keywords, "tour": text, "time_limit": time_limit})
    return [
        build(
            Verification,
            found,
            faults=[build(Fault, fault) for fault in found["faults"]],
            tour=found["tour"] and Tour(Board(found["place"]), *found["tour"]),
        )
        for found in stream("verify", request)
    ]


def _text(tour: str | Iterable[Any]) -> str:
    if isinstance(tour, str):
        return tour
    if isinstance(tour, Tour):
        return json.dumps({**tour._board.keywords, "moves": tour.squares})
    if not isinstance(tour, Iterable) or isinstance(tour, bytes | Mapping):
        raise TypeError(f"give a tour as rows, squares or text, not {shown(tour)}")
    # A found tour has no blanks, so the reader takes each null for a hole.
    return as_text(tour, '{"tour": [%s], "verdict": "found"}')


def _on_graph(path: list[Hashable], source: Where, given: Mapping[str, Any]) -> Verification:
    keywords, graph = pose(source, given)
    assert graph is not None
    if not path:
        raise ValueError("the tour has no vertices")
    steps = [[repr(it), graph.names[it]] if it in graph.names else [repr(it)] for it in path]
    found = run("verify_path", {**keywords, "steps": steps})
    return build(
        Verification,
        found,
        faults=[build(Fault, it, square=path[it["step"] - 1]) for it in found["faults"]],
        tour=Tour(place(found["place"], graph), *found["tour"]) if found["valid"] else None,
        stuck=None,
        magic=None,
        symmetries=None,
    )
