"""The classroom as time passes: paused, playing or fast-forwarding. It knows no Textual."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from time import perf_counter
from typing import Any, Concatenate, ParamSpec, TypeVar

from core import Classroom, Setup, World
from core.engine.classroom import Job
from core.engine.loop import NEVER
from core.engine.moment import Moment
from core.engine.run import EPISODES
from core.language import later, tr
from core.options import Option, notch
from core.own.isolation import TURNS
from core.text import setting
from core.worlds.world import Blueprint
from tui.real_speed import RealSpeed
from tui.view.frame import Display, Frame
from tui.worker import Action, Worker

SPEED = Option("speed", 2, "steps a second", 0.01, 10_000)
SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 15, 30, 100, 300, 1000, 3000, 10_000)  # steps a second
# Left alone, play keeps its first speed for a while, and then goes up a notch at a time.
FIRST_SECONDS, NOTCH_SECONDS = 8, 3
BLUR = 100  # steps a second, from which single steps cannot be read
GLIDE = 0.25  # seconds in which the agent crosses to the next cell
BUDGET = 0.015  # the most seconds of a frame that go to stepping
BUSY = later("The agent is busy. Keys will act when it is done, and q quits.")
REFUSED = "bad bold"  # the style of a refusal, which even BUSY does not cover
RELOAD = later("\nEdit the file, and press u to load it again.")

P = ParamSpec("P")
Owner = TypeVar("Owner", bound="Playback")


def in_turn(
    method: Callable[Concatenate[Owner, P], Action[None] | None],
) -> Callable[Concatenate[Owner, P], None]:
    """Make a method an action of the worker: it runs at once, or after those that are not done.

    Such methods must not call each other, or the inner one would go to the back of the queue.
    """

    @wraps(method)
    def submit(self: Owner, /, *args: P.args, **kwargs: P.kwargs) -> None:
        def action() -> Action[None]:
            yield from method(self, *args, **kwargs) or ()

        self._worker.submit(action())

    return submit


class Playback:
    def __init__(self, setup: Setup, speed: float | None = None) -> None:
        self.display = Display()
        self._worker = Worker(Classroom(setup), self._fail, self.refuse)
        self._speed = speed
        self._playing = False
        self._played = 0.0  # seconds' worth of steps, since play began or something was changed
        self._last_step = 0.0  # when, by the clock
        self._real_speed = RealSpeed()
        self._gliding = False
        self._given = False  # whether it is playing given episodes, at whose end it pauses
        self._selection: tuple[Blueprint, int, str] | None = None  # as it was last drawn
        self._show_notes()

    @property
    def room(self) -> Classroom:
        """Only for use while nothing is `running`."""
        return self._worker.room

    # What to draw

    @property
    def moment(self) -> Moment:
        return self._worker.moment

    @property
    def world(self) -> World:
        return self.moment.world

    @property
    def running(self) -> bool:
        """Whether `tick` has anything to do."""
        return self._playing or self._worker.running

    @property
    def busy(self) -> bool:
        """Whether a step is taking so long that the screen has stopped waiting for it."""
        return self._worker.stuck

    @property
    def speed(self) -> float:
        if self._speed is not None:
            return self._speed
        first = SPEEDS.index(2 if self.world.base.n_states <= 12 else 15)
        notches = max(0, 1 + int((self._played - FIRST_SECONDS) // NOTCH_SECONDS))
        return SPEEDS[min(first + notches, len(SPEEDS) - 1)]

    def _follow_selection(self) -> None:
        """A wall that comes or goes renumbers the states, so go by the name."""
        world, selected = self.world, self.display.selected
        last, self._selection, states = self._selection, None, world.mdp.states
        if selected is None:
            return
        name = states[selected] if selected < len(states) else None
        if last is not None and last[:2] == (world.blueprint, selected) and name != last[2]:
            name = last[2] if last[2] in states else None
            selected = states.index(name) if name else selected
            self.show(selected=selected)
        if name is None:
            self.show(selected=None, mode="watch")
        else:
            self._selection = world.blueprint, selected, name

    def frame(self) -> Frame:
        self._follow_selection()
        glide = min(GLIDE, 0.6 / self.speed)
        moving = min(1, (perf_counter() - self._last_step) / glide) if self._gliding else 1
        display = self.display
        if self.busy and not (display.message and display.message[1] == REFUSED):
            display = replace(
                display, message=(tr(BUSY) + tr(RELOAD) * self.reloads, "accent bold")
            )
        hurried = self._worker.fast or (self._playing and self.speed >= BLUR)
        ticking = self._playing and not (self._worker.compiling or self.busy or self._worker.fast)
        return Frame(self.moment, display, self._status(), moving, self.running, hurried, ticking)

    def _status(self) -> str:
        if self._worker.compiling:
            return tr("compiling")
        if self.busy:
            return tr("busy")
        if self._worker.fast:
            return tr("fast")
        if self._playing:
            return tr("playing {speed}/s", speed=setting(min(self.speed, self._real_speed.limit)))
        return tr("settled") if all(run.converged for run in self.moment.runs) else tr("paused")

    def show(self, **choices: Any) -> None:
        self.display = replace(self.display, **choices)

    def say(self, text: str, style: str = "accent") -> None:
        self.show(message=(text, style))

    def refuse(self, reason: str) -> None:
        self.say(reason, REFUSED)

    def _show_notes(self) -> None:
        caveats = (note for run in self.moment.runs for note in run.agent.caveats())
        if notes := dict.fromkeys((*self.world.notes, *caveats)):
            self.say("\n".join(notes))

    @property
    def reloads(self) -> bool:
        """Whether a learner came from a file, which can be loaded again."""
        return any(spec.origin for spec in self.moment.setup.learners)

    # Time

    def tick(self) -> bool:
        """Let time pass. Says whether there is something new to draw."""
        changed = self._gliding or self._worker.running
        self._worker.tick()
        if self._worker.job_ended:
            self.pause()
        now = perf_counter()
        self._gliding &= now - self._last_step < GLIDE
        if self._playing and self._worker.running:
            self._real_speed.note(now, self.speed, None)
        elif self._playing:
            # After a stall it makes up for a tenth of a second at the most.
            lost = max(0, now - 0.1 - 1 / self.speed - self._last_step)
            self._last_step += lost
            self._real_speed.note(now, self.speed, lost)
            if due := int((now - self._last_step) * self.speed):
                self._worker.submit(self._play_on(due), 2 * BUDGET)
                return True
        return changed

    def _play_on(self, due: int) -> Action[None]:
        def steps(room: Classroom) -> tuple[int, bool]:
            """How many moves it made, each with all its updates, and whether play is over."""
            moves = min(due, room.now.lead.given_left) if self._given else due
            began, before, job = perf_counter(), room.position, Job(moves)
            while room.work(job) and perf_counter() - began < BUDGET:
                pass
            return moves - job.moves, room.position == before or self._used_up(room.now)

        taken, over = yield from self._worker.step(steps, several=True)
        speed = self.speed
        self._last_step += taken / speed
        self._played += taken / speed
        self._gliding = speed <= 4
        if over:
            yield from self._pause()

    def _used_up(self, moment: Moment) -> bool:
        return self._given and not moment.lead.given_left and not moment.pending

    @in_turn
    def play(self) -> Action[None]:
        return self._play()

    def _play(self) -> Action[None]:
        yield from self._pause()
        self._playing, self._given = True, self.moment.lead.given_left > 0
        self._last_step = perf_counter()

    @in_turn
    def pause(self, then: Callable[[], None] = lambda: None) -> Action[None]:
        """`then` is called once the classroom stands still."""
        yield from self._pause()
        then()

    def _pause(self) -> Action[None]:
        self._playing = self._gliding = False
        self._played = 0
        yield from self._worker.interrupt()
        self._worker.job = None
        if self._used_up(self.moment):
            self.say(tr("The given episodes are used up. Further steps sample new ones."))
        self._given = False

    def _fail(self, reason: str) -> None:
        self._playing = self._gliding = self._given = False
        self.refuse(reason + tr(RELOAD) * self.reloads)

    def abandon(self) -> None:
        """Pause, whatever the agent is doing. Afterwards nothing is `running`.

        If a step does not end in time, its classroom and the keys that wait for it are thrown
        away. A new classroom takes over at the moment shown, and `back` stops there.
        """
        self.pause()
        if self._worker.running:
            self.stop_agent()
            self._worker = self._worker.successor()
            self._playing = self._gliding = self._given = False

    def compile_ahead(self) -> None:
        self._worker.compile_ahead()

    def stop_agent(self) -> None:
        """Stop a user's agent that hangs. Until then no other can play."""
        TURNS.end()

    def close(self) -> None:
        self._playing = False
        self._worker.close()

    @in_turn
    def toggle_play(self) -> Action[None]:
        if self._playing or self._worker.fast:
            yield from self._pause()
        else:
            yield from self._play()
            self._last_step -= 1 / self.speed  # so that the first step comes at once

    @in_turn
    def toggle_fast(self) -> Action[None]:
        fast = self._worker.fast
        yield from self._pause()
        if not fast:
            yield from self._start(self.room.job())

    @in_turn
    def run_episodes(self, episodes: int | str) -> Action[None]:
        yield from self._pause()
        yield from self._start(self.room.job(episodes=int(EPISODES.parse(episodes))))

    @in_turn
    def finish_episode(self) -> Action[None]:
        yield from self._pause()
        yield from self._start(self.room.job(episodes=1, updates=0))

    def _start(self, job: Job) -> Action[None]:
        """Do a short job at once, and leave the rest of a long one to the worker."""
        if left := self.moment.lead.given_left:
            job.moves, self._given = min(job.moves, left), True

        def is_long(room: Classroom) -> bool:
            began = perf_counter()
            while room.work(job):
                if perf_counter() - began > BUDGET:
                    return True
            return False

        endless = job.moves == NEVER and job.until is None
        if endless or (yield from self._worker.step(is_long, several=True)):
            self._worker.job = job
        else:
            yield from self._pause()

    @in_turn
    def change_speed(self, direction: int) -> None:
        self._speed = notch(SPEEDS, self.speed, direction)
        self.say(tr("{speed} steps a second", speed=setting(self.speed)))
