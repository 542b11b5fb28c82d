"""Boards and graphs, as callers give them and as results refer to them."""

import json
import numbers
import pathlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from ._job import plain, run, shown


class GraphLike(Protocol):
    """A graph such as those of networkx."""

    @property
    def nodes(self) -> Any: ...

    @property
    def edges(self) -> Any: ...


Where = str | int | GraphLike | Iterable[Any]

_ONLY_FOR_BOARDS = (
    *("piece", "wrap", "holes", "hole", "form"),
    *("direction", "clues", "clue_file"),
)


@dataclass(frozen=True)
class Board:
    """A board and a piece, by the keywords that give them."""

    keywords: dict[str, Any]

    @cached_property
    def _layout(self) -> Any:
        return run("layout", self.keywords)

    @property
    def labels(self) -> list[Any]:
        """The name of each cell."""
        names: list[str] = self._layout[0]
        return names

    def grid(self, values: Mapping[int, Any]) -> list[Any]:
        """Rows of the values of cells, with None for a hole; for a box, layers of such rows."""

        def filled(part: Any) -> Any:
            return [filled(it) for it in part] if isinstance(part, list) else values.get(part)

        return [filled(row) for row in self._layout[1]]

    def squares(self) -> list[int]:
        """The cells that are no holes, in reading order."""
        return flat(self._layout[1])


def flat(grid: Any) -> list[int]:
    """The numbers of a grid of any depth, without its Nones."""
    if isinstance(grid, list):
        return [number for part in grid for number in flat(part)]
    return [] if grid is None else [grid]


class Graph:
    """A caller's graph. The compiled part knows its vertices by names, which go into messages."""

    def __init__(self, source: Any, arcs: bool | None) -> None:
        self.names: dict[Hashable, str] = {}
        self.vertices: dict[str, Any] = {}
        self.labels: list[Any] = []
        """The vertices, as the compiled part numbers them."""
        vertices, edges, self.arcs = _parts(source, arcs)
        for vertex in vertices:
            self._add(vertex)
        self.edges = [[self._add(end) for end in _pair(edge)] for edge in edges]

    def _add(self, vertex: Hashable) -> str:
        if vertex not in self.names:
            name = str(vertex)
            while name in self.vertices:
                name = f"{vertex!r}#{len(self.names)}" if name == str(vertex) else name + "'"
            self.names[vertex] = name
            self.vertices[name] = vertex
        return self.names[vertex]

    def name(self, keyword: str, vertex: Hashable) -> str:
        if vertex not in self.names:
            raise ValueError(f"{keyword}: {vertex!r} is no vertex of the graph")
        return self.names[vertex]

    def as_mapping(self) -> dict[Any, list[Any]]:
        """Each vertex with those that an edge or an arc leads to, but for itself."""
        neighbours: dict[Any, list[Any]] = {vertex: [] for vertex in self.names}
        for a, b in ([self.vertices[end] for end in edge] for edge in self.edges):
            if a != b:
                neighbours[a].append(b)
                neighbours[b] += [] if self.arcs else [a]
        return neighbours


def _parts(source: Any, arcs: bool | None) -> tuple[Iterable[Any], Iterable[Any], bool]:
    """The vertices, the edges, and whether those are arcs."""
    # A graph of Sage iterates over its vertices, which might pass for edges.
    if hasattr(source, "networkx_graph"):
        source = source.networkx_graph()
    is_graph = hasattr(source, "nodes") and hasattr(source, "edges")
    is_view = type(source).__module__.startswith("networkx") and "Edge" in type(source).__name__
    if is_graph or is_view:
        is_directed = getattr(source, "is_directed", bool)() or (
            is_view and type(source).__name__.startswith(("Out", "In"))
        )
        if is_directed and arcs is False:
            raise ValueError("arcs: the graph is directed; its to_undirected() is not")
        if is_view:
            return (), source, bool(is_directed or arcs)
        edges = source.edges() if callable(source.edges) else source.edges
        return source.nodes, edges, bool(is_directed or arcs)
    if isinstance(source, Mapping) and not isinstance(source, AbstractSet):
        listed = dict.fromkeys((a, b) for a, others in source.items() for b in others)
        if arcs is None:
            _check_mutual(listed)
        return source, listed if arcs else {frozenset(it): it for it in listed}.values(), bool(arcs)
    if isinstance(source, Iterable) and not isinstance(source, bytes):
        pairs = [tuple(_pair(edge)) for edge in source]
        if arcs is None and _look_like_cells(pairs):
            raise ValueError(
                "these pairs could be the (row, column) cells of a board, or edges with loops or "
                'repeats; give a board such as "5x5" with holes=, or a drawing, for the first, '
                "and arcs=False or arcs=True for the second"
            )
        return (), pairs, bool(arcs)
    raise TypeError(
        f'give a board such as "5x5", a networkx graph or a list of edges, not {shown(source)}'
    )


