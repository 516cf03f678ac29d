"""`World.from_arrays` and the other ways to make a world from Python. See docs/own-world.md."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

from core.arguments import checked
from core.errors import require_extra
from core.language import later
from core.mdp import MDP
from core.worlds.common import GAMMA, Built
from core.worlds.layouts import Layout


class Constructors(ABC):
    """Each imports its reader only when it is called, to keep the start quick."""

    @classmethod
    @abstractmethod
    def _fixed(
        cls,
        name: str,
        about: str,
        built: Built,
        notes: Sequence[str] = (),
        left_out: frozenset[str] = frozenset(),
        **settings: Any,
    ) -> Self:
        """A world that has no parameters."""

    @classmethod
    @checked
    def from_arrays(
        cls,
        P: Any,
        R: Any,
        gamma: float = 1.0,
        *,
        order: str | None = None,
        states: Iterable[object] | None = None,
        actions: Iterable[object] | None = None,
        start: Any = None,
        terminal: Any = None,
    ) -> Self:
        """From P[a, s, s′], dense or a list of sparse matrices; with order="sas", P[s, a, s′].

        R is R[s], R[s, a] or shaped as P. A reward of −inf bars the action.
        """
        from core.worlds.given.arrays import IN_DOUBT, mdp_from_arrays, order_in_doubt

        mdp = mdp_from_arrays(P, R, order, states, actions, start, terminal)
        notes = [IN_DOUBT] if order is None and order_in_doubt(P) else []
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return cls._fixed("arrays", later("The arrays P and R."), _built(mdp, gamma), notes)

    @classmethod
    @checked
    def from_dict(
        cls, P: Any, gamma: float = 1.0, *, start: Any = None, terminal: Any = None
    ) -> Self:
        """From P[s][a], a list of (probability, s′, reward), with or without Gymnasium's done."""
        from core.worlds.given.nested import mdp_from_dict

        mdp = mdp_from_dict(P, start, terminal)
        return cls._fixed("table", "The table P.", _built(mdp, gamma))

    @classmethod
    @checked
    def from_function(
        cls,
        outcomes: Callable[[Any, Any], Iterable[Any]],
        start: Any,
        actions: Any,
        gamma: float = 1.0,
    ) -> Self:
        """`outcomes(s, a)` yields (probability, s′, reward), and `actions(s)` lists the actions.

        The states are found by search from `start`. One with no actions is terminal.
        """
        from core.worlds.given.nested import mdp_from_function

        mdp = mdp_from_function(outcomes, start, actions)
        return cls._fixed("function", "The outcomes of a function.", _built(mdp, gamma))

    @classmethod
    @checked
    def from_gym(cls, env: Any, gamma: float | None = None) -> Self:
        """From an environment object with a table P. It is reset and played, but not closed."""
        require_extra("from_gym", "gym")
        from core.worlds.gym import read_given_env

        name, built = read_given_env(env)
        return cls._fixed(name, later("A Gymnasium environment."), built, gamma=gamma)

    @classmethod
    @checked
    def from_experience(cls, rows: Any, gamma: float = 1.0) -> Self:
        """The model counted from a log: a CSV file, a DataFrame, or a list of (s, a, r, s′)."""
        from core.worlds.given.records import read_records
        from core.worlds.given.tables import COUNTED, counted_model

        mdp, notes, left_out = counted_model(read_records(rows))
        return cls._fixed("log", COUNTED, _built(mdp, gamma), notes, left_out)


def _built(mdp: MDP, gamma: float) -> Built:
    return Built(replace(mdp, gamma=float(GAMMA.parse(gamma))), Layout())
