"""Line charts in braille dots, and sparklines in blocks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, repeat
from typing import NamedTuple, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bools, Floats, Ints
from core.text import tick_label
from tui.view.draw.canvas import Canvas
from tui.view.draw.scale import Scale

BLOCKS = " ▁▂▃▄▅▆▇█"
MARKERS = "*o+x#%"  # for lines in ASCII
BRAILLE = [chr(0x2800 + bits) for bits in range(256)]
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)  # the bit of each dot of a cell


class Line(NamedTuple):
    """x must not fall. A y that is not finite leaves a gap."""

    x: ArrayLike
    y: ArrayLike
    style: str
    label: str = ""  # written at the line's end, so that it is not known by its colour alone
    dotted: bool = False
    band: tuple[ArrayLike, ArrayLike] | None = None  # low and high, shaded behind it
    level: bool = False  # a horizontal rule at its first y, which curves are drawn over


class Mark(NamedTuple):
    """A vertical line."""

    x: float
    label: str = ""
    style: str = "accent"
    y: float | None = None  # the point on it that gets a dot


def chart(
    canvas: Canvas,
    lines: Sequence[Line],
    x: Scale,
    y: Scale,
    marks: Sequence[Mark] = (),
    unit: str = "",
    names: Mapping[float, str] | None = None,
) -> Canvas:
    """Axes, and the lines within them. Returns the area within.

    `unit` names the x axis, and `names` are its ticks, in place of round numbers.
    """
    rows = canvas.height - 1
    if rows < 2 or canvas.width < 12:
        return canvas.part(width=0)
    ticks = {_row(y.place(tick), rows): tick_label(tick) for tick in y.ticks((rows + 2) // 2)}
    left = max(map(len, ticks.values()), default=0) + 1
    right = min(max((canvas.measure(line.label) for line in lines), default=0), canvas.width // 3)
    plot = canvas.part(left, 0, canvas.width - left - right - bool(right), rows)
    if plot.width < 2:
        return canvas.part(width=0)
    canvas.part(height=rows).upright(left - 1, "│", "faint")
    for row, label in ticks.items():
        canvas.right(left - 1, row, label, "dim")
        canvas.put(left - 1, row, "┤", "faint")
    _label_x(canvas.part(left, rows), x, plot.width, unit, names)

    lines = [z._replace(x=np.asarray(z.x, float), y=np.asarray(z.y, float)) for z in lines]
    _shade(plot, lines, x, y)
    for line in lines:
        if line.level:
            plot.put(0, _row(y.place(line.y)[0], rows), "─" * plot.width, line.style)
    for mark in marks:
        plot.upright(_column(x.place(mark.x), plot.width), "┆", mark.style)
    taken = np.zeros((rows, canvas.width - left), dtype=bool)  # the cells that no label may cover
    taken[:, : plot.width] = _draw_curves(plot, [line for line in lines if not line.level], x, y)
    for mark in marks:
        if mark.y is not None:
            column, row = _column(x.place(mark.x), plot.width), _row(y.place(mark.y), rows)
            plot.put(column, row, "●", f"{mark.style} bold")
            taken[row, max(0, column - 1) : min(column + 2, plot.width)] = True
    for line in lines:
        if line.level:
            taken[_row(y.place(line.y)[0], rows), : plot.width] = True
    for mark in marks:
        _label_mark(plot, mark, _column(x.place(mark.x), plot.width), taken)
    _label_lines(canvas.part(left, 0, height=rows), plot.width, lines, x, y, taken)
    return plot


def _draw_curves(plot: Canvas, lines: Sequence[Line], x: Scale, y: Scale) -> Bools:
    """Returns the cells drawn in. Curves that share cells take turns to colour them."""
    if not lines:
        return np.zeros((plot.height, plot.width), dtype=bool)
    cells = np.array([_braille(_dots(plot, line, x, y)) for line in lines])
    dots = np.bitwise_or.reduce(cells)
    rows, columns = np.nonzero(dots)
    there = cells[:, rows, columns] > 0
    solid = there & np.array([[not line.dotted] for line in lines])
    whose = _in_turn(np.where(solid.any(axis=0), solid, there), columns // 2)
    if plot.ascii_only:
        markers = cycle(MARKERS)
        own = ["-" if line.dotted else next(markers) for line in lines]
        symbols = [own[i] for i in whose]
    else:
        symbols = [BRAILLE[bits] for bits in dots[rows, columns].tolist()]
    styles = [line.style for line in lines]
    looks = [styles[i] for i in whose]
    plot.dots(zip(columns.tolist(), rows.tolist(), symbols, looks, strict=True))
    return np.asarray(dots > 0)


def _in_turn(there: Bools, turns: Ints) -> list[int]:
    """`there[i, k]` says whether line i is in cell k. Gives the line whose turn it is in each."""
    so_far = there.cumsum(axis=0)
    return list((so_far > turns % so_far[-1]).argmax(axis=0).tolist())


def scatter(plot: Canvas, x: Floats, y: Floats, style: str, symbol: str = "") -> None:
    """A dot, or else `symbol`, at each of these places from 0 to 1."""
    dots = np.zeros((4 * plot.height, 2 * plot.width), dtype=bool)
    if not dots.size:
        return
    down, across = np.rint([(1 - y) * (dots.shape[0] - 1), x * (dots.shape[1] - 1)]).astype(int)
    dots[down, across] = True
    symbol = symbol or "o" * plot.ascii_only
    draw_cells(plot, _braille(dots), [symbol] * len(BRAILLE) if symbol else BRAILLE, style)


def draw_cells(canvas: Canvas, cells: Ints, symbols: Sequence[str], style: str) -> None:
    """`cells` has the number of a symbol for each cell of the canvas. 0 leaves it as it is."""
    rows, columns = np.nonzero(cells)
    shown = [symbols[i] for i in cells[rows, columns].tolist()]
    canvas.dots(zip(columns.tolist(), rows.tolist(), shown, repeat(style)))


def _braille(dots: Bools) -> Ints:
    """For each cell, the bits of its eight dots."""
    lines = dots.reshape(len(dots) // 4, 4, -1)
    halves = np.bitwise_or.reduce(lines * np.tile(_DOTS, dots.shape[1] // 2), axis=1)
    return np.asarray(halves[:, ::2] | halves[:, 1::2])


def _row(place: SupportsFloat, rows: int) -> int:
    return round((1 - min(max(float(place), 0), 1)) * (4 * rows - 1)) // 4


def _column(place: SupportsFloat, columns: int) -> int:
    return round(float(place) * (2 * columns - 1)) // 2


def _label_x(
    canvas: Canvas, x: Scale, width: int, unit: str, names: Mapping[float, str] | None
) -> None:
    stop = canvas.right(canvas.width, 0, unit, "dim") - bool(unit)
    free = 0
    ticks = names or {tick: tick_label(tick) for tick in x.ticks(width // 8 + 1)}
    for tick, label in sorted(ticks.items()):
        start = max(0, _column(x.place(tick), width) - canvas.measure(label) // 2)
        if free <= start <= stop - canvas.measure(label):
            free = canvas.text(start, 0, label, "dim") + 1


def _sampled(places: Floats, heights: Floats, at: Floats) -> Floats:
    """A line's height at these places across the plot; NaN where it has none."""
    if not len(heights):
        return np.full(len(at), np.nan)
    return np.asarray(np.interp(at, places, heights.clip(-9, 9), left=np.nan, right=np.nan))


