"""One tour of a board or a graph."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, overload

from ._job import run
from ._places import Board, Graph
from ._results import MOST_NOTEBOOK_SQUARES, Drawable


class Tour(Drawable, Sequence[Any]):
    """A tour: the sequence of its squares' names, or of a graph's own vertices.

    It takes four bytes a square until `squares` or `grid` is asked for. It equals a tour, a list or
    a tuple of the same squares in the same order.

    Attributes:
        closed: Whether a move leads from its last square to its first.
    """

    closed: bool

    def __init__(self, place: Board | Graph, cells: bytes, closed: bool) -> None:
        self._place = place
        self._cells = cells
        self.closed = closed

    @property
    def _numbers(self) -> memoryview:
        return memoryview(self._cells).cast("I")

    @property
    def _board(self) -> Board:
        if isinstance(self._place, Board):
            return self._place
        raise AttributeError("a tour of a graph has no board, grid or picture")

    @cached_property
    def squares(self) -> list[Any]:
        """The names of its squares, such as "a1", or a graph's vertices, in order."""
        labels = self._place.labels
        return [labels[number] for number in self._numbers]

    @property
    def vertices(self) -> list[Any]:
        """The same as `squares`."""
        return self.squares

    @cached_property
    def grid(self) -> list[Any]:
        """Rows of steps from 1, top row first, with None for a hole. A box is a list of layers."""
        return self._board.grid({cell: step for step, cell in enumerate(self._numbers, 1)})

    @property
    def board(self) -> str:
        """The size of its board, such as "5x6"."""
        return str(self._board.keywords["board"])

    @property
    def piece(self) -> str:
        """The piece that makes it."""
        return str(self._board.keywords["piece"])

    def _run(self, task: str, **keywords: Any) -> Any:
        return run(task, {**self._board.keywords, "closed": self.closed, **keywords}, self._cells)

    def _draw(self, format: str, title: str | None) -> bytes:
        return bytes(self._run("tour_picture", format=format, title=title))

    def _suits_notebook(self) -> bool:
        return isinstance(self._place, Board) and len(self) <= MOST_NOTEBOOK_SQUARES

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.squares)

    @overload
    def __getitem__(self, index: int) -> Any: ...

    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...

    def __getitem__(self, index: int | slice) -> Any:
        return self.squares[index]

    def __eq__(self, other: object) -> bool:
        return (
            self.squares == list(other)
            if isinstance(other, Tour | list | tuple)
            else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(tuple(self.squares))

    def __str__(self) -> str:
        if isinstance(self._place, Graph):
            return " ".join(map(str, self.squares))
        return str(self._run("tour_text")).rstrip("\n")

    def __repr__(self) -> str:
        kind = "closed" if self.closed else "open"
        is_graph = isinstance(self._place, Graph)
        where = f"{len(self)} vertices" if is_graph else self.board
        if len(self) > MOST_NOTEBOOK_SQUARES:
            return f"<{kind} Tour of {where}>"
        names = [repr(square) if is_graph else square for square in self.squares]
        names = names if len(names) <= 12 else [*names[:4], "...", names[-1]]
        return f"<{kind} Tour of {where}: {' '.join(names)}>"
