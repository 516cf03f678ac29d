"""Values as shades and as very short numbers, and the legend that explains them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.language import tr
from tui.glyphs import in_ascii
from tui.view.draw.canvas import Canvas, Span
from tui.view.styles import HEAT
from tui.wording import estimate

SIDE = HEAT // 2  # shades for each sign
ZERO = "bar"
_PAPERS = [*(f"heat{i}" for i in range(HEAT)), ZERO]


class Heat(NamedTuple):
    low: float
    high: float
    errors: bool  # whether the values are errors
    below: bool  # whether some values lie beyond the ends
    above: bool

    @staticmethod
    def of(values: Floats, errors: bool = False) -> "Heat":
        """A scale for most of the values: a few falls off a cliff must not flatten the rest."""
        values = np.sort(values[np.isfinite(values)])
        if not len(values):
            return Heat(0.0, 0.0, errors, False, False)
        tenth = len(values) // 10
        least, first, last, most = values[[0, tenth, -1 - tenth, -1]].tolist()
        far = last - first or math.inf
        low, high = first if first - least > far else least, last if most - last > far else most
        # However few the values of one sign, the legend must have that colour.
        low = max(least, -high or least) if least < 0 <= low else low
        high = min(most, -low or most) if high <= 0 < most else high
        return Heat(low, high, errors, low > least, high < most)

    @property
    def places(self) -> int:
        """Decimals that give the largest value three digits."""
        top = max(abs(self.low), abs(self.high))
        return min(max(2 - math.floor(math.log10(top)), 0), 3) if top else 0

    def places_in(self, room: int) -> int:
        """The decimals with which both ends fit in `room` cells, so that all numbers look alike."""
        ends = (self.low, -abs(self.high) if self.errors else self.high)  # + takes a cell too
        for places in range(self.places, 0, -1):
            if all(len(f"{end:.{places}f}") <= room + (abs(end) < 1 and room < 5) for end in ends):
                return places
        return 0

    def shade(self, value: float) -> str:
        return self.shades(np.array([value]))[0]

    def shades(self, values: Floats) -> list[str]:
        """Red below zero and blue above, and the deeper the further from it."""
        far = max(-self.low, self.high, 1e-3 if self.errors else 1e-12)
        # Values of one sign spread over all its shades, unless they hardly differ.
        near = 0 if self.errors else min(max(self.low, -self.high, 0), 0.8 * far)
        sizes = np.abs(values)
        held = np.fmin(np.fmax(sizes, near), far)
        depth = np.rint((held - near) / (far - near) * (SIDE - 1)).astype(int)
        shades = np.where(values > 0, SIDE + depth, SIDE - 1 - depth)
        return [_PAPERS[i] for i in np.where(sizes >= 1e-12, shades, HEAT).tolist()]

    def legend(self, canvas: Canvas) -> list[Span]:
        """Such as "value -3 ▒▒▒ 0 ▒▒▒ +9", with each number beside its shade."""
        low, high = (brief(canvas, x, 7, self.places, sign=True) for x in (self.low, self.high))
        stops = [(self.low, "≤" * self.below + low), (self.high, "≥" * self.above + high)]
        if self.low < 0 < self.high:
            stops.insert(1, (0, "0"))
        spans = [(tr("error ") if self.errors else tr("value "), "dim")]
        for (start, label), (stop, _) in pairwise(stops if self.low < self.high else []):
            first, *between = self.shades(np.linspace(start, stop, 7 - len(stops))[:-1])
            spans.append((f" {label} ", f"bold on-{first}"))
            spans += [(" ", f"on-{shade}") for shade in between]
        return [*spans, (f" {stops[-1][1]} ", f"bold on-{self.shade(self.high)}")]


def brief(canvas: Canvas, x: float, room: int, places: int, sign: bool = False) -> str:
    return rounded(x, room, places, sign, canvas.ascii_only)


def rounded(x: float, room: int, places: int, sign: bool, ascii_only: bool) -> str:
    """x, rounded until it fits in `room` cells. If it never does, nothing: a part would mislead."""
    if not math.isfinite(x):
        word = in_ascii(estimate(x)) if ascii_only else estimate(x)
        return word if len(word) <= room else ""
    if abs(x) < 1e-12:
        return "0"[: max(room, 0)]
    plus = "+" if sign else ""
    for decimals in range(max(places, abs(x) < 0.95), -1, -1):
        text = f"{x:{plus}z.{decimals}f}"
        if not float(text):  # too small to show, yet not 0
            return ("~0" if ascii_only else "≈0") if room > 1 else ""
        if len(text) > room and abs(float(text)) < 1:
            text = text.replace("0.", ".")
        if len(text) <= room:
            return text
    large = [
        f"{x / size:{plus}.{decimals}f}{suffix}"
        for size, suffix in ((1e3, "k"), (1e6, "M"), (1e9, "G"))
        for decimals in (1, 0)
        if abs(x) >= 0.95 * size
    ]
    large.append(f"{x:{plus}.0e}".replace("e+0", "e").replace("e+", "e"))
    return next((text for text in large if len(text) <= room), "")


def draw_key(canvas: Canvas, entries: Sequence[Sequence[Span]]) -> None:
    """As many entries of a legend as fit on the canvas's lines, the first ones first."""
    lines: list[list[Span]] = [[] for _ in range(canvas.height)]
    free = [canvas.width + 2] * canvas.height
    for entry in entries:
        wide = canvas.measure(entry) + 2
        if (y := next((y for y, room in enumerate(free) if wide <= room), None)) is not None:
            lines[y] += [("  " * bool(lines[y]), ""), *entry]
            free[y] -= wide
    for y, line in enumerate(lines):
        canvas.spans(free[y] // 2, y, line)


def draw_title(canvas: Canvas, title: Sequence[Span], note: Span = ("", "")) -> None:
    """A name, what it shows, and a note at the right. The middle gives way first."""
    if canvas.measure([*title, note]) + 2 * bool(note[0]) > canvas.width:
        if canvas.measure([title[0], note]) + 2 <= canvas.width:
            title = title[:1]
        else:
            note = "", ""
    canvas.spans(0, 0, title)
    canvas.right(canvas.width, 0, *note)
