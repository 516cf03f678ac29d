"""The episode so far: its path, its latest move and its return."""

from core.language import later, tr
from core.text import short
from tui.view.draw.canvas import Canvas, Span
from tui.view.frame import Frame, RunView
from tui.view.panels.base import Page, Panel, Room

HOW = {
    "explore": later("explores"),
    "exploit": later("exploits"),
    "told": later("as told"),
    "query": later("queried"),
}


def walkers(frame: Frame, most: int = 2) -> list[RunView]:
    """The learners that get a line: those with an agent, and those that query a simulator."""
    queriers = [seen for seen in frame.learners if seen.run.learner.queries]
    everyone = frame.agents + queriers
    return sorted(
        sorted(everyone, key=lambda seen: seen is not frame.focus)[:most], key=everyone.index
    )


def _wants(canvas: Canvas, page: Page) -> Room:
    rows = len(lines := walkers(page.frame))
    # One agent's line is enough, but only this panel shows a simulator's count of queries.
    least = min(rows, 1) if all(x.run.learner.walks for x in lines) and not page.large else rows
    # Above a table the picture is a diagram, which marks the latest move itself.
    return Room(least, rows, apart=page.large, kept=least * (page.large or not page.has("table")))


def _draw(canvas: Canvas, page: Page) -> None:
    frame = page.frame
    lines = walkers(frame, canvas.height)
    indent = max(canvas.measure(seen.title) for seen in lines) + 2 if walkers(frame)[1:] else 0
    for y, seen in enumerate(lines):
        if indent:
            canvas.text(0, y, seen.title, f"{seen.style} bold")
        _draw_path(canvas.part(indent, y, height=1), frame, seen)


def _draw_path(canvas: Canvas, frame: Frame, seen: RunView) -> None:
    mdp, move, c = frame.world.mdp, seen.run.move, seen.run.cursor
    if move is None or (seen.run.learner.walks and not len(seen.path.pair)):
        start = tr(
            "The agent is in {noun} {state}."
            if seen.run.in_episode
            else "The agent starts in {noun} {state}.",
            noun=tr(frame.world.layout.noun),
            state=mdp.states[c.state],
        )
        canvas.text(0, 0, start if seen.run.learner.walks else tr("No query yet."), "dim")
        return
    latest: list[Span] = []
    for name, value in (
        ("s", move.state),
        ("a", move.action),
        ("r", short(move.reward, sign=bool(move.reward))),
        ("s′", move.next_state),
    ):
        if name != "a" or frame.has_choices:
            latest += [
                (f"{name}=", "dim"),
                (f"{value}  ", "accent bold" if name == "r" else "bold"),
            ]
    if move.choice in HOW and frame.has_choices:
        latest.append(
            (f"{tr(HOW[move.choice])}  ", "accent bold" if move.choice == "explore" else "dim")
        )
    if seen.run.learner.walks:
        label = (
            tr("cut off at")
            if move.truncated
            else tr("return")
            if move.terminated
            else tr("so far")
        )
        total = [(f" {label} ", "dim"), (short(c.G).ljust(3), "bold")]
    else:  # its rounds are far shorter than the episodes of a learner beside it
        total = [(tr(" queries "), "dim"), (f"{c.steps:,}", "bold")]
    fits = canvas.measure(latest + total) <= canvas.width  # half a number would mislead
    x = canvas.spans(0, 0, latest + total * fits) + 2
    if not seen.run.learner.walks:
        return

    places = [mdp.pair_state[seen.path.pair[0]], *seen.path.next_state.tolist()]
    # Measured name by name, from the end: the names repeat, so their widths are cached.
    names: list[str] = []
    arrow = canvas.measure(" → ")
    room = canvas.width - x + arrow
    for s in reversed(places):
        name = frame.world.base.states[frame.world.place[s]]
        room -= canvas.measure(name) + arrow
        if room < (0 if len(names) == c.t else canvas.measure("…") + arrow):
            break
        names.insert(0, name)
    if len(names) > 1:
        canvas.right(canvas.width, 0, " → ".join(["…"] * (len(names) <= c.t) + names))


PATH = Panel(_wants, _draw)
