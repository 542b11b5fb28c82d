"""Polls a job of the compiled part. Signals, progress and warnings are served between the polls."""

import inspect
import json
import math
import os
import sys
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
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
    task: str, keywords: Mapping[str, Any], cells: bytes = b"", counts: Sequence[int] = ()
) -> Generator[Any, None, None]:
    """Yields the results of a task. Closing the generator, or any exception, stops the work."""
    given = {name: value for name, value in keywords.items() if value is not None}
    report = _reporter(given.pop("progress", None))
    text = ",".join(f'"{name}":{_encoded(name, value)}' for name, value in given.items())
    job = _native.Job(task, "{" + text + "}", cells, counts)
    reported, process = 0.0, os.getpid()
    try:
        while (messages := job.wait(_POLL_MILLISECONDS)) is not None:
            if report is not None and (done := min(job.done(), 1.0)) != reported:
                report(reported := done)
            for kind, value in messages:
                if kind == "fault":
                    raise exception(*value)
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


def _stop(job: _native.Job, has_files: bool) -> None:
    job.stop()
    deadline = time.monotonic() + (math.inf if has_files else _GRACE_SECONDS)
    while job.wait(_POLL_MILLISECONDS) is not None and time.monotonic() < deadline:
        pass


def run(
    task: str, keywords: Mapping[str, Any], cells: bytes = b"", counts: Sequence[int] = ()
) -> Any:
    """The one result of a task, or None if it has none."""
    return next(iter([*stream(task, keywords, cells, counts)]), None)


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


def _encoded(name: str, value: object) -> str:
    if isinstance(value, float) and value == math.inf:
        value = sys.float_info.max
    try:
        return json.dumps(value, allow_nan=False, default=plain)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name}: {error}") from None


def plain(value: object) -> object:
    """What JSON should hold for a path, or for a number or array of NumPy or Sage."""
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
    raise TypeError(f"a {type(value).__name__} cannot be used here")
