"""Results that stand for a number or for yes or no, and compare as that does."""

import dataclasses
import numbers
import operator
from collections.abc import Callable
from typing import Any


def _fields(record: Any) -> list[Any]:
    return [getattr(record, it.name) for it in dataclasses.fields(record) if it.compare]


class Quantity:
    """It compares, hashes and is true as its number is. Two of one kind compare by their fields."""

    @property
    def _number(self) -> float:
        raise NotImplementedError

    def _compare(self, relation: Callable[[Any, Any], bool], other: object) -> bool:
        return relation(self._number, other._number if isinstance(other, Quantity) else other)

    def __eq__(self, other: object) -> bool:
        if type(other) is type(self):
            return _fields(self) == _fields(other)
        return self._compare(operator.eq, other)

    def __lt__(self, other: object) -> bool:
        return self._compare(operator.lt, other)

    def __le__(self, other: object) -> bool:
        return self._compare(operator.le, other)

    def __gt__(self, other: object) -> bool:
        return self._compare(operator.gt, other)

    def __ge__(self, other: object) -> bool:
        return self._compare(operator.ge, other)

    def __hash__(self) -> int:
        return hash(self._number)

    def __bool__(self) -> bool:
        return self._number != 0

    def __int__(self) -> int:
        return int(self._number)

    def __float__(self) -> float:
        return float(self._number)

    def __format__(self, spec: str) -> str:
        return format(self._number, spec) if spec else str(self)


class Verdict:
    """It equals True or False, as it is true or false. Two of one kind compare by their fields."""

    def __eq__(self, other: object) -> bool:
        if type(other) is type(self):
            return _fields(self) == _fields(other)
        if isinstance(other, bool):
            return bool(self) is other
        if isinstance(other, numbers.Number):
            raise TypeError(f"{self!r} is no number; compare one of its fields")
        return NotImplemented

    def __hash__(self) -> int:
        return hash(bool(self))
