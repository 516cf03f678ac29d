"""One cell of a map, at any size: one line, two lines, or a value with arrows around it."""

from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from core.language import tr
from core.worlds.layouts import START
from tui.view.draw.canvas import Canvas, Span
from tui.view.pictures import digits
from tui.view.pictures.heat import rounded
from tui.view.pictures.tokens import AGENT, CHANGED, NOTHING, ON_BAR, SELECTED, STEP

ARROWS = {(0, -1): "←", (-1, 0): "↑", (1, 0): "↓", (0, 1): "→"}
BOLD_ARROWS = dict(zip("←↑↓→", "◀▲▼▶", strict=True))  # beside large digits
SOLID = "text", "accent"  # the papers of the selected cell and of the agent's
MARK = "ground bold on-dim"  # the style of a mark such as S


class Cell(NamedTuple):
    paper: str
    ink: str  # of the value
    arrows: str
    pen: str  # of the arrows
    wrong: bool
    mark: str  # such as S
    token: Span  # the agent, its trail, a trace or a query
    changed: bool
    route: str  # the colour of the greedy path, if it passes here
    selected: bool


class Format(NamedTuple):
    """What all the cells of a map share."""

    width: int
    height: int
    arrows: bool
    ascii_only: bool
    places: int = 0
    sign: bool = False  # whether to tell the signs apart where no number does, and write +
    large: bool = False  # whether the digits are
    language: str = "en"  # cells are cached by their format, and some hold a word

    @property
    def room(self) -> int:
        """For the value. Where arrows leave too little, the shade alone tells it."""
        if self.height == 1 and self.arrows:
            return self.width - 2 - (self.width > 6) if self.width > 5 else 0
        return min(self.width - 1, 7)


@lru_cache(maxsize=4096)
def value_cell(cell: Cell, value: float | None, form: Format) -> Canvas:
    """A large map has hundreds of cells in view, and few change from one frame to the next."""
    room = form.room
    if form.height == 1:  # a mark and the arrows take their share first
        room = min(_stop(cell, form) - _used(_coloured(cell, 1)), room)
    if value is None:
        text = ""
    elif form.room:
        text = rounded(value, room, form.places, form.sign, form.ascii_only)
        if form.large and abs(value) > 9.9 and not digits.fitted(text, form.width - 1):
            text = rounded(value, room, 0, form.sign, form.ascii_only)  # two digits still show
    else:
        text = "-" * (form.sign and value < 0)
    return _stamp(cell, text or " " * cell.changed, form)


@lru_cache(maxsize=2048)
def _stamp(cell: Cell, text: str, form: Format) -> Canvas:
    w, h = form.width, form.height
    cell = _coloured(cell, h)
    canvas = Canvas(w, h, form.ascii_only)
    canvas.paste(_blank(form, cell.paper))
    (_line if h == 1 else _lines if h == 2 else _compass)(canvas, cell, text, form)
    if cell.selected and h > 1 and w > 6:
        canvas.put(w - 1, h - 1, "◇", cell.pen)
    return canvas


@lru_cache(maxsize=256)
def _blank(form: Format, paper: str) -> Canvas:
    """An empty cell, with the thin lines that part it from its neighbours."""
    w, h = form.width, form.height
    canvas, lined = Canvas(w, h, form.ascii_only), not form.ascii_only
    for y in range(h):
        line = " " * (w - 1) + ("▕" if lined and w > 3 else " ")
        if lined and (h, y) == (2, 1):
            line = "▁" * w
        elif lined and h > 2 and y == 0:
            line = "▔" * w
        canvas.put(0, y, line, f"ground on-{paper}")
    return canvas


@lru_cache(maxsize=1024)
def _coloured(cell: Cell, height: int) -> Cell:
    """The same cell with whole styles. The agent's is filled in, around a value on its shade."""
    solid = "text" if cell.selected else "accent" if cell.token == AGENT else ""
    on, ink = f"on-{solid or cell.paper}", f"on-{cell.paper} {cell.ink}"
    if solid:
        pen = SELECTED if cell.selected else f"ground bold {on}"
        token = ON_BAR if cell.selected and "on-" in cell.token[1] else pen
    else:
        token = f"{on} {cell.token[1]}"
        pen = f"ground bold on-{cell.route}" if cell.route else f"{on} {cell.pen}"
    if cell.changed:
        ink = f"{ink} underline" if solid else CHANGED
    if cell.token == STEP and height == 1:  # a dot would run into the number
        return cell._replace(
            paper=solid or cell.paper, ink=f"{ink} underline", pen=f"{pen} underline", token=NOTHING
        )
    return cell._replace(paper=solid or cell.paper, ink=ink, pen=pen, token=(cell.token[0], token))


