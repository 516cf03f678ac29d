"""Phrases that the screen and the commands share."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from core.language import later, listed, tr
from core.text import fixed, setting

if TYPE_CHECKING:
    from core import MDP, Performance, Setup, World

TARGETS = {
    "v_pi": later("the policy's values"),
    "optimal": later("the optimal values"),
    "epsilon_soft": later("the best ε-soft values"),
}


def world_settings(world: "World", most: int | None = None, without: str = "") -> list[str]:
    """["p = 0.5", "γ = 1"]: the first parameters, those that the user chose, and the discount."""
    from core.worlds.maps import EDITS, read_cells  # here, so that --help loads no NumPy

    parts = {
        name: f"{name} = {setting(value)}"
        for i, (name, value) in enumerate(world.parameters.items())
        if most is None or i < most or name in world.settings
    }
    parts["gamma"] = f"γ = {setting(world.mdp.gamma)}"
    if world.mdp.counted:
        parts["counted"] = world.mdp.basis
    if world.horizon is not None:
        parts["horizon"] = tr("horizon {steps}", steps=world.horizon)
    if world.changes:
        parts["change"] = tr("changes after step {n:,}", n=world.next_change)
    if "start" in world.settings:
        parts["start"] = tr("start {states}", states=world.settings["start"])
    if drawn := world.settings.get(EDITS):
        parts[EDITS] = tr("{n:# cell} drawn", n=len(read_cells(drawn)))
    return [text for name, text in parts.items() if name != without]


def policies(setup: "Setup", followed: bool, *most: int) -> list[str]:
    """["policy right", "behaviour random"]: those in use. `most` letters are kept of the first."""
    from core.policy import briefly

    parts = [tr("policy {policy}", policy=briefly(setup.policy, *most))] if followed else []
    if behaviour := setup.behaviour_in_use:
        parts.append(tr("behaviour {policy}", policy=briefly(behaviour)))
    return parts


def errors_against(learners: Sequence[tuple[str, str | None]]) -> Iterator[str]:
    """For learners' names and targets, a sentence for each target."""
    for target, meaning in TARGETS.items():
        if names := [name for name, own in learners if own == target]:
            said = later("Errors of {names} are against {target}.")
            yield tr(said, names=listed(names), target=tr(meaning))


def exact_name(mdp: "MDP", table: str = "") -> str:
    """Such as "exact V*", or "estimated V*" where the world was counted from a log."""
    word = tr("estimated") if mdp.counted else tr("exact")
    return f"{word} {table}".rstrip()


def aim_name(target: str, table: str = "V") -> str:
    """What a learner aims at: Vπ, Q* or ε-soft V."""
    if target == "epsilon_soft":
        return tr("ε-soft {table}", table=table)
    return table + ("*" if target == "optimal" else "π")


def target_name(mdp: "MDP", target: str, table: str) -> str:
    """The heading of a learner's exact values."""
    aim = aim_name(target, table)
    return aim if target == "epsilon_soft" else exact_name(mdp, aim)


def world_heading(world: "World") -> str:
    return f"{world.name} ({', '.join(world_settings(world))})"


def rate_in_words(own: "Performance", full: bool = False) -> str:
    """In `full`, a linear rate also says when the method settled."""
    if (rate := own.rate) is None:
        return ""
    if rate.exponent is not None:
        return tr("sublinear: N ~ 1/error^{power:.1f}", power=rate.exponent)
    settled = own.settled and tr("settled in {n:# sweep}", n=own.settled)
    if rate.tenfold is not None:
        linear = tr("linear: 1/10 every {n:,.0f} samples", n=rate.tenfold)
        return f"{linear}; {settled}" if full and settled else linear
    if rate.kind == "settled":
        return settled or tr("settled: no error")
    return {"none": tr("none: it has stalled"), "diverged": tr("diverged")}.get(
        rate.kind, tr("cannot tell yet")
    )


def against(tolerance: float, x: float | None) -> str:
    """A result for a column. However small, one that misses the tolerance never reads as 0."""
    return f"{x:.0e}" if x is not None and tolerance < x <= 1e-12 else fixed(x)


def unscored(visited: object) -> str:
    """In place of the error of a state that the policy cannot reach, though a typed path may."""
    return tr("not scored") if visited else tr("unreached")


def estimate(x: float, places: int = 3, sign: bool = False) -> str:
    """A learner's number. One that has overflowed is not missing, so it must not read "none"."""
    return "NaN" if math.isnan(x) else fixed(x, places, sign)
