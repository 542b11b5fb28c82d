"""The keywords that several functions share."""

import functools
import inspect
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Literal, ParamSpec, TypedDict, TypeVar

from ._job import Progress

Size = int | str
Path = str | os.PathLike[str]
Moves = str | Iterable[str | Sequence[Hashable]]
Motion = Literal["half-turn", "quarter-turn", "left-right", "top-bottom"]
Piece = str | Sequence[int] | Iterable[Sequence[int]]
Squares = str | Iterable[Hashable]


class Running(TypedDict, total=False):
    threads: int | None
    progress: Progress | None


class Moving(TypedDict, total=False):
    piece: Piece | None
    wrap: Literal["cylinder", "torus"] | None


class Holes(TypedDict, total=False):
    holes: Squares | None
    hole: str | None


class Arcs(TypedDict, total=False):
    arcs: bool | None


class Closing(TypedDict, total=False):
    closed: bool | None
    open: bool


class Ends(Closing, total=False):
    start: Hashable | None
    end: Hashable | None


class Convention(Closing, total=False):
    start: Hashable | Iterable[Hashable] | None
    end: Hashable | Iterable[Hashable] | None
    require: Moves | None
    forbid: Moves | None
    strictly_open: bool
    directed: bool | None
    undirected: bool


class Conditions(Convention, total=False):
    via: Squares | None
    clues: str | Iterable[Any] | None
    clue_file: Path | None
    magic: bool
    symmetry: Motion | Iterable[Motion] | None
    direction: Literal["kept", "reversed"] | None
    distinct: bool


class Budget(TypedDict, total=False):
    engine: Literal["auto", "dfs", "frontier", "plain"]
    memory: Size | None
    max_hours: float | None


class Counting(Conditions, Moving, Budget, Running, total=False):
    mod: int | None
    check: bool
    checkpoint: Path | None
    scratch: Path | None
    disk: Size | None


P = ParamSpec("P")
R = TypeVar("R")


def takes(keywords: type) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Refuses other `**keywords` than these, and spells them out for help() and for completion."""
    only = inspect.Parameter.KEYWORD_ONLY

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        shared = [inspect.Parameter(name, only, default=None) for name in keywords.__annotations__]
        bare = [parameter.replace(annotation=parameter.empty) for parameter in own]
        signature = inspect.Signature(bare + shared)

        @functools.wraps(function)
        def checked(*arguments: P.args, **given: P.kwargs) -> R:
            for name in given.keys() - signature.parameters.keys():
                raise TypeError(f"{function.__name__}() has no keyword {name!r}")
            return function(*arguments, **given)

        shown: Any = checked
        shown.__signature__ = signature
        return checked

    return decorate
