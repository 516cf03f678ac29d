"""The solver against every policy of small random worlds, in exact fractions.

The oracle shares no method with the solver. It meets γ = 1 as a limit, with γ = 1 − 10⁻²⁰⁰.
"""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from core import World
from core.dp import evaluate_many, occupancy, solve, solve_soft
from core.dp.exact import linear, sweeps
from core.mdp import MDP, Row

ALMOST_ONE = 1 - Fraction(1, 10**200)
HALF, TINY = Fraction(1, 2), Fraction(1, 10**12)
ODDS = [[1], [1], [1], [HALF, HALF], [Fraction(1, 10), Fraction(9, 10)], [Fraction(1, 3)] * 3]
REWARDS = [[-1, 0, 0, 1], [-2, -1, 0], [0, 0, 0, 1], [-3, -2, -1, -1, 0, 1, 2], [-1, 1]]
SEEDS = range(60)


def random_table(seed, odds=ODDS):
    """table[state][action] = [(probability, next state, reward)]. The last state is terminal."""
    rng = random.Random(seed)
    n, rewards = rng.randint(1, 4), rng.choice(REWARDS)

    def outcomes():
        return [(p, rng.randint(0, n), rng.choice(rewards)) for p in rng.choice(odds)]

    return [[outcomes() for _ in range(rng.choice([1, 2, 2, 3]))] for _ in range(n)]


def build(table, gamma, scale=1):
    rows = [
        Row(str(s), str(a), str(t), float(p), r * scale)
        for s, actions in enumerate(table)
        for a, outcomes in enumerate(actions)
        for p, t, r in outcomes
    ]
    names = [str(s) for s in range(len(table) + 1)]
    return MDP.from_rows(rows, states=names, terminal=names[-1:], gamma=gamma)


def discounted_visits(steps, gamma):
    """(I − γP)⁻¹ by Gauss-Jordan elimination."""
    n = len(steps)
    rows = [[Fraction(j % n == s) for j in range(2 * n)] for s in range(n)]
    for s, outcomes in enumerate(steps):
        for p, t, _ in outcomes:
            if t < n:
                rows[s][t] -= gamma * p
    for s in range(n):
        rows[s] = [x / rows[s][s] for x in rows[s]]
        for t in set(range(n)) - {s}:
            rows[t] = [x - rows[t][s] * y for x, y in zip(rows[t], rows[s], strict=True)]
    return [row[n:] for row in rows]


def exact_values(steps, gamma):
    """The values of one policy, and what they are just short of γ = 1."""
    visits = discounted_visits(steps, ALMOST_ONE if gamma == 1 else Fraction(gamma))
    mean = [sum(p * r for p, _, r in outcomes) for outcomes in steps]
    near = [float(sum(v * r for v, r in zip(row, mean, strict=True))) for row in visits]
    paying = [t for t, row in enumerate(visits) if row[t] > 1e100 and any(r for *_, r in steps[t])]
    fate = {t: near[t] * math.inf if abs(near[t]) > 1e90 else math.nan for t in paying}
    return [near[s] + sum(fate[t] for t in paying if row[t]) for s, row in enumerate(visits)], near


def mixed(table, pi):
    chances = iter(pi)
    weighted = [[(next(chances), outcomes) for outcomes in actions] for actions in table]
    return [[(w * p, t, r) for w, os in state if w for p, t, r in os] for state in weighted]


def every_policy(table, epsilon=0):
    for choice in itertools.product(*(range(len(actions)) for actions in table)):
        yield [
            Fraction(epsilon) / len(actions) + (1 - epsilon) * (a == chosen)
            for actions, chosen in zip(table, choice, strict=True)
            for a in range(len(actions))
        ]


