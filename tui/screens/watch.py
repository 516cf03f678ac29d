"""The main screen. Each action is one call to the controller, or opens a dialog that makes one."""

from contextlib import closing
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import BindingType

from core import InputError, visitor
from core.language import later, tr
from tui import keys
from tui.controller import Controller
from tui.screens.base import CanvasScreen
from tui.view.draw.canvas import Canvas
from tui.view.frame import Frame
from tui.view.layout import draw_screen
from tui.view.panels.bars import Hint
from tui.view.pictures import picture_of
from tui.wording import exact_name

ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
STEPS_AND_ERRORS = later(
    "One step is a move with its immediate update. Updates that come later, such as Monte Carlo's "
    "at the goal and DP's backups, take one step each. An error is the learner's value minus the "
    "{exact} value; the sparklines show its root mean square, and ┃ marks a change."
)
TERMS = {
    "MC": later("Monte Carlo: waits for the episode's end, then learns its return."),
    "TD": later("Temporal difference: learns at every step, from its next estimate."),
    "DP": later("Dynamic programming: computes the {exact} values from the rules."),
    "Vπ": later("The return (total reward) to expect from a state, under policy π."),
    "α": later("The step size: how far an update moves an estimate to its target."),
    "γ": later("The discount: each further step multiplies a reward's worth by γ."),
}
CONTROL_TERMS = {
    "V*": later("The return to expect from a state, under the optimal policy."),
    "Q": later("The return to expect from a state, after taking a given action."),
    "ε": later("The chance of exploring. ε-soft values are the best it allows."),
}


def _way_to_lessons() -> str:
    if visitor.is_here():
        return tr("For a guided lecture, click the Lessons button.")
    return tr("For a guided lecture, run: valuelab lesson")


def always() -> list[Hint]:
    return [Hint("?", tr("help"), "app.help"), Hint("q", tr("quit"), "app.quit", 1)]