def _check_mutual(listed: Mapping[tuple[Any, Any], None]) -> None:
    for a, b in listed:
        if (b, a) not in listed:
            raise ValueError(
                f"{a!r} has the neighbour {b!r}, but not the other way round; arcs=True says that "
                "the graph is directed, and arcs=False that one end of an edge is enough"
            )


def _look_like_cells(pairs: list[tuple[Any, ...]]) -> bool:
    """Whether they lie side by side, and meet the diagonal as the edges of a graph would not."""
    if len(pairs) < 4 or not all(isinstance(it, numbers.Integral) for ab in pairs for it in ab):
        return False
    cells = {(int(row), int(column)) for row, column in pairs}
    mirrored = sum((column, row) in cells for row, column in cells)
    is_odd = any(row == column for row, column in cells) or 0 < mirrored < len(cells)
    steps = [(0, 1), (0, -1), (1, 0), (-1, 0)]
    beside = sum(any((r + dr, c + dc) in cells for dr, dc in steps) for r, c in cells)
    return len(cells) == len(pairs) and is_odd and 2 * beside >= len(cells)


def _pair(edge: Any) -> list[Any]:
    if type(edge) is tuple and len(edge) == 2:
        return list(edge)
    ends = list(edge) if isinstance(edge, Iterable) and not isinstance(edge, str) else []
    if len(ends) == 3 and (ends[2] is None or isinstance(ends[2], Mapping)):
        ends.pop()
    if len(ends) != 2:
        raise ValueError(f"an edge is a pair of vertices, not {edge!r}")
    return ends


def _size(where: object) -> str | None:
    sides = where if isinstance(where, tuple | list) and 2 <= len(where) <= 3 else [where]
    if all(isinstance(side, numbers.Integral) and not isinstance(side, bool) for side in sides):
        return "x".join(map(str, sides))
    return None


def _items(keyword: str, value: Any) -> list[Any]:
    if isinstance(value, str):
        return value.split(",")
    if not isinstance(value, Iterable):
        raise TypeError(f"{keyword}: give a list, not {shown(value)}")
    return list(value)


def _some(keyword: str, ends: list[Any]) -> list[Any]:
    if not ends:
        raise ValueError(f"{keyword}: give at least one square, or None for any")
    return ends


def _changed(
    keywords: dict[str, Any], names: Iterable[str], change: Callable[[str, Any], Any]
) -> None:
    for name in names:
        if keywords.get(name) is not None:
            keywords[name] = change(name, keywords[name])


