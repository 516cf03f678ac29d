"""What a picture shows of one learner, or of one exact answer, whatever the world's shape."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.dp.bellman import action_values, ties
from core.language import tr
from tui.view.draw.canvas import Span
from tui.view.frame import Frame, RunView, first_few
from tui.wording import TARGETS, aim_name, exact_name

LAYERS = ("estimate", "exact", "error")


@dataclass(frozen=True, eq=False)
class Sheet:
    """Arrays are over the states and pairs of `world.mdp`."""

    name: str
    about: str
    style: str
    V: Floats | None = None
    policy: RunView | Bools | None = None  # whose choices it shows, or the best pairs themselves
    seen: RunView | None = None  # None for an exact answer
    Q: Floats | None = None
    improves: bool = False  # whether its arrows are greedy on the values of some other policy

    @property
    def title(self) -> list[Span]:
        return [(self.name, f"{self.style} bold"), (f"  {self.about}", "dim")]

    def click(self, s: int) -> str:
        """The screen's action for a click on s. A learner's sheet brings that learner forward."""
        return f"select({s})" if self.seen is None else f"select({s}, {self.seen.index})"

    def clicks(self, states: Ints) -> list[list[str | None]]:
        """The same for a table of states, in which a negative number stands for none."""
        return [[self.click(s) if s >= 0 else None for s in row] for row in states.tolist()]

    @property
    def follows(self) -> bool:
        """Whether its arrows are those of a given policy."""
        return isinstance(self.policy, RunView) and not self.policy.chooses

    @cached_property
    def judged(self) -> bool:
        """Whether its choices are a learner's own, and so can be wrong."""
        return self.seen is not None and self.policy is self.seen and self.seen.chooses

    @cached_property
    def _hides_even_ties(self) -> bool:
        """Whether a tie of all actions gets no arrows. Only after a DP backup is it a real tie."""
        seen = self.seen
        return seen is not None and not (
            seen.run.learner.knows_model and seen.chooses and seen.update is not None
        )

    def picks(self, frame: Frame, s: int) -> list[int]:
        """Its best pairs in s, with every tie."""
        if isinstance(self.policy, RunView):
            return self.policy.preferred(s) if self._hides_even_ties else self.policy.favourites(s)
        if self.policy is None:
            return []
        pairs = frame.world.mdp.pairs(s)
        return list(compress(pairs, self.policy[pairs.start : pairs.stop].tolist()))

    def picks_among(self, pairs: Ints) -> tuple[Bools, Bools]:
        """For rows of pairs, a row for each state: its `picks`, and whether any is a mistake."""
        wrong = np.zeros(len(pairs), dtype=bool)
        if not isinstance(seen := self.policy, RunView):
            return np.zeros(pairs.shape, dtype=bool) if seen is None else seen[pairs], wrong
        picks = seen.favourite_among(pairs)
        preferred = picks & ~picks.all(axis=1, keepdims=True)
        if self.judged and seen.frame.shows("exact"):
            wrong |= (preferred & ~seen.right[pairs]).any(axis=1)
        return preferred if self._hides_even_ties else picks, wrong

    def mistakes(self, s: int, picks: list[int] | None = None) -> list[int]:
        return self.seen.mistakes(s, picks) if self.seen and self.judged else []

    @cached_property
    def _tally(self) -> Ints | None:
        """How often it has taken each pair. DP and exact answers need no visits."""
        seen = self.seen
        return None if seen is None or seen.run.learner.knows_model else seen.run.visits

    def visits(self, pairs: Ints) -> Floats:
        """How often it has taken each of these pairs."""
        if self._tally is None:
            return np.full(pairs.shape, np.inf)
        return self._tally[pairs].astype(np.float64)


def with_lookahead(frame: Frame, sheet: Sheet, values: bool) -> Sheet:
    """Add what one step of lookahead from V gives: greedy moves, and if asked for, their values.

    The greedy moves are those that policy improvement would choose. They stand in for the arrows
    of a policy that is being evaluated by sweeps, or that is random and so has none.
    """
    seen, mdp = sheet.seen, frame.world.mdp
    evaluates = seen is not None and not seen.chooses and seen.run.learner.knows_model
    greedy = evaluates or sheet.policy is None or (values and sheet.follows)
    if sheet.V is None or not (greedy or (values and sheet.Q is None)):
        return sheet
    with np.errstate(invalid="ignore", over="ignore"):  # the estimates may have diverged
        Q = action_values(mdp, sheet.V) if sheet.Q is None else sheet.Q
        best = ties(mdp, Q) if greedy else sheet.policy
    if sheet.Q is None and not frame.shows("parameters"):  # Q would give the rewards away
        return replace(sheet, policy=best, improves=greedy)
    about = tr("Q by lookahead from V") if values and sheet.Q is None else sheet.about
    return replace(sheet, about=about, Q=Q, policy=best, improves=greedy)


def learned(seen: RunView) -> Sheet:
    frame, kind = seen.frame, seen.run.truth.target
    about = (
        tr("policy") if seen.V is None or kind is None else tr("toward {aim}", aim=aim_name(kind))
    )
    given = frame.moment.setup.policy
    # Four arrows in every cell would say nothing, and the optimal ones can be a secret.
    bare = not seen.chooses and (
        given == "random" or (given == "optimal" and not frame.shows("exact"))
    )
    policy = seen if frame.has_choices and not bare else None
    return Sheet(seen.title, about, seen.style, seen.V, policy, seen, seen.run.estimates.Q)


def optimal(frame: Frame) -> Sheet:
    exact = frame.optimum
    best = exact.best if frame.has_choices else None
    name = exact_name(exact.mdp, "V*")
    return Sheet(name, tr(TARGETS["optimal"]), "exact", exact.V, best, Q=exact.Q)


def target(seen: RunView) -> Sheet:
    """What a learner should converge to."""
    exact, kind = seen.exact, seen.run.truth.target
    if exact is None or kind == "optimal":
        return optimal(seen.frame)
    name = exact_name(exact.mdp, aim_name(kind or "v_pi"))
    if kind == "epsilon_soft":
        about = tr("{name}'s target", name=seen.title)
        return Sheet(name, about, "exact", exact.V, exact.best, Q=exact.Q)
    about = tr("{name}'s own policy", name=seen.title) if seen.chooses else tr(TARGETS["v_pi"])
    return Sheet(name, about, "exact", exact.V, learned(seen).policy, Q=exact.Q)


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


def error(seen: RunView) -> Sheet:
    exact = seen.exact
    if seen.V is None or exact is None:
        return Sheet(seen.title, tr("estimates no values"), seen.style, seen=seen)
    about = tr("minus {name}", name=target(seen).name)
    return Sheet(seen.title, about, seen.style, seen.V - exact.V, seen=seen)


def of_layer(frame: Frame, layer: str) -> list[Sheet]:
    if layer == "exact":
        return targets(frame)
    return [(error if layer == "error" else learned)(seen) for seen in frame.learners]


def nearest(sheets: list[Sheet], frame: Frame, most: int) -> list[Sheet]:
    """As many as there is room for, with the learner in focus among them."""
    focus = next((i for i, sheet in enumerate(sheets) if sheet.seen is frame.focus), 0)
    return first_few(sheets, most, focus)
