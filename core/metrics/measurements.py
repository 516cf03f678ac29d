"""One learner's measurements in a comparison, for each seed and checkpoint."""

from collections.abc import Iterator, Sequence
from functools import partial
from threading import Event, get_ident
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.engine.course import NOTED
from core.engine.pace import Pace
from core.engine.report import errors, settled_elsewhere
from core.engine.run import Run
from core.engine.seeds import Noted, Seeds, Wanted
from core.engine.truth import rms
from core.metrics.catalogue import METRICS, SHARE, Metric
from core.metrics.meter import Benchmark, Meter, applies, shared_pairs
from core.metrics.plan import Budget, Checkpoints, most_sweeps
from core.metrics.rate import Rate, rate_of_seeds, rate_of_sweeps
from core.metrics.tolerance import largest

ROOM = 2**18  # entries of the tables that a thread holds before it measures and drops them
SMALL = 10_000  # pairs, below which a thread keeps its copy of a run from one batch to the next


def rows_at_once(run: Run) -> int:
    return max(1, ROOM // (run.world.mdp.n_pairs + run.world.mdp.n_states))


class Sweeps:
    """A DP method watched sweep by sweep, since it may well settle before the first checkpoint."""

    def __init__(self, run: Run, budget: Budget | None) -> None:
        self._run, self._budget = run.copy(), budget or most_sweeps(run.world.mdp)
        self._points: list[tuple[int, float]] = []

    def running(self) -> Iterator[None]:
        run, unit = self._run, self._budget.unit
        sweep = 1 if unit == "episodes" else int((~run.world.mdp.terminal).sum())
        while (left := self._budget.amount - getattr(run, unit)) and not run.converged:
            yield from run.advancing(**{unit: min(sweep * (1 + run.episodes // 64), left)})
            if (error := errors(run)) is not None:
                self._points.append((run.steps, float(rms(error))))

    @property
    def made(self) -> Budget:
        return Budget("episodes", self._run.episodes)

    @property
    def warning(self) -> str:
        return settled_elsewhere(self._run)

    @property
    def settled(self) -> int | None:
        """The sweeps in which it reached the exact answer, if it did."""
        return int(self._run.episodes) if self._run.converged and not self.warning else None

    def rate(self, scale: float) -> Rate | None:
        backups, error = np.array(self._points).T
        if self.warning:
            return Rate("none")
        return rate_of_sweeps(backups, error, scale, self.settled is not None)


class Measurements:
    """Threads may play different seeds of it at one time."""

    def __init__(
        self,
        run: Run,
        benchmarks: Sequence[Benchmark],
        metrics: Sequence[str],
        seeds: range,
        checkpoints: Checkpoints,
        sweeps: Sweeps | None = None,
    ) -> None:
        """`benchmarks` has one for each of `run.world.stages`."""
        self.run, self.seeds, self.sweeps = run, seeds, sweeps
        stops, self._even = checkpoints
        names = [name for name in metrics if all(applies(name, run, x) for x in benchmarks)]
        self.meter = meter = Meter(run, benchmarks[0], names)
        self._benchmarks, self._meters = benchmarks, {len(run.world.changes): meter}
        self._shares = [name for name in names if name.startswith(SHARE)]
        self._noted = [*NOTED, *(x for name in self._shares for x in (name, METRICS[name].per))]
        self._noted.append("updates")
        counts = "updates" in names
        groups, always = partial(shared_pairs, self._shares), meter.reads_tables
        most = rows_at_once(run) if always else ROOM // 4
        self._wanted, self._pace = Wanted(stops, meter.tables, always, groups, most, counts), Pace()
        self._players: dict[int, Seeds] = {}  # of each thread
        self.at_once = min(most // len(stops), rows_at_once(run))  # seeds
        shape = len(seeds), len(stops)
        self.values = {name: np.empty(shape) for name in names}
        self.steps, self.episodes = np.empty(shape, np.int64), np.empty(shape, np.int64)
        self.truncated = np.zeros(len(seeds), np.int64)
        self.diverged = np.zeros(len(seeds), bool)  # at the last checkpoint
        self.best = np.zeros(len(seeds))  # likewise: V*(start), in the seed's own world
        self.played = np.zeros(len(seeds))  # the share of each seed
        self.done = 0  # the seeds before this one are all measured

    def play(self, batch: range, cancelled: Event) -> None:
        """Play and measure these seeds: one, or up to `at_once`."""
        player = self._players.get(get_ident()) or Seeds(self.run, self._wanted, self._pace)
        if self.run.world.mdp.n_pairs < SMALL:
            self._players[get_ident()] = player
        last_step, last_episode, _ = self._wanted.stops[-1].tolist()
        rows, first = slice(batch.start, batch.stop), self.seeds[batch.start]
        metrics = [METRICS[name] for name in self.values]
        # The running totals that the metrics are made of
        totals: dict[str, NDArray[Any]] = {
            "steps": self.steps[rows],
            "episodes": self.episodes[rows],
        }
        for name in {x for metric in metrics for x in (metric.total, metric.per)} - {"", *totals}:
            totals[name] = np.empty(totals["steps"].shape)
        for news in player.play(self.seeds[rows]):
            if cancelled.is_set():
                return
            if isinstance(news, Noted):
                own = slice(news.seeds.start - first, news.seeds.stop - first), news.stops
                for name, total in totals.items():
                    total[own] = news.numbers[self._noted.index(name)]
                self._measure(news)
            else:
                i = news.seed - self.seeds.start
                self.played[batch.start : i] = 1
                self.played[i] = max(news.steps / last_step, news.episodes / last_episode)
        for metric in metrics:
            if metric.total:
                self._from_totals(metric, totals, self.values[metric.name][rows])
        self.played[rows] = 1

    def _measure(self, noted: Noted) -> None:
        rows = slice(noted.seeds.start - self.seeds.start, noted.seeds.stop - self.seeds.start)
        self.truncated[rows] = noted.numbers[NOTED.index("truncated"), :, -1]
        if not len(noted.tables[0]):
            return
        meter, states = self._meter_for(noted.run), noted.numbers[NOTED.index("state")]
        states = states if meter.reads_tables else states[:, -1:]
        found = meter.measure(noted.tables, states.ravel().astype(int), noted.arms)
        for name in self.values.keys() & found.keys():
            self.values[name][rows, noted.stops] = found[name].reshape(states.shape)
        self.diverged[rows] = found["diverged"].reshape(states.shape)[:, -1]
        self.best[rows] = found["best"].reshape(states.shape)[:, -1]

    def _meter_for(self, run: Run) -> Meter:
        """That of the world which the run has come to."""
        to_come = len(run.world.changes)
        if to_come in self._meters and not run.knows_its_arms:
            return self._meters[to_come]
        meter = Meter(run, self._benchmarks[-1 - to_come], self.values)
        self._meters.setdefault(to_come, meter)
        return meter

    def _from_totals(self, metric: Metric, totals: dict[str, NDArray[Any]], values: Floats) -> None:
        total = totals[metric.total]
        if not metric.per:
            values[:] = total
        elif metric.per != "episodes" or self._even.all():
            _per(total, totals[metric.per], values)
        else:  # only short episodes can end by an early checkpoint, which would bias their mean
            even = self._even
            values[:, ~even] = np.nan
            values[:, even] = _per(total[:, even], totals[metric.per][:, even], values[:, even])

    def rate(self, seeds: int) -> Rate | None:
        if "rms_error" not in self.values or self.meter.target is None:
            return None
        if self.diverged[:seeds].any():
            return Rate("diverged")
        scale = largest(self.meter.target.V)
        if self.sweeps is not None:
            return self.sweeps.rate(scale)
        if self.run.world.changes:  # a rate is that of the approach to one target
            return Rate("unknown")
        own = np.s_[:seeds, int(self.steps[0, 0] == 0) :]  # 0 samples have no logarithm
        return rate_of_seeds(self.steps[own], self.values["rms_error"][own], scale)


def _per(totals: Floats, counts: NDArray[Any], means: Floats) -> Floats:
    """From running totals to the mean since the previous checkpoint: NaN if none was counted."""
    counted = np.empty(means.shape)
    for running, gain in ((totals, means), (counts, counted)):
        gain[:, 0] = running[:, 0]
        np.subtract(running[:, 1:], running[:, :-1], out=gain[:, 1:])
    counted[counted <= 0] = np.nan
    means /= counted
    return means
