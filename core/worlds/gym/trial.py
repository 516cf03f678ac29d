"""Play an environment, and refuse it unless `reset` and `step` do what its model says.

An outcome that the table lacks is proof at once. Wrong chances are found by a likelihood ratio: the
counts' likelihood under chances that are not known, over their likelihood under the table's. If the
table is right, the chance that this ratio ever reaches K is at most 1/K (Ville's inequality),
however the moves are chosen and however often we look.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import ceil, isclose, lgamma, log
from typing import Any

from gymnasium import wrappers
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv, TaxiEnv

from core.errors import InputError
from core.text import listing
from core.worlds.gym.model import Model, layers, time_limit
from core.worlds.nested_table import Start

FALSE_ALARM = 1e-9  # the most chance, in each test, of refusing chances that are right
RESETS = 2_000
ROUNDS, STEPS_A_ROUND = 10, 2_000
_DETOUR = 20  # steps that it is worth walking to reach an action that has been tried once less
_STRENGTHS = (1, 30, 1000)  # of the priors around the table's chances: for large errors, and small

TOY_TEXT = (CliffWalkingEnv, FrozenLakeEnv, TaxiEnv)  # they draw from P, and keep the state in `s`
_PASSIVE = (
    wrappers.OrderEnforcing,
    wrappers.PassiveEnvChecker,
    wrappers.RecordEpisodeStatistics,
    wrappers.TimeLimit,
)


def checked(env: Any, model: Model) -> Model:
    """The model, with the start and the time limit that play shows."""
    inner, *around = layers(env)
    # Too rare for a trial to be sure of meeting, so it is asked for by name.
    if getattr(inner, "fickle_passenger", False) and getattr(inner, "fickle_probability", 1):
        raise InputError(
            "Its table does not describe it: a fickle passenger changes destination, "
            "which the table leaves out. Leave out fickle_passenger and fickle_probability."
        )
    active = [type(w).__name__ for w in around if type(w) not in _PASSIVE]
    if type(inner) in TOY_TEXT and not active and not vars(inner).keys() & {"step", "reset"}:
        return model  # Gymnasium's own code, which the tests play
    try:
        model = replace(model, start=_real_start(env, model))
        trial = _Trial(env, model)
        for _ in range(ROUNDS):
            trial.walk(STEPS_A_ROUND)
            trial.check_chances()
        trial.linger(ROUNDS * STEPS_A_ROUND // 4)
        if isinstance(inner, TOY_TEXT):
            trial.visit_the_rest()
        trial.check_chances()
    except InputError as error:
        suspects = f" It is wrapped in {listing(active)}." if active else ""
        raise InputError(f"Its table does not describe it: {error}{suspects}") from None
    return replace(model, horizon=trial.own_limit or model.horizon)


def evidence(counts: Sequence[int], chances: Sequence[float]) -> float:
    """The log likelihood ratio against these chances. The unknown chances have Dirichlet priors."""
    seen = [(n, p) for n, p in zip(counts, chances, strict=True) if n]
    ratios = [
        lgamma(weight)
        - lgamma(weight + sum(counts))
        + sum(lgamma(weight * p + n) - lgamma(weight * p) - n * log(p) for n, p in seen)
        for weight in (strength * len(chances) for strength in _STRENGTHS)
    ]
    return max(ratios) - log(len(ratios))


def _real_start(env: Any, model: Model) -> Start:
    counts = Counter[Hashable](int(env.reset(seed=None if i else 0)[0]) for i in range(RESETS))
    claimed = model.start
    if strays := counts.keys() - model.table.keys():
        raise InputError(f"reset starts in state {strays.pop()}, which the table lacks.")
    if counts.keys() <= claimed.keys():
        against = evidence([counts[s] for s in claimed], list(claimed.values()))
        if against < -log(FALSE_ALARM):
            return claimed
    if len(counts) == 1:
        return dict.fromkeys(counts, 1.0)
    if not claimed:
        raise InputError("reset starts at random, and no initial_state_distrib gives the chances.")
    s = max(counts, key=lambda s: counts[s] / RESETS - claimed.get(s, 0))
    raise InputError(
        f"reset started in state {s} in {counts[s] / RESETS:.1%} of {RESETS:,} tries, "
        f"and initial_state_distrib gives it {claimed.get(s, 0):.1%}."
    )


class _Trial:
    """Real steps, counted by the outcome of the table that each turned out to be."""

    def __init__(self, env: Any, model: Model) -> None:
        self.env, self.model, self.table = env, model, model.table
        self.counts = {
            s: {a: [0] * len(row) for a, row in actions.items()}
            for s, actions in self.table.items()
        }
        self.distance = dict.fromkeys(self.table, 0.0)  # to an action that is seldom tried
        self.wrapped_limit = min(filter(None, map(time_limit, layers(env))), default=None)
        self.own_limit: int | None = None  # the step at which `step` itself truncates
        self.longest = 0  # the most steps after which an episode went on
        self.reset()

    def reset(self) -> None:
        self.s: Hashable = int(self.env.reset()[0])
        self.first, self.t = self.s, 0
        if self.s not in self.model.start:
            raise InputError(f"reset sometimes starts in state {self.s}, with chances not given.")

    def step(self, a: Hashable) -> None:
        s2, r, done, truncated, _ = self.env.step(a)
        alike = [
            (abs(o.reward - r), i)
            for i, o in enumerate(self.table[self.s][a])
            if (o.next_state, o.done) == (s2, done) and isclose(o.reward, r, rel_tol=1e-6)
        ]
        if not alike:
            raise InputError(
                f"action {a} in state {self.s} led to {s2} with the reward {r} and "
                f"terminated={done}, which the table leaves out."
            )
        self.counts[self.s][a][min(alike)[1]] += 1
        self.s, self.t = int(s2), self.t + 1
        if not done:
            self.check_time(truncated)
        if done or truncated:
            self.reset()
        elif not self.table[self.s]:
            raise InputError(f"play goes on in state {self.s}, which has no actions.")

    def check_time(self, truncated: bool) -> None:
        if not truncated:
            self.longest = max(self.longest, self.t)
        elif self.t != self.wrapped_limit:
            self.own_limit = min(self.own_limit or self.t, self.t)
        if self.own_limit and self.own_limit <= self.longest:
            raise InputError(
                f"step truncated one episode after {self.own_limit:,} steps, but not another."
            )

    def walk(self, steps: int) -> None:
        """Head for the actions tried least. A random walk would seldom find a distant goal."""
        distance = self.distance
        for _ in range(steps):
            costs = {}
            for a, row in self.table[self.s].items():
                onward = sum([p * distance[self.first if done else s2] for p, s2, _, done in row])
                costs[a] = min(_DETOUR * sum(self.counts[self.s][a]), 1 + onward)
            best = min(costs, key=costs.__getitem__)
            distance[self.s] = costs[best]
            self.step(best)

    def linger(self, steps: int) -> None:
        """Keep the episode going, to meet a time limit that only `step` knows of."""
        risk = dict.fromkeys(self.table, 0.0)  # that the episode ends soon
        for _ in range(steps):
            risks = {
                a: sum([p * (1 if done else 0.99 * risk[s2]) for p, s2, _, done in row])
                for a, row in self.table[self.s].items()
            }
            safest = min(risks, key=risks.__getitem__)
            risk[self.s] = risks[safest]
            self.step(safest)

    def visit_the_rest(self) -> None:
        """Put the agent in each state that has an outcome not yet seen, and try for it."""
        ended_in = {
            o.next_state for a in self.table.values() for r in a.values() for o in r if o.done
        }
        for s, actions in self.table.items():
            if s in ended_in and not any(map(any, self.counts[s].values())):
                continue  # no agent acts here, so `step` need not follow its rows
            for a, row in actions.items():
                for _ in range(min(ceil(10 / min(o.probability for o in row)), 100)):
                    if all(self.counts[s][a]):
                        break
                    self.s, self.env.unwrapped.s = s, self.model.inner_state.get(s, s)
                    self.step(a)

    def check_chances(self) -> None:
        """Test each action alone, and pooled with all that have the same chances."""
        pools = defaultdict(list)
        for s, actions in self.counts.items():
            for a, counts in actions.items():
                if len(counts) > 1 and any(counts):
                    chances = tuple(o.probability for o in self.table[s][a])
                    for where in (f"action {a} in state {s}", f"action {a}", "step"):
                        pools[where, chances].append(counts)
        most_pools = 3 * sum(map(len, self.table.values()))
        for (where, chances), members in pools.items():
            counts = [sum(column) for column in zip(*members, strict=True)]
            if evidence(counts, chances) > log(most_pools / FALSE_ALARM):
                seen = listing([f"{n / sum(counts):.2f}" for n in counts])
                raise InputError(
                    f"in {sum(counts):,} tries, {where} had the frequencies {seen}, "
                    f"where the table has {listing([f'{p:.2f}' for p in chances])}."
                )
