"""A grid as heat maps: one for each learner and, where there is room, the exact one beside them."""

import numpy as np

from core import World
from core.worlds.layouts import MOVES, Grid
from tui.draw.canvas import Canvas, Span
from tui.frame import Frame
from tui.pictures import tokens
from tui.pictures.base import Picture
from tui.pictures.grid_cell import Digits
from tui.pictures.grid_map import Map
from tui.pictures.grid_plan import plan
from tui.pictures.heat import Heat, draw_key, draw_title
from tui.pictures.sheets import LAYERS


def _grid(world: World) -> Grid:
    assert isinstance(world.layout, Grid)
    return world.layout


class GridPicture(Picture):
    layers = LAYERS

    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        lines = plan(frame, _grid(frame.world), "estimate", width, height).lines
        return lines, lines

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        if layer != "estimate" and not frame.shows("exact"):
            canvas.centre(
                canvas.height // 2, f"The {layer} map is hidden with the exact answer.", "dim"
            )
            return
        grid = _grid(frame.world)
        fit = plan(frame, grid, layer, canvas.width, canvas.height)
        maps = [Map(frame, grid, sheet, fit) for sheet in fit.sheets]
        heat = Heat.of(np.concatenate([m.values for m in maps]), errors=layer == "error")
        arrows = any(sheet.chosen is not None for sheet in fit.sheets)
        digits = Digits(heat.places, heat.errors, 2 * arrows)

        wide, tall = fit.columns * fit.width, fit.rows * fit.height + fit.extra
        gap = min(4, (canvas.width - fit.across * wide) // max(fit.across - 1, 1))
        left = max(0, canvas.width - fit.across * (wide + gap) + gap) // 2
        top = max(0, canvas.height - fit.lines) // 2
        for i, shown in enumerate(maps):
            down, across = divmod(i, fit.across)
            part = canvas.part(left + across * (wide + gap), top + down * tall, height=tall)
            titled = wide if fit.across > 1 else max(wide, min(part.width, 40))
            draw_title(part.part(width=titled), shown.sheet.title, shown.note)
            shown.draw(part.part(0, 1, wide), heat, digits)
        draw_key(canvas.part(0, top + fit.lines - 1), [heat.legend(canvas), *_key(frame, maps)])

    def neighbour(self, world: World, s: int, direction: str) -> int:
        """The next state that way, across any wall."""
        grid, place = _grid(world), int(world.place[s])
        (row, column), (down, right) = grid.positions[place].tolist(), MOVES[direction]
        line, at = (grid.cells[:, column], row) if down else (grid.cells[row], column)
        ahead = line[at :: down + right][1:]
        return s - place + next((int(other) for other in ahead if other >= 0), place)

    def arrows(self, world: World, s: int) -> dict[str, str]:
        names = dict(zip(_grid(world).directions, world.base.actions, strict=True))
        return {key: names[MOVES[key]] for key in ("left", "up", "down", "right")}


def _key(frame: Frame, maps: list[Map]) -> list[list[Span]]:
    entries = []
    if routed := [m.sheet.style for m in maps if m.route]:
        entries.append([(" → ", f"ground bold on-{routed[0]}"), (" greedy path", "dim")])
    if frame.shows("exact") and any(m.sheet.wrong is not None for m in maps):
        entries.append([("✗", "bad bold"), (" not optimal", "dim")])
    return entries + tokens.key(m.sheet for m in maps)
