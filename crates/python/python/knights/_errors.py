"""The exceptions, and the warning."""

from typing import Any, Literal


class Error(Exception):
    """The base of this package's own exceptions. Bad input raises ValueError or TypeError."""

    __module__ = "knights"


class Unsettled(Error):
    """A limit left the question open. This never means that there is no tour.

    `needed` and `limit` are in the unit of the `cause`: bytes for memory and disk, seconds on one
    core for time, and squares for width and size. A number that is not known is None.

    Attributes:
        cause: The kind of limit.
        needed: What the work would need.
        limit: What it was allowed.
        cpu_seconds: The predicted time on one core.
        engine: The engine that met the limit.
        row: The board of a table that met it.
        with_disk: The `memory`, `disk` and `cpu_seconds` that would do, if more disk would help.
        at_least: What was shown so far: the solutions of a puzzle, or the length of a swap.
    """

    __module__ = "knights"

    cause: Literal["memory", "disk", "time", "width", "size", "terms", "samples", "steps", "method"]
    needed: float | None = None
    limit: float | None = None
    cpu_seconds: float | None = None
    engine: str | None = None
    row: str | None = None
    with_disk: dict[str, float] | None = None
    at_least: int | None = None


class TooLarge(Unsettled):
    """The work is past a limit on memory, disk, predicted time or size."""

    __module__ = "knights"


class Unknown(Unsettled):
    """A search ended with neither an answer nor a proof that there is none."""

    __module__ = "knights"


class Disagreement(Error):
    """Two routes to one count gave different numbers."""

    __module__ = "knights"


class InputWarning(UserWarning):
    """Something was left out, assumed or repaired, and the work went on."""

    __module__ = "knights"


_CLASSES = (TooLarge, Unknown, Disagreement, ValueError, TypeError, OSError, RuntimeError)


def exception(name: str, message: str, attributes: dict[str, Any]) -> Exception:
    """The exception for a fault of the compiled part."""
    error = next(kind for kind in _CLASSES if kind.__name__ == name)(message)
    vars(error).update(attributes)
    return error
