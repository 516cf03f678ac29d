"""Placing a view's panels on the screen. Each says what room it wants, and `stack` shares it out.

Nothing here knows one panel from another: views.py ranks them.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.stack import Block, stack
from tui.view.frame import PANELS, Frame
from tui.view.panels import bars
from tui.view.panels.base import Page, Room
from tui.view.panels.task import draw_task
from tui.view.views import (
    ACROSS,
    PANEL_NAMED,
    RIGHT,
    VIEWS,
    Extra,
    Ranks,
    ranks_of,
    view_named,
    views,
)

LARGE = 120, 36  # from this size, the charts stand beside the numbers
COLUMN_ROWS = 10  # the fewest that those two columns get
NEWS_ROWS = 3, 8  # the most for one line of a message, and for all of it


def draw_screen(
    canvas: Canvas,
    frame: Frame,
    hints: Sequence[bars.Hint],
    quiet: str = "",
    caption: Block | None = None,
) -> None:
    """A caption takes its rows from the panels.

    `quiet` is shown when there is no news: on a small screen, only until the run begins.
    """
    bars.header(canvas.part(height=1), frame)
    body = bars.between_bars(canvas, hints, caption)
    if not body.height:
        return
    if caption is None and canvas.height > 12:
        draw_task(body.inset().part(height=1), frame)
        body = body.part(0, 1)
    large = canvas.width >= LARGE[0] and canvas.height >= LARGE[1]
    offered, unbegun = body, not (frame.running or frame.moment.lead.steps)
    text, style = bars.news(frame) or (quiet, "faint" * (large or (unbegun and canvas.height > 12)))
    if text and style:
        body = body.above(_wrapped(body, text, style), x=1)

    name = frame.display.view if frame.display.view in views(frame) else views(frame)[0]
    view, ranks = view_named(name), ranks_of(frame.world, name, frame.display.selected)
    if frame.hurried and frame.controllers and view is VIEWS["layer"] and _untouched(frame):
        view = VIEWS["returns"]  # in place of single updates, which would be a blur
        ranks = view.ranks
    page = Page(frame, name, ranks, large)
    if frame.display.zoom:
        _alone(body, page._replace(ranks={"picture": 0}, large=True))
    elif large and view.columns:
        _two_columns(body, page, view.left if frame.display.selected is None else None)
    else:
        # A message takes its rows from the last panels, so that the picture keeps its size.
        blocks = list(_blocks(offered, page, ranks).values())
        scripted = caption is not None or frame.display.hidden & set(PANELS)
        blocks += _extras(body, page, () if scripted else view.extras, blocks[:])
        stack(body, blocks)


def _untouched(frame: Frame) -> bool:
    return frame.display.selected is None and not frame.display.hidden & set(PANELS)


def _wrapped(canvas: Canvas, text: str, style: str) -> list[list[Span]]:
    each, most = NEWS_ROWS
    wrapped = (canvas.wrap(line, canvas.width - 2)[:each] for line in text.split("\n"))
    return [[(row, style)] for rows in wrapped for row in rows][:most]


def _alone(canvas: Canvas, page: Page) -> None:
    """The picture, in the middle. A world that has none is shown by its table."""
    blocks = _blocks(canvas, page, page.ranks) or _blocks(canvas, page, {"table": 0})
    for block in blocks.values():
        block.draw(canvas.part(0, (canvas.height - block.most) // 2, height=block.most))


def _two_columns(canvas: Canvas, page: Page, left: Ranks | None) -> None:
    across = {name: rank for name, rank in page.ranks.items() if name in ACROSS}
    rest = left or {name: rank for name, rank in page.ranks.items() if name not in ACROSS}

    width = max(80, canvas.width // 2)

    def columns(part: Canvas) -> None:
        first, second = part.part(width=width), part.part(width)
        right = _blocks(second, page._replace(ranks=RIGHT), RIGHT)
        # If the right column fits, the left one is told of its panels, so as not to repeat them.
        fit = sum(block.least for block in right.values()) <= part.height
        beside = {name: RIGHT[name] for name in right if fit}
        whole = page._replace(ranks={**across, **rest, **beside})
        for column, blocks in ((first, _blocks(first, whole, rest)), (second, right)):
            stack(
                column, [b._replace(apart=b.apart and i > 0) for i, b in enumerate(blocks.values())]
            )

    rooms = _rooms(canvas.part(width=width), page._replace(ranks={**across, **rest}), rest)
    kept = max(COLUMN_ROWS, sum(room.kept + 1 for room in rooms.values() if room.kept) - 1)
    top = _blocks(canvas.part(height=canvas.height - kept - 2), page, across).values()
    least = max(kept, canvas.height - sum(block.most + 1 for block in top))
    stack(canvas, [*top, Block(columns, least, least, 1)])


def _extras(
    canvas: Canvas, page: Page, extras: Sequence[Extra], others: Sequence[Block]
) -> Iterator[Block]:
    spare = canvas.height - sum(block.most + block.apart for block in others)
    for extra in extras:
        if extra.name not in page.ranks and spare >= extra.spare:
            for block in _blocks(canvas, page, {extra.name: extra.rank}).values():
                rows = min(spare - 1, extra.rows or 0)
                yield block._replace(least=rows, most=rows) if rows else block


def _rooms(canvas: Canvas, page: Page, ranks: Ranks) -> dict[str, Room]:
    """Of the panels that are not hidden. The picture is offered all that the others do not keep."""
    names, inside = list(filter(page.frame.shows, ranks)), canvas.inset()
    rooms = {name: PANEL_NAMED[name].wants(inside, page) for name in names if name != "picture"}
    if "picture" in names:
        rest = inside.part(height=inside.height - sum(room.kept for room in rooms.values()))
        rooms["picture"] = PANEL_NAMED["picture"].wants(rest, page)
    return {name: rooms[name] for name in names}


def _blocks(canvas: Canvas, page: Page, ranks: Ranks) -> dict[str, Block]:
    """The panels that have something to say. One that is pointed at is the last to give way."""
    blocks = {}
    for name, room in _rooms(canvas, page, ranks).items():
        rank = -1 if name == page.frame.display.pointer else ranks[name]
        rank = rank if room.rank is None else room.rank
        if room.most:
            draw = partial(_draw_panel, name, page)
            blocks[name] = Block(draw, room.least, room.most, rank, room.apart)
    return blocks


def _draw_panel(name: str, page: Page, canvas: Canvas) -> None:
    PANEL_NAMED[name].draw(canvas.inset(), page)
    if name == page.frame.display.pointer:
        canvas.upright(0, "▌", "accent bold")
