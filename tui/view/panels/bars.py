"""The lines at the top and the bottom: the settings, the latest news, and the keys."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from core.engine.entries import Restart
from core.engine.setup import Change
from core.language import later, tr
from core.text import SYMBOLS, setting
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.stack import Block
from tui.view.frame import Frame
from tui.wording import policies, world_settings

RECOUNTED = later("The count n in α started over, since the old samples came from another world.")
NEW = {
    "learners": later("new learners"),
    "policy": later("new policy"),
    "behaviour": later("new behaviour"),
    "seed": later("new seed"),
}
DRAWN = {
    "#": later("a wall"),
    ".": later("floor"),
    "S": later("a start"),
    "goal": later("a goal"),
    "pit": later("a pit"),
}
LATELY = 100  # steps after a change, for which that is said
KEY_NAMES = {"←": "left", "→": "right", "↑": "up", "↓": "down",
             "PgUp": "pageup", "PgDn": "pagedown"}  # fmt: skip


class Hint(NamedTuple):
    """Keys in the footer. A click on one presses it, and a click on the meaning runs `action`."""

    key: str
    meaning: str
    action: str
    rank: int = 0  # the highest goes first when the line is too short


def header(canvas: Canvas, frame: Frame) -> None:
    world, run = frame.world, frame.at_work.run
    first, *others = world_settings(world, most=1)
    if world.parameters and not frame.shows("parameters"):
        first = f"{next(iter(world.parameters))} = ?"
        others = [part for part in others if part.split()[0] not in world.parameters]
    left = [("valuelab", "dim", 5), (world.name, "bold", 1), (first, "accent bold", 0)]
    others += policies(frame.moment.setup, frame.has_choices and frame.follows_policy, 22)
    left += [(part, "", 2) for part in others]
    # The count is of the episode or sweep that the latest step belongs to.
    if run.learner.walks:
        episode = tr("episode {n:,}", n=run.episodes + run.in_episode)
    elif run.learner.knows_model:
        episode = tr("sweep {n:,}", n=getattr(frame.at_work.update, "sweep", run.episodes))
    else:
        episode = tr("round {n:,}", n=math.ceil(run.steps / world.mdp.n_pairs))
    right = [
        (frame.status, "good bold" if frame.running else "bold", 0),
        (episode, "", 1),
        (tr("step {n:,}", n=run.steps), "", 4 if run.steps > 9999 else 3),
    ]
    if run.learner.walks and not run.episodes and not world.mdp.terminal.any():
        del right[1]  # a task that never ends has no episodes, until a cut-off makes them
    while sum(canvas.measure(text) + 2 for text, _, _ in left + right) > canvas.width:
        worst = max(reversed(right + left), key=lambda part: part[2], default=None)
        if worst is None:
            break
        (left if worst in left else right).remove(worst)
    canvas.fill("on-bar")
    x = 1
    for text, style, _ in left:
        x = canvas.text(x, 0, text, f"{style} on-bar") + 2
    x = canvas.width - 1
    for text, style, _ in reversed(right):
        x = canvas.right(x, 0, text, f"{style} on-bar") - 2


def title(canvas: Canvas, *spans: Span) -> None:
    """The top line of a screen that has no run to describe."""
    canvas.part(height=1).fill("on-bar")
    canvas.spans(1, 0, [(text, f"{style} on-bar") for text, style in spans])


def between_bars(canvas: Canvas, hints: Sequence[Hint], caption: Block | None = None) -> Canvas:
    """Draw the footer and any caption, and return what is left under the top line."""
    if canvas.height < 3:
        return canvas.part(height=0)
    footer(canvas.part(0, canvas.height - 1), hints)
    rows = 0 if caption is None else caption.least
    if caption is not None:
        caption.draw(canvas.part(0, canvas.height - 1 - rows, height=rows))
    return canvas.part(0, 1, height=canvas.height - 2 - rows)


def above_message(canvas: Canvas, message: Span | None) -> Canvas:
    text, style = message or ("", "")
    return canvas.above([[(line, style)] for line in canvas.wrap(text)[:3] if text])


def footer(canvas: Canvas, hints: Sequence[Hint]) -> None:
    kept = {hint: canvas.measure(f"{hint.key} {hint.meaning}".strip()) + 2 for hint in hints}
    while kept and sum(kept.values()) > canvas.width:
        del kept[max(reversed(kept), key=lambda hint: hint.rank)]
    canvas.fill("on-bar")
    x = 1
    for hint, width in kept.items():
        canvas.part(x - 1, 0, width).clickable(hint.action)
        for name, left in _keys_in(hint):  # each reaches to the next, which is laid over it
            start = x + canvas.measure(hint.key[:left]) - (left == 0)
            stop = x + canvas.measure(hint.key) + 1
            canvas.part(start, 0, stop - start).clickable(f"app.simulate_key({name!r})")
        canvas.spans(x, 0, [(hint.key, "accent bold on-bar"), (f" {hint.meaning}", "on-bar")])
        x += width


@lru_cache(maxsize=256)
def _keys_in(hint: Hint) -> list[tuple[str, int]]:
    """The keys that the hint's one action cannot stand for: their names, and where they start."""
    found = re.finditer(r"[←↑↓→]|[^←↑↓→ ]+", hint.key)
    keys = [(KEY_NAMES.get(key[0], key[0].lower()), key.start()) for key in found]
    return keys if len(keys) > 1 or not hint.action else []


