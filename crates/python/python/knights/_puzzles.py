"""Clue puzzles and knight swaps."""

from __future__ import annotations

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from ._comparing import Verdict
from ._job import run
from ._keywords import Closing, Ends, Holes, Moving, Running, Size, takes
from ._places import Board, Where, clue_text, flat, on_board, with_conditions
from ._results import Drawable, Record, Result, build
from ._tour import Tour

if TYPE_CHECKING:
    from typing_extensions import Unpack

Difficulty = Literal["easy", "medium", "hard"]


@dataclass(frozen=True, repr=False)
class Puzzle(Result, Drawable):
    """Some steps of a tour, from which to find the rest.

    Attributes:
        board: The size of its board, such as "6x6".
        closed: Whether the tour must end a move from its start.
        unique: Whether it has exactly one solution.
        rating: The reasoning that it needs, if its solution is unique.
        seed: The seed that makes it again, unless the clues were chosen.
        clues: Rows like `Tour.grid`, with None for a blank too.
        solution: The tour that it was made from.
        solutions: How many solutions were counted.
        capped: Whether there may be more solutions than were counted.
    """

    board: str
    closed: bool
    unique: bool
    rating: Difficulty | None
    seed: int | None
    clues: list[Any] = field(repr=False)
    solution: Tour = field(repr=False)
    solutions: int = field(repr=False)
    capped: bool = field(repr=False)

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
        found = run("puzzle", with_conditions("6x6" if board is None else board, given))
    elif not isinstance(tour, Tour) or not isinstance(tour._place, Board):
        raise TypeError("tour: give a Tour of a board, such as knights.verify(text).tour")
    elif board is not None or any(map(given.get, ["start", "end", "piece", "wrap", "holes"])):
        raise ValueError("a tour has its own board, piece and ends")
    else:
        found = run("puzzle", {**given, **tour._place.keywords, "clues": clues}, tour._cells)
    return found and build(Puzzle, found, solution=Tour(Board(found["place"]), *found["tour"]))


@dataclass(frozen=True, repr=False)
class Hint(Record):
    """The next forced step, and why.

    Attributes:
        number: The step.
        square: Where it must stand.
        rule: The name of the rule that forces it.
        reason: The argument in words.
    """

    number: int
    square: str
    rule: str
    reason: str


@dataclass(frozen=True, repr=False, eq=False)
class Solution(Verdict, Result):
    """What solving a clue grid found, which is true if there is a solution.

    Attributes:
        solutions: How many were counted.
        capped: Whether there are more solutions than the `limit` that were counted.
        tour: One of them.
        hint: The next forced step, if `hint` asked for it.
        grid: That solution in the grid's own numbers, or the clues with the hint.
        reason: The verdict in words, or the contradiction.
        notes: What was assumed in reading the grid.
    """

    solutions: int
    capped: bool
    tour: Tour | None
    hint: Hint | None
    grid: list[Any] | None = field(repr=False)
    reason: str = field(repr=False)
    notes: list[str] = field(repr=False)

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
    clues = clue_text(clues)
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

    Attributes:
        verdict: "found" or "impossible".
        length: In the unit of the `metric`.
        metric: What was kept fewest: "moves" or "plays".
        moves: Such as "a1-b3".
        plays: The runs of moves by one knight, if those were counted.
        reason: The verdict in words.
        start: The rows of the first position.
        goal: The rows of the last.
        explanation: Why nothing is shorter, if `explain` asked for it.
    """

    verdict: Literal["found", "impossible"]
    length: int | None
    metric: Literal["moves", "plays"]
    moves: list[str] | None
    plays: list[str] | None = field(repr=False)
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