def _dots(plot: Canvas, line: Line, x: Scale, y: Scale) -> Bools:
    """Which dots the line covers: in each column, from where it comes in to where it leaves."""
    across, down = 2 * plot.width, 4 * plot.height
    places, heights = x.place(line.x), np.where(np.isinf(line.y), np.nan, y.place(line.y))
    if not len(places):
        return np.zeros((down, across), dtype=bool)
    inside = places.clip(0, 1)
    edges = ((np.arange(across + 1) - 0.5) / (across - 1)).clip(inside[0], inside[-1])
    depth = np.rint((1 - _sampled(places, heights, edges)) * (down - 1))
    top, bottom = np.fmin(depth[:-1], depth[1:]), np.fmax(depth[:-1], depth[1:])
    at = np.rint(inside * (across - 1)).astype(int)
    if len(places) > across:  # a spike may lie between a column's edges
        within = np.rint((1 - heights) * (down - 1))
        np.fmin.at(top, at, within)
        np.fmax.at(bottom, at, within)
    top[: at[0]] = top[at[-1] + 1 :] = np.nan
    rows = np.arange(down, dtype=float)[:, None]
    dots = (top <= rows) & (rows <= bottom)
    if line.dotted:  # as on a chessboard, so that a steep fall is dotted too
        dots[::2, 1::2] = dots[1::2, ::2] = False
    return np.asarray(dots)