def on_board(where: object, given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of a task on a board. If `where` is None, the task finds its own board."""
    keywords = {**given, "typed": given}
    if keywords.pop("arcs", None):
        raise ValueError("arcs is only for graphs")
    if isinstance(where, str):
        is_drawn = "\n" in where.strip() or where.lstrip().startswith((".", "#"))
        keywords["drawing" if is_drawn or keywords.get("hole") else "board"] = where
    elif where is not None:
        keywords["board"] = _size(where)
        if keywords["board"] is None:
            raise TypeError(f'give a board such as "5x5", not {shown(where)}')

    def moves(keyword: str, value: Any) -> list[str]:
        items = _items(keyword, value)
        return [it if isinstance(it, str) else "-".join(map(str, _pair(it))) for it in items]

    _changed(keywords, ["via", "holes", "symmetry"], _items)
    _changed(keywords, ["require", "forbid"], moves)
    _changed(keywords, ["piece"], _piece)
    return keywords


def _piece(_: str, piece: Any) -> Any:
    """The name of a leap such as (1, 2), or of a list of leaps."""
    if isinstance(piece, str) or not isinstance(piece, Iterable):
        return piece
    leaps = list(piece)
    leaps = leaps if all(isinstance(it, Iterable) for it in leaps) else [leaps]
    leaps = [list(leap) for leap in leaps]
    if not leaps or not all(len(leap) == 2 and all(map(_is_length, leap)) for leap in leaps):
        raise ValueError(f'piece: give a name such as "king" or a leap (1, 2), not {shown(piece)}')
    return "+".join(f"{a},{b}" for a, b in leaps)


def _is_length(value: object) -> bool:
    return isinstance(value, numbers.Integral) and int(value) >= 0


def as_text(parts: Iterable[Any], frame: str) -> str:
    """Lines of text as they are, and anything else as JSON. An error's line is then its row."""
    parts = list(parts)
    if all(isinstance(it, str) for it in parts) and any(len(it.split()) > 1 for it in parts):
        return "\n".join(it.rstrip("\r\n") for it in parts)
    items = [json.dumps(it, default=plain) for it in parts]
    return frame % (",\n" if all(it.startswith("[") for it in items) else ", ").join(items)


def clue_text(clues: Any) -> str:
    """A puzzle, or rows of numbers, as text that the reader of clue grids takes."""
    if hasattr(clues, "solution"):
        place = clues.solution._board.keywords
        return json.dumps({**place, "closed": clues.closed, "clues": clues.clues})
    if not isinstance(clues, Iterable) or isinstance(clues, bytes | Mapping):
        raise TypeError(f"give clues as rows or text, not {shown(clues)}")
    return clues if isinstance(clues, str) else as_text(clues, '{"clues": [%s]}')


def _with_dots(grid: Any) -> Any:
    """Rows with a dot for each None. With no board, the reader would warn that it may be a hole."""
    if isinstance(grid, list | tuple):
        return [_with_dots(part) for part in grid]
    return "." if grid is None else grid


def with_conditions(where: object, given: Mapping[str, Any]) -> dict[str, Any]:
    """`on_board` for a task that takes sets of ends, and clues."""
    keywords = on_board(where, given)
    for name in ("start", "end"):
        if keywords.get(name) is not None:
            keywords[name] = _some(name, _items(name, keywords[name]))
    clues, file = keywords.pop("clues", None), keywords.pop("clue_file", None)
    if clues is not None and file is not None:
        raise ValueError("give clues or clue_file, not both")
    if file is not None:
        data = pathlib.Path(file).read_bytes()
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        clues = "\n".join(data.decode("utf-16" if is_wide else "utf-8-sig", "replace").splitlines())
    if where is None and isinstance(clues, list | tuple):
        clues = _with_dots(clues)
    keywords["clue_grid"] = None if clues is None else clue_text(clues)
    return keywords


def _are_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | tuple)


def is_board(where: object) -> bool:
    return isinstance(where, str) or _size(where) is not None


def pose(
    where: Where | None, given: Mapping[str, Any], kind: type[Graph] = Graph
) -> tuple[dict[str, Any], Graph | None]:
    """The keywords of a task on a board or a graph, and the graph if it is one."""
    if where is None or is_board(where):
        return with_conditions(where, given), None
    graph = kind(where, given.get("arcs"))
    for name in _ONLY_FOR_BOARDS:
        if given.get(name):
            raise ValueError(f"{name} is only for boards")

    def edges(keyword: str, value: Any) -> list[list[str]]:
        return [[graph.name(keyword, end) for end in _pair(it)] for it in _items(keyword, value)]

    def vertices(keyword: str, value: Any) -> list[str]:
        return [graph.name(keyword, it) for it in _items(keyword, value)]

    def ends(keyword: str, value: Any) -> list[str]:
        """A tuple may be one vertex, so only what can be no vertex is taken for several."""
        is_one = isinstance(value, Hashable) and (value in graph.names or not _are_many(value))
        return _some(keyword, vertices(keyword, [value] if is_one else value))

    keywords = {**given, "vertices": list(graph.vertices), "edges": graph.edges, "arcs": graph.arcs}
    keywords["typed"] = given
    _changed(keywords, ["start", "end"], ends)
    _changed(keywords, ["via"], vertices)
    _changed(keywords, ["symmetry"], _items)
    _changed(keywords, ["require", "forbid"], edges)
    return keywords, graph


def place(described: Any, graph: Graph | None) -> Board | Graph:
    """The board that a task describes, or else the graph with its vertices in the task's order."""
    if graph is None:
        return Board(described)
    graph.labels = [graph.vertices[name] for name in described]
    return graph
