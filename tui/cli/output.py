"""Results go to standard output; progress and messages go to standard error."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from core.errors import InputError
from core.language import tr
from tui.glyphs import in_ascii, prints_unicode, visible

if TYPE_CHECKING:
    from core.plots import Page
    from core.result import Result


def print_json(result: object) -> None:
    print(json.dumps(_strict(result), allow_nan=False))


def _strict(x: Any) -> Any:
    """JSON has no infinity, so that becomes "inf" or "-inf". What has no value becomes null.

    A field that is kept out of a repr, as too bulky or only for plots, is kept out of here too.
    """
    if isinstance(x, float):
        return x if math.isfinite(x) else None if math.isnan(x) else str(x)
    if isinstance(x, dict):
        return {key: _strict(value) for key, value in x.items()}
    if isinstance(x, list | tuple):
        return [_strict(value) for value in x]
    return (
        {f.name: _strict(getattr(x, f.name)) for f in fields(x) if f.repr} if is_dataclass(x) else x
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """Columns aligned left (<) or right (>). Rich's Table would take minutes over a large world."""
    table = [header, *rows]
    if not prints_unicode():  # spell first, so that columns line up
        table = [[in_ascii(cell) for cell in row] for row in table]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = []
        for cell, width, side in zip(row, widths, align, strict=True):
            padding = " " * (width - cell_len(cell))
            cells.append(cell + padding if side == "<" else padding + cell)
        line = visible("  " + "   ".join(cells).rstrip())
        print(bold(line) if row is table[0] else line)


def bold(text: str) -> str:
    return f"\x1b[1m{text}\x1b[0m" if sys.stdout.isatty() else text


def heading(title: str, rest: str = "") -> str:
    """Both may echo what was typed, such as the carriage return that a Windows script adds."""
    return bold(visible(title)) + visible(rest)


def say(message: str) -> None:
    print(visible(message), file=sys.stderr)


@contextmanager
def plot_file(name: str | None, force: bool) -> Iterator[Callable[["Page"], None]]:
    """Yield a function that draws the file of --plot. A bad name is refused before the work."""
    from core.files import new_file, writing
    from core.plots import check_plot

    def draw(page: "Page", draft: Path) -> None:
        from core.plots.draw import save

        with writing(str(name)):
            for remark in save(page, draft):
                say(remark)

    if name is None:
        yield lambda page: None
        return
    check_plot(name)
    with new_file(name, replace=force) as draft:
        yield lambda page: draw(page, draft)


@contextmanager
def result_files(
    csv: str | None, plot: str | None, force: bool
) -> Iterator[Callable[["Result", Callable[[], "Page"]], None]]:
    """Yield a function that writes both files. A bad name is refused before the work."""
    from core.files import new_file
    from tui.exports.columns import write_columns

    if force and csv is None and plot is None:
        raise InputError(
            tr("--force has no file to replace. Give --csv or --plot, or leave it out.")
        )
    if csv is not None and plot is not None and Path(csv).resolve() == Path(plot).resolve():
        raise InputError(tr("--csv and --plot name the same file."))
    with ExitStack() as stack:
        draw = stack.enter_context(plot_file(plot, force))
        table = None if csv is None else stack.enter_context(new_file(csv, replace=force))

        def save(result: "Result", page: Callable[[], "Page"]) -> None:
            if table is not None:
                write_columns(result.csv_columns(), table)
            if plot is not None:
                draw(page())

        yield save
    for name in filter(None, (csv, plot)):
        say(tr("Saved {name}.", name=name))


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the work done. A bar appears only if the work takes a while."""
    began, show = perf_counter(), None
    with ExitStack() as stack:

        def update(done: int) -> None:
            nonlocal show
            if show is None and perf_counter() - began > 0.3 and sys.stderr.isatty():
                from rich.console import Console
                from rich.markup import escape
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                show = stack.enter_context(bar), bar.add_task(escape(label), total=total)
            if show is not None:
                show[0].update(show[1], completed=done)

        yield update
