from collections.abc import Sequence
from typing import Any, final

from typing_extensions import Self

__all__ = ["VERSION", "Job"]

VERSION: str

@final
class Job:
    def __new__(cls, task: str, keywords: str, cells: bytes, counts: Sequence[int]) -> Self: ...
    def wait(self, milliseconds: int) -> list[list[Any]] | None: ...
    def done(self) -> float: ...
    def stop(self) -> None: ...
