"""Count undirected tours with Graphillion: count_tours.py GRAPH open|closed."""

import json
import sys
from pathlib import Path

from graphillion import GraphSet  # type: ignore


def read_edges(path: Path) -> list[tuple[int, int]]:
    """Read DIMACS or a plain list of edges, each with its lower end first."""
    lines = [line.removeprefix("e ").split() for line in path.read_text().splitlines()]
    ends = [(int(line[0]), int(line[1])) for line in lines if line[0].isdigit()]
    return [(min(pair), max(pair)) for pair in ends]


def count(edges: list[tuple[int, int]], *, closed: bool) -> int:
    """Count Hamiltonian cycles or paths."""
    # The default, greedy edge order beats both a row-by-row and a breadth-first one.
    GraphSet.set_universe(sorted(edges))
    tours = GraphSet.cycles if closed else GraphSet.paths
    return int(tours(is_hamilton=True).len())


if __name__ == "__main__":
    graph, kind = sys.argv[1:]
    tours = count(read_edges(Path(graph)), closed=kind == "closed")
    print(json.dumps({"count": str(tours)}))