def news(frame: Frame) -> Span | None:
    """The answer to the last key, or else what the latest change did."""
    entry = frame.moment.entry
    if frame.display.message is not None:
        return frame.display.message
    if warning := frame.warning:
        return warning, "bad bold"
    if isinstance(entry, Restart):
        return tr("Restarted, with the same settings and seed. A step back undoes this."), "accent"
    recounted = [seen for seen in frame.learners if seen.recounted]
    if not isinstance(entry, Change):
        lately = any(seen.run.steps - seen.curve.changes[-1] < LATELY for seen in recounted)
        return (tr(RECOUNTED), "accent") if lately else None
    if entry.world is not None:
        return tr(entry.world.blueprint.about), "accent"
    if entry.draw:
        return _drawn(frame, entry) + f"\n{tr(RECOUNTED)}" * bool(recounted), "accent"
    values = {
        name: tr("default") if v is None else setting(v)
        for name, v in {**entry.settings, **entry.options}.items()
    }
    if not frame.shows("parameters"):
        values |= dict.fromkeys(values.keys() & frame.world.parameters.keys(), "?")
    parts = [f"{SYMBOLS.get(name, name)} = {value}" for name, value in values.items()]
    parts += [tr(text) for name, text in NEW.items() if getattr(entry, name) is not None]
    kept = any(run.steps for run in frame.moment.runs)
    cut = "gamma" in entry.settings and any(r.move and r.move.truncated for r in frame.moment.runs)
    why = tr(" The episode ends here: it has one γ.") * cut
    why += f"\n{tr(RECOUNTED)}" * bool(recounted and entry.settings)
    said = (
        later("Now {changes:list}. The estimates carry on.")
        if kept
        else later("Now {changes:list}. The estimates start afresh.")
    )
    return tr(said, changes=parts) + why, "accent"


def _drawn(frame: Frame, entry: Change) -> str:
    cells = [
        tr("{cell} pays {reward}", cell=cell, reward=x)
        if x[-1].isdigit() and " " not in x
        else tr("{cell} is {kind}", cell=cell, kind=tr(DRAWN[x]) if x in DRAWN else x)
        for cell, x in entry.draw.items()
    ]
    now = tr("Now {cells:list}.", cells=cells)
    runs = frame.moment.runs
    if afresh := [tr(run.learner.title) for run in runs if not (run.steps or run.can_relocate)]:
        return now + tr(" {who:list} starts again: it knows states only by number.", who=afresh)
    return now + tr(" The estimates carry on.") * any(run.steps for run in runs)
