"""Blackjack: the hand in play, and the tables for hands without and with a usable ace."""

from typing import ClassVar

import numpy as np

from core import World
from core.language import later, tr
from core.worlds.blackjack import ENDS, SUMS
from core.worlds.layouts import Cards
from tui.view.draw.canvas import Canvas
from tui.view.frame import Frame
from tui.view.pictures import digits
from tui.view.pictures.base import layout_of
from tui.view.pictures.planes import Plane, PlanePicture

FACES = ["A", *map(str, range(2, 11))]
HAND = 24, 34  # columns for the hand: with small cards, and with large ones
HIDDEN = "?"


class CardsPicture(PlanePicture):
    axes = later("your sum"), later("dealer's card")
    least = 14
    short_labels: ClassVar[dict[str, str]] = {"10": "T"}

    def planes(self, world: World, s: int) -> list[Plane]:
        hands = np.arange(len(layout_of(world, Cards).sum)).reshape(2, len(SUMS), len(FACES))
        sums = [str(total) for total in reversed(SUMS)]
        captions = tr("hard"), tr("usable ace")
        return [Plane(x[::-1], sums, FACES, name) for x, name in zip(hands, captions, strict=True)]

    def sign(self, world: World, action: int) -> tuple[str, str]:
        return {"hit": ("H", "heat2"), "stick": ("S", "heat13")}[world.base.actions[action]]

    def aside(self, frame: Frame, width: int) -> int:
        """Room for the hand in play. DP has none."""
        return 0 if not frame.agents or width < 74 else HAND[width >= 150]

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        if width := self.aside(frame, canvas.width):
            _draw_hand(canvas.part(width=width - 1), frame)
        super().draw(canvas, frame, layer)


def _draw_hand(canvas: Canvas, frame: Frame) -> None:
    """A state holds only a sum, so the deal is shown as one card, and a busting card face down."""
    world, cards = frame.world, layout_of(frame.world, Cards)
    seen = frame.focus if frame.focus.agent is not None else frame.agents[0]
    assert seen.agent is not None
    met = world.place[[*world.mdp.pair_state[seen.path.pair], seen.agent]].tolist()
    hands = [s for s in met if s < len(cards.sum)]
    result = world.base.states[met[-1]]
    low = cards.sum[hands] - 10 * cards.ace[hands]  # with every ace as 1
    drawn = [FACES[card - 1] for card in np.diff(low).tolist() if 1 <= card <= len(FACES)]
    drawn += [HIDDEN] * (result == "bust")

    large = canvas.width >= HAND[1] - 1 and canvas.height >= 22 and digits.allowed(canvas, frame)
    tall, gap = 7 if large else 3, int(canvas.height >= 13)
    canvas.text(0, 0, tr("dealer"), "bold")
    _draw_cards(canvas.part(0, 1, height=tall), [FACES[cards.dealer[hands[0]] - 1], HIDDEN])
    y = 1 + tall + gap
    how = tr("  dealt, then drew" if drawn else "  dealt")
    canvas.spans(0, y, [(tr("you"), f"{seen.style} bold"), (how, "dim")])
    _draw_cards(canvas.part(0, y + 1, height=tall), [str(cards.sum[hands[0]]), *drawn])
    y += 1 + tall + gap
    total, ace = cards.sum[hands[-1]], cards.ace[hands[-1]]
    if result == "bust":
        canvas.text(0, y, tr("hit on {total}", total=total), "bold")
    else:
        said = tr("stuck on {total}" if result in ENDS else "sum {total}", total=total)
        canvas.spans(0, y, [(said, "bold"), (tr(", usable ace" if ace else ", hard"), "")])
    if result in ENDS:
        paper = {1: "good", 0: "dim", -1: "bad"}[ENDS[result]]
        reward = f"{ENDS[result]:+}" if ENDS[result] else "0"
        canvas.text(0, y + 1 + gap, f" {result}  {reward} ", f"ground bold on-{paper}")


def _draw_cards(canvas: Canvas, faces: list[str]) -> None:
    """In a row. If there are many, each lies partly under the next."""
    large = canvas.height > digits.HEIGHT + 2
    wide = 10 if large else 6
    step = min(wide + large, (canvas.width - wide) // max(len(faces) - 1, 1))
    for i, face in enumerate(faces):
        card = canvas.part(i * step, 0, wide)
        card.fill("")
        inside = card.box("bold")
        if face == HIDDEN:
            for y in range(inside.height):
                inside.put(0, y, "▒" * inside.width, "faint")
        elif large and step >= wide:
            digits.draw_digits(inside, (inside.width - digits.width(face)) // 2, 1, face, "bold")
        else:
            inside.put(int(step >= wide), 0, face, "bold")
