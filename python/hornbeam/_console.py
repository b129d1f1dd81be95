"""Where an engine's output, messages and figures go."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from ._figures import Figure, Table


class Routes(NamedTuple):
    """What takes each kind of output in place of Python's standard streams."""

    output: Callable[[str], object] | None = None
    messages: Callable[[str], object] | None = None
    figures: Callable[[Figure], object] | None = None


_STANDARD = Routes()
_routes = ContextVar("hornbeam_routes", default=_STANDARD)


@contextmanager
def routed(routes: Routes) -> Iterator[None]:
    """Redirect what engines print on this thread."""
    token = _routes.set(routes)
    try:
        yield
    finally:
        _routes.reset(token)


class Console:
    """The engine calls these. They look the streams up each time, since those may be replaced."""

    def write(self, text: str) -> None:
        if take := _routes.get().output:
            take(text)
        else:
            print(text, end="")

    def report(self, text: str) -> None:
        if take := _routes.get().messages:
            take(text)
        else:
            print(text, end="", file=sys.stderr)

    def flush(self) -> None:
        print(end="", flush=True)

    def draw(
        self,
        text: str,
        pictures: list[str],
        tables: list[tuple[list[list[str]], bool, int]],
        remark: str,
        csv: bytes | None,
    ) -> None:
        if take := _routes.get().figures:
            take(Figure(text, pictures, [Table(*table) for table in tables], remark, csv))
        else:
            self.write(text)

    def read_line(self) -> str:
        """Return a line with its newline, or nothing at the end. A notebook asks in a box."""
        try:
            return input() + "\n"
        except EOFError:
            return ""
