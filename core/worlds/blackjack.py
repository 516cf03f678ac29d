"""Blackjack with an endless deck (Sutton and Barto, Example 5.1). A natural earns no bonus.

A state is SUM/DEALER/ace, or SUM/DEALER/hard if no ace counts as 11. Below a sum of 12 a card
cannot hurt, so the deal goes on until the hand is worth at least that.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from core.arrays import frozen
from core.mdp import MDP, Row, start_distribution
from core.options import Option
from core.worlds.common import Demo
from core.worlds.layouts import Cards
from core.worlds.outcomes import added_up
from core.worlds.world import Blueprint

Hand = tuple[int, bool]  # its sum, and whether an ace counts as 11 in it
DECK = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
SUMS = range(12, 22)
ENDS = {"won": 1, "tied": 0, "lost": -1, "bust": -1}


def add(hand: Hand, card: int) -> Hand:
    total, ace = hand
    low = total - 10 * ace + card  # with every ace as 1
    usable = (ace or card == 1) and low <= 11
    return low + 10 * usable, usable


@cache
def drawing_to(least: int, hand: Hand) -> dict[Hand, float]:
    """The chance of each hand that comes of taking cards until the sum is at least `least`."""
    if hand[0] >= least:
        return {hand: 1.0}
    chances: dict[Hand, float] = defaultdict(float)
    for card, p in DECK.items():
        for final, q in drawing_to(least, add(hand, card)).items():
            chances[final] += p * q
    return chances


def name(total: int, shown: int, ace: bool) -> str:
    return f"{total}/{shown}/{'ace' if ace else 'hard'}"


def build(dealer_sticks: int) -> tuple[MDP, Cards]:
    hands = [(total, shown, ace) for ace in (False, True) for total in SUMS for shown in DECK]
    rows = []
    for total, shown, ace in hands:
        here = name(total, shown, ace)
        for card, p in DECK.items():
            more, usable = add((total, ace), card)
            to = "bust" if more > 21 else name(more, shown, usable)
            rows.append(Row(here, "hit", to, p, ENDS.get(to, 0)))
        for (dealer, _), p in drawing_to(dealer_sticks, add((0, False), shown)).items():
            to = "won" if dealer > 21 or dealer < total else "tied" if dealer == total else "lost"
            rows.append(Row(here, "stick", to, p, ENDS[to]))
    names = [*(name(*hand) for hand in hands), *ENDS]
    mdp = MDP.from_rows(added_up(rows), terminal=list(ENDS), states=names)

    dealt = drawing_to(SUMS[0], (0, False))
    start = [dealt.get((total, ace), 0) * DECK[shown] for total, shown, ace in hands]
    sums, dealers, aces = (frozen(np.array(column)) for column in zip(*hands, strict=True))
    sticks = mdp.pair_action == mdp.actions.index("stick")
    mdp = replace(
        mdp,
        start=start_distribution(names, mdp.terminal, start + [0] * len(ENDS)),
        policies={f"stick-on-{n}": sticks == (sums[mdp.pair_state] >= n) for n in (17, 20)},
    )
    return mdp, Cards(sum=sums, dealer=dealers, ace=aces)


BLACKJACK = Blueprint(
    "blackjack",
    "Hit or stick, to come nearer to 21 than the dealer does.",
    build,
    parameters=(
        Option(
            "dealer_sticks", 17, "the sum on which the dealer sticks", 12, 21, "integer", step=1
        ),
    ),
    demo=Demo(("mc-es",), policy="stick-on-20", metric="start_gap", episodes=100_000),
)
