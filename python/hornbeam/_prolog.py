"""The engine, and what it learns."""

from __future__ import annotations

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from ._console import Console, Routes, routed
from ._errors import PrologError
from ._figures import Figure
from ._native import Engine, Query, Record
from ._terms import Compound, Term

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = str | Compound
"""Prolog text, or the term that it would spell."""

Place: TypeAlias = str | tuple[str, str]
"""A table, or a column as `"table:column"` or `("table", "column")`. The names need no quotes."""

Options: TypeAlias = Mapping[str, object] | None

# Table:Column, unless it is Module:Name/Arity or has Prolog's quotes.
_COLUMN = re.compile(r"(?!.*/\d+$)[^':]+:[^']+")


class Program:
    """What a learner gave: clauses, a tree, rules or another model.

    It prints as `show/1` prints it, draws in a notebook, and may be passed to a query as a value.
    """

    def __init__(self, record: Record, figure: Figure | None = None) -> None:
        self._record = record
        self._figure = figure

    @property
    def term(self) -> Term:
        """The model's term. That of a relational learner is a list of clauses."""
        return self._record.value()

    @property
    def figure(self) -> Figure:
        """Its text, and any picture."""
        if self._figure is None:
            self._figure = Prolog(quiet=True).show(self)
        return self._figure

    def __repr__(self) -> str:
        return repr(self.figure)

    def _ipython_display_(self) -> None:
        self.figure._ipython_display_()


