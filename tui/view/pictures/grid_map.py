"""One map: the part of a grid that is in view, filled in from one sheet."""

from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import cycle, groupby, repeat

import numpy as np

from core.arrays import Bools, Floats
from core.language import tr
from core.worlds.layouts import Grid
from tui.view.cache import weak_cache
from tui.view.draw.canvas import DOUBLE, Canvas, Span
from tui.view.frame import Frame
from tui.view.pictures import grid_marks, tokens
from tui.view.pictures.base import window
from tui.view.pictures.grid_actions import Side, actions_cell
from tui.view.pictures.grid_cell import ARROWS, Cell, Format, value_cell
from tui.view.pictures.grid_plan import Plan
from tui.view.pictures.heat import Heat
from tui.view.pictures.sheets import Sheet

Position = tuple[int, int]  # a row and a column

RARE = 0.05  # of the mean number of visits: below this, an estimate is mostly its first guess
ENOUGH = 20  # visits, however many more the other states have had

_PENS = "text bold", "text soft", "dim bold", "dim soft"  # soft if in doubt, dim if all moves tie
_NUMERALS = frozenset("+-.0123456789")


class Map:
    """With `fours` it shows action values. With a `cursor`, that cell is marked and in view."""

    def __init__(
        self,
        frame: Frame,
        grid: Grid,
        sheet: Sheet,
        plan: Plan,
        fours: bool,
        cursor: Position | None,
    ) -> None:
        self.frame, self.grid, self.sheet, self.plan = frame, grid, sheet, plan
        self.fours, self.cursor, world = fours and sheet.Q is not None, cursor, frame.world
        self.place, self.time = tokens.followed(frame, sheet)
        self.first = self.time * world.base.n_states  # of the states of that time
        row, column = cursor or grid.positions[self.place].tolist()
        self.rows = window(grid.cells.shape[0], plan.rows, row)
        self.columns = window(grid.cells.shape[1], plan.columns, column)
        self.view = np.s_[self.rows.start : self.rows.stop, self.columns.start : self.columns.stop]
        places = grid.cells[self.view].ravel()
        places = places[places >= 0]
        places = places[~grid_marks.ends(world)[places] & ~grid_marks.pits(world)[places]]
        # A row for each state in view that has moves, and a column for each move
        self.states = places + self.first
        self.pairs = world.mdp.first_pair[self.states, None] + np.arange(len(grid.directions))
        self.tries = sheet.visits(self.pairs)
        self.visits = self.tries.sum(axis=1)

    @property
    def values(self) -> Floats:
        """Those that the colours should span."""
        table, entries = (self.sheet.Q, self.pairs) if self.fours else (self.sheet.V, self.states)
        return np.zeros(0) if table is None else table.take(entries[self.visits > 0].ravel())

    @property
    def note(self) -> Span:
        """Which part of the world this is, or else what the learner is about."""
        parts = [
            f"{name} {part.start}–{part.stop - 1}"
            for name, part, size in zip(
                (tr("rows"), tr("cols")),
                (self.rows, self.columns),
                self.grid.cells.shape,
                strict=True,
            )
            if len(part) < size
        ]
        if self.frame.world.horizon:
            parts.append(f"t = {self.time}")
        return (", ".join(parts), "") if parts else tokens.activity(self.sheet)

    @cached_property
    def route(self) -> set[int]:
        """Where greedy play leads from the one start, for as long as each move is a likely one."""
        world, sheet = self.frame.world, self.sheet
        starts, passed = np.flatnonzero(world.base.start), set[int]()
        if sheet.improves:  # its arrows are not those of the policy in use
            return passed
        s = int(starts[0]) + self.first
        while len(starts) == 1 and s not in passed and (picks := sheet.picks(self.frame, s)):
            o = max(world.mdp.outcomes(picks[0]), key=world.mdp.probability.__getitem__)
            if world.mdp.probability[o] <= 0.5 or len(picks) == world.mdp.n_actions[s]:
                break
            passed.add(s)
            s = int(world.place[world.mdp.next_state[o]]) + self.first
        return passed if len(passed) > 1 or world.mdp.terminal[s] else set()

    def draw(self, canvas: Canvas, heat: Heat, form: Format) -> None:
        frame, grid, sheet, w, h = self.frame, self.grid, self.sheet, form.width, form.height
        found = tokens.on_places(frame, sheet, self.states.tolist())
        stamps, cells = self._stamps(heat, form, found), grid.cells[self.view]
        places = np.where(grid_marks.pits(frame.world)[cells], -1, cells)
        path = sheet.seen.path if sheet.seen else None
        reward = path.reward[-1] if path is not None and len(path.pair) else None

        @cache
        def obstacle(mark: str, length: int) -> Canvas:
            stamp = Canvas(w * length, h, form.ascii_only)
            hit = reward is not None and reward == grid.rewards.get(mark)
            grid_marks.draw_obstacle(stamp, frame, grid, mark, hit)
            return stamp

        @cache
        def end(mark: str, selected: bool, token: Span) -> Canvas:
            stamp = Canvas(w, h, form.ascii_only)
            grid_marks.draw_end(stamp, frame, grid, mark, selected)
            if "on-" in token[1]:
                stamp.put(0, h - 1, *token)
            return stamp

        for row, line in enumerate(
            zip(places.tolist(), grid.marks[self.view].tolist(), strict=True)
        ):
            abreast = []
            for (place, mark), run in groupby(zip(*line, strict=True)):
                if place in stamps:
                    abreast.append(stamps[place])
                elif place < 0:
                    abreast.append(obstacle(mark, len(list(run))))
                else:
                    selected = place + self.first == frame.display.selected
                    abreast.append(end(mark, selected, found.get(place, tokens.NOTHING)))
            canvas.part(0, row * h).paste(*abreast)
        states = np.where(places < 0, -1, places + self.first)
        canvas.clickable_cells(w, h, partial(sheet.clicks, states))
        grid_marks.draw_wind(canvas.part(0, len(self.rows) * h), grid.wind[self.view[1]], w)
        if self.cursor is not None:
            self._draw_cursor(canvas, self.cursor, w, h)

    def _draw_cursor(self, canvas: Canvas, cursor: Position, w: int, h: int) -> None:
        """Any cell can be pointed at, whether or not it is a state."""
        canvas.clickable_cells(
            w, h, lambda: ([f"point({y}, {x})" for x in self.columns] for y in self.rows)
        )
        if cursor[0] not in self.rows or cursor[1] not in self.columns:
            return
        part = canvas.part(self.columns.index(cursor[1]) * w, self.rows.index(cursor[0]) * h, w, h)
        if h > 2:
            part.box(tokens.CURSOR, DOUBLE)
            return
        for line in range(h):
            for edge, sign in ((0, "["), (w - 1, "]")):  # never over part of a number
                shown = under if (under := part.at(edge, line)) in _NUMERALS else sign
                part.put(edge, line, shown, tokens.CURSOR)

    def _stamps(self, heat: Heat, form: Format, found: dict[int, Span]) -> dict[int, Canvas]:
        """The cell of each place in view that has moves. There are hundreds, so NumPy decides."""
        frame, sheet, states, n = self.frame, self.sheet, self.states, len(self.states)
        places, visited = (states - self.first).tolist(), self.visits > 0
        faded = ~visited | (self.visits < min(RARE * self.visits.sum() / max(n, 1), ENOUGH))
        picks, wrong = sheet.picks_among(self.pairs)
        if sheet.improves:
            picks = picks & visited[:, None]
        count = picks.sum(axis=1)
        # An untried action is greedy only because of its initial value.
        guessed = (count > 0) & ~(picks & (self.tries > 0)).any(axis=1) & (not sheet.improves)
        tied = guessed & (count > 1)
        wrong = wrong & ~tied
        # A tie that the learner has yet to break would crowd a small cell, and tell little.
        shown = ~((tied & (form.height < 3)) | (wrong & (count > 1) & (form.height == 1)))
        chosen = shown * (picks @ (1 << np.arange(picks.shape[1])))
        pens = 2 * (shown & (count == len(ARROWS))) + (faded | guessed)
        V = np.zeros(n) if sheet.V is None else sheet.V[states]
        changed = states == (sheet.seen.changed if sheet.seen else None)
        marks, arrows, route = grid_marks.landmarks(frame.world), _arrows(self.grid), self.route
        columns = (  # the fields of Cell
            heat.shades(np.where(visited | heat.errors, V, 0)),
            ["dim soft" if x else "text bold" for x in faded.tolist()],
            [arrows[bits] for bits in chosen.tolist()],
            [_PENS[i] for i in pens.tolist()],
            (wrong & shown).tolist(),
            [marks.get(place, "") for place in places],
            [found.get(place, tokens.NOTHING) for place in places],
            changed.tolist(),
            [sheet.style if s in route else "" for s in states.tolist()],
            (states == frame.display.selected).tolist(),
        )
        cells = map(Cell._make, zip(*columns, strict=True))
        if self.fours:
            stamps = map(actions_cell, cells, self._sides(heat, changed), repeat(form))
        else:
            stamps = map(
                value_cell, cells, [None] * n if sheet.V is None else V.tolist(), repeat(form)
            )
        return dict(zip(places, stamps, strict=True))

    def _sides(self, heat: Heat, changed: Bools) -> Iterator[tuple[Side, ...]]:
        """For each state in view, a side for each move."""
        sheet, mdp, moves = self.sheet, self.frame.world.mdp, self.grid.directions
        assert sheet.Q is not None
        Q, updated = sheet.Q[self.pairs].ravel(), np.zeros(self.pairs.shape, dtype=bool)
        if sheet.seen and changed.any():
            action = getattr(sheet.seen.update, "action", None)
            updated[changed] = [mdp.action_name(a) == action for a in self.pairs[changed][0]]
        tried = (self.tries > 0).ravel().tolist()
        sides = zip(cycle(moves), Q.tolist(), heat.shades(Q), tried, updated.ravel().tolist())
        return zip(*[map(Side._make, sides)] * len(moves), strict=True)


@weak_cache(1)
def _arrows(grid: Grid) -> list[str]:
    """The arrows of every set of actions. Bit i of the index stands for action i."""
    bits = {move: 1 << i for i, move in enumerate(grid.directions)}
    return [
        "".join(arrow for move, arrow in ARROWS.items() if chosen & bits.get(move, 0))
        for chosen in range(1 << len(bits))
    ]
