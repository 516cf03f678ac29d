"""States that form tables of two coordinates, with each learner's beside the exact answer's.

A cell shows the action chosen there, or the value. Where a table is too large for the screen,
every second or third row and column is shown, so that its whole shape is always in view.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import ClassVar, NamedTuple

import numpy as np

from core import World
from core.arrays import Ints
from core.language import tr
from core.worlds.layouts import MOVES
from tui.view.draw.canvas import Canvas, Span
from tui.view.frame import Frame
from tui.view.pictures import choices, sheets, tokens
from tui.view.pictures.base import Picture
from tui.view.pictures.heat import ZERO, Heat, brief, draw_key, draw_title
from tui.view.pictures.sheets import Sheet

MARGIN = 3  # columns for the rows' labels
GAP = 2  # columns between sheets
WIDEST = 7  # columns of a cell


class Plane(NamedTuple):
    cells: Ints  # [row, column], from the top left: a state of `world.base`
    rows: Sequence[str]  # a label for each
    columns: Sequence[str]
    caption: str = ""


class Fit(NamedTuple):
    """How the sheets share a canvas."""

    across: int  # sheets side by side
    every: tuple[int, int]  # of the rows and of the columns, one in so many is shown
    cell: tuple[int, int]  # width and height
    block: tuple[int, int]  # width and height of one sheet
    size: tuple[int, int]  # of them all


class PlanePicture(Picture):
    layers: tuple[str, ...] = ("estimate", "heat", "error")
    axes = "", ""  # what the rows and the columns stand for
    narrowest = 1  # columns that the sign of an action needs
    least = 15  # rows
    short_labels: ClassVar[dict[str, str]] = {}  # for columns that are too narrow for theirs

    def planes(self, world: World, s: int) -> list[Plane]:
        """The tables to show while the base state s is in view. All have the same shape."""
        raise NotImplementedError

    def sign(self, world: World, action: int) -> tuple[str, str]:
        """An action's text, and its paper's colour."""
        raise NotImplementedError

    def signs(self, world: World) -> list[list[Span]]:
        """The legend for the actions."""
        names = enumerate(world.base.actions)
        signs = ((self.sign(world, action), name) for action, name in names)
        return [[(f" {x} ", f"bold on-{paper}"), (f" {name}", "dim")] for (x, paper), name in signs]

    def aside(self, frame: Frame, width: int) -> int:
        """The columns to leave free at the left, for a subclass to draw in."""
        return 0

    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        shown = sheets.nearest(sheets.of_layer(frame, "estimate"), frame, 3)
        n, planes = len(shown) + frame.shows("exact"), self.planes(frame.world, 0)
        width -= self.aside(frame, width)
        used = self._fit(planes, n, width, max(height, self.least) - 1).size[1] + 1
        return used, max(used, min(used + 1, height))

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        if layer == "error" and self.conceals(canvas, frame, layer):
            return
        planes = self.planes(frame.world, int(frame.world.place[frame.subject]))
        tables = canvas.part(self.aside(frame, canvas.width))
        shown, fit = self._chosen(frame, layer, planes, tables.width, tables.height - 1)
        t, live = tokens.time_of(frame.world, frame.subject), ~frame.world.base.terminal
        shaded = [x for x in shown if x.V is not None and not _shows_actions(frame, x, layer)]
        values = [x.V[frame.world.at(t)][live] for x in shaded if x.V is not None]
        heat = Heat.of(np.concatenate([np.zeros(0), *values]), errors=layer == "error")
        left = max(tables.width - fit.size[0], 0) // 2
        for i, sheet in enumerate(shown):
            down, across = divmod(i, fit.across)
            x, y = left + across * (fit.block[0] + GAP), down * fit.block[1]
            part = tables.part(x, y, *fit.block)
            self._draw_sheet(part, frame, sheet, planes, fit, heat if sheet in shaded else None)

        key = [[(f"↑ {tr(self.axes[0])}  → {tr(self.axes[1])}", "bold")]]
        key += self.signs(frame.world) * (len(shaded) < len(shown))
        key += [heat.legend(canvas)] * bool(shaded)
        thinned = tr("1 in {n} shown", n=fit.every[0] * fit.every[1])
        key += [[(thinned, "dim")]] * (fit.every != (1, 1))
        draw_key(canvas.part(0, min(fit.size[1], canvas.height - 1), height=2), key)

    def neighbour(self, world: World, s: int, direction: str) -> int:
        """Within the tables, which stand side by side."""
        place = int(world.place[s])
        cells = np.hstack([plane.cells for plane in self.planes(world, place)])
        if not len(found := np.argwhere(cells == place)):
            return s - place + int(cells[0, 0])
        row, column = np.clip(found[0] + MOVES[direction], 0, np.array(cells.shape) - 1)
        return s - place + int(cells[row, column])

    def _chosen(
        self, frame: Frame, layer: str, planes: list[Plane], width: int, height: int
    ) -> tuple[list[Sheet], Fit]:
        """As many learners as can be shown in no less detail than one."""
        exact = [sheets.reference(frame)] if layer != "error" and frame.shows("exact") else []
        learners = sheets.of_layer(frame, "error" if layer == "error" else "estimate")
        fits = [self._fit(planes, n + len(exact), width, height) for n in (1, 2, 3)]
        most = max(
            n for n, fit in enumerate(fits[: len(learners)], 1) if fit.every == fits[0].every
        )
        return sheets.nearest(learners, frame, most) + exact, fits[most - 1]

    def _fit(self, planes: list[Plane], n: int, width: int, height: int) -> Fit:
        """The arrangement of n sheets that leaves out least, and then has the largest cells."""
        (rows, columns), p = planes[0].cells.shape, len(planes)
        lines = 2 + bool(planes[0].caption)  # the title, and the columns' labels

        def fits() -> Iterator[Fit]:
            for across in range(1, n + 1):
                down = -(-n // across)
                wide = ((width + GAP) // across - GAP - MARGIN - (p - 1)) // p
                tall = height // down - lines
                every = -(-rows // max(tall, 1)), -(-columns // max(wide // self.narrowest, 1))
                r, c = -(-rows // every[0]), -(-columns // every[1])
                w = min(max(wide // c, self.narrowest), WIDEST)
                h = max(min(tall // r, w // 2), 1)
                block = MARGIN + p * (c * w + 1) - 1, lines + r * h
                size = across * (block[0] + GAP) - GAP, down * block[1]
                yield Fit(across, every, (w, h), block, size)

        def merit(fit: Fit) -> tuple[int, ...]:
            return -max(fit.every), -min(fit.every), fit.cell[0] * fit.cell[1], fit.across

        return max(fits(), key=merit)

    def _draw_sheet(
        self,
        canvas: Canvas,
        frame: Frame,
        sheet: Sheet,
        planes: list[Plane],
        fit: Fit,
        heat: Heat | None,
    ) -> None:
        world, (w, h) = frame.world, fit.cell
        first = choices.copy_at(world, 0, tokens.time_of(world, frame.subject))
        title = sheet.title
        if heat is None:
            title = [(sheet.name, f"{sheet.style} bold"), (tr(" policy"), "dim")]
            title = [(tr("optimal policy"), "exact bold")] if sheet.V is frame.optimum.V else title
        wrong = 0
        if heat is None and sheet.seen is not None and sheet.judged:
            wrong_states = world.mdp.per_state(np.logical_or, sheet.seen.wrong)
            wrong = int(sum(wrong_states[first + plane.cells].sum() for plane in planes))
        note = tr("{n} ✗ not optimal", n=wrong) if canvas.width > 36 else f"{wrong} ✗"
        draw_title(canvas.part(MARGIN), title, (note * bool(wrong), "bad bold"))

        top, x = 1 + bool(planes[0].caption), MARGIN
        for plane in planes:
            rows, columns = _shown(frame, plane, fit.every)
            part = canvas.part(x, 0, len(columns) * w)
            part.centre(1, plane.caption, "dim")
            states = first + plane.cells[np.ix_(rows, columns)]
            looks = self._looks(canvas, frame, sheet, states.ravel(), w, heat)
            for i, row in enumerate(rows):
                if plane is planes[0]:
                    label, y = plane.rows[row], top + i * h + (h - 1) // 2
                    canvas.right(MARGIN - (len(label) < MARGIN), y, label, "dim")
                cells = (_cell(*next(looks), fit.cell, canvas.ascii_only) for _ in columns)
                part.part(0, top + i * h).paste(*cells)
            part.part(0, top).clickable_cells(w, h, partial(sheet.clicks, states))
            for j, column in enumerate(columns):
                label = plane.columns[column]
                label = label if len(label) <= w else self.short_labels.get(label, "")
                part.put(j * w, top + len(rows) * h, label.center(w), "dim")
            x += part.width + 1

    def _looks(
        self, canvas: Canvas, frame: Frame, sheet: Sheet, states: Ints, room: int, heat: Heat | None
    ) -> Iterator[Span]:
        """The text and the style of each of these cells."""
        seen = sheet.seen
        papers = [] if heat is None or sheet.V is None else heat.shades(sheet.V[states])
        places = 0 if heat is None else heat.places_in(room - 1)
        sign = cache(partial(self.sign, frame.world))
        for i, s in enumerate(states.tolist()):
            if heat is not None and sheet.V is not None:
                text, style = "", f"on-{papers[i]}"
                if room > 3:
                    text = brief(canvas, sheet.V.item(s), room - 1, places, heat.errors)
            elif len(picks := sheet.picks(frame, s)) == 1:
                text, paper = sign(frame.world.mdp.pair_action.item(picks[0]))
                style = f"on-{paper}"
                if sheet.mistakes(s, picks):
                    text, style = text * (len(text) < room) + "✗", f"bold {style}"
            else:
                text, style = "=" if picks else "·", f"dim on-{ZERO}"
            if s == frame.display.selected:
                style = tokens.SELECTED
            elif seen is not None and s == seen.changed:
                style = tokens.CHANGED
            elif seen is not None and s == seen.agent:
                text, style = text or tokens.AGENT[0], tokens.AGENT[1]
            yield text, style


@lru_cache(maxsize=1024)
def _cell(text: str, style: str, size: tuple[int, int], ascii_only: bool) -> Canvas:
    cell = Canvas(*size, ascii_only)
    cell.fill(style)
    cell.put(0, (cell.height - 1) // 2, text.center(cell.width), style)
    return cell


def _shows_actions(frame: Frame, sheet: Sheet, layer: str) -> bool:
    """A learner that seeks a policy is shown by that, and one that evaluates by its values."""
    return layer == "estimate" and (sheet.seen or frame.focus).chooses


def _shown(frame: Frame, plane: Plane, every: tuple[int, int]) -> tuple[list[int], list[int]]:
    """The rows and the columns. Those of the selected state take the place of their neighbours."""
    shown = [list(range(0, n, step)) for n, step in zip(plane.cells.shape, every, strict=True)]
    if frame.display.selected is not None:
        for found in np.argwhere(plane.cells == frame.world.place[frame.display.selected]).tolist():
            for line, i, step in zip(shown, found, every, strict=True):
                line[i // step] = i
    return shown[0], shown[1]