class Prolog:
    """A Prolog system with a program of its own. Threads that share one take turns.

    `quiet` keeps back the notes that go to `sys.stderr`, but not the warnings. `memory_limit`
    bounds each query's stacks and heap, in bytes; the default is 1 GiB.
    """

    def __init__(self, *, quiet: bool = False, memory_limit: int | None = None) -> None:
        self._engine = Engine(Console(), quiet, memory_limit)

    def consult(self, text: str, *, name: str | None = None, timeout: float | None = None) -> None:
        """Add the clauses in `text`, and run its directives.

        With a `name`, they replace those of the last text of that name.
        """
        if isinstance(text, os.PathLike) or (text.endswith(".pl") and os.path.isfile(text)):
            raise TypeError(f"consult takes Prolog text. For a file, call load({str(text)!r})")
        self._engine.consult(text, name, timeout)

    def load(self, path: str | os.PathLike[str], *, timeout: float | None = None) -> None:
        """Load a program, a table or a relational problem, as the command line does."""
        self._engine.load(path, timeout)

    def parse(self, text: str) -> Term:
        """Return the term that `text` spells, with this engine's operators."""
        return self._engine.parse(text)

    def query(self, goal: Source, /, *, timeout: float | None = None, **values: object) -> Query:
        """Return an iterator of the goal's answers, which finds each when it is asked for.

        Keywords give variables their values. An answer is a dict of the other variables, apart
        from those whose names start with `_`. `timeout` is for the whole search, in seconds.
        """
        return self._engine.query(goal, values, timeout, False)

    def once(
        self, goal: Source, /, *, timeout: float | None = None, **values: object
    ) -> dict[str, Any] | None:
        """Return the first answer, or None. A goal that succeeds with no variables gives `{}`."""
        with self._engine.query(goal, values, timeout, False) as answers:
            return next(answers, None)

    def facts(
        self,
        name: str,
        rows: Iterable[object] | pd.DataFrame,
        *,
        arity: int | None = None,
        replace: bool = False,
    ) -> None:
        """Add a fact of the dynamic predicate `name` for each row, or none if one is wrong.

        A row is a tuple or a list, or else a single value. A missing value is the atom `?`.
        A named index comes first. `replace` first removes the predicate's clauses. `arity` is
        needed if there may be no rows.
        """
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(rows, pandas.Series) and set(rows.index.names) != {None}:
            rows = rows.to_frame(None)
        if is_frame(rows):
            rows = _with_keys(rows)
            width = rows.shape[1]
            columns = (it.astype(object).where(it.notna(), None).tolist() for _, it in rows.items())
            listed: list[Any] = list(zip(*columns, strict=True))
        elif isinstance(rows, (str, Mapping)):
            raise TypeError(f"rows come in a list or a DataFrame, not a {type(rows).__name__}")
        else:
            listed = list(rows)
            if listed and not _is_row(listed[0]):
                listed = [row if _is_row(row) else (row,) for row in listed]
            if not listed and arity is None:
                raise ValueError(f"there are no rows, so give the arity of {name}, as in arity=2")
            width = len(listed[0]) if listed else 0
        self._engine.add_facts(name, width if arity is None else arity, listed, replace)

    def define(
        self, name: str, arity: int, function: Callable[..., object], *, test: bool | None = None
    ) -> None:
        """Define the predicate `name/arity` by a function, in place of any clauses.

        The function gets all the arguments but the last, which is its result. It fails by returning
        None, and gives several answers by returning an iterator. A `test` gets all the arguments,
        and succeeds if its result is true. A function that needs them all is taken for a test.
        """
        if not callable(function):
            raise TypeError(f"{name}/{arity} needs a function, not a {type(function).__name__}")
        if test is None:
            test = arity == 0 or not _accepts(function, arity - 1)
        if not _accepts(function, arity if test else arity - 1):
            raise TypeError(
                f"the function of {name}/{arity} must take all but the last of its arguments, "
                "or all of them if it is a test"
            )
        self._engine.define(name, arity, function, not test)

    def table(
        self, frame: pd.DataFrame, target: str | None = None, *, options: Options = None
    ) -> None:
        """Make a DataFrame the table to learn from. Its class is `target`, or the last column."""
        from ._columns import frame_columns, with_column_names

        columns = frame_columns(_expect_frame(frame))
        given = {**(options or {}), **({} if target is None else {"class": target})}
        named = with_column_names(given, list(frame.columns), [it.name for it in columns])
        self._engine.load_table(columns, None, option_list(named))

    def database(
        self,
        frames: Mapping[str, pd.DataFrame],
        keys: Mapping[Place, Place | None] | None = None,
    ) -> None:
        """Make named DataFrames the database, each as the facts of a predicate.

        The joins are found from the columns' names and values. `keys` states others, such as
        `{"visits:trainer": "staff"}`: a column refers to a table's key, to a column, or to None.
        A named index is a column too.
        """
        from ._columns import frame_columns

        if not isinstance(frames, Mapping) or not isinstance(keys, Mapping | None):
            raise TypeError("a database is a dict of DataFrames, and its keys are a dict too")
        tables = [(name, frame_columns(_with_keys(frame))) for name, frame in frames.items()]
        references = [
            Compound("-", [_place(column), "none" if key is None else _place(key)])
            for column, key in (keys or {}).items()
        ]
        self._engine.load_database(tables, references)

    def learn(
        self, learner: Source, *, options: Options = None, timeout: float | None = None
    ) -> Program:
        """Run a learner on the table or the examples that are loaded, and assert what it learns."""
        return self._shown(self._learn(learner, options, None, timeout), timeout)

    def induce(
        self,
        pos: Iterable[Source] | None = None,
        neg: Iterable[Source] | None = None,
        *,
        learner: Source | None = None,
        target: Source | Place | None = None,
        background: Iterable[Source] | None = None,
        options: Options = None,
        timeout: float | None = None,
    ) -> Program:
        """Learn clauses from positive and negative examples, and assert them.

        With no examples, it takes those that are loaded. `target` is such as `"gp/2"`, and
        `background` such as `["parent/2"]`; without it, clauses may call any of your predicates.
        The learner is `smallest`, or `tilde` if the target is a database's `"table:column"`.
        """
        options = dict(options or {})
        if isinstance(target, tuple) or (isinstance(target, str) and _COLUMN.fullmatch(target)):
            options["target"] = _place(target)
        elif target is not None:
            options["target"] = self._read(target)
        if learner is None:
            aim = options.get("target")
            learner = "tilde" if isinstance(aim, Compound) and aim.name == ":" else "smallest"
        if background is not None:
            options["background"] = self._read_all("background", background)
        examples = None
        if pos is not None or neg is not None:
            examples = [
                Compound(sign, [atom])
                for sign, atoms in (("pos", pos), ("neg", neg))
                for atom in self._read_all(sign, () if atoms is None else atoms)
            ]
        return self._shown(self._learn(learner, options, examples, timeout), timeout)

    def show(self, thing: object, *, timeout: float | None = None) -> Figure:
        """Return a model, a list of clauses or a report as `show/1` would print it."""
        return self._figure("show(Thing)", thing, timeout)

    def why(self, goal: Source, *, timeout: float | None = None) -> Figure:
        """Return a proof of `goal`, or else why there is none."""
        explain = r"\+ Thing -> why_not(Thing) ; why(Thing)"
        return self._figure(explain, self._read(goal), timeout)

    def _read(self, source: Source) -> Term:
        return self.parse(source) if isinstance(source, str) else source

    def _read_all(self, role: str, sources: Iterable[Source]) -> list[Term]:
        if isinstance(sources, str):
            raise TypeError(f"{role} is a list, as in {role}=[{sources!r}]")
        terms = [self._read(source) for source in sources]
        for term in terms:
            if _is_row(term):
                raise TypeError(
                    f"{role} has {term!r}, which names no predicate. "
                    "Write it as text such as 'p(a, b)', or as Compound('p', row)"
                )
        return terms

    def _learn(
        self, learner: Source, options: Options, examples: object, timeout: float | None
    ) -> Record:
        values: dict[str, object] = {"Learner": _with_options(self._read(learner), options)}
        goal = "learn(Learner, Model)"
        if examples is not None:
            goal, values["Examples"] = "learn(Learner, Examples, Model)", examples
        with self._engine.query(goal, values, timeout, True) as answers:
            for answer in answers:
                model: Record = answer["Model"]
                return model
        raise PrologError(f"{learner} failed")

    def _shown(self, model: Record, timeout: float | None) -> Program:
        # Clauses are shown with what they cover, which only this engine knows.
        return Program(model, self.show(model, timeout=timeout))

    def _figure(self, goal: str, thing: object, timeout: float | None) -> Figure:
        texts: list[str] = []
        figures: list[Figure] = []
        with routed(Routes(output=texts.append, figures=figures.append)):
            self.once(goal, Thing=thing, timeout=timeout)
        return figures[-1] if figures else Figure("".join(texts))


