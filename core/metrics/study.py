"""Comparing learners over many seeds: all at once, or with results as the seeds finish."""

from collections import deque
from collections.abc import Collection, Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from itertools import islice
from threading import Event
from typing import Any

import numpy as np

from core import limits
from core.arguments import checked
from core.arrays import Floats
from core.background import cores
from core.compiled import speed
from core.engine.run import SEED
from core.engine.setup import Setup
from core.errors import InputError
from core.language import counted, tr
from core.learners import LearnerLike
from core.mdp import MDP
from core.metrics import memory, plan
from core.metrics.catalogue import GAPS, METRICS, SHARE, WEIGHTS, choose_metrics, share_of
from core.metrics.gaps import DELTA, TOLERANCE
from core.metrics.measurements import Measurements, Sweeps
from core.metrics.meter import Benchmark
from core.metrics.notes import notes
from core.metrics.performance import all_differences, headline, performance, titles
from core.metrics.processes import Processes
from core.metrics.results import Comparison
from core.metrics.tolerance import tells_policies_apart
from core.text import count
from core.worlds import World

HEARTBEAT = 0.05  # seconds


class Study:
    """A comparison under way. Seed i is the run with the set-up's seed + i.

    Making one only checks the request. One thread then goes through `running`, while any thread
    may read `progress`, call `result` or `cancel`, and set `tolerance` and `delta`.
    """

    @checked
    def __init__(
        self,
        setup: Setup,
        *,
        seeds: int | str | None = None,
        steps: int | str | None = None,
        episodes: int | str | None = None,
        checkpoints: int | str | Sequence[int] | None = None,
        tolerance: float | str | None = None,
        delta: float | str | None = None,
        weights: str | None = None,
        metrics: str | Sequence[str] | None = None,
        threads: int | str | None = None,
    ) -> None:
        self.setup = replace(setup, experience=None)  # typed episodes are the same in every seed
        self.seeds = int(plan.SEEDS.parse(plan.SEEDS.default if seeds is None else seeds))
        self.budget = plan.Budget.given(steps, episodes)
        self.checkpoints = plan.parse_checkpoints(checkpoints)
        self.weights = str(WEIGHTS.parse(WEIGHTS.default if weights is None else weights))
        self.metrics = choose_metrics(metrics)
        self.tolerance = None if tolerance is None else float(TOLERANCE.parse(tolerance))
        self.delta = float(DELTA.parse(DELTA.default if delta is None else delta))
        self._threads = None if threads is None else int(plan.THREADS.parse(threads))
        SEED.parse(setup.seed + self.seeds - 1)
        self._check_use({"tolerance": tolerance, "delta": delta, "weights": weights})
        self._check_size()
        self._measurements: list[Measurements] = []
        self._cancelled = Event()

    def _check_use(self, options: Mapping[str, object]) -> None:
        """Refuse an option that could have no effect."""
        for name in unused(self.metrics):
            if options[name] is not None:
                users = "weighted_gap" if name == "weights" else tr("an error or a gap")
                raise InputError(
                    tr(
                        "{name} has no effect on {metrics:list}. Leave it out, or also measure "
                        "{users}.",
                        name=name,
                        metrics=self.metrics,
                        users=users,
                    )
                )
        budget = self.budget or plan.default_budget(self.setup.world.mdp)
        self.setup.world.check_changes(budget.amount if budget.unit == "steps" else None)
        for name in self.metrics:
            if name.startswith(SHARE):
                share_of(name, self.setup.world.base)
        if isinstance(most := self.checkpoints or 0, tuple):
            if self.budget is None:
                raise InputError(
                    tr("To give the times of the checkpoints, give steps or episodes too.")
                )
            most = most[-1]
        if self.budget and most > self.budget.amount:
            raise InputError(
                tr(
                    "checkpoints must be at most the budget, which is {amount}, not {most:,}.",
                    amount=counted(self.budget.amount, self.budget.unit[:-1]),
                    most=most,
                )
            )

    def _check_size(self) -> None:
        mdp, learners = self.setup.world.mdp, len(self.setup.learners)
        points = (self.budget or plan.default_budget(mdp)).checkpoints(self.checkpoints)
        size = self.seeds * int(points.even.sum()) * learners
        limits.check("measurements (seeds × checkpoints × learners)", size, limits.MEASUREMENTS)
        sampling = sum(not spec.learner.knows_model for spec in self.setup.learners)
        runs = self.seeds * sampling + learners - sampling
        threads = min(self._threads or 1, runs)  # by default, only as many as fit
        limits.check_memory(
            f"{count(self.seeds, 'seed')} of {count(learners, 'learner')} in this world, "
            f"with {count(len(points.stops), 'checkpoint')} and {count(threads, 'thread')}",
            memory.of_results(runs, len(points.stops), self.metrics)
            + memory.of_solving(mdp)
            + learners * memory.of_run(mdp)
            + threads * memory.of_thread(mdp, self.metrics),
        )

    @property
    def progress(self) -> float:
        """The share of the work that is done."""
        played = sum(float(measured.played.sum()) for measured in self._measurements)
        return played / max(1, sum(len(measured.seeds) for measured in self._measurements))

    @property
    def done(self) -> int:
        """The seeds that every learner has finished. DP's one run stands for all of them."""
        counts = (self.seeds if x.done == len(x.seeds) else x.done for x in self._measurements)
        return min(counts, default=0)

    def cancel(self) -> None:
        """Make `running` end within moments. The seeds that are done keep their results."""
        self._cancelled.set()

    def running(self, watched: bool = True) -> Generator[None, None, None]:
        """Do the work, pausing about twenty times a second. Leaving the loop cancels it.

        If nobody watches for the first results, the seeds go in larger batches, which cost less.
        """
        try:
            for stage in (self._preparing(), self._playing(watched)):
                with closing(stage) as pauses:
                    for _ in pauses:
                        if self._cancelled.is_set():
                            return
                        yield
        finally:
            self.cancel()

    def result(self) -> Comparison | None:
        """The results of the seeds that are done, if any are, for the present tolerance and δ."""
        if not (seeds := self.done):
            return None
        tolerance = self._benchmark.tolerance if self.tolerance is None else self.tolerance
        tolerance, delta = float(TOLERANCE.parse(tolerance)), float(DELTA.parse(self.delta))
        unclear = self.tolerance is None and not tells_policies_apart(
            self.setup.world.mdp, tolerance
        )
        names = titles([x.run for x in self._measurements])
        learners = [
            performance(x, title, seeds, self.metrics, tolerance, delta, GAPS if unclear else ())
            for x, title in zip(self._measurements, names, strict=True)
        ]
        world, benchmark = self.setup.world, self._benchmark
        bests = max((x.best[:seeds] for x in self._measurements), key=len)
        best = float(np.clip(bests.mean(), bests.min(), bests.max()))
        stays = not (world.changes or world.drifts)
        all_dp = all(x.knows_model for x in learners)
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
            headline=headline(learners, world.blueprint.demo.metric, benchmark.episodic),
            differences=list(all_differences(learners, self._measurements, tolerance)),
            best_return=best if benchmark.has_regret and stays else None,
            world=world.title,
            counted=world.mdp.counted,
        )
        return replace(result, notes=list(self.notes(result)))

    def per_seed(self, metric: str) -> list[Floats | None]:
        """For each learner, [seed, checkpoint] of the seeds that are done, with no statistics."""
        found = [x.values.get(metric) for x in self._measurements]
        return [values if values is None else values[: self.done] for values in found]

    def notes(self, result: Comparison) -> dict[str, Collection[str]]:
        """Each note on a result, with the metrics that it bears on."""
        asked = self.checkpoints if isinstance(self.checkpoints, int) else None
        return notes(result, self._measurements, self._benchmark, asked)

    def _preparing(self) -> Generator[None, None, None]:
        """Solve and compile. In the caller's thread, since that is the one that Ctrl+C reaches."""
        yield
        mdp, measurements = self.setup.world.mdp, []
        runs = self.setup.runs(regret=bool({"regret", "optimal_action"} & {*self.metrics}))
        for run in runs:  # side by side, while this process solves
            run.compile(0)
        benchmarks = [Benchmark.of(x.mdp, self.weights) for x in self.setup.world.stages]
        self._benchmark = benchmarks[0]
        for run in runs:
            yield
            while speed.can_compile(run.learner) and not run.compile(HEARTBEAT):
                yield
            seeds, sweeps = range(self.setup.seed, self.setup.seed + self.seeds), None
            budget = self.budget or plan.default_budget(mdp)
            if run.learner.knows_model:
                seeds, sweeps = seeds[:1], Sweeps(run, self.budget)
                yield from sweeps.running()
                budget = self.budget or sweeps.made
            points = budget.checkpoints(self.checkpoints)
            measurements.append(Measurements(run, benchmarks, self.metrics, seeds, points, sweeps))
        self._measurements = measurements

    def _playing(self, watched: bool) -> Generator[None, None, None]:
        threads = self._threads or memory.threads_that_fit(
            self.setup.world.mdp, self.metrics, cores()
        )
        most = min(x.at_once for x in self._measurements)
        jobs = (  # seed by seed, so that all the learners advance together
            (measured, batch)
            for batch in plan.batches(self.seeds, most, watched)
            for measured in self._measurements
            if batch.start < len(measured.seeds)
        )
        queue: deque[tuple[Measurements, range, Future[None]]] = deque()
        processes = Processes(self._measurements)
        with closing(processes), ThreadPoolExecutor(threads, "seeds") as pool:
            try:
                while True:
                    for measured, batch in islice(jobs, 16 * threads - len(queue)):
                        job = pool.submit(processes.play, measured, batch, self._cancelled)
                        queue.append((measured, batch, job))
                    if not queue:
                        return
                    wait([job for _, _, job in islice(queue, 8 * threads)], HEARTBEAT)
                    # A job that saw the cancellation has ended too, but without its results.
                    while queue and queue[0][2].done() and not self._cancelled.is_set():
                        measured, batch, job = queue.popleft()
                        job.result()
                        measured.done = batch.stop
                    yield
            finally:
                self.cancel()
                processes.stop()
                pool.shutdown(cancel_futures=True)


def unused(metrics: Collection[str]) -> list[str]:
    """The options that have no effect on any of these metrics."""
    judged = any(METRICS[name].has_complexity for name in metrics)
    return ["tolerance", "delta"] * (not judged) + ["weights"] * ("weighted_gap" not in metrics)


@checked
def compare(
    world: World | MDP,
    learners: LearnerLike | Sequence[LearnerLike] | None = None,
    *,
    seeds: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    checkpoints: int | Sequence[int] | None = None,
    tolerance: float | None = None,
    delta: float | None = None,
    weights: str | None = None,
    metrics: str | Sequence[str] | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Comparison:
    """`compare(world, ["mc", "td:alpha=0.05"], seeds=1000, steps=10_000, checkpoints=10)`

    Further keywords are policy, behaviour, seed, cutoff, alpha, epsilon and initial.
    """
    if settings.get("experience") is not None:
        raise InputError("compare takes no experience: every seed would learn the same from it.")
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
