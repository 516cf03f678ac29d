"""Each learner's latest update: the formula, and the same with its numbers filled in."""

from collections.abc import Iterator
from typing import NamedTuple

from core import Backup, Update, Wait
from core.language import tr
from core.learners.parts.dyna_models import Model
from core.learners.parts.policies import EpsilonGreedy
from core.text import setting, short
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.sums import wrap_sum
from tui.view.frame import Frame, RunView
from tui.view.panels.actions import is_close_up
from tui.view.panels.base import Page, Panel, Room
from tui.view.panels.memory import detail_lines, model_line
from tui.view.pictures import picture_of


class Line(NamedTuple):
    spans: list[Span]
    rank: int  # the highest goes first when rows are short
    opens: bool = False  # a formula that is of no use without the next line's numbers


def _wants(canvas: Canvas, page: Page) -> Room:
    learners = len(page.frame.learners)
    least = min(2 * learners + 1, 4) if picture_of(page.frame.world).layers else 4
    if page.has("table") and any(seen.run.estimates.H is not None for seen in page.frame.learners):
        least = 5  # an actor has a formula of its own, under the critic's
    return Room(least, min(max(3 * learners + 1, 6), 12) if page.large else 5, kept=4)


def _draw(canvas: Canvas, page: Page) -> None:
    # Counted models, and details such as a bonus, are added where the actions panel lacks them.
    frame, details = page.frame, not page.has("actions")
    models = details or not is_close_up(page)
    learners = frame.in_view(max(1, canvas.height // 2))
    indent = min(max(canvas.measure(seen.title) for seen in learners), canvas.width // 4) + 2
    body = canvas.part(indent, 0)
    lines = []
    for seen in learners:
        own, rules, late = _lines(body, frame, seen), _rules(seen), _lateness(frame, seen)
        # The rules stand at the right of the first line with room for them, or on their own.
        spare = [body.width - body.measure(line.spans) - body.measure(rules) for line in own]
        if (i := next((i for i, cells in enumerate(spare[:3]) if cells >= 2), None)) is not None:
            own[i].spans.append((" " * spare[i] + rules, "dim"))
        elif rules:
            own.append(Line([(" " * (body.width - body.measure(rules)) + rules, "dim")], 3 + late))
        # These lines go first for a policy learner, whose remarks give its probabilities, and
        # for a model that keeps one outcome of each pair.
        model = seen.run.agent.part(Model)
        rank = late + (6 if seen.run.estimates.H is not None or (model and model.latest) else 2)
        own += [Line(spans, rank) for spans in _memory(body, seen, models, details) if spans]
        lines += [(seen, line) for line in own]
    by_rank = sorted(
        range(len(lines)), key=lambda i: (lines[i][1].rank, lines[i][0] is not frame.focus)
    )
    named, kept = None, sorted(by_rank[: canvas.height])
    for y, i in enumerate(i for i in kept if not lines[i][1].opens or i + 1 in kept):
        seen, line = lines[i]
        if seen is not named:
            canvas.part(0, y, indent - 1).text(0, 0, seen.title, f"{seen.style} bold")
            named = seen
        body.spans(0, y, line.spans)


def _memory(canvas: Canvas, seen: RunView, models: bool, details: bool) -> Iterator[list[Span]]:
    """About the pair of the latest update or, if there was none, of the latest move."""
    mdp, update, pairs = seen.frame.world.mdp, seen.update, seen.path.pair[-1:].tolist()
    if isinstance(update, Update | Backup):
        s = mdp.state_index(update.state)
        pairs = [mdp.pair_index(s, update.action)] if update.action else seen.favourites(s)[:1]
    for a in pairs:
        if details:
            yield from detail_lines(canvas, seen, int(mdp.pair_state[a]))
        if models:
            yield model_line(canvas, seen, a, with_state=True)


def _rules(seen: RunView) -> str:
    run, rules = seen.run, []
    if (alpha := run.step_size) is not None:
        rules.append(f"α = {alpha}" + tr(", n since the change") * seen.recounted)
    if (policy := seen.part(EpsilonGreedy)) is not None and policy.decays:
        rules.append(
            tr("ε = {value}, decaying", value=short(policy.epsilon(seen.frame.subject), 2))
        )
    elif "epsilon" in run.options:
        rules.append(f"ε = {setting(run.options['epsilon'])}")
    if run.truth.behaviour is not None:
        rules.append(f"b = {str(seen.frame.moment.setup.behaviour_in_use)[:20]}")
    if run.cursor.truncated:
        rules.append(tr("{n:# cut-off}", n=run.cursor.truncated))
    return "  ".join(rules)


def _lateness(frame: Frame, seen: RunView) -> int:
    """What to add to the rank of an update from an earlier step, so that it is dropped first."""
    return 10 * (not seen.acted and any(other.acted for other in frame.learners))


def _lines(canvas: Canvas, frame: Frame, seen: RunView) -> list[Line]:
    update = seen.update
    if update is None:
        said = tr("ready to go on" if seen.run.steps else seen.run.learner.about)
        return [Line([(said, "dim")], 0)]
    if isinstance(update, Wait):
        return [Line([(line, "")], 2 * i) for i, line in enumerate(canvas.wrap(update.reason))]
    if update.result == tr("none") and seen.diverged:
        return [Line([(tr("its estimates have overflowed, and are not numbers (NaN)"), "dim")], 0)]

    late = _lateness(frame, seen)
    ink = "dim" if late else ""
    if not update.formula:  # of a plain Python agent, only the changes can be seen
        change = [
            (update.change, ink or f"{seen.style} bold"),
            (f"  {update.place}", ink or "accent"),
        ]
        others = (Line([(x, ink)], 1 + i + late) for i, x in enumerate(update.remarks))
        return [Line(change, 0), *others]
    formula = f"{update.entry} ← {update.formula}"
    roomy = canvas.height >= 3 * len(frame.learners)  # or else wrapping would hide the numbers
    first, *rest = wrap_sum(canvas, formula) if roomy else [formula]
    head = [(first, ink)]
    place = [(f"  {update.place}", ink or "accent bold")] if update.place else []
    fits = canvas.measure(head + place) <= canvas.width
    # Monte Carlo's update has four lines, with its return and the mean, and needs them all.
    yields = any(other.acted and other.run.learner.needs_returns for other in frame.learners)
    lines = [
        Line(head + place * fits, late * yields),
        *(Line([(line, ink)], 1 + late) for line in rest),
    ]

    working = f"= {update.numbers} = {update.result}"
    lead = " " * min(5, max(0, canvas.width - canvas.measure(working)))
    *wrapped, last = wrap_sum(canvas, working, indent=0)
    lines += [Line([(line, ink or "bold")], 1 + late) for line in wrapped]
    numbers = last.removesuffix(canvas.spell(update.result))
    end = [(lead + numbers, ink or "bold"), (last[len(numbers) :], ink or f"{seen.style} bold")]
    below = not fits and canvas.measure(end + place) <= canvas.width  # never "10 of …"
    lines.append(Line(end + place * below, 1 + late))
    if frame.shows("parameters") or not seen.run.learner.knows_model:  # a Bellman sum spells out p
        for i, remark in enumerate(update.remarks):
            pad = lead if canvas.measure(lead + remark) <= canvas.width else ""
            if remark.startswith("="):
                lines[-1] = lines[-1]._replace(opens=True)
            lines += [
                Line([(pad + line, ink)], 3 + i + late) for line in wrap_sum(canvas, remark)[:2]
            ]
    return lines


UPDATE = Panel(_wants, _draw)
