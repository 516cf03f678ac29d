"""States in a row: boxes, the arrows between them, an arc for a jump and a loop for a bounce."""

from collections import defaultdict
from typing import NamedTuple

from core.mdp import MDP
from core.text import setting, short
from tui.draw.canvas import DOUBLE, HEAVY, THIN, Canvas
from tui.frame import Frame, Seen
from tui.pictures.base import Picture, window

SIDE = 6  # columns kept at an end of the row for a loop
FIGURE = (" ● ", "╱┃╲", "╱ ╲")


class Link(NamedTuple):
    """An arrow from one box to another."""

    reward: str
    style: str


class Row(NamedTuple):
    """Where the boxes stand."""

    states: range
    left: int
    top: int
    width: int
    height: int
    gap: int

    def x(self, s: int) -> int:
        return self.left + (s - self.states.start) * (self.width + self.gap)

    def middle(self, s: int) -> int:
        return self.x(s) + self.width // 2


class ChainPicture(Picture):
    def rows(self, frame: Frame, width: int, height: int, large: bool) -> tuple[int, int]:
        least = 4 + any(abs(s - s2) > 1 for s, s2 in _outcomes(frame.world.base))
        return least, least + (4 if large else 0)

    def draw(self, canvas: Canvas, frame: Frame, layer: str) -> None:
        base = frame.world.base
        links = _links(frame)
        jumps = [(s, s2) for s, s2 in links if abs(s - s2) > 1]
        row = _place(canvas, frame, links, top=bool(jumps) * (1 + (canvas.height > 7)))
        for s in row.states:
            _box(canvas.part(row.x(s), row.top, row.width, row.height), frame, s)
        for (s, s2), link in links.items():
            if s in row.states and s2 in row.states:
                draw = _loop if s == s2 else _arrow if abs(s - s2) == 1 else _arc
                draw(canvas, frame, row, s, s2, link)
        for edge, x, more in ((0, 0, "‹"), (base.n_states - 1, canvas.width - 1, "›")):
            if edge not in row.states:
                canvas.put(x, row.top + 1, more, "dim bold")
        for seen in frame.agents:
            _agent(canvas, frame, row, seen)


def _outcomes(mdp: MDP) -> dict[tuple[int, int], list[int]]:
    found = defaultdict(list)
    for o, link in enumerate(
        zip(mdp.pair_state[mdp.outcome_pair].tolist(), mdp.next_state.tolist(), strict=True)
    ):
        found[link].append(o)
    return found


def _links(frame: Frame) -> dict[tuple[int, int], Link]:
    """Every possible move with its reward. The one just made stands out, with what it paid."""
    base, place, links = frame.world.base, frame.world.place, {}
    for link, outcomes in _outcomes(base).items():
        rewards = set(base.reward[outcomes].tolist())
        links[link] = Link(
            short(max(rewards), sign=True) if len(rewards) == 1 and any(rewards) else "", "faint"
        )
    for seen in reversed(frame.agents or frame.learners):
        if seen.origin is not None:
            link, paid = (
                (int(place[seen.origin]), int(place[seen.path.next_state[-1]])),
                seen.path.reward[-1],
            )
            links[link] = Link(short(paid, sign=True) if paid else "", "accent bold")
    return links


