"""What every result can do in a notebook: show itself briefly, give a DataFrame, and plot."""

import html
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from core.errors import require_extra
from core.plots import Page, check_plot
from core.text import clipped, columns_of, printable, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


Columns = Mapping[str, Any]  # by heading: lists or arrays of one length
ROWS = 12  # that a summary shows
LETTERS = 40  # in one of its cells


class Summary(NamedTuple):
    title: str
    table: Columns
    notes: Sequence[str] = ()

    def lines(self) -> tuple[list[list[str]], list[str]]:
        """The headings and first rows as text, and the lines to go under them."""
        columns = [[name, *map(_cell, column[:ROWS])] for name, column in self.table.items()]
        more = max(map(len, self.table.values()), default=0) - ROWS
        rest = [f"… and {more:,} more rows: see to_frame()."] * (more > 0)
        rows = [list(row) for row in zip(*columns, strict=True)]
        return rows, [*rest, *map(printable, self.notes)]


class Result(ABC):
    """A result says what it holds in three methods, and gets the rest from here."""

    @abstractmethod
    def summary(self) -> Summary:
        """What stands for it at a prompt or in a notebook."""

    @abstractmethod
    def columns(self) -> Columns:
        """All its numbers, with a row for each observation."""

    @abstractmethod
    def page(self) -> Page:
        """What its plot shows."""

    def csv_columns(self) -> Columns:
        return self.columns()

    def to_frame(self) -> "DataFrame":
        """A tidy pandas DataFrame."""
        return frame(self.columns())

    def plot(self, ax: Any = None) -> "Axes":
        """Draw it on a new figure, or on these Matplotlib axes. Returns the first axes."""
        return plot(self.page(), ax)

    def __repr__(self) -> str:
        summary = self.summary()
        rows, below = summary.lines()
        widths = [max(map(columns_of, column)) for column in zip(*rows, strict=True)]
        table = [
            "  ".join(" " * (w - columns_of(x)) + x for x, w in zip(row, widths, strict=True))
            for row in rows
        ]
        return "\n".join([printable(summary.title), *map(str.rstrip, table), *below])

    def _repr_html_(self) -> str:
        def tag(name: str, text: str) -> str:
            return f"<{name}>{html.escape(text)}</{name}>"

        summary = self.summary()
        rows, below = summary.lines()
        table = "".join(
            f"<tr>{''.join(tag('td' if i else 'th', x) for x in row)}</tr>"
            for i, row in enumerate(rows)
        )
        title, notes = tag("b", printable(summary.title)), "".join(tag("p", x) for x in below)
        # The classes keep MathJax from reading $…$ in a user's names as a formula.
        body = f"{title}<table>{table}</table>{notes}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def frame(columns: Columns) -> "DataFrame":
    require_extra("A DataFrame", "pandas")
    from pandas import DataFrame

    return DataFrame(dict(columns))


def plot(page: Page, ax: Any) -> "Axes":
    check_plot()
    from core.plots.draw import show

    return show(page, ax)


def _cell(x: object) -> str:
    text = short(x) if x is None or isinstance(x, float) else printable(str(x))
    return clipped(text, LETTERS)
