"""What a picture shows of one learner, or of one exact answer, whatever the world's shape."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from core.arrays import Bools, Floats
from tui.draw.canvas import Span
from tui.frame import Frame, Seen
from tui.wording import TARGETS

LAYERS = ("estimate", "exact", "error")


@dataclass(frozen=True, eq=False)
class Sheet:
    """Arrays are over the states and pairs of `world.mdp`."""

    name: str
    about: str
    style: str
    V: Floats | None = None
    chosen: Bools | None = None  # the actions that it likes best, with every tie
    wrong: Bools | None = None  # those of them that are not optimal
    seen: Seen | None = None  # None for an exact answer

    @property
    def title(self) -> list[Span]:
        return [(self.name, f"{self.style} bold"), (f"  {self.about}", "dim")]

    def picks(self, frame: Frame, s: int) -> list[int]:
        """Its best pairs in s. A learner that has nothing to tell them apart by has none."""
        seen = self.seen
        if self.chosen is None or (seen and seen.undecided[s] and not _sweeps(seen)):
            return []
        pairs = frame.world.mdp.pairs(s)
        return list(compress(pairs, self.chosen[pairs.start : pairs.stop].tolist()))

    def errs(self, pairs: list[int]) -> bool:
        return self.wrong is not None and any(self.wrong[a] for a in pairs)

    def visits(self, frame: Frame, s: int) -> float:
        """How often it has acted in s. DP and exact answers need no visits."""
        if self.seen is None or self.seen.run.learner.family == "dp":
            return np.inf
        first = frame.world.mdp.first_pair
        return float(sum(self.seen.run.tally.visits[first[s] : first[s + 1]].tolist()))


def _sweeps(seen: Seen) -> bool:
    return seen.run.learner.family == "dp" and seen.chooses and seen.update is not None


def learned(seen: Seen) -> Sheet:
    frame = seen.frame
    sheet = Sheet(seen.title, "estimate", seen.style, seen.V, seen=seen)
    if seen.chooses:
        about = "policy" if seen.V is None else "estimate"
        return replace(sheet, about=about, chosen=seen.greedy, wrong=seen.wrong)
    secret = frame.moment.setup.policy == "optimal" and not frame.shows("exact")
    uniform = (seen.undecided | frame.world.mdp.terminal).all()
    return sheet if secret or uniform else replace(sheet, chosen=seen.greedy)


def optimal(frame: Frame) -> Sheet:
    return Sheet("exact V*", TARGETS["optimal"], "exact", frame.optimum.V, frame.optimum.best)


def target(seen: Seen) -> Sheet:
    """What a learner should converge to."""
    exact, kind = seen.exact, seen.run.yardstick.target
    if exact is None or kind == "optimal":
        return optimal(seen.frame)
    if kind == "epsilon_soft":
        return Sheet("exact ε-soft V", f"{seen.title}'s target", "exact", exact.V, exact.best)
    about = f"{seen.title}'s own policy" if seen.chooses else TARGETS["v_pi"]
    return Sheet("exact Vπ", about, "exact", exact.V, learned(seen).chosen)


def reference(frame: Frame) -> Sheet:
    """The one exact answer to put beside the learners."""
    return optimal(frame) if frame.focus.chooses else target(frame.focus)


def targets(frame: Frame) -> list[Sheet]:
    """Every exact answer that is aimed at, each once, the reference first."""
    sheets = [reference(frame)]
    for sheet in map(target, frame.learners):
        if not any(sheet.V is other.V for other in sheets):
            sheets.append(sheet)
    return sheets


def error(seen: Seen) -> Sheet:
    exact = seen.exact
    if seen.V is None or exact is None:
        return Sheet(seen.title, "estimates no values", seen.style, seen=seen)
    return Sheet(seen.title, f"minus {target(seen).name}", seen.style, seen.V - exact.V, seen=seen)


def of_layer(frame: Frame, layer: str) -> list[Sheet]:
    if layer == "exact":
        return targets(frame)
    return [(error if layer == "error" else learned)(seen) for seen in frame.learners]


def nearest(sheets: list[Sheet], frame: Frame, most: int) -> list[Sheet]:
    """As many as there is room for, with the learner in focus among them."""
    focus = next((i for i, sheet in enumerate(sheets) if sheet.seen is frame.focus), 0)
    first = max(0, focus - max(most, 1) + 1)
    return sheets[first : first + max(most, 1)]
