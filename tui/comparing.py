"""A comparison over seeds as the screen holds it, run in the background. It knows no Textual."""

from collections.abc import Collection, Generator, Mapping
from time import perf_counter
from typing import Any, NamedTuple

from core import Comparison, InputError, Setup, Study
from core.background import Task
from core.metrics.catalogue import choose_metrics
from core.metrics.chart import SCALE, Chart
from core.metrics.finding import finding
from core.metrics.gaps import DELTA, TOLERANCE
from core.options import notch

DELTAS = (0, 0.01, 0.05, 0.1, 0.2, 0.5)
TOLERANCES = tuple(float(f"{digit}e{power}") for power in range(-9, 12) for digit in (1, 2, 5))


class Findings(NamedTuple):
    result: Comparison
    notes: Mapping[str, Collection[str]]  # each with the metrics that it bears on


def _usual_budget(setup: Setup, request: Mapping[str, Any]) -> dict[str, Any]:
    """A world's own learners run for its own length, unless the request has a budget.
    With others, an episode might take very long."""
    usual = list(map(str, Setup.usual(setup.world).learners)) == list(map(str, setup.learners))
    silent = not request.keys() & {"steps", "episodes"}
    demo = setup.world.blueprint.demo
    return {"steps": demo.steps, "episodes": demo.episodes} if usual and silent else {}


class Comparing:
    """Making one only checks the request: further keywords are those of `Study`.

    Call `start` once, and `close` in the end. In between, `tick` takes up the latest findings.
    """

    def __init__(
        self, setup: Setup, metric: str | None = None, scale: str | None = None, **request: Any
    ) -> None:
        self.setup, self.request = setup, request
        self.study = Study(setup, **(_usual_budget(setup, request) | request))
        self.scale = None if scale is None else str(SCALE.parse(scale))
        self.findings: Findings | None = None
        self.error: InputError | None = None
        self._metric = None if metric is None else choose_metrics(metric)[0]
        self._task: Task[Findings | None] | None = None  # until `tick` has seen its end
        self._stale = False  # whether the tolerance or δ has changed since the task began

    def start(self) -> None:
        self._task = Task(self._running())

    def close(self) -> None:
        self.study.cancel()
        if self._task is not None:
            self._task.stop()
        self._task, self._stale = None, False

    @property
    def running(self) -> bool:
        return self._task is not None

    def tick(self, seconds: float | None = 0) -> None:
        """Take up the latest findings, after waiting this long at the most for the final ones."""
        if (task := self._task) is not None:
            done = task.wait(seconds)
            self.findings = task.latest or self.findings
            if not done:
                return
            self._task = None
            try:
                task.result()
            except InputError as error:
                self.error = error
        if self._stale and self.error is None:
            self._task, self._stale = Task.calling(self._findings), False

    def _running(self) -> Generator[Findings | None, None, None]:
        findings, due = None, 0.0
        for _ in self.study.running():
            if (began := perf_counter()) >= due:
                findings = self._findings()
                due = began + 5 * (perf_counter() - began)  # the seeds keep most of the time
            yield findings
        yield self._findings()

    def _findings(self) -> Findings | None:
        result = self.study.result()
        return None if result is None else Findings(result, self.study.notes(result))

    # What is shown

    @property
    def result(self) -> Comparison | None:
        return None if self.findings is None else self.findings.result

    @property
    def metric(self) -> str:
        result = self.result
        return self._metric or (result and result.headline) or "rms_error"

    @property
    def chart(self) -> Chart | None:
        return None if self.result is None else Chart.of(self.result, self.metric, self.scale)

    @property
    def finding(self) -> str:
        """Given only when every seed is in, since the first seeds might suggest another winner."""
        if self.result is None or self.result.seeds < self.study.seeds:
            return "…"
        return finding(self.result, self.metric)

    @property
    def notes(self) -> list[str]:
        """Those that bear on the metric shown."""
        notes = {} if self.findings is None else self.findings.notes
        return [text for text, metrics in notes.items() if self.metric in metrics]

    @property
    def tolerance(self) -> float | None:
        """None until the world has been solved, which gives the default."""
        given = self.study.tolerance
        return self.result.tolerance if given is None and self.result else given

    def show(self, metric: str) -> None:
        self._metric = metric

    def next_metric(self, direction: int) -> None:
        if self.result is not None and (names := self.result.metrics):
            now = names.index(self.metric) if self.metric in names else -1
            self._metric = names[(now + direction) % len(names)]

    def next_scale(self) -> None:
        if (chart := self.chart) is not None:
            now = 2 if chart.log_x else int(chart.log_y)
            skip = chart.metric.signed and now == 0
            self.scale = SCALE.words[(now + 1 + skip) % len(SCALE.words)]

    # The tolerance and δ only change how the seeds are read, so nothing is run again.

    def judge_by(self, tolerance: object, delta: object) -> None:
        self.study.tolerance, self.study.delta = (
            None if tolerance is None else float(TOLERANCE.parse(tolerance)),
            float(DELTA.parse(delta)),
        )
        self._stale = True
        self.tick()

    def nudge_tolerance(self, direction: int) -> None:
        if self.tolerance is not None:
            self.judge_by(notch(TOLERANCES, self.tolerance, direction), self.study.delta)

    def nudge_delta(self, direction: int) -> None:
        self.judge_by(self.study.tolerance, notch(DELTAS, self.study.delta, direction))

    def again(self, setup: Setup, **request: Any) -> "Comparing":
        """A comparison like this one, but for what is given. It has not started."""
        judged = {"tolerance": self.study.tolerance, "delta": self.study.delta}
        return Comparing(setup, self._metric, self.scale, **{**self.request, **judged, **request})
