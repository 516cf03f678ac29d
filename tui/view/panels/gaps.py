"""A made-up run's gaps, a dot each, against the tolerance."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from core import GapSummary
from core.arrays import Floats
from core.language import later, tr
from core.text import setting
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.chart import Line, Mark, chart, scatter
from tui.view.draw.scale import Scale
from tui.view.draw.stack import Block
from tui.view.panels.bars import Hint, above_message, between_bars, title

MARKS = {
    "first_hit": later("first hit"),
    "window_hit": later("window"),
    "stays_below": later("stays"),
}


class Gaps(Protocol):
    """What is read of a lesson's made-up run."""

    @property
    def shape(self) -> Mapping[str, float]: ...
    @property
    def series(self) -> Floats: ...
    @property
    def summary(self) -> GapSummary: ...
    @property
    def marked(self) -> Sequence[str]: ...


def draw_gaps(
    canvas: Canvas, gaps: Gaps, hints: Sequence[Hint], message: Span | None, caption: Block
) -> None:
    """The whole screen."""
    start, decay, floor = (setting(gaps.shape[name]) for name in ("start", "decay", "floor"))
    formula = tr(
        "gap(n) = max(0, {start} exp(−n/{decay}) + {floor} + noise)",
        start=start,
        decay=decay,
        floor=floor,
    )
    title(canvas, (tr("a made-up run  "), "dim"), (formula, "bold"))
    _draw_chart(above_message(between_bars(canvas, hints, caption).inset(), message), gaps)


def _draw_chart(canvas: Canvas, gaps: Gaps) -> None:
    series, tolerance, top = gaps.series, gaps.shape["tolerance"], gaps.shape["top"]
    rows = max(canvas.height - 2, 1)
    # With ε on the border between two rows, no cell holds dots from both sides of it.
    if 0 < (below := round(rows * tolerance / top)) < rows:
        top = tolerance * (4 * rows - 1) / (4 * below - 0.5)
    x, y, n = Scale(0, len(series)), Scale(0, top), np.arange(1, len(series) + 1)
    times = ((tr(MARKS[name]), getattr(gaps.summary, name)) for name in gaps.marked)
    marks = [Mark(time, f"{label} {time:,}") for label, time in times if time is not None]
    line = Line([0, x.high], [tolerance] * 2, "accent", f"ε = {setting(tolerance)}", dotted=True)
    plot = chart(canvas.part(0, 1), [line], x, y, marks, tr("time n"))
    canvas.text(0, 0, tr("gap"), "bold")
    for chosen, style in ((series > tolerance, "dim"), (series <= tolerance, "good")):
        shown = chosen & (series <= top)
        scatter(plot, x.place(n[shown]), y.place(series[shown]), style)
