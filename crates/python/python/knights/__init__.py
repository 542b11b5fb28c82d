"""Exact counts of knight's tours, and of the Hamiltonian paths and cycles of any graph.

>>> import knights
>>> knights.count("5x5").count
1728
>>> knights.count([(1, 2), (2, 3), (3, 1)], closed=True).count
1

Keywords are the options of the `knights` program, with `start` and `end` for `--from` and `--to`.
Unless told, an open tour and its reverse count as two, and a closed tour and its reverse as one.
Bad input raises ValueError or TypeError, and a question that a limit leaves open raises Unsettled.
"""

from . import _native
from ._counts import Count, Estimate, Prediction, Receipt, count, estimate, predict
from ._errors import Disagreement, Error, InputWarning, TooLarge, Unknown, Unsettled
from ._finding import Existence, exists, find, sample, tours
from ._moves import Degrees, MoveGraph, degrees, graph
from ._puzzles import Hint, Puzzle, Solution, Swap, puzzle, solve, swap
from ._strips import Recurrence, Row, predict_table, recurrence, table
from ._tour import Tour
from ._verifying import Fault, Verification, verify, verify_all

__version__: str = _native.VERSION

__all__ = [
    "Count",
    "Degrees",
    "Disagreement",
    "Error",
    "Estimate",
    "Existence",
    "Fault",
    "Hint",
    "InputWarning",
    "MoveGraph",
    "Prediction",
    "Puzzle",
    "Receipt",
    "Recurrence",
    "Row",
    "Solution",
    "Swap",
    "TooLarge",
    "Tour",
    "Unknown",
    "Unsettled",
    "Verification",
    "count",
    "degrees",
    "estimate",
    "exists",
    "find",
    "graph",
    "predict",
    "predict_table",
    "puzzle",
    "recurrence",
    "sample",
    "solve",
    "swap",
    "table",
    "tours",
    "verify",
    "verify_all",
]
