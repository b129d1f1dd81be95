"""The terms that Python has no type for."""

from __future__ import annotations

import datetime
import decimal
import numbers
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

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
        return "".join(_spelling(self))

    def __reduce__(self) -> tuple[object, ...]:
        return _assemble, (_steps(self),)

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


def _parts(node: object) -> Sequence[object] | None:
    return node.args if isinstance(node, Compound) else node if isinstance(node, list) else None


def _spelling(term: object) -> Iterator[str]:
    """Yield the pieces of a term's `repr`, without recursion. A term within itself is `...`."""
    pending: list[tuple[str, object, bool]] = [("", term, False)]
    opened: set[int] = set()
    while pending:
        text, node, is_end = pending.pop()
        yield text
        if is_end:
            opened.remove(id(node))
        elif (parts := _parts(node)) is None:
            yield repr(node)
        elif id(node) in opened:
            yield "..."
        else:
            opened.add(id(node))
            start, end = "[", "]"
            if isinstance(node, Compound):
                start, end = f"Compound({node.name!r}, (", ",))" if len(parts) == 1 else "))"
            yield start
            pending.append((end, node, True))
            pending += reversed([(", " if at else "", it, False) for at, it in enumerate(parts)])


# A leaf and None; or a compound's name, or None for a list, and the steps that made its parts.
_Step: TypeAlias = tuple[Any, list[int] | None]


def _steps(term: object) -> list[_Step]:
    """Return a flat recipe for a term, since `pickle` recurses. Shared parts stay shared."""
    steps: list[_Step] = []
    places: dict[int, int] = {}
    pending, opened = [(term, False)], set[int]()
    while pending:
        node, is_end = pending.pop()
        if id(node) in places:
            continue
        if (parts := _parts(node)) is None:
            steps.append((node, None))
        elif is_end:
            steps.append((getattr(node, "name", None), [places[id(it)] for it in parts]))
        elif id(node) in opened:
            raise ValueError("a term cannot contain itself")
        else:
            opened.add(id(node))
            pending += [(node, True), *((it, False) for it in parts)]
            continue
        places[id(node)] = len(steps) - 1
    return steps


def _assemble(steps: list[_Step]) -> object:
    """Follow the recipe of `_steps`. Pickles name this function."""
    made: list[object] = []
    for head, places in steps:
        if places is None:
            made.append(head)
        else:
            parts = [made[place] for place in places]
            made.append(parts if head is None else Compound(head, parts))
    return made[-1]


def plain(value: object) -> object:
    """Return a value of a type that the engine knows, or None for a missing one."""
    if isinstance(record := getattr(value, "_record", None), Record):
        return record
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return None
    if numpy and isinstance(value, numpy.datetime64):
        return None if numpy.isnat(value) else str(numpy.datetime_as_string(value, unit="auto"))
    if numpy and isinstance(value, numpy.timedelta64):
        return None if numpy.isnat(value) else float(value / numpy.timedelta64(1, "s"))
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
        case numbers.Rational() if value.denominator == 1:
            return int(value.numerator)
        case decimal.Decimal() if value.as_tuple().exponent == 0:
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
