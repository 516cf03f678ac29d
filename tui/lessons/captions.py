"""Captions with live numbers: "{p}", "{V(1)}", "{td error(2):1}". Nothing here is evaluated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core import Comparison, InputError, Setup, World
from core.errors import unknown
from core.language import later, tr
from core.metrics.catalogue import METRICS, choose_metrics
from core.options import plain
from core.text import setting, short
from core.toml_files import at
from tui.lessons.exhibits import Exhibit, Risk, Seeds, spread
from tui.lessons.quantities import FINDINGS, OF_THE_RATE, QUANTITIES, START, TIMES, Number
from tui.view.draw.canvas import Span
from tui.view.frame import Frame
from tui.view.panels.risk import percent

LIVE = "accent bold"  # the style of a number from the run
VERDICTS = {
    "linear": later("linear"),
    "sublinear": later("sublinear"),
    "none": later("stalled"),
    "settled": later("settled"),
    "diverged": later("diverged"),
    "unknown": later("not yet known"),
}

_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")
_SLOT = re.compile(r"(?:([\w-]+)\s+)?([^\s():]+)\s*(?:\((.*)\))?\s*(?::\s*([0-9]))?")


class Slot(NamedTuple):
    """A placeholder for a number of the run, with its names looked up."""

    name: str
    learner: int | None = None  # None for a parameter of the world
    where: int = START  # a state or a pair
    places: int | None = None
    limit: float | None = None  # for breach

    def read(self, frame: Frame) -> Number:
        if self.learner is not None and self.limit is not None:
            return percent(spread(frame.learners[self.learner]).distribution.below(self.limit))
        if self.learner is not None:
            return QUANTITIES[self.name].read(frame.learners[self.learner], self.where)
        value = frame.world.parameters[self.name]
        return setting(value) if self.places is None else value


class Known(NamedTuple):
    """A placeholder for a number that is worked out as the lesson is read."""

    name: str
    value: Number
    places: int | None


class Finding(NamedTuple):
    """A placeholder for a result of the scene's comparison."""

    name: str
    learner: int
    metric: str
    places: int | None


Caption = tuple[str | Slot | Known | Finding, ...]
Filled = Sequence[Span | Finding]


def filled(caption: Caption, frame: Frame) -> Filled:
    """With every number but those of a comparison, which takes its own time."""

    def fill(piece: str | Slot | Known | Finding) -> Span | Finding:
        if isinstance(piece, Slot | Known):
            value = piece.read(frame) if isinstance(piece, Slot) else piece.value
            return _written(piece.name, value, piece.places)
        return (piece, "") if isinstance(piece, str) else piece

    return list(map(fill, caption))


def completed(caption: Filled, result: Comparison | None) -> list[Span]:
    """With the findings of a comparison. `result` is None until every seed is in."""

    def complete(x: Finding) -> Span:
        if result is None:
            return "…", LIVE
        own = result.learners[x.learner]
        value = FINDINGS[x.name](own, x.metric)
        if own.rate is not None and x.name in OF_THE_RATE:
            kind = own.rate.kind
            if x.name == "rate" or (kind == "unknown" and x.name != "settled"):
                value = _verdict(kind, own.settled)
        return _written(x.name, value, x.places)

    return [complete(piece) if isinstance(piece, Finding) else piece for piece in caption]


def _verdict(kind: str, sweeps: int | None) -> str:
    if kind == "settled" and sweeps:
        return tr("settled (at sweep {sweeps:,})", sweeps=sweeps)
    return tr(VERDICTS[kind])


def _written(name: str, value: Number, places: int | None) -> Span:
    if value is None:
        return tr("not reached" if name in TIMES else "none"), LIVE
    if isinstance(value, str):
        return value, LIVE
    if places is None:
        text = f"{value:,}" if isinstance(value, int) else short(value)
    else:
        text = f"{value:z,.{places}f}" if abs(value) < 1e15 else short(value)
    return re.sub("^-", "−", text), LIVE  # as in the prose around it


