"""A run's history, for the charts: evenly spaced in samples, and bounded in size."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.engine.run import Run
from core.engine.truth import rms
from core.matching import GONE, Matching
from core.mdp import MDP

POINTS = 256  # at this many, every second one is dropped
GROWTH = 1.1  # of the time since the last change, from one log-spaced point to the next
WATCHED = 8  # a world with no more states than this has them all charted; a larger one, a start


class Ended(NamedTuple):
    """Totals over the episodes that are over. Differences between two points give their means."""

    episodes: int
    returns: float
    steps: int


class Point(NamedTuple):
    steps: int
    error: float  # root mean square; NaN if the learner has no estimate, or its target no value
    values: tuple[float, ...]  # of the watched states
    exact: tuple[float, ...]
    ended: Ended


@np.errstate(invalid="ignore", over="ignore")  # the estimates may have diverged
def measure(run: Run, watched: tuple[int, ...], V: Floats | None = None) -> Point:
    """Pass `run.V` if it is at hand: from Q, it takes a pass over every pair."""
    V, exact = run.V if V is None else V, run.truth.exact(run.estimates)
    c = run.cursor
    ended = Ended(run.episodes, float(c.returns), run.steps - int(c.t) * run.in_episode)
    if V is None or exact is None:
        return Point(run.steps, math.nan, (), (), ended)
    error = float(rms((V - exact.V)[run.truth.scored]))
    own, true = (tuple(values.take(watched).tolist()) for values in (V, exact.V))
    return Point(run.steps, error, own, true, ended)


@dataclass(frozen=True)
class Curve:
    """Points fall at multiples of `stride` however the run got there, so a replay redraws it."""

    watched: tuple[int, ...]  # the states whose estimates are kept
    stride: int
    points: tuple[Point, ...] = ()
    changes: tuple[int, ...] = ()  # the steps at which the user changed something
    lows: tuple[Point, ...] = ()  # each error that was the lowest yet, since the last change
    log_spaced: tuple[Point, ...] = ()  # these keep the early fall, which `points` thins away
    extra: int | None = None  # the next step to measure for those, while a change is recent
    recounted: bool = False  # whether a change of the world made the step size's n start over

    @staticmethod
    def empty(mdp: MDP) -> "Curve":
        live, likeliest = (
            np.flatnonzero(~mdp.terminal),
            np.flatnonzero(mdp.start == mdp.start.max()),
        )
        watched = live if len(live) <= WATCHED else likeliest[[len(likeliest) // 2]]
        # Measuring reads every pair, and must stay cheap beside the steps between two points.
        return Curve(tuple(watched.tolist()), stride=1 << (mdp.n_pairs // 512).bit_length())

    @property
    def next_point(self) -> int:
        even = len(self.points) * self.stride
        return even if self.extra is None else min(even, self.extra)

    def extended(self, point: Point) -> "Curve":
        points, stride, lows = self.points, self.stride, self.lows
        if point.steps == len(points) * stride:
            points = (*points, point)
            if len(points) == POINTS:
                points, stride = points[::2], 2 * stride
            if point.error < (lows[-1].error if lows else math.inf):
                lows = (*lows, point)
        spaced, extra, origin = self.log_spaced, self.extra, self.changes[-1] if self.changes else 0
        if not spaced or point.steps - origin >= GROWTH * (spaced[-1].steps - origin):
            spaced = (*(spaced if len(spaced) < POINTS else spaced[::2]), point)
        if point.steps == extra:
            gap = int(GROWTH * (extra - origin)) + 1 - (extra - origin)
            extra = extra + gap if gap < stride else None
        return Curve(
            self.watched, stride, points, self.changes, lows, spaced, extra, self.recounted
        )

    def marked(self, steps: int, recounted: bool = False) -> "Curve":
        changes = (*(at for at in self.changes[-POINTS:] if at != steps), steps)
        return replace(self, changes=changes, lows=(), extra=steps, recounted=recounted)

    def moved(self, old: MDP, new: MDP) -> "Curve":
        """In a world with other states. One that was not watched before has no past."""
        before = {old.states[s]: i for i, s in enumerate(self.watched)}
        watched = Curve.empty(new).watched
        if len(watched) == len(before) == 1:  # keep to the same start, if it still is one
            s = Matching(old, new).state[self.watched[0]]
            watched = (int(s),) if s != GONE and new.start[s] else watched
        places = [before.get(new.states[s]) for s in watched]

        def pick(values: tuple[float, ...]) -> tuple[float, ...]:
            return values and tuple(math.nan if i is None else values[i] for i in places)

        points, lows, spaced = (
            tuple(x._replace(values=pick(x.values), exact=pick(x.exact)) for x in some)
            for some in (self.points, self.lows, self.log_spaced)
        )
        return replace(self, watched=watched, points=points, lows=lows, log_spaced=spaced)

    def first_hit(self, tolerance: float) -> int | None:
        """The first measured step, since the last change, with an error within the tolerance."""
        return next((point.steps for point in self.lows if point.error <= tolerance), None)
