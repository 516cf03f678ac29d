"""What a diagram shows in a state's box: its name, the agent, the greedy actions and the values."""

from typing import NamedTuple

from core.language import tr
from core.learners.parts.traces import Traces
from tui.view.draw.canvas import Canvas, Span
from tui.view.frame import Frame, RunView
from tui.view.pictures import sheets, tokens
from tui.view.pictures.choices import tie
from tui.view.pictures.gauges import Gauges, Series
from tui.wording import exact_name

LEARNERS = 4  # the most that a box shows
POINTERS = {"left": "◀", "right": "▶"}
FIGURES = [  # the tallest first
    ("  ▄█▄  ", "  ▀█▀  ", "▄▀███▀▄", "  █▀█  ", " ▄█ █▄ "),
    (" ● ", "╱┃╲", "╱ ╲"),
    (" ● ", "╱┃╲"),
    ("╲●╱",),
    ("●",),
]


class Inside(NamedTuple):
    """How the rows inside every box are shared out, from the top down."""

    name: int  # 0 where the name is short enough to stand beside the figure
    figure: int
    choices: int
    values: int
    sunk: bool = False  # whether the last bar lies on the border, to save a row


def share(
    frame: Frame, rows: int, width: int, name: int, series: list[Series], sink: bool
) -> Inside:
    """`name` is the width of the longest, and `sink` whether the lower border is free of arrows."""
    agents = len(frame.agents)
    beside = bool(agents and series) and rows < 10 and 2 * name + 4 * agents + 1 <= width
    named, needed = int(not beside), (not beside) + bool(agents)
    chosen = int(bool(choosers(frame)) and rows > needed)
    needed = max(needed, 2 - chosen)  # the straight arrows take two rows
    left = rows - chosen
    # Where rows are short the exact value gives way, since the table has it too.
    for n in (len(series), sum(not each.exact for each in series)):
        if n and left - needed + sink >= n:
            tall = 0 if not agents else 5 if width >= 21 and left >= n + 15 else 3
            floor = max(needed, min(left - n, tall + named))
            return Inside(named, floor - named, chosen, max(left - floor, n), left - floor < n)
    return Inside(named, left - named, chosen, 0)


def series_of(frame: Frame) -> list[Series]:
    """The values to show. There are none if a lesson hides the table."""
    if not frame.shows("table") and frame.agents:
        return []
    learners = [(x, x.V) for x in frame.in_view(LEARNERS) if x.V is not None]
    exact = []
    if frame.shows("exact") and frame.shows("table"):
        targets = {sheet.name: sheet.V for sheet in (sheets.target(x) for x, _ in learners)}
        plain = exact_name(frame.world.mdp) * (len(targets) == 1)  # several need their full names
        exact = [Series(plain or name, "exact", V) for name, V in targets.items() if V is not None]
    return exact + [Series(x.title, x.style, V, x.changed, x.diverged) for x, V in learners]


def choosers(frame: Frame) -> list[RunView]:
    """The learners whose greedy actions are shown. A reward process leaves nothing to choose."""
    return [x for x in frame.in_view(LEARNERS) if x.chooses and frame.has_choices]


def draw_choices(canvas: Canvas, frame: Frame, shown: list[sheets.Sheet], s: int) -> None:
    """Each learner's greedy action in its colour, with ✗ if that is not optimal."""
    mdp = frame.world.mdp
    if mdp.n_actions[s] < 2:
        return
    for part, sheet in zip(canvas.columns(len(shown), gap=1), shown, strict=True):
        picks = sheet.picks(frame, s)
        names = [POINTERS.get(name, name) for name in map(mdp.action_name, picks[:3])]
        cross = "✗" * bool(sheet.mistakes(s))
        text = "/".join(names)
        if len(picks) > 2 or (len(picks) > 1 and part.measure(text + cross) > part.width):
            text = tie(part.width)
        x = max(0, (part.width - part.measure(text + cross)) // 2)
        part.text(part.put(x, 0, cross, "bad bold"), 0, text, f"{sheet.style} bold")


def draw_values(canvas: Canvas, gauges: Gauges, s: int) -> None:
    n = len(gauges.series)
    if canvas.height >= n + (3 if canvas.width > 8 else 2):
        gauges.draw_labelled_columns(canvas, s)
    else:
        gauges.draw_rows(canvas.part(0, canvas.height - n), s)


def figure(rows: int, columns: int, ascii_only: bool) -> tuple[str, ...]:
    """The largest that fits. The one made of blocks has no likeness in ASCII."""
    rows = min(rows, 3) if ascii_only else rows
    return next((x for x in FIGURES if len(x) <= rows and len(x[0]) <= columns), FIGURES[-1])


def notes(frame: Frame, place: int, s: int) -> list[Span]:
    """What to write on a box's border, the best wording first."""
    for seen in (frame.focus, *frame.learners):
        z, forms = seen.part(Traces), []
        if z is not None and (trace := z.in_state(s)) >= tokens.FAINTEST:
            forms = [f" {tr('trace')} {trace:.2f} ", f"z={trace:.2f}", f"{trace:.2f}"]
        elif s == seen.changed and tokens.planning(seen):
            forms = [tr(" planning "), tr("plan")]
        elif seen.agent is None and s == seen.origin:
            forms = [tr(" queried "), tr("query")]
        if forms:
            return [(form, f"{seen.style} bold") for form in forms]
    world = frame.world
    if world.base.terminal[place]:
        return [(tr(" end "), "good")]
    starts = (
        world.mdp.start[place] > 0
        and not world.mdp.start[: world.base.n_states][~world.base.terminal].all()
    )
    return [(tr(" start "), "dim"), (tr("start"), "dim")] if starts else []
