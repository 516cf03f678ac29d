"""What a check found, as fields and as text."""

import textwrap
from dataclasses import dataclass
from typing import Literal

from core.checks.recording import Recording
from core.language import later, tr
from core.text import columns_of, setting

HEADINGS = {
    "update": later("The first update that differs"),
    "exploring": later("Its exploring is wrong"),
    "error": later("It stopped with an error"),
}


@dataclass(frozen=True, kw_only=True)
class Fault:
    """For an update, `expected` and `got` are the entry's new value. For exploring, they are
    shares of its choices. What does not apply is None."""

    kind: Literal["update", "exploring", "error"]
    world: str
    step: int | None = None
    state: str | None = None
    action: str | None = None
    expected: float | None = None
    got: float | None = None
    cause: str
    working: tuple[str, ...]  # the evidence, a line each

    def __str__(self) -> str:
        lines = [f"  {line}".rstrip() for line in self.working]
        cause = (
            self.cause if self.kind == "error" else tr("Likely cause: {cause}", cause=self.cause)
        )
        return "\n".join([f"{tr(HEADINGS[self.kind])}:", *lines, "", _wrapped(cause)])


@dataclass(frozen=True, repr=False)
class Verdict:
    agent: str
    like: str
    passed: bool | None  # None if no fault was found, but its updates could not be checked
    summary: str
    faults: tuple[Fault, ...]
    notes: tuple[str, ...]  # what was found right, and what could not be checked

    def __bool__(self) -> bool:
        return self.passed is True  # or `assert core.check(...)` could never fail

    def __repr__(self) -> str:
        notes = "\n".join(_wrapped(note, "- ") for note in self.notes)
        return "\n\n".join(filter(None, [self.summary, *map(str, self.faults), notes]))


def _wrapped(text: str, bullet: str = "  ") -> str:
    if columns_of(text) > len(text):  # Japanese has no spaces to break at: the terminal wraps it
        return bullet + text
    return textwrap.fill(text, 79, initial_indent=bullet, subsequent_indent="  ")


def conditions(recording: Recording) -> str:
    """The world and the settings, for the head of a fault."""
    numbers = {k: v for k, v in recording.options.items() if isinstance(v, int | float | str)}
    options = ", ".join(f"{name}={setting(value)}" for name, value in numbers.items())
    world = tr(
        "In the world “{name}”, with γ = {gamma:g}",
        name=recording.trial.world.name,
        gamma=recording.mdp.gamma,
    )
    return world + f", {options}" * bool(options)
