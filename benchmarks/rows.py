"""A row of the results: our figure beside another from the same run, and the ratio asked for."""

from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: float
    beside: str  # a peer, or "limit"
    theirs: float
    unit: str = "s"  # less is better, unless it ends in "/s"
    target: float | None = 1.0  # the least that `ratio` should be; None if there is no target

    @property
    def ratio(self) -> float:
        """Above 1, ours is the better."""
        top, bottom = (
            (self.ours, self.theirs) if self.unit.endswith("/s") else (self.theirs, self.ours)
        )
        return top / bottom if bottom else float("inf")

    def __str__(self) -> str:
        missed = self.target is not None and self.ratio < self.target
        target = "" if self.target is None else f"{self.target:.2g}{' **missed**' * missed}"
        ours, theirs = (f"{float(f'{x:.3g}'):,g} {self.unit}" for x in (self.ours, self.theirs))
        ratio = f"{float(f'{self.ratio:.3g}'):g}"
        return f"| {self.work} | {ours} | {self.beside}: {theirs} | {ratio} | {target} |"


def timed(function, *args, **options):
    """(seconds, result)"""
    began = perf_counter()
    result = function(*args, **options)
    return perf_counter() - began, result


def quickest(function, *args, **options):
    """The best of three timings, after a call that compiles; and the result."""
    result = function(*args, **options)
    return min(timed(function, *args, **options)[0] for _ in range(3)), result
