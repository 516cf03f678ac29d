"""A grid as heat maps: one for each learner and, where there is room, the exact one beside them."""

import numpy as np

from core import World
from core.language import current, tr
from core.worlds.layouts import MOVES, Grid
from tui.view.draw.canvas import Canvas, Span
from tui.view.frame import Frame
from tui.view.pictures import digits, grid_marks, sheets, tokens
from tui.view.pictures.base import Picture, layout_of
from tui.view.pictures.grid_actions import GREEDY, room_for_a_side
from tui.view.pictures.grid_cell import BOLD_ARROWS, Format
from tui.view.pictures.grid_map import Map, Position
from tui.view.pictures.grid_plan import ACTION_VALUES, LARGE, plan
from tui.view.pictures.heat import Heat, draw_key, draw_title
from tui.wording import TARGETS, aim_name, estimate


class GridPicture(Picture):
    layers = (*sheets.LAYERS, ACTION_VALUES)

    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        grid, fours = layout_of(frame.world, Grid), frame.display.view == ACTION_VALUES
        layer, more = (ACTION_VALUES, 7) if fours else ("estimate", 3)
        fit = plan(frame, grid, layer, width, height)
        if not fit.complete:  # a few rows more are worth taking, if they show all
            taller = plan(frame, grid, layer, width, height + more)
            fit = taller if taller.complete or fours else fit
        elif large and fit.height == 1:  # or if they give the arrows a line of their own
            taller = plan(frame, grid, layer, width, height + more)
            fit = taller if taller.height > 1 else fit
        most = fit.lines + (fit.key == 1 and width < 150)
        # Without numbers in the cells, the legend has the start's values to give as well.
        return (most if fit.width < 6 and fit.height == 1 and most <= height else fit.lines), most

    def draw(
        self, canvas: Canvas, frame: Frame, layer: str, cursor: Position | None = None
    ) -> None:
        """With a `cursor`, that cell is marked, and a click on any runs `point(row, column)`."""
        fours = layer == ACTION_VALUES
        if not fours and self.conceals(canvas, frame, layer):
            return
        grid = layout_of(frame.world, Grid)
        fit = plan(frame, grid, layer, canvas.width, canvas.height)
        shown = fit.sheets
        if layer != "error":
            shown = [sheets.with_lookahead(frame, sheet, fours) for sheet in shown]
        maps = [Map(frame, grid, sheet, fit, fours, cursor) for sheet in shown]
        sound = [m for m in maps if not (m.sheet.seen and m.sheet.seen.diverged)] or maps
        heat = Heat.of(np.concatenate([m.values for m in sound]), errors=layer == "error")
        plain = Format(
            fit.width, fit.height, layer != "error", canvas.ascii_only, language=current()
        )

        room = canvas.width - fit.overview
        wide, tall = fit.columns * fit.width, fit.rows * fit.height + fit.extra
        gap = min(4, (room - fit.across * wide) // max(fit.across - 1, 1))
        top = max(0, canvas.height - fit.lines) // 2
        for i, each in enumerate(maps):
            down, across = divmod(i, fit.across)
            abreast = min(fit.across, len(maps) - down * fit.across)
            left = max(0, room - abreast * (wide + gap) + gap) // 2
            part = canvas.part(left + across * (wide + gap), top + down * tall, height=tall)
            titled = wide if fit.across > 1 else max(wide, min(part.width, 40))
            draw_title(part.part(width=titled), _title(each), each.note)
            form = _with_numbers(plain, heat, each, digits.allowed(canvas, frame))
            each.draw(part.part(0, 1, wide), heat, form)
        if fit.overview:
            main = next((m for m in maps if m.sheet.seen is frame.focus), maps[0])
            part = canvas.part(room + 1, top, height=tall)
            grid_marks.draw_overview(part, frame, main.rows, main.columns, main.place)
        if frame.display.paper:  # only the signs that are characters
            key = tokens.key(frame, shown, None)
        else:
            key = [heat.legend(canvas), *_key(frame, maps, BOLD_ARROWS["→"] if form.large else "→")]
            key[1:1] = [] if plain.room or fours else [_at_start(frame, shown)]
        draw_key(canvas.part(0, top + fit.lines - fit.key, height=2), key)

    def neighbour(self, world: World, s: int, direction: str) -> int:
        """The next state that way, across any wall."""
        grid, place = layout_of(world, Grid), int(world.place[s])
        (row, column), (down, right) = grid.positions[place].tolist(), MOVES[direction]
        line, at = (grid.cells[:, column], row) if down else (grid.cells[row], column)
        ahead = line[at :: down + right][1:]
        return s - place + next((int(other) for other in ahead if other >= 0), place)

    def arrows(self, world: World, s: int) -> dict[str, str]:
        names = dict(zip(layout_of(world, Grid).directions, world.base.actions, strict=True))
        return {key: names[MOVES[key]] for key in ("left", "up", "down", "right")}


def _title(shown: Map) -> list[Span]:
    """With action values, V* becomes Q*, and so on."""
    title = shown.sheet.title
    for target in TARGETS if shown.fours else ():
        title = [(x.replace(aim_name(target), aim_name(target, "Q")), style) for x, style in title]
    return title


def _with_numbers(form: Format, heat: Heat, shown: Map, large: bool) -> Format:
    """How a map writes its values. `heat` is that of all the maps; `large` allows large digits."""
    # Each map has its own decimals, so that huge estimates do not round the exact values.
    own = Heat.of(shown.values, heat.errors)
    if shown.fours:
        return form._replace(places=own.places_in(room_for_a_side(form)))
    form = form._replace(sign=heat.errors or (not form.room and heat.low < 0 < heat.high))
    if form.height >= LARGE and large:
        # To fit large digits one decimal may go, if another remains.
        for places in range(heat.places, max(heat.places - 1, min(heat.places, 1)) - 1, -1):
            ends = (f"{x:{'+' * form.sign}.{places}f}" for x in (heat.low, heat.high))
            if all(digits.fitted(end, form.width - 1) for end in ends):
                return form._replace(places=places, large=True)
    tight = form.height == 1 and form.width == 6 and form.arrows  # decimals would touch the next
    places = own.places_in(min(form.room - tight, max(form.width - 2, 5)))
    crowded = form.height == 1 and form.arrows  # then two digits will do
    return form._replace(places=min(places, max(own.places - 1, 1)) if crowded else places)


def _at_start(frame: Frame, shown: list[sheets.Sheet]) -> list[Span]:
    """Where cells are too small for numbers, the one that matters most: the start's value."""
    s, entry = int(frame.world.mdp.start.argmax()), [(tr("V(start)"), "dim")]
    exact = [sheets.reference(frame)] if frame.shows("exact") else []
    for sheet in [*(x for x in shown if x.seen), *exact]:
        if sheet.V is not None:
            entry.append((f"  {sheet.name} {estimate(sheet.V[s], 1)}", f"{sheet.style} bold"))
    return entry


def _key(frame: Frame, maps: list[Map], arrow: str) -> list[list[Span]]:
    """What a newcomer needs most comes first."""
    first, shown = maps[0], [m.sheet for m in maps]
    signs = tokens.key(frame, shown, None)
    entries = [*reversed(signs)]
    entries[1:1] = grid_marks.key(frame, first.plan, first.rows, first.columns)
    if routed := [m.sheet for m in maps if m.route and not m.fours]:
        path = tr(" its path") if routed[0].follows else tr(" greedy path")
        entries.append([(f" {arrow} ", f"ground bold on-{routed[0].style}"), (path, "dim")])
    if first.fours:
        entries.insert(0, [(tr("underlined"), GREEDY), (tr(": best move"), "dim")])
    elif any(sheet.follows for sheet in shown):
        greedy = tr(" and ").join(sheet.name for sheet in shown if sheet.improves)
        said = tr(" policy; greedy in {names}", names=greedy) if greedy else tr(" policy")
        entries.append([(arrow, "bold"), (said, "dim")])
    elif any(sheet.policy is not None for sheet in shown):
        entries.append([(arrow, "bold"), (tr(" greedy move"), "dim")])
    if any(sheet.seen for sheet in shown):
        entries.append([("  ", tokens.CHANGED), (tr(" just updated"), "dim")])
    if not first.fours:
        trail = tokens.STEP if first.plan.height > 1 else ("__", "")
        entries += [entry for entry in tokens.key(frame, shown, trail) if entry not in signs]
    if any(np.isfinite(m.visits).any() for m in maps):
        entries.append([(tr("faint: hardly visited"), "dim soft")])
    return entries
