"""What a family of learners holds besides its estimates. Each gives None for the other families."""

from typing import Any

from core.arrays import Floats
from core.learners.exploration import epsilon_in
from core.learners.model import Counted, counted


def counted_outcomes(m: Any, a: int) -> list[Counted] | None:
    """The counted model of a pair: (next state, reward, share). Empty until it has been tried."""
    return counted(m.model, a) if hasattr(m, "model") else None


def traces(m: Any) -> Floats | None:
    """The eligibility trace of every state."""
    return getattr(m, "z", None)


def epsilon(m: Any, s: int) -> float | None:
    """The chance that the next choice in state s explores."""
    return float(epsilon_in(m.exploration, s)) if hasattr(m, "exploration") else None
