"""One instance of a user's class, in one MDP."""

import copy
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from operator import index
from typing import Any

import numpy as np

from core.arrays import Floats
from core.mdp import MDP
from core.own import isolation
from core.own.copying import exact_copy
from core.own.errors import FAILURES, AgentError, blame, place_of
from core.own.signature import Signature
from core.own.tables import SHAPES, default_of, read_into
from core.text import listing


class OwnAgent:
    """Call `act`, `learn` and `end_episode` inside `playing()`, with Python's own numbers, and pass
    whatever they raise to `blame`. Actions are numbered within their state.

    `seed` decides all of the agent's random numbers. With `quiet`, what it prints is dropped.
    """

    learn: Callable[[int, int, float, int, bool], object]  # the user's own methods, unwrapped
    end_episode: Callable[[], object]

    def __init__(
        self,
        cls: type,
        mdp: MDP,
        options: Mapping[str, object] | None = None,
        seed: int = 0,
        *,
        quiet: bool = False,
    ) -> None:
        self.signature, self.mdp, self.quiet = Signature.of(cls), mdp, quiet
        keywords = self.signature.keywords(options or {})
        self.options = {option.name: option.default for option in self.signature.options} | keywords
        self._n_actions: list[int] = mdp.n_actions.tolist()
        self._width = max(self._n_actions)
        self._pair_column = np.arange(mdp.n_pairs) - mdp.first_pair[mdp.pair_state]
        self._shared = isolation.shared_generators(cls)
        self._states: list[Any] = []  # of the shared generators, while the agent is not playing
        self._playing = False
        with self.playing():
            isolation.reseed(self._shared, (seed, 1))
            supplied = {name: self._supply(name, seed) for name in self.signature.supplied}
            try:
                # A list or an array among the options must not be shared by several runs.
                self._adopt(cls(**supplied, **exact_copy(keywords, self._shared)))
            except FAILURES as error:
                raise blame(error) from error
            # Again, or after the agent's own np.random.seed(0) every seed would explore alike.
            own = isolation.generators_in([self.instance])
            isolation.reseed(list(dict.fromkeys(self._shared + own)), (seed, 2))
        self.tables = self._find_tables()  # "V", "Q" or both
        self._defaults = {name: self._default(name) for name in self.tables}
        self.estimates()  # a table of the wrong shape is refused now

    def _supply(self, name: str, seed: int) -> object:
        if name == "actions":
            return [list(range(n)) for n in self._n_actions]
        if name == "rng":
            return np.random.default_rng((seed, 3))
        if name == "seed":
            return seed % 2**32  # the most that np.random.seed takes
        sizes = {"n_states": self.mdp.n_states, "n_actions": self._width}
        return self.mdp.gamma if name == "gamma" else sizes[name]

    def _adopt(self, instance: Any) -> None:
        self.instance, self.learn = instance, instance.learn
        self.end_episode = getattr(instance, "end_episode", lambda: None)
        self._act: Any = getattr(instance, "act", None)

    # Playing

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Inside, `random` and `np.random` hold this agent's state, and its `print`s go aside.
        Only one thread plays at a time. Enter once for many steps."""
        with isolation.TURNS.mine() as holds:
            if self._playing:
                yield
                return
            outside = self._swap(self._states)
            self._playing = True
            try:
                with isolation.repeatable_entropy(), isolation.printing_aside(self.quiet):
                    yield
            finally:
                if holds():  # or else the generators are now another agent's
                    self._states, self._playing = self._swap(outside), False

    def _swap(self, states: list[Any]) -> list[Any]:
        """Put these states, if any, into the shared generators. Returns those that they had."""
        before = [isolation.get_state(generator) for generator in self._shared]
        for generator, state in zip(self._shared, states, strict=False):
            isolation.set_state(generator, state)
        return before

    def act(self, s: int) -> int:
        chosen = self._act(s)
        try:
            a = index(chosen)
            if 0 <= a < self._n_actions[s]:
                return a
        except TypeError:
            pass
        mdp, chosen = self.mdp, chosen.item() if isinstance(chosen, np.generic) else chosen
        offered = [f"{a} ({mdp.action_name(pair)})" for a, pair in enumerate(mdp.pairs(s))]
        problem = (
            f"act returned {' '.join(repr(chosen).split())[:60]}. It must return the integer of "
            f"an action, and state {mdp.states[s]} offers {listing(offered)}."
        )
        if isinstance(chosen, int) and len(offered) <= chosen < self._width:
            problem += " Name `actions` in the constructor to get each state's own list."
        raise AgentError(problem, place_of(self._act))

    def copy(self) -> "OwnAgent":
        """An independent agent that would go on in just the same way."""
        twin = copy.copy(self)
        if self._playing:
            with isolation.TURNS.mine():  # wait, if it is another thread that plays
                twin._states = self._swap([]) if self._playing else self._states
        twin._playing = False
        try:
            twin._adopt(exact_copy(self.instance, self._shared))
        except FAILURES as error:
            raise AgentError(
                f"{self.signature.name} cannot be copied, which stepping back needs ({error}). "
                "Keep open files, locks and iterators out of its attributes."
            ) from error
        return twin

    # Its estimates

    def _find_tables(self) -> tuple[str, ...]:
        cls = type(self.instance)
        try:
            found = [name for name in SHAPES if getattr(self.instance, name, None) is not None]
        except FAILURES as error:
            raise blame(error) from error
        tables = tuple(name for name in found if not callable(getattr(self.instance, name)))
        if not tables:
            problem = f"{cls.__name__} must keep its estimates in self.Q or self.V."
            attributes = list(getattr(self.instance, "__dict__", ()))
            has = f" Its constructor sets {listing(attributes)}." if attributes else ""
            raise AgentError(problem + has, place_of(vars(cls).get("__init__")))
        for name in tables:
            if getattr(self.instance, name) is getattr(cls, name, None):
                raise AgentError(
                    f"{name} belongs to the class {cls.__name__}, so all runs would share it. "
                    f"Make it in the constructor, as self.{name}."
                )
        return tables

    def _default(self, name: str) -> Floats:
        """A defaultdict's factory may draw random numbers, so a copy of it is asked."""
        table = getattr(self.instance, name)
        if isinstance(table, np.ndarray):
            return np.full(self._width, np.nan)
        with copy.copy(self).playing():
            try:
                return default_of(exact_copy(table, self._shared), self._width)
            except FAILURES:  # it will fail again when the agent calls it, with the move to show
                return np.full(self._width, np.nan)

    def table(self, name: str, *, defaults: bool = True, absent: float = 0.0) -> Floats:
        """A copy of V with shape (S,), or of Q with shape (S, A), terminal states included.
        An entry that a dict lacks is its default, if it has one, and otherwise `absent`."""
        out = np.empty((self.mdp.n_states, self._width) if name == "Q" else self.mdp.n_states)
        default = self._defaults[name] if name == "Q" else self._defaults[name][0]
        out[:] = np.where(np.isnan(default), absent, default) if defaults else absent
        try:
            table = getattr(self.instance, name)
        except FAILURES as error:
            raise blame(error) from error
        try:
            read_into(out, table)
        except (TypeError, ValueError, LookupError, OverflowError) as error:
            shape = f" Its shape is {table.shape}." if hasattr(table, "shape") else ""
            raise AgentError(
                f"Cannot read {self.signature.name}.{name}. It must be {SHAPES[name]}. "
                f"Here n_states is {len(out):,} and n_actions is {self._width}.{shape}"
            ) from error
        return out

    def estimates(self) -> tuple[Floats | None, Floats | None]:
        """New arrays of V over states and Q over pairs, or None for one that the agent lacks."""
        mdp, V, Q = self.mdp, None, None
        if "V" in self.tables:
            V = np.where(mdp.terminal, 0.0, self.table("V"))
        if "Q" in self.tables:
            Q = self.table("Q")[mdp.pair_state, self._pair_column]
        return V, Q
