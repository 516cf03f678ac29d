"""The small signs of a learner at work: its agent and trail, its traces, plans and queries."""

import math
from collections.abc import Iterable

from core import World
from core.learners import insight
from tui.draw.canvas import Span
from tui.frame import Frame, Seen
from tui.pictures.sheets import Sheet

TRAIL = 12  # moves
AGENT = "●", "ground bold on-accent"
STEP = "•", "accent"
QUERY = "?", "ground bold on-accent"
ANSWER = "○", "accent bold"
PLAN = "◆", "accent bold on-ground"
TRACES = "▂▃▄▅▆▇█"


def followed(frame: Frame, sheet: Sheet) -> int:
    """The state that a sheet's picture keeps in view."""
    seen = sheet.seen
    if seen is None or frame.display.selected is not None:
        return frame.subject
    return (
        next(s for s in (seen.agent, seen.changed, seen.origin, frame.subject) if s is not None)
        if not frame.world.horizon
        else next(
            s for s in (seen.changed, seen.agent, seen.origin, frame.subject) if s is not None
        )
    )


def time_of(world: World, s: int) -> int:
    """The time whose values to show with s. At the horizon there are none, so the one before."""
    return min(int(world.time[s]), (world.horizon or 1) - 1)


def planning(seen: Seen) -> bool:
    """Whether its latest update came from its model, not from a sample."""
    has_model = seen.run.learner.family in ("model-based", "simulator")
    return has_model and seen.changed is not None and seen.run.cursor.made > 0


def on_places(frame: Frame, sheet: Sheet, states: Iterable[int]) -> dict[int, Span]:
    """A sign for some states of `world.base`. Traces are looked up for `states` only."""
    seen, world = sheet.seen, frame.world
    found: dict[int, Span] = {}
    if seen is None:
        return found
    if (z := insight.traces(seen.run.memory)) is not None:
        for s in states:
            if z[s] >= 0.01:
                bar = TRACES[min(math.ceil(z[s] * len(TRACES)), len(TRACES)) - 1]
                found[int(world.place[s])] = bar, "accent"
    elif seen.agent is not None:
        left = world.place[world.mdp.pair_state[seen.path.pair[-TRAIL:]]]
        found = dict.fromkeys(left.tolist(), STEP)
    elif seen.origin is not None:
        found[int(world.place[seen.path.next_state[-1]])] = ANSWER
        found[int(world.place[seen.origin])] = QUERY
    if planning(seen):
        found[int(world.place[seen.changed])] = PLAN
    if seen.agent is not None:
        found[int(world.place[seen.agent])] = AGENT
    return found


def activity(sheet: Sheet) -> Span:
    seen = sheet.seen
    return (f"{PLAN[0]} planning", "accent bold") if seen and planning(seen) else ("", "")


def key(sheets: Iterable[Sheet]) -> list[list[Span]]:
    """The legend for the signs that these learners can leave."""
    entries: dict[str, Span] = {}
    for run in (sheet.seen.run for sheet in sheets if sheet.seen):
        if run.learner.walks:
            entries["agent"] = AGENT
        if insight.traces(run.memory) is not None:
            entries["trace"] = TRACES[::3], "accent"
        elif run.learner.walks:
            entries["trail"] = STEP
        elif run.learner.family == "simulator":
            entries |= {"query": QUERY, "answer": ANSWER}
    return [[sign, (f" {meaning}", "dim")] for meaning, sign in entries.items()]
