"""Hornbeam: a small, very fast Prolog that learns.

>>> pl = Prolog()
>>> pl.consult("parent(ann, bob). parent(bob, cy).")
>>> list(pl.query("parent(P, C)", P="ann"))
[{'C': 'bob'}]

`hornbeam.sklearn` has estimators, and `%load_ext hornbeam` gives a notebook `%%hornbeam` cells.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._errors import Halted, LoadError, ParseError, PrologError
from ._figures import Figure, Table
from ._native import VERSION, Query
from ._prolog import Program, Prolog
from ._terms import Compound, String, Term, Var

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__ = VERSION

__all__ = [
    "Compound",
    "Figure",
    "Halted",
    "LoadError",
    "ParseError",
    "Program",
    "Prolog",
    "PrologError",
    "Query",
    "String",
    "Table",
    "Term",
    "Var",
]


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Register `%hornbeam` and `%%hornbeam`. IPython calls this for `%load_ext hornbeam`."""
    from ._notebook import Notebook

    Notebook(shell).register()
