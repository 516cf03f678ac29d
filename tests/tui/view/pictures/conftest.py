import pytest

from core import Setup, load_world
from tui.controller import Controller
from tui.view.draw.canvas import Canvas
from tui.view.layout import draw_screen
from tui.view.pictures.digits import FONT


def in_small_digits(lines):
    """The lines of a cell, with a number in large digits written as ordinary text."""
    for y in range(len(lines) - 2):
        three, x, read = lines[y : y + 3], 0, ""
        while x < len(three[0]):
            found = (
                c for c, shape in FONT.items() if all(map(str.startswith, three, shape, [x] * 3))
            )
            symbol = next(found, None)
            read += symbol or "".join(line[x] for line in three).strip(" ▕▔")
            x += len(FONT[symbol][0]) if symbol else 1
        if any(map(str.isdigit, read)) and not any(map(str.isdigit, "".join(three))):
            return [*lines[:y], f" {read} ", *lines[y + 3 :]]
    return lines


class Desk:
    """A controller and its drawing, with no terminal: quick enough to try thousands of screens."""

    def __init__(self, world, learners=None, **choices):
        world = load_world(world) if isinstance(world, str) else world
        self.controller = Controller(Setup.of(world, learners, **choices))
        self.room, self.show = self.controller.room, self.controller.show

    def canvas(self, size=(80, 24), ascii_only=False):
        canvas = Canvas(*size, ascii_only)
        draw_screen(canvas, self.controller.frame(), [])
        return canvas

    def text(self, size=(80, 24)):
        return "\n".join(self.canvas(size).lines())

    def line(self, start, size=(80, 24)):
        lines = (" ".join(line.split()) for line in self.canvas(size).lines())
        return next(line for line in lines if line.startswith(start))

    def cells(self, name, size=(80, 24)):
        """What is written in a state's place on each map, in reading order, without the borders."""
        canvas = self.canvas(size)
        s = self.controller.world.mdp.state_index(name)
        spots = [x for x in canvas.spots() if x.action.startswith((f"select({s})", f"select({s},"))]
        plain = str.maketrans("▕▔▁◀▲▼▶", "   ←↑↓→")
        cells = (["".join(canvas._chars[y][x] for x in s.x) for y in s.y] for s in spots)
        return [" ".join("".join(in_small_digits(x)).translate(plain).split()) for x in cells]

    def select(self, name):
        self.controller.select(self.controller.world.mdp.state_index(name))
        return self

    def drive(self, actions):
        for action in actions.split():
            self.room.drive(action)
        return self

    def settle(self):
        self.room.play(steps=1_000_000)
        assert all(run.converged for run in self.room.runs)
        return self


@pytest.fixture
def desk():
    return Desk


@pytest.fixture
def world_file(tmp_path):
    def write(text):
        path = tmp_path / "world.toml"
        path.write_text(text, encoding="utf-8")
        return load_world(str(path))

    return write
