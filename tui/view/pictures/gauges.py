"""One state's values as bars on a common scale: the exact value, and each learner's estimate."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.chart import BLOCKS
from tui.view.pictures.heat import brief

ACROSS = " ▏▎▍▌▋▊▉█"  # a cell filled by eighths, as BLOCKS is upward
ROUND = (1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 10)


class Series(NamedTuple):
    name: str
    style: str
    V: Floats
    changed: int | None = None  # the state whose value was just updated
    diverged: bool = False  # then it does not set the scale, or the other bars would vanish

    @property
    def exact(self) -> bool:
        return self.style == "exact"


class Gauges(NamedTuple):
    series: Sequence[Series]
    low: float  # the scale always takes in 0, where the bars start
    high: float

    @staticmethod
    def of(series: Sequence[Series], states: Ints) -> "Gauges":
        """The ends are round numbers beyond the exact values, so the scale seldom moves."""
        low = high = 0.0
        for each in (x for x in series if not x.diverged):
            V, room = each.V[states], 1.1 if each.exact else 1
            V = V[np.isfinite(V)].clip(-1e300, 1e300)
            low, high = min(low, room * V.min(initial=0)), max(high, room * V.max(initial=0))
        return Gauges(series, -_round_up(-low), _round_up(high))

    def number(self, canvas: Canvas, value: float, room: int) -> str:
        top = max(-self.low, self.high)
        return brief(
            canvas, value, room, 3 if top <= 0.1 else 2 if top <= 20 else 1 if top <= 200 else 0
        )

    def reach(self, value: float, cells: int) -> tuple[int, float]:
        """Where 0 and a value lie along so many cells. 0 is always on the edge of a cell."""
        if self.high == self.low or cells < 1:
            return 0, 0.0
        zero = round(cells * -self.low / (self.high - self.low))
        zero = min(max(zero, self.low < 0), cells - (self.high > 0))
        sides = (zero, -self.low), (cells - zero, self.high)
        unit = min(room / extent for room, extent in sides if extent)
        return zero, zero + (
            unit * min(max(value, self.low), self.high) if math.isfinite(value) else 0
        )

    def draw_rows(self, canvas: Canvas, s: int) -> None:
        """A row for each series: its bar, with the number on it or after it."""
        for y, each in enumerate(self.series):
            zero, tip = self.reach(each.V.item(s), canvas.width)
            for x, cell in _bar(canvas, zero, tip, ACROSS, each.style):
                canvas.put(x, y, *cell)
            text = self.number(canvas, each.V.item(s), min(canvas.width, 7))
            low, high = sorted((zero, tip))
            style = f"{each.style} bold{' underline' * (s == each.changed)}"
            if math.floor(high) - math.ceil(low) >= len(text):
                x = zero if tip > zero else zero - len(text)
                style = f"{style} ground on-{each.style}"
            elif math.ceil(high) + len(text) <= canvas.width:
                x = math.ceil(high)
            else:
                x = math.floor(low) - len(text) if low >= len(text) else canvas.width - len(text)
            canvas.put(x, y, text, style)

    def draw_labelled_columns(self, canvas: Canvas, s: int) -> None:
        """Upright bars. The numbers stand under them or, in a narrow box, one under another."""
        n = len(self.series)
        pitch, abreast = (canvas.width - 1) // n, side_by_side(canvas.width, n)
        rows = n if not abreast else 1 + all(canvas.measure(x.name) <= pitch for x in self.series)
        self.draw_columns(canvas.part(height=canvas.height - rows), s)
        for i, each in enumerate(self.series):
            under = canvas.part(0, canvas.height - rows + i)
            if abreast:
                under = canvas.part(
                    (canvas.width - pitch * n + 1) // 2 + i * pitch, canvas.height - rows, pitch
                )
                under.centre(1, each.name + " " * (canvas.measure(each.name) < pitch), each.style)
                under = under.part(width=pitch - 1)
            text = self.number(canvas, each.V.item(s), min(under.width, 7))
            under.centre(0, text, f"{each.style} bold{' underline' * (s == each.changed)}")

    def draw_columns(self, canvas: Canvas, s: int) -> None:
        """Upright bars, in front of a line at the exact value. If narrow, that has no bar."""
        last = canvas.height - 1
        for each in self.series:
            if each.exact and math.isfinite(each.V[s]):
                level = min(self.reach(each.V.item(s), canvas.height)[1], canvas.height - 0.01)
                canvas.put(0, last - int(level), "▁─▔"[int(level % 1 * 3)] * canvas.width, "exact")
        bars = [x for x in self.series if canvas.width > len(self.series) + 1 or not x.exact]
        pitch = max(1, (canvas.width - 1) // max(len(bars), 1))
        for i, each in enumerate(bars):
            x = (canvas.width - pitch * len(bars) + 1) // 2 + i * pitch
            zero, tip = self.reach(each.V.item(s), canvas.height)
            for y, (glyph, style) in _bar(canvas, zero, tip, BLOCKS, each.style):
                canvas.put(x, last - y, glyph * max(1, pitch - 1), style)


def side_by_side(width: int, series: int) -> bool:
    """Whether upright bars are wide enough for each to have its number under it."""
    return (width - 1) // series >= 5


def _round_up(x: float) -> float:
    if x < 1e-9:
        return 0.0
    unit = 10.0 ** math.floor(math.log10(x))
    return next((unit * k for k in ROUND if unit * k >= x), x)


def _bar(
    canvas: Canvas, zero: int, tip: float, eighths: str, colour: str
) -> list[tuple[int, Span]]:
    """The cells of a bar, counted from the low end of the scale."""
    whole, part = divmod(
        round(abs(tip - zero)) * 8 if canvas.ascii_only else round(abs(tip - zero) * 8), 8
    )
    full = eighths[8], colour
    if tip >= zero:
        return [(zero + k, full) for k in range(whole)] + [
            (zero + whole, (eighths[part], colour))
        ] * (part > 0)
    # There are no glyphs that fill from the other side, so ink and paper change places.
    end = zero - 1 - whole, (eighths[8 - part], f"ground on-{colour}")
    return [(zero - 1 - k, full) for k in range(whole)] + [end] * (part > 0)
