"""Episodes typed as paths: "2 1 1 goal", or "2:left 1:left=-1 1 goal" where there is doubt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.errors import InputError, listing
from core.experience.transitions import (
    Experience,
    clause,
    from_outcomes,
    outcomes_to,
    paying,
    rewards_of,
    wrong_reward,
)
from core.mdp import MDP
from core.options import parse_number, plain
from core.worlds.world import World

_ARROW = r"[-=ー]*>|[→⇒⟶➔➜;、]"


class Stop(NamedTuple):
    """A state on a path, and what was typed about the move out of it."""

    state: int
    pair: int | None = None
    reward: str | None = None


def parse_paths(world: World, paths: Sequence[str]) -> Experience:
    """One episode for each path. A path may start anywhere, and may stop short of the end."""
    outcomes: list[int] = []
    ends = []
    for path in paths:
        try:
            outcomes += _walk(world.mdp, _stops(world, path))
        except InputError as error:
            shown = path if len(path) <= 60 else f"{path[:60]}…"
            raise InputError(f"In the path {shown!r}, {clause(error)}") from None
        ends.append(len(outcomes))
    return from_outcomes(world.mdp, outcomes, ends)


def _stops(world: World, path: str) -> list[Stop]:
    stops: list[Stop] = []
    for word in _words(world, path):
        t = int(world.time[stops[-1].state]) + 1 if stops else 0
        if stops and world.mdp.terminal[stops[-1].state]:
            end = world.mdp.states[stops[-1].state]
            raise InputError(f"the episode ends in {end!r}, so nothing can follow it.")
        stops.append(_stop(world, word, t))
    if len(stops) < 2:
        raise InputError("there is no move. Give at least two states, with spaces between them.")
    if stops[-1].pair is not None or stops[-1].reward is not None:
        raise InputError("the last move has no end. Add the state that it leads to.")
    return stops


def _words(world: World, path: str) -> list[str]:
    """Split at spaces, arrows and commas, but never inside one of the world's own names."""
    names = {plain(name) for name in (*world.base.states, *world.base.actions)}
    text = plain(path)
    has_commas = any("," in name for name in names)
    gap = re.compile(rf"{_ARROW}|\s|" + (r",(?=\s|$)" if has_commas else ","))
    folded = text.casefold()
    awkward = [name for name in names if gap.search(name) and name.casefold() in folded]
    whole = "".join(
        rf"(?<!\w){re.escape(name)}(?!\w)|" for name in sorted(awkward, key=len, reverse=True)
    )
    return re.findall(rf"(?:{whole}(?!{gap.pattern}).)+", _blank_arrows(text, whole), re.IGNORECASE)


def _blank_arrows(text: str, whole: str) -> str:
    """Turn each arrow into a space, and close up `1 : left`, outside the names in `whole`."""
    pattern = rf"(?P<arrow>{_ARROW})|\s+(?P<colon>:)\s*|(?P<after>:)\s+"
    return re.sub(
        whole + pattern,
        lambda m: {None: m[0], "arrow": " "}.get(m.lastgroup, ":"),
        text,
        flags=re.IGNORECASE,
    )


def _stop(world: World, word: str, t: int) -> Stop:
    """Read STATE, STATE:ACTION or either with =REWARD. A name may itself hold : or =."""
    move, equals, reward = word.rpartition("=")
    readings = [(word, None), (move, reward)] if equals else [(word, None)]
    error = None
    for text, paid in readings:
        for cut in (len(text), *(m.start() for m in re.finditer(":", text[:200]))):
            try:
                s = world.state_at(text[:cut], t)
                pair = world.mdp.pair_index(s, text[cut + 1 :]) if cut < len(text) else None
            except InputError as failure:
                error = failure  # the last reading is the most literal one
            else:
                return Stop(s, pair, paid)
    assert error is not None
    raise error


def _walk(mdp: MDP, stops: list[Stop]) -> list[int]:
    outcomes = []
    for step in range(1, len(stops)):
        try:
            outcomes.append(_outcome(mdp, stops[step - 1], stops[step].state))
        except InputError as error:
            raise InputError(f"step {step}: {clause(error)}") from None
    return outcomes


def _outcome(mdp: MDP, stop: Stop, s2: int) -> int:
    """The one outcome that takes the agent from this stop to s′."""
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
            f"{listing(actions)} can each lead from {here!r} to {there!r}. "
            f"Name the action, as in {here}:{actions[0]}"
        )
    if len(rewards) > 1:
        raise InputError(
            f"the move from {here!r} to {there!r} can pay {listing(rewards)}. "
            f"Name the reward, as in {here}:{actions[0]}={rewards[0]}"
        )
    return outcomes[0]
