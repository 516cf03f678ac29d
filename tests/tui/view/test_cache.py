import gc
from weakref import ref

import pytest

from core import Setup, load_world
from tui.controller import Controller
from tui.view.draw.canvas import Canvas
from tui.view.layout import draw_screen
from tui.view.views import views

KINDS = ["corridor", "river-swim", "cliff", "gambler", "execution", "portfolio", "hedging"]


@pytest.mark.parametrize("name", KINDS)
def test_drawing_a_world_does_not_keep_it_alive_after_a_change(name):
    controller, old = Controller(Setup.of(load_world(name))), []
    for _ in range(3):
        controller.nudge(1)
        world = controller.world
        old.append([ref(world), ref(world.mdp), ref(world.layout)])
        controller.step()
        for view in views(controller.frame()):
            controller.show(view=view)
            draw_screen(Canvas(160, 48), controller.frame(), [])
        controller.toggle_secrets()
    controller.close()
    del controller, world
    gc.collect()
    assert [each() for refs in old for each in refs] == [None] * 9


async def test_a_frame_is_freed_without_the_garbage_collector(watch, monkeypatch):
    """In fast-forward each frame holds a copy of every table."""
    async with watch("cliff") as user:
        screen, frames = user.app.screen, []
        make = screen.controller.frame
        monkeypatch.setattr(
            screen.controller, "frame", lambda: (frames.append(ref(x := make())), x)[1]
        )
        gc.disable()
        try:
            screen.redraw()
            first = frames[:]
            screen.redraw()
            assert {frame() for frame in first} == {None}
        finally:
            gc.enable()


def test_drawing_the_record_of_a_run_does_not_look_for_distant_goals(monkeypatch):
    monkeypatch.delattr("core.metrics.tolerance.occupancy")  # a linear solve of the whole world
    controller = Controller(Setup.of(load_world("frozen-lake")))
    controller.show(view="curve")
    draw_screen(canvas := Canvas(160, 48), controller.frame(), [])
    # V*(start) is 0.542, and the round number nearest to a twentieth of that is 0.02.
    assert "first within 0.02" in "".join(map("".join, canvas._chars))
