"""A user's plain Python class as a learner. Our tables mirror its estimates, for the screen."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from core.agent import Agent, Aim, Estimates, compilable
from core.errors import InputError, unknown
from core.language import tr
from core.learners.parts.policies import Policy
from core.mdp import MDP
from core.own.agent import OwnAgent
from core.own.signature import Signature
from core.parts import Task, per_class
from core.sampling import RandomAhead
from core.tables import PairTable, StateTable
from core.watching import Watched


class PlainAgent(Agent):
    """`learner_of` makes a subclass for each of the user's classes."""

    source: ClassVar[type]
    changes_settings = False

    stale: bool = False  # whether it has learnt since the tables were brought up to date

    def __init__(self, task: Task) -> None:
        self.rng = RandomAhead(task.seed)
        self._hold(OwnAgent(self.source, task.mdp, task.options, task.seed))
        blank = task._replace(options={})
        if self.follows_policy:
            self.policy = Policy(task)
        if "V" in self.own.tables:
            self.V = StateTable(blank)
        if "Q" in self.own.tables:
            self.Q = PairTable(blank)
        # With V alone, its actions are all that we can know of its policy.
        self.counts_actions = not self.follows_policy and "Q" not in self.own.tables
        if self.counts_actions:
            self.taken, self.shares = np.zeros(task.mdp.n_pairs), np.zeros(task.mdp.n_pairs)
        self.stale = True
        self.refresh()

    def _hold(self, own: OwnAgent) -> None:
        self.own = own
        if own.signature.acts:  # the loop then calls it directly, which saves a call at every step
            vars(self)["act"] = own.act

    @classmethod
    def target_in(cls, mdp: MDP, options: Mapping[str, Any]) -> Aim | None:
        if cls.follows_policy or _declared_target(cls.source):
            return cls.target
        return "optimal" if "Q" in OwnAgent(cls.source, mdp, options, quiet=True).tables else "v_pi"

    def caveats(self) -> list[str]:
        name, said, gamma = self.name, [], self.own.mdp.gamma
        if self.counts_actions:
            said.append(
                tr(
                    "{name} has no Q, so its policy is taken to be its mix of actions so far.",
                    name=name,
                )
            )
        elif not (self.follows_policy or _declared_target(self.source)):
            said.append(
                tr(
                    "{name} is measured against the optimal values. If it learns those of its own "
                    "ε-greedy policy, as SARSA does, put {line} in the class.",
                    name=name,
                    line='target = "on_policy"',
                )
            )
        if gamma != 1 and "gamma" not in self.own.signature.supplied:
            said.append(
                tr(
                    "{name} takes no gamma, but the exact values are for γ = {gamma:g}.",
                    name=name,
                    gamma=gamma,
                )
            )
        return said

    def act(self, s: int) -> int:
        return self.policy.sample(s, self.rng)

    def observe(
        self, s: int, a: int, r: float, s2: int, done: bool, told: bool, ends: bool
    ) -> None:
        self.stale = True
        if self.counts_actions:
            self.taken[self.own.mdp.first_pair[s] + a] += 1
        self.own.learn(s, a, r, s2, done)

    def end_episode(self) -> None:
        self.stale = True
        self.own.end_episode()

    def playing(self) -> AbstractContextManager[None]:
        return self.own.playing()

    def refresh(self) -> None:
        if self.stale:
            for table, values in zip(super().estimates(), self.own.estimates(), strict=False):
                if table is not None:
                    table[:] = values
            self._share_out()
            self.stale = False

    def _share_out(self) -> None:
        """A state that it has not been in gets every action equally often."""
        if self.counts_actions:
            mdp = self.own.mdp
            counts = self.taken + (mdp.per_state(np.add, self.taken) == 0)[mdp.pair_state]
            self.shares[:] = counts / mdp.per_state(np.add, counts)[mdp.pair_state]

    def estimates(self) -> Estimates:
        return super().estimates()._replace(pi=self.shares if self.counts_actions else None)

    def copy(self, clone: Callable[[NDArray[Any]], NDArray[Any]] = np.array) -> Self:
        twin = super().copy(clone)
        twin._hold(self.own.copy())
        return twin

    def check_renumbers(self, listed: Iterable[str] = ()) -> None:
        raise InputError(
            f"{self.name} knows the states by their numbers, so it cannot go on in a world with "
            "other states or actions. Start a new run."
        )

    def adopt(self, new: Self, world_changed: bool) -> None:
        """The user's object goes on as it is. Only a policy that it follows is the world's."""
        if self.follows_policy:
            self.policy = new.policy


