"""A picture for each kind of layout."""

from core import World
from core.worlds import layouts
from tui.pictures.base import Picture
from tui.pictures.chain import ChainPicture
from tui.pictures.grid import GridPicture

PICTURES: dict[type[layouts.Layout], Picture] = {
    layouts.Chain: ChainPicture(),
    layouts.Grid: GridPicture(),
}


def picture_of(world: World) -> Picture:
    return PICTURES.get(type(world.layout), Picture())
