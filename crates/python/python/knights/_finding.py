"""Whether there is a tour, one tour, random tours and all tours."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ._comparing import Verdict
from ._job import run, stream
from ._keywords import Arcs, Budget, Conditions, Holes, Moving, Running, takes
from ._places import Where, place, pose
from ._results import Result, build
from ._tour import Tour

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _tours(task: str, where: Where | None, given: Mapping[str, Any]) -> Generator[Tour, None, None]:
    """Bad input raises at once, and not at the first tour."""
    keywords, graph = pose(where, given)
    results = stream(task, keywords)
    on = place(next(results), graph)
    return (Tour(on, *tour) for tour in results)


@dataclass(frozen=True, repr=False, eq=False)
class Existence(Verdict, Result):
    """A proven yes or no, which is true or false accordingly.

    Attributes:
        verdict: "found" or "impossible".
        reason: How that is known.
    """

    verdict: Literal["found", "impossible"]
    reason: str

    def __bool__(self) -> bool:
        return self.verdict == "found"


class FindKeywords(Conditions, Moving, Holes, Arcs, Running):
    pass


@takes(FindKeywords)
def exists(
    board: Where | None = None, *, time_limit: float | None = 60, **keywords: Unpack[FindKeywords]
) -> Existence:
    """Says whether a tour exists, and why. It takes the conditions of `find`.

    Raises Unknown if `time_limit` seconds settle nothing; None sets no limit.
    """
    return build(Existence, run("exists", pose(board, {**keywords, "time_limit": time_limit})[0]))


@takes(FindKeywords)
def find(
    board: Where | None = None,
    *,
    seed: int | None = None,
    method: Literal["auto", "warnsdorff"] = "auto",
    time_limit: float | None = 60,
    **keywords: Unpack[FindKeywords],
) -> Tour | None:
    """Finds one tour of a board or a graph. None means that it is proven that there is none.

    The conditions are those of `count`. A `seed` chooses among the tours.

    Raises Unknown if `time_limit` seconds settle nothing, or if Warnsdorff's rule gets stuck.
    """
    given = {**keywords, "seed": seed, "method": method, "time_limit": time_limit}
    return next(iter([*_tours("find", board, given)]), None)


class SampleKeywords(Conditions, Moving, Holes, Arcs, Budget, Running):
    pass


@takes(SampleKeywords)
def sample(
    board: Where | None = None,
    number: int = 1,
    *,
    seed: int = 0,
    **keywords: Unpack[SampleKeywords],
) -> list[Tour]:
    """Draws tours independently, each with exactly the same chance, so one may come twice.

    The same `seed` gives the same tours. The list is empty if there is no tour.
    """
    return list(_tours("sample", board, {**keywords, "number": number, "seed": seed}))


class ListKeywords(Conditions, Moving, Holes, Arcs):
    pass


@takes(ListKeywords)
def tours(
    board: Where | None = None,
    *,
    limit: int | None = None,
    time_limit: float | None = None,
    **keywords: Unpack[ListKeywords],
) -> Generator[Tour, None, None]:
    """Yields every tour that `count` would count, or the first `limit` of them, lazily.

    The search stays a little ahead of its reader, and stops when the iterator is closed or
    dropped. If it is still going `time_limit` seconds after the call, it raises Unknown.
    """
    if limit is not None and operator.index(limit) < 0:
        raise ValueError("limit: give a whole number from 0")
    found = _tours("tours", board, {**keywords, "time_limit": time_limit, "threads": 1})
    return found if limit is None else (tour for tour in itertools.islice(found, limit))
