"""Sharing out rows between panels, so that a small screen drops panels and cuts none short."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tui.view.draw.canvas import Canvas


class Block(NamedTuple):
    draw: Callable[[Canvas], None]
    least: int  # rows
    most: int
    rank: int  # when rows are short, the highest rank is left out first
    apart: bool = True  # whether it would like a blank row above


def stack(canvas: Canvas, blocks: Sequence[Block]) -> None:
    """Draw the blocks from the top down."""
    by_rank = sorted((i for i, b in enumerate(blocks) if b.most), key=lambda i: blocks[i].rank)
    spare = canvas.height
    rows: dict[int, int] = {}
    for i in by_rank:
        if blocks[i].least <= spare or not rows:
            rows[i] = min(blocks[i].least, spare)
            spare -= rows[i]
    # Blank rows and growing take turns, so that neither starves the other.
    apart: set[int] = set()
    wanting = [i for i in rows if blocks[i].apart and i != min(rows)]
    while spare and (wanting or any(rows[i] < blocks[i].most for i in rows)):
        for _ in range(min(2, spare, len(wanting))):
            apart.add(wanting.pop(0))
            spare -= 1
        for i in rows:
            if spare and rows[i] < blocks[i].most:
                rows[i] += 1
                spare -= 1
    first = min(rows, default=0)
    y = int(spare > 0 and bool(rows) and blocks[first].apart)
    for i in sorted(rows):
        y += i in apart
        blocks[i].draw(canvas.part(0, y, height=rows[i]))
        y += rows[i]
