"""Each learner's latest update: the formula, and the same with its numbers filled in."""

from typing import NamedTuple

from core import Wait
from core.engine.report import step_size_rule
from core.text import count, setting
from tui.draw.canvas import Canvas, Span
from tui.frame import Frame, Seen


class Line(NamedTuple):
    spans: list[Span]
    rank: int  # the highest goes first when rows are short
    aside: str = ""  # at the right, if there is room


def draw_updates(canvas: Canvas, frame: Frame) -> None:
    learners = frame.in_view(max(1, canvas.height // 2))
    indent = min(max(canvas.measure(seen.title) for seen in learners), canvas.width // 4) + 2
    body = canvas.part(indent, 0)
    lines = [(seen, line) for seen in learners for line in _lines(body, frame, seen)]
    by_rank = sorted(
        range(len(lines)), key=lambda i: (lines[i][1].rank, lines[i][0] is not frame.focus)
    )
    named = None
    for y, i in enumerate(sorted(by_rank[: canvas.height])):
        seen, line = lines[i]
        if seen is not named:
            canvas.part(0, y, indent - 1).text(0, 0, seen.title, f"{seen.style} bold")
            named = seen
        end = body.spans(0, y, line.spans)
        if end + 2 + body.measure(line.aside) <= body.width:
            body.right(body.width, y, line.aside, "dim")


def _rules(seen: Seen) -> str:
    run, rules = seen.run, []
    if (alpha := step_size_rule(run)) is not None:
        rules.append(f"α = {alpha}")
    if "epsilon" in run.options:
        rules.append(f"ε = {setting(run.options['epsilon'])}".replace("= decay", "decays"))
    if run.cursor.truncated:
        rules.append(f"{count(run.cursor.truncated, 'cut-off')}")
    return "  ".join(rules)


def _lines(canvas: Canvas, frame: Frame, seen: Seen) -> list[Line]:
    update, rules = seen.update, _rules(seen)
    if update is None:
        about = "ready to go on" if seen.run.steps else seen.run.learner.about
        return [Line([(about, "dim")], 0, rules), Line([], 6, "" if seen.run.steps else rules)][
            : 1 + (canvas.measure(about + rules) + 2 > canvas.width)
        ]
    if isinstance(update, Wait):
        first, *rest = canvas.wrap(update.reason)
        return [Line([(first, "")], 0, rules), *(Line([(line, "")], 2) for line in rest)]

    # An update of an earlier step stays, dimmed, for as long as no other needs its rows.
    stale = not seen.acted and any(other.acted for other in frame.learners)
    ink, late = ("dim", 10) if stale else ("", 0)
    head = [(f"{update.entry} ← {update.formula}", ink)]
    if update.place:
        head.append((f"   {update.place}", ink or "accent bold"))
    lines = [Line(head, 0, rules)]
    result = f" = {update.result}"
    lead = " " * canvas.measure(f"{update.entry} ")
    if canvas.measure(f"{lead}= {update.numbers}{result}") > canvas.width:
        lead = ""
    *wrapped, last = canvas.wrap(f"= {update.numbers}{result}", canvas.width - len(lead))
    lines += [Line([(lead + line, ink or "bold")], 1 + late) for line in wrapped]
    result = canvas.spell(update.result)
    numbers = last.removesuffix(result)
    end = [(lead + numbers, ink or "bold"), (last[len(numbers) :], ink or f"{seen.style} bold")]
    lines.append(
        Line(
            end,
            1 + late,
            rules if canvas.measure(head) + canvas.measure(rules) + 2 > canvas.width else "",
        )
    )
    if frame.shows("parameters") or seen.run.learner.family != "dp":  # a Bellman sum spells out p
        for i, remark in enumerate(update.remarks):
            pad = lead if canvas.measure(lead + remark) <= canvas.width else ""
            lines += [Line([(pad + line, ink)], 3 + i + late) for line in canvas.wrap(remark)[:2]]
    return lines
