"""Trees, proofs and reports, as text, pictures and tables."""

from __future__ import annotations

import html
import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import pandas as pd

# The columns of a report that hold the user's own terms.
_LABELS = ("class", "learner", "beats")


class Table(NamedTuple):
    """A table of a report, with each cell as it is printed."""

    rows: list[list[str]]
    has_headings: bool
    left_columns: int

    def _repr_html_(self) -> str:
        def cell(row: int, column: int, text: str) -> str:
            tag = "th" if self.has_headings and row == 0 else "td"
            side = "left" if column < self.left_columns else "right"
            return f'<{tag} style="text-align: {side}">{html.escape(text)}</{tag}>'

        lines = (
            "<tr>" + "".join(cell(row, column, text) for column, text in enumerate(cells)) + "</tr>"
            for row, cells in enumerate(self.rows)
        )
        # The classes keep a notebook from reading $...$ as a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'


@dataclass(frozen=True, repr=False)
class Figure:
    """What `show/1` or `why/1` prints. A notebook draws it."""

    text: str
    pictures: list[str] = field(default_factory=list)
    """SVG documents."""
    tables: list[Table] = field(default_factory=list)
    remark: str = ""
    """What a report says under its tables."""
    csv: bytes | None = None
    """A report as `save_report/2` writes it."""

    def __repr__(self) -> str:
        return self.text.rstrip("\n")

    def to_frame(self) -> pd.DataFrame:
        """Return a report with a row for each class, learner or point of a curve."""
        import pandas as pd

        if self.csv is None:
            raise ValueError("only a report converts to a DataFrame")
        frame = pd.read_csv(
            io.BytesIO(self.csv),
            dtype=dict.fromkeys(_LABELS, str),
            keep_default_na=False,
            na_values=[""],
        )
        for name in frame.columns.intersection(list(_LABELS)):
            # The file has a quote before what a spreadsheet would take for a formula.
            frame[name] = frame[name].str.replace(r"^'(?=[-=+@\t\r])", "", regex=True)
        return frame

    def _ipython_display_(self) -> None:
        from IPython.display import display

        bundles = [{"image/svg+xml": picture} for picture in self.pictures]
        if self.tables:
            tables = "".join(table._repr_html_() for table in self.tables)
            remark = f'<p class="tex2jax_ignore mathjax_ignore">{html.escape(self.remark)}</p>'
            bundles.insert(0, {"text/html": tables + remark})
        first, *others = bundles or [{}]
        display({**first, "text/plain": repr(self)}, raw=True)
        for bundle in others:
            display(bundle, raw=True)
