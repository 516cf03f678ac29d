"""One cell of a map, at any size: a line, two lines, or a value with arrows around it."""

from typing import NamedTuple

from tui.draw.canvas import Canvas, Span
from tui.pictures.heat import brief

ARROWS = {(0, -1): "←", (-1, 0): "↑", (1, 0): "↓", (0, 1): "→"}
NOTHING = "", ""


class Cell(NamedTuple):
    paper: str
    value: float | None = None
    ink: str = ""  # of the value
    arrows: str = ""
    pen: str = ""  # of the arrows
    wrong: bool = False
    mark: str = ""  # such as S
    token: Span = NOTHING  # the agent, its trail, a trace or a query
    changed: bool = False
    route: str = ""  # the colour of the greedy route, if it passes here
    selected: bool = False


class Digits(NamedTuple):
    places: int
    sign: bool
    slot: int  # columns kept for arrows, in a cell of one line


def draw_cell(canvas: Canvas, x: int, y: int, w: int, h: int, cell: Cell, digits: Digits) -> None:
    if cell.selected or (cell.route and h == 1):
        ink = "ground bold underline" if cell.selected else "ground bold"
        paper = "text" if cell.selected else cell.route
        cell = cell._replace(paper=paper, ink=ink, pen=ink, route="")
        if "on-" not in cell.token[1]:
            cell = cell._replace(token=(cell.token[0], ink))
    on = f"on-{cell.paper}"
    for line in range(h):
        floor = h > 2 and line == h - 1 and not canvas.ascii_only
        edge = "▕" if w > 3 and not canvas.ascii_only else " "
        canvas.put(x, y + line, "▁" * w if floor else " " * (w - 1) + edge, f"ground {on}")
    ink = "ground bold on-accent" if cell.changed else f"{on} {cell.ink}"
    pen = f"ground bold on-{cell.route}" if cell.route else f"{on} {cell.pen}"
    token, mark = (cell.token[0], f"{on} {cell.token[1]}"), (cell.mark, f"{on} {cell.ink} bold")

    def number(room: int) -> str:
        if cell.value is None:
            return ""
        return brief(canvas, cell.value, room, digits.places, digits.sign)

    if h == 1:
        tail = _joined(cell.arrows) + "✗" * cell.wrong
        lead = token if "on-" in cell.token[1] or not cell.mark else mark
        used = canvas.measure(lead[0])
        if w < 5 and digits.slot:  # the shade alone tells the value
            canvas.put(x, y, *lead)
            canvas.put(
                x + min(max(used, 1), w - len(tail)), y, tail or " ", ink if cell.changed else pen
            )
            return
        stop = w - max(digits.slot, len(tail), 1)
        text = number(min(stop - used, 5 + (w > 7)))
        canvas.put(x, y, *lead)
        canvas.put(x + stop - len(text), y, text or " " * cell.changed, ink)
        canvas.put(x + stop, y, tail, pen)
        return

    middle, centre = y + (h - 1) // 2, x + (w - 1) // 2
    compass = h > 2 and w >= 8
    text = number(w - 4 if compass and digits.slot and w > 8 else w - 3 if compass else w - 1)
    canvas.put(
        centre - (len(text) - (w % 2 == 0 or len(text) < w - 1)) // 2 - 0,
        middle,
        text or " " * cell.changed,
        ink,
    )
    if compass:
        reach = min((w - 1) // 2, 4)
        for (down, right), arrow in ARROWS.items():
            if arrow in cell.arrows:
                wide = bool(cell.route and down)
                canvas.put(
                    centre + right * reach - wide,
                    middle + down,
                    f" {arrow} " if wide else arrow,
                    pen,
                )
        canvas.put(x + w - 2, y, "✗" * cell.wrong, f"{on} {cell.pen}")
        canvas.put(x, y, *mark)
        big = "on-" in cell.token[1]
        canvas.put(x + (not big), y + h - 1, f" {token[0]} " if big else token[0], token[1])
        return
    lead = token if "on-" in cell.token[1] or not cell.mark else mark
    used = canvas.measure(lead[0])
    tail = (cell.arrows if len(cell.arrows) + 3 <= w else _joined(cell.arrows)) + "✗" * cell.wrong
    if cell.route and len(tail) + 2 + used < w:
        tail = f" {tail} "
    canvas.put(
        max(centre - (len(tail) - 1) // 2, x + min(used, w - len(tail))), middle + 1, tail, pen
    )
    canvas.put(x, middle + 1, *lead)


def _joined(arrows: str) -> str:
    """Any tie in two cells: opposite arrows share one."""
    if len(arrows) <= 2:
        return arrows
    if "←" in arrows and "→" in arrows:
        arrows = arrows.replace("←", "").replace("→", "↔")
    return arrows.replace("↑↓", "↕")
