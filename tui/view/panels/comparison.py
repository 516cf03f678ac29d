"""One metric of a comparison: each learner's curve and band, with the sample complexity marked."""

from collections.abc import Sequence

import numpy as np

from core.language import tr
from core.metrics.chart import Chart
from tui.view.draw.canvas import Canvas
from tui.view.panels.plots import draw_curves


def draw_comparison(canvas: Canvas, chart: Chart, styles: Sequence[str]) -> None:
    """`draw_metric`, over a note for each curve that ends at infinity."""
    notes = [[(text, "accent")] for text in chart.infinite][: canvas.height // 3]
    draw_metric(canvas.above(notes), chart, styles)


def draw_metric(canvas: Canvas, chart: Chart, styles: Sequence[str]) -> None:
    """A heading, the curves and their key. The learners take the styles in turn."""
    middle = canvas.height // 2
    if not chart.series:
        canvas.centre(
            middle, tr("No learner here has a {metric}.", metric=chart.metric.name), "dim"
        )
        return
    log = tr(", log-log") if chart.log_x and chart.log_y else tr(", log scale") * chart.log_y
    canvas.spans(0, 0, [(tr(chart.metric.title), "bold"), (f": {chart.caption}{log}", "dim")])
    if not any(np.isfinite(s.centre).any() for s in chart.series):
        canvas.centre(middle, tr("No curve to draw: its values are not finite."), "dim")
        return
    curves = chart.panel("").but(x_label=tr(chart.unit))
    if chart.metric.kind == "error" and any(s.diverged for s in chart.series):
        curves = curves.but(ceiling=curves.heights[1])
    key = [[(line, "dim")] for line in canvas.wrap(chart.key) if line]
    draw_curves(canvas.above(key).part(0, 1), curves, styles)
