"""Any MDP as a world file: a table of transitions, with every digit of its numbers."""

import json
from collections.abc import Iterator
from os import PathLike, fspath

import numpy as np

from core import limits
from core.errors import InputError
from core.files import new_file
from core.mdp import MDP
from core.toml_files import FORMAT
from core.worlds.names import checked_name


def write_world(
    path: str | PathLike[str], mdp: MDP, name: str, horizon: int | None, replace: bool
) -> None:
    if not (isinstance(path, str | PathLike) and fspath(path).lower().endswith(".toml")):
        raise InputError(f"A world file's name ends in .toml, which {str(path)[:60]!r} does not.")
    if mdp.noise is not None:
        raise InputError("A world file cannot hold rewards with normal noise.")
    with new_file(path, replace=replace) as draft, draft.open("wb") as file:
        for line in _lines(mdp, name, horizon):
            file.write(f"{line}\n".encode())
            if file.tell() > limits.FILE_BYTES:
                most = limits.FILE_BYTES >> 20
                raise InputError(f"This world is too large for a file, whose limit is {most} MB.")


def _lines(mdp: MDP, name: str, horizon: int | None) -> Iterator[str]:
    states, actions = ([*map(_quoted, names)] for names in (mdp.states, mdp.actions))
    yield f"format = {FORMAT}\nname = {_quoted(name)}\ngamma = {mdp.gamma!r}"
    if horizon is not None:
        yield f"horizon = {horizon}"
    if mdp.counted:
        yield f"counted = {mdp.counted}  # the logged moves that these chances were estimated from"
    chances = (f"{states[s]} = {p!r}" for s, p in enumerate(mdp.start.tolist()) if p)
    yield f"states = [{', '.join(states)}]\nstart = {{ {', '.join(chances)} }}"
    yield f"terminal = [{', '.join(states[s] for s in np.flatnonzero(mdp.terminal).tolist())}]"
    yield "transitions = ["
    for pair, (s, a) in enumerate(zip(mdp.pair_state, mdp.pair_action, strict=True)):
        for o in mdp.outcomes(pair):
            to = states[mdp.next_state[o]]
            yield (
                f"  {{ from = {states[s]}, action = {actions[a]}, to = {to}, "
                f"probability = {mdp.probability.item(o)!r}, reward = {mdp.reward.item(o)!r} }},"
            )
    yield "]"


def _quoted(name: str) -> str:
    if checked_name(name) != name:
        raise InputError(f"A world file would not keep the name {name[:60]!r} as it is. Rename it.")
    return json.dumps(name, ensure_ascii=False)
