"""Bellman sums written out with their numbers, for DP's backups and for the exact answer."""

from collections.abc import Mapping

from core.arrays import Floats
from core.mdp import MDP
from core.text import setting, short, term, total

LOOKAHEAD = "q = Σ p [r + γ V(s′)]"


def spell_choice(q: Mapping[int, float], pi: Floats | None) -> tuple[str, str]:
    """Formula and numbers for a sum over actions weighted by `pi`, or without one a maximum."""
    if pi is not None:
        return "Σ π(a|s) q(s, a)", total([f"{short(pi[a])} × {term(q[a])}" for a in q], most=4)
    values = list(q.values()) if len(q) <= 5 else sorted(q.values(), reverse=True)[:4]
    return "max q(s, a)", f"max({', '.join([*map(short, values), *['…'] * (len(q) > 5)])})"


def spell_lookahead(mdp: MDP, V: Floats, a: int, q: float) -> str:
    """'q(left) = 0.5 [10 + 0] + 0.5 [-1 + 9] = 9'"""
    discount = "" if mdp.gamma == 1 else f"{setting(mdp.gamma)} × "
    outcomes, terms = mdp.outcomes(a), []
    for o in outcomes if len(outcomes) <= 4 else (*outcomes[:3], outcomes[-1]):
        inner = f"{short(mdp.reward[o])} + {discount}{term(V[mdp.next_state[o]])}"
        terms.append(inner if mdp.probability[o] == 1 else f"{short(mdp.probability[o])} [{inner}]")
    return f"q({mdp.action_name(a)}) = {total(terms, most=3)} = {short(q)}"
