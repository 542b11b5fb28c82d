from collections.abc import Callable
from typing import Any, final

from typing_extensions import Self

__all__ = ["VERSION", "Job"]

VERSION: str

@final
class Job:
    def __new__(
        cls, task: str, keywords: dict[str, Any], cells: bytes, plain: Callable[[object], object]
    ) -> Self: ...
    def wait(self, milliseconds: int) -> list[list[Any]] | None: ...
    def done(self) -> float: ...
    def stop(self) -> None: ...
