"""The terms that Python has no type for."""

from __future__ import annotations

import datetime
import decimal
import numbers
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ._native import Record, write


@dataclass(frozen=True, slots=True)
class Var:
    """A variable. Within one call, those of one name are one variable, apart from `Var("_")`."""

    name: str = "_"

    def __repr__(self) -> str:
        return f"Var({self.name!r})"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class String:
    """A Prolog string, as `"text"` reads. A `str` is an atom."""

    text: str

    def __repr__(self) -> str:
        return f"String({self.text!r})"

    def __str__(self) -> str:
        return self.text


class Compound:
    """`name(args...)`. It matches as in `case Compound("point", (x, y))`."""

    __slots__ = ("args", "name")
    __match_args__ = ("name", "args")

    name: str
    args: tuple[Term, ...]

    def __init__(self, name: str, args: Sequence[object]) -> None:
        if not isinstance(args, (tuple, list)):
            raise TypeError(f"a Compound's arguments come in a list, as in Compound({name!r}, [x])")
        self.name = name
        self.args = tuple(args)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Compound):
            return NotImplemented
        # Each outline says how long it is, so two that agree end together.
        return all(a == b for a, b in zip(_outline(self), _outline(other), strict=True))

    def __hash__(self) -> int:
        return hash(tuple(_outline(self)))

    def __repr__(self) -> str:
        return f"Compound({self.name!r}, {self.args!r})"

    def __str__(self) -> str:
        """Return the term as `writeq/1` writes it."""
        return write(self)


Term: TypeAlias = str | int | float | list["Term"] | Compound | String | Var


def _outline(term: object) -> Iterator[object]:
    """Yield the nodes of a term in order, without recursion, since a term may be very deep."""
    pending = [term]
    while pending:
        node = pending.pop()
        if isinstance(node, Compound):
            yield node.name, len(node.args)
            pending.extend(node.args)
        elif isinstance(node, (list, tuple)):
            yield None, len(node)
            pending.extend(node)
        else:
            yield node


def plain(value: object) -> object:
    """Return a value of a type that the engine knows, or None for a missing one."""
    if isinstance(record := getattr(value, "_record", None), Record):
        return record
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return None
    if numpy and isinstance(value, numpy.datetime64):
        return None if numpy.isnat(value) else str(numpy.datetime_as_string(value, unit="auto"))
    if numpy and isinstance(value, numpy.bool_):
        return bool(value)
    if numpy and isinstance(value, numpy.ndarray):
        return list(value) if value.ndim else plain(value[()])
    if pandas and isinstance(value, (pandas.Series, pandas.Index)):
        return value.tolist()
    match value:
        case str() | range():
            return value if isinstance(value, str) else list(value)
        case numbers.Integral():
            return int(value)
        case numbers.Real() | decimal.Decimal():
            return float(value)
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return value.total_seconds()
        case os.PathLike():
            return os.fsdecode(value)
    raise TypeError(
        f"Prolog has no term for a {type(value).__name__}: "
        "the argument must be a string, a number, a list or a Compound"
    )
