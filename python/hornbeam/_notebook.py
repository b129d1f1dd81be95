"""`%hornbeam` and `%%hornbeam`, for IPython and Jupyter."""

from __future__ import annotations

import argparse
import re
from dataclasses import dataclass
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from ._console import Routes, routed
from ._errors import ParseError, PrologError
from ._figures import Figure
from ._native import split_clauses
from ._prolog import Prolog
from ._terms import Compound, Term

_MOST_ANSWERS = 10
_CONDITIONAL = re.compile(r":-\s*if\b")
_TAKE_REACHED = "findall(_N, (recorded('$query', _N, _Ref), erase(_Ref)), Reached)"


class CellError(PrologError):
    """A cell went wrong. A notebook shows the message alone, since the fault is not in Python."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class _Arguments(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(prog="%%hornbeam", add_help=False)
        self.add_argument("engine", nargs="?")
        self.add_argument("--answers", type=int, default=_MOST_ANSWERS)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. Write %%hornbeam [ENGINE] [--answers N]")


@dataclass
class _Cell:
    """A cell that has been run."""

    name: str
    identifier: str | None
    predicates: set[str]


class Notebook:
    """The magics of one shell, and the cells that they have run."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        self._prolog = Prolog()
        self._cells: WeakKeyDictionary[Prolog, list[_Cell]] = WeakKeyDictionary()
        self._identifier: str | None = None

    def register(self) -> None:
        self._shell.events.register("pre_run_cell", self._note_cell)
        self._shell.magics_manager.register_function(self.hornbeam, "line_cell")

    def _note_cell(self, info: Any) -> None:
        self._identifier = info.cell_id

    def hornbeam(self, line: str, cell: str | None = None) -> Prolog | None:
        """Run Prolog.

        %%hornbeam [ENGINE] [--answers N]
            Loads the cell's clauses, in place of those from its last run, and then answers its
            `?-` queries. ENGINE is a variable that holds a Prolog.
        %hornbeam GOAL
            Answers one query.
        pl = %hornbeam
            Gives the notebook's engine to Python.
        """
        if cell is None and not line.strip():
            return self._prolog
        try:
            with routed(Routes(figures=Figure._ipython_display_)):
                if cell is None:
                    _ask(self._prolog, line, _MOST_ANSWERS)
                else:
                    self._run(_Arguments().parse_args(line.split()), cell)
        except PrologError as error:
            raise CellError(str(error), error.term) from None
        return None

    # Without this, IPython would put Python's values in place of {X} and $X in a goal.
    hornbeam._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]

    def _run(self, arguments: argparse.Namespace, text: str) -> None:
        prolog = self._shell.user_ns.get(arguments.engine) if arguments.engine else self._prolog
        if not isinstance(prolog, Prolog):
            raise UsageError(f"{arguments.engine} is not a variable that holds a Prolog")
        if arguments.answers < 1:
            raise UsageError("--answers takes a number from 1 up")
        # Queries leave their lines behind, and so does the magic, so that messages count rightly.
        program, queries, predicates = "\n", list[str](), set()
        # After an `:- if`, only the loader knows which queries count, so each leaves it a mark.
        is_conditional, marked = False, set()
        for before, clause in split_clauses(text):
            if clause.startswith("?-"):
                if is_conditional:
                    before += f":- recordz('$query', {len(queries)}). "
                    marked.add(len(queries))
                queries.append(clause)
                program += before + re.sub(r"[^\n]", " ", clause)
            else:
                is_conditional |= bool(_CONDITIONAL.match(clause))
                program += before + clause
                predicates |= _predicates(prolog, clause)
        try:
            prolog.consult(program, name=self._cell(prolog, predicates).name)
        finally:
            reached = prolog.once(_TAKE_REACHED) if marked else None
        skipped = marked.difference(reached["Reached"] if reached else ())
        queries = [query for place, query in enumerate(queries) if place not in skipped]
        for query in queries:
            if len(queries) > 1:
                print(query)
            _ask(prolog, query, arguments.answers)

    def _cell(self, prolog: Prolog, predicates: set[str]) -> _Cell:
        """Find the earlier run of this cell.

        Where the front end names no cells, it is known by its predicates.
        """
        cells = self._cells.setdefault(prolog, [])
        if self._identifier is not None:
            earlier = [cell for cell in cells if cell.identifier == self._identifier]
        else:
            earlier = [
                cell
                for cell in cells
                if cell.predicates == predicates or set() < cell.predicates <= predicates
            ]
        if not earlier:
            earlier = [_Cell(f"cell {len(cells) + 1}", None, set())]
            cells += earlier
        cell = earlier[-1]
        cell.identifier, cell.predicates = self._identifier, predicates
        return cell


def _predicates(prolog: Prolog, clause: str) -> set[str]:
    """Return the predicate of a clause. A directive has none, nor has what cannot be read yet."""
    try:
        head: Term = prolog.parse(clause)
    except ParseError:
        return set()
    match head:
        case Compound(":-", (_,)):
            return set()
        case Compound(":-" | "-->" | "=>", (left, _)):
            head = left
    return {f"{head.name}/{len(head.args)}" if isinstance(head, Compound) else f"{head}/0"}


def _ask(prolog: Prolog, query: str, most: int) -> None:
    # The top level reports a syntax error and goes on, but a notebook should stop.
    prolog.parse(query.strip().removeprefix("?-"))
    has_ended_well, has_more = prolog._engine.ask(query, most)
    if not has_ended_well:
        raise CellError("the query raised an error")
    if has_more:
        print(f"% There may be more answers: %%hornbeam --answers {10 * most} shows them.")