class WatchedPlainAgent(Watched, PlainAgent):
    """Each entry that has changed is written to our tables, which note it as any learner's do."""

    def observe(
        self, s: int, a: int, r: float, s2: int, done: bool, told: bool, ends: bool
    ) -> None:
        super().observe(s, a, r, s2, done, told, ends)
        self._mirror(first=s)

    def end_episode(self) -> None:
        super().end_episode()
        self._mirror()

    def _mirror(self, first: int | None = None) -> None:
        mdp, (V, Q) = self.own.mdp, self.own.estimates()
        changes: list[tuple[int, Any, Any, float]] = []
        for s in [] if V is None else _differing(self.V.entries.row, V):  # type: ignore[attr-defined]
            changes.append((s, self.V, s, V[s]))  # type: ignore[index]
        for i in [] if Q is None else _differing(self.Q.entries.row, Q):  # type: ignore[attr-defined]
            s = int(mdp.pair_state[i])
            changes.append((s, self.Q, (s, i - int(mdp.first_pair[s])), Q[i]))  # type: ignore[index]
        for _, table, place, value in sorted(changes, key=lambda change: change[0] != first):
            table[place] = float(value)
        self._share_out()
        self.stale = False


def _differing(old: Any, new: Any) -> list[int]:
    old = np.asarray(old)
    return np.flatnonzero((old != new) & ~(np.isnan(old) & np.isnan(new))).tolist()


def learner_of(cls: type) -> type[Agent]:
    """The learner for a user's class."""
    if not (isinstance(cls, type) and issubclass(cls, Agent)):
        Signature.of(cls)  # refuses what is not an agent
        return _plain(cls)
    if not cls.compiles:
        raise InputError(f"{cls.__name__} derives from core.Agent, so it needs @compilable.")
    return _as_it_is_now(cls) if cls.is_own else cls


_editions: dict[type, dict[object, type[Agent]]] = {}


def _as_it_is_now(cls: type[Agent]) -> type[Agent]:
    """The first values of a class's fields are read once. If a number in the class has changed
    since, as happens in a notebook, a new subclass has them read again."""
    now = tuple(x for name in dir(cls) if isinstance(x := getattr(cls, name), int | float))
    known = _editions.setdefault(cls, {})
    if now not in known:
        same = {name: getattr(cls, name) for name in ("__module__", "name", "title")}
        known[now] = compilable(type(cls.__name__, (cls,), same)) if known else cls
    return known[now]


def _declared_target(cls: type) -> str | None:
    target = getattr(cls, "target", None)
    return target if isinstance(target, str) else None


@per_class
def _plain(cls: type) -> type[Agent]:
    signature = Signature.of(cls)
    target = _declared_target(cls) or ("optimal" if signature.acts else "v_pi")
    if target not in (allowed := ("optimal", "on_policy") if signature.acts else ("v_pi",)):
        raise unknown(f"target of {cls.__name__}:", target, allowed)
    if target == "on_policy" and "epsilon" not in (option.name for option in signature.options):
        raise InputError(f'With target = "on_policy", {cls.__name__} needs the keyword epsilon.')
    declaration = {
        "source": cls,
        "name": cls.__name__,
        "title": cls.__name__,
        "options": signature.options,
        "family": "value-based" if signature.acts else "prediction",
        "target": target,
        "follows_policy": not signature.acts,
        "__module__": cls.__module__,
    }
    return type(cls.__name__, (PlainAgent,), declaration)
