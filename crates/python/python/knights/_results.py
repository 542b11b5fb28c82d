"""What all results share: their text, their repr and their pictures."""

import abc
import dataclasses
import math
import os
import pathlib
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from ._errors import TooLarge

Format = Literal["svg", "png", "pdf"]
T = TypeVar("T")

_MOST_DIGITS = 120
_MOST_ITEMS = 8
# A larger picture would make a notebook slow.
_MOST_NOTEBOOK_BYTES = 2 << 20
MOST_NOTEBOOK_SQUARES = 10_000


def brief(value: object) -> str:
    """A short repr. Python refuses the full one of an int with thousands of digits."""
    if isinstance(value, int) and abs(value) >= 10**_MOST_DIGITS:
        digits = int(math.log10(abs(value)))
        while 10**digits <= abs(value):
            digits += 1
        while 10 ** (digits - 1) > abs(value):
            digits -= 1
        head, tail = abs(value) // 10 ** (digits - 10), abs(value) % 10**10
        return f"<{'-' * (value < 0)}{head}...{tail:010}, {digits} digits>"
    if isinstance(value, list):
        more = ["..."] * (len(value) > _MOST_ITEMS)
        return f"[{', '.join([*map(brief, value[:_MOST_ITEMS]), *more])}]"
    return repr(value)


@dataclasses.dataclass(frozen=True, repr=False)
class Record:
    """Its repr shows its main fields, briefly."""

    def __repr__(self) -> str:
        shown = ((it.name, getattr(self, it.name)) for it in dataclasses.fields(self) if it.repr)
        fields = (f"{name}={brief(value)}" for name, value in shown if value is not None)
        return f"{type(self).__name__}({', '.join(fields)})"


@dataclasses.dataclass(frozen=True, repr=False)
class Result(Record):
    """Its str is what the program would print."""

    text: str = dataclasses.field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text.rstrip("\n")


def build(kind: type[T], given: Mapping[str, Any], /, **others: Any) -> T:
    """A record from the fields of the same names. Those that are not given are None."""
    record: Any = kind
    fields = {**given, **others}
    return kind(**{it.name: fields.get(it.name) for it in dataclasses.fields(record)})


class Drawable(abc.ABC):
    """A result that has a picture."""

    @abc.abstractmethod
    def _draw(self, format: str, title: str | None) -> bytes: ...

    @abc.abstractmethod
    def _suits_notebook(self) -> bool: ...

    def picture(self, format: Format = "svg", *, title: str | None = None) -> bytes:
        """The bytes of a picture file."""
        return self._draw(format, title)

    def save(self, path: str | os.PathLike[str], *, title: str | None = None) -> None:
        """Writes the picture to a file whose name ends in .svg, .png or .pdf."""
        file = pathlib.Path(path)
        file.write_bytes(self._draw(file.suffix.lstrip("."), title))

    def _repr_svg_(self) -> str | None:
        try:
            svg = self.picture() if self._suits_notebook() else b""
        except TooLarge:
            return None
        return svg.decode() if 0 < len(svg) <= _MOST_NOTEBOOK_BYTES else None
