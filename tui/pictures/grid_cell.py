"""One cell of a map, at any size: one line, two lines, or a value with arrows around it."""

from typing import NamedTuple

from tui.draw.canvas import Canvas, Span
from tui.pictures.heat import brief
from tui.pictures.tokens import AGENT, CHANGED, NOTHING, ON_BAR, SELECTED, STEP

ARROWS = {(0, -1): "←", (-1, 0): "↑", (1, 0): "↓", (0, 1): "→"}


class Cell(NamedTuple):
    paper: str
    value: float | None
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
    """What all the cells of the maps share."""

    width: int
    height: int
    arrows: bool
    places: int = 0
    sign: bool = False

    @property
    def compass(self) -> bool:
        return self.height > 2 and self.width >= 9

    @property
    def room(self) -> int:
        """For the value. Where arrows leave too little, the shade alone tells it."""
        if self.height == 1 and self.arrows:
            return self.width - 2 - (self.width > 6) if self.width > 5 else 0
        return min(self.width - (4 if self.compass and self.arrows else 1), 7)


def draw_cell(canvas: Canvas, cell: Cell, form: Format) -> None:
    w, h = form.width, form.height
    cell = _coloured(cell, h)
    canvas.fill(f"on-{cell.paper}")
    if not canvas.ascii_only:
        for y in range(h if w > 3 else 0):
            canvas.put(w - 1, y, "▕", f"ground on-{cell.paper}")
        if h > 1:
            canvas.put(0, *((0, "▔" * w) if h > 2 else (1, "▁" * w)), f"ground on-{cell.paper}")
    (_line if h == 1 else _compass if form.compass else _lines)(canvas, cell, form)
    if cell.selected and h > 1:
        canvas.put(w - 1, h - 1, "◀", f"{cell.pen} on-{cell.paper}")


def _coloured(cell: Cell, height: int) -> Cell:
    """The same cell with whole styles. A few cells give up their shade, to be seen from afar."""
    path = cell.route if height == 1 else ""
    solid = "text" if cell.selected else "accent" if cell.token == AGENT else path
    on = f"on-{solid or cell.paper}"
    if solid:
        ink = pen = SELECTED if cell.selected else f"ground bold {on}"
        token = ON_BAR if "on-" in cell.token[1] else ink
    else:
        ink, token = f"{on} {cell.ink}", f"{on} {cell.token[1]}"
        pen = f"ground bold on-{cell.route}" if cell.route else f"{on} {cell.pen}"
    if cell.changed:
        ink = "text bold underline on-ground" if solid else CHANGED
    if cell.token == STEP and height == 1:  # a dot would run into the number
        return cell._replace(
            paper=solid or cell.paper, ink=f"{ink} underline", pen=f"{pen} underline", token=NOTHING
        )
    return cell._replace(paper=solid or cell.paper, ink=ink, pen=pen, token=(cell.token[0], token))


def _number(canvas: Canvas, cell: Cell, form: Format, room: int) -> str:
    text = "" if cell.value is None else brief(canvas, cell.value, room, form.places, form.sign)
    return text or " " * cell.changed


def _mark(cell: Cell) -> Span:
    shaded = cell.paper.startswith(("heat", "miss", "bar"))
    return cell.mark, f"{'text' if shaded else 'ground'} bold on-{cell.paper}"


def _lead(cell: Cell) -> Span:
    """Where there is room for only one of them, the token hides the mark."""
    return (
        cell.token if cell.token[0] and (cell.token[0] != STEP[0] or not cell.mark) else _mark(cell)
    )


def _line(canvas: Canvas, cell: Cell, form: Format) -> None:
    tail = _joined(cell.arrows) + "✗" * cell.wrong
    used = canvas.put(0, 0, *_lead(cell)) if cell.mark or cell.token[0] else 0
    if not (room := form.room):
        start = min(max(used, 1), form.width - len(tail))
        canvas.put(start, 0, tail or " ", cell.ink if cell.changed else cell.pen)
        return
    stop = form.width - max(1 + form.arrows, len(tail))
    text = _number(canvas, cell, form, min(stop - used, room))
    canvas.put(stop - len(text), 0, text, cell.ink)
    if tail:
        canvas.put(stop, 0, tail, cell.pen)


def _lines(canvas: Canvas, cell: Cell, form: Format) -> None:
    w, y = form.width, (form.height - 1) // 2
    text = _number(canvas, cell, form, form.room)
    canvas.put((w - len(text)) // 2, y, text, cell.ink)
    if y:
        canvas.put(0, 0, *_mark(cell))
        canvas.put(w - 1, 0, *cell.token)
    used = 0 if y else canvas.put(0, 1, *_lead(cell))
    tail = (cell.arrows if len(cell.arrows) + 3 <= w else _joined(cell.arrows)) + "✗" * cell.wrong
    if cell.route and len(tail) + 2 + used < w:
        tail = f" {tail} "
    canvas.put(max((w - len(tail)) // 2, min(used, w - len(tail))), y + 1, tail, cell.pen)


def _compass(canvas: Canvas, cell: Cell, form: Format) -> None:
    w, x, y = form.width, (form.width - 1) // 2, (form.height - 1) // 2
    text = _number(canvas, cell, form, form.room)
    canvas.put((w - len(text)) // 2, y, text, cell.ink)
    for (down, right), arrow in ARROWS.items():
        if arrow in cell.arrows:
            padded = f" {arrow} " if cell.route and (down or w >= len(text) + 7) else arrow
            # A left arrow keeps clear of the number, or it would run into a minus sign.
            side = w - 1 - len(padded) if right > 0 else padded == arrow and w - len(text) > 5
            canvas.put(side if right else x - len(padded) // 2, y + down, padded, cell.pen)
    canvas.put(w - 2, 0, "✗" * cell.wrong, cell.pen)
    canvas.put(1, 0, *_mark(cell))
    sign, style = cell.token
    canvas.put(0, form.height - 1, f" {sign} " if sign else "", style)


def _joined(arrows: str) -> str:
    """Any tie in two cells: opposite arrows share one."""
    if len(arrows) <= 2:
        return arrows
    if "←" in arrows and "→" in arrows:
        arrows = arrows.replace("←", "").replace("→", "↔")
    return arrows.replace("↑↓", "↕")