def _place(canvas: Canvas, frame: Frame, links: dict[tuple[int, int], Link], top: int) -> Row:
    n = frame.world.base.n_states
    # The corridor keeps the room for its bounce at p = 1, so that nothing shifts with p.
    sides = [SIDE if not frame.world.base.terminal[end] else 0 for end in (0, n - 1)]
    room = canvas.width - sum(sides)
    states = window(n, (room + 3) // 10, int(frame.world.place[frame.subject]))
    if len(states) < n:
        room, sides = room - 4, [side + 2 for side in sides]
    pitch = room // len(states)
    gap = 12 if pitch >= 30 else 7 if pitch >= 15 else 4 if pitch >= 11 else 3
    width = min(25, (room - gap * (len(states) - 1)) // len(states))
    width -= 1 - width % 2  # odd, so that a name stands in the very middle
    used = len(states) * (width + gap) - gap
    return Row(states, sides[0] + (room - used) // 2, top, width, canvas.height - top, gap)


def _box(canvas: Canvas, frame: Frame, place: int) -> None:
    world, seen = frame.world, frame.focus
    s = int(world.at(world.time[frame.subject])[place])
    here = [int(world.place[x.agent]) for x in frame.agents if x.agent is not None]
    active = place in here and frame.moving == 1 if frame.agents else s == seen.changed
    terminal = world.base.terminal[place]
    style = "accent bold" if active else "good" if terminal else "dim"
    canvas.clickable(f"select({s})")
    inside = canvas.box(style, DOUBLE if terminal else HEAVY if active else THIN)
    name = world.base.states[place]
    inside.centre(
        0,
        f" {name} " if inside.measure(name) + 2 <= inside.width else name,
        "bold reverse" if s == frame.display.selected else "bold",
    )
    if terminal:
        return
    if seen.chooses and not (seen.undecided[s] and seen.run.learner.family != "dp"):
        for a in world.mdp.pairs(s):
            if seen.greedy[a] and (name := world.mdp.action_name(a)) in ("left", "right"):
                arrow = (
                    ("◀✗" if name == "left" else "✗▶")
                    if seen.wrong[a]
                    else "◀"
                    if name == "left"
                    else "▶"
                )
                x = 0 if name == "left" else inside.width - len(arrow)
                margin = (inside.width > 8) * (1 if name == "left" else -1)
                inside.put(x + margin, 0, arrow, f"{'bad' if seen.wrong[a] else seen.style} bold")
    if not frame.agents and seen.V is not None:
        inside.centre(max(1, inside.height // 2), short(seen.V[s]), f"{seen.style} bold")


def _arrow(canvas: Canvas, frame: Frame, row: Row, s: int, s2: int, link: Link) -> None:
    line = "━" if "bold" in link.style else "─"
    reward = link.reward if len(link.reward) < row.gap else ""
    shaft = (f" {reward} " if reward and len(reward) + 4 < row.gap else reward).center(
        row.gap - 1, line
    )
    y = row.top + (row.height - 1) // 2 + (s2 < s)
    x = row.x(min(s, s2)) + row.width
    canvas.put(x, y, f"{shaft}▶" if s2 > s else f"◀{shaft}", link.style)
    if reward and link.style == "faint":
        canvas.put(x + (s2 < s) + shaft.index(reward), y, reward, "dim")


def _arc(canvas: Canvas, frame: Frame, row: Row, s: int, s2: int, link: Link) -> None:
    base = frame.world.base
    start, stop = sorted((row.middle(s), row.middle(s2)))
    corner, other, *_, line, upright = tuple(HEAVY if "bold" in link.style else THIN)
    canvas.put(start, 0, corner + line * (stop - start - 1) + other, link.style)
    for y in range(1, row.top):
        canvas.put(start, y, upright, link.style)
        canvas.put(stop, y, upright, link.style)
    canvas.put(row.middle(s), row.top, "┸" if "bold" in link.style else "┴", "dim")
    canvas.put(row.middle(s2), row.top, "▼", link.style.replace("faint", "dim"))
    for o in _outcomes(base).get((s, s2), [])[:1]:
        chance = setting(float(base.probability[o])) if frame.shows("parameters") else "?"
        action = base.action_name(int(base.outcome_pair[o]))
        label = f" {action}, with probability {chance}: {link.reward} "
        canvas.part(start + 1, 0, stop - start - 1).centre(
            0, label, link.style.replace("faint", "dim")
        )


def _loop(canvas: Canvas, frame: Frame, row: Row, s: int, s2: int, link: Link) -> None:
    y, heavy = row.top + (row.height - 1) // 2, "bold" in link.style
    label = link.style.replace("faint", "dim")
    if s == 0:
        canvas.put(row.x(s) - 3, y, "┏━━" if heavy else "╭──", link.style)
        canvas.put(row.x(s) - 3, y + 1, "┗━▶" if heavy else "╰─▶", link.style)
        canvas.right(
            row.x(s) - (3 if len(link.reward) < 4 else 0),
            y if len(link.reward) < 4 else y + 2,
            link.reward,
            label,
        )
    elif s == frame.world.base.n_states - 1:
        canvas.put(row.x(s) + row.width, y, "━━┓" if heavy else "──╮", link.style)
        canvas.put(row.x(s) + row.width, y + 1, "◀━┛" if heavy else "◀─╯", link.style)
        canvas.text(row.x(s) + row.width + 3, y, link.reward, label)
    else:
        canvas.put(row.middle(s), row.top + row.height - 1, "↺", label)


def _agent(canvas: Canvas, frame: Frame, row: Row, seen: Seen) -> None:
    assert seen.agent is not None
    place, agents = frame.world.place, frame.agents
    to = int(place[seen.agent])
    start = to if seen.origin is None else int(place[seen.origin])
    if to not in row.states:
        return
    along = frame.moving if start in row.states and seen.origin is not None else 1
    x = round(row.middle(start) + along * (row.middle(to) - row.middle(start)))
    if start == to == 0:  # out against the wall and back
        x -= round((1 - abs(2 * along - 1)) * (row.width // 2))
    style = f"{'accent' if len(agents) == 1 else seen.style} bold"
    share = min(9, (row.width - 2) // len(agents))  # side by side when they share a box
    x += (2 * agents.index(seen) + 1 - len(agents)) * share // 2
    label = ("agent" if len(agents) == 1 else seen.title)[: max(1, share)]
    label = label.center(min(share, len(label) + 2))
    flying = abs(start - to) > 1 and along < 1
    if row.height >= 6 and not flying:
        for y, part in enumerate(FIGURE):
            canvas.put(x - 1, row.top + row.height - 4 + y, part, style)
        if len(agents) == 1:
            return
    y = 0 if flying else row.top + (row.height - 1 if row.height >= 6 else 2)
    canvas.put(x - len(label) // 2, y, label, f"{style} reverse")
