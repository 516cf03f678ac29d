"""One state up close: its action values beside the exact ones, and its Bellman sum."""

from tui.draw.canvas import Canvas
from tui.frame import Frame


def action_rows(frame: Frame) -> tuple[int, int]:
    return 0, 0


def draw_actions(canvas: Canvas, frame: Frame) -> None:
    pass
