"""A picture for each kind of layout."""

from core import World
from core.worlds import layouts
from tui.pictures.base import Picture
from tui.pictures.chain import ChainPicture

PICTURES: dict[type[layouts.Layout], Picture] = {
    layouts.Chain: ChainPicture(),
}


def picture_of(world: World) -> Picture:
    return PICTURES.get(type(world.layout), Picture())