def check(table, gamma, epsilon=0, scale=1, atol=1e-12):
    mdp, policies = build(table, gamma, scale), list(every_policy(table, epsilon))
    results = np.array([exact_values(mixed(table, pi), gamma) for pi in policies])
    values, near = results[:, 0], results[:, 1]
    arrays = np.array(policies, dtype=float)
    close = {"rtol": 1e-9, "atol": atol}
    np.testing.assert_allclose(evaluate_many(mdp, arrays)[:, :-1] / scale, values, **close)

    found = solve_soft(World.of(mdp), float(epsilon))
    V = found.V[:-1] / scale
    earned = values[np.abs(arrays - found.pi).sum(axis=1).argmin()]
    np.testing.assert_allclose(V, earned, **close)
    best = np.where(np.isnan(values), -np.inf, values).max(axis=0)
    np.testing.assert_allclose(V[~np.isnan(V)], best[~np.isnan(V)], **close)
    # There is no optimum only where a policy without a value beats all those that have one.
    rival = np.where(np.isnan(values), near, -np.inf).max(axis=0)
    assert (rival > best)[np.isnan(V)].all()
    return V, best, rival


@pytest.mark.parametrize("gamma", [0, 0.9])
def test_discounted_worlds(gamma):
    for seed in SEEDS:
        check(random_table(seed), gamma)


def test_gamma_very_near_one():
    # Odds that floats hold exactly: over 10¹² steps, the last digit of 1/3 would show.
    for seed in SEEDS:
        check(random_table(seed, [[1], [1], [HALF, HALF]]), 1 - 1e-12)


def test_undiscounted_worlds():
    kinds = set()
    for seed in range(5 * len(SEEDS)):
        V, best, rival = check(random_table(seed), 1)
        assert np.isnan(V)[(rival > best + 1e-3) & np.isfinite(best)].all()
        kinds |= {"finite" if math.isfinite(v) else str(v) for v in V}
    assert kinds == {"finite", "inf", "-inf", "nan"}


@pytest.mark.parametrize("gamma", [0, 0.9, 1 - 1e-12, 1])
def test_soft_policies(gamma):
    odds = [[1], [1], [HALF, HALF]] if 0.9 < gamma < 1 else ODDS
    for seed in SEEDS if gamma in (0.9, 1) else SEEDS[:20]:
        check(random_table(seed, odds), gamma, epsilon=Fraction(1, 4))


@pytest.mark.parametrize("scale", [2.0**-300, 2.0**38])
def test_reward_scales(scale):
    for seed in SEEDS:
        check(random_table(seed), 1, scale=scale)


@pytest.mark.parametrize("sign", [-1, 1])
def test_tiny_probabilities(sign):
    for seed in SEEDS:
        table = random_table(seed, [[1], [TINY, 1 - TINY], [HALF, HALF]])
        check([[[(p, t, sign * abs(r)) for p, t, r in os] for os in state] for state in table], 1)


def test_prizes_behind_narrow_exits():
    for seed in SEEDS:
        table = random_table(seed, [[1], [TINY, 1 - TINY]])
        prize = lambda t, r: (t == len(table)) * (1000 + r)  # noqa: B023, E731
        check([[[(p, t, prize(t, r)) for p, t, r in os] for os in state] for state in table], 1)


def test_compiled_sweeps(monkeypatch):
    monkeypatch.setattr(sweeps, "LARGE", 0)
    for seed in SEEDS:
        check(random_table(seed), 0.9 if seed % 2 else 1, atol=1e-9)


def test_elimination_round_by_round(monkeypatch):
    monkeypatch.setattr(linear, "SMALL", 0)
    monkeypatch.setattr(linear, "CROWDED", 2)
    for seed in SEEDS:
        check(random_table(seed), 1)


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_occupancy(gamma):
    for seed in SEEDS:
        table = random_table(seed)
        mdp, pi = build(table, gamma), next(every_policy(table, Fraction(seed % 2, 2)))
        visits = discounted_visits(mixed(table, pi), ALMOST_ONE if gamma == 1 else Fraction(gamma))
        total = np.array(visits, dtype=float).sum(axis=0)
        shares = occupancy(mdp, np.array(pi, dtype=float))
        np.testing.assert_allclose(shares, [*total / total.sum(), 0], atol=1e-12)


def test_best_actions_are_the_ties_of_exact_action_values():
    for seed in SEEDS:
        table = random_table(seed)
        best = np.max([exact_values(mixed(table, pi), 0.5)[0] for pi in every_policy(table)], 0)
        V = [*best, 0]
        tied = [
            abs(sum(p * (r + V[t] / 2) for p, t, r in outcomes) - V[s]) < 1e-12
            for s, actions in enumerate(table)
            for outcomes in actions
        ]
        assert solve(build(table, 0.5)).best.tolist() == tied