def _lead(cell: Cell) -> Span:
    """Where there is room for only one of them, the token hides the mark."""
    shown = cell.token[0] and (cell.token[0] != STEP[0] or not cell.mark)
    return cell.token if shown else (cell.mark, MARK)


def _used(cell: Cell) -> int:
    return cell_len(_lead(cell)[0])


def _tail(cell: Cell) -> str:
    return _joined(cell.arrows) + "✗" * cell.wrong


def _stop(cell: Cell, form: Format) -> int:
    """Where the number ends on one line."""
    return form.width - max(1 + form.arrows, len(_tail(cell)))


def _line(canvas: Canvas, cell: Cell, text: str, form: Format) -> None:
    tail, stop = _tail(cell), _stop(cell, form)
    if not form.room:
        canvas.put(0, 0, text, cell.ink)
        canvas.put(0, 0, *_lead(cell))
        start = min(max(_used(cell), 1), form.width - len(tail))
        canvas.put(start, 0, tail, cell.ink if cell.changed else cell.pen)
        return
    canvas.put(0, 0, *_lead(cell))
    canvas.put(stop - len(text), 0, text, cell.ink)
    canvas.put(stop, 0, tail, cell.pen)


def _lines(canvas: Canvas, cell: Cell, text: str, form: Format) -> None:
    w = form.width
    canvas.put((w - len(text)) // 2, 0, text, cell.ink)
    used = canvas.put(0, 1, *_lead(cell))
    tail = (cell.arrows if len(cell.arrows) + 3 <= w else _joined(cell.arrows)) + "✗" * cell.wrong
    if cell.route and len(tail) + 2 + used < w:
        tail = f" {tail} "
    canvas.put(max((w - len(tail)) // 2, min(used, w - len(tail))), 1, tail, cell.pen)


def _compass(canvas: Canvas, cell: Cell, text: str, form: Format) -> None:
    w, h, x, y = form.width, form.height, (form.width - 1) // 2, (form.height - 1) // 2
    if form.large and (large := digits.fitted(text, w - 1)):
        wide, reach = digits.width(large), 2
        ink, left = cell.ink.replace("underline", ""), (w - wide) // 2
        if cell.changed or cell.paper in SOLID:  # a margin, or the minus sign is lost in the edge
            canvas.part(left - 1, y - 1, wide + 1 + (left > 0), digits.HEIGHT).fill(ink)
        digits.draw_digits(canvas, left, y - 1, large, ink)
    else:
        wide, reach = len(text), 1 + (h > 6)
        canvas.put((w - wide) // 2, y, text, cell.ink)
    canvas.put(0, 0, tr("start") if cell.mark == START and x > 5 else cell.mark, MARK)
    # With no room beside the number, left and right stand below it, on either side of down.
    beside = w - wide > 5
    for (down, right), arrow in ARROWS.items():
        if arrow in cell.arrows:
            if right and beside:
                at, row = x + right * min(wide // 2 + 3, x - 1), y
            else:
                at, row = x + right * min(2, x - 1), y + reach * (down or 1)
            roomy = cell.arrows == arrow and w > 5 and not (right and beside and w - wide < 8)
            pad = " " * bool(cell.route and roomy)
            drawn = BOLD_ARROWS[arrow] if form.large else arrow
            canvas.put(at - len(pad), row, pad + drawn + pad, cell.pen)
    cross = cell.pen if cell.route or cell.paper in SOLID else f"{cell.pen} bad"
    canvas.put(w - 1 - (w > 7), h - 1, "✗" * cell.wrong, cross)
    sign, style = cell.token
    sign = tr("agent●") if sign == AGENT[0] and x > 6 else sign
    canvas.put(w - cell_len(sign) - (w > 5), 0, sign, style)


def _joined(arrows: str) -> str:
    """Any tie in two cells: opposite arrows share one."""
    if len(arrows) <= 2:
        return arrows
    if "←" in arrows and "→" in arrows:
        arrows = arrows.replace("←", "").replace("→", "↔")
    return arrows.replace("↑↓", "↕")
