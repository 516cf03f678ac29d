"""One state up close: its action values beside the exact ones, and its Bellman sum."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core import Solution
from core.arrays import Floats
from core.dp.working import LOOKAHEAD, spell_choice, spell_lookahead
from core.language import tr
from core.text import fixed, short
from tui.view.cache import weak_cache
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.columns import Column, draw_columns, fits
from tui.view.draw.sums import wrap_sum
from tui.view.frame import Frame, RunView
from tui.view.panels.base import Page, Panel, Room
from tui.view.panels.memory import action_label, model_line
from tui.wording import estimate, target_name

BEST, WRONG = "★", "✗"


class Row(NamedTuple):
    label: Span
    cells: list[Span]  # one for each action shown
    rank: int  # the highest goes first when rows are short


class Working(NamedTuple):
    spans: list[Span]
    to_come: int = 0  # further lines of the same equation
    counted: bool = False  # a learner's model, which stands below the exact working


def is_close_up(page: Page) -> bool:
    """Whether the panel leads its view. It then adds the Bellman sum to the action values."""
    return page.ranks.get("actions", 0) <= 1


def _wants(canvas: Canvas, page: Page) -> Room:
    frame, close_up = page.frame, is_close_up(page)
    s, kept = frame.subject, 7 if page.large else 2
    if frame.world.mdp.terminal[s]:
        return Room(1, 1, kept=kept) if close_up else Room()
    rows = _rows(frame, s, frame.world.mdp.pairs(s)[:1])
    least = min(1 + sum(row.rank <= 2 for row in rows), 4 if close_up else 5)
    if close_up:
        return Room(least + 2, 1 + len(rows) + len(_working_lines(canvas, frame, s)), kept=kept)
    held = any(row.rank in (0, 2) for row in rows)
    kept = 0 if page.has("table") else least  # the value table comes first
    return Room(least, 1 + len(rows), kept=kept) if held else Room()


def _draw(canvas: Canvas, page: Page) -> None:
    frame, close_up = page.frame, is_close_up(page)
    mdp, s = frame.world.mdp, frame.subject
    name = f"{tr(frame.world.layout.noun)} {mdp.states[s]}"
    if mdp.terminal[s]:
        canvas.spans(0, 0, [(name, "bold"), (tr(" is terminal: no actions, and worth 0."), "")])
        return
    working = _working_lines(canvas, frame, s) if close_up else []
    room = canvas.height - 1 - min(len(working), 2)
    for most in range(max(1, min(int(mdp.n_actions[s]), canvas.width // 10)), 0, -1):
        columns = _columns(frame, s, name, most, room)
        if fits(canvas, columns):
            break
    if frame.has_choices and fits(canvas, with_key := [*columns, _key(columns)]):
        columns = with_key
    draw_columns(canvas, columns, widest_gap=3)
    y, kept = len(columns[0].cells), list[Working]()
    for line in working:
        if kept and y + len(kept) + line.to_come >= canvas.height:  # it would be cut short
            break
        kept.append(line)
    for i, line in enumerate(sorted(kept, key=lambda line: line.counted)):
        canvas.spans(0, y + i, line.spans)


def _columns(frame: Frame, s: int, name: str, most: int, room: int) -> list[Column]:
    mdp, pairs = frame.world.mdp, _shown_pairs(frame, s, most)
    rows = _rows(frame, s, pairs)
    rows = [rows[i] for i in sorted(sorted(range(len(rows)), key=lambda i: rows[i].rank)[:room])]
    columns = [Column([(name, "bold"), *(row.label for row in rows)], left=True)]
    for i, a in enumerate(pairs):
        heading = f"{action_label(mdp, a)} ", "dim"
        columns.append(Column([heading, *(row.cells[i] for row in rows)], 1, least=8))
    if more := mdp.n_actions[s] - len(pairs):
        columns.append(Column([(tr("+{n} more", n=more), "dim")], 2))
    return columns


def _key(columns: list[Column]) -> Column:
    wrong = any(text.endswith(WRONG) for column in columns[1:] for text, _ in column.cells[1:])
    key = tr("★ greedy  ✗ not optimal" if wrong else "★ greedy")
    return Column([(key, "dim")], 3, True, 23)


def _shown_pairs(frame: Frame, s: int, most: int) -> list[int]:
    """Where not all fit: the one just taken, the learner's best, and the truly best."""
    pairs, seen = np.array(frame.world.mdp.pairs(s)), frame.at_work
    merit = frame.optimum.Q[pairs] if frame.shows("exact") else -pairs
    favourite = np.isin(pairs, seen.preferred(s)[:1] if seen.chooses else [])
    order = np.lexsort((-merit, ~favourite, ~np.isin(pairs, seen.path.pair[-1:])))
    return sorted(pairs[order[:most]].tolist())