def is_frame(value: object) -> TypeGuard[pd.DataFrame]:
    """Say whether it is a DataFrame, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def _expect_frame(value: object) -> pd.DataFrame:
    if not is_frame(value):
        raise TypeError(f"a table is a pandas DataFrame, not a {type(value).__name__}")
    return value


def _with_keys(value: object) -> pd.DataFrame:
    """Make a named index a column, since that is where pandas keeps a key."""
    frame = _expect_frame(value)
    names = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(level=names) if names else frame


def _place(place: Place) -> Term:
    if not isinstance(place, (str, tuple)):
        raise TypeError(f"write a column as 'table:column' or ('table', 'column'), not {place!r}")
    parts = place.split(":", 1) if isinstance(place, str) else place
    return parts[0] if len(parts) == 1 else Compound(":", parts)


def option_list(options: Options) -> list[Compound]:
    """Return `[name(value), ...]`."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"options come in a dict, such as {{'seed': 2}}, and not as {options!r}")
    return [Compound(name, [_as_pairs(value)]) for name, value in (options or {}).items()]


def _as_pairs(value: object) -> object:
    """Return a dict, such as the weights of classes, as `[Key-Value, ...]`."""
    return [Compound("-", pair) for pair in value.items()] if isinstance(value, Mapping) else value


def _with_options(learner: Term, options: Options) -> Term:
    """Put options before those that a learner has, since the first of a name counts."""
    listed = option_list(options)
    match learner:
        case str():
            return Compound(learner, [listed])
        case Compound(name, (*arguments, list() as own)):
            return Compound(name, [*arguments, [*listed, *own]])
        case Compound(name, arguments):
            return Compound(name, [*arguments, listed])
    return learner


def _is_row(value: object) -> bool:
    is_sequence = isinstance(value, Sequence) and not isinstance(value, (str, bytes))
    return is_sequence or getattr(value, "ndim", 0) == 1


def _accepts(function: Callable[..., object], count: int) -> bool:
    """Say whether it can be called with so many arguments. Some built-in functions do not tell."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        pass
    return count >= 0
