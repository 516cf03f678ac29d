"""The arrows of a state diagram, and what is written on each: an action, its odds, its reward."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from rich.cells import chop_cells, set_cell_size

from core import InputError, World
from core.language import current, later, tr
from core.mdp import MDP
from core.options import Value
from core.text import short
from tui.view.cache import weak_cache
from tui.view.draw.canvas import Canvas

LONGEST_ACTION = 20  # cells
SECRET = "?%"  # the odds, while the parameters are hidden
measure = Canvas(0, 0).measure


class Link(NamedTuple):
    """One outcome, of all the actions that share it. States are those of `world.base`."""

    s: int
    s2: int
    actions: frozenset[int]  # their numbers in `mdp.actions`
    pays: float | None  # None if it is a secret
    action: str  # empty where there is nothing to choose
    odds: str  # empty if it is certain
    language: str  # of its labels, which are cached with its route

    @property
    def reward(self) -> str:
        return "?" if self.pays is None else short(self.pays, sign=True) if self.pays else ""

    @property
    def labels(self) -> list[str]:
        """In full, and in brief."""
        brief = joined(self.action, self.odds, self.reward)
        if not (self.action and self.odds):
            return [brief]
        full = later(
            "{action}, chance hidden: {reward}"
            if self.odds == SECRET
            else "{action}, {odds} of the time: {reward}"
        )
        return [tr(full, action=self.action, odds=self.odds, reward=self.reward or 0), brief]


def joined(*words: str) -> str:
    return " ".join(filter(None, words))


@weak_cache(256)
def links_from(world: World, s: int, parameters_shown: bool) -> tuple[Link, ...]:
    base = world.base
    shared: dict[tuple[int, str, float | None], list[int]] = defaultdict(list)
    for a in base.pairs(s):
        for outcome in _outcomes(base, a) if parameters_shown else _secret_outcomes(world, a):
            shared[outcome].append(a)
    return tuple(
        Link(
            s,
            s2,
            frozenset(base.pair_action[pairs].tolist()),
            pays,
            _named(base, pairs),
            odds,
            current(),
        )
        for (s2, odds, pays), pairs in shared.items()
    )


def _named(mdp: MDP, pairs: list[int]) -> str:
    if mdp.n_actions.max() == 1:  # a reward process
        return ""
    if len(pairs) > 2:
        every = len(pairs) == mdp.n_actions[mdp.pair_state[pairs[0]]]
        return tr("any action") if every else tr("{n} actions", n=len(pairs))
    return "/".join(cut(mdp.action_name(a), LONGEST_ACTION) for a in pairs)


def cut(text: str, room: int) -> str:
    """Shortened in the middle, since long names often differ only at the end."""
    if measure(text) <= room:
        return text
    tail = chop_cells(text[::-1], room // 3)[0][::-1] if room >= 6 else ""
    return set_cell_size(text, max(room - 1 - measure(tail), 0)).rstrip() + "…" + tail


def _chances(mdp: MDP, a: int) -> dict[tuple[int, float], float]:
    """p(s′, r | s, a)."""
    chances: dict[tuple[int, float], float] = defaultdict(float)
    for o in mdp.outcomes(a):
        chances[mdp.next_state.item(o), mdp.reward.item(o)] += mdp.probability.item(o)
    return chances


def _outcomes(mdp: MDP, a: int) -> list[tuple[int, str, float | None]]:
    chances = _chances(mdp, a)
    return [(s2, _percent(p) * (len(chances) > 1), r) for (s2, r), p in chances.items()]


def _percent(p: float) -> str:
    return f"{100 * p:.{3 if p < 0.999 else 9}g}%"  # nearly certain must not read as 100%


def _secret_outcomes(world: World, a: int) -> list[tuple[int, str, float | None]]:
    """The same whatever the parameters are: even a missing arrow would show that p is 0 or 1."""
    rewards: dict[int, list[set[float]]] = defaultdict(list)  # by next state, in each variant
    for mdp in [*_variants(world), world.base]:
        chances = _chances(mdp, a)
        for s2 in {s2 for s2, _ in chances}:
            rewards[s2].append({r for to, r in chances if to == s2})
    found: list[tuple[int, float | None]] = []
    for s2, (first, *others) in sorted(rewards.items()):
        fixed = len(first) == 1 and all(other == first for other in others)
        found.append((s2, min(first) if fixed else None))
    return [(s2, SECRET * (len(found) > 1), r) for s2, r in found]


@weak_cache(1)
def _variants(world: World) -> list[MDP]:
    """The world at its defaults, and with each parameter a little above and below its default."""
    usual, found = dict(world.parameters), []

    def add(name: str, value: Value) -> bool:
        with suppress(InputError):
            mdp = world.blueprint.make(**{**usual, name: value}).base
            if mdp.same_shape(world.base):
                found.append(mdp)
                return True
        return False

    for option in world.blueprint.parameters:
        if add(option.name, option.default):
            usual[option.name] = option.default
    del found[:-1]  # only the last has every parameter at its default
    for option in world.blueprint.parameters:
        if isinstance(value := usual[option.name], int | float):
            step = 1 if option.kind == "integer" else 0.001
            add(option.name, value - step)
            add(option.name, value + step)
    return found
