"""What the screen needs from the picture of a world. Each kind of layout has a subclass."""

from typing import TypeVar

from core import World
from core.language import tr
from core.worlds.layouts import MOVES, Layout
from tui.view.draw.canvas import Canvas
from tui.view.frame import Frame
from tui.wording import exact_name

Kind = TypeVar("Kind", bound=Layout)


class Picture:
    # A picture that shows the values itself has a view for each layer, and needs no table under it.
    layers: tuple[str, ...] = ()

    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        """The fewest rows that it can do with, and the most that it can use.

        `height` is what it can take and still leave the other panels theirs.
        """
        return 0, 0

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        """A world with no geometry has no picture: the table is its list of states."""

    def conceals(self, canvas: Canvas, frame: Frame, layer: str) -> bool:
        """Whether this layer would give the exact answer away. If so, that is written instead."""
        secret = layer != self.layers[0] and not frame.shows("exact")
        if secret:
            name = exact_name(frame.world.mdp) if layer == "exact" else tr(layer)
            said = tr("The {layer} values are hidden.", layer=name)
            canvas.centre(canvas.height // 2, said, "dim")
        return secret

    def neighbour(self, world: World, s: int, direction: str) -> int:
        """The state that an arrow key moves the selection to."""
        return min(max(s + sum(MOVES[direction]), 0), world.mdp.n_states - 1)

    def arrows(self, world: World, s: int) -> dict[str, str]:
        """The action that each arrow key drives. Empty unless they cover every action of s."""
        names = [world.mdp.action_name(a) for a in world.mdp.pairs(s)]
        return {name: name for name in names} if MOVES.keys() >= set(names) else {}


def layout_of(world: World, kind: type[Kind]) -> Kind:
    assert isinstance(world.layout, kind)
    return world.layout


def window(total: int, room: int, wanted: int) -> range:
    """Which of `total` items to show, so that `wanted` is among them.

    It turns by half pages, so it holds still most of the time, and it has no memory, so stepping
    back shows the same screen.
    """
    room = max(1, min(room, total))
    page = max(1, room // 2)
    first = (wanted - (room - page) // 2) // page * page
    first = min(max(first, 0), total - room)
    return range(first, first + room)
