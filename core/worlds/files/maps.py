"""A world file that draws a map."""

import unicodedata
from collections.abc import Mapping

from core import limits
from core.errors import InputError, unknown
from core.language import tr
from core.mdp import MDP
from core.options import Option, plain
from core.toml_files import LONGEST_TEXT, at, convert
from core.worlds.files.parameters import Parameters, value_of
from core.worlds.files.schema import (
    Amount,
    Builder,
    CellKind,
    Map,
    WorldFile,
    repeats,
)
from core.worlds.grids import GUSTS, SLIP, map_world, step_reward_of
from core.worlds.layouts import START, WALL, Grid
from core.worlds.maps import FLOOR, Cell
from core.worlds.names import checked_name, remark

_KINDS_OF_CELL = 200  # each takes a pass over the whole map
_WIND = 100  # as does each cell that it blows


def read_map(file: WorldFile, parameters: Parameters, gamma: float) -> tuple[Builder, list[str]]:
    grid = file.grid
    assert grid is not None
    for key, instead in (
        ("start", tr("Put S on the map.")),
        ("terminal", tr("Give a cell terminal = true under [grid.cells].")),
        ("states", tr("Its states are its cells.")),
        ("counted", tr("Only a table can be counted from a log.")),
        ("layout", tr("It is drawn as a grid.")),
    ):
        if getattr(file, key) not in ([], None):
            raise InputError(
                tr("A map does not take the key {key}. {instead}", key=key, instead=instead)
            )
    with at("grid"):
        slip = _setting(SLIP, grid.slip, parameters)
        step_reward = _setting(step_reward_of(0.0), grid.step_reward, parameters)
        limits.check("kinds of cell", len(grid.cells), _KINDS_OF_CELL)
        kinds = {}
        for mark, given in grid.cells.items():
            with at(f"cells: {mark!r:.60}"):
                kinds[checked_name(mark)] = _kind(mark, convert(given, CellKind), parameters)
        with at("map"):
            rows = _rows(grid.map, {FLOOR, WALL, START, *kinds})
        for mark, kind in kinds.items():
            with at(f"cells: {mark!r}: to"):
                _check_landing(kind.to, kinds, rows)
        _check_wind(grid, len(rows[0]))
        gusts = _setting(GUSTS, grid.gusts, parameters) if grid.wind else None
        with at("bump"):
            bump = grid.bump if isinstance(grid.bump, str) else parameters.amount(grid.bump)
    parameters.use([gusts])
    drawn = set("".join(rows))
    parameters.use([slip, step_reward, *(kinds[mark].reward for mark in drawn & kinds.keys())])
    notes = remark(
        tr("Defined under cells, but not on the map"), (m for m in kinds if m not in drawn)
    )

    def build(values: Mapping[str, float]) -> tuple[MDP, Grid]:
        cells = {
            mark: Cell(
                None if k.reward is None else value_of(k.reward, values),
                k.terminal,
                k.to,
                k.exit,
                k.leaving,
            )
            for mark, k in kinds.items()
        }
        return map_world(
            rows,
            cells,
            step_reward=values[step_reward],
            slip=value_of(slip, values),
            gamma=gamma,
            bump=bump,
            wind=tuple(grid.wind),
            gusts=0.0 if gusts is None else values[gusts],
            start=grid.start,
        )

    return build, [*notes, *repeats("cells", map(checked_name, grid.cells))]


def _setting(option: Option, given: Amount | None, parameters: Parameters) -> str:
    """The name of the parameter that holds slip or step_reward: its own, unless it names one."""
    name, probability = option.name, option in (SLIP, GUSTS)
    with at(name):
        amount = parameters.amount(given or 0.0, probability=probability)
        if isinstance(amount, str):
            return amount
        if name not in parameters:
            parameters.add(option, amount)
        elif given is not None:
            raise InputError(tr("It is given here and under parameters. Keep one of the two."))
        return str(parameters.amount(name, probability=probability))


def _kind(mark: str, kind: CellKind, parameters: Parameters) -> CellKind:
    if len(checked_name(mark)) != 1 or mark.strip() in (FLOOR, WALL, ""):
        raise InputError(
            tr(
                "A cell is named by one character, other than {floor} and {wall}.",
                floor=FLOOR,
                wall=WALL,
            )
        )
    if kind.exit and kind.terminal:
        raise InputError(
            tr("A cell ends the episode on entry (terminal) or one action later (exit), not both.")
        )
    if (kind.terminal or kind.exit) and kind.to is not None:
        raise InputError(tr("A cell cannot both end the episode and send the agent on."))
    if kind.leaving and kind.to is None:
        raise InputError(tr("leaving needs to: where a move out of the cell lands."))
    if mark.strip() == START and (kind.terminal or kind.exit or kind.to is not None):
        raise InputError(tr("S is the start, so it takes only a reward."))
    with at("reward"):
        reward = None if kind.reward is None else parameters.amount(kind.reward)
    to = START if kind.to is not None and kind.to.strip().casefold() == "start" else kind.to
    return CellKind(reward, kind.terminal, to, kind.exit, kind.leaving)


def _check_wind(grid: Map, width: int) -> None:
    if grid.gusts is not None and not grid.wind:
        raise InputError(tr("gusts would have no effect, since there is no wind."))
    if grid.wind and (len(grid.wind) != width or not all(0 <= x <= _WIND for x in grid.wind)):
        raise InputError(
            tr(
                "wind needs a number from 0 to {most} for each of the {width} columns.",
                most=_WIND,
                width=width,
            )
        )


def _check_landing(to: str | None, kinds: Mapping[str, CellKind], rows: list[str]) -> None:
    if to in (None, START):
        return
    on_map = [m for m, kind in kinds.items() if kind.to is None and any(m in row for row in rows)]
    if to not in on_map:
        raise unknown("place to land", str(to), ["start", *on_map])


def _rows(drawn: str | list[str], known: set[str]) -> list[str]:
    """The map's rows, without indentation, blank lines, or spaces set between all the cells."""
    text = unicodedata.normalize("NFC", drawn if isinstance(drawn, str) else "\n".join(drawn))
    limits.check("characters", len(text), LONGEST_TEXT)
    full_width = {ord(c): plain(c) for c in set(text) - known if plain(c) in known}
    rows = [row for line in text.translate(full_width).split("\n") if (row := line.strip())]
    if not rows:
        raise InputError(tr("It is empty."))
    if not any(row[1::2].strip() for row in rows):
        rows = [row[::2] for row in rows]
    for r, row in enumerate(rows):
        if strangers := set(row) - known:
            c = min(row.index(stranger) for stranger in strangers)
            fix = (
                tr("Write {floor} for floor", floor=FLOOR)
                if row[c].isspace()
                else tr("Define it under [grid.cells]")
            )
            raise InputError(
                tr(
                    "Unknown character {mark!r} in cell {r},{c} (row {row} from the top). "
                    "{fix}; so far the map knows {known:list}.",
                    mark=row[c],
                    r=r,
                    c=c,
                    row=r + 1,
                    fix=fix,
                    known=[repr(mark) for mark in sorted(known)],
                )
            )
        if len(row) != len(rows[0]):
            raise InputError(
                tr(
                    "Row {row} from the top has {cells} cells, but the first has {first}.",
                    row=r + 1,
                    cells=len(row),
                    first=len(rows[0]),
                )
            )
    return rows
