"""The main screen, with a caption and a script. Its other keys still work, and leave the script."""

from contextlib import closing
from typing import ClassVar

from textual.binding import BindingType

from core.language import later, tr
from tui.keys import key
from tui.lessons.catalogue import Listed
from tui.lessons.exhibits import Gaps, Risk, Seeds
from tui.lessons.player import LessonPlayer
from tui.screens.lesson_menu import Menu
from tui.screens.watch import WatchScreen
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.stack import Block
from tui.view.layout import draw_screen
from tui.view.panels.bars import Hint
from tui.view.panels.caption import bar, caption_block, dots
from tui.view.panels.findings import draw_findings
from tui.view.panels.gaps import draw_gaps
from tui.view.panels.risk import draw_risk
from tui.view.panels.slide import draw_slide


class LessonScreen(WatchScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "arrow('right')", "→ PgDn", later("next in the lesson")),
        key("left", "arrow('left')", "← PgUp", later("back in the lesson")),
        key("pagedown", "turn(1)", "", ""),
        key("pageup", "turn(-1)", "", ""),
        key("home", "go(0)", "Home End", later("first, last screen")),
        key("end", "go(-1)", "", ""),
        key("j", "jump", "j", later("jump to a scene")),
        key("n", "step", "n", later("one step, off the script")),
        key("backspace", "back", "Backspace", later("undo, off the script")),
    ]

    def __init__(self, player: LessonPlayer) -> None:
        super().__init__(player.controller)
        self.player = player

    def help_text(self) -> str:
        return tr(
            "In a lesson PgDn, PgUp and the arrows follow the script. The other keys leave it, to "
            "answer a question, and PgDn or PgUp returns to the screen that you left."
        )

    def draw(self, canvas: Canvas) -> None:
        player, hints, caption = self.player, self.hints(), self._caption(canvas)
        exhibit, display = player.exhibit, self.controller.display
        if player.slide:
            title = player.lesson.scenes[player.beat.scene].title[player.language]
            heading = title or player.lesson.title[player.language]
            draw_slide(canvas, heading, player.slide, hints, display.message, caption)
        elif isinstance(exhibit, Seeds):
            comparing, secret = player.comparisons[exhibit], "parameters" in display.hidden
            draw_findings(canvas, comparing, hints, display.message, secret, caption)
        elif isinstance(exhibit, Risk) and player.stop is not None:
            draw_risk(canvas, player.frame(), player.stop.spreads, exhibit.limit, hints, caption)
        elif isinstance(exhibit, Gaps):
            draw_gaps(canvas, exhibit, hints, display.message, caption)
        else:
            with closing(player.frame()) as frame:
                draw_screen(canvas, frame, hints, caption=caption)

    def terms(self) -> dict[str, str]:
        return {}  # the captions explain them, in the lesson's language

    def _caption(self, canvas: Canvas) -> Block:
        player = self.player
        lesson, beat = player.lesson, player.beat
        scene = lesson.scenes[beat.scene]
        left: list[Span] = [(f" {beat.scene + 1}/{len(lesson.scenes)} ", "dim")]
        right = dots(scene.beats.index(player.index) + 1, len(scene.beats))
        if player.off_script:
            left.append((f" {tr('Off the script. PgDn or PgUp returns.')} ", "accent bold reverse"))
        elif title := scene.title[player.language]:
            left.append((f"{title} ", "bold"))
        if beat.asks and not player.off_script:
            left += [(f" {tr('Predict')} ", "accent bold reverse"), (" ", "")]
        if player.index == len(lesson.beats) - 1:
            right.append((f" {tr('end')} ", "dim"))
        return caption_block(canvas, left, right, self._text())

    def _text(self) -> list[Span] | None:
        player = self.player
        if player.slide and not player.caption:
            return None  # the slide gets its rows
        if player.off_script or not player.waiting:
            return player.caption
        progress = player.rehearsal.progress()
        doing = (
            tr("Compiling the learners, which is slow only the first time")
            if progress and progress.compiling
            else tr("Running the scenes up to here")
        )
        # The way here may lead through several scenes, and the bar is of them all.
        first = 0 if player.stop is None else player.lesson.beats.index(player.stop.beat) + 1
        done = len(player.rehearsal.stops) - first + (progress.share if progress else 0)
        return [(f"{doing}\n", "dim"), *bar(min(1, done / (player.index + 1 - first)))]

    def hints(self) -> list[Hint]:
        player = self.player
        if player.controller.display.mode != "watch":
            own = [hint for hint in super().hints() if hint.action != "step"]
            return [Hint("PgDn", tr("to the script"), "resume"), *own]
        if player.off_script:
            first = [Hint("PgDn", tr("to the script"), "resume")]
        else:
            forward = tr("reveal") if player.beat.asks else tr("next")
            first = [Hint("→ PgDn", forward, "turn(1)"), Hint("← PgUp", tr("back"), "turn(-1)")]
        running = self.controller.running
        return [
            *first,
            *([] if player.off_script else [Hint("j", tr("scenes"), "jump", 2)]),
            Hint("space", tr("pause") if running else tr("play"), "toggle_play", 3),
            Hint("n", tr("step"), "step", 4),
            *([Hint("Backspace", tr("undo"), "back", 4)] if player.moved else []),
            *(
                [Hint("c", tr("explore"), "compare", 2)]
                if isinstance(player.exhibit, Seeds)
                else []
            ),
            Hint("x", tr("save"), "export", 5),
            Hint("?", tr("help"), "app.help", 1),
            Hint("q", tr("quit"), "app.quit", 1),
        ]

    @property
    def running(self) -> bool:
        return super().running or self.player.running

    def tick(self) -> bool:
        return self.player.tick()

    def on_unmount(self) -> None:
        self.player.close()

    def action_turn(self, direction: int) -> None:
        self.player.turn(direction)

    def action_resume(self) -> None:
        self.player.go(self.player.index)

    def action_go(self, index: int) -> None:
        self.player.go(index % len(self.player.lesson.beats))

    def action_arrow(self, direction: str) -> None:
        if self.controller.display.mode == "watch":  # some remotes send arrows, of either pair
            self.player.turn(1 if direction in ("right", "down") else -1)
        else:
            super().action_arrow(direction)

    def action_back(self) -> None:
        if self.player.moved:
            super().action_back()
        else:
            self.player.turn(-1)

    def action_cancel(self) -> None:
        self.player.leave_mode()

    async def action_compare(self) -> None:
        """A scene's comparison opens as it is, with every metric and the keys to change it."""
        from tui.screens.compare import CompareScreen  # the first scene needs no form widgets

        if isinstance(seeds := self.player.exhibit, Seeds):
            secret = "parameters" in self.controller.display.hidden
            await self.app.push_screen(CompareScreen(seeds.comparing(every_metric=True), secret))
        else:
            await super().action_compare()

    async def action_jump(self) -> None:
        player, language = self.player, self.player.language
        scenes = player.lesson.scenes

        async def chosen(i: int) -> None:
            player.go(scenes[i].beats.start)
            await self.app.pop_screen()

        rows = [Listed(str(i), scene.title[language]) for i, scene in enumerate(scenes, 1)]
        title = player.lesson.title[language]
        await self.app.push_screen(Menu(title, rows, player.beat.scene, chosen))
