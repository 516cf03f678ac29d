"""One state up close: its action values beside the exact ones, and its Bellman sum."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core import Solution
from core.arrays import Bools, Floats
from core.learners.insight import counted_outcomes
from core.learners.working import LOOKAHEAD, spell_choice, spell_lookahead
from core.text import fixed, short
from tui.draw.canvas import Canvas, Span
from tui.draw.columns import Column, draw_columns
from tui.frame import Frame, Seen

EXACT = {"v_pi": "exact Qπ", "optimal": "exact Q*", "epsilon_soft": "ε-soft Q"}
BEST, WRONG = "★", "✗"


class Row(NamedTuple):
    label: Span
    cells: list[Span]  # one for each action shown
    rank: int  # the highest goes first when rows are short


def action_rows(frame: Frame, close_up: bool) -> tuple[int, int]:
    """In passing, it shows only what control learners hold. A close-up has the working too."""
    s = frame.subject
    if frame.world.mdp.terminal[s]:
        return (1, 1) if close_up else (0, 0)
    rows = _rows(frame, s, list(frame.world.mdp.pairs(s))[:1])
    needed = 1 + sum(row.rank <= 1 for row in rows)
    if close_up:
        return min(needed, 4) + 2, 1 + len(rows) + len(list(_working(frame, s)))
    wanted = any(row.rank == 0 or row.rank == 2 for row in rows)
    return (min(needed, 4), 1 + len(rows) + len(list(_models(frame, s)))) if wanted else (0, 0)


def draw_actions(canvas: Canvas, frame: Frame, close_up: bool) -> None:
    mdp, s = frame.world.mdp, frame.subject
    name = f"{frame.world.layout.noun} {mdp.states[s]}"
    if mdp.terminal[s]:
        canvas.spans(0, 0, [(name, "bold"), (" is terminal: no actions, and worth 0.", "")])
        return
    pairs = _shown_pairs(frame, s, max(1, (canvas.width - 16) // 11))
    rows, lines = (
        _rows(frame, s, pairs),
        list(_working(frame, s) if close_up else _models(frame, s)),
    )
    room = canvas.height - 1 - min(len(lines), 2 * close_up)
    rows = [rows[i] for i in sorted(sorted(range(len(rows)), key=lambda i: rows[i].rank)[:room])]
    if len(pairs) < mdp.n_actions[s]:
        name += f" ({len(pairs)} of {mdp.n_actions[s]})"
    columns = [Column([(name, "bold"), *(row.label for row in rows)], left=True)]
    for i, a in enumerate(pairs):
        heading = (f"{mdp.action_name(a)} ", "dim")
        columns.append(Column([heading, *(row.cells[i] for row in rows)], 1, least=9))
    draw_columns(canvas, columns, widest_gap=3)
    for y, spans in enumerate(lines, 1 + len(rows)):
        canvas.spans(0, y, spans)


def _shown_pairs(frame: Frame, s: int, most: int) -> list[int]:
    """Where not all fit: the one just taken, the learner's best, and the truly best."""
    pairs, seen = np.array(frame.world.mdp.pairs(s)), frame.focus
    merit = frame.optimum.Q[pairs] if frame.shows("exact") else -pairs
    favourite = pairs == pairs[seen.policy[pairs].argmax()]
    order = np.lexsort((-merit, ~favourite, ~np.isin(pairs, seen.path.pair[-1:])))
    return sorted(pairs[order[:most]].tolist())


