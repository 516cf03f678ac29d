"""The ways in which correct agents differ, and the updates that each way calls for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats
from core.checks import reference
from core.checks.recording import Recording
from core.checks.reference import Question

Entry = tuple[int, int]


class Style(NamedTuple):
    # SARSA needs a′. It may update before its next `learn` or in it; and if in it, it may
    # make an episode's last update at once, or hold that one too.
    timing: Literal["prompt", "held", "always held"] = "prompt"
    # SARSA never sees the a′ that follows a cut-off, and Monte Carlo never sees the return.
    # Either may learn nothing there, or go by its estimates of the state where it stopped.
    skips_cut_off: bool = False
    first_visit: bool = False
    backward: bool = False


def styles_of(like: str) -> list[Style]:
    both = (False, True)
    if like == "mc":
        return [Style("prompt", not b, first, back) for b, first, back in product(both, both, both)]
    if like == "sarsa":
        return [
            Style(timing, skips) for timing in ("prompt", "held", "always held") for skips in both
        ]
    return [Style()]


class Due(NamedTuple):
    """An update that step t calls for. Any one of its targets is right."""

    t: int
    entry: Entry
    targets: tuple[float, ...]


@dataclass
class Batch:
    """The updates that must turn one of the agent's tables into a later one."""

    recording: Recording
    before: Floats
    after: Floats
    times: range  # the steps that it is about
    due: list[Due] = field(default_factory=list)

    @cached_property
    def changed(self) -> list[Entry]:
        """Terminal states and actions that are not offered are the agent's own affair."""
        n_actions = self.recording.mdp.n_actions
        differs = (self.before != self.after) & ~np.isnan(self.before)
        return [(s, a) for s, a in np.argwhere(differs).tolist() if a < n_actions[s]]

    @cached_property
    def tolerance(self) -> float:
        """Room for the rounding of float32, whose numbers are 1.2e-7 of their size apart."""
        recording = self.recording
        steps = [recording.steps[t] for t in self.times]
        states = {s for step in steps for s in (step.s, step.s2)}
        sizes = [abs(x) for s in states for x in recording.row(self.before, s) if abs(x) < np.inf]
        return 2e-6 * (max(sizes, default=0) + sum(abs(step.r) for step in steps))


class Batches:
    """The batches of one recording in any style, with the built-in learner's targets."""

    def __init__(self, recording: Recording, like: str) -> None:
        self.recording, self.like = recording, like
        self._made: dict[tuple[Style, float | None], list[Batch]] = {}
        self._targets: dict[float | None, dict[Question, float]] = {}
        self._returns: dict[bool, list[list[float]]] = {}

    def of(self, style: Style, epsilon: float | None) -> list[Batch]:
        if (style, epsilon) not in self._made:
            made = self._episodes(style) if self.like == "mc" else self._moves(style, epsilon)
            self._made[style, epsilon] = made
        return self._made[style, epsilon]

    def _moves(self, style: Style, epsilon: float | None) -> list[Batch]:
        recording, batches = self.recording, list(self._spans(style))
        asked = [[(t, self._questions(b, t, style)) for t in b.times] for b in batches]
        known = self._targets.setdefault(epsilon, {})
        new = (q for batch in asked for _, questions in batch for q in questions if q not in known)
        known |= reference.one_step_targets(self.like, recording.mdp.gamma, epsilon, new)
        for batch, moves in zip(batches, asked, strict=True):
            batch.due = [
                Due(t, recording.entry(t), tuple(known[q] for q in qs)) for t, qs in moves if qs
            ]
        return batches

    def _spans(self, style: Style) -> Iterator[Batch]:
        recording, steps = self.recording, self.recording.steps
        # The updates of the last two steps may still be held.
        for t, step in enumerate(steps[:-2][: recording.trial.compared]):
            before, after = recording.before_learn(t), recording.before_learn(t + 1)
            held = t > 0 and not steps[t - 1].last
            if style.timing == "prompt":
                yield Batch(recording, before, after, range(t, t + 1))
            elif style.timing == "always held":
                yield Batch(recording, before, after, range(max(t - 1, 0), t))
            elif step.last and not step.done:  # it hears of the cut-off only in end_episode
                yield Batch(recording, before, recording.after_learn(t), range(t - held, t))
                yield Batch(recording, recording.after_learn(t), after, range(t, t + 1))
            else:
                yield Batch(recording, before, after, range(t - held, t + step.done))

    def _questions(self, batch: Batch, t: int, style: Style) -> list[Question]:
        steps, step = self.recording.steps, self.recording.steps[t]
        if step.done:
            return [Question(step.r, ())]
        ahead = tuple(self.recording.row(batch.before, step.s2))
        if self.like != "sarsa":
            return [Question(step.r, ahead)]
        if not step.last:
            return [Question(step.r, ahead, steps[t + 1].a)]
        return (
            [] if style.skips_cut_off else [Question(step.r, ahead, a) for a in range(len(ahead))]
        )

    def _episodes(self, style: Style) -> list[Batch]:
        recording, gamma = self.recording, self.recording.mdp.gamma
        ends = [t + 1 for t, step in enumerate(recording.steps) if step.last][:-1][
            : recording.trial.compared
        ]
        batches = [
            Batch(
                recording,
                recording.before_learn(first),
                recording.before_learn(end),
                range(first, end),
            )
            for first, end in zip([0, *ends], ends, strict=False)
        ]
        used = [b for b in batches if recording.steps[b.times[-1]].done or not style.skips_cut_off]
        if style.skips_cut_off not in self._returns:
            rewards = [[recording.steps[t].r for t in batch.times] for batch in used]
            self._returns[style.skips_cut_off] = reference.returns(gamma, rewards)
        for batch, returns in zip(used, self._returns[style.skips_cut_off], strict=True):
            last = recording.steps[batch.times[-1]]
            rest = 0.0 if last.done else float(np.max(recording.row(batch.before, last.s2)))
            targets = [G + gamma ** (len(returns) - i) * rest for i, G in enumerate(returns)]
            batch.due = visits(batch.recording, batch.times, targets, style)
        return batches


def visits(recording: Recording, times: range, targets: list[float], style: Style) -> list[Due]:
    """The visits of an episode that count, in the order in which they are learnt from."""
    due = [Due(t, recording.entry(t), (G,)) for t, G in zip(times, targets, strict=True)]
    if style.first_visit:
        due = sorted({visit.entry: visit for visit in reversed(due)}.values())
    return due[::-1] if style.backward else due
