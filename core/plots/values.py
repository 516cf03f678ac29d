"""The panels that show a world's values and moves, each kind of world in its own terms."""

from collections.abc import Mapping

import numpy as np

from core.arrays import Bools
from core.language import tr
from core.plots.backdrop import Backdrop
from core.plots.panels import Bars, Cell, Curves, Heat, Line, Panel
from core.plots.tables import Table as Table
from core.plots.tables import planes, policy_map
from core.worlds.layouts import WALL, Bandit, Capital, Chain, Grid

MOST_BARS = 24


def value_panels(where: Backdrop, tables: Mapping[str, Table], moves: str) -> list[Panel]:
    """A map for each table, or one chart of them all. `moves` says what the actions shown are.

    With a horizon they show time 0, whose states come first.
    """
    layout, n = where.layout, len(where.states)
    tables, moves = {tr(name): table for name, table in tables.items()}, tr(moves)
    live: list[int] = np.flatnonzero(~where.mdp.terminal[:n]).tolist()
    values = {name: table.V[live] for name, table in tables.items()}
    first = next(iter(tables.values()))
    notes = [tr("At time 0")] * (n < where.mdp.n_states)
    limit = None
    if len(values) > 1:  # one scale of colours for all
        limit = Heat(np.array(list(values.values()))).reach
    if isinstance(layout, Grid):
        return [
            _map(where, layout, name, table, limit, notes, moves) for name, table in tables.items()
        ]
    if isinstance(layout, Bandit) or (len(live) == len(tables) == 1 and first.Q is not None):
        return [_arms(where, live[0], tables, moves, notes)]
    if flat := planes(where):
        limit = limit or (Heat(first.V[None, live]).reach if len(flat) > 1 else None)
        maps: list[Panel | None] = []
        for plane in flat:
            maps += [plane.heat(k, x.V, limit=limit, notes=notes) for k, x in tables.items()]
            maps.append(policy_map(where, plane, first, moves))
        return [x for x in maps if x is not None]
    if not isinstance(layout, Chain | Capital) and len(live) <= MOST_BARS:
        names = [where.states[s] for s in live]
        if first.moves is not None:
            taken = (", ".join(_actions(where, first.moves, s)) for s in live)
            names = [
                f"{name} ({to})" if to else name for name, to in zip(names, taken, strict=True)
            ]
        noun = tr(layout.noun) + f" ({moves})" * (first.moves is not None)
        return [Bars(names, values, x_label=tr("value"), y_label=noun, notes=notes)]
    ordered, places = isinstance(layout, Chain | Capital), np.array(live, dtype=float)
    lines = []
    for i, (name, V) in enumerate(values.items()):
        line = Line(name * (len(values) > 1), places, V, style="line" if ordered else "points")
        is_reference = ordered and i > 0 and name == tr(where.mdp.exact)
        lines.append(line._replace(style="exact") if is_reference else line)
    ticks = None
    if not isinstance(layout, Capital):
        ticks = {float(s): where.states[s] for s in live[:: len(live) // (8 + 4 * ordered) + 1]}
        if first.moves is not None and len(live) <= 7:
            ticks = {float(s): "\n".join([where.states[s], *_actions(where, first.moves, s)])
                     for s in live}  # fmt: skip
            notes = [*notes, tr("Under each: the {moves}", moves=moves)]
    panels: list[Panel] = [
        Curves(lines, x_names=ticks, x_label=tr(layout.noun), y_label=tr("value"), notes=notes)
    ]
    if isinstance(layout, Capital) and first.moves is not None:
        pairs = np.flatnonzero(first.moves & (where.mdp.pair_state < n))
        stakes = layout.stakes[where.mdp.pair_action[pairs]].astype(float)
        line = Line("", where.mdp.pair_state[pairs].astype(float), stakes, style="points")
        panels.append(
            Curves([line], x_label=tr(layout.noun), y_label=tr("stake ({moves})", moves=moves))
        )
    return panels


def _actions(where: Backdrop, moves: Bools, s: int) -> list[str]:
    return [where.mdp.action_name(a) for a in where.mdp.pairs(s) if moves[a]]


def _arms(
    where: Backdrop, s: int, tables: Mapping[str, Table], moves: str, notes: list[str]
) -> Panel:
    """With only one state to act in, show the values of its actions."""
    mdp, first = where.mdp, next(iter(tables.values()))
    arms = np.array(mdp.pairs(s))
    noun = tr("arm") if isinstance(where.layout, Bandit) else tr("action")
    series = {name: table.Q[arms] for name, table in tables.items() if table.Q is not None}
    if len(tables) > 1 or not series:  # a bandit's estimates, beside what they estimate
        series[tr(mdp.exact)] = mdp.reward[mdp.first_outcome[arms]]
    if len(arms) > MOST_BARS:
        places = np.arange(1, len(arms) + 1, dtype=float)
        lines = [Line(name, places, Q, style="points") for name, Q in series.items()]
        return Curves(lines, x_label=noun, y_label=tr("action value"), notes=notes)
    chosen = np.zeros(mdp.n_pairs, bool) if first.moves is None else first.moves
    names = ["* " * bool(chosen[a] and len(arms) > 1) + mdp.action_name(a) for a in arms.tolist()]
    noun += f" (* {moves})" * bool(chosen[arms].any() and len(arms) > 1)
    return Bars(names, series, x_label=tr("action value"), y_label=noun, notes=notes)


def _map(
    where: Backdrop,
    grid: Grid,
    name: str,
    table: Table,
    limit: float | None,
    notes: list[str],
    moves: str,
) -> Heat:
    mdp, stood_on = where.mdp, grid.cells >= 0
    ends = stood_on & mdp.terminal[grid.cells]
    values = np.where(stood_on & ~ends, table.V[grid.cells], np.nan)
    marked = np.argwhere((grid.marks != "") & (grid.marks != WALL)).tolist()
    marks = {(r, c): str(grid.marks[r, c]) for r, c in marked}
    texts = {at: marks.pop(at) for at in list(marks) if ends[at] or not stood_on[at]}
    arrows: dict[Cell, list[Cell]] = {}
    if table.moves is not None:
        shown = table.moves & (mdp.pair_state < len(where.states))
        pairs = np.flatnonzero(shown & (mdp.pair_action < len(grid.directions)))
        cells = grid.positions[mdp.pair_state[pairs]].tolist()
        for (r, c), action in zip(cells, mdp.pair_action[pairs].tolist(), strict=True):
            arrows.setdefault((r, c), []).append(grid.directions[action])
    return Heat(
        values,
        title=name + tr(", with the {moves}", moves=moves) * bool(arrows),
        notes=notes,
        limit=limit,
        texts=texts,
        marks=marks,
        arrows=arrows,
        walls=grid.walls,
    )
