"""The panels of `core.plots` in characters, as the commands print them."""

import math
from collections.abc import Sequence

import numpy as np

from core import plots
from core.arrays import Floats
from core.language import tr
from core.text import columns_of, short
from tui.view.draw.canvas import Canvas
from tui.view.draw.chart import Line, Mark, chart, scatter
from tui.view.draw.scale import Scale
from tui.view.pictures.grid_cell import ARROWS
from tui.view.pictures.heat import Heat, brief

EIGHT_ARROWS = ARROWS | {(-1, -1): "↖", (-1, 1): "↗", (1, -1): "↙", (1, 1): "↘"}
CHART_ROWS = 17


def size_of(panel: plots.Panel, width: int) -> tuple[int, int]:
    """The columns and rows that a panel takes, in a terminal of this width."""
    match panel:
        case plots.Curves():
            rows = CHART_ROWS
        case plots.Bars():
            rows = len(panel.names) * len(panel.series)
        case plots.Heat():
            margin, cell, _ = _cells(panel, width)
            width = min(width, max(margin + cell * panel.values.shape[1], 34))
            rows = len(panel.values) + bool(panel.columns) + bool(panel.key)
    above, below = _words(Canvas(width, 1), panel)
    return width, len(above) + rows + len(below)


def draw_panel(canvas: Canvas, panel: plots.Panel, styles: Sequence[str]) -> None:
    """Its curves take the styles in turn."""
    above, below = _words(canvas, panel)
    canvas.write([[line] for line in above])
    body = canvas.above([[line] for line in below]).part(0, len(above))
    match panel:
        case plots.Curves():
            draw_curves(body, panel, styles)
        case plots.Bars():
            _draw_bars(body, panel, styles)
        case plots.Heat():
            _draw_heat(body, panel)


def _words(canvas: Canvas, panel: plots.Panel) -> tuple[list[tuple[str, str]], ...]:
    """The lines above a panel and those below it."""
    axes = panel.y_label
    if isinstance(panel, plots.Curves):
        axes += tr(", log scale") * panel.log_y
        axes += tr(", by {what}", what=panel.x_label) * bool(panel.x_names and panel.x_label)
    elif panel.x_label:
        axes = ", ".join([*[f"↕ {axes}"] * bool(axes), f"↔ {panel.x_label}"])
    parts = [(panel.title, "bold"), (axes, "dim")], [(note, "accent") for note in panel.notes]
    return tuple(
        [(line, style) for text, style in part if text for line in canvas.wrap(text)]
        for part in parts
    )


def draw_curves(canvas: Canvas, curves: plots.Curves, styles: Sequence[str]) -> None:
    """The axes and all that is within them."""
    (left, right), y = curves.span, _y_axis(*curves.heights, curves.log_y)
    x = Scale(left, right, curves.log_x) if left < right else Scale(left - 1, right + 1)
    lines = [Line([x.low, x.high], [z.y] * 2, "exact", z.label, level=True) for z in curves.levels]
    points = []
    for i, line in enumerate(curves.drawn):
        look = styles[(i if line.place is None else line.place) % len(styles)]
        look = "exact" if line.style == "exact" else look
        across, up = np.asarray(line.x, float), np.asarray(line.y, float)
        if line.style == "points" or len(across) == 1:
            shown = np.isfinite(up) & (y.low <= up) & (up <= y.high)
            points.append((x.place(across[shown]), y.place(up[shown]), look))
            across, up = across[shown][-1:], up[shown][-1:]  # which is enough to carry its name
            line = line._replace(band=None)
        elif line.style == "steps":
            edges = np.concatenate([across[:1], (across[1:] + across[:-1]) / 2, across[-1:]])
            across, up = np.repeat(edges, 2)[1:-1], np.repeat(up, 2)
        dotted = line.style in ("dotted", "exact")
        band = line.band if line.band and np.any(line.band[0] < line.band[1]) else None
        lines.append(Line(across, _off_the_edges(up, y), look, line.label, dotted, band))
    marks = [Mark(m.x, m.label, styles[m.place % len(styles)], m.y) for m in curves.marks]
    names = {at: name.replace("\n", " ") for at, name in (curves.x_names or {}).items()}
    plot = chart(canvas, lines, x, y, marks, "" if names else curves.x_label, names)
    for across, up, look in points:
        scatter(plot, across, up, look, "●" * (len(across) < 30 and not canvas.ascii_only))


