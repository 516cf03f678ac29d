"""What a sweep finds. These are the fields of `sweep --json`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats
from core.engine.report import finite_or_infinite
from core.language import later, tr
from core.metrics.catalogue import METRICS
from core.metrics.statistics import key_to_means, with_error
from core.options import Value
from core.plots import Curves, Line, Page
from core.result import Columns, Result, Summary
from core.text import setting


@dataclass(frozen=True)
class Scores:
    """One curve, with an entry for each value. None is where no number exists."""

    learner: str  # for the exact answer, which value it is
    mean: list[float | None]
    stderr: list[float | None]

    @staticmethod
    @np.errstate(invalid="ignore", over="ignore")  # a run that has diverged scores infinity
    def of(learner: str, scores: Sequence[Floats]) -> "Scores":
        """From the score of each seed, for each value."""
        mean = [x.mean() for x in scores]
        stderr = [x.std(ddof=1) / np.sqrt(len(x)) if len(x) > 1 else np.nan for x in scores]
        return Scores(learner, *([finite_or_infinite(float(x)) for x in y] for y in (mean, stderr)))

    def text(self, j: int) -> str:
        return with_error(self.mean[j], self.stderr[j])


@dataclass(frozen=True, repr=False)
class Sweep(Result):
    parameter: str
    values: list[Value]
    learners: list[Scores]
    metric: str  # or "value", for the exact answer
    at: str  # "mean", "end" or "exact"
    seeds: int
    length: str  # of a run, in words
    world: str = field(repr=False)  # its name
    counted: int = 0  # if the table is only an estimate: the logged moves behind it

    @property
    def score(self) -> str:
        """What the numbers are."""
        if self.at == "exact":
            return tr("Estimated value") if self.counted else tr("Exact value")
        said = later(
            "{metric} after {length}" if self.at == "end" else "{metric} over the first {length}"
        )
        return tr(said, metric=tr(METRICS[self.metric].title), length=self.length)

    @property
    def key(self) -> str:
        return key_to_means(self.seeds)

    @property
    def notes(self) -> list[str]:
        """Where a curve has no finite number."""
        notes = []
        for own in self.learners:
            places = list(zip(map(setting, self.values), own.mean, strict=True))
            infinite = [value for value, x in places if x is not None and np.isinf(x)]
            if infinite:
                blew_up = self.at != "exact" and METRICS[self.metric].kind == "error"
                said = later(
                    "{name} diverges at {setting} = {values:list}."
                    if blew_up
                    else "{name} is infinite at {setting} = {values:list}."
                )
                notes.append(tr(said, name=own.learner, setting=self.parameter, values=infinite))
            if self.at != "exact" and (none := [value for value, x in places if x is None]):
                notes.append(
                    tr(
                        "{learner} has no score at {parameter} = {none:list}, as when a seed "
                        "finishes no episode.",
                        learner=own.learner,
                        parameter=self.parameter,
                        none=none,
                    )
                )
        return notes

    def summary(self) -> Summary:
        table = {self.parameter: list(map(setting, self.values))}
        for number, own in enumerate(self.learners, 1):
            name = f"#{number} " * (own.learner in table) + own.learner
            table[name] = [own.text(j) for j in range(len(self.values))]
        title = f"{self.world}: {self.score}"
        return Summary(title, table, [*[f"{self.key}."] * bool(self.key), *self.notes])

    def columns(self) -> Columns:
        """A row for each learner and value."""
        return {
            "learner": [own.learner for own in self.learners for _ in self.values],
            self.parameter: self.values * len(self.learners),
            "mean": np.array([own.mean for own in self.learners], float).ravel(),
            "stderr": np.array([own.stderr for own in self.learners], float).ravel(),
        }

    def panel(self) -> Curves:
        """Words stand side by side. Numbers that double, or span far, get a log scale."""
        words = any(isinstance(value, str | bool) for value in self.values)
        x = np.arange(len(self.values), dtype=float) if words else np.array(self.values, float)
        order = np.argsort(x)
        gaps = np.diff(x[order])
        lines = []
        for i, own in enumerate(self.learners):
            y, error = (np.array(numbers, float)[order] for numbers in (own.mean, own.stderr))
            line = Line.around(own.learner, x[order], y, error)
            line = line._replace(style="points" if words else "line")
            outline = self.at == "exact" and i == 0 and len(self.learners) > 1 and not words
            lines.append(line._replace(style="exact") if outline else line)
        return Curves(
            lines,
            log_x=bool(len(x) > 3 and x.min() > 0 and gaps[-1] > 7 * gaps[0]),
            x_names=dict(zip(x.tolist(), map(setting, self.values), strict=True))
            if words
            else None,
            x_label=self.parameter,
            y_label=self.score,
            notes=self.notes[:4],
        )

    def page(self) -> Page:
        return Page(self.world, [self.panel()], self.key)
