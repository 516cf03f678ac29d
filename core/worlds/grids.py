"""What grid worlds share: a map of characters, four moves, and the chance of slipping."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.arrays import Bools, Floats, Ints, frozen
from core.errors import InputError
from core.language import tr
from core.mdp import MDP, check_size
from core.options import Option
from core.worlds.layouts import DONE, EXIT, MOVES, START, WALL, Grid
from core.worlds.maps import FLOOR, Cell, GridMap
from core.worlds.outcomes import Columns, columns

SLIP = Option("slip", 0.0, "the chance of moving sideways, half of it each way", 0, 1)
GUSTS = Option("gusts", 0.0, "the chance that a wind is 1 weaker or stronger", 0, 1)
_INTENDED_THEN_SIDEWAYS = np.array([[0, 2, 3], [1, 2, 3], [2, 0, 1], [3, 0, 1]])


def read_marks(rows: Sequence[Sequence[str]]) -> NDArray[np.str_]:
    """Rows of equal length, each a string or a list of marks, with "" for the floor."""
    marks = np.array(rows)
    marks = marks if marks.ndim == 2 else marks.view("U1").reshape(len(rows), -1)
    marks[marks == FLOOR] = ""
    return marks


def lay_out(marks: NDArray[np.str_], kinds: Mapping[str, Cell]) -> Grid:
    """Number the cells that can be stood on."""
    jumps = {mark: kind.to for mark, kind in kinds.items() if kind.to is not None}
    stood_on = ~np.isin(marks, [WALL, *(mark for mark in jumps if not kinds[mark].leaving)])
    limits.check("states", int(stood_on.sum()), limits.STATES)
    cells = np.where(stood_on, stood_on.cumsum().reshape(marks.shape) - 1, -1)
    rewards = {mark: kind.reward for mark, kind in kinds.items() if kind.reward is not None}
    return Grid(cells=frozen(cells), marks=frozen(marks), rewards=rewards, jumps=jumps)


def marked(grid: Grid, marks: Iterable[str]) -> Bools:
    """For each state, whether its cell has one of these marks."""
    return np.isin(grid.state_marks, list(marks))


def targets(grid: Grid) -> tuple[Ints, Ints, Bools]:
    """[state, move]: the row and column that it leads to, and whether a wall or edge is hit."""
    here = grid.positions.T[:, :, None]
    row, column = here + np.array(grid.directions).T[:, None, :]
    blocked = np.pad(grid.walls, 1, constant_values=True)[row + 1, column + 1]
    return np.where(blocked, here[0], row), np.where(blocked, here[1], column), blocked


def _outcomes(moveless: Bools, next_state: Ints, reward: Floats, drawn: GridMap) -> Columns:
    """The outcomes of each action, given what each move does: [state, move, gust]."""
    moves = _INTENDED_THEN_SIDEWAYS[:, : 3 if drawn.slip else 1]
    slips, gusts = ([1 - p, p / 2, p / 2] for p in (drawn.slip, drawn.gusts))
    chances = np.outer(slips[: moves.shape[1]], gusts[: next_state.shape[2]]).ravel()
    shape = len(moveless), len(MOVES), len(chances)
    return columns(
        ~moveless[:, None, None],
        next_state=next_state[:, moves].reshape(shape),
        probability=chances,
        reward=reward[:, moves].reshape(shape),
    )


def grid_mdp(grid: Grid, table: Columns, terminal: Bools, gamma: float = 1.0) -> MDP:
    """States are named ROW,COLUMN. Episodes start on an S, or anywhere if there is none."""
    rows, width = grid.cells.shape
    left, right = [f"{r}," for r in range(rows)], [str(c) for c in range(width)]
    start = marked(grid, START)
    states = [left[r] + right[c] for r, c in zip(*grid.positions.T.tolist(), strict=True)]
    if grid.exits:
        states[-1] = DONE
    return MDP.from_arrays(
        states=states,
        actions=[*MOVES, EXIT] if grid.exits else list(MOVES),
        **table,
        terminal=np.flatnonzero(terminal),
        start=start if start.any() else None,
        gamma=gamma,
    )


def map_world(
    rows: Sequence[Sequence[str]], kinds: Mapping[str, Cell], **rules: Any
) -> tuple[MDP, Grid]:
    """The world that a map describes. The rules are the other fields of a GridMap."""
    return build_map(GridMap(read_marks(rows), kinds, **rules))


def build_map(drawn: GridMap) -> tuple[MDP, Grid]:
    kinds, slip = drawn.kinds, drawn.slip
    grid = replace(lay_out(drawn.marks, kinds), wind=drawn.wind, map=drawn)
    terminal = marked(grid, [mark for mark, kind in kinds.items() if kind.terminal])
    exits = tuple(mark for mark, kind in kinds.items() if kind.exit and (grid.marks == mark).any())
    moveless = terminal | marked(grid, exits)
    if moveless.all():
        raise InputError(tr("The map has no cell to move from."))
    check_size(
        len(terminal),
        int((~terminal).sum()) * len(MOVES) * (3 if slip else 1) * (3 if drawn.wind else 1),
    )
    table = _outcomes(moveless, *_moves(grid, drawn, exits), drawn)
    for i, to in enumerate(grid.jumps.values(), 1):
        landing = marked(grid, [to])
        landings = np.flatnonzero(landing if landing.any() else ~terminal)
        table = _jump(table, -i, landings, len(terminal))
    if exits:
        table = _with_exits(table, grid, exits)
        grid, terminal = replace(grid, exits=exits), np.append(terminal, True)
    mdp = grid_mdp(grid, table, terminal, drawn.gamma)
    if drawn.start is not None:
        mdp = mdp.starting_in(mdp.state_index(drawn.start))
    return mdp, grid


def _with_exits(table: Columns, grid: Grid, exits: Sequence[str]) -> Columns:
    """Give each exit cell its one action, which leads to a new last state."""
    cells = np.flatnonzero(marked(grid, exits))
    pays = [grid.rewards.get(mark, 0.0) for mark in grid.state_marks[cells].tolist()]
    return Columns(
        state=np.append(table["state"], cells),
        action=np.append(table["action"], np.full(len(cells), len(MOVES))),
        next_state=np.append(table["next_state"], np.full(len(cells), len(grid.positions))),
        probability=np.append(table["probability"], np.ones(len(cells))),
        reward=np.append(table["reward"], pays),
    )


def _moves(grid: Grid, drawn: GridMap, exits: Sequence[str]) -> tuple[Ints, Floats]:
    """[state, move, gust]: the cell that it enters, and its reward."""
    left = [mark for mark, kind in drawn.kinds.items() if kind.leaving]
    pays = np.full(grid.cells.shape, float(drawn.step_reward))
    for mark, reward in grid.rewards.items():
        pays[grid.marks == mark] = drawn.step_reward if mark in (*exits, *left) else reward
    # Until the jumps are made, a cell that sends the agent on has a negative number of its own.
    jumps = {mark: -i for i, mark in enumerate(grid.jumps, 1)}
    numbers = grid.cells.copy()
    for mark in jumps.keys() - left:
        numbers[grid.marks == mark] = jumps[mark]
    row, column, blocked = _blown(grid) if grid.wind else (x[..., None] for x in targets(grid))
    next_state, rewards = numbers[row, column], pays[row, column]
    if drawn.bump != "cell":
        rewards[blocked] = drawn.step_reward if drawn.bump == "step" else drawn.bump
    for mark in left:
        next_state[marked(grid, [mark])] = jumps[mark]
        rewards[marked(grid, [mark])] = grid.rewards.get(mark, drawn.step_reward)
    return next_state, rewards


def _blown(grid: Grid) -> tuple[Ints, Ints, Bools]:
    """`targets` in a wind: the usual one, a weaker and a stronger. The agent moves sideways, and
    then up or down by its move and the wind together, as far as the walls let it."""
    from_row, from_column = grid.positions.T[:, :, None, None]
    wind = np.array(grid.wind)[from_column]  # that of the column which the agent leaves
    down = np.array(grid.directions)[:, :1] - wind - (wind > 0) * np.array([0, -1, 1])
    row, column = from_row + 0 * down, targets(grid)[1][..., None] + 0 * down
    walls = np.pad(grid.walls, 1, constant_values=True)
    for k in range(min(int(np.abs(down).max()), len(walls))):
        ahead = row + np.sign(down)
        row = np.where((k < np.abs(down)) & ~walls[ahead + 1, column + 1], ahead, row)
    return row, column, (row == from_row) & (column == from_column)


def _jump(table: Columns, number: int, landings: Ints, n_states: int) -> Columns:
    """Share each outcome that enters the cell `number` evenly among the landings."""
    jumping = table["next_state"] == number
    copies = np.where(jumping, len(landings), 1)
    check_size(n_states, int(copies.sum()))
    next_state = table["next_state"].repeat(copies)
    next_state[jumping.repeat(copies)] = np.tile(landings, int(jumping.sum()))
    return Columns(
        state=table["state"].repeat(copies),
        action=table["action"].repeat(copies),
        next_state=next_state,
        probability=(table["probability"] / copies).repeat(copies),
        reward=table["reward"].repeat(copies),
    )


def slip_of(default: float, step: float = SLIP.step) -> Option:
    """The parameter `slip`, with a world's own default."""
    return replace(SLIP, default=default, step=step)


def step_reward_of(default: float) -> Option:
    """The parameter `step_reward`, with a world's own default."""
    step = 0.01 if abs(default) < 0.5 else 0.5
    return Option("step_reward", default, "the reward for an ordinary move", step=step)
