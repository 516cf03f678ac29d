"""Episodes typed as paths: "2 1 1 goal", or "2:left 1:left=-1 1 goal" where there is doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.errors import InputError
from core.experience.transitions import (
    Experience,
    from_moves,
    noisy,
    outcomes_to,
    paying,
    rewards_of,
    wrong_reward,
)
from core.language import tr
from core.mdp import MDP
from core.options import parse_number, plain
from core.text import clipped
from core.worlds.world import World

_ARROW = r"[-=ー]{0,4}>|[→⇒⟶➔➜;、]"


class Stop(NamedTuple):
    """A state on a path, and what was typed about the move out of it."""

    state: int
    pair: int | None = None
    reward: str | None = None


def parse_paths(world: World, paths: Sequence[str]) -> Experience:
    """One episode for each path. A path may start anywhere, and may stop short of the end."""
    reader = _Reader(world)
    moves: list[tuple[int, float, int]] = []
    ends = []
    for path in paths:
        try:
            moves += _walk(world.mdp, reader.stops(path))
        except InputError as error:
            raise InputError(
                tr("Path {path!r}: {error}", path=clipped(path), error=error)
            ) from None
        ends.append(len(moves))
    pair, reward, next_state = np.reshape(moves, (-1, 3)).T
    return from_moves(pair, reward, next_state, ends)


class _Reader:
    """Splits a path at spaces, arrows and commas, but never inside one of the world's names."""

    def __init__(self, world: World) -> None:
        self.world = world
        names = (*world.base.states, *world.base.actions)
        # Where names hold commas, as a grid's do, only a comma before a space parts two states.
        comma = r",(?=\s|$)" if any("," in name for name in names) else ","
        # "①" is another way to type "1", unless the world has both.
        alike = Counter(plain(name).casefold() for name in set(names))
        twins = [n for n in names if plain(n) != n and alike[plain(n).casefold()] > 1]
        self.twins = "|".join(map(re.escape, sorted(twins, key=len, reverse=True))) or "(?!)"
        self.gap = rf"{_ARROW}|{comma}|\s"
        punctuated = re.compile(rf"{self.gap}|[:=]")
        awkward = [self._plain(name) for name in names if punctuated.search(plain(name))]
        self.awkward = sorted(awkward, key=len, reverse=True)

    def stops(self, path: str) -> list[Stop]:
        world, stops = self.world, list[Stop]()
        for state, action, reward in self._words(self._plain(path)):
            if stops and world.mdp.terminal[stops[-1].state]:
                end = world.mdp.states[stops[-1].state]
                raise InputError(
                    tr("The episode ends in {end!r}, so nothing can follow it.", end=end)
                )
            s = world.state_at(state, int(world.time[stops[-1].state]) + 1 if stops else 0)
            stops.append(Stop(s, world.mdp.pair_index(s, action) if action else None, reward))
        if len(stops) < 2:
            raise InputError(
                tr("It has no move. Give at least two states, with spaces between them.")
            )
        if stops[-1].pair is not None or stops[-1].reward is not None:
            raise InputError(tr("The last move has no end. Add the state that it leads to."))
        return stops

    def _plain(self, text: str) -> str:
        others = rf"(?:(?!{self.twins})\S)+"
        return re.sub(rf"({self.twins})|{others}|\s", lambda m: m[1] or plain(m[0]) or " ", text)

    def _words(self, text: str) -> Iterator[tuple[str, str | None, str | None]]:
        """Each STATE:ACTION=REWARD, with None for a part that is left out."""
        folded = text.casefold()
        present = [re.escape(name) for name in self.awkward if name.casefold() in folded]
        ends = rf"(?=$|{self.gap}|[:=@])"
        whole = "".join(rf"{name}{ends}(?:@\d+)?|" for name in present)
        name = rf"(?:{whole}(?:(?!{self.gap})[^:=])+)"
        word = rf"({name})(?:\s*:\s*({name}))?(?:\s*(?!{_ARROW})=\s*({name}))?"
        for match in re.finditer(rf"{word}|{self.gap}|(.)", text, re.IGNORECASE):
            if match[4]:
                raise InputError(
                    tr("A {sign!r} is out of place. Write STATE:ACTION=REWARD.", sign=match[4])
                )
            if match[1]:
                yield match[1], match[2], match[3]


def _walk(mdp: MDP, stops: list[Stop]) -> list[tuple[int, float, int]]:
    moves = []
    for step in range(1, len(stops)):
        try:
            moves.append(_move(mdp, stops[step - 1], stops[step].state))
        except InputError as error:
            raise InputError(tr("Step {step}: {error}", step=step, error=error)) from None
    return moves


def _move(mdp: MDP, stop: Stop, s2: int) -> tuple[int, float, int]:
    """The one (pair, reward, s′) that takes the agent from this stop to s′."""
    outcomes = outcomes_to(mdp, stop.state, stop.pair, s2)
    if stop.reward is not None:
        if not (paid := paying(mdp, outcomes, parse_number(stop.reward))):
            raise wrong_reward(mdp, outcomes, stop.reward)
        outcomes = paid
    here, there = mdp.states[stop.state], mdp.states[s2]
    actions = list(dict.fromkeys(mdp.action_name(mdp.outcome_pair[o]) for o in outcomes))
    rewards = rewards_of(mdp, outcomes)
    if len(actions) > 1:
        raise InputError(
            tr(
                "The actions {actions:list} can each lead from {here!r} to {there!r}. Name the "
                "action, as in {here}:{first}",
                actions=actions,
                here=here,
                there=there,
                first=actions[0],
            )
        )
    if noisy(mdp, outcomes):
        if stop.reward is None:
            raise InputError(
                tr(
                    "The move from {here!r} to {there!r} can pay any number. Name the reward, as "
                    "in {here}:{action}=0.5",
                    here=here,
                    there=there,
                    action=actions[0],
                )
            )
        return mdp.outcome_pair.item(outcomes[0]), parse_number(stop.reward), s2
    if len(rewards) > 1:
        raise InputError(
            tr(
                "The move from {here!r} to {there!r} can pay {rewards:list}. Name the reward, as "
                "in {here}:{action}={first}",
                here=here,
                there=there,
                rewards=rewards,
                action=actions[0],
                first=rewards[0],
            )
        )
    return mdp.outcome_pair.item(outcomes[0]), mdp.reward.item(outcomes[0]), s2
