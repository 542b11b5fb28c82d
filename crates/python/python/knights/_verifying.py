"""Verdicts on what somebody wrote down as a tour."""

from __future__ import annotations

import itertools
import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._comparing import Verdict
from ._errors import Unsettled
from ._finding import exists, find
from ._job import plain, stream
from ._keywords import Arcs, Ends, Holes, Moving, Squares, takes
from ._places import Board, Graph, Where, is_board, on_board, pose
from ._results import Record, Result, build
from ._tour import Tour

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Fault(Record):
    """One thing that is wrong with an attempt."""

    message: str
    kind: str = field(repr=False)
    step: int = field(repr=False)
    square: Any = field(repr=False)


@dataclass(frozen=True, repr=False, eq=False)
class Verification(Verdict, Result):
    """The verdict on an attempt, which is true if that is a whole and legal tour."""

    valid: bool
    closed: bool
    length: int
    completable: Literal["yes", "no", "unknown"]
    """Whether it can be continued to a tour."""
    faults: list[Fault]
    """The first faults. An unfinished attempt may have none."""
    fault_count: int = field(repr=False)
    tour: Tour | None = field(repr=False)
    """The tour, if it is valid."""
    reason: str | None = field(repr=False)
    """Why a legal attempt cannot be completed."""
    notes: list[str] = field(repr=False)
    """What was assumed in reading it."""
    # The rest are None for a graph.
    go_back_to: int | None = field(repr=False)
    """The last step from which it could still have been completed."""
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
        raise TypeError(f"give a tour as rows, squares or text, not as a {type(tour).__name__}")
    # A found tour has no blanks, so the reader takes each null for a hole.
    return as_text(tour, '{"tour": [%s], "verdict": "found"}')


def as_text(parts: Iterable[Any], frame: str) -> str:
    """Lines of text as they are, and anything else as JSON. An error's line is then its row."""
    parts = list(parts)
    if all(isinstance(it, str) for it in parts) and any(len(it.split()) > 1 for it in parts):
        return "\n".join(it.rstrip("\r\n") for it in parts)
    items = [json.dumps(it, default=plain) for it in parts]
    return frame % (",\n" if all(it.startswith("[") for it in items) else ", ").join(items)


def _on_graph(path: list[Hashable], source: Where, given: Mapping[str, Any]) -> Verification:
    _, graph = pose(source, given)
    assert graph is not None
    if not path:
        raise ValueError("the tour has no vertices")
    neighbours = graph.as_mapping()
    is_whole = len(set(path) & neighbours.keys()) == len(neighbours)
    faults = list(_faults(path, neighbours))
    is_long = graph.arcs or len(path) > 2
    closes = not faults and is_whole and is_long and path[0] in neighbours[path[-1]]
    demands = [
        ("wrong-start", 1, given.get("start") not in (None, path[0]), "is not the start"),
        ("wrong-end", len(path), given.get("end") not in (None, path[-1]), "is not the end"),
        ("not-closed", len(path), given.get("closed") and not closes, "does not lead to step 1"),
    ]
    for kind, step, is_broken, problem in demands[: 3 if is_whole and not faults else 1]:
        if is_broken:
            faults.append(_fault(kind, step, path[step - 1], problem))

    conditions: Any = {**given, "start": path[0], "require": list(itertools.pairwise(path))}
    conditions["arcs"] = graph.arcs
    completable, reason, tour = "no", None, None
    if is_whole and not faults:
        # Every edge of it is required, so this is the tour itself.
        completable, tour = "yes", find(neighbours, **(conditions | {"time_limit": None}))
    elif not faults:
        try:
            verdict = exists(neighbours, **conditions)
            completable, reason = ("yes", None) if verdict else ("no", verdict.reason)
        except Unsettled:
            completable = "unknown"
    if faults:
        lines = ["Invalid:", *(f"  {fault.message}" for fault in faults)]
    elif is_whole:
        lines = [f"Valid {'closed' if closes else 'open'} tour."]
    else:
        lines = [f"Legal so far: {len(path)} of {len(neighbours)} vertices."]
        lines.append(f"Can it be completed: {completable}{f' ({reason})' if reason else ''}.")
    return build(
        Verification,
        {"valid": tour is not None, "closed": closes, "length": len(path), "tour": tour},
        text="\n".join(lines),
        completable=completable,
        reason=reason,
        faults=faults,
        fault_count=len(faults),
        notes=[],
    )


def _fault(kind: str, step: int, vertex: Hashable, problem: str) -> Fault:
    return Fault(f"step {step} ({vertex!r}) {problem}", kind, step, vertex)


def _faults(path: list[Hashable], neighbours: Mapping[Any, list[Any]]) -> Iterable[Fault]:
    seen: dict[Hashable, int] = {}
    for step, vertex in enumerate(path, 1):
        if vertex not in neighbours:
            yield _fault("off-board", step, vertex, "is no vertex of the graph")
        elif seen.setdefault(vertex, step) != step:
            yield _fault("repeated-square", step, vertex, f"was visited at step {seen[vertex]}")
        elif step > 1 and path[step - 2] in seen and vertex not in neighbours[path[step - 2]]:
            yield _fault("illegal-move", step, vertex, f"has no edge from step {step - 1}")
