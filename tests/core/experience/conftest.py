import pytest

from core.mdp import MDP, Row
from core.worlds.layouts import Layout
from core.worlds.world import Blueprint


@pytest.fixture
def world_of():
    """A world from rows of (state, action, next state, probability, reward), ending in "end"."""

    def world_of(*rows, **settings):
        mdp = MDP.from_rows([Row(*row) for row in rows], terminal=["end"])
        return Blueprint("test", "", lambda: (mdp, Layout())).make(**settings)

    return world_of


@pytest.fixture
def told():
    """Experience as a list of (state, action, reward, next state, last), by name."""

    def told(world, experience):
        mdp = world.mdp
        return [
            (mdp.states[mdp.pair_state[a]], mdp.action_name(a), r, mdp.states[s2], last)
            for a, r, s2, last in zip(*experience, strict=True)
        ]

    return told
