"""What the cells of one row mean, however a spreadsheet has written them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from core import limits
from core.csv_files import Numbers, is_done, numbers
from core.errors import InputError
from core.experience.changed_worlds import CHECK, checksum
from core.experience.transitions import COLUMNS, noisy, outcomes_to, paying, wrong_reward
from core.language import tr
from core.mdp import MDP
from core.spreadsheet import from_cell
from core.worlds.layouts import DONE
from core.worlds.world import World


class Step(NamedTuple):
    move: tuple[int, float, int]  # pair, reward, s′
    s: int
    s2: int
    t: int  # the time at s′
    ends: bool


class Names:
    """A spreadsheet takes some names for numbers, and writes 1 back as 1.0 or 1,00."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = frozenset(names)

    def meant(self, cell: str) -> str:
        """The name as it is written, or else the one name that is the same number."""
        name = from_cell(cell)
        if name in self._names:
            return name
        same = {other for number in numbers(name) for other in self._by_number.get(number, ())}
        return same.pop() if len(same) == 1 else name

    @cached_property
    def _by_number(self) -> dict[float, list[str]]:
        numbered = defaultdict(list)
        for name in self._names:
            for number in numbers(name):
                numbered[number].append(name)
        return numbered


class Cells:
    """Finds the move that a row describes. If episodes are `numbered`, `done` ends none."""

    def __init__(
        self,
        world: World,
        columns: Sequence[str],
        other_worlds: Iterable[World],
        written: Numbers,
        numbered: bool,
    ) -> None:
        self.world, self._columns, self._other_worlds = world, columns, other_worlds
        self._states, actions = Names(world.base.states), Names(world.base.actions)
        self._state = cache(lambda cell, t: world.state_at(self._states.meant(cell), t))
        self._action = cache(actions.meant)
        self._numbers = lru_cache(maxsize=2**14)(numbers)
        self._written, self._numbered = written, numbered
        self._has_done = world.base.states[-1] == DONE and bool(world.base.terminal[-1])
        self._left_out = Names(list(world.blueprint.left_out))

    def step(self, cells: Sequence[str], t: int) -> Step | None:
        """None for a row that is no move of the world. A state without @T is at time t."""
        mdp, time, row = self.world.mdp, self.world.time, self._named(cells)
        done = (self._has_done or not self._numbered) and is_done(row.get("done", ""))
        left_out = self.world.blueprint.left_out
        if left_out and not done and self._left_out.meant(row["next_state"]) in left_out:
            return None
        s = self._state(row["state"], t)
        if mdp.terminal[s]:
            if self.is_idle(cells):
                return None
            raise InputError(
                tr("The state {state!r} is terminal, so no move starts there.", state=mdp.states[s])
            )
        if "action" in row:
            pair = mdp.pair_index(s, self._action(row["action"]))
        elif len(mdp.pairs(s)) == 1:
            pair = mdp.pairs(s)[0]
        else:
            raise InputError(
                tr("There is no column for action, but {state!r} has several.", state=mdp.states[s])
            )
        later = time.item(s) + 1 if self.world.horizon else 0
        s2 = self._state(row["next_state"], later)
        if done and self._has_done and not self.world.base.terminal[self.world.place[s2]]:
            end = self._state(DONE, later)  # where such moves lead, if play can go on from s′
            s2 = end if end in mdp.next_state[mdp.outcomes(pair)] else s2
        paid = self._reward(s, pair, s2, row["reward"], [row.get(CHECK, "")])
        ends = mdp.terminal.item(s2) or (done and not self._numbered)
        return Step((pair, paid, s2), s, s2, time.item(s2), ends)

    def is_idle(self, cells: Sequence[str]) -> bool:
        """Whether the row only stays in a terminal state, as logs of absorbing states do."""
        row = self._named(cells)
        s, s2 = (self.world.place[self._state(row[key], 0)] for key in ("state", "next_state"))
        return bool(s == s2 and self.world.base.terminal[s]) and numbers(row["reward"]) == {0}

    def _named(self, cells: Sequence[str]) -> dict[str, str]:
        row = dict(zip(self._columns, map(str.strip, cells), strict=True))
        if empty := [column for column in COLUMNS if row.get(column) == ""]:
            raise InputError(tr("The column {name} is empty.", name=empty[0]))
        return row

    def _reward(self, s: int, pair: int, s2: int, cell: str, check: Sequence[str]) -> float:
        """What the world pays for this move, or what it paid before or after a change."""
        mdp = self.world.mdp
        try:
            return self._paid_in(mdp, s, pair, s2, cell)
        except InputError:
            names = mdp.states[s], mdp.action_name(pair)
            for r in self._numbers(cell):
                if abs(r) <= limits.MAGNITUDE and checksum(*names, r, mdp.states[s2]) in check:
                    return r
            for other in self._other_worlds:
                with suppress(InputError):
                    return self._paid_in(other.mdp, s, pair, s2, cell)
            raise

    def _paid_in(self, mdp: MDP, s: int, pair: int, s2: int, cell: str) -> float:
        outcomes = outcomes_to(mdp, s, pair, s2)
        found = {o for number in self._numbers(cell) for o in paying(mdp, outcomes, number)[:1]}
        if found and noisy(mdp, outcomes):  # the world pays any number, so the file must tell
            r = self._written.read(cell)
            if not paying(mdp, outcomes, r):
                raise wrong_reward(mdp, outcomes, cell)
            return r
        if len(found) > 1:
            raise InputError(
                tr("The reward {cell!r} can be read in two ways. Write it plainly.", cell=cell)
            )
        if not found:
            raise wrong_reward(mdp, outcomes, cell)
        return float(mdp.reward[found.pop()])