def _rows(frame: Frame, s: int, pairs: Sequence[int]) -> list[Row]:
    mdp, rows = frame.world.mdp, []

    def cells(Q: Floats, best: Bools, style: str) -> list[Span]:
        return [
            (fixed(Q[a]) + (BEST if best[a] else " "), style + " bold" * int(best[a]))
            for a in pairs
        ]

    targets: dict[Solution, tuple[str, int]] = {}
    for seen in (frame.focus, *frame.learners) if frame.shows("exact") else ():
        if seen.chooses:
            targets.setdefault(frame.optimum, ("optimal", 1))
        if seen.exact is not None and seen.run.yardstick.target:
            rank = 3 if targets else 1
            targets.setdefault(seen.exact, (seen.run.yardstick.target, rank))
    for exact, (target, rank) in targets.items():
        rows.append(Row((EXACT[target], "exact bold"), cells(exact.Q, exact.best, "exact"), rank))

    for seen in frame.in_view(4):
        Q = seen.run.estimates.Q
        if Q is not None:
            values = cells(Q, seen.greedy & ~seen.undecided[s], seen.style)
            rows.append(Row((seen.title, f"{seen.style} bold"), _marked(seen, s, pairs, values), 0))
        for i, detail in enumerate(seen.run.learner.inspect(seen.run.memory, mdp, s)):
            numbers = (
                [detail.numbers[a - mdp.first_pair[s]] for a in pairs]
                if detail.per_action
                else detail.numbers
            )
            texts = [f"{x:,} " if isinstance(x, int) else f"{fixed(x)} " for x in numbers]
            label = f"  {detail.label}" if Q is not None or i else f"{seen.title} {detail.label}"
            values = [(text, seen.style) for text in [*texts, *[""] * len(pairs)]]
            rows.append(Row((label, seen.style), values, 2 + 2 * i if Q is not None else 4 * i))
    return rows


def _marked(seen: Seen, s: int, pairs: Sequence[int], cells: list[Span]) -> list[Span]:
    """A greedy action that is not optimal gets a cross, and the entry just updated stands out."""
    mdp, marked = seen.frame.world.mdp, []
    for a, (text, style) in zip(pairs, cells, strict=True):
        if seen.wrong[a]:
            text, style = text[:-1] + WRONG, "bad bold"
        if seen.changed == s and getattr(seen.update, "action", None) == mdp.action_name(a):
            style += " bold reverse"
        marked.append((text, style))
    return marked


def _working(frame: Frame, s: int) -> Iterator[list[Span]]:
    """The Bellman equation that the exact value of s satisfies."""
    mdp, seen = frame.world.mdp, frame.focus
    lookaheads = []
    if frame.shows("exact") and frame.shows("parameters"):
        exact = frame.optimum if seen.chooses or seen.exact is None else seen.exact
        pi = None if seen.chooses else exact.pi
        q = {a: float(exact.Q[a]) for a in mdp.pairs(s) if pi is None or pi[a] > 0}
        formula, numbers = spell_choice(q, pi)
        entry = f"V{'*' if pi is None else 'π'}({mdp.states[s]})"
        # With many actions the line has room for the formula or the numbers, not both.
        middle = f"{formula} = {numbers}" if len(q) <= 2 else numbers
        yield [(entry, "exact bold"), (f" = {middle} = ", ""), (short(exact.V[s]), "exact bold")]
        for a in sorted(q, key=lambda a: -q[a])[:6]:
            lookaheads.append([(f"  {spell_lookahead(mdp, exact.V, a, q[a])}", "")])
        lookaheads.append([(f"  where {LOOKAHEAD}", "dim")])
    yield from lookaheads[:1]
    yield from _models(frame, s)
    yield from lookaheads[1:]


def _models(frame: Frame, s: int) -> Iterator[list[Span]]:
    """A learner's counted model beside the true probabilities, the likeliest action first."""
    mdp = frame.world.mdp
    for seen in frame.in_view(2):
        latest = seen.path.pair[-1:].tolist()
        for a in sorted(mdp.pairs(s), key=lambda a: (a not in latest, -seen.policy[a]))[:4]:
            counted = counted_outcomes(seen.run.memory, a)
            if counted is None:
                break
            shares: dict[int, list[float]] = {}
            for next_state, _, share in counted:
                shares.setdefault(int(next_state), [0, 0])[0] += share
            for o in mdp.outcomes(a) if frame.shows("parameters") else ():
                shares.setdefault(int(mdp.next_state[o]), [0, 0])[1] += mdp.probability[o]
            spans = [(f"model of {mdp.action_name(a)}: ", seen.style)]
            for next_state, (share, true) in sorted(shares.items())[:6]:
                spans += [
                    (f" → {mdp.states[next_state]} ", ""),
                    (short(share, 2), f"{seen.style} bold"),
                ]
                spans += [(f" (true {short(true, 2)}) ", "exact")] * frame.shows("parameters")
            yield spans if counted else [spans[0], ("not tried yet", "dim")]
