"""The moves of a piece on a board."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._job import run
from ._keywords import Holes, Moves, Moving, takes
from ._places import Where, on_board
from ._results import Result, build

if TYPE_CHECKING:
    from typing_extensions import Unpack


class MoveKeywords(Moving, Holes, total=False):
    forbid: Moves | None


@dataclass(frozen=True, repr=False)
class MoveGraph(Result):
    """The graph of a piece's moves. Any function that takes a graph takes this too.

    Attributes:
        nodes: The names of the squares, in reading order.
        edges: Each move once.
    """

    nodes: list[str]
    edges: list[tuple[str, str]]


@takes(MoveKeywords)
def graph(board: Where, **keywords: Unpack[MoveKeywords]) -> MoveGraph:
    """The squares of a board and the moves between them, for checking a count by other means.

    For networkx, make `networkx.Graph(found.edges)` and add `found.nodes`: some may have no move.
    """
    found = run("graph", on_board(board, keywords))
    edges = [(a, b) for a, b in found["edges"]]
    return build(MoveGraph, found, nodes=found["vertices"], edges=edges)


@dataclass(frozen=True, repr=False)
class Degrees(Result):
    """How many moves a piece has.

    Attributes:
        moves: The moves on the whole board, each counted once.
        grid: The moves from each square, as rows like `Tour.grid`.
    """

    moves: int
    grid: list[Any] = field(repr=False)


@takes(MoveKeywords)
def degrees(board: Where, **keywords: Unpack[MoveKeywords]) -> Degrees:
    """Counts the moves from each square of a board."""
    return build(Degrees, run("degrees", on_board(board, keywords)))
