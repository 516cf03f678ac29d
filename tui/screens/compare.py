"""The screen that `c` opens: the present set-up over many seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import BindingType

from core import InputError
from core.engine.setup import Change
from core.language import later, tr
from core.learners import Spec
from core.metrics.plan import default_budget
from core.text import exactly
from tui.comparing import Comparing
from tui.exports.columns import write_columns
from tui.keys import key
from tui.screens import questions
from tui.screens.base import CanvasScreen
from tui.screens.dialogs import Field, Form
from tui.view.draw.canvas import Canvas, Span
from tui.view.panels.bars import Hint
from tui.view.panels.findings import draw_findings

CONTROL = "sarsa", "q-learning"  # offered where a metric cannot tell the learners apart


class CompareScreen(CanvasScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,pagedown,v,tab", "next_metric(1)", "→ ← v", later("next, previous metric")),
        key("left,pageup", "next_metric(-1)", "", ""),
        key("a", "next_scale", "a", later("axes: linear, log, log-log")),
        key("left_square_bracket", "tolerance(-1)", "[ ]", later("lower, raise the tolerance")),
        key("right_square_bracket", "tolerance(1)", "", ""),
        key("minus", "delta(-1)", "- +", later("lower, raise δ")),
        key("plus,equals_sign", "delta(1)", "", ""),
        key("p", "settings", "p", later("type the tolerance, δ, seeds, steps …")),
        key("l", "learners", "l", later("choose the learners")),
        key("x", "export", "x", later("save screen and CSV")),
        key("enter", "control", "", ""),
        key("escape,c", "dismiss", "Esc c", later("back to the run")),
    ]

    def __init__(self, comparing: Comparing, secret: bool = False) -> None:
        super().__init__()
        self.comparing, self._secret = comparing, secret
        self._message: Span | None = None

    def help_text(self) -> str:
        return tr(
            "Each seed is one whole run from the start, with the present settings. N, the sample "
            "complexity, is the fewest samples from which a share 1 − δ of the seeds stays within "
            "the tolerance. The first hit is the first time that they are, which may not last. "
            "The sentence over the chart names a winner only if a sign test on the seeds rules "
            "out luck."
        )

    def on_mount(self) -> None:
        self.comparing.start()

    def on_unmount(self) -> None:
        self.comparing.close()

    def draw(self, canvas: Canvas) -> None:
        draw_findings(canvas, self.comparing, self._hints(), self._message, self._secret)

    @property
    def _blind(self) -> bool:
        result = self.comparing.result
        return result is not None and result.is_blind(self.comparing.metric)

    def _hints(self) -> list[Hint]:
        return [
            *[Hint("Enter", tr("compare {names:list}", names=CONTROL), "control")] * self._blind,
            Hint("← →", tr("metric"), "next_metric(1)"),
            Hint("a", tr("axes"), "next_scale", 3),
            Hint("[ ]", tr("tolerance"), "tolerance(1)", 2),
            Hint("- +", "δ", "delta(1)", 4),
            Hint("p", tr("settings"), "settings", 3),
            Hint("l", tr("learners"), "learners", 5),
            Hint("x", tr("save"), "export", 6),
            Hint("Esc", tr("back"), "dismiss"),
            Hint("?", tr("help"), "app.help", 1),
            Hint("q", tr("quit"), "app.quit", 7),
        ]

    @property
    def running(self) -> bool:
        return self.comparing.running

    def tick(self) -> bool:
        before = self.comparing.findings
        self.comparing.tick()
        return self.comparing.findings is not before

    def before_action(self) -> None:
        self._message = None

    def say(self, text: str, style: str = "accent") -> None:
        self._message = text, style

    def action_show(self, metric: str) -> None:
        self.comparing.show(metric)

    def action_next_metric(self, direction: int) -> None:
        self.comparing.next_metric(direction)

    def action_next_scale(self) -> None:
        self.comparing.next_scale()

    def action_tolerance(self, direction: int) -> None:
        self.comparing.nudge_tolerance(direction)

    def action_delta(self, direction: int) -> None:
        self.comparing.nudge_delta(direction)

    def action_control(self) -> None:
        if self._blind:
            self._choose(list(CONTROL))

    def _choose(self, learners: Sequence[str | Spec]) -> None:
        self._switch(self.comparing.again(self.comparing.setup.changed(Change(learners=learners))))

    def _switch(self, comparing: Comparing) -> None:
        self.comparing.close()
        self.comparing = comparing
        comparing.start()

    async def action_learners(self) -> None:
        await self.app.push_screen(questions.learner_picker(self.comparing.setup, self._choose))

    def action_export(self) -> None:
        if (result := self.comparing.result) is None:
            raise InputError(tr("No seed has finished yet."))

        def write(folder: Path) -> list[str]:
            write_columns(result.csv_columns(), folder / "comparison.csv")
            return []

        self.save(f"{self.comparing.setup.world.name}-compare", write)

    async def action_settings(self) -> None:
        comparing, study = self.comparing, self.comparing.study
        budget = study.budget or default_budget(comparing.setup.world.mdp)
        amounts = {"steps": "", "episodes": "", budget.unit: str(budget.amount)}
        tolerance = "" if comparing.tolerance is None else exactly(comparing.tolerance)
        fields = [
            Field(
                "tolerance",
                tr("tolerance"),
                tolerance,
                tr("the error or gap that is small enough"),
            ),
            Field("delta", "δ", exactly(study.delta), tr("the share of seeds that may miss it")),
            Field("seeds", tr("seeds"), str(study.seeds), tr("runs of each learner")),
            Field("steps", tr("steps"), amounts["steps"], tr("in each run,")),
            Field("episodes", tr("episodes"), amounts["episodes"], tr("or else episodes")),
            Field("weights", "μ", study.weights, tr("start, occupancy or uniform")),
        ]

        def submit(answers: Mapping[str, str]) -> None:
            typed = {f.name: answers[f.name] or None for f in fields if answers[f.name] != f.value}
            if typed.keys() & amounts.keys():  # the one that was typed replaces the other
                typed = dict.fromkeys(amounts) | typed
            again = comparing.again(comparing.setup, **typed)
            if typed.keys() <= {"tolerance", "delta"}:
                comparing.judge_by(again.study.tolerance, again.study.delta)
            else:
                self._switch(again)

        note = tr("The tolerance and δ apply at once. The others run the seeds again.")
        await self.app.push_screen(Form(tr("Comparison"), fields, submit, note))
