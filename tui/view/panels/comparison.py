"""One metric of a comparison: each learner's curve and band, with the sample complexity marked."""

from collections.abc import Sequence

import numpy as np

from core.language import tr
from core.metrics.chart import Chart
from core.text import setting, short
from tui.view.draw.canvas import Canvas
from tui.view.draw.chart import Line, Mark, chart
from tui.view.draw.scale import Scale


def draw_comparison(canvas: Canvas, figure: Chart, styles: Sequence[str]) -> None:
    """The curves over what they cannot show. The learners take the styles in turn."""
    looks = [styles[s.place % len(styles)] for s in figure.series]
    notes = [[(text, "accent")] for text in figure.infinite][: canvas.height // 3]
    canvas.part(0, canvas.height - len(notes)).write(notes)
    draw_curves(canvas.part(height=canvas.height - len(notes)), figure, looks)


def draw_curves(canvas: Canvas, figure: Chart, looks: Sequence[str]) -> None:
    """A heading, the chart and its key. The curves are named, so that they need no colour."""
    if not figure.series:
        canvas.centre(
            canvas.height // 2,
            tr("No learner here has a {metric}.", metric=figure.metric.name),
            "dim",
        )
        return
    log = tr(", log-log") if figure.log_x and figure.log_y else tr(", log scale") * figure.log_y
    canvas.spans(0, 0, [(tr(figure.metric.title), "bold"), (f": {figure.caption}{log}", "dim")])
    if not any(np.isfinite(s.centre).any() for s in figure.series):
        canvas.centre(canvas.height // 2, tr("No curve to draw: its values are not finite."), "dim")
        return
    x = Scale(*figure.span, log=figure.log_x)
    y = Scale.covering(figure.heights, log=figure.log_y)
    if y.log:  # no empty decade, which would flatten the curves
        low, high = figure.heights
        if high > 30 * low:
            y = Scale(max(y.low, low / 1.2), min(y.high, high * 1.2), log=True)
    else:
        y = Scale(y.low, y.high + (y.high - y.low) / 20)  # so that a flat line is not on the edge
    lines, marks = [], []
    above = y.high + 1e3 * (y.high - y.low)  # a curve that was infinite comes down from here
    across = [x.low, x.high]
    if figure.tolerance is not None:
        label = tr("tolerance {value}", value=setting(figure.tolerance))
        lines.append(Line(across, [figure.tolerance] * 2, "exact", label, level=True))
    if figure.best is not None:
        label = tr("optimal {value}", value=short(figure.best, 2))
        lines.append(Line(across, [figure.best] * 2, "exact", label, level=True))
    for s, style in zip(figure.series, looks, strict=True):
        band = (s.low, s.high) if np.any(s.low < s.high) else None
        # A curve that falls through the floor ends there. Along it, it would look stalled.
        under = (s.centre < y.low) & (s.centre >= y.low).any()
        centre = np.where(
            under & np.append(True, under[:-1]) & np.append(under[1:], True), np.nan, s.centre
        )
        if s.diverged and figure.metric.kind == "error":  # it runs up to the top, and ends there
            over = centre > y.high
            centre = np.where(over & np.append(False, over[:-1]), np.nan, centre.clip(max=y.high))
        if figure.metric.kind == "gap" and np.isfinite(centre).any():
            centre = np.minimum(centre, above)
        lines.append(Line(s.x, centre, style, s.learner, band=band))
        if s.quantile is not None:
            lines.append(Line(s.x, np.minimum(s.quantile, above), style, dotted=True))
        if s.reached is not None:
            marks.append(Mark(s.reached, figure.mark(s), style, figure.tolerance))
    key = [[(line, "dim")] for line in canvas.wrap(figure.key) if line]
    canvas.part(0, canvas.height - len(key)).write(key)
    chart(
        canvas.part(0, 1, height=canvas.height - 1 - len(key)), lines, x, y, marks, tr(figure.unit)
    )
