"""Playing a lesson ahead of the lecturer. Each screen is kept, so going to one takes no work."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from core import Classroom, limits
from core.background import Task
from core.compiled import speed
from core.engine.entries import Entry
from core.engine.moment import Moment
from core.toml_files import at
from tui.lessons.captions import Filled, filled
from tui.lessons.exhibits import Risk, spread
from tui.lessons.script import Beat, Lesson, Step, Stretch
from tui.lessons.slides import items
from tui.view.frame import Frame
from tui.view.panels.risk import Spread
from tui.view.panels.slide import Item


class Stop(NamedTuple):
    """The classroom after a beat, and the text that goes with it."""

    beat: Beat
    log: tuple[Entry, ...]
    moment: Moment
    caption: Filled
    slide: list[Item]
    spreads: list[Spread]  # in a scene with a limit


class Progress(NamedTuple):
    """A long run that is under way."""

    beat: Beat
    moment: Moment  # not a copy: play goes on changing it
    share: float
    compiling: bool


def perform(lesson: Lesson, language: str) -> Iterator[Stop | Progress]:
    """Yield a Stop for each beat, and a Progress every few milliseconds between them."""
    room, spent = Classroom(lesson.setup), 0
    for beat in lesson.beats:
        with at(lesson.scenes[beat.scene].place):
            for act in beat.acts:
                if isinstance(act, Step):
                    room.fresh_step()
                elif isinstance(act, Stretch):
                    taken = _steps(room)
                    for share in play(room, act):
                        spent, taken = spent + _steps(room) - taken, _steps(room)
                        limits.check("steps", spent, limits.LESSON_STEPS)
                        yield Progress(beat, room.now, share, speed.is_compiling())
                else:
                    room.do(act)
            moment = room.now.copy()
            caption = filled(beat.caption[language], Frame(moment))
            slide = items(beat.slide[language] if beat.slide else (), Frame(moment))
            at_risk = Frame(moment).learners if isinstance(beat.exhibit, Risk) else []
            spreads = [] if beat.asks else list(map(spread, at_risk))
        yield Stop(beat, tuple(room.log), moment, caption, slide, spreads)


def _steps(room: Classroom) -> int:
    return sum(run.steps for run in room.runs)


def play(room: Classroom, stretch: Stretch) -> Iterator[float]:
    """Yield, after each slice, the share of the stretch that is done."""
    job = room.job(steps=stretch.steps, episodes=stretch.episodes, updates=stretch.updates)
    job.until = stretch.until or job.until
    moves, before = job.moves, [run.episodes for run in room.runs]
    while room.work(job):
        ended = min(run.episodes - n for run, n in zip(room.runs, before, strict=True))
        yield max(1 - job.moves / moves, ended / stretch.episodes if stretch.episodes else 0)


class Rehearsal:
    """Performs a lesson in the background, from when it is made. `stops` only ever grows."""

    def __init__(self, lesson: Lesson, language: str) -> None:
        self.stops: list[Stop] = []
        self._beats = lesson.beats
        self._task = Task(self._collect(perform(lesson, language)), copy=_copied)

    @property
    def error(self) -> BaseException | None:
        return self._task.error

    def stop(self) -> None:
        self._task.stop()

    def reaches(self, index: int, seconds: float | None = 0) -> bool:
        """Whether that stop is ready, after waiting for it this long at the most."""
        self._task.wait(seconds, until=lambda: index < len(self.stops))
        return index < len(self.stops)

    def progress(self) -> Progress | None:
        """A recent copy of the run under way, if there is one."""
        progress = self._task.latest
        return progress if progress and progress.beat in self._beats[len(self.stops) :] else None

    def _collect(
        self, performance: Iterator[Stop | Progress]
    ) -> Generator[Progress | None, None, None]:
        for news in performance:
            if isinstance(news, Stop):
                self.stops.append(news)
            yield news if isinstance(news, Progress) else None


def _copied(progress: Progress | None) -> Progress | None:
    return None if progress is None else progress._replace(moment=progress.moment.copy())