def parse_caption(text: str, setup: Setup, focus: int, exhibit: Exhibit | None = None) -> Caption:
    """A placeholder that names no learner is about the one in focus."""
    pieces: list[str | Slot | Known | Finding] = []
    end = 0
    for match in _PIECE.finditer(text):
        found = match[0]
        if len(found) == 1:
            raise InputError(
                tr(
                    "A {sign} has no partner. For the sign itself, write {twice}.",
                    sign=found,
                    twice=found * 2,
                )
            )
        pieces.append(text[end : match.start()])
        with at(found[:80]):
            inside = plain(found[1:-1])
            pieces.append(
                found[0] if found[0] == found[1] else _slot(inside, setup, focus, exhibit)
            )
        end = match.end()
    return tuple(filter(None, [*pieces, text[end:]]))


def learner_index(setup: Setup, name: str) -> int:
    """The learner with this name, or with this number from 1."""
    names = [spec.learner.name for spec in setup.learners]
    numbers = [str(i + 1) for i in range(len(names))]
    word = plain(name).casefold()
    if names.count(word) > 1:
        raise InputError(
            tr("Several learners are {name}. Give the number of one, from 1.", name=word)
        )
    if word not in names + numbers:
        raise unknown("learner in this scene:", name, names + numbers)
    return (names + numbers).index(word) % len(names)


def _slot(text: str, setup: Setup, focus: int, exhibit: Exhibit | None) -> Slot | Known | Finding:
    match = _SLOT.fullmatch(text)
    if match is None:
        raise InputError(
            tr("Write a placeholder as {a}, {b} or {c}.", a="{p}", b="{V(1)}", c="{td V(1):2}")
        )
    who, given, argument, digits = match.groups()
    world, name, places = setup.world, given.lower(), None if digits is None else int(digits)
    known = {} if exhibit is None else exhibit.known
    if who is None and argument is None:
        if given in world.parameters:
            return Slot(given, places=places)
        if name in known:
            return Known(name, known[name], places)
    learner = focus if who is None else learner_index(setup, who)
    if name in QUANTITIES:
        return Slot(name, learner, _index(world, given, argument), places)
    if name == "breach":
        if not isinstance(exhibit, Risk) or argument is not None or digits is not None:
            raise InputError(
                tr("Write breach with no brackets or places, in a scene with a limit.")
            )
        return Slot(name, learner, limit=exhibit.limit)
    if name in FINDINGS and isinstance(exhibit, Seeds):
        return Finding(name, learner, _metric(name, argument, exhibit), places)
    if name in known or given in world.parameters:
        raise InputError(
            tr("Write {written} with no learner and no brackets.", written=f"{{{given}}}")
        )
    if name in FINDINGS:
        raise InputError(
            tr("{name} needs a comparison. Give this scene the key compare.", name=name)
        )
    raise unknown(
        "placeholder", given, [*world.parameters, *known, *QUANTITIES, *FINDINGS, "breach"]
    )


def _metric(name: str, argument: str | None, seeds: Seeds) -> str:
    if name in OF_THE_RATE:
        if argument is not None:
            raise InputError(
                tr("Write {name} without brackets: it is always that of rms_error.", name=name)
            )
        return "rms_error"
    metric, *more = choose_metrics(seeds.metric if argument is None else argument)
    if more:
        raise InputError(tr("Name one metric."))
    if name in TIMES and not METRICS[metric].has_complexity:
        raise InputError(
            tr("{metric} does not fall to 0, so it has no {name}.", metric=metric, name=name)
        )
    return metric


def _index(world: World, name: str, argument: str | None) -> int:
    takes = QUANTITIES[name.lower()].takes
    if argument is None:
        if takes in ("state", "pair"):
            raise InputError(
                tr(
                    "Write {name}({what}).",
                    name=name,
                    what="STATE:ACTION" if takes == "pair" else "STATE",
                )
            )
        return START
    if takes == "nothing":
        raise InputError(tr("Write {name} without brackets.", name=name))
    if takes != "pair":
        return world.state_at(argument.strip())
    state, colon, action = argument.rpartition(":")
    if not colon:
        raise InputError(tr("Write {name}(STATE:ACTION), with a colon.", name=name))
    return world.mdp.pair_index(world.state_at(state.strip()), action.strip())
