"""Plots. Results describe them with the plain data in `panels.py`, and `draw.py` draws them."""

from os import PathLike
from pathlib import Path

from core.errors import InputError, require_extra
from core.language import tr
from core.plots.panels import Bars, Curves, Heat, Level, Line, Mark, Page, Panel

__all__ = ["Bars", "Curves", "Heat", "Level", "Line", "Mark", "Page", "Panel", "check_plot"]
FORMATS = (".png", ".svg", ".pdf")


def check_plot(path: str | PathLike[str] | None = None) -> None:
    """Refuse, before any long work, a plot that could not be drawn, or written to this file."""
    if path is not None and Path(path).suffix.lower() not in FORMATS:
        raise InputError(
            tr("Cannot tell the format of {path}. End its name in .png, .svg or .pdf.", path=path)
        )
    require_extra(tr("A plot"), "plot")
