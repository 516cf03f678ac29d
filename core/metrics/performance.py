"""What is measured of each learner in a comparison. These are the fields of `compare --json`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from core.agent import Family
from core.arrays import Floats, Ints
from core.engine.run import Run
from core.engine.state import set_apart
from core.engine.truth import Target
from core.language import tr
from core.metrics.catalogue import METRICS
from core.metrics.differences import Difference, differences, samples_to_stay
from core.metrics.measurements import Measurements
from core.metrics.rate import Rate
from core.metrics.statistics import Band, Complexity, band, complexity, quantile, with_error
from core.metrics.tolerance import largest
from core.text import count


@dataclass(frozen=True, repr=False)
class Performance:
    """One learner's results. A metric that does not apply to it is None."""

    learner: str
    family: Family
    target: Target | None  # what its errors are against
    fixed_policy: bool  # if so, its gaps, regret and return are those of the policy it was given
    seeds: int  # 1 for DP, which draws nothing at random
    episodes: list[float]  # at each checkpoint, the mean over seeds; for DP and simulators, sweeps
    samples: list[float]  # likewise; for DP, backups
    truncated: int  # episodes that were cut off, in all the seeds together
    diverged: int  # the seeds whose estimates have blown up by the end
    settled: int | None  # the sweeps in which a DP method reached the exact answer, if it did
    curves: dict[str, Band | None]
    complexity: dict[str, Complexity | None]
    rate: Rate | None
    quantile: dict[str, list[float | None]]  # 1 − δ of the seeds are at or below this curve
    title: str  # its name on a chart
    walks: bool = field(repr=False)  # it plays episodes; DP and simulator learners make sweeps
    knows_model: bool = field(repr=False)  # it is DP
    per_seed: dict[str, Floats] = field(repr=False, compare=False)  # metric: [seed, checkpoint]

    def __repr__(self) -> str:
        return f"<Performance of {self.learner} in {count(self.seeds, 'seed')}>"

    def at_the_end(self, metric: str) -> str:
        """The last mean, with its standard error."""
        band = self.curves.get(metric)
        return with_error(band.mean[-1], band.stderr[-1]) if band else ""


@dataclass(frozen=True, repr=False)
class Performances:
    """Every learner's results, and the settings that they were judged by."""

    seeds: int
    seed: int  # the first
    axis: Literal["samples", "episodes"]  # the unit of the budget
    tolerance: float
    delta: float
    weights: str
    learners: list[Performance]
    notes: list[str]
    headline: str | None  # the metric to show first
    differences: list[Difference]  # those that are more than luck
    best_return: float | None  # V*(start), if episodes end and it is finite
    world: str = field(default="", repr=False)  # its name
    counted: int = 0  # if the table is only an estimate: the logged moves behind it


def headline(learners: Sequence[Performance], wanted: str | None, episodic: bool) -> str | None:
    """The error where values are the aim. Where acting is, the metric that the world asks for,
    or else the return, or else the gap. It does not depend on who wins."""
    choices = ["rms_error", "start_gap"]
    if all(not x.fixed_policy and not x.knows_model for x in learners):
        choices = [wanted or "", *["return"] * episodic, "start_gap"]
    shared = (m for m in choices if all(x.curves.get(m) for x in learners))
    others = (m for m in learners[0].curves if any(x.curves[m] for x in learners))
    return next(shared, None) or next(others, None)


def comparable(learners: Sequence[Performance], metric: str) -> bool:
    """Errors against different targets do not say which learner is the better."""
    targets = {x.target for x in learners if x.curves[metric]}
    return METRICS[metric].kind != "error" or len(targets) < 2


def all_differences(
    learners: Sequence[Performance], measurements: Sequence[Measurements], tolerance: float
) -> Iterator[Difference]:
    """For each metric, those at the end. Where there are none, those in getting there."""
    exact = [i for i, x in enumerate(learners) if x.knows_model]
    for metric in (m for m in learners[0].curves if comparable(learners, m)):
        values = {
            i: measurements[i].values[metric][: x.seeds]
            for i, x in enumerate(learners)
            if x.curves[metric]
        }
        sign = -1 if METRICS[metric].better == "higher" else 1
        ends = {i: sign * v[:, -1] for i, v in values.items()}
        if METRICS[metric].better == "neither":  # having no value is then no worse
            ends = {i: v for i, v in ends.items() if not np.isnan(v).any()}
        noise = 1e-9 * largest(np.concatenate([[tolerance], *(v[:, 0] for v in values.values())]))
        found = list(differences(metric, "end", ends, exact, noise))
        judged = all(learners[i].complexity.get(metric) for i in values)
        if not found and judged and not all((v <= tolerance).all() for v in values.values()):
            times = {
                i: samples_to_stay(
                    v, measurements[i].steps[: len(v)], tolerance, bool(learners[i].settled)
                )
                for i, v in values.items()
            }
            found = list(differences(metric, "sooner", times, exact, 0))
        yield from found


def titles(runs: Sequence[Run]) -> list[str]:
    """Learners of one kind also get their numbers, and the options that set them apart."""
    names = []
    for number, run in enumerate(runs, 1):
        has_twin = sum(other.learner is run.learner for other in runs) > 1
        names.append(
            " ".join([*[f"#{number}"] * has_twin, tr(run.learner.title), *set_apart(run, runs)])
        )
    return names


def performance(
    measured: Measurements,
    title: str,
    seeds: int,
    metrics: Sequence[str],
    tolerance: float,
    delta: float,
    unjudged: Collection[str],
) -> Performance:
    """The results of the first so many seeds. `unjudged` metrics get no sample complexity."""
    run, seeds = measured.run, min(seeds, len(measured.seeds))
    samples, episodes = _means(measured.steps[:seeds]), _means(measured.episodes[:seeds])
    found = {m: v[:seeds] for m, v in measured.values.items() if not _missing(v[:seeds])}
    settled = None if measured.sweeps is None else measured.sweeps.settled
    return Performance(
        learner=str(run.spec),
        family=run.learner.family,
        target=run.truth.target,
        fixed_policy=run.truth.followed is not None,
        seeds=seeds,
        episodes=episodes,
        samples=samples,
        truncated=int(measured.truncated[:seeds].sum()),
        diverged=int(measured.diverged[:seeds].sum()),
        settled=settled,
        curves={m: band(found[m], bool(METRICS[m].per)) if m in found else None for m in metrics},
        complexity={
            m: complexity(found[m], samples, episodes, tolerance, delta, bool(settled))
            if m in found and m not in unjudged
            else None
            for m in metrics
            if METRICS[m].has_complexity
        },
        rate=measured.rate(seeds),
        quantile={
            m: quantile(found[m], delta)
            for m in metrics
            if m in found and METRICS[m].has_complexity
        },
        title=title,
        walks=run.learner.walks,
        knows_model=run.learner.knows_model,
        per_seed=found,
    )


def _missing(values: Floats) -> bool:
    return bool(np.isnan(values[0]).all() and np.isnan(values).all())


def _means(counts: Ints) -> list[float]:
    return [int(x) if x.is_integer() else x for x in counts.mean(axis=0).tolist()]
