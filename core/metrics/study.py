"""Comparing learners over many seeds: all at once, or with results as the seeds finish."""

from collections import deque
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from itertools import islice
from threading import Event
from typing import Any

from core import limits
from core.engine.run import SEED
from core.engine.setup import Setup
from core.learners import Spec
from core.metrics import plan
from core.metrics.catalogue import WEIGHTS, choose_metrics
from core.metrics.entrant import Entrant, Rehearsal, rows_at_once
from core.metrics.gaps import DELTA, TOLERANCE
from core.metrics.meter import Benchmark
from core.metrics.notes import notes
from core.metrics.results import Comparison, performance
from core.worlds import World

HEARTBEAT = 0.05  # seconds


class Study:
    """A comparison under way. Seed i is the run with the set-up's seed + i.

    Making one only checks the request. One thread then goes through `running`, while any thread
    may read `progress`, call `result` or `cancel`, and set `tolerance` and `delta`.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        seeds: int | str | None = None,
        steps: int | str | None = None,
        episodes: int | str | None = None,
        checkpoints: int | str | None = None,
        tolerance: float | str | None = None,
        delta: float | str | None = None,
        weights: str | None = None,
        metrics: str | Sequence[str] | None = None,
        threads: int | str | None = None,
    ) -> None:
        self.setup = replace(setup, experience=None)  # typed episodes are the same in every seed
        self.seeds = int(plan.SEEDS.parse(plan.SEEDS.default if seeds is None else seeds))
        self.budget = plan.Budget.given(steps, episodes)
        self.checkpoints = int(
            plan.CHECKPOINTS.parse(plan.CHECKPOINTS.default if checkpoints is None else checkpoints)
        )
        self.weights = str(WEIGHTS.parse(WEIGHTS.default if weights is None else weights))
        self.metrics = choose_metrics(metrics)
        self.tolerance = None if tolerance is None else float(TOLERANCE.parse(tolerance))
        self.delta = float(DELTA.parse(DELTA.default if delta is None else delta))
        self._threads = None if threads is None else int(plan.THREADS.parse(threads))
        SEED.parse(setup.seed + self.seeds - 1)
        points = min(self.checkpoints, self.budget.amount) if self.budget else self.checkpoints
        size = self.seeds * points * len(setup.learners)
        limits.check("measurements (seeds × checkpoints × learners)", size, limits.MEASUREMENTS)
        self._entrants: list[Entrant] = []
        self._cancelled = Event()

    @property
    def progress(self) -> float:
        """The share of the work that is done."""
        played = sum(float(entrant.played.sum()) for entrant in self._entrants)
        return played / max(1, sum(len(entrant.seeds) for entrant in self._entrants))

    @property
    def done(self) -> int:
        """The seeds that every learner has finished. DP's one run stands for all of them."""
        counts = (self.seeds if x.done == len(x.seeds) else x.done for x in self._entrants)
        return min(counts, default=0)

    def cancel(self) -> None:
        """Make `running` end within moments. The seeds that are done keep their results."""
        self._cancelled.set()

    def running(self) -> Generator[None, None, None]:
        """Do the work, pausing about twenty times a second. Leaving the loop cancels it."""
        try:
            for stage in (self._preparing, self._playing):
                with closing(stage()) as pauses:
                    for _ in pauses:
                        if self._cancelled.is_set():
                            return
                        yield
        finally:
            self.cancel()

    def result(self) -> Comparison | None:
        """The results of the seeds that are done, if any are, for the present ε and δ."""
        if not (seeds := self.done):
            return None
        tolerance = self._default_tolerance if self.tolerance is None else self.tolerance
        tolerance, delta = float(TOLERANCE.parse(tolerance)), float(DELTA.parse(self.delta))
        learners = [performance(x, seeds, self.metrics, tolerance, delta) for x in self._entrants]
        all_dp = all(x.family == "dp" for x in learners)
        by_episodes = self.budget.unit == "episodes" if self.budget else all_dp
        result = Comparison(
            seeds=seeds,
            seed=self.setup.seed,
            axis="episodes" if by_episodes else "samples",
            tolerance=tolerance,
            delta=delta,
            weights=self.weights,
            learners=learners,
            notes=[],
        )
        return replace(result, notes=list(self.notes(result)))

    def notes(self, result: Comparison) -> dict[str, Collection[str]]:
        """Each note on a result, with the metrics that it bears on."""
        return notes(result, self._entrants, self._benchmark)

    def _preparing(self) -> Generator[None, None, None]:
        """Solve and compile. In the caller's thread, since that is the one that Ctrl+C reaches."""
        yield
        mdp, entrants = self.setup.world.mdp, []
        runs = self.setup.runs(regret="regret" in self.metrics)
        self._benchmark = Benchmark.of(mdp, self.weights)
        self._default_tolerance = plan.default_tolerance(mdp)
        for run in runs:
            yield
            run.compile()
            seeds, rehearsal = range(self.setup.seed, self.setup.seed + self.seeds), None
            budget = self.budget or plan.default_budget(mdp)
            if run.learner.family == "dp":
                seeds, rehearsal = seeds[:1], Rehearsal(run, self.budget)
                yield from rehearsal.running()
                budget = self.budget or rehearsal.sweeps
            stops = budget.stops(self.checkpoints)
            entrants.append(Entrant(run, self._benchmark, self.metrics, seeds, stops, rehearsal))
        self._entrants = entrants

    def _playing(self) -> Generator[None, None, None]:
        import numba

        threads = self._threads or numba.config.NUMBA_NUM_THREADS  # the cores that we may use
        points = max(entrant.steps.shape[1] for entrant in self._entrants)
        jobs = (  # seed by seed, so that all the learners advance together
            (entrant, batch)
            for batch in plan.batches(self.seeds, rows_at_once(self._entrants[0].run) // points)
            for entrant in self._entrants
            if batch.start < len(entrant.seeds)
        )
        queue: deque[tuple[Entrant, range, Future[None]]] = deque()
        with ThreadPoolExecutor(threads, "seeds") as pool:
            try:
                while True:
                    for entrant, batch in islice(jobs, 16 * threads - len(queue)):
                        job = pool.submit(entrant.play, batch, self._cancelled)
                        queue.append((entrant, batch, job))
                    if not queue:
                        return
                    wait([job for _, _, job in islice(queue, 8 * threads)], HEARTBEAT)
                    # A job that saw the cancellation has ended too, but without its results.
                    while queue and queue[0][2].done() and not self._cancelled.is_set():
                        entrant, batch, job = queue.popleft()
                        job.result()
                        entrant.done = batch.stop
                    yield
            finally:
                self.cancel()
                pool.shutdown(cancel_futures=True)


def compare(
    world: World,
    learners: Sequence[str | Spec] | None = None,
    *,
    seeds: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    checkpoints: int | None = None,
    tolerance: float | None = None,
    delta: float | None = None,
    weights: str | None = None,
    metrics: str | Sequence[str] | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Comparison:
    """`compare(world, ["mc", "td:alpha=0.05"], seeds=1000, steps=10_000, checkpoints=10)`

    Further keywords are policy, seed, cutoff, alpha, epsilon and initial.
    """
    study = Study(
        Setup.of(world, learners, **settings),
        seeds=seeds,
        steps=steps,
        episodes=episodes,
        checkpoints=checkpoints,
        tolerance=tolerance,
        delta=delta,
        weights=weights,
        metrics=metrics,
        threads=threads,
    )
    for _ in study.running():
        pass
    result = study.result()
    assert result is not None
    return result