def _rows(frame: Frame, s: int, pairs: Sequence[int]) -> list[Row]:
    mdp, rows = frame.world.mdp, []

    def cells(Q: Floats, best: list[int], style: str) -> list[Span]:
        return [
            (estimate(Q[a]) + BEST, f"{style} bold")
            if a in best and frame.has_choices
            else (f"{estimate(Q[a])} ", style)
            for a in pairs
        ]

    targets: dict[Solution, tuple[str, int]] = {}
    for seen in (frame.focus, *frame.learners) if frame.shows("exact") else ():
        if seen.chooses:
            targets.setdefault(frame.optimum, ("optimal", 1))
        if seen.exact is not None and (target := seen.run.truth.target):
            # Beside Q* alone, the right values of an on-policy learner would look wrong.
            needed = not targets or (seen is frame.focus and target == "epsilon_soft")
            exact = frame.optimum if target == "optimal" else seen.exact
            targets.setdefault(exact, (target, 1 if needed else 3))
    for exact, (kind, rank) in targets.items():
        values = cells(exact.Q, [a for a in pairs if exact.best[a]], "exact")
        rows.append(Row((target_name(exact.mdp, kind, "Q"), "exact bold"), values, rank))

    for seen in frame.in_view(4):
        Q = seen.run.estimates.Q
        if Q is not None:
            values = cells(Q, seen.preferred(s), seen.style)
            label, rank = (seen.title, f"{seen.style} bold"), int(seen not in frame.in_view(2))
            rows.append(Row(label, _marked(seen, s, pairs, values), rank))
        for i, detail in enumerate(seen.run.agent.inspect(mdp, s)):
            numbers = (
                [detail.numbers[a - mdp.first_pair[s]] for a in pairs]
                if detail.per_action
                else detail.numbers
            )
            texts = [f"{x:,} " if isinstance(x, int) else f"{fixed(x)} " for x in numbers]
            what = tr(detail.label)
            name = f"  {what}" if Q is not None or i else f"{seen.title} {what}"
            values = [(text, seen.style) for text in [*texts, *[""] * len(pairs)]]
            rows.append(Row((name, seen.style), values, 2 + 2 * i if Q is not None else 4 * i))
    return rows


def _marked(seen: RunView, s: int, pairs: Sequence[int], cells: list[Span]) -> list[Span]:
    """A greedy action that is not optimal gets a cross, and the entry just updated stands out."""
    mdp, mistakes, marked = seen.frame.world.mdp, seen.mistakes(s), []
    for a, (text, style) in zip(pairs, cells, strict=True):
        if a in mistakes:
            text, style = text[:-1] + WRONG, "bad bold"
        if seen.changed == s and getattr(seen.update, "action", None) == mdp.action_name(a):
            style += " bold reverse"
        marked.append((text, style))
    return marked


def _working_lines(canvas: Canvas, frame: Frame, s: int) -> list[Working]:
    return _remembered(frame, s, canvas.width, canvas.ascii_only)


@weak_cache(2)
def _remembered(frame: Frame, s: int, width: int, ascii_only: bool) -> list[Working]:
    """The layout asks for them several times in one frame."""
    return list(_working(Canvas(width, 0, ascii_only), frame, s))


def _working(canvas: Canvas, frame: Frame, s: int) -> Iterator[Working]:
    """The Bellman equation that the exact value of s satisfies."""
    mdp, seen = frame.world.mdp, frame.focus
    lookaheads: list[list[Working]] = []
    if frame.shows("exact") and frame.shows("parameters"):
        exact = frame.optimum if seen.chooses or seen.exact is None else seen.exact
        pi = None if seen.chooses else exact.pi
        q = {a: float(exact.Q[a]) for a in mdp.pairs(s) if pi is None or pi[a] > 0}
        formula, numbers = spell_choice(q, pi)
        entry = f"V{'*' if pi is None else 'π'}({mdp.states[s]})"
        # With many actions the line has room for the formula or the numbers, not both.
        forms = f"{entry} = {formula} = {numbers}", f"{entry} = {numbers}"
        lines = [f"{form} = {short(exact.V[s])}" for form in forms]
        yield from _equation(canvas, lines[canvas.measure(lines[0]) > canvas.width], "exact bold")
        for a in sorted(q, key=lambda a: -q[a])[:6]:
            lookaheads.append(
                _equation(canvas, f"  {spell_lookahead(mdp, exact.V.item, a, q[a])}", "")
            )
        lookaheads.append([Working([(tr("  where {formula}", formula=LOOKAHEAD), "dim")])])
    models = list(_models(canvas, frame, s))
    for part in (models[:1], *lookaheads[:1], models[1:], *lookaheads[1:]):
        yield from part


def _equation(canvas: Canvas, text: str, style: str) -> list[Working]:
    lines = wrap_sum(canvas, text, indent=6)
    return [Working([(line, style)], len(lines) - i) for i, line in enumerate(lines, 1)]


def _models(canvas: Canvas, frame: Frame, s: int) -> Iterator[Working]:
    """Each counted model of the state's actions: the one just taken first, then the favourite."""
    for seen in frame.in_view(2):
        latest, favourites = seen.path.pair[-1:].tolist(), seen.favourites(s)
        pairs = sorted(
            frame.world.mdp.pairs(s), key=lambda a: (a not in latest, a not in favourites)
        )
        yield from (
            Working(line, counted=True) for a in pairs[:4] if (line := model_line(canvas, seen, a))
        )


ACTIONS = Panel(_wants, _draw)
