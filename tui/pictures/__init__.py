"""A picture for each kind of layout."""

from core import World
from core.worlds import layouts
from tui.pictures.base import Picture
from tui.pictures.capital import CapitalPicture
from tui.pictures.chain import ChainPicture
from tui.pictures.grid import GridPicture
from tui.pictures.regimes import RegimesPicture
from tui.pictures.schedule import SchedulePicture
from tui.pictures.tree import TreePicture

PICTURES: dict[type[layouts.Layout], Picture] = {
    layouts.Chain: ChainPicture(),
    layouts.Grid: GridPicture(),
    layouts.Capital: CapitalPicture(),
    layouts.Schedule: SchedulePicture(),
    layouts.Regimes: RegimesPicture(),
    layouts.Tree: TreePicture(),
}


def picture_of(world: World) -> Picture:
    return PICTURES.get(type(world.layout), Picture())
