"""Phrases that the screen and the commands share."""

from typing import TYPE_CHECKING

from core.text import setting

if TYPE_CHECKING:
    from core import World
    from core.metrics.rate import Rate

TARGETS = {
    "v_pi": "the policy's values",
    "optimal": "the optimal values",
    "epsilon_soft": "the best ε-soft values",
}


def world_settings(world: "World", most: int | None = None) -> list[str]:
    """["p = 0.5", "γ = 1"]: the first parameters, those that the user chose, and the discount."""
    parts = [
        f"{name} = {setting(value)}"
        for i, (name, value) in enumerate(world.parameters.items())
        if most is None or i < most or name in world.settings
    ]
    parts.append(f"γ = {setting(world.mdp.gamma)}")
    if world.horizon is not None:
        parts.append(f"horizon {world.horizon}")
    if "start" in world.settings:
        parts.append(f"start {world.settings['start']}")
    return parts


def world_heading(world: "World") -> str:
    return f"{world.name} ({', '.join(world_settings(world))})"


def rate_in_words(rate: "Rate | None") -> str:
    if rate is None:
        return ""
    if not rate.sure:
        return "cannot tell yet"
    if rate.exponent is not None:
        return f"sublinear: N ~ 1/ε^{rate.exponent:.1f}"
    if rate.tenfold is not None:
        return f"linear: 1/10 every {rate.tenfold:,.0f} samples"
    return "none: it has stalled"


def unscored(visited: object) -> str:
    """In place of the error of a state that the policy cannot reach, though a typed path may."""
    return "not scored" if visited else "unreached"
