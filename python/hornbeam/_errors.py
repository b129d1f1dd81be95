"""Prolog's errors as exceptions."""

from ._terms import Term


class PrologError(Exception):
    """An exception that no `catch/3` took, or the base of the others.

    A predicate in Python throws a term by raising `PrologError(message, term)`.
    """

    __module__ = "hornbeam"

    def __init__(self, message: str, term: Term | None = None) -> None:
        super().__init__(message)
        self.term = term
        """What was thrown, such as `error(type_error(integer, a), _)`."""


class ParseError(PrologError):
    """The text of a goal or a term cannot be read."""

    __module__ = "hornbeam"


class LoadError(PrologError):
    """Some clauses or directives were wrong. The others were kept."""

    __module__ = "hornbeam"


class Halted(PrologError):
    """The program called `halt/0,1`. Python goes on, and so can the engine."""

    __module__ = "hornbeam"

    def __init__(self, status: int) -> None:
        super().__init__(f"the program halted with status {status}")
        self.status = status

    def __reduce__(self) -> tuple[type["Halted"], tuple[int]]:
        return Halted, (self.status,)
