"""Polls a job of the compiled part. Signals, progress and warnings are served between the polls."""

import inspect
import math
import os
import reprlib
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, Protocol, SupportsFloat, SupportsIndex, runtime_checkable

from . import _native
from ._errors import InputWarning, exception

_POLL_MILLISECONDS = 50
# How long a stopped job that has nothing to save is waited for.
_GRACE_SECONDS = 0.3


@runtime_checkable
class Bar(Protocol):
    """A progress bar such as tqdm's."""

    n: Any
    total: Any

    def update(self, n: Any, /) -> object: ...


Progress = Callable[[float], object] | Bar


def stream(
    task: str, keywords: Mapping[str, Any], cells: bytes = b""
) -> Generator[Any, None, None]:
    """Yields the results of a task. Closing the generator, or any exception, stops the work."""
    given = {name: value for name, value in keywords.items() if value is not None}
    report = _reporter(given.pop("progress", None))
    typed = given.pop("typed", {})
    job = _native.Job(task, given, cells, plain)
    reported, process = 0.0, os.getpid()
    try:
        while (messages := job.wait(_POLL_MILLISECONDS)) is not None:
            if report is not None and (done := min(job.done(), 1.0)) != reported:
                report(reported := done)
            for kind, value in messages:
                if kind == "fault":
                    raise _exception({**given, **typed}, *value)
                if kind == "warning":
                    warn(value)
                else:
                    yield value
                    if os.getpid() != process:
                        raise RuntimeError("a forked process cannot use its parent's iterator")
        if report is not None and reported != 1.0:
            report(1.0)
    finally:
        # A fork copies no thread, so in the child the job would never end.
        if os.getpid() == process:
            _stop(job, has_files="checkpoint" in given or "scratch" in given)


def _exception(
    typed: Mapping[str, Any], name: str, message: str, attributes: dict[str, Any]
) -> Exception:
    """A complaint about a keyword's value ends with that value, as the caller wrote it."""
    if (keyword := attributes.pop("keyword", None)) is not None:
        message += f", not {shown(typed[keyword])}"
    return exception(name, message, attributes)


def shown(value: object) -> str:
    """A short repr of what a caller gave."""
    is_vast = isinstance(value, int) and value.bit_length() > 1000
    return "so large a number" if is_vast else reprlib.repr(value)


def _stop(job: _native.Job, has_files: bool) -> None:
    job.stop()
    deadline = time.monotonic() + (math.inf if has_files else _GRACE_SECONDS)
    while job.wait(_POLL_MILLISECONDS) is not None and time.monotonic() < deadline:
        pass


def run(task: str, keywords: Mapping[str, Any], cells: bytes = b"") -> Any:
    """The one result of a task, or None if it has none."""
    return next(iter([*stream(task, keywords, cells)]), None)


def warn(message: str) -> None:
    """Warns in the name of the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


def _reporter(progress: object) -> Callable[[float], object] | None:
    if progress is None:
        return None
    if isinstance(progress, Bar):
        bar = progress
        bar.total = bar.total or 100
        return lambda done: bar.update(round(done * bar.total) - bar.n)
    if callable(progress):
        return progress
    raise TypeError("progress: give a function of the share that is done, or a tqdm bar")


def plain(value: object) -> object:
    """The built-in value for a path, or for a number or array of NumPy or Sage."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, SupportsIndex):
        return value.__index__()
    if isinstance(value, SupportsFloat):
        return float(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"{shown(value)} cannot be used here")
