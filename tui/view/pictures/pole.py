"""Each learner's pole on its cart and, in the other views, its tables by angle and spin."""

import math

import numpy as np

from core import World
from core.language import counted, later, tr
from core.text import short
from core.worlds.layouts import Pole
from tui.view.draw.canvas import Canvas, Span
from tui.view.draw.chart import draw_cells
from tui.view.frame import Frame, RunView
from tui.view.pictures import sheets
from tui.view.pictures.base import layout_of
from tui.view.pictures.heat import draw_key, draw_title
from tui.view.pictures.planes import Plane, PlanePicture

LEAN = 3  # the pole is drawn leaning this many times as far, or 12° could hardly be seen
FALLEN = math.radians(88)
QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # by the bits of a cell's corners, in reading order


class PolePicture(PlanePicture):
    layers = ("cart", *PlanePicture.layers)
    axes = later("spin, rad/s"), later("angle in degrees")
    narrowest = 3
    least = 13

    def planes(self, world: World, s: int) -> list[Plane]:
        """The one table for the position and the speed that the cart has in s."""
        pole = layout_of(world, Pole)
        cells = np.arange(math.prod(pole.shape)).reshape(pole.shape)
        s = pole.nearest([0, 0, 0, 0]) if world.base.terminal[s] else s
        i, j, _, _ = np.unravel_index(s, pole.shape)
        x, speed, angles, spins = pole.axes
        return [
            Plane(
                cells[i, j].T[::-1],
                [f"{spin:.0f}" if spin.is_integer() else "" for spin in spins[::-1].tolist()],
                [f"{angle:z.0f}" for angle in np.degrees(angles)],
                tr("cart at {x:.2g} m, {speed:.2g} m/s", x=x[i], speed=speed[j]),
            )
        ]

    def sign(self, world: World, action: int) -> tuple[str, str]:
        return {"left": ("←", "heat2"), "right": ("→", "heat13")}[world.base.actions[action]]

    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        if frame.display.view in PlanePicture.layers:
            return super().rows(frame, width, height, large)
        return (max(min(height, width // 8 + 7), self.least),) * 2

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        if layer != "cart":
            super().draw(canvas, frame, layer)
            return
        shown = [x for x in frame.in_view(canvas.width // 36) if x in frame.agents] or [frame.focus]
        scenes = canvas.part(height=canvas.height - 1).columns(len(shown), 3)
        for part, seen in zip(scenes, shown, strict=True):
            _draw_scene(part, frame, seen)
        grid = "×".join(map(str, layout_of(frame.world, Pole).shape))
        key = [
            [
                (tr("a gridded model:"), "bold"),
                (tr(" it hops between {grid} points", grid=grid), "dim"),
            ],
            [(tr("lean drawn ×{times}", times=LEAN), "dim")],
            [("•", "wall"), (tr(" grid point"), "dim")],
        ]
        draw_key(canvas.part(0, canvas.height - 1), key)


def _draw_scene(canvas: Canvas, frame: Frame, seen: RunView) -> None:
    world, pole = frame.world, layout_of(frame.world, Pole)
    playing = seen.agent is not None and frame.display.selected is None
    s = seen.agent if playing and seen.agent is not None else frame.subject
    ended = bool(world.base.terminal[world.place[s]])
    ending = world.base.states[world.place[s]] * ended
    if ended:  # drawn where it last was
        s = seen.origin if playing and seen.origin is not None else int(world.mdp.start.argmax())
    point = np.unravel_index(world.place[s], pole.shape)
    position, _, angle, _ = (axis.item(i) for axis, i in zip(pole.axes, point, strict=True))

    steps = counted(seen.run.cursor.t, "step")
    note = tr("{ending} after {steps}" if ended else "up for {steps}", ending=ending, steps=steps)
    title = [(seen.title, f"{seen.style} bold")]
    draw_title(canvas, title, (note * playing, "bad bold" if ended else "bold"))
    if not ended:
        where = tr("cart {x:z.2g} m, pole {angle:z.0f}°", x=position, angle=math.degrees(angle))
        used = canvas.spans(0, canvas.height - 1, _verdict(frame, seen, s))
        if used + canvas.measure(where) < canvas.width:
            canvas.right(canvas.width, canvas.height - 1, where, "dim")

    # The track is the lowest row of the stage, and the cart stands on it.
    stage = canvas.part(0, 1, height=canvas.height - 2)
    tall = 1 + (stage.height > 11) + (stage.height > 22)
    wide, floor = 4 * tall + 5, stage.height - 1

    def column(x: float) -> int:
        return round(
            (stage.width - 1) / 2 + x / float(pole.axes[0][-1]) * (stage.width - wide - 6) / 2
        )

    stage.put(0, floor, "━" * stage.width, "wall")
    for x in pole.axes[0].tolist():
        stage.put(column(x), floor, "┷", "wall")
    middle, sky = column(position), stage.part(height=floor - tall)
    length = min(2 * sky.height - 1, stage.width // 2)
    for lean in LEAN * pole.axes[2]:
        x, up = length * math.sin(lean), length * math.cos(lean)
        sky.put(middle + round(x), sky.height - 1 - int(up // 2), "•", "wall")
    if ending == "fallen":
        _draw_pole(sky, middle, math.copysign(FALLEN, angle), length, "bad")
    else:
        _draw_pole(sky, middle, LEAN * angle, length, "accent")
    cart = stage.part(middle - wide // 2, sky.height, wide, tall + 1)
    cart.part(height=tall).fill(f"on-{seen.style}")
    for x in (1, wide - 2):
        cart.put(x, tall, "●", "bold")
    if playing and not ended and len(seen.path.pair):
        left = world.mdp.action_name(int(seen.path.pair[-1])) == "left"
        push = tr("◀ push") if left else tr("push ▶")
        cart.centre((tall - 1) // 2, push, f"ground bold on-{seen.style}")


def _verdict(frame: Frame, seen: RunView, s: int) -> list[Span]:
    """What it thinks that this state is worth, beside the exact answer."""
    spans = (
        []
        if seen.V is None
        else [
            (tr("V here "), "dim"),
            (short(round(seen.V[s], 1)), f"{seen.style} bold"),
            ("   ", ""),
        ]
    )
    exact = sheets.target(seen)
    if frame.shows("exact") and exact.V is not None:
        spans += [(f"{exact.name} ", "dim"), (short(round(exact.V[s], 1)), "exact bold")]
    return spans


def _draw_pole(canvas: Canvas, x: int, lean: float, length: int, style: str) -> None:
    """From the bottom of column x. Lengths are in columns, and a row is about two of those."""
    up = np.arange(2 * canvas.height)[::-1, None]
    across = np.arange(2 * canvas.width) / 2 - x - 0.25
    along = across * math.sin(lean) + up * math.cos(lean)
    aside = across * math.cos(lean) - up * math.sin(lean)
    inked = (along >= -1) & (along <= length) & (np.abs(aside) <= (0.76 if length < 36 else 1.26))
    cells = inked[::2, ::2] + 2 * inked[::2, 1::2] + 4 * inked[1::2, ::2] + 8 * inked[1::2, 1::2]
    draw_cells(canvas, cells, QUARTERS, style)