def _y_axis(low: float, high: float, log: bool) -> Scale:
    y = Scale.covering([low, high], log=log)
    if not log:
        return Scale(y.low, y.high + (y.high - y.low) / 20)  # a flat line is then not on the edge
    if high > 30 * low:  # an empty decade would flatten the curves, and two ticks still remain
        return Scale(max(y.low, low / 1.2), min(y.high, high * 1.2), log=True)
    return y


def _off_the_edges(values: Floats, y: Scale) -> Floats:
    """A curve that was infinite comes down from above. One that falls below a log axis ends there,
    since along the floor it would look stalled."""
    if np.isfinite(values).any():
        values = np.minimum(values, y.high + 1e3 * (y.high - y.low))
    under = (values < y.low) & (values >= y.low).any()
    return np.where(
        under & np.append(True, under[:-1]) & np.append(under[1:], True), np.nan, values
    )


def _draw_bars(canvas: Canvas, bars: plots.Bars, styles: Sequence[str]) -> None:
    left = min(max(map(canvas.measure, bars.names), default=0), canvas.width // 3) + 1
    names = max(map(canvas.measure, bars.series), default=0) * (len(bars.series) > 1)
    room = max(canvas.width - left - names - 12, 1)
    scale = Scale.covering([0], *bars.series.values())
    for k, (series, values) in enumerate(bars.series.items()):
        for i, value in enumerate(values.tolist()):
            row, style = i * len(bars.series) + k, styles[k % len(styles)]
            canvas.part(width=left - 1).text(0, row, bars.names[i] * (k == 0))
            ends = scale.place([0, value if math.isfinite(value) else 0])
            start, stop = sorted(round(left + room * end) for end in ends.tolist())
            canvas.put(start, row, "█" * (stop - start), style)
            canvas.text(stop + 1, row, f"{short(value)} {series * bool(names)}", style)


def _cells(heat: plots.Heat, width: int) -> tuple[int, int, int]:
    """The room for the rows' names, the width of a cell, and the decimals in it."""
    margin = max(map(columns_of, heat.rows), default=-1) + 1
    places = 0 if heat.is_whole or heat.reach >= 100 else 1 + (heat.reach < 5)
    numbers = (
        heat.texts.get((r, c), f"{x:.{places}f}") for (r, c), x in np.ndenumerate(heat.values)
    )
    wanted = max([2, *(columns_of(x) for x in numbers if x != "nan")]) + _after(heat) + 1
    return margin, max(1, min(wanted, (width - margin) // heat.values.shape[1])), places


def _signs(heat: plots.Heat, at: tuple[int, int]) -> str:
    """What follows a cell's number: its arrows, and its mark."""
    return "".join(EIGHT_ARROWS.get(way, "") for way in heat.arrows.get(at, ())) + heat.marks.get(
        at, ""
    )


def _after(heat: plots.Heat) -> int:
    return max((columns_of(_signs(heat, at)) for at in {*heat.arrows, *heat.marks}), default=0)


def _draw_heat(canvas: Canvas, heat: plots.Heat) -> None:
    margin, wide, places = _cells(heat, canvas.width)
    known = heat.values[np.isfinite(heat.values)].tolist() or [0.0]
    ends = (-heat.reach, heat.reach) if heat.limit else (min(known), max(known))
    shades = Heat(float(ends[0]), float(ends[1]), False, False, False)
    # Numbers that would run together are written in every other column.
    after = min(_after(heat), wide)
    crowded = not (heat.texts or after) and not all(brief(canvas, x, wide - 1, 0) for x in ends)
    for (r, c), value in np.ndenumerate(heat.values):
        cell, room = canvas.part(margin + c * wide, r, wide, 1), wide - after - (not crowded)
        number = "" if np.isnan(value) else brief(canvas, value, room, places)
        style = "" if np.isnan(value) else f"on-{shades.shade(value)}"
        if heat.walls is not None and heat.walls[r, c]:
            cell.put(0, 0, "▒" * wide, "dim")
            continue
        cell.put(0, 0, " " * wide, style)
        if c % 2 == 0 or not crowded:
            cell.right(wide - after, 0, heat.texts.get((r, c), number), style)
        cell.text(wide - after, 0, _signs(heat, (r, c)), style)
    for r, name in enumerate(heat.rows):
        canvas.right(margin - 1, r, name, "dim")
    every = math.ceil((max(map(columns_of, heat.columns), default=0) + 1) / wide)
    for c, name in list(enumerate(heat.columns))[::every]:
        canvas.right(margin + (c + 1) * wide, len(heat.values), name, "dim")
    if heat.key:
        canvas.spans(0, canvas.height - 1, [(f"{heat.key} ", "dim"), *shades.legend(canvas)[1:]])
