"""A lesson as Markdown, with the numbers, tables and updates of its own run."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby

from core import Backup, Comparison, Update
from core.engine.entries import Drive
from core.language import tr
from core.text import fixed
from core.toml_files import at
from tui.comparing import Comparing
from tui.glyphs import visible
from tui.lessons.captions import completed
from tui.lessons.exhibits import Gaps, Risk, Seeds
from tui.lessons.rehearsal import Stop
from tui.lessons.script import Lesson, Step
from tui.view.draw.canvas import Canvas
from tui.view.frame import PANELS, Frame
from tui.view.layout import draw_screen
from tui.view.panels.caption import NO_CAPTION
from tui.view.panels.findings import draw_findings
from tui.view.panels.gaps import draw_gaps
from tui.view.panels.risk import draw_risk
from tui.view.panels.slide import Item
from tui.view.panels.table import actions, listed
from tui.view.pictures import picture_of
from tui.wording import exact_name, world_settings

MOST_ROWS = 30


def handout(
    lesson: Lesson, stops: Iterable[Stop], language: str, answers: bool = True
) -> Iterator[str]:
    """The blocks of the page. Put an empty line between them.

    Without `answers`, a scene that asks a question stops at the screen that asks it.
    """
    setting, source = "", ""
    shown: list[str] = []
    yield f"# {escaped(lesson.title[language])}"
    if lesson.about[language]:
        yield escaped(lesson.about[language])
    for number, group in groupby(stops, key=lambda stop: stop.beat.scene):
        scene = list(group)
        if unanswered := scene[0].beat.asks and not answers:
            del scene[1:]
        yield f"## {number + 1}. {escaped(lesson.scenes[number].title[language])}".rstrip()
        first, last = (Frame(stop.moment, stop.beat.display) for stop in (scene[0], scene[-1]))
        exhibit = scene[-1].beat.exhibit
        if unanswered and not isinstance(exhibit, Gaps):
            exhibit = None
        if scene[0].slide:
            yield from _slide(scene[-1].slide)
            yield from _story(scene, None)
            continue
        if not isinstance(exhibit, Gaps) and setting != (setting := _setting(first)):
            yield f"*{escaped(setting)}*"
        result = None
        if isinstance(exhibit, Seeds):
            with at(lesson.scenes[number].place):
                comparing = _finished(exhibit)
            result, figures = comparing.result, _drawn(partial(draw_findings, comparing=comparing))
        elif isinstance(exhibit, Risk):
            figures = _drawn(
                partial(draw_risk, frame=last, spreads=scene[-1].spreads, limit=exhibit.limit)
            )
        elif exhibit is not None:
            figures = _drawn(partial(draw_gaps, gaps=exhibit, message=None), top=0)
        else:
            figures = _figures(last, new_world=source != (source := last.world.source))
        yield from _story(scene, result)
        if shown != (shown := list(figures)):  # do not repeat the figures of the scene before
            yield from shown


def _finished(seeds: Seeds) -> Comparing:
    comparing = seeds.comparing()
    comparing.start()
    with closing(comparing):
        comparing.tick(None)
    if comparing.error is not None:
        raise comparing.error
    return comparing


def escaped(text: str) -> str:
    """Text that Markdown shows as it is."""
    text = re.sub(r"[\\`*_\[\]<>#|&~$]", r"\\\g<0>", visible(text))
    text = re.sub(r"(?m)^( *\d*)([-+=.)])(?=[-= ]|$)", r"\1\\\2", text)  # a list or a rule
    return text.replace("\n", "\\\n")


def _slide(items: Sequence[Item]) -> Iterator[str]:
    for item in items:
        text = "".join(
            f"**{escaped(x)}**" if style == "bold" else escaped(x) for x, style in item.text
        )
        yield f"{'    ' * item.nested}{item.marker} {text}" if item.marker else text


def _fenced(lines: Sequence[str]) -> str:
    text = visible("\n".join(lines))
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _setting(frame: Frame) -> str:
    setup, secret = frame.moment.setup, not frame.shows("parameters")
    parts = [setup.world.name]
    for part in world_settings(setup.world):
        name = part.split()[0]
        parts.append(f"{name} = ?" if secret and name in setup.world.parameters else part)
    if frame.follows_policy:
        parts.append(tr("policy {policy}", policy=setup.policy))
    if behaviour := setup.behaviour_in_use:
        parts.append(tr("behaviour {policy}", policy=behaviour))
    return " · ".join([*parts, ", ".join(seen.title for seen in frame.learners)])


def _story(scene: Sequence[Stop], result: Comparison | None) -> Iterator[str]:
    """The question, the caption, the single steps and the conclusion, in the order shown."""

    def prose(stop: Stop) -> str:
        return escaped("".join(text for text, _ in completed(stop.caption, result)))

    if scene[0].beat.asks:
        yield f"> **{tr('Predict')}:** {prose(scene[0])}"
    told = [stop for stop in scene if not stop.beat.asks]
    if not told:
        return
    concludes = told[-1].beat.caption is not told[0].beat.caption
    opening = told[0] if concludes else told[-1]
    working = [line for stop in told for line in _working(stop)]
    if opening.caption:
        yield prose(opening)
    if working:
        yield _fenced(working)
    if concludes:
        yield prose(told[-1])


def _working(stop: Stop) -> Iterator[str]:
    frame = Frame(stop.moment, stop.beat.display)
    if not any(isinstance(act, Step | Drive) for act in stop.beat.acts):
        return
    for seen in frame.learners:
        walked = seen in frame.agents or seen.run.learner.queries
        if walked and seen.acted and not seen.run.made:
            several = len(frame.agents) != 1 or len(frame.agents) < len(frame.learners) > 2
            yield f"{seen.title + ': ' if several else ''}{seen.run.move}"
    for seen in frame.learners if frame.shows("update") else ():
        if seen.acted and isinstance(seen.update, Update | Backup):
            yield f"  {seen.title}: {replace(seen.update, remarks=())}"
            if frame.shows("parameters") or isinstance(seen.update, Update):  # a sum spells out p
                yield from (f"      {remark}" for remark in seen.update.remarks)


def _figures(frame: Frame, new_world: bool) -> Iterator[str]:
    """Charts and maps as the screen draws them. A picture with no values in it is drawn once."""
    kept = {"chart", "curve", *{"actions", "returns"} & {frame.display.view}}
    if new_world or picture_of(frame.world).layers:
        kept.add("picture")
    hidden = frame.display.hidden | (set(PANELS) - kept)
    display = replace(frame.display, hidden=hidden, pointer=None, message=("", ""), paper=True)
    yield from _drawn(partial(draw_screen, frame=replace(frame, display=display)))
    if frame.shows("table") and frame.display.view == "values":
        yield from _table(frame)


def _drawn(draw: Callable[..., None], top: int = 1) -> Iterator[str]:
    """A screen from this row on, without its keys."""
    canvas = Canvas(80, 20)
    draw(canvas, hints=[], caption=NO_CAPTION)
    edges = str.maketrans("▁▔▕", "   ")  # of a heat map's cells, which mean nothing without colour
    rows = (line.translate(edges).rstrip() for line in canvas.lines()[top:-1])
    if drawing := "\n".join(rows).strip("\n"):
        yield _fenced([drawing])


def _table(frame: Frame) -> Iterator[str]:
    mdp, every = frame.world.mdp, listed(frame)
    states, target = every[:MOST_ROWS], None
    columns = [[tr("state"), *(mdp.states[s] for s in states)]]
    for seen in frame.learners:
        if frame.shows("exact") and seen.exact is not None and seen.exact is not target:
            target = seen.exact
            columns.append([exact_name(target.mdp), *(fixed(target.V[s]) for s in states)])
        if seen.V is not None:
            columns.append([seen.title, *(fixed(seen.V[s]) for s in states)])
        if seen.chooses:
            moves = (actions(frame, seen.greedy, s) for s in states)
            columns.append([tr("{learner} policy", learner=seen.title), *moves])
    header, *rows = ([escaped(cell) for cell in row] for row in zip(*columns, strict=True))
    rule = ["---", *["---:"] * (len(columns) - 1)]
    yield "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    if len(every) > MOST_ROWS:
        yield tr("Only the first rows are shown.")
