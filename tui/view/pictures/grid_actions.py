"""A cell in four triangles, each with the value of the move toward its side."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from core.worlds.layouts import MOVES
from tui.view.draw.canvas import Canvas
from tui.view.pictures.grid_cell import ARROWS, MARK, Cell, Format
from tui.view.pictures.heat import rounded
from tui.view.pictures.tokens import CHANGED, SELECTED

GREEDY = "text bold underline"


class Side(NamedTuple):
    move: tuple[int, int]
    value: float
    paper: str
    tried: bool
    changed: bool


def room_for_a_side(form: Format) -> int:
    """From four lines, left and right can each have their own."""
    return min(form.width - 2 if _staggered(form) else (form.width - 2) // 2, 7)


def _staggered(form: Format) -> bool:
    return form.height > 3 and form.width < 10


@lru_cache(maxsize=1024)
def actions_cell(cell: Cell, sides: tuple[Side, ...], form: Format) -> Canvas:
    w, h = form.width, form.height
    canvas, paper = Canvas(w, h, form.ascii_only), {side.move: side.paper for side in sides}
    canvas.paste(_triangles(w, h, form.ascii_only, *paper.items()))
    middle = (h - 1) // 2
    for side in sides:
        (down, right), arrow = side.move, ARROWS[side.move]
        text = rounded(side.value, room_for_a_side(form), form.places, False, form.ascii_only)
        greedy = arrow in cell.arrows
        if greedy and len(text) < (room_for_a_side(form) if right else w - 4):
            text = arrow + text if right < 0 else text + arrow
        ink = GREEDY if greedy else "text" if side.tried else "dim soft"
        style = f"{ink} {CHANGED}" if side.changed else f"{ink} on-{side.paper}"
        x = (w - 1 - len(text)) * (right + 1) // 2
        y = (h - 1) * (down > 0) if down else middle + (right > 0 and _staggered(form))
        canvas.put(x, y, text, style)
    canvas.put(0, 0, cell.mark, MARK)
    canvas.put(w - 2, h - 1, "✗" * cell.wrong, f"bad bold on-{paper[MOVES['down']]}")
    sign, style = cell.token
    if "on-" in style:
        canvas.put(*((w // 2 - 2, middle) if w > 18 else (0, h - 1)), sign.center(w // 4), style)
    canvas.put(w - 2, 0, "◇" * cell.selected, SELECTED)
    return canvas


@lru_cache(maxsize=256)
def _triangles(w: int, h: int, ascii_only: bool, *papers: tuple[tuple[int, int], str]) -> Canvas:
    canvas, paper = Canvas(w, h, ascii_only), dict(papers)
    for y in range(h):
        x = 0
        for move, run in groupby(_nearest_side(i, y, w - 1, h) for i in range(w - 1)):
            line = "▔" if y == 0 and not ascii_only else " "
            x = canvas.put(x, y, line * len(list(run)), f"ground on-{paper[move]}")
    return canvas


def _nearest_side(x: int, y: int, width: int, height: int) -> tuple[int, int]:
    across, down = (2 * x + 1) / width - 1, (2 * y + 1) / height - 1
    if (abs(across) > abs(down) and 0 < y < height - 1) or not down:
        return MOVES["left" if across < 0 else "right"]
    return MOVES["up" if down < 0 else "down"]
