"""What the cells of one row mean, after a spreadsheet has had its way with them."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from core.errors import InputError
from core.experience.transitions import outcomes_to, paying, wrong_reward
from core.options import parse_number, plain
from core.spreadsheet import from_cell
from core.worlds.world import World

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def numbers(cell: str) -> set[float]:
    """What a cell may mean as a number: 0,5 is a half, and 1,000 is one or a thousand."""
    text = plain(from_cell(cell))
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    spellings = [text]
    if grouped := _GROUPED.fullmatch(text):
        spellings.append(text.replace(grouped[1], ""))
    found = set()
    for spelling in spellings:
        try:
            found.add(parse_number(spelling.replace(",", ".")))
        except InputError:
            continue
    return found


class Cells:
    """Finds the outcome that a row describes."""

    def __init__(self, world: World) -> None:
        self.world = world

    def outcome(self, cells: Sequence[str], t: int) -> int:
        """The outcome for (state, action, reward, next state). Bare names are at time t."""
        mdp = self.world.mdp
        for column, cell in zip(("state", "action", "reward", "next_state"), cells, strict=True):
            if not cell.strip():
                raise InputError(f"the column {column} is empty.")
        state, action, reward, next_state = cells
        s = _find(state, lambda name: self.world.state_at(name, t), lambda: self._states)
        if mdp.terminal[s]:
            raise InputError(f"{mdp.states[s]!r} is terminal, so no move starts there.")
        pair = _find(action, lambda name: mdp.pair_index(s, name), lambda: self._actions)
        t = int(self.world.time[s]) + 1
        s2 = _find(next_state, lambda name: self.world.state_at(name, t), lambda: self._states)
        outcomes = outcomes_to(mdp, s, pair, s2)
        found = {o for number in numbers(reward) for o in paying(mdp, outcomes, number)[:1]}
        if len(found) > 1:
            raise InputError(f"the reward {reward!r} can be read in two ways. Write it plainly.")
        if not found:
            raise wrong_reward(mdp, outcomes, reward)
        return found.pop()

    @cached_property
    def _states(self) -> dict[float, list[str]]:
        return _by_number(self.world.base.states)

    @cached_property
    def _actions(self) -> dict[float, list[str]]:
        return _by_number(self.world.base.actions)


def _by_number(names: Sequence[str]) -> dict[float, list[str]]:
    """The names that a spreadsheet takes for numbers, and may write back in its own way."""
    numbered: dict[float, list[str]] = {}
    for name in names:
        for number in numbers(name):
            numbered.setdefault(number, []).append(name)
    return numbered


def _find(
    cell: str, index: Callable[[str], int], numbered: Callable[[], dict[float, list[str]]]
) -> int:
    """Look a name up as it is written, or else as the one name of the same number: 1.0 is 1."""
    try:
        return index(from_cell(cell.strip()))
    except InputError:
        names = {name for number in numbers(cell) for name in numbered().get(number, ())}
        if len(names) != 1:
            raise
        return index(names.pop())
