"""The value table: each state's exact value, each learner's estimate and error, and the visits."""

from bisect import bisect_left

from core import World
from core.arrays import Bools
from core.language import tr
from core.text import fixed
from tui.view.cache import weak_cache
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.columns import Column, draw_columns
from tui.view.frame import Frame, RunView
from tui.view.panels.base import Page, Panel, Room
from tui.view.pictures.base import window
from tui.view.pictures.tokens import time_of
from tui.wording import estimate, exact_name, target_name, unscored


def listed(frame: Frame) -> list[int]:
    """The states of the table: with a horizon, those of the present time."""
    world = frame.world
    return _live(world, time_of(world, frame.subject))


@weak_cache(1)
def _live(world: World, time: int) -> list[int]:
    return list(map(int, world.at(time)[~world.base.terminal]))


def _wants(canvas: Canvas, page: Page) -> Room:
    states = len(listed(page.frame))
    return Room(1 + min(states, 6), 1 + states, kept=1 + min(states, 6))


def _draw(canvas: Canvas, page: Page) -> None:
    frame = page.frame
    mdp, every = frame.world.mdp, listed(frame)
    shown = window(len(every), canvas.height - 1, bisect_left(every, frame.subject))
    states = every[shown.start : shown.stop]
    for y, s in enumerate(states, 1):
        canvas.part(0, y, height=1).clickable(f"select({s})")
    more = "↑" * (shown.start > 0) + "↓" * (shown.stop < len(every))
    names = [
        (mdp.states[s], "bold reverse" if s == frame.display.selected else "bold") for s in states
    ]
    columns = [
        Column([(f"{tr(frame.world.layout.noun)} {more}".strip(), "dim"), *names], left=True)
    ]

    target = None
    for seen in frame.learners:
        rank = 0 if seen is frame.focus else 2
        if seen.exact is not None and seen.exact is not target:
            target = seen.exact
            heading = target_name(target.mdp, seen.run.truth.target or "v_pi", "V")
            heading = heading if frame.has_choices else exact_name(target.mdp, "V")
            values = [fixed(seen.exact.V[s]) if frame.shows("exact") else "?" for s in states]
            cells = [(text, "exact bold") for text in (heading, *values)]
            columns.append(Column(cells, 1 if target is frame.focus.exact else 3))
        columns += _estimates(frame, seen, states, rank)
    if frame.shows("exact") and frame.has_choices and any(seen.chooses for seen in frame.learners):
        best = [(actions(frame, frame.optimum.best, s), "exact") for s in states]
        columns.append(Column([(tr("best"), "exact bold"), *best], 4, left=True))
    if not frame.focus.run.learner.knows_model:
        visits = frame.focus.run.visits
        counts = [
            (f"{visits[mdp.first_pair[s] : mdp.first_pair[s + 1]].sum():,}", "") for s in states
        ]
        columns.append(Column([(tr("visits"), "dim"), *counts], 7))
    draw_columns(canvas, columns)


def _estimates(frame: Frame, seen: RunView, states: list[int], rank: int) -> list[Column]:
    mdp, columns, title = frame.world.mdp, [], (seen.title, f"{seen.style} bold")
    if seen.V is not None:
        cells = [
            (
                f" {estimate(seen.V[s])}",
                f"{seen.style} bold reverse" if s == seen.changed else seen.style,
            )
            for s in states
        ]
        columns.append(Column([title, *cells], rank, least=8))
        if seen.exact is not None and frame.shows("exact"):
            errors = [
                (estimate(seen.V[s] - seen.exact.V[s], sign=True), "")
                if seen.run.truth.scored[s]
                else (unscored(seen.run.visits[mdp.pairs(s)].any()), "dim")
                for s in states
            ]
            columns.append(Column([(tr("error"), "dim"), *errors], 5 + rank // 2, least=7))
    if seen.chooses and frame.has_choices:
        heading = title if seen.V is None else (tr("move"), seen.style)
        columns.append(
            Column(
                [heading, *(_move(frame, seen, s) for s in states)], rank + 2, left=True, least=7
            )
        )
    return columns


def _move(frame: Frame, seen: RunView, s: int) -> Span:
    if not (preferred := seen.preferred(s)):
        return tr("any"), "dim"
    text = _named(frame, preferred, s)
    return (f"✗ {text}", "bad bold") if seen.mistakes(s) else (text, seen.style)


def actions(frame: Frame, chosen: Bools, s: int) -> str:
    """The chosen actions of a state: "left", or in a tie "left/right"."""
    return _named(frame, [a for a in frame.world.mdp.pairs(s) if chosen[a]], s)


def _named(frame: Frame, pairs: list[int], s: int) -> str:
    mdp = frame.world.mdp
    names = list(map(mdp.action_name, pairs))
    return (
        tr("any")
        if len(names) == mdp.n_actions[s] > 2
        else "/".join(names[:3] + ["…"] * (len(names) > 3))
    )


TABLE = Panel(_wants, _draw)
