"""How many maps fit in a space, and with cells of what size."""

from typing import NamedTuple

from core.worlds.layouts import Grid
from tui.view.frame import Frame
from tui.view.pictures import digits, sheets
from tui.view.pictures.sheets import Sheet

ACTION_VALUES = "action-values"  # the layer with four values in each cell
LARGE = digits.HEIGHT + 2  # the lines of a cell with large digits, and arrows above and below
OVERVIEW = 20  # columns for the small map beside one that scrolls


class Plan(NamedTuple):
    sheets: list[Sheet]
    across: int  # maps side by side
    width: int  # of a cell
    height: int
    rows: int  # of cells in view
    columns: int
    extra: int  # lines that a map needs besides its cells
    key: int  # lines of the legend
    complete: bool = False  # whether it has every learner, every cell and the numbers
    overview: int = 0  # columns

    @property
    def down(self) -> int:
        return -(-len(self.sheets) // self.across)

    @property
    def lines(self) -> int:
        """Of all the maps, and the legend."""
        return self.down * (self.rows * self.height + self.extra) + self.key


def plan(frame: Frame, grid: Grid, layer: str, width: int, height: int) -> Plan:
    """What gives way first: the exact map, then the numbers, then some learners, then the edges."""
    fours = layer == ACTION_VALUES
    learnt = fours or layer == "estimate"
    wanted = sheets.of_layer(frame, "estimate" if learnt else layer)
    rows, columns = grid.cells.shape
    extra, key = 1 + any(grid.wind), 1 + (height > 16 and width < 150)

    def holds(w: int, h: int, numbers: bool) -> bool:
        if fours:
            return h >= 3 and w >= (9 if h == 3 else 6)
        return h >= 1 and w >= (3 if not numbers else 6 if h == 1 and layer != "error" else 5)

    def whole(shown: list[Sheet], numbers: bool = True, abreast: int = 0) -> Plan | None:
        found, complete = [], numbers and len(shown) >= len(wanted)
        for across in [abreast] if abreast else range(len(shown), 0, -1):
            down = -(-len(shown) // across)
            w = (width - across + 1) // across // columns
            # A character is twice as tall as it is wide, and a cell should look about square.
            h = min(((height - key) // down - extra) // rows, w // 2 + 1 if w > 4 else 1 + w // 4)
            if holds(w, h, numbers):
                w = min(w, 3 * h + 5)
                found.append(Plan(shown, across, w, h, rows, columns, extra, key, complete))
        return max(found, key=lambda p: p.width * p.height, default=None)

    two, one = (sheets.nearest(wanted, frame, n) for n in (2, 1))
    targets = [sheets.target(seen) for seen in frame.learners if learnt and frame.shows("exact")]
    differ = any(target.V is not targets[0].V for target in targets)
    choices = [
        whole(wanted + targets, abreast=len(wanted)) if differ else None,  # each above its own
        whole([*wanted, sheets.reference(frame)]) if targets else None,
        whole(wanted),
    ]
    found = [choice for choice in choices if choice]
    # With several learners, the exact map is dropped if cells then get two lines or large digits.
    worth = [LARGE] * (frame.display.zoom and not fours) + [2, 1] if len(wanted) > 1 else [1]
    fitting = (
        next((choice for lines in worth for choice in found if choice.height >= lines), None)
        or whole(two)
        or (whole(two, numbers=False) if learnt and len(wanted) > 1 else None)
        or whole(one)
    )
    if fitting:
        return fitting
    overview = OVERVIEW * (width >= 100 and height >= 10)
    shown = two if width >= (140 if fours else 60) else one
    room = (width - overview - 2 * len(shown) + 2) // len(shown)
    w, h = (11, 3) if fours else (8 if room >= 8 * min(columns, 14) else max(1, min(6, room)), 1)
    in_view = min(rows, max(1, (height - key - extra) // h)), min(columns, max(1, room // w))
    return Plan(shown, len(shown), w, h, *in_view, extra, key, overview=overview)