class WatchScreen(CanvasScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.WATCH]

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller

    def draw(self, canvas: Canvas) -> None:
        quiet = _way_to_lessons() if self.controller.world.name == "corridor" else ""
        with closing(self.controller.frame()) as frame:
            draw_screen(canvas, frame, self.hints(), quiet)

    def redraw(self) -> None:
        super().redraw()
        self.controller.compile_ahead()

    def terms(self) -> dict[str, str]:
        learners = self.controller.frame().learners
        own = {seen.run.learner.title: seen.run.learner.about for seen in learners}
        terms = own | TERMS | (CONTROL_TERMS if any(seen.chooses for seen in learners) else {})
        words = {tr(term): tr(meaning) for term, meaning in terms.items()}
        return words | {"DP": tr(TERMS["DP"], exact=exact_name(self.controller.world.mdp))}

    def help_text(self) -> str:
        exact = exact_name(self.controller.world.mdp)
        return f"{_way_to_lessons()}\n{tr(STEPS_AND_ERRORS, exact=exact)}"

    def hints(self) -> list[Hint]:
        c = self.controller
        if c.display.mode == "select":
            return [
                Hint("←↑↓→", tr("select"), ""),
                Hint("PgDn PgUp", tr("step"), "step", 2),
                Hint("Esc", tr("done"), "cancel"),
                *always(),
            ]
        if c.display.mode == "draw":
            return self._drawing_hints()
        if c.display.mode == "drive":
            return [
                *self._driving_hints(),
                Hint("Enter", tr("type a path"), "type_path('')"),
                Hint("PgDn PgUp", tr("step"), "step", 2),
                Hint("Esc", tr("done"), "cancel"),
                *(hint._replace(rank=3) for hint in always()),
            ]
        frame = c.frame()
        policy = frame.has_choices and any(run.learner.follows_policy for run in c.moment.runs)
        # 80 columns hold few keys, so their ranks depend on whether and how fast it plays.
        return [
            Hint("space", tr("pause") if c.running else tr("play"), "toggle_play", 1),
            Hint("←→", tr("step"), "step", 5 if frame.playing else 1),
            Hint("+ -", tr("speed"), "speed(1)", 6),
            Hint("f", tr("fast"), "toggle_fast", 1 if frame.hurried else 5),
            Hint("g", tr("run N"), "ask('episodes')", 5 if frame.hurried else 2),
            Hint("r", tr("restart"), "restart", 2),
            *[Hint("u", tr("reload"), "reload", 2)] * c.reloads,
            *[Hint("o", tr("policy"), "ask('policy')", 5 if frame.hurried else 2)] * policy,
            Hint("p", tr("settings"), "ask('settings')", 3),
            Hint("l", tr("learners"), "ask('learners')", 7),
            Hint("w", tr("world"), "ask('world')", 6),
            Hint("m", tr("drive"), "toggle_driving", 8),
            *[Hint("d", tr("draw"), "toggle_drawing", 4)] * frame.world.has_map,
            Hint("v", tr("view"), "next_view", 4),
            Hint(
                "z",
                tr("unzoom") if c.display.zoom else tr("zoom"),
                "toggle_zoom",
                7 * (not c.display.zoom),
            ),
            Hint("c", tr("compare"), "compare", 4 if frame.hurried else 5),
            Hint("x", tr("save"), "export", 9),
            Hint("Ctrl+P", tr("all actions"), "app.command_palette", 8),
            *always(),
        ]

    def _drawing_hints(self) -> list[Hint]:
        row, column = self.controller.display.cursor
        return [
            Hint("←↑↓→", tr("cell {row},{column}", row=row, column=column), ""),
            Hint("#", tr("wall"), "draw('#')"),
            Hint(".", tr("floor"), "draw('.')"),
            Hint("s", tr("start"), "draw('S')"),
            Hint("g", tr("goal"), "draw('goal')"),
            Hint("p", tr("pit"), "draw('pit')"),
            Hint("r", tr("reward"), "ask('cell')"),
            Hint("PgUp", tr("undo"), "back", 2),
            Hint("space", tr("pause") if self.running else tr("play"), "toggle_play", 4),
            Hint("x", tr("save"), "export", 5),
            Hint("Esc", tr("done"), "cancel"),
            *(hint._replace(rank=6) for hint in always()),
        ]

    def meant(self, event: events.Key) -> events.Key:
        return keys.while_drawing(event) if self.controller.display.mode == "draw" else event

    def _driving_hints(self) -> list[Hint]:
        c = self.controller
        s, mdp = int(c.moment.lead.cursor.state), c.world.mdp
        if arrows := picture_of(c.world).arrows(c.world, s):
            return [
                Hint(
                    "".join(ARROWS[direction] for direction in arrows),
                    tr("drive from {states}", states=mdp.states[s]),
                    "",
                )
            ]
        action = mdp.action_name(mdp.pairs(s)[c.display.action % len(mdp.pairs(s))])
        return [
            Hint("↑↓", tr("choose"), "arrow('down')"),
            Hint("→", tr("take {action}", action=action), "arrow('right')"),
        ]

    @property
    def running(self) -> bool:
        return self.controller.running

    def tick(self) -> bool:
        return self.controller.tick()

    def before_action(self) -> None:
        self.controller.show(message=None)

    def say(self, text: str, style: str = "accent") -> None:
        self.controller.say(text, style)

    def on_unmount(self) -> None:
        self.controller.close()

    def action_toggle_play(self) -> None:
        self.controller.toggle_play()

    def action_toggle_fast(self) -> None:
        self.controller.toggle_fast()

    def action_step(self) -> None:
        self.controller.step()

    def action_back(self) -> None:
        self.controller.back()

    def action_arrow(self, direction: str) -> None:
        self.controller.arrow(direction)

    def action_finish_episode(self) -> None:
        self.controller.finish_episode()

    def action_speed(self, direction: int) -> None:
        self.controller.change_speed(direction)

    def action_restart(self) -> None:
        self.controller.restart()

    def action_reload(self) -> None:
        self.controller.reload()

    def action_nudge(self, direction: int) -> None:
        self.controller.nudge(direction)

    def action_toggle_driving(self) -> None:
        self.controller.toggle_driving()

    def action_toggle_drawing(self) -> None:
        self.controller.toggle_drawing()

    def action_point(self, row: int, column: int) -> None:
        self.controller.point(row, column)

    def action_draw(self, what: str) -> None:
        self.controller.draw(what)

    def action_next_view(self) -> None:
        self.controller.next_view()

    def action_next_learner(self) -> None:
        self.controller.next_learner()

    def action_toggle_secrets(self) -> None:
        self.controller.toggle_secrets()

    def action_toggle_selecting(self) -> None:
        self.controller.toggle_selecting()

    def action_toggle_zoom(self) -> None:
        self.controller.toggle_zoom()

    def action_select(self, state: int, learner: int | None = None) -> None:
        """A second click on the same cell lets go of it."""
        display = self.controller.display
        again = state == display.selected and learner in (None, display.focus)
        self.controller.select(None if again else state, learner)

    def action_cancel(self) -> None:
        self.controller.select(None)

    async def action_ask(self, question: str, *arguments: str) -> None:
        from tui.screens import questions  # the first frame needs none of Textual's form widgets

        await self.app.push_screen(getattr(questions, question)(self.controller, *arguments))

    async def action_type_path(self, typed: str) -> None:
        if self.controller.display.mode == "drive":
            await self.action_ask("path", typed)

    async def action_compare(self) -> None:
        from tui.comparing import Comparing
        from tui.screens.compare import CompareScreen

        c = self.controller
        if "exact" in c.display.hidden:
            raise InputError(tr("A comparison would give the answer away. Press h to reveal it."))
        if not c.busy:
            c.pause()
        if c.running:
            raise InputError(tr("The agent is busy. Press c again when it is done."))
        comparing = Comparing(c.moment.setup, tolerance=c.display.tolerance)

        def back(_: None) -> None:
            if (tolerance := screen.comparing.study.tolerance) != c.display.tolerance:
                c.show(tolerance=tolerance)

        screen = CompareScreen(comparing, secret="parameters" in c.display.hidden)
        await self.app.push_screen(screen, back)

    def action_export(self) -> None:
        self.controller.pause(then=self._export)

    def _export(self) -> None:
        from tui.exports.run_files import write_run_files

        self.widget.redraw()  # so that the picture is of the same step as the files
        room = self.controller.room
        write = partial(write_run_files, Frame(room.now.copy()), room.first, tuple(room.log))
        self.save(self.controller.world.name, write)
