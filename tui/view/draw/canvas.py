"""A grid of character cells to draw on. Whatever falls outside is clipped, so any size is safe.

A style is a few words that tui/themes.py gives a look: "dim", "good bold", "on-heat3". Text is
never read as markup.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import chop_cells, split_graphemes

from tui.glyphs import CELLS, in_ascii, visible

Span = tuple[str, str]  # text and style

THIN, HEAVY, DOUBLE = "╭╮╰╯─│", "┏┓┗┛━┃", "╔╗╚╝═║"
# A Japanese line does not begin with a small kana or a closing mark, nor end with an opening one.
_NOT_FIRST = "、。，．・：；！？）］｝」』】〕〉》”’…ー〜々ゝゞヽヾ％),.:;!?]%"
_NOT_FIRST += "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ"
_NOT_LAST = "（［｛「『【〔〈《“‘(["


class Spot(NamedTuple):
    """A place where a click runs an action of the screen, such as "select(3)"."""

    x: range
    y: range
    action: str


@lru_cache(maxsize=8192)
def _cells(text: str) -> tuple[str, ...]:
    """One entry a cell. A wide character is followed by an empty one."""
    text = visible(text).replace("\n", " ")
    if text.isascii():
        return tuple(text)
    cells: list[str] = []
    for start, stop, width in split_graphemes(text)[0]:
        cells += [text[start:stop], *[""] * (width - 1)] if width else []
    return tuple(cells)


class Canvas:
    def __init__(self, width: int, height: int, ascii_only: bool = False) -> None:
        self.width, self.height, self.ascii_only = width, height, ascii_only
        self._left = self._top = 0
        self._chars = [[" "] * width for _ in range(height)]
        self._styles = [[""] * width for _ in range(height)]
        self._spots: list[Callable[[], Iterable[Spot]]] = []  # worked out only for a click

    def part(self, x: int = 0, y: int = 0, width: int = 10**6, height: int = 10**6) -> "Canvas":
        """A window on this canvas, with its own origin."""
        # A map takes one for each cell, and min, max and copy.copy are all slow.
        x = 0 if x < 0 else x if x < self.width else self.width
        y = 0 if y < 0 else y if y < self.height else self.height
        part = object.__new__(Canvas)
        part.ascii_only, part._spots = self.ascii_only, self._spots
        part._chars, part._styles = self._chars, self._styles
        part._left, part._top = self._left + x, self._top + y
        part.width = 0 if width < 0 else width if width < self.width - x else self.width - x
        part.height = 0 if height < 0 else height if height < self.height - y else self.height - y
        return part

    def inset(self) -> "Canvas":
        """All but the first and the last column."""
        return self.part(1, 0, self.width - 2)

    def columns(self, n: int, gap: int = 2) -> list["Canvas"]:
        width = (self.width - gap * (n - 1)) // n
        return [self.part(i * (width + gap), 0, width) for i in range(n)]

    def spell(self, text: str) -> str:
        return in_ascii(text) if self.ascii_only else text

    def measure(self, text: str | Iterable[Span]) -> int:
        """How many cells `text` or `spans` would take."""
        if isinstance(text, str):
            return len(_cells(in_ascii(text) if self.ascii_only else text))
        return sum([self.measure(piece) for piece, _ in text])

    def put(self, x: int, y: int, symbols: str, style: str = "") -> int:
        """Draw part of a picture, in which every symbol keeps its width. Returns the next x."""
        cells: Sequence[str] = _cells(symbols)
        if self.ascii_only:
            cells = [CELLS.get(cell, cell) for cell in cells]
        end = x + len(cells)
        start, stop = x if x > 0 else 0, end if end < self.width else self.width
        if 0 <= y < self.height and start < stop:
            row, left, right = self._chars[self._top + y], self._left + start, self._left + stop
            shown = cells[start - x : stop - x]
            # Half of a wide character, new or old, would push the rest of the line out of place.
            if not shown[0]:
                shown = " ", *shown[1:]
            if stop < end and not cells[stop - x]:
                shown = *shown[:-1], " "
            if not row[left]:
                row[left - 1] = " "
            if right < len(row) and not row[right]:
                row[right] = " "
            row[left:right] = shown
            self._styles[self._top + y][left:right] = [style] * len(shown)
        return end

    def at(self, x: int, y: int) -> str:
        """The character that has been drawn here; none if that is outside."""
        inside = 0 <= x < self.width and 0 <= y < self.height
        return self._chars[self._top + y][self._left + x] if inside else ""

    def dots(self, cells: Iterable[tuple[int, int, str, str]]) -> None:
        """`put` for many cells inside the canvas: each x, y, a narrow symbol and a style."""
        chars, styles = self._chars[self._top :], self._styles[self._top :]
        for x, y, symbol, style in cells:
            row, at = chars[y], self._left + x
            if self.ascii_only or "" in row[at : at + 2]:
                self.put(x, y, symbol, style)
            else:
                row[at], styles[y][at] = symbol, style

    def paste(self, *stamps: "Canvas") -> None:
        """Copy canvases of one height side by side from the origin, as many as fit.

        Their edges must cut no wide character.
        """
        wide = sum([stamp.width for stamp in stamps])
        while wide > self.width:
            wide, stamps = wide - stamps[-1].width, stamps[:-1]
        for y in range(stamps[0].height if stamps and stamps[0].height <= self.height else 0):
            chars, styles = [], []
            for stamp in stamps:
                chars += stamp._chars[y]
                styles += stamp._styles[y]
            self._chars[self._top + y][self._left : self._left + wide] = chars
            self._styles[self._top + y][self._left : self._left + wide] = styles

    def text(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write words or numbers. If they are cut short, that is marked. Returns the next x."""
        end = self.put(x, y, self.spell(text), style)
        if end > self.width and text.strip():
            self.put(self.width - 1, y, "…", style)
        return end

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, style in spans:
            x = self.text(x, y, text, style)
        return x

    def write(self, lines: Iterable[Iterable[Span]], x: int = 0) -> None:
        for y, spans in enumerate(lines):
            self.spans(x, y, spans)

    def above(self, lines: Sequence[Iterable[Span]], x: int = 0) -> "Canvas":
        """Write these lines at the bottom, and return the part that is left."""
        self.part(0, self.height - len(lines)).write(lines, x)
        return self.part(height=self.height - len(lines))

    def right(self, stop: int, y: int, text: str, style: str = "") -> int:
        """Write so as to end just before `stop`. Returns where it starts."""
        start = stop - self.measure(text)
        self.text(max(start, 0), y, text, style)
        return start

    def centre(self, y: int, text: str, style: str = "") -> None:
        self.text(max(0, (self.width - self.measure(text)) // 2), y, text, style)

    def fill(self, style: str) -> None:
        for y in range(self.height):
            self.put(0, y, " " * self.width, style)

    def upright(self, x: int, symbol: str, style: str = "") -> None:
        """A line from the top to the bottom."""
        if 0 <= x < self.width:
            self.dots([(x, y, symbol, style) for y in range(self.height)])

    def box(self, style: str = "", lines: str = THIN) -> "Canvas":
        """Draw a border along the edge, and return the inside."""
        across = lines[4] * (self.width - 2)
        self.upright(0, lines[5], style)
        self.upright(self.width - 1, lines[5], style)
        self.put(0, 0, lines[0] + across + lines[1], style)
        self.put(0, self.height - 1, lines[2] + across + lines[3], style)
        return self.part(1, 1, self.width - 2, self.height - 2)

    def wrap(self, text: str, width: int | None = None) -> list[str]:
        """Break text into lines: at spaces, or between any two wide characters."""
        return list(_wrapped(self.spell(text), max(2, self.width if width is None else width)))

    def clickable(self, action: str) -> None:
        """Make a click anywhere on this part run the action."""
        self.clickable_cells(self.width, self.height, lambda: [[action]])

    def clickable_cells(
        self, width: int, height: int, actions: Callable[[], Iterable[Iterable[str | None]]]
    ) -> None:
        """The same for a table of cells of this size. `actions` gives its rows, after a click."""
        xs = range(self._left, self._left + self.width)
        ys = range(self._top, self._top + self.height)

        def spots() -> Iterator[Spot]:
            for row, line in enumerate(actions()):
                for column, action in enumerate(line):
                    if action is not None:
                        yield Spot(
                            xs[column * width :][:width], ys[row * height :][:height], action
                        )

        self._spots.append(spots)

    def spots(self) -> list[Spot]:
        return [spot for some in self._spots for spot in some()]

    def action_at(self, x: int, y: int) -> str | None:
        return next((s.action for s in reversed(self.spots()) if x in s.x and y in s.y), None)

    def row(self, y: int) -> list[Span]:
        """A whole row, as stretches of one style."""
        chars, x, spans = self._chars[y], 0, []
        for style, cells in groupby(self._styles[y]):
            stop = x + len(list(cells))
            spans.append(("".join(chars[x:stop]), style))
            x = stop
        return spans

    def same_row(self, other: "Canvas", y: int) -> bool:
        return self._chars[y] == other._chars[y] and self._styles[y] == other._styles[y]

    def lines(self) -> list[str]:
        return ["".join(row).rstrip() for row in self._chars]


@lru_cache(maxsize=256)
def _wrapped(text: str, width: int) -> tuple[str, ...]:
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in _words(paragraph):
            if line and len(_cells(line + word.rstrip())) > width:
                lines.append(line.rstrip())
                line = ""
            line += word
            if len(_cells(line.rstrip())) > width:
                *whole, line = chop_cells(line, width)
                lines += whole
        lines.append(line.rstrip())
    return tuple(lines)


def _words(text: str) -> Iterator[str]:
    """Pieces that a line may break between, each with the spaces that follow it."""
    word, wide = "", False
    for char in text:
        after_wide, wide = wide, len(_cells(char)) == 2
        if wide or after_wide:
            starts = char not in _NOT_FIRST and word.rstrip()[-1:] not in _NOT_LAST
        else:
            starts = word.endswith(" ")
        if word and starts and char != " ":
            yield word
            word = ""
        word += char
    yield word