def _shade(plot: Canvas, lines: Sequence[Line], x: Scale, y: Scale) -> None:
    """Where bands overlap they take the cells in turn, so that none hides another."""
    bands = [(line, line.band) for line in lines if line.band is not None]
    if not bands:
        return
    middles = (np.arange(plot.width) + 0.5) / plot.width
    heights = 1 - (np.arange(plot.height)[:, None] + 0.5) / plot.height
    edges = ([_sampled(x.place(line.x), y.place(z), middles) for z in band] for line, band in bands)
    covered = np.array([(low <= heights) & (heights <= high) for low, high in edges])
    rows, columns = np.nonzero(covered.any(axis=0))
    styles = [f"{line.style} soft" for line, _ in bands]
    whose = _in_turn(covered[:, rows, columns], rows + columns)
    plot.dots(zip(columns.tolist(), rows.tolist(), repeat("░"), map(styles.__getitem__, whose)))


def _write_clear(
    canvas: Canvas, text: str, style: str, spots: Iterable[tuple[int, int]], taken: Bools
) -> bool:
    """Write at the first of these spots where the text covers nothing, if there is one."""
    width = canvas.measure(text)
    for column, row in spots:
        inside = 0 <= row < canvas.height and 0 <= column <= canvas.width - width
        if inside and not taken[row, column : column + width].any():
            canvas.text(column, row, text, style)
            taken[row, max(0, column - 1) : column + width + 1] = True
            return True
    return False


def _label_mark(plot: Canvas, mark: Mark, column: int, taken: Bools) -> None:
    """As high as there is room, on either side. In a full chart it covers part of a curve."""
    sides = column + 1, column - plot.measure(mark.label)
    spots = [(side, row) for row in range(plot.height) for side in sides]
    if not _write_clear(plot, mark.label, mark.style, spots, taken):
        _write_clear(plot, mark.label, mark.style, spots, np.zeros_like(taken))


def _label_lines(
    canvas: Canvas, width: int, lines: Sequence[Line], x: Scale, y: Scale, taken: Bools
) -> None:
    """Name each line where it ends: inside the plot if it stops early, or else in the margin."""
    ends = []
    for line in lines:
        finite = np.flatnonzero(np.isfinite(line.y))
        if line.label and len(finite):
            ends.append((y.place(line.y)[finite[-1]], x.place(line.x)[finite[-1]], line))
    margin, names = canvas.part(width + 1), []
    for height, across, line in sorted(ends, key=lambda end: -end[0]):
        row, column = _row(height, canvas.height), _column(across, width)
        spots = [(column + 2, row + nudge) for nudge in (0, -1, 1, -2, 2)]
        style = f"{line.style} bold"
        if not _write_clear(canvas.part(width=width), line.label, style, spots, taken):
            names.append((row, margin.wrap(line.label), style))
    if sum(len(parts) for _, parts, _ in names) > margin.height:  # no room to wrap them
        names = [(row, [" ".join(parts)], style) for row, parts, style in names]
    free, to_come = 0, sum(len(parts) for _, parts, _ in names)
    for row, parts, style in names:  # nudged apart, in the order of their lines
        free = max(free, min(row, margin.height - to_come))
        margin.part(0, free).write([(part, style)] for part in parts)
        free, to_come = free + len(parts), to_come - len(parts)


def sparkline(canvas: Canvas, places: Floats, style: str) -> None:
    """One bar a column, each given as a place from 0 to 1. NaN leaves a gap."""
    levels = 8 * canvas.height
    heights = np.nan_to_num(np.clip(np.ceil(places * levels), 1, levels)).astype(int)
    for row in range(canvas.height):
        eighths = np.clip(heights - 8 * (canvas.height - 1 - row), 0, 8).tolist()
        canvas.put(0, row, "".join([BLOCKS[n] for n in eighths]), style)
