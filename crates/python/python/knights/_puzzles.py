"""Clue puzzles and knight swaps."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._comparing import Verdict
from ._job import run
from ._keywords import Closing, Ends, Holes, Moving, Running, Size, takes
from ._places import Board, Where, flat, on_board
from ._results import Drawable, Record, Result, build
from ._tour import Tour
from ._verifying import as_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

Difficulty = Literal["easy", "medium", "hard"]


@dataclass(frozen=True, repr=False)
class Puzzle(Result, Drawable):
    """Some steps of a tour, from which to find the rest."""

    board: str
    closed: bool
    unique: bool
    rating: Difficulty | None
    """The reasoning that it needs, if its solution is unique."""
    seed: int | None
    clues: list[Any] = field(repr=False)
    """Rows like `Tour.grid`, with None for a blank too."""
    solution: Tour = field(repr=False)
    solutions: int = field(repr=False)
    capped: bool = field(repr=False)
    """Whether there may be more solutions than were counted."""

    def _draw(self, format: str, title: str | None) -> bytes:
        keywords = {"clues": flat(self.clues), "unique": self.unique, "closed": self.closed}
        return bytes(self.solution._run("puzzle_picture", format=format, title=title, **keywords))

    def _suits_notebook(self) -> bool:
        return True


class PuzzleKeywords(Ends, Moving, Holes, Running):
    pass


@takes(PuzzleKeywords)
def puzzle(
    board: Where | None = None,
    *,
    difficulty: Difficulty = "easy",
    seed: int | None = None,
    tour: Tour | None = None,
    clues: Iterable[int] | None = None,
    time_limit: float | None = 60,
    **keywords: Unpack[PuzzleKeywords],
) -> Puzzle | None:
    """Makes a clue puzzle with exactly one solution, on 6x6 unless told, or from a `tour`.

    Without a `seed` each call gives a new one. `clues` keeps just these steps of the tour, from 1,
    and the result says whether they are enough. None means that the board has no such tour.
    """
    seed = random.SystemRandom().randrange(1_000_000) if seed is None else seed
    given = {**keywords, "difficulty": difficulty, "seed": seed, "time_limit": time_limit}
    if tour is None:
        if clues is not None:
            raise ValueError("clues are steps of a tour, so they need tour=")
        found = run("puzzle", on_board("6x6" if board is None else board, given))
    elif not isinstance(tour, Tour) or not isinstance(tour._place, Board):
        raise TypeError("tour: give a Tour of a board, such as knights.verify(text).tour")
    elif board is not None or any(map(given.get, ["start", "end", "piece", "wrap", "holes"])):
        raise ValueError("a tour has its own board, piece and ends")
    else:
        found = run("puzzle", {**given, **tour._place.keywords, "clues": clues}, tour._cells)
    return found and build(Puzzle, found, solution=Tour(Board(found["place"]), *found["tour"]))


@dataclass(frozen=True, repr=False)
class Hint(Record):
    """The next forced step, and why."""

    number: int
    square: str
    rule: str
    reason: str


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Verdict, Result):
    """What solving a clue grid found, which is true if there is a solution."""

    solutions: int
    capped: bool
    """Whether there are more solutions than the `limit` that were counted."""
    tour: Tour | None
    """One of them."""
    hint: Hint | None
    grid: list[Any] | None = field(repr=False)
    """That solution in the grid's own numbers, or the clues with the hint."""
    reason: str = field(repr=False)
    """The verdict in words, or the contradiction."""
    notes: list[str] = field(repr=False)
    """What was assumed in reading the grid."""

    @property
    def unique(self) -> bool:
        """Whether there is exactly one solution."""
        return self.solutions == 1 and not self.capped

    def __bool__(self) -> bool:
        return self.solutions > 0


class SolveKeywords(Closing, Moving, Holes, Running):
    pass


@takes(SolveKeywords)
def solve(
    clues: Puzzle | str | Iterable[Any],
    board: Where | None = None,
    *,
    hint: bool = False,
    limit: int | None = None,
    time_limit: float | None = 60,
    **keywords: Unpack[SolveKeywords],
) -> Solution:
    """Completes a clue grid, and counts its solutions up to `limit`, by default 1,000.

    `clues` is a Puzzle, rows of numbers with None for a blank, or text with . for a blank. With
    `hint`, it also gives the next forced step. Raises Unknown if the time runs out first.
    """
    if isinstance(clues, Puzzle):
        place = clues.solution._board.keywords
        clues = json.dumps({**place, "closed": clues.closed, "clues": clues.clues})
    elif not isinstance(clues, Iterable) or isinstance(clues, bytes | Mapping):
        raise TypeError(f"give clues as rows or text, not as a {type(clues).__name__}")
    elif not isinstance(clues, str):
        clues = as_text(clues, '{"clues": [%s]}')
    given = {**keywords, "clues": clues, "hint": hint, "limit": limit, "time_limit": time_limit}
    found = run("solve", on_board(board, given))
    return build(
        Solution,
        found,
        tour=found["tour"] and Tour(Board(found["place"]), *found["tour"]),
        hint=found.get("hint") and build(Hint, found["hint"]),
    )


@dataclass(frozen=True, repr=False, eq=False)
class Swap(Verdict, Result, Drawable):
    """A shortest swap, or a proof that there is none; it is true or false accordingly.

    Its picture is a handout with the answer, for which the search is run again.
    """

    verdict: Literal["found", "impossible"]
    length: int | None
    """In the unit of the `metric`."""
    metric: Literal["moves", "plays"]
    moves: list[str] | None
    """Such as "a1-b3"."""
    plays: list[str] | None = field(repr=False)
    """The runs of moves by one knight, if those were counted."""
    reason: str = field(repr=False)
    start: list[str] = field(repr=False)
    goal: list[str] = field(repr=False)
    explanation: str | None = field(repr=False)
    _keywords: dict[str, Any] = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "found"

    def _draw(self, format: str, title: str | None) -> bytes:
        return bytes(run("swap", {**self._keywords, "format": format, "title": title}))

    def _suits_notebook(self) -> bool:
        return False


class SwapKeywords(Moving, Running):
    pass


@takes(SwapKeywords)
def swap(
    start: str | Iterable[str] = "B.B/.../W.W",
    goal: str | Iterable[str] | None = None,
    *,
    metric: Literal["moves", "plays"] = "moves",
    explain: bool = False,
    memory: Size | None = None,
    time_limit: float | None = None,
    **keywords: Unpack[SwapKeywords],
) -> Swap:
    """Exchanges white and black knights in the fewest moves; by default, Guarini's puzzle.

    A position is rows of W, B, . (empty) and # (hole), in a list or parted by / or line breaks.
    The `goal` is by default the start with its colours exchanged. `explain` adds why nothing is
    shorter. Raises TooLarge or Unknown if the `memory` or the time runs out.
    """
    given = {**keywords, "start": _position(start), "goal": _position(goal), "metric": metric}
    given.update(memory=memory, time_limit=time_limit)
    found = run("swap", {**given, "explain": explain})
    return build(Swap, found, _keywords={**given, "progress": None})


def _position(rows: str | Iterable[str] | None) -> str | None:
    return rows if rows is None or isinstance(rows, str) else "\n".join(map("".join, rows))
